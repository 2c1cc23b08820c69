//! Without splice, a member's states follow on from its latest stored version.

use std::sync::Arc;

use serde::Serialize;

use super::versions::States;
use crate::model::{DataType, Role};
use crate::plan::column::{Col, aliased};
use crate::plan::query::{Selects, shape};
use crate::plan::relation::CteName;
use crate::plan::table::Table;

/// Two select lists: for the stored version, `dim`, and for a row of the batch, `src`.
#[derive(Serialize)]
struct Timeline {
    stored: Vec<String>,
    rows: Vec<String>,
}
shape!(Timeline, "queries/timeline.sql");

/// A column of the timeline, with its value in each of those.
#[derive(Clone)]
pub(super) struct Field {
    pub name: String,
    stored: String,
    row: String,
}

impl Field {
    fn new(name: &str, stored: String) -> Self {
        Self { name: name.into(), stored, row: format!("src.{name}") }
    }
}

pub(super) fn states(table: &Arc<Table>) -> States {
    let bookkeeping = bookkeeping(table);
    let keys = table.key.columns.iter().map(|key| Field::new(&key.name, table.key.matched(key, key.on("dim"))));
    let attributes = table.all(Role::is_attribute).map(|it| Field::new(&it.name, it.on("dim")));
    let fields = keys.chain(attributes).chain(bookkeeping.iter().cloned());
    let (stored, rows) = fields.map(|Field { name, stored, row }| (aliased(stored, "dim", &name), row)).unzip();
    States {
        ctes: vec![Selects::new(table, Timeline { stored, rows }).cte(CteName::Timeline)],
        order: "phase, tick".into(),
        bookkeeping: bookkeeping.into_iter().map(|field| field.name).chain(["phase".into()]).collect(),
        deletes_lack_values: table.spec.deletes.is_some(),
        keeps_reason: table.keeps_reason(),
    }
}

/// The timeline's columns other than keys and attributes.
pub(super) fn bookkeeping(table: &Table) -> Vec<Field> {
    let (sql, spec) = (&*table.sql, &table.spec);
    let stored = |role, data_type: DataType| table.one(role).map_or(sql.null(&data_type), |column| column.on("dim"));
    let start = stored(Role::ValidFrom, spec.grain.data_type());
    let is_deleted = table.is_deleted("dim").unwrap_or_default();

    let memory = |column: &Col| Field { row: column.null.clone(), ..Field::new(&column.name, column.on("dim")) };
    let mut fields: Vec<_> = table.all(Role::remembers_shift).map(memory).collect();
    let reason = Field::new("reason", stored(Role::ChangeReason, DataType::String(None)));
    if table.reason_source().is_some() {
        fields.push(reason);
    } else if table.keeps_reason() {
        fields.push(Field { row: sql.null(&DataType::String(None)), ..reason });
    }
    if table.has(Role::LastSeen) {
        let mut seen = Field::new("effective_at", table.at(Role::LastSeen, "dim"));
        if spec.deletes_when_absent() {
            seen.row = "CASE WHEN src.is_delete = 0 THEN src.effective_at END".into();
        }
        fields.push(seen);
    }
    if spec.deletes.is_some() {
        fields.push(Field::new("is_delete", format!("CASE WHEN {is_deleted} THEN 1 ELSE 0 END")));
    }
    if spec.deletes_leave_gaps() && !spec.splices() {
        let end = format!("CASE WHEN {is_deleted} THEN {} END", table.end_tick("dim"));
        fields.push(Field { row: "src.tick".into(), ..Field::new("delete_tick", end) });
    }
    if spec.backdates() {
        fields.push(Field::new("first_start", start.clone()));
    }
    fields.push(Field::new("tick", start));
    fields
}
