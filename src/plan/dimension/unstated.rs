//! The values that a source row does not state: those of a delete, and those that have the marker of `unchanged_when`.

use crate::model::{DataType, Marker};
use crate::plan::source::{IS_DELETE, Raw};
use crate::plan::table::Table;
use crate::sql::join;

/// A delete carries only its key.
pub(super) fn unless_delete(table: &Table, value: String) -> String {
    let is_read = table.spec.delete_column().is_some();
    if is_read { format!("CASE WHEN {IS_DELETE} THEN NULL ELSE {value} END") } else { value }
}

/// 1 where the row states the value, and else 0.
pub(super) fn is_stated(table: &Table, is_marker: String) -> String {
    let states_nothing = table.spec.delete_column().map(|_| IS_DELETE.to_owned()).into_iter().chain([is_marker]);
    format!("CASE {} ELSE 1 END", join(states_nothing.map(|when| format!("WHEN {when} THEN 0")), " "))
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
