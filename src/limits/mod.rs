//! What a valid spec asks for that one dialect cannot do.

mod dbt;
mod engine;
pub(crate) mod indexes;
mod physical;
pub(crate) mod width;

use std::sync::Arc;

use crate::dialect::data::Packaging;
use crate::sql::Sql;
use crate::{Diagnostics, Project};

pub(crate) fn check(project: &Project, sql: &Arc<Sql>) -> Result<(), Diagnostics> {
    if sql.can().packaging == Packaging::DbtProject {
        dbt::check(project)?;
    }
    engine::check(project, sql)?;
    let found = physical::check(project, sql);
    if found.is_empty() { Ok(()) } else { Err(Diagnostics::sorted(found)) }
}
