//! A table as a file describes it, on its way to a spec.

use std::collections::BTreeMap;

use super::types::Type;

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub name: Vec<String>,
    pub kind: Kind,
    /// Why `kind` was chosen, unless the file or the user states it.
    pub kind_guess: Option<String>,
    /// Why it makes no spec.
    pub fault: Option<String>,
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
    /// Whether the file is the definition of a table that exists, which has no columns but these.
    pub exists: bool,
    /// Whether Postgres stores a name of it with capitals.
    pub needs_quotes: bool,
    /// Why the business key seems to ignore letter case.
    pub ignores_case: Option<String>,
    /// Whether the source supplies the surrogate key.
    pub has_given_key: bool,
    /// The literals, by column, of each inserted row that may be a special member.
    pub inserted: Vec<BTreeMap<String, String>>,
    /// The unknown member is first.
    pub special_members: Vec<SpecialMember>,
    /// That of the table or its database, for columns without their own.
    pub collation: Option<String>,
    /// What to say above the spec.
    pub notes: Vec<String>,
    /// The choices that rest on weak evidence, which the user must settle.
    pub doubts: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Dimension,
    Fact,
}

#[derive(Clone, Debug)]
pub(super) struct SpecialMember {
    pub key: i64,
    /// Each column's name and value.
    pub values: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub(super) struct Setting {
    pub key: &'static str,
    pub value: String,
    pub guess: Option<&'static str>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    pub name: String,
    /// The name without a prefix that all of the table's columns have.
    pub bare_name: String,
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
    /// Whether SQL Server stores it in a code page.
    pub is_varchar: bool,
    /// The strings in its CHECK constraint.
    pub allowed: Vec<String>,
    pub collation: Option<String>,
    /// What else shows that it is compared without regard to letter case.
    pub ignores_case: Option<String>,
    pub reference: Option<Reference>,
    pub lookup: Option<Lookup>,
    pub part: Option<Part>,
    /// Why `part` was chosen, unless the file states it.
    pub guess: Option<String>,
    /// The columns that follow this one: the spec's key for each, and its name.
    pub followers: Vec<(Part, String)>,
}

/// A column's claim to hold another row's key.
#[derive(Clone, Debug, Default)]
pub(super) struct Reference {
    /// Empty if only the column's name suggests a table, and the file has no such table.
    pub table: Vec<String>,
    pub column: Option<String>,
    /// Whether a foreign key states it.
    pub is_declared: bool,
    /// The table's place among the file's.
    pub target: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Lookup {
    pub dimension: Vec<String>,
    /// Each part of the dimension's business key, and the source's column for it.
    pub matches: Vec<(String, String)>,
    pub at: Option<String>,
    pub returns_durable_key: bool,
    pub has_unknown_member: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Index {
    pub kind: IndexKind,
    pub columns: Vec<String>,
    /// Whether it has a WHERE, and so may cover only current rows.
    pub is_filtered: bool,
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
    InsertedAt,
    UpdatedAt,
    InsertedRun,
    UpdatedRun,
    /// A fact's measure, or any other value of it.
    FactColumn,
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

impl Index {
    pub fn has(&self, column: &Column) -> bool {
        self.columns.iter().any(|name| name.eq_ignore_ascii_case(&column.name))
    }

    /// Whether no two rows of the table agree in its columns.
    pub fn is_key(&self) -> bool {
        self.kind != IndexKind::Plain && !self.is_filtered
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

    /// The columns that have no part yet.
    pub fn open(&mut self) -> impl Iterator<Item = &mut Column> {
        self.columns.iter_mut().filter(|column| column.part.is_none())
    }

    pub fn has_history(&self) -> bool {
        self.columns.iter().filter_map(|column| column.part).any(|part| part.is_history() || part.is_versioned())
    }

    pub fn is_primary_key(&self, column: &Column) -> bool {
        self.indexes
            .iter()
            .any(|index| index.kind == IndexKind::Primary && index.columns.len() == 1 && index.has(column))
    }

    /// Adds a column that a spec needs and the table lacks.
    pub fn add_new(&mut self, mut name: String, data_type: Type, part: Part) {
        while self.column(&name).is_some() {
            name.push('_');
        }
        let mut column = Column { is_numbered: part == Part::SurrogateKey, ..Column::new(name, data_type) };
        column.guess(part, "a new column, which the table lacks");
        self.columns.push(column);
    }

    pub fn the(&self, part: Part) -> Option<&Column> {
        self.with(part).next()
    }

    pub fn column(&mut self, name: &str) -> Option<&mut Column> {
        self.columns.iter_mut().take(Self::MOST_COLUMNS).find(|column| column.name.eq_ignore_ascii_case(name))
    }
}
