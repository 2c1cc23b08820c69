//! `source.sequence`: the table `TABLE_position`, which keeps how far the log has come for each key.

use std::sync::Arc;

use serde::Serialize;

use super::side_table::{own_column, upsert};
use super::{dating, rows};
use crate::model::{DataType, TableName};
use crate::plan::column::Col;
use crate::plan::query::{Cte, Selects, shape};
use crate::plan::relation::{CteName, Relation, Stage};
use crate::plan::routine::Step;
use crate::plan::table::Table;
use crate::sql::join;

/// One row for each business key. Queries call it `seen`.
pub(crate) struct PositionTable {
    pub name: TableName,
    /// A column for each of the sequence's, and one for `deletes.ties`.
    pub position: Vec<Col>,
    /// The date that the row at that position took.
    pub date: Col,
}

#[derive(Serialize)]
struct Positions {
    position_table: Relation,
    rows: Relation,
    /// The rows' columns other than their dates.
    columns: Vec<String>,
    position: Vec<String>,
    in_order: String,
    latest_first: String,
    stored_date: String,
    /// The row's date, or the stored one if that is later, and the same cut to the grain.
    dates: [String; 2],
    is_after: String,
}
shape!(Positions, "queries/positions.sql");

impl PositionTable {
    pub const DESCRIPTION: &str = "The latest position in the log of each key. Rows at or before it are passed over.";

    pub fn of(table: &Table) -> Option<Self> {
        let spec = Some(&table.spec).filter(|spec| spec.source.is_sequence)?;
        let order = |((staged, data_type), number): ((String, Option<DataType>), usize)| {
            let label = if number == 1 { "last_position".into() } else { format!("last_position_{number}") };
            Some(own_column(table, &staged, &label, &data_type?))
        };
        let tie = spec.ties().map(|_| own_column(table, dating::TIE, "last_tie", &DataType::Int));
        Some(Self {
            name: table.sql.beside(&spec.name, "", "_position"),
            position: dating::orders(table).into_iter().zip(1..).filter_map(order).chain(tie).collect(),
            date: own_column(table, "effective_at", "last_at", &DataType::Timestamp),
        })
    }

    /// Every column but the business key. None is ever NULL.
    pub fn values(&self) -> impl Iterator<Item = &Col> {
        self.position.iter().chain([&self.date])
    }

    /// Whether the position of the row `src` is `>` or `<` the stored one.
    pub(super) fn compare(&self, table: &Table, operator: &str) -> String {
        let pair = |column: &Col| [column.on("src"), table.sql.sorted(&column.on("seen"), &column.data_type)];
        dating::compare(&self.position.iter().map(pair).collect::<Vec<_>>(), operator)
    }

    fn selects(&self, table: &Arc<Table>, rows: Relation) -> Selects {
        let stored_date = self.date.on("seen");
        let date = format!("CASE WHEN {stored_date} > src.effective_at THEN {stored_date} ELSE src.effective_at END");
        let is_date = |name: &String| matches!(name.as_str(), "effective_at" | "tick");
        let positions = Positions {
            position_table: (&self.name).into(),
            rows,
            columns: rows::carried(table).into_iter().filter(|name| !is_date(name)).collect(),
            position: self.position.iter().map(|column| column.name.clone()).collect(),
            in_order: join(self.position.iter().map(|column| column.on("src")), ", "),
            latest_first: dating::latest_first(table, ""),
            stored_date,
            dates: [date.clone(), table.sql.cut(&date, table.spec.grain)],
            is_after: self.compare(table, ">"),
        };
        Selects::new(table, positions)
    }

    /// Those of `rows` that no load has had, each dated no earlier than the one before it.
    pub(super) fn fresh_rows(&self, table: &Arc<Table>, rows: Relation) -> Cte {
        let about = "Keep the rows past their key's position. One dated before its predecessor takes that date.";
        self.selects(table, rows).cte(CteName::Fresh).about(about)
    }

    /// They come last, so that a load that stops between its statements can be run again.
    pub(super) fn advance(&self, table: &Arc<Table>) -> [Step; 2] {
        let selects = self.selects(table, table.batch().into());
        let replace = ("Move each key's position on.", self.values());
        let add = ("Keep the position of each new key.", table.key.columns.iter().chain(self.values()));
        let write = upsert(&self.name, Stage::Positions, table.key.same("seen", "chg"), replace, add);
        let query = selects.after([selects.cte(CteName::Ranked)]);
        [Step::derive(Stage::Positions, "The last position of each key in the batch.", query), Step::Write(write)]
    }
}
