//! Runs the examples of a page of the manual, and compares their results with what the page shows.

use std::collections::BTreeMap;

use crate::common::table::Table;
use crate::harness::{Outcome, Target, Warehouse};

pub const FEEDS: &str = include_str!("../../../docs/feeds.md");
pub const RECIPES: &str = include_str!("../../../docs/recipes.md");

/// A `yaml` block is a spec, named by its first line, and is deployed. An `sql` block is run. If a `text` block follows,
/// that is the result of its last statement.
pub fn run(page: &str) -> Outcome {
    let mut blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).peekable();
    let (mut warehouse, mut specs, mut compared) = (Warehouse::new(Target::Postgres)?, BTreeMap::new(), 0);
    while let Some((language, text)) = blocks.next() {
        match (language, blocks.next_if(|(language, _)| *language == "text")) {
            ("yaml", None) => {
                specs.insert(text.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap(), text);
                warehouse.generate(&Vec::from_iter(specs.clone()))?;
                warehouse.run_file("deploy.sql")?;
            }
            ("sql", None) => warehouse.execute(text)?,
            ("sql", Some((_, shown))) => {
                let (statements, query) = text.rsplit_once(";\n\n").unwrap_or(("", text));
                warehouse.execute(statements)?;
                let result = aligned(&warehouse.query(query)?);
                if result != shown {
                    return Err(format!("{query}gives\n{result}but the page shows\n{shown}").into());
                }
                compared += 1;
            }
            _ => return Err(format!("this {language} block would not be run:\n{text}").into()),
        }
    }
    assert!(compared > 0, "the page shows no result");
    Ok(())
}

fn aligned(table: &Table) -> String {
    let rows = table.rows.iter().map(|row| row.iter().map(|cell| cell.clone().unwrap_or("NULL".into())).collect());
    let lines: Vec<Vec<String>> = [table.columns.clone()].into_iter().chain(rows).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
    let line = |cells: &Vec<String>| {
        let padded: Vec<_> =
            cells.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column))).collect();
        format!("{}\n", padded.join("  ").trim_end())
    };
    lines.iter().map(line).collect()
}
