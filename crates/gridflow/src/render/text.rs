//! A result for people to read.

use std::fmt::Write as _;

use gridflow_reduce::grid_model::{Cell, Role};
use gridflow_reduce::{Answer, Explanation, Number, Problem};

use super::sketch::Sketch;
use super::{Mark, counted};
use crate::error::printable;
use crate::report::record::Record;
use crate::report::{Outcome, Report, Status};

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

impl Report {
    /// What `gridflow solve` prints: the answer on its board or as a list, and the outcome. With `colour` it has
    /// ANSI colour codes.
    pub fn text(&self, colour: bool) -> String {
        let mut text = printable(self.name());
        if let Some(kind) = self.kind() {
            _ = write!(text, ": {kind}");
        }
        if let Some(problem) = self.problem() {
            _ = write!(text, " on {} × {}", problem.board().rows(), problem.board().columns());
        }
        for reading in &self.about.readings {
            _ = write!(text, "\n{}", printable(reading));
        }
        text.push_str("\n\n");
        if let Some(problem) = self.problem() {
            on_board(&mut text, problem, self.answer(), colour);
        }
        _ = writeln!(text, "{}", self.conclusion());
        if let Some(why) = self.solution().and_then(|solution| solution.why_searched.as_ref()) {
            _ = writeln!(text, "This is no flow problem: {}.", printable(why));
        }
        match self.problem() {
            _ if self.count().is_none() => {}
            Some(problem) if is_drawn(problem) || is_listed(problem) => {}
            Some(_) => text.push_str("The board is too big to draw here: use --picture, or --format json.\n"),
            None => text.push_str("For the answer and its proof, use --format json.\n"),
        }
        if let (Some(problem), Some(found)) = (self.problem(), self.explanation()) {
            explanation(&mut text, problem, found, colour);
        }
        if let Some(stats) = self.stats() {
            let (seconds, sizes) = (&stats.seconds, format!("{} nodes, {} edges", stats.nodes, stats.edges));
            _ = writeln!(text, "\nalgorithm: {}; {sizes}", stats.algorithm);
            _ = writeln!(
                text,
                "seconds: read {:.4}, reduce {:.4}, solve {:.4}, check {:.4}",
                seconds.read, seconds.reduce, seconds.solve, seconds.check
            );
        }
        text
    }

    /// The outcome in one sentence, safe for a terminal.
    pub fn conclusion(&self) -> String {
        let (noun, was_searched) = match &self.outcome {
            Outcome::Board(_, solution) => {
                let by_search = solution.certificate == Some(gridflow_reduce::Certificate::Search);
                (solution.answer.as_ref().map_or("", noun), by_search)
            }
            Outcome::Graph(record) => (graph_noun(record), false),
        };
        let outline = Outline {
            status: self.status(),
            value: self.value(),
            bound: self.bound(),
            chosen: self.count().map(|count| counted(count, noun)),
            reason: self.reason(),
            was_searched,
            was_interrupted: self.was_interrupted,
        };
        printable(&outline.to_string())
    }
}

fn on_board(text: &mut String, problem: &Problem, answer: Option<&Answer>, colour: bool) {
    let name = |cell: Cell| problem.place_of(cell);
    // A list replaces the drawing where it says all that the drawing would.
    let (lines, needs_drawing): (Vec<String>, bool) = match answer {
        _ if !is_listed(problem) => (Vec::new(), true),
        None => (Vec::new(), false),
        Some(Answer::Cells(cells)) => (cells.iter().map(|&cell| weighed(problem, cell)).collect(), false),
        Some(Answer::Segments(segments)) => {
            (segments.iter().map(|&segment| problem.name_of(segment)).collect(), false)
        }
        Some(Answer::Pairs(pairs)) => {
            (pairs.iter().map(|&[a, b]| format!("{} with {}", name(a), name(b))).collect(), true)
        }
        Some(_) => (Vec::new(), true),
    };
    if needs_drawing && is_drawn(problem) {
        _ = writeln!(text, "{}", Sketch::of_answer(problem, answer).render(colour));
    }
    for line in &lines {
        _ = writeln!(text, "{}", printable(line));
    }
    if !lines.is_empty() {
        text.push('\n');
    }
}

fn weighed(problem: &Problem, cell: Cell) -> String {
    let (board, place) = (problem.board(), problem.place_of(cell));
    let has_weights =
        board.has_weights() || board.tiles().iter().any(|tile| tile.weight != board.tiles()[0].weight);
    if has_weights {
        format!("{place} ({})", Number::new(board.weight(cell), problem.rules().decimals))
    } else {
        place
    }
}

fn explanation(text: &mut String, problem: &Problem, explanation: &Explanation, colour: bool) {
    let Explanation { always, never, unique, .. } = explanation;
    let verdict = if *unique { "The optimum is unique" } else { "There are several optima" };
    _ = writeln!(
        text,
        "\n{verdict}. In every one: {}. In none: {}.",
        counted(always.len() as u64, "open cell"),
        never.len()
    );
    if is_listed(problem) && Mark::of(problem.rules().kind) == Mark::Piece {
        for (heading, cells) in [("always", always), ("never", never)] {
            for &cell in cells {
                _ = writeln!(text, "{heading}: {}", printable(&problem.place_of(cell)));
            }
        }
    } else if is_drawn(problem) {
        let board = problem.board();
        let mut sketch = Sketch::blank(board);
        let open: Vec<Cell> = board.cells().filter(|&cell| board.role(cell) == Role::Open).collect();
        for (cells, character, shade) in [(&open, '?', 1), (always, '!', 0), (never, '-', 2)] {
            for &cell in cells {
                sketch.mark(cell, character, shade);
            }
        }
        _ = writeln!(text, "\n{}\n! always   ? sometimes   - never", sketch.render(colour));
    }
}

/// What an answer counts.
pub(crate) fn noun(answer: &Answer) -> &'static str {
    match answer {
        Answer::Cells(_) => "cell",
        Answer::Segments(_) => "segment",
        Answer::Pairs(_) => "pair",
        Answer::Paths(_) => "walk",
        Answer::Rectangles(_) => "rectangle",
        _ => "part",
    }
}

fn graph_noun(record: &Record) -> &'static str {
    if record.flow.is_some() { "used arc" } else { "pair" }
}

/// What the sentence on an outcome is made of.
pub(crate) struct Outline<'a> {
    pub(crate) status: Status,
    pub(crate) value: Option<Number>,
    pub(crate) bound: Option<Number>,
    /// Such as "5 cells", if there is an answer.
    pub(crate) chosen: Option<String>,
    pub(crate) reason: Option<&'a str>,
    pub(crate) was_searched: bool,
    pub(crate) was_interrupted: bool,
}

impl std::fmt::Display for Outline<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let found = self.chosen.as_ref().map(|chosen| match self.value {
            Some(value) => format!("value {value} ({chosen})"),
            None => format!("no value ({chosen})"),
        });
        match self.status {
            Status::Optimal => {
                let how = if self.was_searched { " by search" } else { "" };
                write!(out, "{}, proved optimal{how}", found.unwrap_or_default())
            }
            Status::Limit => {
                out.write_str(if self.was_interrupted { "interrupted: " } else { "time limit: " })?;
                match found {
                    Some(found) => write!(out, "the best found has {found}, unproved")?,
                    None => out.write_str("no answer was found")?,
                }
                self.bound.map_or(Ok(()), |bound| write!(out, "; no answer is better than {bound}"))
            }
            Status::Infeasible | Status::Unbounded | Status::Error => {
                write!(out, "{}: {}", self.status, self.reason.unwrap_or_default())
            }
        }
    }
}
