//! The engines, a warehouse on any of them, and the case runner.

pub mod bridge;
pub mod cases;
mod databricks;
pub mod duckdb;
mod engine;
pub mod postgres;
pub mod script;
mod snowflake;
mod spark;
mod translation;
mod warehouse;
pub mod zetasql;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

pub use engine::{Arguments, Engine, Failure, Outcome, SESSION_ZONE, Target, Variable};
pub use warehouse::Warehouse;

/// A variable that `tests/run` sets.
pub fn environment(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set: run this test with tests/run"))
}

/// Checks every named item, a few at a time, and reports each as it ends.
pub fn check_all<T: Sync>(
    items: &[T],
    name: impl Fn(&T) -> String + Sync,
    check: impl Fn(&T) -> Outcome + Sync,
) -> Outcome {
    const WORKERS: usize = 3;
    assert!(!items.is_empty(), "there is nothing to check");
    let (queue, failures) = (Mutex::new(items.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..WORKERS {
            scope.spawn(|| {
                while let Some(item) = next() {
                    let outcome = catch_unwind(AssertUnwindSafe(|| check(item)));
                    match outcome.unwrap_or_else(|_| Err("it panicked, as shown above".into())) {
                        Ok(()) => eprintln!("passed: {}", name(item)),
                        Err(failure) => {
                            eprintln!("==== {}\n{failure}\n", name(item));
                            failures.lock().unwrap().push(name(item));
                        }
                    }
                }
            });
        }
    });
    let mut names = failures.into_inner().unwrap();
    names.sort();
    if names.is_empty() {
        return Ok(());
    }
    Err(format!("{} of {} failed: {}", names.len(), items.len(), names.join(", ")).into())
}
