//! What stops a load before it writes, for dimensions and facts alike.

use serde::Serialize;

use super::column::Col;
use super::key::Key;
use super::query::{Query, Selects, Subject, shape};
use super::relation::{Fragment, Relation, Stage};
use crate::model::{DataType, TableName};
use crate::sql::{Sql, join};

/// A query with a row for each fault.
#[derive(Clone, Serialize)]
pub(crate) struct Guard {
    #[serde(skip)]
    subject: Subject,
    /// SQL for the error's text, over such a row.
    #[serde(skip)]
    pub message: String,
    /// The rows in which to look for NULL keys and bad values, and the members among which to look for duplicates.
    pub checked: Relation,
    pub suspects: Option<Relation>,
    null_key_cause: &'static str,
    /// What one key's rows must agree on, if they have anything but the key.
    distinct: Option<Vec<String>>,
    member_as_key: String,
    one_row_for: String,
    faults: Vec<Fault>,
    pub delete_limit: Option<DeleteLimit>,
    pub late: Option<LateRows>,
    /// The late rows that `late: skip` passes over, for an engine that reports them with the faults.
    #[serde(skip)]
    pub skipped: Option<LateRows>,
    pub required: Vec<RequiredMember>,
}
shape!(Guard, "queries/guards.sql");

#[derive(Clone, Serialize)]
struct Fault {
    condition: String,
    cause: String,
}

#[derive(Clone, Serialize)]
pub(crate) struct DeleteLimit {
    pub cause: String,
    pub percent: Option<String>,
    /// The stage that has each row's action, and those of its rows that delete.
    pub judged: Relation,
    pub is_deleting: String,
    /// The stored rows, and what makes one a live member.
    pub members: Fragment,
    pub is_live: Vec<String>,
}

/// How to find the late rows that history contradicts.
#[derive(Clone, Serialize)]
pub(crate) struct LateRows {
    pub judged: Relation,
    pub versions: Fragment,
    pub row_date: String,
    pub contradicts: String,
    pub excuses_delete: String,
}

/// A lookup with `missing: fail`.
#[derive(Clone, Serialize)]
pub(crate) struct RequiredMember {
    pub cause: String,
    pub join: Fragment,
    pub found: String,
}

impl Guard {
    /// `dating` is what tells one key's rows apart, and `values` what they must agree on.
    pub(super) fn new(subject: Subject, table: &TableName, key: &Key, dating: &[&str], values: Vec<String>) -> Self {
        let (sql, dating) = (&key.sql, dating.iter().map(|name| (*name).to_owned()));
        let has_values = !values.is_empty();
        let distinct: Vec<_> = key.member_as_key().into_iter().chain(dating.clone()).chain(values).collect();
        let table = sql.text(&format!(": {}: ", sql.renamed(table)));
        Self {
            subject,
            message: sql.concatenate(["error_code".into(), table, "cause".into(), key.text(" for ", "")]),
            checked: Stage::Source.into(),
            suspects: None,
            null_key_cause: if key.columns.len() == 1 { "'the key is NULL'" } else { "'a part of the key is NULL'" },
            distinct: has_values.then_some(distinct),
            member_as_key: key.member_as_key().join(", "),
            one_row_for: join([key.list("")].into_iter().chain(dating), ", "),
            faults: Vec::new(),
            delete_limit: None,
            late: None,
            skipped: None,
            required: Vec::new(),
        }
    }

    /// Adds a `bad_value` condition on the rows of `src`.
    pub(super) fn refuse(&mut self, sql: &Sql, condition: String, cause: &str) {
        self.faults.push(Fault { condition, cause: sql.text(cause) });
    }

    pub(super) fn refuse_too_long(&mut self, sql: &Sql, value: &str, column: &Col) {
        if let DataType::String(Some(length)) = column.data_type {
            let condition = format!("{} > {length}", sql.spell().length.of(value));
            self.refuse(sql, condition, &format!("{} is longer than {length}", column.label));
        }
    }

    /// `required` is what else must hold for a NULL to be a fault.
    pub(super) fn check_column(&mut self, sql: &Sql, column: &Col, required: Option<&str>) {
        self.refuse_too_long(sql, &column.on("src"), column);
        if let Some(also) = required {
            self.refuse(sql, format!("{} IS NULL{also}", column.on("src")), &format!("{} is NULL", column.label));
        }
    }

    /// For an engine on which reading the changes means working them out again.
    pub fn on_the_source_alone(self) -> Self {
        Self { checked: Stage::Source.into(), suspects: None, ..self }
    }

    pub fn query(&self) -> Query {
        Selects::new(self.subject.clone(), self.clone()).alone()
    }
}

/// A select-list entry that DISTINCT compares exactly.
pub(super) fn exactly(sql: &Sql, name: &str, data_type: &DataType) -> String {
    match sql.exact(name, data_type) {
        exact if exact == name => exact,
        exact => format!("{exact} AS {name}"),
    }
}
