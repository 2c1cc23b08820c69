//! A dimension as a snapshot and a model over it. The snapshot keeps each state of each member, with its change date.

use std::sync::Arc;

use serde::Serialize;

use super::rebuild::{self, Members};
use super::snapshot_columns::{Recorded, SnapshotColumns};
use crate::model::{DataType, Role, TableName};
use crate::plan::action::{Action, Classification, Evidence};
use crate::plan::column::Col;
use crate::plan::guard::Guard;
use crate::plan::query::{Query, Selects, shape};
use crate::plan::relation::{Named, Relation, Stage};
use crate::plan::routine::Derived;
use crate::plan::table::Table;

pub(crate) struct Snapshot {
    pub name: TableName,
    /// Each column's name, with its type.
    pub types: Vec<Named>,
    pub unique_key: String,
    pub check_columns: Vec<String>,
    /// What the next snapshot should see.
    pub states: Query,
    /// The dimension, from the snapshot.
    pub model: Query,
}

#[derive(Serialize)]
struct NextStates {
    #[serde(flatten)]
    recorded: Recorded,
    derived: Vec<Named>,
    derived_for_delete: Vec<Named>,
    starts_version: Option<String>,
    numbers_copies: bool,
    null_text: String,
}
shape!(NextStates, "dbt/queries/next_states.sql");

#[derive(Serialize)]
struct Judged {
    #[serde(flatten)]
    recorded: Recorded,
    actions: Classification,
}
shape!(Judged, "dbt/queries/judged.sql");

/// The snapshot, and the stages that its model and `guard` read.
pub(super) fn plan(table: &Arc<Table>, guard: &mut Guard) -> (Snapshot, Vec<Derived>) {
    let columns = SnapshotColumns::new(table);
    let states = NextStates {
        recorded: columns.recorded(table),
        derived: columns.derived(|column| column.on("src")),
        derived_for_delete: columns.derived(|column| columns.kept(column)),
        starts_version: columns.keeps_start().then(|| columns.starts_version()),
        // DISTINCT cannot choose a spelling, and some native types have no equality.
        numbers_copies: table.key.ignores_case() || table.all(Role::is_attribute).any(Col::is_native),
        null_text: table.sql.null(&DataType::String(None)),
    };
    let (model, stages) = rebuild::dimension(&columns, table, Members::All);
    let deletes = table.spec.deletes.as_ref().map(|_| "dimgen_is_delete".into());
    let snapshot = Snapshot {
        name: columns.table_name(),
        types: columns.types(),
        unique_key: columns.unique_key().into(),
        check_columns: table.all(Role::is_compared).map(|it| columns.checked_name(it)).chain(deletes).collect(),
        states: Selects::new(table, states).alone(),
        model,
    };
    (snapshot, stages.into_iter().chain(turn_guard_on_snapshot(&columns, guard)).collect())
}

/// The guards are those of a table, set against the part of the history that late rows need.
fn turn_guard_on_snapshot(columns: &SnapshotColumns, guard: &mut Guard) -> [Derived; 2] {
    let table = columns.table;
    if let Some(late) = &mut guard.late {
        (late.judged, late.versions) = (Stage::Judged.into(), table.dated_rows(Stage::History.into()));
    }
    if let Some(limit) = &mut guard.delete_limit {
        (limit.judged, limit.members) = (Stage::Judged.into(), Relation::Table(columns.table_name()).into());
        limit.is_live = vec!["dim.dbt_valid_to IS NULL".into(), "dim.dimgen_is_delete = 0".into()];
    }
    let recorded = columns.recorded(table);
    let is_late = Some(format!("{} > {}", recorded.late_before, table.change_date));
    let actions = Evidence { is_late, ..Evidence::default() }.classify(Action::Apply);
    let judged = Selects::new(table, Judged { recorded, actions }).alone();
    let (history, _) = rebuild::dimension(columns, &table.only_versions(), Members::Late);
    [
        Derived::new(Stage::Judged, "Each member's row or delete, and whether it is late.", judged),
        Derived::new(Stage::History, "The versions of the members whose row is late.", history),
    ]
}
