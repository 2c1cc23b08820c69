//! `deletes.within`: the values for which the source is complete.

use std::sync::Arc;

use serde::Serialize;

use crate::plan::column::Col;
use crate::plan::key::Key;
use crate::plan::query::{Selects, shape};
use crate::plan::relation::{Fragment, Named, Relation, Stage, fragment, named};
use crate::plan::routine::Step;
use crate::plan::table::Table;
use crate::sql::join;

#[derive(Serialize)]
struct Scopes {
    values: Vec<Named>,
}
shape!(Scopes, "queries/scopes.sql");

/// Whether [`join_clause`] found nothing.
pub(super) const IS_OUTSIDE: &str = "dimgen_scope.dimgen_is_held IS NULL";

fn columns(table: &Table) -> impl Iterator<Item = &Col> {
    table.spec.complete_within().iter().filter_map(|name| table.named(name))
}

/// The form in which values are compared.
fn compared(table: &Table, column: &Col, alias: &str) -> String {
    table.sql.exact(&Key::folded(column, column.on(alias)), &column.data_type)
}

pub(super) fn step(table: &Arc<Table>) -> Option<Step> {
    let values: Vec<_> = columns(table).map(|column| named(&column.name, compared(table, column, "src"))).collect();
    let query = (!values.is_empty()).then(|| Selects::new(table, Scopes { values }).alone())?;
    Some(Step::derive(Stage::Scopes, "The values for which the source is complete.", query))
}

/// What pairs the stored version `dim` with its scope.
fn holds(table: &Table) -> Option<String> {
    let same = |column: &Col| {
        let (stored, held) = (compared(table, column, "dim"), format!("dimgen_scope.{}", column.name));
        table.sql.same_or_null(&stored, &held, &column.data_type)
    };
    Some(join(columns(table).map(same), " AND ")).filter(|holds| !holds.is_empty())
}

pub(super) fn join_clause(table: &Table) -> Option<Fragment> {
    Some(fragment!["LEFT JOIN ", Relation::from(Stage::Scopes), " AS dimgen_scope ON ", holds(table)?])
}

/// The conditions that the current row `dim` meets if its member's absence would delete it.
pub(super) fn is_deletable(table: &Table) -> Vec<Fragment> {
    let is_within = holds(table).map(|holds| {
        fragment!["EXISTS (SELECT 1 FROM ", Relation::from(Stage::Scopes), " AS dimgen_scope WHERE ", holds, ")"]
    });
    table.is_live("dim").into_iter().map(Fragment::from).chain(is_within).collect()
}
