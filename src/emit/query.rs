//! Spells each SELECT of a query, and puts them together.

use std::collections::HashMap;
use std::sync::Arc;

use minijinja::value::{Object, merge_maps};
use minijinja::{Value, context};
use serde::Deserialize;

use super::templates::{Templates, named_by, value};
use super::vocabulary;
use crate::Diagnostic;
use crate::plan::query::{Query, Select};
use crate::plan::relation::{CteName, Naming, Relation, Stage};
use crate::sql::layout;

/// A query's parts as text.
pub(crate) struct Spelled {
    pub ctes: Vec<SpelledCte>,
    pub select: String,
}

pub(crate) struct SpelledCte {
    pub comments: Vec<String>,
    pub name: String,
    pub select: String,
}

impl Spelled {
    /// `into` is the line that goes before the last FROM, on an engine that stages with one.
    pub fn new(templates: &Templates, query: &Query, naming: &Arc<dyn Naming>, into: &str) -> Result<Self, Diagnostic> {
        let (mut shared, mut input) = (HashMap::new(), None);
        let mut spell = |Select { of, part }: &Select, into: &str, input: Option<Relation>| {
            let of_shape = shared.entry(Arc::as_ptr(&of.shape).addr());
            let values =
                of_shape.or_insert_with(|| merge_maps([vocabulary::of(&of.subject), value(&&*of.shape)])).clone();
            let [stage, cte] = [Relations::Stages, Relations::Ctes].map(Value::from_object);
            let values = context! { stage, cte, into, input => value(&input), ..values };
            templates.call(of.shape.template(), part, named_by(naming, values))
        };
        let mut ctes = Vec::new();
        for cte in &query.ctes {
            let relation = Relation::Cte(cte.name);
            let (name, select) = (naming.name(&relation), spell(&cte.select, "", input.replace(relation))?);
            ctes.push(SpelledCte { comments: cte.comments.clone(), name, select });
        }
        Ok(Self { ctes, select: spell(&query.select, into, input)? })
    }

    /// A query with no CTEs.
    pub fn of(select: String) -> Self {
        Self { ctes: Vec::new(), select }
    }

    /// The whole, for a template to print.
    pub fn text(&self) -> String {
        with_clause(&self.ctes, "\n") + &self.select
    }
}

/// `space` follows each CTE.
pub(crate) fn with_clause(ctes: &[SpelledCte], space: &str) -> String {
    let mut text = String::new();
    for (index, SpelledCte { comments, name, select }) in ctes.iter().enumerate() {
        let (with, comma) = (if index == 0 { "WITH " } else { "" }, if index + 1 < ctes.len() { "," } else { "" });
        text.extend([&comment_lines(comments), with, name, " AS (\n    ", &layout::block(select), "\n)", comma, space]);
    }
    text
}

pub(crate) fn comment_lines(comments: &[String]) -> String {
    comments.iter().filter(|comment| !comment.is_empty()).map(|comment| format!("-- {comment}\n")).collect()
}

/// Templates write `stage.NAME` and `cte.NAME`.
#[derive(Debug)]
enum Relations {
    Stages,
    Ctes,
}

impl Object for Relations {
    fn get_value(self: &Arc<Self>, name: &Value) -> Option<Value> {
        Some(value(&match **self {
            Self::Stages => Relation::Stage(Stage::deserialize(name).ok()?),
            Self::Ctes => Relation::Cte(CteName::deserialize(name).ok()?),
        }))
    }
}
