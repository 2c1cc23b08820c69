//! The files of an engine that runs procedures or scripts.

use std::sync::Arc;

use minijinja::{Error, ErrorKind, Value, context};

use super::query::Spelled;
use super::templates::{Templates, named_by, value};
use super::{preview, vocabulary};
use crate::Diagnostic;
use crate::lower::statements::{self, Statement};
use crate::model::{DataType, Grain, TableName};
use crate::plan::outline::Outline;
use crate::plan::query::Query;
use crate::plan::relation::{Naming, Relation, Stage};
use crate::plan::routine::{Routine, Task};
use crate::spool::Text;
use crate::sql::{Sql, layout};

/// A file of one table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum File {
    Create,
    Load,
    Undo,
    Erase,
    Views,
    Lookup,
    Checks,
    Preview,
    Grants,
}

impl File {
    pub const ALL: [Self; 9] = [
        Self::Create,
        Self::Load,
        Self::Undo,
        Self::Erase,
        Self::Views,
        Self::Lookup,
        Self::Checks,
        Self::Preview,
        Self::Grants,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create.sql",
            Self::Load => "load.sql",
            Self::Undo => "undo.sql",
            Self::Erase => "erase.sql",
            Self::Views => "views.sql",
            Self::Lookup => "lookup.sql",
            Self::Checks => "checks.sql",
            Self::Preview => "preview.sql",
            Self::Grants => "grants.sql",
        }
    }

    /// Whether it defines objects, and so belongs in `deploy.sql`.
    pub fn is_definition(self, sql: &Sql) -> bool {
        matches!(self, Self::Create | Self::Views | Self::Grants) || (self.task().is_some() && sql.has_procedures())
    }

    fn task(self) -> Option<Task> {
        match self {
            Self::Load => Some(Task::Load),
            Self::Undo => Some(Task::Undo),
            Self::Erase => Some(Task::Erase),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Emitter {
    pub sql: Arc<Sql>,
    pub templates: Arc<Templates>,
}

/// What a wrapper's `load` macro reads.
pub(crate) struct WrappedLoad {
    pub steps: Vec<Value>,
    /// The stages to drop.
    pub tables: Vec<String>,
    pub report: Value,
    frame: Value,
}

impl From<WrappedLoad> for Value {
    fn from(WrappedLoad { steps, tables, report, frame }: WrappedLoad) -> Self {
        context! { steps, tables, report, ..frame }
    }
}

/// The names in the files of the table `owner`.
struct Names {
    sql: Arc<Sql>,
    owner: TableName,
}

impl Naming for Names {
    fn name(&self, relation: &Relation) -> String {
        match relation {
            Relation::Table(table) => self.sql.table(table),
            Relation::Stage(stage) => self.sql.stage(&self.owner, &stage.word()),
            Relation::Cte(name) => name.word().into(),
            // `limits` refuses one.
            Relation::Model(name) => self.sql.name(name),
        }
    }
}

impl Emitter {
    pub fn new(sql: &Arc<Sql>) -> Result<Self, Diagnostic> {
        Ok(Self { sql: sql.clone(), templates: Arc::new(Templates::new(&sql.settings.templates)?) })
    }

    pub fn naming(&self, owner: &TableName) -> Arc<dyn Naming> {
        Arc::new(Names { sql: self.sql.clone(), owner: owner.clone() })
    }

    /// `None` if the table has no such file.
    pub fn file(&self, outline: &Outline, file: File) -> Result<Option<String>, Diagnostic> {
        let titled = |title: &str| vec![format!("{title} {}.", self.sql.renamed(&outline.table))];
        let lines = match file {
            File::Create => titled("Makes whatever is missing of"),
            File::Load => outline.rules.clone(),
            File::Undo => titled("Takes back the last load that changed"),
            File::Erase => titled("Erases one member's personal values, for good, from"),
            File::Views => titled("Reporting views of"),
            File::Lookup => titled("The source's rows with their dimension keys, for"),
            File::Preview => titled("Changes nothing. It lists what a load would now refuse or change in"),
            File::Grants => titled("Who may load and read"),
            File::Checks => titled("No rows when all is well; else one for each fault in"),
        };
        self.under(&self.templates.header(&self.sql, Some(&outline.spec_file), &lines)?, outline, file)
    }

    /// The file without its header, or nothing.
    pub fn statements(&self, outline: &Outline, file: File) -> Result<String, Diagnostic> {
        Ok(self.under("", outline, file)?.unwrap_or_default())
    }

    fn under(&self, header: &str, outline: &Outline, file: File) -> Result<Option<String>, Diagnostic> {
        let query = |query| self.query(&outline.table, query, "").map(|query| ("files/query.sql", context! { query }));
        let access = outline.own().map(|table| &table.access);
        let runs_as_owner = access.is_some_and(|access| access.runs_as_owner);
        let (template, values) = match (file, &outline.views, &outline.lookup) {
            (File::Create, ..) => {
                let log = outline.load.log().map(|log| log.definitions(&self.sql)).unwrap_or_default();
                let tables: Vec<_> = outline.tables().chain(&log).collect();
                ("files/create.sql", context! { tables => value(&tables) })
            }
            _ if let Some(routine) = file.task().and_then(|task| outline.routine(task)) => {
                ("files/load.sql", context! { load => context! { runs_as_owner, ..self.load(routine)? } })
            }
            (File::Grants, ..) if access.is_some_and(|access| access.has_grants()) => {
                let definitions = format!("tables/{}.sql", self.sql.dialect);
                ("files/grants.sql", context! { definitions, access => value(&access) })
            }
            (File::Views, Some(views), _) => {
                ("files/views.sql", context! { ..value(views), ..vocabulary::of(&(&views.table).into()) })
            }
            (File::Lookup, _, Some(lookup)) => query(lookup)?,
            (File::Preview, ..) if let Some(preview) = &outline.preview => {
                let (stamps, tables) = (&outline.load.stamps, self.naming(&outline.table));
                let query = preview::text(&self.templates, &self.sql, preview, stamps, tables)?;
                ("files/query.sql", context! { query })
            }
            (File::Checks, ..) => query(&outline.checks)?,
            _ => return Ok(None),
        };
        self.render(template, &outline.table, context! { header, ..values }).map(Some)
    }

    /// A load's statements, which take `shared_clock` for the time if they are given no change date.
    pub fn load_at(&self, outline: &Outline, shared_clock: &str) -> Result<String, Diagnostic> {
        let load = context! { shared_clock, ..self.load(&outline.load)? };
        self.render("files/load.sql", &outline.table, context! { header => "", load })
    }

    fn render(&self, template: &str, owner: &TableName, values: Value) -> Result<String, Diagnostic> {
        let values = context! { wrapper => format!("wrappers/{}.sql", self.sql.dialect), ..values };
        self.templates.file(template, named_by(&self.naming(owner), values))
    }

    /// `definitions` are finished files, in order, and write to that many `catalogs`.
    pub fn deploy(&self, definitions: Vec<Text>, catalogs: usize) -> Result<Text, Diagnostic> {
        let title = "Every definition, in dependency order. It is safe to run again.".to_owned();
        let header = self.templates.header(&self.sql, None, &[title])?;
        let tables = format!("tables/{}.sql", self.sql.dialect);
        let frame =
            |parts: Vec<String>| self.templates.file("files/deploy.sql", context! { header, parts, tables, catalogs });
        if self.has_own_deploy() {
            let parts = definitions.iter().map(|text| Ok(layout::verbatim(&text.read()?)));
            return frame(parts.collect::<Result<_, Diagnostic>>()?).map(Text::Held);
        }
        // Each template that the text passed through would copy all of it.
        let (frame, mut definitions) = (frame(vec![layout::GAP.into(); definitions.len()])?, definitions.into_iter());
        let pieces = frame.split(layout::GAP).flat_map(|before| [Some(Text::Held(before.into())), definitions.next()]);
        Ok(Text::Joined(pieces.flatten().collect()))
    }

    /// What replaces the procedures that these loads had while they took a run id, on an engine that would keep both.
    /// A load that takes one sees to the opposite in its own file.
    pub fn drop_run_id(&self, tables: &[&TableName]) -> Result<Option<String>, Diagnostic> {
        let sql = &self.sql;
        if tables.is_empty() || !sql.can().overloads_procedures {
            return Ok(None);
        }
        let argument: Vec<_> = tables.iter().map(|table| sql.text(&sql.procedure(table))).collect();
        let values = context! { macros => format!("signatures/{}.sql", sql.dialect), name => "drop_run_id", argument };
        self.templates.file("files/call.sql", values).map(Some)
    }

    /// Whether an override has a say in `deploy.sql`'s frame.
    pub fn has_own_deploy(&self) -> bool {
        self.sql.settings.templates.keys().any(|path| path == "files/deploy.sql" || path.starts_with("tables/"))
    }

    pub fn query(&self, owner: &TableName, query: &Query, into: &str) -> Result<String, Diagnostic> {
        Ok(Spelled::new(&self.templates, query, &self.naming(owner), into)?.text())
    }

    fn load(&self, routine: &Routine) -> Result<Value, Diagnostic> {
        self.wrapped(routine, &statements::of(routine, &self.sql)).map(Value::from)
    }

    pub fn wrapped(&self, routine: &Routine, statements: &[Statement]) -> Result<WrappedLoad, Diagnostic> {
        let (sql, table) = (&*self.sql, &routine.table);
        let stages = |are_views: bool| {
            let names = statements.iter().filter_map(|statement| match statement {
                Statement::Stage { derived, is_view, .. } if *is_view == are_views => {
                    Some(self.stage(table, derived.stage))
                }
                _ => None,
            });
            names.collect::<Vec<_>>()
        };
        let spelled_later = |query: &Query| {
            let (emitter, owner, query) = (self.clone(), table.clone(), query.clone());
            let failure = |error: Diagnostic| Error::new(ErrorKind::InvalidOperation, error.message().to_owned());
            Value::from_function(move |into: &str| emitter.query(&owner, &query, into).map_err(failure))
        };
        let report = routine.report.as_ref();
        let frame = context! {
            task => routine.task.word(),
            procedure => routine.procedure(sql),
            parameters => value(&routine.parameters),
            label => sql.label(table),
            // The start of a name beside the table, as a literal.
            beside_text => sql.text(&sql.qualifier(table)),
            zone => sql.text(&routine.zone.name),
            date_type => routine.is_dated.then(|| sql.type_name(&routine.grain.data_type())),
            clock => sql.clock(&routine.zone),
            takes_run_id => routine.takes_run_id(),
            procedure_text => sql.text(&routine.procedure(sql)),
            started_at => routine.writes_clock().then_some(sql.spell().now.as_str()),
            instant_type => sql.type_name(&DataType::TimestampTz),
            clock_stage => self.stage(table, Stage::Clock),
            fixed_date => sql.settings.change_date.map(|at| sql.moment(at, Grain::Timestamp)),
            two_step => sql.is_two_step(),
            keeps_for_undo => routine.keeps_for_undo(),
            iceberg => sql.is_iceberg(),
            locks => routine.locks.iter().map(|table| self.lock(table)).collect::<Vec<_>>(),
            stamps => value(&routine.stamps),
            views => stages(true),
            short_report => report.map(|it| spelled_later(&it.short_query)),
            log => routine.log().map(value),
            counts => report.map(|it| value(&it.counts)),
        };
        let steps = statements.iter().map(|it| self.statement(table, it)).collect::<Result<_, _>>()?;
        let report = report.map(|it| spelled_later(&it.query)).into();
        Ok(WrappedLoad { steps, tables: stages(false), report, frame })
    }

    pub fn statement(&self, owner: &TableName, statement: &Statement) -> Result<Value, Diagnostic> {
        Ok(match statement {
            Statement::Stage { derived, is_view, is_cached } => {
                let name = self.stage(owner, derived.stage);
                let query = self.query(owner, &derived.query, &self.sql.spell().into.of(&name))?;
                let (comment, is_source) = (self.sql.comment(&derived.comment), derived.stage == Stage::Source);
                context! { kind => "stage", name, comment, query, is_view => *is_view, is_cached => *is_cached, is_source }
            }
            Statement::Guard(guard) => context! {
                kind => "guard",
                name => self.stage(owner, Stage::Guard),
                comment => "Guards: any row here stops the load before it writes.",
                message => guard.message(),
                query => self.query(owner, &guard.query(), "")?,
            },
            Statement::Report => context! { kind => "report" },
            Statement::Write(written) => value(written),
        })
    }

    fn stage(&self, owner: &TableName, stage: Stage) -> String {
        self.naming(owner).name(&stage.into())
    }

    /// The ways in which engines keep other loads off `table`.
    pub fn lock(&self, table: &TableName) -> Value {
        let sql = &self.sql;
        context! {
            table => sql.table(table),
            lock_table => sql.table(&sql.beside(table, "", "_lock")),
            resource => sql.text(&format!("dimgen:{}", sql.renamed(table)).to_lowercase()),
        }
    }
}
