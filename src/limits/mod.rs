//! What a valid spec asks for that one dialect cannot do.

mod dbt;
mod engine;

use crate::dialect::data::Packaging;
use crate::sql::Sql;
use crate::{Diagnostics, Project};

pub(crate) fn check(project: &Project, sql: &Sql) -> Result<(), Diagnostics> {
    if sql.can().packaging == Packaging::DbtProject {
        dbt::check(project)?;
    }
    engine::check(project, sql)
}
