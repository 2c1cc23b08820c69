//! The examples.

use std::process::Command;

#[test]
fn generated_files_are_current() {
    for example in ["examples/retail", "examples/store"] {
        let mut dimgen = Command::new(env!("CARGO_BIN_EXE_dimgen"));
        let output =
            dimgen.args(["generate", example, "--check"]).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
        assert!(
            output.status.success(),
            "{}{}\nTo update them: cargo run -- generate {example}",
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn the_warehouse_suits_its_dialects() {
    let mut dimgen = Command::new(env!("CARGO_BIN_EXE_dimgen"));
    let dimgen = dimgen.args(["check", "examples/warehouse", "--format=json"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    let report: serde_json::Value = serde_json::from_slice(&dimgen.output().unwrap().stdout).unwrap();
    assert_eq!(report["diagnostics"], serde_json::json!([]));
}
