//! The specs in `public/`, and the count of them in the manual.

use std::fs;

use dimgen::{Dialect, Project};

use super::FIXTURES;

const PAGE: &str = include_str!("../../docs/adopting.md");

#[test]
fn each_warehouse_generates_and_is_counted_as_labelled() {
    let mut total = [0; 3];
    for (folder, title) in [
        ("wide-world-importers", "WideWorldImportersDW"),
        ("adventure-works", "AdventureWorksDW"),
        ("tpc-di", "TPC-DI"),
    ] {
        let folder = format!("{FIXTURES}/public/{folder}");
        let files = Project::load(&[&folder]).and_then(|project| project.generate(Dialect::Tsql));
        let loads =
            files.unwrap_or_else(|errors| panic!("{errors}")).keys().filter(|it| it.ends_with("/load.sql")).count();
        let specs = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        let specs: Vec<_> = specs.filter_map(|path| fs::read_to_string(path).ok()).collect();
        let counts =
            ["# Exact.", "# Near: ", "# Short: "].map(|label| specs.iter().filter(|it| it.starts_with(label)).count());
        assert_eq!(counts.iter().sum::<usize>(), loads, "a spec of {title} has no label");
        assert_row(title, counts);
        total.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    }
    assert_row("All", total);
}

fn assert_row(title: &str, [exact, near, short]: [usize; 3]) {
    let row = format!("| {title} | {} | {exact} | {near} | {short} |", exact + near + short);
    assert!(PAGE.contains(&row), "docs/adopting.md lacks {row}");
}
