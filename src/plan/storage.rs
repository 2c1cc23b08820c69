//! What `physical` adds to a table's definition, as templates read it.

use serde::Serialize;

use crate::model::TableName;
use crate::sql::Sql;

/// Where and how the rows are kept. All names are as SQL has them.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(crate) struct Storage {
    pub partitioning: Option<Partitioning>,
    pub cluster_by: Option<String>,
    pub properties: Vec<Property>,
    pub tablespace: Option<String>,
    pub filegroup: Option<String>,
    pub compression: Option<&'static str>,
    /// The name of the clustered columnstore index.
    pub columnstore: Option<String>,
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Partitioning {
    pub columns: Vec<String>,
    pub method: &'static str,
    pub scheme: Option<String>,
    /// The partition that takes every row, until the table has others.
    pub first_partition: String,
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Property {
    /// In lower case, as SQL names it, and as a literal.
    pub folded: String,
    pub name: String,
    pub text: String,
    pub value: String,
}

/// Two that are equal can stay in place through a migration.
#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct ForeignKey {
    /// As SQL names it, and as a literal.
    pub name: String,
    pub text: String,
    /// As SQL names it, and as literals: that, and the spec's name.
    pub column: String,
    pub column_name_text: String,
    pub column_text: String,
    /// The dimension, as SQL names it and as a literal, and its key.
    pub target: String,
    pub target_text: String,
    pub target_column: String,
    #[serde(skip)]
    pub dimension: TableName,
    #[serde(skip)]
    pub column_type: (String, bool),
}

/// Who may load the table, and who may read it.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(crate) struct Access {
    pub runs_as_owner: bool,
    /// Whether the engine would let anyone call such a load.
    pub revokes_public: bool,
    pub schema: Option<String>,
    pub procedure: String,
    pub callers: Vec<String>,
    /// The table and its views.
    pub readable: Vec<String>,
    pub readers: Vec<String>,
}

impl Access {
    /// That of a procedure which runs all these loads: it has what each of them has.
    pub fn of_all<'a>(sql: &Sql, name: &TableName, loads: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let callers = loads.clone().take(1).flat_map(|first| &first.callers);
        Self {
            runs_as_owner: loads.clone().all(|load| load.runs_as_owner),
            revokes_public: loads.clone().all(|load| load.revokes_public),
            schema: sql.renamed(name).schema.map(|schema| sql.name(&schema)),
            procedure: sql.definition(name, "", ""),
            callers: callers.filter(|role| loads.clone().all(|load| load.callers.contains(role))).cloned().collect(),
            ..Self::default()
        }
    }

    pub fn has_grants(&self) -> bool {
        self.revokes_public || !(self.callers.is_empty() && self.readers.is_empty())
    }

    /// The grants that `new` lacks, on the objects that it still has.
    pub fn withdrawn_by(&self, new: &Self) -> Self {
        let gone = |old: &[String], new: &[String]| old.iter().filter(|role| !new.contains(role)).cloned().collect();
        let (callers, readers) = (gone(&self.callers, &new.callers), gone(&self.readers, &new.readers));
        Self { callers, readers, revokes_public: false, ..new.clone() }
    }
}
