//! Doubtful readings: where their warnings go, and `--strict`.

use crate::sandbox::Sandbox;

#[test]
fn a_warning_reaches_every_output_and_strict_makes_it_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.toml", "board = '# #'").write("set/b.toml", "board = '.'");
    let holds_it = |result: &serde_json::Value| result["warnings"][0].as_str().unwrap().contains("all walls");

    let run = sandbox.run("solve set/a.toml --format json").exits(0);
    assert!(holds_it(&run.json()) && run.err.starts_with("warning: "), "{run:?}");
    let run = sandbox.run("batch set --format jsonl --out log.jsonl").exits(0);
    assert!(holds_it(&run.json_lines()[0]) && run.json_lines()[1].get("warnings").is_none());
    assert!(run.err.starts_with("warning: set/a.toml") && run.err.lines().count() == 1, "{run:?}");
    for format in ["junit", "html"] {
        assert!(
            sandbox.run(&format!("report log.jsonl --format {format}")).exits(0).out.contains("all walls")
        );
    }

    for command in ["solve set/a.toml", "export set/a.toml", "verify set/a.toml -"] {
        let run = sandbox.run(&format!("{command} --strict"));
        assert_eq!(run.out, "");
        run.fails(2, &["error: ", "all walls", "a.toml"]);
    }
    sandbox.run("solve set/b.toml --strict").exits(0);
    let lines =
        sandbox.run("batch set --strict --format jsonl --out log.jsonl --resume").exits(2).json_lines();
    assert_eq!([&lines[0]["status"], &lines[1]["status"]], ["error", "optimal"]);
}
