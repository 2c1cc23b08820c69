//! The source's rows in the table's types, with what is wrong with each.

use serde::Serialize;

use super::fault::Fault;
use super::query::{Query, Selects, Subject, shape};
use super::relation::{Fragment, Named, Relation, named};
use crate::dialect::data::Packaging;
use crate::model::{Column, DataType, Upstream};
use crate::sql::{Sql, layout};

#[derive(Clone, Serialize)]
pub(crate) struct Source {
    relation: Fragment,
    inputs: Vec<Named>,
    /// The first that holds of a row is its `problem`, which makes it a `bad_value`.
    faults: Vec<Fault>,
    no_problem: String,
    delete_marker: Option<DeleteMarker>,
}
shape!(Source, "queries/source.sql");

/// Many of a row's values ask whether it is a delete, so a subquery works that out once, as `dimgen_delete`.
#[derive(Clone, Serialize)]
struct DeleteMarker {
    /// The source's columns that are read.
    read: Vec<String>,
    is_true: String,
    is_false: String,
    fence: &'static str,
}

const PROBLEM: &str = "problem";
pub(super) const IS_DELETE: &str = "src.dimgen_delete = 1";

impl Source {
    /// Only the staged columns that are `wanted`, and no problem.
    pub fn only(mut self, wanted: impl Fn(&str) -> bool) -> Self {
        self.inputs.retain(|input| input.name != PROBLEM && wanted(&input.name));
        Self { faults: Vec::new(), ..self }
    }

    /// As [`Self::only`], with the column `problem` even if no row can have one.
    pub fn judged(mut self, wanted: impl Fn(&str) -> bool) -> Self {
        self.inputs.retain(|input| input.name != PROBLEM && wanted(&input.name));
        if !self.has_problems() {
            self.inputs.push(named(PROBLEM, self.no_problem.as_str()));
        }
        self
    }

    pub fn has_problems(&self) -> bool {
        !self.faults.is_empty()
    }

    pub fn query(self) -> Query {
        Selects::new(Subject::Nothing, self).alone()
    }
}

/// Puts a [`Source`] together.
pub(super) struct Reader<'a> {
    sql: &'a Sql,
    source: Source,
    read: Vec<String>,
}

impl<'a> Reader<'a> {
    /// It starts with the key: each part, its staged name and its value.
    pub fn new(sql: &'a Sql, upstream: &Upstream, key: Vec<(&Column, &String, String)>) -> Self {
        let relation = match upstream {
            Upstream::Table(table) => Relation::from(table).into(),
            Upstream::Query(query) => format!("(\n    {}\n)", layout::unbroken(query)).into(),
            Upstream::Ref(model) => Relation::Model(model.clone()).into(),
        };
        let no_problem = sql.null(&DataType::String(Some(1)));
        let source = Source { relation, inputs: Vec::new(), faults: Vec::new(), no_problem, delete_marker: None };
        let mut reader = Self { sql, source, read: Vec::new() };

        for (part, name, value) in key {
            let raw = reader.raw(&part.from);
            reader.stage(name, value);
            reader.refuse_loss(&part.from, &part.data_type, true);
            reader.refuse_too_long(&part.name, &raw, &part.data_type, true);
        }
        reader
    }

    /// The source's column, as it is.
    pub fn raw(&mut self, column: &str) -> String {
        let raw = read(self.sql, column);
        if !self.read.iter().any(|known| known.eq_ignore_ascii_case(&raw)) {
            self.read.push(raw.clone());
        }
        raw
    }

    pub fn stage(&mut self, name: &str, value: impl Into<Fragment>) {
        self.source.inputs.push(named(name, value));
    }

    pub fn refuse(&mut self, condition: String, cause: &str) {
        self.source.faults.push(Fault { condition, problem: self.sql.text(cause) });
    }

    pub fn refuse_null(&mut self, label: &str, raw: &str) {
        self.refuse(format!("{raw} IS NULL"), &format!("{label} is NULL"));
    }

    /// Refuses a value that says something else in that type. Rounding an `identifying` one would name another member.
    pub fn refuse_loss(&mut self, column: &str, data_type: &DataType, identifying: bool) {
        let raw = self.raw(column);
        if let Some(condition) = self.sql.is_blank(&raw, data_type) {
            self.refuse(condition, &format!("{column} is blank"));
        }
        let cause = match data_type {
            DataType::Decimal { .. } if !identifying => return,
            DataType::Decimal { .. } => format!("{column} has more decimals than {data_type} keeps"),
            _ => format!("{column} has a fraction"),
        };
        self.sql.is_rounded(&raw, data_type).into_iter().for_each(|condition| self.refuse(condition, &cause));
    }

    pub fn refuse_too_long(&mut self, label: &str, raw: &str, data_type: &DataType, is_key: bool) {
        if let Some((condition, size)) = self.sql.is_too_long(raw, data_type, is_key) {
            self.refuse(condition, &format!("{label} is longer than {size}"));
        }
    }

    /// All that a value must be to go into the column.
    pub fn check(&mut self, column: &Column, identifying: bool) {
        let raw = self.raw(&column.from);
        if !column.nullable {
            self.refuse_null(&column.name, &raw);
        }
        self.refuse_loss(&column.from, &column.data_type, identifying);
        self.refuse_too_long(&column.name, &raw, &column.data_type, false);
    }

    /// Reads `deletes.column`. What is refused from here on is no fault in a delete.
    pub fn mark_deletes(&mut self, column: &str) {
        let (sql, raw) = (self.sql, read(self.sql, column));
        let (is_true, is_false) = (sql.says(&raw, true), format!("{raw} IS NULL OR {}", sql.says(&raw, false)));
        self.source.delete_marker =
            Some(DeleteMarker { read: Vec::new(), is_true, is_false, fence: &sql.spell().fence });
        self.refuse("src.dimgen_delete IS NULL".into(), &format!("{column} is neither true nor false"));
        self.source.faults.push(Fault { condition: IS_DELETE.into(), problem: "NULL".into() });
    }

    pub fn finish(self) -> Source {
        let (mut source, read) = (self.source, self.read);
        let mut conditions = std::collections::HashSet::new();
        source.faults.retain(|fault| conditions.insert(fault.condition.clone()));
        source.faults.pop_if(|fault| fault.condition == IS_DELETE);
        source.delete_marker = source.delete_marker.map(|marker| DeleteMarker { read, ..marker });
        // dbt's shared guard reads the column in any case.
        if self.sql.can().packaging == Packaging::DbtProject { source.judged(|_| true) } else { source }
    }
}

pub(crate) fn read(sql: &Sql, source_column: &str) -> String {
    format!("src.{}", sql.name(source_column))
}
