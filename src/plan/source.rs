//! The source's rows in the table's types.

use serde::Serialize;

use super::query::{Query, Selects, Subject, shape};
use super::relation::{Fragment, Named, Relation, named};
use super::table::Table;
use crate::model::{DataType, Role, SourceColumn, TimeZone, Upstream};
use crate::sql::{Sql, layout};

#[derive(Serialize)]
struct Source {
    inputs: Vec<Named>,
    relation: Fragment,
}
shape!(Source, "queries/source.sql");

pub(crate) fn query(upstream: &Upstream, inputs: Vec<Named>) -> Query {
    let relation = match upstream {
        Upstream::Table(table) => Relation::from(table).into(),
        Upstream::Query(query) => format!("(\n    {}\n)", layout::verbatim(query)).into(),
        Upstream::Ref(model) => Relation::Model(model.clone()).into(),
    };
    Selects::new(Subject::Nothing, Source { inputs, relation }).alone()
}

pub(crate) fn read(sql: &Sql, source_column: &str) -> String {
    format!("src.{}", sql.name(source_column))
}

/// A date or time, of the type `known` if the spec says, as a `timestamp`.
pub(super) fn local_time(sql: &Sql, value: &str, known: Option<&DataType>, zone: &TimeZone) -> String {
    match known {
        Some(DataType::TimestampTz) => sql.in_zone(value, zone),
        _ => sql.cast(value, &DataType::Timestamp),
    }
}

/// The type in which `order_by` is staged. Only the side table of `splice` must have one.
pub(super) fn order_type(table: &Table) -> Option<DataType> {
    let stated = table.spec.source.order_by.as_ref()?.data_type.clone();
    stated.or(table.spec.splices().then_some(DataType::BigInt))
}

pub(crate) fn dimension_inputs(table: &Table) -> Vec<Named> {
    let (sql, spec) = (&table.sql, &table.spec);
    let is_delete =
        spec.delete_column().map(|name| sql.spell().is_true.of(&sql.cast(&read(sql, name), &DataType::Boolean)));
    // A delete carries only its key.
    let value = |from: &str, data_type: &DataType| match (&is_delete, sql.staged(&read(sql, from), data_type)) {
        (Some(is_delete), value) => format!("CASE WHEN {is_delete} THEN NULL ELSE {value} END"),
        (None, value) => value,
    };

    let keys = table.key.columns.iter().zip(&spec.business_key);
    let mut inputs: Vec<_> =
        keys.map(|(column, key)| named(&column.name, sql.staged_key(&read(sql, &key.from), &key.data_type))).collect();
    for (column, attribute) in table.all(Role::is_attribute).zip(&spec.attributes) {
        inputs.push(named(&column.name, value(&attribute.column.from, &column.data_type)));
    }
    inputs.extend(spec.reason_source().map(|from| named("reason", value(from, &DataType::String(None)))));
    if let Some(SourceColumn { name, data_type }) = &spec.source.effective_at {
        let stated = data_type.as_ref().map_or(read(sql, name), |data_type| sql.staged(&read(sql, name), data_type));
        let at = local_time(sql, &stated, data_type.as_ref(), &spec.time_zone);
        inputs.extend([named("effective_at", at.as_str()), named("tick", sql.cut(&at, spec.grain))]);
    }
    if let Some(SourceColumn { name, .. }) = &spec.source.order_by {
        // Staging a string would give it a second collation.
        let staged = |data_type| match data_type {
            DataType::String(_) => sql.sorted(&sql.cast(&read(sql, name), &DataType::String(None)), &data_type),
            _ => sql.sorted(&sql.staged(&read(sql, name), &data_type), &data_type),
        };
        inputs.push(named("row_order", order_type(table).map_or(read(sql, name), staged)));
    }
    inputs.extend(is_delete.as_ref().map(|when| named("is_delete", format!("CASE WHEN {when} THEN 1 ELSE 0 END"))));
    let partial = sql.spell().partial_source.as_ref().filter(|_| spec.deletes_when_absent());
    inputs.extend(partial.map(|partial| named("dimgen_is_sample", partial.is_sample.as_str())));
    inputs
}

/// The staged columns that put a member's rows in order.
pub(crate) fn dating(table: &Table) -> Vec<&'static str> {
    let source = &table.spec.source;
    let dating = [source.effective_at.as_ref().map(|_| "effective_at"), source.order_by.as_ref().map(|_| "row_order")];
    dating.into_iter().flatten().collect()
}
