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

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_the_best_answer_and_its_bound() {
    use std::os::unix::process::ExitStatusExt;
    use std::time::Duration;

    let sandbox = Sandbox::new();
    sandbox.run("generate --size 100 --out big.txt").exits(0);
    let out = std::fs::File::create(sandbox.path("out.json")).unwrap();
    let mut child =
        sandbox.command("solve big.txt --variant queens --format json").stdout(out).spawn().unwrap();
    // Processor time shows that the search is under way, however busy the machine is.
    let ticks_while_alive = || {
        std::thread::sleep(Duration::from_millis(20));
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        let fields: Vec<&str> = stat.split(' ').collect();
        (fields[2] != "Z").then(|| fields[13].parse::<u32>().unwrap())
    };
    while ticks_while_alive().expect("the search ended by itself") < 50 {}
    sandbox.shell(&format!("kill -INT {}", child.id())).exits(0);
    while let Some(ticks) = ticks_while_alive() {
        assert!(ticks < 1000, "the search went on");
    }
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    let result: serde_json::Value = serde_json::from_str(&sandbox.read("out.json")).unwrap();
    assert_eq!(result["status"], "limit");
    assert!((1..result["bound"].as_u64().unwrap()).contains(&result["value"].as_u64().unwrap()));
}
