//! A load as the list of steps that a dialect's wrapper spells.

use std::collections::BTreeMap;

use minijinja::{Value, context};

use super::column::Col;
use super::key::Key;
use super::{merge, named};
use crate::model::{Grain, Relation, TableName, TimeZone};
use crate::render::Text;
use crate::sql::{Sql, any_in_brackets};

/// The stages that templates may name, as `stage.NAME`.
const STAGES: &[&str] = &["source", "returned", "stored", "events", "planned", "changes"];

/// What one stage does to one table. Without transactions it is a single MERGE.
pub(super) struct Write {
    pub table: String,
    pub alias: &'static str,
    pub stage: String,
    /// Pairs each stored row with the one row of the stage that may update it.
    pub on: String,
    /// Picks out those rows of the stage.
    pub updating: Option<String>,
    pub statements: Vec<Statement>,
}

pub(super) enum Statement {
    Update(Update),
    Insert(Insert),
}

/// Where two updates of a write set one column of one row, the first decides.
pub(super) struct Update {
    pub comment: String,
    pub assignments: Vec<Assignment>,
    pub on: String,
    pub conditions: Vec<String>,
    /// If there are any, one must hold: they spare the rows that the update would leave as they are.
    pub differences: Vec<String>,
}

#[derive(Default)]
pub(super) struct Insert {
    pub comment: String,
    pub assignments: Vec<Assignment>,
    pub join: Option<String>,
    pub condition: Option<String>,
    /// The order in which the engine should number the rows.
    pub order: Option<String>,
}

#[derive(Clone)]
pub(super) struct Assignment {
    pub column: String,
    pub value: String,
    /// A name for the value, if it needs more than the stage's own row and so cannot stand in a MERGE's VALUES.
    pub computed_as: Option<&'static str>,
}

impl Assignment {
    pub fn new(column: &Col, value: String) -> Self {
        Self { column: column.stored.clone(), value, computed_as: None }
    }

    pub fn staged(column: &Col) -> Self {
        Self::new(column, column.on("chg"))
    }

    pub fn listed(assignments: &[Self]) -> Vec<Value> {
        assignments.iter().map(|assignment| named(&assignment.column, &assignment.value)).collect()
    }
}

impl Update {
    pub fn difference(&self) -> Option<String> {
        (!self.differences.is_empty()).then(|| any_in_brackets(self.differences.clone()))
    }
}

impl Insert {
    pub fn clauses(&self) -> Vec<String> {
        let condition = self.condition.as_ref().map(|condition| format!("WHERE {condition}"));
        self.join.clone().into_iter().chain(condition).collect()
    }
}

/// A figure in the report: the members for which `condition` holds, or else `total`.
pub(super) struct Count {
    pub name: &'static str,
    pub condition: Option<String>,
    pub total: Option<String>,
}

pub(super) struct Steps<'a> {
    sql: &'a Sql,
    table: &'a TableName,
    values: Value,
    steps: Vec<Value>,
    tables: Vec<String>,
    views: Vec<String>,
    /// Without transactions, the guards' view until a write takes it in.
    waiting_guard: Option<String>,
    statements: usize,
}

/// What a wrapper needs besides the steps.
pub(super) struct Frame<'a> {
    pub zone: &'a TimeZone,
    /// The type of the change date, if the load needs one.
    pub grain: Option<Grain>,
    /// In the order in which every load takes them.
    pub locks: Vec<&'a TableName>,
    pub counts: Vec<Count>,
    /// Whether the stage `changes` has several rows for a member.
    pub by_member: bool,
}

/// The ways in which engines keep other loads off `table`.
pub(crate) fn lock(sql: &Sql, table: &TableName) -> Value {
    context! {
        table => sql.table(table),
        lock_table => sql.table(&sql.beside(table, "", "_lock")),
        resource => sql.text(&format!("dimgen:{}", sql.renamed(table)).to_lowercase()),
    }
}

/// The change date, as a stage reads it.
pub(super) fn change_date(sql: &Sql, table: &TableName) -> String {
    sql.spell().change_date.fill(&["load_date", &sql.stage(table, "clock")])
}

/// The change date, as a write reads it. A MERGE can hold no subquery, so there the stage carries it.
pub(super) fn written_date(sql: &Sql, table: &TableName) -> String {
    if sql.can().transactions { change_date(sql, table) } else { "chg.load_date".into() }
}

impl<'a> Steps<'a> {
    /// `values` reach every stage's template.
    pub fn new(sql: &'a Sql, table: &'a TableName, values: Value) -> Self {
        let stage: BTreeMap<_, _> = STAGES.iter().map(|what| (*what, sql.stage(table, what))).collect();
        let values = context! { stage, change_date => change_date(sql, table), ..values };
        let (steps, tables, views) = Default::default();
        Self { sql, table, values, steps, tables, views, waiting_guard: None, statements: 0 }
    }

    pub fn name(&self, what: &str) -> String {
        self.sql.stage(self.table, what)
    }

    pub fn text(&self, template: &str, values: Value) -> Text {
        Text::new(template, minijinja::value::merge_maps([self.values.clone(), values]))
    }

    /// Returns the stage's name.
    pub fn stage(&mut self, what: &str, comment: &str, template: &str, values: Value) -> String {
        self.add_stage(what, comment, template, values, false)
    }

    /// A table may be cheaper to read again than to copy. But rows can arrive in between, so it is copied unless
    /// one reading decides every write. A query of the user's is always run once.
    pub fn source(&mut self, comment: &str, relation: &Relation, values: Value, one_reading_decides: bool) {
        let is_view = one_reading_decides && self.sql.can().source_as_view && matches!(relation, Relation::Table(_));
        self.add_stage("source", comment, "stages/source.sql", values, is_view);
    }

    fn add_stage(&mut self, what: &str, comment: &str, template: &str, values: Value, is_view: bool) -> String {
        let name = self.name(what);
        let query = self.text(template, context! { into => self.sql.spell().into.of(&name), ..values });
        let comment = self.sql.comment(comment);
        self.steps.push(context! { kind => "stage", name => name.as_str(), comment, query, is_view });
        if is_view { &mut self.views } else { &mut self.tables }.push(name.clone());
        name
    }

    pub fn guard(&mut self, key: &Key, values: Value) {
        let (sql, name) = (self.sql, self.name("guard"));
        let table = sql.text(&format!(": {}: ", sql.renamed(self.table)));
        let message = sql.concatenate(["error_code".into(), table, "cause".into(), key.text(" for ", "")]);
        let query = self.text("stages/guards.sql", values);
        let comment = "Guards: any row here stops the load before it writes.";
        self.steps.push(context! { kind => "guard", name => name.as_str(), comment, message, query });
        self.waiting_guard = Some(name).filter(|_| !sql.can().transactions && !sql.is_two_step());
    }

    /// Without transactions, stages are views that say something else once the table is written.
    pub fn report_ahead(&mut self) {
        if !self.sql.can().transactions {
            self.steps.push(context! { kind => "report" });
        }
    }

    pub fn write(&mut self, mut write: Write) {
        if self.sql.can().transactions {
            return std::mem::take(&mut write.statements)
                .into_iter()
                .for_each(|statement| self.statement(&write, statement));
        }
        let is_own_step =
            |statement: &mut Statement| self.sql.is_two_step() && matches!(statement, Statement::Insert(_));
        let inserts: Vec<_> = write.statements.extract_if(.., is_own_step).collect();
        if !write.statements.is_empty() {
            let comments: Vec<_> = write.statements.iter().map(|statement| self.numbered(statement)).collect();
            let rows = self.name(&format!("merge_{}", self.statements));
            self.steps.push(context! { comments, rows, guard => self.waiting_guard.take(), ..merge::step(&write) });
        }
        inserts.into_iter().for_each(|insert| self.statement(&write, insert));
    }

    fn numbered(&mut self, statement: &Statement) -> String {
        self.statements += 1;
        let (Statement::Update(Update { comment, .. }) | Statement::Insert(Insert { comment, .. })) = statement;
        self.sql.comment(&format!("{}. {comment}", self.statements))
    }

    fn statement(&mut self, write: &Write, statement: Statement) {
        let comment = self.numbered(&statement);
        let own = match statement {
            Statement::Update(update) => {
                let conditions: Vec<_> = update.conditions.iter().cloned().chain(update.difference()).collect();
                let assignments = Assignment::listed(&update.assignments);
                let overwrites = !update.differences.is_empty();
                context! { kind => "update", assignments, on => update.on, conditions, overwrites }
            }
            Statement::Insert(insert) => {
                let order = insert.order.as_ref().map(|order| format!("ORDER BY {order}"));
                let clauses: Vec<_> = insert.clauses().into_iter().chain(order).collect();
                context! { kind => "insert", assignments => Assignment::listed(&insert.assignments), clauses }
            }
        };
        let (table, stage) = (write.table.as_str(), write.stage.as_str());
        self.steps.push(context! { comment, table, alias => write.alias, stage, ..own });
    }

    pub fn finish(self, frame: Frame) -> Value {
        let sql = self.sql;
        let counts: Vec<_> = frame.counts.iter().map(|count| count.value(frame.by_member)).collect();
        let report = context! { counts => counts.clone(), by_member => frame.by_member, ..self.values };
        let locks = frame.locks.iter().map(|table| lock(sql, table));
        context! {
            procedure => sql.definition(self.table, "load_", ""),
            label => sql.text(&sql.renamed(self.table).to_string()),
            zone => sql.text(&frame.zone.name),
            date_type => frame.grain.map(|grain| sql.type_name(&grain.data_type())),
            clock => sql.in_zone(&sql.spell().now, frame.zone),
            clock_stage => sql.stage(self.table, "clock"),
            fixed_date => sql.settings.change_date.map(|at| sql.moment(at, Grain::Timestamp)),
            two_step => sql.is_two_step(),
            locks => locks.collect::<Vec<_>>(),
            steps => self.steps,
            tables => self.tables,
            views => self.views,
            counts,
            report => Value::from_function(move |into: &str| {
                Value::from(Text::new("stages/report.sql", context! { into, ..report.clone() }))
            }),
        }
    }
}

impl Count {
    pub fn of(name: &'static str, condition: Option<String>) -> Self {
        Self { name, condition, total: None }
    }

    fn value(&self, by_member: bool) -> Value {
        let counted = self.condition.as_ref().map(|condition| {
            let condition = if by_member { &format!("{} = 1", self.name) } else { condition };
            format!("COUNT(CASE WHEN {condition} THEN 1 END)")
        });
        context! {
            name => self.name,
            word => self.name.trim_end_matches("_members"),
            condition => self.condition.clone(),
            total => counted.or(self.total.clone()).unwrap_or("0".into()),
        }
    }
}
