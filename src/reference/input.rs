//! Rows of text, read by column name.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::LoadError;
use super::rules::{Key, Rules};
use crate::model::{Column, DataType};
use crate::value::{Value, has_decimals_beyond};

pub(super) struct InputRow<'a> {
    rules: &'a Rules,
    /// By lower-cased name.
    positions: Rc<BTreeMap<String, usize>>,
    cells: &'a [Option<String>],
    pub index: usize,
    /// What each `expr` gives, by the lower-cased name of its cell.
    pub computed: BTreeMap<String, Option<String>>,
}

/// Pairs each row with the header, which must name each of `required` once.
pub(super) fn rows<'a>(
    rules: &'a Rules,
    header: &[&str],
    rows: &'a [Vec<Option<String>>],
    required: &[&str],
) -> Result<Vec<InputRow<'a>>, LoadError> {
    let error = |row, message| LoadError { code: "bad_input", row, column: None, message };
    let mut positions = BTreeMap::new();
    for (position, name) in header.iter().enumerate() {
        if positions.insert(name.to_lowercase(), position).is_some()
            && required.iter().any(|it| it.to_lowercase() == name.to_lowercase())
        {
            return Err(error(None, format!("there is more than one column {name}")));
        }
    }
    if let Some(name) = required.iter().find(|name| !positions.contains_key(&name.to_lowercase())) {
        return Err(error(None, format!("there is no column {name} among {header:?}")));
    }
    let positions = Rc::new(positions);
    let pair = |(index, cells): (usize, &'a Vec<Option<String>>)| {
        if cells.len() != header.len() {
            return Err(error(Some(index), format!("{} cells under {} column names", cells.len(), header.len())));
        }
        Ok(InputRow { rules, positions: positions.clone(), cells, index, computed: BTreeMap::new() })
    };
    rows.iter().enumerate().map(pair).collect()
}

impl InputRow<'_> {
    /// `None` for NULL, and for a column that is not there.
    pub fn text(&self, name: &str) -> Option<&str> {
        let name = name.to_lowercase();
        self.computed.get(&name).or_else(|| self.cells.get(*self.positions.get(&name)?))?.as_deref()
    }

    pub fn value(&self, name: &str, data_type: &DataType) -> Result<Value, LoadError> {
        let Some(text) = self.text(name) else { return Ok(Value::Null) };
        Value::parse(text, data_type, &self.rules.zone).map_err(|reason| self.error(name, &reason))
    }

    /// The cell as that column takes it, with its `default` for a NULL.
    pub fn value_or_default(&self, name: &str, column: &Column) -> Result<Value, LoadError> {
        let value = self.value(name, &column.data_type)?;
        Ok(if value.is_null() { self.rules.default_of(column) } else { value })
    }

    /// Why the cell is a `bad_value` before it is even converted. With `is_key`, rounding would name another member.
    pub fn loss(&self, name: &str, data_type: &DataType, is_key: bool) -> Option<String> {
        let text = self.text(name)?;
        let cause = match data_type {
            DataType::String(_) | DataType::Native(_) | DataType::Uuid | DataType::Binary => return None,
            _ if text.trim().is_empty() => "is blank".to_owned(),
            DataType::SmallInt | DataType::Int | DataType::BigInt if has_decimals_beyond(text, 0) => {
                "has a fraction".to_owned()
            }
            &DataType::Decimal { scale, .. } if is_key && has_decimals_beyond(text, scale) => {
                format!("has more decimals than {data_type} keeps")
            }
            _ => return None,
        };
        Some(format!("{name} {cause}"))
    }

    /// The [`Self::loss`] of a part of the key, in the columns that `name` picks.
    pub fn key_loss(&self, name: impl Fn(&Column) -> &str) -> Option<String> {
        self.rules.spec.business_key.iter().find_map(|column| self.loss(name(column), &column.data_type, true))
    }

    /// A guard's refusal of a row that may not be readable, so its key is shown as it was written.
    pub fn refuse(&self, code: &'static str, reason: &str, name: impl Fn(&Column) -> &str) -> LoadError {
        let written = |column| self.text(name(column)).map_or(Value::Null, |text| Value::Text(text.to_owned()));
        self.rules.refuse(code, reason, &self.rules.spec.business_key.iter().map(written).collect(), Some(self.index))
    }

    /// The business key, from the columns that `name` picks.
    pub fn key(&self, name: impl Fn(&Column) -> &str) -> Result<Key, LoadError> {
        self.rules.spec.business_key.iter().map(|column| self.key_part(name(column), &column.data_type)).collect()
    }

    /// The cell without trailing spaces.
    pub fn key_part(&self, name: &str, data_type: &DataType) -> Result<Value, LoadError> {
        Ok(match self.value(name, data_type)? {
            Value::Text(text) => Value::Text(text.trim_end_matches(' ').to_owned()),
            other => other,
        })
    }

    pub fn error(&self, column: &str, reason: &str) -> LoadError {
        LoadError {
            code: "bad_input",
            row: Some(self.index),
            column: Some(column.to_owned()),
            message: reason.to_owned(),
        }
    }
}
