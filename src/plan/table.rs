//! A dimension's table: its columns by role, and what its conventions say of a row.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::civil::DateTime;

use super::column::{Col, Names};
use super::defaults;
use super::fault::Wording;
use super::key::Key;
use super::names::Namer;
use super::relation::{Fragment, Relation, fragment};
use crate::model::{
    Attribute, BEGINNING, Column, DataType, Dimension, End, Field, Flag, KeyMatch, KeyStrategy, Role, SpecialMember,
};
use crate::sql::{Sql, any, join};

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub sql: Arc<Sql>,
    /// With the engine's defaults.
    pub spec: Dimension,
    pub strategy: KeyStrategy,
    pub key: Key,
    /// Never NULL, and different in each of a member's rows: the surrogate key, if there is one.
    pub row_key: Col,
    /// In table order.
    pub columns: Vec<(Role, Col)>,
    /// That of its own load.
    pub change_date: String,
    /// The table of each of its lookups, without any of their own.
    pub looked_up: Vec<Arc<Table>>,
}

impl Table {
    /// `dimensions` are the project's.
    pub fn new(spec: &Dimension, dimensions: &[Dimension], sql: &Arc<Sql>) -> Arc<Self> {
        let targets = spec.lookups().filter_map(|lookup| dimensions.get(lookup.dimension));
        let looked_up = targets.map(|target| Self::alone(target, dimensions, sql).into()).collect();
        Arc::new(Self { looked_up, ..Self::alone(spec, dimensions, sql) })
    }

    fn alone(spec: &Dimension, dimensions: &[Dimension], sql: &Arc<Sql>) -> Self {
        let spec = defaults::applied(spec, dimensions, sql);
        let columns = name_columns(&spec, sql);
        let with = |picked: fn(Role) -> bool| columns.iter().filter(move |it| picked(it.0)).map(|it| it.1.clone());
        let keys: Vec<_> = with(|role| role == Role::BusinessKey).collect();
        let row_key = with(Role::is_surrogate_key)
            .chain(with(|role| matches!(role, Role::ValidFrom | Role::Version)))
            .chain(keys.iter().filter(|part| !part.is_nullable).cloned())
            .next();
        Self {
            sql: sql.clone(),
            strategy: defaults::strategy(&spec, sql),
            key: Key { sql: sql.clone(), columns: keys },
            // A valid spec has one of them.
            row_key: row_key.unwrap_or_else(|| Names::new(&mut Namer::new(sql), "", &DataType::Int).into()),
            columns,
            change_date: sql.change_date(&spec.time_zone, spec.grain),
            looked_up: Vec::new(),
            spec,
        }
    }

    pub fn surrogate_key(&self) -> Option<&Col> {
        self.all(Role::is_surrogate_key).next()
    }

    /// The columns that tell all its rows apart.
    pub fn row_identity(&self) -> Vec<Col> {
        let key = self.key.columns.iter().chain(self.version_order());
        self.surrogate_key().map_or_else(|| key.cloned().collect(), |key| vec![key.clone()])
    }

    /// The key part or attribute of that name in the spec.
    pub fn named(&self, label: &str) -> Option<&Col> {
        self.all(|_| true).find(|column| column.label == label)
    }

    /// Each of the spec's attributes, with its column.
    pub fn attributes(&self) -> impl Iterator<Item = (&Attribute, &Col)> {
        self.spec.attributes.iter().zip(self.all(|role| role.is_attribute() && !role.is_surrogate_key()))
    }

    pub fn relation(&self) -> Relation {
        (&self.spec.name).into()
    }

    pub fn wording(&self) -> Wording<'_> {
        Wording { sql: &self.sql, table: &self.spec.name }
    }

    /// The select list that copies a row of `dim` into a stage.
    pub fn whole_row(&self, has_neighbour: bool) -> String {
        if !(self.sql.can().stages_inherit_identity && self.strategy == KeyStrategy::Identity) {
            return "dim.*".into();
        }
        let key = &self.row_key;
        let others = self.all(|role| role != Role::SurrogateKey).map(|column| column.on("dim"));
        let neighbour = has_neighbour.then(|| "dim.dimgen_next".into());
        join([format!("{} AS {}", self.copied_key(), key.stored)].into_iter().chain(others).chain(neighbour), ", ")
    }

    /// The surrogate key of `dim`, as a plain number.
    pub fn copied_key(&self) -> String {
        let is_identity = self.sql.can().stages_inherit_identity && self.strategy == KeyStrategy::Identity;
        self.row_key.on("dim") + if is_identity { " + 0" } else { "" }
    }

    pub fn all(&self, picked: impl Fn(Role) -> bool) -> impl Iterator<Item = &Col> {
        self.columns.iter().filter(move |(role, _)| picked(*role)).map(|(_, column)| column)
    }

    pub fn any(&self, picked: impl Fn(Role) -> bool) -> bool {
        self.all(picked).next().is_some()
    }

    /// The source column that gives a version's reason.
    pub fn reason_source(&self) -> Option<&str> {
        self.spec.reason_source().filter(|_| self.has(Role::ChangeReason))
    }

    /// Whether stages carry a reason. A feed rewrites the stored version whole, so its reason must come along.
    pub fn keeps_reason(&self) -> bool {
        self.reason_source().is_some() || (self.has(Role::ChangeReason) && self.spec.is_feed() && !self.spec.splices())
    }

    pub fn one(&self, wanted: Role) -> Option<&Col> {
        self.columns.iter().find(|(role, _)| *role == wanted).map(|(_, column)| column)
    }

    pub fn has(&self, role: Role) -> bool {
        self.one(role).is_some()
    }

    /// The column of that role on `alias`. Callers know that the spec has it.
    pub fn at(&self, role: Role, alias: &str) -> String {
        self.one(role).map(|column| column.on(alias)).unwrap_or_default()
    }

    /// A special member's key, as the surrogate key or the durable key `column` has it.
    pub fn key_of(&self, member: &SpecialMember, column: &Col) -> String {
        self.sql.constant(&member.key, &column.data_type)
    }

    /// What stands in such a column for a member that is not known.
    pub fn unknown_in(&self, column: &Col) -> String {
        self.key_of(self.spec.unknown_member.as_ref().unwrap_or(&SpecialMember::unknown()), column)
    }

    /// The surrogate key of the unknown member.
    pub fn unknown_key(&self) -> String {
        self.unknown_in(&self.row_key)
    }

    /// Whether the stored row is no special member's, if there are any.
    pub fn is_not_unknown(&self, alias: &str) -> Option<String> {
        let keys: Vec<_> = self.spec.specials().map(|member| self.key_of(member, &self.row_key)).collect();
        match keys.as_slice() {
            [] => None,
            [only] => Some(format!("{} <> {only}", self.row_key.on(alias))),
            _ => Some(format!("{} NOT IN ({})", self.row_key.on(alias), keys.join(", "))),
        }
    }

    /// Each special member that has a business key, and the test of whether `values` are that key.
    pub fn named_specials(&self, values: &[String]) -> Vec<(&SpecialMember, String)> {
        let (sql, parts) = (&*self.sql, &self.spec.business_key);
        let is_its_key = |member: &SpecialMember| {
            let is_its_part = |((part, column), value): ((&Column, &Col), &String)| match member.value_of(part) {
                Some(own) => {
                    [value.clone(), sql.constant(own, &part.data_type)].map(|it| Key::folded(column, it)).join(" = ")
                }
                None => format!("{value} IS NULL"),
            };
            join(parts.iter().zip(&self.key.columns).zip(values).map(is_its_part), " AND ")
        };
        self.spec.specials().filter(|it| it.is_named_by(parts)).map(|member| (member, is_its_key(member))).collect()
    }

    /// Whether several special members have NULL for their business key, which then does not tell them apart.
    pub fn has_nameless_twins(&self) -> bool {
        self.spec.specials().filter(|member| !member.is_named_by(&self.spec.business_key)).count() > 1
    }

    /// The PARTITION BY that keeps the stored rows of each member, or special member, together.
    pub fn stored_member(&self, alias: &str) -> String {
        let is_real = self.is_not_unknown(alias).filter(|_| self.has_nameless_twins());
        let special =
            is_real.map(|is_real| format!("CASE WHEN {is_real} THEN NULL ELSE {} END", self.row_key.on(alias)));
        join([self.key.member(alias)].into_iter().chain(special), ", ")
    }

    pub fn flag(&self, role: Role) -> Option<&Flag> {
        match role {
            Role::CurrentFlag => self.spec.current_flag(),
            Role::DeletedFlag => self.spec.deleted_flag(),
            Role::InferredFlag => self.spec.inferred.as_ref().map(|inferred| &inferred.flag),
            _ => None,
        }
    }

    pub fn flag_is(&self, role: Role, alias: &str, is_set: bool) -> Option<String> {
        self.flag(role).map(|flag| self.sql.flag_is(&self.at(role, alias), flag, is_set))
    }

    pub fn flag_value(&self, role: Role, is_set: bool) -> Option<String> {
        self.flag(role).map(|flag| self.sql.flag_value(flag, is_set))
    }

    pub fn moment(&self, at: DateTime) -> String {
        self.sql.moment(at, self.spec.grain)
    }

    pub fn first_valid_from(&self) -> Option<String> {
        self.spec.dates()?.first_valid_from.map(|start| self.moment(start))
    }

    /// The dates on which a version may start without its member having changed then.
    pub fn fixed_starts(&self) -> Vec<DateTime> {
        let dates = self.spec.dates();
        let placeholders = dates.and(self.spec.inferred.as_ref()).map(|_| BEGINNING);
        let mut starts: Vec<_> =
            dates.and_then(|dates| dates.first_valid_from).into_iter().chain(placeholders).collect();
        starts.dedup();
        starts
    }

    fn open_end_date(&self) -> Option<String> {
        self.spec.dates()?.open_end.map(|end| self.moment(end))
    }

    pub fn open_end(&self) -> String {
        self.open_end_date().unwrap_or_else(|| self.sql.null(&self.spec.grain.data_type()))
    }

    fn ends_inclusively(&self) -> bool {
        self.spec.dates().is_some_and(|dates| dates.end == End::Inclusive)
    }

    pub fn tick_after(&self, tick: &str) -> String {
        self.sql.add_ticks(tick, 1, self.spec.grain)
    }

    /// The valid-to of a version that gives way at `tick`.
    pub fn valid_to_before(&self, tick: &str) -> String {
        if self.ends_inclusively() { self.sql.add_ticks(tick, -1, self.spec.grain) } else { tick.to_owned() }
    }

    /// As [`Self::valid_to_before`], where NULL means never.
    pub fn valid_to_for(&self, tick: &str) -> String {
        let end = self.valid_to_before(tick);
        self.open_end_date().map_or(end.clone(), |open_end| format!("COALESCE({end}, {open_end})"))
    }

    /// The valid-to of the version, were it to last one tick.
    pub fn valid_to_after_one_tick(&self, alias: &str) -> String {
        let start = self.at(Role::ValidFrom, alias);
        if self.ends_inclusively() { start } else { self.tick_after(&start) }
    }

    pub fn lasts_one_tick(&self, alias: &str) -> String {
        match self.one(Role::ValidTo) {
            Some(end) => format!("{} = {}", end.on(alias), self.valid_to_after_one_tick(alias)),
            None => format!("{alias}.dimgen_next = {}", self.tick_after(&self.at(Role::ValidFrom, alias))),
        }
    }

    /// The first tick after a closed version.
    pub fn end_tick(&self, alias: &str) -> String {
        let end = self.at(Role::ValidTo, alias);
        if self.ends_inclusively() { self.tick_after(&end) } else { end }
    }

    pub fn is_open(&self, alias: &str, is_open: bool) -> Option<String> {
        let end = self.one(Role::ValidTo)?.on(alias);
        Some(match self.open_end_date() {
            Some(open_end) => format!("{end} {} {open_end}", if is_open { "=" } else { "<>" }),
            None => format!("{end} IS {}NULL", if is_open { "" } else { "NOT " }),
        })
    }

    /// What a column says of the row being current, if any does.
    pub fn marked_current(&self, alias: &str, is_current: bool) -> Option<String> {
        self.flag_is(Role::CurrentFlag, alias, is_current).or_else(|| self.is_open(alias, is_current))
    }

    /// The same for an index's filter, which has bare names, with the column that it reads.
    pub fn current_filter(&self) -> Option<(String, &Col)> {
        if let Some((flag, column)) = self.flag(Role::CurrentFlag).zip(self.one(Role::CurrentFlag)) {
            return Some((self.sql.flag_is(&column.stored, flag, true), column));
        }
        let (column, open_end) = (self.one(Role::ValidTo)?, self.spec.dates()?.open_end);
        let is_open =
            open_end.map_or("IS NULL".into(), |end| format!("= {}", self.sql.bare_moment(end, self.spec.grain)));
        Some((format!("{} {is_open}", column.stored), column))
    }

    /// For a row of [`Self::current_rows`]. Without history every row is current.
    pub fn is_current(&self, alias: &str) -> Option<String> {
        self.spec.history.as_ref()?;
        Some(self.marked_current(alias, true).unwrap_or_else(|| format!("{alias}.dimgen_next IS NULL")))
    }

    /// As [`Self::is_current`], but also true of the last version of a member whose delete left a gap.
    /// `versions` holds all of that member's rows.
    pub fn is_latest(&self, alias: &str, versions: Relation) -> Option<Fragment> {
        let Some(order) = self.version_order().filter(|_| self.may_lack_current()) else {
            return self.is_current(alias).map(Fragment::from);
        };
        let is_later = format!("{} AND {} > {}", self.key.same("later", alias), order.on("later"), order.on(alias));
        Some(fragment!["NOT EXISTS (SELECT 1 FROM ", versions, " AS later WHERE ", is_later, ")"])
    }

    /// The two-step load has no current row between its steps, and must find its way on from there.
    pub fn may_lack_current(&self) -> bool {
        self.spec.deletes_leave_gaps() || (self.sql.is_two_step() && self.marked_current("dim", true).is_some())
    }

    /// For a member's latest version.
    pub fn is_deleted(&self, alias: &str) -> Option<String> {
        let is_closed = || self.marked_current(alias, false).filter(|_| self.may_lack_current());
        self.flag_is(Role::DeletedFlag, alias, true).or_else(is_closed)
    }

    /// The conditions that a real, undeleted member's current row meets.
    pub fn is_live(&self, alias: &str) -> Vec<String> {
        let flags = [Role::DeletedFlag, Role::InferredFlag].map(|role| self.flag_is(role, alias, false));
        [self.is_current(alias), self.is_not_unknown(alias)].into_iter().chain(flags).flatten().collect()
    }

    /// Whether the member has no real version yet.
    pub fn is_first(&self, alias: &str) -> String {
        let is_new = format!("{} IS NULL", self.row_key.on(alias));
        join([is_new].into_iter().chain(self.flag_is(Role::InferredFlag, alias, true)), " OR ")
    }

    /// Whether the version has not ended by `tick`.
    pub fn reaches(&self, alias: &str, tick: &str) -> String {
        let Some(valid_to) = self.one(Role::ValidTo).map(|column| column.on(alias)) else {
            return format!("({tick} < {alias}.dimgen_next OR {alias}.dimgen_next IS NULL)");
        };
        let reaches = format!("{tick} {} {valid_to}", if self.ends_inclusively() { "<=" } else { "<" });
        if self.open_end_date().is_some() { reaches } else { format!("({reaches} OR {valid_to} IS NULL)") }
    }

    /// For a row of [`Self::dated_rows`].
    pub fn covers(&self, alias: &str, tick: &str) -> String {
        let start = self.at(Role::ValidFrom, alias);
        match self.one(Role::ValidTo).filter(|_| self.ends_inclusively() && self.open_end_date().is_some()) {
            Some(end) => format!("{tick} BETWEEN {start} AND {}", end.on(alias)),
            None => format!("{tick} >= {start} AND {}", self.reaches(alias, tick)),
        }
    }

    /// Whether `tick` is before the start or the delete of the member's latest version, `dim`.
    /// A version of one tick may be reopened in it; if `reopens_on` is given, only by a load of that date.
    pub fn is_before_latest(&self, tick: &str, reopens_on: Option<&str>) -> Option<String> {
        let start = self.one(Role::ValidFrom)?.on("dim");
        let before_delete = self.is_deleted("dim").filter(|_| self.spec.deletes_leave_gaps()).map(|is_deleted| {
            let is_longer = format!("{} <> {}", self.at(Role::ValidTo, "dim"), self.valid_to_after_one_tick("dim"));
            let stays_closed =
                reopens_on.map_or(is_longer.clone(), |date| format!("({is_longer} OR {start} <> {date})"));
            format!("({is_deleted} AND {} AND {stays_closed})", self.reaches("dim", tick))
        });
        Some(any([format!("{tick} < {start}")].into_iter().chain(before_delete)))
    }

    /// The column that orders a member's versions.
    pub fn version_order(&self) -> Option<&Col> {
        self.one(Role::ValidFrom).or(self.one(Role::Version))
    }

    /// An ORDER BY for the rows of `dim` that puts a member's latest version first.
    pub fn latest_first(&self) -> String {
        let by_flag = || format!("CASE WHEN {} THEN 0 ELSE 1 END ASC", self.is_current("dim").unwrap_or_default());
        self.version_order().map_or_else(by_flag, |order| format!("{} DESC", order.on("dim")))
    }

    /// The columns that place a row of `dim` among its member's versions.
    pub fn neighbours(&self, with_prior: bool) -> Vec<String> {
        let order = self.version_order().unwrap_or(&self.row_key).on("dim");
        let window = format!("({order}) OVER (PARTITION BY {} ORDER BY {order} ASC)", self.stored_member("dim"));
        let prior = with_prior.then(|| format!("LAG{window} AS dimgen_prior"));
        prior.into_iter().chain([format!("LEAD{window} AS dimgen_next")]).collect()
    }

    /// `versions` has the table's columns.
    pub fn with_neighbours(&self, versions: Relation, with_prior: bool) -> Fragment {
        fragment!["(SELECT dim.*, ", self.neighbours(with_prior).join(", "), " FROM ", versions, " AS dim)"]
    }

    /// Whether a row says by itself that it is current.
    pub fn tells_current(&self) -> bool {
        self.spec.history.is_none() || self.marked_current("dim", true).is_some()
    }

    /// The table, in a form that tells which rows are current.
    pub fn current_rows(&self) -> Fragment {
        if self.tells_current() { self.relation().into() } else { self.with_neighbours(self.relation(), false) }
    }

    /// `versions`, in a form that tells when each ends.
    pub fn dated_rows(&self, versions: Relation) -> Fragment {
        if self.has(Role::ValidTo) { versions.into() } else { self.with_neighbours(versions, false) }
    }

    /// The ways in which one version is not another, given each column's value in both.
    pub fn versioned_differences(&self, values_of: impl Fn(&Col) -> [String; 2]) -> Vec<(&Col, String)> {
        let difference = |role: Role, column: &Col| {
            let ([new, old], data_type) = (values_of(column), &column.data_type);
            if role.ignores_null() {
                format!("{} <> {}", self.sql.exact(&new, data_type), self.sql.exact(&old, data_type))
            } else {
                self.sql.differs(&new, &old, data_type)
            }
        };
        let versioned = self.columns.iter().filter(|(role, _)| role.is_versioned());
        versioned.map(|(role, column)| (column, difference(*role, column))).collect()
    }

    pub fn version_differences(&self, new: &str, old: &str) -> Vec<(&Col, String)> {
        self.versioned_differences(|column| [column.on(new), column.on(old)])
    }

    pub fn version_differs(&self, new: &str, old: &str) -> Vec<String> {
        self.version_differences(new, old).into_iter().map(|(_, difference)| difference).collect()
    }

    /// Whether `new` gives a Type 1.5 column of `dim` its first value.
    pub fn becomes_known(&self, new: &str) -> Vec<String> {
        let known = |column: &Col| format!("({} IS NULL AND {} IS NOT NULL)", column.on("dim"), column.on(new));
        self.all(Role::ignores_null).map(known).collect()
    }

    /// `history.hash` of the version whose values are `value_of`.
    pub fn hash(&self, value_of: impl Fn(Role, &Col) -> String) -> String {
        let versioned = self.columns.iter().filter(|(role, _)| role.is_versioned());
        let values: Vec<_> =
            versioned.map(|(role, column)| (value_of(*role, column), column.data_type.clone())).collect();
        self.sql.hash(&values, None)
    }
}

/// Users' columns choose their names first, then the work columns that go with them.
fn name_columns(spec: &Dimension, sql: &Sql) -> Vec<(Role, Col)> {
    let fields = spec.fields();
    let mut namer = Namer::new(sql);
    let named: Vec<Names> = fields.iter().map(|field| Names::new(&mut namer, field.name, &field.data_type)).collect();
    let marked = spec.attributes.iter().filter(|attribute| !attribute.markers.is_empty());
    let marked: HashSet<_> = marked.map(|attribute| attribute.column.name.as_str()).collect();
    let mut followers: HashMap<Role, Col> = HashMap::new();
    let mut columns = Vec::new();
    // Backwards, since `previous` and its like come after the column that they follow.
    for (Field { role, column, .. }, mut names) in fields.iter().zip(named).rev() {
        names.old = namer.free(&format!("old_{}", names.label));
        if role.is_attribute() {
            [names.first, names.last, names.run] =
                ["first", "last", "run"].map(|what| namer.free(&format!("{what}_of_{}", names.label)));
            names.previous = followers.remove(&Role::Type2Previous).or(followers.remove(&Role::Type3Previous));
            names.current = followers.remove(&Role::Type6);
            names.changed_at = followers.remove(&Role::Type3ChangedAt);
        }
        if column.is_some_and(|column| column.name == names.label) {
            names.description = column.and_then(|column| column.description.clone());
        }
        names.ignores_case = *role == Role::BusinessKey
            && spec.key_match == KeyMatch::IgnoreCase
            && matches!(names.data_type, DataType::String(_));
        names.is_nullable = *role == Role::BusinessKey && column.is_some_and(|column| column.nullable);
        if role.is_attribute() && marked.contains(names.label.as_str()) {
            names.is_stated = Some(namer.free(&format!("has_{}", names.label)));
        }
        names.collation = sql.collation(&spec.name).filter(|_| names.ignores_case);
        let column = Col::from(names);
        followers.insert(*role, column.clone());
        columns.push((*role, column));
    }
    columns.reverse();
    columns
}
