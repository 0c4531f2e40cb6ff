//! Files that can be misread: each gives its value, with a warning that has a cure wherever the reading is in doubt.

use crate::sandbox::{Sandbox, solve};

/// The table gives the first value with a warning, and the second without any once the cure is applied.
#[track_caller]
fn cured(table: &str, flags: &str, [value, warning]: [&str; 2], [cure, cured_value]: [&str; 2]) {
    let run = solve("a.csv", table, flags);
    assert!(run.err.contains(warning), "{warning} in {}", run.err);
    run.gives(value);
    solve("a.csv", table, &format!("{flags} --strict")).exits(2);
    solve("a.csv", table, &format!("{flags} --strict {cure}")).gives(cured_value);
}

#[test]
fn a_row_with_data_is_no_title() {
    for table in [
        "Name,Score\nAnn,9\nBob,n/a\nCy,3\n",
        "Name,Score\nBob,n/a\nAnn,9\nCy,3\n",
        "Name,Score\nAnn,9\n\nBob,n/a\nCy,3\n",
        "Name,Score\n\nAnn,9\n\nBob,n/a\n\nCy,3\n",
        "Scores\nName,Score\nAnn,9\nCy,3\nBob,n/a\n",
        "Ann,9\nBob,n/a\nCy,3\n",
        "Player,Score\nAnn,9\nBob,n/a\nCy,3\n",
        "Name,Mon,Tue\nAnn,9,\nBob,n/a,ill\nCy,3,4\n",
        "Name,Mon,\nAnn,9,\nBob,n/a,ill\nCy,3,4\n",
        "Name,Score,\nAnn,9,\nBob,n/a,ill\nCy,3,\n",
    ] {
        solve("a.csv", table, "").fails(2, &["`n/a` is neither"]);
    }
    solve("a.csv", "Name,Score\nAnn,9\n,5\nCy,3\n", "--strict").gives("9");
    solve("a.csv", "Ann,9,\nBob,n/a,ill\nCy,3,4\n", "--header false").fails(2, &["`n/a` is neither"]);
    cured(
        "Week,12,\nName,Mon,Tue\nZoë,5,3\nAnn,3,4\n",
        "",
        ["9", "`Week` is passed over"],
        ["--ignore Week", "9"],
    );
    cured("Made,Friday\nName,Score\nAnn,9\n", "", ["9", "`Made` is passed over"], ["--ignore Made", "9"]);
}

#[test]
fn the_text_says_how_a_table_was_read() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.csv",
        "Week 12\nTimestamp,Name,Mon,Tue,Notes\n2031/03/01 9:10,Zoë,5,3,new\n2031/03/01 9:12,Ann,3,4,\n",
    );
    let run = sandbox.run("solve a.csv --ignore Notes").exits(0);
    let line = "read a.csv with a header and row labels under `Name`; \
                passed over: the title `Week 12`, the column `Notes`, the column `Timestamp`";
    assert!(run.out.lines().any(|shown| shown == line), "{}", run.out);
    assert!(
        sandbox
            .write("a.csv", "2,9\n3,4\n")
            .run("solve a.csv")
            .out
            .contains("with no header and no row labels\n")
    );
}

#[test]
fn columns_of_text_are_passed_over() {
    for (table, column) in [
        ("Name,Mon,Tue,Notes\nZoë,5,3,mornings only\nAnn,3,4,\n", "Notes"),
        ("Name,Mon,Why,Tue\nZoë,5,new,3\nAnn,3,old,4\n", "Why"),
        ("Email,Name,Mon,Tue\nz@example.org,Zoë,5,3\na@example.org,Ann,3,4\n", "Email"),
        ("Grade,Name,Mon,Tue\nsenior,Zoë,5,3\nsenior,Ann,3,4\njunior,Bo,1,1\n", "Grade"),
        ("ID,Name,Mon,Tue\n17,Zoë,5,3\n4,Ann,3,4\n", "Name"),
    ] {
        cured(table, "", ["9", &format!("`{column}` holds text")], [&format!("--ignore {column}"), "9"]);
    }
    let slots = "Slot,Zoë,Ann,Notes\n2031-03-01 09:00,5,3,busy\n2031-03-01 10:00,3,4,calm\n";
    solve("a.csv", slots, "").fails(0, &["`Notes` holds text"]);
    // Text that was meant as data is never dropped.
    for (table, words) in [
        ("Name,Mon,Tue\nZoë,5,$3\nAnn,3,$4\n", "currency"),
        ("Name,Mon,Tue\nZoë,5,#REF!\nAnn,3,#REF!\n", "mend the formula"),
        ("Name,Mon,Tue\nZoë,5,ill\nAnn,3,away\nBo,1,7\n", "--ignore \"Tue\""),
        ("Name,Mon,Tue,Wed\nZoë,5,yes,1\nAnn,3,yes,2\n", "`yes` is neither"),
    ] {
        solve("a.csv", table, "").fails(2, &[words]);
    }
}

#[test]
fn numbers_that_may_be_labels_or_quotas_get_a_warning() {
    let least = "--variant assignment";
    cured(
        "Truck,Mon,Tue\n12,4,5\n7,6,2\n31,3,3\n",
        "",
        ["42", "no column of labels"],
        ["--row-labels true", "11"],
    );
    cured("Truck,12,7\nP,4,5\nQ,6,2\n", "", ["17", "no header"], ["--header true", "11"]);
    cured(
        "0,1,2\n4,5,3\n2,6,5\n3,2,2\n",
        least,
        ["5", "could number the columns"],
        ["--header true --row-labels false", "7"],
    );
    cured(
        "0,4,5\n1,6,2\n2,3,3\n",
        "",
        ["13", "could number the rows"],
        ["--row-labels true --header false", "11"],
    );
    cured(
        "2031,2032\n4,5\n6,2\n",
        "",
        ["2038", "could number the columns"],
        ["--header true --row-labels false", "11"],
    );
    cured("Van,Driver,Mon,Tue\n12,Zoë,5,3\n7,Ann,3,4\n", "", ["16", "stands before"], ["--ignore Van", "9"]);
    for (table, line, value) in [
        ("name,slots,Mon,Tue\nAda,2,1,1\nBen,2,1,1\nCai,1,-5,1\n", "slots", "4"),
        ("name,Mon,Tue,Wed,Pensum\nAda,1,1,1,3\nBen,1,1,1,2\n", "Pensum", "4"),
        ("name,a,b\nDesk 1,1,1\nDesk 2,1,1\nDesk 3,1,1\nSoll,3,2\n", "Soll", "4"),
    ] {
        cured(table, "", [value, &format!("`{line}` is read as part")], [&format!("--ignore {line}"), "2"]);
        solve("a.csv", table, "--strict --header true --row-labels true").gives(value);
    }
    cured(
        "Name,Mon,Tue\nZoë,.,.\n,,\nDraft,,\n",
        "--variant rectangles",
        ["1", "note below"],
        ["--ignore Draft", "1"],
    );
}

#[test]
fn what_is_stated_wins_over_every_guard() {
    let firms = "Name,Mon,Tue\nTotal,4,1\nAcme,2,7\n";
    solve("a.csv", firms, "").fails(2, &["line of totals", "--ignore \"Total\""]);
    cured(firms, "--row-labels true", ["11", "line of totals"], ["--header true", "11"]);
    solve("a.csv", "0,1,2\n4,5,3\n", "--strict --header false --row-labels false").gives("7");
    solve("a.csv", "Rota,,\nWho,9,10\nZoë,5,3\nAnn,3,4\n", "--strict --header true").gives("9");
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
    cured("400 150 300\n200 100 500\n", "", ["400150300", "--delimiter space"], ["--delimiter space", "900"]);
    solve("a.txt", ". . .\n. 2 .\n", "").fails(2, &["name the digits"]);
    solve("a.txt", "2 2\n4 1\n2 7\n", "").fails(0, &["the table's size"]);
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
fn weights_are_never_dropped_or_rounded_in_silence() {
    let tiled = "-1,-1,7\n7,7,7\n7,-1,7\n";
    solve("a.csv", tiled, "--variant rectangles").fails(0, &["use no weights", "tiles = { \"-1\""]);
    let sandbox = Sandbox::new();
    sandbox
        .write("a.csv", tiled)
        .write("a.toml", "board-file = 'a.csv'\nkind = 'partition'\ntiles = { -1 = 'wall', 7 = 'open' }");
    sandbox.run("solve a.toml --strict --format value").gives("3");
    solve("a.csv", tiled, "--variant dominoes").fails(0, &["use no weights"]);
    solve("a.csv", "1,1\n1,\n", "--strict --variant dominoes").gives("1");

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
