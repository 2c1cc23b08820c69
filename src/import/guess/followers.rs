//! Columns that hold another's previous or current value.

use std::collections::HashMap;

use super::housekeeping::fits;
use crate::csv_file::loose;
use crate::import::draft::{Column, Draft, Part};
use crate::import::names;

/// Ties `PreviousRegion` and `CurrentRegion` to `Region`.
pub(super) fn tie(draft: &mut Draft, has_history: bool) -> Result<(), String> {
    // Another table's key may become a lookup, which has no followers.
    let is_attribute = |column: &Column| column.part.map_or(column.reference.is_none(), |part| part.scd().is_some());
    let attributes = || draft.columns.iter().enumerate().filter(|(_, column)| is_attribute(column));
    let leaders: HashMap<String, usize> = attributes().map(|(at, column)| (loose(&column.name), at)).collect();
    for wanted in [Part::Previous, Part::Current, Part::ChangedAt] {
        for at in 0..draft.columns.len() {
            let Some(column) = draft.columns.get(at).filter(|column| column.followers.is_empty()) else { continue };
            let is_stated = column.part == Some(wanted);
            let by_name = names::follower(&column.name).filter(|(part, _)| *part == wanted && fits(wanted, column));
            let leader = by_name.and_then(|(_, name)| {
                let spellings = [format!("current{name}"), format!("{name}current")];
                leaders.get(&name).or_else(|| spellings.iter().find_map(|name| leaders.get(name))).copied()
            });
            // A column that is said to follow, and whose name does not say what, follows the attribute above it.
            let above = || {
                draft.columns.iter().take(at).rposition(|column| column.part.is_some_and(|part| part.scd().is_some()))
            };
            let leader = leader.filter(|leader| *leader != at).or_else(|| is_stated.then(above).flatten());
            let pair = leader.and_then(|leader| draft.columns.get_disjoint_mut([leader, at]).ok());
            if !pair.is_some_and(|[leader, follower]| follow(leader, follower, wanted, has_history)) && is_stated {
                let name = draft.columns.get(at).map_or("", |column| &column.name);
                return Err(format!(
                    "`{name}` follows no column that can have it: put it below its Type 2 or 3 column"
                ));
            }
        }
    }
    for column in &mut draft.columns {
        let (part, prefix) = match column.part {
            Some(Part::Type3) => (Part::Previous, "previous"),
            Some(Part::Type6) => (Part::Current, "current"),
            _ => continue,
        };
        if !column.followers.iter().any(|(has, _)| *has == part) {
            column.followers.push((part, format!("{prefix}_{}", column.name)));
            column.guess = Some(format!("the name of its `{prefix}` column"));
        }
    }
    Ok(())
}

/// Makes one column follow another, if their parts and types allow it.
fn follow(leader: &mut Column, follower: &mut Column, part: Part, has_history: bool) -> bool {
    let is_stated = follower.part == Some(part);
    let is_free = matches!(
        (follower.part, part),
        (None | Some(Part::Type3 | Part::Type6), _) | (Some(Part::Type1), Part::Current)
    );
    let is_alike = part == Part::ChangedAt || leader.data_type.spec == follower.data_type.spec;
    if !(is_stated || is_free && is_alike) || leader.followers.iter().any(|(has, _)| *has == part) {
        return false;
    }
    // `Previous` goes first, so a leader that was only guessed to be Type 3 can still turn out to be Type 6.
    let stated = leader.part.filter(|part| leader.guess.is_none() || part.scd().is_none());
    let rule = match (part, stated.or(leader.part)) {
        (Part::Previous, None) | (Part::Previous | Part::ChangedAt, Some(Part::Type3)) => Part::Type3,
        (Part::Previous | Part::Current, Some(rule @ (Part::Type2 | Part::Type6))) => rule,
        (Part::Current, None | Some(Part::Type3)) if stated.is_none() && has_history => Part::Type6,
        _ => return false,
    };
    leader.followers.push((part, follower.name.clone()));
    if !is_stated || stated.is_none() {
        let names: Vec<_> = leader.followers.iter().map(|(_, name)| name.as_str()).collect();
        leader.guess(rule, format!("by the name of {}", names.join(" and ")));
    }
    follower.part = Some(part);
    true
}
