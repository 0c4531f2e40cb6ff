//! Tables in workbooks.
//!
//! openpyxl wrote `rota-uncomputed.xlsx` and `far-cell.xlsx` in `tests/workbooks`, and LibreOffice the others. The rota
//! has a merged title, merged dates over times, headings merged over both header rows, and these rows:
//!
//! | Name | 3 March, 8:00 | 14:30 | 4 March, 8:00 | 14:30 | Max shifts | Notes |
//! | --- | --- | --- | --- | --- | --- | --- |
//! | Zoë | `=0.1+0.2` | 2 | | 4 | 2 | new |
//! | Ann | 1.234 | | 3 | (merged with the 3) | `=F5-1` | |
//! | Bo | | 5 | 0.1 | 1 | | back on the 3rd |

use std::io::{Cursor, Write};

use serde_json::json;

use crate::sandbox::{Sandbox, gzip, project, solve};

const FORMATS: [&str; 3] = ["xlsx", "xls", "ods"];

const RULES: &str = "lines = [{ along = 'row', min = 'Max shifts', max = { 'Zoë' = 2 } }, 'column']\n\
                     read = { header = 2, ignore = ['Notes'], decimal-mark = ',' }\n";

fn workbook(name: &str) -> Vec<u8> {
    std::fs::read(project("tests/workbooks").join(name)).unwrap()
}

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let quick = zip::write::SimpleFileOptions::default().compression_level(Some(3));
    for (name, content) in entries {
        archive.start_file(*name, quick).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_format_gives_what_the_sheet_shows() {
    for format in FORMATS {
        let sandbox = Sandbox::new();
        sandbox.write("rota", workbook(&format!("rota.{format}")));
        let run = sandbox
            .write("a.toml", format!("board-file = 'rota'\n{RULES}"))
            .run("solve a.toml --strict --format json");
        let result = run.exits(0).json();
        assert_eq!(
            (&result["value"], &result["cells"]),
            (&json!(12.3), &json!([[0, 0], [0, 3], [1, 2], [2, 1]]))
        );
        let columns = ["2031-03-03 08:00", "2031-03-03 14:30", "2031-03-04 08:00", "2031-03-04 14:30"];
        assert_eq!(result["labels"], json!({ "rows": ["Zoë", "Ann", "Bo"], "columns": columns }), "{format}");
        assert!(sandbox.run("solve a.toml").out.contains("sheet `Week`"));

        // With every cell chosen, the merged 3 counts twice, and 1.234 is no number of thousands.
        let all = RULES
            .replace("min = 'Max shifts', max = { 'Zoë' = 2 } }, 'column'", "max = 'any' }")
            .replace("'Notes'", "'Notes', 'Max shifts'");
        sandbox
            .write("a.toml", format!("board-file = 'rota'\n{all}"))
            .run("solve a.toml --format value")
            .gives("19.634");
    }
}

#[test]
fn sheets_and_cells_are_named() {
    for format in FORMATS {
        let (name, bytes) = (format!("a.{format}"), workbook(&format!("two-sheets.{format}")));
        solve(&name, &bytes, "").fails(2, &["`Costs`, `Week 2`", "--input-sheet"]);
        solve(&name, &bytes, "--input-sheet Cost").fails(2, &["did you mean `Costs`?"]);
        solve(&name, &bytes, "--input-sheet Costs").fails(2, &["Costs!C3", "mend the formula", &name]);
        let sandbox = Sandbox::new();
        sandbox
            .write("a.gz", gzip(&bytes))
            .write("a.toml", "weights-file = 'a.gz'\nread = { sheet = 'Week 2' }");
        sandbox.run("solve a.toml --strict --format value").gives("11");
    }
    solve("a.csv", "2,9\n3,4\n", "--input-sheet Week").fails(2, &["workbooks only"]);
}

#[test]
fn a_formula_without_a_stored_value_is_no_blank() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.xlsx", workbook("rota-uncomputed.xlsx"))
        .write("a.toml", format!("board-file = 'a.xlsx'\n{RULES}"));
    sandbox.run("solve a.toml").fails(2, &["Week!B5", "no stored value"]);
}

#[test]
fn damaged_workbooks_are_refused() {
    for format in FORMATS {
        let (name, bytes) = (format!("a.{format}"), workbook(&format!("rota.{format}")));
        for length in [8, bytes.len() / 2] {
            solve(&name, &bytes[..length], "").fails(2, &["damaged", &name]);
        }
    }
    // An empty record becomes one of merged cells, on which the parser panics.
    let mut malformed = workbook("two-sheets.xls");
    let record = malformed.windows(5).position(|start| start == [0x14, 0, 0, 0, 0x15]).unwrap();
    malformed[record] = 0xe5;
    let run = solve("a.xls", malformed, "");
    assert!(!run.err.contains("panicked"), "{}", run.err);
    run.fails(2, &["damaged"]);
    let mut flipped = workbook("rota.xlsx");
    flipped[100] ^= 1;
    solve("a.xlsx", flipped, "").fails(2, &["damaged"]);
    solve("a.xlsx", "", "").fails(2, &["damaged"]);
    solve("a.zip", zipped(&[("a.csv", b"1,2")]), "").fails(2, &["zip archive, not a workbook"]);
}

#[test]
fn a_small_workbook_cannot_fill_the_memory() {
    solve("a.xlsx", workbook("far-cell.xlsx"), "").fails(2, &["Sheet!XFD1048576", "limit"]);
    solve("a.xlsx", zipped(&[("xl/workbook.xml", &vec![b' '; 65 << 20])]), "")
        .fails(2, &["unpacks to more than"]);

    let repeated = |rows: u32, columns: u32, text: &str| {
        let content = format!(
            "<table:table table:name='S'><table:table-row table:number-rows-repeated='{rows}'>\
             <table:table-cell table:number-columns-repeated='{columns}' office:value-type='string'>\
             <text:p>{text}</text:p></table:table-cell></table:table-row></table:table>"
        );
        let kind = b"application/vnd.oasis.opendocument.spreadsheet";
        zipped(&[("mimetype", kind), ("META-INF/manifest.xml", b""), ("content.xml", content.as_bytes())])
    };
    solve("a.ods", repeated(3, 4, "."), "").gives("3");
    solve("a.ods", repeated(9000, 9000, "."), "").fails(2, &["16 million cells"]);
    solve("a.ods", repeated(1000, 1000, &"x".repeat(30_000)), "").fails(2, &["unpacks to more than"]);
}

/// Two rows of costs, as a script writes them.
fn scripted(edit: impl FnOnce(&mut rust_xlsxwriter::Worksheet)) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["Name", "Mon", "Tue"]).unwrap().write_column(1, 0, ["Ada", "Ben"]).unwrap();
    edit(sheet.write_row_matrix(1, 1, [[1, 2], [9, 1]]).unwrap());
    book.save_to_buffer().unwrap()
}

#[test]
#[cfg(unix)]
fn hidden_lines_are_neither_kept_nor_skipped_until_that_is_stated() {
    use crate::doubts::doubted;
    doubted(scripted(|sheet| _ = sheet.set_row_hidden(2).unwrap()), "", "row is hidden", &["2", "11"]);
    doubted(scripted(|sheet| _ = sheet.set_column_hidden(2).unwrap()), "", "column is hidden", &["9", "11"]);
    solve("a.xlsx", scripted(|sheet| _ = sheet.set_column_hidden(2).unwrap()), "--ignore Tue").gives("9");
    // odfpy and xlwt wrote these: the same table, with Ben and a further column of 50s hidden.
    for name in ["hidden.ods", "hidden.xls"] {
        doubted(workbook(name), "", "is hidden", &["2", "59"]);
    }
}

#[test]
fn the_zero_that_a_script_stores_for_a_formula_is_no_value() {
    let with =
        |formula: rust_xlsxwriter::Formula| scripted(|sheet| _ = sheet.write_formula(1, 1, formula).unwrap());
    solve("a.xlsx", with("=50+50".into()), "").fails(2, &["B2", "no stored value"]);
    solve("a.xlsx", with(rust_xlsxwriter::Formula::new("=50+50").set_result("100")), "").gives("101");
}
