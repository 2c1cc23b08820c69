//! What tells a fact's rows apart: its key, which can change, and its surrogate key.

use std::collections::HashMap;

use super::change::{Content, Target};
use super::columns;
use super::review::Review;
use super::rows::{Pass, Rows};
use crate::model::KeyStrategy;
use crate::plan::column::Col;
use crate::plan::fact_table::FactTable;
use crate::sql::join;

pub(super) fn surrogate(old: &FactTable, new: &FactTable, rows: &mut Rows, review: &mut Review) -> Option<Target> {
    let (sql, keys) = (&new.sql, old.surrogate_key.as_ref().zip(new.surrogate_key.as_ref()));
    let mut refuse = |is_refused: bool, what: &str, help: &str| {
        is_refused.then(|| review.refuse(&["surrogate_key"], what, help));
    };
    let has_sequence = [old, new].iter().any(|it| it.surrogate_key.is_some() && it.strategy == KeyStrategy::Sequence);
    let is_same_type = keys.is_some_and(|(was, is)| was.data_type == is.data_type);
    let help = "alter the column and its sequence by hand, and use `--accept`";
    refuse(has_sequence && sql.can().alters_columns && !is_same_type, "a `sequence` key is new, gone or retyped", help);
    if let Some((was, is)) = keys {
        refuse(old.strategy != new.strategy, "the surrogate key's strategy changes", "state the old `strategy`");
        refuse(!columns::is_widening(was, is, sql.dialect), &columns::retyping(was, is), "a key's type can only widen");
        columns::accept_rename(was, is, review);
    }
    let mut target = Target::kept(old.surrogate_key.as_ref(), new.surrogate_key.as_ref()?);
    // An identity that is added where the table stands numbers the rows itself.
    if target.old.is_none() && !(new.strategy == KeyStrategy::Identity && sql.can().alters_columns) {
        let order = if old.spec.has_key() { old.key.order("fact") } else { any_order(old) };
        let number = rows.add(Pass::Placed, "number", format!("ROW_NUMBER() OVER (ORDER BY {order})"));
        target.content = Content::FromOld(sql.cast(&number, &target.new.data_type));
    }
    Some(target)
}

/// Whether a stored fact can find its source row: by a key that stays, and that has no lookup.
pub(super) fn is_read_alike(old: &FactTable, new: &FactTable, pairs: &HashMap<String, &Col>) -> bool {
    let before = new.key.columns.iter().map(|part| pairs.get(&part.label).map(|it| &it.label));
    new.spec.has_key() && before.eq(old.spec.key_parts.iter().map(Some))
}

/// A part of the new key that is read from the source.
pub(super) fn judge_part(old: &FactTable, target: &mut Target, review: &mut Review) {
    let (sql, new) = (&old.sql, &target.new);
    let Some(before) = &target.old else {
        let help = "state a new name with `--rename OLD=NEW`, or add it under `columns` in a first migration";
        return review.refuse(&["key", &new.label], &format!("`key` has `{}`, which the table lacks", new.label), help);
    };
    if !columns::is_widening(before, new, sql.dialect) {
        review.refuse(&["key", &new.label], &columns::retyping(before, new), "a key's type can only widen");
    }
    // Loads store a key without its trailing spaces.
    if new.is_string() && !old.spec.is_key_part(&before.label) {
        target.content = Content::FromOld(sql.staged_key(&before.on("fact"), &new.data_type));
    }
}

/// Guards a key that is another or gets other values. Gives the columns that tell rows apart both before and after.
pub(super) fn follow(old: &FactTable, new: &FactTable, targets: &[Target], rows: &mut Rows) -> Vec<Col> {
    let target_of = |part: &Col| targets.iter().find(|target| target.new.label == part.label);
    let parts: Vec<_> = new.key.columns.iter().filter_map(target_of).collect();
    let before = parts.iter().map(|it| it.old.as_ref().filter(|_| it.content == Content::Kept).map(|old| &old.label));
    let stays = before.eq(old.spec.key_parts.iter().map(Some));
    if new.spec.has_key() && !stays {
        let value = |target: &&Target| match &target.content {
            Content::FromNew(value) => value.clone(),
            _ => target.new.on("fact"),
        };
        let values: Vec<_> = parts.iter().map(value).collect();
        rows.stop_if_new(new.key.is_null_in(&values), "null_key", "a fact would have no key");
        let exact = parts.iter().zip(&values).map(|(target, value)| new.sql.exact(value, &target.new.data_type));
        let is_shared = format!("COUNT(*) OVER (PARTITION BY {}) > 1", join(exact, ", "));
        rows.stop_if_new(is_shared, "duplicate_key", "facts would share a key");
    }
    match new.surrogate_key.as_ref().filter(|_| old.surrogate_key.is_some()) {
        Some(key) => vec![key.clone()],
        None if stays => new.key.columns.clone(),
        None => Vec::new(),
    }
}

/// Some engines number no rows without an order. A native type may have none.
fn any_order(fact: &FactTable) -> String {
    let column = fact.loaded().find(|column| !column.is_native());
    column.map_or("(SELECT NULL)".into(), |column| column.on("fact"))
}
