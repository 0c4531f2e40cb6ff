//! Problem files that state their own rules: their data, their variants and their mistakes.

use serde_json::json;

use crate::sandbox::{Run, Sandbox, project, solve};

const ROADS: &str = "From,To,Capacity\nLeeds,York,2.5\nYork,Hull,4\nLeeds,Hull,1\n";

fn max_flow(roads: impl AsRef<[u8]>, read: &str) -> Run {
    let toml = format!(
        "variant = 'max-flow'\n[data]\narcs = {{ file = 'roads.csv'{read} }}\nsource = 'Leeds'\nsink = 'Hull'"
    );
    Sandbox::new().write("roads.csv", roads).write("a.toml", toml).run("solve a.toml --format value")
}

#[test]
fn every_built_in_model_has_an_example_that_is_solved_and_verified() {
    let sandbox = Sandbox::with_examples();
    let mut used = String::new();
    for entry in project("configs/models").read_dir().unwrap().flatten() {
        let example = format!("configs/models/{}", entry.file_name().display());
        if !example.ends_with(".toml") {
            continue;
        }
        let toml = sandbox.read(&example);
        assert!(toml.contains("\nexpect = "), "{example}");
        let result = sandbox.run(&format!("solve {example} --format json")).exits(0).out;
        sandbox.feed(&format!("verify {example} -"), result).exits(0);
        let is_puzzle = ["akari", "polyominoes", "sudoku"].iter().any(|name| toml.contains(name));
        assert!(
            is_puzzle || sandbox.run(&format!("solve {example}")).out.contains("\nSolved as "),
            "{example}"
        );
        used += &toml;
    }
    let listed = sandbox.run("variants").out;
    let models = Vec::from_iter(listed.lines().filter_map(|line| line.split_once(" model ")));
    assert!(
        models.len() > 10
            && models.iter().all(|(name, _)| used.contains(&format!("variant = \"{}\"", name.trim())))
    );
}

#[test]
fn records_are_read_as_people_save_them() {
    max_flow(ROADS, "").gives("3.5");
    max_flow("\u{feff}Roads in May;;\r\n\r\nFROM;to;capacity\r\nLeeds ;York;2,5\r\n;;\r\nYork;Hull;inf\r\nLeeds;Hull;1\r\n", "").gives("3.5");
    max_flow(ROADS.replace(',', "|"), ", delimiter = '|'").gives("3.5");
    max_flow(ROADS.replace("York,Hull", "york,Hull"), "")
        .fails(2, &["roads.csv:3", "`york` is also spelled `York`"]);
    max_flow(ROADS.replace("Capacity", "Capacities"), "")
        .fails(2, &["no column 'Capacity'", "`arc.Capacities`"]);
    max_flow(ROADS.replace(",4", ","), "").fails(2, &["a blank", "From = 'York'"]);
    max_flow(ROADS.replace("Hull", "Hul"), "").fails(2, &["no key 'Hull'", "did you mean 'Hul'"]);
    let toml =
        "variant = 'max-flow'\ndata = { arcs = { file = 'roads.csv' }, source = 'Leeds', sink = 'Hull' }";
    let sandbox = Sandbox::new();
    sandbox
        .write("roads.csv", ROADS)
        .write("a.toml", toml)
        .run("solve a.toml --format value --ignore York")
        .gives("1");
    max_flow(ROADS, ", layuot = 'grid'").fails(2, &["did you mean `layout`"]);
}

#[test]
fn a_layout_gives_numbers_by_label() {
    let sandbox = Sandbox::new();
    sandbox
        .write("grid.csv", "Name,Mon,Tue\nAda,5,\nBen,4,2.5\n")
        .write("long.csv", "Name,Day,Gain\nAda,Mon,5\nBen,Mon,4\nBen,Tue,2.5\n");
    for layout in ["grid", "long"] {
        let toml = format!(
            "goal = 'maximize sum(gain[k] * works[k] for k in gain)'\n\
             data.gain = {{ file = '{layout}.csv', layout = '{layout}' }}\n\
             variables.works = 'binary for p, d in gain'\n\
             rules.day = 'sum(works[:, d]) <= 1 for d in distinct(d for _, d in gain)'"
        );
        let result = sandbox.write("a.toml", toml).run("solve a.toml --format json").json();
        assert_eq!((&result["kind"], &result["value"]), (&json!("model"), &json!(7.5)));
        assert_eq!(result["variables"]["works"], json!([["Ada", "Mon", 1], ["Ben", "Tue", 1]]));
    }
}

#[test]
fn a_sheet_lends_its_labels_and_side_lines() {
    let sandbox = Sandbox::new();
    sandbox.write("week.csv", "Name,Mon,Tue,Days\nAda,5,3,1\nBen,,2,2\nHours,8,6,\n");
    let toml = "board-file = 'week.csv'\n\
                goal = \"maximize sum(weight) + sum(side('Hours')[d] * works[p, d] for p, d in open)\"\n\
                variables.works = 'binary for p, d in open'\n\
                rules.days = \"sum(works[p, :]) <= side('days')[p] for p in rows\"\n\
                rules.off = \"not works['ada', 'Mon']\"";
    sandbox.write("a.toml", toml).run("solve a.toml --format value").gives("22");
    sandbox
        .write("a.toml", toml.replace("'days'", "'Dayz'"))
        .run("solve a.toml")
        .fails(2, &["did you mean `Days`"]);
}

#[test]
fn a_variant_merges_entry_by_entry_and_keeps_its_own_files() {
    let sandbox = Sandbox::new();
    let rules = "goal = 'maximize rate * sum(takes[r] * r.Capacity for r in roads)'\n\
                 [data]\nroads = { file = 'roads.csv' }\nrate = 2\n\
                 [variables]\ntakes = 'binary for r in roads'\n\
                 [rules]\nfew = 'sum(takes) <= 1'";
    sandbox.write("shared/roads.csv", ROADS).write("shared/rules.toml", rules);
    let with = |own: &str| {
        sandbox
            .write("a.toml", format!("variant = 'shared/rules.toml'\n{own}"))
            .run("solve a.toml --format value")
    };
    with("").gives("8");
    with("data.rate = 1").gives("4");
    with("rules.few = 'True'").gives("15");
    with("rules.more = 'not takes[roads[1]]'").gives("5");
    with("data.rates = 1").fails(2, &["nothing uses the data `rates`", "did you mean `rate`"]);
    sandbox
        .write("b.toml", "data.rate = 3")
        .run("solve b.toml --variant shared/rules.toml --format value")
        .gives("12");
}

#[test]
fn any_symbol_is_open_and_digits_are_symbols() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "sum.toml",
        "goal = 'maximize sum(number(tile[c]) * x[c] for c in open)'\nvariables.x = 'binary for c in open'",
    );
    sandbox.feed("solve - --variant sum.toml --format value", "12\n34\n00\n").gives("10");
    sandbox
        .write("a.toml", "variant = 'sum.toml'\nboard = ['2#', '35']")
        .run("solve a.toml --format value")
        .gives("10");
}

#[test]
fn a_batch_passes_over_rules_that_wait_for_input_but_not_over_mistakes() {
    let sandbox = Sandbox::new();
    sandbox
        .write("set/on-a-board.toml", "variables.x = 'binary for c in open'")
        .write("set/on-data.toml", "variables.x = 'binary for job in jobs'")
        .write("set/whole.toml", "variant = 'on-data.toml'\ndata.jobs = [1]");
    assert!(sandbox.run("batch set").exits(0).out.contains("1 problem: 1 ok"));
    sandbox.run("solve set/on-a-board.toml").fails(2, &["`open` needs a board"]);
    sandbox
        .write("set/slip.toml", "data.jobs = [1]\nvariables.x = 'binary for job in jbos'")
        .run("batch set")
        .exits(2);
}

#[test]
fn a_mistake_is_shown_inside_its_string() {
    let start = "size = [2, 2]\n[variables]\nx = 'binary for cell in open'\n";
    for (rest, words) in [
        (
            "[rules]\nr = \"\"\"\nx[r, c] <=\n  x[r, c + 1] for r, c in open\"\"\"",
            &["a.toml:7:3", "no key (0, 2), where r = 0, c = 1"][..],
        ),
        ("[rules]\nr = \"tile[0, 0] == \\\".\\\" or y\"", &["a.toml:5:", "unknown name `y`"]),
        ("goal = 'maximize sum(x)'", &["a.toml:4:1", "move it above"]),
        ("[data]\ngoal = 'maximize sum(x)'", &["a.toml:5:", "move it above"]),
        ("[let]\nmost = 3", &["a.toml:5:8", "`[data]`"]),
    ] {
        solve("a.toml", format!("{start}{rest}"), "").fails(2, words);
    }
    solve("a.toml", format!("goal = 'most'\n{start}"), "").fails(2, &["maximize sum(x)"]);
    solve("a.toml", format!("kind = 'cut'\n{start}"), "").fails(2, &["no use for `variables`"]);
    solve("a.toml", format!("capacity = 2\n{start}"), "").fails(2, &["`model` has no use for `capacity`"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_model_is_refused_within_a_gibibyte_or_stopped_in_time() {
    let capped = |variables: &str, flags: &str| {
        let script = format!("ulimit -v 1048576; gridflow solve a.toml {flags}");
        Sandbox::new().write("a.toml", format!("variables.x = '{variables}'")).shell(&script)
    };
    capped("binary for k in range(1e10)", "").fails(2, &["which is the limit"]);
    capped("binary for a in range(1e5) for b in range(1e5)", "").fails(2, &["which is the limit"]);
    capped("binary for a in range(1e4) for b in range(1e4) if a < -b", "--time-limit 0.05").exits(4);
}
