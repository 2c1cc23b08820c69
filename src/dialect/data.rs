//! The questions that the files in `dialects/` answer. One with `like: NAME` has only what differs from that file.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DialectData {
    pub names: Names,
    pub types: Types,
    pub spellings: Spellings,
    pub reading: Reading,
    pub hashing: Hashing,
    pub limits: Limits,
    pub physical: Physical,
    pub capabilities: Capabilities,
    #[serde(default)]
    pub importing: Importing,
}

/// The spec's type for each of the engine's that specs do not know, or know as another. `NAME(*)` is that type with
/// any size, which is `{0}`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Importing {
    pub types: BTreeMap<String, Pattern>,
    /// Those that hold only in a CREATE TABLE, since a list of columns may have the spec's own names.
    pub column_types: BTreeMap<String, String>,
    /// The names of those that round, or lose characters.
    pub inexact: Vec<String>,
    /// Whether statements need no semicolons, so that only `GO` ends a procedure.
    pub has_batches: bool,
    /// Whether `INDEX` among a table's columns starts an index.
    pub inline_indexes: bool,
    /// Whether a type with a schema is a user's alias, which CAST does not take.
    pub alias_types: bool,
    /// Whether `varchar` holds only a code page.
    pub narrow_varchar: bool,
    /// Whether a database's default collation ignores case.
    pub ignores_case: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Names {
    /// The opening and closing quote. The closing one is doubled inside a name.
    pub quotes: (String, String),
    pub longest: usize,
    /// Whether `longest` counts UTF-8 bytes, not UTF-16 units.
    pub counted_in_bytes: bool,
    /// Text that a client would replace even inside quotes.
    pub forbidden: Vec<String>,
    /// What ends a procedure's body, even inside quotes or a comment.
    pub body_quote: Option<String>,
    pub barred: Option<Barred>,
    /// The letter case in which the engine keeps a name that has no quotes, if quotes then make case count.
    pub folds_to: Option<Case>,
    /// Whether a view or a procedure can name a table only with its schema.
    #[serde(default)]
    pub needs_schema: bool,
    /// Separated by white space, in lower case. The last line has the words that only the syntax check needs quoted.
    pub reserved: String,
    /// The collation that a deploy makes beside a table, if `lower_case` needs one.
    pub collation: Option<String>,
    /// Unqualified in a load, these would be taken for the language's own variables.
    pub variables: Vec<String>,
    /// A stage's name: `{0}` what it holds, `{1}` the table that is loaded.
    pub stage: Pattern,
}

/// The characters that no quotes let into a name.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Barred {
    pub anywhere: String,
    /// Of the tables that dimgen makes, their schemas and their columns.
    pub in_tables: String,
    pub in_columns: String,
    #[serde(default)]
    pub beyond_ascii_in_tables: bool,
    /// How no column's name may start, in lower case.
    #[serde(default)]
    pub column_starts: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Case {
    Lower,
    Upper,
}

impl Case {
    pub fn applied(self, name: &str) -> String {
        if self == Self::Lower { name.to_ascii_lowercase() } else { name.to_ascii_uppercase() }
    }
}

/// Where only a column's type has a precision and a scale, and a cast's has none.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BareDecimals {
    /// A cheaper type than `decimal`, and the most that it holds.
    pub narrow: String,
    pub whole_digits: u8,
    pub scale: u8,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Types {
    pub boolean: String,
    pub smallint: String,
    pub int: String,
    pub bigint: String,
    /// `{0}` precision, `{1}` scale.
    pub decimal: Pattern,
    pub bare_decimals: Option<BareDecimals>,
    pub double: String,
    pub string: String,
    /// `{0}` the length in the engine's units.
    pub sized_string: Pattern,
    /// How many of those units to allow for one character.
    pub units_per_character: u32,
    /// Past this many units a string has the unsized type.
    pub longest_sized_string: u32,
    /// The type `{0}` of a string key, made to compare exactly.
    pub string_key: Pattern,
    pub date: String,
    pub timestamp: String,
    /// A timestamp with seven fraction digits, which an open end may have. Without one it is cut to six.
    pub finest_timestamp: Option<String>,
    pub timestamptz: String,
    pub uuid: String,
    pub binary: String,
}

/// In each pattern `{0}` is the value, unless the field says otherwise.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spellings {
    /// A string literal, and the replacements that its text needs, in order.
    pub text: Pattern,
    pub text_escapes: Vec<(String, String)>,
    /// True and false.
    pub booleans: (String, String),
    pub is_true: Pattern,
    pub is_false: Pattern,
    pub date: Pattern,
    pub timestamp: Pattern,
    /// In these three, `{1}` is the signed amount, `{2}` its sign and `{3}` its size.
    pub add_days_to_date: Pattern,
    pub add_days_to_timestamp: Pattern,
    pub add_microseconds: Pattern,
    /// The clock, as a `timestamptz`.
    pub now: String,
    /// A `timestamptz` as the `timestamp` of the zone `{1}`.
    pub in_zone: Pattern,
    /// The clock in the zone `{0}`, where there is a shorter way than those two.
    pub clock: Option<Pattern>,
    pub utc_clock: Option<String>,
    /// The load's change date, at date and at timestamp grain. `{0}` is the name of its zone.
    pub change_date: Pattern,
    pub change_time: Pattern,
    /// The same in a guard or a write, if those read it otherwise than a stage does.
    pub date_variable: Option<String>,
    /// The variable that keeps one reading of `now`, where that would move during a load's writes.
    pub started_at: Option<String>,
    /// The load's run id as text, or NULL.
    pub run_id: Option<String>,
    /// The value of the parameter `{0}`, which stands for the column `{1}`, or NULL. Then one that is binary.
    pub argument: Pattern,
    pub binary_argument: Pattern,
    pub redaction: Option<Redaction>,
    pub concatenate: String,
    /// A date, or a time with no offset, as a `timestamp`, where neither a cast nor a comparison may convert it.
    pub as_timestamp: Option<Pattern>,
    /// Any value as text for a message, then a binary one.
    pub as_text: Pattern,
    pub binary_as_text: Pattern,
    /// The same, if there is a shorter way, for a value that is no string.
    pub number_as_text: Option<Pattern>,
    /// The binary value whose hexadecimal digits are `{0}`.
    pub binary: Pattern,
    pub length: Pattern,
    /// A source value in the dimension's type. `{1}` is a string type with room to spare, so nothing is cut to fit.
    pub staged_string: Pattern,
    pub staged_string_key: Pattern,
    pub staged_uuid: Pattern,
    pub staged_timestamptz: Pattern,
    /// A staged string key as it is compared with a stored one.
    pub matched_string_key: Pattern,
    /// A string in lower case, by Unicode's rules whatever the locale. `{1}` is the collation made for that.
    pub lower_case: Pattern,
    /// A form of the value that `<>` and DISTINCT compare exactly.
    pub exact_string: Pattern,
    pub exact_binary: Pattern,
    pub exact_native: Pattern,
    /// Where a window cannot be partitioned by a double.
    pub exact_double: Option<Pattern>,
    /// True where `{0}` and `{1}` differ, NULL being a value, and else false or unknown: never negate it.
    /// `{2}` and `{3}` are their exact forms.
    pub differs: Pattern,
    pub strings_differ: Pattern,
    /// Equality under which NULL equals NULL, in a form by which the engine can join.
    pub same_or_null: Pattern,
    pub same_string_or_null: Pattern,
    /// A form that sorts in code point order.
    pub sorted_string: Pattern,
    pub sorted_uuid: Pattern,
    /// The highest value of the column `{0}` in a table, or 0 if none is positive: the SQL before that table, and after.
    pub highest_key: (Pattern, Pattern),
    /// The number of rows that meet the condition.
    pub count_if: Pattern,
    /// What stands before a correlated subquery's FROM and after its bracket, where EXISTS cannot be under an OR or a CASE.
    pub any_row: Option<(String, String)>,
    /// The operators of sets that keep each row once.
    pub union: String,
    pub except: String,
    /// What a SELECT of no table needs before a WHERE.
    pub no_table: String,
    /// What keeps a subquery's values from being worked out again wherever they are used.
    pub fence: String,
    /// Where loads can count on an index, the join that reads one entry of it for each row.
    pub seek: Option<Seek>,
    /// The line that sends a query's rows to the stage `{0}`, if there is one that stands before FROM.
    pub into: Pattern,
    /// Where a run can be told to read only part of its source.
    pub partial_source: Option<PartialSource>,
}

/// The words of `JOIN (SELECT ... ORDER BY ... LIMIT) AS alias ON`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Seek {
    pub join: String,
    pub select: String,
    pub limit: String,
    pub on: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PartialSource {
    /// The condition that this run reads all of it, without which no member is absent.
    pub is_whole: String,
    /// 1 in a staged source that will still be a sample when the run is over, and else 0.
    pub is_sample: String,
}

/// How to read the source's value `{0}`, which may be of any type.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reading {
    /// As the type `{1}`. A fraction must pass, even in text, so that the guard can name it.
    pub integer: Pattern,
    /// A quicker way to the same, for types of up to 32 bits.
    pub short_integer: Option<Pattern>,
    /// As the type `{1}`, of precision `{2}` and scale `{3}`, rounded half away from zero.
    pub decimal: Pattern,
    /// Whether it has more than `{1}` decimals. `{2}` is the unit of the last, and `{3}` a scale with room for more.
    pub has_more_decimals: Pattern,
    pub is_blank: Pattern,
    /// As text of the type `{1}` in any collation, then without trailing spaces.
    pub text: Pattern,
    pub trimmed_text: Pattern,
    /// Its size in a native type that counts bytes, on an engine that cuts such values.
    pub bytes: Option<Pattern>,
    /// Whether it is one of the literals `{1}`, in any letter case, or the number `{2}`.
    pub says: Pattern,
    /// Whether its type is `date`, on an engine that would otherwise convert a date for every row that it joins.
    pub is_date: Option<Pattern>,
    /// Whether it is an instant, or text with an offset or a zone.
    pub has_offset: Pattern,
    /// As a `timestamp` in UTC. One without an offset stays as it is, if the session is in UTC.
    pub in_utc: Pattern,
    /// As an instant, if it has no offset and is on the clock of the zone `{1}`. Absent if no session has a say in that.
    pub from_zone: Option<Pattern>,
    /// For a preview, which goes on past a value that a cast would refuse.
    pub is_readable: Option<Readable>,
}

/// Whether the value `{0}`, which is not NULL, can be read as the type `{1}`. A number lies between `{2}` and `{3}`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Readable {
    pub integer: Pattern,
    pub decimal: Pattern,
    pub double: Pattern,
    pub boolean: Pattern,
    /// A date or a time.
    pub moment: Pattern,
    pub uuid: Option<Pattern>,
}

/// The encoding in `docs/hashes.md`. Every pattern gives NULL for NULL.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hashing {
    /// Lower-case hex of the text `{0}`; then the same with `utf8_hashes`.
    pub sha256: Pattern,
    pub sha256_of_utf8: Pattern,
    pub boolean: Pattern,
    pub integer: Pattern,
    /// `{1}` is the scale.
    pub decimal: Pattern,
    pub double: Pattern,
    /// The text as it goes between the quotes.
    pub string: Pattern,
    pub date: Pattern,
    pub timestamp: Pattern,
    pub timestamptz: Pattern,
    pub uuid: Pattern,
}

/// The most that the engine takes. `None` is no limit that a spec could reach.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Limits {
    /// The columns of a table, be it a stage, and those of a select list.
    pub table_columns: Option<usize>,
    pub query_columns: Option<usize>,
    pub index_columns: Option<usize>,
    /// The declared bytes in the key of an index, and in a primary key.
    pub index_bytes: Option<u32>,
    pub primary_key_bytes: Option<u32>,
    /// The characters of a column's description.
    pub description: Option<usize>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Capabilities {
    pub packaging: Packaging,
    pub staging: Staging,
    pub writing: Writing,
    /// Whether a fixed change date stands wherever it is read, so that the client need substitute nothing.
    pub inlines_fixed_date: bool,
    /// Whether a load puts its session in its time zone.
    pub sets_zone: bool,
    /// Whether a preview has its change date in a variable. Otherwise a common table expression has it.
    pub previews_with_variables: bool,
    /// Whether a script can go on after an error.
    pub catches_errors: bool,
    /// Whether the engine keeps history in snapshots of its own.
    pub snapshots: bool,
    /// Whether `spark.format` chooses the tables' format, and `spark.load` how they are written.
    pub table_formats: bool,
    /// Whether a procedure or view may be named with a catalog.
    pub catalog_in_definitions: bool,
    /// Whether a procedure with other parameters is made beside the old one of its name, and not in its place.
    pub overloads_procedures: bool,
    /// Whether DROP PROCEDURE must list the parameters' types.
    #[serde(default)]
    pub drops_by_signature: bool,
    /// Whether an erase takes its key as text, whatever its types.
    #[serde(default)]
    pub text_parameters: bool,
    /// Whether reading the source again costs less than copying it.
    pub source_as_view: bool,
    /// Whether a cast turns blank text into 0, false or 1900-01-01.
    pub casts_blank_text: bool,
    /// Whether an aggregate that meets a NULL prints a warning.
    pub warns_of_nulls: bool,
    /// Whether an INSERT may have an ORDER BY.
    pub ordered_inserts: bool,
    /// Whether a window over all rows would leave them to one task of many.
    #[serde(default)]
    pub distributed: bool,
    /// Whether a stage may inherit IDENTITY from a column that it copies, with effects that are not documented.
    pub stages_inherit_identity: bool,
    /// Whether writes are quicker when the changes are staged in the order of their rows.
    pub sorted_changes: bool,
    /// Whether loads exclude one another by updating a table made for that.
    pub lock_table: bool,
    /// Whether a table's stamp is a row in a table beside it. Otherwise it is on the table itself.
    pub stamp_table: bool,
    pub indexes: bool,
    /// Whether an index may hold a string or binary column of no stated length.
    pub unsized_index_keys: bool,
    /// Whether an index may hold an expression.
    pub expression_indexes: bool,
    /// Whether a migration can rename, retype and drop a column where it stands. Otherwise it rebuilds the table.
    pub alters_columns: bool,
    pub identity: Identity,
    pub sequences: bool,
    /// Windows' names for IANA zones, where the engine knows only those.
    pub windows_zones: bool,
}

/// What the engine makes of a spec's `physical` block.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Physical {
    /// Those that it can carry out.
    pub keys: Vec<String>,
    pub partitions: Option<Partitions>,
    /// How a dimension's closed versions are kept apart, unless its spec says otherwise.
    #[serde(default)]
    pub history: History,
    #[serde(default)]
    pub properties: Vec<OwnProperty>,
    /// The spec's names for the types that a table cannot be clustered by.
    #[serde(default)]
    pub unclustered_types: Vec<String>,
    /// Whether `grants.execute` is beyond it, and whether a grant names its roles as text.
    #[serde(default)]
    pub grants_only_reading: bool,
    #[serde(default)]
    pub roles_are_text: bool,
    /// Whether an index's name must differ from all others in its schema, and not only in its table.
    pub index_names_in_schema: bool,
    /// Whether a load that runs as its owner finds no table without its schema, and must be closed to the public.
    pub fixes_search_path: bool,
    pub code_page: Option<CodePage>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Partitions {
    /// Each is a table, for a range or a list of values.
    Tables,
    /// A scheme that the user has made says where each goes.
    Scheme,
    /// There is one for each value.
    Values,
    /// There is one for each day or month of a column, and each may be clustered.
    Periods,
}

/// A property that dimgen gives a Delta table, unless the spec states it or its rival.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OwnProperty {
    pub name: String,
    pub value: String,
    /// Without it, every table has the property.
    pub tables: Option<Tables>,
    pub rival: Option<String>,
    /// Whether a table that dimgen did not make must get it too, so that one of two loads at once fails.
    #[serde(default)]
    pub isolates: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tables {
    NewDimensions,
    WithIdentity,
    WithoutIdentity,
    WithOddNames,
    WideAndClustered,
}

/// By its end, a load finds a current row by its valid-to, and so reads no closed history.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum History {
    #[default]
    ByFlag,
    ClusteredByEnd,
    PartitionedByEnd,
}

/// The strings of `physical.varchar`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CodePage {
    /// The types, and the longest of the sized one.
    pub string: String,
    pub sized_string: Pattern,
    pub longest: u32,
    pub text: Pattern,
    /// What decides the code page of a column, and of a key.
    pub collation: String,
    pub key_collation: String,
    /// Whether the string `{0}` comes back changed from the code page of the collation `{1}`.
    pub loses: Pattern,
}

/// What a user gets.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Packaging {
    Procedures,
    Scripts,
    /// Its SQL calls a macro for whatever differs by adapter.
    DbtProject,
}

/// What a stage is.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Staging {
    /// A temporary table, which keeps its rows.
    Tables,
    /// A temporary view, which is run again by each statement that reads it.
    Views,
    Ctes,
}

/// How the changes to one table are written.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Writing {
    /// A statement for each, in one transaction.
    Statements,
    /// One MERGE, since each statement commits.
    Merge,
    /// What `load: two_step` makes of `Merge`.
    MergeThenInsert,
    /// One query, whose rows replace the stored ones.
    WholeRows,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Identity {
    Column,
    BigintColumn,
    /// A sequence stands in for it.
    Sequence,
    /// Only on Delta, and only when the spec asks.
    OnRequest,
    /// Loads number the rows.
    Computed,
    /// Keys are hashes wherever they can be.
    Never,
}

/// SQL with numbered holes.
#[derive(Debug, Deserialize)]
pub(crate) struct Pattern(String);

/// What a script gets in place of a variable whose name or value has one of the words, in any letter case.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Redaction {
    pub text: String,
    pub words: Vec<String>,
}

impl Pattern {
    /// Fills the holes in one pass, so that text in an argument is never taken for a hole.
    pub fn fill(&self, arguments: &[&str]) -> String {
        let mut pieces = self.0.split('{');
        let mut sql = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let hole =
                piece.split_once('}').and_then(|(n, rest)| Some((*arguments.get(n.parse::<usize>().ok()?)?, rest)));
            let (value, rest) = hole.unwrap_or(("{", piece));
            sql.push_str(value);
            sql.push_str(rest);
        }
        sql
    }

    pub fn of(&self, value: &str) -> String {
        self.fill(&[value])
    }
}
