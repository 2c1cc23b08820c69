//! Where rows and values come from, for dimensions and facts alike.

use super::markdown::{code, text};
use crate::model::{Column, Role, SourceColumn, SpecialMember, Upstream, UserSql};

pub(super) fn source(relation: &Upstream) -> String {
    match relation {
        Upstream::Table(table) => code(table),
        Upstream::Query(_) => "the query in its spec".to_owned(),
        Upstream::Ref(model) => format!("the dbt model {}", code(model)),
    }
}

pub(super) fn filter(condition: &UserSql) -> String {
    format!("Only source rows where {} are read.", sql(condition))
}

pub(super) fn order(columns: &[SourceColumn]) -> String {
    Vec::from_iter(columns.iter().map(|column| code(&column.name))).join(" then ")
}

pub(super) fn computed(column: &Column) -> Option<String> {
    column.expr.as_ref().map(|expr| format!("Computed as {}.", sql(expr)))
}

pub(super) fn default(column: &Column) -> Option<String> {
    column.default.as_ref().map(|value| format!("{} stands for NULL.", quoted(&value.0)))
}

/// Markdown cannot show blank code.
pub(super) fn quoted(value: &str) -> String {
    if value.trim().is_empty() { code(format!("'{value}'")) } else { code(value) }
}

pub(super) fn key(member: &SpecialMember) -> String {
    member.number().map_or_else(|| text(&member.key.0), |number| number.to_string())
}

pub(super) fn audit(role: Role) -> String {
    let meaning = match role {
        Role::InsertedAt => "When the row was inserted.",
        Role::UpdatedAt => "When the row was last written.",
        Role::InsertedRun => "The run that inserted the row.",
        _ => "The run that last wrote the row.",
    };
    meaning.to_owned()
}

fn sql(sql: &UserSql) -> String {
    match sql {
        UserSql::Shared(text) => code(text),
        UserSql::PerDialect(texts) => {
            Vec::from_iter(texts.iter().map(|(dialect, text)| format!("{} ({dialect})", code(text)))).join(" or ")
        }
    }
}
