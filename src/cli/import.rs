//! `dimgen import`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Outcome, console, counted, dialect_parser, new_files};
use crate::import::{Input, Kind, import, import_project};
use crate::{Dialect, csv_file, text_file};

/// A script's tokens can take a hundred times the memory of its text.
const MEGABYTES: u64 = 4;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A script of CREATE TABLEs, a dbt snapshot (.sql or .yml), or column metadata (.csv)
    file: PathBuf,
    /// The dialect that the file's SQL and types are in
    #[arg(long, value_name = "NAME", value_parser = dialect_parser(), ignore_case = true)]
    dialect: Dialect,
    /// Which of the file's tables to import, or the name of the table that a CSV describes
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// What the table is [default: by its name and columns]
    #[arg(long, value_parser = kind_parser(), ignore_case = true, conflicts_with = "out")]
    kind: Option<Kind>,
    /// Write a project of all the file's tables into this folder. No file is replaced
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What parts a CSV's cells [default: the comma, semicolon, tab or bar of its header]
    #[arg(long, value_name = "CHARACTER", value_parser = csv_file::delimiter)]
    delimiter: Option<u8>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let Self { file, dialect, table, kind, out, delimiter } = self;
        let text = text_file::read_at_most(&file, MEGABYTES)?.replace("\r\n", "\n").replace('\r', "\n");
        let (table, is_project) = (table.as_deref(), out.is_some());
        let input = Input { path: &file, text: &text, dialect, table, kind, delimiter, is_project };
        match out {
            Some(folder) => project(&input, &folder),
            None => console::print(&import(&input)?),
        }
    }
}

fn project(input: &Input, folder: &Path) -> Outcome {
    let drafted = import_project(input)?;
    new_files::start_project(folder, &drafted.files, "name another folder with `--out`")?;
    for table in &drafted.passed_over {
        console::status(&format!("No spec for {table}"));
    }
    for (file, count) in &drafted.doubts {
        console::status(&format!("Unsure of {} in {}", counted(*count, "choice"), folder.join(file).display()));
    }
    console::status(&format!("Next: settle each UNSURE, check each guess, and run dimgen check {}", folder.display()));
    Ok(())
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    let kind = |name: String| if name.eq_ignore_ascii_case("fact") { Kind::Fact } else { Kind::Dimension };
    PossibleValuesParser::new(["dimension", "fact"]).map(kind)
}
