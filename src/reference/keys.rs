//! Keys for the members and versions that a load adds.

use super::hash::hash;
use super::member::Member;
use super::rules::{Key, Rules};
use crate::model::KeyStrategy;
use crate::value::Value;

/// The highest keys in use. Identity and sequence keys are the engine's choice, so they count up in the same way.
#[derive(Clone, Debug, Default)]
pub(super) struct Keys {
    surrogate: i64,
    durable: i64,
}

impl Keys {
    pub fn note(&mut self, surrogate: &Value, durable: Option<i64>) {
        if let Value::Integer(key) = surrogate {
            self.surrogate = self.surrogate.max(*key);
        }
        self.durable = self.durable.max(durable.unwrap_or(0));
    }

    /// Gives `member` the keys that it lacks. Members must come in business key order.
    pub fn assign(&mut self, rules: &Rules, identity: &Key, member: &mut Member) {
        let spec = &rules.spec;
        if let Some(durable) = &spec.durable_key
            && member.durable_key.is_none()
            && !member.versions.is_empty()
        {
            member.durable_key = Some(if durable.read_only { -1 } else { next(&mut self.durable) });
        }
        let had = member.versions.iter().filter(|version| !version.key.is_null()).count();
        for (index, version) in member.versions.iter_mut().enumerate().filter(|(_, version)| version.key.is_null()) {
            version.key = if spec.stated_strategy() == Some(KeyStrategy::Hash) {
                let mut fields = identity.clone();
                if spec.history.is_some() {
                    fields.push(rules.tick_value(version.made));
                    if index == 0 && rules.fixed_starts().next().is_some() {
                        fields.push(Value::Integer(had as i64));
                    }
                }
                Value::Text(hash(&fields).chars().take(32).collect())
            } else {
                Value::Integer(next(&mut self.surrogate))
            };
        }
    }
}

fn next(highest: &mut i64) -> i64 {
    *highest = highest.saturating_add(1);
    *highest
}
