//! Drafts specs from tables that already exist.
//!
//! A reader for each kind of file fills a [`Draft`] with what the file states of each table, [`guess`] decides the
//! rest, and [`write`] prints the result.

mod cursor;
mod dbt_jinja;
mod dbt_snapshot;
mod definition;
mod draft;
mod guess;
mod key_name;
mod metadata;
mod names;
mod project;
mod script;
mod table_name;
#[cfg(test)]
mod tests;
mod types;
mod words;
mod write;
mod yaml;

use std::path::Path;

use crate::{Diagnostic, Diagnostics, Dialect, Project};
use draft::Draft;
pub(crate) use draft::Kind;
pub(crate) use project::import_project;

/// What to import, and how to read it.
pub(crate) struct Input<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub dialect: Dialect,
    /// Which of the file's tables, or the name of the table that a CSV describes.
    pub table: Option<&'a str>,
    pub kind: Option<Kind>,
    pub delimiter: Option<u8>,
    /// Whether several tables may be drafted.
    pub is_project: bool,
}

/// The text of a valid spec.
pub(crate) fn import(input: &Input) -> Result<String, Diagnostics> {
    let (drafts, chosen) = input.drafts()?;
    let linked = guess::lookups::link(&drafts, &chosen.into_iter().collect());
    let Some((_, mut draft)) = linked.into_iter().next() else { return Err(input.error("found no table").into()) };
    if let Some(fault) = &draft.fault {
        return Err(input.error(fault).into());
    }
    if draft.needs_quotes {
        draft.notes.push("The table has quoted names with capitals: put `quote: always` in dimgen.yml.".into());
    }
    let spec = write::spec(&draft, &input.file_name());
    match Project::from_sources(&[("the imported spec", &spec)]) {
        Ok(_) => Ok(spec),
        Err(Diagnostics(errors)) => {
            Err(Diagnostics([input.error("this table makes no valid spec")].into_iter().chain(errors).collect()))
        }
    }
}

impl Input<'_> {
    /// The file's tables, and the places of those that are asked for.
    fn drafts(&self) -> Result<(Vec<Draft>, Vec<usize>), Diagnostic> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let all = |drafts: Vec<Draft>| ((0..drafts.len()).collect(), drafts);
        let (chosen, mut drafts) = match extension.as_str() {
            "csv" | "tsv" | "txt" => all(metadata::read(self)?),
            _ if self.delimiter.is_some() => all(metadata::read(self)?),
            "yml" | "yaml" => all(dbt_snapshot::read_yaml(self)?),
            _ if dbt_jinja::blocks(self.text).next().is_some() => all(dbt_snapshot::read_block(self)?),
            _ => {
                let drafts = script::read(self)?;
                let places = drafts.iter().map(|draft| draft.name.clone()).zip(0..).collect();
                (self.choose("CREATE TABLE", places)?.into_iter().map(|(_, at)| at).collect(), drafts)
            }
        };
        for draft in drafts.iter_mut().filter(|draft| !draft.is_snapshot) {
            dbt_snapshot::recognise_table(self, draft);
        }
        guess::complete(&mut drafts, self);
        Ok((drafts, chosen))
    }

    fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn error(&self, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error("import", format!("{}: {message}", self.path.display()))
    }

    fn wants(&self, table: &[String]) -> bool {
        self.table.is_none_or(|wanted| table_name::same_table(table, &table_name::parts(wanted)))
    }

    /// The table that `--table` names, or the only one, or all for a project. `kind` says what was looked for.
    fn choose<T>(&self, kind: &str, mut tables: Vec<(Vec<String>, T)>) -> Result<Vec<(Vec<String>, T)>, Diagnostic> {
        const LISTED: usize = 12;
        let mut names: Vec<_> = tables.iter().take(LISTED).map(|(name, _)| name.join(".")).collect();
        if tables.len() > LISTED {
            names.push(format!("and {} more", tables.len() - LISTED));
        }
        tables.retain(|(name, _)| self.wants(name));
        let problem = match (tables.len(), self.table) {
            _ if names.is_empty() => {
                let kinds = "give a SQL script, a dbt snapshot (.sql or .yml), or column metadata (.csv)";
                return Err(self.error(format!("found no {kind}")).help(kinds));
            }
            (0, Some(wanted)) => format!("found no table `{wanted}`"),
            (count, _) if count == 1 || self.is_project => return Ok(tables),
            (count, _) => format!("found {count} tables"),
        };
        Err(self
            .error(problem)
            .help(format!("draft all with `--out DIR`, or choose one with `--table`: {}", names.join(", "))))
    }
}
