//! Reads the case files that `tests/cases/README.md` describes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::table::{Row, Table};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// Such as `core/padded-key`.
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    text: String,
    pub about: String,
    pub spec: Value,
    pub fact: Option<Value>,
    pub settings: Option<Value>,
    pub source: Vec<String>,
    #[serde(default)]
    pub fact_source: Vec<String>,
    #[serde(default)]
    staged: BTreeMap<String, String>,
    other: Option<Other>,
    pub given: Option<Table>,
    pub loads: Vec<Load>,
    pub expect: Table,
    pub expect_facts: Option<Table>,
}

/// A second dimension.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Other {
    spec: Value,
    source: Vec<String>,
}

/// One of a case's specs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Dimension,
    Fact,
    Other,
}

/// Has one of `rows`, `facts` and `other_rows`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Load {
    pub at: Option<String>,
    pub rows: Option<Vec<Row>>,
    pub facts: Option<Vec<Row>>,
    pub other_rows: Option<Vec<Row>>,
    pub fails: Option<String>,
    pub counts: Option<Counts>,
}

impl Load {
    /// What is loaded, and with which rows.
    pub fn batch(&self) -> (Subject, &[Row]) {
        match (&self.rows, &self.facts, &self.other_rows) {
            (Some(rows), None, None) => (Subject::Dimension, rows),
            (None, Some(rows), None) => (Subject::Fact, rows),
            (None, None, Some(rows)) => (Subject::Other, rows),
            _ => panic!("a load has one of rows, facts and other_rows: {self:?}"),
        }
    }
}

/// What a load reports.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(default, deny_unknown_fields)]
pub struct Counts {
    pub new: u64,
    pub versioned: u64,
    pub overwritten: u64,
    pub deleted: u64,
    pub skipped: u64,
}

/// A staging table.
#[derive(Clone, Debug)]
pub struct Staging {
    pub table: String,
    /// Each column's name and its type as a spec writes it, or `numeric`.
    pub columns: Vec<(String, String)>,
}

/// Every case, sorted by name.
pub fn all() -> Vec<Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    let files = entries(&root).into_iter().filter(|path| path.is_dir()).flat_map(|folder| entries(&folder));
    let mut cases: Vec<_> = files
        .map(|path| {
            let name = path.strip_prefix(&root).unwrap().with_extension("").to_string_lossy().replace('\\', "/");
            Case::parse(&name, &fs::read_to_string(&path).unwrap())
        })
        .collect();
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    cases
}

/// Every case, or those whose name contains one of the comma-separated parts of `DIMGEN_CASES`.
pub fn selected() -> Vec<Case> {
    selected_or("")
}

/// As [`selected`], with `usual` in place of an unset `DIMGEN_CASES`.
pub fn selected_or(usual: &str) -> Vec<Case> {
    let filter = std::env::var("DIMGEN_CASES").unwrap_or(usual.into());
    let mut cases = all();
    cases.retain(|case| filter.split(',').any(|part| case.name.contains(part)));
    assert!(!cases.is_empty(), "no case's name contains {filter}");
    cases
}

pub fn named(name: &str) -> Case {
    all().into_iter().find(|case| case.name == name).unwrap_or_else(|| panic!("there is no case {name}"))
}

impl Case {
    pub fn parse(name: &str, text: &str) -> Self {
        let case: Self = serde_saphyr::from_str(text).unwrap_or_else(|error| panic!("{name}: {error}"));
        for (subject, _) in case.loads.iter().map(Load::batch) {
            assert!(case.subjects().contains(&subject), "{name}: it loads {subject:?}, and has no such spec");
        }
        for column in case.staged.keys() {
            let is_staged = case.subjects().into_iter().any(|subject| case.source_of(subject).contains(column));
            assert!(is_staged, "{name}: no source has {column}");
        }
        Self { name: name.into(), text: text.into(), ..case }
    }

    /// The case under another name, with its specs changed by an edit of its text.
    pub fn edited(&self, name: &str, edit: impl Fn(&str) -> String) -> Self {
        let Self { name, text, spec, fact, other, .. } = Self::parse(name, &edit(&self.text));
        Self { name, text, spec, fact, other, ..self.clone() }
    }

    /// The case's files as `Project::from_sources` takes them, each spelled as the case spells it.
    pub fn sources(&self) -> Vec<(&'static str, String)> {
        let files = [
            ("dimension.yml", block(&self.text, "spec:")),
            ("fact.yml", block(&self.text, "fact:")),
            ("other.yml", block(&self.text, "other:").and_then(|other| block(&other, "spec:"))),
            ("dimgen.yml", block(&self.text, "settings:")),
        ];
        files.into_iter().filter_map(|(file, text)| Some((file, text?))).collect()
    }

    pub fn project(&self) -> dimgen::Project {
        let sources = self.sources();
        let sources: Vec<_> = sources.iter().map(|(file, text)| (*file, text.as_str())).collect();
        dimgen::Project::from_sources(&sources).unwrap_or_else(|errors| panic!("{}: {errors}", self.name))
    }

    /// The specs that the case has, in the order of [`Subject`].
    pub fn subjects(&self) -> Vec<Subject> {
        let (fact, other) = (self.fact.as_ref().map(|_| Subject::Fact), self.other.as_ref().map(|_| Subject::Other));
        [Some(Subject::Dimension), fact, other].into_iter().flatten().collect()
    }

    pub fn dimensions(&self) -> impl Iterator<Item = Subject> {
        self.subjects().into_iter().filter(|subject| *subject != Subject::Fact)
    }

    pub fn spec_of(&self, subject: Subject) -> &Value {
        match subject {
            Subject::Dimension => &self.spec,
            Subject::Fact => self.fact.as_ref().unwrap(),
            Subject::Other => &self.other.as_ref().unwrap().spec,
        }
    }

    /// The columns of its staging table.
    pub fn source_of(&self, subject: Subject) -> &[String] {
        match subject {
            Subject::Dimension => &self.source,
            Subject::Fact => &self.fact_source,
            Subject::Other => &self.other.as_ref().unwrap().source,
        }
    }

    pub fn table_of(&self, subject: Subject) -> &str {
        self.spec_of(subject)[if subject == Subject::Fact { "fact" } else { "dimension" }].as_str().unwrap()
    }

    /// The dimension that a lookup names.
    pub fn looked_up_by(&self, lookup: &Value) -> Subject {
        self.dimensions().find(|subject| lookup["dimension"] == self.table_of(*subject)).unwrap_or(Subject::Dimension)
    }

    pub fn dimension_table(&self) -> &str {
        self.spec["dimension"].as_str().unwrap()
    }

    pub fn fact_table(&self) -> Option<&str> {
        self.fact.as_ref()?["fact"].as_str()
    }

    pub fn surrogate_key(&self) -> &str {
        name_of(&self.spec["surrogate_key"]).unwrap()
    }

    /// The tables besides the dimensions in which their loads keep state.
    pub fn side_tables(&self) -> Vec<String> {
        let beside = |dimension: Subject| {
            let spec = self.spec_of(dimension);
            let seen = (spec["late"] == "splice").then(|| format!("{}_seen", self.table_of(dimension)));
            seen.into_iter().chain(spec["durable_key"]["store"].as_str().map(String::from))
        };
        self.dimensions().flat_map(beside).collect()
    }

    pub fn staging(&self) -> Staging {
        self.staging_of(Subject::Dimension)
    }

    pub fn fact_staging(&self) -> Option<Staging> {
        self.fact.as_ref().map(|_| self.staging_of(Subject::Fact))
    }

    pub fn stagings(&self) -> Vec<Staging> {
        self.subjects().into_iter().map(|subject| self.staging_of(subject)).collect()
    }

    pub fn staging_of(&self, subject: Subject) -> Staging {
        let spec = self.spec_of(subject);
        let read = if subject == Subject::Fact { self.read_by_fact(spec) } else { read_by_dimension(spec) };
        let typed = |column: &String| {
            let stated = self.staged.get(column).or(read.get(column.as_str()));
            let stated = stated.unwrap_or_else(|| panic!("{}: {column} has no type in a spec or `staged`", self.name));
            (column.clone(), if stated.starts_with("string") { "string" } else { stated }.to_string())
        };
        let columns = self.source_of(subject).iter().map(typed).collect();
        Staging { table: spec["source"]["table"].as_str().unwrap().into(), columns }
    }

    fn read_by_fact<'a>(&'a self, fact: &'a Value) -> Types<'a> {
        let mut types = source_types(fact, ["key", "columns"]);
        for (_, lookup) in entries(&fact["lookups"]) {
            let dimension = self.spec_of(self.looked_up_by(lookup));
            for (option, section) in [("match", "business_key"), ("fill", "columns")] {
                for (column, source) in entries(&lookup[option]) {
                    types.entry(source.as_str().unwrap()).or_insert(type_of(&dimension[section][column]));
                }
            }
            if let Some(at) = lookup["at"].as_str() {
                types.entry(at).or_insert("timestamp".into());
            }
        }
        types
    }
}

/// The YAML under a top-level key.
fn block(text: &str, key: &str) -> Option<String> {
    let mut lines = text.lines().skip_while(|line| !line.starts_with(key));
    let first = lines.next()?[key.len()..].trim();
    let rest = lines.map_while(|line| line.strip_prefix("  "));
    Some([first].into_iter().chain(rest).skip_while(|line| line.is_empty()).flat_map(|line| [line, "\n"]).collect())
}

/// The types of source columns, by name.
type Types<'a> = BTreeMap<&'a str, String>;

fn read_by_dimension(spec: &Value) -> Types<'_> {
    let mut types = source_types(spec, ["business_key", "columns"]);
    for (column, usual_type) in [
        (&spec["source"]["effective_at"], "timestamp"),
        (&spec["source"]["order_by"], "bigint"),
        (&spec["deletes"]["column"], "boolean"),
        (&spec["history"]["change_reason"]["from"], "string"),
    ] {
        if let Some(name) = name_of(column) {
            types.entry(name).or_insert(column["type"].as_str().unwrap_or(usual_type).into());
        }
    }
    types
}

fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

/// `NAME`, or `{name: NAME}`.
fn name_of(value: &Value) -> Option<&str> {
    value.as_str().or(value["name"].as_str())
}

/// `TYPE`, or `{type: TYPE}`. A native type stays a map from each dialect to its type.
fn type_of(column: &Value) -> String {
    let stated = column.get("type").unwrap_or(column);
    stated.as_str().map_or_else(|| stated.to_string(), String::from)
}

/// The type of each column in those sections of a spec, by its name in the source.
fn source_types<'a>(spec: &'a Value, sections: [&str; 2]) -> Types<'a> {
    let columns = sections.into_iter().flat_map(|section| entries(&spec[section]));
    columns.map(|(name, column)| (column["from"].as_str().unwrap_or(name), type_of(column))).collect()
}
