//! What a spec says about ticks and keys.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::LoadError;
use crate::model::{BEGINNING, Dimension, Grain, KeyMatch};
use crate::value::Value;

/// The values of a business key, in spec order.
pub(super) type Key = Vec<Value>;

#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub spec: Dimension,
    pub zone: TimeZone,
}

impl Rules {
    pub fn tick(&self, at: DateTime) -> DateTime {
        match self.spec.grain {
            Grain::Date => at.start_of_day(),
            Grain::Timestamp => at,
        }
    }

    pub fn next_tick(&self, tick: DateTime) -> DateTime {
        tick.saturating_add(self.tick_length())
    }

    pub fn previous_tick(&self, tick: DateTime) -> DateTime {
        tick.saturating_sub(self.tick_length())
    }

    fn tick_length(&self) -> SignedDuration {
        match self.spec.grain {
            Grain::Date => SignedDuration::from_hours(24),
            Grain::Timestamp => SignedDuration::from_micros(1),
        }
    }

    /// A tick as a value of the grain's type.
    pub fn tick_value(&self, tick: DateTime) -> Value {
        match self.spec.grain {
            Grain::Date => Value::Date(tick.date()),
            Grain::Timestamp => Value::Timestamp(tick),
        }
    }

    pub fn first_valid_from(&self) -> Option<DateTime> {
        self.spec.dates()?.first_valid_from
    }

    /// The starts that a first version can be given whatever the date of its row.
    pub fn fixed_starts(&self) -> impl Iterator<Item = DateTime> {
        self.first_valid_from().into_iter().chain(self.spec.inferred.as_ref().map(|_| BEGINNING))
    }

    /// The form in which two spellings of one member's key are equal.
    pub fn identity(&self, key: &Key) -> Key {
        let fold = |part: &Value| match part {
            Value::Text(text) if self.spec.key_match == KeyMatch::IgnoreCase => Value::Text(text.to_lowercase()),
            other => other.clone(),
        };
        key.iter().map(fold).collect()
    }

    /// A guard's message: `CODE: TABLE: reason for KEY`.
    pub fn refuse(&self, code: &'static str, reason: &str, key: &Key, row: Option<usize>) -> LoadError {
        let parts = self.spec.business_key.iter().zip(key);
        let key: Vec<_> = parts
            .map(|(column, part)| format!("{} = {}", column.name, part.text().as_deref().unwrap_or("NULL")))
            .collect();
        LoadError { code, row, column: None, message: format!("{}: {reason} for {}", self.spec.name, key.join(", ")) }
    }
}
