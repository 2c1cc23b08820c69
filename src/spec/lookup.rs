//! What the lookups of facts and of dimensions have in common.

use std::collections::{HashMap, HashSet};

use super::block::Block;
use super::value::Value;
use crate::diagnostic::{closest, suggestion};
use crate::model::{Column, Dimension, Lookup, Missing, WhenNull};

/// The dimensions that lookups can name.
pub(super) struct Catalog<'a> {
    dimensions: &'a [Dimension],
    by_name: HashMap<String, usize>,
    /// The names of dimensions whose specs have errors. `None` may be any.
    broken: &'a HashSet<Option<String>>,
}

impl<'a> Catalog<'a> {
    pub fn new(dimensions: &'a [Dimension], broken: &'a HashSet<Option<String>>) -> Self {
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

/// The lookup, which is valid only if nothing was reported, and its dimension if that is known.
pub(super) fn read<'a>(block: Block, name: String, catalog: &Catalog<'a>) -> (Lookup, Option<&'a Dimension>) {
    let found = block.require("dimension", "SCHEMA.TABLE").and_then(|value| catalog.find(value));
    let dimension = found.map(|(_, dimension)| dimension);
    let missing = [("unknown", Missing::Unknown), ("infer", Missing::Infer), ("fail", Missing::Fail)];
    let missing = block.get("missing").map_or(Some(Missing::Unknown), |value| value.choice(&missing));
    let choose = |key, no, yes| block.read(key, |value| value.choice(&[(no, false), (yes, true)])).unwrap_or(false);
    let matches = block.require("match", "{KEY_COLUMN: SOURCE_COLUMN}").map(|value| matches(value, dimension));
    let lookup = Lookup {
        name,
        description: block.read("description", Value::prose),
        dimension: found.map_or(0, |(index, _)| index),
        matches: matches.unwrap_or_default(),
        at: block.get_if_known("at").and_then(Value::name),
        missing: missing.unwrap_or(Missing::Fail),
        fill: block.get("fill").map(|value| fill(value, dimension)).unwrap_or_default(),
        nearest: choose("outside_history", "missing", "nearest"),
        returns_durable_key: choose("returns", "surrogate_key", "durable_key"),
        rekey: None,
        when_null: block.read("when_null", |value| when_null(value, dimension?)),
    };
    if let (Some(fill), Some(Missing::Unknown | Missing::Fail)) = (block.get("fill"), missing) {
        fill.inapplicable("`missing: infer`", "only a placeholder is filled");
    }
    dimension.inspect(|dimension| check_dimension(&lookup, block, dimension));
    (lookup, dimension)
}

fn when_null(value: Value, dimension: &Dimension) -> Option<WhenNull> {
    let members = dimension.specials().map(|member| (member.name.as_str(), Some(&member.name)));
    let chosen = value.choice(&[("keep", None)].into_iter().chain(members).collect::<Vec<_>>())?;
    Some(chosen.map_or(WhenNull::Keep, |name| WhenNull::Member(name.clone())))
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

/// What the lookup needs of its dimension.
fn check_dimension(lookup: &Lookup, block: Block, dimension: &Dimension) {
    let needs = |key, what: &str, help: &str| {
        let message = format!("{what}, which `{}` does not have", dimension.name);
        block.get(key).unwrap_or(block.value).conflict(message, help);
    };
    if dimension.surrogate_key.is_none() {
        return needs("dimension", "a lookup needs a surrogate key", "give the dimension one");
    }
    if lookup.missing != Missing::Fail && dimension.unknown_member.is_none() {
        let help = "add `unknown_member: true` to the dimension, or set `missing: fail` here";
        needs("missing", "a row without a version gets the unknown member", help);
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
