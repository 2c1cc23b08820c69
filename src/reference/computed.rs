//! `source.where` and `expr`: which of the source's rows are read, and the cells that they get besides their own.

use std::collections::BTreeSet;

use super::LoadError;
use super::expression::Expression;
use super::input::InputRow;
use crate::Diagnostic;
use crate::model::{Dimension, UserSql};

#[derive(Clone, Debug, Default)]
pub(super) struct Computed {
    filter: Option<Expression>,
    /// Each with the name of its cell.
    cells: Vec<(String, Expression)>,
}

impl Computed {
    /// Makes the spec read each `expr` from a cell whose name is not that of the source column it may be worked out from.
    pub fn take_from(spec: &mut Dimension) -> Result<Self, Diagnostic> {
        let origin = spec.origin.clone();
        let parse = |sql: &UserSql, path: &[&str]| {
            Expression::parse(sql).map_err(|cause| {
                let help = "docs/simulating.md lists the SQL that it knows; or simulate a copy of the spec without \
                            this, on files that hold the result";
                origin.error(path, "unsupported", format!("a simulation cannot work this out: {cause}")).help(help)
            })
        };
        let filter = spec.source.filter.as_ref().map(|sql| parse(sql, &["source", "where"])).transpose()?;
        let keys = spec.business_key.iter_mut().map(|column| (Some("business_key"), column));
        let given = spec.surrogate_key.iter_mut().flat_map(|key| &mut key.given).map(|column| (None, column));
        let attributes = spec.attributes.iter_mut().map(|attribute| (Some("columns"), &mut attribute.column));
        let mut cells = Vec::new();
        for (section, column) in keys.chain(given).chain(attributes) {
            let Some(sql) = &column.expr else { continue };
            let path = section.map_or(vec!["surrogate_key", "expr"], |section| vec![section, &column.name, "expr"]);
            cells.push((cell_name(&column.name), parse(sql, &path)?));
            column.from = cell_name(&column.name);
        }
        let computed = Self { filter, cells };
        let lookups = spec.attributes.iter_mut().flat_map(|attribute| &mut attribute.lookup);
        for name in lookups.flat_map(|it| it.matches.iter_mut().chain(it.fill.iter_mut().map(|(_, name)| name))) {
            if computed.gives(&cell_name(name)) {
                *name = cell_name(name);
            }
        }
        Ok(computed)
    }

    fn gives(&self, name: &str) -> bool {
        self.cells.iter().any(|(own, _)| own.to_lowercase() == name.to_lowercase())
    }

    /// The source columns that a load reads, each once.
    pub fn source_columns<'a>(&'a self, spec: &'a Dimension) -> Vec<&'a str> {
        let source = &spec.source;
        let mut names: Vec<_> = spec.read_columns().map(|column| column.from.as_str()).collect();
        let linked = spec.lookups().flat_map(|it| it.matches.iter().chain(it.fill.iter().map(|(_, name)| name)));
        names.extend(linked.chain(source.replaces.iter().map(|(_, name)| name)).map(String::as_str));
        names.retain(|name| !self.gives(name));
        let dates = source.effective_at.iter().chain(&source.effective_until);
        names.extend(dates.chain(&source.order_by).map(|column| column.name.as_str()));
        names.extend(spec.delete_column().into_iter().chain(spec.reason_source()));
        names.extend(self.cells.iter().map(|(_, it)| it).chain(&self.filter).flat_map(Expression::columns));
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name.to_lowercase()));
        names
    }

    pub fn apply<'a>(&self, rows: Vec<InputRow<'a>>) -> Result<Vec<InputRow<'a>>, LoadError> {
        let mut read = Vec::new();
        for mut row in rows {
            let cells = |name: &str| row.text(name).map(str::to_owned);
            let holds = self.filter.as_ref().map_or(Ok(true), |filter| filter.holds(&cells));
            if !holds.map_err(|cause| row.error("where", &cause))? {
                continue;
            }
            let cell = |(name, sql): &(String, Expression)| {
                Ok((name.to_lowercase(), sql.text(&cells).map_err(|cause| row.error(name, &cause))?))
            };
            row.computed = self.cells.iter().map(cell).collect::<Result<_, LoadError>>()?;
            read.push(row);
        }
        Ok(read)
    }
}

fn cell_name(column: &str) -> String {
    format!("{column} (expr)")
}
