//! A dimension's housekeeping columns, and what a stored row can know of its fellow versions.

use super::change::Content;
use super::review::Review;
use super::rows::{Pass, Rows};
use super::specials;
use super::types::converted;
use crate::model::{BEGINNING, DataType, Dates, End, FlagValues, Role};
use crate::plan::table::Table;
use crate::plan::varchar;
use crate::sql::{any, join};

const FROM_THE_FIRST: &str = "ROWS UNBOUNDED PRECEDING";

/// All SQL here is over the stored row `dim`.
pub(super) struct History<'a> {
    pub old: &'a Table,
    pub new: &'a Table,
    pub rows: Rows,
}

impl History<'_> {
    /// Of a column that is neither a business key nor under `columns`.
    pub fn content(&mut self, role: Role, review: &mut Review) -> Content {
        let is_new = !self.old.has(role);
        let value = match role {
            Role::DurableKey if is_new => Some(self.durable_key()),
            Role::ValidFrom => self.valid_from(review),
            Role::ValidTo => self.valid_to(review),
            Role::CurrentFlag | Role::DeletedFlag | Role::InferredFlag => self.flag(role),
            Role::Version if is_new && self.old.spec.history.is_none() => Some("1".into()),
            Role::Version if is_new => Some(self.number()),
            _ => None,
        };
        value.map_or(Content::Kept, Content::FromOld)
    }

    fn member(&self) -> String {
        self.old.stored_member("dim")
    }

    /// Where only a flag marks the current version, the others are in the order of their keys.
    fn order(&self) -> String {
        let by_flag = || {
            let is_current = self.old.is_current("dim").unwrap_or_default();
            format!("CASE WHEN {is_current} THEN 1 ELSE 0 END, {}", self.old.row_key.on("dim"))
        };
        self.old.version_order().map_or_else(by_flag, |order| order.on("dim"))
    }

    fn in_order(&self) -> String {
        format!("PARTITION BY {} ORDER BY {}", self.member(), self.order())
    }

    fn number(&mut self) -> String {
        self.rows.add(Pass::Placed, "number", format!("ROW_NUMBER() OVER ({})", self.in_order()))
    }

    /// The next version's start, or its number.
    fn next(&mut self) -> String {
        self.rows.add(Pass::Placed, "next", format!("LEAD({}) OVER ({})", self.order(), self.in_order()))
    }

    /// For a dimension that had history.
    pub fn is_current(&mut self) -> String {
        self.old.marked_current("dim", true).unwrap_or_else(|| format!("{} IS NULL", self.next()))
    }

    /// `value` in the member's latest version.
    pub fn latest(&mut self, value: &str) -> String {
        if self.old.spec.history.is_none() {
            return value.to_owned();
        }
        let window = format!("PARTITION BY {} ORDER BY {} {FROM_THE_FIRST}", self.member(), self.old.latest_first());
        self.rows.add_numbered(Pass::Spread, "latest", format!("FIRST_VALUE({value}) OVER ({window})"))
    }

    /// The last different `value` in an earlier version: the one before this run of equal values.
    pub fn previous(&mut self, value: &str, data_type: &DataType) -> String {
        let (in_order, member, order) = (self.in_order(), self.member(), self.order());
        let before = self.rows.add_numbered(Pass::Placed, "before", format!("LAG({value}) OVER ({in_order})"));
        // A value from the source has a collation of its own, and T-SQL refuses to compare two that differ.
        let is_text = matches!(data_type, DataType::String(_));
        let is_varchar = !varchar::of_dimension(self.old).is_empty();
        let wide = if is_varchar { self.new.sql.cast(&before, &DataType::String(None)) } else { before.clone() };
        let compared = if is_text { self.new.sql.sorted(&wide, data_type) } else { before.clone() };
        let differs = self.new.sql.differs(value, &compared, data_type);
        let run = format!("SUM(CASE WHEN {differs} THEN 1 ELSE 0 END) OVER ({in_order} {FROM_THE_FIRST})");
        let run = self.rows.add_numbered(Pass::Counted, "run", run);
        let previous =
            format!("FIRST_VALUE({before}) OVER (PARTITION BY {member}, {run} ORDER BY {order} {FROM_THE_FIRST})");
        self.rows.add_numbered(Pass::Traced, "previous", previous)
    }

    fn durable_key(&mut self) -> String {
        let order = self.old.key.order("dim");
        let specials: Vec<_> = self.new.spec.specials().map(|it| (specials::is_its_row(self.old, it), it)).collect();
        if specials.is_empty() {
            return self.rows.add(Pass::Placed, "member", format!("DENSE_RANK() OVER (ORDER BY {order})"));
        }
        let is_special = join(specials.iter().map(|(is_its_row, _)| is_its_row.clone()), " OR ");
        let rank =
            format!("DENSE_RANK() OVER (PARTITION BY CASE WHEN {is_special} THEN 0 ELSE 1 END ORDER BY {order})");
        let highest = specials.iter().filter_map(|(_, member)| member.number()).max().filter(|key| *key > 0);
        let rank =
            self.rows.add(Pass::Placed, "member", rank) + &highest.map(|it| format!(" + {it}")).unwrap_or_default();
        let arms = specials.iter().map(|(is_its_row, member)| format!("WHEN {is_its_row} THEN {}", member.key.0));
        format!("CASE {} ELSE {rank} END", join(arms, " "))
    }

    fn flag(&mut self, role: Role) -> Option<String> {
        let (old, new) = (self.old, self.new);
        let flag = new.flag(role)?;
        let is_set = match (role, old.flag(role)) {
            (_, Some(before)) if before.values == flag.values => return None,
            (_, Some(_)) => old.flag_is(role, "dim", true)?,
            (Role::CurrentFlag, None) if old.spec.history.is_some() => self.is_current(),
            _ => return new.flag_value(role, role == Role::CurrentFlag),
        };
        let has_other_values = old.flag(role).is_some_and(|flag| flag.values != FlagValues::Boolean);
        // Under values that are neither, such as the new ones, every flag would be cleared.
        if let Some(is_clear) = old.flag_is(role, "dim", false).filter(|_| has_other_values) {
            self.stop_unless_old(format!("NOT ({is_set} OR {is_clear})"), &format!("{} has another value", flag.name));
        }
        Some(new.sql.flag_when(&is_set, flag))
    }

    /// A stored date in the new grain.
    fn regrained(&self, tick: String) -> String {
        converted(&self.new.sql, tick, &self.old.spec.grain.data_type(), &self.new.spec.grain.data_type())
    }

    fn valid_from(&mut self, review: &mut Review) -> Option<String> {
        let (old, new) = (self.old, self.new);
        let Some(before) = old.spec.dates() else {
            // The one version that a member has stands for all the time before, so that stored facts keep their keys.
            let beginning = new.moment(BEGINNING);
            let is_ordinary = [old.is_not_unknown("dim"), old.flag_is(Role::InferredFlag, "dim", false)];
            return Some(match (new.first_valid_from(), join(is_ordinary.into_iter().flatten(), " AND ")) {
                (Some(start), is_ordinary) if start != beginning && !is_ordinary.is_empty() => {
                    format!("CASE WHEN {is_ordinary} THEN {start} ELSE {beginning} END")
                }
                (start, _) => start.unwrap_or(beginning),
            });
        };
        let start = new
            .first_valid_from()
            .filter(|_| Some(before.first_valid_from) != new.spec.dates().map(|it| it.first_valid_from))?;
        if before.first_valid_from.is_none() {
            review.lose(&["history"], "the date on which each first version starts", "leave `first_valid_from` out");
        }
        let stored = self.regrained(old.at(Role::ValidFrom, "dim"));
        let conditions =
            [Some(format!("{} = 1", self.number())), Some(format!("{stored} > {start}")), old.is_not_unknown("dim")];
        let conditions = conditions
            .into_iter()
            .flatten()
            .chain(old.spec.inferred.as_ref().map(|_| format!("{stored} <> {}", new.moment(BEGINNING))));
        Some(format!("CASE WHEN {} THEN {start} ELSE {stored} END", join(conditions, " AND ")))
    }

    fn valid_to(&mut self, review: &Review) -> Option<String> {
        let (old, new) = (self.old, self.new);
        let (Some(before), Some(after)) = (old.spec.dates(), new.spec.dates()) else { return Some(new.open_end()) };
        let is_same_tick = (before.end, old.spec.grain) == (after.end, new.spec.grain);
        let (is_open, end) = match old.is_open("dim", true) {
            Some(_) if is_same_tick && before.open_end == after.open_end => return None,
            Some(is_open) => {
                self.guard_ranges(before, after, review);
                let moved = || new.valid_to_before(&self.regrained(old.end_tick("dim")));
                (is_open, if is_same_tick { old.at(Role::ValidTo, "dim") } else { moved() })
            }
            None => {
                let next = self.next();
                (format!("{next} IS NULL"), new.valid_to_before(&self.regrained(next)))
            }
        };
        if after.open_end.is_some() {
            let last =
                format!("CASE WHEN {is_open} THEN {} ELSE {end} END", self.regrained(old.at(Role::ValidFrom, "dim")));
            self.rows.stop_if_old(
                format!("{last} >= {}", new.open_end()),
                "bad_value",
                "a version reaches the new open end",
            );
        }
        Some(format!("CASE WHEN {is_open} THEN {} ELSE {end} END", new.open_end()))
    }

    /// Ends that are moved twice are wrong, so the stored ones must be as the old spec says.
    fn guard_ranges(&mut self, before: &Dates, after: &Dates, review: &Review) {
        let (old, next) = (self.old, self.next());
        let end = old.at(Role::ValidTo, "dim");
        let mut faults = vec![
            format!("{end} < {}", old.valid_to_after_one_tick("dim")),
            format!("({next} IS NOT NULL AND {})", old.reaches("dim", &next)),
        ];
        if !old.spec.deletes_leave_gaps() {
            let is_open = old.is_open("dim", true).unwrap_or_default();
            faults.push(format!("{end} < {}", old.valid_to_before(&next)));
            faults.push(format!("CASE WHEN {is_open} OR {next} IS NOT NULL THEN 0 ELSE 1 END = 1"));
        } else if (before.end, after.end) == (End::Exclusive, End::Inclusive) && !review.allows_loss() {
            // One gap of a tick is a delete, but a table in which no version touches the next looks inclusive already.
            let touches = format!("MAX(CASE WHEN {end} = {next} THEN 1 ELSE 0 END) OVER ()");
            let touches = self.rows.add(Pass::Counted, "touches", touches);
            faults.push(format!("({touches} = 0 AND {end} = {})", old.sql.add_ticks(&next, -1, old.spec.grain)));
        }
        self.stop_unless_old(any(faults), "versions overlap or leave a gap");
    }

    fn stop_unless_old(&mut self, is_fault: String, cause: &str) {
        self.rows.stop_if_old(is_fault, "not_as_old", &format!("by the old spec, {cause}"));
    }
}
