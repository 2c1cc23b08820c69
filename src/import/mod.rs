//! Drafts a spec from a table that already exists.
//!
//! A reader for each kind of file fills a [`Draft`] with what the file states, [`guess`] gives every other column
//! its part, and [`write`] prints the result.

mod cursor;
mod dbt_jinja;
mod dbt_snapshot;
mod draft;
mod guess;
mod metadata;
mod names;
mod script;
#[cfg(test)]
mod tests;
mod types;
mod write;
mod yaml;

use std::path::Path;

use crate::{Diagnostic, Diagnostics, Dialect, Project};
use draft::Draft;

/// What to import, and how to read it.
pub(crate) struct Input<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub dialect: Dialect,
    /// Which of the file's tables, or the name of the table that a CSV describes.
    pub table: Option<&'a str>,
    pub delimiter: Option<u8>,
}

/// The text of a valid spec.
pub(crate) fn import(input: &Input) -> Result<String, Diagnostics> {
    let mut draft = input.read()?;
    if !draft.is_snapshot {
        dbt_snapshot::recognise_table(input, &mut draft);
    }
    guess::complete(&mut draft).map_err(|reason| input.error(reason))?;
    let spec = write::spec(&draft, &input.path.file_name().unwrap_or_default().to_string_lossy());
    match Project::from_sources(&[("the imported spec", &spec)]) {
        Ok(_) => Ok(spec),
        Err(Diagnostics(errors)) => {
            Err(Diagnostics([input.error("this table makes no valid spec")].into_iter().chain(errors).collect()))
        }
    }
}

impl Input<'_> {
    fn read(&self) -> Result<Draft, Diagnostic> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "csv" | "tsv" | "txt" => metadata::read(self),
            _ if self.delimiter.is_some() => metadata::read(self),
            "yml" | "yaml" => dbt_snapshot::read_yaml(self),
            _ if dbt_jinja::blocks(self.text).next().is_some() => dbt_snapshot::read_block(self),
            _ => script::read(self),
        }
    }

    fn error(&self, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error("import", format!("{}: {message}", self.path.display()))
    }

    /// The table that `--table` names, or the only one. `kind` says what was looked for.
    fn choose<T>(&self, kind: &str, mut tables: Vec<(Vec<String>, T)>) -> Result<(Vec<String>, T), Diagnostic> {
        const LISTED: usize = 12;
        let mut names: Vec<_> = tables.iter().take(LISTED).map(|(name, _)| name.join(".")).collect();
        if tables.len() > LISTED {
            names.push(format!("and {} more", tables.len() - LISTED));
        }
        if let Some(wanted) = self.table.map(names::parts) {
            tables.retain(|(name, _)| names::same_table(name, &wanted));
        }
        let problem = match (tables.pop(), self.table) {
            (Some(table), _) if tables.is_empty() => return Ok(table),
            (None, _) if names.is_empty() => {
                let kinds = "give a SQL script, a dbt snapshot (.sql or .yml), or column metadata (.csv)";
                return Err(self.error(format!("found no {kind}")).help(kinds));
            }
            (None, Some(wanted)) => format!("found no table `{wanted}`"),
            _ => format!("found {} tables", tables.len() + 1),
        };
        Err(self.error(problem).help(format!("choose one with `--table`: {}", names.join(", "))))
    }
}
