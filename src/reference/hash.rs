//! The hash encoding of `docs/hashes.md`.

use jiff::civil::datetime;
use sha2::{Digest, Sha256};

use crate::value::{Double, Value, hex};

/// The 64 hex digits of `history.hash`.
pub(super) fn hash<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    hex(&Sha256::digest(encode(values)))
}

fn encode<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    values.into_iter().map(field).collect::<Vec<_>>().join(",")
}

fn field(value: &Value) -> String {
    match value {
        Value::Boolean(value) => u8::from(*value).to_string(),
        Value::Double(Double(bits)) => format!("{bits:016x}"),
        Value::Text(text) => format!("\"{}\"", text.replace('"', "\"\"")),
        Value::Timestamp(at) => at.strftime("%Y-%m-%d %H:%M:%S%.6f").to_string(),
        Value::Instant(at) => at.duration_since(datetime(1970, 1, 1, 0, 0, 0, 0)).as_micros().to_string(),
        Value::Binary(bytes) => format!("0x{}", hex(bytes)),
        other => other.text().unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;
    use crate::model::DataType;

    #[test]
    fn each_type_has_its_encoding() {
        let values = [
            ("a\",", DataType::String(None)),
            ("true", DataType::Boolean),
            ("-.5", DataType::Decimal { precision: 5, scale: 2 }),
            ("1", DataType::Double),
            ("2026-03-01", DataType::Timestamp),
            ("1969-12-31 23:59:59Z", DataType::TimestampTz),
            ("FF", DataType::Binary),
        ]
        .map(|(text, data_type)| Value::parse(text, &data_type, &TimeZone::UTC).unwrap());
        assert_eq!(
            encode(values.iter().chain([&Value::Null])),
            r#""a"",",1,-0.50,3ff0000000000000,2026-03-01 00:00:00.000000,-1000000,0xff,"#
        );
        assert_eq!(hash([&Value::Null]), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    }
}
