//! A fact table and the lookups that give it dimension keys.

use super::{Column, DbtOptions, TableName, Upstream};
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lookup {
    /// The fact's column that receives the key.
    pub name: String,
    pub description: Option<String>,
    /// An index into `Project::dimensions`.
    pub dimension: usize,
    /// One source column per business key column, in the business key's order.
    pub matches: Vec<String>,
    /// The source column that dates the fact. `None` takes the current version.
    pub at: Option<String>,
    pub missing: Missing,
    /// Pairs of a dimension attribute, spelled as its spec does, and a source column.
    pub fill: Vec<(String, String)>,
    /// `outside_history: nearest`.
    pub nearest: bool,
    /// `returns: durable_key`.
    pub returns_durable_key: bool,
    pub rekey: Option<Rekey>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Missing {
    Unknown,
    Infer,
    Fail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rekey {
    All,
    /// Facts dated at most this many days before the load's change date.
    Days(u32),
}

impl Fact {
    /// The stored column that is read from `source_column`, if there is one.
    pub fn stored(&self, source_column: &str) -> Option<&Column> {
        self.key.iter().chain(&self.columns).find(|column| column.from.eq_ignore_ascii_case(source_column))
    }
}
