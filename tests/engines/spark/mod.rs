//! Spark 4 with Delta.

pub mod faults;
pub mod numbering;

use crate::common::case;
use crate::harness::Target::{Spark, SparkUntuned};
use crate::harness::cases;
use crate::scenarios::{keys, races, shared_scenarios, stamps};

/// A case takes Spark from ten seconds to minutes, so the usual run has a few of each folder.
const CASES: &str = "core/facts-find,core/load-dated-too-early,core/types-side-by-side,edges/two-time-zones,\
    feeds/several-changes,feeds/late-skipped,modelling/delete-and-return,modelling/key-store,cdc/older-position,\
    warehouse/audit-columns,warehouse/fact-replaced-by-day,operations/bad-night,operations/member-erased,\
    operations/too-many,operations/undo-waits";

shared_scenarios!(Spark);

engine_tests! {
    log_has_a_row_for_each_load => crate::scenarios::log::has_a_row_for_each_load(Spark);
    preview_lists_every_fault => crate::scenarios::preview::lists_every_fault(Spark);
    load_all_shares_the_clock => crate::facts::nightly::shares_the_clock_and_stops_at_a_fault(Spark);
    differential => crate::differential::agrees_with_the_model(Spark, [0, 20]);
    cases => cases::run_all(Spark, &case::selected_or(if cases::is_thorough() { "" } else { CASES }));
    migrations => crate::scenarios::migrations::run_all(Spark, "first-timestamp,hash-recomputed,ends-become-exclusive");
    recipe_for_delta => crate::scenarios::recipes::logs::delta_change_data_feed();
    release_is_carried_on => crate::scenarios::release::carried_on_to_the_recorded_rows(Spark);
    selftest_passes => crate::scenarios::selftest::passes(Spark, "core/null-in-key");
    stamp_of_a_changed_spec => stamps::a_changed_spec_needs_a_migration(Spark);
    stamp_of_a_dropped_table => stamps::a_dropped_table_is_made_anew(Spark);
    stamping_by_a_deploy => stamps::a_table_without_a_stamp_must_fit(Spark, 1);
    failure_after_the_side_tables => faults::failure_after_the_side_tables();
    failure_during_an_undo => faults::failure_during_an_undo();
    source_changes_under_a_script => crate::scenarios::surroundings::source_changes_under_a_script(Spark, &["MERGE INTO dw.dim_customer"]);
    two_loads_at_once => races::one_fails_cleanly(SparkUntuned, "DELTA_CONCURRENT");
    guards_on_default_settings => faults::guards_on_default_settings();
    keys_are_numbered_in_ranges => numbering::in_ranges(Spark);
    partitions_refuse_an_empty_string => crate::scenarios::migrations::an_empty_string_stays_out_of_a_partition(Spark);
    hidden_values_are_refused => faults::hidden_values_are_refused();
    identity_keys => keys::numbered_by(Spark, "identity");
    two_step => cases::run_named(Spark, Some(faults::TWO_STEP), &["core/duplicate-rows"]);
    two_steps_read_one_clock => faults::two_steps_read_one_clock(Spark);
    two_step_fails_between_its_steps => faults::failure_between_two_steps();
}
