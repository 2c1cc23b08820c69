//! Keys that are too large for an engine's indexes.

use std::sync::Arc;

use crate::model::DataType;
use crate::plan::definition::{Definition, Size};
use crate::plan::fact_table::FactTable;
use crate::plan::table::Table;
use crate::plan::{dimension, fact};
use crate::sql::Sql;
use crate::yaml::Origin;
use crate::{Diagnostic, Project};

pub(super) fn check(project: &Project, sql: &Arc<Sql>) -> Vec<Diagnostic> {
    if !sql.can().indexes {
        return Vec::new();
    }
    let dimensions = project.dimensions.iter().filter_map(|spec| {
        refusal(sql, &dimension::tables::definitions(&Table::new(spec, sql)), &spec.origin, "business_key")
    });
    let facts = project.facts.iter().filter_map(|spec| {
        refusal(sql, &fact::tables::definitions(&FactTable::new(spec, &project.dimensions, sql)), &spec.origin, "key")
    });
    dimensions.chain(facts).collect()
}

fn refusal(sql: &Sql, tables: &[Definition], origin: &Origin, key: &str) -> Option<Diagnostic> {
    let limits = sql.limits();
    let refuse = |what: &str, size: String, limit: usize, help: &str| {
        let message = format!("`{key}` needs {what} of {size}, and {} allows {limit}", sql.dialect);
        origin.error(&[key], "unsupported", message).help(help)
    };
    let judge = |what: &str, size: &Size, most_bytes: Option<u32>| {
        if let Some(limit) = limits.index_columns.filter(|limit| size.columns > *limit) {
            let help = "join some of its parts into one, in `source.query` or a view";
            return Some(refuse(what, format!("{} columns", size.columns), limit, help));
        }
        let bytes: u32 = size.key_types.iter().map(bytes).sum();
        let help =
            "a longer value would stop a load; shorten its strings, or give one no length and do without the index";
        most_bytes.filter(|limit| bytes > *limit).map(|it| refuse(what, format!("{bytes} bytes"), it as usize, help))
    };
    let keys = tables.iter().flat_map(|table| &table.primary_key);
    let keys = keys.filter_map(|key| judge("a primary key", &key.size, limits.primary_key_bytes));
    let indexes = tables.iter().rev().flat_map(|table| table.indexes.iter().rev());
    keys.chain(indexes.filter_map(|index| judge("an index", &index.size, limits.index_bytes))).next()
}

/// The most that a value takes in an engine that counts declared bytes, where text is UTF-16.
fn bytes(data_type: &DataType) -> u32 {
    match data_type {
        DataType::Boolean => 1,
        DataType::SmallInt => 2,
        DataType::Date => 3,
        DataType::Int => 4,
        DataType::BigInt | DataType::Double | DataType::Timestamp => 8,
        DataType::TimestampTz => 10,
        DataType::Uuid => 16,
        DataType::Decimal { precision: ..=9, .. } => 5,
        DataType::Decimal { precision: ..=19, .. } => 9,
        DataType::Decimal { precision: ..=28, .. } => 13,
        DataType::Decimal { .. } => 17,
        // A longer one has no index there, and the sum must not overflow.
        DataType::String(length) => 2 * length.unwrap_or(0).min(4000),
        DataType::Binary | DataType::Native(_) => 0,
    }
}
