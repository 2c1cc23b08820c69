//! A snapshot, its rows as a timeline, and the dimension over that.

use minijinja::context;

use super::guards::guard_macro;
use super::spec_files::{Done, Model, SpecFiles};
use crate::dialect::marks;
use crate::emit::dbt::expression::{self, reference};
use crate::emit::dbt::project::Runs;
use crate::emit::dbt::properties;
use crate::emit::dbt::yaml::{self, Yaml};
use crate::lower::dbt::snapshot::Snapshot;
use crate::sql::layout;

impl SpecFiles<'_> {
    pub(super) fn over_snapshot(&mut self, snapshot: &Snapshot) -> Done {
        self.snapshot(snapshot)?;
        let (load, node) = (self.load, self.context.node(&snapshot.name)?);
        let about = format!("The states in {}, each from its change date. dbt_valid_from orders the runs.", node.name);
        let timeline = self.query().alone(&snapshot.timeline)?;
        self.add_model(Model::new("intermediate", &self.node.timeline(), "ephemeral", about), &timeline)?;

        let mut query = self.query();
        let mut rows = query.read(load, &snapshot.model)?;
        rows.select += &self.special_members(None)?;
        let check = Some(expression::call(&snapshot.check_rebuild, &[expression::text(&node.name)]));
        let model =
            Model { lines: load.rules.clone(), check, ..Model::new("marts", self.node, "table", String::new()) };
        self.add_model(model, &query.finish(&[], rows))
    }

    fn snapshot(&mut self, snapshot: &Snapshot) -> Done {
        let (context, settings) = (self.context, &self.context.sql.settings.dbt);
        let node = context.node(&snapshot.name)?;
        let staging = reference(&self.node.staging(context.sql).name);
        let mut query = self.query();
        query.read_as(&snapshot.name, marks::printed("states"));
        query.source_as = Some(marks::printed("dimgen_rows(staging)"));
        // SQL Server's adapter hashes a key as varchar, in which two keys beyond its code page can be equal.
        let key = &snapshot.unique_key;
        let for_sql_server = format!("CONVERT(char(64), HASHBYTES('SHA2_256', {key}), 2)");
        let varying_key = (snapshot.has_text_key && settings.runs_on("sqlserver"))
            .then(|| format!("\"{for_sql_server}\" if target.type == 'sqlserver' else '{key}'"));

        let shared = context! {
            node => node.name.as_str(),
            existing_project => settings.existing_project,
            guard => guard_macro(self.node),
        };
        let values = context! {
            header => self.header(&[])?,
            has_config => settings.snapshot_blocks,
            place => node.place(&settings.snapshot_schema, str::to_owned),
            unique_key => varying_key.clone().unwrap_or_else(|| expression::text(key)),
            check_list => marks::list(&snapshot.check_columns),
            staging,
            states => expression::call(&snapshot.recorded, &["staging".into()]),
            query => layout::verbatim(query.alone(&snapshot.states)?.trim_end()),
            ..shared.clone()
        };
        let path = format!("snapshots/dimgen/{}", node.name);
        let block = context.render("dbt/snapshot.sql", values)?;
        self.output.add_sql(format!("{path}.sql"), &block, Runs::Snapshot(node.name.clone()));

        let tags = properties::own_config(&self.load.options, &["tags"]);
        if settings.snapshot_blocks && tags.is_empty() {
            return Ok(());
        }
        let unique_key =
            varying_key.map_or(Yaml::text(key), |it| Yaml::Scalar(yaml::quoted(&format!("{{{{ {it} }}}}"))));
        let keys = [("unique_key".into(), unique_key), ("check_cols".into(), Yaml::texts(&snapshot.check_columns))];
        let config = keys.into_iter().filter(|_| !settings.snapshot_blocks).chain(tags);
        let about = format!("Each state that a member of {} has had.", self.node.table);
        let values = context! {
            about => Yaml::map([("description", Some(Yaml::text(&about)))]).lines(4),
            has_config => !settings.snapshot_blocks,
            place => node.place(&settings.snapshot_schema, yaml::scalar),
            config => Yaml::Map(config.collect()).lines(6),
            ..shared
        };
        self.output.add_yaml(format!("{path}.yml"), &context.render("dbt/snapshot_properties.yml", values)?);
        Ok(())
    }
}
