//! Time limits outside the solver, and Ctrl-C.

use crate::sandbox::Sandbox;

#[test]
fn reading_stops_at_the_limit_but_no_logged_result_is_lost_to_it() {
    let sandbox = Sandbox::new();
    // The last row is too short, which a reader that stops never comes to.
    let board = (".".repeat(400) + "\n").repeat(400);
    sandbox.write("bad.txt", board.clone() + ".").run("solve bad.txt").exits(2);
    assert_eq!(sandbox.run("solve bad.txt --time-limit 0 --format json").exits(4).json()["status"], "limit");

    sandbox.write("set/a.txt", board).write("set/a.toml", "board-file = 'a.txt'");
    let batch =
        |flags: &str| sandbox.run(&format!("batch set --format jsonl --out log.jsonl --resume {flags}"));
    assert_eq!(batch("--time-limit 0").exits(4).json()["status"], "limit");
    assert_eq!(batch("").exits(0).json()["value"], 400);
    assert_eq!(batch("--time-limit 0").exits(0).json()["value"], 400);
}
