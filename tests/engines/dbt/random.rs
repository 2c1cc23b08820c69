//! Random specs and histories as cases, with the rows that the reference model ends with.

use serde_json::json;

use crate::common::case::{Case, Load};
use crate::random::features::CLOCKS;
use crate::random::model::Model;
use crate::random::scenario::{Kind, Scenario};
use crate::random::spec::Spec;
use crate::random::{members, seeds};

/// The cases of the `usual` seeds, or of those in `DIMGEN_SEEDS`. Below 10, every other seed gives a spec that is a
/// snapshot. From there on they have the keys for warehouses and change feeds.
pub fn cases(usual: impl IntoIterator<Item = u64>) -> Vec<Case> {
    seeds(usual).into_iter().map(case).collect()
}

fn is_snapshot(spec: &Spec) -> bool {
    spec.has_dates() && !spec.is_feed() && spec.yaml["inferred"].is_null()
}

fn case(seed: u64) -> Case {
    let mut drawn = (seed * 100..).map(|seed| Scenario::draw(seed, members(30), 4));
    let is_wanted = |scenario: &Scenario| seed >= 10 || is_snapshot(&scenario.spec) == seed.is_multiple_of(2);
    let mut scenario = drawn.find(is_wanted).unwrap();
    let spec = &mut scenario.spec;
    if spec.yaml["surrogate_key"] != false && (spec.engine_numbers_keys() || is_snapshot(spec)) {
        spec.yaml["surrogate_key"]["strategy"] = json!(if is_snapshot(spec) { "hash" } else { "max_plus_one" });
    }
    // A store that is only read would have to come from somewhere, and dbt loads facts and their dimension together.
    if let Some(durable_key) = spec.yaml.get_mut("durable_key").and_then(|key| key.as_object_mut()) {
        durable_key.remove("read_only");
    }
    spec.fact = None;

    let (mut case, mut model) = (spec.case(), Model::new(spec));
    let infers = spec.yaml["lookups"]["other_key"]["missing"] == "infer";
    for step in scenario.steps.iter().filter(|step| !matches!(step.kind, Kind::Facts | Kind::Splice)) {
        let fails = model.apply(step).err().map(String::from);
        // In dbt the placeholders of a refused load can stay.
        if infers && fails.is_some() {
            continue;
        }
        let load = Load { at: Some(step.at.clone()), run_id: model.run_id(step.kind), fails, ..Load::default() };
        case.loads.push(match step.kind {
            Kind::Other => Load { other_rows: Some(step.source()), ..load },
            _ => Load { rows: Some(step.source()), rerun: Some(seed < 10), ..load },
        });
    }
    case.expect = case.without_unknown_member(model.table()).unwrap().without(&CLOCKS);
    case.name = format!("seed {seed}, which is seed {} of the differential tests", scenario.seed);
    case
}
