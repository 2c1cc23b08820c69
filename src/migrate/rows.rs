//! The query that works out a table's new values: the values of `migrate/rows.sql`.

use std::collections::BTreeMap;

use minijinja::{Value, context};

use crate::emit::templates::value;
use crate::model::TableName;
use crate::plan::column::Col;
use crate::plan::key::Key;
use crate::plan::query::Query;
use crate::plan::relation::{Fragment, named};
use crate::sql::{Sql, join};

/// The passes over the stored rows, in order. Each adds window functions over what those before it have added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pass {
    Placed,
    Counted,
    Traced,
    Spread,
}

impl Pass {
    fn name(self) -> &'static str {
        match self {
            Self::Placed => "dimgen_placed",
            Self::Counted => "dimgen_counted",
            Self::Traced => "dimgen_traced",
            Self::Spread => "dimgen_spread",
        }
    }
}

/// How stored rows find the source rows that give them their new columns.
#[derive(Clone)]
pub(super) struct Fill {
    pub source: Query,
    pub stored_rows: Fragment,
    pub row_key: Vec<Col>,
    pub conditions: Vec<String>,
    /// The source's columns that put one key's rows in order.
    pub dating: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Rows {
    pub alias: &'static str,
    /// What a message names a row by, under its old and its new names.
    keys: [Key; 2],
    table: String,
    passes: BTreeMap<Pass, BTreeMap<String, String>>,
    /// The columns that come from the source.
    pub filled: Vec<Col>,
    pub fill: Option<Fill>,
    /// Which stored rows stay, if not all.
    pub kept: Option<String>,
    /// What `Content::FromNew` reads.
    pub joins: Vec<Fragment>,
    old_faults: Vec<Value>,
    new_faults: Vec<Value>,
}

impl Rows {
    pub fn new(table: &TableName, alias: &'static str, old_key: &Key, new_key: &Key) -> Self {
        let (passes, filled, fill, kept, joins, old_faults, new_faults) = Default::default();
        let (keys, table) = ([old_key.clone(), new_key.clone()], new_key.sql.renamed(table).to_string());
        Self { alias, keys, table, passes, filled, fill, kept, joins, old_faults, new_faults }
    }

    fn sql(&self) -> &Sql {
        &self.keys[1].sql
    }

    /// Adds `value` to the stored row as `dimgen_NAME`, and returns that column.
    pub fn add(&mut self, pass: Pass, name: &str, value: String) -> String {
        self.passes.entry(pass).or_default().insert(format!("dimgen_{name}"), value);
        format!("{}.dimgen_{name}", self.alias)
    }

    /// As [`Self::add`], for one of many.
    pub fn add_numbered(&mut self, pass: Pass, name: &str, value: String) -> String {
        let number = self.passes.get(&pass).map_or(0, BTreeMap::len) + 1;
        self.add(pass, &format!("{name}_{number}"), value)
    }

    /// The source's value of a new column, where [`Self::fill`] finds one.
    pub fn source_value(&mut self, column: &Col) -> String {
        self.filled.push(column.clone());
        let value = format!("{}.dimgen_new_{}", self.alias, self.filled.len());
        if self.filled.len() == 1 {
            // What a load would refuse in a source row.
            let (sql, problem) = (self.sql(), format!("{}.dimgen_source_problem", self.alias));
            let message = sql.concatenate([sql.text(&format!("bad_value: {}: ", self.table)), problem.clone()]);
            self.old_faults.push(context! { condition => format!("{problem} <> ''"), message });
            self.stop_if_old(format!("{}.dimgen_disputed = 1", self.alias), "duplicate_key", "source rows disagree");
        }
        value
    }

    /// A guard on the stored row.
    pub fn stop_if_old(&mut self, condition: String, code: &str, cause: &str) {
        self.old_faults.push(self.fault(condition, code, cause));
    }

    /// A guard on the row that it becomes.
    pub fn stop_if_new(&mut self, condition: String, code: &str, cause: &str) {
        self.new_faults.push(self.fault(condition, code, cause));
    }

    fn fault(&self, condition: String, code: &str, cause: &str) -> Value {
        context! { condition, message => self.sql().text(&format!("{code}: {}: {cause}", self.table)) }
    }

    pub fn has_guards(&self) -> bool {
        !self.old_faults.is_empty() || !self.new_faults.is_empty()
    }

    /// `source` is the text of [`Fill::source`].
    pub fn values(&self, source: Option<String>) -> Value {
        let passes = self.passes.iter().map(|(pass, columns)| {
            let columns: Vec<_> = columns.iter().map(|(name, sql)| named(name, sql.as_str())).collect();
            context! { name => pass.name(), columns => value(&columns) }
        });
        let guards = |faults: &[Value], key: &Key| {
            let offender = self.sql().concatenate([String::new(), key.text(" for ", self.alias)]);
            context! { faults => faults.to_vec(), offender }
        };
        context! {
            alias => self.alias,
            fill => self.fill.as_ref().map(|fill| self.fill_values(fill, source)),
            passes => passes.collect::<Vec<_>>(),
            kept => self.kept.clone(),
            joins => value(&self.joins),
            old_guards => guards(&self.old_faults, &self.keys[0]),
            new_guards => guards(&self.new_faults, &self.keys[1]),
        }
    }

    fn fill_values(&self, fill: &Fill, source: Option<String>) -> Value {
        let row_key: Vec<_> = fill.row_key.iter().map(|column| column.on(self.alias)).collect();
        let dating = || fill.dating.iter().map(|name| format!("src.{name}"));
        let exact = self.filled.iter().map(|column| self.sql().exact(&column.on("src"), &column.data_type));
        let latest_first: Vec<_> = dating().map(|column| column + " DESC").collect();
        context! {
            source,
            stored_rows => value(&fill.stored_rows),
            on => fill.conditions.join("\n    AND "),
            columns => self.filled.iter().map(|column| column.on("src")).collect::<Vec<_>>(),
            order => if latest_first.is_empty() { &row_key } else { &latest_first }.join(", "),
            same_moment => join(row_key.iter().cloned().chain(dating()), ", "),
            exact_values => join(exact, ", "),
            row_key,
        }
    }
}
