//! What a dimension's source says besides its values: dates, order, deletes and former keys.

use super::{Constant, DataType, Flag, Upstream, UserSql};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Source {
    pub relation: Upstream,
    /// `where`.
    pub filter: Option<UserSql>,
    /// Its type, if stated, is `date`, `timestamp` or `timestamptz`.
    pub effective_at: Option<SourceColumn>,
    /// Only with `effective_at`, and typed like it.
    pub effective_until: Option<SourceColumn>,
    /// The columns of `order_by`, or of `sequence`.
    pub order_by: Vec<SourceColumn>,
    /// Whether they are the log's own position. Only with `effective_at`.
    pub is_sequence: bool,
    /// Pairs of a key part, spelled as the spec defines it, and the source column with its former value.
    pub replaces: Vec<(String, String)>,
    pub allow_future: bool,
}

/// A column that is read but not stored: `NAME`, or `{name, type}`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SourceColumn {
    pub name: String,
    pub data_type: Option<DataType>,
}

/// `unchanged_when`, as one column reads it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Marker {
    Null,
    /// Text, which the column's type need not be able to hold.
    Text(String),
    /// A value of the column's type, which is not a string.
    Value(Constant),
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
        /// Key parts and columns, spelled as the spec defines them.
        within: Vec<String>,
    },
    Column(DeleteColumn),
    /// Only `effective_until` and `replaces` delete.
    Implied,
}

/// The source column that marks delete rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DeleteColumn {
    pub name: String,
    /// Without any, it is a boolean.
    pub values: Vec<DeleteValue>,
    pub ties: Option<Ties>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DeleteValue {
    Boolean(bool),
    Number(i64),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ties {
    DeleteFirst,
    DeleteLast,
}
