//! The files that are not SQL: the project, its profile, sources, seeds and descriptions.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use minijinja::{Value, context};

use super::catalog::Source;
use super::jinja;
use super::project::{Context, Output};
use crate::Diagnostic;
use crate::lower::dbt::target::Target;
use crate::model::Upstream;

/// A seed's column of text, as each adapter calls it.
const TEXT_TYPE: &str = "\"{{ 'string' if target.type in ['bigquery', 'databricks', 'spark'] else 'varchar(8000)' }}\"";

pub(super) fn write(context: &Context, output: &mut Output) -> Result<(), Diagnostic> {
    let settings = &context.sql.settings.dbt;
    if !settings.existing_project {
        let project = settings.project.as_deref().unwrap_or("dimgen");
        let profile = settings.profile.as_deref().unwrap_or("dimgen");
        let values = context! {
            project => scalar(project),
            profile => scalar(profile),
            // dbt renders the name in dbt_project.yml, and not the one in profiles.yml.
            profile_key => quoted(profile),
            has_snapshots => context.plan.loads.iter().any(|load| load.snapshot.is_some()),
        };
        for file in ["dbt_project.yml", "profiles.yml"] {
            output.add_yaml(file, &context.render(&format!("dbt/{file}"), values.clone())?);
        }
    }
    for load in &context.plan.loads {
        let node = context.node(&load.target.name)?;
        let staging = context! {
            name => node.staging(context.sql).name,
            description => scalar(&load.source.comment),
            columns => (),
        };
        let mut models = vec![model(context, &load.target, true)?, staging];
        models.extend(load.side_table.as_ref().map(|side| model(context, side, false)).transpose()?);
        output.add_yaml(
            format!("models/dimgen/marts/{}.yml", node.name),
            &context.render("dbt/models.yml", context! { models })?,
        );
    }
    for store in &context.plan.key_stores {
        let path = format!("models/dimgen/intermediate/{}.yml", context.node(&store.target.name)?.name);
        output.add_yaml(
            path,
            &context.render("dbt/models.yml", context! { models => vec![model(context, &store.target, true)?] })?,
        );
    }
    sources(context, output)?;
    seeds(context, output)
}

fn model(context: &Context, target: &Target, tests_key: bool) -> Result<Value, Diagnostic> {
    let columns = target.columns.iter().map(|column| {
        let is_quoted = column.name != column.label;
        context! {
            name => scalar(&column.label),
            is_quoted,
            description => column.description.as_deref().map(scalar),
            // dbt renders a tested column's name once more. The table's own test covers every key.
            is_key => tests_key && !is_quoted && target.unique_key == [column.name.as_str()],
        }
    });
    Ok(context! {
        name => scalar(&context.node(&target.name)?.name),
        description => target.description.as_deref().map(scalar),
        columns => columns.collect::<Vec<_>>(),
    })
}

fn sources(context: &Context, output: &mut Output) -> Result<(), Diagnostic> {
    let mut groups = BTreeMap::<_, Vec<&Source>>::new();
    context.catalog.sources.values().for_each(|source| groups.entry(&source.source).or_default().push(source));
    // dbt would quote every name, and so miss a table whose name the engine has folded to another letter case.
    let needs_quotes = |name: &Option<String>| name.as_ref().is_some_and(|name| context.sql.name(name) != *name);
    let table = |Source { name, table, .. }: &&Source| {
        let [database, schema, identifier] =
            [&table.catalog, &table.schema, &Some(table.table.clone())].map(needs_quotes);
        let quoting = [("database", &table.catalog, database), ("schema", &table.schema, schema)];
        let quoting: String =
            quoting.iter().filter(|it| it.1.is_some()).map(|(part, _, is)| format!("{part}: {is}, ")).collect();
        context! {
            name => scalar(name),
            identifier => (*name != table.table).then(|| scalar(&table.table)),
            quoting => format!("{{{quoting}identifier: {identifier}}}"),
        }
    };
    let sources = groups.iter().filter_map(|(name, tables)| {
        let first = &tables.first()?.table;
        Some(context! {
            name => name.as_str(),
            database => first.catalog.as_deref().map(scalar),
            schema => first.schema.as_deref().map_or("\"{{ target.schema }}\"".into(), scalar),
            tables => tables.iter().map(table).collect::<Vec<_>>(),
        })
    });
    if !groups.is_empty() {
        let text = context.render("dbt/sources.yml", context! { sources => sources.collect::<Vec<_>>() })?;
        output.add_yaml("models/dimgen/staging/sources.yml", &text);
    }
    Ok(())
}

fn seeds(context: &Context, output: &mut Output) -> Result<(), Diagnostic> {
    let mut text_columns = HashMap::<_, BTreeSet<_>>::new();
    for load in &context.plan.loads {
        if let Upstream::Table(table) = &load.upstream {
            text_columns.entry(context.sql.identity(table)).or_default().extend(&load.text_columns);
        }
    }
    let mut seeds = Vec::new();
    for (identity, source) in &context.catalog.sources {
        let Some(seed) = &source.seed else { continue };
        output.files.insert(format!("seeds/{}.csv", seed.name), seed.text.clone());
        seeds.push(context! {
            name => seed.name.as_str(),
            description => scalar(&format!("Sample rows that stand in for {}.", source.table)),
            text_columns => text_columns.get(identity).into_iter().flatten().map(|name| quoted(name)).collect::<Vec<_>>(),
        });
    }
    if !seeds.is_empty() {
        output
            .add_yaml("seeds/seeds.yml", &context.render("dbt/seeds.yml", context! { seeds, text_type => TEXT_TYPE })?);
    }
    Ok(())
}

/// `text` as a YAML value, which dbt will render as Jinja.
pub(super) fn scalar(text: &str) -> String {
    let mut escaped = String::new();
    jinja::push_escaped(&mut escaped, text);
    quoted(&escaped)
}

/// `text` in YAML, between quotes unless it is plainly text without them.
fn quoted(text: &str) -> String {
    const OTHER_VALUES: &[&str] = &["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || " _.,'-".contains(character))
        && !text.ends_with([' ', ','])
        && !OTHER_VALUES.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_plain {
        return text.to_owned();
    }
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".into(),
        '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => format!("\\u{:04x}", u32::from(character)),
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
