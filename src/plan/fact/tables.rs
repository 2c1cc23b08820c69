//! The tables that a fact's spec defines.

use super::replace;
use crate::plan::definition::{Definition, IndexPlan, Numbering};
use crate::plan::fact_table::FactTable;
use crate::plan::fit::Fit;
use crate::plan::key::Key;
use crate::plan::physical;
use crate::plan::stamp::Stamp;

pub(crate) fn definitions(fact: &FactTable) -> Vec<Definition> {
    let (sql, spec) = (&*fact.sql, &fact.spec);
    let mut definition = Definition::new(sql, &spec.name, spec.description.as_deref());
    let numbered_by = Numbering::of(fact.strategy);
    fact.surrogate_key.iter().for_each(|key| definition.surrogate_key(sql, key, numbered_by));
    fact.read_key.iter().for_each(|part| definition.add_key_part(sql, part, !part.is_nullable));
    fact.columns.iter().zip(&spec.columns).for_each(|(column, spec)| definition.column(sql, column, !spec.nullable));
    fact.joins.iter().for_each(|join| definition.column(sql, &join.column, !fact.may_be_null(&join.column)));
    fact.audit.iter().for_each(|(_, column)| definition.column(sql, column, false));

    if spec.has_key() && (fact.surrogate_key.is_some() || fact.key.columns.iter().any(|part| part.is_nullable)) {
        definition.index(&fact.key, IndexPlan { what: "key", unique: true, ..IndexPlan::default() });
    } else if spec.has_key() {
        definition.primary_key(sql, &fact.key.columns);
    }
    if !spec.key_parts.starts_with(spec.replaced_by()) {
        let replaced = Key { sql: fact.sql.clone(), columns: replace::columns(fact).into_iter().cloned().collect() };
        definition.index(&replaced, IndexPlan { what: "replaced", ..IndexPlan::default() });
    }
    let read_key = Key { sql: fact.sql.clone(), columns: fact.read_key.clone() };
    physical::of_fact(fact, &mut definition);
    (definition.stamp, definition.fit) = (Some(Stamp::of_fact(fact)), Fit::of_key(&read_key));
    [definition].into_iter().chain(Definition::lock_table(sql, &spec.name)).collect()
}
