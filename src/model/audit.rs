//! The columns that say when, and in which run, a row was written.

use super::{DataType, Role};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Audit {
    /// In table order. A role occurs once at most.
    pub columns: Vec<AuditColumn>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AuditColumn {
    pub name: String,
    /// One that [`Role::is_audit`].
    pub role: Role,
    pub data_type: DataType,
}
