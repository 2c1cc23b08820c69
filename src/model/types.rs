//! Column types.

use std::collections::BTreeMap;

use crate::Dialect;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DataType {
    Boolean,
    SmallInt,
    Int,
    BigInt,
    Decimal {
        precision: u8,
        scale: u8,
    },
    Double,
    /// With its limit in characters, if it has one.
    String(Option<u32>),
    Date,
    Timestamp,
    TimestampTz,
    Uuid,
    Binary,
    /// `type: {postgres: jsonb, tsql: nvarchar(max)}`. Each text has only a type's characters.
    Native(BTreeMap<Dialect, String>),
}

impl DataType {
    /// The most characters that a value may have in `dialect`.
    pub fn max_length(&self, dialect: Dialect) -> Option<u32> {
        match self {
            Self::String(length) => *length,
            Self::Native(types) => native_length(types.get(&dialect)?),
            _ => None,
        }
    }

    /// For a native type of T-SQL's that counts bytes: its kind that has no padding, and its size.
    pub fn max_bytes(&self, dialect: Dialect) -> Option<(&'static str, u32)> {
        let Self::Native(types) = self else { return None };
        let (name, size) = sized(types.get(&dialect)?)?;
        match name.as_str() {
            "char" | "varchar" => Some(("varchar", size)),
            "binary" | "varbinary" => Some(("varbinary", size)),
            _ => None,
        }
    }

    /// The most that a value takes in an engine that counts declared bytes, where text is UTF-16.
    pub fn declared_bytes(&self) -> u32 {
        match self {
            Self::Boolean => 1,
            Self::SmallInt => 2,
            Self::Date => 3,
            Self::Int => 4,
            Self::BigInt | Self::Double | Self::Timestamp => 8,
            Self::TimestampTz => 10,
            Self::Uuid => 16,
            Self::Decimal { precision: ..=9, .. } => 5,
            Self::Decimal { precision: ..=19, .. } => 9,
            Self::Decimal { precision: ..=28, .. } => 13,
            Self::Decimal { .. } => 17,
            // A longer one has no index there, and the sum must not overflow.
            Self::String(length) => 2 * length.unwrap_or(0).min(4000),
            Self::Binary | Self::Native(_) => 0,
        }
    }

    /// The type's name without its sizes.
    pub fn family(&self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::SmallInt => "smallint",
            Self::Int => "int",
            Self::BigInt => "bigint",
            Self::Decimal { .. } => "decimal",
            Self::Double => "double",
            Self::String(_) => "string",
            Self::Date => "date",
            Self::Timestamp => "timestamp",
            Self::TimestampTz => "timestamptz",
            Self::Uuid => "uuid",
            Self::Binary => "binary",
            Self::Native(_) => "native",
        }
    }
}

/// The engines' names for text of a limited length.
const SIZED_TEXT: &[&str] = &[
    "char",
    "nchar",
    "bpchar",
    "character",
    "national char",
    "national character",
    "varchar",
    "nvarchar",
    "varchar2",
    "nvarchar2",
    "char varying",
    "character varying",
    "national char varying",
    "national character varying",
    "string",
    "bit",
    "bit varying",
    "varbit",
];

/// The `n` of a native `varchar(n)` or the like.
fn native_length(native: &str) -> Option<u32> {
    sized(native).filter(|(name, _)| SIZED_TEXT.contains(&name.as_str())).map(|(_, size)| size)
}

/// The name and size of a type that has one size. An array of them has none.
fn sized(native: &str) -> Option<(String, u32)> {
    let (name, rest) = native.split_once('(')?;
    let (size, after) = rest.split_once(')')?;
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ").to_ascii_lowercase();
    let is_array = after.contains('[') || after.split_whitespace().any(|word| word.eq_ignore_ascii_case("array"));
    Some((name, size.trim().parse().ok().filter(|_| !is_array)?))
}

impl std::fmt::Display for DataType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Decimal { precision, scale } => write!(f, "decimal({precision},{scale})"),
            Self::String(Some(length)) => write!(f, "string({length})"),
            other => f.write_str(other.family()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_native_text_has_a_length() {
        for native in ["varchar(5)", "NCHAR (5)", "character  varying( 5 )", "varchar(5) COLLATE Latin1_General_CI_AS"]
        {
            assert_eq!(native_length(native), Some(5), "{native}");
        }
        for native in
            ["nvarchar(max)", "text", "time(5)", "numeric(5)", "varchar(5)[]", "char(5) ARRAY", "array<char(5)>"]
        {
            assert_eq!(native_length(native), None, "{native}");
        }
    }
}
