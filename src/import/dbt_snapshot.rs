//! Reads a dbt snapshot, in YAML or as a Jinja block. It states its keys and conventions, but seldom its types.

use serde::Deserialize;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use super::cursor::Cursor;
use super::dbt_jinja::{self, Rendered};
use super::draft::{Column, Draft, Part, Setting};
use super::types::Type;
use super::{Input, table_name};
use crate::model::DataType;
use crate::syntax::tokens;
use crate::{Diagnostic, Dialect};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Properties {
    snapshots: Vec<Snapshot>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Snapshot {
    name: String,
    relation: Option<String>,
    description: Option<String>,
    config: Config,
    columns: Vec<Documented>,
}

#[derive(Deserialize)]
struct Documented {
    name: String,
    data_type: Option<String>,
    description: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    #[serde(alias = "target_database")]
    database: Option<String>,
    #[serde(alias = "target_schema")]
    schema: Option<String>,
    alias: Option<String>,
    unique_key: Option<Names>,
    strategy: Option<String>,
    updated_at: Option<String>,
    check_cols: Option<Names>,
    hard_deletes: Option<String>,
    invalidate_hard_deletes: bool,
    dbt_valid_to_current: Option<String>,
    snapshot_meta_column_names: std::collections::BTreeMap<String, Option<String>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Names {
    One(String),
    Several(Vec<String>),
}

pub(super) fn read_yaml(input: &Input) -> Result<Vec<Draft>, Diagnostic> {
    let Properties { snapshots } = serde_saphyr::from_str(input.text).map_err(|error| input.error(error))?;
    let chosen =
        input.choose("`snapshots:`", snapshots.into_iter().map(|one| (vec![one.name.clone()], one)).collect())?;
    chosen.into_iter().map(|(_, snapshot)| from_yaml(input, snapshot)).collect()
}

fn from_yaml(input: &Input, snapshot: Snapshot) -> Result<Draft, Diagnostic> {
    let Some(relation) = &snapshot.relation else {
        return Err(input
            .error(format!("`{}` has no `relation`", snapshot.name))
            .help("import the .sql file that defines it"));
    };
    let rendered = dbt_jinja::render(input, &format!("select * from {{{{ {relation} }}}}"))?;
    draft(input, snapshot, &rendered)
}

pub(super) fn read_block(input: &Input) -> Result<Vec<Draft>, Diagnostic> {
    let blocks = dbt_jinja::blocks(input.text).map(|(name, body)| (vec![name.to_owned()], body));
    input.choose("snapshot block", blocks.collect())?.iter().map(|(name, body)| from_block(input, name, body)).collect()
}

fn from_block(input: &Input, name: &[String], body: &str) -> Result<Draft, Diagnostic> {
    let rendered = dbt_jinja::render(input, body)?;
    let config = Config::deserialize(&rendered.config).map_err(|error| input.error(format!("in `config`: {error}")))?;
    draft(input, Snapshot { name: name.concat(), config, ..Snapshot::default() }, &rendered)
}

fn draft(input: &Input, snapshot: Snapshot, rendered: &Rendered) -> Result<Draft, Diagnostic> {
    let Snapshot { name, description, mut config, columns, .. } = snapshot;
    // dbt builds a table in one node, so there the dimension is a new model beside the snapshot.
    let take_over = (input.dialect == Dialect::Dbt).then(|| ("ref", name.clone()));
    let table = if take_over.is_some() { successor(&name) } else { config.alias.take().unwrap_or(name) };
    let place = [config.schema.as_ref().and(config.database.take()), config.schema.take(), Some(table)];
    let place: Result<Vec<_>, _> = place.iter().flatten().map(|part| dbt_jinja::render(input, part)).collect();
    let name = place?.into_iter().map(|part| part.sql).filter(|part| !part.is_empty()).collect();
    let mut draft = Draft { name, description, is_snapshot: true, take_over, ..Draft::default() };
    let sql = rendered.sql.trim().trim_end_matches(';');
    let tokens = tokens::read(Dialect::Dbt, sql).map_err(|fault| fault.diagnostic("the snapshot's query", sql))?;
    draft.source = Some(source(input.dialect, rendered, sql, Cursor(&tokens)));
    housekeeping(&mut draft, &config);

    let selected = selected(Cursor(&tokens));
    selected.iter().flatten().for_each(|name| add(&mut draft, name));
    for Documented { name, data_type, description } in columns {
        add(&mut draft, &name);
        if let Some(column) = draft.column(&name).filter(|column| column.part.is_none()) {
            (column.data_type, column.description) =
                (Type::read(input.dialect, &data_type.unwrap_or_default()), description);
        }
    }
    let Some(key) = &config.unique_key else {
        return Err(input
            .error("the snapshot has no `unique_key`")
            .help("if dbt_project.yml sets it, copy it into the snapshot's config"));
    };
    unique_key(&mut draft, key);
    strategy(&mut draft, &config);
    let lists_checked = matches!(config.check_cols, Some(Names::Several(_)));
    if selected.is_empty() || selected.contains(&None) {
        draft.notes.push(
            "The snapshot does not list all its columns: add the others, or import its table's CREATE TABLE.".into(),
        );
        if !lists_checked && draft.columns.iter().all(|column| column.part.is_some()) {
            let mut column = Column::new("your_column", Type::default());
            column.guess(Part::Type2, "stands for the snapshot's columns");
            draft.columns.push(column);
        }
    }
    Ok(draft)
}

/// In dbt, a table that a snapshot has made is taken over too.
pub(super) fn recognise_table(input: &Input, draft: &mut Draft) {
    if input.dialect != Dialect::Dbt || draft.column("dbt_scd_id").is_none() {
        return;
    }
    draft.take_over = Some(("table", draft.name.join(".")));
    draft.name.last_mut().into_iter().for_each(|name| *name = successor(name));
    draft.deletes_when_absent = draft.column("dbt_is_deleted").is_some();
    if !draft.deletes_when_absent {
        draft.notes.push("If the snapshot has `hard_deletes: invalidate`, add `deletes: {when_absent: true}`.".into());
    }
}

/// `dim_customers` for `customers_snapshot`.
fn successor(snapshot: &str) -> String {
    let name = [vec!["dim".to_owned()], table_name::entity(&[snapshot.to_owned()])].concat().join("_");
    if name.eq_ignore_ascii_case(snapshot) { format!("{name}_versions") } else { name }
}

fn add(draft: &mut Draft, name: &str) {
    if draft.column(name).is_none() {
        draft.columns.push(Column::new(name, Type::default()));
    }
}

fn state(draft: &mut Draft, name: &str, part: Part, guess: Option<&str>) {
    add(draft, name);
    if let Some(column) = draft.column(name).filter(|column| column.part.is_none()) {
        (column.part, column.guess) = (Some(part), guess.map(str::to_owned));
    }
}

/// A query that only picks columns from one relation is that relation.
fn source(dialect: Dialect, rendered: &Rendered, sql: &str, mut query: Cursor) -> Setting {
    let is_plain = query.eat("SELECT")
        && query.until(|rest| rest.sees("FROM")).items().all(|item| item.0.len() == 1)
        && query.eat("FROM");
    let table = query.name().join(".");
    let (key, value) = match is_plain && query.is_empty() {
        true if dialect == Dialect::Dbt && rendered.models.contains(&table) => {
            return Setting { key: "ref", value: table, guess: None };
        }
        true => ("table", table),
        false => ("query", sql.to_owned()),
    };
    Setting { key, value, guess: Some("dbt's names, which may not be the database's") }
}

/// The name of each column in the outermost SELECT, where it has one.
fn selected(mut query: Cursor<'_>) -> Vec<Option<&str>> {
    query.until(|rest| rest.sees("SELECT"));
    let _ = (query.eat("SELECT"), query.eat("DISTINCT"));
    query.until(|rest| rest.sees("FROM")).items().map(|item| Cursor(item.0.last_chunk::<1>()?).word()).collect()
}

fn housekeeping(draft: &mut Draft, config: &Config) {
    let deletes = config.hard_deletes.as_deref();
    draft.deletes_when_absent = config.invalidate_hard_deletes || matches!(deletes, Some("invalidate" | "new_record"));
    draft.effective_at = config.updated_at.clone();
    let mut column = |name: &str, data_type: DataType, part, default: Option<String>| {
        let name = config.snapshot_meta_column_names.get(name).and_then(Option::as_deref).unwrap_or(name);
        draft.columns.push(Column { part: Some(part), default, ..Column::new(name, data_type.into()) });
    };
    // The setting is SQL, such as to_date('9999-12-31').
    let open_end = config.dbt_valid_to_current.as_deref().map(|sql| sql.split('\'').nth(1).unwrap_or(sql).to_owned());
    column("dbt_scd_id", DataType::String(None), Part::SurrogateKey, None);
    column("dbt_valid_from", DataType::Timestamp, Part::ValidFrom, None);
    column("dbt_valid_to", DataType::Timestamp, Part::ValidTo, open_end);
    column(
        "dbt_updated_at",
        DataType::Timestamp,
        if config.updated_at.is_some() { Part::LastSeen } else { Part::LeftOut },
        None,
    );
    if deletes == Some("new_record") {
        column("dbt_is_deleted", DataType::String(None), Part::DeletedFlag, Some("False".into()));
    }
}

/// An expression, such as `order_id || '-' || line`, gives the columns in it.
fn unique_key(draft: &mut Draft, key: &Names) {
    let parts = match key {
        Names::One(part) => std::slice::from_ref(part),
        Names::Several(parts) => parts,
    };
    for part in parts {
        let tokens = tokens::read(Dialect::Dbt, part).unwrap_or_default();
        let mut rest = Cursor(&tokens);
        while let Some((first, after)) = rest.0.split_first() {
            rest = Cursor(after);
            match &first.token {
                Token::DoubleColon => drop(rest.word()),
                Token::Word(word) if word.keyword == Keyword::AS => drop(rest.word()),
                Token::Word(word) if !rest.sees("(|.") => {
                    state(draft, &word.value, Part::BusinessKey, (tokens.len() > 1).then_some("part of `unique_key`"));
                }
                _ => {}
            }
        }
    }
}

fn strategy(draft: &mut Draft, config: &Config) {
    if let Some(name) = &config.updated_at
        && let Some(column) = draft.column(name).filter(|column| column.part.is_none())
    {
        column.guess(Part::Type1Current, "it dates each row, and is no change in itself");
        if column.data_type.written.is_empty() {
            column.data_type.spec = DataType::Timestamp;
        }
    }
    if let (Some(Names::Several(checked)), None | Some("check")) = (&config.check_cols, config.strategy.as_deref()) {
        checked.iter().for_each(|name| state(draft, name, Part::Type2, None));
        for column in draft.columns.iter_mut().filter(|column| column.part.is_none()) {
            column.guess(Part::Type1Current, "not in `check_cols`, so dbt lets it go stale");
        }
    }
}
