//! A dimension's source rows: their values, their dates and their order.

use crate::model::{DataType, Role, SourceColumn, TimeZone};
use crate::plan::source::{IS_DELETE, Reader, Source, read};
use crate::plan::table::Table;

pub(crate) fn source(table: &Table) -> Source {
    let (sql, spec) = (&*table.sql, &table.spec);
    let keys = spec.business_key.iter().zip(&table.key.columns);
    let keys = keys.map(|(it, column)| (it, &column.name, sql.staged_key(&read(sql, &it.from), &it.data_type)));
    let mut reader = Reader::new(sql, &spec.source.relation, keys.collect());

    let values = table.all(Role::is_attribute).zip(&spec.attributes);
    let values = values.map(|(column, it)| (column.name.as_str(), it.column.from.as_str(), &column.data_type));
    for (name, from, data_type) in values.chain(spec.reason_source().map(|it| ("reason", it, &DataType::String(None))))
    {
        let value = sql.staged(&reader.raw(from), data_type);
        // A delete carries only its key.
        let unless_delete = spec.delete_column().map(|_| format!("CASE WHEN {IS_DELETE} THEN NULL ELSE {value} END"));
        reader.stage(name, unless_delete.unwrap_or(value));
    }
    if let Some(effective_at) = &spec.source.effective_at {
        read_date(table, effective_at, &mut reader);
    }
    if let Some(SourceColumn { name, .. }) = spec.source.order_by.first() {
        read_order(table, name, &mut reader);
    }
    if let Some(column) = spec.delete_column() {
        reader.mark_deletes(column);
        reader.stage("is_delete", "src.dimgen_delete");
    }
    if let Some(partial) = sql.spell().partial_source.as_ref().filter(|_| spec.deletes_when_absent()) {
        reader.stage("dimgen_is_sample", partial.is_sample.as_str());
    }
    spec.attributes.iter().for_each(|attribute| reader.check(&attribute.column, false));
    reader.finish()
}

fn read_date(table: &Table, SourceColumn { name, data_type }: &SourceColumn, reader: &mut Reader) {
    let (sql, zone, raw) = (&*table.sql, &table.spec.time_zone, reader.raw(name));
    let (utc, session) = (TimeZone::utc(), sql.session(zone));
    let on_clock_of = |zone| match data_type {
        Some(DataType::TimestampTz) => sql.in_zone(&sql.staged(&raw, &DataType::TimestampTz), zone),
        Some(DataType::Date) => {
            sql.cast(&sql.cast(&sql.wall_clock(&raw, zone, session), &DataType::Date), &DataType::Timestamp)
        }
        _ => sql.wall_clock(&raw, zone, session),
    };
    reader.stage("effective_at", on_clock_of(zone));
    reader.stage("tick", sql.cut(&on_clock_of(zone), table.spec.grain));
    if has_instants(table) {
        reader.stage("dimgen_instant", on_clock_of(&utc));
    }
    if may_lack_offsets(table) {
        reader.stage("dimgen_has_offset", format!("CASE WHEN {} THEN 1 ELSE 0 END", sql.has_offset(&raw)));
    }
    reader.refuse_null(name, &raw);
    reader.refuse_loss(name, &DataType::Timestamp, false);
}

fn read_order(table: &Table, name: &str, reader: &mut Reader) {
    let (sql, raw) = (&*table.sql, reader.raw(name));
    reader.refuse_null(name, &raw);
    let Some(data_type) = order_type(table) else { return reader.stage("row_order", raw) };
    // Staging a string would give it a second collation.
    let value = match data_type {
        DataType::String(_) => sql.cast(&raw, &DataType::String(None)),
        _ => sql.staged(&raw, &data_type),
    };
    reader.stage("row_order", sql.sorted(&value, &data_type));
    reader.refuse_loss(name, &data_type, false);
}

/// The type in which `order_by` is staged. Only the side table of `splice` must have one.
pub(super) fn order_type(table: &Table) -> Option<DataType> {
    let stated = table.spec.source.order_by.first()?.data_type.clone();
    stated.or(table.spec.splices().then_some(DataType::BigInt))
}

/// Whether clocks may go back between two rows, so that `dimgen_instant` must order them.
pub(super) fn has_instants(table: &Table) -> bool {
    let has_times = table.spec.source.effective_at.as_ref().is_some_and(|it| it.data_type != Some(DataType::Date));
    has_times && !table.spec.time_zone.is_utc()
}

/// Whether a row's `dimgen_instant` may be only its wall-clock time, which cannot be set against a true one.
pub(super) fn may_lack_offsets(table: &Table) -> bool {
    let stated = table.spec.source.effective_at.as_ref().and_then(|it| it.data_type.as_ref());
    has_instants(table) && stated != Some(&DataType::TimestampTz)
}

/// The staged columns that put a member's rows in order.
pub(crate) fn dating(table: &Table) -> Vec<&'static str> {
    let source = &table.spec.source;
    let moment = if has_instants(table) { "dimgen_instant" } else { "effective_at" };
    let dating = [source.effective_at.as_ref().map(|_| moment), source.order_by.first().map(|_| "row_order")];
    dating.into_iter().flatten().collect()
}
