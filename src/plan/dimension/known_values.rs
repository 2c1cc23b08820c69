//! Within a tick, a NULL in a Type 1.5 column takes the latest value that the member's rows give.
//! Under splice, so does a marker.

use std::sync::Arc;

use serde::Serialize;

use crate::model::Role;
use crate::plan::query::{Cte, Selects, shape};
use crate::plan::relation::{CteName, Fragment, Relation};
use crate::plan::table::Table;

/// Over the rows `src`.
#[derive(Serialize)]
pub(super) struct KnownValues {
    pub rows: Relation,
    /// Their columns other than the key and the attributes.
    pub others: Vec<String>,
    pub latest_first: String,
    /// When the row with the latest value may not give it, and the join that this needs.
    pub withheld: Option<String>,
    pub join: Option<Fragment>,
}
shape!(KnownValues, "queries/known_values.sql");

/// Without splice, markers are resolved before.
pub(super) fn are_needed(table: &Table) -> bool {
    table.any(Role::ignores_null) || (table.spec.splices() && table.marked().next().is_some())
}

impl KnownValues {
    /// The same rows with those values, if the table has such a column.
    pub fn cte(self, table: &Arc<Table>, name: CteName, about: &str) -> Option<Cte> {
        let select = are_needed(table).then(|| Selects::new(table, self).alone().select)?;
        Some(Cte { name, comments: vec![about.into()], select })
    }
}
