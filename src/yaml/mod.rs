//! YAML as a tree that knows where each value was written.

mod origin;
mod parse;

use std::sync::Arc;

pub(crate) use origin::Origin;
pub(crate) use parse::parse;

use crate::diagnostic::Span;

/// A value, with aliases and merge keys resolved. Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Null,
    /// The text as typed, so that a column named `007` or `no` keeps its name.
    Scalar {
        text: Arc<str>,
        quoted: bool,
    },
    List(Arc<[Node]>),
    /// In the order written. No two keys differ only in letter case.
    Map(Arc<[Entry]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: Arc<str>,
    /// Of the key.
    pub span: Span,
    pub value: Node,
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Empty unless this is a map.
    pub fn entries(&self) -> &[Entry] {
        match &self.content {
            Content::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The entry with that key, in any letter case.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key.eq_ignore_ascii_case(key))
    }
}
