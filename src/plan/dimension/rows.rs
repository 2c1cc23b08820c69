//! A dimension's source rows, and what each carries from one stage to the next.

use super::erased::ErasedTable;
use super::unstated::{if_stated, unless_delete, unless_marker};
use super::{dating, former_keys, lookups};
use crate::model::{Attribute, Column, DataType, Marker, Role};
use crate::plan::column::Col;
use crate::plan::key::Key;
use crate::plan::loss;
use crate::plan::source::{Reader, Source, or_default};
use crate::plan::table::Table;

pub(crate) use super::dating::columns as dating;

pub(crate) fn source(table: &Table) -> Source {
    read(table, ErasedTable::of(table))
}

/// With the erased members' personal values too, for a migration, which may not have their table yet.
pub(crate) fn whole_source(table: &Table) -> Source {
    read(table, None)
}

fn read(table: &Table, erased: Option<ErasedTable>) -> Source {
    let (sql, spec) = (&*table.sql, &table.spec);
    let mut reader = Reader::new(sql, &spec.source.relation, spec.source.filter.as_ref(), spec.read_columns());
    let key = read_key(table, &spec.business_key, &mut reader);
    if let Some(erased) = erased {
        let personal = spec.attributes.iter().filter(|it| it.is_personal).map(|it| &it.column);
        reader.withhold(personal.collect(), erased.join_on(key.clone()), erased.is_erased(false));
    }

    if let Some((given, column)) = spec.given_key().zip(table.one(Role::GivenKey)) {
        let value = sql.staged_key(&reader.value(given).sql, &given.data_type);
        reader.stage(&column.name, unless_delete(table, value));
    }
    for (attribute, column) in read_attributes(table) {
        read_attribute(table, attribute, column, &mut reader);
    }
    let joins = lookups::all(table);
    joins.iter().for_each(|lookup| lookup.stage_inputs(table, &mut reader));
    if let Some(from) = spec.reason_source() {
        let value = sql.staged(&reader.raw(from).sql, &DataType::String(None));
        reader.stage("reason", unless_delete(table, value));
    }
    if let Some(effective_at) = &spec.source.effective_at {
        dating::read_date(table, effective_at, &mut reader);
    }
    dating::read_order(table, &mut reader);
    if let Some(column) = spec.delete_marks() {
        reader.mark_deletes(column);
        reader.stage("is_delete", "src.dimgen_delete");
        column.ties.into_iter().for_each(|ties| reader.stage(dating::TIE, dating::tie(ties, "src.dimgen_delete")));
    } else if spec.has_delete_rows() {
        reader.stage("is_delete", "0");
    }
    if let Some((start, end)) = spec.source.effective_at.as_ref().zip(spec.source.effective_until.as_ref()) {
        dating::read_end(table, start, end, &mut reader);
    }
    read_former_key(table, key, &mut reader);
    if let Some(partial) = sql.spell().partial_source.as_ref().filter(|_| spec.deletes_when_absent()) {
        reader.stage("dimgen_is_sample", partial.is_sample.as_str());
    }
    if let Some(given) = spec.given_key() {
        let raw = reader.value(given);
        reader.require(given, &raw);
        reader.check_key(given);
    }
    read_attributes(table).for_each(|(attribute, _)| check_attribute(table, attribute, &mut reader));
    joins.iter().for_each(|lookup| lookup.check_inputs(table, &mut reader));
    loss::guard_dimension(table, &mut reader);
    reader.finish()
}

fn read_attributes(table: &Table) -> impl Iterator<Item = (&Attribute, &Col)> {
    table.attributes().filter(|(attribute, _)| attribute.lookup.is_none())
}

/// Returns each part's value.
pub(super) fn read_key(table: &Table, parts: &[Column], reader: &mut Reader) -> Vec<String> {
    let mut values = Vec::new();
    for (part, column) in parts.iter().zip(&table.key.columns) {
        let value = table.sql.staged_key(&reader.value(part).sql, &part.data_type);
        reader.stage(&column.name, value.as_str());
        reader.check_key(part);
        values.push(value);
    }
    refuse_specials(table, &values, "the key", reader);
    values
}

fn refuse_specials(table: &Table, key: &[String], what: &str, reader: &mut Reader) {
    for (member, is_its_key) in table.named_specials(key) {
        reader.refuse(is_its_key, &format!("{what} is that of the special member {}", member.name));
    }
}

fn read_former_key(table: &Table, mut key: Vec<String>, reader: &mut Reader) {
    for former in former_keys::parts(table) {
        let (raw, data_type) = (reader.raw(former.from), &former.part.data_type);
        let value = table.sql.staged_key(&raw.sql, data_type);
        reader.refuse_loss(&raw, data_type, true);
        let Some(own) = key.get_mut(former.index) else { continue };
        let is_own = [&value, own].map(|it| Key::folded(former.column, it.clone())).join(" = ");
        reader.stage(&former.name, if_stated(table, &is_own, &value, "NULL"));
        *own = format!("COALESCE({value}, {own})");
    }
    if !table.spec.source.replaces.is_empty() {
        refuse_specials(table, &key, "the former key", reader);
    }
}

fn read_attribute(table: &Table, Attribute { column, markers, .. }: &Attribute, staged: &Col, reader: &mut Reader) {
    let (sql, raw, data_type) = (&*table.sql, reader.value(column), &column.data_type);
    let value = or_default(sql, column, sql.staged(&raw.sql, data_type));
    let Some(is_marker) = markers.first().map(|marker| reader.is_marker(column, marker)) else {
        return reader.stage(&staged.name, unless_delete(table, value));
    };
    let is_null_anyway = markers.first() == Some(&Marker::Null) && column.default.is_none();
    let stated =
        if is_null_anyway { unless_delete(table, value) } else { if_stated(table, &is_marker, &value, "NULL") };
    reader.stage(&staged.name, stated);
    staged.is_stated.iter().for_each(|name| reader.stage(name, if_stated(table, &is_marker, "1", "0")));
}

fn check_attribute(table: &Table, Attribute { column, markers, .. }: &Attribute, reader: &mut Reader) {
    let (raw, Column { name, data_type, .. }) = (reader.value(column), column);
    if markers.first() != Some(&Marker::Null) {
        reader.require(column, &raw);
    }
    let stated = unless_marker(table, raw, markers.first(), data_type);
    reader.refuse_loss(&stated, data_type, false);
    reader.refuse_too_long(name, &stated, data_type, false);
}

/// The staged names and types of what a source row states, besides its key and its place in the order.
pub(super) fn stated(table: &Table) -> Vec<(String, DataType)> {
    let typed = |column: &Col| (column.name.clone(), column.data_type.clone());
    let read = table.one(Role::GivenKey).into_iter().chain(read_attributes(table).map(|(_, column)| column));
    let mut stated: Vec<_> = read.map(typed).collect();
    stated.extend(lookups::all(table).iter().flat_map(|lookup| lookup.inputs().map(typed).collect::<Vec<_>>()));
    stated.extend(flags(table).map(|flag| (flag, DataType::Int)));
    stated.extend(table.spec.reason_source().map(|_| ("reason".into(), DataType::String(None))));
    stated.extend(former_keys::parts(table).map(|former| (former.name, former.part.data_type.clone())));
    stated
}

/// The staged columns that say whether a row states a value, or has the marker.
pub(super) fn flags(table: &Table) -> impl Iterator<Item = String> {
    table.marked().filter_map(|column| column.is_stated.clone())
}

/// The staged columns that date a row, order it, and say whether it deletes.
pub(super) fn placing(table: &Table) -> Vec<String> {
    let (spec, is_dated) = (&table.spec, table.spec.source.effective_at.is_some());
    let there = |columns: &[(&str, bool)]| -> Vec<String> {
        columns.iter().filter(|(_, is_there)| *is_there).map(|(name, _)| (*name).to_owned()).collect()
    };
    let mut names =
        there(&[("effective_at", is_dated), ("tick", is_dated), ("dimgen_instant", dating::has_instants(table))]);
    names.extend(dating::orders(table).into_iter().map(|(name, _)| name));
    names.extend(there(&[(dating::TIE, spec.ties().is_some()), ("is_delete", spec.has_delete_rows())]));
    names
}

/// All the staged columns that later steps read of a source row.
pub(super) fn carried(table: &Table) -> Vec<String> {
    let stated = stated(table).into_iter().map(|(name, _)| name);
    table.key.values("").into_iter().chain(stated).chain(placing(table)).collect()
}
