//! A result for people to read.

mod changes;
mod families;
mod listing;
mod optima;
pub(super) mod program;
pub(crate) mod prose;
mod sketch;

use std::fmt::Write as _;

use gridflow_reduce::{Answer, Goal, Kind, Number, Problem, Solution};

use self::listing::has_labels;
use self::sketch::{Sketch, is_drawn};
use super::places::share_cells;
use super::{counted, noun};
use crate::config::Sought;
use crate::error::printable;
use crate::program::Solved;
use crate::report::record::Record;
use crate::report::{Outcome, Report, Status};

impl Report {
    /// What `gridflow solve` prints: the answer on its board or as a list, and the outcome. With `colour` it has
    /// ANSI colour codes.
    pub fn text(&self, colour: bool) -> String {
        let mut text = printable(self.name());
        if let Some(kind) = self.kind() {
            _ = write!(text, ": {kind}");
        }
        if let Some(board) = self.problem().map(Problem::board).or_else(|| self.solved()?.program.board()) {
            _ = write!(text, " on {} × {}", board.rows(), board.columns());
        }
        if let Some(solved) = self.plain_model() {
            _ = write!(text, " with {}", program::size(solved));
        }
        for reading in &self.about.readings {
            _ = write!(text, "\n{}", printable(reading));
        }
        if let Some((problem, _)) = self.on_board() {
            _ = write!(text, "\nsought: {}", sought(problem, self.solved()));
        }
        text.push_str("\n\n");
        if let Some((problem, solution)) = self.on_board() {
            on_board(&mut text, problem, self.answer(), colour);
            if let Some((file, changes)) = self.changes() {
                changes::write(&mut text, file, &changes);
            }
            if let Some(answer) = self.answer().filter(|_| self.about.form.is_ranked()) {
                listing::ranks(&mut text, problem, answer);
            }
            if let Some(goals) = goals(problem, solution) {
                _ = writeln!(text, "{goals}");
            }
        }
        if let Some(solved) = self.solved() {
            program::answer(&mut text, solved, colour);
        }
        _ = writeln!(text, "{}", self.conclusion());
        if let Some(solved) = self.solved() {
            program::remarks(&mut text, solved);
        }
        if let Some(why) = self.solution().and_then(|solution| solution.why_searched.as_ref()) {
            _ = writeln!(text, "This is no flow problem: {}.", printable(why));
        }
        match self.problem() {
            _ if self.count().is_none() || self.plain_model().is_some() => {}
            Some(problem) if is_drawn(problem) || has_labels(problem) => {}
            Some(_) => text.push_str("The board is too big to draw here: use --picture, or --format json.\n"),
            None => text.push_str("For the answer and its proof, use --format json.\n"),
        }
        if let Some((problem, solution)) = self.on_board() {
            optima::write(&mut text, problem, solution, colour);
            if let Some(what_if) = &self.what_if {
                what_if.write(&mut text, problem.goals().len() > 1);
            }
        }
        if let Some(solved) = self.solved() {
            program::explanation(&mut text, solved);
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
        let (chosen, was_searched) = match &self.outcome {
            Outcome::Board(_, solution) => {
                let by_search = solution.certificate == Some(gridflow_reduce::Certificate::Search);
                (solution.answer.as_ref().map(size), by_search)
            }
            Outcome::Program(solved) => (
                self.answer().map(size).or_else(|| solved.count().map(program::chosen)),
                solved.was_searched(),
            ),
            Outcome::Graph(record) => (record.count.map(|count| counted(count, graph_noun(record))), false),
        };
        let outline = Outline {
            status: self.status(),
            value: self.value(),
            bound: self.bound(),
            chosen,
            reason: self.reason(),
            was_searched,
            was_interrupted: self.was_interrupted,
        };
        printable(&outline.to_string())
    }
}

fn on_board(text: &mut String, problem: &Problem, answer: Option<&Answer>, colour: bool) {
    // A list replaces the drawing where it says all that the drawing would.
    let list_suffices =
        matches!(answer, None | Some(Answer::Cells(_) | Answer::Amounts(_) | Answer::Segments(_)));
    if is_drawn(problem) && !(has_labels(problem) && list_suffices) {
        _ = writeln!(text, "{}", Sketch::of_answer(problem, answer).render(colour));
    }
    let drawing_hides =
        is_drawn(problem) && matches!(answer, Some(Answer::Pairs(pairs)) if share_cells(pairs));
    if let Some(answer) = answer.filter(|_| has_labels(problem) || drawing_hides) {
        listing::write(text, problem, answer);
    }
}

/// The goals in words, so that nobody takes costs for gains.
#[allow(clippy::wildcard_enum_match_arm, reason = "a new kind or goal has a fair default")]
fn sought(problem: &Problem, solved: Option<&Solved>) -> String {
    let rules = problem.rules();
    let things = match rules.kind {
        Kind::Pairs => "pairs",
        Kind::Paths => "walks",
        Kind::Partition => "rectangles",
        _ if rules.capacity.iter().any(|most| most.is_none_or(|most| most > 1)) => "units",
        _ => "cells",
    };
    let is_count = rules.kind == Kind::Place
        && !problem.board().has_weights()
        && problem.board().census().all(|(tile, _)| tile.weight == 1);
    let words = |goal: &Goal| match goal {
        Goal::Most => format!("the most {things}"),
        Goal::Fewest => format!("the fewest {things}"),
        Goal::Heaviest if is_count => format!("the most {things}"),
        Goal::Heaviest | Goal::Max => "the greatest total".to_owned(),
        Goal::Lightest | Goal::Min | Goal::Fill => "the least total".to_owned(),
        Goal::Even => "the most even loads".to_owned(),
        Goal::MinMax => "the least greatest weight".to_owned(),
        Goal::MaxMin => "the greatest least weight".to_owned(),
        _ => goal.to_string(),
    };
    let Some(placement) = solved.and_then(|solved| solved.program.placement.as_ref()) else {
        return Vec::from_iter(problem.goals().iter().map(words)).join(", then ");
    };
    let stated = |goal: &Sought| match goal {
        Sought::Word(word) => words(word),
        Sought::Expression(text) => printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")),
    };
    Vec::from_iter(placement.goals.iter().map(stated)).join(", then ")
}

/// What is reached in each goal, if the rules list several.
pub(super) fn goals(problem: &Problem, solution: &Solution) -> Option<String> {
    let reached = solution.score.as_ref()?.goals();
    if problem.rules().goals.len() < 2 || reached.len() < 2 {
        return None;
    }
    let shown = |value: Option<Number>| value.map_or("none".into(), |value| value.to_string());
    let each: Vec<String> = reached.iter().map(|&(goal, value)| format!("{goal} {}", shown(value))).collect();
    Some(format!("goals: {}", each.join(", then ")))
}

/// "5 cells", or "12 units on 5 cells".
fn size(answer: &Answer) -> String {
    let count = counted(answer.count() as u64, noun(answer));
    let Answer::Amounts(amounts) = answer else { return count };
    let units: u128 = amounts.iter().map(|&(_, amount)| u128::from(amount)).sum();
    format!("{units} {} on {count}", if units == 1 { "unit" } else { "units" })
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
