//! An expression's values. A file does not say what type a column has, so a cell takes that of what it meets.

use std::cmp::Ordering;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::model::DataType;
use crate::value::{Value, has_decimals_beyond};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::reference) enum Datum {
    Null,
    Boolean(bool),
    Number(Number),
    Time(Value),
    Text(String),
    Cell(String),
}

/// `units` times ten to the power of minus `scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::reference) struct Number {
    pub units: i128,
    pub scale: u8,
}

pub(super) const TOO_LARGE: &str = "a number is too large";
const MOST_DIGITS: u8 = 38;

impl Number {
    pub fn whole(units: impl Into<i128>) -> Self {
        Self { units: units.into(), scale: 0 }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let written =
            text.trim().split_once('.').map_or(0, |(_, it)| it.bytes().take_while(u8::is_ascii_digit).count());
        let scale = (u8::try_from(written).ok()?..=MOST_DIGITS).find(|scale| !has_decimals_beyond(text, *scale))?;
        match Value::parse(text, &DataType::Decimal { precision: MOST_DIGITS, scale }, &TimeZone::UTC) {
            Ok(Value::Decimal { units, scale }) => Some(Self { units, scale }),
            _ => None,
        }
    }

    /// Rounded half away from zero.
    pub fn with_scale(self, scale: u8) -> Result<Self, String> {
        let factor = 10_i128.checked_pow(scale.abs_diff(self.scale).into()).ok_or(TOO_LARGE)?;
        let units = match scale >= self.scale {
            true => self.units.checked_mul(factor),
            false => self.units.checked_add(self.units.signum() * (factor / 2)).map(|units| units / factor),
        };
        Ok(Self { units: units.ok_or(TOO_LARGE)?, scale })
    }

    /// The units of both, in the finer of their scales.
    pub fn aligned(self, other: Self) -> Result<(i128, i128, u8), String> {
        let scale = self.scale.max(other.scale);
        Ok((self.with_scale(scale)?.units, other.with_scale(scale)?.units, scale))
    }
}

impl Datum {
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Null => None,
            Self::Boolean(truth) => Some(truth.to_string()),
            &Self::Number(Number { units, scale }) => Value::Decimal { units, scale }.text(),
            Self::Time(value) => value.text(),
            Self::Text(text) | Self::Cell(text) => Some(text.clone()),
        }
    }

    /// As a value of one of a spec's types.
    pub fn read(&self, data_type: &DataType) -> Result<Value, String> {
        self.text().map_or(Ok(Value::Null), |text| Value::parse(&text, data_type, &TimeZone::UTC))
    }

    /// `None` is NULL.
    pub fn truth(&self) -> Result<Option<bool>, String> {
        let value = self.read(&DataType::Boolean)?;
        Ok((!value.is_null()).then(|| value == Value::Boolean(true)))
    }

    pub fn number(&self) -> Result<Number, String> {
        if let Self::Number(number) = self {
            return Ok(*number);
        }
        let text = self.text().unwrap_or_default();
        Number::parse(&text).ok_or_else(|| format!("{text:?} is no number"))
    }

    pub fn time(&self) -> Result<DateTime, String> {
        self.read(&DataType::Timestamp)?.time().ok_or_else(|| "NULL is no time".into())
    }

    /// `None` if either is NULL.
    pub fn compare(&self, other: &Self) -> Result<Option<Ordering>, String> {
        use Datum::{Boolean, Cell, Null, Text, Time};
        let both = |holds: fn(&Self) -> bool| holds(self) && holds(other);
        let numbers = || self.number()?.aligned(other.number()?).map(|(a, b, _)| a.cmp(&b));
        // Digits alone could be a date too.
        let is_time = |it: &Self| it.number().is_err() && it.time().is_ok();
        Ok(Some(match (self, other) {
            (Null, _) | (_, Null) => return Ok(None),
            (Boolean(_), _) | (_, Boolean(_)) => self.truth()?.cmp(&other.truth()?),
            (Self::Number(_), _) | (_, Self::Number(_)) => numbers()?,
            (Cell(_), Cell(_)) if both(|it| it.number().is_ok()) => numbers()?,
            (Time(_), _) | (_, Time(_)) => self.time()?.cmp(&other.time()?),
            (Cell(_), _) | (_, Cell(_)) if both(is_time) => self.time()?.cmp(&other.time()?),
            (Text(a) | Cell(a), Text(b) | Cell(b)) => a.cmp(b),
        }))
    }
}
