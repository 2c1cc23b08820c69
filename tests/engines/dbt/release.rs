//! A snapshot and incremental models that the first release's project built, carried on by today's.

use super::project::Dbt;
use crate::common::release::{self, Load, Nights};
use crate::harness::{Outcome, Target};
use crate::scenarios::release::{
    as_recorded, create_staging, each_night_matters, released_files, same_state, specs, stage, state,
};

/// After the first night on the release's project, each night must leave what that project leaves.
pub fn carried_on(target: Target) -> Outcome {
    let nights = release::nights();
    // The snapshot itself holds times from the clock. Its dimension is built from it each night.
    let beside = |load: &Load| match load.table.as_str() {
        "dw.dim_store" => vec!["dw.dim_store_keys".into()],
        _ => load.side_tables.clone(),
    };
    let (mut dbt, mut released) = (on_the_release(target, &nights)?, Vec::new());
    for night in 0..nights.dates.len() {
        build(&mut dbt, &nights, night)?;
        released.push(state(&mut dbt.warehouse, &nights, beside)?);
    }
    each_night_matters(&released)?;
    as_recorded(&mut dbt.warehouse, &nights)?;

    let mut dbt = on_the_release(target, &nights)?;
    build(&mut dbt, &nights, 0)?;
    dbt.generate(&specs(&nights), &[])?;
    for (night, expected) in released.iter().enumerate() {
        build(&mut dbt, &nights, night)?;
        same_state(&mut dbt.warehouse, expected).map_err(|failure| failure.during(&nights.dates[night]))?;
    }
    dbt.succeed("test", nights.dates.last().unwrap())
}

fn on_the_release(target: Target, nights: &Nights) -> Outcome<Dbt> {
    let mut dbt = Dbt::new(target)?;
    create_staging(&mut dbt.warehouse, nights)?;
    dbt.replace_project(released_files(&dbt.warehouse, "dbt"))?;
    Ok(dbt)
}

fn build(dbt: &mut Dbt, nights: &Nights, night: usize) -> Outcome {
    stage(&mut dbt.warehouse, nights, night)?;
    dbt.succeed("build --exclude-resource-type test", &nights.dates[night])
}
