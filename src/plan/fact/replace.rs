//! The stored facts that `replace_by` and `replace_all` take away.

use serde::Serialize;

use crate::model::{DataType, FactLoad};
use crate::plan::column::Col;
use crate::plan::fact_table::FactTable;
use crate::plan::query::{Selects, Subject, shape};
use crate::plan::relation::{Fragment, Relation, Stage, fragment};
use crate::plan::routine::Step;
use crate::plan::write::{Delete, Deleted};
use crate::sql::{any_in_brackets, join};

#[derive(Serialize)]
struct Replaced {
    table: Relation,
    filters: Vec<Fragment>,
}
shape!(Replaced, "queries/fact_replaced.sql");

/// Those of `replace_by`, or none.
pub(crate) fn columns(fact: &FactTable) -> Vec<&Col> {
    fact.spec.replaced_by().iter().filter_map(|name| fact.named(name)).collect()
}

/// Whether the stored `fact` has the values of `chg` in those columns.
pub(crate) fn is_shared(fact: &FactTable, null_is_a_value: bool) -> String {
    let sql = &*fact.sql;
    let is_same = |column: &Col| {
        let [stored, staged] = ["fact", "chg"].map(|alias| sql.exact(&column.on(alias), &column.data_type));
        if null_is_a_value && fact.may_be_null(column) {
            sql.same_or_null(&stored, &staged, &column.data_type)
        } else {
            format!("{stored} = {staged}")
        }
    };
    join(columns(fact).into_iter().map(is_same), " AND ")
}

/// No fact meets two of them. Those with a NULL are taken apart, so that an index can find the rest.
fn filters(fact: &FactTable) -> Vec<Fragment> {
    let columns = columns(fact);
    let occurs = |null_is_a_value| {
        let changes = Relation::from(Stage::Changes);
        fragment!["EXISTS (SELECT 1 FROM ", changes, " AS chg WHERE ", is_shared(fact, null_is_a_value), ")"]
    };
    let nullable = columns.iter().filter(|column| fact.may_be_null(column));
    let is_null: Vec<_> = nullable.map(|column| format!("{} IS NULL", column.on("fact"))).collect();
    let with_null = (!is_null.is_empty()).then(|| fragment![any_in_brackets(is_null), "\n    AND ", occurs(true)]);
    (!columns.is_empty()).then(|| occurs(false)).into_iter().chain(with_null).collect()
}

pub(super) fn delete(fact: &FactTable) -> Option<Delete> {
    let (comment, rows) = match &fact.spec.load {
        FactLoad::Merge | FactLoad::Append => return None,
        FactLoad::ReplaceAll => ("Delete every stored fact.".into(), Deleted::All),
        FactLoad::ReplaceBy(names) => (
            format!("Delete the stored facts whose {} the source has.", names.join(" and ")),
            Deleted::Sharing { columns: columns(fact).into_iter().cloned().collect(), filters: filters(fact) },
        ),
    };
    Some(Delete { comment, rows })
}

/// The step that counts them, and the figure for the report.
pub(super) fn count(fact: &FactTable) -> Option<(Step, Fragment)> {
    delete(fact)?;
    let query = Selects::new(Subject::Nothing, Replaced { table: fact.relation(), filters: filters(fact) }).alone();
    let step = Step::derive(Stage::Replaced, "Count the stored facts that these replace.", query);
    Some((step, total(fact, Stage::Replaced)))
}

/// The sum of a stage's `dimgen_facts`.
pub(super) fn total(fact: &FactTable, stage: Stage) -> Fragment {
    let sum = fact.sql.cast("COALESCE(SUM(dimgen_facts), 0)", &DataType::BigInt);
    fragment!["(SELECT ", sum, " FROM ", Relation::from(stage), ")"]
}
