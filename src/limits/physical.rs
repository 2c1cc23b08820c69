//! What a `physical` block asks for that one dialect cannot build.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::dialect::data::Partitions;
use crate::model::{Column, Constant, DataType, Design, FlagValues, Physical, Role, TableName, Upstream, Varchar};
use crate::plan::column::Col;
use crate::plan::definition::Definition;
use crate::plan::fact_table::FactTable;
use crate::plan::layout::{MOST_CLUSTERED, can_cluster};
use crate::plan::loss::Loss;
use crate::plan::table::Table;
use crate::plan::{dimension, fact, varchar};
use crate::sql::Sql;
use crate::yaml::Origin;
use crate::{Diagnostic, Project};

pub(super) fn check(project: &Project, sql: &Arc<Sql>) -> Vec<Diagnostic> {
    let of_dimensions = project.dimensions.iter().map(|spec| Limits::new(sql, &spec.physical, &spec.origin));
    let of_facts = project.facts.iter().map(|spec| Limits::new(sql, &spec.physical, &spec.origin));
    let mut specs: Vec<_> = of_dimensions.chain(of_facts).collect();
    specs.iter_mut().for_each(Limits::keys);
    if specs.iter().all(|it| it.found.is_empty()) && specs.iter().any(|it| !it.design.asked.is_empty()) {
        check_tables(project, sql, &mut specs);
    }
    specs.into_iter().flat_map(|limits| limits.found).collect()
}

/// `specs` are the dimensions' and then the facts'.
fn check_tables(project: &Project, sql: &Arc<Sql>, specs: &mut [Limits]) {
    let (mut definitions, mut each) = (Vec::new(), specs.iter_mut());
    for (spec, limits) in project.dimensions.iter().zip(&mut each) {
        let table = Table::new(spec, &project.dimensions, sql);
        limits.dimension(&table);
        definitions.push(dimension::tables::definitions(&table));
    }
    for (spec, limits) in project.facts.iter().zip(each) {
        let table = FactTable::new(spec, &project.dimensions, sql);
        limits.fact(&table);
        definitions.push(fact::tables::definitions(&table));
    }
    let keyed = definitions.iter().flatten().filter(|table| table.primary_key.is_some());
    let keyed: HashSet<_> = keyed.map(|table| &table.table).collect();
    let mut uses = HashMap::new();
    for table in definitions.iter().flatten() {
        let indexes = table.indexes.iter().map(|index| name_in_scope(sql, table, &index.label));
        indexes.chain([sql.identity(&table.table)]).for_each(|name| *uses.entry(name).or_insert(0) += 1);
    }
    for (tables, limits) in definitions.iter().zip(specs) {
        for table in tables.iter().filter(|table| table.stamp.is_some()) {
            limits.indexes(table, &uses);
            limits.foreign_keys(table, &keyed);
            limits.storage(table);
        }
    }
}

/// Equal for two indexes that the engine would take for one.
fn name_in_scope(sql: &Sql, table: &Definition, index: &str) -> String {
    let own = format!("{}\n{index}", table.table.table);
    let name = if sql.physical().index_names_in_schema { index.to_owned() } else { own };
    sql.identity(&TableName { table: name, ..table.table.clone() })
}

struct Limits<'a> {
    sql: &'a Sql,
    physical: &'a Physical,
    design: &'a Design,
    origin: &'a Origin,
    found: Vec<Diagnostic>,
}

impl<'a> Limits<'a> {
    fn new(sql: &'a Sql, physical: &'a Physical, origin: &'a Origin) -> Self {
        Self { sql, physical, design: physical.in_dialect(sql.dialect), origin, found: Vec::new() }
    }

    fn error(&mut self, key: &str, code: &'static str, message: String, help: &str) {
        let own = ["physical", self.sql.dialect.name(), key];
        let path: &[&str] = if self.physical.shared.asked.contains(key) { &["physical", key] } else { &own };
        self.found.push(self.origin.error(path, code, message).help(help));
    }

    fn refuse_if(&mut self, is_refused: bool, key: &str, what: &str, help: &str) {
        if is_refused {
            self.error(key, "unsupported", format!("{} cannot carry out {what}", self.sql.dialect), help);
        }
    }

    fn keys(&mut self) {
        let (sql, design) = (self.sql, self.design);
        for key in design.asked.iter().filter(|key| !sql.physical().keys.iter().any(|known| known == *key)) {
            let help = format!("move it into the block of each dialect that is to have it: `DIALECT: {{{key}: ...}}`");
            self.refuse_if(true, key, &format!("`physical.{key}`"), &help);
        }
        let is_refused = !design.callers.is_empty() && sql.physical().grants_only_reading;
        self.refuse_if(is_refused, "grants", "`grants.execute`", "keep only `select` for this dialect");
        for reader in design.readers.iter().filter(|it| sql.physical().roles_are_text && !it.contains(':')) {
            let help = "say what it is, as in `group:analysts@example.com`";
            self.refuse_if(true, "grants", &format!("a grant to `{reader}`"), help);
        }
        let scheme = design.partition_by.iter().flat_map(|it| &it.scheme).map(|name| ("partition_by", name));
        let names = (design.indexes.iter().flat_map(|index| &index.name).map(|name| ("indexes", name)))
            .chain(design.callers.iter().chain(&design.readers).map(|name| ("grants", name)))
            .chain(design.filegroup.iter().map(|name| ("filegroup", name)))
            .chain(design.tablespace.iter().map(|name| ("tablespace", name)));
        for (key, refusal) in names.chain(scheme).filter_map(|(key, name)| Some((key, sql.refusal(name)?))) {
            self.error(key, "invalid_name", refusal, "choose another name");
        }
    }

    fn dimension(&mut self, table: &Table) {
        let spec = &table.spec;
        let named = table.looked_up.iter().flat_map(|it| [&it.spec.name].into_iter().chain(it.spec.key_store()));
        self.owner(
            &spec.source.relation,
            named.chain([&spec.name]).chain(spec.key_store()).chain(&spec.operations.log),
        );
        self.current_only(table.current_filter().is_some());

        let mut values: Vec<_> = spec.defined_columns().filter_map(default).collect();
        for member in spec.specials() {
            let stated = member.values.iter().filter_map(|(name, value)| Some((name, &value.as_ref()?.0)));
            values.extend(stated.chain([(&table.row_key.label, &member.key.0)]));
        }
        for flag in [Role::CurrentFlag, Role::DeletedFlag, Role::InferredFlag].iter().filter_map(|it| table.flag(*it)) {
            if let FlagValues::Text { yes, no } = &flag.values {
                values.extend([(&flag.name, yes), (&flag.name, no)]);
            }
        }
        self.varchar(&varchar::of_dimension(table), &values);
        self.partition_values(&Loss::Emptiness.in_dimension(table), &values);
    }

    fn fact(&mut self, fact: &FactTable) {
        let specs = fact.joins.iter().map(|join| &join.table.spec);
        let named = specs.flat_map(|it| [&it.name].into_iter().chain(it.key_store()));
        self.owner(&fact.spec.source, named.chain([&fact.spec.name]).chain(&fact.spec.operations.log));
        self.current_only(false);
        let values: Vec<_> = fact.spec.columns.iter().filter_map(default).collect();
        self.varchar(&varchar::of_fact(fact), &values);
        self.partition_values(&Loss::Emptiness.in_fact(fact), &values);
    }

    /// A caller could put a temporary table in the place of one that has no schema.
    fn owner<'t>(&mut self, source: &'t Upstream, tables: impl Iterator<Item = &'t TableName>) {
        let source = if let Upstream::Table(table) = source { Some(table) } else { None };
        if let Some(bare) = tables.chain(source).find(|table| table.schema.is_none()) {
            let is_refused = self.design.runs_as_owner && self.sql.physical().fixes_search_path;
            self.refuse_if(is_refused, "run_as", &format!("`run_as: owner` with `{bare}`"), "name that table's schema");
        }
    }

    fn current_only(&mut self, has_mark: bool) {
        if !has_mark && self.design.indexes.iter().any(|index| index.current_only) {
            let message = "`current_only` needs a current flag or a valid-to".to_owned();
            self.error("indexes", "conflict", message, "leave it out");
        }
    }

    /// `values` are those that the spec gives its columns. No guard reads them.
    fn varchar(&mut self, columns: &[&Col], values: &[(&String, &String)]) {
        let chosen: HashSet<_> = columns.iter().map(|column| column.label.to_lowercase()).collect();
        let listed = if let Varchar::Listed(names) = &self.design.varchar { names.as_slice() } else { &[] };
        for name in listed.iter().filter(|name| !chosen.contains(*name)) {
            let help = "list only strings: key parts, `columns`, flags, hashes and the surrogate key";
            self.error("varchar", "conflict", format!("`{name}` cannot be chosen as a `varchar`"), help);
        }
        for (name, value) in values.iter().filter(|(name, _)| chosen.contains(&name.to_lowercase())) {
            let what = format!("`varchar` for `{name}`, whose value `{value}` some code pages lack");
            self.refuse_if(!value.is_ascii(), "varchar", &what, "list the other columns under `varchar`");
        }
    }

    fn partition_values(&mut self, at_risk: &HashSet<&str>, values: &[(&String, &String)]) {
        for (name, value) in values.iter().filter(|(name, _)| at_risk.contains(name.as_str())) {
            let what = format!("partitions by `{name}`, whose empty value they would store as NULL");
            self.refuse_if(value.is_empty(), "partition_by", &what, "give it another value, or use `cluster_by`");
        }
    }

    fn indexes(&mut self, table: &Definition, uses: &HashMap<String, usize>) {
        let sql = self.sql;
        let unfit: HashMap<_, _> =
            table.columns.iter().filter(|it| !sql.can_index(&it.data_type)).map(|it| (&it.name, &it.label)).collect();
        let partitioned_by = table.storage.partitioning.as_ref().map_or(&[][..], |it| &it.columns);
        for index in table.indexes.iter().filter(|index| index.is_further) {
            let name = &index.label;
            if uses.get(&name_in_scope(sql, table, name)) > Some(&1) {
                let message = format!("`{name}` names an index and something else");
                self.error("indexes", "name_collision", message, "give the index a `name` of its own");
            }
            if let Some(column) = index.keyed.iter().find_map(|column| unfit.get(column)) {
                let what = format!("an index on `{column}`, which has no length");
                self.refuse_if(true, "indexes", &what, "give it one, as in `string(100)`, or move it to `include`");
            }
            let is_too_wide = sql.limits().index_columns.is_some_and(|most| index.size.columns > most);
            self.refuse_if(is_too_wide, "indexes", &format!("`{name}`, which has too many columns"), "keep fewer");
            let spans = index.unique && !partitioned_by.iter().all(|column| index.keyed.contains(column));
            let help = "add the columns of `partition_by` to it";
            self.refuse_if(spans, "indexes", &format!("`{name}`, which is unique across partitions"), help);
        }
    }

    fn foreign_keys(&mut self, table: &Definition, keyed: &HashSet<&TableName>) {
        let catalog = |table: &TableName| table.catalog.as_ref().map(|name| name.to_lowercase());
        for dimension in table.foreign_keys.iter().map(|key| &key.dimension) {
            let what = format!("a foreign key to `{dimension}`, which has no primary key");
            let help = "shorten its key, or partition it by that";
            self.refuse_if(!keyed.contains(dimension), "foreign_keys", &what, help);
            let what = format!("a foreign key to `{dimension}`, which is in another catalog");
            self.refuse_if(catalog(dimension) != catalog(&table.table), "foreign_keys", &what, "leave them out");
        }
    }

    fn storage(&mut self, table: &Definition) {
        let (sql, design) = (self.sql, self.design);
        let is_computed = design.columnstore && !table.computed.is_empty();
        let help = "its key's index is on a computed column; use `compression: page`";
        self.refuse_if(is_computed, "columnstore", "`columnstore` with `key_match: ignore_case`", help);
        let is_clustered = !design.cluster_by.is_empty();
        self.refuse_if(is_clustered && sql.is_iceberg(), "cluster_by", "`cluster_by` on Iceberg", "use `partition_by`");
        let is_too_wide = design.cluster_by.len() > MOST_CLUSTERED;
        self.refuse_if(is_too_wide, "cluster_by", &format!("more than {MOST_CLUSTERED} columns here"), "keep fewer");
        let column = |label: &String| table.columns.iter().find(|it| it.label.to_lowercase() == label.to_lowercase());
        for unfit in design.cluster_by.iter().filter_map(column).filter(|it| !can_cluster(sql, &it.data_type)) {
            let what = format!("clustering by `{}`, which is a {}", unfit.label, unfit.data_type);
            self.refuse_if(true, "cluster_by", &what, "leave that column out");
        }

        let Some(by) = design.partition_by.as_ref().filter(|it| !it.columns.is_empty()) else { return };
        let (has_several, key) = (by.columns.len() > 1, "partition_by");
        match sql.physical().partitions {
            Some(Partitions::Scheme) => {
                let help = "write `partition_by: {columns: COLUMN, scheme: NAME}`, and make that scheme first";
                self.refuse_if(
                    has_several || by.scheme.is_none(),
                    key,
                    "partitions without a scheme, or by several columns",
                    help,
                );
            }
            Some(Partitions::Tables) => {
                self.refuse_if(has_several && by.is_list, key, "a list of several columns", "use `method: range`");
                let help = "set them on each partition";
                self.refuse_if(!design.properties.is_empty(), "properties", "`properties` with partitions", help);
            }
            Some(Partitions::Periods) => {
                let is_moment =
                    |it: &DataType| matches!(it, DataType::Date | DataType::Timestamp | DataType::TimestampTz);
                let fits = !has_several && by.columns.iter().filter_map(column).all(|it| is_moment(&it.data_type));
                self.refuse_if(!fits, key, "partitions by anything but one date or time", "use `cluster_by`");
            }
            Some(Partitions::Values) | None => {}
        }
    }
}

fn default(column: &Column) -> Option<(&String, &String)> {
    column.default.as_ref().map(|Constant(text)| (&column.name, text))
}
