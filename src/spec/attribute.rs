//! A dimension's columns and their SCD types.

use super::block::Block;
use super::constants::marker_for;
use super::keys;
use super::table::{self, ColumnNames};
use super::value::Value;
use crate::model::{Attribute, Column, DataType, Marker, Rule};

#[derive(Clone, Copy, PartialEq)]
enum Scd {
    Zero,
    One,
    OneAndAHalf,
    Two,
    Three,
}

const TYPES: &[(&str, Scd)] =
    &[("0", Scd::Zero), ("1", Scd::One), ("1.5", Scd::OneAndAHalf), ("2", Scd::Two), ("3", Scd::Three)];

/// Each option, and the types that take it.
const OPTIONS: &[(&str, &[Scd], &str)] = &[
    ("overwrite", &[Scd::One], "`scd: 1`"),
    ("current", &[Scd::Two], "`scd: 2`"),
    ("previous", &[Scd::Two, Scd::Three], "`scd: 2` or `scd: 3`"),
    ("changed_at", &[Scd::Three], "`scd: 3`"),
];

pub(super) struct Attributes {
    pub list: Vec<Attribute>,
    /// Also true where a column's `scd` is unreadable, so that `history` is not blamed for that.
    pub has_history: bool,
}

/// `marker` is the source's `unchanged_when`. A lookup gets its place here, and the rest once every dimension is known.
pub(super) fn read(spec: Block, marker: Option<&Marker>, names: &mut ColumnNames) -> Attributes {
    let mut attributes = Attributes { list: Vec::new(), has_history: false };
    let entries = |key, shape| spec.get(key).map(|value| value.entries(shape)).unwrap_or_default();
    for entry in entries("columns", "NAME: {type, scd}") {
        let block = entry.block(keys::ATTRIBUTE);
        let column = table::column(block, false, names);
        let markers = column.as_ref().and_then(|column| marker_of(block, &column.data_type, marker));
        attributes.add(block, column, markers.into_iter().collect(), names);
    }
    for entry in entries("lookups", "NAME: {dimension, match, scd}") {
        let column = names.read_key(entry).map(|name| Column::plain(&name, DataType::BigInt));
        attributes.add(entry.block(keys::DIMENSION_LOOKUP), column, Vec::new(), names);
    }
    for attribute in &mut attributes.list {
        if let Rule::Type1 { current_only } = &mut attribute.rule {
            *current_only &= attributes.has_history;
        }
    }
    // A project keeps these for every spec.
    attributes.list.shrink_to_fit();
    attributes
}

impl Attributes {
    fn add(&mut self, block: Block, column: Option<Column>, markers: Vec<Marker>, names: &mut ColumnNames) {
        let scd = block.require("scd", "2").and_then(scd);
        self.has_history |= matches!(scd, None | Some(Scd::OneAndAHalf | Scd::Two));
        if let (Some(Scd::OneAndAHalf), Some(default)) = (scd, block.get_if_known("default").filter(|it| !it.is_null()))
        {
            default
                .conflict("a Type 1.5 column has no `default`: its NULL means not known", "remove it, or use `scd: 2`");
        }
        let rule = scd.and_then(|scd| rule(block, scd, names));
        let is_personal = is_personal(block, column.as_ref());
        let attribute = |(column, rule)| Attribute { column, rule, lookup: None, markers, is_personal };
        self.list.extend(column.zip(rule).map(attribute));
    }
}

fn is_personal(block: Block, column: Option<&Column>) -> bool {
    let Some(value) = block.get_if_known("personal").filter(|value| value.boolean() == Some(true)) else {
        return false;
    };
    if column.is_some_and(|column| !column.nullable) && block.get("default").is_none_or(Value::is_null) {
        value.conflict(
            "a personal column with `nullable: false` needs a `default`",
            "add the value that erasing leaves",
        );
    }
    true
}

/// A column's own marker is read as text if its type cannot hold it.
fn marker_of(block: Block, data_type: &DataType, of_source: Option<&Marker>) -> Option<Marker> {
    match block.get("unchanged_when") {
        Some(own) => own.marker().map(|own| marker_for(&own, data_type).unwrap_or(own)),
        None => marker_for(of_source?, data_type),
    }
}

fn scd(value: Value) -> Option<Scd> {
    let (message, help) = match value.node.text() {
        Some("6") => ("Type 6 is Type 2 with a second column", "write `scd: 2, current: NAME`"),
        Some("7") => ("Type 7 is Type 2 with a durable key", "write `scd: 2`, and give the dimension a `durable_key`"),
        _ => return value.choice(TYPES),
    };
    value.fail("invalid_value", message, help)
}

fn rule(block: Block, scd: Scd, names: &mut ColumnNames) -> Option<Rule> {
    for (option, _, needs) in OPTIONS.iter().filter(|(_, types, _)| !types.contains(&scd)) {
        if let Some(value) = block.get(option) {
            value.inapplicable(needs, "remove it, or change the column's `scd`");
        }
    }
    let mut column = |value: Option<Value>| names.read(value?);
    Some(match scd {
        Scd::Zero => Rule::Type0,
        Scd::One => {
            let reach = block.read("overwrite", |value| value.choice(&[("all", false), ("current", true)]));
            Rule::Type1 { current_only: reach.unwrap_or(false) }
        }
        Scd::OneAndAHalf => Rule::Type1_5,
        Scd::Two => Rule::Type2 { current: column(block.get("current")), previous: column(block.get("previous")) },
        Scd::Three => {
            let previous = column(block.require("previous", &format!("previous_{}", block.value.key)));
            let changed_at = column(block.get("changed_at"));
            Rule::Type3 { previous: previous?, changed_at }
        }
    })
}
