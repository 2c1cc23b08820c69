//! The table `TABLE_seen`, in which `late: splice` keeps the rows seen.

use super::rows;
use crate::model::{DataType, Role, TableName};
use crate::plan::column::{Col, Names};
use crate::plan::names::Namer;
use crate::plan::table::Table;

/// One row for each member, tick and kind: row or delete, from the source or copied from a stored version.
pub(crate) struct SideTable {
    pub name: TableName,
    pub(super) tick: Col,
    pub(super) is_delete: Col,
    pub(super) is_copy: Col,
    pub(super) effective_at: Col,
    pub order: Option<Col>,
    pub(super) reason: Option<Col>,
}

impl SideTable {
    pub const DESCRIPTION: &str = "The rows that the dimension has seen. Late rows need them.";

    pub fn new(table: &Table) -> Self {
        let (sql, spec) = (&*table.sql, &table.spec);
        let mut namer = Namer::new(sql);
        let mut column = |staged: &str, stored: &str, data_type: &DataType| {
            let mut label = format!("seen_{stored}");
            while table.columns.iter().any(|(_, column)| column.label.eq_ignore_ascii_case(&label)) {
                label.push('_');
            }
            Col::from(Names { name: staged.into(), ..Names::new(&mut namer, &label, data_type) })
        };
        Self {
            name: sql.beside(&spec.name, "", "_seen"),
            tick: column("tick", "tick", &spec.grain.data_type()),
            is_delete: column("is_delete", "delete", &DataType::Int),
            is_copy: column("is_copy", "copy", &DataType::Int),
            effective_at: column("effective_at", "at", &DataType::Timestamp),
            order: rows::order_type(table).map(|data_type| column("row_order", "order", &data_type)),
            reason: spec.reason_source().map(|_| column("reason", "reason", &DataType::String(None))),
        }
    }

    /// With the business key, the table's own key.
    pub fn slot(&self) -> [&Col; 3] {
        [&self.tick, &self.is_delete, &self.is_copy]
    }

    /// What a later row in the slot replaces.
    pub(super) fn content<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = &'a Col> {
        [&self.effective_at].into_iter().chain(&self.order).chain(table.all(Role::is_attribute)).chain(&self.reason)
    }

    /// Every column but the business key and the slot.
    pub fn values<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = &'a Col> {
        self.content(table).chain(table.all(Role::remembers_shift))
    }
}
