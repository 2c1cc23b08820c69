//! Runs the nights of `examples/warehouse`, each with one `load_all`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{Arguments, Outcome, Target, Warehouse};

const NIGHTS: [&str; 3] = ["2026-05-01", "2026-05-02", "2026-05-03"];

/// Each query, and its rows after the last night. The runs are numbered as the nights are.
const EXPECTED: &[(&str, &str)] = &[
    (
        "SELECT date_key, full_date, is_holiday FROM dw.dim_date",
        "[[-1, null, false], [20260501, 2026-05-01, true], [20260502, 2026-05-02, false], [20260503, 2026-05-03, false]]",
    ),
    (
        "SELECT area_key, area_code, fare_zone, parent_key, valid_from, is_current FROM dw.dim_area WHERE area_key > 0",
        "[[1, CITY, 1, null, 2026-05-01, false], [2, HARBOUR, 1, 5, 2026-05-01, true], [3, HILL, 2, 5, 2026-05-01, false],
          [4, HILL, 1, 5, 2026-05-02, true], [5, CITY, 3, null, 2026-05-03, true]]",
    ),
    (
        "SELECT station_key, label, docks, area_key, valid_from, valid_to FROM dw.dim_station",
        "[[-2, Not at a station, 0, -1, 1900-01-01, 9999-12-31], [0, Unknown, 0, -1, 1900-01-01, 9999-12-31],
          [1, Quay Road A, 12, 2, 2026-05-01, 9999-12-31], [2, Mill Lane B, 0, 3, 2026-05-01, 2026-05-01],
          [3, Mill Lane B, 0, 4, 2026-05-02, 2026-05-02]]",
    ),
    (
        "SELECT station_key, first_run, last_run FROM dw.dim_station WHERE station_key > 0 AND written_at IS NOT NULL",
        "[[1, 1, 1], [2, 1, 2], [3, 2, 3]]",
    ),
    (
        "SELECT profile_key, pass, usage_band FROM dw.dim_profile",
        "[[-1, null, null], [1, day, light], [2, year, heavy], [3, year, light]]",
    ),
    (
        "SELECT rider_key, rider_number, rider_id, postcode, current_profile_key FROM dw.dim_rider WHERE rider_key > 0",
        "[[1, 1, 501, H1, 2], [2, 2, 502, M4, 2], [3, 3, 503, M4, 2], [4, 1, 501, M4, 2]]",
    ),
    (
        "SELECT pass, price, valid_from, valid_to FROM dw.dim_tariff",
        "[[day, '4.00', 2026-05-01, 2026-05-02], [day, '4.50', 2026-05-03, 9999-12-31], [year, '90.00', 2026-05-01, 9999-12-31]]",
    ),
    (
        "SELECT trip_id, date_key, from_station_key, to_station_key, rider_key, rider_number, profile_key, last_run
         FROM dw.fact_trip",
        "[[1, 20260501, 1, 2, 1, 1, 1, 1], [2, 20260501, 2, -2, -2, -2, -1, 1], [3, 20260502, 3, 1, 1, 1, 3, 2],
          [4, 20260502, 0, 1, 2, 2, 2, 2], [5, 20260503, 1, 1, 4, 1, 2, 3]]",
    ),
    (
        "SELECT counted_on, station_key, bikes FROM dw.fact_stock",
        "[[2026-05-01, 1, 7], [2026-05-01, 2, 3], [2026-05-02, 1, 10], [2026-05-03, 1, 11]]",
    ),
    (
        "SELECT repair_id, reported_date_key, mended_date_key, cost, first_run, last_run FROM dw.fact_repair",
        "[[71, 20260501, 20260502, '18.00', 1, 2], [73, 20260503, null, '0.00', 3, 3]]",
    ),
];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/warehouse")
}

fn read(file: &str) -> String {
    fs::read_to_string(folder().join(file)).unwrap()
}

fn run_script(warehouse: &mut Warehouse, file: &str) -> Outcome {
    warehouse.engine.run_file(&warehouse.own(&read(file))).map_err(|failure| failure.during(file))
}

fn load_all(warehouse: &mut Warehouse, night: &str, run: usize) -> Outcome {
    let (script, run_id) = (warehouse.file("load_all.sql")?, run.to_string());
    let given = Arguments { change_date: Some(night), run_id: Some(&run_id) };
    // A procedure is called by its table's name, after `load_`.
    let name = warehouse.own("dw.all");
    warehouse.engine.load(&name, &script, given, false).map(drop).map_err(|failure| failure.during(night))
}

pub fn run(target: Target) -> Outcome {
    let names = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(".yml")).collect();
    let specs: Vec<_> = names.iter().map(|name| (name.as_str(), read(name))).collect();
    let mut warehouse = Warehouse::deploy(target, &specs)?;
    if target == Target::Postgres {
        let constraints =
            "SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND conrelid = 'dw.fact_trip'::regclass";
        warehouse.expect(constraints, "[[5]]")?;
        warehouse.expect("SELECT relkind::text FROM pg_class WHERE oid = 'dw.fact_stock'::regclass", "[[p]]")?;
    }
    run_script(&mut warehouse, "staging.sql")?;
    for (night, run) in NIGHTS.into_iter().zip(1..) {
        run_script(&mut warehouse, &format!("nights/{night}.sql"))?;
        load_all(&mut warehouse, night, run)?;
    }
    let holds = |warehouse: &mut Warehouse| EXPECTED.iter().try_for_each(|(query, rows)| warehouse.expect(query, rows));
    holds(&mut warehouse)?;
    load_all(&mut warehouse, NIGHTS[2], NIGHTS.len())?;
    holds(&mut warehouse).map_err(|failure| failure.during("after the last night was run again"))
}
