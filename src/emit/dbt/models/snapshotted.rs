//! A snapshot, the rows that it sees, and the dimension over it.

use minijinja::context;

use super::guards::guard_macro;
use super::spec_files::{Done, Model, SpecFiles};
use crate::dialect::marks;
use crate::emit::dbt::catalog::Node;
use crate::emit::dbt::project::Runs;
use crate::emit::dbt::properties;
use crate::lower::dbt::snapshot::Snapshot;

impl SpecFiles<'_> {
    pub(super) fn over_snapshot(&mut self, snapshot: &Snapshot) -> Done {
        let (context, load) = (self.context, self.load);
        let node = context.node(&snapshot.name)?;
        let states = Node { name: format!("int_dimgen__{}", self.node.name), table: node.table.clone() };
        let mut query = self.query_of(&snapshot.name);
        query.is_bare = true;
        let model =
            Model::new("intermediate", &states, "ephemeral", format!("The rows that {} sees in this run.", node.table));
        self.add_model(Model { existing: Some(node), ..model }, &query.alone(&snapshot.states)?)?;

        let values = context! {
            node => node.name.as_str(),
            states => states.name,
            unique_key => snapshot.unique_key.as_str(),
            existing_project => context.sql.settings.dbt.existing_project,
        };
        let about = format!("Each state that a member of {} has had.", self.node.table);
        if context.sql.settings.dbt.snapshot_blocks {
            let check_list = marks::list(&snapshot.check_columns);
            let values = context! {
                header => self.header(&[about])?,
                place => node.place(str::to_owned),
                check_list,
                guard => guard_macro(self.node),
                ..values
            };
            let text = context.render("dbt/snapshot_block.sql", values)?;
            self.output.add_sql(
                format!("snapshots/dimgen/{}.sql", node.name),
                &text,
                Runs::Snapshot(node.name.clone()),
            );
        } else {
            let values = context! {
                description => properties::scalar(&about),
                place => node.place(properties::scalar),
                check_columns => snapshot.check_columns.iter().map(|name| properties::scalar(name)).collect::<Vec<_>>(),
                unique_key => properties::scalar(&snapshot.unique_key),
                hook => format!("\"{{{{ {}() }}}}\"", guard_macro(self.node)),
                ..values
            };
            self.output
                .add_yaml(format!("snapshots/dimgen/{}.yml", node.name), &context.render("dbt/snapshot.yml", values)?);
        }

        let mut query = self.query();
        let mut rows = query.read(load, &snapshot.model)?;
        rows.select += &self.unknown_member(None)?;
        let query = query.finish(&[], rows);
        self.add_model(
            Model { lines: load.rules.clone(), ..Model::new("marts", self.node, "table", String::new()) },
            &query,
        )
    }
}
