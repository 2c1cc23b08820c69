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
