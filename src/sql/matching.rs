//! Whether a source's value, whose type is not known, is one that the spec names.

use super::Sql;
use crate::model::{Constant, DataType, Marker};

impl Sql {
    /// Whether it is that number, as a number or as text.
    pub fn says_number(&self, value: &str, number: i64) -> String {
        self.data.reading.says.fill(&[value, &format!("'{number}'"), &number.to_string()])
    }

    /// Whether it is exactly that text, but for trailing spaces.
    pub fn says_text(&self, value: &str, text: &str) -> String {
        format!("{} = {}", self.staged_key(value, &DataType::String(None)), self.text(text))
    }

    /// Whether it is the marker of a column of that type.
    pub fn is_marker(&self, value: &str, marker: &Marker, data_type: &DataType) -> String {
        match marker {
            Marker::Null => format!("{value} IS NULL"),
            Marker::Text(text) => {
                let any_text = DataType::String(None);
                [self.cast(value, &any_text), self.text(text)].map(|it| self.exact(&it, &any_text)).join(" = ")
            }
            Marker::Value(constant) => [self.staged(value, data_type), self.constant(constant, data_type)].join(" = "),
        }
    }

    /// As [`Self::constant`], for a place in which a bare number would widen the type.
    pub fn typed_constant(&self, constant: &Constant, data_type: &DataType) -> String {
        match (self.constant(constant, data_type), data_type) {
            (number, DataType::SmallInt | DataType::Decimal { .. }) => self.cast(&number, data_type),
            (typed, _) => typed,
        }
    }

    /// Equality under which NULL equals NULL, in a form that the engine can hash.
    pub fn same_or_null(&self, left: &str, right: &str, data_type: &DataType) -> String {
        let spell = self.spell();
        let is_string = matches!(data_type, DataType::String(_));
        if is_string { &spell.same_string_or_null } else { &spell.same_or_null }.fill(&[left, right])
    }
}
