//! A table to define. Its fields are what a wrapper's `create_table` reads, and what `migrate` compares.

use serde::{Serialize, Serializer};

use super::column::Col;
use super::fit::Fit;
use super::key::Key;
use super::properties::Properties;
use super::relation::{Named, named};
use super::stamp::Stamp;
use super::storage::{Access, ForeignKey, Storage};
use crate::dialect::data::{OwnProperty, Tables};
use crate::model::{DataType, KeyStrategy, TableName};
use crate::sql::{Sql, join};

/// Delta keeps statistics of so many columns, unless it is told otherwise.
const COLUMNS_WITH_STATISTICS: usize = 32;

#[derive(Clone, Serialize)]
#[serde(remote = "Self")]
pub(crate) struct Definition {
    #[serde(skip)]
    pub table: TableName,
    /// As SQL names it, and as literals: whole, its schema, and without that.
    pub name: String,
    text: String,
    schema_text: Option<String>,
    bare_text: String,
    /// With its dot, or empty. Then the same with its schema.
    catalog: String,
    qualifier: String,
    /// As a literal, and as a comment.
    pub description: Option<String>,
    note: Option<String>,
    is_described: bool,
    pub columns: Vec<ColumnDefinition>,
    /// Computed columns that stand in an index for an expression, on an engine that can index no other.
    pub computed: Vec<Named>,
    pub primary_key: Option<PrimaryKey>,
    pub indexes: Vec<Index>,
    /// Whether an index had to be left out.
    is_unindexed: bool,
    /// The bytes of one that was too wide, and the limit.
    #[serde(skip)]
    pub too_wide: Option<(u32, u32)>,
    /// The collation that its key is lowered under, on an engine where that must be made.
    collation: Option<String>,
    pub partition: Option<String>,
    pub sequence: Option<Sequence>,
    has_identity: bool,
    /// Whether Delta needs column mapping.
    has_odd_names: bool,
    #[serde(skip)]
    own_properties: &'static [OwnProperty],
    iceberg: bool,
    pub is_dimension: bool,
    /// Whether loads update rows without closing them.
    pub is_overwritten: bool,
    /// The rows that it starts with. Templates that know of only one find the first under its own names.
    pub first_rows: Vec<FirstRow>,
    #[serde(flatten)]
    first: FirstRow,
    pub reserved_keys: Option<ReservedKeys>,
    /// Of a spec's own table: its stamp, and what one that has none must be like to get it.
    pub stamp: Option<Stamp>,
    pub fit: Fit,
    pub storage: Storage,
    pub foreign_keys: Vec<ForeignKey>,
    pub access: Access,
}

/// Its properties follow from all the rest, so they are worked out as a template gets it.
impl Serialize for Definition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Finished<'a> {
            #[serde(flatten, with = "Definition")]
            table: &'a Definition,
            properties: Properties,
        }
        let properties = Properties::new(self.own_properties, &self.storage.properties, |kind| self.is_of(kind));
        Finished { table: self, properties }.serialize(serializer)
    }
}

/// A row that a table starts with, and how to find that among others.
#[derive(Clone, Default, Serialize)]
pub(crate) struct FirstRow {
    pub first_row: Vec<Named>,
    pub is_first_row: Option<String>,
}

/// The keys up to `highest`, which the identity or sequence of `column` must not give.
#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct ReservedKeys {
    column: ColumnDefinition,
    highest: i64,
    next: i64,
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct ColumnDefinition {
    /// As SQL names it, and as literals: that, and the spec's name.
    pub name: String,
    name_text: String,
    text: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub required: bool,
    pub numbered_by: Option<Numbering>,
    pub description: Option<String>,
    note: Option<String>,
    #[serde(skip)]
    pub label: String,
    #[serde(skip)]
    pub data_type: DataType,
    /// Whether it compares as a key does, and whether it is in a code page.
    #[serde(skip)]
    pub is_key: bool,
    #[serde(skip)]
    pub is_varchar: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Numbering {
    Identity,
    Sequence,
}

impl Numbering {
    /// `None` where the engine does not give the key.
    pub(super) fn of(strategy: KeyStrategy) -> Option<Self> {
        match strategy {
            KeyStrategy::Identity => Some(Self::Identity),
            KeyStrategy::Sequence => Some(Self::Sequence),
            KeyStrategy::MaxPlusOne | KeyStrategy::Hash | KeyStrategy::Given | KeyStrategy::NoKey => None,
        }
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct PrimaryKey {
    name: String,
    columns: String,
    #[serde(skip)]
    pub holds: Vec<String>,
    #[serde(skip)]
    pub size: Size,
}

/// What counts towards an engine's limits on an index. It takes no part in comparing two.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    pub columns: usize,
}

impl PartialEq for Size {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Index {
    /// As SQL names it, as a literal, and as it is.
    pub(super) name: String,
    pub(super) text: String,
    #[serde(skip)]
    pub label: String,
    /// Its name in the first release, if that was another.
    pub(super) former_name: Option<String>,
    pub(super) columns: String,
    pub unique: bool,
    pub(super) include: Option<String>,
    pub(super) filter: Option<String>,
    /// Whether `physical` asks for it, and no load needs it.
    pub is_further: bool,
    /// What it is sorted by, and the stored name of every column that it mentions.
    #[serde(skip)]
    pub keyed: Vec<String>,
    #[serde(skip)]
    pub holds: Vec<String>,
    #[serde(skip)]
    pub size: Size,
}

impl Index {
    pub(super) fn plain(sql: &Sql, label: &str, keyed: Vec<String>) -> Self {
        Self {
            name: sql.name(label),
            text: sql.text(label),
            label: label.into(),
            former_name: None,
            columns: keyed.join(", "),
            unique: false,
            include: None,
            filter: None,
            is_further: false,
            size: Size { columns: keyed.len() },
            holds: keyed.clone(),
            keyed,
        }
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Sequence {
    pub name: String,
    text: String,
    local_name: String,
    #[serde(rename = "type")]
    type_name: String,
}

/// An index on a key.
#[derive(Default)]
pub(super) struct IndexPlan<'a> {
    /// The end of its name.
    pub what: &'a str,
    pub unique: bool,
    pub after_key: Vec<&'a Col>,
    pub include: Vec<&'a Col>,
    /// Conditions, each with the column that it is on.
    pub filters: Vec<(String, &'a Col)>,
}

impl Definition {
    pub(super) fn new(sql: &Sql, table: &TableName, description: Option<&str>) -> Self {
        let (name, renamed) = (sql.table(table), sql.renamed(table));
        Self {
            table: table.clone(),
            text: sql.text(&name),
            name,
            schema_text: renamed.schema.map(|schema| sql.text(&schema)),
            bare_text: sql.text(&renamed.table),
            catalog: renamed.catalog.map(|catalog| sql.name(&catalog) + ".").unwrap_or_default(),
            qualifier: sql.qualifier(table),
            description: description.map(|text| sql.text(text)),
            note: description.map(|text| sql.comment(text)),
            is_described: description.is_some(),
            columns: Vec::new(),
            computed: Vec::new(),
            primary_key: None,
            indexes: Vec::new(),
            is_unindexed: false,
            too_wide: None,
            collation: None,
            partition: None,
            sequence: None,
            has_identity: false,
            has_odd_names: false,
            own_properties: if sql.is_iceberg() { &[] } else { &sql.physical().properties },
            iceberg: sql.is_iceberg(),
            is_dimension: false,
            is_overwritten: false,
            first_rows: Vec::new(),
            first: FirstRow::default(),
            reserved_keys: None,
            stamp: None,
            fit: Fit::default(),
            storage: Storage::default(),
            foreign_keys: Vec::new(),
            access: Access::default(),
        }
    }

    /// The table that loads of `locked` update first, on an engine that has no other lock.
    pub(super) fn lock_table(sql: &Sql, locked: &TableName) -> Option<Self> {
        let name = sql.can().lock_table.then(|| sql.beside(locked, "", "_lock"))?;
        let loads = ColumnDefinition {
            name: "loads".into(),
            name_text: sql.text("loads"),
            text: sql.text("loads"),
            type_name: sql.type_name(&DataType::BigInt),
            required: true,
            numbered_by: None,
            description: None,
            note: None,
            label: "loads".into(),
            data_type: DataType::BigInt,
            is_key: false,
            is_varchar: false,
        };
        let table = Self::new(sql, &name, Some("Each load updates this row first, so that two cannot both succeed."));
        let row = FirstRow { first_row: vec![named("loads", "0")], is_first_row: None };
        Some(Self { columns: vec![loads], ..table }.starting_with(vec![row]))
    }

    pub fn starting_with(self, first_rows: Vec<FirstRow>) -> Self {
        Self { first: first_rows.first().cloned().unwrap_or_default(), first_rows, ..self }
    }

    /// Keeps the engine from giving `highest` or any key below it.
    pub(super) fn reserve_keys(&mut self, highest: i64) {
        let column = self.columns.iter().find(|column| column.numbered_by.is_some() && highest > 0).cloned();
        self.reserved_keys = column.map(|column| ReservedKeys { column, highest, next: highest.saturating_add(1) });
    }

    /// The same, for a script that sees to the stamp and the foreign keys itself.
    pub fn without_stamp(&self) -> Self {
        Self { stamp: None, foreign_keys: Vec::new(), ..self.clone() }
    }

    fn is_of(&self, kind: Tables) -> bool {
        match kind {
            Tables::NewDimensions => self.is_dimension,
            Tables::WithIdentity => self.has_identity,
            Tables::WithoutIdentity => !self.has_identity,
            Tables::WithOddNames => self.has_odd_names,
            Tables::WideAndClustered => {
                self.storage.cluster_by.is_some() && self.columns.len() > COLUMNS_WITH_STATISTICS
            }
        }
    }

    /// Whether the two differ at most in their columns, descriptions and first row.
    pub fn is_built_like(&self, other: &Self) -> bool {
        (&self.primary_key, &self.indexes, &self.partition, &self.sequence, &self.storage.cluster_by)
            == (&other.primary_key, &other.indexes, &other.partition, &other.sequence, &other.storage.cluster_by)
            && (self.has_identity, self.has_odd_names, self.is_unindexed)
                == (other.has_identity, other.has_odd_names, other.is_unindexed)
    }

    pub(super) fn column(&mut self, sql: &Sql, column: &Col, required: bool) {
        self.add(sql, column, sql.column_type(&column.data_type), required, None);
    }

    /// As [`Self::column`], in a type of the engine's.
    pub(super) fn column_as(&mut self, sql: &Sql, column: &Col, type_name: &str, required: bool) {
        self.add(sql, column, type_name.into(), required, None);
    }

    /// Those of `original`, in its types, for rows that may lack any of them.
    pub(super) fn copy_columns(&mut self, original: &Self) {
        let plain = |column: &ColumnDefinition| {
            let (description, note) = (None, None);
            ColumnDefinition { required: false, numbered_by: None, description, note, ..column.clone() }
        };
        self.columns.extend(original.columns.iter().map(plain));
        self.has_odd_names |= original.has_odd_names;
    }

    /// Without `is_whole`, some row has no key at all.
    pub(super) fn key(&mut self, key: &Key, is_whole: bool) {
        for column in &key.columns {
            let required = is_whole && !column.is_nullable;
            self.collation = self.collation.take().or(column.collation.clone());
            self.add_key_part(&key.sql, column, required);
        }
    }

    /// The column that tells its rows apart.
    pub(super) fn surrogate_key(&mut self, sql: &Sql, column: &Col, numbered_by: Option<Numbering>) {
        let type_name = sql.column_type(&column.data_type);
        self.has_identity = numbered_by == Some(Numbering::Identity);
        self.sequence = (numbered_by == Some(Numbering::Sequence)).then(|| {
            let name = sql.table(&sql.beside(&self.table, "", "_seq"));
            let local_name = sql.definition(&self.table, "", "_seq");
            Sequence { text: sql.text(&name), name, local_name, type_name: type_name.clone() }
        });
        self.add(sql, column, type_name, true, numbered_by);
        self.primary_key(sql, std::slice::from_ref(column));
    }

    /// The same, with values that the source gives, and so compared as a business key's are.
    pub(super) fn given_key(&mut self, sql: &Sql, column: &Col) {
        self.add_key_part(sql, column, true);
        self.primary_key(sql, std::slice::from_ref(column));
    }

    fn add(&mut self, sql: &Sql, column: &Col, type_name: String, required: bool, numbered_by: Option<Numbering>) {
        self.has_odd_names |= column.label.contains([' ', ',', ';', '{', '}', '(', ')', '=']);
        self.is_described |= column.description.is_some();
        self.columns.push(ColumnDefinition {
            name: column.stored.clone(),
            name_text: sql.text(&column.stored),
            text: sql.text(&column.label),
            type_name,
            required,
            numbered_by,
            description: column.description.as_ref().map(|text| sql.text(text)),
            note: column.description.as_ref().map(|text| sql.comment(text)),
            label: column.label.clone(),
            data_type: column.data_type.clone(),
            is_key: false,
            is_varchar: false,
        });
    }

    pub(super) fn add_key_part(&mut self, sql: &Sql, column: &Col, required: bool) {
        self.add(sql, column, sql.key_type_name(&column.data_type), required, None);
        self.columns.last_mut().into_iter().for_each(|added| added.is_key = true);
    }

    pub(super) fn primary_key(&mut self, sql: &Sql, columns: &[Col]) {
        if self.can_index(sql, &Vec::from_iter(columns), sql.limits().primary_key_bytes) {
            let holds: Vec<_> = columns.iter().map(|column| column.stored.clone()).collect();
            let name = sql.name(&sql.beside(&self.table, "pk_", "").table);
            let size = Size { columns: holds.len() };
            self.primary_key = Some(PrimaryKey { name, columns: holds.join(", "), holds, size });
        }
    }

    pub(super) fn index(&mut self, key: &Key, plan: IndexPlan) {
        let sql = &*key.sql;
        let columns: Vec<_> = key.columns.iter().chain(plan.after_key).collect();
        if !(self.can_index(sql, &columns, sql.limits().index_bytes) && sql.can().indexes) {
            return;
        }
        let stored = |column: &&Col| column.stored.clone();
        let parts: Vec<_> = columns.iter().zip(1..).map(|(column, place)| self.indexed(sql, column, place)).collect();
        let (filters, filtered): (Vec<_>, Vec<_>) = plan.filters.into_iter().unzip();
        let name = |end: &str| sql.beside(&self.table, "ix_", &format!("_{}{end}", plan.what)).table;
        // The first release folded by the database's locale. Under another name, a deploy adds the index that loads use.
        let is_renamed = key.ignores_case() && sql.can().expression_indexes;
        self.indexes.push(Index {
            former_name: is_renamed.then(|| sql.name(&name(""))),
            size: Size { columns: columns.len() + plan.include.len() },
            unique: plan.unique,
            include: (!plan.include.is_empty()).then(|| join(plan.include.iter().map(stored), ", ")),
            filter: (!filters.is_empty()).then(|| filters.join(" AND ")),
            holds: columns.iter().chain(&plan.include).chain(&filtered).map(stored).collect(),
            ..Index::plain(sql, &name(if is_renamed { "_lower" } else { "" }), parts)
        });
    }

    /// What an index holds for the part of a key at `place`.
    fn indexed(&mut self, sql: &Sql, column: &Col, place: usize) -> String {
        let folded = Key::folded(column, column.stored.clone());
        if column.is_nullable && sql.can().expression_indexes {
            // As loads compare it, so that NULL equals NULL.
            let value = if column.is_string() { sql.cast(&folded, &DataType::String(None)) } else { folded };
            return format!("(ARRAY[{value}])");
        }
        if !column.ignores_case || sql.can().expression_indexes {
            return folded;
        }
        let name = format!("dimgen_lower_{place}");
        if !self.computed.iter().any(|it| it.name == name) {
            self.computed.push(named(&name, folded));
        }
        name
    }

    fn can_index(&mut self, sql: &Sql, columns: &[&Col], most_bytes: Option<u32>) -> bool {
        let is_sized = columns.iter().all(|column| sql.can_index(&column.data_type));
        let bytes: u32 = columns.iter().map(|column| column.data_type.declared_bytes()).sum();
        let too_wide = most_bytes.filter(|limit| is_sized && bytes > *limit).map(|limit| (bytes, limit));
        self.too_wide = self.too_wide.max(too_wide);
        let can_index = is_sized && too_wide.is_none();
        self.is_unindexed |= !can_index;
        can_index
    }
}
