//! The log of a batch: kills, torn lines, full disks and changed files.

use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::batch::mixed;
use crate::sandbox::Sandbox;

#[test]
fn a_killed_batch_is_finished_with_nothing_lost_or_doubled() {
    let sandbox = Sandbox::new();
    (0..40).for_each(|number| {
        _ = sandbox.write(&format!("set/{number:02}.toml"), format!("size = [{}, 3]", number + 1))
    });
    sandbox.run("generate --size 150 --format toml --variant queens --out set/05-slow.toml").exits(0);
    let mut child =
        sandbox.command("batch set --out log.jsonl --jobs 2").stdout(Stdio::null()).spawn().unwrap();
    // Results behind the slow problem are logged while it runs.
    while std::fs::read_to_string(sandbox.path("log.jsonl")).map_or(0, |log| log.lines().count()) < 40 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    sandbox.run("batch set --out log.jsonl --resume").fails(2, &["another run"]);
    child.kill().unwrap();
    child.wait().unwrap();

    sandbox.write("set/05-slow.toml", "size = [1, 1]");
    sandbox.run("batch set --out log.jsonl").fails(2, &["exists already", "--resume"]);
    sandbox.run("batch set --out log.jsonl --resume").fails(0, &["kept 40 results"]);
    assert_eq!(sandbox.read("log.jsonl"), sandbox.run("batch set --format jsonl").out);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn a_log_cut_anywhere_is_resumed() {
    let sandbox = mixed();
    let whole = sandbox.run("batch set --format jsonl").out;
    for length in (0..whole.len()).step_by(61).chain([1, whole.len() - 1, whole.len()]) {
        let resumed = sandbox
            .write("log.jsonl", &whole[..length])
            .run("batch set --out log.jsonl --resume --format jsonl")
            .exits(1);
        assert_eq!((&resumed.out, &sandbox.read("log.jsonl")), (&whole, &whole), "{length}");
    }
}

#[cfg(unix)]
#[test]
fn a_path_that_is_spelled_another_way_is_the_same_problem() {
    let sandbox = Sandbox::with_examples();
    sandbox.run("batch configs --out first.jsonl").exits(0);
    sandbox.write("log.jsonl", sandbox.read("first.jsonl"));
    let count = sandbox.read("log.jsonl").lines().count();
    for folder in ["./configs/", "\"$(pwd -P)\"/configs"] {
        sandbox
            .shell(&format!("gridflow batch {folder} --out log.jsonl --resume"))
            .fails(0, &[&format!("kept {count} results")]);
        let whole = sandbox.shell(&format!("gridflow batch {folder} --format jsonl")).out;
        assert_eq!(sandbox.read("log.jsonl"), whole);
        let merged = sandbox.run("report first.jsonl log.jsonl --against configs --format jsonl").exits(0);
        assert_eq!(merged.out, whole);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_a_valid_log() {
    let sandbox = Sandbox::with_examples();
    sandbox
        .shell("trap '' XFSZ; ulimit -f 8; gridflow batch configs --out log.jsonl")
        .fails(2, &["cannot write the log", "--resume"]);
    assert!(sandbox.run("report log.jsonl").exits(0).err.is_empty());
    sandbox.run("batch configs --out log.jsonl --resume").exits(0);
    assert_eq!(sandbox.read("log.jsonl"), sandbox.run("batch configs --format jsonl").out);
}

#[test]
fn a_problem_is_solved_again_when_any_of_its_files_changes() {
    let sandbox = Sandbox::new();
    sandbox
        .write("set/a.toml", "variant = '../rules.toml'\nboard-file = 'a.txt'")
        .write("set/a.txt", "...")
        .write("rules.toml", "");
    sandbox.write("other/b.toml", "size = [1, 1]").run("batch other --out log.jsonl").exits(0);
    for (file, content, value, kept) in [
        ("unused", "", 1, false),
        ("unused", "", 1, true),
        ("set/a.txt", ".#.", 2, false),
        ("rules.toml", "moves = [[0, 2]]", 1, false),
    ] {
        let run = sandbox.write(file, content).run("batch set --out log.jsonl --resume --format jsonl");
        assert_eq!((run.json()["value"].as_i64(), run.err.contains("kept 1")), (Some(value), kept));
        assert_eq!(sandbox.read("log.jsonl").lines().count(), 2);
    }
}

#[test]
fn what_is_not_a_log_is_left_alone() {
    let sandbox = mixed();
    for content in ["precious", "a,b\n1,2\n", "{\"format\":2,\"file\":\"a\"}\n"] {
        sandbox.write("log.jsonl", content).run("batch set --out log.jsonl --resume").fails(2, &["line 1"]);
        assert_eq!(sandbox.read("log.jsonl"), content);
    }
}

#[test]
fn the_newest_result_wins() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.toml", "size = [1, 1]").run("batch set --out old.jsonl").exits(0);
    sandbox.write("set/a.toml", "size = [2, 2]").run("batch set --out new.jsonl").exits(0);
    let old = std::fs::File::options().append(true).open(sandbox.path("old.jsonl")).unwrap();
    old.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    sandbox.write("both.jsonl", sandbox.read("old.jsonl") + &sandbox.read("new.jsonl"));
    for logs in ["old.jsonl new.jsonl", "new.jsonl old.jsonl", "both.jsonl"] {
        assert_eq!(sandbox.run(&format!("report {logs} --format jsonl")).json()["value"], 2);
    }
}

#[test]
fn a_stale_line_in_a_fresher_log_does_not_win() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.toml", "size = [1, 1]").run("batch set --out old.jsonl").exits(0);
    sandbox.write("set/a.toml", "size = [2, 2]").run("batch set --out new.jsonl").exits(0);
    let copied = std::fs::File::options().append(true).open(sandbox.path("old.jsonl")).unwrap();
    copied.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    assert_eq!(sandbox.run("report old.jsonl new.jsonl --format jsonl").json()["value"], 2);
    assert!(sandbox.run("report old.jsonl --against set").exits(2).out.contains("has changed since"));
}

#[test]
fn a_named_engine_runs_even_where_the_log_has_a_result() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.toml", "size = [2, 2]").run("batch set --out log.jsonl").exits(0);
    let resume = |flags: &str| sandbox.run(&format!("batch set --out log.jsonl --resume {flags}"));
    assert!(!resume("--algorithm dinic").exits(0).err.contains("kept"));
    resume("--algorithm dinic").fails(0, &["kept 1 result"]);
    resume("--algorithm search-trees").exits(2);
}

#[test]
fn a_whole_line_of_other_json_is_not_taken_for_a_torn_one() {
    let (sandbox, mine) = (Sandbox::new(), r#"{"format":1,"mine":"keep me"}"#);
    sandbox.write("a.toml", "size = [1, 1]").write("log.jsonl", mine);
    sandbox.run("batch a.toml --out log.jsonl --resume").fails(2, &["not a batch result"]);
    assert_eq!(sandbox.read("log.jsonl"), mine);
}
