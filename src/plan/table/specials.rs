//! A dimension's special members, as its queries tell them from the others.

use super::Table;
use crate::model::{Column, SpecialMember};
use crate::plan::column::Col;
use crate::plan::key::Key;
use crate::sql::join;

impl Table {
    /// A special member's key, as the surrogate key or the durable key `column` has it.
    pub fn key_of(&self, member: &SpecialMember, column: &Col) -> String {
        self.sql.constant(&member.key, &column.data_type)
    }

    /// What stands in such a column for a member that is not known.
    pub fn unknown_in(&self, column: &Col) -> String {
        self.key_of(self.spec.unknown_member.as_ref().unwrap_or(&SpecialMember::unknown()), column)
    }

    /// Whether the stored row is no special member's, if there are any.
    pub fn is_not_unknown(&self, alias: &str) -> Option<String> {
        let keys: Vec<_> = self.spec.specials().map(|member| self.key_of(member, &self.row_key)).collect();
        match keys.as_slice() {
            [] => None,
            [only] => Some(format!("{} <> {only}", self.row_key.on(alias))),
            _ => Some(format!("{} NOT IN ({})", self.row_key.on(alias), keys.join(", "))),
        }
    }

    /// Each special member that has a business key, and the test of whether `values` are that key.
    pub fn named_specials(&self, values: &[String]) -> Vec<(&SpecialMember, String)> {
        let (sql, parts) = (&*self.sql, &self.spec.business_key);
        let is_its_key = |member: &SpecialMember| {
            let is_its_part = |((part, column), value): ((&Column, &Col), &String)| match member.value_of(part) {
                Some(own) => {
                    [value.clone(), sql.constant(own, &part.data_type)].map(|it| Key::folded(column, it)).join(" = ")
                }
                None => format!("{value} IS NULL"),
            };
            join(parts.iter().zip(&self.key.columns).zip(values).map(is_its_part), " AND ")
        };
        self.spec.specials().filter(|it| it.is_named_by(parts)).map(|member| (member, is_its_key(member))).collect()
    }

    /// Whether several special members have NULL for their business key, which then does not tell them apart.
    pub fn has_nameless_twins(&self) -> bool {
        self.spec.specials().filter(|member| !member.is_named_by(&self.spec.business_key)).count() > 1
    }

    /// The PARTITION BY that keeps the stored rows of each member, or special member, together.
    pub fn stored_member(&self, alias: &str) -> String {
        let is_real = self.is_not_unknown(alias).filter(|_| self.has_nameless_twins());
        let special =
            is_real.map(|is_real| format!("CASE WHEN {is_real} THEN NULL ELSE {} END", self.row_key.on(alias)));
        join([self.key.member(alias)].into_iter().chain(special), ", ")
    }
}
