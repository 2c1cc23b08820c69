//! The `physical` block: how a table is built, and who may use it. Columns are named in lower case.

use std::collections::{BTreeMap, BTreeSet};

use crate::Dialect;

#[derive(Clone, Debug, Default)]
pub(crate) struct Physical {
    pub shared: Design,
    /// Each dialect's own block, laid over the shared keys.
    pub own: BTreeMap<Dialect, Design>,
}

impl Physical {
    pub fn in_dialect(&self, dialect: Dialect) -> &Design {
        self.own.get(&dialect).unwrap_or(&self.shared)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Design {
    /// The keys that ask for something.
    pub asked: BTreeSet<&'static str>,
    pub indexes: Vec<FurtherIndex>,
    pub index_lookups: bool,
    pub foreign_keys: bool,
    pub varchar: Varchar,
    pub columnstore: bool,
    /// `ROW` or `PAGE`.
    pub compression: Option<&'static str>,
    pub filegroup: Option<String>,
    pub tablespace: Option<String>,
    /// `None` leaves it to the dialect.
    pub partition_by: Option<PartitionBy>,
    pub cluster_by: Vec<String>,
    pub properties: Vec<(String, String)>,
    pub runs_as_owner: bool,
    /// The roles under `grants`.
    pub callers: Vec<String>,
    pub readers: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FurtherIndex {
    pub name: Option<String>,
    pub columns: Vec<String>,
    pub include: Vec<String>,
    pub unique: bool,
    pub current_only: bool,
}

/// The strings that are stored in a code page.
#[derive(Clone, Debug, Default)]
pub(crate) enum Varchar {
    #[default]
    Nothing,
    All,
    Listed(Vec<String>),
}

impl Varchar {
    pub fn has(&self, column: &str) -> bool {
        match self {
            Self::Nothing => false,
            Self::All => true,
            Self::Listed(names) => names.contains(&column.to_lowercase()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PartitionBy {
    /// `partition_by: false` has none.
    pub columns: Vec<String>,
    /// `method: list`, in place of `range`.
    pub is_list: bool,
    pub scheme: Option<String>,
}
