//! Answers as CSV and on sheets, and `verify` on sheets that were edited.

use std::io::{Cursor, Read};

use calamine::{Data, Reader, Xlsx};

use crate::sandbox::{Sandbox, project};

const WEEK: &str = "Name,Mon,Tue,Wed\nZoë,5,,2\nAnn,3,4,\n=Bo,,1,1\n";
const RULES: &str =
    "board-file = 'week.csv'\nlines = [{ along = 'row', max = 2 }, { along = 'column', min = 1 }]";
const SHEET: &str = "\u{feff},Mon,Tue,Wed,Total\nZoë,1,,1,2\nAnn,,1,,1\n'=Bo,,,,0\nTotal,1,1,1,3\n";

fn week() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("week.csv", WEEK).write("week.toml", RULES);
    sandbox
}

fn verify(sheet: &str) -> crate::sandbox::Run {
    week().write("out.csv", sheet).run("verify week.toml out.csv")
}

fn cells(path: &std::path::Path) -> Vec<Vec<Data>> {
    let mut book: Xlsx<_> = calamine::open_workbook(path).unwrap();
    book.worksheet_range("Answer").unwrap().rows().map(<[Data]>::to_vec).collect()
}

/// As a person's program would save it: under another name, and below a title.
fn save(rows: &[Vec<Data>]) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().set_name("Week 12").unwrap();
    sheet.write(0, 0, "The ward's rota").unwrap();
    for (row, cells) in (2..).zip(rows) {
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Data::Float(number) => _ = sheet.write(row, column, *number).unwrap(),
                Data::String(text) => _ = sheet.write(row, column, text).unwrap(),
                _ => {}
            }
        }
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn csv_lists_the_parts_of_each_form() {
    week()
        .run("solve week.toml --format csv")
        .gives("row,column,amount,weight\nZoë,Mon,1,5\nZoë,Wed,1,2\nAnn,Tue,1,4");
    let csv = |toml: &str| Sandbox::new().write("a.toml", toml).run("solve a.toml --format csv");
    csv("kind = 'pairs'\nboard = ['..']").gives("row,column,other_row,other_column,weight\n1,1,1,2,2");
    csv("kind = 'partition'\nboard = ['#..']").gives("row,column,height,width\n1,2,1,2");
    csv("kind = 'paths'\nboard = ['S.T']")
        .gives("walk,step,row,column,weight\n1,1,1,1,1\n1,2,1,2,1\n1,3,1,3,1");
    csv("variant = 'line-cover'\nboard = ['..']").gives("row,column,family,name\n1,1,1,row 1");
    let none = csv("board = ['..']\nlines = [{ along = 'row', min = 3, max = 3 }]").exits(3);
    assert!(none.out.is_empty() && none.err.contains("infeasible"));
    let graph = "p max 2 1\nn 1 s\nn 2 t\na 1 2 7\n";
    Sandbox::new().write("a.max", graph).run("solve a.max --format csv").gives("tail,head,flow\n1,2,7");
    Sandbox::new().write("a.max", graph).run("solve a.max --sheet a.csv").fails(2, &["--format csv"]);
}

#[test]
fn a_sheet_has_labels_marks_and_totals() {
    let sandbox = week();
    sandbox.run("solve week.toml --sheet out.csv").exits(0);
    assert_eq!(sandbox.read("out.csv"), SHEET);
    sandbox.run("solve week.toml --sheet week.csv").fails(2, &["own files"]);
    sandbox.run("solve week.toml --sheet Week").fails(2, &["`.csv` or `.xlsx`", "--input-sheet"]);
    sandbox.write("no.toml", "board = ['..']\nlines = [{ along = 'row', min = 3, max = 3 }]");
    sandbox.run("solve no.toml --sheet no.csv").fails(3, &["no sheet was written"]);
    assert!(!sandbox.path("no.csv").exists());
}

#[test]
fn every_example_comes_back_from_its_sheet() {
    let sandbox = Sandbox::with_examples();
    for example in sandbox.examples().iter().filter(|example| !example.contains("pipes")) {
        for sheet in ["a.csv", "a.xlsx"] {
            let value = sandbox.run(&format!("solve {example} --format value --sheet {sheet}")).exits(0).out;
            if value != "infeasible\n" {
                let verdict = sandbox.run(&format!("verify {example} {sheet}")).exits(0).out;
                assert!(verdict.ends_with(&format!("value {value}")), "{example}: {verdict}");
            }
        }
    }
}

#[test]
fn sorting_notes_and_stale_totals_change_nothing() {
    let edits = [
        SHEET,
        &SHEET.replace(",1", ",1.00E+00"),
        "Name;Wed;Total;Tue;Mon\r\nTotal;9;9;9;9\r\nAnn;;7;x;\r\n=Bo;0;7;;\r\nZoe\u{308};1,0;7;;✓\r\n",
        "Week,12\n\n,Mon,Tue,Wed,Notes\nann,,yes,,back on the 3rd\nZoë,1,,1,\n'=Bo,,,,\n,,,,\nPrinted on Friday,,,,\n",
        "row,column,amount,weight\nAnn,Tue,1,4\nZoë,Wed,1,2\nZoë,Mon,1,5\n",
    ];
    for sheet in edits {
        verify(sheet).gives("verified: legal and optimal, with the value 11");
        week().feed("verify week.toml -", sheet).exits(0);
    }
}

#[test]
fn an_edit_is_told_its_broken_rule_or_its_loss() {
    let edited = |from: &str, to: &str| verify(&SHEET.replace(from, to));
    edited("Ann,,1,", "Ann,1,1,").fails(1, &["illegal", "Mon"]);
    edited("Ann,,1,", "Ann,,,").fails(1, &["illegal", "Tue"]);
    edited("Ann,,1,", "Ann,,1,1").fails(1, &["illegal", "Ann → Wed"]);
    edited("Ann,,1,", "Ann,,2,").fails(1, &["Ann → Tue holds 2"]);
    edited("Ann,,1,,1\n'=Bo,,", "Ann,,,,1\n'=Bo,,1")
        .fails(1, &["its value is 8", "the best is 11", "loses 3"]);
}

#[test]
fn a_sheet_in_doubt_names_the_cause() {
    let edited = |from: &str, to: &str| verify(&SHEET.replace(from, to));
    edited("Ann,", "Anne,").fails(2, &["no row `Anne`", "did you mean `Ann`", "out.csv:3"]);
    edited("Total,1", "Eve,1").fails(2, &["no row `Eve`"]);
    edited("Total,1", "Ann,1").fails(2, &["`Ann` is on the sheet twice"]);
    edited("'=Bo,,,,0\n", "").fails(2, &["no row `=Bo`"]);
    edited("Tue", "Thu").fails(2, &["no column `Thu`"]);
    edited("Ann,,1", "Ann,,maybe").fails(2, &["`maybe` at Ann → Tue is no mark"]);
    edited("Ann,,1", "Ann,,1.000").fails(2, &["is no mark"]);
    verify("a,b\nc,d\n").fails(2, &["none of the problem's column labels"]);
}

#[test]
fn twins_and_a_row_called_total_stay_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "Name,007,Late,Night\nAnn,5,1,1\nTotal,1,2,7\nAnn,1,4,1\n");
    sandbox.run("solve a.csv --sheet out.csv --keep Ann --keep Total").exits(0);
    let sheet = sandbox.read("out.csv");
    assert_eq!(sheet, ",007,Late,Night,Total\nAnn,1,,,1\nTotal,,,1,1\nAnn (2),,1,,1\nTotal (2),1,1,1,3\n");
    let sorted: String = sheet.replace("007", "7").lines().rev().map(|line| format!("{line}\n")).collect();
    sandbox.write("out.csv", sorted).run("verify a.csv out.csv --keep Ann --keep Total").exits(0);
}

#[test]
fn from_a_workbook_to_a_workbook_and_back() {
    for format in ["xlsx", "xls", "ods"] {
        let sandbox = Sandbox::new();
        let rota = std::fs::read(project(&format!("tests/workbooks/rota.{format}"))).unwrap();
        let rules = "lines = [{ along = 'row', max = { 'Zoë' = 2 } }, 'column']\nread = { header = 2, ignore = ['Max shifts', 'Notes'] }";
        sandbox
            .write(&format!("rota.{format}"), rota)
            .write("a.toml", format!("board-file = 'rota.{format}'\n{rules}"));
        sandbox.run("solve a.toml --format value --sheet out.xlsx").gives("12.3");
        sandbox.run("verify a.toml out.xlsx").gives("verified: legal and optimal, with the value 12.3");

        let mut rows = cells(&sandbox.path("out.xlsx"));
        assert_eq!(rows[1][0], "Zoë");
        assert_eq!([&rows[1][5], &rows[4][5]], [&2.0, &4.0]);
        rows[1..].reverse();
        sandbox.write("sorted.xlsx", save(&rows)).run("verify a.toml sorted.xlsx").exits(0);
        rows[4][4] = Data::Empty;
        sandbox.write("less.xlsx", save(&rows)).run("verify a.toml less.xlsx").fails(1, &["loses 4"]);
        rows[4][2] = Data::String("x".into());
        sandbox
            .write("clash.xlsx", save(&rows))
            .run("verify a.toml clash.xlsx")
            .fails(1, &["illegal", "14:30"]);
        rows[4][2] = Data::String("?".into());
        sandbox.write("odd.xlsx", save(&rows)).run("verify a.toml odd.xlsx").fails(2, &["'Week 12'!C7"]);
    }
}

#[test]
fn a_workbook_is_formatted_repeatable_and_runs_no_label() {
    let sandbox = week();
    let write = || {
        sandbox.run("solve week.toml --sheet out.xlsx").exits(0);
        std::fs::read(sandbox.path("out.xlsx")).unwrap()
    };
    let bytes = write();
    assert_eq!(bytes, write());
    assert_eq!(cells(&sandbox.path("out.xlsx"))[3][0], "=Bo");
    let mut xml = String::new();
    let mut package = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    package.by_name("xl/worksheets/sheet1.xml").unwrap().read_to_string(&mut xml).unwrap();
    assert!(
        ["state=\"frozen\"", "<conditionalFormatting sqref=\"B2:D4\"", "<f>SUM(B2:D2)"]
            .iter()
            .all(|part| xml.contains(part))
    );
    assert!(!xml.contains("Bo"));
}

#[test]
fn marks_in_words_must_make_whole_parts() {
    let check = |toml: &str, sheet: &str| {
        Sandbox::new().write("a.toml", toml).write("a.csv", sheet).run("verify a.toml a.csv")
    };
    let pairs = "kind = 'pairs'\nboard = ['...']";
    check(pairs, ",1,2,3\n1,,pair 4,Pair 4").exits(0);
    check(pairs, ",1,2,3\n1,pair 1,,").fails(1, &["`pair 1` is on 1 cell,"]);
    check(pairs, ",1,2,3\n1,pair 1,x,").fails(1, &["another sort of mark"]);
    check(pairs, ",1,2,3\n1,,,").fails(1, &["its value is 0"]);
    let pieces = "kind = 'partition'\nboard = ['..', '..']";
    check(pieces, ",1,2\n1,piece 2,piece 1\n2,piece 1,piece 1").fails(1, &["`piece 1` is no rectangle"]);
    let cover = "variant = 'line-cover'\nboard = ['..']";
    check(cover, ",1,2\n1,family 1,").fails(1, &["only in part"]);
    check(cover, ",1,2\n1,family 0,").fails(1, &["no family 0"]);
}

#[test]
fn several_optima_share_one_header() {
    let out = Sandbox::new().feed("solve - --solutions 5 --format csv", "..").exits(0).out;
    let either =
        |first, second| format!("solution,row,column,amount,weight\n1,1,{first},1,1\n2,1,{second},1,1\n");
    assert!(out == either(1, 2) || out == either(2, 1), "{out}");
}
