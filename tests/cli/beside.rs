//! Rules beside `place`: each recipe against brute force, and every command on such a problem.

use serde_json::json;

use crate::sandbox::{Sandbox, project};

/// Two people, four days from Friday, and two shifts. Nobody can work where the liking is 0.
const LIKING: [[i64; 8]; 2] = [[3, 1, 1, 4, 5, 1, 2, 6], [1, 4, 5, 2, 0, 1, 3, 2]];
const HOURS: [i64; 8] = [8, 6, 8, 6, 8, 6, 8, 6];
const NEEDED: [i64; 8] = [2, 1, 1, 0, 1, 1, 2, 1];
const CONTRACT: [i64; 2] = [22, 14];

const LETS: &str = r#"
[let]
earlies = "[s for s in columns if side('subheader')[s] == 'early']"
works = "x[p, s] + x[p, s + 1] for p in rows for s in earlies"
hours = "sum(side('Hours')[s] * x[p, s] for s in columns) for p in rows"
short = "max(0, side('Needed')[s] - sum(x[:, s])) for s in columns"
off = "hours[p] - side('Contract')[p] for p in rows"
"#;

type Plan = [[i64; 8]; 2];

fn ward(goal: &str, rest: &str) -> Sandbox {
    let line = |numbers: [i64; 8]| numbers.map(|number| number.to_string()).join(",");
    let [ada, ben] = LIKING.map(|row| line(row).replace('0', ""));
    let sheet = format!(
        ",,Fri,,Sat,,Sun,,Mon,\nName,Contract{}\nAda,22,{ada}\nBen,14,{ben}\nHours,,{}\nNeeded,,{}\n",
        ",early,late".repeat(4),
        line(HOURS),
        line(NEEDED)
    );
    let start = "board-file = 'ward.csv'\nread = { header = 2 }\nlines = [{ rows = 'each', columns = 'header', max = 1 }]";
    let sandbox = Sandbox::new();
    sandbox.write("ward.csv", sheet).write("ward.toml", format!("{start}\ngoal = {goal}\n{LETS}\n{rest}"));
    sandbox
}

/// Every plan with one shift a day at most.
fn plans() -> impl Iterator<Item = Plan> {
    let plan = |code: u32| -> Plan {
        let choice = |person: usize, day: usize| (code / 3u32.pow((4 * person + day) as u32) % 3) as usize;
        std::array::from_fn(|person| {
            std::array::from_fn(|shift| i64::from(choice(person, shift / 2) == shift % 2))
        })
    };
    (0..3u32.pow(8)).map(plan).filter(|plan| plan[1][4] == 0)
}

fn dot(a: &[i64], b: &[i64]) -> i64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn liking(plan: &Plan) -> i64 {
    dot(plan.as_flattened(), LIKING.as_flattened())
}

fn off_contract(plan: &Plan) -> [i64; 2] {
    [0, 1].map(|person| dot(&plan[person], &HOURS) - CONTRACT[person])
}

fn shortage(plan: &Plan) -> i64 {
    (0..8).map(|shift| (NEEDED[shift] - plan[0][shift] - plan[1][shift]).max(0)).sum()
}

#[test]
fn each_rule_of_a_rota_gives_the_value_of_brute_force() {
    type Holds = fn(&Plan) -> bool;
    let recipes: [(&str, Holds); 4] = [
        ("hours[p] <= side('Contract')[p] for p in rows", |plan| {
            off_contract(plan).iter().all(|&off| off <= 0)
        }),
        ("x[p, s - 1] + x[p, s] <= 1 for p in rows for s in earlies if s > 0", |plan| {
            plan.iter().all(|own| [1, 3, 5].iter().all(|&late| own[late] + own[late + 1] < 2))
        }),
        (
            "sum(works[p, s + 2 * day] for day in range(3)) <= 2 for p in rows for s in earlies if s + 4 in earlies",
            |plan| {
                plan.iter().all(|own| own[..6].iter().sum::<i64>() < 3 && own[2..].iter().sum::<i64>() < 3)
            },
        ),
        (
            "works[p, s] == works[p, s + 2] for p in rows for s in earlies if side('header')[s] == 'Sat'",
            |plan| plan.iter().all(|own| own[2] + own[3] == own[4] + own[5]),
        ),
    ];
    // With this price on a shift, some days are better left free.
    let (goal, value) = ("\"maximize sum((weight[cell] - 2) * x[cell] for cell in open)\"", |plan: Plan| {
        liking(&plan) - 2 * plan.as_flattened().iter().sum::<i64>()
    });
    for (rule, holds) in recipes {
        let best = plans().filter(holds).map(value).max().unwrap();
        assert!(Some(best) < plans().map(value).max(), "{rule} does not bind");
        ward(goal, &format!("[rules]\nwish = \"{rule}\""))
            .run("solve ward.toml --format value")
            .gives(&best.to_string());
    }
}

#[test]
fn goals_mix_words_and_expressions() {
    type Values = fn(&Plan) -> [i64; 2];
    let recipes: [(&str, [i64; 2], Values); 5] = [
        ("'minimize sum(short)', 'heaviest'", [-1, 1], |plan| [shortage(plan), liking(plan)]),
        ("'most', 'minimize sum(short)'", [1, -1], |plan| [plan.as_flattened().iter().sum(), shortage(plan)]),
        ("'minimize sum(off[p] ** 2 for p in rows)', 'lightest'", [-1, -1], |plan| {
            [dot(&off_contract(plan), &off_contract(plan)), liking(plan)]
        }),
        ("'minimize max(abs(off[p]) for p in rows)', 'heaviest'", [-1, 1], |plan| {
            [off_contract(plan).map(i64::abs).into_iter().max().unwrap(), liking(plan)]
        }),
        ("'minimize sum(short)', 'max-min'", [-1, 1], |plan| {
            let chosen = plan.as_flattened().iter().zip(LIKING.as_flattened()).filter(|pair| *pair.0 == 1);
            [shortage(plan), chosen.map(|pair| *pair.1).min().unwrap_or(0)]
        }),
    ];
    for (goals, signs, values) in recipes {
        let best = plans().map(|plan| values(&plan)).max_by_key(|own| [signs[0] * own[0], signs[1] * own[1]]);
        let sandbox = ward(&format!("[{goals}]"), "");
        let run = sandbox.run("solve ward.toml --format json").exits(0);
        assert_eq!(run.json()["values"], json!(best), "{goals}");
        sandbox.feed("verify ward.toml -", &run.out).exits(0);
    }
}

#[test]
fn soft_cover_stays_a_flow_and_has_a_proof() {
    let sandbox = ward("'maximize sum(weight[cell] * x[cell] for cell in open) - 10 * sum(short)'", "");
    let mut result = sandbox.run("solve ward.toml --format json").exits(0).json();
    assert_eq!(result["value"], plans().map(|plan| liking(&plan) - 10 * shortage(&plan)).max().unwrap());
    assert_eq!(result["kind"], "place");
    assert_eq!((result.get("search"), &result["certificate"]["type"]), (None, &json!("row-prices")));
    sandbox.feed("verify ward.toml -", result.to_string()).exits(0);
    result["certificate"]["rows"] = json!([]);
    sandbox.feed("verify ward.toml -", result.to_string()).fails(1, &["not proved"]);
}

#[test]
fn every_output_shows_a_placement() {
    let sandbox = ward("'heaviest'", "[rules]\ncontract = \"hours[p] <= side('Contract')[p] for p in rows\"");
    let text = sandbox.run("solve ward.toml --explain --sheet plan.xlsx --picture plan.svg").exits(0).out;
    assert!(text.starts_with("ward: place on 2 × 8\n") && text.contains("Ada → Mon late (6)\n"), "{text}");
    assert!(text.contains("The optimum is unique."), "{text}");
    sandbox.run("verify ward.toml plan.xlsx").exits(0);
    for flags in ["--format csv", "--format json --explain"] {
        let run =
            sandbox.feed("verify ward.toml -", sandbox.run(&format!("solve ward.toml {flags}")).exits(0).out);
        assert_eq!(run.exits(0).err, "");
    }
    let value = sandbox.run("solve ward.toml --format value").out;
    sandbox.write("ward.lp", sandbox.run("export ward.toml --format lp").exits(0).out);
    sandbox.run("solve ward.lp --format value").gives(value.trim());

    let edit = ",Fri,Sat,Sun,Mon\nAda,early,early,early,late\nBen,early + late,,early,\n";
    sandbox.write("edit.csv", edit).run("verify ward.toml edit.csv").fails(
        1,
        &[
            "cells\n  Ben → Sun early is not an open cell\n",
            "max = 1 }\n  Ben (Fri) holds 2, but may hold 1\n",
            "contract\n  contract[Ada]: 30 <= 22 is false\n",
        ],
    );
}

const FORM: &str = "Name,Choice 1,Choice 2\nAda,Art,Band\nBen,Art,Band\nCy,Art,Drama\nDee,Band,Art\nEli,Drama,Art\nFay,Art,Band\n";
const CHOICES: &str = "board-file = 'form.csv'\nread = { layout = 'choices' }\nlines = ['row']\n";

#[test]
fn a_project_runs_with_three_or_not_at_all() {
    let sandbox = Sandbox::new();
    let rules = "goal = ['most', 'lightest']\nvariables.runs = 'binary for c in columns'
        rules.size = '3 * runs[c] <= sum(x[:, c]) <= 4 * runs[c] for c in columns'";
    sandbox.write("form.csv", FORM).write("a.toml", format!("{CHOICES}{rules}"));
    let results = sandbox.run("solve a.toml --format json --solutions 10").exits(0).json_lines();
    // Cy and Eli must take Art, and one of Ada, Ben and Fay joins them.
    assert_eq!(results.len(), 3);
    for result in results {
        assert_eq!(
            (&result["values"], &result["variables"]),
            (&json!([6, 9]), &json!({ "runs": [["Art", 1], ["Band", 1]] }))
        );
        sandbox.feed("verify a.toml -", result.to_string()).exits(0);
        sandbox.feed("verify a.toml -", json!({ "cells": result["cells"] }).to_string()).exits(0);
    }
    let alone = "row,column,amount\nAda,Art,1\nCy,Drama,1\n";
    sandbox.write("b.csv", alone).run("verify a.toml b.csv").fails(1, &["size[Art]", "size[Drama]"]);
}

#[test]
fn a_conflict_is_named_by_its_rules_and_labels() {
    let rules = "[rules]\nrest = 'x[p, s - 1] + x[p, s] <= 1 for p in rows for s in earlies if s > 0'
        sunday = \"sum(x[:, 'Sun early']) >= 1\"\nsaturday = \"sum(x[:, 'Sat late']) >= 2\"";
    let result = ward("'heaviest'", rules).run("solve ward.toml --format json").exits(3).json();
    let reason = result["reason"].as_str().unwrap();
    assert!(
        ["rest[Ada, Sun early]", "sunday", "saturday"].iter().all(|name| reason.contains(name)),
        "{reason}"
    );
    assert!(!reason.contains("Ben"), "{reason}");
}

#[test]
fn planning_again_changes_little_and_lists_it() {
    let sandbox = Sandbox::new();
    let rules = "board-file = 'week.csv'\nlines = [{ along = 'row', max = 2 }, 'column']\n";
    let week = "Name,Mon,Tue,Wed,Thu\nAda,9,8,1,1\nBen,1,7,9,1\nCy,2,1,1,9\n";
    sandbox.write("week.csv", week).write("first.toml", rules);
    sandbox.write("plan.json", sandbox.run("solve first.toml --format json --sheet plan.xlsx").exits(0).out);
    sandbox.run("solve first.toml --format value --sheet plan.csv").gives("35");

    // Cy has left, Dee has come and likes every day best, and the sheet was sorted.
    sandbox.write("week.csv", "Name,Thu,Wed,Tue,Mon\nDee,20,20,20,20\nben,1,9,7,1\nAda,1,1,8,9\n");
    let goal = "goal = ['most', 'minimize sum(x[cell] != before[cell] for cell in open)', 'heaviest']";
    for file in ["plan.json", "plan.xlsx", "plan.csv"] {
        sandbox.write("again.toml", format!("{rules}{goal}\ndata.before = {{ answer = '{file}' }}"));
        let text = sandbox.run("solve again.toml").exits(0).out;
        let changes =
            format!("2 changes from {file}:\n  Dee: takes Thu\n  No longer on the board: Cy → Thu\n");
        assert!(text.contains(&changes) && !text.contains("no flow"), "{text}");
    }
    let mut result = sandbox.run("solve again.toml --format json").json();
    assert_eq!(result["values"], json!([4, 1, 46]));
    assert_eq!(
        result["changes"][0],
        json!({ "row": "Dee", "column": "Thu", "cell": [0, 0], "before": 0, "after": 1 })
    );
    assert_eq!(sandbox.feed("verify again.toml -", result.to_string()).exits(0).err, "");
    result["changes"] = json!([]);
    sandbox.feed("verify again.toml -", result.to_string()).fails(1, &["`changes` are not those"]);
    sandbox.run("solve again.toml --sheet plan.csv").fails(2, &["one of the problem's own files"]);

    sandbox.write("listed.toml", format!("{rules}data.before = {{ answer = 'plan.csv' }}"));
    assert!(sandbox.run("solve listed.toml").exits(0).out.contains("changes from plan.csv"));
    sandbox
        .write("plan.csv", ",Mon,Tue\nAda,maybe,\n")
        .run("solve again.toml")
        .fails(2, &["plan.csv", "is no mark"]);
    sandbox
        .write("plan.csv", "row,column,amount\nZed,Sun,1\n")
        .run("solve again.toml")
        .fails(2, &["Zed → Sun"]);
}

#[test]
fn only_place_takes_rules() {
    let solve = |toml: &str| Sandbox::new().write("a.toml", toml).run("solve a.toml --format value");
    solve("size = [3, 3]\nrules.corner = 'x[0, 0] + x[0, 1] + x[0, 2] == 0'").gives("2");
    solve("size = [3, 3]\nmoves = 'king'\nrules.centre = 'x[1, 1]'").gives("1");
    solve("size = [1, 2]\ncapacity = 5\nlines = []\nrules.a = '2 * x[0, 0] + 3 * x[0, 1] <= 14'").gives("6");
    solve("board = ['R.', '..']\ngoal = 'minimize sum(x)'").gives("1");
    solve("size = [2, 2]\nkind = 'pairs'\nrules.a = 'True'").fails(2, &["no use for `rules`"]);
    solve("size = [2, 2]\nlines = ['row']\nvariables.x = 'binary'").fails(2, &["`x`"]);
}

const WEEK: &str = "Name,Mon,Tue,Wed,Thu\nAda,9,8,7,1\nBen,,,2,3\nCy,,,1,4\n";

#[test]
fn a_search_on_plain_lines_names_its_conflict() {
    let rules = "board-file = 'week.csv'\nmoves = [[0, 1]]\nlines = [{ along = 'column', min = 1, max = 1 }]";
    let result = Sandbox::new()
        .write("week.csv", WEEK)
        .write("a.toml", rules)
        .run("solve a.toml --format json")
        .exits(3)
        .json();
    let reason = result["reason"].as_str().unwrap();
    assert!(["Mon", "Tue", "Ada → Mon and Ada → Tue"].iter().all(|name| reason.contains(name)), "{reason}");
    assert!(!reason.contains("Wed") && !reason.contains("Thu"), "{reason}");
}

#[test]
fn an_explanation_says_what_one_more_of_a_quota_is_worth() {
    let sandbox = Sandbox::new();
    sandbox
        .write("week.csv", WEEK)
        .write("a.toml", "board-file = 'week.csv'\nlines = [{ along = 'row', max = 2 }, 'column']");
    let run = sandbox.run("solve a.toml --format json --explain").exits(0);
    let best = json!({ "name": "Ada in { along = 'row', max = 2 }", "change": 1, "goal": 1, "gain": 5, "value": 28 });
    assert_eq!(run.json()["what_if"]["limits"][0], best);
    assert_eq!(sandbox.feed("verify a.toml -", run.out).exits(0).err, "");
}

#[test]
fn the_fortnight_reaches_its_optimum() {
    let sandbox = Sandbox::new();
    for name in ["fortnight.toml", "fortnight.csv"] {
        sandbox.write(name, std::fs::read(project(&format!("configs/rotas/{name}"))).unwrap());
    }
    let result = sandbox.run("solve fortnight.toml --format json --time-limit 600").exits(0).json();
    assert_eq!(result["values"], json!([0, 4, 294]));
}
