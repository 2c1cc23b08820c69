//! The old project, or the new one.

use std::sync::Arc;

use crate::dialect::data::Packaging;
use crate::emit::script::Emitter;
use crate::model::load_order;
use crate::plan::fact_table::FactTable;
use crate::plan::table::Table;
use crate::sql::Sql;
use crate::{Diagnostic, Diagnostics, Dialect, Project, limits};

/// A project as one dialect lays it out.
pub(super) struct Side {
    pub sql: Arc<Sql>,
    pub emitter: Emitter,
    /// Each after those that it looks up.
    pub dimensions: Vec<Arc<Table>>,
    pub facts: Vec<FactTable>,
}

impl Side {
    pub fn new(project: &Project, dialect: Dialect) -> Result<Self, Diagnostics> {
        if dialect.data()?.capabilities.packaging == Packaging::DbtProject {
            let help = "generate the new project and run `dbt build`: dbt rebuilds the models and adds new columns to a \
                    snapshot itself. \"Changing a spec\" in docs/dbt.md says which changes need more than that";
            return Err(Diagnostic::error("unsupported", "`migrate` writes no script for dbt").help(help).into());
        }
        let sql = Arc::new(Sql::new(dialect, &project.settings)?);
        limits::check(project, &sql)?;
        let in_order = load_order(&project.dimensions).into_iter().filter_map(|index| project.dimensions.get(index));
        let dimensions = in_order.map(|spec| Table::new(spec, &project.dimensions, &sql)).collect();
        let facts = project.facts.iter().map(|spec| FactTable::new(spec, &project.dimensions, &sql)).collect();
        Ok(Self { emitter: Emitter::new(&sql)?, sql, dimensions, facts })
    }
}
