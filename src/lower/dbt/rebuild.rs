//! A dimension's rows from its snapshot. The states are folded as a feed's rows are.

use std::sync::Arc;

use serde::Serialize;

use super::snapshot_columns::{Recorded, SnapshotColumns};
use super::target::Target;
use crate::model::Role;
use crate::plan::column::Col;
use crate::plan::dimension::lineage::{self, Planned};
use crate::plan::dimension::numbering::{NewRows, keyed_insert};
use crate::plan::dimension::versions::{self, States};
use crate::plan::query::{Cte, Query, Selects, shape};
use crate::plan::relation::{CteName, Fragment, Relation, Stage, named};
use crate::plan::routine::Derived;
use crate::plan::table::Table;
use crate::plan::write::Assignment;

#[derive(Serialize)]
struct Timeline {
    #[serde(flatten)]
    recorded: Recorded,
    is_plain: bool,
}
shape!(Timeline, "dbt/queries/recorded_states.sql");

#[derive(Serialize)]
struct PlainVersions {}
shape!(PlainVersions, "dbt/queries/plain_versions.sql");

#[derive(Serialize)]
struct PlannedVersions {}
shape!(PlannedVersions, "dbt/queries/planned.sql");

/// The table's columns, from the versions in `from`.
#[derive(Serialize)]
struct DimensionRows {
    items: Vec<Fragment>,
    from: Relation,
    join: Option<Fragment>,
    /// Whether it reads the states themselves, of which some are no versions.
    skips_corrected: bool,
}
shape!(DimensionRows, "dbt/queries/dimension_rows.sql");

/// Each state that the snapshot has recorded, which is the stage `states`.
pub(super) fn timeline(columns: &SnapshotColumns) -> Query {
    Selects::new(columns.table, Timeline { recorded: columns.recorded(), is_plain: is_plain(columns.table) }).alone()
}

/// The query that gives the rows of `table`, and the stages that it reads.
pub(super) fn dimension(table: &Arc<Table>) -> (Query, Vec<Derived>) {
    let (plain, gaps) = (Selects::new(table, PlainVersions {}), table.may_lack_current());
    let ctes = if !is_plain(table) {
        versions::fold(table, states(table, vec![plain.cte(CteName::Timeline)]))
    } else if gaps || table.has(Role::Version) || table.spec.backdates() {
        let wanted = plain.cte(CteName::Wanted).about("A second change in one tick corrects the first.");
        gaps.then(|| plain.cte(CteName::Ranked)).into_iter().chain([wanted]).collect()
    } else {
        return (rows(table, Stage::States.into()).alone(), Vec::new());
    };
    if !lineage::is_needed(table) {
        return (rows(table, Relation::Cte(CteName::Wanted)).after(ctes), Vec::new());
    }
    let planned = Derived::new(Stage::Planned, "", Selects::new(table, PlannedVersions {}).after(ctes));
    let versions =
        Planned { start: "chg.start_tick".into(), has_several_versions: true, has_reason: false, comes_before: None };
    (rows(table, Stage::Explained.into()).alone(), vec![planned, lineage::derive(table, Stage::Explained, versions)])
}

/// Whether each state of the snapshot is a version as it stands.
fn is_plain(table: &Table) -> bool {
    let needs_folding = |role: Role| {
        role.copies_latest() || (role.is_attribute() && !(role.is_versioned() && role.takes_every_value()))
    };
    !table.any(needs_folding) && !lineage::is_needed(table)
}

fn states(table: &Table, ctes: Vec<Cte>) -> States {
    let (spec, keeps_reason) = (&table.spec, table.reason_source().is_some());
    let own = [
        ("reason", keeps_reason),
        ("is_delete", spec.deletes.is_some()),
        ("delete_tick", spec.deletes_leave_gaps()),
        ("first_start", spec.backdates()),
        ("tick", true),
        ("dbt_valid_from", true),
    ];
    let own = own.into_iter().filter(|(_, is_kept)| *is_kept).map(|(name, _)| name.to_owned());
    let bookkeeping = table.all(Role::remembers_shift).map(|column| column.name.clone()).chain(own).collect();
    States { ctes, order: "dbt_valid_from".into(), bookkeeping, deletes_lack_values: false, keeps_reason }
}

fn rows(table: &Arc<Table>, from: Relation) -> Selects {
    let (sql, spec) = (&table.sql, &table.spec);
    let skips_corrected = from == Stage::States.into();
    let end = if skips_corrected { "chg.next_start" } else { "chg.end_tick" };
    let made = if spec.backdates() {
        "CASE WHEN chg.version_rank = 1 THEN chg.first_tick ELSE chg.start_tick END"
    } else {
        "chg.start_tick"
    };
    let versions_before = "CASE WHEN chg.version_rank = 1 THEN 0 END".into();
    let new_rows = NewRows { made: Some(made.into()), order: None, versions_before, knows_durable_key: false };
    let keys = keyed_insert(table, &new_rows);
    let value = |(role, column): &(Role, Col)| {
        let value = match (role, table.flag(*role)) {
            (Role::SurrogateKey | Role::DurableKey, _) => return None,
            (Role::ValidFrom, _) => "chg.start_tick".into(),
            (Role::ValidTo, _) => table.valid_to_for(end),
            (Role::CurrentFlag, Some(flag)) => sql.flag_when(&format!("{end} IS NULL"), flag),
            (Role::DeletedFlag, Some(flag)) => sql.flag_when("chg.is_delete = 1", flag),
            (Role::Version, _) => "chg.version_rank".into(),
            (Role::Hash, _) => table.hash(|_, column| column.on("chg")),
            (Role::ChangeReason, _) if table.reason_source().is_some() => {
                format!("COALESCE(chg.version_reason, {})", column.on("chg"))
            }
            _ => column.on("chg"),
        };
        Some(named(&column.stored, value))
    };
    let values: Vec<_> = table.columns.iter().filter_map(value).chain(Assignment::listed(&keys.assignments)).collect();
    let items = Target::of_dimension(table).select_list(&values, None);
    Selects::new(table, DimensionRows { items, from, join: keys.join, skips_corrected })
}
