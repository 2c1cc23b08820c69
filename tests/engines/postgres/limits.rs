//! What `check` lets through just below each of Postgres's limits, Postgres takes.

use dimgen::{Dialect, Project};

use crate::harness::{Outcome, Target, Warehouse, check_all};

fn spec(keys: usize, columns: usize, column: &str, rest: &str) -> String {
    let keys: Vec<_> = (0..keys).map(|number| format!("k{number}: int")).collect();
    let column =
        |number: usize| format!("  c{number}: {{type: smallint, {}}}\n", column.replace('#', &number.to_string()));
    let (keys, columns) = (keys.join(", "), (0..columns).map(column).collect::<String>());
    format!("dimension: dw.wide\nsurrogate_key: wide_key\nbusiness_key: {{{keys}}}\ncolumns:\n{columns}{rest}")
}

/// The message of its refusal.
fn refusal(spec: &str) -> Option<String> {
    let errors = Project::from_sources(&[("wide.yml", spec)]).unwrap().generate(Dialect::Postgres).err()?;
    assert!(errors.iter().all(|error| error.code() == "unsupported"), "{errors}");
    errors.iter().next().map(|error| error.message().to_owned())
}

fn loads(spec: &str, keys: usize, columns: usize) -> Outcome {
    let mut warehouse = Warehouse::deploy(Target::Postgres, &[("wide.yml", spec)])?;
    for (value, date) in [(1, "2026-03-01"), (2, "2026-03-02")] {
        let keys = (0..keys).map(|number| format!("member AS k{number}"));
        let listed: Vec<_> = keys.chain((0..columns).map(|it| format!("{value}::smallint AS c{it}"))).collect();
        warehouse.execute(&format!(
            "DROP TABLE IF EXISTS stg.wide;
             CREATE TABLE stg.wide AS SELECT {}, TIMESTAMP '{date}' AS at, false AS gone FROM generate_series(1, 2) AS member",
            listed.join(", ")
        ))?;
        warehouse.load("dw.wide", Some(date))?;
    }
    warehouse.expect_silent_checks("dw.wide")?;
    warehouse.expect(&format!("SELECT c{} FROM dw.wide_current", columns - 1), "[[2], [2]]")
}

pub fn widest_tables() -> Outcome {
    const FEED: &str = "source: {table: stg.wide, effective_at: at}\n";
    // Each column's settings, the rest of the spec, and how many columns of the widest query come of one.
    let shapes = [
        ("scd: 2", FEED.to_owned(), 2),
        ("scd: 1", format!("{FEED}deletes: {{column: gone, flag: is_gone}}"), 2),
        ("scd: 3, previous: p#", format!("{FEED}late: splice"), 5),
    ];
    let check = |(column, rest, times): &(&str, String, usize)| {
        let wide = |columns| spec(1, columns, column, rest);
        // A refusal tells how far over the limit the spec is, which saves a search.
        let mut columns = 1700 / times;
        let mut message = refusal(&wide(columns)).ok_or("it is not refused")?;
        loop {
            let numbers: Vec<usize> = message.split(' ').filter_map(|word| word.parse().ok()).collect();
            columns -= ((numbers[0] - numbers[1]) * columns / numbers[0]).max(1);
            let Some(next) = refusal(&wide(columns)) else { break };
            message = next;
        }
        println!("{column}, {rest:?}: {columns} columns; one more: {message}");
        loads(&wide(columns), 1, columns)
    };
    check_all(&shapes, |(column, rest, _)| format!("{column}, {rest}"), check)
}

pub fn widest_key() -> Outcome {
    let keyed = |keys| spec(keys, 1, "scd: 2", "source: {table: stg.wide}");
    assert_eq!(refusal(&keyed(30)).unwrap(), "`business_key` needs an index of 33 columns, and postgres allows 32");
    loads(&keyed(29), 29, 1)
}
