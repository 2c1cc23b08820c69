//! The tables that a dimension's spec defines.

use super::side_table::SideTable;
use super::writes;
use crate::model::{KeyStrategy, Role};
use crate::plan::definition::{Definition, IndexPlan, Numbering};
use crate::plan::fit::Fit;
use crate::plan::stamp::Stamp;
use crate::plan::table::Table;
use crate::plan::write::Assignment;

pub(crate) const KEY_STORE_DESCRIPTION: &str = "One durable key for each business key.";

pub(crate) fn definitions(table: &Table) -> Vec<Definition> {
    let (sql, spec) = (&*table.sql, &table.spec);
    let mut tables = Vec::new();
    if let Some((store, number)) = spec.key_store().zip(table.one(Role::DurableKey)) {
        let mut definition = Definition::new(sql, store, Some(KEY_STORE_DESCRIPTION));
        definition.surrogate_key(sql, number, None);
        definition.key(&table.key, true);
        definition.index(&table.key, IndexPlan { what: "key", unique: true, ..IndexPlan::default() });
        tables.extend([definition].into_iter().chain(Definition::lock_table(sql, store)));
    }
    tables.push(dimension(table));
    if spec.splices() {
        let side = SideTable::new(table);
        let mut definition = Definition::new(sql, &side.name, Some(SideTable::DESCRIPTION));
        definition.key(&table.key, true);
        side.slot().into_iter().for_each(|column| definition.column(sql, column, true));
        side.values(table).for_each(|column| definition.column(sql, column, false));
        let index = IndexPlan { what: "key", unique: true, after_key: side.slot().into(), ..IndexPlan::default() };
        definition.index(&table.key, index);
        tables.push(definition);
    }
    tables.extend(Definition::lock_table(sql, &spec.name));
    tables
}

fn dimension(table: &Table) -> Definition {
    let (sql, spec) = (&*table.sql, &table.spec);
    let mut definition = Definition::new(sql, &spec.name, spec.description.as_deref());
    let numbered_by = match table.strategy {
        KeyStrategy::Identity => Some(Numbering::Identity),
        KeyStrategy::Sequence => Some(Numbering::Sequence),
        KeyStrategy::MaxPlusOne | KeyStrategy::Hash | KeyStrategy::Given | KeyStrategy::NoKey => None,
    };
    definition.surrogate_key(sql, &table.row_key, numbered_by);
    table.one(Role::DurableKey).into_iter().for_each(|column| definition.column(sql, column, true));
    definition.key(&table.key, spec.unknown_member.is_none());

    let has_blank_rows = spec.unknown_member.is_some() || spec.inferred.is_some();
    let mut attributes = spec.attributes.iter();
    for (role, column) in &table.columns {
        let required = match role {
            Role::SurrogateKey | Role::DurableKey | Role::BusinessKey => continue,
            Role::ValidFrom | Role::Version | Role::CurrentFlag | Role::DeletedFlag | Role::InferredFlag => true,
            Role::ValidTo => spec.dates().is_some_and(|dates| dates.open_end.is_some()),
            _ => role.is_attribute() && attributes.next().is_some_and(|it| !it.column.nullable) && !has_blank_rows,
        };
        let open_end = spec.dates().and_then(|dates| dates.open_end).filter(|_| *role == Role::ValidTo);
        match open_end.and_then(|end| sql.finer_type(end)) {
            Some(finer) => definition.column_as(sql, column, finer, required),
            None => definition.column(sql, column, required),
        }
    }
    definition.is_overwritten = writes::can_overwrite(table) || table.has(Role::Type6) || table.has(Role::LastSeen);
    definition.partition = table.one(Role::CurrentFlag).map(|flag| flag.stored.clone());

    if let filter @ Some(_) = table.current_filter() {
        definition.index(&table.key, IndexPlan { what: "current", unique: true, filter, ..IndexPlan::default() });
    }
    let index = match table.version_order() {
        Some(order) => {
            let include = table.one(Role::ValidTo).into_iter().chain([&table.row_key]).collect();
            IndexPlan { what: "version", unique: true, after_key: vec![order], include, filter: None }
        }
        None => IndexPlan { what: "key", unique: spec.history.is_none(), ..IndexPlan::default() },
    };
    definition.index(&table.key, index);

    if spec.unknown_member.is_some() {
        definition.first_row = Assignment::listed(&writes::unknown_member(table));
        definition.is_first_row = Some(format!("{} = {}", table.row_key.stored, table.unknown_key()));
    }
    (definition.stamp, definition.fit) = (Some(Stamp::of_dimension(table)), Fit::of_dimension(table));
    definition
}
