//! The keys that a dimension's lookups give.

use std::collections::BTreeSet;

use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::batch::Batch;
use super::member::{Member, Members, version_at};
use super::reading::{Link, Unchecked};
use super::row::Row;
use super::rules::{Key, Rules};
use super::{LoadError, Simulation, bad_input};
use crate::model::{Attribute, DataType, Grain, Lookup, Missing, Rule, WhenNull};
use crate::value::Value;

/// Each lookup, with its attribute and that one's index.
fn all(rules: &Rules) -> impl Iterator<Item = (usize, &Attribute, &Lookup)> {
    rules.spec.attributes.iter().enumerate().filter_map(|(index, it)| Some((index, it, it.lookup.as_ref()?)))
}

fn of_parents(rules: &Rules) -> impl Iterator<Item = (usize, &Attribute, &Lookup)> {
    all(rules).filter(|(_, _, lookup)| rules.looks_itself_up(lookup))
}

pub(super) fn needs_durable_keys(rules: &Rules) -> bool {
    of_parents(rules).any(|(_, _, lookup)| lookup.returns_durable_key)
}

fn lacks_version(rules: &Rules, lookup: &Lookup, key: &Key, row: &Row) -> LoadError {
    rules.refuse("missing_member", &format!("{} finds no version", lookup.name), key, row.index)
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
fn tick_in(target: &Rules, rules: &Rules, row: &Unchecked) -> Option<DateTime> {
    target.spec.dates()?;
    let own = row.at.wall_clock;
    Some(target.tick(match &rules.spec.source.effective_at {
        None if rules.spec.grain == Grain::Date => target.previous_tick(rules.next_tick(own)),
        None => own,
        Some(column)
            if column.data_type == Some(DataType::Date) || target.spec.time_zone.name == rules.spec.time_zone.name =>
        {
            own
        }
        Some(_) => Offset::UTC.to_timestamp(row.at.utc).map_or(own, |instant| target.zone.to_datetime(instant)),
    }))
}

/// Gives the rows their keys in other dimensions, which may get placeholders, and notes their parents.
/// What comes back is the refusal of the first row that lacks a version under `missing: fail`.
pub(super) fn resolve(
    rules: &Rules,
    rows: &mut [Unchecked],
    others: &mut [Simulation],
    change_date: &str,
) -> Result<Option<LoadError>, LoadError> {
    let mut missing = None;
    for (index, attribute, lookup) in all(rules) {
        let other = match rules.target_of(lookup).filter(|_| !rules.looks_itself_up(lookup)) {
            None => None,
            Some(target) => {
                Some(others.iter_mut().find(|other| other.rules.spec.name == target.name).ok_or_else(|| {
                    bad_input(format!("{} looks up {}, whose simulation is not given", rules.spec.name, target.name))
                })?)
            }
        };
        let other = match other {
            Some(other) if lookup.missing == Missing::Infer => {
                Some(infer(rules, other, (index, lookup), rows, change_date)?)
            }
            other => other.map(|other| &*other),
        };
        for row in rows.iter_mut() {
            let Some(Link { key, .. }) = row.links.get(&index) else { continue };
            let target = other.map_or(rules, |other| &other.rules);
            let (identity, known) = (target.identity(key), outright(target, attribute, lookup, key));
            let found = match other {
                Some(other) => {
                    other.members.get(&identity).and_then(|it| key_of(it, lookup, tick_in(target, rules, row)))
                }
                None if known.is_some() => None,
                None => {
                    row.row.details.parents.insert(index, identity);
                    continue;
                }
            };
            let found = known.or(found);
            if found.is_none() && lookup.missing == Missing::Fail {
                missing.get_or_insert_with(|| lacks_version(rules, lookup, &row.key, &row.row));
            }
            row.row.state(index, found.unwrap_or_else(|| rules.default_of(&attribute.column)));
        }
    }
    Ok(missing)
}

/// Adds placeholders to `other`. Of the rows that name one, that with the lowest business key and date fills it.
fn infer<'a>(
    rules: &Rules,
    other: &'a mut Simulation,
    (index, lookup): (usize, &Lookup),
    rows: &[Unchecked],
    change_date: &str,
) -> Result<&'a Simulation, LoadError> {
    let mut linked: Vec<_> = rows.iter().filter_map(|row| Some((row, row.links.get(&index)?))).collect();
    linked.sort_by_cached_key(|(row, _)| (rules.identity(&row.key), row.place(rules), row.row.order.clone()));
    let cells = |(_, link): &(_, &Link)| link.key.iter().map(Value::text).chain(link.fill.iter().cloned()).collect();
    let parts = rules.matched(lookup).map(|(_, part)| part.name.as_str());
    let header: Vec<_> = parts.chain(lookup.fill.iter().map(|(column, _)| column.as_str())).collect();
    let inferred = other.infer(change_date, &header, &linked.iter().map(cells).collect::<Vec<_>>());
    inferred.map_err(|error| LoadError { row: error.row.and_then(|at| linked.get(at)?.0.row.index), ..error })?;
    Ok(other)
}

/// Gives the rows their parents' keys: the durable one that `after` has, or the current one that `before` has.
/// What comes back is as for [`resolve`].
pub(super) fn resolve_parents(
    rules: &Rules,
    batch: &mut Batch,
    before: &Members,
    after: &Members,
) -> Option<LoadError> {
    let mut missing = None;
    for (index, attribute, lookup) in of_parents(rules) {
        let with_rows: BTreeSet<_> = batch.keys().cloned().collect();
        for arrivals in batch.values_mut() {
            for row in &mut arrivals.rows {
                let Some(parent) = row.details.parents.get(&index) else { continue };
                let found = match lookup.returns_durable_key {
                    true => after.get(parent).and_then(|parent| parent.durable_key).map(Value::Integer),
                    false => before.get(parent).and_then(|parent| key_of(parent, lookup, None)),
                };
                if found.is_none() && lookup.missing == Missing::Fail && !with_rows.contains(parent) {
                    missing.get_or_insert_with(|| lacks_version(rules, lookup, &arrivals.spelling, row));
                }
                row.state(index, found.unwrap_or_else(|| rules.default_of(&attribute.column)));
            }
        }
    }
    missing
}

/// The member with the keys of its parents' versions that are current in `members`. `rows` are its own in the batch.
pub(super) fn put_right(rules: &Rules, members: &Members, mut member: Member, rows: &[Row]) -> Member {
    let Some(row) = rows.iter().rfind(|row| !row.is_delete()) else { return member };
    for (index, attribute, lookup) in of_parents(rules).filter(|(_, _, lookup)| !lookup.returns_durable_key) {
        let Some(parent) = row.details.parents.get(&index) else { continue };
        let unknown = rules.default_of(&attribute.column);
        let has = member.versions.last().and_then(|latest| latest.cells.get(index));
        let has_parent = has.is_some_and(|cell| !cell.value.is_null() && cell.value != unknown);
        if has_parent && rows.last().is_some_and(Row::is_delete) {
            continue;
        }
        let key = members.get(parent).and_then(|parent| key_of(parent, lookup, None)).unwrap_or(unknown);
        let reach = if attribute.rule == (Rule::Type1 { current_only: true }) { 1 } else { usize::MAX };
        let versions = member.versions.iter_mut().rev().take(reach).filter(|version| !version.placeholder);
        versions.filter_map(|version| version.cells.get_mut(index)).for_each(|cell| cell.value = key.clone());
    }
    member
}
