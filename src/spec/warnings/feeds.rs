//! The likely slips in describing a feed.

use super::words;
use crate::Diagnostic;
use crate::model::{DeleteColumn, DeleteSignal, DeleteValue, Dimension, Upstream};

/// Words in the names of a log's positions.
const POSITIONS: &[&str] = &["lsn", "scn", "binlog", "gtid"];
/// Words that end the names of operation codes, and of times.
const CODES: &[&str] = &["op", "operation", "type", "action"];
const TIMES: &[&str] = &["at", "on", "date", "time", "timestamp", "ts"];
/// A tool's column of operations, and its code for the row before an update.
const BEFORE_IMAGES: &[(&str, &str)] = &[("__$operation", "3"), ("_change_type", "update_preimage")];

pub(super) fn slips(dimension: &Dimension) -> impl Iterator<Item = Diagnostic> {
    let of_order = [untyped_order, position_as_order, absent_from_log].map(|find| find(dimension));
    let of_deletes = [unordered_deletes, delete_not_boolean, before_images]
        .map(|find| dimension.delete_marks().and_then(|marks| find(dimension, marks)));
    of_order.into_iter().chain(of_deletes).flatten()
}

fn untyped_order(dimension: &Dimension) -> Option<Diagnostic> {
    let source = Some(&dimension.source).filter(|source| !source.is_sequence)?;
    let name = &source.order_by.iter().find(|column| column.data_type.is_none())?.name;
    let message = format!("`{name}` orders the rows of `{}`, and has no type", dimension.name);
    let risk = if dimension.splices() { "it is read as a `bigint`" } else { "staged as text, 10 sorts before 9" };
    let typed = format!("{{name: {name}, type: bigint}}");
    let written = if source.order_by.len() == 1 { format!("order_by: {typed}") } else { typed };
    let help = format!("{risk}; write `{written}`, or whichever type it has");
    Some(dimension.origin.error(&["source", "order_by"], "untyped_order", message).help(help))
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

fn unordered_deletes(dimension: &Dimension, marks: &DeleteColumn) -> Option<Diagnostic> {
    let at = dimension.source.effective_at.as_ref()?;
    (dimension.source.order_by.is_empty() && marks.ties.is_none()).then(|| {
        let message = format!("only `{}` puts the deletes of `{}` in order", at.name, dimension.name);
        let help = "a delete and a row of one moment will be a `duplicate_key`; \
            add `source.sequence`, `source.order_by` or `deletes.ties`";
        dimension.origin.error(&["deletes", "column"], "unordered_deletes", message).help(help)
    })
}

fn delete_not_boolean(dimension: &Dimension, marks: &DeleteColumn) -> Option<Diagnostic> {
    let (name, words) = (&marks.name, words(&marks.name));
    let is_question = words.first().is_some_and(|word| word == "is");
    let last = words.last().filter(|_| marks.values.is_empty() && !is_question)?.as_str();
    let (kind, help) = if CODES.contains(&last) {
        ("an operation code", "list the codes of a delete, as in `values: [d]`".to_owned())
    } else if TIMES.contains(&last) {
        ("a time", format!("select `{name} IS NOT NULL` under another name in `source.query`"))
    } else {
        return None;
    };
    let message = format!("`{name}` seems to be {kind}, and it is read as true or false");
    Some(dimension.origin.error(&["deletes", "column"], "delete_not_boolean", message).help(help))
}

/// Of a query or a model it is not known what they leave out.
fn before_images(dimension: &Dimension, marks: &DeleteColumn) -> Option<Diagnostic> {
    let (_, code) = BEFORE_IMAGES.iter().find(|(column, _)| column.eq_ignore_ascii_case(&marks.name))?;
    let is_whole = matches!(dimension.source.relation, Upstream::Table(_)) && dimension.source.filter.is_none();
    let is_listed = marks.values.iter().any(|value| match value {
        DeleteValue::Text(text) => text == code,
        DeleteValue::Number(number) => number.to_string() == *code,
        DeleteValue::Boolean(_) => false,
    });
    (is_whole && !is_listed && !marks.values.is_empty()).then(|| {
        let message = format!("rows whose `{}` is {code} hold the values before an update, and are loaded", marks.name);
        let help = "leave them out with `source.where`";
        dimension.origin.error(&["deletes", "values"], "before_images", message).help(help)
    })
}
