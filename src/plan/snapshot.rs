//! The comparison of an undated source, which has one row for each member.

use std::sync::Arc;

use minijinja::{Value, context};

use super::column::Col;
use super::steps::{Steps, change_date};
use super::table::Table;
use crate::model::{DataType, Role};
use crate::sql::{any, join};

/// Adds the stage `what`, and returns its name.
pub(super) fn compare(table: &Arc<Table>, steps: &mut Steps, what: &str) -> String {
    let (sql, spec) = (&*table.sql, &table.spec);
    let (absent, gaps) = (spec.deletes_when_absent(), table.may_lack_current());
    if gaps {
        steps.stage(
            "returned",
            "The last version of each member that is back after a delete.",
            "stages/gone.sql",
            context! { is_latest => table.is_latest("dim", "their_versions") },
        );
    }
    let is_delete = spec.deletes.as_ref().map(|_| {
        if absent { format!("{} IS NULL", table.at(Role::BusinessKey, "src")) } else { "src.is_delete = 1".into() }
    });
    let is_late = table.is_before_latest(&change_date(sql, &spec.name), None);
    let is_first = table.is_first("dim");
    let cannot_be_deleted: Vec<_> = if absent {
        [Role::InferredFlag, Role::DeletedFlag].iter().filter_map(|role| table.flag_is(*role, "dim", true)).collect()
    } else {
        is_delete.iter().map(|_| is_first.clone()).collect()
    };

    // A FULL JOIN, or one that also finds closed versions, must pick its rows of the dimension beforehand.
    let filter = [table.is_current("dim"), table.is_not_unknown("dim").filter(|_| absent)];
    let filter: Vec<_> = filter.into_iter().flatten().collect();
    let (latest_filter, join_filter) = if absent || gaps { (filter, Vec::new()) } else { (Vec::new(), filter) };

    let overwritten = table.all(&[Role::Type1, Role::Type1Current, Role::Type3]);
    let overwrites = overwritten.map(|column| column.differs("src", "dim", sql)).chain(table.becomes_known("src"));
    let starts_afresh = join([is_first.clone()].into_iter().chain(is_late.clone()), " OR ");
    let mut columns = table.columns.iter().map(|(_, column)| &column.data_type);
    let values = context! {
        is_delete => is_delete.clone(),
        is_late,
        starts_afresh => starts_afresh.as_str(),
        cannot_be_deleted => (!cannot_be_deleted.is_empty()).then(|| format!("({})", cannot_be_deleted.join(" OR "))),
        latest_filter => latest_filter.join(" AND "),
        joined_on => join([table.key.same("dim", "src")].into_iter().chain(join_filter), " AND "),
        overwrites => any(overwrites),
        overwrites_nothing => join([starts_afresh.clone()].into_iter().chain(is_delete), " OR "),
        moves => moves(table),
        is_sorted => sql.can().sorted_changes,
        carries_date => !sql.can().transactions && spec.dates().is_some(),
        // DISTINCT cannot choose a spelling, and some native types have no equality.
        numbers_copies => table.key.ignores_case() || columns.any(|data_type| matches!(data_type, DataType::Native(_))),
    };
    steps.stage(
        what,
        "Compare once: each member that changes gets one row, with its action.",
        "stages/compare.sql",
        values,
    )
}

/// Whether a Type 3 column's stored value moves to `previous`.
fn moves(table: &Arc<Table>) -> Value {
    let spec = &table.spec;
    let is_stated = spec.deletes.as_ref().map(|_| {
        if spec.deletes_when_absent() {
            format!("{} IS NOT NULL", table.at(Role::BusinessKey, "src"))
        } else {
            "src.is_delete = 0".into()
        }
    });
    let is_stored = table.flag_is(Role::InferredFlag, "dim", false);
    let is_stored = is_stored.unwrap_or_else(|| format!("{} IS NOT NULL", table.surrogate_key.on("dim")));
    let (before, sql) = (join([is_stored].into_iter().chain(is_stated), " AND "), table.sql.clone());
    Value::from_function(move |column: &Value| {
        Col::from_value(column).map(|column| format!("{before} AND {}", column.differs("src", "dim", &sql)))
    })
}
