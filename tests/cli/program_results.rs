//! What each command makes of a model's result.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::programs::MILLS;
use crate::sandbox::Sandbox;

const ODD_CYCLE: &str =
    "Max\n a + b + c\nst\n ab: a + b <= 1\n bc: b + c <= 1\n ca: c + a <= 1\nBinary\n a b c\nEnd";

fn with(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.lp", text);
    sandbox
}

#[test]
fn a_flow_is_named_and_its_proof_stands_alone() {
    let sandbox = with(MILLS);
    let text = sandbox.run("solve a.lp").exits(0).out;
    assert!(
        text.contains("north_a = 4\nnorth_b = 1\nsouth_b = 5\n")
            && text.contains("Solved as a min-cost flow"),
        "{text}"
    );
    let result = sandbox.run("solve a.lp --format json").json();
    assert_eq!(result["variables"], json!({"north_a": 4, "north_b": 1, "south_a": 0, "south_b": 5}));
    assert_eq!(result["certificate"]["rows"], json!([[1, 0.5], [2, -2.5], [3, -4]]));
    let verify = |claim: &Value| sandbox.feed("verify a.lp -", claim.to_string());
    assert_eq!(verify(&result).exits(0).err, "");
    for (path, spoiled, words) in [
        ("/certificate/rows/0/1", json!(7), "not proved"),
        ("/certificate/rows/0/0", json!(4_000_000_000u32), "lacks"),
        ("/certificate", json!({"type": "goals", "goals": []}), "not proved"),
        ("/certificate", json!({"type": "ray", "variables": []}), "not proved"),
        ("/value", json!(31), "worth 31.5"),
        ("/count", json!(4), "count of 4"),
        ("/variables", json!({"north_c": 1}), "no variable `north_c`"),
    ] {
        let mut claim = result.clone();
        *claim.pointer_mut(path).unwrap() = spoiled;
        verify(&claim).fails(1, &[words]);
    }
    verify(&json!({"status": "infeasible", "certificate": {"type": "farkas", "rows": [[2, -1]]}}))
        .fails(1, &["not proved"]);
    verify(&json!({"status": "infeasible", "certificate": {"type": "goals", "goals": []}})).exits(1);
}

#[test]
fn verify_lists_every_breach_and_calls_no_legal_answer_an_error() {
    let sandbox = with(MILLS);
    let breaches =
        ["south_a is -1, but the least is 0", "north is 8, but the most is 7", "b is 0, but the least is 6"];
    sandbox.feed("verify a.lp -", "variable,value\nnorth_a,8\nsouth_a,-1\n").fails(1, &breaches);
    let worse = sandbox
        .feed("verify a.lp -", r#"{"variables": {"north_a": 4, "north_b": 2, "south_b": 4}}"#)
        .exits(1);
    let said = worse.out + &worse.err;
    assert!(said.contains("so it loses 0.5") && !said.contains("error"), "{said}");
    sandbox.feed("verify a.lp -", "Plan\n\nValue;Variable\n4,0;NORTH_A\n1;north_b\n;\n5;south_b\n").exits(0);
    sandbox.feed("verify a.lp -", "variable,value\nnorth_a,4\nnorth_a,4\n").fails(2, &["stdin:3:", "twice"]);
    for sheet in ["plan.csv", "plan.xlsx"] {
        sandbox.run(&format!("solve a.lp --sheet {sheet}")).exits(0);
        sandbox.run(&format!("verify a.lp {sheet}")).exits(0);
    }
    sandbox.run("solve a.lp --format csv").gives("variable,value\nnorth_a,4\nnorth_b,1\nsouth_b,5");
}

#[test]
fn what_is_no_flow_or_has_no_optimum_is_told_by_name() {
    let searched = with(ODD_CYCLE).run("solve a.lp --format json").exits(0).json();
    assert_eq!((&searched["value"], &searched["certificate"]["type"]), (&json!(1), &json!("search")));
    assert!(searched["search"].as_str().unwrap().contains("`ab`, `bc` and `ca`"), "{searched}");
    with(&ODD_CYCLE.replace("Binary\n a b c\n", ""))
        .run("solve a.lp")
        .fails(2, &["is real", "`ab`, `bc` and `ca`"]);
    with(ODD_CYCLE).run("export a.lp --format dot").fails(2, &["`ab`", "--format lp"]);

    for (text, status, names) in [
        (MILLS.replace(">= 6", ">= 9"), "infeasible", "`north`, `south`, `a` and `b`"),
        (MILLS.replace("End", "Bounds\n 2 <= south_a <= 1\nEnd"), "infeasible", "bounds of `south_a`"),
        ("Max\n x + y\nst\n x - y <= 1\nBounds\n z <= 1\nEnd".into(), "unbounded", "`y`"),
    ] {
        let sandbox = with(&text);
        let result = sandbox.run("solve a.lp --format json").exits(3).json();
        assert!(result["status"] == status && result["reason"].as_str().unwrap().contains(names), "{result}");
        sandbox.feed("verify a.lp -", result.to_string()).exits(0);
        with(MILLS).feed("verify a.lp -", result.to_string()).exits(1);
    }
}

#[test]
fn optima_are_listed_and_explained() {
    let sandbox = with(ODD_CYCLE);
    let all = sandbox.run("solve a.lp --solutions 5 --format json").exits(0).json_lines();
    let different: std::collections::BTreeSet<String> =
        all.iter().map(|result| result["variables"].to_string()).collect();
    assert_eq!((all.len(), different.len(), &all[2]["all_listed"]), (3, 3, &json!(true)));

    let sandbox = with("Max\n 3 a + b + c\nst\n room: a + b + c + d <= 3\nBounds\n a <= 2\nEnd");
    let mut result = sandbox.run("solve a.lp --explain --format json").exits(0).json();
    assert_eq!(
        [&result["always"], &result["never"], &result["unique"]],
        [&json!({"a": 2}), &json!({"d": 0}), &json!(false)]
    );
    let gains: Vec<_> = result["what_if"]["limits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| json!([own["name"], own["gain"]]))
        .collect();
    assert_eq!(gains, [json!(["the bound of a", 2]), json!(["room", 1])]);
    assert_eq!(sandbox.feed("verify a.lp -", result.to_string()).exits(0).err, "");
    result["never"] = json!({});
    sandbox.feed("verify a.lp -", result.to_string()).fails(1, &["`never`"]);
}

#[test]
fn exports_have_the_users_names() {
    let sandbox =
        with(&MILLS.replace("north_a", "one").replace("south_a", "x[\"é\"]").replace("cost:", "cost: 1 +"));
    assert!(sandbox.run("export a.lp --format dot").exits(0).out.contains(r#"x[\"é\"]\n"#));
    let exported = sandbox.run("export a.lp").exits(0).out;
    assert!(exported.contains(" south: + 1 x(___) + 1 south_b <= 5"), "{exported}");
    sandbox.feed("solve - --format value", exported).gives("32.5");
}

#[test]
fn an_exported_flow_problem_reads_back_as_a_flow() {
    let sandbox = Sandbox::with_examples();
    for problem in sandbox.examples() {
        let direct = sandbox.run(&format!("solve {problem} --format json")).json();
        if direct["search"].is_null() && direct["certificate"]["type"] != "barrier" {
            sandbox.run(&format!("export {problem} --out a.lp")).exits(0);
            let read = sandbox.run("solve a.lp --format json").json();
            assert_eq!((&read["value"], &read["search"]), (&direct["value"], &Value::Null), "{problem}");
        }
    }
}

#[test]
fn random_programs_have_the_value_of_brute_force_in_both_formats() {
    let (mut rng, sandbox, mut expected) = (Rng::with_seed(1), Sandbox::new(), Vec::new());
    for round in 100..200 {
        let mut draw = |most: i64| -> [i64; 4] { std::array::from_fn(|_| rng.i64(-most..=most)) };
        let (tenths, rows, sides) = (draw(30), [draw(1), draw(1), draw(2)], draw(3));
        let dot = |a: &[i64; 4], b: &[i64; 4]| (0..4).map(|j| a[j] * b[j]).sum::<i64>();
        let points = (0..256).map(|code| std::array::from_fn(|j| (code >> (2 * j) & 3) - 1));
        let legal =
            points.filter(|point| (0..3).all(|i| (sides[i] - 2..=sides[i]).contains(&dot(&rows[i], point))));
        expected.extend([legal.map(|point| dot(&tenths, &point) as f64 / 10.0).reduce(f64::min); 2]);

        let each = |count, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
        let row = |i: usize| {
            format!(
                " {} <= {} <= {}\n",
                sides[i] - 2,
                each(4, &|j| format!(" {:+} x{j}", rows[i][j])),
                sides[i]
            )
        };
        let (goal, bounds) =
            (each(4, &|j| format!(" {:+}e-1 x{j}", tenths[j])), each(4, &|j| format!(" -1 <= x{j} <= 2\n")));
        let lp = format!("Min\n{goal}\nst\n{}Bounds\n{bounds}General\n x0 x1 x2 x3\nEnd", each(3, &row));
        let column = |j: usize| {
            format!(" x{j} z {}E-1\n{}", tenths[j], each(3, &|i| format!(" x{j} r{i} {}\n", rows[i][j])))
        };
        let mps = format!(
            "NAME\nROWS\n N z\n L r0\n L r1\n L r2\nCOLUMNS\n{}RHS\n{}RANGES\n{}BOUNDS\n{}ENDATA",
            each(4, &column),
            each(3, &|i| format!(" b r{i} {}\n", sides[i])),
            each(3, &|i| format!(" b r{i} 2\n")),
            each(4, &|j| format!(" LI b x{j} -1\n UP b x{j} 2\n")),
        );
        sandbox.write(&format!("set/{round}.lp"), lp).write(&format!("set/{round}.mps"), mps);
    }
    let results = sandbox.run("batch set --format jsonl").exits(3).json_lines();
    assert_eq!(results.iter().map(|result| result["value"].as_f64()).collect::<Vec<_>>(), expected);
}
