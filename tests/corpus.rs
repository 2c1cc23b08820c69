//! Runs two builds of dimgen over the same specs, for `tests/compare` to set their output side by side.

#[path = "common/mod.rs"]
mod common;
#[path = "random/mod.rs"]
mod random;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use dimgen::Dialect;
use rayon::prelude::*;

use crate::random::awkward::Texts;
use crate::random::scenario::Scenario;

/// A command, to be run once for each dialect in a folder that holds `files`.
struct Job {
    name: String,
    files: Vec<(String, String)>,
    arguments: Vec<String>,
}

impl Job {
    fn new(name: String, files: Vec<(impl ToString, String)>, arguments: &[&str]) -> Self {
        let files = files.into_iter().map(|(path, text)| (path.to_string(), text)).collect();
        Self { name, files, arguments: arguments.iter().map(ToString::to_string).collect() }
    }

    fn generate(name: String, files: Vec<(impl ToString, String)>) -> Self {
        Self::new(name, files, &["generate", "--stdout"])
    }
}

fn jobs() -> Vec<Job> {
    const OTHER_SETTINGS: &str = "{quote: always, spark: {load: two_step}, dbt: {snapshots: block}}";
    let example = common::projects::example_folder();
    let no_files = Vec::<(&str, String)>::new;
    let mut jobs = vec![
        Job::new("example".into(), no_files(), &["generate", "--stdout", example.to_str().unwrap()]),
        Job::new("selftest".into(), no_files(), &["selftest"]),
    ];
    for case in common::case::all() {
        jobs.push(Job::generate(format!("cases/{}", case.name), case.sources()));
        let files = case.sources().into_iter().chain([("dimgen.yml", OTHER_SETTINGS.into())]).collect();
        jobs.push(Job::new(format!("settings/{}", case.name), files, &["generate", "--stdout"]));
        let dated = ["generate", "--stdout", "--change-date", "2026-03-01"];
        jobs.push(Job::new(format!("dated/{}", case.name), case.sources(), &dated));
    }
    for migration in common::migration::all() {
        let sides = [("old", migration.old()), ("new", migration.changed())].into_iter();
        let files = sides.flat_map(|(side, files)| files.into_iter().map(move |it| (format!("{side}/{}", it.0), it.1)));
        let mut job = Job::new(format!("migrations/{}", migration.name), files.collect(), &["migrate", "old", "new"]);
        job.arguments.extend(migration.flags);
        jobs.push(job);
    }
    for seed in random::seeds(0..200) {
        jobs.push(Job::generate(format!("random/{seed}"), Scenario::draw(seed, 12, 6).spec.case().sources()));
    }
    for seed in 0..20 {
        jobs.push(Job::generate(format!("awkward/{seed}"), Texts::awkward(seed, Dialect::Postgres).sources()));
    }
    jobs
}

fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

#[test]
#[ignore = "needs another build: use tests/compare"]
fn write_both_outputs() {
    let out = PathBuf::from(std::env::var_os("DIMGEN_COMPARED").unwrap());
    jobs().par_iter().for_each(|Job { name, files, arguments }| {
        let folder = out.join("specs").join(name);
        fs::create_dir_all(&folder).unwrap();
        files.iter().for_each(|(path, text)| write(&folder.join(path), text));
        for dialect in Dialect::ALL {
            for side in ["theirs", "ours"] {
                let mut command = Command::new(out.join(format!("dimgen-{side}")));
                let output = command.args(arguments).args(["--dialect", dialect.name()]).current_dir(&folder).output();
                let output = output.unwrap();
                write(&out.join(side).join(format!("{name}.{dialect}")), [output.stdout, output.stderr].concat());
            }
        }
    });
}
