//! A load's source rows, and the guards that need nothing else.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};

use super::LoadError;
use super::input::InputRow;
use super::rules::{Key, Rules};
use crate::Dialect;
use crate::model::{Column, DataType, Dimension, Rule, SourceColumn};
use crate::value::time;
use crate::value::{Value, delete_marker};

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

    /// Takes for each NULL in a Type 1.5 column the latest value among `rows`, if its row may give it.
    /// A delete takes and gives none.
    pub fn knowing(mut self, rules: &Rules, rows: &[Self], may_give: impl Fn(&Self) -> bool) -> Self {
        let Content::Values { values, .. } = &mut self.content else { return self };
        for (index, (attribute, value)) in rules.spec.attributes.iter().zip(values).enumerate() {
            let latest = rows.iter().rev().find_map(|row| match &row.content {
                Content::Values { values, .. } => Some((row, values.get(index).filter(|known| !known.is_null())?)),
                Content::Delete => None,
            });
            if let Some((_, known)) = latest.filter(|(row, _)| may_give(row) && attribute.rule == Rule::Type1_5)
                && value.is_null()
            {
                value.clone_from(known);
            }
        }
        self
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
    spec.source.order_by.first()?.data_type.clone().or(spec.splices().then_some(DataType::BigInt))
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
    has_offset: bool,
    order: Value,
    content: Content,
}

/// Refuses a change date that is likely a slip, and would make every later load late.
pub(super) fn check_change_date(rules: &Rules, change_date: DateTime, clock: Timestamp) -> Result<(), LoadError> {
    let (spec, ahead) = (&rules.spec, rules.tick(change_date).duration_since(rules.zone.to_datetime(clock)));
    let dates_rows = spec.source.effective_at.is_none() || spec.deletes_when_absent();
    let cause = match outside_history(rules, change_date).filter(|_| dates_rows) {
        _ if !spec.source.allow_future && ahead > SignedDuration::from_hours(366 * 24) => {
            "is more than 366 days after the clock"
        }
        Some(cause) => cause,
        None => return Ok(()),
    };
    let message = format!("{}: the change date {cause}", spec.name);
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
    let refuse = |code, reason: &str, row: &Unchecked| rules.refuse(code, reason, &row.key, Some(row.index));
    // A row with a bad value is nobody's duplicate.
    let (mut rows, mut bad_rows) = (Vec::new(), Vec::new());
    for row in input {
        if let Some(reason) = loss(&rules.spec, row) {
            bad_rows.push(row.refuse("bad_value", &reason, |column| &column.from));
            continue;
        }
        let row = parse(rules, row, change_date)?;
        match bad_value(rules, &row) {
            Some(reason) => bad_rows.push(refuse("bad_value", &reason, &row)),
            None => rows.push(row),
        }
    }
    let mut contents = BTreeMap::new();
    for row in &rows {
        if *contents.entry((rules.identity(&row.key), row.at, &row.order)).or_insert(&row.content) != &row.content {
            return Err(refuse("duplicate_key", "rows disagree", row));
        }
    }
    let bad_dates = rows.iter().filter_map(|row| {
        bad_date(rules, row.at?.wall_clock, change_date)
            .map(|cause| refuse("bad_value", &format!("the date {cause}"), row))
    });
    if let Some(error) = bad_rows.into_iter().chain(bad_dates).next() {
        return Err(error);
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
    if let Some(first) = sorted.first().filter(|_| !rules.spec.time_zone.is_utc())
        && sorted.iter().any(|row| row.has_offset != first.has_offset)
    {
        return Err(rules.refuse(
            "bad_value",
            "the date has an offset in only some rows",
            &first.key,
            Some(first.index),
        ));
    }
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
    let order = match (spec.source.order_by.first(), order_type(spec)) {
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
    // Where the spec states a type that has a zone, or no time, all rows are alike.
    let is_untold = |it: &&SourceColumn| !matches!(it.data_type, Some(DataType::TimestampTz | DataType::Date));
    let date = spec.source.effective_at.as_ref().filter(is_untold);
    let has_offset = date.is_some_and(|column| row.value(&column.name, &DataType::TimestampTz).is_ok());
    Ok(Unchecked { index: row.index, key, at, has_offset, order, content })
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
    let unordered = spec.source.order_by.first().filter(|_| row.order.is_null());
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

fn outside_history(rules: &Rules, at: DateTime) -> Option<&'static str> {
    let tick = rules.tick(at);
    if rules.spec.dates().and_then(|dates| dates.open_end).is_some_and(|open_end| tick >= open_end) {
        return Some("is at or past the open end");
    }
    rules.fixed_starts().any(|start| tick < start).then_some("is before history begins")
}

fn bad_date(rules: &Rules, at: DateTime, change_date: DateTime) -> Option<&'static str> {
    let is_ahead = rules.tick(at).duration_since(change_date) > SignedDuration::from_hours(24);
    let ahead = (is_ahead && !rules.spec.source.allow_future).then_some("is more than a day after the change date");
    outside_history(rules, at).or(ahead)
}
