//! The business key that `source.replaces` says a member had before.

use crate::model::Column;
use crate::plan::column::Col;
use crate::plan::table::Table;
use crate::sql::any_in_brackets;

/// A key part whose former value the source gives.
pub(super) struct FormerPart<'a> {
    /// Its place in the key.
    pub index: usize,
    pub part: &'a Column,
    pub column: &'a Col,
    pub from: &'a str,
    /// As it is staged, which is NULL unless it differs from the row's own.
    pub name: String,
}

pub(super) fn parts(table: &Table) -> impl Iterator<Item = FormerPart<'_>> {
    let parts = table.spec.business_key.iter().zip(&table.key.columns).enumerate();
    parts.filter_map(|(index, (part, column))| {
        let (_, from) = table.spec.source.replaces.iter().find(|(name, _)| *name == part.name)?;
        Some(FormerPart { index, part, column, from, name: name(index) })
    })
}

/// The staged name of the former value of the key's part at `index`.
pub(super) fn name(index: usize) -> String {
    format!("dimgen_former_{}", index + 1)
}

/// The former key of the row `src`, whole.
pub(super) fn values(table: &Table) -> Vec<String> {
    let mut values = table.key.values("src");
    for FormerPart { index, name, .. } in parts(table) {
        values.get_mut(index).into_iter().for_each(|own| *own = format!("COALESCE(src.{name}, {own})"));
    }
    values
}

/// Whether the row `src` names a former key that is not its own.
pub(super) fn is_replacing(table: &Table) -> String {
    any_in_brackets(parts(table).map(|former| format!("src.{} IS NOT NULL", former.name)))
}

/// Whether the staged row `alias` is of the member that `src` replaces.
pub(super) fn is_former(table: &Table, alias: &str) -> String {
    table.key.equals_matched(alias, values(table))
}
