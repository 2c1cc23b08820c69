//! Gives a fact's columns their parts.

use super::audit;
use crate::import::draft::{Column, Draft, Index, Part};

pub(super) fn complete(draft: &mut Draft) {
    audit::find(draft);
    if draft.the(Part::SurrogateKey).is_none()
        && let Some(column) = draft.open().find(|column| column.is_numbered && column.data_type.is_whole())
    {
        column.guess(Part::SurrogateKey, "the engine numbers it");
    }
    // Only a constraint makes a key. One guessed from names could merge two facts into one.
    let is_loaded = |index: &Index| draft.columns.iter().all(|column| column.part.is_none() || !index.has(column));
    let key = draft.indexes.iter().find(|index| index.is_key() && is_loaded(index)).cloned();
    if let Some(key) = key.filter(|_| draft.the(Part::BusinessKey).is_none()) {
        for column in draft.open().filter(|column| key.has(column)) {
            column.guess(Part::BusinessKey, "by the table's keys and indexes");
        }
    }
    audit::leave_out_the_rest(draft);
    for column in &mut draft.columns {
        if column.part.is_none_or(|part| part.scd().is_some() || part.is_history()) {
            column.part = Some(Part::FactColumn);
        }
    }
    if draft.the(Part::BusinessKey).is_none() {
        let is_date = |column: &&Column| column.data_type.is_moment();
        let period = draft.with(Part::FactColumn).find(is_date).map_or("COLUMN", |column| &column.name);
        draft.doubts.push(format!(
            "how it is loaded. No constraint says what identifies a row, and with `append` a rerun doubles rows. \
             Give it a `key`, or `load: {{replace_by: [{period}]}}`, or `load: replace_all`."
        ));
    }
}
