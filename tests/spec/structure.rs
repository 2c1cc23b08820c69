//! The shape that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::repository;

/// The code of a module and of those within it, without comments and tests.
fn code(path: &Path) -> String {
    if path.is_dir() {
        let paths = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
        return paths.filter(|path| !path.ends_with("tests.rs")).map(|path| code(&path)).collect();
    }
    let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

/// The words of each path that starts with `prefix`, up to the end of its braces.
fn mentioned<'a>(code: &'a str, prefix: &str) -> BTreeSet<&'a str> {
    let ends_word = |character: char| !character.is_alphanumeric() && character != '_';
    let paths = code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| path.trim_start().split(ends_word).next()).collect()
}

/// The modules of a folder that cannot be put in an order in which each imports only earlier ones.
fn in_circles(folder: &str) -> Vec<String> {
    let prefix = format!("crate{}::", folder.trim_start_matches("src").replace('/', "::"));
    let mut imports = BTreeMap::new();
    for path in fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path()) {
        let (name, code) = (path.file_stem().unwrap().to_str().unwrap().to_owned(), code(&path));
        let siblings = mentioned(&code, "super::").into_iter().filter(|_| path.is_file());
        let names = mentioned(&code, &prefix).into_iter().chain(siblings).filter(|other| *other != name);
        let names: Vec<_> = names.map(String::from).collect();
        imports.insert(name, names);
    }
    while let Some((name, _)) = imports.iter().find(|(_, names)| !names.iter().any(|it| imports.contains_key(it))) {
        imports.remove(&name.clone());
    }
    imports.into_keys().collect()
}

#[test]
fn imports_point_one_way() {
    for folder in ["src", "src/plan", "src/plan/dimension", "src/plan/fact", "src/lower", "src/lower/dbt", "src/emit"] {
        assert_eq!(in_circles(folder), [""; 0], "in {folder}");
    }
}

#[test]
fn the_plan_and_its_lowering_know_no_template_engine_and_no_dialect_by_name() {
    for folder in ["src/plan", "src/lower"] {
        let code = code(&repository().join(folder));
        assert!(!code.contains("minijinja") && !code.contains("Dialect::"), "in {folder}");
    }
}

#[test]
fn the_reference_model_shares_nothing_with_the_plan() {
    let code = code(&repository().join("src/reference"));
    assert!(mentioned(&code, "crate::").is_disjoint(&["plan", "lower", "emit", "sql"].into()));
}
