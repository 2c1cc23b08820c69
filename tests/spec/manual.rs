//! The README and the pages under `docs/`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, repository};

fn pages() -> Vec<PathBuf> {
    fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| is_page(path))
        .collect()
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

fn readme() -> String {
    fs::read_to_string(repository().join("README.md")).unwrap()
}

pub fn readmes_spec() -> String {
    readme().split("```").find_map(|block| block.strip_prefix("yaml")).unwrap().trim_start().into()
}

/// What a link to a heading has after its `#`.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase();
    words.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages().into_iter().chain([repository().join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            let is_there =
                if heading.is_empty() { target.exists() } else { fs::read_to_string(target).is_ok_and(has_heading) };
            assert!(is_there, "{} links to {link}", page.display());
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    for page in pages() {
        let link = format!("](docs/{})", page.file_name().unwrap().display());
        assert!(readme().contains(&link), "README.md lacks {link}");
    }
}

#[test]
fn the_readme_quotes_its_example() {
    let read = |path| fs::read_to_string(repository().join("examples/store").join(path)).unwrap().replace("\r\n", "\n");
    assert_eq!(read("dim_store.yml"), readmes_spec());
    let (readme, load) = (readme(), read("generated/postgres/dw.dim_store/load.sql"));
    let quoted = readme.split("```").find_map(|block| block.strip_prefix("sql")).unwrap();
    let mut lines = load.lines().map(str::trim);
    for line in quoted.lines().map(str::trim).filter(|line| !["", "..."].contains(line)) {
        assert!(lines.any(|own| own == line), "{line}");
    }
}

#[test]
fn the_readmes_spec_generates_the_load_that_it_calls() {
    let (readme, folder) = (readme(), Folder::with(&[("dim_store.yml", &readmes_spec())]));
    folder.run("generate --dialect postgres", 0);
    let procedure = readme.split_once("CALL ").unwrap().1.split_inclusive('(').next().unwrap();
    assert!(folder.read("generated/postgres/deploy.sql").contains(&format!("PROCEDURE {procedure}")));
}
