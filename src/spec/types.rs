//! Column types and dates, as people spell them.

use std::collections::BTreeMap;

use jiff::civil::DateTime;

use super::names::excerpt;
use super::value::Value;
use crate::diagnostic::{closest, suggestion};
use crate::model::DataType;
use crate::{Diagnostic, Dialect};

const DECIMAL: DataType = DataType::Decimal { precision: 0, scale: 0 };

/// Each type's own name, and then its usual SQL spellings.
const SPELLINGS: &[(DataType, &[&str])] = &[
    (DataType::Boolean, &["boolean", "bool", "bit"]),
    (DataType::SmallInt, &["smallint", "int2", "tinyint"]),
    (DataType::Int, &["int", "integer", "int4"]),
    (DataType::BigInt, &["bigint", "int8", "long"]),
    (DECIMAL, &["decimal", "numeric", "number", "dec"]),
    (DataType::Double, &["double", "double precision", "float", "float8"]),
    (
        DataType::String(None),
        &["string", "varchar", "nvarchar", "character varying", "text", "char", "nchar", "character"],
    ),
    (DataType::Date, &["date"]),
    (DataType::Timestamp, &["timestamp", "timestamp without time zone", "timestamp_ntz", "datetime", "datetime2"]),
    (DataType::TimestampTz, &["timestamptz", "timestamp with time zone", "timestamp_ltz", "datetimeoffset"]),
    (DataType::Uuid, &["uuid", "uniqueidentifier"]),
    (DataType::Binary, &["binary", "varbinary", "bytea", "blob"]),
];

/// Reads `string(40)`, `VARCHAR(40)`, `timestamp(6) with time zone` and the like.
pub(crate) fn parse_type(text: &str) -> Result<DataType, Diagnostic> {
    let lower = text.to_lowercase();
    let sized = lower.split_once('(').and_then(|(head, rest)| Some((head, rest.split_once(')')?)));
    let (head, (sizes, tail)) = sized.unwrap_or((&lower, ("", "")));
    let word = head.split_whitespace().chain(tail.split_whitespace()).collect::<Vec<_>>().join(" ");
    let sizes: Vec<_> = sizes.split_terminator(',').map(str::trim).collect();
    let Some((family, _)) = SPELLINGS.iter().find(|(_, spellings)| spellings.contains(&word.as_str())) else {
        let help = match closest(&word, SPELLINGS.iter().flat_map(|(_, spellings)| spellings.iter().copied())) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                let families = suggestion(&word, SPELLINGS.iter().map(|(family, _)| family.family()));
                format!("{families}, or a type per dialect: `{{postgres: jsonb, tsql: xml}}`")
            }
        };
        return Err(Diagnostic::error("unknown_type", format!("unknown type `{}`", excerpt(text))).help(help));
    };
    with_sizes(family, &sizes).ok_or_else(|| {
        let help = match family {
            DataType::Decimal { .. } => "write `decimal(p,s)`, with 1 to 38 digits, `s` of them after the point".into(),
            DataType::String(_) => "write `string`, or `string(n)` for at most `n` characters".into(),
            other => format!("write `{other}`"),
        };
        Diagnostic::error("unknown_type", format!("`{}` lacks a valid size", excerpt(text))).help(help)
    })
}

fn with_sizes(family: &DataType, sizes: &[&str]) -> Option<DataType> {
    let decimal = |precision: &str, scale: &str| {
        let (precision, scale) = (precision.parse().ok()?, scale.parse().ok()?);
        ((1..=38).contains(&precision) && scale <= precision).then_some(DataType::Decimal { precision, scale })
    };
    match (family, sizes) {
        (DataType::Decimal { .. }, [precision]) => decimal(precision, "0"),
        (DataType::Decimal { .. }, [precision, scale]) => decimal(precision, scale),
        (DataType::Decimal { .. }, _) => None,
        (_, []) | (DataType::String(_) | DataType::Binary, ["max"]) | (DataType::Double, ["53"]) => {
            Some(family.clone())
        }
        (DataType::String(_), [length]) => {
            let length = length.parse::<i32>().ok().filter(|length| *length > 0)?;
            Some(DataType::String(Some(length.unsigned_abs())))
        }
        (DataType::Timestamp | DataType::TimestampTz, [digits]) => {
            digits.parse::<u8>().is_ok_and(|digits| digits <= 7).then(|| family.clone())
        }
        (DataType::Binary, [length]) => length.parse::<u32>().is_ok().then_some(DataType::Binary),
        _ => None,
    }
}

/// Reads an ISO date, with or without a time to the microsecond. An offset is refused, since it would be lost.
pub(crate) fn parse_date_time(text: &str) -> Option<DateTime> {
    parse_open_end(text).filter(|moment| moment.nanosecond() == 0)
}

/// An open end may have a seventh fraction digit, as SQL Server's last moment does.
pub(crate) fn parse_open_end(text: &str) -> Option<DateTime> {
    let pieces = jiff::fmt::temporal::Pieces::parse(text.trim()).ok()?;
    let moment = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let has_zone = pieces.offset().is_some() || pieces.time_zone_annotation().is_some();
    (!has_zone && moment.year() >= 1 && moment.nanosecond() % 100 == 0).then_some(moment)
}

impl Value<'_> {
    pub fn data_type(self) -> Option<DataType> {
        if self.node.entries().is_empty() {
            let text = self.expect("a type", self.node.text())?;
            return parse_type(text).map_err(|error| self.report.add(error.at(Some(self.span().clone())))).ok();
        }
        let native: Vec<_> = self.entries("DIALECT: TYPE").into_iter().map(native_type).collect();
        native.into_iter().collect::<Option<BTreeMap<_, _>>>().map(DataType::Native)
    }

    /// The dialect that its key names.
    pub fn dialect(self) -> Option<Dialect> {
        Dialect::from_name(self.key).or_else(|| {
            let error = self.key_span.error("unknown_key", format!("unknown dialect `{}`", self.key));
            self.report.add(error.help(suggestion(self.key, Dialect::ALL.iter().map(|dialect| dialect.name()))));
            None
        })
    }
}

fn native_type(entry: Value) -> Option<(Dialect, String)> {
    let dialect = entry.dialect()?;
    let text = entry.text()?.trim();
    if !is_one_type(text) {
        let help = "a native type has letters, digits, spaces, `_` and `.`, with `,` and `:` only inside brackets";
        return entry.fail("unknown_type", format!("`{}` is not one type", excerpt(text)), help);
    }
    Some((dialect, text.to_owned()))
}

/// A native type goes into SQL as it stands, so it must not be able to end its column or its cast.
fn is_one_type(text: &str) -> bool {
    let mut closers = Vec::new();
    let fits = |c| match c {
        '(' | '<' | '[' => {
            closers.push(c);
            true
        }
        ')' => closers.pop() == Some('('),
        '>' => closers.pop() == Some('<'),
        ']' => closers.pop() == Some('['),
        ',' | ':' => !closers.is_empty(),
        _ => c.is_ascii_alphanumeric() || matches!(c, ' ' | '_' | '.'),
    };
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !text.ends_with('.')
        && text.chars().all(fits)
        && closers.is_empty()
}
