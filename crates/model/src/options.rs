//! How to solve, and how a solve went.

use std::time::Duration;

use base::{Monitor, Watch};
use flow::Algorithm;
use web_time::Instant;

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
pub struct Options<'a> {
    /// What solves the problem.
    pub method: Method,
    /// When to stop. Without it a flow runs to its end, and a search for 60 seconds.
    pub deadline: Option<Instant>,
    /// Whether to find what all optima have in common.
    pub explain: bool,
    /// How many different optima to list at most, the answer included. 0 does not look for others.
    pub optima: usize,
    /// The most threads for a large problem; the default, 0, is one for each core. The result does not depend on it.
    pub threads: usize,
    /// Lets another thread follow the solve, and stop it.
    pub monitor: Option<&'a Monitor>,
}

impl Options<'_> {
    /// When to stop.
    pub fn watch(&self) -> Watch {
        Watch { deadline: self.deadline, interrupt: self.monitor.map(Monitor::flag) }
    }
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
