//! A dimension's `source`.

use std::collections::HashSet;

use super::block::Block;
use super::history::GIVE_DATES;
use super::value::Value;
use super::{keys, table};
use crate::model::{Column, DataType, Dimension, Source, SourceColumn};

const MOST_ORDER_COLUMNS: usize = 16;

pub(super) const GIVE_EFFECTIVE_AT: &str = "remove it, or name the column that dates each row in `source.effective_at`";

pub(super) fn read(block: Block, business_key: &[Column], is_dateless: bool) -> Option<Source> {
    let with_dates = |key| {
        let value = block.enabled(key)?;
        is_dateless.then(|| value.inapplicable("history with dates", GIVE_DATES)).is_none().then_some(value)
    };
    let effective_at = with_dates("effective_at");
    let dated = |key| {
        let value = with_dates(key)?;
        effective_at
            .is_none()
            .then(|| value.inapplicable("`effective_at`", GIVE_EFFECTIVE_AT))
            .is_none()
            .then_some(value)
    };
    let (sequence, order_by) = match (dated("sequence"), with_dates("order_by")) {
        (Some(sequence), Some(order_by)) if sequence.inherited && !order_by.inherited => (None, Some(order_by)),
        (Some(sequence), Some(order_by)) if sequence.inherited == order_by.inherited => {
            order_by.conflict("the source has both `sequence` and `order_by`", "keep one of them");
            (Some(sequence), None)
        }
        both => both,
    };
    let former = |entry: Value| {
        let part = table::find_column(entry, entry.key, business_key.iter(), "key part");
        Some((part?.name.clone(), entry.name()?))
    };
    let replaces = block.enabled("replaces").map(|it| it.entries("KEY_PART: SOURCE_COLUMN")).unwrap_or_default();
    Some(Source {
        filter: block.enabled("where").and_then(Value::user_sql),
        effective_at: effective_at.and_then(moment),
        effective_until: dated("effective_until").and_then(moment),
        order_by: sequence.or(order_by).map(order).unwrap_or_default(),
        is_sequence: sequence.is_some(),
        replaces: replaces.into_iter().filter_map(former).collect(),
        allow_future: block.is_true("allow_future"),
        relation: table::relation(block)?,
    })
}

/// The columns of `order_by` or `sequence`.
pub(super) fn order(value: Value) -> Vec<SourceColumn> {
    let (items, mut seen) = (value.items(), HashSet::new());
    if items.is_empty() {
        value.fail::<()>("invalid_value", format!("`{}` has no column", value.key), "name one, or remove it");
    }
    if let Some(one_too_many) = items.get(MOST_ORDER_COLUMNS) {
        let message = format!("`{}` has more than {MOST_ORDER_COLUMNS} columns", value.key);
        one_too_many.fail::<()>("limit", message, "work one position out of them in a `query`");
    }
    let read = |item: Value| {
        let column = column(item, Value::data_type)?;
        if !seen.insert(column.name.to_lowercase()) {
            return item.fail("invalid_value", format!("`{}` names `{}` twice", value.key, column.name), "remove one");
        }
        Some(column)
    };
    items.into_iter().filter_map(read).collect()
}

fn moment(value: Value) -> Option<SourceColumn> {
    column(value, |stated| {
        let is_date = |it: &DataType| matches!(it, DataType::Date | DataType::Timestamp | DataType::TimestampTz);
        stated.expect("`date`, `timestamp` or `timestamptz`", Some(stated.data_type()?).filter(is_date))
    })
}

fn column<'a>(value: Value<'a>, read_type: fn(Value<'a>) -> Option<DataType>) -> Option<SourceColumn> {
    let column = value.shorthand(keys::SOURCE_COLUMN);
    let data_type = column.get("type").filter(|stated| value.inherited || !stated.inherited).and_then(read_type);
    Some(SourceColumn { name: column.require("name", "NAME")?.name()?, data_type })
}

/// The features of a feed that do not go with others.
pub(super) fn check(block: Block, dimension: &Dimension) {
    let (source, absent) = (&dimension.source, dimension.deletes_when_absent());
    let refuse = |key, holds: bool, other: &str, help: &str| {
        if let Some(value) = block.get(key).filter(|_| holds) {
            value.conflict(format!("`{key}` cannot go with {other}"), help);
        }
    };
    let full_copy = "`when_absent`, which means a full copy";
    if source.is_sequence {
        refuse("sequence", dimension.splices(), "`late: splice`", "remove `late`: the log's order leaves no row late");
        refuse("sequence", absent, full_copy, "use `deletes.column`");
    }
    if source.effective_until.is_some() {
        refuse("effective_until", source.is_sequence, "`sequence`: an end has no position", "use `order_by`");
        refuse("effective_until", absent, full_copy, "remove `when_absent`: an end deletes its member");
        let is_spliced_log = dimension.splices() && dimension.delete_column().is_some();
        refuse("effective_until", is_spliced_log, "both `late: splice` and `deletes.column`", "remove one of them");
    }
    if !source.replaces.is_empty() {
        let is_partial = absent && (dimension.is_feed() || !dimension.complete_within().is_empty());
        refuse("replaces", is_partial, "`when_absent` in a feed or with `within`", "use `deletes.column`");
        let store = "a key store, where no two business keys have one durable key";
        refuse("replaces", dimension.key_store().is_some(), store, "remove `durable_key.store`");
    }
}
