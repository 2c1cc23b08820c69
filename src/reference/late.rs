//! A member's rows under `late: fail` and `late: skip`.

use jiff::civil::DateTime;

use super::batch::{Content, Row};
use super::member::{Timeline, Version};
use super::rules::Rules;
use crate::model::Rule;

/// Applies the last row of each tick, and returns the first late row that had to be passed over.
pub(super) fn load(rules: &Rules, versions: &mut Vec<Version>, rows: &[Row], change_date: DateTime) -> Option<Row> {
    let ticks = rows.chunk_by(|a, b| rules.tick(a.at) == rules.tick(b.at));
    let mut rows: Vec<Row> = ticks.filter_map(|rows| standing(rules, versions, rows)).collect();
    if let Some(present) = rows.last_mut().filter(|_| rules.spec.deletes_when_absent())
        && is_late(rules, versions, present, change_date)
    {
        present.at = present.at.max(change_date);
    }

    let mut timeline = Timeline::new(rules, std::mem::take(versions));
    let mut passed_over = None;
    for row in rows {
        if !is_late(rules, &timeline.versions, &row, change_date) {
            timeline.apply(&row, false);
        } else if !is_replay(rules, &timeline.versions, &row) {
            passed_over.get_or_insert(row);
        }
    }
    *versions = timeline.finish();
    passed_over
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

fn is_late(rules: &Rules, versions: &[Version], row: &Row, change_date: DateTime) -> bool {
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
    let started = versions.partition_point(|version| version.start <= tick);
    let live = started
        .checked_sub(1)
        .and_then(|index| versions.get(index))
        .filter(|version| !version.flagged_deleted && version.end.is_none_or(|end| tick < end));
    match (&row.content, live) {
        (Content::Values { .. }, None) => false,
        (Content::Values { values, .. }, Some(live)) => {
            rules.spec.attributes.iter().zip(&live.cells).zip(values).all(|((attribute, cell), value)| {
                cell.value == *value
                    || !attribute.rule.role().is_versioned()
                    || (attribute.rule == Rule::Type1_5 && value.is_null())
            })
        }
        (Content::Delete, None) => true,
        (Content::Delete, Some(live)) => {
            lasts_one_tick(rules, live) || (started == 1 && rules.fixed_starts().any(|start| start == live.start))
        }
    }
}

fn lasts_one_tick(rules: &Rules, version: &Version) -> bool {
    version.end == Some(rules.next_tick(version.start))
}
