//! The keys that a dimension's lookups give.

use std::collections::BTreeSet;

use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::batch::Batch;
use super::member::{Member, Members, version_at};
use super::row::{Link, Row};
use super::rules::{Key, Rules};
use super::{LoadError, Simulation, bad_input};
use crate::model::{Attribute, DataType, Grain, Lookup, Missing, Rule, WhenNull};
use crate::value::Value;

/// Each lookup, with its attribute and that one's index.
fn all(rules: &Rules) -> impl Iterator<Item = (usize, &Attribute, &Lookup)> {
    rules.spec.attributes.iter().enumerate().filter_map(|(index, it)| Some((index, it, it.lookup.as_deref()?)))
}

fn of_parents(rules: &Rules) -> impl Iterator<Item = (usize, &Attribute, &Lookup)> {
    all(rules).filter(|(_, _, lookup)| rules.looks_itself_up(lookup))
}

pub(super) fn needs_durable_keys(rules: &Rules) -> bool {
    of_parents(rules).any(|(_, _, lookup)| lookup.returns_durable_key)
}

/// What needs no version: a NULL under `when_null`, or a special member's business key.
fn outright(target: &Rules, attribute: &Attribute, lookup: &Lookup, key: &Key) -> Option<Value> {
    let special = match &lookup.when_null {
        _ if !target.lacks_key(key.iter().map(Value::is_null)) => target.special_named(key),
        Some(WhenNull::Keep) => return Some(Value::Null),
        Some(WhenNull::Member(name)) => target.spec.specials().find(|member| member.name == *name),
        None => None,
    };
    special.map(|member| target.constant(&member.key, &attribute.column.data_type))
}

/// The key of the member's version at `tick`, or else of its current one.
fn key_of(member: &Member, lookup: &Lookup, tick: Option<DateTime>) -> Option<Value> {
    let versions = &member.versions;
    let (valid, before) = match tick {
        Some(tick) => (version_at(versions, tick), versions.iter().rfind(|version| version.start <= tick)),
        None => (versions.last().filter(|latest| latest.end.is_none()), versions.last()),
    };
    let version = valid.or(before.or(versions.first()).filter(|_| lookup.nearest))?;
    if lookup.returns_durable_key { member.durable_key.map(Value::Integer) } else { Some(version.key.clone()) }
}

/// The tick at which a row looks into `target`, if that has dates.
fn tick_in(target: &Rules, rules: &Rules, row: &Row) -> Option<DateTime> {
    target.spec.dates()?;
    let own = row.at;
    Some(target.tick(match &rules.spec.source.effective_at {
        None if rules.spec.grain == Grain::Date => target.previous_tick(rules.next_tick(own)),
        None => own,
        Some(column)
            if column.data_type == Some(DataType::Date) || target.spec.time_zone.name == rules.spec.time_zone.name =>
        {
            own
        }
        Some(_) => Offset::UTC.to_timestamp(row.utc).map_or(own, |instant| target.zone.to_datetime(instant)),
    }))
}

/// Gives each row that has the lookup the key that `find` gives for a member of `target`.
/// What comes back is the refusal of the first row that has none under `missing: fail`, unless that is `excused`.
fn look_up(
    (rules, target): (&Rules, &Rules),
    batch: &mut Batch,
    (index, attribute, lookup): (usize, &Attribute, &Lookup),
    find: impl Fn(&Key, &Row) -> Option<Value>,
    excused: &BTreeSet<Key>,
) -> Option<LoadError> {
    let mut missing = None;
    for arrivals in batch.values_mut() {
        for row in &mut arrivals.rows {
            let Some(Link { key, .. }) = row.details.links.get(&index) else { continue };
            let identity = target.identity(key);
            let found = outright(target, attribute, lookup, key).or_else(|| find(&identity, row));
            if found.is_none() && lookup.missing == Missing::Fail && !excused.contains(&identity) {
                let reason = format!("{} finds no version", lookup.name);
                missing.get_or_insert_with(|| rules.refuse("missing_member", &reason, &arrivals.spelling, row.index));
            }
            row.state(index, found.unwrap_or_else(|| rules.default_of(&attribute.column)));
        }
    }
    missing
}

/// Gives the rows their keys in other dimensions, which may get placeholders. What comes back is as for [`look_up`].
pub(super) fn in_others(
    rules: &Rules,
    batch: &mut Batch,
    others: &mut [Simulation],
    change_date: &str,
) -> Result<Option<LoadError>, LoadError> {
    let mut missing = None;
    for (index, attribute, lookup) in all(rules) {
        let Some(target) = rules.target_of(lookup).filter(|_| !rules.looks_itself_up(lookup)) else { continue };
        let Some(other) = others.iter_mut().find(|other| other.rules.spec.name == target.name) else {
            return Err(bad_input(format!(
                "{} looks up {}, whose simulation is not given",
                rules.spec.name, target.name
            )));
        };
        if lookup.missing == Missing::Infer {
            infer(rules, other, index, lookup, batch, change_date)?;
        }
        let find = |key: &Key, row: &Row| key_of(other.members.get(key)?, lookup, tick_in(&other.rules, rules, row));
        let lacking = look_up((rules, &other.rules), batch, (index, attribute, lookup), find, &BTreeSet::new());
        missing = missing.or(lacking);
    }
    Ok(missing)
}

/// Adds placeholders to `other`. Of the rows that name one, that with the lowest business key and date fills it.
fn infer(
    rules: &Rules,
    other: &mut Simulation,
    index: usize,
    lookup: &Lookup,
    batch: &Batch,
    change_date: &str,
) -> Result<(), LoadError> {
    let rows = batch.values().flat_map(|arrivals| &arrivals.rows);
    let linked: Vec<_> = rows.filter_map(|row| Some((row.index, row.details.links.get(&index)?))).collect();
    let cells = |(_, link): &(_, &Link)| link.key.iter().map(Value::text).chain(link.fill.iter().cloned()).collect();
    let parts = rules.matched(lookup).map(|(_, part)| part.name.as_str());
    let header: Vec<_> = parts.chain(lookup.fill.iter().map(|(column, _)| column.as_str())).collect();
    let inferred = other.infer(change_date, &header, &linked.iter().map(cells).collect::<Vec<_>>());
    inferred.map_err(|error| LoadError { row: error.row.and_then(|at| linked.get(at)?.0), ..error })
}

/// Gives the rows their parents' keys: the durable one that `after` has, or the current one that `before` has.
/// What comes back is as for [`look_up`].
pub(super) fn in_itself(rules: &Rules, batch: &mut Batch, before: &Members, after: &Members) -> Option<LoadError> {
    let mut missing = None;
    for (index, attribute, lookup) in of_parents(rules) {
        let with_rows =
            batch.iter().filter(|(_, it)| !it.rows.is_empty()).map(|(identity, _)| identity.clone()).collect();
        let find = |parent: &Key, _: &Row| match lookup.returns_durable_key {
            true => after.get(parent)?.durable_key.map(Value::Integer),
            false => key_of(before.get(parent)?, lookup, None),
        };
        missing = missing.or(look_up((rules, rules), batch, (index, attribute, lookup), find, &with_rows));
    }
    missing
}

/// The member with the keys of its parents' versions that are current in `members`. `rows` are its own in the batch.
pub(super) fn put_right(rules: &Rules, members: &Members, mut member: Member, rows: &[Row]) -> Member {
    let Some(row) = rows.iter().rfind(|row| !row.is_delete()) else { return member };
    for (index, attribute, lookup) in of_parents(rules).filter(|(_, _, lookup)| !lookup.returns_durable_key) {
        let Some(Link { key: parent, .. }) = row.details.links.get(&index) else { continue };
        let unknown = rules.default_of(&attribute.column);
        let has = member.versions.last().and_then(|latest| latest.cells.get(index));
        let has_parent = has.is_some_and(|cell| cell.value != unknown);
        if has_parent && rows.last().is_some_and(Row::is_delete) {
            continue;
        }
        let current = || key_of(members.get(&rules.identity(parent))?, lookup, None);
        let key = outright(rules, attribute, lookup, parent).or_else(current).unwrap_or(unknown);
        let reach = if attribute.rule == (Rule::Type1 { current_only: true }) { 1 } else { usize::MAX };
        let versions = member.versions.iter_mut().rev().take(reach);
        versions.filter_map(|version| version.cells.get_mut(index)).for_each(|cell| cell.value = key.clone());
    }
    member
}
