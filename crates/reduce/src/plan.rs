//! What a kind of problem must provide: a reduction, and a check that shares no logic with it.

use flow::petgraph::algo::kosaraju_scc;
use flow::petgraph::graph::DiGraph;
use flow::{Bipartite, CostFlow, CostNetwork, Flow, Limit, Matching, Network, WeightedMatching};
use grid_model::{Cell, Role};

use crate::memory::{filled, push};
use crate::{Answer, Certificate, Error, Explanation, Kind, Problem, Refusal};

/// Every max-flow network has its source and its sink here. Every min-cost network is a circulation.
pub(crate) const SOURCE: usize = 0;
pub(crate) const SINK: usize = 1;

pub(crate) const UNLIMITED: Limit<i128> = Limit::Infinite;

/// One kind of problem.
pub(crate) trait Reduction {
    /// States the problem as a flow. With `explain`, the decoded answer should have an [`Explanation`].
    fn plan<'a>(&self, problem: &'a Problem, explain: bool) -> Result<Plan<'a>, Error>;

    /// Returns the value of a legal answer. A certificate, if given, must prove it optimal.
    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
    ) -> Result<i128, Refusal>;

    /// Returns, in the user's words, why the certificate shows that there is no optimum.
    fn refute(&self, problem: &Problem, _certificate: &Certificate) -> Result<String, Refusal> {
        Err(Refusal::Unproved(format!("a `{}` problem always has an optimum", problem.rules.kind)))
    }
}

pub(crate) fn reduction_of(kind: Kind) -> &'static dyn Reduction {
    match kind {
        Kind::Place => &crate::place::Place,
        Kind::Cover => &crate::cover::Cover,
        Kind::Pairs => &crate::pairs::Pairs,
        Kind::Cut => &crate::cut::Cut,
        Kind::Paths => &crate::paths::Paths,
        Kind::Partition => &crate::partition::Partition,
        Kind::Select => &crate::select::Select,
    }
}

pub(crate) enum Plan<'a> {
    /// The outcome is plain without a solver.
    Settled(Outcome),
    Flow(Task<'a, Outcome>, Meaning),
    /// The rules are no flow problem, for this reason.
    Search(String),
}

pub(crate) type Decode<'a, Solved, T> = Box<dyn FnOnce(Solved) -> Result<T, Error> + 'a>;

/// A flow problem, and how to turn its solution into a `T`.
///
/// The decoders of networks also get the errors `Infeasible` and `Unbounded`, which are answers of a sort.
pub(crate) enum Task<'a, T> {
    Matching(Bipartite, Decode<'a, Matching, T>),
    /// With a weight for each edge.
    Heaviest(Bipartite, Vec<i128>, Decode<'a, WeightedMatching, T>),
    MaxFlow(Network, Decode<'a, Result<Flow, flow::Error>, T>),
    MinFlow(Network, Decode<'a, Result<Flow, flow::Error>, T>),
    MinCost(CostNetwork, Decode<'a, Result<CostFlow, flow::Error>, T>),
}

impl<'a, T: 'a> Task<'a, T> {
    /// Decodes further.
    pub(crate) fn then<U>(self, next: impl FnOnce(T) -> Result<U, Error> + 'a) -> Task<'a, U> {
        match self {
            Task::Matching(graph, decode) => Task::Matching(graph, Box::new(|solved| next(decode(solved)?))),
            Task::Heaviest(graph, weights, decode) => {
                Task::Heaviest(graph, weights, Box::new(|solved| next(decode(solved)?)))
            }
            Task::MaxFlow(network, decode) => {
                Task::MaxFlow(network, Box::new(|solved| next(decode(solved)?)))
            }
            Task::MinFlow(network, decode) => {
                Task::MinFlow(network, Box::new(|solved| next(decode(solved)?)))
            }
            Task::MinCost(network, decode) => {
                Task::MinCost(network, Box::new(|solved| next(decode(solved)?)))
            }
        }
    }
}

/// How the value follows from the task's optimum, which is a size, a weight, a flow or a cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meaning {
    pub(crate) offset: i128,
    pub(crate) factor: i128,
    /// Added once for each cell or walk that the solver chose.
    pub(crate) bonus: i128,
}

impl Meaning {
    pub(crate) const SAME: Meaning = Meaning { offset: 0, factor: 1, bonus: 0 };

    /// The value is `offset` less the optimum.
    pub(crate) fn less_than(offset: i128) -> Meaning {
        Meaning { offset, factor: -1, bonus: 0 }
    }
}

pub(crate) enum Outcome {
    Optimal(Answer, Certificate, Option<Explanation>),
    /// Unbounded for `paths`, and infeasible for the other kinds.
    Impossible(Certificate),
    /// The time ran out, with the best answer found and a bound on the value.
    Unfinished(Option<Answer>, Option<i128>),
}

/// Sorts the open cells by `verdict`: chosen in every optimum, in none, or `None` for some.
pub(crate) fn explanation(
    problem: &Problem,
    verdict: impl Fn(Cell) -> Option<bool>,
) -> Result<Explanation, Error> {
    let mut explanation = Explanation { unique: true, ..Explanation::default() };
    for cell in problem.cells_with(Role::Open) {
        match verdict(cell) {
            Some(true) => push(&mut explanation.always, cell)?,
            Some(false) => push(&mut explanation.never, cell)?,
            None => explanation.unique = false,
        }
    }
    Ok(explanation)
}

/// Flags for the nodes in `nodes`.
pub(crate) fn flags(count: usize, nodes: impl IntoIterator<Item = usize>) -> Result<Vec<bool>, Error> {
    let mut flags = filled(count, false)?;
    nodes.into_iter().for_each(|node| flags[node] = true);
    Ok(flags)
}

/// The strongly connected component of each node.
pub(crate) fn components(
    count: usize,
    arcs: impl Iterator<Item = (usize, usize)>,
) -> Result<Vec<u32>, Error> {
    let mut graph = DiGraph::<(), ()>::with_capacity(count, 0);
    (0..count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(arcs.map(|(from, to)| (from as u32, to as u32)));
    let mut component = filled(count, 0)?;
    for (number, members) in (0..).zip(kosaraju_scc(&graph)) {
        members.iter().for_each(|node| component[node.index()] = number);
    }
    Ok(component)
}

/// A capacity that is a count or unlimited.
pub(crate) fn limit(count: Option<u64>) -> Limit<i128> {
    count.map_or(UNLIMITED, |count| Limit::Finite(count.into()))
}
