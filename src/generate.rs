//! From a project to the files of one dialect: plan, lower, emit and check, a table at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use crate::dialect::data::Packaging;
use crate::emit::load_all;
use crate::emit::script::{Emitter, File};
use crate::files::Files;
use crate::model::{TableName, load_order};
use crate::plan::fact_table::FactTable;
use crate::plan::outline::Outline;
use crate::plan::preview::Preview;
use crate::plan::table::Table;
use crate::spool::{self, Spool, Text, Texts};
use crate::sql::{Sql, folder};
use crate::yaml::Origin;
use crate::{Diagnostic, Diagnostics, Dialect, Project, emit, limits, lower, syntax};

const DEPLOY: &str = "deploy.sql";
const LOAD_ALL: &str = "load_all.sql";

impl Project {
    /// Generates and syntax-checks every file of `dialect`.
    pub fn generate(&self, dialect: Dialect) -> Result<Files, Diagnostics> {
        Ok(spool::into_files(self.generate_into(Spool::default(), dialect)?)?)
    }

    pub(crate) fn generate_into(&self, spool: Spool, dialect: Dialect) -> Result<Texts, Diagnostics> {
        let sql = Arc::new(Sql::new(dialect, &self.settings)?);
        limits::check(self, &sql)?;
        match sql.can().packaging {
            Packaging::DbtProject => emit::dbt::files(self, &lower::dbt::project(self, &sql)?, &sql, spool),
            Packaging::Procedures | Packaging::Scripts => Ok(self.sql_files(&Emitter::new(&sql)?, spool)?),
        }
    }

    fn sql_files(&self, emitter: &Emitter, spool: Spool) -> Result<Texts, Diagnostic> {
        let (sql, spool) = (&emitter.sql, Mutex::new(spool));
        let keep = |text: &str| spool.lock().unwrap_or_else(PoisonError::into_inner).keep(text.into());
        let in_order: Vec<_> =
            load_order(&self.dimensions).into_iter().filter_map(|it| self.dimensions.get(it)).collect();
        let foreseeing = &Arc::new(sql.for_preview());
        let dimensions = in_order.par_iter().map(|it| {
            let [table, foreseen] = [sql, foreseeing].map(|sql| Table::new(it, &self.dimensions, sql));
            (Outline { preview: Some(Preview::of_dimension(&foreseen)), ..Outline::of_dimension(&table) }, &it.origin)
        });
        let facts = self.facts.par_iter().map(|it| {
            let [fact, foreseen] = [sql, foreseeing].map(|sql| FactTable::new(it, &self.dimensions, sql));
            (Outline { preview: Some(Preview::of_fact(&foreseen)), ..Outline::of_fact(&fact) }, &it.origin)
        });
        let logs = in_order.iter().map(|it| (&it.operations.log, &it.name));
        let logs = logs.chain(self.facts.iter().map(|it| (&it.operations.log, &it.name)));
        let first_to_log: BTreeMap<_, _> = logs.rev().filter_map(|(log, table)| Some((log.as_ref()?, table))).collect();
        let of_table = |(outline, origin): (Outline, &Origin)| {
            let part = self.settings.load_all.as_ref().map(|_| load_all::part(emitter, &outline));
            let repeats_log =
                outline.load.log().is_some_and(|log| first_to_log.get(&log.name) != Some(&&outline.table));
            Ok((table_files(emitter, outline, origin, repeats_log, keep)?, part.transpose()?))
        };
        let tables: Vec<Result<_, Diagnostic>> = dimensions.chain(facts).map(of_table).collect();
        let (written, parts): (Vec<_>, Vec<_>) = tables.into_iter().collect::<Result<_, _>>()?;
        let (mut written, parts) =
            (Vec::from_iter(written.into_iter().flatten()), Vec::from_iter(parts.into_iter().flatten()));
        let all = self.settings.load_all.as_ref().map(|(name, _)| load_all::file(emitter, name, &parts)).transpose()?;
        all.iter().try_for_each(|text| syntax::check(sql.dialect, LOAD_ALL, text))?;

        let without_run_id: Vec<_> = written.iter().filter_map(|it| it.without_run_id.as_ref()).collect();
        let signatures = emitter.drop_run_id(&without_run_id)?;
        // Every table is checked against its stamp before a view or a procedure is replaced.
        let mut definitions: Vec<_> =
            written.iter_mut().filter_map(|it| Some((it.file, it.deployed.take()?))).collect();
        definitions.sort_by_key(|(file, _)| *file != File::Create);
        // A grant names its procedure without parameters, so it comes when there is only one.
        let (grants, definitions): (Vec<_>, Vec<_>) =
            definitions.into_iter().partition(|(file, _)| *file == File::Grants);
        let parts = definitions.into_iter().map(|(_, text)| text).chain(signatures.map(|it| keep(it.trim_end())));
        let parts = parts.chain(grants.into_iter().map(|(_, text)| text));
        let parts = parts.chain(all.as_deref().filter(|_| sql.has_procedures()).map(|it| keep(it.trim_end())));
        let deploy = emitter.deploy(parts.collect(), self.catalogs())?;
        // Its parts have been checked, and the built-in frame is tested.
        if emitter.has_own_deploy() {
            syntax::check(sql.dialect, DEPLOY, &deploy.read()?)?;
        }
        let shared = all.map(|text| (LOAD_ALL.into(), keep(&text))).into_iter().chain([(DEPLOY.into(), deploy)]);
        Ok(written.into_iter().map(|it| (it.path, it.text)).chain(shared).collect())
    }

    /// How many catalogs the tables are in, the session's own being one.
    fn catalogs(&self) -> usize {
        let dimensions = self.dimensions.iter().flat_map(|spec| [&spec.name].into_iter().chain(spec.key_store()));
        let tables = dimensions.chain(self.facts.iter().map(|spec| &spec.name));
        tables.map(|table| table.catalog.as_ref().map(|name| name.to_lowercase())).collect::<BTreeSet<_>>().len()
    }
}

struct TableFile {
    file: File,
    path: String,
    text: Text,
    /// Its part of `deploy.sql`, which lacks the log if an earlier file has made that.
    deployed: Option<Text>,
    /// The table, if this is its load and takes no run id.
    without_run_id: Option<TableName>,
}

fn table_files(
    emitter: &Emitter,
    mut outline: Outline,
    origin: &Origin,
    repeats_log: bool,
    keep: impl Fn(&str) -> Text,
) -> Result<Vec<TableFile>, Diagnostic> {
    let widths = limits::width::gauge(&emitter.sql, &outline);
    let mut files = Vec::new();
    for file in File::ALL {
        let Some(text) = emitter.file(&outline, file)? else { continue };
        let path = format!("{}/{}", folder(&outline.table), file.name());
        syntax::check_measuring(emitter.sql.dialect, &path, &text, widths.as_ref())?;
        widths.iter().try_for_each(|widths| limits::width::check(&emitter.sql, widths, file.name(), origin))?;
        let without_run_id = (file == File::Load && !outline.load.takes_run_id()).then(|| outline.table.clone());
        let deployed = file.is_definition(&emitter.sql).then(|| keep(text.trim_end()));
        files.push(TableFile { file, path, text: keep(&text), deployed, without_run_id });
    }
    if let Some(create) = files.iter_mut().find(|it| repeats_log && it.file == File::Create) {
        outline.load.report.iter_mut().for_each(|report| report.log = None);
        create.deployed = emitter.file(&outline, File::Create)?.map(|text| keep(text.trim_end()));
    }
    Ok(files)
}
