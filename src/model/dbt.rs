//! What a spec and `dimgen.yml` say to dbt alone.

use std::collections::BTreeMap;

use super::Upstream;
use crate::yaml::Entry;

/// The `dbt` block of `dimgen.yml`.
#[derive(Clone, Debug, Default)]
pub(crate) struct DbtSettings {
    pub project: Option<String>,
    pub profile: Option<String>,
    /// `snapshots: block`, in place of `yaml`.
    pub snapshot_blocks: bool,
    /// `existing_project: true`: only models, snapshots, tests and macros.
    pub existing_project: bool,
    /// `seeds: FOLDER`: the text of each `SCHEMA.TABLE.csv` in it, by that name without `.csv`.
    pub seeds: BTreeMap<String, String>,
    /// Some of [`ADAPTER_TYPES`]. None stands for all.
    pub adapters: Vec<&'static str>,
    /// The targets that build into the very schemas that the specs name. With none, the first to build claims them.
    pub production_targets: Vec<String>,
    pub staging_schema: NodeSchema,
    pub snapshot_schema: NodeSchema,
    /// `views: false`.
    pub omits_views: bool,
}

/// Each supported adapter, as `target.type` names it.
pub(crate) const ADAPTER_TYPES: &[&str] =
    &["postgres", "duckdb", "spark", "databricks", "fabric", "sqlserver", "snowflake", "bigquery"];

/// Where the nodes of one kind go.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum NodeSchema {
    #[default]
    BesideTheTable,
    Named(String),
    /// Wherever `+schema` in `dbt_project.yml` puts them.
    LeftToTheProject,
}

impl DbtSettings {
    pub fn runs_on(&self, adapter: &str) -> bool {
        self.adapters.is_empty() || self.adapters.contains(&adapter)
    }
}

/// The `dbt` block of a spec.
#[derive(Clone, Debug, Default)]
pub(crate) struct DbtOptions {
    /// dbt's own properties of the model, such as `config` and `data_tests`, as the user wrote them.
    pub properties: Vec<Entry>,
    /// The same for each column, by its name in any letter case.
    pub columns: Vec<Entry>,
    /// `snapshot: false`, which `take_over` implies.
    pub is_incremental: bool,
    /// The snapshot whose rows the table starts with. Never a query.
    pub take_over: Option<Upstream>,
}
