//! A fact table and the lookups that give it dimension keys.

use super::{Column, DbtOptions, Lookup, TableName, Upstream};
use crate::yaml::Origin;

#[derive(Clone, Debug)]
pub(crate) struct Fact {
    pub origin: Origin,
    pub name: TableName,
    pub description: Option<String>,
    pub source: Upstream,
    /// Whether the change date may be more than 366 days after the clock.
    pub allow_future: bool,
    /// Never empty.
    pub key: Vec<Column>,
    pub columns: Vec<Column>,
    pub lookups: Vec<Lookup>,
    pub dbt: DbtOptions,
}

impl Fact {
    /// The stored column that is read from `source_column`, if there is one.
    pub fn stored(&self, source_column: &str) -> Option<&Column> {
        self.key.iter().chain(&self.columns).find(|column| column.from.eq_ignore_ascii_case(source_column))
    }
}
