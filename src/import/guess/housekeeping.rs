//! Finds the columns that keep a dimension's history, and its flags.

use super::BY_NAME;
use crate::import::draft::{Column, Draft, Part};
use crate::import::key_name::{KeyName, Owner, Sort};
use crate::import::names::{self, Suggestion};
use crate::import::table_name;
use crate::import::words::{self, among};
use crate::model::DataType;

/// Things with a start and an end of their own.
const LASTING: &str = "promotion promo campaign contract project period subscription policy term season event offer \
                       lease course sprint coupon discount agreement membership";

/// What the names say, the surest first, with each column's place.
fn suggestions(draft: &Draft) -> Vec<(Suggestion, usize)> {
    let suggestion = |column: &Column| {
        // As in cust_valid_from and customervalidfrom.
        let unprefixed = || {
            let words = words::split(&column.bare_name);
            let rest = match words.concat().strip_prefix(&table_name::subject(&draft.name)) {
                Some(rest) if words.len() == 1 => rest.to_owned(),
                _ => {
                    let (first, rest) = words.split_first()?;
                    (KeyName::of(first).owner(&draft.name) != Owner::Other).then(|| rest.join("_"))?
                }
            };
            names::housekeeping(&rest).filter(|found| !found.is_weak && found.part.is_history())
        };
        let found = names::housekeeping(&column.bare_name).or_else(unprefixed)?;
        let is_anothers =
            found.part == Part::DurableKey && KeyName::of(&column.bare_name).owner(&draft.name) == Owner::Other;
        (column.part.is_none() && fits(found.part, column) && !is_anothers).then_some(found)
    };
    let mut found: Vec<_> =
        draft.columns.iter().enumerate().filter_map(|(at, column)| Some((suggestion(column)?, at))).collect();
    found.sort_by_key(|(suggestion, _)| (suggestion.is_weak, suggestion.rank));
    found
}

pub(super) fn find(draft: &mut Draft) {
    let found = suggestions(draft);
    let mut taken: Vec<_> = draft.columns.iter().filter_map(|column| column.part).collect();
    let has = |part, sure: bool| {
        taken.contains(&part) || found.iter().any(|(found, _)| found.part == part && !(sure && found.is_weak))
    };
    let is_stated = taken.iter().any(|part| part.is_versioned());
    // A lone start_date, is_active or hash is no sign of history.
    let has_dates = has(Part::ValidFrom, true)
        || has(Part::ValidFrom, false) && (has(Part::CurrentFlag, true) || has(Part::Version, true))
        || is_stated && has(Part::ValidFrom, false) && has(Part::ValidTo, false)
        || common_dates_are_history(draft, &found);
    let is_flagged = has(Part::CurrentFlag, true) && !table_name::is_calendar(&draft.name);
    let has_history = has_dates || is_flagged || has(Part::Version, true) || is_stated;
    let is_versioned = has(Part::Version, true) && has(Part::ValidTo, false);
    for (Suggestion { part, is_weak, .. }, at) in found {
        let Some(column) = draft.columns.get_mut(at) else { continue };
        let is_dated = matches!(part, Part::ValidFrom | Part::ValidTo);
        if taken.contains(&part) || is_dated && !has_dates {
            continue;
        }
        if part == Part::Hash && !(has_history && matches!(column.data_type.spec, DataType::String(None | Some(64..))))
        {
            column.guess(Part::LeftOut, "a hash, which loads do not need");
        } else if is_weak && part == Part::CurrentFlag && is_versioned {
            let name = &column.name;
            draft.doubts.push(format!(
                "whether {name} is an attribute. If it marks the current version, move it to `history`."
            ));
        } else if has_history || !part.is_history() {
            column.guess(part, BY_NAME);
            taken.push(part);
            if is_weak && part == Part::CurrentFlag {
                let name = &column.name;
                draft.doubts.push(format!(
                    "whether {name} marks the current version. If the source sets it, make it a column."
                ));
            }
        }
    }
    if !has_dates {
        dates_of_another_type(draft, has_history);
    }
}

/// Loads cannot write `ValidFromDateKey`, and as a Type 2 column it would make a version each night.
fn dates_of_another_type(draft: &mut Draft, has_history: bool) {
    let mut names = Vec::new();
    for column in draft.open().filter(|column| !column.data_type.is_moment()) {
        let found = names::housekeeping(&names::without_key(&column.bare_name));
        if found.is_some_and(|it| matches!(it.part, Part::ValidFrom | Part::ValidTo) && (has_history || !it.is_weak)) {
            names.push(column.name.clone());
            if has_history {
                column.guess(Part::LeftOut, "it dates a version, but is no date");
            }
        }
    }
    if !names.is_empty() {
        let names = names.join(" and ");
        draft.doubts.push(format!("how {names} are kept. To date versions, `history` needs a date or timestamp."));
    }
}

/// Whether columns such as `start_date` and `end_date` date versions, when no other name says so.
fn common_dates_are_history(draft: &mut Draft, found: &[(Suggestion, usize)]) -> bool {
    let the = |part| found.iter().find(|(it, _)| it.part == part).and_then(|(_, at)| draft.columns.get(*at));
    let Some(start) = the(Part::ValidFrom) else { return false };
    let end = the(Part::ValidTo);
    let is_indexed =
        |column| draft.indexes.iter().any(|index| index.is_key() && index.columns.len() > 1 && index.has(column));
    if is_indexed(start)
        || end.is_some_and(|end| is_indexed(end) || end.default.as_ref().is_some_and(|it| it.contains("999")))
    {
        return true;
    }
    let Some(end) = end else { return false };
    let is_a_rows = |column: &Column| column.is_numbered || KeyName::of(&column.bare_name).sort == Sort::Surrogate;
    let unique = draft
        .indexes
        .iter()
        .find(|index| index.is_key() && !draft.columns.iter().any(|it| index.has(it) && is_a_rows(it)));
    let both = format!("{} and {}", start.name, end.name);
    if let Some(index) = unique {
        draft
            .notes
            .push(format!("{both} are no history: the table has one row for each {}.", index.columns.join(", ")));
        return false;
    }
    let lasts = table_name::entity(&draft.name).iter().any(|word| among(&words::singular(word), LASTING));
    let is_history = !lasts && !table_name::is_calendar(&draft.name);
    draft.doubts.push(match is_history {
        true => format!(
            "whether {both} date versions. No flag or key confirms it; if they are the member's own, make them columns."
        ),
        false => format!(
            "whether {both} are the member's own dates, as drafted. If they date versions, move them to `history`."
        ),
    });
    is_history
}

/// Makes the history one that a load can keep, once every column has its part.
pub(super) fn settle(draft: &mut Draft) {
    if !draft.columns.iter().any(|column| column.part.is_some_and(Part::is_versioned)) {
        for column in draft.columns.iter_mut().filter(|column| column.part.is_some_and(Part::is_history)) {
            column.guess(Part::LeftOut, "no column is Type 2");
        }
    }
    let tells_current = [Part::ValidTo, Part::CurrentFlag, Part::Version].iter().any(|part| draft.the(*part).is_some());
    if draft.the(Part::ValidFrom).is_some() && !tells_current {
        draft.add_new("is_current".into(), DataType::Boolean.into(), Part::CurrentFlag);
        draft.doubts.push(
            "how the current version is told. Loads need an end date or a flag, so the draft adds a flag.".into(),
        );
    }
    // SSIS's wizard keeps `Current` in such a column.
    let status = draft.columns.windows(2).find_map(|pair| match pair {
        [end, next] if end.part == Some(Part::ValidTo) && next.part == Some(Part::Type2) => {
            words::split(&next.name).last().is_some_and(|word| word == "status").then_some(&next.name)
        }
        _ => None,
    });
    if let Some(name) = status {
        draft.doubts.push(format!(
            "whether {name} is an attribute. If it marks the current version, make it `history.current_flag`."
        ));
    }
}

/// Whether a column's type suits a housekeeping part.
pub(super) fn fits(part: Part, column: &Column) -> bool {
    let data_type = &column.data_type;
    match part {
        _ if data_type.written.is_empty() => true,
        Part::ValidFrom | Part::ValidTo | Part::ChangedAt => data_type.is_moment(),
        Part::CurrentFlag | Part::DeletedFlag | Part::InferredFlag => {
            data_type.spec == DataType::Boolean || data_type.is_whole() || data_type.is_text()
        }
        Part::Version | Part::DurableKey => data_type.is_whole(),
        Part::ChangeReason => data_type.is_text(),
        _ => true,
    }
}
