//! Valid specs with every default applied. Names are as the user wrote them, never quoted.

mod dbt;
mod dimension;
mod fact;
mod fields;
mod role;
mod settings;
mod types;

pub(crate) use dbt::*;
pub(crate) use dimension::*;
pub(crate) use fact::*;
pub(crate) use fields::*;
pub(crate) use role::*;
pub(crate) use settings::*;
pub(crate) use types::*;

/// A set of valid dimension and fact specs, with the settings they are generated under.
#[derive(Clone, Debug)]
pub struct Project {
    /// Sorted by table name.
    pub(crate) dimensions: Vec<Dimension>,
    /// Sorted by table name.
    pub(crate) facts: Vec<Fact>,
    pub(crate) settings: Settings,
}

/// `[catalog.][schema.]table`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct TableName {
    pub catalog: Option<String>,
    pub schema: Option<String>,
    pub table: String,
}

impl TableName {
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        [self.catalog.as_deref(), self.schema.as_deref(), Some(self.table.as_str())].into_iter().flatten()
    }
}

impl std::fmt::Display for TableName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.parts().collect::<Vec<_>>().join("."))
    }
}

/// Where a load reads its rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Upstream {
    Table(TableName),
    /// The user's own SQL, trimmed, without a closing semicolon.
    Query(String),
    /// A dbt model.
    Ref(String),
}

/// A column that is read from the source and stored.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Column {
    pub name: String,
    /// Its name in the source.
    pub from: String,
    pub data_type: DataType,
    /// Always false for a key column.
    pub nullable: bool,
    pub description: Option<String>,
}
