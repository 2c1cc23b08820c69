//! One row of a batch, once it is read.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;

use super::rules::{Key, Rules};
use crate::model::Rule;
use crate::value::Value;

/// What a row says about its member.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content {
    Values { values: Vec<Value>, reason: Option<String> },
    Delete,
}

/// What only some specs read of a row that is no delete. Attributes go by their index.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Details {
    /// The attributes that have the marker of `unchanged_when`. Their values are NULL until it is replaced.
    pub unstated: BTreeSet<usize>,
    /// What each lookup matches on. Its value is NULL until it is looked up.
    pub links: BTreeMap<usize, Link>,
    /// The business key that the row replaces, if that is another.
    pub former: Option<Key>,
    pub given_key: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Link {
    pub key: Key,
    /// The cells of the lookup's `fill`.
    pub fill: Vec<Option<String>>,
}

/// Where a row stands among those of its date, or under `sequence` among all of its member's.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Order {
    pub columns: Vec<Value>,
    /// Whether `deletes.ties` puts it second.
    pub is_second: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// Its place in the input, or that of the row that implies it. An absence or a copy has none.
    pub index: Option<usize>,
    /// The business key as it spells it. Only a row of the source has one.
    pub spelling: Option<Key>,
    /// Not cut to the grain.
    pub at: DateTime,
    /// Its `effective_at` in UTC, for a lookup on another clock.
    pub utc: DateTime,
    pub order: Order,
    pub content: Content,
    pub details: Details,
    /// Clocks went back: a row of its member has a later instant, and no later time on the wall clock.
    pub overtaken: bool,
}

impl Row {
    pub fn made_up(at: DateTime, content: Content) -> Self {
        Self {
            index: None,
            spelling: None,
            at,
            utc: at,
            order: Order::default(),
            content,
            details: Details::default(),
            overtaken: false,
        }
    }

    pub fn is_delete(&self) -> bool {
        self.content == Content::Delete
    }

    /// A delete has none.
    pub fn values(&self) -> &[Value] {
        match &self.content {
            Content::Values { values, .. } => values,
            Content::Delete => &[],
        }
    }

    pub fn stated(&self, attribute: usize) -> Option<&Value> {
        self.values().get(attribute).filter(|_| !self.details.unstated.contains(&attribute))
    }

    pub fn state(&mut self, attribute: usize, value: Value) {
        if let Content::Values { values, .. } = &mut self.content
            && let Some(cell) = values.get_mut(attribute)
        {
            *cell = value;
            self.details.unstated.remove(&attribute);
        }
    }

    /// Takes for each marker, and for each NULL in a Type 1.5 column, the latest value among `rows`, if its row may
    /// give it. A delete takes and gives none.
    pub fn knowing(mut self, rules: &Rules, rows: &[Self], may_give: impl Fn(&Self) -> bool) -> Self {
        for (index, attribute) in rules.spec.attributes.iter().enumerate() {
            let latest = |counts: fn(&Value) -> bool| {
                let mut stated = rows.iter().rev().filter_map(|row| Some((row, row.stated(index)?)));
                stated.find(|(_, value)| counts(value)).filter(|(row, _)| may_give(row)).map(|(_, value)| value.clone())
            };
            if self.details.unstated.contains(&index)
                && let Some(value) = latest(|_| true)
            {
                self.state(index, value);
            }
            if attribute.rule == Rule::Type1_5
                && self.stated(index).is_some_and(Value::is_null)
                && let Some(known) = latest(|value| !value.is_null())
            {
                self.state(index, known);
            }
        }
        self
    }

    /// At one moment, a row that the load made up comes before those of the source.
    pub fn position(&self) -> (DateTime, bool, &Order) {
        (self.at, self.index.is_some(), &self.order)
    }
}
