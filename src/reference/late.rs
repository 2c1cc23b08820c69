//! A member's rows under `late: fail` and `late: skip`.

use jiff::civil::DateTime;

use super::member::{Timeline, Version, version_at};
use super::row::{Content, Row};
use super::rules::Rules;
use crate::model::Rule;
use crate::value::Value;

#[derive(Default)]
pub(super) struct Loaded {
    /// The first late row that had to be passed over.
    pub passed_over: Option<Row>,
    pub last_was_in_time: bool,
}

/// Applies the last row of each tick.
pub(super) fn load(rules: &Rules, versions: &mut Vec<Version>, rows: &[Row], change_date: DateTime) -> Loaded {
    let ticks = rows.chunk_by(|a, b| rules.tick(a.at) == rules.tick(b.at));
    let mut rows: Vec<Row> = ticks.filter_map(|rows| standing(rules, versions, rows)).collect();
    if let Some(present) = rows.last_mut().filter(|_| rules.spec.deletes_when_absent())
        && is_late(rules, versions, present, change_date)
    {
        present.at = present.at.max(change_date);
    }

    let mut timeline = Timeline::new(rules, std::mem::take(versions));
    let mut loaded = Loaded::default();
    for row in rows {
        loaded.last_was_in_time = !is_late(rules, &timeline.versions, &row, change_date);
        if loaded.last_was_in_time {
            timeline.apply(&row, false);
        } else if !is_replay(rules, &timeline.versions, &row) {
            loaded.passed_over.get_or_insert(row);
        }
    }
    *versions = timeline.finish();
    loaded
}

/// The row that stands for those of one tick.
fn standing(rules: &Rules, versions: &[Version], rows: &[Row]) -> Option<Row> {
    let (last, earlier) = rows.split_last()?;
    // The stored value may come from a later row of that tick.
    let last_seen = versions.last().and_then(|latest| latest.last_seen);
    let is_superseded =
        |row: &Row| last_seen.is_some_and(|seen| row.at < seen && rules.tick(row.at) == rules.tick(seen));
    Some(last.clone().knowing(rules, earlier, |row| !is_superseded(row)))
}

pub(super) fn is_late(rules: &Rules, versions: &[Version], row: &Row, change_date: DateTime) -> bool {
    let Some(latest) = versions.last().filter(|latest| !latest.placeholder) else { return false };
    let spec = &rules.spec;
    if spec.history.is_some() && spec.dates().is_none() {
        return false;
    }
    if latest.last_seen.is_some_and(|last_seen| row.at < last_seen) {
        return true;
    }
    let tick = rules.tick(row.at);
    let may_reopen =
        tick == latest.start && lasts_one_tick(rules, latest) && (tick == change_date || !spec.deletes_when_absent());
    spec.dates().is_some() && tick < latest.end.unwrap_or(latest.start) && !may_reopen
}

/// Whether a late row says nothing that history contradicts.
fn is_replay(rules: &Rules, versions: &[Version], row: &Row) -> bool {
    let tick = rules.tick(row.at);
    let last_seen = versions.last().and_then(|latest| latest.last_seen);
    if rules.spec.history.is_none() || last_seen.is_some_and(|at| rules.tick(at) == tick) {
        return true;
    }
    let live = version_at(versions, tick).filter(|version| !version.flagged_deleted);
    // Its start is only the date of a load, which may be after the change.
    let copied = versions.last().filter(|it| rules.spec.last_seen.is_some() && it.last_seen.is_none());
    match (&row.content, live) {
        (Content::Values { values, .. }, _) => live.into_iter().chain(copied).any(|it| has_values(rules, it, values)),
        (Content::Delete, None) => true,
        (Content::Delete, Some(live)) => {
            let is_first = versions.first().is_some_and(|first| first.start == live.start);
            lasts_one_tick(rules, live) || (is_first && rules.fixed_starts().any(|start| start == live.start))
        }
    }
}

/// Whether it has a row's Type 2 and 1.5 values. A NULL in the row's Type 1.5 column agrees with anything.
fn has_values(rules: &Rules, version: &Version, values: &[Value]) -> bool {
    rules.spec.attributes.iter().zip(&version.cells).zip(values).all(|((attribute, cell), value)| {
        cell.value == *value
            || !attribute.rule.role().is_versioned()
            || (attribute.rule == Rule::Type1_5 && value.is_null())
    })
}

fn lasts_one_tick(rules: &Rules, version: &Version) -> bool {
    version.end == Some(rules.next_tick(version.start))
}
