//! How a fact is loaded: its `load`, and what goes with each kind.

use super::block::Block;
use super::table::ColumnNames;
use super::value::Value;
use super::{keys, surrogate_key};
use crate::diagnostic::suggestion;
use crate::model::{Column, DataType, FactLoad, KeyStrategy, Lookup, SurrogateKey};

/// `columns` are those that are read from the source, and `lookups` the names of the others.
pub(super) fn read(value: Value, columns: &[&Column], lookups: &[&str]) -> Option<FactLoad> {
    if !value.is_map() {
        let words = [("merge", Some(&FactLoad::Merge)), ("append", Some(&FactLoad::Append))];
        let words = [&words[..], &[("replace_all", Some(&FactLoad::ReplaceAll)), ("replace_by", None)]].concat();
        let help = "write `load: {replace_by: [COLUMN, ...]}`";
        return value
            .choice(&words)?
            .cloned()
            .or_else(|| value.fail("invalid_value", "`replace_by` has no column", help));
    }
    let listed = value.block(keys::FACT_LOAD).require("replace_by", "[COLUMN, ...]")?;
    if listed.items().is_empty() {
        return listed.fail("invalid_value", "`replace_by` has no column", "name one, or use `load: replace_all`");
    }
    let known = || columns.iter().map(|column| column.name.as_str()).chain(lookups.iter().copied());
    let mut names = Vec::new();
    for item in listed.items() {
        let Some(typed) = item.name() else { continue };
        let folded = typed.to_lowercase();
        let Some(name) = known().find(|name| name.to_lowercase() == folded).map(String::from) else {
            item.fail::<()>("unknown_column", format!("the fact has no column `{typed}`"), suggestion(&typed, known()));
            continue;
        };
        if columns.iter().any(|column| column.name == name && matches!(column.data_type, DataType::Native(_))) {
            item.conflict(format!("`{name}` has a native type, which may have no equality"), "name another column");
        }
        if !names.contains(&name) {
            names.push(name);
        }
    }
    Some(FactLoad::ReplaceBy(names))
}

/// A stored fact whose key is yet to be corrected would outlive the rows that replace it.
pub(super) fn check(value: Value, load: &FactLoad, lookups: &[Lookup]) {
    let FactLoad::ReplaceBy(names) = load else { return };
    for Lookup { name, .. } in lookups.iter().filter(|it| it.rekey.is_some() && names.contains(&it.name)) {
        value.conflict(
            format!("`{name}` has `rekey`, so it cannot say what is replaced"),
            "replace by what it matches on",
        );
    }
}

/// A key that only a merge has a use for.
pub(super) fn of_merge<'a>(block: Block<'a>, key: &str, load: Option<&FactLoad>) -> Option<Value<'a>> {
    let value = block.enabled(key)?;
    if load.is_some_and(|load| *load != FactLoad::Merge) {
        value.inapplicable("`load: merge`", "remove it; `source.where` can leave rows out");
    }
    Some(value)
}

pub(super) fn surrogate_key(value: Value, names: &mut ColumnNames) -> Option<SurrogateKey> {
    let block = value.shorthand(keys::FACT_SURROGATE_KEY);
    let name = block.require("name", "NAME").and_then(|name| names.read(name))?;
    let strategy = block.read("strategy", |value| {
        use KeyStrategy::{Identity, MaxPlusOne, Sequence};
        value.choice(&[("identity", Identity), ("sequence", Sequence), ("max_plus_one", MaxPlusOne)])
    });
    let data_type = block.read("type", |value| surrogate_key::integer(value, value.data_type()?));
    Some(SurrogateKey { name, data_type: data_type.unwrap_or(DataType::BigInt), strategy, given: None })
}
