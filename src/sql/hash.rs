//! The encoding of `docs/hashes.md`. Stored hashes and keys depend on it, so it never changes.

use super::Sql;
use crate::dialect::marks;
use crate::model::DataType;

impl Sql {
    /// 64 hex digits over the values. `ending` is text that follows the last of them.
    pub fn hash(&self, values: &[(String, DataType)], ending: Option<String>) -> String {
        if self.is_jinja() {
            let fields = marks::list(values.iter().map(|(value, data_type)| self.encoded(value, data_type)));
            return marks::call("dimgen_hash", [fields].into_iter().chain(ending));
        }
        let lines = values.iter().enumerate().map(|(index, (value, data_type))| {
            let field = format!("COALESCE({}, {})", self.encoded(value, data_type), self.text(""));
            if index == 0 { field } else { self.concatenate([self.text(","), field]) }
        });
        let hashing = &self.data.hashing;
        let sha256 = if self.settings.utf8_hashes { &hashing.sha256_of_utf8 } else { &hashing.sha256 };
        sha256.of(&self.concatenate_lines(lines.chain(ending)))
    }

    /// Whether hashes are of other bytes than the UTF-8 that every engine can hash.
    pub fn has_own_hashes(&self) -> bool {
        !self.settings.utf8_hashes && self.data.hashing.sha256.of("") != self.data.hashing.sha256_of_utf8.of("")
    }

    /// The first 32 digits of [`Self::hash`].
    pub fn hash_key(&self, values: &[(String, DataType)], ending: Option<String>) -> String {
        format!("LEFT({}, 32)", self.hash(values, ending))
    }

    /// One value's text, or NULL.
    pub fn encoded(&self, value: &str, data_type: &DataType) -> String {
        let hashing = &self.data.hashing;
        match data_type {
            DataType::Boolean => hashing.boolean.of(value),
            DataType::SmallInt | DataType::Int | DataType::BigInt => hashing.integer.of(value),
            DataType::Decimal { scale, .. } => hashing.decimal.fill(&[value, &scale.to_string()]),
            DataType::Double => hashing.double.of(value),
            DataType::String(_) if self.is_jinja() => marks::call("dimgen_encode_string", [value]),
            // `limits` refuses to hash a native type.
            DataType::String(_) | DataType::Native(_) => {
                self.concatenate([self.text("\""), hashing.string.of(value), self.text("\"")])
            }
            DataType::Date => hashing.date.of(value),
            DataType::Timestamp => hashing.timestamp.of(value),
            DataType::TimestampTz => hashing.timestamptz.of(value),
            DataType::Uuid => hashing.uuid.of(value),
            DataType::Binary => self.concatenate([self.text("0x"), self.spell().binary_as_text.of(value)]),
        }
    }
}
