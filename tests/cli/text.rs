//! The text of `solve`.

use crate::sandbox::Sandbox;

/// Every row gives every column the same weight.
fn table(rows: usize, columns: usize) -> String {
    let header: String = (0..columns).map(|column| format!(",Room {column}x")).collect();
    let body: String =
        (0..rows).map(|row| format!("Student {row}x{}\n", format!(",{}", row + 1).repeat(columns))).collect();
    format!("Name{header}\n{body}")
}

fn text(table: &str, rules: &str, flags: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", table).write("a.toml", format!("board-file = 'a.csv'\n{rules}"));
    sandbox.run(&format!("solve a.toml {flags}")).exits(0).out
}

#[test]
fn everybody_without_a_seat_is_named() {
    let out = text(&table(120, 9), "lines = ['row', { along = 'column', max = 10 }]", "");
    let out = out.split_once("\n\n").unwrap().1;
    let (seated, left_out) = out.split_once("Rows with nothing (30 of 120):").unwrap();
    for student in 0..120 {
        let name = format!("Student {student}x");
        assert_eq!(
            [seated.contains(&name), left_out.contains(&name)],
            [student >= 30, student < 30],
            "{out}"
        );
    }
    assert!(out.lines().all(|line| line.chars().count() <= 100) && !out.contains("Columns"));
}

#[test]
fn many_assignments_are_grouped_by_row_on_a_board_of_any_size() {
    let out =
        text(&table(101, 1000), "lines = [{ along = 'row', max = 3 }, { along = 'column', max = 2 }]", "");
    assert_eq!(out.matches("  3 of 3 → Room ").count(), 101);
    assert!(out.contains("Columns with nothing (") && !out.contains("too big"));
    let out =
        text(&table(30, 20), "lines = [{ along = 'row', max = 20 }, { along = 'column', max = 40 }]", "");
    assert!(
        out.contains("Columns under their max (20 of 20): Room 0x 30 of 40,") && out.contains("and 8 more")
    );
}

#[test]
fn an_explanation_sums_up_and_shows_a_second_optimum() {
    let rules = "lines = ['row', { along = 'column', max = 10 }]";
    let out = text(&table(120, 9), rules, "--explain");
    let explanation =
        out.split_once("There are several optima. In every one: 0 open cells. In none: 270.").unwrap().1;
    let (explanation, what_if) = explanation.split_once("What if one limit moved by 1:\n").unwrap();
    assert!(what_if.starts_with("  one more for Student 119x in 'row' gains 89"), "{what_if}");
    assert!(explanation.lines().count() < 20, "{explanation}");
    assert!(
        ["differ in 90 of 120 rows", "Another optimum:\nwithout: Student", "\nwith: Student"]
            .iter()
            .all(|part| explanation.contains(part))
    );

    let dominoes = Sandbox::new().feed("solve - --variant dominoes --explain", "..#.\n..#.\n").exits(0).out;
    assert!(
        dominoes.contains("In every one: 1 pair. In none: 0.\n\nIn every optimum:\n\n. . # ^\n. . # v\n"),
        "{dominoes}"
    );
    assert!(dominoes.contains("< > # ^\n< > # v") && dominoes.contains("^ ^ # ^\nv v # v"));
}
