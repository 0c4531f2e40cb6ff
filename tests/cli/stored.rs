//! Files in format 1, as users have stored them. They must open in every later version, so never edit them.

use crate::sandbox::{Sandbox, project};

#[test]
fn stored_problems_results_and_logs_still_open() {
    for set in project("tests/stored").read_dir().unwrap().flatten() {
        still_opens(&set.path());
    }
}

fn still_opens(set: &std::path::Path) {
    let sandbox = Sandbox::new();
    let log = std::fs::read_to_string(set.join("log.jsonl")).unwrap();
    for entry in set.read_dir().unwrap().flatten() {
        sandbox.write(&entry.file_name().to_string_lossy(), std::fs::read(entry.path()).unwrap());
    }
    let report = sandbox.run("report log.jsonl --format jsonl").exits(0);
    assert_eq!(report.out, log);
    for (result, line) in report.json_lines().iter().zip(log.lines()) {
        sandbox.feed(&format!("verify {} -", result["file"].as_str().unwrap()), line).exits(0);
    }
    sandbox
        .run("batch . --out log.jsonl --resume")
        .fails(0, &[&format!("kept {} results", log.lines().count())]);
}
