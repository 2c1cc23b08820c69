//! A dimension's special members. They are paired by their keys, which facts hold.

use std::collections::HashMap;

use super::change::{Content, Target};
use super::review::Review;
use super::rows::Rows;
use crate::model::{Field, KeyStrategy, Role, SpecialMember, UNKNOWN};
use crate::plan::table::Table;
use crate::sql::join;

fn counterpart<'a>(member: &SpecialMember, other: &'a Table) -> Option<&'a SpecialMember> {
    other.spec.specials().find(|it| it.key == member.key)
}

/// Whether none is gone. The loss of the unknown member as such is a matter of the conventions.
pub(super) fn are_kept(old: &Table, new: &Table, review: &mut Review) -> bool {
    let is_reported = |member: &SpecialMember| member.name == UNKNOWN && new.spec.unknown_member.is_none();
    let gone = old.spec.specials().filter(|member| counterpart(member, new).is_none() && !is_reported(member));
    let gone: Vec<_> = gone.collect();
    for SpecialMember { name, key, .. } in &gone {
        let place = if name == UNKNOWN { "unknown_member" } else { "special_members" };
        let help = "facts may point at it; keep that key under `special_members`, by any name";
        review.refuse(&[place], &format!("no special member has the key {} of `{name}`", key.0), help);
    }
    gone.is_empty()
}

/// Whether the stored row is `member`'s.
pub(super) fn is_its_row(old: &Table, member: &SpecialMember) -> String {
    format!("{} = {}", old.row_key.on("dim"), old.key_of(member, &old.row_key))
}

/// No member may have the key or the business key of a special one. An adopted table may have its row already.
pub(super) fn guard(old: &Table, new: &Table, rows: &mut Rows) {
    let stored_key = old.key.values("dim");
    let [named_before, named] = [old, new].map(|table| table.named_specials(&stored_key));
    for member in new.spec.specials() {
        let (name, is_its_row) = (&member.name, is_its_row(old, member));
        let has_its_name = named.iter().find(|(it, _)| it.key == member.key).map(|(_, test)| test);
        let had_it = |test: &&String| named_before.iter().any(|(it, own)| it.key == member.key && own == *test);
        if let Some(has_its_name) = has_its_name.filter(|test| !had_it(test)) {
            let cause = format!("a member has the business key of {name}");
            rows.stop_if_old(format!("{has_its_name} AND NOT ({is_its_row})"), "bad_value", &cause);
        }
        let could_be_given = new.strategy == KeyStrategy::Given || member.number() > Some(0);
        if counterpart(member, old).is_none() && could_be_given {
            let is_itself = has_its_name.cloned().unwrap_or_else(|| old.key.is_null("dim"));
            let durable = old.one(Role::DurableKey).map(|key| format!("{} = {}", key.on("dim"), member.key.0));
            let has_its_key = join([is_its_row].into_iter().chain(durable), " OR ");
            let is_other = format!("({has_its_key}) AND CASE WHEN {is_itself} THEN 0 ELSE 1 END = 1");
            rows.stop_if_old(is_other, "bad_value", &format!("a member has the key of {name}"));
        }
    }
}

/// Their rows take the spec's values in a new column, and wherever the spec changes one.
pub(super) fn restate(old: &Table, new: &Table, targets: &mut [Target]) {
    let values = |table: &Table, member: &SpecialMember| -> HashMap<String, String> {
        let value = |field: Field| {
            let value = member.value_of(field.column?)?;
            Some((field.name.to_owned(), table.sql.typed_constant(value, &field.data_type)))
        };
        table.spec.fields().into_iter().filter_map(value).collect()
    };
    let members = new.spec.specials().map(|member| {
        (is_its_row(old, member), counterpart(member, old).map(|before| values(old, before)), values(new, member))
    });
    let members: Vec<_> = members.collect();
    let is_stated = |role: Role| role == Role::BusinessKey || role.copies_latest() || role.is_attribute();
    let stated = new.columns.iter().zip(targets).filter(|((role, _), _)| is_stated(*role) && *role != Role::GivenKey);
    for (_, target) in stated {
        let arms = members.iter().filter_map(|(is_its_row, before, after)| {
            let value = after.get(&target.new.label);
            let is_restated = match (&target.old, before) {
                (None, _) => value.is_some() || (target.has_default && before.is_some()),
                (Some(old), Some(before)) => before.get(&old.label) != value || (target.has_default && value.is_none()),
                (Some(_), None) => false,
            };
            is_restated.then(|| format!("    WHEN {is_its_row} THEN {}\n", value.map_or("NULL", String::as_str)))
        });
        let arms = join(arms, "");
        if !arms.is_empty() {
            target.content = Content::FromOld(format!("CASE\n{arms}    ELSE {}\nEND", target.value(&new.sql, "dim")));
        }
    }
}
