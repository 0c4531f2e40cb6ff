//! Every form of answer goes through the text, a picture and a sheet.

use std::sync::Arc;

use gridflow_reduce::grid_model::{Board, Family, Role, Step, Tile};
use gridflow_reduce::{Goal, Kind, Lines, Options, Problem, Rules, Sides, score, solve};

use super::sheet::read;
use crate::formats::Content;
use crate::formats::file::File;
use crate::formats::form::Form;
use crate::report::{About, Outcome, Report};
use crate::{PictureOptions, Reading, SheetOptions};

/// The text and the picture. On the way, the answer must come back from its sheet as good as it was.
fn shown(name: &str, board: Board, rules: Rules) -> (String, String) {
    let problem = Arc::new(Problem::new(board, rules).unwrap());
    let mut options = Options::default();
    options.explain = true;
    let solution = solve(&problem, &options).unwrap();
    let about = Arc::new(About { name: name.into(), ..About::default() });
    let report = Report::new(about, Outcome::Board(problem.clone(), solution.clone()), &options);

    let mut bytes = Vec::new();
    report.write_sheet(&SheetOptions::default(), &mut bytes).unwrap();
    let file = File { name: "a.csv".into(), path: "a.csv".into(), bytes };
    let content = Content::new(file, &Reading::default(), &[]).unwrap();
    let board = (&*problem, &Form::Grid);
    let (answer, _) = read::answer(content, "csv", board, super::sheet::Origin::ThisBoard, &options).unwrap();
    assert_eq!(score(&problem, &answer, None).ok(), solution.score);

    let mut svg = Vec::new();
    report.draw(&PictureOptions { proof: true, ..PictureOptions::default() }, &mut svg).unwrap();
    (report.text(false), String::from_utf8(svg).unwrap())
}

fn weighed(rows: usize, columns: usize) -> Board {
    let mut board = Board::from_rows(&vec![".".repeat(columns); rows]).unwrap();
    board.set_weights((0..rows * columns).map(|index| (index * index % 7) as i128 + 1).collect()).unwrap();
    board
}

fn quota(family: Family, min: u64, max: u64) -> Lines {
    let mut lines = Lines::new(family);
    lines.min = vec![min];
    lines.max = vec![Some(max)];
    lines
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} in {text}");
    }
}

#[test]
fn amounts() {
    let mut rules = Rules::new(Kind::Place);
    rules.lines = vec![quota(Family::along(Step::ROW), 0, 30), quota(Family::along(Step::COLUMN), 12, 12)];
    rules.capacity = vec![None];
    rules.goals = vec![Goal::Min];
    let (text, svg) = shown("amounts", weighed(2, 3), rules.clone());
    has(&text, &["\n12 12 ", "\n.  .  ", "value 96 (36 units on "]);
    has(&svg, &["chosen, with its amount", ">12<"]);
    rules.row_labels = vec!["North".into(), "South".into()];
    let (text, _) = shown("depots", weighed(2, 3), rules);
    has(&text, &["North → column 1 × 12 (1 each)", "Loads: North "]);
}

#[test]
fn fences() {
    let mut rules = Rules::new(Kind::Cut);
    rules.sides = Some(Sides::All(1));
    rules.border_is_sink = true;
    let (text, svg) = shown("fences", Board::from_rows(&["SS.", "...", "..."]).unwrap(), rules.clone());
    has(&text, &[" - -\n|S S|.\n - -\n . . .\n", "(6 fences)", "In every one: 6 fences"]);
    has(&svg, &[">fence<", "proof: a flow"]);
    rules.border_is_sink = false;
    rules.sides = Some(Sides::Each { right: vec![5, 1, 1, 5, 4, 2], down: vec![9, 1, 3, 1, 2, 6] });
    has(
        &shown("pen", Board::from_rows(&["S..", "...", "..T"]).unwrap(), rules).1,
        &["sides cost from 1 to 9"],
    );
}

#[test]
fn groups_and_goals() {
    let days = Family::groups((0..4).map(Some).collect(), (0..6).map(|shift| Some(shift / 3)).collect());
    let mut rules = Rules::new(Kind::Place);
    rules.lines = vec![
        quota(Family::along(Step::ROW), 0, 2),
        Lines::new(Family::along(Step::COLUMN)),
        Lines::new(days),
    ];
    rules.lines[0].even = true;
    rules.goals = vec![Goal::Most, Goal::Even, Goal::Heaviest];
    let (text, svg) = shown("goals", weighed(4, 6), rules);
    has(&text, &["goals: most 6, then even 10, then heaviest "]);
    has(&svg, &["groups of 3 columns", "proof of the last goal, heaviest"]);
}

#[test]
fn weighted_pairs() {
    let mut rules = Rules::new(Kind::Pairs);
    rules.goals = vec![Goal::Lightest];
    rules.demand = vec![1];
    rules.capacity = vec![None];
    let (text, svg) = shown("edge-cover", weighed(3, 3), rules);
    has(&text, &["+", " with row "]);
    has(&svg, &["proof: the price of a cell"]);
}

#[test]
fn walks_from_anywhere() {
    let mut rules = Rules::new(Kind::Paths);
    rules.moves = vec![Step::ROW, Step::COLUMN];
    rules.ends_anywhere = true;
    rules.demand = vec![1];
    rules.goals = vec![Goal::Fewest];
    let (_, svg) = shown("path-cover", Board::from_rows(&["..#.", "....", ".#.."]).unwrap(), rules);
    has(&svg, &["where a walk starts", "proof: potentials"]);
}

#[test]
fn one_way_tiles_and_thin_walls() {
    let mut tiles = [("S", Role::Source), (".", Role::Open), ("T", Role::Sink), (">", Role::Open)]
        .map(|(symbol, role)| Tile::new(symbol, role));
    for tile in &mut tiles {
        tile.capacity = None;
        tile.walks = None;
    }
    tiles[3].moves = Some(vec![Step::ROW]);
    let mut rules = Rules::new(Kind::Paths);
    rules.sides = Some(Sides::Each { right: vec![3, 3, 0, 0, 2, 3], down: vec![1, 1, 3, 1] });
    let board = Board::new(2, 4, vec![0, 3, 1, 1, 1, 1, 1, 2], tiles.into()).unwrap();
    has(&shown("one-way", board, rules).1, &["the only ways out", "no walk crosses", "toll for crossing"]);
}

#[test]
fn a_rewarded_boundary() {
    let mut rules = Rules::new(Kind::Select);
    rules.boundary = -3;
    has(&shown("reward", weighed(3, 4), rules).1, &["a reward that the two cells"]);
}
