//! What stops a run before it writes, and what tests a table afterwards.

use minijinja::{Value, context};

use super::spec_files::{Done, SpecFiles};
use crate::Diagnostic;
use crate::emit::dbt::catalog::Node;
use crate::emit::dbt::project::{Context, Runs};
use crate::emit::query::Spelled;
use crate::emit::templates::value;
use crate::lower::dbt::load::Load;
use crate::plan::relation::Named;
use crate::sql::layout;

impl SpecFiles<'_> {
    pub(super) fn tests(&mut self) -> Done {
        let table = &self.node.table;
        let checks = (
            "checks",
            Some(&self.load.checks),
            format!("No rows when all is well; else one for each fault in {table}."),
        );
        let warnings = (
            "placeholders",
            self.load.warnings.as_ref(),
            format!("The placeholders of {table} that have waited too long."),
        );
        for (what, query, title) in [checks, warnings] {
            let Some(query) = query else { continue };
            let query = layout::verbatim(self.query().alone(query)?.trim_end());
            let values = context! { header => self.header(&[title])?, warns => what != "checks", query };
            let path = format!("tests/dimgen/dimgen_{what}_{}.sql", self.node.name);
            self.output.add_sql(path, &self.context.render("dbt/test.sql", values)?, Runs::Query);
        }
        Ok(())
    }

    /// The guards, and the tables that they and the models read without `ref()`.
    pub(super) fn own_macros(&mut self) -> Done {
        let (context, load) = (self.context, self.load);
        let (own, mut tables) = match &load.snapshot {
            Some(snapshot) => {
                (&snapshot.name, vec![existing_table(context.node(&snapshot.name)?, "snapshot", &snapshot.types)])
            }
            None => (&load.target.name, vec![existing_table(self.node, "model", &load.target.types())]),
        };
        if let Some(side) = &load.side_table {
            tables.push(existing_table(context.node(&side.name)?, "model", &side.types()));
        }
        let queries =
            [(guard_macro(self.node), Some(&load.guard)), (source_guard(context, load)?, load.source_guard.as_ref())];
        let (mut guards, mut names) = (Vec::new(), Vec::new());
        for (name, guard) in queries.into_iter().filter_map(|(name, guard)| Some((name, guard?))) {
            let mut query = self.query_of(own);
            let problems = query.read(load, &guard.query())?;
            let values =
                context! { problems => query.add("problems", &[], problems), message => guard.message.as_str() };
            let select = context.templates.part("dbt/first_problem.sql", values)?;
            let existing = query.has_read(own).then(|| context.node(own).map(Node::existing)).transpose()?;
            let query = query.finish(&[], Spelled::of(select));
            guards.push(context! { macro => name.as_str(), existing, query => layout::verbatim(query.trim_end()) });
            names.push(name);
        }
        let snapshot =
            load.snapshot.as_ref().map(|it| context.node(&it.name).map(|node| node.name.clone())).transpose()?;
        let title = format!(
            "What {} held before this run, and the guards that stop a run before it writes.",
            context.sql.renamed(own)
        );
        let values = context! {
            header => self.header(&[title])?,
            tables,
            guards,
            snapshot,
            model => self.node.name.as_str(),
            zone => load.zone.as_str(),
            skips_late_rows => load.skips_late_rows,
        };
        let path = format!("macros/dimgen/tables/{}.sql", self.node.name);
        self.output.add_sql(path, &context.render("dbt/table_macros.sql", values)?, Runs::Macros(names));
        Ok(())
    }
}

/// The macro of a load's guards, less those that need a table which is built later.
pub(super) fn source_guard(context: &Context, load: &Load) -> Result<String, Diagnostic> {
    let node = context.node(&load.target.name)?;
    Ok(if load.source_guard.is_some() { format!("dimgen_source_guard_{}", node.name) } else { guard_macro(node) })
}

pub(super) fn existing_table(node: &Node, kind: &str, columns: &[Named]) -> Value {
    context! { macro => node.existing(), kind, node => node.name.as_str(), columns => value(&columns) }
}

pub(super) fn guard_macro(node: &Node) -> String {
    format!("dimgen_guard_{}", node.name)
}
