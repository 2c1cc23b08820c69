//! Each way of corrupting a table makes exactly its check fire. The tables here have no constraints to stop it.

use std::collections::BTreeSet;

use super::customers::{DIMENSION, FACT, FACT_SPEC, SPEC};
use crate::common::table::{Row, rows};
use crate::harness::{Outcome, Target, Warehouse};

const DATED: &[(&str, &str)] = &[
    ("customer_key", "bigint"),
    ("id", "int"),
    ("city", "string"),
    ("valid_from", "date"),
    ("valid_to", "date"),
    ("is_current", "boolean"),
];

/// The unknown member, and member 1 with two sound versions.
const SOUND: &str = "[[-1, null, null, 1900-01-01, 9999-12-31, true],
    [1, 1, Lyon, 2026-01-01, 2026-01-31, false], [2, 1, Nice, 2026-02-01, 9999-12-31, true]]";

const GAP: &str = "[[3, 77, Lyon, 2026-01-01, 2026-01-30, false], [4, 77, Nice, 2026-02-01, 9999-12-31, true]]";
const CLOSED: &str = "[[3, 77, Lyon, 2026-01-01, 2026-01-31, false]]";

/// A table of sound rows, to which each test adds a few.
struct Corruptible {
    warehouse: Warehouse,
    table: &'static str,
    sound: Vec<Row>,
}

impl Corruptible {
    fn dimension(target: Target, spec: &str, columns: &[(&str, &str)], sound: &str) -> Outcome<Self> {
        let mut warehouse = Warehouse::new(target)?;
        warehouse.generate(&[("customer.yml", spec)])?;
        warehouse.create_staging(DIMENSION, columns)?;
        Ok(Self { warehouse, table: DIMENSION, sound: rows(sound) })
    }

    /// With `added`, just the check `expected` fires, or none if that is empty, and each of its rows names `key`.
    fn fires(&mut self, added: &str, expected: &str, key: &str) -> Outcome {
        self.warehouse.stage(self.table, &[self.sound.clone(), rows(added)].concat())?;
        let found = self.warehouse.query_file(&format!("{}/checks.sql", self.table))?;
        let found = found.select(&["check_name", "table_name", "offending_key"])?;
        let names: BTreeSet<_> = found.iter().filter_map(|row| row[0].as_deref()).collect();
        let table = Some(self.warehouse.own(self.table));
        let is_located = |row: &Row| row[1] == table && row[2].as_ref().is_some_and(|text| text.contains(key));
        if names == expected.split_whitespace().collect() && found.iter().all(is_located) {
            return Ok(());
        }
        Err(format!("{added}\nshould fire [{expected}] for {key}, but gave {found:?}").into())
    }
}

pub fn keys_and_ranges(target: Target) -> Outcome {
    let mut table = Corruptible::dimension(target, &format!("{SPEC}unknown_member: true"), DATED, SOUND)?;
    table.fires("[]", "", "")?;
    table.fires("[[2, 77, Metz, 2026-01-01, 9999-12-31, true]]", "duplicate_surrogate_key", "2")?;
    table.fires("[[55, null, Metz, 2026-01-01, 9999-12-31, true]]", "null_business_key", "55")?;
    let first_ending = |end: &str| GAP.replace("2026-01-30, false", end);
    table.fires(&first_ending("2026-01-31, false"), "", "")?;
    table.fires(&first_ending("2026-02-01, false"), "overlapping_range", "77")?;
    table.fires(&first_ending("9999-12-31, true"), "several_current_rows", "77")?;
    table.fires(GAP, "unexplained_gap", "77")?;
    table.fires(CLOSED, "unexplained_gap", "77")
}

/// With deletes, neither a gap nor a member without a current row is a fault.
pub fn flags_and_ends(target: Target) -> Outcome {
    let spec = format!("{SPEC}unknown_member: true\ndeletes: {{when_absent: true}}");
    let mut table = Corruptible::dimension(target, &spec, DATED, SOUND)?;
    table.fires(GAP, "", "")?;
    table.fires(CLOSED, "", "")?;
    table.fires(&CLOSED.replace("false", "true"), "flag_and_end_disagree", "77")?;
    table.fires(&CLOSED.replace("2026-01-31", "9999-12-31"), "flag_and_end_disagree", "77")?;
    table.fires(&CLOSED.replace("2026-01-31", "2026-01-01"), "", "")?;
    table.fires(&CLOSED.replace("2026-01-31", "2025-12-31"), "inverted_range", "77")
}

pub fn exclusive_ends(target: Target) -> Outcome {
    let spec = format!("{SPEC}history: {{end: exclusive, open_end: null}}");
    let mut table = Corruptible::dimension(target, &spec, DATED, "[]")?;
    let ending = |end: &str| GAP.replace("9999-12-31", "null").replace("2026-01-30", end);
    table.fires(&ending("2026-02-01"), "", "")?;
    table.fires(&ending("2026-02-02"), "overlapping_range", "77")?;
    table.fires(&ending("2026-01-31"), "unexplained_gap", "77")?;
    table.fires(&ending("null"), "flag_and_end_disagree", "77")?;
    table.fires(&ending("2026-01-01").replace("2026-02-01", "2026-01-01"), "inverted_range", "77")
}

pub fn current_rows_and_columns(target: Target) -> Outcome {
    let rest = "  name: {type: string, scd: 1}\nhistory: {valid_from: false, valid_to: false, version: version}";
    let spec = SPEC.replace("scd: 2", "scd: 2, current: current_city") + rest;
    let columns = [("current_city", "string"), ("name", "string"), ("version", "int"), ("is_current", "boolean")];
    let mut table = Corruptible::dimension(target, &spec, &[&DATED[..3], &columns].concat(), "[]")?;
    let after = |first: &str| format!("[[3, 77, {first}], [4, 77, Nice, Nice, Ann, 2, true]]");
    table.fires(&after("Lyon, Nice, Ann, 1, false"), "", "")?;
    table.fires(&after("Lyon, Nice, Ann, 1, true"), "several_current_rows", "77")?;
    table.fires(&after("Lyon, Nice, 'Ann ', 1, false"), "inconsistent_column", "77")?;
    table.fires(&after("Lyon, Nice, null, 1, false"), "inconsistent_column", "77")?;
    table.fires(&after("Lyon, Lyon, Ann, 1, false"), "inconsistent_column", "77")?;
    table.fires("[[3, 77, Nice, Lyon, Ann, 1, true]]", "inconsistent_column", "77")
}

pub fn placeholders(target: Target) -> Outcome {
    let spec = format!("{SPEC}inferred: {{flag: is_inferred, at: inferred_at}}");
    let columns = [DATED, &[("is_inferred", "boolean"), ("inferred_at", "timestamp")]].concat();
    let mut table = Corruptible::dimension(target, &spec, &columns, "[]")?;
    let aged = |hours: i64, inferred: bool| {
        let at = (jiff::Timestamp::now() - jiff::SignedDuration::from_hours(hours)).strftime("%F %T");
        format!("[[3, 77, null, 1900-01-01, 9999-12-31, true, {inferred}, {at}]]")
    };
    table.fires(&aged(47, true), "", "")?;
    table.fires(&aged(49, false), "", "")?;
    table.fires(&aged(49, true), "stale_placeholder", "77")
}

pub fn facts(target: Target) -> Outcome {
    let spec = format!("{SPEC}unknown_member: true");
    let Corruptible { mut warehouse, sound, .. } = Corruptible::dimension(target, &spec, DATED, SOUND)?;
    warehouse.generate(&[("customer.yml", spec.as_str()), ("sales.yml", FACT_SPEC)])?;
    warehouse.stage(DIMENSION, &sound)?;
    warehouse.create_staging(FACT, &[("sale_id", "int"), ("id", "int"), ("sold_on", "date"), DATED[0]])?;
    let sound = rows("[[1, 1, 2026-01-31, 1], [2, 1, 2026-02-01, 2], [3, 1, 2025-12-31, -1], [4, null, null, -1]]");
    let mut table = Corruptible { warehouse, table: FACT, sound };
    table.fires("[]", "", "")?;
    table.fires("[[77, 1, 2026-02-01, 99]]", "missing_key", "77")?;
    table.fires("[[77, 1, 2026-02-01, null]]", "missing_key", "77")?;
    table.fires("[[77, 1, 2026-02-01, 1]]", "wrong_version", "77")?;
    table.fires("[[77, 1, 2026-01-31, 2]]", "wrong_version", "77")
}

pub fn specials_and_lookups(target: Target) -> Outcome {
    let spec = format!(
        "{SPEC}unknown_member: true\nspecial_members: {{walk_in: {{key: -2}}}}\n\
        lookups: {{parent_key: {{dimension: {DIMENSION}, match: {{id: parent_id}}, scd: 1, when_null: keep}}}}"
    );
    let columns = [DATED, &[("parent_key", "bigint")]].concat();
    let unknown = "[-1, null, null, 1900-01-01, 9999-12-31, true, -1]";
    let mut table = Corruptible::dimension(target, &spec, &columns, &format!("[{unknown}]"))?;
    let child = |parent: &str| {
        format!("[{}, [3, 77, Lyon, 2026-01-01, 9999-12-31, true, {parent}]]", unknown.replacen("-1", "-2", 1))
    };
    table.fires(&child("null"), "", "")?;
    table.fires(&child("99"), "missing_key", "77")?;
    table.fires("[]", "missing_special_member", "walk_in")
}

pub fn positions(target: Target) -> Outcome {
    let spec = SPEC.replace("stg.customer", "stg.customer, effective_at: changed_at, sequence: lsn");
    let columns = [DATED, &[("last_seen", "timestamp")]].concat();
    let mut table = Corruptible::dimension(target, &spec, &columns, "[]")?;
    let positions = format!("{DIMENSION}_position");
    table.warehouse.create_staging(&positions, &[("id", "int"), ("last_position", "bigint")])?;
    table.warehouse.stage(&positions, &rows("[[1, 5], [77, 5], [77, 6]]"))?;
    table.fires("[]", "several_positions", "77")
}
