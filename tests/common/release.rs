//! Reads the fixtures that `tests/release/README.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

use dimgen::Files;
use serde::Deserialize;

use super::table::{Row, Table};

/// What the fixtures' schemas start with, so that a test can rename them even where they stand alone.
pub const PREFIX: &str = "released_";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nights {
    pub dates: Vec<String>,
    pub loads: Vec<Load>,
}

/// One table's batches, one for each date.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Load {
    pub table: String,
    #[serde(default)]
    pub side_tables: Vec<String>,
    pub staging: String,
    pub columns: Vec<(String, String)>,
    pub batches: Vec<Vec<Row>>,
    /// What the release left in the table, where that is the same on every engine.
    pub expect: Option<Table>,
}

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release")
}

pub fn nights() -> Nights {
    serde_saphyr::from_str(&fs::read_to_string(folder().join("nights.yml")).unwrap()).unwrap()
}

/// Every file under a folder of the fixtures, by its path from there.
pub fn files(subfolder: &str) -> Files {
    let root = folder().join(subfolder);
    let (mut files, mut pending) = (Files::new(), vec![root.clone()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
            files.insert(name, fs::read_to_string(&path).unwrap());
        }
    }
    files
}
