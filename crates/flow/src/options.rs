//! Which engine runs, and for how long.

use std::fmt;
use std::ops::Deref;
use std::sync::atomic::AtomicBool;

use base::Watch;
use web_time::Instant;

/// An engine. One that does not apply to a problem gives [`Error::Inapplicable`](crate::Error::Inapplicable).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Combines the engines below. It decides by counted work, so the same input gives the same result.
    #[default]
    Auto,
    /// Blocking flows along shortest paths. Max-flow in O(V²E); matching, as Hopcroft–Karp, in O(E√V).
    Dinic,
    /// Push-relabel with global relabelling. Max-flow in O(V²E); matching in O(VE).
    PushRelabel,
    /// Boykov and Kolmogorov's search trees, for max-flow where most nodes touch a terminal. Each
    /// augmentation costs O(VE) at worst, and their number is bounded only by the flow's value.
    SearchTrees,
    /// Augmenting paths, one node at a time. Matching by Kuhn in O(VE); weighted matching by
    /// Kuhn–Munkres in O(VE log V). Also a min-cost flow whose negative cycles, if any, all pass through its
    /// busiest node, in O(E log V) for each unit of flow; and an assignment on a table.
    Hungarian,
    /// The primal network simplex method, for min-cost flow and weighted matching. It always ends and
    /// is fast in practice, but has no polynomial bound.
    NetworkSimplex,
    /// Bertsekas' auction with ε-scaling, for [`assign`](crate::assign()). Shortest paths make its prices exact.
    Auction,
    /// Goldberg and Tarjan's cost scaling, for large min-cost flows, in polynomial time. It does not apply where totals
    /// need more than 58 bits, and leaves it to the simplex to show that there is no optimum.
    CostScaling,
    /// Hassin's shortest paths in the dual graph, in O(V log C) for a flow of C. For a [`Lattice`](crate::Lattice) of two
    /// axes with orthogonal unit steps, whose sources lie on one stretch of the border and whose sinks on the rest.
    PlanarDual,
}

impl Algorithm {
    /// Every engine, and `Auto` first.
    pub const ALL: &[Algorithm] = &[
        Algorithm::Auto,
        Algorithm::Dinic,
        Algorithm::PushRelabel,
        Algorithm::SearchTrees,
        Algorithm::PlanarDual,
        Algorithm::Hungarian,
        Algorithm::Auction,
        Algorithm::NetworkSimplex,
        Algorithm::CostScaling,
    ];
}

impl fmt::Display for Algorithm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Algorithm::Auto => "auto",
            Algorithm::Dinic => "dinic",
            Algorithm::PushRelabel => "push-relabel",
            Algorithm::SearchTrees => "search-trees",
            Algorithm::Hungarian => "hungarian",
            Algorithm::NetworkSimplex => "network-simplex",
            Algorithm::Auction => "auction",
            Algorithm::CostScaling => "cost-scaling",
            Algorithm::PlanarDual => "planar-dual",
        })
    }
}

/// How to solve. The default is [`Algorithm::Auto`] with no deadline.
///
/// ```
/// use flow::{Algorithm, Network, Options};
///
/// let mut network = Network::with_nodes(2);
/// network.add_edge(0, 1, 7)?;
/// network.set_options(Options::default().algorithm(Algorithm::PushRelabel));
/// assert_eq!(network.max_flow(0, 1)?.engines(), [Algorithm::PushRelabel]);
/// # Ok::<(), flow::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub(crate) algorithm: Algorithm,
    pub(crate) threads: usize,
    pub(crate) watch: Watch,
}

impl Options {
    /// Runs this engine.
    #[must_use]
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Options { algorithm, ..self }
    }

    /// Lets a maximum flow or a largest matching use up to this many threads. The default, 0, is one for
    /// each core if it is large. The result does not depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Options { threads, ..self }
    }

    /// Gives up with [`Error::TimedOut`](crate::Error::TimedOut) soon after this moment.
    #[must_use]
    pub fn deadline(self, deadline: Instant) -> Self {
        Options { watch: Watch { deadline: Some(deadline), ..self.watch }, ..self }
    }

    /// Gives up as at a deadline, soon after another thread or a signal handler sets this flag.
    #[must_use]
    pub fn interrupt(self, flag: &'static AtomicBool) -> Self {
        Options { watch: Watch { interrupt: Some(flag), ..self.watch }, ..self }
    }
}

impl From<Watch> for Options {
    fn from(watch: Watch) -> Self {
        Options { watch, ..Options::default() }
    }
}

/// The count of work, roughly in arcs looked at, with the engines that did it.
pub(crate) struct Meter {
    work: base::Meter,
    engines: Vec<Algorithm>,
    threads: usize,
}

impl Deref for Meter {
    type Target = base::Meter;

    #[inline]
    fn deref(&self) -> &base::Meter {
        &self.work
    }
}

impl Meter {
    pub(crate) fn new(options: Options) -> Self {
        Meter { work: base::Meter::new(&options.watch), engines: Vec::new(), threads: options.threads }
    }

    /// The threads to use for so many nodes.
    pub(crate) fn threads_for(&self, nodes: usize) -> usize {
        base::threads_for(self.threads, nodes)
    }

    pub(crate) fn note(&mut self, engine: Algorithm) {
        if !self.engines.contains(&engine) {
            self.engines.push(engine);
        }
    }

    pub(crate) fn into_engines(self) -> Vec<Algorithm> {
        self.engines
    }
}
