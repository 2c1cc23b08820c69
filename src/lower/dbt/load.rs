//! What one spec asks of dbt.

use std::sync::Arc;

use super::snapshot::{self, Snapshot};
use super::target::Target;
use crate::model::{Column, DataType, Late, Missing, TableName, Upstream};
use crate::plan::dimension::checks::Checks;
use crate::plan::fact_table::FactTable;
use crate::plan::guard::Guard;
use crate::plan::query::Query;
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
    /// The zone of its change date.
    pub zone: String,
    pub skips_late_rows: bool,
    /// The loads of the dimensions that it adds placeholders to.
    pub infers_for: Vec<usize>,
    /// Its staging model, and the stages that a query takes in as it reads them.
    pub source: Derived,
    pub stages: Vec<Derived>,
    pub guard: Guard,
    /// The guard without what needs a dimension, if the dimension must wait for it.
    pub source_guard: Option<Guard>,
    pub writes: Vec<Write>,
    /// What must find no row, and what only warns.
    pub checks: Query,
    pub warnings: Option<Query>,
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
        // dbt has no report, so the guard tells of the rows to skip.
        let mut guard = guard?;
        guard.late = guard.late.or(guard.skipped.take());
        Some(Self {
            target,
            side_table: None,
            snapshot: None,
            key_store: None,
            rules: Vec::new(),
            upstream: upstream.clone(),
            text_columns: Vec::new(),
            zone: routine.zone.name,
            skips_late_rows: false,
            infers_for: Vec::new(),
            source: source?,
            stages,
            guard,
            source_guard: None,
            writes,
            checks,
            warnings: None,
        })
    }

    pub(super) fn of_dimension(table: &Arc<Table>) -> Option<Self> {
        let spec = &table.spec;
        let (checks, warnings) = Checks::new(table).apart_from_warnings();
        let read = spec.business_key.iter().chain(spec.attributes.iter().map(|attribute| &attribute.column));
        let mut load = Self {
            side_table: spec.splices().then(|| Target::of_side_table(table)),
            key_store: spec.key_store().cloned(),
            rules: outline::dimension_rules(table),
            text_columns: text_columns(read),
            skips_late_rows: spec.late == Late::Skip,
            warnings,
            ..Self::new(dimension::load::routine(table), Target::of_dimension(table), &spec.source.relation, checks)?
        };
        if defaults::is_snapshotted(spec, &table.sql) {
            let (snapshot, stages) = snapshot::plan(table, &mut load.guard);
            load = Self { snapshot: Some(snapshot), stages, writes: Vec::new(), ..load };
        }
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
        let mut source_guard = load.guard.clone();
        let reads_dimensions = !std::mem::take(&mut source_guard.required).is_empty();
        Some(Self {
            rules: outline::fact_rules(table),
            text_columns: text_columns(spec.key.iter().chain(&spec.columns)).into_iter().chain(matched).collect(),
            source_guard: (reads_dimensions && !infers_for.is_empty()).then_some(source_guard),
            infers_for,
            ..load
        })
    }
}

/// A seed would read `007` as a number, and a long number as a less exact one.
fn text_columns<'a>(columns: impl Iterator<Item = &'a Column>) -> Vec<String> {
    use DataType::{BigInt, Decimal, Double, String, TimestampTz, Uuid};
    let is_delicate = |of: &DataType| matches!(of, String(_) | BigInt | Decimal { .. } | Double | TimestampTz | Uuid);
    columns.filter(|column| is_delicate(&column.data_type)).map(|column| column.from.clone()).collect()
}
