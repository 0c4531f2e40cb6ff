//! The library as a program uses it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Instant;

use gridflow::{
    Answer, Cell, Exit, ExportFormat, Grid, Instance, Opener, Options, PictureOptions, Status, Variant,
};

fn files(list: &[(&str, &str)]) -> HashMap<PathBuf, Vec<u8>> {
    list.iter().map(|&(path, content)| (path.into(), content.into())).collect()
}

#[test]
fn a_problem_is_solved_serialised_verified_exported_and_drawn() {
    let instance = Instance::open("configs/examples/fire-net.toml").unwrap();
    let report = instance.solve().unwrap();
    assert_eq!((report.status(), report.exit()), (Status::Optimal, Ok(Exit::Success)));
    let Some(Answer::Cells(cells)) = report.answer() else { panic!("{report:?}") };
    assert_eq!(cells.len(), 5);

    let json = serde_json::to_string(&report).unwrap();
    assert!(
        json.starts_with(r#"{"format":1,"name":"fire-net","kind":"place","status":"optimal","value":5,"#)
    );
    assert_eq!(instance.verify(&json).unwrap().value(), Some(5.into()));
    let fewer = Answer::Cells(cells[1..].to_vec());
    assert_eq!(instance.verify_answer(&fewer, &Options::default()).unwrap_err().exit(), Exit::Refused);

    let mut network = Vec::new();
    instance.export(ExportFormat::Dimacs, &mut network).unwrap();
    let flow = Opener::new().read("net.max", &network[..]).unwrap().solve().unwrap();
    assert!(flow.value() == Some(5.into()) && flow.arc_flows().unwrap().count() > 5 && flow.svg().is_err());
    roxmltree::Document::parse(&report.svg().unwrap()).unwrap();
    assert!(report.text(false).contains("value 5") && !report.text(false).contains('\u{1b}'));
}

#[test]
fn a_loader_supplies_every_file_and_the_disk_none() {
    let opener = Opener::new().loader(files(&[
        ("set/a.toml", "variant = '../rules.toml'\nboard-file = 'a.txt'"),
        ("set/a.txt", "...\n...\n..."),
        ("rules.toml", "moves = 'knight'"),
        ("loop.toml", "variant = './loop.toml'"),
    ]));
    let instance = opener.open("set/a.toml").unwrap();
    assert_eq!((instance.solve().unwrap().count(), instance.files().len()), (Some(5), 3));
    assert!(opener.open("loop.toml").unwrap_err().message().contains("cycle"));

    let error = opener.parse("name = 'a'\nboard-file = 'Cargo.toml'").unwrap_err();
    assert!(error.message().starts_with("cannot read `Cargo.toml`") && error.help().is_some());
    assert_eq!(error.position().map(|at| (at.line, at.column)), Some((2, 14)));
}

#[test]
fn an_edited_board_gives_what_its_text_would() {
    let rules = "tiles = { a = { weight = 2.5 } }\n";
    let parsed = |board: &str| Instance::from_toml(&format!("{rules}{board}")).unwrap();
    let json = |instance: &Instance| serde_json::to_string(&instance.solve().unwrap()).unwrap();
    let first = parsed("board = ['...', '.a.']");
    assert_eq!(json(&first.with_grid(first.grid().unwrap()).unwrap()), json(&first));

    let mut grid = first.grid().unwrap();
    grid.set_symbol(Cell { row: 0, column: 1 }, "#").unwrap();
    grid.set_weight(Cell { row: 1, column: 2 }, "7.25".parse().unwrap()).unwrap();
    let second = first.with_grid(grid).unwrap();
    assert_eq!(json(&second), json(&parsed("board = ['.#.', '.a.']\nweights = [[1, 1, 1], [1, 2.5, 7.25]]")));

    let mut grid = second.grid().unwrap();
    grid.set_symbol(Cell { row: 1, column: 2 }, "a").unwrap();
    assert!(grid.set_symbol(Cell { row: 0, column: 3 }, ".").is_err());
    assert_eq!(second.with_grid(grid).unwrap().solve().unwrap().value(), "4.5".parse().ok());
}

#[test]
fn a_table_from_memory_has_gaps_and_labels() {
    let mut grid =
        Grid::from_numbers(2, 2, vec![Some(4.into()), None, Some(1.into()), Some(7.into())]).unwrap();
    assert!(grid.set_row_labels(vec!["Ada".into(); 2]).is_err() && grid.set_row_labels(Vec::new()).is_err());
    grid.set_row_labels(vec!["Ada".into(), "Ben".into()]).unwrap();
    let only_ben = Variant::from_toml("lines = [{ along = 'row', max = { Ada = 0, Ben = 2 } }]").unwrap();
    assert_eq!(only_ben.on(grid.clone()).unwrap().solve().unwrap().value(), Some(8.into()));
    assert_eq!(
        Variant::named("assignment").unwrap().on(grid).unwrap().solve().unwrap().value(),
        Some(11.into())
    );

    assert!(
        Grid::from_rows(&["..", "."]).is_err() && Grid::from_symbols(1, 1, std::iter::repeat(".")).is_err()
    );
    let unknown = Variant::default().on(Grid::from_rows(&[".?"]).unwrap()).unwrap_err();
    assert!(unknown.message().contains("unknown symbol `?`"));
}

#[test]
fn a_large_picture_stops_at_its_deadline() {
    let report = Variant::default().on(Grid::open(300, 300).unwrap()).unwrap().solve().unwrap();
    let (mut options, mut out) = (PictureOptions::default(), Vec::new());
    options.limits.deadline = Some(Instant::now());
    assert_eq!(report.draw(&options, &mut out).unwrap_err().exit(), Exit::TimeLimit);
    assert!(out.is_empty());
}
