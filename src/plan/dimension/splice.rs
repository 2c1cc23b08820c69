//! `late: splice`: keep every row in the side table, and replay each member from there.

use std::sync::Arc;

use serde::Serialize;

use super::events::Rows;
use super::side_table::SideTable;
use super::timeline;
use super::versions::States;
use crate::model::{BEGINNING, DataType, Role};
use crate::plan::column::{Col, aliased};
use crate::plan::query::{Selects, shape};
use crate::plan::relation::{CteName, Relation, Stage};
use crate::plan::routine::Step;
use crate::plan::table::Table;
use crate::plan::write::{Assignment, Change, Insert, Update, Write};
use crate::sql::{any_in_brackets, join};

#[derive(Serialize)]
struct RowsToKeep {
    side_table: Relation,
    rows: Rows,
    copies: Vec<Copied>,
    same_slot: String,
    is_slot_free: String,
    is_not_earlier: String,
    differs: String,
}
shape!(RowsToKeep, "queries/rows_to_keep.sql");

/// A row that stands for a stored version which was loaded without splice.
#[derive(Serialize)]
struct Copied {
    comment: &'static str,
    row: Vec<String>,
    condition: String,
}

/// The side table is `seen`.
#[derive(Serialize)]
struct Replay {
    side_table: Relation,
    columns: Vec<String>,
    tick: String,
    is_delete: String,
    is_copy: String,
    latest_first: String,
}
shape!(Replay, "queries/replay.sql");

pub(super) fn keep_rows(table: &Arc<Table>) -> [Step; 2] {
    let (sql, side) = (&*table.sql, SideTable::new(table));
    let slot = side.slot().map(|column| format!("{} = {}", column.on("seen"), column.on("chg")));
    let same_slot = join([table.key.same("seen", "chg")].into_iter().chain(slot), "\n    AND ");
    let [at, seen_at] = ["chg", "seen"].map(|alias| side.effective_at.on(alias));
    let is_not_earlier = match &side.order {
        Some(order) => {
            let seen = sql.sorted(&order.on("seen"), &order.data_type);
            format!("({at} > {seen_at} OR ({at} = {seen_at} AND {} >= {seen}))", order.on("chg"))
        }
        None => format!("{at} >= {seen_at}"),
    };
    let rows = RowsToKeep {
        side_table: (&side.name).into(),
        rows: Rows::new(table),
        copies: copies(table, &side),
        same_slot: same_slot.clone(),
        is_slot_free: format!("{} IS NULL", side.tick.on("seen")),
        is_not_earlier,
        differs: any_in_brackets(side.content(table).map(|column| column.differs("chg", "seen", sql))),
    };
    let rows = Selects::new(table, rows);
    let arrivals = rows.cte(CteName::Arrivals).about("The batch, and copies of those versions.");
    let query = rows.after([rows.cte(CteName::Unseen), arrivals, rows.cte(CteName::Ranked)]);

    let is_replacing = "chg.action = 'replace'".to_owned();
    let replace = Update {
        comment: "In the side table, a later row takes the place of the one kept for its tick.".into(),
        assignments: side.content(table).map(Assignment::staged).collect(),
        on: same_slot.clone(),
        conditions: vec![is_replacing.clone()],
        differences: Vec::new(),
    };
    let columns = table.key.columns.iter().chain(side.slot()).chain(side.values(table));
    let add = Insert {
        comment: "Keep the rows of other ticks too.".into(),
        assignments: columns.map(Assignment::staged).collect(),
        condition: Some("chg.action = 'new'".into()),
        ..Insert::default()
    };
    let write = Write {
        table: side.name.clone(),
        alias: "seen",
        stage: Stage::RowsToKeep,
        on: vec![same_slot],
        updating: Some(is_replacing),
        changes: vec![Change::Update(replace), Change::Insert(add)],
    };
    [Step::derive(Stage::RowsToKeep, "The rows that the side table lacks.", query), Step::Write(write)]
}

pub(super) fn states(table: &Arc<Table>) -> States {
    let (sql, spec, side) = (&*table.sql, &table.spec, SideTable::new(table));
    let order = side.order.as_ref().map(|order| sql.sorted(&order.on("seen"), &order.data_type) + " DESC");
    let latest_first = [side.effective_at.on("seen") + " DESC", side.is_copy.on("seen")].into_iter().chain(order);
    let stated = table.key.columns.iter().chain(table.all(Role::is_attribute)).chain(&side.reason).chain([&side.tick]);
    let read = stated
        .chain(table.has(Role::LastSeen).then_some(&side.effective_at))
        .chain(spec.deletes.as_ref().map(|_| &side.is_delete));
    let [tick, is_delete, is_copy] = side.slot().map(|column| column.on("seen"));
    let replay = Replay {
        side_table: (&side.name).into(),
        columns: read.map(|column| aliased(column.on("seen"), "seen", &column.name)).collect(),
        tick,
        is_delete,
        is_copy,
        latest_first: join(latest_first, ", "),
    };
    let replay = Selects::new(table, replay);

    let delete = if spec.deletes.is_some() { ", and a delete that follows it" } else { "" };
    let mut replayed =
        replay.cte(CteName::Replayed).about(format!("A member's states: the last row of each tick{delete}."));
    let backdated = replay.cte(CteName::Timeline).about("The first row also stands for the time before it (phase 0).");
    if !spec.backdates() {
        replayed.name = CteName::Timeline;
    }
    let phase = spec.backdates().then_some("phase");
    let own = [spec.history.as_ref().map(|_| "must_start"), phase].into_iter().flatten().map(String::from);
    // A row and a delete can share a tick.
    let order = [phase, Some("tick"), spec.deletes.as_ref().map(|_| "is_delete")];
    States {
        ctes: [replay.cte(CteName::Kept), replayed].into_iter().chain(spec.backdates().then_some(backdated)).collect(),
        order: join(order.into_iter().flatten().map(String::from), ", "),
        bookkeeping: timeline::bookkeeping(table).into_iter().map(|field| field.name).chain(own).collect(),
        deletes_lack_values: spec.deletes.is_some(),
        keeps_reason: table.keeps_reason(),
    }
}

fn copies(table: &Table, side: &SideTable) -> Vec<Copied> {
    let (sql, spec) = (&*table.sql, &table.spec);
    let copy = |comment, [tick, at]: [String; 2], is_delete: bool, conditions: Vec<String>| {
        let reason = side.reason.as_ref().and(table.one(Role::ChangeReason));
        // As in the source, a delete states no values.
        let value = |column: &Col| if is_delete { column.null.clone() } else { column.like_staged("dim", sql) };
        let mut row: Vec<_> = table.all(Role::is_attribute).chain(reason).map(value).collect();
        row.extend(table.all(Role::remembers_shift).map(|column| column.like_staged("dim", sql)));
        row.extend(side.order.as_ref().map(|order| sql.sorted(&order.null, &order.data_type)));
        // Unnamed, a cast that changes nothing becomes a second column of one name, and Spark's optimiser fails.
        row.extend([format!("{tick} AS tick"), format!("{at} AS effective_at"), u8::from(is_delete).to_string()]);
        Copied { comment, row, condition: join(conditions, "\n    AND ") }
    };
    let at_tick = |tick: String| [tick.clone(), sql.cast(&tick, &DataType::Timestamp)];
    let last_seen = table.one(Role::LastSeen).map(|column| [sql.cut(&column.on("dim"), spec.grain), column.on("dim")]);
    let start = table.one(Role::ValidFrom).map(|column| at_tick(column.on("dim"))).or(last_seen.clone());
    // Without history or last_seen, nothing says when the stored values were true: they come before every row.
    let start = start.unwrap_or_else(|| at_tick(table.moment(BEGINNING)));

    let mut copies = vec![copy("Each version, at its start.", start.clone(), false, Vec::new())];
    let [is_live, is_flagged] = [false, true].map(|is_set| table.flag_is(Role::DeletedFlag, "dim", is_set));
    let confirmed = last_seen.filter(|_| spec.history.is_some()).map(|at| (table.covers("dim", &at[0]), at));
    if let Some((is_within, at)) = confirmed.clone() {
        let conditions = [is_within].into_iter().chain(is_live).collect();
        copies.push(copy("And when it was last confirmed.", at, false, conditions));
    }
    if let Some(is_flagged) = is_flagged {
        copies.push(copy("A flagged version is also a delete.", start, true, vec![is_flagged.clone()]));
        if let Some((is_within, at)) = confirmed {
            copies.push(copy("And so was its last confirmation.", at, true, vec![is_within, is_flagged]));
        }
    }
    if let Some(is_closed) = table.is_deleted("dim").filter(|_| spec.deletes_leave_gaps()) {
        let (valid_to, touching) = (table.at(Role::ValidTo, "dim"), table.valid_to_before("dim.dimgen_next"));
        let is_gap = format!("(dim.dimgen_next IS NULL OR {valid_to} < {touching})");
        // SQL Server may work a value out before it filters, and has no day after the open end.
        let end = format!("CASE WHEN {is_closed} THEN {} END", table.end_tick("dim"));
        copies.push(copy("A gap is a delete.", at_tick(end), true, vec![is_closed, is_gap]));
    }
    copies
}
