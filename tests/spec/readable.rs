//! The standard that generated SQL is held to.

use dimgen::{Dialect, Project};

use crate::common::projects;
use crate::manual::readmes_spec;

const WIDTH: usize = 120;

#[test]
fn the_readmes_load_is_short_and_its_steps_are_numbered() {
    let project = Project::from_sources(&[("dim_store.yml", &readmes_spec())]).unwrap();
    for (dialect, most) in [
        (Dialect::Postgres, 135),
        (Dialect::Duckdb, 135),
        (Dialect::Spark, 135),
        (Dialect::Tsql, 150),
        (Dialect::Fabric, 150),
    ] {
        let load = &project.generate(dialect).unwrap()["dw.dim_store/load.sql"];
        assert!(load.lines().count() <= most, "{dialect} has {} lines:\n{load}", load.lines().count());
        assert!(load.contains("-- 1. Close") && load.contains("-- 2. Insert"), "{load}");
    }
}

#[test]
fn no_line_is_wider_than_a_review_shows() {
    for dialect in Dialect::ALL {
        let files = projects::every_file(*dialect);
        let lines = files.iter().flat_map(|(path, text)| text.lines().map(move |line| (path, line)));
        let wide: Vec<_> = lines.filter(|(_, line)| line.chars().count() > WIDTH).take(10).collect();
        assert!(wide.is_empty(), "{dialect}: {wide:#?}");
    }
}
