//! A write as the whole rows that it leaves. dbt puts each in the place of the stored row with its key.

use serde::Serialize;

use super::target::Target;
use crate::lower::merge::Merge;
use crate::plan::query::{Query, Selects, Subject, shape};
use crate::plan::relation::{Fragment, Relation};
use crate::plan::write::{Assignment, Write};

#[derive(Serialize)]
struct Rows {
    #[serde(flatten)]
    merge: Merge,
    changes: Relation,
    updated: Option<Vec<Fragment>>,
    inserted: Option<Vec<Fragment>>,
    clauses: Vec<Fragment>,
}
shape!(Rows, "dbt/queries/rows.sql");

pub(crate) fn query(target: &Target, write: &Write) -> Query {
    let merge = Merge::new(write);
    let (updated, inserted) = (&merge.assignments, Assignment::listed(&merge.insert.assignments));
    let rows = Rows {
        updated: (!updated.is_empty()).then(|| target.select_list(updated, Some(merge.alias))),
        inserted: (!inserted.is_empty()).then(|| target.select_list(&inserted, None)),
        changes: write.stage.into(),
        clauses: merge.insert.clauses(),
        merge,
    };
    Selects::new(Subject::Nothing, rows).alone()
}
