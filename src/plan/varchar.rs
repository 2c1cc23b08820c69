//! `physical.varchar`: which of a table's strings are stored in a code page.

use std::collections::HashSet;

use super::column::Col;
use super::fact_table::FactTable;
use super::table::Table;
use crate::model::{Field, Role};

/// A column that follows another goes with that one. Reasons and run ids are not guarded, so they stay as they are.
/// A lookup has the type of the key that it finds.
pub(crate) fn of_dimension(table: &Table) -> Vec<&Col> {
    let design = table.spec.physical.in_dialect(table.sql.dialect);
    if !design.asked.contains("varchar") {
        return Vec::new();
    }
    let lookups: HashSet<_> = table.spec.lookups().map(|lookup| lookup.name.as_str()).collect();
    let is_chosen = |field: &Field| {
        let name = field.column.map_or(field.name, |column| &column.name);
        design.varchar.has(name)
            && !lookups.contains(name)
            && field.role != Role::ChangeReason
            && !field.role.is_audit()
    };
    let columns = table.spec.fields().into_iter().zip(table.all(|_| true));
    columns.filter(|(field, column)| column.is_string() && is_chosen(field)).map(|(_, column)| column).collect()
}

pub(crate) fn of_fact(fact: &FactTable) -> Vec<&Col> {
    let chosen = &fact.spec.physical.in_dialect(fact.sql.dialect).varchar;
    fact.read().filter(|column| column.is_string() && chosen.has(&column.label)).collect()
}

pub(crate) fn holds(table: &Table, column: &Col) -> bool {
    of_dimension(table).iter().any(|it| it.label == column.label)
}
