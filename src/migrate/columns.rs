//! Pairs the columns that two specs list, and judges their types.

use std::collections::{HashMap, HashSet};

use super::change::Target;
use super::review::Review;
use super::types::{Conversion, conversion};
use crate::Dialect;
use crate::plan::column::Col;
use crate::sql::Sql;

/// The old column of each new one that has one, by the new one's label: as `--rename` states, or else of the same name.
pub(super) fn paired<'a>(old: &[&'a Col], new: &[&Col], review: &mut Review) -> HashMap<String, &'a Col> {
    let mut unpaired: HashMap<_, _> = new.iter().map(|column| (column.label.to_lowercase(), &column.label)).collect();
    let names: HashSet<_> = unpaired.keys().cloned().collect();
    let (mut pairs, mut unstated) = (HashMap::new(), Vec::new());
    for &column in old {
        let mut renames = review.renames_of(&column.label, names.contains(&column.label.to_lowercase())).into_iter();
        match renames.find_map(|(number, to)| Some((number, unpaired.remove(&to.to_lowercase())?))) {
            Some((number, label)) => {
                review.used(number);
                pairs.insert(label.clone(), column);
            }
            None => unstated.push(column),
        }
    }
    for column in unstated {
        pairs.extend(unpaired.remove(&column.label.to_lowercase()).map(|label| (label.clone(), column)));
    }
    pairs
}

/// A column that is paired by the part it plays needs no `--rename`, but may have one.
pub(super) fn accept_rename(old: &Col, new: &Col, review: &mut Review) {
    for (number, to) in review.renames_of(&old.label, false) {
        if to.to_lowercase() == new.label.to_lowercase() {
            review.used(number);
        }
    }
}

/// Whether the key under `list` has the same columns, in order, and none narrower.
pub(super) fn is_same_key(list: &str, old: &[Col], new: &[Col], dialect: Dialect, review: &mut Review) -> bool {
    let pairs = paired(&Vec::from_iter(old), &Vec::from_iter(new), review);
    let follows = |(old, new): (&Col, &Col)| pairs.get(&new.label).is_some_and(|paired| paired.label == old.label);
    if old.len() != new.len() || !old.iter().zip(new).all(follows) {
        let help = "state a new name with `--rename OLD=NEW`; rows with another key belong in a new table";
        review.refuse(&[list], &format!("`{list}` has other columns, or another order"), help);
        return false;
    }
    let is_narrowed = |(old, new): &(&Col, &Col)| !is_widening(old, new, dialect);
    let narrowed: Vec<_> = old.iter().zip(new).filter(is_narrowed).collect();
    for (old, new) in &narrowed {
        review.refuse(&[list, &new.label], &retyping(old, new), "a key's type can only widen");
    }
    narrowed.is_empty()
}

pub(super) fn is_widening(old: &Col, new: &Col, dialect: Dialect) -> bool {
    matches!(conversion(&old.data_type, &new.data_type, dialect), Conversion::Same | Conversion::Wider)
}

pub(super) fn retyping(old: &Col, new: &Col) -> String {
    format!("`{}` goes from {} to {}", new.label, old.data_type, new.data_type)
}

/// Judges the type of a column under `columns`.
pub(super) fn judge_type(old: &Col, new: &Col, dialect: Dialect, review: &mut Review) {
    match conversion(&old.data_type, &new.data_type, dialect) {
        Conversion::Same | Conversion::Wider => {}
        Conversion::Narrower => {
            let what = format!("whatever in `{}` does not fit {}", old.label, new.data_type);
            review.lose(&["columns", &old.label], &what, &format!("keep {}", old.data_type));
        }
        Conversion::Unrelated => {
            let help = "add a column of the new type, under another name, beside the old one";
            review.refuse(&["columns", &new.label], &retyping(old, new), help);
        }
    }
}

/// An audit column. A new one stays NULL until a load writes the row.
pub(super) fn audit(old: Option<&Col>, new: &Col, sql: &Sql, review: &mut Review) -> Target {
    old.into_iter().for_each(|old| judge_type(old, new, sql.dialect, review));
    Target::kept(old, new)
}

/// A column under `list` that the new spec lacks.
pub(super) fn judge_drop(list: &str, old: &Col, review: &mut Review) {
    let otherwise = format!("state its new name with `--rename {}=NEW`", old.label);
    review.lose(&[list, &old.label], &format!("the column `{}`", old.label), &otherwise);
}
