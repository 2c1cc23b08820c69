//! Bugs planted in the templates, to show that the differential tests can fail.

use std::ops::Range;
use std::path::Path;

use dimgen::Project;

use super::{draw, run, sources};
use crate::harness::{Outcome, Target, check_all};
use crate::random::spec::Spec;

pub struct Bug {
    effect: &'static str,
    path: &'static str,
    right: &'static str,
    wrong: &'static str,
}

const BUGS: &[Bug] = &[
    Bug {
        effect: "a new version takes the source's Type 0 value",
        path: "templates/queries/compare.sql",
        right: "THEN src.{{ c }} ELSE dim.{{ c.stored }} END",
        wrong: "THEN src.{{ c }} ELSE src.{{ c }} END",
    },
    Bug {
        effect: "a NULL erases a known Type 1.5 value",
        path: "templates/queries/compare.sql",
        right: "COALESCE(src.{{ c }}, dim.{{ c.stored }})",
        wrong: "src.{{ c }}",
    },
    Bug {
        effect: "the first row of a tick stands for all",
        path: "templates/queries/events.sql",
        right: "ORDER BY {{ rows.latest_first }}",
        wrong: "ORDER BY {{ rows.latest_first | replace(' DESC', '') }}",
    },
    Bug {
        effect: "late rows are dropped without a word",
        path: "templates/queries/events.sql",
        right: "{{ common.action(actions) }}",
        wrong: "{{ common.action(actions) | replace('late', 'replay') }}",
    },
    Bug {
        effect: "Type 1 takes the batch's first value",
        path: "templates/queries/versions.sql",
        right: "' ORDER BY step DESC' ~",
        wrong: "' ORDER BY step' ~",
    },
    Bug {
        effect: "a version deleted in its first tick is empty",
        path: "templates/queries/versions.sql",
        right: "THEN {{ tick_after('start_tick') }}",
        wrong: "THEN start_tick",
    },
    Bug {
        effect: "a second delete moves the end",
        path: "templates/queries/versions.sql",
        right: " AND (step = 1 OR was_delete = 0)",
        wrong: "",
    },
    Bug {
        effect: "splice forgets a stored start",
        path: "templates/queries/replay.sql",
        right: "THEN 0 ELSE 1 END AS must_start",
        wrong: "THEN 0 ELSE 0 END AS must_start",
    },
    Bug {
        effect: "the side table keeps the last arrival, not the latest row",
        path: "templates/queries/rows_to_keep.sql",
        right: "{{ is_not_earlier }}",
        wrong: "chg.tick = chg.tick",
    },
    Bug {
        effect: "switching splice on copies nothing",
        path: "templates/queries/rows_to_keep.sql",
        right: "{% for copy in copies %}",
        wrong: "{% for copy in [] %}",
    },
    Bug {
        effect: "previous comes from the version after",
        path: "templates/queries/lineage.sql",
        right: "LAG(",
        wrong: "LEAD(",
    },
    Bug {
        effect: "rekey corrects nothing",
        path: "templates/queries/fact_changes.sql",
        right: "WHERE {{ needs_rekey }}",
        wrong: "WHERE 1 = 0 AND {{ needs_rekey }}",
    },
];

impl Bug {
    /// The template with the bug in it, as an override.
    pub fn template(&self) -> (&'static str, String) {
        let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(self.path)).unwrap();
        assert!(text.contains(self.right), "{} no longer has `{}`: plant the bug anew", self.path, self.right);
        (self.path, text.replace(self.right, self.wrong))
    }

    fn reaches(&self, spec: &Spec, target: Target) -> bool {
        let generate = |bug| Project::from_sources(&sources(spec, bug)).unwrap().generate(target.dialect()).unwrap();
        generate(Some(self)) != generate(None)
    }
}

/// Each bug must give a wrong answer for one of `seeds`, on which the real templates give none.
pub fn are_caught(target: Target, seeds: Range<u64>) -> Outcome {
    let scenarios: Vec<_> = seeds.map(|seed| draw(target, seed)).collect();
    let is_caught = |bug: &Bug| {
        for scenario in scenarios.iter().filter(|scenario| bug.reaches(&scenario.last_spec(), target)) {
            let Err(found) = run(target, scenario, Some(bug)) else { continue };
            // SQL that the engine refuses would prove nothing of these tests.
            if found.steps > 0 && found.failure.statement.is_empty() && run(target, scenario, None).is_ok() {
                let symptom = found.failure.to_string();
                println!("{}: seed {}: {}", bug.effect, scenario.seed, symptom.lines().next().unwrap_or_default());
                return Ok(());
            }
        }
        Err("no scenario gave a wrong answer".into())
    };
    check_all(BUGS, |bug| bug.effect.into(), is_caught)
}
