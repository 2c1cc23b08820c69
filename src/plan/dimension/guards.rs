//! The guards of a dimension.

use std::sync::Arc;

use serde::Serialize;

use super::{compare, rows};
use crate::model::{DataType, DeleteSignal, Grain, Late, Role, SourceColumn};
use crate::plan::action::Action;
use crate::plan::guard::{DeleteLimit, Guard, LateRows};
use crate::plan::query::{Selects, shape};
use crate::plan::relation::Stage;
use crate::plan::routine::Step;
use crate::plan::table::Table;
use crate::sql::{any, join};

const DISTANT_YEAR: i16 = 2200;

#[derive(Serialize)]
struct Skipped {
    late: LateRows,
}
shape!(Skipped, "queries/skipped.sql");

/// The guard, and the late rows that it lets pass. `judged` is the stage that has each row's action.
pub(super) fn steps(table: &Arc<Table>, judged: Stage) -> Vec<Step> {
    let spec = &table.spec;
    let has_delete_rows = spec.delete_column().is_some();
    let mut values: Vec<_> = table.all(Role::is_attribute).map(|it| (it.name.as_str(), &it.data_type)).collect();
    values.extend(spec.reason_source().map(|_| ("reason", &DataType::String(None))));
    values.extend(has_delete_rows.then_some(("is_delete", &DataType::Int)));
    let has_problems = rows::source(table).has_problems();
    let mut guard = Guard::new(table.into(), table.wording(), &table.key, &rows::dating(table), &values, has_problems);
    check_dates(table, &mut guard);
    check_order(table, &mut guard);

    // Of two rows that disagree, one differs from what is stored. So if all is compared, only the changes need a look.
    let has_more_than_values = spec.is_feed() || has_delete_rows || spec.reason_source().is_some();
    let may_ignore_a_value = table.any(|role| role.is_attribute() && !role.takes_every_value());
    if let Some(duplicates) = guard.duplicates.as_mut().filter(|_| !has_more_than_values && !may_ignore_a_value) {
        duplicates.suspects = Some(judged.into());
    }
    if compare::reads_source_in_place(table) {
        guard.judge_written(judged);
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

fn check_dates(table: &Table, guard: &mut Guard) {
    let (spec, wording, change_date) = (&table.spec, table.wording(), &table.sql.guarded_date(&table.change_date));
    let is_bounded = !spec.source.allow_future;
    // The guards against the future keep any date from a distant open end.
    let open_end = spec.dates().filter(|dates| dates.valid_to.is_some()).and_then(|dates| dates.open_end);
    let open_end = open_end.filter(|end| !is_bounded || end.year() < DISTANT_YEAR);
    let outside_history = |date: &str, label: &str| {
        let past = |end| (format!("{date} >= {}", table.moment(end)), format!("{label} is at or past the open end"));
        let start = table.fixed_starts().into_iter().max();
        let before =
            start.map(|it| (format!("{date} < {}", table.moment(it)), format!("{label} is before {}", it.date())));
        open_end.map(past).into_iter().chain(before).map(|(condition, cause)| wording.bad_value(condition, &cause))
    };

    if is_bounded {
        guard.refuse_far_future(wording, change_date, &spec.time_zone);
    }
    if spec.source.effective_at.is_none() || spec.deletes_when_absent() {
        guard.change_date.extend(outside_history(change_date, "the change date"));
    }
    let Some(SourceColumn { name, .. }) = &spec.source.effective_at else { return };
    guard.row_dates.extend(outside_history("tick", name));
    if is_bounded {
        let condition = format!("tick > {}", table.sql.add_days(change_date, 1, spec.grain));
        guard.row_dates.push(wording.bad_value(condition, &format!("{name} is more than a day after the change date")));
    }
}

fn check_order(table: &Table, guard: &mut Guard) {
    let (spec, bad_value) = (&table.spec, |cause: &str| table.wording().problem("bad_value", cause));
    let mixed = spec.source.effective_at.as_ref().filter(|_| rows::may_lack_offsets(table));
    guard.mixed_offsets = mixed.map(|column| bad_value(&format!("{} has an offset in only some rows", column.name)));
    guard.runs_backwards = (rows::has_instants(table) && spec.grain == Grain::Timestamp)
        .then(|| bad_value("clocks go back, so versions would run backwards"));
}

fn delete_limit(table: &Table, judged: Stage) -> Option<DeleteLimit> {
    let DeleteSignal::Absent { max_percent, .. } = table.spec.deletes.as_ref()?.signal else { return None };
    let cause = max_percent.map_or("the source is empty, which would mean a delete".into(), |percent| {
        format!("more than {percent}% of the members would be deleted, as")
    });
    let in_time = if table.spec.is_feed() { Action::Apply.is() } else { Action::Late.is_not() };
    Some(DeleteLimit {
        problem: table.wording().problem("too_many_deletes", &cause),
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
        problem: table.wording().problem("late_change", "an earlier date contradicts the history"),
        judged: judged.into(),
        versions: table.dated_rows(table.relation()),
        row_date: match (spec.is_feed(), skips_late_rows(table)) {
            (true, _) => "chg.tick".into(),
            (false, true) => table.change_date.clone(),
            (false, false) => table.sql.guarded_date(&table.change_date),
        },
        contradicts: any(table.version_differs("chg", "dim").into_iter().chain(table.becomes_known("chg"))),
        excuses_delete: join([table.lasts_one_tick("dim")].into_iter().chain(is_backdated), " OR "),
    })
}
