//! Results. A [`Report`] holds the typed answer; a `Record` is its JSON form, which `verify` and batches read back.

// The answers and certificates of `reduce` are not exhaustive, so only this lint notices a new one.
#![warn(clippy::wildcard_enum_match_arm)]

pub(crate) mod board;
mod certificate;
pub(crate) mod claims;
mod graph;
pub(crate) mod places;
pub(crate) mod program;
pub(crate) mod record;
pub(crate) mod reorder;
pub(crate) mod variables;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use gridflow_reduce::{Answer, Certificate, Explanation, Monitor, Number, Options, Problem, Solution};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

pub(crate) use self::certificate::listed_potentials;
pub use self::record::Status;
use self::record::{End, Record, Stats};
use crate::config::Expect;
use crate::earlier::{Change, Earlier};
use crate::error::{Error, Exit, Result, Warning};
use crate::formats::form::Form;
use crate::program::Solved;
use crate::program::statement::Table;
use crate::what_if::WhatIf;

/// What a problem passes on to its reports.
#[derive(Debug, Default)]
pub(crate) struct About {
    pub(crate) name: String,
    pub(crate) description: Option<String>,
    pub(crate) expect: Option<Expect>,
    pub(crate) warnings: Vec<Warning>,
    /// How each table was read.
    pub(crate) readings: Vec<String>,
    pub(crate) form: Form,
    /// The answer from which changes are listed.
    pub(crate) earlier: Option<Earlier>,
    pub(crate) paths: Vec<PathBuf>,
    #[cfg_attr(not(feature = "batch"), allow(dead_code, reason = "only a batch's log holds it"))]
    pub(crate) fingerprint: u128,
    pub(crate) reading_time: Duration,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is one for each problem")]
pub(crate) enum Outcome {
    Board(Arc<Problem>, Solution),
    /// A graph's answer is in its file's ids, just as in JSON. So is the nothing of a problem that was not read in time.
    Graph(Record),
    Program(Solved),
}

/// A checked result. With `serde_json` it serialises to format 1, whose numbers are exact.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) about: Arc<About>,
    pub(crate) outcome: Outcome,
    pub(crate) was_interrupted: bool,
    /// What ran, on how much, for how long.
    measured: Option<Stats>,
    shows_stats: bool,
    /// Its position from 1, if it is one of [`Report::optima`].
    pub(crate) position: Option<usize>,
    /// How many optima were asked for. An explanation may have brought one more.
    wanted: usize,
    lists_all: bool,
    /// For a board. A model has its own.
    pub(crate) what_if: Option<WhatIf>,
}

impl Report {
    pub(crate) fn new(about: Arc<About>, mut outcome: Outcome, options: &Options) -> Report {
        let was_interrupted = options.monitor.is_some_and(Monitor::is_interrupted);
        let wanted = options.optima.max(1);
        let lists_all = match &outcome {
            Outcome::Board(_, found) => found.listed_all && found.others.len() < wanted,
            Outcome::Program(solved) => {
                solved.solution.has_more == Some(false) && solved.others().len() < wanted
            }
            Outcome::Graph(_) => false,
        };
        let mut measured = match &mut outcome {
            Outcome::Board(problem, solution) => Some(board::stats(problem, solution)),
            Outcome::Program(solved) => Some(program::stats(solved)),
            Outcome::Graph(record) => {
                record.set_warnings(&about.warnings);
                record.stats.take()
            }
        };
        if let Some(stats) = &mut measured {
            stats.seconds.read = about.reading_time.as_secs_f64();
        }
        Report {
            about,
            outcome,
            was_interrupted,
            measured,
            shows_stats: false,
            position: None,
            wanted,
            lists_all,
            what_if: None,
        }
    }

    /// The result for a problem that was still being read when the time ran out.
    pub fn unread(name: &str) -> Report {
        let about = About { name: name.to_owned(), ..About::default() };
        let record = Record { status: Status::Limit, ..Record::named(name) };
        Report::new(Arc::new(about), Outcome::Graph(record), &Options::default())
    }

    /// Adds the engines, sizes and times to the JSON and the text, which then differ from run to run.
    #[must_use]
    pub fn with_stats(mut self) -> Report {
        if let Outcome::Graph(record) = &mut self.outcome {
            record.stats = self.measured.clone();
        }
        Report { shows_stats: true, ..self }
    }

    /// The problem's name.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// The problem's kind, as in JSON; `None` if it was not read in time.
    pub fn kind(&self) -> Option<String> {
        match &self.outcome {
            Outcome::Board(problem, _) => Some(problem.rules().kind.to_string()),
            Outcome::Program(solved) => Some(solved.program.kind().into()),
            Outcome::Graph(record) => record.kind.clone(),
        }
    }

    /// How the solve ended.
    pub fn status(&self) -> Status {
        match &self.outcome {
            Outcome::Board(_, solution) => board::status(solution.status),
            Outcome::Program(solved) => program::status(solved.solution.status),
            Outcome::Graph(record) => record.status,
        }
    }

    /// The value of the best answer that was found.
    pub fn value(&self) -> Option<Number> {
        match &self.outcome {
            Outcome::Board(_, solution) => solution.value,
            Outcome::Program(solved) => solved.value(),
            Outcome::Graph(record) => record.value.map(|value| value.0),
        }
    }

    /// What no answer can beat, if that is known.
    pub fn bound(&self) -> Option<Number> {
        match &self.outcome {
            Outcome::Board(_, solution) => solution.bound,
            Outcome::Program(solved) => solved.bound(),
            Outcome::Graph(record) => record.bound.map(|bound| bound.0),
        }
    }

    /// The number of things chosen, of arcs with flow, or of declared variables that are not 0.
    pub fn count(&self) -> Option<u64> {
        match &self.outcome {
            Outcome::Board(_, solution) => solution.answer.as_ref().map(|answer| answer.count() as u64),
            Outcome::Program(solved) => solved.count(),
            Outcome::Graph(record) => record.count,
        }
    }

    /// Why there is no optimum, in the user's words.
    pub fn reason(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::Board(_, solution) => solution.reason.as_deref(),
            Outcome::Program(solved) => solved.reason.as_deref(),
            Outcome::Graph(record) => record.reason.as_deref(),
        }
    }

    /// What was doubtful in the problem's files.
    pub fn warnings(&self) -> &[Warning] {
        &self.about.warnings
    }

    /// The board and the rules. A graph file has none.
    pub fn problem(&self) -> Option<&Problem> {
        self.on_board().map(|(problem, _)| problem)
    }

    /// All that the solver says about a board.
    pub fn solution(&self) -> Option<&Solution> {
        self.on_board().map(|(_, solution)| solution)
    }

    /// The best answer that was found on a board.
    pub fn answer(&self) -> Option<&Answer> {
        self.solution()?.answer.as_ref()
    }

    /// The proof of the status, on a board.
    pub fn certificate(&self) -> Option<&Certificate> {
        self.solution()?.certificate.as_ref()
    }

    /// What all optima have in common, if that was asked for and could be found.
    pub fn explanation(&self) -> Option<&Explanation> {
        self.solution()?.explanation.as_ref()
    }

    /// The board of a problem, or of a model that has one.
    pub fn board(&self) -> Option<&gridflow_reduce::grid_model::Board> {
        self.problem().map(Problem::board).or_else(|| self.solved()?.program.board())
    }

    /// For a model: its shown families and `let`s, without their entries that are 0. Empty if there is no answer.
    ///
    /// ```
    /// let text = "Maximize\n 2 x + y\nSubject To\n x + y <= 4\nEnd";
    /// let report = gridflow::Opener::new().read("a.lp", text.as_bytes())?.solve()?;
    /// assert_eq!(report.variables()[0].entries, [(gridflow::Key::Text("x".into()), 4.into())]);
    /// # Ok::<(), gridflow::Error>(())
    /// ```
    pub fn variables(&self) -> Vec<Table<'_>> {
        self.solved().map_or(Vec::new(), Solved::tables)
    }

    /// As [`Report::variables`], but the families have their zeros too.
    pub fn variables_with_zeros(&self) -> Vec<Table<'_>> {
        self.solved().map_or(Vec::new(), |solved| solved.tables_with(true))
    }

    /// For a model: the labels for which [`Key::Row`](crate::Key::Row) and `Key::Column` stand. Either may be empty.
    pub fn key_labels(&self) -> [&[String]; 2] {
        self.solved().map_or([&[], &[]], |solved| solved.program.labels())
    }

    /// All that the solver says about a model, such as its reduction and its certificate.
    pub fn model_solution(&self) -> Option<&model::Solution> {
        self.solved().map(|solved| &*solved.solution)
    }

    /// This result, and then one for each other optimum that [`Options::optima`] asked for. They share one
    /// certificate, and their JSON says which of the list each is, and whether the list is whole.
    pub fn optima(&self) -> impl Iterator<Item = Report> {
        let others =
            self.solution().filter(|_| self.solved().is_none()).map_or(&[][..], |solution| &solution.others);
        let mut bare = Report { what_if: None, ..self.clone() };
        if let Outcome::Board(_, solution) = &mut bare.outcome {
            solution.others = Vec::new();
            solution.explanation = None;
        }
        let later = (2..).zip(others).map(move |(position, answer)| {
            let mut report = Report { position: Some(position), ..bare.clone() };
            if let Outcome::Board(_, solution) = &mut report.outcome {
                solution.answer = Some(answer.clone());
            }
            report
        });
        let of_model = self.solved().into_iter().flat_map(move |solved| {
            (1..=solved.others().len()).map(move |other| Report {
                position: Some(other + 1),
                outcome: Outcome::Program(solved.optimum(other)),
                ..self.clone()
            })
        });
        let has_answer = self.answer().is_some() || self.solved().is_some();
        let position = (has_answer && self.status() == Status::Optimal).then_some(1);
        std::iter::once(Report { position, ..self.clone() }).chain(later).chain(of_model).take(self.wanted)
    }

    /// Whether [`Report::optima`] is known to give every optimum.
    pub fn lists_all_optima(&self) -> bool {
        self.lists_all
    }

    /// For a network from a file: the tail, the head and the flow of every arc, in the file's ids and order.
    pub fn arc_flows(&self) -> Option<impl Iterator<Item = (u32, u32, Number)>> {
        let Outcome::Graph(record) = &self.outcome else { return None };
        Some(record.flow.as_ref()?.iter().map(|&(tail, head, amount)| (tail, head, amount.0)))
    }

    /// For a matching from a file: the pairs, in the file's ids.
    pub fn matched_ids(&self) -> Option<impl Iterator<Item = [u32; 2]>> {
        let Outcome::Graph(record) = &self.outcome else { return None };
        let ids = |ends: &[End; 2]| {
            if let [End::Id(left), End::Id(right)] = *ends { Some([left, right]) } else { None }
        };
        Some(record.pairs.as_ref()?.iter().filter_map(ids))
    }

    /// The exit code that the result earns.
    ///
    /// # Errors
    ///
    /// With the code [`Exit::Refused`], if it misses the problem's `expect`.
    pub fn exit(&self) -> Result<Exit> {
        let found = match (self.status(), self.value()) {
            (Status::Optimal, Some(value)) => Expect::Value(value),
            (Status::Optimal, None) => {
                return self.about.expect.map_or(Ok(Exit::Success), |expect| Err(missed(expect, "null")));
            }
            (Status::Infeasible, _) => Expect::Infeasible,
            (Status::Unbounded, _) => Expect::Unbounded,
            (Status::Limit | Status::Error, _) => return Ok(Exit::TimeLimit),
        };
        match self.about.expect {
            Some(expect) if expect != found => Err(missed(expect, found)),
            None if self.status() != Status::Optimal => Ok(Exit::NoOptimum),
            _ => Ok(Exit::Success),
        }
    }

    /// The engines, sizes and times as they stand in JSON, after [`Report::with_stats`].
    pub fn stats_json(&self) -> Option<String> {
        serde_json::to_string(self.stats()?).ok()
    }

    pub(crate) fn on_board(&self) -> Option<(&Problem, &Solution)> {
        match &self.outcome {
            Outcome::Board(problem, solution) => Some((problem, solution)),
            Outcome::Program(solved) => {
                Some((&solved.program.placement.as_ref()?.problem, solved.placed.as_ref()?))
            }
            Outcome::Graph(_) => None,
        }
    }

    /// A model that is no `place` problem, and so is shown by its variables.
    pub(crate) fn plain_model(&self) -> Option<&Solved> {
        self.solved().filter(|solved| solved.placed.is_none())
    }

    /// The earlier answer's file, and what has changed since.
    pub(crate) fn changes(&self) -> Option<(&str, Vec<Change>)> {
        let earlier = self.about.earlier.as_ref()?;
        Some((&earlier.file, earlier.changes(self.problem()?, self.answer()?)))
    }

    pub(crate) fn solved(&self) -> Option<&Solved> {
        if let Outcome::Program(solved) = &self.outcome { Some(solved) } else { None }
    }

    pub(crate) fn stats(&self) -> Option<&Stats> {
        self.measured.as_ref().filter(|_| self.shows_stats)
    }

    /// Without `in_full`, a board's answer and proof are left out, which saves much time on a large one.
    pub(crate) fn record(&self, in_full: bool) -> Result<Cow<'_, Record>> {
        let mut record = match &self.outcome {
            Outcome::Graph(record) => return Ok(Cow::Borrowed(record)),
            Outcome::Board(problem, solution) => board::record(self.name(), problem, solution, in_full)?,
            Outcome::Program(solved) => program::record(self.name(), solved, in_full)?,
        };
        record.changes = in_full.then(|| self.changes()).flatten().map(|(_, changes)| changes);
        record.what_if = record.what_if.or_else(|| self.what_if.clone());
        record.solution = self.position;
        record.all_listed = self.position.map(|_| self.lists_all);
        record.stats = self.stats().cloned();
        record.set_warnings(self.warnings());
        Ok(Cow::Owned(record))
    }
}

fn missed(expect: Expect, found: impl std::fmt::Display) -> Error {
    crate::error::refused(format!("expected {expect}, but the result is {found}"))
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.record(true).map_err(S::Error::custom)?.serialize(out)
    }
}
