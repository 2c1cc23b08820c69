//! Microsoft's binder, which finds the names in T-SQL that lead nowhere. It runs nothing.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use dimgen::Dialect::{self, Fabric, Tsql};
use dimgen::Files;
use serde_json::json;

use crate::common::case::{self, Case};
use crate::common::projects;
use crate::harness::bridge::Bridge;
use crate::harness::{Outcome, check_all, environment};
use crate::random::scenario::Scenario;
use crate::random::seeds;

engine_tests! {
    every_name_of_fabric_is_bound => every_name_is_bound(Fabric);
    every_name_of_tsql_is_bound => every_name_is_bound(Tsql);
    planted_names_of_fabric_are_caught => planted_names_are_caught(Fabric);
    planted_names_of_tsql_are_caught => planted_names_are_caught(Tsql);
}

static BRIDGE: LazyLock<Outcome<Bridge>> = LazyLock::new(|| {
    let arguments = [&environment("DIMGEN_DOTNET_ROOT"), &environment("DIMGEN_SQLPARSER")];
    Bridge::start("DIMGEN_BINDER_BIN", "binder_bridge.py", &arguments.map(String::as_str))
});

/// Each error's message, place and line. The tables are made first, and `sources` before them.
fn errors(sources: &str, files: &Files) -> Outcome<Vec<String>> {
    let mut files: Vec<_> = files.iter().map(|(path, sql)| (path.as_str(), sql.as_str())).collect();
    files.sort_by_key(|(path, _)| !path.ends_with("create.sql"));
    files.splice(..0, [("server.sql", include_str!("server.sql")), ("sources", sources)]);
    let errors = BRIDGE.as_ref().map_err(Clone::clone)?.session()?.call("bind", json!({"files": files}))?;
    Ok(errors.rows.into_iter().map(|row| row.into_iter().flatten().collect::<Vec<_>>().join("\n    ")).collect())
}

/// Only the names matter, so every column is text.
fn create_source<'a>(table: &str, columns: impl Iterator<Item = &'a str>) -> String {
    let columns: Vec<_> = columns.map(|name| format!("[{}] nvarchar(max)", name.replace(']', "]]"))).collect();
    format!("CREATE TABLE {table} ({});\n", columns.join(", "))
}

fn sources_of(case: &Case) -> String {
    case.stagings()
        .iter()
        .map(|it| create_source(&it.table, it.columns.iter().map(|(name, _)| name.as_str())))
        .collect()
}

/// Each project's sources and files, by its name.
fn projects(dialect: Dialect) -> Outcome<BTreeMap<String, (String, Files)>> {
    let others: String =
        projects::sources().iter().map(|(table, columns)| create_source(table, columns.split(','))).collect();
    let (cases, mut all) = (case::all(), BTreeMap::new());
    for (name, files) in projects::every_project(dialect) {
        let sources = cases.iter().find(|case| case.name == name).map_or(others.clone(), sources_of);
        all.insert(name, (sources, files));
    }
    for seed in seeds(0..30) {
        let mut spec = Scenario::draw(seed, 18, 6).spec;
        if dialect == Fabric && spec.yaml["surrogate_key"]["strategy"] == "sequence" {
            spec.yaml["surrogate_key"]["strategy"] = json!("max_plus_one");
        }
        let case = spec.case();
        let files = case.project().generate(dialect).map_err(|errors| errors.to_string())?;
        all.insert(format!("seed {seed}"), (sources_of(&case), files));
    }
    Ok(all)
}

fn every_name_is_bound(dialect: Dialect) -> Outcome {
    let projects = Vec::from_iter(projects(dialect)?);
    check_all(
        &projects,
        |(name, _)| name.clone(),
        |(_, (sources, files))| {
            let errors = errors(sources, files)?;
            if errors.is_empty() { Ok(()) } else { Err(errors.join("\n").into()) }
        },
    )
}

/// In one file at a time, every column that has a table's alias before it gets a name of its own that no table has.
fn planted_names_are_caught(dialect: Dialect) -> Outcome {
    let (mut planted, mut missed) = (0, Vec::new());
    for name in ["core/types-side-by-side", "feeds/late-spliced", "modelling/inferred-member"] {
        let case = case::named(name);
        let sound = case.project().generate(dialect).map_err(|errors| errors.to_string())?;
        for (path, sql) in sound.iter().filter(|(path, _)| *path != "deploy.sql") {
            let (broken, count) = with_wrong_columns(sql);
            let mut files = sound.clone();
            files.retain(|other, _| other.ends_with("create.sql"));
            files.insert(path.clone(), broken.clone());
            let errors = errors(&sources_of(&case), &files)?;
            for wrong in (0..count).map(wrong_name) {
                if !errors.iter().any(|error| error.lines().next().is_some_and(|message| message.contains(&wrong))) {
                    let line = broken.lines().find(|line| line.contains(&wrong)).unwrap_or_default();
                    missed.push(format!("{name}: {path}: {wrong} in {}", line.trim()));
                }
            }
            planted += count;
        }
    }
    println!("{dialect:?}: {} of {planted} planted names were caught", planted - missed.len());
    assert!(planted > 300, "only {planted} names were planted");
    if missed.is_empty() { Ok(()) } else { Err(format!("these were let through:\n{}", missed.join("\n")).into()) }
}

fn wrong_name(number: usize) -> String {
    format!("wrong_{number}_name")
}

/// Also gives how many there are.
fn with_wrong_columns(sql: &str) -> (String, usize) {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut broken, mut count) = (String::new(), 0);
    for line in sql.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("--")) {
        let mut before = "";
        for piece in line.split_inclusive(|character| !is_word(character)) {
            if ["src.", "dim.", "chg.", "seen.", "ver.", "fact."].contains(&before) && piece.starts_with(is_word) {
                broken += &(wrong_name(count) + piece.trim_start_matches(is_word));
                count += 1;
            } else {
                broken += piece;
            }
            before = piece;
        }
    }
    (broken, count)
}
