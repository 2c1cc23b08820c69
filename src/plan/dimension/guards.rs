//! The guards of a dimension.

use std::sync::Arc;

use serde::Serialize;

use crate::model::{DataType, DeleteSignal, Late, Role};
use crate::plan::action::Action;
use crate::plan::guard::{DeleteLimit, Guard, LateRows, exactly};
use crate::plan::query::{Selects, shape};
use crate::plan::relation::Stage;
use crate::plan::routine::Step;
use crate::plan::source;
use crate::plan::table::Table;
use crate::sql::{any, join};

#[derive(Serialize)]
struct Skipped {
    late: LateRows,
}
shape!(Skipped, "queries/skipped.sql");

/// The guard, and the late rows that it lets pass. `judged` is the stage that has each row's action.
pub(super) fn steps(table: &Arc<Table>, judged: Stage) -> Vec<Step> {
    let (sql, spec) = (&*table.sql, &table.spec);
    let has_delete_rows = spec.delete_column().is_some();
    let mut values: Vec<_> =
        table.all(Role::is_attribute).map(|column| exactly(sql, &column.name, &column.data_type)).collect();
    values.extend(spec.reason_source().map(|_| exactly(sql, "reason", &DataType::String(None))));
    values.extend(has_delete_rows.then(|| "is_delete".to_owned()));
    let mut guard = Guard::new(table.into(), &spec.name, &table.key, &source::dating(table), values);
    check_values(table, &mut guard);

    // A faulty row differs from every stored one. So where all of a row is compared, only the changes need a look.
    let has_more_than_values = spec.is_feed() || has_delete_rows || spec.reason_source().is_some();
    let may_ignore_a_value = table.any(|role| role.is_attribute() && !role.takes_every_value());
    let is_all_compared = !has_more_than_values && !may_ignore_a_value;
    guard.suspects = is_all_compared.then_some(judged.into());
    if is_all_compared && spec.deletes.is_none() {
        guard.checked = judged.into();
    }
    guard.delete_limit = delete_limit(table, judged);
    *(if skips_late_rows(table) { &mut guard.skipped } else { &mut guard.late }) = late_rows(table, judged);

    let skipped = guard.skipped.clone().map(|late| {
        let query = Selects::new(table, Skipped { late }).alone();
        Step::derive(Stage::Skipped, "The members with a late row to pass over.", query)
    });
    [Step::Guard(guard.into())].into_iter().chain(skipped).collect()
}

pub(super) fn skips_late_rows(table: &Table) -> bool {
    table.spec.late == Late::Skip && table.spec.dates().is_some()
}

fn check_values(table: &Table, guard: &mut Guard) {
    let (sql, spec, change_date) = (&*table.sql, &table.spec, &table.change_date);
    table.key.columns.iter().for_each(|column| guard.check_column(sql, column, None));
    let unless_delete = if spec.delete_column().is_some() { " AND src.is_delete = 0" } else { "" };
    for (column, attribute) in table.all(Role::is_attribute).zip(&spec.attributes) {
        guard.check_column(sql, column, (!attribute.column.nullable).then_some(unless_delete));
    }
    for (name, column) in [("effective_at", &spec.source.effective_at), ("row_order", &spec.source.order_by)] {
        if let Some(column) = column {
            guard.refuse(sql, format!("src.{name} IS NULL"), &format!("{} is NULL", column.name));
        }
    }

    let row_date = spec.source.effective_at.as_ref().map(|column| ("src.tick", column.name.as_str()));
    let load_date =
        (row_date.is_none() || spec.deletes_when_absent()).then_some((change_date.as_str(), "the change date"));
    for (date, label) in row_date.into_iter().chain(load_date) {
        if let Some(end) = spec.dates().filter(|dates| dates.valid_to.is_some()).and_then(|dates| dates.open_end) {
            let cause = format!("{label} is at or past the open end");
            guard.refuse(sql, format!("{date} >= {}", table.moment(end)), &cause);
        }
        if let Some(start) = table.fixed_starts().into_iter().max() {
            let cause = format!("{label} is before {}", start.date());
            guard.refuse(sql, format!("{date} < {}", table.moment(start)), &cause);
        }
    }
    if let Some((date, label)) = row_date.filter(|_| !spec.source.allow_future) {
        let condition = format!("{date} > {}", sql.add_days(change_date, 1, spec.grain));
        guard.refuse(sql, condition, &format!("{label} is more than a day after the change date"));
    }
}

fn delete_limit(table: &Table, judged: Stage) -> Option<DeleteLimit> {
    let DeleteSignal::Absent { max_percent } = table.spec.deletes.as_ref()?.signal else { return None };
    let cause = max_percent.map_or("the source is empty, which would mean a delete".into(), |percent| {
        format!("more than {percent}% of the members would be deleted, one of those deletes being")
    });
    let in_time = if table.spec.is_feed() { Action::Apply.is() } else { Action::Late.is_not() };
    Some(DeleteLimit {
        cause: table.sql.text(&cause),
        percent: max_percent.map(|percent| percent.to_string()),
        judged: judged.into(),
        is_deleting: format!("is_delete = 1 AND {in_time}"),
        members: table.current_rows(),
        is_live: table.is_live("dim"),
    })
}

/// `None` if no row can be late.
fn late_rows(table: &Table, judged: Stage) -> Option<LateRows> {
    let spec = &table.spec;
    spec.dates().filter(|_| !spec.splices())?;
    let start = table.at(Role::ValidFrom, "dim");
    let is_backdated = table.fixed_starts().into_iter().map(|fixed| format!("{start} = {}", table.moment(fixed)));
    Some(LateRows {
        judged: judged.into(),
        versions: table.dated_rows(table.relation()),
        row_date: if spec.is_feed() { "chg.tick".into() } else { table.change_date.clone() },
        contradicts: any(table.version_differs("chg", "dim").into_iter().chain(table.becomes_known("chg"))),
        excuses_delete: join([table.lasts_one_tick("dim")].into_iter().chain(is_backdated), " OR "),
    })
}
