//! The way back from the model to the spec.

use super::Node;
use crate::diagnostic::{Diagnostic, Span};

/// The spec file that a table came from, so that later stages can point into it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    file_name: String,
    root: Option<Node>,
}

impl Origin {
    pub(crate) fn new(root: &Node) -> Self {
        let path = &root.span.file.path;
        let name = path.rsplit(std::path::is_separator).next().unwrap_or(path);
        Self { file_name: name.replace(char::is_control, "?"), root: Some(root.clone()) }
    }

    /// The file's name without its folders, for the headers of generated files.
    pub(crate) fn file_name(&self) -> &str {
        &self.file_name
    }

    /// An error at the YAML key `path`, or at the nearest parent that the file has.
    pub(crate) fn error(&self, path: &[&str], code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self.span(path))
    }

    /// Where [`Self::error`] points. In place of the whole file, that is its first key.
    pub(crate) fn span(&self, path: &[&str]) -> Option<Span> {
        let mut node = self.root.as_ref()?;
        let mut nearest = node.entries().first()?;
        for key in path {
            let Some(entry) = node.entry(key) else { break };
            (nearest, node) = (entry, &entry.value);
        }
        Some(nearest.span.clone())
    }
}
