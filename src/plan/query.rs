//! A query as its common table expressions and its SELECT, which stay apart until a file is written.

use std::sync::Arc;

use super::key::Key;
use super::relation::CteName;
use super::table::Table;

/// The decisions that one template under `templates/queries` spells.
pub(crate) trait Shape: erased_serde::Serialize + Send + Sync {
    fn template(&self) -> &'static str;
}

erased_serde::serialize_trait_object!(Shape);

/// Makes a type the [`Shape`] of a template.
macro_rules! shape {
    ($type:ty, $template:literal) => {
        impl $crate::plan::query::Shape for $type {
            fn template(&self) -> &'static str {
                $template
            }
        }
    };
}
pub(crate) use shape;

/// What a template may speak of besides its shape.
#[derive(Clone)]
pub(crate) enum Subject {
    Dimension(Arc<Table>),
    /// The rows of a fact, which have only a key.
    Keyed(Key),
    Nothing,
}

impl From<&Arc<Table>> for Subject {
    fn from(table: &Arc<Table>) -> Self {
        Self::Dimension(table.clone())
    }
}

impl From<&Key> for Subject {
    fn from(key: &Key) -> Self {
        Self::Keyed(key.clone())
    }
}

/// The SELECTs that one shape gives.
#[derive(Clone)]
pub(crate) struct Selects {
    pub subject: Subject,
    pub shape: Arc<dyn Shape>,
}

impl Selects {
    pub fn new(subject: impl Into<Subject>, shape: impl Shape + 'static) -> Self {
        Self { subject: subject.into(), shape: Arc::new(shape) }
    }

    pub fn cte(&self, name: CteName) -> Cte {
        Cte { name, comments: Vec::new(), select: Select { of: self.clone(), part: name.word() } }
    }

    /// The query that ends in this shape's last SELECT.
    pub fn after(&self, ctes: impl IntoIterator<Item = Cte>) -> Query {
        Query { ctes: ctes.into_iter().collect(), select: Select { of: self.clone(), part: "result" } }
    }

    pub fn alone(&self) -> Query {
        self.after([])
    }
}

#[derive(Clone)]
pub(crate) struct Select {
    pub of: Selects,
    /// The macro of the template.
    pub part: &'static str,
}

#[derive(Clone)]
pub(crate) struct Cte {
    pub name: CteName,
    /// A line each.
    pub comments: Vec<String>,
    pub select: Select,
}

impl Cte {
    pub fn about(mut self, line: impl Into<String>) -> Self {
        self.comments.push(line.into());
        self
    }
}

#[derive(Clone)]
pub(crate) struct Query {
    pub ctes: Vec<Cte>,
    pub select: Select,
}

impl Query {
    /// Its CTEs, and then its SELECT as one more.
    pub fn into_ctes(self, name: CteName) -> Vec<Cte> {
        self.ctes.into_iter().chain([Cte { name, comments: Vec::new(), select: self.select }]).collect()
    }
}
