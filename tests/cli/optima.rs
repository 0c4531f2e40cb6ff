//! `--solutions`, and `--explain` beyond cells.

use std::collections::HashSet;

use serde_json::json;

use crate::sandbox::{Sandbox, solve};

#[test]
fn known_numbers_of_optima_are_listed_each_once_and_each_verified() {
    for (toml, field, count) in [
        ("variant = 'queens'\nsize = [8, 8]", "cells", 92),
        ("variant = 'dominoes'\nsize = [4, 4]", "pairs", 36),
        ("size = [3, 3]", "cells", 6),
        ("variant = 'segment-cover'\nsize = [2, 2]", "segments", 2),
        ("kind = 'cut'\nboard = 'S...T'", "cells", 3),
        ("kind = 'cut'\nsides = 1\nboard = 'S...T'", "sides", 4),
        ("kind = 'select'\nweights = [[0, 1, 0]]", "cells", 4),
    ] {
        let sandbox = Sandbox::new();
        let run = sandbox.write("a.toml", toml).run("solve a.toml --solutions 100 --format json").exits(0);
        let lines = run.json_lines();
        let distinct: HashSet<String> = lines.iter().map(|line| line[field].to_string()).collect();
        assert_eq!((lines.len(), distinct.len()), (count, count), "{toml}");
        assert!(lines.iter().all(|line| line["all_listed"] == true) && run.err.contains("These are all"));
        assert_eq!(lines[count - 1]["solution"], count);
        for line in [&lines[0], &lines[count - 1]] {
            sandbox.feed("verify a.toml -", line.to_string()).exits(0);
        }
    }
}

#[test]
fn a_list_that_is_cut_short_says_so() {
    let sandbox = Sandbox::new();
    let listed = |flags: &str| sandbox.feed(&format!("solve - {flags}"), "..\n..").exits(0);
    assert!(listed("--solutions 1").out.ends_with("there may be more.\n"));
    assert!(listed("--solutions 3").out.ends_with("These are all 2 optima.\n"));
    assert_eq!(listed("--solutions 1 --explain --format json").json()["all_listed"], false);
    solve("a.txt", "..", "--variant rectangles --solutions 2").fails(2, &["does not apply", "`pairs`"]);
    solve("a.txt", "RR", "--solutions 2").fails(3, &["infeasible"]);
}

#[test]
fn an_explanation_has_the_form_of_the_answer_and_a_second_optimum() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "variant = 'dominoes'\nboard = ['....', '..##']");
    let result = sandbox.run("solve a.toml --explain --format json").exits(0).json();
    assert_eq!(
        [&result["always"], &result["never"]],
        [&json!([[[0, 2], [0, 3]]]), &json!([[[0, 1], [0, 2]]])]
    );
    assert_eq!(sandbox.feed("verify a.toml -", result.to_string()).exits(0).err, "");

    let mut spoiled = result.clone();
    spoiled["another"]["pairs"] = result["pairs"].clone();
    sandbox.feed("verify a.toml -", spoiled.to_string()).fails(1, &["not a second optimum"]);
    let mut spoiled = result.clone();
    spoiled["always"] = json!([]);
    sandbox.feed("verify a.toml -", spoiled.to_string()).fails(1, &["`always` lacks [0, 2] with [0, 3]"]);
}
