//! A map with a fixed set of keys, laid over its defaults.

use super::value::Value;
use crate::diagnostic::{closest, suggestion};
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub value: Value<'a>,
    keys: &'static [&'static str],
    /// Whether a lone value stands for the first key.
    has_shorthand: bool,
}

impl<'a> Block<'a> {
    /// Reports every key that is not among `keys`. The entry `x-` admits all keys that start so.
    pub fn new(value: Value<'a>, keys: &'static [&'static str], has_shorthand: bool) -> Self {
        let block = Self { value, keys, has_shorthand };
        if !block.is_well_formed() {
            let first = keys.first().unwrap_or(&"KEY");
            value.report.add(value.mismatch(&format!("a map, such as `{{{first}: ...}}`")));
        }
        for entry in block.unknown_entries() {
            let help = if entry.is_null() && closest(entry.key, block.named_keys()).is_none() {
                "inside `{...}`, put text with a comma in quotes, and a space after each colon".to_owned()
            } else {
                suggestion(entry.key, block.named_keys())
            };
            value.report.add(entry.key_span.error("unknown_key", format!("unknown key `{}`", entry.key)).help(help));
        }
        block
    }

    fn is_well_formed(self) -> bool {
        self.value.is_map() || self.value.is_null() || (self.has_shorthand && self.value.node.text().is_some())
    }

    fn named_keys(self) -> impl Iterator<Item = &'static str> + Clone {
        self.keys.iter().copied().filter(|key| *key != "x-")
    }

    fn unknown_entries(self) -> impl Iterator<Item = Value<'a>> {
        let is_known = move |typed: &str| {
            self.keys.iter().any(|key| key.eq_ignore_ascii_case(typed) || (*key == "x-" && typed.starts_with(key)))
        };
        let entries = self.value.node.entries().iter().chain(self.value.default.map_or(&[][..], Node::entries));
        entries.filter(move |entry| !is_known(&entry.key)).map(move |entry| self.value.child(entry))
    }

    pub fn get(self, key: &str) -> Option<Value<'a>> {
        debug_assert!(self.keys.contains(&key), "{key} is not among {:?}", self.keys);
        let look_in = |node: &'a Node| match node.entry(key) {
            Some(entry) => Some(self.value.child(entry)),
            None if self.has_shorthand && node.text().is_some() && self.keys.first() == Some(&key) => {
                Some(Value { node, default: None, ..self.value })
            }
            None => None,
        };
        match (look_in(self.value.node), self.value.default.and_then(look_in)) {
            (Some(own), default) => Some(Value { default: default.map(|default| default.node), ..own }),
            (None, default) => default.map(|default| Value { inherited: true, ..default }),
        }
    }

    /// As [`Self::get`], for a key that only some kinds of block have.
    pub fn get_if_known(self, key: &str) -> Option<Value<'a>> {
        self.keys.contains(&key).then(|| self.get(key)).flatten()
    }

    /// `example` is a value to show in the help.
    pub fn require(self, key: &str, example: &str) -> Option<Value<'a>> {
        let found = self.get(key);
        if found.is_none() {
            self.lacks(&format!("`{key}`"), &format!("{key}: {example}"));
        }
        found
    }

    /// Says nothing where a misspelt key or a malformed block has been reported already.
    pub fn lacks(self, what: &str, example: &str) {
        let misspelt = self.unknown_entries().filter_map(|entry| closest(entry.key, self.named_keys()));
        if self.is_well_formed() && !misspelt.into_iter().any(|key| what.contains(&format!("`{key}`"))) {
            let error = self.value.key_span.error("missing_key", format!("`{}` has no {what}", self.value.key));
            self.value.report.add(error.help(format!("add `{example}`")));
        }
    }

    /// The value of `key`, if it is there and `read` accepts it.
    pub fn read<T>(self, key: &str, read: impl FnOnce(Value<'a>) -> Option<T>) -> Option<T> {
        self.get(key).and_then(read)
    }

    /// The value of `key`, unless it is absent or `false`.
    pub fn enabled(self, key: &str) -> Option<Value<'a>> {
        self.get(key).filter(|value| !value.is_off())
    }

    pub fn is_true(self, key: &str) -> bool {
        self.read(key, Value::boolean).unwrap_or(false)
    }
}
