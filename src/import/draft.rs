//! A table as a file describes it, on its way to a spec.

use super::types::Type;

#[derive(Debug, Default)]
pub(super) struct Draft {
    pub name: Vec<String>,
    pub description: Option<String>,
    /// The key under `source` and its value.
    pub source: Option<Setting>,
    pub effective_at: Option<String>,
    pub deletes_when_absent: bool,
    pub columns: Vec<Column>,
    /// Keys and indexes, the surest first.
    pub indexes: Vec<Index>,
    /// Whether the file states the history's conventions, which a table's definition does not.
    pub is_snapshot: bool,
    /// The dbt snapshot whose rows a new dimension is to start with: the key under `take_over`, and its value.
    pub take_over: Option<(&'static str, String)>,
    /// What to say above the spec.
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Setting {
    pub key: &'static str,
    pub value: String,
    pub guess: Option<&'static str>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    pub name: String,
    pub data_type: Type,
    pub not_null: bool,
    pub description: Option<String>,
    /// Its name in the source.
    pub from: Option<String>,
    /// The first literal of its default, or nothing more than the fact that it has one.
    pub default: Option<String>,
    /// Whether an identity or a sequence fills it.
    pub is_numbered: bool,
    pub is_computed: bool,
    pub part: Option<Part>,
    /// Why `part` was chosen, unless the file states it.
    pub guess: Option<String>,
    /// The columns that follow this one: the spec's key for each, and its name.
    pub followers: Vec<(Part, String)>,
}

#[derive(Debug)]
pub(super) struct Index {
    pub kind: IndexKind,
    pub columns: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum IndexKind {
    Primary,
    Unique,
    Plain,
}

/// What a column is to the spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    SurrogateKey,
    DurableKey,
    BusinessKey,
    Type0,
    Type1,
    Type1Current,
    Type1_5,
    Type2,
    Type3,
    /// Type 2 with a `current` column.
    Type6,
    Previous,
    Current,
    ChangedAt,
    ValidFrom,
    ValidTo,
    CurrentFlag,
    Version,
    Hash,
    ChangeReason,
    LastSeen,
    DeletedFlag,
    InferredFlag,
    /// In the table, but no business of the load's.
    LeftOut,
}

impl Part {
    /// The `scd` of an attribute.
    pub fn scd(self) -> Option<&'static str> {
        match self {
            Self::Type0 => Some("0"),
            Self::Type1 | Self::Type1Current => Some("1"),
            Self::Type1_5 => Some("1.5"),
            Self::Type2 | Self::Type6 => Some("2"),
            Self::Type3 => Some("3"),
            _ => None,
        }
    }

    pub fn is_versioned(self) -> bool {
        matches!(self, Self::Type1_5 | Self::Type2 | Self::Type6)
    }

    /// Whether only a dimension with versions has it.
    pub fn is_history(self) -> bool {
        use Part::*;
        matches!(self, ValidFrom | ValidTo | CurrentFlag | Version | Hash | ChangeReason)
    }
}

impl Column {
    pub fn new(name: impl Into<String>, data_type: Type) -> Self {
        Self { name: name.into(), data_type, ..Self::default() }
    }

    pub fn guess(&mut self, part: Part, why: impl Into<String>) {
        (self.part, self.guess) = (Some(part), Some(why.into()));
    }
}

impl Draft {
    /// More than SQL Server or Postgres allow in a table.
    pub const MOST_COLUMNS: usize = 2000;

    pub fn with(&self, part: Part) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(move |column| column.part == Some(part))
    }

    pub fn the(&self, part: Part) -> Option<&Column> {
        self.with(part).next()
    }

    pub fn column(&mut self, name: &str) -> Option<&mut Column> {
        self.columns.iter_mut().take(Self::MOST_COLUMNS).find(|column| column.name.eq_ignore_ascii_case(name))
    }
}
