//! A call of one of the macros in `templates/dbt/macros`, which do for any table what would else be written for each.

use crate::model::{DataType, Grain};
use crate::plan::column::Col;

#[derive(Clone)]
pub(crate) struct Call {
    pub name: &'static str,
    /// Those that differ from the macro's defaults.
    pub arguments: Vec<(&'static str, Argument)>,
}

/// Text may be SQL, with its marks.
#[derive(Clone, PartialEq)]
pub(crate) enum Argument {
    Nothing,
    Switch(bool),
    Number(f64),
    Text(String),
    List(Vec<String>),
    Map(Vec<(String, String)>),
}

impl Call {
    pub fn new(name: &'static str) -> Self {
        Self { name, arguments: Vec::new() }
    }

    /// Leaves out an argument that is absent, false or empty.
    pub fn with(self, name: &'static str, value: impl Into<Argument>) -> Self {
        match value.into() {
            Argument::Nothing | Argument::Switch(false) => self,
            Argument::List(items) if items.is_empty() => self,
            Argument::Map(entries) if entries.is_empty() => self,
            value => self.with_default(name, value, Argument::Nothing),
        }
    }

    pub fn with_default(
        mut self,
        name: &'static str,
        value: impl Into<Argument>,
        default: impl Into<Argument>,
    ) -> Self {
        self.arguments.extend(Some((name, value.into())).filter(|(_, value)| *value != default.into()));
        self
    }

    pub fn with_grain(self, grain: Grain) -> Self {
        self.with("grain", (grain != Grain::Date).then_some("timestamp"))
    }
}

/// A column's type, as far as the macros tell types apart.
pub(super) fn kind(data_type: &DataType) -> String {
    match data_type {
        DataType::String(_) => "string".into(),
        DataType::Decimal { .. } => "decimal".into(),
        DataType::Native(_) => "native".into(),
        other => other.to_string(),
    }
}

/// Each column's name in the stages, with its kind.
pub(super) fn staged<'a>(columns: impl IntoIterator<Item = &'a Col>) -> Vec<(String, String)> {
    columns.into_iter().map(|column| (column.name.clone(), kind(&column.data_type))).collect()
}

impl From<bool> for Argument {
    fn from(is_on: bool) -> Self {
        Self::Switch(is_on)
    }
}

impl From<f64> for Argument {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Vec<String>> for Argument {
    fn from(items: Vec<String>) -> Self {
        Self::List(items)
    }
}

impl From<Vec<(String, String)>> for Argument {
    fn from(entries: Vec<(String, String)>) -> Self {
        Self::Map(entries)
    }
}

impl<T: Into<Self>> From<Option<T>> for Argument {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nothing, Into::into)
    }
}
