//! Where the templates of earlier releases went.

/// Each released path, and the template that has its SQL now.
const MOVED: &[(&str, &str)] = &[
    ("dbt/common_macros.jinja", "dbt/macros/common.jinja"),
    ("dbt/key_store.sql", "dbt/queries/key_store.sql"),
    ("dbt/rows.sql", "dbt/queries/rows.sql"),
    ("dbt/schema_name_macro.jinja", "dbt/macros/generate_schema_name.jinja"),
    ("dbt/snapshot.yml", "dbt/snapshot_properties.yml"),
    ("dbt/snapshot_block.sql", "dbt/snapshot.sql"),
    ("dbt/snapshot_judged.sql", "dbt/hooks.sql"),
    ("dbt/snapshot_model.sql", "dbt/queries/dimension_rows.sql"),
    ("dbt/snapshot_plain.sql", "dbt/queries/recorded_states.sql"),
    ("dbt/snapshot_planned.sql", "dbt/queries/planned.sql"),
    ("dbt/snapshot_states.sql", "dbt/queries/next_states.sql"),
    ("dbt/snapshot_timeline.sql", "dbt/queries/recorded_states.sql"),
    ("dbt/table_macros.sql", "dbt/hooks.sql"),
    ("dbt/warnings.sql", "queries/warnings.sql"),
    ("facts/changes.sql", "queries/fact_changes.sql"),
    ("facts/checks.sql", "queries/fact_checks.sql"),
    ("facts/lookup.sql", "queries/fact_lookup.sql"),
    ("facts/placeholders.sql", "queries/placeholders.sql"),
    ("files/checks.sql", "queries/checks.sql"),
    ("stages/compare.sql", "queries/compare.sql"),
    ("stages/events.sql", "queries/events.sql"),
    ("stages/found_keys.sql", "queries/found_keys.sql"),
    ("stages/gone.sql", "queries/returned.sql"),
    ("stages/guards.sql", "queries/guards.sql"),
    ("stages/late.sql", "queries/common.sql"),
    ("stages/lineage.sql", "queries/lineage.sql"),
    ("stages/new_keys.sql", "queries/new_keys.sql"),
    ("stages/replay.sql", "queries/replay.sql"),
    ("stages/report.sql", "queries/report.sql"),
    ("stages/sightings.sql", "queries/rows_to_keep.sql"),
    ("stages/skipped.sql", "queries/skipped.sql"),
    ("stages/source.sql", "queries/source.sql"),
    ("stages/stored.sql", "queries/stored.sql"),
    ("stages/timeline.sql", "queries/timeline.sql"),
    ("stages/versions.sql", "queries/versions.sql"),
];

pub(super) fn successor(path: &str) -> Option<&'static str> {
    MOVED.iter().find(|(old, _)| *old == path).map(|(_, new)| *new)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_successor_exists_and_no_predecessor_does() {
        let exists = |path| std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("templates").join(path).exists();
        for (old, new) in super::MOVED {
            assert!(!exists(old) && exists(new), "{old}");
        }
    }
}
