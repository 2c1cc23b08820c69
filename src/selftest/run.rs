//! What the script does for one case: deploy, load, judge, drop.

use std::sync::Arc;

use minijinja::{Value, context};

use super::case::{Case, DIMENSION, Load, Row, Rows, read_by_dimension, read_by_fact};
use super::rows::Columns;
use crate::emit::macros::Macros;
use crate::emit::script::File;
use crate::lower::statements::{self, Statement};
use crate::model::{DataType, KeyStrategy, Role, TableName, Upstream};
use crate::plan::fact_table::FactTable;
use crate::plan::outline::Outline;
use crate::plan::table::Table;
use crate::sql::{Sql, layout};
use crate::{Diagnostic, Diagnostics, limits};

/// One of the case's specs.
struct Subject<'a> {
    name: &'a TableName,
    stored: Vec<(&'a str, DataType)>,
    staging: Columns<'a>,
    outline: Outline,
    /// The rows that a load gives it, if it is that load's turn.
    batch: fn(&Load) -> &Option<Vec<Row>>,
    expected: Option<&'a Rows>,
}

struct Run<'a> {
    case: &'a Case<'a>,
    sql: &'a Sql,
    macros: &'a Macros,
    /// The case's own dimension, and then any other.
    tables: &'a [Arc<Table>],
    table: &'a Table,
    /// Those, and then the fact if there is one.
    subjects: Vec<Subject<'a>>,
}

pub(super) fn values(case: &Case, sql: &Arc<Sql>, macros: &Macros) -> Result<Value, Diagnostics> {
    let Case { project, file, .. } = case;
    limits::check(project, sql)?;
    let mut tables: Vec<_> = project.dimensions.iter().map(|spec| Table::new(spec, &project.dimensions, sql)).collect();
    tables.sort_by_key(|table| table.spec.origin.file_name() != DIMENSION);
    let table = tables.first().ok_or_else(|| case.fault("there is no dimension"))?;
    let facts: Vec<_> = project.facts.iter().map(|spec| FactTable::new(spec, &project.dimensions, sql)).collect();
    let mut subjects = vec![Subject { expected: Some(&file.expect), ..dimension(case, table, &file.source)? }];
    if let Some((other, stated)) = tables.get(1).zip(file.other.as_ref()) {
        subjects.push(Subject { batch: |load| &load.other_rows, ..dimension(case, other, &stated.source)? });
    }
    for fact in &facts {
        let read = read_by_fact(&fact.spec, &project.dimensions);
        subjects.push(Subject {
            name: &fact.spec.name,
            stored: fact.stored().map(|column| (column.label.as_str(), column.data_type.clone())).collect(),
            staging: staging(case, sql, &fact.spec.source, &file.fact_source, read)?,
            outline: Outline::of_fact(fact),
            batch: |load| &load.facts,
            expected: file.expect_facts.as_ref(),
        });
    }
    Ok(Run { case, sql, macros, tables: &tables, table, subjects }.values()?)
}

fn dimension<'a>(case: &Case, table: &'a Arc<Table>, source: &'a [String]) -> Result<Subject<'a>, Diagnostic> {
    Ok(Subject {
        name: &table.spec.name,
        stored: table.spec.stored_columns(),
        staging: staging(
            case,
            &table.sql,
            &table.spec.source.relation,
            source,
            read_by_dimension(&table.spec, &case.project.dimensions),
        )?,
        outline: Outline::of_dimension(table),
        batch: |load| &load.rows,
        expected: None,
    })
}

fn staging<'a>(
    case: &Case,
    sql: &'a Sql,
    source: &'a Upstream,
    names: &'a [String],
    read: Vec<(&str, DataType)>,
) -> Result<Columns<'a>, Diagnostic> {
    let Upstream::Table(table) = source else { return Err(case.fault("its source is no table")) };
    let known = [case.staged()?, read].concat();
    Columns::new(sql, table, names, &known).ok_or_else(|| case.fault("one of its source columns has no type"))
}

impl Run<'_> {
    fn values(&self) -> Result<Value, Diagnostic> {
        let (sql, Case { name, file, .. }) = (self.sql, self.case);
        let loads = file.loads.iter().zip(1..);
        let refusals =
            loads.clone().filter_map(|(load, number)| Some(format!("load {number} ({})", load.fails.as_ref()?)));
        let refusals: Vec<_> = refusals.collect();
        let hashes = self.tables.iter().any(|table| table.has(Role::Hash) || table.strategy == KeyStrategy::Hash);
        let case = context! {
            results => sql.table(&results(self.table.spec.name.schema.as_deref().unwrap_or_default())),
            comment => sql.comment(&format!("{name}: {}", file.about)),
            name => sql.text(name),
            note => sql.text(&if refusals.is_empty() { String::new() } else { format!("refused as expected: {}", refusals.join(", ")) }),
            hashes,
            setup => self.macros.piece(&self.setup()?),
            loads => loads.map(|(load, number)| self.load(load, number)).collect::<Result<Vec<_>, _>>()?,
            verdict => self.verdict()?,
            objects => self.objects(),
        };
        Ok(context! { judgement => self.macros.piece(&self.call("judge", case.clone())?), ..case })
    }

    fn call(&self, name: &str, argument: Value) -> Result<String, Diagnostic> {
        self.macros.call(&self.table.spec.name, name, argument)
    }

    fn checks_view(&self, subject: &Subject) -> String {
        self.sql.definition(subject.name, "", "_checks")
    }

    fn columns<'c>(&'c self, subject: &'c Subject, rows: &'c Rows) -> Result<Columns<'c>, Diagnostic> {
        let columns = Columns::new(self.sql, subject.name, &rows.columns, &subject.stored);
        columns.ok_or_else(|| self.case.fault("it lists a column that its table lacks"))
    }

    fn setup(&self) -> Result<String, Diagnostic> {
        let (mut parts, emitter) = (Vec::new(), &self.macros.emitter);
        for subject in &self.subjects {
            parts.push(self.call("create_staging", subject.staging.with(&[]))?);
            for file in [File::Create, File::Views, File::Load].into_iter().filter(|it| it.is_definition(self.sql)) {
                parts.push(emitter.statements(&subject.outline, file)?);
            }
        }
        // A table's checks may read those that it looks up.
        for subject in &self.subjects {
            let query = emitter.query(subject.name, &subject.outline.checks, "")?;
            parts.push(self.call("create_checks", context! { name => self.checks_view(subject), query })?);
        }
        if let Some((given, dimension)) = self.case.file.given.as_ref().zip(self.subjects.first()) {
            parts.push(self.call("insert", self.columns(dimension, given)?.with(&given.rows))?);
        }
        Ok(parts.concat())
    }

    fn load(&self, load: &Load, number: usize) -> Result<Value, Diagnostic> {
        let staged = self.subjects.iter().find_map(|subject| Some(((subject.batch)(load).as_ref()?, subject)));
        let (rows, subject) = staged.ok_or_else(|| self.case.fault("a load has no rows"))?;
        let (sql, is_script) = (self.sql, !self.sql.has_procedures());
        let statements = match &load.fails {
            Some(_) if is_script => self.up_to_the_guards(&subject.outline)?,
            _ => self.macros.emitter.statements(&subject.outline, File::Load)?,
        };
        let is_repeated = number == self.case.file.loads.len() && load.fails.is_none() && load.rerun != Some(false);
        Ok(context! {
            label => sql.text(&format!("load {number}")),
            staging => self.macros.piece(&self.call("stage", subject.staging.with(rows))?),
            procedure => sql.procedure(subject.name),
            script => self.macros.piece(&statements),
            date => load.at.as_ref().map(|date| layout::verbatim(date)),
            run_id => load.run_id.as_deref(),
            runs => if is_repeated { 2 } else { 1 },
            fails => load.fails.as_deref(),
        })
    }

    /// A query whose one value is the first fault, or NULL.
    fn verdict(&self) -> Result<String, Diagnostic> {
        let (sql, table) = (self.sql, self.table);
        let unlisted = table.spec.specials().find(|member| member.number() == Some(-1));
        let unlisted = unlisted.map(|member| table.key_of(member, &table.row_key));
        let mut comparisons = Vec::new();
        for (subject, expected) in self.subjects.iter().filter_map(|subject| Some((subject, subject.expected?))) {
            let is_listed = unlisted.as_ref().filter(|_| *subject.name == table.spec.name);
            let is_listed = is_listed.map(|key| format!("{} <> {key}", table.row_key.on("kept")));
            comparisons.push(self.columns(subject, expected)?.compared_with(&expected.rows, is_listed));
        }
        let text = |name: &str| sql.as_text(name, &DataType::String(None));
        let values = context! {
            comparisons,
            unknown_member => unlisted.map(|key| {
                let condition = format!("{} = {key}", table.row_key.stored);
                context! { table => sql.table(&table.spec.name), condition }
            }),
            checks => self.subjects.iter().map(|subject| self.checks_view(subject)).collect::<Vec<_>>(),
            broken_check => sql.concatenate([text("check_name"), sql.text(" for "), format!("COALESCE({}, '')", text("offending_key"))]),
        };
        self.macros.emitter.templates.part("selftest/verdict.sql", values)
    }

    /// All that the case makes, by name. Nothing else is ever dropped.
    fn objects(&self) -> Value {
        let tables = self.subjects.iter().flat_map(|subject| &subject.outline.definitions);
        let of_table =
            |table: &Arc<Table>| ["_current", "_history"].map(|it| self.sql.definition(&table.spec.name, "", it));
        let views = self.tables.iter().flat_map(of_table);
        let sequences = tables.clone().filter_map(|table| table.sequence.as_ref());
        let holders = tables.clone().filter_map(|table| Some(table.stamp.as_ref()?.holder.as_ref()?.name.clone()));
        let each = |name_of: &dyn Fn(&Subject) -> String| self.subjects.iter().map(name_of).collect::<Vec<_>>();
        context! {
            views => self.subjects.iter().map(|subject| self.checks_view(subject)).chain(views).collect::<Vec<_>>(),
            procedures => each(&|subject| self.sql.procedure(subject.name)),
            staging => each(&|subject| self.sql.table(subject.staging.table)),
            sequences => sequences.map(|sequence| sequence.name.clone()).collect::<Vec<_>>(),
            tables => tables.map(|table| table.name.clone()).chain(holders).collect::<Vec<_>>(),
        }
    }

    /// A script cannot catch an error. This load stops at its guards, and leaves their message in `dimgen_refusal`.
    fn up_to_the_guards(&self, outline: &Outline) -> Result<String, Diagnostic> {
        let (emitter, mut stages) = (&self.macros.emitter, statements::of(&outline.load, self.sql));
        let place = stages.iter().position(|statement| matches!(statement, Statement::Guard(_)));
        let guard = stages.drain(place.unwrap_or_default()..).next().ok_or_else(|| self.case.fault("no guard"))?;
        let guard = emitter.statement(&outline.table, &guard)?;
        let query = emitter.templates.part("selftest/refusal.sql", context! { guard })?;
        let mut load = emitter.wrapped(&outline.load, &stages)?;
        let (name, comment) = ("dimgen_refusal", "What the guards would raise.");
        load.steps.push(context! { kind => "stage", name, comment, query, is_view => false });
        load.tables.push(name.into());
        load.report = Value::from_function(|_: &str| "SELECT problem FROM dimgen_refusal");
        self.macros.call(&outline.table, "load", load.into())
    }
}

/// The table in which the cases record how they went.
pub(super) fn results(schema: &str) -> TableName {
    TableName { catalog: None, schema: Some(schema.to_owned()), table: "results".into() }
}
