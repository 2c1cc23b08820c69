//! What `dimgen.yml` and the command line say about the output.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::civil::DateTime;

use super::{DbtSettings, TableName};
use crate::Dialect;
use crate::yaml::Origin;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// `dialects`: what to generate when the command line names none.
    pub dialects: Vec<Dialect>,
    /// `out`: the folder of the dialects' folders.
    pub out: Option<PathBuf>,
    /// `quote: always`.
    pub always_quote: bool,
    /// `--change-date`: fixes the date in scripts.
    pub change_date: Option<DateTime>,
    /// `DIALECT.schemas`: a schema as the specs name it, and its name in that dialect.
    pub schemas: BTreeMap<Dialect, Vec<(String, String)>>,
    /// `templates: FOLDER`: text that replaces a built-in template, by its path under `templates/`.
    pub templates: BTreeMap<String, String>,
    /// `load_all`: the name of the procedure that runs every load, and the file that asks for it.
    pub load_all: Option<(TableName, Origin)>,
    /// `tsql.utf8_hashes`: needs SQL Server 2019.
    pub utf8_hashes: bool,
    /// `spark.format: iceberg`.
    pub iceberg: bool,
    /// `spark.load: two_step`.
    pub two_step: bool,
    pub dbt: DbtSettings,
}

impl Settings {
    /// The table under a dialect's schema renames.
    pub fn renamed(&self, dialect: Dialect, table: &TableName) -> TableName {
        let mut renames = self.schemas.get(&dialect).into_iter().flatten();
        let rename = renames.find(|(old, _)| table.schema.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(old)));
        TableName { schema: rename.map(|(_, new)| new.clone()).or(table.schema.clone()), ..table.clone() }
    }
}
