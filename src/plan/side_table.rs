//! The rows seen, which `late: splice` keeps in `TABLE_seen`.

use std::sync::Arc;

use minijinja::{Value, context};

use super::column::{Col, Namer, Names};
use super::steps::{Assignment, Insert, Statement, Steps, Update, Write};
use super::table::Table;
use super::{feed, source};
use crate::model::{BEGINNING, DataType, Role, TableName};
use crate::sql::{any_in_brackets, join};

/// One row for each member, tick and kind: row or delete, from the source or copied from a stored version.
pub(crate) struct SideTable {
    pub name: TableName,
    tick: Col,
    is_delete: Col,
    is_copy: Col,
    effective_at: Col,
    pub order: Option<Col>,
    reason: Option<Col>,
}

impl SideTable {
    pub fn new(table: &Table) -> Self {
        let (sql, spec) = (&*table.sql, &table.spec);
        let column = |staged: &str, stored: &str, data_type: &DataType| {
            let mut label = format!("seen_{stored}");
            while table.columns.iter().any(|(_, column)| column.label.eq_ignore_ascii_case(&label)) {
                label.push('_');
            }
            Col::from(Names { name: staged.into(), ..Namer::new(sql).names(&label, data_type) })
        };
        Self {
            name: sql.beside(&spec.name, "", "_seen"),
            tick: column("tick", "tick", &spec.grain.data_type()),
            is_delete: column("is_delete", "delete", &DataType::Int),
            is_copy: column("is_copy", "copy", &DataType::Int),
            effective_at: column("effective_at", "at", &DataType::Timestamp),
            order: source::order_type(table).map(|data_type| column("row_order", "order", &data_type)),
            reason: spec.reason_source().map(|_| column("reason", "reason", &DataType::String(None))),
        }
    }

    /// With the business key, the table's own key.
    pub fn slot(&self) -> [&Col; 3] {
        [&self.tick, &self.is_delete, &self.is_copy]
    }

    /// What a later row in the slot replaces.
    fn content<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = &'a Col> {
        [&self.effective_at].into_iter().chain(&self.order).chain(table.all(Role::ATTRIBUTES)).chain(&self.reason)
    }

    /// Every column but the business key and the slot.
    pub fn values<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = &'a Col> {
        self.content(table).chain(table.all(Role::TYPE3_MEMORY))
    }

    fn same_slot(&self, table: &Table) -> String {
        let slot = self.slot().map(|column| format!("{} = {}", column.on("seen"), column.on("chg")));
        join([table.key.same("seen", "chg")].into_iter().chain(slot), "\n    AND ")
    }
}

/// What templates may say of the side table.
pub(super) fn vocabulary(table: &Table) -> Value {
    let side = SideTable::new(table);
    let [at, seen_at] = ["chg", "seen"].map(|alias| side.effective_at.on(alias));
    let seen_order = side.order.as_ref().map(|order| table.sql.sorted(&order.on("seen"), &order.data_type));
    let is_not_earlier = match side.order.as_ref().zip(seen_order.as_ref()) {
        Some((order, seen)) => format!("({at} > {seen_at} OR ({at} = {seen_at} AND {} >= {seen}))", order.on("chg")),
        None => format!("{at} >= {seen_at}"),
    };
    let differs = any_in_brackets(side.content(table).map(|column| column.differs("chg", "seen", &table.sql)));
    let order = [Some(format!("{seen_at} DESC")), Some(side.is_copy.on("seen")), seen_order.map(|it| it + " DESC")];
    let stated = table.key.columns.iter().chain(table.all(Role::ATTRIBUTES)).chain(&side.reason).chain([&side.tick]);
    let read = stated
        .chain(table.has(Role::LastSeen).then_some(&side.effective_at))
        .chain(table.spec.deletes.as_ref().map(|_| &side.is_delete));
    let columns: Vec<_> = read.map(|column| feed::aliased(column.on("seen"), &column.name)).collect();
    context! {
        table => table.sql.table(&side.name),
        tick => side.tick.stored.as_str(),
        is_delete => side.is_delete.stored.as_str(),
        is_copy => side.is_copy.stored.as_str(),
        latest_first => join(order.into_iter().flatten(), ", "),
        same_slot => side.same_slot(table),
        columns,
        is_not_earlier,
        differs,
    }
}

pub(super) fn keep_rows(table: &Arc<Table>, steps: &mut Steps) {
    let side = SideTable::new(table);
    let values = context! { seen => vocabulary(table), copies => copies(table, &side), ..feed::row_order(table) };
    let stage = steps.stage("rows_to_keep", "The rows that the side table lacks.", "stages/sightings.sql", values);
    let replace = Update {
        comment: "In the side table, a later row takes the place of the one kept for its tick.".into(),
        assignments: side.content(table).map(Assignment::staged).collect(),
        on: side.same_slot(table),
        conditions: vec!["chg.action = 'replace'".into()],
        differences: Vec::new(),
    };
    let add = Insert {
        comment: "Keep the rows of other ticks too.".into(),
        assignments: table
            .key
            .columns
            .iter()
            .chain(side.slot())
            .chain(side.values(table))
            .map(Assignment::staged)
            .collect(),
        condition: Some("chg.action = 'new'".into()),
        ..Insert::default()
    };
    steps.write(Write {
        table: table.sql.table(&side.name),
        alias: "seen",
        stage,
        on: side.same_slot(table),
        updating: Some("chg.action = 'replace'".into()),
        statements: vec![Statement::Update(replace), Statement::Insert(add)],
    });
}

/// The rows that stand for a stored version which was loaded without splice.
fn copies(table: &Table, side: &SideTable) -> Vec<Value> {
    let (sql, spec) = (&*table.sql, &table.spec);
    let copy = |comment: &str, [tick, at]: [String; 2], is_delete: bool, conditions: Vec<String>| {
        let reason = side.reason.as_ref().and(table.one(Role::ChangeReason));
        // As in the source, a delete states no values.
        let value = |column: &Col| if is_delete { column.null.clone() } else { column.like_staged("dim", sql) };
        let mut row: Vec<_> = table.all(Role::ATTRIBUTES).chain(reason).map(value).collect();
        row.extend(table.all(Role::TYPE3_MEMORY).map(|column| column.like_staged("dim", sql)));
        row.extend(side.order.as_ref().map(|order| sql.sorted(&order.null, &order.data_type)));
        // Unnamed, a cast that changes nothing becomes a second column of one name, and Spark's optimiser fails.
        row.extend([format!("{tick} AS tick"), format!("{at} AS effective_at"), u8::from(is_delete).to_string()]);
        context! { comment, row, condition => join(conditions, "\n    AND ") }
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
        copies.push(copy(
            "And when it was last confirmed.",
            at,
            false,
            [is_within].into_iter().chain(is_live).collect(),
        ));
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
