//! `dimgen import --out`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use dimgen::{Dialect, Project};

use super::{assert_snapshot, fixture};

/// Imports a script into `folder/out`. Gives whether that worked, and what was said.
fn import_project(folder: &Path, script: &str) -> (bool, String) {
    fs::write(folder.join("all.sql"), script).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_dimgen"));
    let output = command.current_dir(folder).args(["import", "all.sql", "--dialect=postgres", "--out=out"]);
    let output = output.output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn files(folder: &Path) -> BTreeMap<String, String> {
    let entries = fs::read_dir(folder.join("out")).unwrap().map(Result::unwrap);
    entries.map(|it| (it.file_name().into_string().unwrap(), fs::read_to_string(it.path()).unwrap())).collect()
}

/// The files of a project that generates.
#[track_caller]
fn project(script: &str) -> (BTreeMap<String, String>, String) {
    let folder = tempfile::tempdir().unwrap();
    let (has_worked, said) = import_project(folder.path(), script);
    assert!(has_worked, "{said}");
    let generated = Project::load(&[folder.path().join("out")]).and_then(|it| it.generate(Dialect::Postgres));
    generated.unwrap_or_else(|errors| panic!("{errors}"));
    (files(folder.path()), said)
}

#[test]
fn a_script_becomes_a_project() {
    let (files, said) = project(&fixture("warehouse.sql"));
    let files: Vec<_> = files.iter().map(|(name, text)| format!("== {name}\n{text}")).collect();
    assert_snapshot("project", &format!("{said}\n{}", files.join("\n")));
}

#[test]
fn nothing_is_written_if_a_file_is_in_the_way() {
    for name in ["dw_loans.yml", "dimgen.yml", "dimgen.yaml"] {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("out")).unwrap();
        fs::write(folder.path().join("out").join(name), "mine").unwrap();
        let (has_worked, said) = import_project(folder.path(), &fixture("warehouse.sql"));
        assert!(!has_worked && said.contains("foreign_file") && said.contains(name), "{said}");
        assert_eq!(files(folder.path()), [(name.to_owned(), "mine".to_owned())].into());
    }
}

#[test]
fn a_circle_of_foreign_keys_is_cut() {
    let (files, _) = project(
        "CREATE TABLE dim_team (team_key serial PRIMARY KEY, team_id int, coach_key int REFERENCES dim_coach);
         CREATE TABLE dim_coach (coach_key serial PRIMARY KEY, coach_id int, team_key int REFERENCES dim_team);",
    );
    assert!(files["dim_team.yml"].contains("dimension: dim_coach"), "{files:?}");
    assert!(files["dim_coach.yml"].contains("which looks this table up in turn"), "{files:?}");
}

#[test]
fn each_table_gets_a_file_of_its_own_in_the_folder() {
    let tables = ["a.b_c", "a_b.c", "dimgen", "\"..\".\"up\""].map(|name| format!("CREATE TABLE {name} (id int);"));
    let (files, _) = project(&tables.concat());
    let names: Vec<_> = files.keys().filter(|name| !name.ends_with("up.yml")).collect();
    assert_eq!(names, ["a_b_c.yml", "a_b_c_2.yml", "dimgen.yml", "dimgen_2.yml"]);
}
