//! A dimension: its keys, each column's rule and its history conventions.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::{DateTime, datetime};

use super::{
    Audit, Column, DataType, DbtOptions, DeleteColumn, DeleteSignal, Deletes, Lookup, Marker, Operations, Physical,
    Referrer, Source, SpecialMember, TableName, Ties,
};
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
    /// `None` is `surrogate_key: false`.
    pub surrogate_key: Option<SurrogateKey>,
    pub durable_key: Option<DurableKey>,
    /// Its `columns`, and then its `lookups`.
    pub attributes: Vec<Attribute>,
    pub grain: Grain,
    pub time_zone: TimeZone,
    /// Present exactly when some column is Type 2 or 1.5.
    pub history: Option<History>,
    /// Only with `effective_at`.
    pub last_seen: Option<String>,
    pub unknown_member: Option<SpecialMember>,
    pub special_members: Vec<SpecialMember>,
    pub audit: Audit,
    pub inferred: Option<Inferred>,
    pub deletes: Option<Deletes>,
    pub late: Late,
    pub max_changed_percent: Option<f64>,
    pub operations: Operations,
    /// Only with `undo`.
    pub referrers: Vec<Referrer>,
    pub physical: Physical,
    pub dbt: DbtOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyMatch {
    Exact,
    IgnoreCase,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SurrogateKey {
    pub name: String,
    /// An integer type, or `string(32)` with the `hash` strategy, or any portable type with `given`.
    pub data_type: DataType,
    /// `None` leaves the choice to the dialect.
    pub strategy: Option<KeyStrategy>,
    /// How the source gives it. Present exactly with the strategy `given`.
    pub given: Option<Column>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyStrategy {
    Identity,
    Sequence,
    MaxPlusOne,
    Hash,
    /// Only without history.
    Given,
    /// `surrogate_key: false`.
    NoKey,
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
    /// What gives the value, if the source does not. The column's `default` is then the unknown member's key.
    pub lookup: Option<Box<Lookup>>,
    /// `unchanged_when`: one, or for a lookup one for each matched column.
    pub markers: Vec<Marker>,
    /// Whether `erase` takes its values away.
    pub is_personal: bool,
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
        self.delete_marks().map(|column| column.name.as_str())
    }

    pub fn delete_marks(&self) -> Option<&DeleteColumn> {
        match &self.deletes.as_ref()?.signal {
            DeleteSignal::Column(column) => Some(column),
            DeleteSignal::Absent { .. } | DeleteSignal::Implied => None,
        }
    }

    pub fn ties(&self) -> Option<Ties> {
        self.delete_marks()?.ties
    }

    /// Whether a batch can have rows that delete: the source's own, or those that an end or a former key stands for.
    pub fn has_delete_rows(&self) -> bool {
        self.deletes.is_some() && !self.deletes_when_absent()
    }

    /// `deletes.within`.
    pub fn complete_within(&self) -> &[String] {
        match self.deletes.as_ref().map(|deletes| &deletes.signal) {
            Some(DeleteSignal::Absent { within, .. }) => within,
            _ => &[],
        }
    }

    /// The special members, the unknown one first.
    pub fn specials(&self) -> impl Iterator<Item = &SpecialMember> + Clone {
        self.unknown_member.iter().chain(&self.special_members)
    }

    pub fn lookups(&self) -> impl Iterator<Item = &Lookup> + Clone {
        self.attributes.iter().filter_map(|attribute| attribute.lookup.as_deref())
    }

    pub fn stated_strategy(&self) -> Option<KeyStrategy> {
        self.surrogate_key.as_ref()?.strategy
    }

    pub fn given_key(&self) -> Option<&Column> {
        self.surrogate_key.as_ref()?.given.as_ref()
    }

    /// The key parts and then the attributes, as the spec defines them.
    pub fn defined_columns(&self) -> impl Iterator<Item = &Column> + Clone {
        self.business_key.iter().chain(self.attributes.iter().map(|attribute| &attribute.column))
    }

    /// The stored columns that the source gives.
    pub fn read_columns(&self) -> impl Iterator<Item = &Column> + Clone {
        let read = self.attributes.iter().filter(|attribute| attribute.lookup.is_none());
        self.business_key.iter().chain(self.given_key()).chain(read.map(|attribute| &attribute.column))
    }

    pub fn has_personal(&self) -> bool {
        self.attributes.iter().any(|attribute| attribute.is_personal)
    }

    pub fn has_markers(&self) -> bool {
        self.attributes.iter().any(|attribute| !attribute.markers.is_empty())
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
        self.source.effective_at.is_some() || !self.source.order_by.is_empty() || self.ties().is_some()
    }

    /// Whether a member's first version may start before its first row.
    pub fn backdates(&self) -> bool {
        self.dates().is_some_and(|dates| dates.first_valid_from.is_some() || self.inferred.is_some())
    }
}

/// Indexes into `dimensions`, each after those that it looks up. It leaves out those that wait for a circle.
pub(crate) fn load_order(dimensions: &[Dimension]) -> Vec<usize> {
    let (mut awaited, mut followers) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for (index, dimension) in dimensions.iter().enumerate() {
        let others: BTreeSet<_> = dimension.lookups().map(|it| it.dimension).filter(|other| *other != index).collect();
        others.iter().for_each(|other| followers.entry(*other).or_default().push(index));
        awaited.insert(index, others.len());
    }
    let mut ready: BTreeSet<_> = awaited.iter().filter(|(_, count)| **count == 0).map(|(index, _)| *index).collect();
    let mut order = Vec::new();
    while let Some(index) = ready.pop_first() {
        order.push(index);
        for follower in followers.remove(&index).unwrap_or_default() {
            let count = awaited.entry(follower).and_modify(|count| *count -= 1).or_default();
            ready.extend((*count == 0).then_some(follower));
        }
    }
    order
}
