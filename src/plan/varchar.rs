//! `physical.varchar`: which of a table's strings are stored in a code page, and the guards on them.

use std::collections::HashSet;

use super::column::Col;
use super::fact_table::FactTable;
use super::source::{Raw, Reader};
use super::table::Table;
use crate::model::{Column, Field, Lookup, Missing, Role};
use crate::sql::Sql;

/// A column that follows another goes with that one. Reasons and run ids are not guarded, so they stay as they are.
/// A lookup has the type of the key that it finds.
pub(crate) fn of_dimension(table: &Table) -> Vec<&Col> {
    let design = table.spec.physical.in_dialect(table.sql.dialect);
    if !design.asked.contains("varchar") {
        return Vec::new();
    }
    let lookups: HashSet<_> = table.spec.lookups().map(|lookup| lookup.name.as_str()).collect();
    let is_chosen = |field: &Field| {
        let name = field.column.map_or(field.name, |column| &column.name);
        design.varchar.has(name)
            && !lookups.contains(name)
            && field.role != Role::ChangeReason
            && !field.role.is_audit()
    };
    let columns = table.spec.fields().into_iter().zip(table.all(|_| true));
    columns.filter(|(field, column)| column.is_string() && is_chosen(field)).map(|(_, column)| column).collect()
}

pub(crate) fn of_fact(fact: &FactTable) -> Vec<&Col> {
    let chosen = &fact.spec.physical.in_dialect(fact.sql.dialect).varchar;
    fact.read().filter(|column| column.is_string() && chosen.has(&column.label)).collect()
}

pub(crate) fn holds(table: &Table, column: &Col) -> bool {
    of_dimension(table).iter().any(|it| it.label == column.label)
}

/// Refuses the source's values that would not come back from their columns, the placeholders' included.
pub(super) fn guard_dimension(table: &Table, reader: &mut Reader) {
    let (spec, chosen) = (&table.spec, labels(of_dimension(table)));
    let keys = spec.business_key.iter().chain(spec.given_key()).map(|part| (part, true));
    let read = spec.attributes.iter().map(|attribute| (&attribute.column, false));
    guard_columns(&table.sql, keys.chain(read).filter(|(it, _)| chosen.contains(it.name.as_str())), reader);
    spec.lookups().zip(&table.looked_up).for_each(|(lookup, target)| guard_placeholders(lookup, target, reader));
}

pub(super) fn guard_fact(fact: &FactTable, reader: &mut Reader) {
    let (spec, chosen) = (&fact.spec, labels(of_fact(fact)));
    let read = spec.key.iter().map(|part| (part, true)).chain(spec.columns.iter().map(|column| (column, false)));
    guard_columns(&fact.sql, read.filter(|(it, _)| chosen.contains(it.name.as_str())), reader);
    fact.joins.iter().for_each(|join| guard_placeholders(&join.spec, &join.table, reader));
}

fn labels(columns: Vec<&Col>) -> HashSet<&str> {
    columns.into_iter().map(|column| column.label.as_str()).collect()
}

/// Each column comes with whether it is a key's.
fn guard_columns<'a>(sql: &Sql, columns: impl Iterator<Item = (&'a Column, bool)>, reader: &mut Reader) {
    for (column, is_key) in columns {
        let raw = reader.value(column);
        guard(sql, &column.name, &raw, is_key, reader);
    }
}

fn guard_placeholders(lookup: &Lookup, target: &Table, reader: &mut Reader) {
    let chosen = if lookup.missing == Missing::Infer { labels(of_dimension(target)) } else { HashSet::new() };
    let keys = target.key.columns.iter().zip(&lookup.matches).map(|(part, from)| (&part.label, from, true));
    let filled = lookup.fill.iter().map(|(name, from)| (name, from, false));
    for (label, from, is_key) in keys.chain(filled).filter(|(label, ..)| chosen.contains(label.as_str())) {
        let raw = reader.named(from);
        guard(&target.sql, label, &raw, is_key, reader);
    }
}

fn guard(sql: &Sql, label: &str, raw: &Raw, is_key: bool, reader: &mut Reader) {
    sql.loses_characters(&raw.sql, is_key).into_iter().for_each(|loses| reader.refuse(loses, &would_lose(label)));
}

pub(crate) fn would_lose(label: &str) -> String {
    format!("{label} has characters that varchar would lose")
}
