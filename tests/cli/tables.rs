//! Boards and weights from spreadsheets.

use serde_json::json;

use crate::files::savings;
use crate::sandbox::{Sandbox, solve};

const ROTA: &str = "Name,Mon,Tue,Wed\nZoë,5,,1.5\nAnn,4,3,~\n";

#[test]
fn every_dialect_gives_the_clean_files_result() {
    let solved =
        |bytes: &[u8]| Sandbox::new().write("rota.csv", bytes).run("solve rota.csv --format json").exits(0);
    let clean = solved(ROTA.as_bytes());
    assert_eq!((&clean.json()["value"], &clean.json()["cells"]), (&json!(8), &json!([[0, 0], [1, 1]])));
    assert_eq!(clean.json()["labels"], json!({ "rows": ["Zoë", "Ann"], "columns": ["Mon", "Tue", "Wed"] }));
    let european = ROTA.replace(',', ";").replace('.', ",");
    let dialects = [
        format!("sep=;\n{european}"),
        ROTA.replace(',', "\t"),
        ROTA.replace(',', " , "),
        ROTA.replace("Name", ""),
        ROTA.replace('\n', ",\n"),
        ROTA.replace("\nAnn", "\n,,,\nAnn") + ",,,\n",
        ROTA.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
        ROTA.replace("1.5", "\"1,5\""),
        format!("Week 12\n\n{ROTA}"),
        format!("Week 12,,,\nMade on,Friday,,\n,,,\n{ROTA}"),
        "Mon,Tue,Name,Wed\n5,,Zoë,1.5\n4,3,Ann,~\n".into(),
        european,
    ];
    let windows = encoding_rs::WINDOWS_1252.encode(ROTA).0.into_owned();
    for bytes in dialects.map(String::into_bytes).into_iter().chain(savings(ROTA)).chain([windows]) {
        assert_eq!(solved(&bytes).out, clean.out, "{}", String::from_utf8_lossy(&bytes));
    }
    assert!(Sandbox::new().write("rota.csv", ROTA).run("solve rota.csv").out.contains("Zoë → Mon (5)"));
}

#[test]
fn numbers_of_every_width_add_up_exactly() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..40 {
        // In hundredths. The later rounds have gaps, large numbers and decimals.
        let mut draw = || match rng.u8(..40) {
            0 => None,
            1 if round > 10 => Some(100 * rng.i64(..) as i128),
            2 if round > 20 => Some(rng.i128(-999..999)),
            _ => Some(100 * rng.i128(2..10i128.pow(1 + round % 10))),
        };
        let cells: Vec<Option<i128>> = (0..150).map(|_| draw()).collect();
        let show = |cell: &Option<i128>| {
            cell.map_or(String::new(), |units| gridflow::Number::new(units, 2).to_string())
        };
        let rows: Vec<String> =
            cells.chunks(30).map(|row| Vec::from_iter(row.iter().map(show)).join(",")).collect();
        let sandbox = Sandbox::new();
        sandbox.write("a.csv", rows.join("\n"));
        sandbox.write("a.toml", "board-file = 'a.csv'\nlines = [{ along = 'row', max = 'any' }]");
        let gain = cells.iter().flatten().filter(|&&units| units > 0).sum();
        sandbox.run("solve a.toml --format value").gives(&show(&Some(gain)));
    }
}

#[test]
fn an_empty_cell_is_open_unless_there_are_numbers() {
    solve("a.csv", ",X,\n,,\n,X,\n", "").gives("3");
    solve("a.csv", "X,X,X\n,,\nX,X,X\n", "").gives("1");
    solve("a.csv", "2,\n3,\n,4\n", "").gives("7");
    solve("a.csv", "Weights\n2,9\n3,4\n", "").gives("12");
    solve("a.tsv", "2\t9\n3\t4\n", "").gives("12");
}

#[test]
fn what_is_ambiguous_can_be_stated() {
    for (table, words, flags, value) in [
        ("1,234;2\n3;4\n", "decimal or a number of thousands", "--decimal-mark ,", "5.234"),
        ("Who,9,10,11\nZoë,5,2,1\nAnn,4,3,9\n", "first row", "--header true", "14"),
        ("Crew,a,b\n1,5,2\n2,4,3\n3,1,1\n", "first column", "--row-labels true", "8"),
        ("2|9\n3|4\n", "no cells", "--delimiter |", "12"),
    ] {
        solve("a.csv", table, "").fails(2, &[words]);
        solve("a.csv", table, flags).gives(value);
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "0,1\n1,0.0\n").run("solve a.csv").fails(2, &["only 0s and 1s"]);
    sandbox
        .write("a.toml", "board-file = 'a.csv'\ntiles = { 0 = 'wall', 1 = 'open' }")
        .run("solve a.toml --format value")
        .gives("2");
    sandbox
        .write("b.dat", "1.234;2\n")
        .write("b.toml", "board-file = 'b.dat'\nread = { format = 'csv', decimal-mark = ',' }");
    sandbox.run("solve b.toml --format value").gives("1234");
}

#[test]
fn what_is_not_a_board_is_not_read_as_one() {
    solve("a.csv", ROTA.replace("4,3", "4,n/a"), "").fails(2, &["`n/a` is neither", "a.csv:3:7"]);
    solve("a.csv", format!("{ROTA}Total,9,3,1.5\n"), "").fails(2, &["totals", "a.csv:4:1"]);
    solve("a.csv", format!("{ROTA}Bo,1\n"), "").fails(2, &["has 2 cells", "a.csv:4:"]);
    solve("a.csv", format!("{ROTA}\"Bo,1,2,3\nCy,1,2,3\n"), "").fails(2, &["never closed"]);
    for stray in ["1,n/a\n2,3\n", "1,2\nn/a,3\n", "o,o,o\n.,.,.\n", "o,.\no,.\no,.\n"] {
        solve("a.csv", stray, "").fails(2, &["neither a number nor a known symbol"]);
    }
    solve("a.csv", "Name,Mon\n", "").fails(2, &["no cells"]);
}

#[test]
fn labels_that_are_numbers_or_symbols_are_never_weights() {
    for table in
        ["Employee ID,Mon,Tue\n1041,5,3\n2077,3,4\n", "staff_no,a,b\n7,5,3\n2,3,4\n", ",A,B\nX,5,3\nR,3,4\n"]
    {
        solve("a.csv", table, "").gives("9");
    }
    for (table, option) in [
        ("Employee,7,3\nZoë,5,3\nAnn,3,4\n", "--header"),
        ("Staff no,7,3\nZoë,5,3\nAnn,3,4\n", "--header"),
        ("Raum,101,205,310\nZoë,5,3,1\nAnn,3,4,1\n", "--header"),
        ("Wer,2023,2024\nZoë,5,3\nAnn,3,4\n", "--header"),
        ("Matrikel,Mon,Tue\n1041,5,3\n2077,3,4\n", "--row-labels"),
    ] {
        solve("a.csv", table, "").fails(2, &[&format!("{option} true")]);
        solve("a.csv", table, &format!("{option} true")).gives("9");
    }
    solve("a.csv", "Worker 1,500,300\nWorker 2,300,400\n", "").gives("900");
}

#[test]
fn totals_and_formatted_numbers_are_pointed_out() {
    for table in [
        "Name,Mon,Tue,Total hours\nZoë,5,3,8\nAnn,3,4,7\n",
        "Name,Mon,Tue,\nZoë,5,3,8\nAnn,3,4,7\n",
        "Name,Mon,Tue\nZoë,5,3\nAnn,3,4\n,8,7\n",
        "Name;Mo;Di\nZoë;5;3\nAnn;3;4\nGesamt;8;7\n",
    ] {
        solve("a.csv", table, "").fails(2, &["line of totals"]);
    }
    solve("a.csv", "Name,Mon,Tue\nZoë,5,3\nAnn,3,4\nAll,8,7\n", "")
        .fails(2, &["`All` could be a line of totals"]);
    solve("a.csv", "Name,Mon,Tue\nZoë,$5.00,$3.00\nAnn,$3.00,$4.00\n", "").fails(2, &["currency"]);
    solve("a.csv", "Name,Mon,Tue\nZoë,TRUE,FALSE\nAnn,TRUE,TRUE\n", "")
        .fails(2, &[r#"{ "TRUE" = "open", "FALSE" = "gap" }"#]);
}

#[test]
fn weights_and_quotas_follow_the_labels() {
    let sandbox = Sandbox::new();
    sandbox.write("rota.csv", ROTA).write("board.csv", ",Mon,Tue,Wed\nAnn,.,.,#\nZoë,.,#,.\n");
    let solve = |toml: &str| sandbox.write("a.toml", toml).run("solve a.toml --format value");
    solve("weights-file = 'rota.csv'\nlines = [{ along = 'row', max = { 'Zoë' = 2 } }, 'column']")
        .gives("9.5");
    solve("weights-file = 'rota.csv'\nlines = [{ along = 'row', max = { Zoe = 2 } }]")
        .fails(2, &["did you mean `Zoë`?"]);
    solve("weights-file = 'rota.csv'\nboard = ['##.', '.##']").gives("5.5");
    solve("weights-file = 'rota.csv'\nsize = [2, 3]").fails(2, &["row 1, column 2 has no weight"]);
    solve("weights-file = 'rota.csv'\nboard-file = 'board.csv'\ntiles = { '.' = 'gap', '#' = 'gap' }")
        .fails(2, &["same order"]);
}
