//! A result for people to read.

use std::fmt::Write as _;
use std::io::{self, Write};

use gridflow_reduce::{Kind, Number, Problem};

use super::counted;
use super::sketch::Sketch;
use crate::error::printable;
use crate::load::Subject;
use crate::report::board::{cell, segment};
use crate::report::{End, Place, Report, Status};

/// A board with more rows or columns than this is summed up and not drawn.
const LARGEST_DRAWN: u32 = 100;

/// A board with labels is listed if it has no more cells than this.
const LARGEST_LISTED: usize = 100_000;

fn is_drawn(problem: &Problem) -> bool {
    problem.board().rows().max(problem.board().columns()) <= LARGEST_DRAWN
}

fn is_listed(problem: &Problem) -> bool {
    let rules = problem.rules();
    rules.row_labels.len() + rules.column_labels.len() > 0 && problem.board().len() <= LARGEST_LISTED
}

pub(crate) fn shows_answer(subject: &Subject) -> bool {
    matches!(subject, Subject::Board(problem) if is_drawn(problem) || is_listed(problem))
}

pub(crate) fn write(out: &mut dyn Write, subject: &Subject, report: &Report) -> io::Result<()> {
    let mut text = format!("{}: {}", printable(&report.name), report.kind.as_deref().unwrap_or_default());
    match subject {
        Subject::Board(problem) => on_board(&mut text, problem, report),
        Subject::Graph(_) => text.push_str("\n\n"),
    }
    _ = writeln!(text, "{}", printable(&conclusion(report)));
    if let Some(why) = &report.search {
        _ = writeln!(text, "This is no flow problem: {}.", printable(why));
    }
    if report.count.is_some() && !shows_answer(subject) {
        let picture = if matches!(subject, Subject::Board(_)) {
            "The board is too big to draw here: use --picture, or"
        } else {
            "For the answer and its proof, use"
        };
        _ = writeln!(text, "{picture} --format json.");
    }
    if let (Subject::Board(problem), Some(unique)) = (subject, report.unique) {
        explanation(&mut text, problem, report, unique);
    }
    if let Some(stats) = &report.stats {
        let (seconds, sizes) = (&stats.seconds, format!("{} nodes, {} edges", stats.nodes, stats.edges));
        _ = writeln!(text, "\nalgorithm: {}; {sizes}", stats.algorithm);
        _ = writeln!(
            text,
            "seconds: read {:.4}, reduce {:.4}, solve {:.4}, check {:.4}",
            seconds.read, seconds.reduce, seconds.solve, seconds.check
        );
    }
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => write!(out, "{}", anstream::adapter::strip_str(&text)),
        _ => out.write_all(text.as_bytes()),
    }
}

fn on_board(text: &mut String, problem: &Problem, report: &Report) {
    let board = problem.board();
    _ = writeln!(text, " on {} × {}\n", board.rows(), board.columns());
    let lists_cells = report.cells.is_some() || report.segments.is_some() || report.count.is_none();
    if is_drawn(problem) && !(is_listed(problem) && lists_cells) {
        _ = writeln!(text, "{}", Sketch::of_answer(problem, report).render());
    }
    if is_listed(problem) {
        let name = |at: Place| problem.place_of(cell(at));
        let pair = |ends: &[End; 2]| {
            if let [End::Cell(a), End::Cell(b)] = *ends {
                Some(format!("{} with {}", name(a), name(b)))
            } else {
                None
            }
        };
        let mut lines: Vec<String> = report.cells.iter().flatten().map(|&at| weighed(problem, at)).collect();
        lines.extend(report.segments.iter().flatten().map(|chosen| problem.name_of(segment(chosen))));
        lines.extend(report.pairs.iter().flatten().filter_map(pair));
        lines.iter().for_each(|line| _ = writeln!(text, "{}", printable(line)));
        text.push_str(if lines.is_empty() { "" } else { "\n" });
    }
}

fn weighed(problem: &Problem, at: Place) -> String {
    let (board, place) = (problem.board(), problem.place_of(cell(at)));
    let has_weights =
        board.has_weights() || board.tiles().iter().any(|tile| tile.weight != board.tiles()[0].weight);
    if has_weights {
        format!("{place} ({})", Number::new(board.weight(cell(at)), problem.value_decimals()))
    } else {
        place
    }
}

fn explanation(text: &mut String, problem: &Problem, report: &Report, unique: bool) {
    let [always, never] = [&report.always, &report.never].map(|cells| cells.as_deref().unwrap_or_default());
    let verdict = if unique { "The optimum is unique" } else { "There are several optima" };
    _ = writeln!(
        text,
        "\n{verdict}. In every one: {}. In none: {}.",
        counted(always.len() as u64, "open cell"),
        never.len()
    );
    if is_listed(problem) && problem.rules().kind == Kind::Place {
        for (heading, cells) in [("always", always), ("never", never)] {
            cells
                .iter()
                .for_each(|&at| _ = writeln!(text, "{heading}: {}", printable(&problem.place_of(cell(at)))));
        }
    } else if is_drawn(problem) {
        let (board, mut sketch) = (problem.board(), Sketch::blank(problem.board()));
        board
            .cells()
            .filter(|&at| board.role(at) == gridflow_reduce::grid_model::Role::Open)
            .for_each(|at| sketch.mark(at, '?', 1));
        always.iter().for_each(|&at| sketch.mark(cell(at), '!', 0));
        never.iter().for_each(|&at| sketch.mark(cell(at), '-', 2));
        _ = writeln!(text, "\n{}\n! always   ? sometimes   - never", sketch.render());
    }
}

/// The outcome in one sentence.
pub(crate) fn conclusion(report: &Report) -> String {
    let noun = match report.kind.as_deref().unwrap_or_default() {
        "cover" => "segment",
        "pairs" | "matching" | "assignment" => "pair",
        "paths" => "walk",
        "partition" => "rectangle",
        "max-flow" | "min-cost-flow" => "used arc",
        _ => "cell",
    };
    let found =
        report.value.map(|value| format!("value {} ({})", value.0, counted(report.count.unwrap_or(0), noun)));
    match report.status {
        Status::Optimal => format!(
            "{}, proved optimal{}",
            found.unwrap_or_default(),
            if report.search.is_some() { " by search" } else { "" }
        ),
        Status::Limit => {
            let bound = report
                .bound
                .map(|bound| format!("; no answer is better than {}", bound.0))
                .unwrap_or_default();
            format!(
                "time limit: {}{bound}",
                found.map_or("no answer was found".into(), |found| format!(
                    "the best found has {found}, unproved"
                ))
            )
        }
        status => format!(
            "{}: {}",
            status.word(),
            report.reason.as_deref().or(report.error.as_deref()).unwrap_or_default()
        ),
    }
}
