//! What each command makes of a model whose variables come in families.

use serde_json::json;

use crate::sandbox::{Sandbox, project};

const WEEK: &str = r#"
goal = "maximize sum(likes[p][d] * works[p, d] for p, d in works)"
[data]
likes = { "Zoë" = { Mon = 3, Tue = 1 }, "=Bo" = { Mon = 2, Tue = 2, Wed = 1 } }
[variables]
works = "binary for p in likes for d in likes[p]"
[rules]
desk = "sum(works[:, d]) <= 1 for d in ['Mon', 'Tue', 'Wed']"
rest = "sum(works[p, :]) <= 1 for p in likes"
"#;

const HALL: &str = r#"
board = ["...", ".#."]
goal = "maximize sum(lamp) + 3 * sum(rug) + sum(wire)"
[variables]
lamp = "binary for cell in open if cell == (0, 0)"
wire = "binary for a, b in pairs() if a == (0, 0)"
rug = "binary for p in placements(['##', '#.']) if (0, 2) in p"
[rules]
one = "sum(wire) <= 1"
"#;

#[test]
fn every_example_is_verified_from_each_form_of_its_answer() {
    let sandbox = Sandbox::new();
    let mut problems = Vec::new();
    for entry in project("configs/models").read_dir().unwrap().flatten() {
        let name = entry.file_name().into_string().unwrap();
        sandbox.write(&name, std::fs::read(entry.path()).unwrap());
        problems.extend(name.ends_with(".toml").then_some(name));
    }
    assert!(problems.len() > 9);
    for problem in problems {
        let result = sandbox.run(&format!("solve {problem} --explain --format json --sheet s.xlsx")).exits(0);
        let list = sandbox.run(&format!("solve {problem} --format csv --sheet s.csv")).exits(0);
        sandbox.write("r.json", &result.out).write("l.csv", list.out);
        for answer in ["r.json", "s.xlsx", "s.csv", "l.csv"] {
            sandbox.run(&format!("verify {problem} {answer}")).exits(0);
        }
        let (result, exported) = (result.json(), sandbox.run(&format!("export {problem}")).exits(0).out);
        let again = sandbox.feed("solve - --format json", exported).json();
        assert_eq!(
            (&again["value"], again["search"].is_null()),
            (&result["value"], result["search"].is_null()),
            "{problem}"
        );
        sandbox.run(&format!("export {problem} --format dot")).exits(if result["search"].is_null() {
            0
        } else {
            2
        });
    }
}

#[test]
fn a_family_with_two_parts_to_a_key_is_a_table_to_edit() {
    let sandbox = Sandbox::new();
    let result =
        sandbox.write("a.toml", WEEK).run("solve a.toml --format json --sheet s.csv").exits(0).json();
    let mut rows = result["variables"]["works"].as_array().unwrap().clone();
    rows.sort_by_key(ToString::to_string);
    assert_eq!(rows, [json!(["=Bo", "Tue", 1]), json!(["Zoë", "Mon", 1])]);
    let sheet = sandbox.read("s.csv");
    assert!(sheet.contains("works,Mon,Tue,Wed,Total\n") && sheet.contains("\n'=Bo,,1,,1\n"), "{sheet}");

    let verify = |sheet: &str| sandbox.feed("verify a.toml -", sheet);
    verify("Our week\n\n;wed;TUE;Mon;Note\n=Bo;;x;;new\nZoë;;;1;\n").exits(0);
    verify(&sheet.replace("'=Bo,,1", "'=Bo,1,1")).fails(1, &["\ndesk\n  desk[Mon]", "\nrest\n  rest[=Bo]"]);
    verify(&sheet.replace("Zoë,1,,", "Zoë,1,,1")).fails(2, &["no variable `works[Zoë, Wed]`"]);
    verify(&sheet.replace("Zoë", "Zoe")).fails(2, &["no row `Zoe`", "`Zoë`"]);
    verify("works,Mon,Tue,Wed\nZoë,1,,\n").fails(2, &["lacks the row `=Bo`"]);
}

#[test]
fn hidden_variables_are_completed_and_shown_lets_are_checked() {
    let sandbox = Sandbox::new();
    let hidden = "show = ['x', 'both']\ngoal = 'maximize x + 2 * y'\n[variables]\nx = 'integer(0, 3)'\ny = 'integer(0, 3)'\n\
        [let]\nboth = 'x + y'\n[rules]\nroom = '2 <= x + y <= 4'\nlead = 'y <= x'";
    let result = sandbox.write("a.toml", hidden).run("solve a.toml --format json").exits(0).json();
    assert_eq!(result["variables"], json!({"x": [[2]], "both": [[4]]}));
    sandbox.feed("verify a.toml -", result.to_string()).exits(0);
    sandbox.feed("verify a.toml -", r#"{"variables": {"x": 0}}"#).fails(1, &["illegal", "is false"]);
    sandbox
        .feed("verify a.toml -", r#"{"variables": {"x": 2, "y": 2, "both": 3}}"#)
        .fails(1, &["`both` does not follow"]);
}

#[test]
fn each_family_and_each_priced_rule_has_its_words_in_the_legend() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", HALL).run("solve a.toml --picture a.svg --proof").exits(0);
    let svg = sandbox.read("a.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<&str> = document.descendants().filter_map(|node| node.text()).collect();
    for words in ["lamp", "wire", "rug", "proof: prices on the rule one"] {
        assert!(texts.contains(&words), "{words} in {texts:?}");
    }
    sandbox.write("b.toml", WEEK).run("solve b.toml --picture b.svg").fails(2, &["no board"]);
}

#[test]
fn a_network_runs_the_way_that_its_keys_do() {
    let roads = "goal = 'minimize sum(ship)'\n[variables]\nship = 'integer(0, 9) for a in range(3) for b in range(3) if a < b'\n\
        [rules]\nstock = 'sum(ship[:, p]) - sum(ship[p, :]) == [-2, 1, 1][p] for p in range(3)'";
    for text in [
        roads.to_owned(),
        roads.replace("sum(ship[:, p]) - sum(ship[p, :]) ==", "sum(ship[p, :]) - sum(ship[:, p]) == -"),
    ] {
        let dot = Sandbox::new().write("a.toml", text).run("export a.toml --format dot").exits(0).out;
        let start = |label: &str| {
            dot.lines().find(|line| line.contains(label)).unwrap().split(" [").next().unwrap().trim()
        };
        assert_eq!(start("ship[0, 2]"), format!("{} -> {}", start("stock[0]"), start("stock[2]")), "{dot}");
    }
}
