//! The keys for warehouses and change feeds, where neither a case nor a random history shows the rule.

use dimgen::{LoadError, Project, Simulation};

use crate::common::table::rows;
use crate::random::model;

const START: &str = "
dimension: dim
source: {table: stg}
business_key: {id: int}
surrogate_key: sk
columns:
  city: {type: string(8), scd: 2}
";

fn simulation(specs: &[&str], table: &str) -> Simulation {
    let sources: Vec<_> = specs.iter().enumerate().map(|(index, spec)| (format!("{index}.yml"), spec)).collect();
    Simulation::new(&Project::from_sources(&sources).unwrap(), table).unwrap()
}

fn code<T>(outcome: Result<T, LoadError>) -> &'static str {
    outcome.map_or_else(|error| error.code, |_| "ok")
}

fn assert_rows(table: &Simulation, columns: &[&str], expected: &str) {
    assert_eq!(model::table(table).select(columns).unwrap(), rows(expected));
}

#[test]
fn a_durable_key_is_handed_on_four_times_in_a_batch_and_no_more() {
    let spec = START.replace("stg}", "stg, order_by: n, replaces: {id: old}}") + "durable_key: dk";
    let (mut table, header) = (simulation(&[&spec], "dim"), ["id", "old", "n", "city"]);
    table.load("2026-03-01", &header, &rows("[[1, null, 0, Lyon], [9, null, 0, Pau]]")).unwrap();
    let chain = rows("[[2, 1, 1, Lyon], [3, 2, 2, Lyon], [4, 3, 3, Lyon], [5, 4, 4, Lyon], [6, 5, 5, Lyon]]");
    assert_eq!(code(table.load("2026-03-05", &header, &chain)), "bad_value");
    table.load("2026-03-05", &header, &chain[..4]).unwrap();
    assert_rows(&table, &["id", "dk", "is_current"], "[[1, 1, false], [5, 1, true], [9, 2, true]]");
}

#[test]
fn a_parent_must_be_current_or_in_the_batch() {
    let spec = format!(
        "{START}lookups:\n  boss: {{dimension: dim, match: {{id: of}}, scd: 1, missing: fail, when_null: keep}}"
    );
    let (mut table, header) = (simulation(&[&spec], "dim"), ["id", "city", "of"]);
    assert_eq!(code(table.load("2026-03-01", &header, &rows("[[1, Lyon, 2]]"))), "missing_member");
    table.load("2026-03-01", &header, &rows("[[1, Lyon, 2], [2, Pau, null]]")).unwrap();
    table.load("2026-03-02", &header, &rows("[[3, Nice, 1]]")).unwrap();
    assert_rows(&table, &["id", "boss"], "[[1, 2], [2, null], [3, 1]]");
}

#[test]
fn a_refused_load_leaves_no_placeholder_in_the_dimension_that_it_looks_up() {
    let other = START.replace(": dim", ": other") + "unknown_member: true\ninferred: {flag: is_inferred}";
    let spec = format!("{START}lookups:\n  found: {{dimension: other, match: {{id: of}}, scd: 2, missing: infer}}");
    let [mut table, other] = ["dim", "other"].map(|name| simulation(&[&spec, &other], name));
    let (mut others, header) = ([other], ["id", "city", "of"]);
    assert_eq!(code(table.load("2026-03-05", &header, &rows("[[1, Lyon, 7]]"))), "bad_input");
    table.load_with(&mut others, "2026-03-05", &header, &rows("[[1, Lyon, 7]]")).unwrap();
    assert_eq!(code(table.load_with(&mut others, "2026-03-01", &header, &rows("[[1, Pau, 8]]"))), "late_change");
    assert_rows(&others[0], &["sk", "id"], "[[-1, null], [1, 7]]");
}

#[test]
fn a_run_id_must_fit_its_column() {
    let mut table = simulation(&[&format!("{START}audit: {{updated_run: {{name: run, type: string(3)}}}}")], "dim");
    for (run_id, expected) in [("long", "bad_value"), ("", "ok"), ("abc", "ok")] {
        table.set_run_id(Some(run_id));
        let batch = rows(&format!("[[{}, Lyon]]", run_id.len()));
        assert_eq!(code(table.load("2026-03-01", &["id", "city"], &batch)), expected);
    }
    assert_rows(&table, &["id", "run"], "[[0, null], [3, abc]]");
}

#[test]
fn an_expr_reads_the_source_and_a_lookup_reads_the_expr() {
    let spec = START.replace("{id: int}", "{id: {type: int, expr: id + 100}}")
        + "  raw: {type: int, scd: 1, from: id}\n\
           lookups:\n  own: {dimension: dim, match: {id: id}, scd: 1}\nunknown_member: true";
    let mut table = simulation(&[&spec], "dim");
    assert_eq!(table.source_columns(), ["city", "id"]);
    table.load("2026-03-01", &["id", "city"], &rows("[[7, Lyon]]")).unwrap();
    assert_rows(&table, &["id", "raw", "own"], "[[null, null, -1], [107, 7, 1]]");
}
