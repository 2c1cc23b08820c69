//! `unknown_member` and `special_members`.

use std::collections::HashSet;

use super::block::Block;
use super::value::Value;
use super::{constants, keys, table};
use crate::model::{Column, Constant, DataType, Dimension, KeyMatch, KeyStrategy, SpecialMember, UNKNOWN};

/// Each load names every one of them.
const MOST_MEMBERS: usize = 100;

/// `unknown_member`, unless it is off.
pub(super) fn unknown(spec: Block) -> Option<Value> {
    spec.get("unknown_member").filter(|value| value.is_map() || value.boolean() == Some(true))
}

/// Adds them to a dimension that has all else.
pub(super) fn read(spec: Block, unknown: Option<Value>, dimension: &mut Dimension) {
    let others = spec.get("special_members").map(|value| value.entries("NAME: {key, values}")).unwrap_or_default();
    if let Some(one_too_many) = others.get(MOST_MEMBERS) {
        let message = format!("there are more than {MOST_MEMBERS} special members");
        one_too_many.fail::<()>("limit", message, "load the others from the source");
        return;
    }
    let Some(key_type) = key_type(dimension) else {
        let help = "remove it: facts could not point at it";
        let specials = unknown.into_iter().chain(spec.get("special_members").filter(|_| !others.is_empty()));
        return specials.for_each(|value| value.inapplicable("a surrogate key", help));
    };

    let mut taken = Taken::default();
    dimension.unknown_member = unknown.and_then(|value| {
        let block = value.is_map().then(|| value.block(keys::SPECIAL_MEMBER));
        let mut member = SpecialMember::unknown();
        match block.and_then(|block| block.get("key")) {
            Some(key) => member.key = key.constant(&key_type)?,
            None if constants::parse(&member.key.0, &key_type).is_ok() => {}
            None => value.conflict(format!("-1 is no key of type {key_type}"), "write `unknown_member: {key: VALUE}`"),
        }
        member.values = block.map(|block| values(block, dimension)).unwrap_or_default();
        taken.add(value, member, dimension)
    });
    let other = |value: Value| {
        let (name, block) = (value.key_name()?, value.block(keys::SPECIAL_MEMBER));
        if [UNKNOWN, "keep"].iter().any(|word| word.eq_ignore_ascii_case(&name)) {
            value.conflict(format!("`{name}` has a meaning of its own in `when_null`"), "choose another name");
        }
        let (key, values) = (block.require("key", "-2")?.constant(&key_type)?, values(block, dimension));
        taken.add(value, SpecialMember { name, key, values }, dimension)
    };
    dimension.special_members = others.into_iter().filter_map(other).collect();
}

/// Beside hashes, a special member's key is a number as text.
fn key_type(dimension: &Dimension) -> Option<DataType> {
    let key = dimension.surrogate_key.as_ref()?;
    Some(if key.strategy == Some(KeyStrategy::Hash) { DataType::BigInt } else { key.data_type.clone() })
}

fn values(block: Block, dimension: &Dimension) -> Vec<(String, Option<Constant>)> {
    let value = |entry: Value| {
        let column = table::find_column(entry, entry.key, dimension.defined_columns(), "key part or column")?;
        let value = if entry.is_null() { None } else { Some(entry.constant(&column.data_type)?) };
        let is_key = dimension.business_key.contains(column);
        let trimmed = |Constant(text)| Constant(if is_key { text.trim_end_matches(' ').into() } else { text });
        Some((column.name.clone(), value.map(trimmed)))
    };
    block
        .get("values")
        .map(|it| it.entries("COLUMN: VALUE"))
        .unwrap_or_default()
        .into_iter()
        .filter_map(value)
        .collect()
}

#[derive(Default)]
struct Taken {
    keys: HashSet<Constant>,
    business_keys: HashSet<Vec<Option<String>>>,
}

impl Taken {
    fn add(&mut self, value: Value, member: SpecialMember, dimension: &Dimension) -> Option<SpecialMember> {
        let (name, business_key) = (&member.name, &dimension.business_key);
        if !self.keys.insert(member.key.clone()) {
            value.conflict(format!("`{name}` has the key of another special member"), "give each its own");
        }
        let folded = |Constant(text): &Constant| match dimension.key_match {
            KeyMatch::IgnoreCase => text.to_lowercase(),
            KeyMatch::Exact => text.clone(),
        };
        let parts: Vec<_> = business_key.iter().map(|part: &Column| member.value_of(part).map(folded)).collect();
        if member.is_named_by(business_key) {
            if !self.business_keys.insert(parts) {
                value.conflict(format!("`{name}` has the business key of another special member"), "give each its own");
            }
        } else if parts.iter().any(Option::is_some) {
            value.conflict(format!("`{name}` has only part of a business key"), "give every part a value, or none");
        }
        match (&dimension.durable_key, member.number()) {
            (Some(_), None) => {
                value.conflict(format!("`{name}` needs a number for its durable key"), "make its key one")
            }
            (Some(durable), Some(1..)) if durable.store.is_some() => {
                value.conflict(format!("the key store could give the key of `{name}` to a member"), "use 0 or less");
            }
            _ => {}
        }
        Some(member)
    }
}
