//! What deletes a member, and what a delete does.

use super::markdown::{code, codes};
use super::values;
use crate::model::{DeleteColumn, DeleteSignal, DeleteValue, Dimension, Source, Ties};

pub(super) fn describe(dimension: &Dimension) -> String {
    let Some(deletes) = &dimension.deletes else {
        return "None: a member that leaves the source stays as it is.".to_owned();
    };
    let effect = match (&deletes.flag, &dimension.history) {
        (None, _) => "its version is closed, and none follows",
        (Some(_), Some(_)) => "it gets a flagged version with its last values",
        (Some(_), None) => "it is flagged in place",
    };
    match &deletes.signal {
        DeleteSignal::Column(column) => format!("{} deletes its member: {effect}.{}", marked_row(column), ties(column)),
        DeleteSignal::Implied => format!("When a member is deleted as below, {effect}."),
        DeleteSignal::Absent { max_percent, within } => {
            let among = if within.is_empty() { "the" } else { "those" };
            let limit =
                |percent| format!(" A load that would delete more than {percent}% of {among} members is refused.");
            let (scope, unlimited) = match within.as_slice() {
                [] => (String::new(), " An empty source is refused."),
                _ => (format!(" That holds only for members whose {} the source has.", codes(within)), ""),
            };
            let refused = max_percent.map_or(unlimited.to_owned(), limit);
            format!("A member that is absent from the source is deleted: {effect}.{scope}{refused}")
        }
    }
}

pub(super) fn marked_row(column: &DeleteColumn) -> String {
    let values = column.values.iter().map(|value| match value {
        DeleteValue::Boolean(truth) => code(truth),
        DeleteValue::Number(number) => code(number),
        DeleteValue::Text(text) => values::quoted(text),
    });
    match Vec::from_iter(values).as_slice() {
        [] => format!("A row with {} set", code(&column.name)),
        values => format!("A row whose {} is {}", code(&column.name), values.join(" or ")),
    }
}

fn ties(column: &DeleteColumn) -> &'static str {
    match column.ties {
        None => "",
        Some(Ties::DeleteFirst) => " Of a delete and a row of one date and order, the delete comes first.",
        Some(Ties::DeleteLast) => " Of a delete and a row of one date and order, the delete comes last.",
    }
}

pub(super) fn ends(source: &Source) -> Option<String> {
    let until = code(&source.effective_until.as_ref()?.name);
    Some(format!("A row holds until {until}. Its member is deleted then, unless another of its rows starts."))
}

pub(super) fn changed_keys(dimension: &Dimension) -> Option<String> {
    let pairs = dimension.source.replaces.iter().map(|(part, former)| format!("{} for {}", code(former), code(part)));
    let pairs = Some(Vec::from_iter(pairs).join(", ")).filter(|pairs| !pairs.is_empty())?;
    let heir = if dimension.durable_key.is_some() { ", and a new member takes over its durable key" } else { "" };
    Some(format!("A row names its former key: {pairs}. Where that differs, the former member is deleted{heir}."))
}
