//! What users wrote for the first release, and the names of the files that it gave them.

use crate::common::release;
use crate::support::Folder;

fn copy_of(subfolder: &str) -> Folder {
    let folder = Folder::with(&[]);
    release::files(subfolder).iter().for_each(|(path, text)| folder.write(path, text));
    folder
}

#[test]
fn its_specs_still_generate() {
    let folder = copy_of("specs");
    for (project, dialects) in [
        ("every-dialect", "tsql fabric postgres spark duckdb dbt"),
        ("numbered-by-the-engine", "tsql postgres"),
        ("dbt-only", "dbt"),
        ("iceberg", "spark"),
    ] {
        folder.run(&format!("generate {project}"), 0);
        for dialect in dialects.split(' ') {
            assert!(folder.path(&format!("{project}/generated/{dialect}")).is_dir(), "{project} has no {dialect}");
        }
    }
}

#[test]
fn its_output_is_replaced_by_files_of_the_same_names() {
    let folder = copy_of("warehouse");
    release::files("generated").iter().for_each(|(path, text)| folder.write(&format!("generated/{path}"), text));
    folder.run("generate", 0);
    folder.run_unchanged("generate --check", 0);
    let names = std::fs::read_to_string(release::folder().join("file-names.txt")).unwrap();
    let gone: Vec<_> = names.lines().filter(|name| !folder.path(&format!("generated/{name}")).is_file()).collect();
    assert!(names.lines().count() > 100 && gone.is_empty(), "{gone:#?}");
}
