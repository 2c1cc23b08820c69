//! The columns of a dimension's snapshot. The query that it records reads them under their names in the stages.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Serialize;

use crate::model::{DataType, Role, TableName};
use crate::plan::column::Col;
use crate::plan::key::Key;
use crate::plan::relation::{Named, Relation, named};
use crate::plan::table::Table;
use crate::sql::{any, join};

pub(super) struct SnapshotColumns<'a> {
    pub table: &'a Arc<Table>,
    /// By each column's name in the spec.
    names: HashMap<&'a str, String>,
}

/// What every query of a snapshot needs.
#[derive(Serialize)]
pub(super) struct Recorded {
    snapshot: Relation,
    /// The date before which a row is late.
    late_before: &'static str,
    kept_keys: Vec<Kept>,
    kept_attributes: Vec<Kept>,
    kept_member: String,
    is_same_member: String,
}

/// A column's names in the stages and in the snapshot.
#[derive(Serialize)]
struct Kept {
    name: String,
    kept: String,
    ignores_case: bool,
    ignores_null: bool,
}

impl<'a> SnapshotColumns<'a> {
    pub fn new(table: &'a Arc<Table>) -> Self {
        let (sql, columns) = (&table.sql, || table.key.columns.iter().chain(table.all(Role::is_attribute)));
        let mut taken: HashSet<_> = columns().map(|column| column.label.to_lowercase()).collect();
        // dbt writes these names unquoted, beside columns of its own.
        let mut name = |label: &str| {
            if sql.is_plain(label) && !label.to_lowercase().starts_with("dbt_") {
                return label.to_owned();
            }
            let mut name = format!("the_{}", label.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
            while !taken.insert(sql.shortened(&name).to_lowercase()) {
                name.push('_');
            }
            sql.shortened(&name)
        };
        Self { table, names: columns().map(|column| (column.label.as_str(), name(&column.label))).collect() }
    }

    pub fn name(&self, column: &Col) -> &str {
        self.names.get(column.label.as_str()).map_or("", String::as_str)
    }

    /// The name in the stages of each column that has another here.
    pub fn renamed(&self) -> Vec<(String, String)> {
        let columns = self.table.key.columns.iter().chain(self.table.all(Role::is_attribute));
        columns.map(|column| (column.name.clone(), self.name(column).to_owned())).filter(|it| it.0 != it.1).collect()
    }

    pub fn table_name(&self) -> TableName {
        self.table.sql.beside(&self.table.spec.name, "", "_snapshot")
    }

    /// The key, if dbt can go by it. It would join several parts with a bar, and so could take two members for one.
    pub fn plain_key(&self) -> Option<&Col> {
        match self.table.key.columns.as_slice() {
            [only] if !only.ignores_case && !matches!(only.data_type, DataType::Double | DataType::Binary) => {
                Some(only)
            }
            _ => None,
        }
    }

    pub fn unique_key(&self) -> &str {
        self.plain_key().map_or("dimgen_member", |key| self.name(key))
    }

    /// What dbt compares to tell that the column has changed.
    pub fn checked_name(&self, column: &Col) -> String {
        let name = self.name(column);
        if column.is_native() { self.table.sql.shortened(&format!("dimgen_exact_{name}")) } else { name.into() }
    }

    /// The columns that are there only for dbt to match and compare.
    pub fn derived(&self, alias: &str) -> Vec<Named> {
        let value_of = |column: &Col| format!("{alias}.{}", column.name);
        let (table, sql) = (self.table, &self.table.sql);
        let parts = table.key.lasting_hash_inputs(|key| match key.ignores_case && alias != "dim" {
            true => format!("COALESCE(dim.{}, {})", key.name, value_of(key)),
            false => value_of(key),
        });
        let member = self.plain_key().is_none().then(|| named("dimgen_member", sql.hash(&parts, None)));
        let exact = |column: &Col| named(self.checked_name(column), sql.exact(&value_of(column), &column.data_type));
        member.into_iter().chain(table.all(Role::is_compared).filter(|column| column.is_native()).map(exact)).collect()
    }

    /// Whether the date before which a row is late can be other than that of the member's last state.
    pub fn keeps_start(&self) -> bool {
        let (table, spec) = (self.table, &self.table.spec);
        table.any(|role| role.is_overwritten() || role.ignores_null()) || spec.backdates() || spec.deletes_leave_gaps()
    }

    /// Whether the row `src` is another version than the state `dim`.
    pub fn starts_version(&self) -> String {
        let differences = self.table.versioned_differences(|column| [column.on("src"), format!("dim.{}", column.name)]);
        let was_deleted = self.table.spec.deletes.iter().map(|_| "dim.dimgen_is_delete = 1".into());
        any(was_deleted.chain(differences.into_iter().map(|(_, differs)| differs)))
    }

    pub fn recorded(&self) -> Recorded {
        let table = self.table;
        let kept = |picked: fn(Role) -> bool| {
            let columns = table.columns.iter().filter(|(role, _)| picked(*role)).map(|(role, column)| Kept {
                name: column.name.clone(),
                kept: self.name(column).into(),
                ignores_case: column.ignores_case,
                ignores_null: role.ignores_null(),
            });
            columns.collect()
        };
        let keys = || table.key.columns.iter();
        let folded = |key: &Col, alias: &str| Key::folded(key, format!("{alias}.{}", key.name));
        let same = keys().map(|key| format!("{} = {}", folded(key, "dim"), folded(key, "src")));
        Recorded {
            snapshot: Relation::Table(self.table_name()),
            late_before: if self.keeps_start() { "dim.dimgen_late_before" } else { "dim.dimgen_changed_on" },
            kept_keys: kept(|role| role == Role::BusinessKey),
            kept_attributes: kept(Role::is_attribute),
            kept_member: join(keys().map(|key| Key::folded(key, format!("dim.{}", self.name(key)))), ", "),
            is_same_member: join(same, " AND "),
        }
    }
}
