//! The tables that a fact's spec defines.

use crate::plan::definition::Definition;
use crate::plan::fact_table::FactTable;
use crate::plan::fit::Fit;
use crate::plan::stamp::Stamp;

pub(crate) fn definitions(fact: &FactTable) -> Vec<Definition> {
    let (sql, spec) = (&*fact.sql, &fact.spec);
    let mut definition = Definition::new(sql, &spec.name, spec.description.as_deref());
    definition.key(&fact.key, true);
    fact.columns.iter().zip(&spec.columns).for_each(|(column, spec)| definition.column(sql, column, !spec.nullable));
    fact.joins.iter().for_each(|join| definition.column(sql, &join.column, true));
    definition.primary_key(sql, &fact.key.columns);
    (definition.stamp, definition.fit) = (Some(Stamp::of_fact(fact)), Fit::of_key(&fact.key));
    [definition].into_iter().chain(Definition::lock_table(sql, &spec.name)).collect()
}
