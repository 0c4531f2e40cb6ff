//! Side lines, two header rows, and tables that list pairs or choices.

use serde_json::json;

use crate::sandbox::{Run, Sandbox, solve};

/// Solves a table with these keys. Any warning is an error.
fn with_keys(table: &str, keys: &str, format: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", table).write("a.toml", format!("board-file = 'a.csv'\n{keys}"));
    sandbox.run(&format!("solve a.toml --strict --format {format}"))
}

fn value(table: &str, keys: &str) -> Run {
    with_keys(table, keys, "value")
}

const QUOTAS: &str = "Name,Most,Mon,Tue,Wed\nZoë,2,5,4,3\nAnn,1,6,1,1\nNeeded,,2,0,1\n";
const BY_SIDES: &str = "lines = [{ along = 'row', max = 'Most' }, { along = 'column', max = 'Needed' }]";

#[test]
fn quotas_and_costs_come_from_side_lines() {
    value(QUOTAS, BY_SIDES).gives("14");
    value(&QUOTAS.replace("Ann,1,", "Ann,any,").replace("2,0,1", "2,2,1.0"), BY_SIDES).gives("17");
    value("Truck,Most,1,2,3\n7,2,5,4,3\n4,1,6,1,1\nNeeded,,2,0,1\n", BY_SIDES).gives("14");
    value(
        QUOTAS,
        "goal = 'min'\nread = { ignore = ['Most'] }\nlines = [{ along = 'column', min = 'Needed', max = 2 }]",
    )
    .gives("12");
    let cover =
        "kind = 'cover'\nlines = [{ along = 'row', cost = 'Fee' }, { along = 'column', cost = 'Fee' }]";
    value(";a;b;Fee\nP;;;1,5\nQ;;~;9\nFee;2,25;1;\n", cover).gives("3.25");
    let text = with_keys(QUOTAS, BY_SIDES, "text").exits(0).out;
    assert!(
        text.contains("read a.csv with a header and row labels under `Name`; rows: Zoë, Ann; columns: Mon, Tue, Wed; side lines: `Most`, `Needed`"),
        "{text}"
    );
}

#[test]
fn a_side_line_is_sought_only_where_it_can_be() {
    value("Name,Max,Mon,Tue\nMax,2,5,4\nAnn,0,6,6\n", "lines = [{ along = 'row', max = 'Max' }, 'column']")
        .gives("9");
    for (from, to, words) in [
        ("'Most'", "'Moost'", ["`Moost`", "did you mean `Most`?"]),
        ("'Most'", "'Ann', min = 'Most'", ["a.toml:2:", "that is a row"]),
        (
            "'row'",
            "'row', max = 'Most' }, { along = 'diagonal'",
            ["a.toml:2:", "only whole rows and columns"],
        ),
        ("max = 'Needed'", "min = 'Needed'", ["a.toml:2:", "for `Mon`, `min` is 2"]),
    ] {
        value(QUOTAS, &BY_SIDES.replace(from, to)).fails(2, &words);
    }
    value(&QUOTAS.replace("Zoë,2", "Zoë,1.5"), BY_SIDES).fails(2, &["a.csv:2:5", "whole number"]);
    value(&QUOTAS.replace("Wed", "Most"), BY_SIDES).fails(2, &["a.csv:1:19", "two columns"]);
}

#[test]
fn lines_are_ignored_and_labels_chosen_by_name() {
    let table = "ID,Team,Who,Mon,Tue,Total\n17,red,Zoë,5,3,8\n4,blue,Ann,3,4,7\n,,Total,8,7,15\n";
    solve("a.csv", table, "--strict --row-labels Who --ignore ID --ignore Team --ignore Total").gives("9");
    value(table, "read = { row-labels = 'Who', ignore = ['ID', 'Team', 'Total', 'Ann'] }").gives("5");
    solve("a.csv", table, "--row-labels Whom").fails(2, &["did you mean `Who`?"]);
    solve("a.csv", "Name,Mon,Tue\nZoë,5,3\n", "--ignore Mun").fails(2, &["did you mean `Mon`?"]);
    solve("a.txt", "..\n..\n", "--input-format board --ignore Mon").fails(2, &["tables only"]);
}

#[test]
fn two_header_rows_make_one_label() {
    let table = ",Mon,,Tue,,\nName,early,late,early,night,Most\nZoë,5,4,3,9,2\nAnn,6,1,1,8,1\n";
    let keys = "read = { header = 2 }\n\
                lines = [{ along = 'row', max = 'Most' }, { along = 'column', max = { night = 0, 'Mon early' = 2 } }]";
    for table in [
        table.to_owned(),
        format!("Rota\n\n{table}"),
        table.replace(",Mon", "Name,Mon").replace("Name,e", ",e"),
    ] {
        let result = with_keys(&table, keys, "json").exits(0).json();
        assert_eq!(result["value"], 15);
        assert_eq!(result["labels"]["columns"], json!(["Mon early", "Mon late", "Tue early", "Tue night"]));
    }
    value(table, &keys.replace("night", "early")).fails(2, &["`Mon early` has a value already"]);
    solve("a.csv", table, "").fails(2, &["--header 2"]);
    solve("a.csv", "Day,Mon,\nName,8,9\nZoë,5,3\nAnn,3,4\n", "--header 2 --strict").gives("9");
    solve("a.csv", "Day,Mon,\nName,early,late\nZoë,5,3\nAnn,3,4\n", "--header 2 --strict").gives("9");
}

#[test]
fn labels_and_symbols_match_in_any_normalisation() {
    let table = "Name,Mon,Tue,\"Ma\u{301}x\nshifts\"\nZoe\u{308},si\u{301},sí,2\nAnn,,,0\n";
    let tiles = "tiles = { 'sí' = 'open', '' = 'gap' }\n";
    value(table, &format!("{tiles}lines = [{{ along = 'row', max = 'Máx shifts' }}]")).gives("2");
    let keys =
        "read = { ignore = ['Máx shifts'] }\nlines = [{ along = 'row', max = { 'Zoë' = 2, default = 0 } }]";
    value(table, &format!("{tiles}{keys}")).gives("2");
    solve("a.csv", "Zoë,a,1\nZoe\u{308},b,2\n", "--layout long").gives("2");
}

const PAIRS: &str = "Depot,Shop,Cost\nP,A,3\nP,B,5\nQ,B,9\nQ,A,4\nU,A,1\nU,C,inf\n";

#[test]
fn a_long_table_has_a_pair_on_each_row() {
    let long = "read = { layout = 'long' }\ngoal = 'fill'\n";
    let result = with_keys(PAIRS, long, "json").exits(0).json();
    assert_eq!((&result["value"], &result["cells"]), (&json!(6), &json!([[0, 1], [2, 0]])));
    assert_eq!(result["labels"], json!({ "rows": ["P", "Q", "U"], "columns": ["A", "B", "C"] }));
    value(&PAIRS.replace("Depot,Shop,Cost\n", ""), long).gives("6");
    value("1;1;3,5\n1;2;5\n2;1;4\n", long).gives("9");
    value("Person,Shift\nZoë,Mon\nZoë,Tue\nAnn,Mon\n", long).gives("2");
    value("Zoë,Mon,R\nZoë,Tue,\nAnn,Mon,\n", "read = { layout = 'long' }\ntiles = { R = 'gap' }").gives("2");
    value(
        "Cost,Shop,Depot\n3,A,P\n5,B,P\n",
        "read = { layout = 'long', row-labels = 'Depot', ignore = ['Cost'] }",
    )
    .gives("1");

    let sides = "Who,Shift,Wish,Most,Needed\nZoë,Mon,5,2,2\nZoë,Tue,4,,\nAnn,Mon,3,1,2\nAnn,Tue,9,1,0\n";
    value(sides, &format!("read = {{ layout = 'long' }}\n{BY_SIDES}")).gives("8");
    value(&sides.replace("4,,", "4,3,"), &format!("read = {{ layout = 'long' }}\n{BY_SIDES}"))
        .fails(2, &["a.csv:3:11", "`2` in another row"]);
    value(sides, long).fails(2, &["only one column", "--ignore Most"]);
    value(&format!("{PAIRS}P,B,1\n"), long).fails(2, &["a.csv:8:3", "second time"]);
    value(&format!("{PAIRS},B,1\n"), long).fails(2, &["a.csv:8:1", "label is missing"]);
    value(&format!("{PAIRS}q,C,1\n"), long).gives("7");
    value("Depot,Shop,Cost\nP,A,$3\nP,B,$5\n", long).fails(2, &["currency"]);
    value("Who,Shift,Cost\nz@example.org,Mon,3\na@example.org,Tue,5\n", long).gives("8");
    for titles in ["", "Plan\n", "Plan,\n,\n"] {
        value(&format!("{titles}Zoë,Mon\nZoë,Tue\nAnn,Mon\n"), long).gives("2");
    }
    value(&format!("Plan\nMade on,Friday\n\n{PAIRS}"), long).gives("6");
    value("Zoë,Mon\nAnn,Tue\n", long).fails(2, &["header or data"]);
}

const CHOICES: &str = "Student,1st,2nd,3rd\nZoë,Bees,Maps,Tides\nAnn,Bees,,Maps\nBo,Bees\n";

#[test]
fn a_choice_weighs_its_rank() {
    let choices = "read = { layout = 'choices' }\ngoal = 'fill'\n";
    let result = with_keys(CHOICES, choices, "json").exits(0).json();
    assert_eq!(
        (&result["value"], &result["labels"]["columns"]),
        (&json!(7), &json!(["Bees", "Maps", "Tides"]))
    );
    value(&CHOICES.replace("Student,1st,2nd,3rd\n", ""), choices).gives("7");
    value("Bo,Bees\nZoë,Bees,Maps\n", choices).gives("3");
    value("Student,1,2\nZoë,2,1\nAnn,2,3\n", choices).gives("3");
    value(&format!("{CHOICES}Ann,Maps\n"), choices).fails(2, &["a.csv:5:1", "already"]);
    value(&format!("{CHOICES}Cy,Maps,Maps\n"), choices).gives("5");

    let form = "Timestamp,Name,First,Second,Comments\n2031-03-01 9:10:00,Zoë,Bees,Maps,\n\
                2031-03-01 9:12:00,Ann,Bees,Tides,anything but maps\n2031-03-02 8:00:00,Bo,Maps,Bees,\n";
    let run = solve("a.csv", form, "--layout choices --variant assignment");
    assert!(run.err.contains("`Timestamp`") && run.err.contains("`Comments`"), "{}", run.err);
    run.gives("4");
}

#[test]
fn a_refusal_names_the_layout_that_the_table_looks_like() {
    for (table, layout) in [
        (PAIRS, "--layout long"),
        ("Person,Shift\nZoë,Mon\nZoë,Tue\nAnn,Mon\n", "--layout long"),
        ("P,A,3\nP,B,5\nP,C,1\nQ,A,4\n", "--layout long"),
        ("Depot,Shop,Cost\nP,1,3\nP,2,5\nQ,1,4\nQ,2,9\n", "--layout long"),
        ("Fahrer,Tour\nZoë,Mon\nZoë,Tue\nAnn,Mon\n", "--layout long"),
        (CHOICES, "--layout choices"),
        ("name,first,second\nAda,red,blue\nBen,red,green\nCai,blue,red\n", "--layout choices"),
        ("Name,Choice 1,Choice 2\nZoë,7,4\nAnn,7,2\n", "--layout choices"),
    ] {
        solve("a.csv", table, "--strict --variant assignment").fails(2, &[layout]);
    }
}

/// Student `i` would like course `i`, or else one of the next two.
fn wishes(students: usize) -> String {
    let row = |i: usize| format!("s{i},c{},c{},c{}\n", i, (i + 1) % students, (i + 2) % students);
    "Student,1st,2nd,3rd\n".to_owned() + &String::from_iter((0..students).map(row))
}

#[test]
fn a_list_with_more_cells_than_a_board_may_have_is_solved_checked_and_written() {
    let sandbox = Sandbox::new();
    let rules = "board-file = 'a.csv'\nread.layout = 'choices'\nlines = ['row', { along = 'column', max = { c0 = 0, default = 2 } }]";
    sandbox.write("a.csv", wishes(24_000)).write("a.toml", rules);
    let result = sandbox.run("solve a.toml --format json --sheet out.csv").exits(0);
    assert_eq!(result.json()["value"], 24_001);
    sandbox.feed("verify a.toml -", &result.out).exits(0);
    let sheet = sandbox.read("out.csv");
    assert!(sheet.len() < 1 << 20 && sheet.contains("s0,c1,2"));
    sandbox
        .write("out.csv", sheet.replace("s0,c1,2", "s0,c77,2"))
        .run("verify a.toml out.csv")
        .fails(1, &["s0 → c77"]);

    sandbox.write("a.toml", rules.replace("'row',", "{ along = 'row', window = 2 },"));
    sandbox.run("solve a.toml").fails(2, &["every row and column of the list"]);
}
