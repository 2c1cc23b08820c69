//! What one spec asks of dbt.

use std::sync::Arc;

use super::call::Call;
use super::shared;
use super::snapshot::{self, Snapshot};
use super::target::Target;
use crate::model::{Column, DataType, DbtOptions, Late, Missing, TableName, Upstream};
use crate::plan::dimension::checks;
use crate::plan::dimension::views::Views;
use crate::plan::fact_table::FactTable;
use crate::plan::guard::Guard;
use crate::plan::query::{Query, Select, Selects};
use crate::plan::relation::Stage;
use crate::plan::routine::{Derived, Routine, Step};
use crate::plan::table::Table;
use crate::plan::write::Write;
use crate::plan::{defaults, dimension, fact, outline};

pub(crate) struct Load {
    pub target: Target,
    /// The rows that `late: splice` keeps.
    pub side_table: Option<Target>,
    pub snapshot: Option<Snapshot>,
    pub key_store: Option<TableName>,
    /// The lines of its model's header.
    pub rules: Vec<String>,
    pub upstream: Upstream,
    /// The source's columns whose text must reach staging as it is.
    pub text_columns: Vec<String>,
    pub skips_late_rows: bool,
    /// The loads of the dimensions that it adds placeholders to.
    pub infers_for: Vec<usize>,
    /// Its staging model, and the stages that a query takes in as it reads them.
    pub source: Derived,
    pub stages: Vec<Derived>,
    /// The shared guards of its source, and a query for the faults that no shared macro can find.
    pub check_source: Call,
    pub guard: Option<Guard>,
    pub writes: Vec<Write>,
    /// What must find no row, and what only warns.
    pub checks: Checks,
    pub warnings: Option<Query>,
    /// The shared guards of an incremental dimension.
    pub check_table: Option<Call>,
    pub check_take_over: Option<Call>,
    pub check_sample: Option<Call>,
    pub views: Vec<View>,
    /// The names that its columns have in the stages, in lower case.
    pub staged_names: Vec<String>,
    pub options: DbtOptions,
}

pub(crate) enum Checks {
    Shared(Call),
    Own(Query),
}

pub(crate) struct View {
    pub suffix: &'static str,
    pub about: &'static str,
    pub query: Query,
}

impl Load {
    fn new(routine: Routine, target: Target, upstream: &Upstream, checks: Query) -> Option<Self> {
        let (mut source, mut stages, mut guard, mut writes) = (None, Vec::new(), None, Vec::new());
        for step in routine.steps {
            match step {
                Step::Derive(derived) if derived.stage == Stage::Source => source = Some(derived),
                Step::Derive(derived) => stages.push(derived),
                Step::Guard(found) => guard = Some(found.on_the_source_alone()),
                Step::Write(write) => writes.push(write),
            }
        }
        let guard = guard?;
        Some(Self {
            target,
            side_table: None,
            snapshot: None,
            key_store: None,
            rules: Vec::new(),
            upstream: upstream.clone(),
            text_columns: Vec::new(),
            skips_late_rows: false,
            infers_for: Vec::new(),
            source: source?,
            stages,
            check_source: shared::check_source(&guard, &routine.zone.name),
            guard: beyond_the_source(guard),
            writes,
            checks: Checks::Own(checks),
            warnings: None,
            check_table: None,
            check_take_over: None,
            check_sample: None,
            views: Vec::new(),
            staged_names: Vec::new(),
            options: DbtOptions::default(),
        })
    }

    pub(super) fn of_dimension(table: &Arc<Table>) -> Option<Self> {
        let spec = &table.spec;
        let (checks, warnings) = checks::Checks::new(table).apart_from_warnings();
        let read = spec.business_key.iter().chain(spec.attributes.iter().map(|attribute| &attribute.column));
        let dated_by = spec.source.effective_at.iter().map(|column| column.name.clone());
        let mut load = Self {
            side_table: spec.splices().then(|| Target::of_side_table(table)),
            key_store: spec.key_store().cloned(),
            rules: outline::dimension_rules(table),
            text_columns: text_columns(read).into_iter().chain(dated_by).collect(),
            skips_late_rows: spec.late == Late::Skip,
            warnings,
            views: if table.sql.settings.dbt.omits_views { Vec::new() } else { views(table) },
            staged_names: table.columns.iter().map(|(_, column)| column.name.to_lowercase()).collect(),
            options: spec.dbt.clone(),
            ..Self::new(dimension::load::routine(table), Target::of_dimension(table), &spec.source.relation, checks)?
        };
        if defaults::is_snapshotted(spec, &table.sql) {
            let (snapshot, stages) = snapshot::plan(table);
            let checks = shared::check_history(table).map_or(load.checks, Checks::Shared);
            return Some(Self { snapshot: Some(snapshot), stages, guard: None, writes: Vec::new(), checks, ..load });
        }
        load.check_table = Some(shared::check_table(table));
        load.check_take_over = spec.dbt.take_over.as_ref().map(|_| shared::check_take_over(table));
        load.check_sample = spec.deletes_when_absent().then(|| Call::new("dimgen_check_sample"));
        Some(load)
    }

    pub(super) fn of_fact(table: &FactTable) -> Option<Self> {
        let spec = &table.spec;
        let mut infers_for: Vec<_> = table.with(Missing::Infer).map(|join| join.spec.dimension).collect();
        infers_for.sort_unstable();
        infers_for.dedup();
        let matched = table.joins.iter().flat_map(|join| join.spec.matches.iter().zip(&join.table.key.columns));
        let matched = matched.filter(|(_, key)| key.is_string()).map(|(from, _)| from.clone());

        let load =
            Self::new(fact::load::routine(table), Target::of_fact(table), &spec.source, fact::checks::query(table))?;
        Some(Self {
            rules: outline::fact_rules(table),
            text_columns: text_columns(spec.key.iter().chain(&spec.columns)).into_iter().chain(matched).collect(),
            infers_for,
            staged_names: table.stored().map(|column| column.name.to_lowercase()).collect(),
            options: spec.dbt.clone(),
            ..load
        })
    }

    /// Whether a dimension must wait for the guards of this source, while its other guards wait for a dimension.
    pub fn has_source_guard(&self) -> bool {
        self.guard.is_some() && !self.infers_for.is_empty()
    }
}

/// The guard without what `dimgen_check_source` does, if anything is left.
fn beyond_the_source(mut guard: Guard) -> Option<Guard> {
    (guard.far_future, guard.duplicates, guard.bad_value) = (None, None, None);
    // dbt has no report, so the guard tells of the rows to skip.
    guard.late = guard.late.or(guard.skipped.take());
    Some(guard).filter(Guard::looks_beyond_the_source)
}

fn views(table: &Arc<Table>) -> Vec<View> {
    let of = Selects::new(table, Views::new(table));
    let view = |suffix, part, about| View {
        suffix,
        about,
        query: Query { ctes: Vec::new(), select: Select { of: of.clone(), part } },
    };
    let then_and_now =
        "Every version. A column in _then is as it was in that version, and one in _now as in the latest.";
    let history = table.spec.history.as_ref().map(|_| view("_history", "then_and_now", then_and_now));
    [view("_current", "current", "One row for each member that exists today.")].into_iter().chain(history).collect()
}

/// A seed would read `007` as a number and a long number as a less exact one, and would drop an offset.
fn text_columns<'a>(columns: impl Iterator<Item = &'a Column>) -> Vec<String> {
    use DataType::{BigInt, Decimal, Double, Native, String, TimestampTz, Uuid};
    let is_delicate =
        |of: &DataType| matches!(of, String(_) | Native(_) | BigInt | Decimal { .. } | Double | TimestampTz | Uuid);
    columns.filter(|column| is_delicate(&column.data_type)).map(|column| column.from.clone()).collect()
}
