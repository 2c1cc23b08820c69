//! The source's columns that a seed must keep as text.
//!
//! It would read `007` as a number and a long number as a less exact one, and would drop an offset.

use crate::model::{Column, DataType, DeleteColumn, DeleteValue, SourceColumn};
use crate::plan::dimension::lookups;
use crate::plan::fact_table::FactTable;
use crate::plan::lookup::Join;
use crate::plan::table::Table;

pub(super) fn of_dimension(table: &Table) -> Vec<String> {
    let (spec, source) = (&table.spec, &table.spec.source);
    let mut names = read(spec.read_columns());
    names.extend(source.effective_at.iter().chain(&source.effective_until).map(|column| column.name.clone()));
    names.extend(source.order_by.iter().filter(|_| source.is_sequence).map(|column| column.name.clone()));
    names.extend(ordering(&source.order_by).filter(|_| source.order_by.len() > 1));
    let is_delicate_part = |name: &String| table.named(name).is_some_and(|part| is_delicate(&part.data_type));
    names.extend(source.replaces.iter().filter(|(part, _)| is_delicate_part(part)).map(|(_, from)| from.clone()));
    names.extend(deleting(spec.delete_marks()));
    names.extend(lookups::all(table).iter().flat_map(|it| matched(&it.join, spec.read_columns())));
    names
}

pub(super) fn of_fact(fact: &FactTable) -> Vec<String> {
    let spec = &fact.spec;
    let columns = spec.key.iter().chain(&spec.columns);
    let mut names = read(columns.clone());
    names.extend(ordering(&spec.order_by).chain(deleting(spec.deletes.as_ref())));
    names.extend(fact.joins.iter().flat_map(|join| matched(join, columns.clone())));
    names
}

fn is_delicate(data_type: &DataType) -> bool {
    use DataType::{BigInt, Decimal, Double, Native, String, TimestampTz, Uuid};
    matches!(data_type, String(_) | Native(_) | BigInt | Decimal { .. } | Double | TimestampTz | Uuid)
}

fn read<'a>(columns: impl Iterator<Item = &'a Column>) -> Vec<String> {
    columns.filter(|it| it.expr.is_none() && is_delicate(&it.data_type)).map(|column| column.from.clone()).collect()
}

/// One that has no type is compared as it is staged, and so must not be text.
fn ordering(columns: &[SourceColumn]) -> impl Iterator<Item = String> {
    columns.iter().filter(|it| it.data_type.as_ref().is_some_and(is_delicate)).map(|column| column.name.clone())
}

fn deleting(column: Option<&DeleteColumn>) -> Option<String> {
    let has_text = |it: &&DeleteColumn| it.values.iter().any(|value| matches!(value, DeleteValue::Text(_)));
    column.filter(has_text).map(|column| column.name.clone())
}

/// It leaves out those of `columns` that are computed, which the source does not have.
fn matched<'a>(join: &Join, columns: impl Iterator<Item = &'a Column> + Clone) -> Vec<String> {
    let is_computed = |from: &str| columns.clone().any(|it| it.expr.is_some() && it.name.eq_ignore_ascii_case(from));
    let pairs = join.spec.matches.iter().zip(&join.table.key.columns);
    pairs.filter(|(from, part)| part.is_string() && !is_computed(from)).map(|(from, _)| from.clone()).collect()
}
