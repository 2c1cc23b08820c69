//! Drafts all of a file's tables as one project.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::draft::Draft;
use super::words::among;
use super::yaml::{Yaml, scalar};
use super::{Input, guess, table_name, write};
use crate::{Diagnostics, Dialect, Project};

pub(crate) struct Drafted {
    /// Each file's name and text, with `dimgen.yml` first.
    pub files: Vec<(String, String)>,
    /// How many choices rest on weak evidence, for each file that has some.
    pub doubts: Vec<(String, usize)>,
    /// Each table that has no spec, and why.
    pub passed_over: Vec<String>,
}

/// The files of a valid project.
pub(crate) fn import_project(input: &Input) -> Result<Drafted, Diagnostics> {
    let (drafts, chosen) = input.drafts()?;
    let mut chosen: BTreeSet<_> = chosen.into_iter().collect();
    let mut reasons: BTreeMap<_, _> =
        chosen.iter().filter_map(|&at| Some((at, reason_to_pass_over(input, drafts.get(at)?)?))).collect();
    // Each round either succeeds or gives up the tables that have errors, and the lookups in them.
    loop {
        chosen.retain(|at| !reasons.contains_key(at));
        let said = |(at, why): (&usize, &String)| Some(format!("{}: {why}", drafts.get(*at)?.name.join(".")));
        let passed_over: Vec<_> = reasons.iter().filter_map(said).collect();
        if chosen.is_empty() {
            return Err(input.error("no table makes a spec").help(passed_over.join("\n")).into());
        }
        let linked = guess::lookups::link(&drafts, &chosen);
        let mut files = vec![("dimgen.yml".to_owned(), settings(input, &linked, &passed_over))];
        let (mut doubts, mut places, mut taken) = (Vec::new(), HashMap::new(), HashSet::from(["dimgen".to_owned()]));
        for (at, draft) in &linked {
            let name = file_name(draft, &mut taken);
            doubts.extend((!draft.doubts.is_empty()).then(|| (name.clone(), draft.doubts.len())));
            places.insert(name.clone(), *at);
            files.push((name, write::spec(draft, &input.file_name())));
        }
        let Err(errors) = Project::from_sources(&files) else { return Ok(Drafted { files, doubts, passed_over }) };
        let before = reasons.len();
        for error in errors.iter() {
            if let Some(at) = error.file().and_then(|file| places.get(file)) {
                reasons.entry(*at).or_insert_with(|| format!("it makes no valid spec: {}", error.message()));
            }
        }
        if reasons.len() == before {
            return Err(errors);
        }
    }
}

fn reason_to_pass_over(input: &Input, draft: &Draft) -> Option<String> {
    let is_asked_for = input.table.is_some() || draft.is_snapshot;
    match () {
        () if !is_asked_for && table_name::is_staging(&draft.name) => Some("by its name it is for staging".into()),
        () if !is_asked_for && table_name::is_bookkeeping(&draft.name) => {
            Some("by its name it is a log or a tool's own".into())
        }
        () => draft.fault.clone(),
    }
}

fn settings(input: &Input, drafts: &[(usize, Draft)], passed_over: &[String]) -> String {
    let mut yaml = Yaml::default();
    yaml.comment(&format!("Imported from {}.", input.file_name()));
    yaml.line(format!("dialects: [{}]", input.dialect), []);
    if drafts.iter().any(|(_, draft)| draft.needs_quotes) {
        yaml.line("quote: always".into(), [Some("some names are quoted, with capitals".into())]);
    }
    if let Some(name) = load_all(drafts).filter(|_| input.dialect != Dialect::Dbt) {
        yaml.line(format!("load_all: {}", scalar(&name)), []);
    }
    passed_over.iter().for_each(|table| yaml.comment(&format!("No spec for {table}.")));
    yaml.0
}

/// A name in the first table's schema, unless a table or its load has it.
fn load_all(drafts: &[(usize, Draft)]) -> Option<String> {
    let [(_, first), _, ..] = drafts else { return None };
    let mut tables = drafts.iter().filter_map(|(_, draft)| draft.name.last());
    let is_taken = tables.any(|table| among(&table.to_lowercase(), "all load_all"));
    let (_, schema) = first.name.split_last().filter(|_| !is_taken)?;
    Some([schema, &["load_all".to_owned()]].concat().join("."))
}

/// A name that every file system takes, and that no other spec has in any letter case.
fn file_name(draft: &Draft, taken: &mut HashSet<String>) -> String {
    const LONGEST: usize = 60;
    let safe = |part: &String| part.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
    let whole: String = draft.name.iter().map(safe).collect::<Vec<_>>().join("_").chars().take(LONGEST).collect();
    let mut name = whole.clone();
    for number in 2.. {
        if taken.insert(name.clone()) {
            break;
        }
        name = format!("{whole}_{number}");
    }
    name + ".yml"
}
