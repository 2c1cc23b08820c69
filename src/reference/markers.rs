//! `unchanged_when`: the value that a marker stands for.

use jiff::civil::DateTime;

use super::late::is_late;
use super::member::{Version, version_at};
use super::row::Row;
use super::rules::{Rules, misfit};
use crate::value::Value;

/// The values that a member had before a row.
pub(super) struct Before(Vec<Value>);

impl Before {
    /// Without a version, each column has its default.
    pub fn of(rules: &Rules, version: Option<&Version>) -> Self {
        let defaults = || rules.spec.attributes.iter().map(|attribute| rules.default_of(&attribute.column)).collect();
        Self(version.map_or_else(defaults, Version::values))
    }

    /// Replaces the row's markers, and takes in its values. Gives the reason if one of them is then a `bad_value`.
    pub fn pass(&mut self, rules: &Rules, row: &mut Row) -> Option<String> {
        let mut fault = None;
        for (index, (attribute, before)) in rules.spec.attributes.iter().zip(&self.0).enumerate() {
            if row.details.unstated.contains(&index) {
                row.state(index, before.clone());
                fault = fault.or_else(|| misfit(&attribute.column, before));
            }
        }
        if !row.is_delete() {
            self.0 = row.values().to_vec();
        }
        fault
    }
}

/// Replaces the markers in one member's rows, without splice. The error is a `bad_value`, and its row.
pub(super) fn replace(
    rules: &Rules,
    stored: &[Version],
    rows: &mut [Row],
    change_date: DateTime,
) -> Result<(), (String, Option<usize>)> {
    let present = rows.last().map(|last| rules.tick(last.at)).filter(|_| rules.spec.deletes_when_absent());
    let mut in_time = Before::of(rules, stored.last());
    for rows in rows.chunk_by_mut(|a, b| rules.tick(a.at) == rules.tick(b.at)) {
        let mut late = None;
        for row in rows {
            let tick = rules.tick(row.at);
            if Some(tick) != present && is_late(rules, stored, row, change_date) {
                late.get_or_insert_with(|| Before::of(rules, version_at(stored, tick))).pass(rules, row);
            } else if let Some(reason) = in_time.pass(rules, row) {
                return Err((reason, row.index));
            }
        }
    }
    Ok(())
}
