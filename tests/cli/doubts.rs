//! Files that can be misread: each gives its value, or an error whose help gives the value of each reading.

#![cfg(unix)]

use crate::sandbox::{Sandbox, solve};

const LEAST: &str = "variant = 'assignment'";
const LONG: &str = "read.layout = 'long'";
const CHOICES: &str = "read.layout = 'choices'";

fn merge(own: &mut toml::Value, new: toml::Value, depth: usize) {
    match (own, new) {
        (toml::Value::Table(own), toml::Value::Table(new)) => {
            for (key, value) in new {
                match own.get_mut(&key) {
                    Some(old) => merge(old, value, depth + 1),
                    None => _ = own.insert(key, value),
                }
            }
        }
        (toml::Value::Array(own), toml::Value::Array(new)) if depth > 1 => own.extend(new),
        (own, new) => *own = new,
    }
}

/// The table is refused with these words. Each reading in the help, pasted as a flag or as a key, gives its value; a
/// value of `?` stands for a further doubt, or for an error.
#[track_caller]
pub(crate) fn doubted(table: impl AsRef<[u8]>, keys: &str, words: &str, values: &[&str]) {
    let sandbox = Sandbox::new();
    let keys = format!("board-file = 'a.csv'\n{keys}");
    let run = sandbox.write("a.csv", table).write("a.toml", &keys).run("solve a.toml").exits(2);
    assert!(run.err.contains(words), "{words} in {}", run.err);
    let readings =
        Vec::from_iter(run.err.lines().filter(|line| line.contains("help: if ") && line.contains(": `")));
    assert_eq!(readings.len(), values.len(), "{}", run.err);
    for (reading, &value) in readings.into_iter().zip(values) {
        let quoted = Vec::from_iter(reading.rsplit('`').skip(1).step_by(2));
        let mut file: toml::Value = toml::from_str(&keys).unwrap();
        merge(&mut file, toml::from_str(quoted[0]).unwrap(), 0);
        let entries = file.as_table().unwrap().iter().map(|(key, value)| format!("{key} = {value}\n"));
        let mut runs =
            vec![sandbox.write("b.toml", String::from_iter(entries)).run("solve b.toml --format value")];
        if let Some(flags) = quoted.get(1).filter(|flags| flags.starts_with("--")) {
            runs.push(sandbox.shell(&format!("gridflow solve a.toml --format value {flags}")));
        }
        for pasted in runs {
            let got = if pasted.code == 2 { "?" } else { pasted.out.trim() };
            assert_eq!(got, value, "{reading}\n{}", pasted.err);
        }
    }
}

#[track_caller]
fn gives(table: &str, keys: &str, value: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", table).write("a.toml", format!("board-file = 'a.csv'\n{keys}"));
    sandbox.run("solve a.toml --format value").gives(value);
}

#[test]
fn a_symbol_means_nothing_beside_labels_until_it_has_a_tile() {
    doubted("Name,Mon,Tue,Wed\nAda,5,x,5\nBen,1,1,1\n", "", "`x` has no meaning", &["6"]);
    doubted("Name,Mon,Tue,Wed\nIda,x,,\nJon,x,x,\nKai,x,x,x\n", "", "`x` has no meaning", &["3", "2"]);
    doubted("Name,Mon,Tue\nAda,R,2\nBen,9,3\n", "", "`R` has no meaning", &["4", "11"]);
    let routes = ",Ayr,Bow,Supply\nMill,9,.,30\nYard,5,8,25\nDemand,20,15,\n";
    doubted(routes, "variant = 'transport'", "`.` has no meaning", &["260"]);
    doubted("5,.\n2,7\n", LEAST, "among numbers", &["12", "3"]);
    doubted("1.5,nan\nNaN,2.5\n", LEAST, "`nan` is neither", &["4"]);
    doubted("Name,Mon,Tue\nAda,Yes,no\nBen,yes,No\nCy,-,no\n", "", "`Yes` is neither", &["1", "1"]);
    doubted("Name,Mon,Tue\nAda,y,\nBen,y,\n", "tiles.y = 'open'", "empty cell", &["1", "2"]);
    doubted("Name,Mon,Tue,Wed\nAda,5,1,off\nBen,4,1,off\n", "", "`off` is neither", &["6"]);
    doubted("Name,Mon,Tue\nAda,1,0\nBen,1,0\n", LEAST, "only 0s and 1s", &["1", "1", "1"]);
    doubted("-1,-1,7\n7,7,7\n7,-1,7\n", "variant = 'rectangles'", "Tiled", &["3", "1"]);
    doubted("1.79769e+308,45\n32,1.79769e+308\n", LEAST, "too large", &["77"]);
    gives("Name,Mon,Tue\nAda,YES,~\nBen,Yes,yes\n", "tiles.yes = 'open'", "2");
    gives("5,x,5\n1,1,2\n", "", "11");
}

#[test]
fn no_wall_parts_a_row_of_an_assignment_or_a_transport() {
    gives("5,x,5\n1,1,2\n", LEAST, "6");
    gives("5,x,5\n1,1,2\n", "variant = 'assignment'\nlines = [{ along = 'row', max = 1 }]", "6");
    let table = ",A,B,C,SUPPLY\nP,1,#,1,2\nQ,9,9,9,9\ndemand,2,0,2,\n";
    gives(table, "variant = 'transport'\ntiles = { '#' = 'wall' }", "20");
}

#[test]
fn no_1_stands_in_for_a_number() {
    doubted(",A,Supply\nP,1,\nQ,9,5\nDemand,3,\n", "variant = 'transport'", "`Supply` is empty", &[]);
    gives("Name,Mon,Least\nAda,-1,\nBen,-2,1\n", "lines = [{ along = 'row', min = 'Least' }]", "-2");
    gives("Name,Shift,Score\nAda,Mon,\nBen,Mon,3\nBen,Tue,4\n", &format!("{LEAST}\n{LONG}"), "3");
    doubted(
        "1,2\n3,4\n",
        "lines = [{ rows = 'all', columns = 'each', min = 1 }]",
        "must state its `max`",
        &[],
    );
}

#[test]
fn numbers_that_may_be_labels_are_not_weights_until_that_is_stated() {
    doubted("Truck,Mon,Tue\n12,4,5\n7,6,2\n31,3,3\n", "", "first column", &["11", "42"]);
    doubted("Truck,12,7\nP,4,5\nQ,6,2\n", "", "first row", &["11", "17"]);
    doubted("0,1,2\n4,5,3\n2,6,5\n3,2,2\n", LEAST, "first row", &["7", "5"]);
    doubted("0,4,5\n1,6,2\n2,3,3\n", "", "first column", &["11", "13"]);
    doubted("2031,2032\n4,5\n6,2\n", "", "first row", &["11", "2038"]);
    doubted(",1,2\n1,4,5\n9,6,2\n", "", "row and column", &["11", "15"]);
    doubted("400 150 300\n200 100 500\n", "", "several numbers", &["900", "400150300"]);
    doubted("1,234;2\n3;4\n", "", "thousands", &["5.234", "1238"]);
    gives(",0,1\n0,4,5\n1,6,2\n", "", "11");
    gives("Worker 1,500,300\nWorker 2,300,400\n", "", "900");
}

#[test]
fn lines_that_may_be_quotas_or_totals_are_not_used_until_they_are_named() {
    doubted("name,slots,Mon,Tue\nAda,2,1,1\nBen,2,1,1\nCai,1,-5,1\n", "", "`slots` could", &["2", "2", "4"]);
    doubted("Name,Mon,Tue\nAda,3,1\nBen,2,5\nNeeded,2,7\n", "", "`Needed` could", &["8", "8", "10"]);
    doubted("Name,Mon,Tue,Pensum\nAda,1,1,3\nBen,1,1,2\n", "", "`Pensum` could", &["2", "2", "4"]);
    doubted("Desk,a,b\nDesk 1,1,1\nDesk 2,1,1\nDesk 3,1,1\nSoll,3,2\n", "", "`Soll` could", &["3", "2", "4"]);
    doubted("Van,Driver,A,B\n12,Zoë,5,3\n7,Ann,3,4\n", "", "`Van` could", &["9", "9", "16"]);
    doubted(
        "Name,Age,Early,Late\nAda,34,1,2\nBen,52,5,1\n",
        "lines = ['row', 'column']",
        "`Age` could",
        &["7", "7", "54"],
    );
    doubted("Name,Badge,A,B\nAda,1041,1,2\nBen,2077,5,1\n", "", "`Badge` could", &["7", "7", "2079"]);
    doubted("Name,Mo,Di,Mi,Soll\nAda,1,2,1,1\nBen,5,1,1,9\n", "", "`Soll` could", &["8", "7", "11"]);
    doubted("Name,A,B\nAda,-5,3\nBen,-2,4\nMin,1,0\nMax,1,2\n", "", "`Min` could", &["1", "4", "5"]);
    let subtotals = "Name,Mon,Tue\nAda,1,2\nBen,2,1\nSubtotal A,3,3\nCy,1,1\nDi,2,4\nSubtotal B,3,5\n";
    doubted(subtotals, "", "totals", &["6", "8"]);
    doubted("Name,Mon,Tue\nZoë,5,3\nAnn,3,4\nAll,8,7\n", "", "totals", &["9", "12"]);
    doubted("Name,Mon,Tue\nZoë,5,3\nAnn,3,4\n,8,9\n", "", "no label", &["9", "14"]);
    doubted("Name,Mon,Tue\nAda,5,3\nBen,1,1\nADA,3,4\n", "", "twice", &["9"]);
    let ticks = "Name,A,B\nZoë,y,\nAnn,y,y\nCrew,2,1\n";
    doubted(ticks, "tiles = { y = 'open', '' = 'gap' }", "`Crew` could", &["2", "2", "3"]);
    doubted(
        "Name,Mon,Tue\nAda,5,3\nBen,3,4\nTotal,8,7\n",
        "read = { header = 1, row-labels = 'Name' }",
        "totals",
        &["9", "12"],
    );
    gives("Name,Mon,Tue\nTotal,4,1\nAcme,2,7\n", "read = { header = true, row-labels = true }", "11");
    gives("Name,Mon,Tue\nMax,4,1\nAda,2,7\n", "", "11");
}

#[test]
fn only_notes_are_passed_over() {
    for (table, column) in [
        ("Name,Mon,Tue,Notes\nZoë,5,3,mornings only\nAnn,3,4,\n", "Notes"),
        ("Name,Mon,Why,Tue\nZoë,5,new,3\nAnn,3,old,4\n", "Why"),
        ("Email,Name,Mon,Tue\nz@example.org,Zoë,5,3\na@example.org,Ann,3,4\n", "Email"),
        ("Grade,Name,A,B\nsenior,Zoë,5,3\nsenior,Ann,3,4\njunior,Bo,1,1\n", "Grade"),
        ("ID,Name,Mon,Tue\n17,Zoë,5,3\n4,Ann,3,4\n", "Name"),
    ] {
        let run = solve("a.csv", table, "");
        assert!(run.err.contains(&format!("`{column}` holds text")), "{}", run.err);
        run.gives("9");
        solve("a.csv", table, &format!("--strict --ignore {column}")).gives("9");
    }
    doubted("Name,Ayr,Bow,Cor\nZoë,5,3,shut\nAnn,3,4,shut\n", "", "`shut` is neither", &["9", "9"]);
    doubted("Name,Mon,Tue\nZoë,5,$3\nAnn,3,$4\n", "", "currency", &[]);
    doubted("Name,Mon,Tue\nZoë,5,#REF!\nAnn,3,#REF!\n", "", "mend the formula", &[]);
    doubted("Name,Mon,Tue\n#REF!,5,3\nAnn,3,4\nBo,1,1\n", "", "is no label", &[]);
}

#[test]
fn titles_sizes_and_footnotes_are_no_rows_but_data_is_no_title() {
    for table in [
        "Week,12,\nName,Mon,Tue\nZoë,5,3\nAnn,3,4\n",
        ",Rota,\nName,Mon,Tue\nZoë,5,3\nAnn,3,4\n",
        "Made,Friday\n\nName,Score\nAnn,9\n",
        "Name,Mon,Tue\nZoë,5,3\nAnn,3,4\n,,\nSource: the office,,\n",
        "2\n5,3\n3,4\n",
        " 2 3\n 5 3 1\n 3 4 1\n",
    ] {
        solve("a.csv", table, "--strict").gives("9");
    }
    for table in [
        "Name,Score\nAnn,9\nBob,n/a\nCy,3\n",
        "Name,Score\nBob,n/a\nAnn,9\nCy,3\n",
        "Name,Score\n\nAnn,9\n\nBob,n/a\n\nCy,3\n",
        "Scores\nName,Score\nAnn,9\nCy,3\nBob,n/a\n",
        "Ann,9\nBob,n/a\nCy,3\n",
        "Name,Mon,Tue\nAnn,9,\nBob,n/a,ill\nCy,3,4\n",
        "Name,Mon,\nAnn,9,\nBob,n/a,ill\nCy,3,4\n",
    ] {
        solve("a.csv", table, "").fails(2, &["`n/a` is neither"]);
    }
    solve("a.txt", "2 2\n4 1\n2 7\n", "").fails(2, &["first row"]);
    solve("a.csv", "Rota,,\nWho,9,10\nZoë,5,3\nAnn,3,4\n", "--strict --header true").gives("9");
}

#[test]
fn a_header_has_any_number_of_rows_and_a_heading_that_returns_starts_a_group() {
    let poll = "Poll,,,\n,March,,April\n,Mon 31,,Tue 1\n,9:00,14:00,9:00\nIda,2,,3\nJon,4,,\n";
    gives(poll, "read.header = 3\nlines = [{ along = 'column', max = { 'April Tue 1 9:00' = 0 } }]", "4");
    doubted(",Mon,,Tue,\nName,early,late,early,late\nAda,1,2,1,2\n", "", "`early` is neither", &["2", "?"]);
    let weeks = ",Mon,,Tue,,Mon,\nName,early,late,early,late,early,late\nAda,1,2,1,2,1,2\n";
    gives(weeks, "read.header = 2\nlines = [{ rows = 'each', columns = 'header' }]", "6");
}

#[test]
fn a_list_is_not_read_as_a_grid() {
    doubted("0 3 7\n0 4 2\n1 3 5\n2 3 6\n2 5 1\n", LEAST, "list of pairs", &["8", "4"]);
    doubted("Name,Pick1,Pick2\nIda,14,12\nJon,14,11\n", LEAST, "list of choices", &["3", "25"]);
    doubted("source,target,cost\n0,1,3\n0,2,2\n1,2,4\n", "", "list of arcs", &["7", "?"]);
    doubted("from,to\n1,2\n1,3\n", &format!("variant = 'path-cover'\n{LONG}"), "needs a map", &[]);
    for (name, content, what) in [
        ("a.tmx", "<?xml version='1.0'?>\n<map width='2' tilewidth='16'>\n</map>", "Tiled"),
        ("a.json", "{ \"height\": 2,\n \"tilewidth\": 16 }", "Tiled"),
        ("a.csv", "<html>\n<p>Sign in, please</p>\n</html>", "web page"),
    ] {
        solve(name, content, "").fails(2, &[what]);
    }
}

#[test]
fn a_rank_is_a_cost_and_numbered_headings_give_the_ranks() {
    for table in [
        "Student,1st,2nd\nAda,Bees,Maps\nBen,Maps,Bees\n",
        "Student,3rd choice,1st choice,2nd choice\nAda,Art,Bees,Maps\nBen,Art,Maps,Bees\n",
        "Student,Second choice,First choice\nAda,Maps,Bees\nBen,Bees,Maps\n",
        "Name,Staff ID,Year 2,Pick1,Pick2,priority\nIda,Q1,a,Bees,Maps,high\nJon,Q2,a,Maps,Bees,low\n",
        "Choice 1,Choice 2,Name\nBees,Maps,Ada\nMaps,Bees,Ben\n",
        "Student,1st,2nd\nAda,Bees,Bees\nBen,MAPS,maps\n",
    ] {
        gives(table, CHOICES, "2");
    }
    let text = Sandbox::new().feed("solve - --layout choices", "Student,1st,2nd\nAda,Bees,Maps\n").out;
    assert!(text.contains("sought: the most cells, then the least total"), "{text}");
    gives("Student,1st,2nd\nAda,Bees,Maps\nBen,BEES,Tides\n", CHOICES, "3");
    doubted(
        "Student,1st,2nd\nAda,Bees,-\nBen,Bees,n/a\nCy,Bees,none\n",
        CHOICES,
        "`-` would be",
        &["1", "?"],
    );
    doubted("Name,Days\nAda,\"Mon, Tue\"\nBen,Mon\n", CHOICES, "several labels", &["2"]);
    doubted("Name,Best,2nd,3rd\nAda,Bees,Maps,Art\nBen,Maps,Bees,Art\n", CHOICES, "no number", &["2"]);
    doubted("Name,Bees,Maps\nAda,1,2\nBen,2,1\n", CHOICES, "seem to be ranks", &["2"]);
    let stray = "Name,Class,Best,Backup\nAda,7a,Bees,Maps\nBen,7b,Maps,Bees\nCy,7b,Maps,Bees\n";
    doubted(stray, CHOICES, "no choice in common", &["2", "4"]);
}

#[test]
fn the_labels_of_a_list_are_names_in_their_own_order() {
    let window = format!("{LONG}\nlines = [{{ along = 'row', window = 2, max = 1 }}]");
    let dates = "Name,Date,Score\nAda,2031-03-01,1\nAda,2031-03-03,1\nBen,2031-03-01,5\nBen,2031-03-02,5\n";
    gives(dates, &window, "7");
    gives(&dates.replace("2031-03-03", "10").replace("2031-03-0", ""), &window, "7");
    doubted(dates.replace("2031-03-0", "Day "), &window, "need the order", &[]);
    doubted(dates.replace("Ben,2031-03-01", "Ben,1/3/2031"), LONG, "spelled differently", &["6"]);
    doubted("Name,Shift\nAda,Mon\nBen,Mon.\n", LONG, "spelled differently", &["2"]);
    doubted("Name,Shift\nAda,Mon\nBen,Monday\n", LONG, "spelled differently", &["2"]);
    doubted("Name,Date\nAda,01 Mar 2031\nBen,March 1 2031\n", LONG, "spelled differently", &["2"]);
    doubted(
        "Student,Course,Rank\nAda,Bees,1\nAda,Maps,2\nBen,Bees,2\nBen,Maps,1\n",
        LONG,
        "ranks are",
        &["2", "4"],
    );
    gives(",Name,Shift,Score\n0,Ada,Mon,3\n1,Ben,Mon,4\n", LONG, "4");
    doubted("Zoë,Mon\nAnn,Tue\n", LONG, "header or data", &["1", "2"]);
    doubted(
        "Name,Shift,Free\nAda,Mon,yes\nBen,Mon,no\nBen,Tue,no\nAda,Tue,yes\n",
        LONG,
        "`yes` is neither",
        &["1", "1"],
    );
    doubted(
        "Name,Shift,Free\nAda,Mon,1\nBen,Mon,0\nBen,Tue,0\n",
        &format!("{LEAST}\n{LONG}"),
        "0s and 1s",
        &["1", "1", "1"],
    );
    doubted("Name,Shift,Cost,Free\nAda,Mon,2,yes\nBen,Mon,3,no\n", LONG, "rules out", &[]);
    doubted("Name,Shift,Cost,Hours\nAda,Mon,2,8\nBen,Tue,3,6\n", LONG, "only one column", &["5", "14"]);
}

#[test]
fn the_text_says_what_was_taken() {
    let sandbox = Sandbox::new();
    let table = "Week 12\nName,a,b,c,d,e,f,\"g\nh\",Notes\nИван,5,3,1,1,1,1,1,новый\nМария,3,4,1,1,1,1,1,\n";
    sandbox.write("a.csv", encoding_rs::WINDOWS_1251.encode(table).0);
    let run = sandbox.run("solve a.csv --ignore notes").exits(0);
    let line = "read a.csv (windows-1251) with a header and row labels under `Name`; rows: Иван, Мария; \
                columns: a, b, c … e, f, g h; passed over: the title `Week 12`, the column `notes`";
    assert!(run.out.lines().any(|shown| shown == line), "{}", run.out);

    let table = "名前,月曜日,火曜日\n田中さん,5,3\n佐藤さん,3,4\n";
    assert!(
        sandbox
            .write("a.csv", encoding_rs::SHIFT_JIS.encode(table).0)
            .run("solve a.csv")
            .out
            .contains("田中さん → 月曜日")
    );
    let big_endian = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
    solve("a.csv", big_endian("\u{feff}5,3\n3,4\n"), "--encoding utf-16").gives("9");
    solve("a.csv", big_endian("5,3\n3,4\n"), "").fails(2, &["--encoding utf-16be"]);
    solve("a.csv", big_endian("5,3\n3,4\n"), "--encoding utf-16be").gives("9");
}

#[test]
fn numbers_may_be_parted_by_spaces() {
    for table in [
        "4.000000000000000000e+00 1.000000000000000000e+00\n2.000000000000000000e+00 7.000000000000000000e+00\n",
        "   4.0    1.0\n   2.0    7.0\n",
        "# costs of the week, in euros\n4 1\n2 7\n",
        "Name A B\n\"Zoë B\" 4 1\nAnn 2 7\n",
        "Name\tA\tB\nZoë\t4\t1\nAnn\t2\t7\n",
    ] {
        for name in ["a.csv", "a.txt"] {
            solve(name, table, "--strict").gives("11");
        }
    }
    solve("a.csv", "4  1\n2 9 7\n", "--delimiter space").gives("13");
    solve("a.txt", ". . .\n. 2 .\n", "").fails(2, &["name the digits"]);
    solve("a.txt", "Name\tMon\nZoë\tyes\n", "").fails(2, &["--input-format tsv"]);
}

#[test]
fn infinity_forbids_a_cell_only_where_it_is_the_worst_weight() {
    let costs = "1,inf,3\n2,5,Infinity\n∞,4,1\n";
    solve("a.csv", costs, "--strict --variant assignment").gives("7");
    solve("a.csv", "inf,inf\ninf,3\n", "--strict --variant assignment").gives("3");
    solve("a.csv", "-inf,2\n3,9\n", "--strict").gives("9");
    solve("a.csv", costs, "").fails(2, &["a.csv:1:3", "more weight is better"]);
    solve("a.csv", "-inf,2\n3,9\n", "--variant assignment").fails(2, &["less weight is better"]);
    let sandbox = Sandbox::new();
    let solve = |keys: &str| {
        sandbox.write("a.toml", format!("weights-file = 'a.csv'\n{keys}")).run("solve a.toml --format value")
    };
    sandbox.write("a.csv", "0,inf,0\n5,5,5\n");
    solve("kind = 'paths'\ngoal = 'fill'\nboard = ['S.T', '...']").gives("15");
    solve("kind = 'cut'\nboard = ['S.T', '...']").exits(3);
}

#[test]
fn weights_are_never_rounded_in_silence() {
    for (table, flags, value) in [
        ("6.123233995736766e-17,1.0\n250000.5,1.2246467991473532e-16\n", "", "250001.5"),
        (
            "1e-300,1\n2.5,0.1234567890123456789012345678901234567890123\n",
            "--variant assignment",
            "0.123456789012346",
        ),
    ] {
        let run = solve("a.csv", table, flags);
        assert!(run.err.contains("rounded to 15 decimal places"), "{}", run.err);
        run.gives(value);
    }
    solve("a.csv", "1e-20,1\n2,1\n", "--strict --variant assignment").gives("1.00000000000000000001");
    solve("a.csv", "1e300,1\n2,1\n", "").fails(2, &["a.csv:1:1", "too large"]);
}
