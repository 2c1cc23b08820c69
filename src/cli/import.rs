//! `dimgen import`.

use std::path::PathBuf;

use super::{Outcome, console, dialect_parser};
use crate::import::{Input, import};
use crate::{Dialect, csv_file, text_file};

/// A script's tokens can take a hundred times the memory of its text.
const MEGABYTES: u64 = 4;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A script with a CREATE TABLE, a dbt snapshot (.sql or .yml), or column metadata (.csv)
    file: PathBuf,
    /// The dialect that the file's SQL and types are in
    #[arg(long, value_name = "NAME", value_parser = dialect_parser(), ignore_case = true)]
    dialect: Dialect,
    /// Which of the file's tables to import, or the name of the table that a CSV describes
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// What parts a CSV's cells [default: the comma, semicolon, tab or bar of its header]
    #[arg(long, value_name = "CHARACTER", value_parser = csv_file::delimiter)]
    delimiter: Option<u8>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let Self { file, dialect, table, delimiter } = self;
        let text = text_file::read_at_most(&file, MEGABYTES)?.replace("\r\n", "\n").replace('\r', "\n");
        console::print(&import(&Input { path: &file, text: &text, dialect, table: table.as_deref(), delimiter })?)
    }
}
