//! The one road from a problem to a checked solution: reduce, solve, decode, check.

use std::time::{Duration, Instant};

use flow::Algorithm;

use crate::plan::{Outcome, Plan, SINK, SOURCE, Task, reduction_of};
use crate::{Answer, Certificate, Error, Explanation, Kind, Number, Problem, Refusal, exact, place};

/// How long a search may take unless it is told otherwise.
const SEARCH_TIME: Duration = Duration::from_secs(60);

/// What solves a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// A flow engine. [`Algorithm::Auto`] also sends rules that are no flow problem to the exact solver.
    Flow(Algorithm),
    /// Depth-first search over the cells, for `place`.
    Backtrack,
}

impl Default for Method {
    fn default() -> Self {
        Method::Flow(Algorithm::Auto)
    }
}

/// How to solve.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What solves the problem.
    pub method: Method,
    /// When to stop. Without it a flow runs to its end, and a search for 60 seconds.
    pub deadline: Option<Instant>,
    /// Whether to find what all optima have in common.
    pub explain: bool,
    /// Lets another thread follow the solve, and stop it.
    pub monitor: Option<&'static crate::Monitor>,
}

/// How a solve ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The answer is proved best.
    Optimal,
    /// No answer is legal.
    Infeasible,
    /// There is no limit to the value.
    Unbounded,
    /// The time ran out first.
    Limit,
}

/// What ran, on how much, for how long.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// The engines that ran, in order.
    pub engines: Vec<String>,
    /// The nodes of the reduced problem; 0 for a search.
    pub nodes: usize,
    /// Its edges.
    pub edges: usize,
    /// Building the reduced problem, and decoding its solution.
    pub reduce: Duration,
    /// Solving it.
    pub solve: Duration,
    /// Checking the answer and its proof.
    pub check: Duration,
}

/// A checked result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// How the solve ended.
    pub status: Status,
    /// The best legal answer that was found.
    pub answer: Option<Answer>,
    /// Its value.
    pub value: Option<Number>,
    /// No answer is better than this. It is unknown if time runs out in a flow, or when the goal is `fill`.
    pub bound: Option<Number>,
    /// The proof of the status, unless that is [`Status::Limit`].
    pub certificate: Option<Certificate>,
    /// Why there is no optimum, in the user's words.
    pub reason: Option<String>,
    /// Why the rules are no flow problem, if they went to the exact solver.
    pub why_searched: Option<String>,
    /// If asked for, and the problem is a `place`, `cut` or `select` that was solved as a flow.
    pub explanation: Option<Explanation>,
    /// What ran.
    pub stats: Stats,
}

/// Solves a problem and checks the result.
///
/// # Errors
///
/// [`Error::Inapplicable`] if the method does not suit the problem, or one of the limits. An infeasible
/// problem or a time limit is a [`Status`], not an error.
pub fn solve(problem: &Problem, options: &Options) -> Result<Solution, Error> {
    let (mut stats, mut why_searched, started) = (Stats::default(), None, Instant::now());
    let search_deadline = options.deadline.unwrap_or(started + SEARCH_TIME);
    let outcome = match (options.method, problem.rules.kind) {
        (Method::Backtrack, Kind::Place) => {
            stats.engines.push("backtrack".into());
            timed(&mut stats.solve, || place::backtrack(problem, search_deadline))?
        }
        (Method::Backtrack, kind) => {
            return Err(Error::Inapplicable(format!(
                "`backtrack` solves `place` problems only, and this is `{kind}`"
            )));
        }
        (Method::Flow(algorithm), kind) => match reduction_of(kind).plan(problem, options.explain)? {
            Plan::Settled(outcome) => outcome,
            Plan::Flow(task, _) => {
                task.run(algorithm, options.deadline, &mut stats)?.unwrap_or(Outcome::Unfinished(None, None))
            }
            Plan::Search(why) if algorithm == Algorithm::Auto => {
                why_searched = Some(why);
                timed(&mut stats.solve, || exact::solve(problem, search_deadline, &mut stats.engines))?
            }
            Plan::Search(why) => {
                return Err(Error::Inapplicable(format!(
                    "`{algorithm}` does not apply, because this is no flow problem: {why}"
                )));
            }
        },
    };
    stats.reduce = started.elapsed().saturating_sub(stats.solve);

    let checking = Instant::now();
    let mut solution = checked(problem, outcome).map_err(|refusal| match refusal {
        Refusal::OutOfMemory => Error::OutOfMemory,
        other => Error::CheckFailed(other.to_string()),
    })?;
    stats.check = checking.elapsed();
    (solution.stats, solution.why_searched) = (stats, why_searched);
    Ok(solution)
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}

fn checked(problem: &Problem, outcome: Outcome) -> Result<Solution, Refusal> {
    let (answer, value, bound, certificate, reason, why_searched, explanation, stats) = Default::default();
    let blank = Solution {
        status: Status::Limit,
        answer,
        value,
        bound,
        certificate,
        reason,
        why_searched,
        explanation,
        stats,
    };
    Ok(match outcome {
        Outcome::Optimal(answer, certificate, explanation) => {
            let proof = Some(&certificate).filter(|proof| **proof != Certificate::Search);
            let value = Some(check_answer(problem, &answer, proof)?);
            let (answer, certificate) = (Some(answer), Some(certificate));
            Solution {
                status: Status::Optimal,
                answer,
                value,
                bound: value,
                certificate,
                explanation,
                ..blank
            }
        }
        Outcome::Impossible(certificate) => {
            let (status, reason) = match certificate {
                Certificate::Search => {
                    (Status::Infeasible, "a full search found no placement that meets every `min`".into())
                }
                _ => check_impossible(problem, &certificate)?,
            };
            Solution { status, certificate: Some(certificate), reason: Some(reason), ..blank }
        }
        Outcome::Unfinished(answer, bound) => {
            let value = answer.as_ref().map(|answer| check_answer(problem, answer, None)).transpose()?;
            Solution { answer, value, bound: bound.map(|bound| problem.number(bound)), ..blank }
        }
    })
}

/// Checks anybody's answer against the board and the rules, and returns its value. A certificate, if given,
/// must also prove it optimal. Near-linear time.
///
/// # Errors
///
/// The first fault found, in the user's words.
pub fn check_answer(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<Number, Refusal> {
    reduction_of(problem.rules.kind).check(problem, answer, certificate).map(|units| problem.number(units))
}

/// Checks that a certificate shows the problem to be infeasible or unbounded. Returns which, and why.
///
/// # Errors
///
/// The first fault found, in the user's words.
pub fn check_impossible(problem: &Problem, certificate: &Certificate) -> Result<(Status, String), Refusal> {
    let status = if problem.rules.kind == Kind::Paths { Status::Unbounded } else { Status::Infeasible };
    Ok((status, reduction_of(problem.rules.kind).refute(problem, certificate)?))
}

impl<T> Task<'_, T> {
    /// Solves and decodes. Returns `None` if the deadline passed.
    pub(crate) fn run(
        self,
        algorithm: Algorithm,
        deadline: Option<Instant>,
        stats: &mut Stats,
    ) -> Result<Option<T>, Error> {
        let options = flow::Options::default().algorithm(algorithm);
        let options = deadline.map_or(options, |deadline| options.deadline(deadline));
        (stats.nodes, stats.edges) = match &self {
            Task::Matching(graph, _) | Task::Heaviest(graph, ..) => {
                (graph.counts().0 + graph.counts().1, graph.counts().2)
            }
            Task::MaxFlow(network, _) | Task::MinFlow(network, _) => {
                (network.node_count(), network.edges().len())
            }
            Task::MinCost(network, _) => (network.supplies().len(), network.edges().len()),
        };

        let mut run = Run { stats, problem: "", suited: "" };
        match self {
            Task::Matching(mut graph, decode) => {
                graph.set_options(options);
                (run.problem, run.suited) = ("a matching", "`dinic`, `push-relabel` or `hungarian`");
                run.finish(move || graph.max_matching(), |best| best.engines(), |best| decode(best?))
            }
            Task::Heaviest(mut graph, weights, decode) => {
                graph.set_options(options);
                (run.problem, run.suited) = ("a weighted matching", "`hungarian` or `network-simplex`");
                run.finish(
                    move || graph.heaviest_matching(|edge| weights[edge]),
                    |best| best.engines(),
                    |best| decode(best?),
                )
            }
            Task::MaxFlow(mut network, decode) => {
                network.set_options(options);
                (run.problem, run.suited) = ("a max-flow", FLOW_ENGINES);
                run.finish(move || network.max_flow(SOURCE, SINK), |best| best.engines(), decode)
            }
            Task::MinFlow(mut network, decode) => {
                network.set_options(options);
                (run.problem, run.suited) = ("a least flow", FLOW_ENGINES);
                run.finish(move || network.min_flow(&[SOURCE], &[SINK]), |best| best.engines(), decode)
            }
            Task::MinCost(mut network, decode) => {
                network.set_options(options);
                (run.problem, run.suited) = ("a min-cost flow", "`network-simplex`");
                run.finish(move || network.min_cost_flow(), |best| best.engines(), decode)
            }
        }
    }
}

const FLOW_ENGINES: &str = "`dinic`, `push-relabel` or `search-trees`";

struct Run<'a> {
    stats: &'a mut Stats,
    problem: &'static str,
    suited: &'static str,
}

impl Run<'_> {
    fn finish<S, T>(
        self,
        solve: impl FnOnce() -> Result<S, flow::Error>,
        engines: impl Fn(&S) -> &[Algorithm],
        decode: impl FnOnce(Result<S, flow::Error>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        match timed(&mut self.stats.solve, solve) {
            Err(flow::Error::TimedOut) => Ok(None),
            Err(flow::Error::Inapplicable(algorithm)) => Err(Error::Inapplicable(format!(
                "`{algorithm}` does not apply, because this problem is {}, which takes {}",
                self.problem, self.suited
            ))),
            solved => {
                self.stats.engines.extend(solved.iter().flat_map(&engines).map(Algorithm::to_string));
                decode(solved).map(Some)
            }
        }
    }
}
