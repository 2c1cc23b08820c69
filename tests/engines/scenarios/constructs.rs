//! Holds `tests/syntax/constructs.txt`, which the syntax check follows, to the engines themselves.

use dimgen::Dialect;

use crate::harness::{Outcome, Target, Warehouse};

/// The engine must take what generated SQL may have, and refuse what not even a person's own query may have.
pub fn agree_with(dialect: Dialect, mut takes: impl FnMut(usize, &str) -> Outcome<bool>) -> Outcome {
    let mut wrong = Vec::new();
    for (index, (takers, sql)) in samples().enumerate() {
        let mark = takers.split(' ').find_map(|taker| taker.strip_prefix(dialect.name()));
        if mark != Some("?") && takes(index, sql)? != mark.is_some() {
            wrong.push(format!("{dialect} {} {sql}", if mark.is_some() { "refuses" } else { "takes" }));
        }
    }
    if wrong.is_empty() { Ok(()) } else { Err(wrong.join("\n").into()) }
}

/// Each statement, after the dialects that take it.
pub fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("../../syntax/constructs.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split_once(": ").unwrap())
}

pub fn run_on(target: Target) -> Outcome {
    let mut warehouse = Warehouse::new(target)?;
    let columns = "b int, s text, f boolean, d timestamp";
    warehouse.execute(&format!("CREATE TEMP TABLE t (a int, {columns})"))?;
    warehouse.execute(&format!("CREATE TEMP TABLE u (a int PRIMARY KEY, {columns})"))?;
    agree_with(target.dialect(), |_, sql| {
        warehouse.execute("BEGIN")?;
        let is_taken = warehouse.execute(sql).is_ok();
        warehouse.execute("ROLLBACK")?;
        Ok(is_taken)
    })
}
