//! Tables that the first release's SQL made and loaded, carried on by today's. See `tests/release/README.md`.

use dimgen::Files;

use crate::common::release::{self, Load, Nights, PREFIX};
use crate::common::table::Table;
use crate::harness::{Outcome, Target, Warehouse, check_all};

/// How a user moves to today's SQL, after that many nights on the release's.
#[derive(Clone, Copy, Debug)]
enum Upgrade {
    DeployAfter(usize),
    /// Where loads are scripts, a scheduler may pick up the new ones before anyone deploys.
    LoadsAloneAfter(usize),
}

/// Each table's name and rows.
pub type State = Vec<(String, Table)>;

/// Whenever the upgrade comes, each night must leave what the release's own SQL leaves.
pub fn carried_on(target: Target) -> Outcome {
    let nights = release::nights();
    let mut warehouse = deployed_by_the_release(target, &nights)?;
    let mut released = Vec::new();
    for night in 0..nights.dates.len() {
        load(&mut warehouse, &nights, night)?;
        released.push(state(&mut warehouse, &nights, |load| load.side_tables.clone())?);
    }
    each_night_matters(&released)?;
    as_recorded(&mut warehouse, &nights)?;

    let mut upgrades: Vec<_> = (0..=nights.dates.len()).map(Upgrade::DeployAfter).collect();
    if target != Target::Postgres {
        upgrades.extend((0..nights.dates.len()).map(Upgrade::LoadsAloneAfter));
    }
    let check = |upgrade: &Upgrade| {
        let (mut warehouse, done) = upgraded(target, &nights, *upgrade)?;
        // It starts with the release's last night over again, in which today's SQL must find no change.
        for (night, expected) in released.iter().enumerate().skip(done.saturating_sub(1)) {
            load(&mut warehouse, &nights, night)?;
            same_state(&mut warehouse, expected).map_err(|failure| failure.during(&nights.dates[night]))?;
        }
        nights.loads.iter().try_for_each(|load| warehouse.expect_silent_checks(&load.table))
    };
    check_all(&upgrades, |upgrade| format!("{upgrade:?}"), check)
}

/// For an engine that takes seconds for each load: only the tables whose last rows are recorded, and two upgrades.
pub fn carried_on_to_the_recorded_rows(target: Target) -> Outcome {
    let mut nights = release::nights();
    nights.loads.retain(|load| load.expect.is_some());
    let check = |upgrade: &Upgrade| {
        let (mut warehouse, done) = upgraded(target, &nights, *upgrade)?;
        (done..nights.dates.len()).try_for_each(|night| load(&mut warehouse, &nights, night))?;
        as_recorded(&mut warehouse, &nights)
    };
    check_all(&[Upgrade::DeployAfter(1), Upgrade::LoadsAloneAfter(2)], |upgrade| format!("{upgrade:?}"), check)
}

/// Also gives the number of nights that the release loaded.
fn upgraded(target: Target, nights: &Nights, upgrade: Upgrade) -> Outcome<(Warehouse, usize)> {
    let (Upgrade::DeployAfter(done) | Upgrade::LoadsAloneAfter(done)) = upgrade;
    let mut warehouse = deployed_by_the_release(target, nights)?;
    (0..done).try_for_each(|night| load(&mut warehouse, nights, night))?;
    let specs = specs(nights);
    warehouse.generate(&specs.iter().map(|(file, text)| (file.as_str(), text)).collect::<Vec<_>>())?;
    if let Upgrade::DeployAfter(_) = upgrade {
        warehouse.run_file("deploy.sql")?;
    }
    Ok((warehouse, done))
}

fn deployed_by_the_release(target: Target, nights: &Nights) -> Outcome<Warehouse> {
    let mut warehouse = Warehouse::new(target)?;
    create_staging(&mut warehouse, nights)?;
    warehouse.files = released_files(&warehouse, target.dialect().name());
    // A procedure is in deploy.sql, so the fixtures do not repeat its load.sql.
    for load in nights.loads.iter().filter(|_| target == Target::Postgres) {
        warehouse.files.insert(warehouse.own(&format!("{}/load.sql", load.table)), String::new());
    }
    warehouse.run_file("deploy.sql")?;
    Ok(warehouse)
}

fn load(warehouse: &mut Warehouse, nights: &Nights, night: usize) -> Outcome {
    stage(warehouse, nights, night)?;
    let date = &nights.dates[night];
    nights.loads.iter().try_for_each(|load| warehouse.load(&load.table, Some(date))).map_err(|it| it.during(date))
}

/// The release's output in a dialect, for this warehouse's schemas.
pub fn released_files(warehouse: &Warehouse, dialect: &str) -> Files {
    let own = |text: String| text.replace(PREFIX, warehouse.prefix());
    release::files(&format!("generated/{dialect}")).into_iter().map(|(path, text)| (own(path), own(text))).collect()
}

/// The specs of the loaded tables, in the schemas `dw` and `stg`, and their `dimgen.yml`.
pub fn specs(nights: &Nights) -> Vec<(String, String)> {
    let is_loaded = |file: &str| nights.loads.iter().any(|load| format!("{}.yml", load.table) == format!("dw.{file}"));
    let files = release::files("warehouse").into_iter().filter(|(file, _)| file == "dimgen.yml" || is_loaded(file));
    files.map(|(file, text)| (file, text.replace(PREFIX, ""))).collect()
}

pub fn create_staging(warehouse: &mut Warehouse, nights: &Nights) -> Outcome {
    nights.loads.iter().try_for_each(|load| warehouse.create_staging(&load.staging, &load.columns))
}

pub fn stage(warehouse: &mut Warehouse, nights: &Nights, night: usize) -> Outcome {
    nights.loads.iter().try_for_each(|load| warehouse.stage(&load.staging, &load.batches[night]))
}

/// The loaded tables, and those `beside` each.
pub fn state(warehouse: &mut Warehouse, nights: &Nights, beside: impl Fn(&Load) -> Vec<String>) -> Outcome<State> {
    let names = nights.loads.iter().flat_map(|load| [load.table.clone()].into_iter().chain(beside(load)));
    names.map(|name| warehouse.read(&name).map(|table| (name, table))).collect()
}

/// Compares in every column that the release's tables have.
pub fn same_state(warehouse: &mut Warehouse, released: &[(String, Table)]) -> Outcome {
    for (name, expected) in released {
        let actual = warehouse.read(name)?;
        actual.matches(expected).map_err(|rows| format!("{name} is not as the release leaves it:\n{rows}"))?;
    }
    Ok(())
}

pub fn as_recorded(warehouse: &mut Warehouse, nights: &Nights) -> Outcome {
    let recorded = nights.loads.iter().filter_map(|load| Some((load.table.clone(), load.expect.clone()?)));
    same_state(warehouse, &recorded.collect::<State>())
}

/// Otherwise a load that did nothing could pass.
pub fn each_night_matters(states: &[State]) -> Outcome {
    let mut steps = states.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    steps
        .find(|(before, after)| before == after)
        .map_or(Ok(()), |((name, _), _)| Err(format!("a night leaves {name} unchanged").into()))
}
