//! What must hold of a stored fact.

use serde::Serialize;

use crate::plan::fact_table::FactTable;
use crate::plan::lookup::Join;
use crate::plan::query::{Query, Selects, shape};
use crate::plan::relation::{Fragment, Relation, fragment};

#[derive(Serialize)]
struct FactChecks {
    table: Relation,
    label: String,
    lookups: Vec<StoredKey>,
}
shape!(FactChecks, "queries/fact_checks.sql");

/// A lookup, done again for the stored fact `fact`.
#[derive(Serialize)]
struct StoredKey {
    stored: String,
    join: Fragment,
    /// If the fact has all that the lookup reads.
    expected: Option<String>,
    is_in_dimension: Fragment,
    offender: String,
}

pub(crate) fn query(fact: &FactTable) -> Query {
    let stored_key = |join: &Join| {
        let stored = join.column.on("fact");
        let is_its_row = format!(" AS dim WHERE {} = {stored})", join.returned().on("dim"));
        StoredKey {
            join: join.clause("fact"),
            expected: join.repeats_exactly().then(|| join.found_or_unknown()),
            is_in_dimension: fragment!["EXISTS (SELECT 1 FROM ", join.table.relation(), is_its_row],
            offender: fact.key.text(&format!("{} of ", join.column.label), "fact"),
            stored,
        }
    };
    let (table, lookups) = (&fact.spec.name, fact.joins.iter().map(stored_key).collect());
    Selects::new(&fact.key, FactChecks { table: table.into(), label: fact.sql.label(table), lookups }).alone()
}
