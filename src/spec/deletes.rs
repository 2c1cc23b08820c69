//! A dimension's `deletes`.

use super::block::Block;
use super::history::{self, GIVE_DATES};
use super::keys;
use super::table::{self, ColumnNames};
use super::value::Value;
use crate::model::{Column, DataType, DeleteColumn, DeleteSignal, DeleteValue, Deletes, History, Ties};

/// `implying` is the key of the source that deletes members by itself, if it has one. `columns` are those of `within`.
pub(super) fn read<'c>(
    value: Option<Value>,
    implying: Option<Value>,
    history: Option<&History>,
    columns: impl Iterator<Item = &'c Column> + Clone,
    names: &mut ColumnNames,
) -> Option<Deletes> {
    let block = value.map(|value| value.block(keys::DELETES));
    let signal = block.and_then(|block| signal(block, implying.is_some(), history, columns));
    let signal = signal.or(implying.map(|_| DeleteSignal::Implied))?;
    let flag = block.and_then(|block| block.enabled("flag")).map(|flag| history::flag(flag, names));
    if let (None, Some(reason)) = (&flag, why_no_gaps(history)) {
        let message = format!("deletes need a `flag` here: {reason}");
        value.or(implying)?.conflict(message, "add `flag: is_deleted` to `deletes`");
    }
    Some(Deletes { signal, flag })
}

fn signal<'c>(
    block: Block,
    is_implied: bool,
    history: Option<&History>,
    columns: impl Iterator<Item = &'c Column> + Clone,
) -> Option<DeleteSignal> {
    let when_absent = block.enabled("when_absent").filter(|value| value.boolean().is_some());
    let signal = match (when_absent, block.enabled("column")) {
        (Some(absent), Some(column)) if absent.inherited == column.inherited => {
            column.conflict("`deletes` has both `when_absent` and `column`", "keep one of them");
            return None;
        }
        (Some(absent), column) if column.is_none() || !absent.inherited => Some(DeleteSignal::Absent {
            max_percent: block.enabled("max_percent").and_then(|percent| percent.number(0.0..=100.0)),
            within: block.enabled("within").map(|value| within(value, columns)).unwrap_or_default(),
        }),
        (_, Some(_)) => {
            let column = delete_column(block)?;
            Some(DeleteSignal::Column(DeleteColumn { ties: ties(block, history), ..column }))
        }
        (_, None) if is_implied => None,
        (_, None) => {
            if !block.value.inherited && block.get("when_absent").is_none() {
                block.lacks("`when_absent` or `column`", "when_absent: true");
            }
            return None;
        }
    };
    let needs = |keys: [&str; 2], is_met: bool, what| {
        let given = keys.into_iter().filter_map(|key| block.enabled(key)).filter(|_| !is_met);
        given.for_each(|value| value.inapplicable(what, "remove it"));
    };
    needs(["max_percent", "within"], matches!(signal, Some(DeleteSignal::Absent { .. })), "`when_absent: true`");
    needs(["values", "ties"], matches!(signal, Some(DeleteSignal::Column(_))), "`column`");
    signal
}

/// The `column` and `values` of a block. A default's values are not those of another column.
pub(super) fn delete_column(block: Block) -> Option<DeleteColumn> {
    let column = block.require("column", "is_deleted")?;
    let values = block.get("values").filter(|values| column.inherited || !values.inherited);
    let items = values.map(Value::items).unwrap_or_default();
    if let Some(values) = values.filter(|_| items.is_empty()) {
        values.fail::<()>("invalid_value", "`values` has no value", "list those that mark a delete, as in `[d]`");
    }
    Some(DeleteColumn {
        name: column.name()?,
        values: items.into_iter().filter_map(delete_value).collect(),
        ties: None,
    })
}

fn delete_value(value: Value) -> Option<DeleteValue> {
    let (text, bare) = (value.exact_text()?, value.bare().unwrap_or_default());
    let number = bare.parse::<i64>().ok().filter(|number| number.to_string() == bare).map(DeleteValue::Number);
    let truth = bare.to_ascii_lowercase().parse().ok().map(DeleteValue::Boolean);
    Some(number.or(truth).unwrap_or_else(|| DeleteValue::Text(text.trim_end_matches(' ').into())))
}

fn ties(block: Block, history: Option<&History>) -> Option<Ties> {
    let value = block.enabled("ties")?;
    if history.is_some_and(|history| history.dates.is_none()) {
        value.inapplicable("history with dates", GIVE_DATES);
        return None;
    }
    value.choice(&[("delete_first", Ties::DeleteFirst), ("delete_last", Ties::DeleteLast)])
}

fn within<'c>(value: Value, columns: impl Iterator<Item = &'c Column> + Clone) -> Vec<String> {
    let mut names = Vec::new();
    if value.items().is_empty() {
        value.fail::<()>("invalid_value", "`within` has no column", "name one, or remove it");
    }
    for item in value.items() {
        let found = item.name().and_then(|name| table::find_column(item, &name, columns.clone(), "key part or column"));
        match found {
            Some(Column { name, data_type: DataType::Native(_), .. }) => {
                item.conflict(format!("`{name}` has a native type, which may have no equality"), "name another column");
            }
            Some(column) if !names.contains(&column.name) => names.push(column.name.clone()),
            _ => {}
        }
    }
    names
}

/// Why closing a version would not record a delete.
fn why_no_gaps(history: Option<&History>) -> Option<&'static str> {
    match history {
        None => Some("the dimension has no versions to close"),
        Some(History { dates: Some(dates), .. }) => dates.valid_to.is_none().then_some("there is no valid-to to set"),
        Some(History { current_flag: Some(_), version: Some(_), .. }) => None,
        Some(_) => Some("without dates, a gap needs both `current_flag` and `version`"),
    }
}
