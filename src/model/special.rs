//! The rows that a dimension is made with, and that no load touches.

use super::{Column, Constant};

/// What `when_null` calls the unknown member.
pub(crate) const UNKNOWN: &str = "unknown";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SpecialMember {
    pub name: String,
    /// Its surrogate key, and its durable key too.
    pub key: Constant,
    /// By the name of a key part or a column, spelled as the spec defines it. `None` is a stated NULL.
    pub values: Vec<(String, Option<Constant>)>,
}

impl SpecialMember {
    /// `unknown_member: true`.
    pub fn unknown() -> Self {
        Self { name: UNKNOWN.into(), key: Constant("-1".into()), values: Vec::new() }
    }

    pub fn value_of<'a>(&'a self, column: &'a Column) -> Option<&'a Constant> {
        let stated = self.values.iter().find(|(name, _)| *name == column.name);
        stated.map_or(column.default.as_ref(), |(_, value)| value.as_ref())
    }

    /// Whether a source row or a fact could have its business key.
    pub fn is_named_by(&self, business_key: &[Column]) -> bool {
        business_key.iter().all(|part| part.nullable || self.value_of(part).is_some())
            && business_key.iter().any(|part| self.value_of(part).is_some())
    }

    pub fn number(&self) -> Option<i64> {
        self.key.0.parse().ok()
    }
}
