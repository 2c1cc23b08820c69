//! A fact's source rows, in the types of the fact and of its dimensions.

use crate::model::{Column, DataType, TimeZone};
use crate::plan::column::Col;
use crate::plan::fact_table::{FactTable, Purpose, Unstored};
use crate::plan::lookup::Join;
use crate::plan::loss;
use crate::plan::source::{Reader, Source, null_in_deletes, or_default};
use crate::sql::{Session, Sql};

pub(crate) fn source(fact: &FactTable, session: Session) -> Source {
    let (sql, spec) = (&*fact.sql, &fact.spec);
    let is_date = |column: &Column| spec.lookups.iter().flat_map(|it| &it.at).any(|at| reads(column, at));
    let value = |column: &Column, reader: &mut Reader, stage: fn(&Sql, &str, &DataType) -> String| {
        let raw = reader.value(column).sql;
        let date = is_date(column).then(|| date(sql, &raw, &column.data_type, &fact.zone, session)).flatten();
        or_default(sql, column, date.unwrap_or_else(|| stage(sql, &raw, &column.data_type)))
    };
    let mut reader = Reader::new(sql, &spec.source, spec.filter.as_ref(), spec.key.iter().chain(&spec.columns));

    for (part, staged) in spec.key.iter().zip(&fact.read_key) {
        let value = value(part, &mut reader, Sql::staged_key);
        reader.stage(&staged.name, value);
        reader.check_key(part);
    }
    for (column, staged) in spec.columns.iter().zip(&fact.columns) {
        let value = value(column, &mut reader, Sql::staged);
        reader.stage(&staged.name, unless_delete(fact, staged, value));
    }
    for (column, Unstored { from, purpose }) in &fact.unstored {
        let (raw, data_type) = (reader.named(from).sql, &column.data_type);
        let value = match purpose {
            Purpose::Key => Some(sql.staged_key(&raw, data_type)),
            Purpose::Date(zone) => date(sql, &raw, data_type, zone, session),
            Purpose::Fill => None,
        };
        reader.stage(&column.name, unless_delete(fact, column, value.unwrap_or_else(|| sql.staged(&raw, data_type))));
    }
    for (column, staged) in spec.order_by.iter().zip(&fact.order) {
        reader.stage_order(&staged.name, &column.name, column.data_type.as_ref(), false);
    }

    fact.key_joins().for_each(|join| check_lookup(sql, join, &mut reader));
    if let Some(column) = &spec.deletes {
        reader.mark_deletes(column);
        reader.stage("is_delete", "src.dimgen_delete");
    }
    for column in &spec.columns {
        reader.check(column, spec.lookups.iter().flat_map(|it| &it.matches).any(|from| reads(column, from)));
    }
    fact.joins.iter().for_each(|join| check_lookup(sql, join, &mut reader));
    loss::guard_fact(fact, &mut reader);
    reader.finish()
}

/// A delete carries only its key, and what the lookups in that read.
fn unless_delete(fact: &FactTable, column: &Col, value: String) -> String {
    let is_read_by = |join: &Join| {
        let inputs = join.keys.iter().chain(&join.at).map(|input| input.column());
        inputs.chain(&join.at_in_own_zone).any(|input| input.name == column.name)
    };
    match fact.spec.deletes.is_none() || fact.key_joins().any(is_read_by) {
        true => value,
        false => null_in_deletes(&value),
    }
}

fn reads(column: &Column, from: &str) -> bool {
    column.from.eq_ignore_ascii_case(from)
}

/// A value that dates a lookup, if its type is one of a date.
fn date(sql: &Sql, raw: &str, data_type: &DataType, zone: &TimeZone, session: Session) -> Option<String> {
    match data_type {
        DataType::Date => Some(sql.wall_date(raw, zone, session)),
        DataType::Timestamp => Some(sql.wall_clock(raw, zone, session)),
        DataType::TimestampTz => Some(sql.instant(raw, zone, session)),
        _ => None,
    }
}

fn check_lookup(sql: &Sql, Join { spec, table, fill, at_in_own_zone, .. }: &Join, reader: &mut Reader) {
    let matched = spec.matches.iter().zip(&table.key.columns).map(|(from, key)| (from, key, true));
    let filled = spec.fill.iter().zip(fill).map(|((_, from), (target, _))| (from, target, false));
    for (from, target, is_key) in matched.chain(filled) {
        let raw = reader.named(from);
        reader.check_input(spec, &raw, target, is_key);
    }
    let Some(at) = &spec.at else { return };
    let raw = reader.named(at);
    reader.refuse_loss(&raw, &DataType::Timestamp, false);
    // The stored time would be on another zone's clock when the lookup is done again.
    if at_in_own_zone.is_some() && spec.rekey.is_some() {
        let condition = sql.has_offset(&raw.sql);
        reader.refuse(condition, &format!("{at} has an offset: for rekey, store it as timestamptz"));
    }
}
