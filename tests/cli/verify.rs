//! `verify` on boards, with our answers and other people's.

use serde_json::{Value, json};

use crate::sandbox::{FIRE_NET, Sandbox};

#[test]
fn every_examples_result_is_verified_and_refused_once_spoiled() {
    let sandbox = Sandbox::with_examples();
    for example in sandbox.examples() {
        let verify = |answer: &Value| sandbox.feed(&format!("verify {example} -"), answer.to_string());
        let result = sandbox.run(&format!("solve {example} --format json")).json();
        verify(&result).exits(0);
        let Some(field) = ["cells", "segments", "pairs", "paths", "rectangles", "sides", "flow"]
            .into_iter()
            .find(|field| result[field].is_array())
        else {
            assert_eq!(result["status"], "infeasible", "{example}");
            continue;
        };
        let mut bare = json!({ field: result[field], "amounts": result["amounts"] });
        verify(&bare).exits(0);
        bare["amounts"].as_array_mut().map(Vec::pop);
        bare[field].as_array_mut().unwrap().pop();
        verify(&bare).exits(1);
        verify(&json!({ "status": "infeasible" })).exits(1);
        let mut boastful = result.clone();
        boastful["value"] = json!(1000);
        verify(&boastful).fails(1, &["claims 1000"]);
    }
}

#[test]
fn potentials_are_read_by_their_cells() {
    let sandbox = Sandbox::new();
    let problem = "kind = 'paths'\ngoal = 'heaviest'\nmoves = [[0, 1], [1, 0]]\nboard = ['S.#', '..T']\n\
                   weights = [[0, 2, 0], [5, 1, 0]]";
    let result = sandbox.write("walk.toml", problem).run("solve walk.toml --format json").json();
    assert_eq!((&result["value"], &result["certificate"]["type"]), (&json!(6), &json!("potentials")));
    let verify_after = |edit: fn(&mut Value)| {
        let mut edited = result.clone();
        edit(&mut edited["certificate"]);
        sandbox.feed("verify walk.toml -", edited.to_string())
    };
    verify_after(|proof| {
        ["cells", "levels"].iter().for_each(|list| proof[list].as_array_mut().unwrap().reverse())
    })
    .exits(0);
    verify_after(|proof| proof["levels"][0] = json!([0, 0, 9])).fails(1, &["room for a better answer"]);
    verify_after(|proof| proof["cells"][0] = json!([2, 0]))
        .fails(1, &["row 3, column 1 is not on the board"]);
}

#[test]
fn our_own_drawings_are_verified() {
    let sandbox = Sandbox::with_examples();
    for name in [
        "fire-net",
        "bishops",
        "robots",
        "kings",
        "base-walls",
        "open-pit",
        "domino-floor",
        "collision-boxes",
        "floorboards",
    ] {
        let drawing = sandbox.run(&format!("solve configs/examples/{name}.toml")).out;
        sandbox.feed(&format!("verify configs/examples/{name}.toml -"), drawing).exits(0);
    }
}

#[test]
fn each_fault_in_a_placement_is_named() {
    let sandbox = Sandbox::new();
    let verify = |answer: &str| sandbox.write("net.txt", FIRE_NET).feed("verify net.txt -", answer);
    verify("Q#Q.\n.Q..\n##.Q\nQ...").gives("verified: legal and optimal, with the value 5");
    verify("RXR.\n.R..\nXXR.\nR...").fails(1, &["row 1, column 3 and row 3, column 3 see each other"]);
    verify("RXR.\n.R..\nXX..\nR...").fails(1, &["legal, but not optimal", "its value is 4"]);
    verify("RRR.\n.R..\nXX.R\nR...").fails(1, &["row 1, column 2 is not an open cell"]);
    verify("RXRX\n.R..\nXX.R\nR...").fails(1, &["has a wall at row 1, column 4"]);
    verify("RXR.\n.R..").fails(2, &["4 rows"]);
    verify(r#"{"cells": [[0, 0], [0, 0]]}"#).fails(1, &["twice"]);
    verify(r#"{"cells": [[4, 0]]}"#).fails(1, &["not on the board"]);
    verify(r#"{"cells": [[0, 0]"#).fails(2, &["not a result"]);
    verify(r#"{"format": 2, "cells": "new"}"#).fails(2, &["format 2"]);

    let mut result = sandbox.run("solve net.txt --format json").json();
    result["certificate"]["segments"].as_array_mut().unwrap().pop();
    verify(&result.to_string()).fails(1, &["does not cover"]);
}

#[test]
fn with_the_goal_fill_a_lighter_but_smaller_answer_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.toml", "variant = 'assignment'\nweights = [[3, 9], [9, 0]]")
        .feed("verify a.toml -", r#"{"cells": [[0, 0]]}"#)
        .fails(1, &["2 are possible"]);
}

#[test]
fn a_segment_with_another_familys_step_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "size = [1, 2]\nvariant = 'segment-cover'");
    let answer = |step| format!(r#"{{"segments": [{{"family": 0, "start": [0, 0], "step": {step}}}]}}"#);
    sandbox.feed("verify a.toml -", answer("[0, 1]")).exits(0);
    sandbox.feed("verify a.toml -", answer("[1, 0]")).fails(1, &["does not have the step"]);
}

#[test]
fn every_false_claim_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "Name,Mon,Tue,Wed\nAda,,,~\nBen,,~,~\nCy,~,~,\nDi,~,~,\n");
    let result = sandbox.run("solve a.csv --explain --format json").exits(0).json();
    let verify = |result: &Value| sandbox.feed("verify a.csv -", result.to_string());
    assert_eq!(verify(&result).exits(0).err, "");
    for (pointer, lie, words) in [
        ("/kind", json!("cut"), "`kind`"),
        ("/status", json!("error"), "reports an error"),
        ("/status", json!("unbounded"), "not proved"),
        ("/value", json!(4), "`value`"),
        ("/bound", json!(4), "`bound`"),
        ("/count", json!(4), "count of 4"),
        ("/always", json!([[0, 1], [1, 0], [2, 2]]), "`always` wrongly holds the cell [2, 2]"),
        ("/never", json!([]), "`never` lacks the cell [0, 0]"),
        ("/unique", json!(true), "several optima"),
        ("/labels/rows/0", json!("Eve"), "`labels`"),
        ("/certificate/segments/0/length", json!(9), "the length 9"),
    ] {
        let mut spoiled = result.clone();
        *spoiled.pointer_mut(pointer).unwrap() = lie;
        verify(&spoiled).fails(1, &[words]);
    }

    let mut none = sandbox.write("b.txt", "RR").run("solve b.txt --format json").exits(3).json();
    assert_eq!(sandbox.feed("verify b.txt -", none.to_string()).exits(0).err, "");
    none["value"] = json!(2);
    sandbox.feed("verify b.txt -", none.to_string()).fails(1, &["and yet describes an answer"]);

    sandbox.write("a.max", "p max 2 1\nn 1 s\nn 2 t\na 1 2 4\n");
    let flow = sandbox.run("solve a.max --format json").json();
    for (pointer, lie) in
        [("/kind", json!("matching")), ("/count", json!(2)), ("/certificate/type", json!("cover"))]
    {
        let mut spoiled = flow.clone();
        *spoiled.pointer_mut(pointer).unwrap() = lie;
        sandbox.feed("verify a.max -", spoiled.to_string()).exits(1);
    }
}

#[test]
fn what_was_not_checked_is_named() {
    let claim = json!({ "cells": [[0, 0]], "pairs": [], "reason": "luck", "prize": 1, "name": "mine" });
    let run = Sandbox::new().write("a.txt", ".").feed("verify a.txt -", claim.to_string()).exits(0);
    assert_eq!(run.err, "note: not checked: `pairs`, `prize`, `reason`\n");
}
