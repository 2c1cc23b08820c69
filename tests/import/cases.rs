//! The cases in `cases/`, whose README has their format.

use std::collections::BTreeMap;
use std::fs;

use dimgen::{Dialect, Project};
use serde::Deserialize;
use serde_json::Value;

use super::{FIXTURES, import_bytes};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    about: String,
    dialect: String,
    file: String,
    expect: BTreeMap<String, Value>,
}

impl Case {
    fn run(&self) -> Result<(), String> {
        let text = import_bytes(&format!("table.sql --dialect {}", self.dialect), &self.file)?;
        let dialect = Dialect::from_name(&self.dialect).unwrap();
        let files = Project::from_sources(&[("table.yml", &text)]).and_then(|project| project.generate(dialect));
        files.map_err(|errors| format!("{errors}\n{text}"))?;
        let draft = Draft { spec: serde_saphyr::from_str(&text).unwrap(), text: &text };
        let mut expect = self.expect.clone();
        expect.entry("kind".into()).or_insert("dimension".into());
        match expect.iter().find(|(key, expected)| !draft.agrees(key, expected)) {
            Some((key, expected)) => Err(format!("expected {key}: {expected}\n{text}")),
            None => Ok(()),
        }
    }
}

struct Draft<'a> {
    text: &'a str,
    spec: Value,
}

impl Draft<'_> {
    fn agrees(&self, key: &str, expected: &Value) -> bool {
        let name = |setting: &Value| setting.get("name").unwrap_or(setting).clone();
        let listed = || expected.as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        let are_listed = |mut names: Vec<&str>| {
            let mut listed: Vec<_> = listed().collect();
            names.sort_unstable();
            listed.sort_unstable();
            names == listed
        };
        match key {
            "kind" => self.spec.get(expected.as_str().unwrap()).is_some(),
            "business_key" | "key" | "columns" | "lookups" => {
                are_listed(self.spec[key].as_object().iter().flat_map(|it| it.keys()).map(String::as_str).collect())
            }
            "left_out" => are_listed(self.comments("Left out").filter_map(|it| it.split(" (").next()).collect()),
            "surrogate_key" => name(&self.spec[key]) == *expected,
            "history" | "audit" => {
                expected.as_object().unwrap().iter().all(|(setting, column)| name(&self.spec[key][setting]) == *column)
            }
            "says" => self.text.contains(expected.as_str().unwrap()),
            "unsure" => {
                self.comments("UNSURE").count() == listed().count()
                    && listed().all(|text| self.comments("UNSURE").any(|doubt| doubt.contains(text)))
            }
            other => panic!("`expect` has no key {other}"),
        }
    }

    fn comments(&self, label: &str) -> impl Iterator<Item = &str> {
        self.text.lines().filter_map(move |line| line.strip_prefix("# ")?.strip_prefix(label)?.strip_prefix(": "))
    }
}

#[test]
fn every_draft_is_as_expected() {
    let paths = fs::read_dir(format!("{FIXTURES}/cases")).unwrap().map(|entry| entry.unwrap().path());
    let texts = paths.filter(|path| path.extension().unwrap() == "yml").map(|path| fs::read_to_string(path).unwrap());
    let parse = |text: String| text.split("\n---\n").map(|it| serde_saphyr::from_str(it).unwrap()).collect::<Vec<_>>();
    let cases: Vec<Case> = texts.flat_map(parse).collect();
    assert!(!cases.is_empty());
    let failures = cases.iter().filter_map(|case| Some(format!("{}\n{}", case.about, case.run().err()?)));
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
