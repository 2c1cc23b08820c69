//! What dimension and fact specs have in common.

use std::collections::HashMap;

use super::block::Block;
use super::value::Value;
use super::{keys, names};
use crate::Diagnostic;
use crate::diagnostic::{Span, suggestion};
use crate::model::{Column, DataType, TableName, Upstream, UserSql};

/// The columns of one table or view, to find two with the same name.
#[derive(Default)]
pub(super) struct ColumnNames(HashMap<String, Option<Span>>);

impl ColumnNames {
    /// Takes the name that `value` gives.
    pub fn read(&mut self, value: Value) -> Option<String> {
        let name = value.name()?;
        self.claim(&name, Some(value.span()), value);
        Some(name)
    }

    /// Takes the name that `value` has as its key.
    pub fn read_key(&mut self, value: Value) -> Option<String> {
        let name = value.key_name()?;
        self.claim(&name, Some(value.key_span), value);
        Some(name)
    }

    /// Takes a name that no one wrote. `key` is the setting that changes it.
    pub fn claim_default(&mut self, name: &str, key: &str, spec: Value) -> String {
        if let Some(Some(other)) = self.0.insert(name.to_owned(), None) {
            let error = collision(name, other).help(format!("rename this one, or set `{key}` to another name"));
            spec.report.add(error);
        }
        name.to_owned()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(&name.to_lowercase())
    }

    /// In lower case, sorted.
    pub fn all(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.0.keys().map(String::as_str).collect();
        names.sort_unstable();
        names
    }

    /// Where the user named a column so.
    pub fn find(&self, name: &str) -> Option<&Span> {
        self.0.get(&name.to_lowercase())?.as_ref()
    }

    fn claim(&mut self, name: &str, span: Option<&Span>, value: Value) {
        if let Some(span) = span.filter(|_| name.to_lowercase().starts_with("dimgen_")) {
            let error = span.error("name_collision", format!("`{name}` starts as dimgen's own work columns do"));
            value.report.add(error.help("choose a name without `dimgen_`; `from` can name the source column"));
        }
        if let (Some(other), Some(span)) = (self.0.insert(name.to_lowercase(), span.cloned()), span) {
            let help = "names must differ in more than letter case, and `from` can name the source column";
            value.report.add(collision(name, span.clone()).related(other, "the other one").help(help));
        }
    }
}

fn collision(name: &str, span: Span) -> Diagnostic {
    span.error("name_collision", format!("the table would have two columns named `{name}`"))
}

pub(super) fn check_version(file: Block) {
    if let Some(version) = file.get("dimgen").filter(|version| version.node.text() != Some("1")) {
        version.report.add(version.mismatch("1").help("this release of dimgen reads version 1 of the format"));
    }
}

/// The name of the dimension or fact itself.
pub(super) fn own_name(value: Value) -> Option<TableName> {
    let name = value.table_name()?;
    names::check_folder(&name).map_err(|error| value.report.add(error.at(Some(value.span().clone())))).ok()?;
    Some(name)
}

pub(super) fn relation(source: Block) -> Option<Upstream> {
    let given: Vec<_> = ["table", "query", "ref"].iter().filter_map(|key| Some((*key, source.get(key)?))).collect();
    let own = given.iter().filter(|(_, value)| !value.inherited).collect::<Vec<_>>();
    if let [(first, _), (second, value), ..] = own.as_slice() {
        value.conflict(format!("the source has both `{first}` and `{second}`"), "keep one of them");
    }
    let Some(&(key, value)) = own.first().copied().or(given.first()) else {
        source.lacks("`table`, `query` or `ref`", "table: SCHEMA.TABLE");
        return None;
    };
    match key {
        "table" => value.table_name().map(Upstream::Table),
        "query" => {
            value.text()?;
            let query = value.prose()?.trim_end_matches(|c: char| c == ';' || c.is_whitespace()).to_owned();
            value.expect("a SELECT", Some(query).filter(|query| !query.is_empty())).map(Upstream::Query)
        }
        _ => value.name().map(Upstream::Ref),
    }
}

/// The parts that every stored column has. `block` is under the column's name.
pub(super) fn column(block: Block, is_key: bool, names: &mut ColumnNames) -> Option<Column> {
    let name = names.read_key(block.value);
    let data_type = block.require("type", "string(100)").and_then(Value::data_type);
    let (from, expr) = origin_in_source(block);
    let nullable = block.read("nullable", Value::boolean).unwrap_or(!is_key);
    let description = block.read("description", Value::prose);
    let (name, data_type) = (name?, data_type?);
    let default = block.get_if_known("default").filter(|it| !it.is_null()).and_then(|it| it.constant(&data_type));
    Some(Column { from: from.unwrap_or_else(|| name.clone()), name, expr, data_type, nullable, default, description })
}

/// `from`, or `expr`.
pub(super) fn origin_in_source(block: Block) -> (Option<String>, Option<UserSql>) {
    if let (Some(_), Some(expr)) = (block.get("from"), block.get("expr")) {
        expr.conflict(format!("`{}` has both `from` and `expr`", block.value.key), "keep one of them");
    }
    (block.read("from", Value::name), block.read("expr", Value::user_sql))
}

/// The one of `columns` that is called `name` in any letter case. `noun` says what they are.
pub(super) fn find_column<'c>(
    value: Value,
    name: &str,
    mut columns: impl Iterator<Item = &'c Column> + Clone,
    noun: &str,
) -> Option<&'c Column> {
    let (known, folded) = (columns.clone(), name.to_lowercase());
    let found = columns.find(|column| column.name.to_lowercase() == folded);
    if found.is_none() && !value.inherited {
        value.report.add_with(|| {
            let span = if value.key == name { value.key_span } else { value.span() };
            let error = span.error("unknown_column", format!("there is no {noun} `{name}`"));
            error.help(suggestion(name, known.map(|column| column.name.as_str())))
        });
    }
    found
}

/// A dimension's `business_key`.
pub(super) fn key_columns(spec: Block, key: &str, names: &mut ColumnNames) -> Vec<Column> {
    let entries = spec.require(key, "{NAME: TYPE}").map(key_entries).unwrap_or_default();
    let mut parts: Vec<_> = entries.into_iter().filter_map(|entry| key_column(entry, names)).collect();
    // A key that is NULL in every part is no key.
    if let [only] = parts.as_mut_slice() {
        only.nullable = false;
    }
    parts
}

pub(super) fn key_entries(value: Value) -> Vec<Value> {
    let (entries, key) = (value.entries("NAME: TYPE"), value.key);
    if entries.is_empty() && (value.is_map() || value.is_null()) {
        value.fail::<()>("invalid_value", format!("`{key}` has no column"), format!("write `{key}: {{NAME: TYPE}}`"));
    }
    entries
}

pub(super) fn key_column(entry: Value, names: &mut ColumnNames) -> Option<Column> {
    let column = column(entry.shorthand(keys::KEY_COLUMN), true, names)?;
    if matches!(column.data_type, DataType::Native(_)) {
        let help = "use one of dimgen's types, and cast the column in `source.query`";
        entry.conflict(format!("the key column `{}` cannot have a native type", column.name), help);
    }
    Some(column)
}
