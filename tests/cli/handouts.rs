//! Rotas and lists to hand out, and what `verify` says of edits.

use calamine::{Data, Reader, Xlsx};

use crate::sandbox::Sandbox;

const WARD: &str = "\
,,Mon,,Tue,,Sat,
Name,Max,early,late,early,late,early,late
Ada,3,9,1,9,1,9,1
Ben,2,1,9,,,1,9
Cy,2,1,1,1,9,1,1
";
const RULES: &str = "board-file = 'ward.csv'
read = { header = 2 }
lines = [
  { along = 'row', max = 'Max' },
  { along = 'column', min = 1, max = 1 },
  { rows = 'each', columns = 'header' },
]
";

type Cells = Vec<Vec<String>>;

fn sheets(sandbox: &Sandbox, file: &str) -> Vec<(String, Cells)> {
    let mut book: Xlsx<_> = calamine::open_workbook(sandbox.path(file)).unwrap();
    let texts = |row: &[Data]| row.iter().map(Data::to_string).collect();
    book.worksheets().into_iter().map(|(name, range)| (name, range.rows().map(texts).collect())).collect()
}

fn save(sandbox: &Sandbox, sheets: &[(String, Cells)]) {
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        for (row, cells) in (0..).zip(rows) {
            sheet.write_row(row, 0, cells).unwrap();
        }
    }
    sandbox.write("edited.xlsx", book.save_to_buffer().unwrap());
}

fn ward() -> (Sandbox, Vec<(String, Cells)>) {
    let sandbox = Sandbox::new();
    sandbox.write("ward.csv", WARD).write("ward.toml", RULES);
    sandbox.run("solve ward.toml --format value --sheet plan.xlsx").gives("54");
    let sheets = sheets(&sandbox, "plan.xlsx");
    (sandbox, sheets)
}

#[test]
fn two_header_rows_give_a_sheet_of_people_by_days() {
    let (sandbox, sheets) = ward();
    assert_eq!([&sheets[0].0, &sheets[1].0], ["Answer", "Rota"]);
    let lines: Vec<String> = sheets[1].1.iter().map(|row| row.join(",")).collect();
    assert!(lines[0].ends_with(",Mon,Tue,Sat,Total,Quota"), "{lines:?}");
    assert_eq!(
        lines[1..7],
        [
            "Ada,early,early,early,3,at most 3",
            "Ben,late,,late,2,at most 2",
            "Cy,,late,,1,at most 2",
            "Total,2,2,2,,",
            "Total early,1,1,1,,",
            "Quota early,1,1,1,,",
        ]
    );
    sandbox.run("verify ward.toml plan.xlsx").gives("verified: legal and optimal, with the value 54");
}

#[test]
fn the_sheet_that_was_edited_counts() {
    let (sandbox, written) = ward();
    let verify = |edits: &[(usize, usize, usize, &str)]| {
        let mut sheets = written.clone();
        edits.iter().for_each(|&(sheet, row, column, text)| sheets[sheet].1[row][column] = text.into());
        save(&sandbox, &sheets);
        sandbox.run("verify ward.toml edited.xlsx")
    };
    let on_rota = [(1, 2, 1, "off"), (1, 3, 1, " Late")];
    let on_grid = [(0, 2, 2, ""), (0, 3, 2, "x")];
    for edits in [&on_rota[..], &on_grid, &[on_rota, on_grid].concat()] {
        let run = verify(edits).exits(1);
        assert_eq!(
            run.err,
            "the answer is legal, but not optimal: its value is 46, and the best is 54, so it loses 8\n"
        );
    }
    verify(&[on_rota[0], on_grid[1]]).fails(2, &["`Answer` and `Rota` differ", "delete the one"]);
    verify(&[(1, 1, 1, "erly")]).fails(2, &["`erly` is no shift of Mon", "did you mean `early`?"]);
    verify(&[(1, 3, 0, "Dee")]).fails(2, &["no row `Dee`"]);
}

#[test]
fn a_rota_is_read_from_csv_too() {
    let (sandbox, _) = ward();
    sandbox
        .write("rota.csv", "Week 12;;;\n;Sat;Mon;Tue\nCy;-;;LATE\nAda;early;early;early\nBen;late;late;\n");
    sandbox.run("verify ward.toml rota.csv").gives("verified: legal and optimal, with the value 54");
}

#[test]
fn every_breach_is_listed_under_its_rule() {
    let (sandbox, _) = ward();
    sandbox.write(
        "rota.csv",
        ",Mon,Tue,Sat\nAda,early + late,early,\"early, late\"\nBen,late,early,late\nCy,,,\n",
    );
    let run = sandbox.run("verify ward.toml rota.csv").exits(1);
    let expected = "\
error: the answer is illegal: Ben → Tue early is not an open cell; and 8 more breaches
--> rota.csv

cells
  Ben → Tue early is not an open cell

{ along = 'row', max = 'Max' }
  Ada holds 5, but may hold 3
  Ben holds 3, but may hold 2

{ along = 'column', min = 1, max = 1 }
  Mon late holds 2, but may hold 1
  Tue early holds 2, but may hold 1
  Tue late holds 0, but needs 1
  Sat late holds 2, but may hold 1

{ rows = 'each', columns = 'header' }
  Ada (Mon) holds 2, but may hold 1
  Ada (Sat) holds 2, but may hold 1
";
    assert_eq!(run.err, expected);
}

#[test]
fn breaches_of_moves_windows_and_lines_of_sight_are_listed() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.toml", "size = [2, 4]\nmoves = 'king'\nlines = ['column', { along = 'row', window = 3 }]");
    sandbox.feed("verify a.toml -", "R.R.\nR...\n").fails(
        1,
        &[
            "moves\n  row 1, column 1 and row 2, column 1 are a move apart\n",
            "'column'\n  row 1, column 1 and row 2, column 1 see each other\n",
            "  the row window of 3 from row 1, column 1 holds 2, but may hold 1\n",
        ],
    );
}

#[test]
fn a_part_of_a_label_stands_for_all_its_columns() {
    let value = |family: &str| {
        let rules =
            format!("board-file = 'ward.csv'\nread = {{ header = 2, ignore = ['Max'] }}\nlines = [{family}]");
        Sandbox::new().write("ward.csv", WARD).write("a.toml", rules).run("solve a.toml --format value")
    };
    // All cells together weigh 64.
    value("{ columns = ['Mon', 'Sat'], max = 0 }").gives("20");
    value("{ columns = ['late'], max = 0 }").gives("32");
    value("{ along = 'column', max = { early = 0, late = 1 } }").gives("27");
}

#[test]
fn a_list_of_pairs_comes_out_as_a_list() {
    let sandbox = Sandbox::new();
    sandbox.write("bids.csv", "Reviewer,Paper,Score\nAda,P1,5\nAda,P2,1\nBen,P2,4\nCy,P1,2\n");
    sandbox.write("a.toml", "board-file = 'bids.csv'\nread = { layout = 'long' }");
    sandbox.run("solve a.toml --format value --sheet out.csv").gives("9");
    let list = sandbox.read("out.csv");
    assert_eq!(list, "Reviewer,Paper,Score\nAda,P1,5\nBen,P2,4\nCy,,\n");
    sandbox.run("verify a.toml out.csv").exits(0);
    sandbox
        .write("out.csv", list.replace("Cy,,", "Cy,P1,"))
        .run("verify a.toml out.csv")
        .fails(1, &["P1 holds 2"]);

    sandbox.run("solve a.toml --format value --sheet out.xlsx").gives("9");
    let mut sheets = sheets(&sandbox, "out.xlsx");
    assert_eq!(sheets[1].0, "List");
    sheets[1].1[1][1].clear();
    save(&sandbox, &sheets);
    sandbox.run("verify a.toml edited.xlsx").fails(1, &["loses 5"]);
}

#[test]
fn ranked_choices_are_summed_up() {
    let sandbox = Sandbox::new();
    sandbox
        .write("form.csv", "Name,Choice 1,Choice 2\nAda,Art,\nBen,Art,Band\nCy,Chess,Art\nDee,Chess,Band\n");
    sandbox.write(
        "a.toml",
        "board-file = 'form.csv'\nread = { layout = 'choices' }\ngoal = ['most', 'lightest']",
    );
    let run = sandbox.run("solve a.toml").exits(0);
    assert!(run.out.contains("Ranks: 2 got choice 1, 1 got choice 2, 1 got none\n"), "{}", run.out);
}

#[test]
fn each_family_has_its_own_words_in_a_legend() {
    let (sandbox, _) = ward();
    let more =
        "  { rows = 'each', columns = ['Sat'] },\n  { rows = 'each', columns = ['late'], max = 2 },\n]";
    sandbox.write("ward.toml", RULES.replace("\n]", &format!("\n{more}")));
    sandbox.run("solve ward.toml --picture ward.svg").exits(0);
    let picture = sandbox.read("ward.svg");
    for words in ["the columns of Tue", "margin: Sat early, Sat late", "margin: Mon late, Tue late, Sat late"]
    {
        assert!(picture.contains(words), "{words}");
    }
}
