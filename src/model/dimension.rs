//! A dimension: its keys, each column's rule and its history conventions.

use jiff::civil::{DateTime, datetime};

use super::{Column, DataType, DbtOptions, TableName, Upstream};
use crate::yaml::Origin;

/// Where placeholders and the unknown member start.
pub(crate) const BEGINNING: DateTime = datetime(1900, 1, 1, 0, 0, 0, 0);

#[derive(Clone, Debug)]
pub(crate) struct Dimension {
    pub origin: Origin,
    pub name: TableName,
    pub description: Option<String>,
    pub source: Source,
    /// Never empty, and never of a native type.
    pub business_key: Vec<Column>,
    pub key_match: KeyMatch,
    pub surrogate_key: SurrogateKey,
    pub durable_key: Option<DurableKey>,
    pub attributes: Vec<Attribute>,
    pub grain: Grain,
    pub time_zone: TimeZone,
    /// Present exactly when some column is Type 2 or 1.5.
    pub history: Option<History>,
    /// Only with `effective_at`.
    pub last_seen: Option<String>,
    pub unknown_member: bool,
    pub inferred: Option<Inferred>,
    pub deletes: Option<Deletes>,
    pub late: Late,
    pub dbt: DbtOptions,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Source {
    pub relation: Upstream,
    /// Its type, if stated, is `date`, `timestamp` or `timestamptz`.
    pub effective_at: Option<SourceColumn>,
    pub order_by: Option<SourceColumn>,
    pub allow_future: bool,
}

/// A column that is read but not stored: `NAME`, or `{name, type}`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SourceColumn {
    pub name: String,
    pub data_type: Option<DataType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyMatch {
    Exact,
    IgnoreCase,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SurrogateKey {
    pub name: String,
    /// An integer type, or `string(32)` with the `hash` strategy.
    pub data_type: DataType,
    /// `None` leaves the choice to the dialect.
    pub strategy: Option<KeyStrategy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyStrategy {
    Identity,
    Sequence,
    MaxPlusOne,
    Hash,
}

/// Always a `bigint`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DurableKey {
    pub name: String,
    /// Specs that share a store agree on this key's name, the business key and `key_match`.
    pub store: Option<TableName>,
    /// Only with a store.
    pub read_only: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attribute {
    pub column: Column,
    pub rule: Rule,
}

/// What a change in the source means.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rule {
    Type0,
    /// `current_only` is false in a dimension without history.
    Type1 {
        current_only: bool,
    },
    Type1_5,
    Type2 {
        current: Option<String>,
        previous: Option<String>,
    },
    /// `changed_at` has the grain's type.
    Type3 {
        previous: String,
        changed_at: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grain {
    Date,
    Timestamp,
}

impl Grain {
    pub fn data_type(self) -> DataType {
        match self {
            Self::Date => DataType::Date,
            Self::Timestamp => DataType::Timestamp,
        }
    }
}

/// `NAME`, or `{name, windows}`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimeZone {
    /// An IANA name in its own letter case, such as `Europe/Paris`.
    pub name: String,
    /// SQL Server's name for it, where the user gave one.
    pub windows: Option<String>,
}

impl TimeZone {
    pub fn utc() -> Self {
        Self { name: "UTC".into(), windows: None }
    }

    pub fn is_utc(&self) -> bool {
        matches!(self.name.as_str(), "UTC" | "Etc/UTC")
    }
}

/// Has at least one of `dates`, `current_flag` and `version`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct History {
    /// Without dates every change adds a version.
    pub dates: Option<Dates>,
    pub current_flag: Option<Flag>,
    pub version: Option<String>,
    pub hash: Option<String>,
    pub change_reason: Option<ChangeReason>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dates {
    pub valid_from: String,
    pub valid_to: Option<String>,
    pub end: End,
    /// `None` is NULL. Midnight at date grain, like `first_valid_from`.
    pub open_end: Option<DateTime>,
    pub first_valid_from: Option<DateTime>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Inclusive,
    Exclusive,
}

/// A yes-or-no column: `NAME`, or `{name, values: [YES, NO]}`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Flag {
    pub name: String,
    pub values: FlagValues,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FlagValues {
    Boolean,
    Text { yes: String, no: String },
    Number { yes: i16, no: i16 },
}

impl Flag {
    pub fn data_type(&self) -> DataType {
        match &self.values {
            FlagValues::Boolean => DataType::Boolean,
            FlagValues::Number { .. } => DataType::SmallInt,
            FlagValues::Text { yes, no } => {
                let longest = yes.chars().count().max(no.chars().count());
                DataType::String(u32::try_from(longest).ok())
            }
        }
    }
}

/// Stored as a `string`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ChangeReason {
    pub name: String,
    pub from: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inferred {
    pub flag: Flag,
    /// A `timestamp` column.
    pub at: Option<String>,
    /// The age at which `checks.sql` reports a placeholder.
    pub max_age_days: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Deletes {
    pub signal: DeleteSignal,
    /// Without it a delete leaves a gap.
    pub flag: Option<Flag>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DeleteSignal {
    Absent {
        max_percent: Option<f64>,
    },
    /// The boolean source column that marks delete rows.
    Column(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Late {
    Fail,
    Skip,
    Splice,
}

impl Dimension {
    pub fn dates(&self) -> Option<&Dates> {
        self.history.as_ref()?.dates.as_ref()
    }

    pub fn current_flag(&self) -> Option<&Flag> {
        self.history.as_ref()?.current_flag.as_ref()
    }

    pub fn deleted_flag(&self) -> Option<&Flag> {
        self.deletes.as_ref()?.flag.as_ref()
    }

    /// Whether a delete closes the current version and adds none.
    pub fn deletes_leave_gaps(&self) -> bool {
        self.deletes.as_ref().is_some_and(|deletes| deletes.flag.is_none())
    }

    pub fn deletes_when_absent(&self) -> bool {
        self.deletes.as_ref().is_some_and(|deletes| matches!(deletes.signal, DeleteSignal::Absent { .. }))
    }

    /// The source column that marks delete rows.
    pub fn delete_column(&self) -> Option<&str> {
        match &self.deletes.as_ref()?.signal {
            DeleteSignal::Column(name) => Some(name),
            DeleteSignal::Absent { .. } => None,
        }
    }

    /// The source column that gives a version's reason.
    pub fn reason_source(&self) -> Option<&str> {
        self.history.as_ref()?.change_reason.as_ref()?.from.as_deref()
    }

    pub fn key_store(&self) -> Option<&TableName> {
        self.durable_key.as_ref()?.store.as_ref()
    }

    /// The key store that loads add to.
    pub fn written_store(&self) -> Option<&TableName> {
        self.durable_key.as_ref().filter(|key| !key.read_only)?.store.as_ref()
    }

    pub fn splices(&self) -> bool {
        self.late == Late::Splice
    }

    /// Whether a batch may hold several different rows for one member.
    pub fn is_feed(&self) -> bool {
        self.source.effective_at.is_some() || self.source.order_by.is_some()
    }

    /// Whether a member's first version may start before its first row.
    pub fn backdates(&self) -> bool {
        self.dates().is_some_and(|dates| dates.first_valid_from.is_some() || self.inferred.is_some())
    }
}
