//! Awkward names change nothing but the names.

use dimgen::Dialect;

use crate::common::table::{Row, same_rows};
use crate::harness::{Arguments, Outcome, Target, check_all};
use crate::random::awkward::Texts;
use crate::random::seeds;

/// The dimension and the fact read one source.
const SOURCE: &str = "N_sourcecode text, N_shop int, N_zero text, N_one text, N_half text, N_two text, N_three text, \
    N_fill text, N_at date, N_order int, N_gone boolean";

/// New members; then every kind of change and a delete; then a correction and a return.
const NIGHTS: [(&str, &str); 3] = [
    (
        "2026-03-01",
        "('a', 1, 'p', 'p', NULL, 'p', 'p', 'f', '2026-03-01', 1, false), ('b', 1, 'p', 'p', 'p', 'p', 'p', 'f', '2026-03-01', 2, false)",
    ),
    (
        "2026-03-05",
        "('a', 1, 'q', 'q', 'q', 'q', 'q', 'f', '2026-03-05', 3, false), ('c', 2, 'q', 'q', 'q', 'q', 'q', 'f', '2026-03-05', 4, true)",
    ),
    (
        "2026-03-05",
        "('a', 1, 'r', 'r', 'q', 'r', 'r', 'f', '2026-03-05', 5, false), ('b', 1, 'r', 'r', 'p', 'p', 'p', 'f', '2026-03-05', 6, true)",
    ),
];

pub fn awkward(target: Target) -> Outcome {
    check_all(&seeds(0..4), u64::to_string, |&seed| {
        let expected = loaded(target, Texts::tame(seed), format!("t{seed}"))?;
        assert!(expected.iter().all(|rows| rows.len() >= 2), "{expected:?}");
        let dialect = target.dialect();
        for (kind, texts) in [("a", Texts::awkward(seed, dialect)), ("w", Texts::words(seed, dialect))] {
            let named = |failure: crate::harness::Failure| failure.during(format!("{:?}", texts.slots));
            let found = loaded(target, texts.clone(), format!("{kind}{seed}")).map_err(named)?;
            expected.iter().zip(&found).try_for_each(|(a, b)| same_rows(a, b)).map_err(|rows| named(rows.into()))?;
        }
        Ok(())
    })
}

/// The rows of the dimension and of the fact after the last night, and what their queries find. `mark` keeps this run's schema apart.
fn loaded(target: Target, mut texts: Texts, mark: String) -> Outcome<[Vec<Row>; 3]> {
    let schema = texts.slots.get_mut("T_schema").unwrap();
    *schema = format!("{mark} {}x", &schema[..schema.floor_char_boundary(50)]);
    let files = texts.generate(target.dialect()).map_err(|errors| errors.to_string())?;
    let file = |slot, name| &files[&format!("{}/{name}", texts.folder(slot))];
    let mut engine = target.connect()?;
    let quoted = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
    let table = |slot| format!("{}.{}", quoted(texts.of("T_schema")), quoted(texts.of(slot)));
    let columns = SOURCE.split(", ").filter_map(|column| column.split_once(' '));
    let columns: Vec<_> = columns.map(|(slot, data_type)| format!("{} {data_type}", quoted(texts.of(slot)))).collect();

    engine.execute(&format!("CREATE SCHEMA {}", quoted(texts.of("T_schema"))))?;
    engine.execute(&format!("CREATE TABLE {} ({})", table("N_source"), columns.join(", ")))?;
    engine.run_file(&files["deploy.sql"])?;
    for (night, (date, rows)) in NIGHTS.iter().enumerate() {
        engine.replace_rows(&table("N_source"), &format!("VALUES {rows}"))?;
        // On the second night the fact comes first, and so adds a placeholder.
        for slot in if night == 1 { ["T_fact", "T_dimension"] } else { ["T_dimension", "T_fact"] } {
            let script = file(slot, "load.sql");
            if target.dialect() == Dialect::Postgres {
                // A long name is cut and hashed, so it is read from the script.
                let mut lines = script.lines();
                let heading = lines.find_map(|line| line.strip_prefix("CREATE OR REPLACE PROCEDURE ")).unwrap();
                engine.execute(&format!("CALL {}('{date}')", heading.rsplit_once('(').unwrap().0))?;
            } else {
                engine.load("", script, Arguments::dated(date), false)?;
            }
        }
    }
    let mut first_cells = Vec::new();
    for (slot, name) in [("T_fact", "lookup.sql"), ("T_fact", "checks.sql"), ("T_dimension", "checks.sql")] {
        first_cells.extend(engine.query_file(file(slot, name))?.rows.into_iter().map(|row| row[..1].to_vec()));
    }

    // Flags and change reasons hold names.
    let slot = |text: &str| texts.slots.iter().find(|(_, own)| *own == text).map(|(slot, _)| slot.clone());
    let reasons =
        [vec!["N_half"], vec!["N_two"], vec!["N_deleted"], vec!["N_half", "N_two"], vec!["N_two", "N_deleted"]];
    let reason = |text: &str| {
        let spelled =
            |slots: &&Vec<&str>| slots.iter().map(|slot| texts.of(slot)).collect::<Vec<_>>().join(", ") == text;
        reasons.iter().find(spelled).map(|slots| slots.join(", "))
    };
    let mut read = |name| -> Outcome<Vec<Row>> {
        let stored = engine.query(&format!("SELECT * FROM {}", table(name)))?;
        let holds_names: Vec<_> = stored
            .columns
            .iter()
            .map(|column| matches!(slot(column).as_deref(), Some("N_current" | "N_reason")))
            .collect();
        let cell = |(cell, holds_names): (Option<String>, &bool)| match cell {
            Some(text) if *holds_names => reason(&text).or(slot(&text)).or(Some(text)),
            other => other,
        };
        Ok(stored.rows.into_iter().map(|row| row.into_iter().zip(&holds_names).map(cell).collect()).collect())
    };
    Ok([read("T_dimension")?, read("T_fact")?, first_cells])
}
