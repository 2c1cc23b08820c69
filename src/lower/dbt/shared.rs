//! What a dimension tells the macros that guard and test any table.

use jiff::civil::DateTime;

use super::call::{Call, kind, staged};
use super::snapshot_columns::SnapshotColumns;
use crate::model::{DeleteSignal, End, Grain, KeyStrategy, Late, NodeSchema, Role};
use crate::plan::column::Col;
use crate::plan::guard::Guard;
use crate::plan::table::Table;

const OPEN_END: &str = "9999-12-31";

/// The guards that any load has, which need only its source.
pub(super) fn check_source(guard: &Guard, zone: &str) -> Call {
    let values: Vec<_> = guard.values.iter().map(|(name, data_type)| (name.clone(), kind(data_type))).collect();
    Call::new("dimgen_check_source")
        .with("key", staged(&guard.key.columns))
        .with("columns", values)
        .with("dated_by", guard.dating.clone())
        .with("ignore_case", guard.key.ignores_case())
        .with_default("zone", zone, "UTC")
        .with("allow_future", guard.far_future.is_none())
}

/// Those of them that do not read the source, for a key that the shared query cannot match.
pub(super) fn check_run(guard: &Guard, zone: &str) -> Call {
    Call::new("dimgen_check_run").with_default("zone", zone, "UTC").with("allow_future", guard.far_future.is_none())
}

/// All the guards of a snapshot.
pub(super) fn check_snapshot(columns: &SnapshotColumns) -> Call {
    let (table, spec) = (columns.table, &columns.table.spec);
    let names = |picked: fn(Role) -> bool| table.all(picked).map(|column| column.name.clone()).collect::<Vec<_>>();
    let (deletes, max_percent) = match spec.deletes.as_ref().map(|deletes| &deletes.signal) {
        Some(DeleteSignal::Absent { max_percent, .. }) => (Some("when_absent"), *max_percent),
        Some(DeleteSignal::Column(_)) => (Some("column"), None),
        Some(DeleteSignal::Implied) | None => (None, None),
    };
    Call::new("dimgen_check_snapshot")
        .with("key", staged(&table.key.columns))
        .with("columns", staged(table.all(Role::is_attribute)))
        .with("versioned", Some(names(Role::is_versioned)).filter(|it| *it != names(Role::is_attribute)))
        .with("carried", names(Role::ignores_null))
        .with("kept", columns.renamed())
        .with("reason", spec.reason_source().is_some())
        .with("ignore_case", table.key.ignores_case())
        .with("deletes", deletes)
        .with("gaps", spec.deletes_leave_gaps())
        .with("max_percent", max_percent)
        .with("late", (spec.late == Late::Skip).then_some("skip"))
        .with("start", columns.keeps_start().then_some("dimgen_late_before"))
        .with_grain(spec.grain)
        .with_default("zone", spec.time_zone.name.as_str(), "UTC")
        .with_default("valid_from", label(table, Role::ValidFrom), "valid_from")
        .with("first_valid_from", table.fixed_starts().into_iter().max().map(|start| tick(start, spec.grain)))
        .with_default("open_end", open_end(table), OPEN_END)
        .with("allow_future", spec.source.allow_future)
}

/// What stops an incremental dimension from carrying on a table that does not suit it.
pub(super) fn check_table(table: &Table) -> Call {
    let (sql, spec) = (&table.sql, &table.spec);
    let schema =
        if let NodeSchema::Named(name) = &sql.settings.dbt.snapshot_schema { Some(name.as_str()) } else { None };
    Call::new("dimgen_check_table")
        .with("snapshot", sql.beside(&spec.name, "", "_snapshot").table)
        .with("key", label(table, Role::SurrogateKey).unwrap_or_default())
        .with("keys_are", if table.strategy == KeyStrategy::Hash { "hashes" } else { "numbers" })
        .with("valid_from", label(table, Role::ValidFrom))
        .with("one_row_for", spec.history.is_none().then(|| stored(&table.key.columns)))
        .with("schema", schema)
}

pub(super) fn check_take_over(table: &Table) -> Call {
    let columns: Vec<_> = table.columns.iter().map(|(_, column)| column.label.clone()).collect();
    Call::new("dimgen_check_take_over").with("key", table.row_key.stored.as_str()).with("columns", columns)
}

/// The invariants of `checks.sql`, for a dimension over a snapshot whose versions have ends.
pub(super) fn check_history(table: &Table) -> Option<Call> {
    let (sql, spec) = (&table.sql, &table.spec);
    let name = |role| table.one(role).map(|column| column.stored.as_str());
    let own = table.all(|role| role.is_member_wide() && !role.copies_latest()).map(|column| (column, column));
    let copied = table.all(Role::is_versioned).filter_map(|column| Some((column.current.as_ref()?, column)));
    // Some native types have no equality.
    let copies = own.chain(copied).filter(|(column, _)| !column.is_native());
    let copies: Vec<_> = copies.map(|(column, origin)| (column.stored.clone(), origin.stored.clone())).collect();
    let key: Vec<_> = table.key.columns.iter().map(|column| (column.stored.clone(), kind(&column.data_type))).collect();
    let current_value = table.flag_value(Role::CurrentFlag, true).filter(|it| *it != sql.spell().booleans.0);
    let call = Call::new("dimgen_check_history")
        .with("surrogate_key", table.row_key.stored.as_str())
        .with("key", key)
        .with("unknown_member", spec.unknown_member.is_some())
        .with("ignore_case", table.key.ignores_case())
        .with("gaps", spec.deletes_leave_gaps())
        .with("copies", copies)
        .with_default("valid_from", name(Role::ValidFrom)?, "valid_from")
        .with_default("valid_to", name(Role::ValidTo)?, "valid_to")
        .with_default("current_flag", name(Role::CurrentFlag), "is_current")
        .with("current_value", current_value)
        .with_grain(spec.grain)
        .with("end", (spec.dates()?.end == End::Exclusive).then_some("exclusive"))
        .with_default("open_end", open_end(table), OPEN_END);
    Some(call)
}

fn label(table: &Table, role: Role) -> Option<&str> {
    table.one(role).map(|column| column.label.as_str())
}

fn stored(columns: &[Col]) -> Vec<String> {
    columns.iter().map(|column| column.stored.clone()).collect()
}

fn open_end(table: &Table) -> Option<String> {
    let dates = table.spec.dates().filter(|dates| dates.valid_to.is_some())?;
    Some(tick(dates.open_end?, table.spec.grain))
}

/// Text that sorts as the moment does.
fn tick(at: DateTime, grain: Grain) -> String {
    let is_a_day = grain == Grain::Date || at.time() == jiff::civil::Time::midnight();
    at.strftime(if is_a_day { "%F" } else { "%F %T%.6f" }).to_string()
}
