//! A dimension spec.

use super::block::Block;
use super::history::{self, GIVE_DATES};
use super::table::{self, ColumnNames};
use super::value::Value;
use super::{attribute, dbt, keys};
use crate::model::*;
use crate::yaml::Origin;
use crate::yaml::{Content, Node};

const GIVE_EFFECTIVE_AT: &str = "remove it, or name the column that dates each row in `source.effective_at`";

/// Reads as much as it can. The result is valid only if nothing was reported.
pub(super) fn read(file: Value) -> Option<Dimension> {
    let spec = file.block(keys::DIMENSION);
    table::check_version(spec);
    let names = &mut ColumnNames::default();
    let name = spec.read("dimension", table::own_name);
    let business_key = table::key_columns(spec, "business_key", names);
    let durable_key = spec.enabled("durable_key").and_then(|value| durable_key(value, names));
    let attributes = attribute::read(spec, names);
    let surrogate = spec.require("surrogate_key", "NAME").map(|value| value.shorthand(keys::SURROGATE_KEY));
    let surrogate_name = surrogate.and_then(|key| names.read(key.require("name", "NAME")?));
    let inferred = spec.enabled("inferred").and_then(|value| inferred(value, names));

    let nothing = Node { span: file.key_span.clone(), content: Content::Null };
    let conventions = spec.get("history").unwrap_or(Value { node: &nothing, default: None, ..file });
    let conventions = conventions.block(keys::HISTORY);
    let grain = history::grain(conventions);
    let history = attributes.has_history.then(|| history::read(conventions, grain, names));
    if history.is_none() {
        history::refuse_versions(conventions);
    }
    let is_dateless = history.as_ref().is_some_and(|history| history.dates.is_none());

    let source = spec.require("source", "{table: SCHEMA.TABLE}").map(|value| value.block(keys::SOURCE));
    let is_dated = !is_dateless && source.is_some_and(|source| source.enabled("effective_at").is_some());
    let source = source.and_then(|source| self::source(source, is_dateless));
    let deletes = spec.enabled("deletes").and_then(|value| deletes(value, history.as_ref(), names));
    let when_absent = matches!(deletes, Some(Deletes { signal: DeleteSignal::Absent { .. }, .. }));
    let late = spec.read("late", |value| late(value, is_dateless, is_dated, when_absent)).unwrap_or(Late::Fail);
    let last_seen = match conventions.enabled("last_seen") {
        Some(value) if !is_dated => {
            value.inapplicable("`source.effective_at`", GIVE_EFFECTIVE_AT);
            None
        }
        None if !is_dated || when_absent || late == Late::Splice => None,
        _ => history::column_with_default(conventions, "last_seen", names),
    };
    if history.is_some() {
        check_view_columns(&attributes.list, names, file);
    }

    let surrogate_key = surrogate.map(|key| surrogate_key(key, surrogate_name.unwrap_or_default(), is_dateless));
    let key_match = [("exact", KeyMatch::Exact), ("ignore_case", KeyMatch::IgnoreCase)];
    let dimension = Dimension {
        origin: Origin::new(file.node),
        description: spec.read("description", Value::prose),
        business_key,
        key_match: spec.read("key_match", |value| value.choice(&key_match)).unwrap_or(KeyMatch::Exact),
        durable_key,
        attributes: attributes.list,
        grain,
        time_zone: history::time_zone(conventions),
        history,
        last_seen,
        unknown_member: spec.is_true("unknown_member"),
        inferred,
        deletes,
        late,
        dbt: dbt::of_dimension(spec, names),
        name: name?,
        source: source?,
        surrogate_key: surrogate_key?,
    };
    check_replayable(&dimension, conventions);
    Some(dimension)
}

/// A backdated first version hides when its member arrived, so an earlier delete would not look late on a rerun.
fn check_replayable(dimension: &Dimension, conventions: Block) {
    let has_delete_rows = dimension.deletes.is_some() && !dimension.deletes_when_absent();
    let needs_last_seen = has_delete_rows && dimension.source.effective_at.is_some() && dimension.backdates();
    if let Some(off) = conventions.get("last_seen").filter(|value| value.is_off())
        && needs_last_seen
        && dimension.late != Late::Splice
    {
        let message = "without `last_seen`, a replayed delete row could delete a backdated member that came after it";
        off.conflict(message, "keep `last_seen`, or use `late: splice`");
    }
}

fn source(block: Block, is_dateless: bool) -> Option<Source> {
    let column = |key| {
        let value = block.enabled(key)?;
        if is_dateless {
            value.inapplicable("history with dates", GIVE_DATES);
            return None;
        }
        let column = value.shorthand(keys::SOURCE_COLUMN);
        let data_type = column.get("type").filter(|stated| value.inherited || !stated.inherited).and_then(|stated| {
            let data_type = stated.data_type()?;
            let is_date = matches!(data_type, DataType::Date | DataType::Timestamp | DataType::TimestampTz);
            let fits = is_date || key == "order_by";
            stated.expect("`date`, `timestamp` or `timestamptz`", fits.then_some(data_type))
        });
        Some(SourceColumn { name: column.require("name", "NAME")?.name()?, data_type })
    };
    let (effective_at, order_by) = (column("effective_at"), column("order_by"));
    let allow_future = block.is_true("allow_future");
    Some(Source { relation: table::relation(block)?, effective_at, order_by, allow_future })
}

fn surrogate_key(block: Block, name: String, is_dateless: bool) -> SurrogateKey {
    let strategy = block.read("strategy", |value| {
        let strategy = value.choice(&[
            ("identity", KeyStrategy::Identity),
            ("sequence", KeyStrategy::Sequence),
            ("max_plus_one", KeyStrategy::MaxPlusOne),
            ("hash", KeyStrategy::Hash),
        ])?;
        if strategy == KeyStrategy::Hash && is_dateless {
            value.conflict("a hash key needs history with dates", "choose another strategy, or keep `valid_from`");
        }
        Some(strategy)
    });
    let stated = block.read("type", |value| Some((value, value.data_type()?)));
    let hash_type = DataType::String(Some(32));
    let data_type = match stated {
        Some((value, stated)) if strategy == Some(KeyStrategy::Hash) && stated != hash_type => {
            value.inapplicable("to be `string(32)` for a hash key", "remove it");
            hash_type
        }
        _ if strategy == Some(KeyStrategy::Hash) => hash_type,
        Some((value, stated)) => {
            let is_integer = matches!(stated, DataType::SmallInt | DataType::Int | DataType::BigInt);
            value.expect("`smallint`, `int` or `bigint`", is_integer.then_some(stated)).unwrap_or(DataType::BigInt)
        }
        None => DataType::BigInt,
    };
    SurrogateKey { name, data_type, strategy }
}

fn durable_key(value: Value, names: &mut ColumnNames) -> Option<DurableKey> {
    let block = value.shorthand(keys::DURABLE_KEY);
    if let (Some(read_only), None) = (block.enabled("read_only"), block.get("store")) {
        read_only.inapplicable("a `store` to read", "add `store: SCHEMA.TABLE`");
    }
    let (store, read_only) = (block.read("store", Value::table_name), block.is_true("read_only"));
    Some(DurableKey { name: names.read(block.require("name", "NAME")?)?, store, read_only })
}

fn inferred(value: Value, names: &mut ColumnNames) -> Option<Inferred> {
    let block = value.block(keys::INFERRED);
    let flag = block.require("flag", "is_inferred").map(|flag| history::flag(flag, names));
    let at = block.enabled("at").and_then(|at| names.read(at));
    let max_age_days = block.read("max_age_days", |days| days.number(0..=36_500)).unwrap_or(2);
    Some(Inferred { flag: flag?, at, max_age_days })
}

fn deletes(value: Value, history: Option<&History>, names: &mut ColumnNames) -> Option<Deletes> {
    let block = value.block(keys::DELETES);
    let when_absent = block.enabled("when_absent").filter(|value| value.boolean().is_some());
    let max_percent = block.enabled("max_percent");
    let signal = match (when_absent, block.enabled("column")) {
        (Some(absent), Some(column)) if absent.inherited == column.inherited => {
            column.conflict("`deletes` has both `when_absent` and `column`", "keep one of them");
            return None;
        }
        (Some(absent), column) if column.is_none() || !absent.inherited => {
            DeleteSignal::Absent { max_percent: max_percent.and_then(|percent| percent.number(0.0..=100.0)) }
        }
        (_, Some(column)) => {
            max_percent.inspect(|percent| percent.inapplicable("`when_absent: true`", "remove it"));
            DeleteSignal::Column(column.name()?)
        }
        (_, None) => {
            if !value.inherited && block.get("when_absent").is_none() {
                block.lacks("`when_absent` or `column`", "when_absent: true");
            }
            return None;
        }
    };
    let flag = block.enabled("flag").map(|flag| history::flag(flag, names));
    if let (None, Some(reason)) = (&flag, why_no_gaps(history)) {
        value.conflict(format!("deletes need a `flag` here: {reason}"), "add `flag: is_deleted` to `deletes`");
    }
    Some(Deletes { signal, flag })
}

/// Why closing a version would not record a delete.
fn why_no_gaps(history: Option<&History>) -> Option<&'static str> {
    match history {
        None => Some("the dimension has no versions to close"),
        Some(History { dates: Some(dates), .. }) => dates.valid_to.is_none().then_some("there is no valid-to to set"),
        Some(History { current_flag: Some(_), version: Some(_), .. }) => None,
        Some(_) => Some("without dates, a gap needs both `current_flag` and `version`"),
    }
}

fn late(value: Value, is_dateless: bool, is_dated: bool, when_absent: bool) -> Option<Late> {
    let late = value.choice(&[("fail", Late::Fail), ("skip", Late::Skip), ("splice", Late::Splice)])?;
    let (needs, help) = match late {
        Late::Skip | Late::Splice if is_dateless => ("history with dates", GIVE_DATES),
        Late::Splice if !is_dated => ("`source.effective_at` to splice", GIVE_EFFECTIVE_AT),
        Late::Splice if when_absent => {
            ("a feed to splice, and `when_absent` means a full copy", "use `deletes.column`")
        }
        _ => return Some(late),
    };
    value.inapplicable(needs, help);
    None
}

/// The history view shows each value that can differ between versions as `x_then` and `x_now`.
fn check_view_columns(attributes: &[Attribute], names: &ColumnNames, file: Value) {
    let varies = |rule: &Rule| rule.role().is_versioned() || *rule == Rule::Type1 { current_only: true };
    for Attribute { column, rule } in attributes.iter().filter(|attribute| varies(&attribute.rule)) {
        // The view leaves out a Type 6 column, for which `x_now` is a natural name.
        let is_type_6 =
            |name: &str| matches!(rule, Rule::Type2 { current: Some(own), .. } if own.eq_ignore_ascii_case(name));
        for derived in ["then", "now"].map(|suffix| format!("{}_{suffix}", column.name)) {
            if let Some(span) = names.find(&derived).filter(|_| !is_type_6(&derived)) {
                let message = format!("the history view would have two columns named `{derived}`");
                let error = span.error("name_collision", message).help("rename one of them");
                file.report.add(error.related(names.find(&column.name).cloned(), "the view names one after this"));
            }
        }
    }
}
