//! A fact spec.

use std::collections::{HashMap, HashSet};

use super::block::Block;
use super::table::{self, ColumnNames};
use super::value::Value;
use super::{dbt, keys};
use crate::diagnostic::{closest, suggestion};
use crate::model::*;
use crate::yaml::Origin;

/// The dimensions that lookups can name.
pub(super) struct Catalog<'a> {
    dimensions: &'a [Dimension],
    by_name: HashMap<String, usize>,
    /// The names of dimensions whose specs have errors. `None` may be any.
    broken: HashSet<Option<String>>,
}

impl<'a> Catalog<'a> {
    pub fn new(dimensions: &'a [Dimension], broken: HashSet<Option<String>>) -> Self {
        let by_name = dimensions.iter().map(|dimension| dimension.name.to_string().to_lowercase()).zip(0..).collect();
        Self { dimensions, by_name, broken }
    }

    fn find(&self, value: Value) -> Option<(usize, &'a Dimension)> {
        let name = value.table_name()?;
        let folded = name.to_string().to_lowercase();
        let index = self.by_name.get(&folded).copied();
        if index.is_none() && !self.broken.contains(&None) && !self.broken.contains(&Some(folded)) {
            value.report.add_with(|| {
                let known: Vec<_> = self.dimensions.iter().map(|dimension| dimension.name.to_string()).collect();
                let same_table =
                    self.dimensions.iter().find(|other| other.name.table.eq_ignore_ascii_case(&name.table));
                let meant = same_table.map(|dimension| dimension.name.to_string());
                let meant = meant.as_deref().or_else(|| closest(&name.to_string(), known.iter().map(String::as_str)));
                let help = meant.map_or("give its spec too".to_owned(), |meant| format!("did you mean `{meant}`?"));
                value.span().error("unknown_dimension", format!("no spec defines the dimension `{name}`")).help(help)
            });
        }
        Some((index?, self.dimensions.get(index?)?))
    }
}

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
    let name = names.read_key(block.value);
    let found = block.require("dimension", "SCHEMA.TABLE").and_then(|value| catalog.find(value));
    let dimension = found.map(|(_, dimension)| dimension);
    let missing = [("unknown", Missing::Unknown), ("infer", Missing::Infer), ("fail", Missing::Fail)];
    let missing = block.get("missing").map_or(Some(Missing::Unknown), |value| value.choice(&missing));
    let choose = |key, no, yes| block.read(key, |value| value.choice(&[(no, false), (yes, true)])).unwrap_or(false);
    let matches = block.require("match", "{KEY_COLUMN: SOURCE_COLUMN}").map(|value| matches(value, dimension));
    let lookup = Lookup {
        name: name.unwrap_or_default(),
        description: block.read("description", Value::prose),
        dimension: found.map_or(0, |(index, _)| index),
        matches: matches.unwrap_or_default(),
        at: block.read("at", Value::name),
        missing: missing.unwrap_or(Missing::Fail),
        fill: block.get("fill").map(|value| fill(value, dimension)).unwrap_or_default(),
        nearest: choose("outside_history", "missing", "nearest"),
        returns_durable_key: choose("returns", "surrogate_key", "durable_key"),
        rekey: block.enabled("rekey").and_then(rekey),
    };
    if let (Some(fill), Some(Missing::Unknown | Missing::Fail)) = (block.get("fill"), missing) {
        fill.inapplicable("`missing: infer`", "only a placeholder is filled");
    }
    check_dates(&lookup, block, stored);
    check_dimension(&lookup, block, dimension?);
    Some(lookup)
}

/// Resolves a map of `COLUMN: SOURCE_COLUMN` against some columns of a dimension.
fn pairs<'c>(value: Value, columns: Option<Vec<&'c Column>>, noun: &str) -> Vec<(&'c Column, String)> {
    let by_name: HashMap<_, _> = columns.iter().flatten().map(|column| (column.name.to_lowercase(), *column)).collect();
    let resolve = |entry: Value| {
        let source_column = entry.name().unwrap_or_default();
        let found = by_name.get(&entry.key.to_lowercase()).copied();
        if let (None, Some(columns)) = (found, &columns) {
            entry.report.add_with(|| {
                let error =
                    entry.key_span.error("unknown_column", format!("the dimension has no {noun} `{}`", entry.key));
                error.help(suggestion(entry.key, columns.iter().map(|column| column.name.as_str())))
            });
        }
        Some((found?, source_column))
    };
    value.entries("COLUMN: SOURCE_COLUMN").into_iter().filter_map(resolve).collect()
}

fn matches(value: Value, dimension: Option<&Dimension>) -> Vec<String> {
    let errors_before = value.report.count();
    let key = dimension.map(|dimension| dimension.business_key.iter().collect::<Vec<_>>());
    let given = pairs(value, key.clone(), "business key column");
    let mut given: HashMap<_, _> = given.into_iter().map(|(column, source)| (&column.name, source)).collect();
    let is_readable = value.report.count() == errors_before;
    let source_of = |column: &Column| {
        let source = given.remove(&column.name);
        if source.is_none() && is_readable {
            let message = format!("`match` leaves out the business key column `{}`", column.name);
            return value.fail("missing_key", message, format!("add `{}: SOURCE_COLUMN`", column.name));
        }
        source
    };
    key.into_iter().flatten().filter_map(source_of).collect()
}

fn fill(value: Value, dimension: Option<&Dimension>) -> Vec<(String, String)> {
    let attributes =
        dimension.map(|dimension| dimension.attributes.iter().map(|attribute| &attribute.column).collect());
    pairs(value, attributes, "column").into_iter().map(|(column, source)| (column.name.clone(), source)).collect()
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

/// What the lookup needs of its dimension.
fn check_dimension(lookup: &Lookup, block: Block, dimension: &Dimension) {
    let needs = |key, what: &str, help: &str| {
        let message = format!("{what}, which `{}` does not have", dimension.name);
        block.get(key).unwrap_or(block.value).conflict(message, help);
    };
    if lookup.missing != Missing::Fail && !dimension.unknown_member {
        let help = "add `unknown_member: true` to the dimension, or set `missing: fail` here";
        needs("missing", "a fact without a version gets the unknown member", help);
    }
    if lookup.missing == Missing::Infer && dimension.inferred.is_none() {
        let help = "add `inferred: {flag: is_inferred}` to the dimension";
        needs("missing", "`missing: infer` needs a flag for placeholders", help);
    }
    if lookup.returns_durable_key && dimension.durable_key.is_none() {
        needs("returns", "this needs a durable key", "add `durable_key: NAME` to the dimension");
    }
    if lookup.at.is_some() && dimension.history.is_some() && dimension.dates().is_none() {
        needs("at", "`at` needs history with dates", "remove it, to take the current version");
    }
}
