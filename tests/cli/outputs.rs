//! Pictures, exports, generated boards, the schema and completions.

use crate::sandbox::{FIRE_NET, Sandbox, project, solve};

#[test]
fn every_example_can_be_drawn() {
    let sandbox = Sandbox::with_examples();
    for example in sandbox.examples().iter().filter(|example| !example.contains("pipes")) {
        let elements = |flags: &str| {
            sandbox.run(&format!("solve {example} --picture a.svg {flags}")).exits(0);
            roxmltree::Document::parse(&sandbox.read("a.svg")).unwrap().descendants().count()
        };
        let is_search_or_infeasible =
            ["kings", "queens", "short-staffed"].iter().any(|name| example.contains(name));
        assert!(elements("--proof") > elements("") || is_search_or_infeasible, "{example}");
    }
}

#[test]
fn a_png_shows_the_pieces_and_a_label_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.feed("solve - --picture a.png", "#.").exits(0);
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(sandbox.path("a.png")).unwrap()))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().line_size;
    assert_eq!([36, 80].map(|x| &pixels[36 * width + 4 * x..][..3]), [[64, 70, 82], [0, 114, 178]]);

    sandbox.write("a.csv", "Name,<script>\n&Zoë\u{7},2\n").run("solve a.csv --picture a.svg").exits(0);
    let svg = sandbox.read("a.svg");
    assert!(
        roxmltree::Document::parse(&svg).unwrap().descendants().any(|node| node.text() == Some("<script>"))
    );
}

#[test]
fn an_output_file_is_whole_or_untouched() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.txt", FIRE_NET)
        .write("old.max", "old")
        .run("export a.txt --variant queens --out old.max")
        .fails(2, &["--format lp"]);
    sandbox.run("export a.txt --out a.txt").fails(2, &["own files"]);
    assert_eq!(
        (sandbox.read("old.max"), sandbox.read("a.txt"), sandbox.path("").read_dir().unwrap().count()),
        ("old".into(), FIRE_NET.into(), 2)
    );
    let run = sandbox.run("solve a.txt --format value --picture nowhere/a.svg");
    assert_eq!((run.code, run.out.as_str()), (2, "5\n"));
    sandbox.run("solve a.txt --picture a.gif").fails(2, &["`.svg` or `.png`"]);
}

#[test]
fn exports() {
    let export = |flags: &str| Sandbox::new().feed(&format!("export - {flags}"), FIRE_NET).exits(0).out;
    assert!(export("").starts_with("c value = flow\np max "));
    solve("a.max", export(""), "").gives("5");
    // An arc for each of 13 cells, and for each of the 7 segments that have more than one.
    assert_eq!([export("--format dot").matches(" -> ").count(), export("").matches("\na ").count()], [20; 2]);
    assert!(export("--format lp --variant queens").contains("Maximize\n value: + 1 x_0_0 + 1 x_0_2"));
}

#[test]
fn an_export_reads_back_as_the_flow_that_it_is() {
    for name in ["knights", "rota", "depots", "open-pit", "sheep-pen", "escape", "ward"] {
        let sandbox = Sandbox::with_examples();
        let file = format!("configs/examples/{name}.toml");
        let value = sandbox.run(&format!("solve {file} --format value")).exits(0).out;
        let program = sandbox.run(&format!("export {file} --format lp")).exits(0).out;
        let text = sandbox.write("a.lp", program).run("solve a.lp").exits(0).out;
        assert!(
            text.contains(&format!("value {}", value.trim())) && !text.contains("search"),
            "{name}: {text}"
        );
    }
}

#[test]
fn an_export_suits_stricter_programs() {
    let export =
        |input: &str, flags: &str| Sandbox::new().feed(&format!("export - {flags}"), input).exits(0).out;
    assert!(export("##\n##\n", "").ends_with("p max 2 1\nn 1 s\nn 2 t\na 1 2 0\n"));
    for (weight, has_note) in [("1e20", true), ("1e-12", true), ("123456.789", false)] {
        let problem = format!("board = [\"..\"]\nlines = [\"row\"]\nweights = [[{weight}, 0]]\n");
        assert_eq!(
            export(&problem, "--input-format toml --format lp").contains("in floats may misread"),
            has_note
        );
    }
}

#[test]
fn generated_boards_are_seeded_and_can_be_solved() {
    let sandbox = Sandbox::new();
    for style in ["scattered", "rooms", "maze"] {
        let generate =
            |flags: &str| sandbox.run(&format!("generate --style {style} --size 21x30 {flags}")).exits(0).out;
        assert!(generate("--seed 4") == generate("--seed 4") && generate("--seed 4") != generate("--seed 5"));
        let value = solve("a.txt", generate(""), "").out;
        solve("a.toml", generate("--format toml"), "").gives(value.trim());
        let values = sandbox.feed("judge", generate("--format judge --count 3")).out;
        assert!(values.starts_with(&value) && values.lines().count() == 3);
        if style != "scattered" {
            let ends =
                generate("").replacen('.', "S", 1).chars().rev().collect::<String>().replacen('.', "T", 1);
            solve("a.toml", format!("kind = 'paths'\nboard = '''{ends}'''"), "").gives("1");
        }
    }
}

#[test]
fn every_shipped_config_fits_the_schema() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:gridflow", Sandbox::new().run("schema").json()).unwrap();
    let schema = compiler.compile("urn:gridflow", &mut schemas).unwrap();
    let fits = |toml: &str| schemas.validate(&toml::from_str(toml).unwrap(), schema).is_ok();
    let files = ["configs/examples", "configs/models", "configs/variants"]
        .into_iter()
        .flat_map(|folder| project(folder).read_dir().unwrap().flatten());
    for path in files.map(|entry| entry.path()).filter(|path| path.extension().unwrap() == "toml") {
        assert!(fits(&std::fs::read_to_string(&path).unwrap()), "{path:?}");
    }
    assert!(!["bord = '.'", "kind = 'other'", "lines = [{ mx = 1 }]", "size = [1]"].into_iter().any(fits));
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    let sandbox = Sandbox::new();
    for command in [
        "",
        "solve",
        "judge",
        "batch",
        "report",
        "verify",
        "variants",
        "export",
        "generate",
        "schema",
        "completions",
    ] {
        assert!(sandbox.run(&format!("{command} --help")).exits(0).out.contains("\nExample"));
    }
    assert!(
        ["bash", "zsh", "fish"]
            .iter()
            .all(|shell| sandbox.run(&format!("completions {shell}")).out.contains("time-limit"))
    );
}

#[test]
fn a_generated_problem_finds_its_variant_from_any_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("set/rules/v.toml", "variant = 'kings'").write("set/boards/keep", "");
    for out in ["a.toml", "set/a.toml", "set/boards/a.toml", "set/boards/../b.toml"] {
        sandbox.run(&format!("generate --size 4 --walls 0 --variant set/rules/v.toml --out {out}")).exits(0);
        sandbox.run(&format!("solve {out} --format value")).gives("4");
    }
}

#[test]
fn explain_sees_weightless_cells_on_an_odd_cycle() {
    let kings = "variant = 'kings'\nweights = [[0, 1], [0, 0]]";
    let result = Sandbox::new().write("a.toml", kings).run("solve a.toml --explain --format json").json();
    assert_eq!(result["always"].to_string(), "[[0,1]]");
    assert_eq!(result["never"].to_string(), "[[0,0],[1,0],[1,1]]");
}
