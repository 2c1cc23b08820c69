//! The `dbt` blocks, of a spec and of dimgen.yml.

use std::collections::BTreeMap;
use std::path::Path;

use super::block::Block;
use super::keys;
use super::table::ColumnNames;
use super::value::Value;
use crate::model::{ADAPTER_TYPES, DbtOptions, DbtSettings, NodeSchema, Upstream};
use crate::yaml::{Content, Entry};

/// The configs that decide where a table is and what it holds.
const OWN_CONFIGS: &[&str] = &[
    "alias",
    "database",
    "full_refresh",
    "incremental_predicates",
    "incremental_strategy",
    "materialized",
    "merge_exclude_columns",
    "merge_update_columns",
    "on_schema_change",
    "schema",
    "unique_key",
];

/// `seeds` has the text of each file, by its path in that folder.
pub(super) fn settings(block: Block, seeds: BTreeMap<String, String>) -> DbtSettings {
    let project = block.read("project", |value| {
        let is_word = |name: &&str| {
            name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        value.expect("letters, digits and `_`, with no digit first", value.node.text().filter(is_word))
    });
    let existing_project = block.is_true("existing_project");
    if let Some(targets) = block.get("production_targets").filter(|_| existing_project) {
        let help = "remove it: your own `generate_schema_name` keeps targets apart";
        targets.conflict("`production_targets` cannot go with `existing_project`", help);
    }
    let items = |key| block.get(key).map(Value::items).unwrap_or_default().into_iter();
    let adapters: Vec<_> = ADAPTER_TYPES.iter().map(|&name| (name, name)).collect();
    let stem = |path: &str| Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let seeds = seeds.into_iter().filter(|(path, _)| !path.contains('/'));
    DbtSettings {
        project: project.map(str::to_owned),
        profile: block.read("profile", Value::name),
        snapshot_blocks: block.read("snapshots", |it| it.choice(&[("yaml", false), ("block", true)])).unwrap_or(false),
        existing_project,
        seeds: seeds.map(|(path, text)| (stem(&path), text)).collect(),
        adapters: items("adapters").filter_map(|item| item.choice(&adapters)).collect(),
        production_targets: items("production_targets").filter_map(Value::name).collect(),
        staging_schema: block.read("staging_schema", node_schema).unwrap_or_default(),
        snapshot_schema: block.read("snapshot_schema", node_schema).unwrap_or_default(),
        omits_views: block.read("views", Value::boolean) == Some(false),
    }
}

fn node_schema(value: Value) -> Option<NodeSchema> {
    if value.is_off() {
        return Some(NodeSchema::LeftToTheProject);
    }
    let is_plain = |name: &String| name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
    let name = Some(value.name()?).filter(is_plain);
    value.expect("`false`, or a name of letters, digits, spaces, `_` and `-`", name).map(NodeSchema::Named)
}

/// `names` has all of the table's columns by now.
pub(super) fn of_fact(spec: Block, names: &ColumnNames) -> DbtOptions {
    spec.get("dbt").map(|value| properties(value.block(keys::FACT_DBT), names)).unwrap_or_default()
}

pub(super) fn of_dimension(spec: Block, names: &ColumnNames) -> DbtOptions {
    let Some(block) = spec.get("dbt").map(|value| value.block(keys::DIMENSION_DBT)) else {
        return DbtOptions::default();
    };
    let take_over = block.read("take_over", |value| old_snapshot(value.block(keys::TAKE_OVER)));
    let snapshot = block.read("snapshot", |value| Some((value, value.boolean()?)));
    if let (Some((value, true)), Some(_)) = (snapshot, &take_over) {
        value.conflict("a dimension that takes over a snapshot is an incremental model", "write `snapshot: false`");
    }
    let is_incremental = take_over.is_some() || matches!(snapshot, Some((_, false)));
    DbtOptions { is_incremental, take_over, ..properties(block, names) }
}

fn old_snapshot(block: Block) -> Option<Upstream> {
    match (block.get("ref"), block.get("table")) {
        (Some(name), None) => name.name().map(Upstream::Ref),
        (None, Some(table)) => table.table_name().map(Upstream::Table),
        (Some(_), Some(table)) => {
            table.conflict("`take_over` has both `ref` and `table`", "keep one of them");
            None
        }
        (None, None) => {
            block.lacks("`ref` or `table`", "ref: NAME_OF_THE_SNAPSHOT");
            None
        }
    }
}

fn properties(block: Block, names: &ColumnNames) -> DbtOptions {
    let config = block.get("config").map(|value| value.entries("CONFIG: VALUE")).unwrap_or_default();
    for own in config.into_iter().filter(|it| OWN_CONFIGS.iter().any(|own| own.eq_ignore_ascii_case(it.key))) {
        own.conflict(format!("dimgen sets the model's `{}` itself", own.key), "remove it");
    }
    let column = |value: Value| {
        if !names.has(value.key) {
            let error = value.key_span.error("unknown_column", format!("the table has no column `{}`", value.key));
            value.report.add(error.help("name it as the table does, not as the source does"));
        }
        let mut column = entry(value.key, value);
        column.value.content = Content::Map(passed_on(value.block(keys::DBT_COLUMN), keys::DBT_COLUMN).into());
        column
    };
    let columns = block.get("columns").map(|value| value.entries("NAME: {data_tests, config}")).unwrap_or_default();
    DbtOptions {
        properties: passed_on(block, &["config", "data_tests"]),
        columns: columns.into_iter().map(column).collect(),
        ..DbtOptions::default()
    }
}

/// What `block` has under `keys`, which dbt will read.
fn passed_on(block: Block, keys: &[&str]) -> Vec<Entry> {
    let checked = |key: &&str| {
        let value = block.get(key).filter(|value| !value.is_null())?;
        let is_list = matches!(value.node.content, Content::List(_));
        value.expect("a list", (is_list || !["data_tests", "constraints"].contains(key)).then(|| entry(key, value)))
    };
    keys.iter().filter_map(checked).collect()
}

fn entry(key: &str, value: Value) -> Entry {
    Entry { key: key.into(), span: value.key_span.clone(), value: value.node.clone() }
}
