//! The `history` block.

use jiff::civil::{DateTime, Time, datetime};

use super::block::Block;
use super::keys;
use super::table::ColumnNames;
use super::types::parse_open_end;
use super::value::Value;
use crate::diagnostic::closest;
use crate::model::{BEGINNING, ChangeReason, Dates, End, Flag, FlagValues, Grain, History, TimeZone};

const DEFAULT_OPEN_END: DateTime = datetime(9999, 12, 31, 0, 0, 0, 0);

/// The keys that a dimension without Type 2 columns can use too.
const WITHOUT_VERSIONS: &[&str] = &["grain", "time_zone", "last_seen"];

pub(super) const GIVE_DATES: &str = "remove it, or give the history a `valid_from` column";

pub(super) fn grain(block: Block) -> Grain {
    let choices = [("date", Grain::Date), ("timestamp", Grain::Timestamp)];
    block.read("grain", |value| value.choice(&choices)).unwrap_or(Grain::Date)
}

pub(super) fn time_zone(block: Block) -> TimeZone {
    let read = |value: Value| {
        let zone = value.shorthand(keys::TIME_ZONE);
        let windows = zone.get("windows").filter(|windows| value.inherited || !windows.inherited).and_then(Value::name);
        Some(TimeZone { name: iana_name(zone.require("name", "Europe/Paris")?)?, windows })
    };
    block.read("time_zone", read).unwrap_or_else(|| TimeZone { name: "UTC".to_owned(), windows: None })
}

fn iana_name(value: Value) -> Option<String> {
    let typed = value.text()?;
    let zones = jiff::tz::TimeZoneDatabase::bundled();
    if let Some(name) = zones.get(typed).ok().as_ref().and_then(jiff::tz::TimeZone::iana_name) {
        return Some(name.to_owned());
    }
    let names: Vec<_> = zones.available().map(|name| name.to_string()).collect();
    let help = match closest(typed, names.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "write an IANA name, such as `Europe/Paris` or `America/New_York`".to_owned(),
    };
    value.fail("invalid_value", format!("unknown time zone `{typed}`"), help)
}

/// Refuses the settings of versions in a dimension that has none.
pub(super) fn refuse_versions(block: Block) {
    for key in keys::HISTORY.iter().filter(|key| !WITHOUT_VERSIONS.contains(key)) {
        if let Some(value) = block.enabled(key) {
            value.inapplicable("a column with `scd: 2` or `scd: 1.5`", "remove it: without one there are no versions");
        }
    }
}

pub(super) fn read(block: Block, grain: Grain, names: &mut ColumnNames) -> History {
    let valid_from = column_with_default(block, "valid_from", names);
    let valid_to = column_with_default(block, "valid_to", names);
    let history = History {
        dates: dates(block, grain, valid_from, valid_to.clone()),
        current_flag: current_flag(block, names),
        version: block.enabled("version").and_then(|value| names.read(value)),
        hash: block.enabled("hash").and_then(|value| names.read(value)),
        change_reason: block.enabled("change_reason").and_then(|value| {
            let reason = value.shorthand(keys::CHANGE_REASON);
            let from = reason.read("from", Value::name);
            Some(ChangeReason { name: names.read(reason.require("name", "change_reason")?)?, from })
        }),
    };
    if valid_to.is_none() && is_off(block, "current_flag") && block.enabled("version").is_none() {
        block.value.conflict("nothing tells which version is current", "keep `current_flag`, `valid_to` or `version`");
    }
    history
}

fn is_off(block: Block, key: &str) -> bool {
    block.get(key).is_some_and(Value::is_off)
}

/// A column that is named as its key is, unless it is renamed or `false`.
pub(super) fn column_with_default(block: Block, key: &str, names: &mut ColumnNames) -> Option<String> {
    match block.get(key) {
        Some(value) if value.is_off() => None,
        Some(value) if value.switch().is_none() => Some(names.read(value).unwrap_or_default()),
        _ => Some(names.claim_default(key, &format!("history.{key}"), block.value)),
    }
}

fn dates(block: Block, grain: Grain, valid_from: Option<String>, valid_to: Option<String>) -> Option<Dates> {
    let refuse = |keys: &[&str], needs: &str, help: &str| {
        keys.iter().filter_map(|key| block.enabled(key)).for_each(|value| value.inapplicable(needs, help));
    };
    let Some(valid_from) = valid_from else {
        if let (Some(_), Some(off)) = (valid_to, block.get("valid_from")) {
            off.conflict("there is a valid-to column but no valid-from", "add `valid_to: false`, or remove this");
        }
        refuse(&["end", "open_end", "first_valid_from"], "history with dates", GIVE_DATES);
        return None;
    };
    if valid_to.is_none() {
        refuse(&["end", "open_end"], "a valid-to column", "remove it, or remove `valid_to: false`");
    }
    let end = block.read("end", |value| value.choice(&[("inclusive", End::Inclusive), ("exclusive", End::Exclusive)]));
    let end = end.unwrap_or(if grain == Grain::Date { End::Inclusive } else { End::Exclusive });
    let open_end = match block.get("open_end").filter(|_| valid_to.is_some()) {
        Some(value) if value.is_null() => None,
        Some(value) => tick(value, value.node.text().and_then(parse_open_end).or_else(|| value.date_time()), grain),
        None => Some(DEFAULT_OPEN_END),
    };
    let first_valid_from = block.enabled("first_valid_from").and_then(|value| tick(value, value.date_time(), grain));
    let earliest = first_valid_from.map_or(BEGINNING, |first| first.max(BEGINNING));
    if open_end.is_some_and(|open_end| open_end <= earliest) {
        let culprit = block.get("open_end").or(block.get("first_valid_from")).unwrap_or(block.value);
        let message = format!("the open end must be later than {}", earliest.date());
        culprit.conflict(message, "it stands for \"still current\", as 9999-12-31 does");
    }
    Some(Dates { valid_from, valid_to, end, open_end, first_valid_from })
}

/// A moment at the dimension's grain. A default is cut to it, since it serves both grains.
fn tick(value: Value, moment: Option<DateTime>, grain: Grain) -> Option<DateTime> {
    let moment = moment?;
    if grain == Grain::Timestamp || moment.time() == Time::midnight() {
        return Some(moment);
    }
    value.inapplicable("`grain: timestamp` to have a time of day", "write the date alone, or change the grain");
    Some(moment.date().into())
}

fn current_flag(block: Block, names: &mut ColumnNames) -> Option<Flag> {
    let given = block.get("current_flag");
    if given.is_some_and(Value::is_off) {
        return None;
    }
    let flag = given.map(|value| value.shorthand(keys::FLAG));
    let name = match flag.and_then(|flag| flag.get("name")).filter(|name| name.switch().is_none()) {
        Some(name) => names.read(name).unwrap_or_default(),
        None => names.claim_default("is_current", "history.current_flag", block.value),
    };
    Some(Flag { name, values: flag.map_or(FlagValues::Boolean, flag_values) })
}

/// `NAME`, or `{name, values: [YES, NO]}`.
pub(super) fn flag(value: Value, names: &mut ColumnNames) -> Flag {
    let flag = value.shorthand(keys::FLAG);
    let name = flag.require("name", "NAME").and_then(|name| names.read(name));
    Flag { name: name.unwrap_or_default(), values: flag_values(flag) }
}

fn flag_values(flag: Block) -> FlagValues {
    let read = |value: Value| {
        let refuse =
            |message| value.fail("invalid_value", message, "write yes and then no, as in `[Y, N]` or `[1, 0]`");
        let &[yes, no] = value.items().as_slice() else { return refuse("a flag has two values") };
        let bare = |value: Value| value.bare().map(str::to_ascii_lowercase).unwrap_or_default();
        let (bare_yes, bare_no) = (bare(yes), bare(no));
        match (bare_yes.parse(), bare_no.parse()) {
            (Ok(true), Ok(false)) => return Some(FlagValues::Boolean),
            (Ok(_), _) | (_, Ok(_)) => return refuse("a boolean flag's values are `[true, false]`"),
            _ => {}
        }
        let (values, differ) = match (bare_yes.parse(), bare_no.parse()) {
            (Ok(yes), Ok(no)) => (FlagValues::Number { yes, no }, yes != no),
            _ => {
                let (yes, no) = (yes.name()?, no.name()?);
                let differ = yes.to_lowercase() != no.to_lowercase();
                (FlagValues::Text { yes, no }, differ)
            }
        };
        if differ { Some(values) } else { refuse("a flag's values must differ in more than letter case") }
    };
    flag.read("values", read).unwrap_or(FlagValues::Boolean)
}
