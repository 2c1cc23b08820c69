//! The values that a source row does not state: those of a delete, and those that have the marker of `unchanged_when`.

use crate::model::{DataType, Marker};
use crate::plan::source::{IS_DELETE, Raw, null_in_deletes};
use crate::plan::table::Table;

/// A delete carries only its key.
pub(super) fn unless_delete(table: &Table, value: String) -> String {
    let is_read = table.spec.delete_column().is_some();
    if is_read { null_in_deletes(&value) } else { value }
}

/// `value` where the row is no delete and has no marker, and else `otherwise`.
pub(super) fn if_stated(table: &Table, is_marker: &str, value: &str, otherwise: &str) -> String {
    let if_delete =
        table.spec.delete_column().map(|_| format!("WHEN {IS_DELETE} THEN {otherwise} ")).unwrap_or_default();
    format!("CASE {if_delete}WHEN {is_marker} THEN {otherwise} ELSE {value} END")
}

/// The value with NULL for the marker, which no cast or guard must meet.
pub(super) fn unless_marker(table: &Table, raw: Raw, marker: Option<&Marker>, data_type: &DataType) -> Raw {
    match marker.filter(|marker| **marker != Marker::Null) {
        Some(marker) => {
            let is_marker = table.sql.is_marker(&raw.sql, marker, data_type);
            Raw { sql: format!("CASE WHEN {is_marker} THEN NULL ELSE {} END", raw.sql), ..raw }
        }
        None => raw,
    }
}
