//! The design note: a project in plain words, as Markdown.

mod columns;
mod conventions;
mod markdown;

use markdown::{code, codes, label, table, text};

use crate::Project;
use crate::model::{Dimension, Fact, Lookup, Missing, Rekey, TableName, Upstream};

pub(crate) fn design_note(project: &Project) -> String {
    let mut blocks =
        vec!["# Design note\n".to_owned(), diagram(project), "## Load order\n".to_owned(), load_order(project)];
    for dimension in &project.dimensions {
        blocks.extend(introduction(&dimension.name, &dimension.description));
        let grain = if dimension.history.is_some() { "version of a member" } else { "member" };
        let key = codes(dimension.business_key.iter().map(|column| &column.name));
        let source = source(&dimension.source.relation);
        blocks.push(format!("One row per {grain}, from {source}. A member is identified by {key}.\n"));
        blocks.push(columns::describe(dimension));
        blocks.push(conventions::describe(dimension));
    }
    for fact in &project.facts {
        blocks.extend(introduction(&fact.name, &fact.description));
        let (key, source) = (codes(fact.key.iter().map(|column| &column.name)), source(&fact.source));
        blocks.push(format!("One row per {key}, from {source}. A row that is loaded again is updated.\n"));
        blocks.push(fact_columns(project, fact));
    }
    blocks.join("\n")
}

fn introduction(name: &TableName, description: &Option<String>) -> impl Iterator<Item = String> {
    [Some(format!("## {}\n", code(name))), description.as_ref().map(|prose| text(prose) + "\n")].into_iter().flatten()
}

fn source(relation: &Upstream) -> String {
    match relation {
        Upstream::Table(table) => code(table),
        Upstream::Query(_) => "the query in its spec".to_owned(),
        Upstream::Ref(model) => format!("the dbt model {}", code(model)),
    }
}

fn diagram(project: &Project) -> String {
    let mut lines = vec!["```mermaid\nflowchart LR".to_owned()];
    for (index, dimension) in project.dimensions.iter().enumerate() {
        lines.push(format!("    dimension{index}({})", label(&dimension.name)));
    }
    for (index, fact) in project.facts.iter().enumerate() {
        lines.push(format!("    fact{index}[{}]", label(&fact.name)));
        let edge =
            |lookup: &Lookup| format!("    fact{index} -->|{}| dimension{}", label(&lookup.name), lookup.dimension);
        lines.extend(fact.lookups.iter().map(edge));
    }
    lines.join("\n") + "\n```\n"
}

fn load_order(project: &Project) -> String {
    let only_reads_keys = |dimension: &&Dimension| dimension.durable_key.as_ref().is_some_and(|key| key.read_only);
    let (readers, others): (Vec<_>, Vec<_>) = project.dimensions.iter().partition(only_reads_keys);
    let names = |dimensions: Vec<&Dimension>| dimensions.iter().map(|dimension| code(&dimension.name)).collect();
    let stages: [(&str, Vec<String>); 3] = [
        ("Dimensions", names(others)),
        ("Dimensions that only read a key store", names(readers)),
        ("Facts", project.facts.iter().map(|fact| code(&fact.name)).collect()),
    ];
    let stages = stages.iter().filter(|(_, tables)| !tables.is_empty()).zip(1..);
    stages.map(|((what, tables), step)| format!("{step}. {what}, in any order: {}.\n", tables.join(", "))).collect()
}

fn fact_columns(project: &Project, fact: &Fact) -> String {
    let stored = fact.key.iter().chain(&fact.columns).map(|column| {
        let value = format!("{} in the source.", code(&column.from));
        [code(&column.name), column.data_type.to_string(), described(&column.description, &value)]
    });
    let keys = fact.lookups.iter().filter_map(|lookup| {
        let dimension = project.dimensions.get(lookup.dimension)?;
        let data_type = if lookup.returns_durable_key {
            "bigint".to_owned()
        } else {
            dimension.surrogate_key.as_ref()?.data_type.to_string()
        };
        Some([code(&lookup.name), data_type, described(&lookup.description, &lookup_rule(lookup, dimension))])
    });
    table(["Column", "Type", "Value"], stored.chain(keys))
}

/// The user's description of a column, and then ours.
fn described(description: &Option<String>, rule: &str) -> String {
    description.as_ref().map_or(rule.to_owned(), |prose| format!("*{}*<br>{rule}", text(prose)))
}

fn lookup_rule(lookup: &Lookup, dimension: &Dimension) -> String {
    let key = if lookup.returns_durable_key { "durable key" } else { "key" };
    let version = match (&dimension.history, &lookup.at) {
        (None, _) => String::new(),
        (Some(_), None) => ", in its current version".to_owned(),
        (Some(_), Some(at)) => format!(", in the version valid at {}", code(at)),
    };
    let mut sentences =
        vec![format!("The {key} of {} for {}{version}.", code(&dimension.name), codes(&lookup.matches))];
    if lookup.nearest {
        sentences.push("A member with no version then gives its last before, else its first.".to_owned());
    }
    sentences.push(match lookup.missing {
        Missing::Unknown => "No match gives -1.".to_owned(),
        Missing::Infer => "A member never seen gets a placeholder; otherwise no match gives -1.".to_owned(),
        Missing::Fail => "No match stops the load.".to_owned(),
    });
    if !lookup.fill.is_empty() {
        let filled = codes(lookup.fill.iter().map(|(column, _)| column));
        sentences.push(format!("A placeholder takes {filled} from the fact."));
    }
    sentences.extend(lookup.rekey.map(|rekey| match rekey {
        Rekey::All => "Each load corrects this key in all stored facts.".to_owned(),
        Rekey::Days(days) => format!("Each load corrects this key in the facts of the last {days} days."),
    }));
    sentences.join(" ")
}
