//! Keys that are too large for an engine's indexes.

use std::sync::Arc;

use crate::plan::definition::Definition;
use crate::plan::fact_table::FactTable;
use crate::plan::table::Table;
use crate::plan::{dimension, fact};
use crate::sql::Sql;
use crate::{Diagnostic, Project};

/// No engine builds an index of too many columns.
pub(super) fn check(project: &Project, sql: &Arc<Sql>) -> Vec<Diagnostic> {
    let help = "join some of its parts into one, in `source.query` or a view";
    judge(project, sql, "unsupported", help, |table| {
        let limit = sql.limits().index_columns?;
        let own = table.indexes.iter().filter(|index| !index.is_further).map(|index| index.size);
        let sizes = table.primary_key.iter().map(|key| key.size).chain(own);
        let columns = sizes.map(|size| size.columns).max().filter(|columns| *columns > limit)?;
        Some(format!("needs an index of {columns} columns, and {} allows {limit}", sql.dialect))
    })
}

/// One of too many bytes is left out, since a long value would stop a load.
pub(crate) fn warnings(project: &Project, sql: &Arc<Sql>) -> Vec<Diagnostic> {
    let help = "the table does without that index, and loads more slowly; shorten the key's strings";
    let found = judge(project, sql, "wide_key", help, |table| {
        let (bytes, limit) = table.too_wide?;
        Some(format!("needs an index of {bytes} bytes, and {} allows {limit}", sql.dialect))
    });
    found.into_iter().map(Diagnostic::into_warning).collect()
}

fn judge(
    project: &Project,
    sql: &Arc<Sql>,
    code: &'static str,
    help: &str,
    fault: impl Fn(&Definition) -> Option<String>,
) -> Vec<Diagnostic> {
    if !sql.can().indexes {
        return Vec::new();
    }
    let dimensions = project.dimensions.iter();
    let dimensions = dimensions.map(|spec| {
        (dimension::tables::definitions(&Table::new(spec, &project.dimensions, sql)), &spec.origin, "business_key")
    });
    let facts = project.facts.iter().map(|spec| FactTable::new(spec, &project.dimensions, sql));
    let facts = facts.zip(&project.facts).map(|(it, spec)| (fact::tables::definitions(&it), &spec.origin, "key"));
    let found = dimensions.chain(facts).filter_map(|(tables, origin, key)| {
        let fault = tables.iter().find_map(&fault)?;
        Some(origin.error(&[key], code, format!("`{key}` {fault}")).help(help))
    });
    found.collect()
}
