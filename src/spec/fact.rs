//! A fact spec.

use std::collections::{HashMap, HashSet};

use super::block::Block;
use super::lookup::{self, Catalog};
use super::table::{self, ColumnNames};
use super::value::Value;
use super::{dbt, keys};
use crate::model::*;
use crate::yaml::Origin;

/// Reads as much as it can. The result is valid only if nothing was reported.
pub(super) fn read(file: Value, catalog: &Catalog) -> Option<Fact> {
    let spec = file.block(keys::FACT);
    table::check_version(spec);
    let names = &mut ColumnNames::default();
    let name = spec.read("fact", table::own_name);
    let source = spec.require("source", "{table: SCHEMA.TABLE}").map(|source| source.block(keys::FACT_SOURCE));
    let allow_future = source.is_some_and(|source| source.is_true("allow_future"));
    let source = source.and_then(table::relation);
    let entries = |key, shape| spec.get(key).map(|value| value.entries(shape)).unwrap_or_default().into_iter();

    let errors_before = file.report.count();
    let key = table::key_columns(spec, "key", names);
    let columns = entries("columns", "NAME: TYPE");
    let columns: Vec<_> =
        columns.filter_map(|entry| table::column(entry.shorthand(keys::FACT_COLUMN), false, names)).collect();
    // Reversed, so that the first of two columns with one source is kept.
    let stored = key.iter().chain(&columns).rev().map(|column| (column.from.to_ascii_lowercase(), &column.data_type));
    let stored = Stored { types: stored.collect(), is_partial: file.report.count() > errors_before };

    let lookups = entries("lookups", "NAME: {dimension, match}");
    let lookups = lookups.filter_map(|entry| lookup(entry.block(keys::LOOKUP), catalog, &stored, names)).collect();
    let description = spec.read("description", Value::prose);
    let (origin, dbt) = (Origin::new(file.node), dbt::of_fact(spec, names));
    Some(Fact { origin, name: name?, description, source: source?, allow_future, key, columns, lookups, dbt })
}

/// The fact's own columns, by their names in the source.
struct Stored<'a> {
    types: HashMap<String, &'a DataType>,
    /// Whether a column was unreadable.
    is_partial: bool,
}

impl Stored<'_> {
    fn type_of(&self, source_column: &str) -> Option<&DataType> {
        self.types.get(&source_column.to_ascii_lowercase()).copied()
    }
}

fn lookup(block: Block, catalog: &Catalog, stored: &Stored, names: &mut ColumnNames) -> Option<Lookup> {
    let name = names.read_key(block.value).unwrap_or_default();
    let (lookup, dimension) = lookup::read(block, name, catalog);
    let lookup = Lookup { rekey: block.enabled("rekey").and_then(rekey), ..lookup };
    check_dates(&lookup, block, stored);
    dimension.map(|_| lookup)
}

fn rekey(value: Value) -> Option<Rekey> {
    if value.is_map() {
        return value.block(keys::REKEY).require("days", "30")?.number(0..=36_500).map(Rekey::Days);
    }
    value.expect("`true`, `false` or `{days: N}`", value.switch()).map(|_| Rekey::All)
}

/// What the lookup needs of the fact.
fn check_dates(lookup: &Lookup, block: Block, stored: &Stored) {
    let rekey = block.get("rekey").filter(|_| lookup.rekey.is_some());
    let Some(at) = block.get("at") else {
        for value in [rekey, block.get("outside_history").filter(|_| lookup.nearest)].into_iter().flatten() {
            value.inapplicable("`at`", "add `at` with the source column that dates each fact");
        }
        return;
    };
    if let Some(data_type) = lookup.at.as_ref().and_then(|at| stored.type_of(at))
        && !matches!(data_type, DataType::Date | DataType::Timestamp | DataType::TimestampTz | DataType::Native(_))
    {
        at.conflict(format!("`at` needs a date or a timestamp, not `{data_type}`"), "convert it in `source.query`");
    }
    if let Some(rekey) = rekey.filter(|_| !stored.is_partial) {
        let mut seen = HashSet::new();
        let needed = lookup.at.iter().chain(&lookup.matches).filter(|name| !name.is_empty() && seen.insert(*name));
        for name in needed.filter(|name| stored.type_of(name).is_none()) {
            rekey.inapplicable(&format!("`{name}` in the stored facts"), "add it to `columns`");
        }
    }
}
