//! How a fact or a dimension gets the key of a dimension's version.

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lookup {
    /// The column that receives the key.
    pub name: String,
    pub description: Option<String>,
    /// An index into `Project::dimensions`.
    pub dimension: usize,
    /// One source column per business key column, in the business key's order.
    pub matches: Vec<String>,
    /// The source column that dates the fact. `None` takes the current version, or in a dimension the row's date.
    pub at: Option<String>,
    pub missing: Missing,
    /// Pairs of a dimension attribute, spelled as its spec does, and a source column.
    pub fill: Vec<(String, String)>,
    /// `outside_history: nearest`.
    pub nearest: bool,
    /// `returns: durable_key`.
    pub returns_durable_key: bool,
    pub rekey: Option<Rekey>,
    pub when_null: Option<WhenNull>,
}

/// What a NULL in a matched column gives.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WhenNull {
    Keep,
    /// The special member of that name, spelled as its spec does.
    Member(String),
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
