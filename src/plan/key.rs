//! The one rule by which business keys and fact keys match.

use std::sync::Arc;

use super::column::{Col, is_stage};
use crate::model::DataType;
use crate::sql::{Sql, join};

#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub sql: Arc<Sql>,
    pub columns: Vec<Col>,
}

impl Key {
    fn each(&self, separator: &str, part: impl Fn(&Col) -> String) -> String {
        join(self.columns.iter().map(part), separator)
    }

    /// The form of `value` that is equal for all spellings of one key.
    pub fn folded(column: &Col, value: String) -> String {
        let collation = column.collation.as_deref().unwrap_or_default();
        if column.ignores_case { column.lower_case.fill(&[&value, collation]) } else { value }
    }

    pub fn list(&self, alias: &str) -> String {
        self.each(", ", |column| column.on(alias))
    }

    /// For GROUP BY and PARTITION BY.
    pub fn member(&self, alias: &str) -> String {
        self.each(", ", |column| Self::folded(column, column.on(alias)))
    }

    /// [`Self::member`] of a stored table that no load has vetted, whatever its collation and the session's.
    pub fn exact_member(&self, alias: &str) -> String {
        self.each(", ", |column| match Self::folded(column, column.on(alias)) {
            folded if column.is_string() => self.sql.sorted(&folded, &column.data_type),
            other => other,
        })
    }

    /// [`Self::member`] as a select list that keeps the key's names.
    pub fn member_as_key(&self) -> Vec<String> {
        let part = |column: &Col| match Self::folded(column, column.on("")) {
            folded if column.ignores_case => format!("{folded} AS {}", column.name),
            plain => plain,
        };
        self.columns.iter().map(part).collect()
    }

    /// A staged value, fit to meet the stored column whatever that one's collation.
    pub fn matched(&self, column: &Col, value: String) -> String {
        if column.is_string() { self.sql.spell().matched_string_key.of(&value) } else { value }
    }

    pub fn same(&self, left: &str, right: &str) -> String {
        if is_stage(left) {
            self.each(" AND ", |column| self.part_equals(column, column.on(left), column.on(right)))
        } else {
            self.equals(left, self.columns.iter().map(|column| column.on(right)))
        }
    }

    /// Whether the stored row `alias` has the key `values`.
    pub fn equals(&self, alias: &str, values: impl IntoIterator<Item = String>) -> String {
        self.equals_matched(alias, self.columns.iter().zip(values).map(|(column, value)| self.matched(column, value)))
    }

    /// As [`Self::equals`], for values that are [matched](Self::matched) already.
    pub fn equals_matched(&self, alias: &str, values: impl IntoIterator<Item = String>) -> String {
        let parts = self.columns.iter().zip(values);
        join(parts.map(|(column, value)| self.part_equals(column, column.on(alias), value)), " AND ")
    }

    pub fn part_equals(&self, column: &Col, left: String, right: String) -> String {
        let [left, right] = [left, right].map(|value| Self::folded(column, value));
        if column.is_nullable {
            self.sql.same_or_null(&left, &right, &column.data_type)
        } else {
            format!("{left} = {right}")
        }
    }

    /// The order in which members are numbered. NULL comes first.
    pub fn order(&self, alias: &str) -> String {
        self.order_of(&self.values(alias))
    }

    pub fn order_of(&self, values: &[String]) -> String {
        let part = |(column, value): (&Col, &String)| {
            let sorted = self.sql.sorted(&Self::folded(column, value.clone()), &column.data_type);
            if column.is_nullable { format!("CASE WHEN {value} IS NULL THEN 0 ELSE 1 END, {sorted}") } else { sorted }
        };
        join(self.columns.iter().zip(values).map(part), ", ")
    }

    pub fn values(&self, alias: &str) -> Vec<String> {
        self.columns.iter().map(|column| column.on(alias)).collect()
    }

    /// The order of one member's spellings.
    pub fn spelling_order(&self, alias: &str) -> String {
        self.each(", ", |column| self.sql.sorted(&column.on(alias), &column.data_type))
    }

    pub fn ignores_case(&self) -> bool {
        self.columns.iter().any(|column| column.ignores_case)
    }

    /// Whether the row has no key: a part is NULL that may not be, or every part is.
    pub fn is_null(&self, alias: &str) -> String {
        self.is_null_in(&self.values(alias))
    }

    pub fn is_null_in(&self, values: &[String]) -> String {
        self.test_for_null(values, "IS NULL", [" OR ", " AND "])
    }

    /// The opposite, safe beside an AND.
    pub fn is_whole_in(&self, values: &[String]) -> String {
        self.test_for_null(values, "IS NOT NULL", [" AND ", " OR "])
    }

    /// Whether an outer join found a row for `alias`, whose key is whole if it did.
    pub fn is_found(&self, alias: &str, is_found: bool) -> String {
        match (self.columns.iter().find(|column| !column.is_nullable), is_found) {
            (Some(column), _) => format!("{} IS {}NULL", column.on(alias), if is_found { "NOT " } else { "" }),
            (None, true) => self.is_whole_in(&self.values(alias)),
            (None, false) => self.is_null(alias),
        }
    }

    pub fn is_all_nullable(&self) -> bool {
        self.columns.iter().all(|column| column.is_nullable)
    }

    fn test_for_null(&self, values: &[String], test: &str, [among_required, among_all]: [&str; 2]) -> String {
        let is_all_nullable = self.is_all_nullable();
        let tested = self.columns.iter().zip(values).filter(|(column, _)| is_all_nullable || !column.is_nullable);
        let tests = tested.map(|(_, value)| format!("{value} {test}"));
        if is_all_nullable { format!("({})", join(tests, among_all)) } else { join(tests, among_required) }
    }

    pub fn hash_inputs(&self, alias: &str) -> Vec<(String, DataType)> {
        self.columns.iter().map(|column| (Self::folded(column, column.on(alias)), column.data_type.clone())).collect()
    }

    /// For a hash that each run works out again, from a member's first spelling. It keeps the database's own idea of
    /// lower case, since any other would change the keys that are stored.
    pub fn lasting_hash_inputs(&self, value_of: impl Fn(&Col) -> String) -> Vec<(String, DataType)> {
        let lowered = |it: &Col| if it.ignores_case { format!("LOWER({})", value_of(it)) } else { value_of(it) };
        self.columns.iter().map(|column| (lowered(column), column.data_type.clone())).collect()
    }

    /// SQL for text such as ` for id = 7`. It leaves out the parts that are NULL.
    pub fn known_text(&self) -> Vec<String> {
        let sql = &self.sql;
        let part = |(index, column): (usize, &Col)| {
            let lead = sql.text(&format!("{}{} = ", if index == 0 { " for " } else { ", " }, column.label));
            let text = sql.concatenate([lead, sql.as_text(&column.name, &column.data_type)]);
            format!("COALESCE({text}, {})", sql.text(""))
        };
        self.columns.iter().enumerate().map(part).collect()
    }

    /// SQL for text such as `id = 7`, after `lead`.
    pub fn text(&self, lead: &str, alias: &str) -> String {
        let sql = &self.sql;
        sql.concatenate(self.columns.iter().enumerate().flat_map(|(index, column)| {
            let value = sql.as_text(&column.on(alias), &column.data_type);
            let before = if index == 0 { lead } else { ", " };
            [sql.text(&format!("{before}{} = ", column.label)), format!("COALESCE({value}, {})", sql.text("NULL"))]
        }))
    }
}
