//! The reference model: `docs/load-rules.md`, one row at a time.
//!
//! It shares no logic with the plan or the templates, so that tests can hold each against the other.

mod batch;
mod counts;
mod hash;
mod input;
mod keys;
mod late;
mod member;
mod rules;
mod splice;
mod table;

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use self::batch::{Arrivals, Content, Row};
pub use self::counts::Counts;
use self::keys::Keys;
use self::member::{Cell, Member, Version};
use self::rules::{Key, Rules};
use crate::model::{BEGINNING, DeleteSignal, Deletes, Late};
use crate::value::Value;
pub(crate) use crate::value::time::change_time;
use crate::{Diagnostic, Diagnostics, Project};

/// A dimension's table in memory, which changes as the generated SQL would change it.
///
/// Values go in and come out as text, and `None` is NULL: `true`, `-1.50`, `2026-03-31`, `2026-03-31 23:59:59.999999`,
/// `2026-03-31 23:59:59+00`, `00ff`. Rows come with a header, whose names match in any order and letter case.
/// A load looks at the system's clock, to refuse a change date that is far ahead of it.
/// Identity and sequence keys are numbered as `max_plus_one` keys are, and a durable key's store starts empty.
///
/// ```
/// let spec = "
/// dimension: dim_store
/// source: {table: stg_store}
/// business_key: {id: int}
/// surrogate_key: store_key
/// columns:
///   region: {type: string(20), scd: 2}
/// ";
/// let project = dimgen::Project::from_sources(&[("dim_store.yml", spec)])?;
/// let mut table = dimgen::Simulation::new(&project, "dim_store")?;
/// let row = |cells: &[&str]| cells.iter().map(|cell| Some(cell.to_string())).collect::<Vec<_>>();
///
/// table.load("2026-03-01", &["id", "region"], &[row(&["9", "West"])])?;
/// let counts = table.load("2026-10-01", &["id", "region"], &[row(&["9", "Central"])])?;
///
/// assert_eq!(counts.versioned, 1);
/// assert_eq!(table.columns(), ["store_key", "id", "region", "valid_from", "valid_to", "is_current"]);
/// assert_eq!(table.rows(), [
///     row(&["1", "9", "West", "2026-03-01", "2026-09-30", "false"]),
///     row(&["2", "9", "Central", "2026-10-01", "9999-12-31", "true"]),
/// ]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulation {
    rules: Rules,
    members: BTreeMap<Key, Member>,
    keys: Keys,
}

/// Why a [`Simulation`] refused some rows, and changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadError {
    /// A guard's code, such as `duplicate_key`, or `bad_input` for text that cannot be read.
    pub code: &'static str,
    /// The index of the row at fault, if there is one.
    pub row: Option<usize>,
    /// The name of the column at fault, for a cell that cannot be read.
    pub column: Option<String>,
    /// What is wrong.
    pub message: String,
}

impl Simulation {
    /// An empty table, but for its unknown member. `table` is the dimension's full name, as in its spec.
    pub fn new(project: &Project, table: &str) -> Result<Self, Diagnostics> {
        let mut dimensions = project.dimensions.iter();
        let Some(spec) = dimensions.find(|dimension| dimension.name.to_string().eq_ignore_ascii_case(table)) else {
            return Err(
                Diagnostic::error("unknown_dimension", format!("no spec describes the dimension {table}")).into()
            );
        };
        let zone =
            TimeZone::get(&spec.time_zone.name).map_err(|error| Diagnostic::error("bad_value", error.to_string()))?;
        Ok(Self { rules: Rules { spec: spec.clone(), zone }, members: BTreeMap::new(), keys: Keys::default() })
    }

    /// Runs one load of the source `rows`.
    pub fn load(
        &mut self,
        change_date: &str,
        header: &[&str],
        rows: &[Vec<Option<String>>],
    ) -> Result<Counts, LoadError> {
        let rules = &self.rules;
        let change_date = rules.tick(self.change_time(change_date)?);
        batch::check_change_date(rules, change_date, Timestamp::now())?;
        let required = self.source_columns();
        let mut batch = batch::read(rules, &input::rows(rules, header, rows, &required)?, change_date)?;
        if rules.spec.deletes_when_absent() {
            for (identity, member) in self.live_members() {
                let rows = vec![Row::made_up(change_date, Content::Delete)];
                batch.entry(identity.clone()).or_insert(Arrivals { spelling: member.spelling.clone(), rows });
            }
        }

        let (mut counts, mut changed, mut first_late, mut first_deleted) = (Counts::default(), Vec::new(), None, None);
        for (identity, Arrivals { spelling, rows }) in batch {
            let before = self.members.get(&identity);
            let mut member = before.cloned().unwrap_or_default();
            if member.versions.is_empty() {
                member.spelling = spelling;
            }
            let late_row = if rules.spec.late == Late::Splice {
                splice::load(rules, &mut member, &rows);
                None
            } else {
                late::load(rules, &mut member.versions, &rows, change_date)
            };
            counts.add(rules, before.map_or(&[], |before| &before.versions), &member.versions, late_row.is_some());
            if let Some(row) = late_row.filter(|_| rules.spec.late == Late::Fail && first_late.is_none()) {
                first_late =
                    Some(rules.refuse("late_change", "a late row would rewrite history", &member.spelling, row.index));
            }
            if counts.deleted > 0 && first_deleted.is_none() {
                first_deleted = Some(member.spelling.clone());
            }
            changed.push((identity, member));
        }

        if let Some(key) = first_deleted.filter(|_| self.too_many(counts.deleted, rows.is_empty())) {
            let reason =
                format!("{} of {} live members would be deleted, as", counts.deleted, self.live_members().count());
            return Err(rules.refuse("too_many_deletes", &reason, &key, None));
        }
        first_late.map_or(Ok(()), Err)?;
        self.commit(changed);
        Ok(counts)
    }

    /// Puts stored rows into the table, as when a spec takes over one that has history.
    ///
    /// `header` has the table's own column names. The rows replace all the versions of their members.
    pub fn insert(&mut self, header: &[&str], rows: &[Vec<Option<String>>]) -> Result<(), LoadError> {
        let mut members = BTreeMap::new();
        for (spelling, row) in self.keyed_rows(header, rows)? {
            let entry = members.entry(self.rules.identity(&spelling)).or_insert((spelling, Vec::new()));
            entry.1.push(table::given(&self.rules, &row)?);
        }
        let mut changed = Vec::new();
        for (identity, (spelling, given)) in members {
            given.iter().for_each(|row| self.keys.note(&row.version.key, row.durable_key));
            let durable_key = given.iter().find_map(|row| row.durable_key);
            changed.push((
                identity,
                Member { spelling, durable_key, versions: table::in_order(given), ..Member::default() },
            ));
        }
        self.commit(changed);
        Ok(())
    }

    /// Adds a placeholder for each member never seen, as a fact load with `missing: infer` does.
    ///
    /// `header` has the table's own names for the business key and for what `fill` gives. A member's first row counts.
    pub fn infer(&mut self, change_date: &str, header: &[&str], rows: &[Vec<Option<String>>]) -> Result<(), LoadError> {
        let spec = &self.rules.spec;
        if spec.inferred.is_none() {
            return Err(bad_input(format!("{} has no `inferred` setting", spec.name)));
        }
        let inferred_at = Some(self.change_time(change_date)?);
        let mut changed = BTreeMap::new();
        for (spelling, row) in self.keyed_rows(header, rows)? {
            let identity = self.rules.identity(&spelling);
            let known = self.members.get(&identity).cloned().unwrap_or_default();
            if known.versions.is_empty() {
                let values = spec.attributes.iter().map(|it| row.value(&it.column.name, &it.column.data_type));
                let cells = Cell::all(&values.collect::<Result<Vec<_>, _>>()?);
                let (made, start) = (BEGINNING, BEGINNING);
                let versions =
                    vec![Version { made, start, cells, placeholder: true, inferred_at, ..Version::default() }];
                changed.entry(identity).or_insert(Member { spelling, versions, ..known });
            }
        }
        self.commit(changed);
        Ok(())
    }

    /// The names of the source columns that a load reads.
    pub fn source_columns(&self) -> Vec<&str> {
        batch::source_columns(&self.rules.spec)
    }

    /// The table's column names.
    pub fn columns(&self) -> Vec<&str> {
        self.rules.spec.stored_columns().into_iter().map(|(name, _)| name).collect()
    }

    /// The table's rows: the unknown member, then the others by business key and date.
    pub fn rows(&self) -> Vec<Vec<Option<String>>> {
        let columns = self.columns();
        let unknown = self.rules.spec.unknown_member.is_some().then(|| table::unknown_member(&self.rules));
        let rows = unknown.into_iter().chain(self.members.values().flat_map(|member| table::rows(&self.rules, member)));
        rows.map(|row| columns.iter().map(|name| row.get(name).and_then(Value::text)).collect()).collect()
    }

    fn change_time(&self, text: &str) -> Result<DateTime, LoadError> {
        change_time(text, &self.rules.zone).map_err(bad_input)
    }

    /// The rows that name a member, which the unknown member's does not.
    fn keyed_rows<'a>(
        &'a self,
        header: &[&str],
        rows: &'a [Vec<Option<String>>],
    ) -> Result<Vec<(Key, input::InputRow<'a>)>, LoadError> {
        let required: Vec<_> = self.rules.spec.business_key.iter().map(|column| column.name.as_str()).collect();
        let mut keyed = Vec::new();
        for row in input::rows(&self.rules, header, rows, &required)? {
            let attributes = self.rules.spec.attributes.iter().map(|attribute| &attribute.column);
            let mut losses = attributes.filter_map(|column| row.loss(&column.name, &column.data_type, false));
            if let Some(reason) = row.key_loss(|column| &column.name).or_else(|| losses.next()) {
                return Err(row.refuse("bad_value", &reason, |column| &column.name));
            }
            let key = row.key(|column| &column.name)?;
            if !key.contains(&Value::Null) {
                keyed.push((key, row));
            }
        }
        Ok(keyed)
    }

    fn live_members(&self) -> impl Iterator<Item = (&Key, &Member)> {
        let is_live = |latest: &Version| !latest.is_deleted() && !latest.placeholder;
        self.members.iter().filter(move |(_, member)| member.versions.last().is_some_and(is_live))
    }

    fn too_many(&self, deleted: usize, source_is_empty: bool) -> bool {
        match self.rules.spec.deletes {
            Some(Deletes { signal: DeleteSignal::Absent { max_percent, .. }, .. }) => max_percent
                .map_or(source_is_empty, |limit| deleted as f64 * 100.0 > limit * self.live_members().count() as f64),
            _ => false,
        }
    }

    /// Stores members that come in business key order.
    fn commit(&mut self, changed: impl IntoIterator<Item = (Key, Member)>) {
        for (identity, mut member) in changed {
            self.keys.assign(&self.rules, &identity, &mut member);
            self.members.insert(identity, member);
        }
    }
}

fn bad_input(message: String) -> LoadError {
    LoadError { code: "bad_input", row: None, column: None, message }
}

impl std::fmt::Display for LoadError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let column = self.column.as_ref().map(|name| format!("column {name}: ")).unwrap_or_default();
        write!(f, "{}: {column}{}", self.code, self.message)
    }
}

impl std::error::Error for LoadError {}
