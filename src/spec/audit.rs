//! The `audit` block, of a dimension or a fact.

use super::keys;
use super::table::ColumnNames;
use super::value::Value;
use crate::model::{Audit, AuditColumn, DataType, Role};

pub(super) fn read(value: Option<Value>, names: &mut ColumnNames) -> Audit {
    let Some(block) = value.map(|value| value.block(keys::AUDIT)) else { return Audit::default() };
    let mut columns = Vec::new();
    for (key, role) in [("inserted_at", Role::InsertedAt), ("updated_at", Role::UpdatedAt)] {
        let name = block.enabled(key).and_then(|value| names.read(value));
        columns.extend(name.map(|name| AuditColumn { name, role, data_type: DataType::Timestamp }));
    }
    for (key, role) in [("inserted_run", Role::InsertedRun), ("updated_run", Role::UpdatedRun)] {
        let Some(column) = block.enabled(key).map(|value| value.shorthand(keys::RUN_COLUMN)) else { continue };
        let data_type = column.read("type", run_type).unwrap_or(DataType::BigInt);
        let name = column.require("name", "NAME").and_then(|name| names.read(name));
        columns.extend(name.map(|name| AuditColumn { name, role, data_type }));
    }
    Audit { columns }
}

fn run_type(value: Value) -> Option<DataType> {
    use DataType::{BigInt, Decimal, Int, SmallInt, String, Uuid};
    let is_fit = |it: &DataType| matches!(it, SmallInt | Int | BigInt | Decimal { .. } | String(_) | Uuid);
    value.expect("an integer, a decimal, a string or a uuid", Some(value.data_type()?).filter(is_fit))
}
