//! Finds a dimension's surrogate key, or that it has none.

use super::BY_NAME;
use crate::import::draft::{Column, Draft, Part};
use crate::import::key_name::{KeyName, Owner, Sort};
use crate::import::table_name;
use crate::model::DataType;

const BY_PLACE: &str = "it is the first column, and named like a key";

pub(super) fn find(draft: &mut Draft, has_history: bool) {
    if draft.the(Part::SurrogateKey).is_none() {
        let candidates = draft.columns.iter().enumerate().filter(|(_, column)| column.part.is_none());
        let best = candidates.filter_map(|(at, column)| Some((evidence(draft, at, column, has_history)?, at))).min();
        match best.and_then(|((_, why), at)| Some((draft.columns.get_mut(at)?, why))) {
            Some((column, why)) if column.data_type.is_whole() || column.data_type.is_text() => {
                column.guess(Part::SurrogateKey, why);
                column.reference = None;
                if why == BY_PLACE {
                    draft.doubts.push(format!("whether {} is this table's own key, or another's.", column.name));
                }
            }
            Some((column, _)) => {
                column.guess(Part::LeftOut, "a surrogate key of a type that loads cannot give");
                draft.doubts.push(format!(
                    "how new rows get {}: it needs a default, and no lookup can return it.",
                    column.name
                ));
            }
            None => {}
        }
    }
    let Some(key) = draft.the(Part::SurrogateKey) else { return add_if_needed(draft, has_history) };
    draft.has_given_key =
        table_name::is_calendar(&draft.name) && !has_history && !key.is_numbered && key.data_type.is_whole();
}

/// A rank, the surest first, and its reason.
fn evidence(draft: &Draft, at: usize, column: &Column, has_history: bool) -> Option<(u8, &'static str)> {
    let (key, data_type) = (KeyName::of(&column.bare_name), &column.data_type);
    let (owner, is_primary) = (key.owner(&draft.name), draft.is_primary_key(column));
    let is_named =
        key.sort == Sort::Surrogate || key.subject.concat() == format!("sk{}", table_name::subject(&draft.name));
    // One that is unique only together with other columns is a member's, not a row's.
    let is_shared = !is_primary
        && draft.indexes.iter().any(|index| {
            let has_date = || draft.columns.iter().any(|it| it.part.is_some_and(Part::is_history) && index.has(it));
            index.is_key() && index.has(column) && has_date()
        });
    let has_other_key = || {
        let mut others = draft.columns.iter().filter(|other| other.name != column.name && other.reference.is_none());
        others.any(|other| {
            let other = KeyName::of(&other.bare_name);
            other.sort == Sort::Natural || other.sort == Sort::Id && other.owner(&draft.name) != Owner::Other
        })
    };
    let is_calendars = table_name::is_calendar(&draft.name) && key.sort == Sort::Id && data_type.is_whole();
    let is_hash_sized =
        matches!(data_type.spec, DataType::String(None | Some(32..)) | DataType::Uuid | DataType::Binary);
    let can_hold = data_type.is_whole() || is_hash_sized && (has_history || is_named && has_other_key());
    let is_anothers = column.reference.as_ref().is_some_and(|reference| !reference.table.is_empty());
    match () {
        () if column.name == "dbt_scd_id" => Some((3, BY_NAME)),
        () if !can_hold => None,
        () if column.is_numbered => Some((0, "the engine numbers it")),
        () if is_shared || is_anothers => None,
        () if is_primary && (has_history || is_named || is_calendars || key.subject.is_empty() && has_other_key()) => {
            Some((1, "it is the primary key"))
        }
        () if (is_named || is_calendars) && owner == Owner::Same => Some((2, BY_NAME)),
        () if is_named && owner != Owner::Other && at == 0 => Some((4, BY_NAME)),
        () if key.sort == Sort::Id && key.subject.is_empty() && at == 0 && has_other_key() => Some((5, BY_NAME)),
        () => (is_named && at == 0 && !key.is_of_a_relative()).then_some((6, BY_PLACE)),
    }
}

/// A table that exists stays without one, unless its other columns need it.
fn add_if_needed(draft: &mut Draft, has_history: bool) {
    let is_needed = draft.the(Part::InferredFlag).is_some() || has_history && draft.the(Part::ValidFrom).is_none();
    if is_needed || !draft.exists {
        let name = [table_name::entity(&draft.name), vec!["key".to_owned()]].concat().join("_");
        draft.add_new(name, DataType::BigInt.into(), Part::SurrogateKey);
    }
}
