//! What stops a run before it writes, and what tests a table afterwards.

use minijinja::{Value, context};

use super::spec_files::{Done, SpecFiles};
use crate::Diagnostic;
use crate::dialect::marks;
use crate::emit::dbt::catalog::Node;
use crate::emit::dbt::expression::{self, reference, text};
use crate::emit::dbt::project::{Context, Runs};
use crate::emit::query::Spelled;
use crate::emit::templates::value;
use crate::lower::dbt::call::Argument;
use crate::lower::dbt::load::{Checks, Load};
use crate::lower::dbt::target::Target;
use crate::sql::layout;

impl SpecFiles<'_> {
    pub(super) fn tests(&mut self) -> Done {
        let table = &self.node.table;
        let checks = match &self.load.checks {
            Checks::Shared(call) => marks::printed(&expression::call(call, &[reference(&self.node.name)])),
            Checks::Own(query) => {
                format!("{}\n{}", marks::printed("dimgen_set_session('UTC')"), self.query().alone(query)?)
            }
        };
        self.test("checks", format!("No rows when all is well; else one for each fault in {table}."), &checks)?;
        let Some(warnings) = &self.load.warnings else { return Ok(()) };
        let title = format!("The placeholders of {table} that have waited too long.");
        self.test("placeholders", title, &self.query().alone(warnings)?)
    }

    fn test(&mut self, what: &str, title: String, query: &str) -> Done {
        let query = layout::verbatim(query.trim_end());
        let values = context! { header => self.header(&[title])?, warns => what != "checks", query };
        let path = format!("tests/dimgen/dimgen_{what}_{}.sql", self.node.name);
        self.output.add_sql(path, &self.context.render("dbt/test.sql", values)?, Runs::Query);
        Ok(())
    }

    /// The hooks, and the tables that they and the models read without `ref()`.
    pub(super) fn own_macros(&mut self) -> Done {
        let (context, load) = (self.context, self.load);
        let own = Some(&load.target).filter(|_| load.snapshot.is_none());
        let tables = own.into_iter().chain(&load.side_table).map(|target| existing_table(context, target));
        let mut guards = vec![self.guard()?];
        if load.has_source_guard() {
            let calls = vec![expression::call(&load.check_source, &self.table_and_staging())];
            guards.push(context! { macro => source_guard(context, load)?, calls, query => () });
        }
        let names = vec![guard_macro(self.node)];
        let values = context! {
            header => self.header(&[])?,
            tables => tables.collect::<Result<Vec<_>, _>>()?,
            guards,
            after => after_macro(self.node, &load.target),
            flags => expression::of(&Argument::Map(load.target.flags.clone())),
        };
        let path = format!("macros/dimgen/tables/{}.sql", self.node.name);
        self.output.add_sql(path, &context.render("dbt/hooks.sql", values)?, Runs::Macros(names));
        Ok(())
    }

    /// The first arguments of most guards.
    fn table_and_staging(&self) -> [String; 2] {
        let sql = self.context.sql;
        [text(&sql.renamed(&self.load.target.name).to_string()), reference(&self.node.staging(sql).name)]
    }

    fn shared_guards(&self) -> Result<Vec<String>, Diagnostic> {
        let (context, load) = (self.context, self.load);
        let (model, source) = (text(&self.node.name), self.table_and_staging());
        if let Some(snapshot) = &load.snapshot {
            let [table, staging] = source;
            return Ok(vec![expression::call(&snapshot.check, &[table, model, staging])]);
        }
        let mut calls = vec![expression::call(&load.check_source, &source)];
        calls.extend(load.check_sample.iter().map(|check| expression::call(check, &source)));
        if let Some((old, check)) = load.target.take_over.as_ref().zip(load.check_take_over.as_ref()) {
            calls.push(expression::call(check, &[model.clone(), context.catalog.upstream(context.sql, old)?]));
        }
        calls.extend(load.check_table.iter().map(|check| expression::call(check, std::slice::from_ref(&model))));
        Ok(calls)
    }

    /// The shared guards' calls, and the query for what only this table's own SQL can find.
    fn guard(&self) -> Result<Value, Diagnostic> {
        let (context, load) = (self.context, self.load);
        let shared = context! { macro => guard_macro(self.node), calls => self.shared_guards()? };
        let Some(guard) = &load.guard else { return Ok(context! { query => (), ..shared }) };
        let mut query = self.query_of(&load.target.name);
        let problems = query.read(load, &guard.query())?;
        let values = context! { problems => query.add("problems", &[], problems), message => guard.message() };
        let select = context.templates.part("dbt/first_problem.sql", values)?;
        Ok(context! {
            skips_late_rows => load.skips_late_rows,
            existing => query.has_read(&load.target.name).then(|| self.node.existing()),
            query => layout::verbatim(query.finish(&[], Spelled::of(select)).trim_end()),
            ..shared
        })
    }
}

/// The macro of a load's guards, less those that need a table which is built later.
pub(super) fn source_guard(context: &Context, load: &Load) -> Result<String, Diagnostic> {
    let node = context.node(&load.target.name)?;
    Ok(if load.has_source_guard() { format!("dimgen_source_guard_{}", node.name) } else { guard_macro(node) })
}

pub(super) fn existing_table(context: &Context, target: &Target) -> Result<Value, Diagnostic> {
    let node = context.node(&target.name)?;
    let defaults = Some(target.defaults()).filter(|defaults| !defaults.is_empty());
    Ok(context! {
        macro => node.existing(),
        node => node.name.as_str(),
        columns => value(&target.types()),
        defaults => defaults.map(|defaults| expression::of(&Argument::Map(defaults))),
        take_over => target.take_over.as_ref().map(|old| context.catalog.upstream(context.sql, old)).transpose()?,
    })
}

pub(super) fn guard_macro(node: &Node) -> String {
    format!("dimgen_guard_{}", node.name)
}

/// The macro of an incremental model's post-hook, if it needs one.
pub(super) fn after_macro(node: &Node, target: &Target) -> Option<String> {
    (!target.flags.is_empty()).then(|| format!("dimgen_after_{}", node.name))
}
