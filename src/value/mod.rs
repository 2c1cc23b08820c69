//! Values in a spec's types, and their text.

pub(crate) mod time;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

use self::time::Written;
use crate::model::DataType;

/// Two values of one type are equal exactly when a load sees no change, and sort as business keys do.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    #[default]
    Null,
    Boolean(bool),
    Integer(i64),
    Decimal {
        units: i128,
        scale: u8,
    },
    Double(Double),
    Text(String),
    Date(Date),
    Timestamp(DateTime),
    /// In UTC.
    Instant(DateTime),
    Uuid(u128),
    Binary(Vec<u8>),
}

/// The bits of a double that has one zero and one NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Double(pub u64);

impl Double {
    fn new(number: f64) -> Self {
        Self(if number.is_nan() { 0x7ff8_0000_0000_0000 } else { (number + 0.0).to_bits() })
    }
}

impl Ord for Double {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        f64::from_bits(self.0).total_cmp(&f64::from_bits(other.0))
    }
}

impl PartialOrd for Double {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Value {
    /// Reads `text`. A decimal is rounded half away from zero, and nothing else is. The error says what was expected.
    pub fn parse(text: &str, data_type: &DataType, zone: &TimeZone) -> Result<Self, String> {
        let trimmed = text.trim();
        let written = || Written::parse(trimmed);
        let local_time = || Ok::<_, String>(written()?.and_then(|time| time.on_clock_of(zone)));
        let (value, example) = match data_type {
            DataType::String(_) | DataType::Native(_) => return Ok(Self::Text(text.to_owned())),
            DataType::Boolean => (boolean(trimmed).map(Self::Boolean), "true or false"),
            DataType::SmallInt => (integer::<i16>(trimmed), "42"),
            DataType::Int => (integer::<i32>(trimmed), "42"),
            DataType::BigInt => (integer::<i64>(trimmed), "42"),
            &DataType::Decimal { precision, scale } => {
                let units = Number::parse(trimmed, scale).and_then(|number| number.rounded(precision));
                let value = units.map(|units| Self::Decimal { units, scale });
                (value, "digits that fit, with a point and no separators")
            }
            DataType::Double => (trimmed.parse().ok().map(|n| Self::Double(Double::new(n))), "1.5 or 2e10"),
            DataType::Date => (local_time()?.map(|at| Self::Date(at.date())), "2026-03-31"),
            DataType::Timestamp => (local_time()?.map(Self::Timestamp), "2026-03-31 23:59:59.999999"),
            DataType::TimestampTz => {
                (written()?.and_then(Written::in_utc).map(Self::Instant), "2026-03-31 23:59:59+02:00")
            }
            DataType::Uuid => (uuid(trimmed).map(Self::Uuid), "123e4567-e89b-12d3-a456-426614174000"),
            DataType::Binary => (bytes(trimmed).map(Self::Binary), "0x00ff"),
        };
        value.ok_or_else(|| format!("{text:?} is not of type {data_type} (write {example})"))
    }

    pub fn is_null(&self) -> bool {
        *self == Self::Null
    }

    /// The time of a date or timestamp.
    pub fn time(&self) -> Option<DateTime> {
        match self {
            Self::Date(date) => Some(date.to_datetime(Time::midnight())),
            Self::Timestamp(at) => Some(*at),
            _ => None,
        }
    }

    /// The canonical text, which `parse` reads back. NULL has none.
    pub fn text(&self) -> Option<String> {
        Some(match self {
            Self::Null => return None,
            Self::Boolean(value) => value.to_string(),
            Self::Integer(number) => number.to_string(),
            Self::Decimal { units, scale } => {
                let scale = usize::from(*scale);
                let digits = format!("{:0width$}", units.unsigned_abs(), width = scale + 1);
                let (whole, fraction) = digits.split_at(digits.len() - scale);
                format!("{}{whole}{}{fraction}", if *units < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" })
            }
            Self::Double(Double(bits)) => f64::from_bits(*bits).to_string(),
            Self::Text(text) => text.clone(),
            Self::Date(date) => date.to_string(),
            Self::Timestamp(at) => timestamp_text(*at),
            Self::Instant(at) => format!("{}+00", timestamp_text(*at)),
            Self::Uuid(bits) => {
                let part = |shift: u32, width: u32| (bits >> shift) & ((1 << width) - 1);
                let (a, b, c, d, e) = (part(96, 32), part(80, 16), part(64, 16), part(48, 16), part(0, 48));
                format!("{a:08x}-{b:04x}-{c:04x}-{d:04x}-{e:012x}")
            }
            Self::Binary(bytes) => hex(bytes),
        })
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn timestamp_text(at: DateTime) -> String {
    let format = if at.subsec_nanosecond() == 0 { "%Y-%m-%d %H:%M:%S" } else { "%Y-%m-%d %H:%M:%S%.6f" };
    at.strftime(format).to_string()
}

fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "0" => Some(false),
        _ => None,
    }
}

/// What a cell of `deletes.column` says, if it is one of the allowed spellings.
pub(crate) fn delete_marker(text: &str) -> Option<bool> {
    let text = text.trim_matches(' ');
    boolean(text).or_else(|| match integer::<i16>(text)? {
        Value::Integer(number @ (0 | 1)) => Some(number == 1),
        _ => None,
    })
}

/// Whether `text` is a number with digits other than zero beyond `scale` decimals.
pub(crate) fn has_decimals_beyond(text: &str, scale: u8) -> bool {
    Number::parse(text.trim(), scale).is_some_and(|number| !number.is_whole())
}

/// `9.0` is 9, but `9.000` may be nine thousand.
fn integer<T: TryFrom<i128> + Into<i64>>(text: &str) -> Option<Value> {
    let number = Number::parse(text, 0).filter(|number| number.is_whole() && !text.ends_with(".000"))?;
    Some(Value::Integer(T::try_from(number.rounded(19)?).ok()?.into()))
}

/// A number as it was written, times a power of ten.
struct Number {
    is_negative: bool,
    /// Without zeros at the end.
    digits: String,
    /// How many digits stand before the point. It may lie outside `digits`.
    point: i64,
}

impl Number {
    fn parse(text: &str, scale: u8) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = format!("{whole}{fraction}");
        let point = i64::from(exponent.parse::<i16>().ok()?) + whole.len() as i64 + i64::from(scale);
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| Self {
            is_negative: text.starts_with('-'),
            digits: digits.trim_end_matches('0').to_owned(),
            point,
        })
    }

    fn is_whole(&self) -> bool {
        self.digits.is_empty() || self.point >= self.digits.len() as i64
    }

    /// The nearest whole number, with a half going away from zero, if that has at most `precision` digits.
    fn rounded(&self, precision: u8) -> Option<i128> {
        let Some(point) = usize::try_from(self.point).ok().filter(|_| !self.digits.is_empty()) else { return Some(0) };
        let (kept, dropped) = self.digits.split_at(point.min(self.digits.len()));
        let zeros = u32::try_from(point - kept.len()).ok()?;
        let units = format!("0{kept}").parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(zeros)?)?;
        let units = units.checked_add((dropped >= "5").into())?;
        (units < 10_i128.checked_pow(precision.into())?).then_some(if self.is_negative { -units } else { units })
    }
}

fn uuid(text: &str) -> Option<u128> {
    let digits = text.trim_start_matches('{').trim_end_matches('}').replace('-', "");
    Some(u128::from_be_bytes(bytes(&digits)?.try_into().ok()?))
}

fn bytes(text: &str) -> Option<Vec<u8>> {
    let digits = ["0x", "0X", "\\x"].iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    digits
        .as_bytes()
        .chunks(2)
        .map(|pair| u8::try_from(digit(pair.first()?)? * 16 + digit(pair.get(1)?)?).ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn canonical(text: &str, data_type: DataType) -> Option<String> {
        Value::parse(text, &data_type, &TimeZone::get("Asia/Tokyo").unwrap()).ok()?.text()
    }

    #[test]
    fn spellings_have_one_canonical_text() {
        let money = DataType::Decimal { precision: 5, scale: 2 };
        for (text, data_type, expected) in [
            ("-.5", money.clone(), "-0.50"),
            ("-0", money.clone(), "0.00"),
            ("2.750E+01", money.clone(), "27.50"),
            ("2.345", money.clone(), "2.35"),
            ("-2.345", money.clone(), "-2.35"),
            ("2.34499", money.clone(), "2.34"),
            ("-0.004", money.clone(), "0.00"),
            ("5e-3", money.clone(), "0.01"),
            ("9e-4", money.clone(), "0.00"),
            ("9.995", money.clone(), "10.00"),
            ("9.0", DataType::Int, "9"),
            ("0999.990", money, "999.99"),
            ("-0.0", DataType::Double, "0"),
            (" YES", DataType::Boolean, "true"),
            ("2026-03-01T20:00:00Z", DataType::Date, "2026-03-02"),
            ("2026-03-01 08:00:00.1234567", DataType::Timestamp, "2026-03-01 08:00:00.123456"),
            ("2026-03-01 00:30:00+01", DataType::TimestampTz, "2026-02-28 23:30:00+00"),
            ("{123E4567-E89B-12D3-A456-426614174000}", DataType::Uuid, "123e4567-e89b-12d3-a456-426614174000"),
            ("\\x00FF", DataType::Binary, "00ff"),
        ] {
            assert_eq!(canonical(text, data_type).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_value_that_does_not_fit_is_refused() {
        let money = DataType::Decimal { precision: 5, scale: 2 };
        for (text, data_type) in [
            ("1000", money.clone()),
            ("999.995", money.clone()),
            ("1.6", DataType::Int),
            (".", money),
            ("1.000", DataType::Int),
            ("1e30000", DataType::BigInt),
            ("32768", DataType::SmallInt),
            ("2026-02-30", DataType::Date),
            ("2026-03-01 08:00:00", DataType::TimestampTz),
            ("0xf", DataType::Binary),
            ("é", DataType::Uuid),
        ] {
            assert_eq!(canonical(text, data_type), None, "{text}");
        }
    }
}
