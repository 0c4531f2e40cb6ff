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
    // `NAME.result.json` and `NAME.sheet.csv` are answers to `NAME.toml`.
    for name in set.read_dir().unwrap().flatten().map(|entry| entry.file_name().into_string().unwrap()) {
        if let [problem, "result" | "sheet", _] = name.split('.').collect::<Vec<_>>()[..] {
            sandbox.run(&format!("verify {problem}.toml {name}")).exits(0);
        }
    }
    // The labels of an unsorted list now stand in another order, so it is solved again.
    let kept = log.lines().filter(|line| !line.contains("unsorted.toml")).count();
    let resumed = sandbox.run("batch . --out log.jsonl --resume --format jsonl");
    let values =
        |lines: Vec<serde_json::Value>| Vec::from_iter(lines.iter().map(|line| line["value"].clone()));
    assert_eq!(values(resumed.json_lines()), values(report.json_lines()));
    resumed.fails(0, &[&format!("kept {kept} results")]);
}
