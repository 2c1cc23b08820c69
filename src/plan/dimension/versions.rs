//! Folds each member's states into the versions that it should have, and sets those against the stored ones.

use std::sync::Arc;

use serde::Serialize;

use super::{known_values, numbering};
use crate::model::Role;
use crate::plan::action::{Action, Classification, Evidence};
use crate::plan::query::{Cte, Query, Selects, shape};
use crate::plan::relation::CteName;
use crate::plan::table::Table;
use crate::sql::any;

/// Each member's states in order: from a batch, from the side table of `splice`, or from a dbt snapshot.
pub(crate) struct States {
    /// They end in `timeline`.
    pub ctes: Vec<Cte>,
    pub order: String,
    /// Its columns other than keys and attributes.
    pub bookkeeping: Vec<String>,
    pub deletes_lack_values: bool,
    pub keeps_reason: bool,
}

#[derive(Serialize)]
struct Versions {
    state_order: String,
    bookkeeping: Vec<String>,
    keeps_reason: bool,
    is_ranked: bool,
    /// Whether a later step asks where a backdated first version starts, and when its first row was.
    keeps_first_start: bool,
    keeps_first_tick: bool,
    /// Whether a row that starts where a stored version ended takes that delete back.
    reopens: bool,
}
shape!(Versions, "queries/versions.sql");

#[derive(Serialize)]
struct VersionChanges {
    actions: Classification,
    version_values: Vec<String>,
    keeps_reason: bool,
    hashes_first_version: bool,
    overwrites: String,
    /// Whether a backdated first version hands its key over, and to which versions it cannot.
    hands_over: bool,
    cannot_inherit: String,
}
shape!(VersionChanges, "queries/version_changes.sql");

/// The CTEs that end in `wanted`, which has a row for each version.
pub(crate) fn fold(table: &Arc<Table>, states: States) -> Vec<Cte> {
    let States { mut ctes, order, bookkeeping, deletes_lack_values, keeps_reason } = states;
    let is_ranked = table.has(Role::Version) || numbering::hashes_first_version(table);
    let keeps_first_start = hands_over(table);
    let keeps_first_tick = keeps_first_start || numbering::hashes_first_version(table);
    let spec = &table.spec;
    let reopens = spec.source.effective_until.is_some() && spec.deletes_leave_gaps() && !spec.splices();
    let versions = Versions {
        state_order: order,
        bookkeeping,
        keeps_reason,
        is_ranked,
        keeps_first_start,
        keeps_first_tick,
        reopens,
    };
    let versions = Selects::new(table, versions);
    let has_history = table.spec.history.is_some();
    if deletes_lack_values || known_values::are_needed(table) {
        ctes.push(versions.cte(CteName::Counted).about("A run starts at each row that states a value."));
        ctes.push(versions.cte(CteName::Carried).about("The rest of the run takes that value."));
    }
    let looks_back = table.any(|role| role.is_versioned() || role.shifts());
    let beside = if looks_back { ", and set each beside the one before it" } else { "" };
    ctes.push(versions.cte(CteName::Paired).about(format!("Number the states{beside}.")));
    ctes.extend(has_history.then(|| versions.cte(CteName::Compared).about("Which states start a version.")));
    let (start, last) = match has_history {
        true => ("the start of its version, and ", "A version is the last of the states that share its start."),
        false => ("", "The last state stands."),
    };
    let marked = format!("Give each state {start}what it takes from the member's other states.");
    ctes.push(versions.cte(CteName::Marked).about(marked));
    ctes.extend([versions.cte(CteName::Grouped), versions.cte(CteName::Wanted).about(last)]);
    ctes
}

/// A row for each version that the batch's members should have, from the latest stored one on, and its actions.
pub(super) fn changes(table: &Arc<Table>, states: States) -> (Query, Classification) {
    let (sql, spec, keeps_reason) = (&*table.sql, &table.spec, states.keeps_reason);
    let follows = |role: Role| role.copies_latest() || role.remembers_shift() || role == Role::LastSeen;
    let values = table.all(Role::is_attribute).chain(table.all(follows)).map(|column| column.name.clone());
    let version_values = values.chain(table.all(Role::ignores_null).map(|column| column.first.clone())).collect();

    let is_latest = if spec.splices() { "dim.dimgen_next IS NULL AND " } else { "" };
    let everywhere = table.all(|role| role.is_member_wide() && !role.copies_latest());
    let in_latest = table.all(Role::is_overwritten_in_current_only).map(|column| {
        format!("{is_latest}{}", sql.differs(&format!("ver.{}", column.last), &column.on("dim"), &column.data_type))
    });
    let overwrites =
        everywhere.map(|column| column.differs("ver", "dim", sql)).chain(in_latest).chain(table.becomes_known("ver"));

    let (actions, hands_over) = (evidence(table).classify(Action::Keep), hands_over(table));
    let cannot_inherit = [table.is_first("dim"), "ver.start_tick >= dim.dimgen_next".into()];
    let changes = VersionChanges {
        actions: actions.clone(),
        version_values,
        keeps_reason,
        hashes_first_version: numbering::hashes_first_version(table),
        overwrites: any(overwrites),
        hands_over,
        cannot_inherit: any(cannot_inherit.into_iter().chain(table.version_differs("ver", "dim"))),
    };
    let changes = Selects::new(table, changes);
    let handed_over = changes
        .cte(CteName::HandedOver)
        .about("A stored version that starts before the member's first row hands its key over")
        .about("to the earliest version that has its values, before the next stored one, or else to the first.");
    (changes.after(fold(table, states).into_iter().chain(hands_over.then_some(handed_over))), actions)
}

fn hands_over(table: &Table) -> bool {
    table.spec.splices() && table.spec.backdates()
}

fn evidence(table: &Table) -> Evidence {
    let is_back = match table.flag_is(Role::DeletedFlag, "dim", true) {
        Some(was_flagged) => Some(format!("({was_flagged} AND ver.is_delete = 0)")),
        None => table.is_deleted("dim").map(|was_closed| format!("({was_closed} AND ver.end_tick IS NULL)")),
    };
    let corrects = any(table.version_differs("ver", "dim").into_iter().chain(is_back));
    let (is_first, member) = (table.is_first("dim"), table.key.member("ver"));
    Evidence {
        is_placeholder: table.flag_is(Role::InferredFlag, "dim", true),
        is_new: Some(format!("MIN(CASE WHEN {is_first} THEN 1 ELSE 0 END) OVER (PARTITION BY {member}) = 1")),
        is_another_version: table.spec.history.as_ref().map(|_| format!("{} IS NULL", table.row_key.on("dim"))),
        corrects: Some(corrects).filter(|corrects| !corrects.is_empty()),
        ..Evidence::default()
    }
}
