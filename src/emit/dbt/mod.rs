//! A dbt project.
//!
//! `dialects/dbt.yml` spells each difference between engines as a call of a dispatched macro. A load's stages become
//! the common table expressions of one query ([`query`]), and its writes the rows of an incremental model ([`models`]).

mod adapters;
mod catalog;
mod check;
mod jinja;
mod models;
mod project;
mod properties;
mod query;

use self::catalog::{Catalog, Node};
use self::project::{COMMON_MACROS, Context, Output};
use super::templates::Templates;
use crate::files::Files;
use crate::lower::dbt::Plan;
use crate::model::Project;
use crate::sql::Sql;
use crate::{Diagnostics, syntax};

pub(crate) fn files(project: &Project, plan: &Plan, sql: &Sql) -> Result<Files, Diagnostics> {
    let (output, adapters) = write(project, plan, sql)?;
    check::each_query(&output, &adapters.direct(0), |path, text| syntax::check(sql.dialect, path, text))?;
    Ok(output.files)
}

fn write(project: &Project, plan: &Plan, sql: &Sql) -> Result<(Output, adapters::Macros), Diagnostics> {
    let templates = Templates::new(&sql.settings.templates)?;
    let context = Context { sql, plan, catalog: Catalog::new(plan, sql)?, templates };

    let mut output = Output { existing: context.catalog.nodes().map(Node::existing).collect(), ..Output::default() };
    models::write(&context, &mut output)?;
    properties::write(&context, &mut output)?;
    let adapters = adapters::Macros::new(project, &output.writer)?;
    output.add_macros("adapters", &adapters.dispatched());
    output.add_macros("common", COMMON_MACROS);
    if !sql.settings.dbt.existing_project {
        output.add_macros("generate_schema_name", include_str!("../../../templates/dbt/schema_name_macro.jinja"));
    }
    Ok((output, adapters))
}
