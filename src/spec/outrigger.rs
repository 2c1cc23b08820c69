//! The lookups of a dimension, which are read once every dimension is known.

use super::block::Block;
use super::constants::marker_for;
use super::keys;
use super::lookup::{self, Catalog};
use super::value::Value;
use crate::Diagnostic;
use crate::model::{Attribute, DataType, Dimension, Lookup, Marker, Missing, Rule, load_order};

/// The dimension's attributes, with those that are looked up made whole.
pub(super) fn attributes(file: Value, owner: &Dimension, catalog: &Catalog) -> Vec<Attribute> {
    let spec = file.block(keys::DIMENSION);
    let marker = spec.get("source").and_then(|source| source.block(keys::SOURCE).read("unchanged_when", Value::marker));
    let entries = spec.get("lookups").map(|value| value.entries("NAME: {dimension, match, scd}")).unwrap_or_default();
    let mut attributes = owner.attributes.clone();
    for (attribute, entry) in attributes.iter_mut().rev().zip(entries.into_iter().rev()) {
        let block = entry.block(keys::DIMENSION_LOOKUP);
        let (lookup, Some(target)) = lookup::read(block, attribute.column.name.clone(), catalog) else { continue };
        let key = target.surrogate_key.as_ref().filter(|_| !lookup.returns_durable_key);
        attribute.column.data_type = key.map_or(DataType::BigInt, |key| key.data_type.clone());
        attribute.column.default = target.unknown_member.as_ref().map(|member| member.key.clone());
        attribute.column.description.clone_from(&lookup.description);
        attribute.markers = marker.as_ref().and_then(|marker| markers(marker, target)).unwrap_or_default();
        check_feed(block, attribute, target, owner);
        if target.name == owner.name {
            check_parent(block, attribute, &lookup, owner);
        }
        attribute.lookup = Some(lookup.into());
    }
    attributes
}

/// A lookup is as before if every column that it matches on has the marker.
fn markers(marker: &Marker, target: &Dimension) -> Option<Vec<Marker>> {
    target.business_key.iter().map(|part| marker_for(marker, &part.data_type)).collect()
}

fn check_feed(block: Block, attribute: &Attribute, target: &Dimension, owner: &Dimension) {
    if attribute.rule == Rule::Type1_5 && !attribute.markers.is_empty() {
        let help = "use `scd: 2`, or put `unchanged_when` on the columns that need it";
        block.value.conflict("a Type 1.5 lookup cannot go with `source.unchanged_when`", help);
    }
    if owner.source.is_sequence && target.dates().is_some() && target.time_zone.name != owner.time_zone.name {
        let message = format!("with `source.sequence`, `{}` must be on this dimension's clock", target.name);
        block.value.conflict(message, "give both one `history.time_zone`");
    }
}

fn check_parent(block: Block, attribute: &Attribute, lookup: &Lookup, owner: &Dimension) {
    let refuse = |holds: bool, what: &str, help: &str| {
        holds.then(|| block.value.conflict(format!("a dimension that looks itself up {what}"), help))
    };
    let use_durable_key = "use `returns: durable_key`";
    refuse(lookup.missing == Missing::Infer, "cannot infer its own members", "use `missing: unknown`");
    if lookup.returns_durable_key {
        let what = "by durable key cannot have `source.replaces`";
        refuse(!owner.source.replaces.is_empty(), what, "use `scd: 1` and the surrogate key");
        let is_read_only = owner.key_store().is_some() && owner.written_store().is_none();
        refuse(
            is_read_only,
            "by durable key cannot have a `read_only` store",
            "look up the dimension that fills the store",
        );
        return;
    }
    let is_type_1 = matches!(attribute.rule, Rule::Type1 { .. });
    let help = "use `scd: 1`, or `returns: durable_key`: else each new version of a parent would set off more";
    refuse(!is_type_1, "needs `scd: 1` or a durable key", help);
    refuse(owner.splices(), "needs a durable key under `late: splice`", use_durable_key);
    refuse(!attribute.markers.is_empty(), "needs a durable key with `source.unchanged_when`", use_durable_key);
}

/// An error for the first dimension that waits for a circle of lookups.
pub(super) fn circle(dimensions: &[Dimension]) -> Option<Diagnostic> {
    let mut is_placed = vec![false; dimensions.len()];
    load_order(dimensions).into_iter().for_each(|index| is_placed.get_mut(index).into_iter().for_each(|it| *it = true));
    let waits_for = |index: usize| {
        let is_waiting = |it: &&Lookup| it.dimension != index && is_placed.get(it.dimension) == Some(&false);
        dimensions.get(index)?.lookups().find(is_waiting)
    };
    // After as many steps as there are dimensions, the walk is within the circle.
    let start = is_placed.iter().position(|is_placed| !is_placed)?;
    let inside = dimensions.iter().try_fold(start, |index, _| Some(waits_for(index)?.dimension))?;
    let (owner, lookup) = (dimensions.get(inside)?, waits_for(inside)?);
    let message =
        format!("`{}` looks up `{}`, which leads back to it", owner.name, dimensions.get(lookup.dimension)?.name);
    let help = "neither could be loaded first; keep one side as a plain column with the other's business key";
    Some(owner.origin.error(&["lookups", &lookup.name], "conflict", message).help(help))
}
