//! Finds the columns that record a load. As attributes they would change every night.

use super::BY_NAME;
use crate::import::draft::{Column, Draft, Kind, Part};
use crate::import::key_name::{KeyName, Owner};
use crate::import::names::{self, Suggestion};
use crate::model::DataType;

const RECORDS_A_LOAD: &str = "by its name it records a load";

fn suggestion(draft: &Draft, column: &Column) -> Option<Suggestion> {
    let data_type = &column.data_type;
    if column.part.is_some() || column.is_numbered || draft.indexes.iter().any(|it| it.is_key() && it.has(column)) {
        return None;
    }
    // A snapshot's is the source's own time.
    if data_type.is_moment() && !column.name.eq_ignore_ascii_case("dbt_updated_at") {
        let found = names::audit_moment(&column.bare_name)?;
        // A default shows that the source does not supply it.
        return Some(Suggestion { is_weak: found.is_weak && column.default.is_none(), ..found });
    }
    // In dim_batch, batch_id is the member's key.
    let key = KeyName::of(&column.bare_name);
    let is_own = !key.subject.is_empty() && key.owner(&draft.name) <= Owner::Qualified;
    let can_hold = data_type.is_whole() || data_type.is_text() || data_type.spec == DataType::Uuid;
    names::audit_run(&column.bare_name).filter(|_| can_hold && !is_own)
}

pub(super) fn find(draft: &mut Draft) {
    let mut found: Vec<_> =
        draft.columns.iter().enumerate().filter_map(|(at, column)| Some((suggestion(draft, column)?, at))).collect();
    found.sort_by_key(|(suggestion, _)| (suggestion.is_weak, suggestion.rank));
    let has = |part| found.iter().any(|(found, _)| found.part == part);
    let is_paired = has(Part::InsertedAt) && has(Part::UpdatedAt);
    let has_marked =
        found.iter().any(|(found, _)| found.rank == 0 && matches!(found.part, Part::InsertedAt | Part::UpdatedAt));
    let mut taken = Vec::new();
    for (Suggestion { part, is_weak, .. }, at) in found {
        let Some(column) = draft.columns.get_mut(at) else { continue };
        let is_moment = column.data_type.is_moment();
        // Beside etl_loaded_at, updated_at is the source's. A lone created_at is a fact's date, or a member's first day.
        let is_an_event = part == Part::InsertedAt
            && !is_paired
            && (draft.kind == Kind::Fact || column.data_type.spec == DataType::Date);
        if is_weak && is_moment && (has_marked || is_an_event) {
            continue;
        }
        if taken.contains(&part) {
            if !is_weak {
                column.guess(Part::LeftOut, RECORDS_A_LOAD);
            }
            continue;
        }
        taken.push(part);
        column.reference = None;
        column.guess(part, if is_weak { "by its name; if the source supplies it, make it a column" } else { BY_NAME });
        if is_weak && !is_moment {
            draft.doubts.push(format!(
                "whether {} numbers the loads. If the source supplies it, make it a column.",
                column.name
            ));
        }
    }
}

/// What else is the old load's own, such as `etl_user`. The keys have been found by now.
pub(super) fn leave_out_the_rest(draft: &mut Draft) {
    for column in draft.open() {
        let is_marked = names::is_marked(&column.bare_name) && column.reference.is_none();
        if is_marked || names::is_provenance(&column.bare_name) {
            column.guess(Part::LeftOut, RECORDS_A_LOAD);
        }
    }
}
