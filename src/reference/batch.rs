//! A load's source rows, and the guards that need nothing else.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};

use super::input::InputRow;
use super::rules::{Key, Rules};
use super::value::{Value, delete_marker};
use super::{LoadError, time};
use crate::Dialect;
use crate::model::{Column, DataType, Dimension, SourceColumn};

/// What a row says about its member.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content {
    Values { values: Vec<Value>, reason: Option<String> },
    Delete,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// Its place in the input, for messages. A row that the load made up has none.
    pub index: Option<usize>,
    /// Not cut to the grain.
    pub at: DateTime,
    pub order: Value,
    pub content: Content,
    /// Clocks went back: a row of its member has a later instant, and no later time on the wall clock.
    pub overtaken: bool,
}

impl Row {
    pub fn made_up(at: DateTime, content: Content) -> Self {
        Self { index: None, at, order: Value::Null, content, overtaken: false }
    }

    /// At one moment, a row that the load made up comes before those of the source.
    pub fn position(&self) -> (DateTime, bool, &Value) {
        (self.at, self.index.is_some(), &self.order)
    }
}

/// One member's rows, in the order of their instants.
pub(super) struct Arrivals {
    pub spelling: Key,
    pub rows: Vec<Row>,
}

/// Each once, although several of the table's columns may read it.
pub(super) fn source_columns(spec: &Dimension) -> Vec<&str> {
    let stored = spec.business_key.iter().chain(spec.attributes.iter().map(|attribute| &attribute.column));
    let mut names: Vec<_> = stored.map(|column| column.from.as_str()).collect();
    names.extend(spec.source.effective_at.iter().chain(&spec.source.order_by).map(|column| column.name.as_str()));
    names.extend(spec.delete_column().into_iter().chain(spec.reason_source()));
    let mut seen = BTreeSet::new();
    names.retain(|name| seen.insert(name.to_lowercase()));
    names
}

/// A `timestamptz` is read as a `timestamp`, which puts it on the clock of `history.time_zone`.
fn date_type(effective_at: &SourceColumn) -> DataType {
    if effective_at.data_type == Some(DataType::Date) { DataType::Date } else { DataType::Timestamp }
}

/// The type in which `order_by` is read, if the spec has one for it.
fn order_type(spec: &Dimension) -> Option<DataType> {
    spec.source.order_by.as_ref()?.data_type.clone().or(spec.splices().then_some(DataType::BigInt))
}

/// When a row took effect. Moments sort by their instant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    utc: DateTime,
    wall_clock: DateTime,
}

struct Unchecked {
    index: usize,
    key: Key,
    at: Option<Moment>,
    order: Value,
    content: Content,
}

/// Refuses a change date that is likely a slip, and would make every later load late.
pub(super) fn check_change_date(rules: &Rules, change_date: DateTime, clock: Timestamp) -> Result<(), LoadError> {
    let ahead = change_date.duration_since(rules.zone.to_datetime(clock));
    if rules.spec.source.allow_future || ahead <= SignedDuration::from_hours(366 * 24) {
        return Ok(());
    }
    let message = format!("{}: the change date is more than 366 days after the clock", rules.spec.name);
    Err(LoadError { code: "bad_value", row: None, column: None, message })
}

/// Runs the guards that need no stored row, and groups the rows by member.
pub(super) fn read(
    rules: &Rules,
    input: &[InputRow],
    change_date: DateTime,
) -> Result<BTreeMap<Key, Arrivals>, LoadError> {
    let lacks_key = |row: &&InputRow| rules.spec.business_key.iter().any(|column| row.text(&column.from).is_none());
    if let Some(row) = input.iter().find(lacks_key) {
        return Err(row.refuse("null_key", "a part of the key is NULL", |column| &column.from));
    }
    if let Some((row, reason)) = input.iter().find_map(|row| Some((row, loss(&rules.spec, row)?))) {
        return Err(row.refuse("bad_value", &reason, |column| &column.from));
    }

    let mut rows = input.iter().map(|row| parse(rules, row, change_date)).collect::<Result<Vec<_>, _>>()?;
    let refuse = |code, reason: &str, row: &Unchecked| rules.refuse(code, reason, &row.key, Some(row.index));
    let mut contents = BTreeMap::new();
    for row in &rows {
        if *contents.entry((rules.identity(&row.key), row.at, &row.order)).or_insert(&row.content) != &row.content {
            return Err(refuse("duplicate_key", "rows disagree", row));
        }
    }
    for row in &rows {
        if let Some(reason) = bad_value(rules, row).or_else(|| bad_date(rules, row.at?.wall_clock, change_date)) {
            return Err(refuse("bad_value", &reason, row));
        }
    }

    rows.sort_by(|a, b| (a.at, &a.order, &a.key).cmp(&(b.at, &b.order, &b.key)));
    let mut members = BTreeMap::<Key, Vec<_>>::new();
    for row in rows {
        members.entry(rules.identity(&row.key)).or_default().push(row);
    }
    members.into_iter().map(|(identity, rows)| Ok((identity, arrivals(rules, &rows)?))).collect()
}

/// One member's sorted rows, unless their ticks run backwards.
fn arrivals(rules: &Rules, sorted: &[Unchecked]) -> Result<Arrivals, LoadError> {
    let (mut rows, mut earliest_after) = (Vec::new(), None::<DateTime>);
    for of_one_moment in sorted.chunk_by(|a, b| a.at == b.at).rev() {
        let Some(at) = of_one_moment.first().and_then(|row| row.at).map(|at| at.wall_clock) else { continue };
        let overtaken = earliest_after.is_some_and(|after| after <= at);
        for Unchecked { index, key, order, content, .. } in of_one_moment.iter().rev() {
            if earliest_after.is_some_and(|after| rules.tick(after) < rules.tick(at)) {
                let reason = "clocks go back, so versions would run backwards";
                return Err(rules.refuse("bad_value", reason, key, Some(*index)));
            }
            rows.push(Row { index: Some(*index), at, order: order.clone(), content: content.clone(), overtaken });
        }
        earliest_after = earliest_after.filter(|_| overtaken).or(Some(at));
    }
    rows.reverse();
    Ok(Arrivals { spelling: sorted.first().map(|row| row.key.clone()).unwrap_or_default(), rows })
}

/// Why reading the row in the dimension's types would change what it says.
fn loss(spec: &Dimension, row: &InputRow) -> Option<String> {
    let marker = spec.delete_column().filter(|name| row.text(name).is_some_and(|text| delete_marker(text).is_none()));
    let attributes = spec.attributes.iter().filter(|_| !is_delete(spec, row));
    let mut others: Vec<_> = attributes.map(|it| (&it.column.from, it.column.data_type.clone())).collect();
    others.extend(spec.source.effective_at.iter().map(|column| (&column.name, date_type(column))));
    others.extend(spec.source.order_by.iter().map(|column| &column.name).zip(order_type(spec)));
    row.key_loss(|column| &column.from)
        .or_else(|| marker.map(|name| format!("{name} is neither true nor false")))
        .or_else(|| others.iter().find_map(|(name, data_type)| row.loss(name, data_type, false)))
}

fn is_delete(spec: &Dimension, row: &InputRow) -> bool {
    spec.delete_column().and_then(|name| delete_marker(row.text(name)?)) == Some(true)
}

fn parse(rules: &Rules, row: &InputRow, change_date: DateTime) -> Result<Unchecked, LoadError> {
    let spec = &rules.spec;
    let key = row.key(|column| &column.from)?;
    let at = match &spec.source.effective_at {
        Some(column) => moment(rules, row, column)?,
        None => Some(Moment { utc: change_date, wall_clock: change_date }),
    };
    let order = match (&spec.source.order_by, order_type(spec)) {
        (Some(SourceColumn { name, .. }), Some(data_type)) => row.value(name, &data_type)?,
        (Some(SourceColumn { name, .. }), None) => row
            .value(name, &DataType::Decimal { precision: 38, scale: 9 })
            .or_else(|_| row.value(name, &DataType::Timestamp))
            .or_else(|_| row.value(name, &DataType::String(None)))?,
        (None, _) => Value::Null,
    };
    let content = if is_delete(spec, row) {
        Content::Delete
    } else {
        let values = spec.attributes.iter().map(|it| row.value(&it.column.from, &it.column.data_type));
        let reason = spec.reason_source().and_then(|name| row.text(name)).map(str::to_owned);
        Content::Values { values: values.collect::<Result<_, _>>()?, reason }
    };
    Ok(Unchecked { index: row.index, key, at, order, content })
}

fn moment(rules: &Rules, row: &InputRow, effective_at: &SourceColumn) -> Result<Option<Moment>, LoadError> {
    let data_type = date_type(effective_at);
    let Some(wall_clock) = row.value(&effective_at.name, &data_type)?.time() else { return Ok(None) };
    let utc = match row.value(&effective_at.name, &DataType::TimestampTz) {
        Ok(Value::Instant(utc)) if data_type != DataType::Date => utc,
        _ => time::instant(wall_clock, &rules.zone),
    };
    Ok(Some(Moment { utc, wall_clock }))
}

fn bad_value(rules: &Rules, row: &Unchecked) -> Option<String> {
    let spec = &rules.spec;
    let undated = spec.source.effective_at.as_ref().filter(|_| row.at.is_none());
    let unordered = spec.source.order_by.as_ref().filter(|_| row.order.is_null());
    if let Some(column) = undated.or(unordered) {
        return Some(format!("{} is NULL", column.name));
    }
    let values = match &row.content {
        Content::Values { values, .. } => values.as_slice(),
        Content::Delete => &[],
    };
    let attributes = spec.attributes.iter().map(|attribute| &attribute.column).zip(values);
    spec.business_key.iter().zip(&row.key).chain(attributes).find_map(|(column, value)| misfit(column, value))
}

fn misfit(column: &Column, value: &Value) -> Option<String> {
    // A simulation has no dialect, so a native type has the smallest of its sizes.
    let limit = Dialect::ALL.iter().filter_map(|dialect| column.data_type.max_length(*dialect)).min();
    match (value, limit) {
        (Value::Null, _) if !column.nullable => Some(format!("{} is NULL", column.name)),
        (Value::Text(text), Some(limit)) if text.chars().count() as u64 > limit.into() => {
            Some(format!("{} is longer than {limit} characters", column.name))
        }
        _ => None,
    }
}

fn bad_date(rules: &Rules, at: DateTime, change_date: DateTime) -> Option<String> {
    let tick = rules.tick(at);
    let reason = if rules.spec.dates().and_then(|dates| dates.open_end).is_some_and(|open_end| tick >= open_end) {
        "the date is at or past the open end"
    } else if rules.fixed_starts().any(|start| tick < start) {
        "the date is before history begins"
    } else if !rules.spec.source.allow_future && tick.duration_since(change_date) > SignedDuration::from_hours(24) {
        "the date is more than a day after the change date"
    } else {
        return None;
    };
    Some(reason.to_owned())
}
