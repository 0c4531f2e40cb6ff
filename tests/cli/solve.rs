//! `solve` on boards: formats, engines, variants and exit codes.

use serde_json::json;

use crate::sandbox::{FIRE_NET, Run, Sandbox, project, solve};

#[test]
fn every_example_meets_its_expect() {
    let sandbox = Sandbox::with_examples();
    for example in sandbox.examples() {
        assert!(sandbox.read(&example).contains("\nexpect = "), "{example}");
        sandbox.run(&format!("solve {example}")).exits(0);
    }
}

#[test]
fn json_is_exact_and_the_same_on_every_run() {
    let sandbox = Sandbox::with_examples();
    let run = sandbox.run("solve configs/examples/fire-net.toml --format json");
    assert!(run.out.starts_with(r#"{"format":1,"name":"fire-net","kind":"place","status":"optimal","value":5,"bound":5,"count":5,"cells":[["#));
    assert_eq!(
        (&run.json()["certificate"]["type"], run.json()["certificate"]["segments"].as_array().unwrap().len()),
        (&json!("cover"), 5)
    );
    assert_eq!(run.out, sandbox.run("solve configs/examples/fire-net.toml --format json").out);

    solve("a.toml", "weights = [[0.1, -1], [-1, 0.2]]", "").gives("0.3");
    solve("a.toml", "weights = [[2.50, 0], [0, 2.5]]", "").gives("5");
    let huge = sandbox
        .feed("solve - --format json", "weights = [[9223372036854775807, 0], [0, 9223372036854775807.5]]");
    assert!(huge.out.contains(r#""value":18446744073709551614.5,"#), "{huge:?}");
}

#[test]
fn a_named_algorithm_runs_or_says_that_it_does_not_apply() {
    let sandbox = Sandbox::new();
    for algorithm in ["dinic", "push-relabel", "hungarian", "backtrack"] {
        let result =
            sandbox.feed(&format!("solve - --format json --stats --algorithm {algorithm}"), FIRE_NET).json();
        assert_eq!((&result["value"], &result["stats"]["algorithm"]), (&json!(5), &json!(algorithm)));
        assert!(
            ["read", "reduce", "solve", "check"]
                .iter()
                .all(|step| result["stats"]["seconds"][step].is_number())
        );
    }
    solve("a.toml", "weights = [[1, 2], [3, 5]]", "--algorithm hungarian").gives("6");
    solve("a.toml", "weights = [[1, 2, 4], [3, 5, 1]]", "--algorithm dinic")
        .fails(2, &["does not apply", "weighted matching"]);
    solve("a.txt", "...\n...", "--variant queens --algorithm dinic")
        .fails(2, &["diagonals are a third family"]);
    solve("a.txt", "...\n...", "--variant kings --algorithm dinic").fails(2, &["odd cycle of 3 cells"]);
    solve("a.txt", "..", "--variant dominoes --algorithm backtrack").fails(2, &["`place` problems only"]);
}

#[test]
fn exit_codes() {
    solve("a.toml", "size = [2, 2]\nexpect = 2.0", "").gives("2");
    solve("a.toml", "size = [2, 2]\nexpect = 3", "").fails(1, &["expected 3, but the result is 2"]);
    solve("a.toml", "board = 'R.R'\nexpect = 'infeasible'", "").gives("infeasible");
    solve("a.txt", "R.R", "").fails(3, &["row 1, column 1 and row 1, column 3 see each other"]);
    solve("a.txt", "~~~\n~S~\n~~~", "--variant enclose")
        .fails(3, &["row 2, column 2 reaches the border through cells that cannot be walled"]);
    solve("a.toml", "variant = 'escape'\nboard = 'S'\ntiles.S = { role = 'source', walks = 'any' }", "")
        .fails(3, &["unbounded"]);
}

#[test]
fn a_search_that_runs_out_of_time_gives_an_answer_and_a_bound() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 80 --out big.txt").exits(0);
    for algorithm in ["auto", "backtrack"] {
        let result = sandbox
            .run(&format!(
                "solve big.txt --variant queens --time-limit 1.5 --format json --algorithm {algorithm}"
            ))
            .exits(4)
            .json();
        assert_eq!(result["status"], "limit");
        assert!((1..result["bound"].as_u64().unwrap()).contains(&result["value"].as_u64().unwrap()));
    }
    let proved = sandbox.feed("solve - --variant kings --format json", "...\n...\n...").json();
    assert_eq!((&proved["value"], &proved["certificate"]["type"]), (&json!(4), &json!("search")));
}

#[test]
fn a_variant_file_works_as_a_built_in_does() {
    let sandbox = Sandbox::new();
    let listed = sandbox.run("variants").out;
    assert_eq!(listed.lines().count(), project("configs/variants").read_dir().unwrap().count());
    let of_kinds = listed.lines().filter(|line| line.split_whitespace().nth(1) != Some("model"));
    for name in of_kinds.map(|line| line.split(' ').next().unwrap()) {
        sandbox.write("own.toml", sandbox.run(&format!("variants {name}")).out);
        let board = match name {
            "enclose" | "escape" | "fences" => "....\n.S#.\n....",
            "transport" => "Depot,North,South,Supply\nLeeds,1,3,5\nYork,2,7,9\nDemand,4,6,\n",
            _ => FIRE_NET,
        };
        let [built_in, own] = [&name.to_uppercase(), "own.toml"]
            .map(|variant| sandbox.feed(&format!("solve - --format json --variant {variant}"), board));
        assert_eq!(built_in.exits(0).out, own.out);
    }
}

#[test]
fn tiles_merge_and_other_keys_replace() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "rules/base.toml",
        "variant = 'knights'\nexpect = 1\nsize = [1, 1]\ntiles = { a = { weight = 5 }, b = 'wall' }",
    );
    sandbox.write(
        "rules/more.toml",
        "variant = 'base.toml'\nmoves = 'ORTHOGONAL'\ntiles = { b = { role = 'Open', weight = 7 } }",
    );
    sandbox
        .write("a.toml", "variant = 'rules\\more.toml'\nboard = 'a.b'")
        .run("solve a.toml --format value")
        .gives("12");
    sandbox
        .write("b.toml", "variant = 'rules/more.toml'\nkind = 'pairs'\nboard = 'a.b.'")
        .run("solve b.toml --format value")
        .gives("2");
    sandbox.run("solve a.toml --variant rooks").fails(2, &["rules of its own"]);
    solve("a.toml", "size = [3, 3]", "--variant knights").gives("5");
}

#[test]
fn explain_lists_what_all_optima_share() {
    let sandbox = Sandbox::new();
    let result = sandbox.feed("solve - --explain --format json", "..\n.#\n##\n..").json();
    assert_eq!(
        [&result["always"], &result["never"], &result["unique"]],
        [&json!([[0, 1], [1, 0]]), &json!([[0, 0]]), &json!(false)]
    );
    assert!(sandbox.feed("solve - --explain", "..\n.#\n##\n..").out.contains("- !\n! #\n# #\n? ?\n"));
    sandbox.feed("solve - --explain --variant rectangles", "..").fails(0, &["`--explain`"]);
}

#[test]
fn text_has_colour_only_where_it_is_wanted() {
    let sandbox = Sandbox::new();
    let run = |variables: &[&str]| {
        Run::of(
            sandbox.command("solve -").envs(variables.iter().map(|name| (name, "1"))),
            FIRE_NET.as_bytes(),
        )
        .out
    };
    assert!(run(&["CLICOLOR_FORCE"]).contains('\u{1b}'));
    assert!(!run(&[]).contains('\u{1b}') && run(&["CLICOLOR_FORCE", "NO_COLOR"]) == run(&[]));
    let summary = sandbox.feed("solve -", "size = [300, 300]").out;
    assert!(summary.contains("value 300") && summary.contains("too big to draw") && summary.len() < 300);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let sandbox = Sandbox::with_examples();
    for arguments in [
        "generate --size 900",
        "solve configs/examples/fire-net.toml",
        "batch configs",
        "schema",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut cell = |row: usize| match rng.u8(..20) {
        0 => String::new(),
        1 if row > 300 => format!("{}.25", rng.i32(-50..50)),
        _ => rng.i32(-50..50).to_string(),
    };
    let rows = Vec::from_iter((0..420).map(|row| Vec::from_iter((0..400).map(|_| cell(row))).join(",")));
    let sandbox = Sandbox::new();
    sandbox.write("table.csv", rows.join("\n"));
    sandbox.write("spoilt.csv", format!("{}\n1e999{}", rows.join("\n"), ",7".repeat(399)));
    sandbox.write("image.toml", "kind = 'select'\nboundary = 3");
    sandbox.run("generate --size 300 --walls 0.2 --out walls.txt").exits(0);
    sandbox.run("generate --size 400 --walls 0.02 --out few.txt").exits(0);
    for (arguments, code) in [
        ("table.csv --variant assignment", 0),
        ("table.csv --variant image.toml", 0),
        ("walls.txt", 0),
        ("few.txt --variant dominoes", 0),
        ("spoilt.csv", 2),
    ] {
        let [one, three] = [1, 3].map(|threads| {
            sandbox.run(&format!("solve {arguments} --format json --threads {threads}")).exits(code)
        });
        assert!(one.out == three.out && one.err == three.err, "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_graph_file_keeps_to_the_limit_on_threads() {
    const NODES: usize = 140_000;
    let arcs = String::from_iter((1..NODES).map(|node| format!("a {node} {} 1\n", node + 1)));
    let sandbox = Sandbox::new();
    sandbox.write("chain.max", format!("p max {NODES} {}\nn 1 s\nn {NODES} t\n{arcs}", NODES - 1));
    let most_seen = |limit: usize| {
        let mut command = sandbox.command(&format!("solve chain.max --format value --threads {limit}"));
        let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        let mut most = 0;
        while child.try_wait().unwrap().is_none() {
            most =
                most.max(std::fs::read_dir(format!("/proc/{}/task", child.id())).map_or(0, Iterator::count));
        }
        most
    };
    // A look can miss a short-lived thread, but never sees one too many.
    let alone = (0..3).map(|_| most_seen(1)).max();
    assert!((0..50).any(|_| Some(most_seen(4)) > alone));
}

#[test]
fn regions_that_share_a_name_are_told_apart_where_they_cross() {
    let families = r#"[{ regions = ["AA."] }, { regions = [".AA"] }, { regions = ["A.A"] }]"#;
    let text = Sandbox::new()
        .write("a.toml", format!("board = [\"...\"]\nlines = {families}\n"))
        .run("solve a.toml")
        .exits(0)
        .out;
    assert!(
        text.contains("region A of family 1, region A of family 2 and region A of family 3 cross"),
        "{text}"
    );
}

#[test]
fn a_named_engine_takes_every_problem_of_its_sort() {
    let path = "board = [\".....\"]\nmoves = [[0, 1]]\nweights = [[1, 5, 2, 1, 3]]\n";
    solve("a.toml", path, "--algorithm dinic").gives("8");
    let quotas = "board = [\"...\", \"...\"]\nlines = [{ along = \"row\", max = 2 }, \"column\"]\n";
    for engine in ["search-trees", "network-simplex", "cost-scaling"] {
        solve("a.toml", quotas, &format!("--algorithm {engine}")).gives("3");
    }
}
