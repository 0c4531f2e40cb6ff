//! `batch`: order, formats, faults and shards.

use crate::sandbox::Sandbox;

/// Problems that end in each way, in path order, and a variant.
pub(crate) fn mixed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("set/a/z.toml", "name = '=1+<b>&\"'\nsize = [2, 2]\nexpect = 2")
        .write("set/a-b.toml", "name = \"-\\u001b\\n\"\nsize = [2, 2]\nexpect = 3");
    sandbox
        .write("set/bad.toml", "board = '?'")
        .write("set/none.TOML", "board = 'RR'")
        .write("set/own.toml", "variant = 'rules.toml'\nsize = [3, 3]");
    sandbox.write("set/rules.toml", "moves = 'knight'").write("set/notes.txt", "not a problem");
    sandbox
}

#[test]
fn each_problem_has_its_own_result_in_path_order() {
    let run = mixed().run("batch set/a set --format jsonl").exits(1);
    let results: Vec<_> = run
        .json_lines()
        .iter()
        .map(|line| format!("{} {} {}", line["file"].as_str().unwrap(), line["status"], line["exit"]))
        .collect();
    let expected = [
        r#"set/a/z.toml "optimal" 0"#,
        r#"set/a-b.toml "optimal" 1"#,
        r#"set/bad.toml "error" 2"#,
        r#"set/none.TOML "infeasible" 3"#,
        r#"set/own.toml "optimal" 0"#,
    ];
    assert_eq!(results, expected);
    assert!(run.err.contains("passed over 1 variant file"));
    assert!(
        mixed()
            .run("batch set")
            .out
            .ends_with("5 problems: 2 ok, 1 failed, 1 with bad input, 1 without an optimum\n")
    );
    mixed().run("batch set/bad.toml set/none.TOML").exits(2);
    mixed().run("batch set/rules.toml").fails(2, &["no problem was found"]);
    mixed().run("batch elsewhere").fails(2, &["cannot read"]);
}

#[test]
fn a_time_limit_is_one_problems_result() {
    let sandbox = mixed();
    sandbox.run("generate --size 150 --format toml --variant queens --out set/a/slow.toml").exits(0);
    let lines = sandbox.run("batch set/a --time-limit 0.2 --format jsonl").exits(4).json_lines();
    assert_eq!([&lines[0]["status"], &lines[1]["status"]], ["limit", "optimal"]);
}

#[test]
fn names_stay_text_in_every_format() {
    let sandbox = mixed();
    let table = sandbox.run("batch set --format csv").out;
    let rows: Vec<_> =
        csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!([&rows[0][1], &rows[1][1], &rows[0][4]], ["'=1+<b>&\"", "'-\\u{1b}\\n", "2"]);

    let xml = sandbox.run("batch set --format junit").out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let named = |tag| document.descendants().filter(|node| node.has_tag_name(tag)).collect::<Vec<_>>();
    assert_eq!(
        ["tests", "failures", "errors"].map(|count| named("testsuite")[0].attribute(count).unwrap()),
        ["5", "2", "1"]
    );
    assert_eq!(
        (named("testcase")[0].attribute("name"), named("failure").len(), named("error").len()),
        (Some("=1+<b>&\""), 2, 1)
    );

    let page = sandbox.run("batch set --format html").out;
    assert!(
        !page.contains("<b>")
            && !page.contains('\u{1b}')
            && !page.contains("src=")
            && page.matches("<svg").count() == 4
    );
    assert!(page.find("set/none.TOML").unwrap() < page.find("set/a/z.toml").unwrap());
}

#[test]
fn jobs_and_shards_change_no_byte() {
    let sandbox = Sandbox::with_examples();
    sandbox.write("configs/bad.toml", "size = 3");
    for shard in 1..=3 {
        sandbox.run(&format!("batch configs --shard {shard}/3 --out {shard}.jsonl"));
    }
    for format in ["table", "jsonl", "csv", "junit", "html"] {
        let whole = sandbox.run(&format!("batch configs --jobs 1 --format {format}")).exits(2).out;
        assert_eq!(sandbox.run(&format!("batch configs --jobs 7 --format {format}")).out, whole);
        assert_eq!(
            sandbox
                .run(&format!("report 3.jsonl 1.jsonl 2.jsonl --against configs --format {format}"))
                .exits(2)
                .out,
            whole
        );
    }
    let lost = sandbox.read("2.jsonl").lines().count();
    sandbox
        .run("report 1.jsonl 3.jsonl --against configs")
        .fails(2, &[&format!("no result for {lost} problems")]);
    sandbox.run("batch configs --shard 0/3").exits(2);
}

#[cfg(unix)]
#[test]
fn loops_dangling_links_and_pipes_are_reported() {
    let sandbox = mixed();
    let run = sandbox.shell("cd set/a && ln -s .. loop && ln -s gone dangling.toml && mkfifo pipe.toml && cd ../.. && gridflow batch set --format jsonl");
    let lines = run.json_lines();
    for (line, words) in lines.iter().zip(["cannot read", "loop", "not a regular file"]) {
        assert!(line["error"].as_str().unwrap().contains(words), "{line}");
    }
    assert_eq!(lines.len(), 8);
}
