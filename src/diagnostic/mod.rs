//! Errors and warnings as data, rendered last.

mod render;
mod span;
mod suggest;

use std::collections::HashSet;

pub(crate) use span::{SourceFile, Span};
pub(crate) use suggest::{closest, suggestion};

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Details {
    is_warning: bool,
    code: &'static str,
    message: String,
    help: Option<String>,
    span: Option<Span>,
    /// A second place that explains the first, with its label.
    related: Option<(Span, &'static str)>,
}

impl Diagnostic {
    /// An error that points at no spec.
    pub(crate) fn error(code: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { is_warning: false, code, message, help: None, span: None, related: None }))
    }

    /// A file or folder could not be used. `action` is "read" or "write".
    pub(crate) fn io(action: &str, path: &std::path::Path, cause: &std::io::Error) -> Self {
        let code = if action == "read" { "unreadable" } else { "unwritable" };
        Self::error(code, format!("cannot {action} {}: {cause}", path.display()))
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn at(mut self, span: Option<Span>) -> Self {
        self.0.span = span;
        self
    }

    pub(crate) fn related(mut self, span: Option<Span>, label: &'static str) -> Self {
        self.0.related = span.map(|span| (span, label));
        self
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.is_warning = true;
        self
    }

    /// The path of the file that it points into.
    pub(crate) fn file(&self) -> Option<&str> {
        self.0.span.as_ref().map(|span| span.file.path.as_str())
    }

    /// The kind of fault, such as `unknown_key`. Codes are stable; messages are not.
    pub fn code(&self) -> &str {
        self.0.code
    }

    /// What is wrong, without its place or the suggested fix.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

/// Everything that is wrong with an input. It displays as the command line prints it.
#[derive(Clone, Default)]
pub struct Diagnostics(pub(crate) Vec<Diagnostic>);

impl Diagnostics {
    /// Each error.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }

    /// Every value, or else every error.
    pub(crate) fn gather<T>(results: impl IntoIterator<Item = Result<T, Self>>) -> Result<Vec<T>, Self> {
        let (mut values, mut errors) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(more) => errors.extend(more.0),
            }
        }
        if errors.is_empty() { Ok(values) } else { Err(Self::sorted(errors)) }
    }

    /// In the order of files and lines, each once: a fault in an anchor or a default is met at every use.
    pub(crate) fn sorted(mut found: Vec<Diagnostic>) -> Self {
        let mut seen = HashSet::new();
        found.retain(|diagnostic| seen.insert(diagnostic.clone()));
        found.sort_by(|a, b| a.0.span.cmp(&b.0.span));
        Self(found)
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl std::fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// The same as `Display`, since this is what `unwrap` and a failing `main` print.
impl std::fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
