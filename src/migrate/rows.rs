//! The query that works out a table's new values: the values of `migrate/rows.sql`.

use std::collections::BTreeMap;

use minijinja::{Value, context};
use serde::Serialize;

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

#[derive(Clone, Serialize)]
struct Offered {
    value: String,
    exact: String,
    /// With `unchanged_when`: 1 in the rows that state it.
    is_stated: Option<String>,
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
    /// What each stored row takes from its source row, `src`, and the joins that those values read.
    offered: Vec<Offered>,
    pub source_joins: Vec<Fragment>,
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
        let (passes, filled, offered, source_joins, fill, kept, joins, old_faults, new_faults) = Default::default();
        let (keys, table) = ([old_key.clone(), new_key.clone()], new_key.sql.renamed(table).to_string());
        Self { alias, keys, table, passes, filled, offered, source_joins, fill, kept, joins, old_faults, new_faults }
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
        self.offer(column, column.on("src"))
    }

    /// The same, if `value` is what the source row gives the column.
    pub fn offer(&mut self, column: &Col, value: String) -> String {
        self.filled.push(column.clone());
        let exact = self.sql().exact(&value, &column.data_type);
        self.offered.push(Offered { value, exact, is_stated: column.is_stated.clone() });
        let value = format!("{}.dimgen_new_{}", self.alias, self.offered.len());
        if self.filled.len() == 1 {
            // What a load would refuse in a source row.
            let (sql, problem) = (self.sql(), format!("{}.dimgen_source_problem", self.alias));
            let message = sql.concatenate([sql.text(&format!("bad_value: {}: ", self.table)), problem.clone()]);
            self.old_faults.push(context! { condition => format!("{problem} <> ''"), message });
            self.stop_if_old(format!("{}.dimgen_disputed = 1", self.alias), "duplicate_key", "source rows disagree");
        }
        value
    }

    /// Whether the source has no row for the stored one.
    pub fn lacks_source(&self) -> String {
        format!("{}.dimgen_disputed IS NULL", self.alias)
    }

    /// A guard on the source row that a stored one takes its values from.
    pub fn stop_if_offered(&mut self, condition: &str, code: &str, cause: &str) {
        let value = format!("CASE WHEN {condition} THEN 1 ELSE 0 END");
        self.offered.push(Offered { exact: value.clone(), value, is_stated: None });
        self.stop_if_old(format!("{}.dimgen_new_{} = 1", self.alias, self.offered.len()), code, cause);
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
            let named = (!key.columns.is_empty()).then(|| key.text(" for ", self.alias));
            let offender = self.sql().concatenate([String::new()].into_iter().chain(named));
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
        let same_row = fill.row_key.iter().zip(1..).map(|(column, place)| {
            same(self.sql(), column, &format!("offered.dimgen_key_{place}"), &column.on(self.alias))
        });
        let latest_first: Vec<_> = dating().map(|column| column + " DESC").collect();
        context! {
            source,
            stored_rows => value(&fill.stored_rows),
            on => fill.conditions.join("\n    AND "),
            columns => value(&self.offered),
            joins => value(&self.source_joins),
            same_row => same_row.collect::<Vec<_>>(),
            order => if latest_first.is_empty() { &row_key } else { &latest_first }.join(", "),
            same_moment => join(row_key.iter().cloned().chain(dating()), ", "),
            exact_values => join(self.offered.iter().map(|it| it.exact.clone()), ", "),
            row_key,
        }
    }
}

/// Whether two values of a column that tells rows apart are the same.
pub(super) fn same(sql: &Sql, column: &Col, left: &str, right: &str) -> String {
    if column.is_nullable { sql.same_or_null(left, right, &column.data_type) } else { format!("{left} = {right}") }
}
