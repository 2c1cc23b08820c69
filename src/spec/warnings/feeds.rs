//! The likely slips in describing a feed.

use super::words;
use crate::Diagnostic;
use crate::model::{
    DeleteColumn, DeleteSignal, DeleteValue, Dimension, Fact, SourceColumn, TableName, Upstream, UserSql,
};
use crate::yaml::Origin;

const AS_TEXT: &str = "staged as text, 10 sorts before 9";
/// Words in the names of a log's positions.
const POSITIONS: &[&str] = &["lsn", "scn", "binlog", "gtid"];
/// Words that end the names of operation codes, and of times.
const CODES: &[&str] = &["op", "operation", "type", "action"];
const TIMES: &[&str] = &["at", "on", "date", "time", "timestamp", "ts"];
/// A tool's column of operations, and its code for the row before an update.
const BEFORE_IMAGES: &[(&str, &str)] = &[("__$operation", "3"), ("_change_type", "update_preimage")];

pub(super) fn of_dimension(dimension: &Dimension) -> impl Iterator<Item = Diagnostic> {
    let Dimension { origin, name, source, .. } = dimension;
    let risk = if dimension.splices() { "it is read as a `bigint`" } else { AS_TEXT };
    let found = [
        untyped_order(origin, name, &source.order_by, risk).filter(|_| !source.is_sequence),
        position_as_order(dimension),
        absent_from_log(dimension),
        unordered_deletes(dimension),
    ];
    let marks = dimension.delete_marks().and_then(|marks| misread(origin, marks, &source.relation, &source.filter));
    found.into_iter().flatten().chain(marks)
}

pub(super) fn of_fact(fact: &Fact) -> impl Iterator<Item = Diagnostic> {
    let unordered = (fact.deletes.is_some() && fact.order_by.is_empty()).then(|| {
        let message = format!("nothing puts the deletes of `{}` in order", fact.name);
        let help = "a delete and a row of one key in a batch will be a `duplicate_key`; add `source.order_by`";
        fact.origin.error(&["deletes", "column"], "unordered_deletes", message).help(help)
    });
    let marks = fact.deletes.as_ref().and_then(|marks| misread(&fact.origin, marks, &fact.source, &fact.filter));
    [untyped_order(&fact.origin, &fact.name, &fact.order_by, AS_TEXT), unordered, marks].into_iter().flatten()
}

fn untyped_order(origin: &Origin, table: &TableName, order: &[SourceColumn], risk: &str) -> Option<Diagnostic> {
    let name = &order.iter().find(|column| column.data_type.is_none())?.name;
    let message = format!("`{name}` orders the rows of `{table}`, and has no type");
    let typed = format!("{{name: {name}, type: bigint}}");
    let written = if order.len() == 1 { format!("order_by: {typed}") } else { typed };
    let help = format!("{risk}; write `{written}`, or whichever type it has");
    Some(origin.error(&["source", "order_by"], "untyped_order", message).help(help))
}

/// Only where `sequence` is allowed.
fn position_as_order(dimension: &Dimension) -> Option<Diagnostic> {
    let source = &dimension.source;
    let is_barred = dimension.splices() || dimension.deletes_when_absent() || source.effective_until.is_some();
    source.effective_at.as_ref().filter(|_| !source.is_sequence && !is_barred)?;
    let is_position = |name: &&String| words(name).iter().any(|word| POSITIONS.contains(&word.as_str()));
    let name = source.order_by.iter().map(|column| &column.name).find(is_position)?;
    let message = format!("`{name}` seems to be a log's position, and it only orders one batch's rows of one date");
    let help = "an older row that is delivered again can win; write `sequence` in place of `order_by`";
    Some(dimension.origin.error(&["source", "order_by"], "position_as_order", message).help(help))
}

/// A full copy seldom needs an order. A limit shows that the user has thought of it.
fn absent_from_log(dimension: &Dimension) -> Option<Diagnostic> {
    let is_unlimited = matches!(dimension.deletes.as_ref()?.signal, DeleteSignal::Absent { max_percent: None, .. });
    (is_unlimited && !dimension.source.order_by.is_empty()).then(|| {
        let message = format!("the source of `{}` seems to be a log, and absence from it deletes", dimension.name);
        let help = "every member with no row in a batch is deleted; use `deletes.column`, or set `max_percent`";
        dimension.origin.error(&["deletes", "when_absent"], "absent_from_log", message).help(help)
    })
}

fn unordered_deletes(dimension: &Dimension) -> Option<Diagnostic> {
    let (at, marks) = (dimension.source.effective_at.as_ref()?, dimension.delete_marks()?);
    (dimension.source.order_by.is_empty() && marks.ties.is_none()).then(|| {
        let message = format!("only `{}` puts the deletes of `{}` in order", at.name, dimension.name);
        let help = "a delete and a row of one moment will be a `duplicate_key`; \
            add `source.sequence`, `source.order_by` or `deletes.ties`";
        dimension.origin.error(&["deletes", "column"], "unordered_deletes", message).help(help)
    })
}

/// Of a query, a model or a filter it is not known what they leave out.
fn misread(origin: &Origin, marks: &DeleteColumn, source: &Upstream, filter: &Option<UserSql>) -> Option<Diagnostic> {
    let is_whole = matches!(source, Upstream::Table(_)) && filter.is_none();
    if marks.values.is_empty() {
        delete_not_boolean(origin, marks)
    } else {
        before_images(origin, marks).filter(|_| is_whole)
    }
}

fn delete_not_boolean(origin: &Origin, marks: &DeleteColumn) -> Option<Diagnostic> {
    let (name, words) = (&marks.name, words(&marks.name));
    let is_question = words.first().is_some_and(|word| word == "is");
    let last = words.last().filter(|_| !is_question)?.as_str();
    let (kind, help) = if CODES.contains(&last) {
        ("an operation code", "list the codes of a delete, as in `values: [d]`".to_owned())
    } else if TIMES.contains(&last) {
        ("a time", format!("select `{name} IS NOT NULL` under another name in `source.query`"))
    } else {
        return None;
    };
    let message = format!("`{name}` seems to be {kind}, and it is read as true or false");
    Some(origin.error(&["deletes", "column"], "delete_not_boolean", message).help(help))
}

fn before_images(origin: &Origin, marks: &DeleteColumn) -> Option<Diagnostic> {
    let (_, code) = BEFORE_IMAGES.iter().find(|(column, _)| column.eq_ignore_ascii_case(&marks.name))?;
    let is_listed = marks.values.iter().any(|value| match value {
        DeleteValue::Text(text) => text == code,
        DeleteValue::Number(number) => number.to_string() == *code,
        DeleteValue::Boolean(_) => false,
    });
    (!is_listed).then(|| {
        let message = format!("rows whose `{}` is {code} hold the values before an update, and are loaded", marks.name);
        let help = "leave them out with `source.where`";
        origin.error(&["deletes", "values"], "before_images", message).help(help)
    })
}
