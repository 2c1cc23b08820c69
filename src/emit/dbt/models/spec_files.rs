//! What the files of one spec share.

use minijinja::context;

use super::guards::after_macro;
use crate::Diagnostic;
use crate::dialect::marks;
use crate::emit::dbt::catalog::Node;
use crate::emit::dbt::project::{Context, Output, Runs};
use crate::emit::dbt::query::FlatQuery;
use crate::emit::templates::value;
use crate::lower::dbt::load::Load;
use crate::lower::dbt::target::Target;
use crate::model::{NodeSchema, TableName, Upstream};
use crate::sql::layout;

pub(super) type Done = Result<(), Diagnostic>;

pub(super) struct SpecFiles<'a> {
    pub context: &'a Context<'a>,
    pub output: &'a mut Output,
    pub load: &'a Load,
    pub node: &'a Node,
}

/// A model's file.
pub(super) struct Model<'a> {
    pub folder: &'static str,
    pub node: &'a Node,
    pub materialized: &'static str,
    pub lines: Vec<String>,
    /// The table that the query calls `existing`.
    pub existing: Option<&'a Node>,
    pub unique_key: &'a [String],
    /// Its pre-hook: the table's own macros, and the call of a shared one. Then the macro of its post-hook.
    pub guards: Vec<String>,
    pub check: Option<String>,
    pub after: Option<String>,
}

impl<'a> Model<'a> {
    pub fn new(folder: &'static str, node: &'a Node, materialized: &'static str, title: String) -> Self {
        Self {
            folder,
            node,
            materialized,
            lines: vec![title],
            existing: None,
            unique_key: &[],
            guards: Vec::new(),
            check: None,
            after: None,
        }
    }

    pub fn incremental(folder: &'static str, node: &'a Node, target: &'a Target, guards: Vec<String>) -> Self {
        let title = format!("Builds {}. {}", node.table, target.description.as_deref().unwrap_or_default());
        Self {
            existing: Some(node),
            unique_key: &target.unique_key,
            guards,
            after: after_macro(node, target),
            ..Self::new(folder, node, "incremental", title)
        }
    }
}

pub(super) fn existing() -> String {
    marks::printed("existing")
}

impl<'a> SpecFiles<'a> {
    pub fn new(context: &'a Context<'a>, output: &'a mut Output, load: &'a Load) -> Result<Self, Diagnostic> {
        Ok(Self { context, output, load, node: context.node(&load.target.name)? })
    }

    pub fn header(&self, lines: &[String]) -> Result<String, Diagnostic> {
        self.context.templates.header(self.context.sql, Some(self.load.target.origin.file_name()), lines)
    }

    pub fn add_model(&mut self, model: Model, query: &str) -> Done {
        let unique_key = match model.unique_key {
            [only] => marks::call(marks::VALUE, [only]),
            several => marks::list(several),
        };
        let is_staging = model.folder == "staging";
        let schema =
            if is_staging { &self.context.sql.settings.dbt.staging_schema } else { &NodeSchema::BesideTheTable };
        let values = context! {
            header => self.header(&model.lines)?,
            folder => model.folder,
            materialized => model.materialized,
            place => if model.materialized == "ephemeral" { Vec::new() } else { model.node.place(schema, str::to_owned) },
            unique_key,
            guards => model.guards,
            check => model.check,
            after => model.after,
            existing => model.existing.map(Node::existing),
            query => layout::verbatim(query.trim_end()),
        };
        let path = format!("models/dimgen/{}/{}.sql", model.folder, model.node.name);
        let own = match &self.load.upstream {
            Upstream::Query(own) if is_staging => Some(own.as_str()),
            _ => None,
        };
        self.output.add_sql_around(path, &self.context.render("dbt/model.sql", values)?, own, Runs::Query);
        Ok(())
    }

    pub fn query(&self) -> FlatQuery<'a> {
        FlatQuery::new(self.context, self.load)
    }

    /// A query that reads `own` as it was before the run.
    pub fn query_of(&self, own: &TableName) -> FlatQuery<'a> {
        let mut query = self.query();
        query.read_as(own, existing());
        query
    }

    pub fn staging(&mut self) -> Done {
        let (node, source) = (self.node.staging(self.context.sql), &self.load.source);
        let mut query = self.query();
        query.is_staging = true;
        self.add_model(Model::new("staging", &node, "view", source.comment.clone()), &query.alone(&source.query)?)
    }

    pub fn views(&mut self) -> Done {
        for view in &self.load.views {
            let (node, query) = (self.context.view(self.load, view)?, self.query().alone(&view.query)?);
            self.add_model(Model::new("marts", node, "view", view.about.into()), &query)?;
        }
        Ok(())
    }

    /// What adds the unknown member to a SELECT. `stored` is the table, if it may have the member already.
    pub fn unknown_member(&self, stored: Option<String>) -> Result<String, Diagnostic> {
        let target = &self.load.target;
        let Some((key, items)) = &target.unknown else { return Ok(String::new()) };
        let values = context! { items => value(items), table => stored, key => target.unique_key.concat(), value => key.as_str() };
        Ok(format!("\n{}", self.context.templates.part("dbt/unknown.sql", values)?))
    }
}
