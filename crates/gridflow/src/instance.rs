//! A problem, whatever it came from.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gridflow_reduce::grid_model::Role;
use gridflow_reduce::{self as reduce, Method, Options, Problem, flow};

use crate::config::{Config, Source};
use crate::context::Context;
use crate::error::{Error, Result, Warning};
use crate::formats::drawing::Drawing;
use crate::formats::form::Form;
use crate::formats::graph::Graph;
use crate::formats::weights::Weights;
use crate::grid::Grid;
use crate::program::{Program, Solved, hindsight};
use crate::report::{About, Outcome, Report};

/// A board with its rules, a model, or a graph file's problem.
pub struct Instance {
    pub(crate) about: Arc<About>,
    pub(crate) subject: Subject,
    pub(crate) config: Arc<Config>,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each problem")]
pub(crate) enum Subject {
    /// The drawing has given its cells and weights to the problem, and keeps the rest for [`Instance::grid`].
    Board(Arc<Problem>, Drawing),
    /// A network holds its own options, so solving changes it.
    Graph(Mutex<Graph>),
    Program(Arc<Program>),
}

pub(crate) fn locked(graph: &Mutex<Graph>) -> MutexGuard<'_, Graph> {
    graph.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Instance {
    /// `stem` is its name, unless the rules give one.
    pub(crate) fn new(config: Arc<Config>, source: Source, stem: &str, context: Context) -> Result<Instance> {
        let (mut form, mut earlier) = (Form::Grid, Vec::new());
        let subject = match source {
            Source::Graph(graph) => Subject::Graph(Mutex::new(graph)),
            Source::Program(program) => Subject::Program(Arc::new(program)),
            Source::Drawing(mut drawing) if config.is_model() => {
                Subject::Program(Arc::new(config.program(Some(&mut drawing), &context)?))
            }
            Source::Drawing(mut drawing) => {
                let problem = config.problem(&mut drawing, &context)?;
                let board = problem.board();
                if board.count(Role::Wall) == board.len() && board.len() > 1 {
                    context.warn(Error::new(
                        "the board is all walls; a space is not a cell, so draw open cells with `.`",
                    ));
                }
                form = Form::of(&drawing.margins);
                earlier = config.earlier(&problem, &form, &context)?;
                if config.has_expressions() {
                    Subject::Program(Arc::new(config.beside(
                        Arc::new(problem),
                        &drawing.margins,
                        &earlier,
                        &context,
                    )?))
                } else {
                    drawing.forget_places();
                    Subject::Board(Arc::new(problem), drawing)
                }
            }
        };
        let about = About {
            name: config.name().unwrap_or(stem).to_owned(),
            description: config.description().map(str::to_owned),
            expect: config.expect(),
            warnings: context.warnings.into_inner(),
            readings: context.readings.into_inner(),
            form,
            earlier: earlier.into_iter().next(),
            paths: context.paths,
            fingerprint: context.fingerprint ^ u128::from(context.is_revised.get()),
            reading_time: context.started.elapsed(),
        };
        Ok(Instance { about: Arc::new(about), subject, config })
    }

    /// The `name` in its file, or else the file's own name.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// The `description` in its file.
    pub fn description(&self) -> Option<&str> {
        self.about.description.as_deref()
    }

    /// What was doubtful in its files.
    pub fn warnings(&self) -> &[Warning] {
        &self.about.warnings
    }

    /// The files that the loader supplied for it.
    pub fn files(&self) -> &[PathBuf] {
        &self.about.paths
    }

    /// The board and the rules. A graph file and a model have none.
    pub fn problem(&self) -> Option<&Problem> {
        match &self.subject {
            Subject::Board(problem, _) => Some(problem),
            Subject::Graph(_) | Subject::Program(_) => None,
        }
    }

    /// The variables, rows and goals of an LP or MPS file, or of a problem file with `[variables]`.
    pub fn model(&self) -> Option<&model::Model> {
        self.program().map(|program| &program.model)
    }

    /// Whether there is a board on which to draw the answer.
    pub fn has_board(&self) -> bool {
        self.board().is_some()
    }

    /// The board of a problem or a model.
    pub fn board(&self) -> Option<&reduce::grid_model::Board> {
        self.problem().map(Problem::board).or_else(|| self.program()?.board())
    }

    /// The labels of the board's rows and of its columns. Either may be empty.
    pub fn labels(&self) -> [&[String]; 2] {
        match self.problem().map(Problem::rules) {
            Some(rules) => [&rules.row_labels, &rules.column_labels],
            None => self.program().map_or([&[], &[]], Program::labels),
        }
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        if let Subject::Program(program) = &self.subject { Some(program) } else { None }
    }

    /// The tiles that its board may be drawn with, each with its exact weight: first those that the rules name, then
    /// the default ones that suit its kind.
    ///
    /// ```
    /// let tiles = gridflow::Instance::from_toml("size = [1, 1]\ntiles = { P = { weight = 2.5 } }")?.tiles();
    /// assert_eq!(String::from_iter(tiles.iter().map(|(tile, _)| &*tile.symbol)), "P.Xx#~R");
    /// assert_eq!(tiles[0].1.to_string(), "2.5");
    /// # Ok::<(), gridflow::Error>(())
    /// ```
    pub fn tiles(&self) -> Vec<(reduce::grid_model::Tile, reduce::Number)> {
        let kind = self.problem().map(|problem| problem.rules().kind);
        self.config.all_tiles().filter(|(tile, _)| kind.is_none_or(|kind| kind.allows(tile.role))).collect()
    }

    /// A copy of the board, to edit and give to [`Instance::with_grid`].
    ///
    /// # Errors
    ///
    /// If this is a graph file.
    pub fn grid(&self) -> Result<Grid> {
        let Subject::Board(problem, rest) = &self.subject else { return Err(no_board()) };
        let (board, rules) = (problem.board(), problem.rules());
        let spread = board.is_listed().then(|| board.spread()).transpose()?;
        let board = spread.as_ref().unwrap_or(board);
        let mut drawing = rest.clone();
        drawing.codes = board.codes().to_vec();
        if let Some(weights) = board.weight_list() {
            drawing.weights = Weights::new(weights.as_ref().clone(), rules.decimals);
        }
        Ok(Grid { drawing })
    }

    /// The same rules on another board. Nothing is read or parsed again, and `expect` stays as it is.
    ///
    /// # Errors
    ///
    /// A symbol that the rules do not know, a rule that does not fit the board, or if this is a graph file.
    pub fn with_grid(&self, grid: Grid) -> Result<Instance> {
        self.problem().ok_or_else(no_board)?;
        Instance::new(self.config.clone(), Source::Drawing(grid.drawing), self.name(), Context::default())
    }

    /// Solves it and checks the proof. A flow runs to its end, and a search for at most 60 seconds.
    ///
    /// # Errors
    ///
    /// Too little memory, or a total beyond 128 bits. An infeasible problem or a time limit is a
    /// [`Status`](crate::Status), not an error.
    pub fn solve(&self) -> Result<Report> {
        self.solve_with(&Options::default())
    }

    /// Solves it with a chosen engine, a deadline, a monitor or an explanation.
    ///
    /// # Errors
    ///
    /// As for [`Instance::solve`], or an engine that does not suit the problem.
    pub fn solve_with(&self, options: &Options) -> Result<Report> {
        let mut what_if = None;
        let outcome = match (&self.subject, options.method) {
            (Subject::Board(problem, _), _) => {
                let mut solution = reduce::solve(problem, options).map_err(|error| match error {
                    reduce::Error::Inapplicable(why) => Error::new(why).cure("leave out `--algorithm`"),
                    other => other.into(),
                })?;
                what_if = hindsight::add(&self.config, problem, &mut solution, options)?;
                Outcome::Board(problem.clone(), solution)
            }
            (Subject::Program(program), Method::Flow(_)) => Outcome::Program(Solved::new(program, options)?),
            (Subject::Graph(graph), Method::Flow(algorithm)) => {
                let options =
                    flow::Options::from(options.watch()).threads(options.threads).algorithm(algorithm);
                Outcome::Graph(locked(graph).solve(self.name(), options)?)
            }
            (Subject::Graph(_) | Subject::Program(_), _) => {
                return Err(Error::new("`backtrack` does not apply to a graph file or a model")
                    .cure("leave out `--algorithm`"));
            }
        };
        let mut report = Report::new(self.about.clone(), outcome, options);
        report.what_if = what_if;
        Ok(report)
    }
}

fn no_board() -> Error {
    Error::new("a graph file or a model has no board to edit")
}

impl std::fmt::Debug for Instance {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Instance").field("name", &self.name()).finish_non_exhaustive()
    }
}
