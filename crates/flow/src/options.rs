//! Which engine runs, and for how long.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use web_time::Instant;

use crate::error::Fault;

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
    deadline: Option<Instant>,
    interrupt: Option<&'static AtomicBool>,
}

impl Options {
    /// Runs this engine.
    #[must_use]
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Options { algorithm, ..self }
    }

    /// Lets a [`Lattice`](crate::Lattice) use up to this many threads; the default is one. The result does not
    /// depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Options { threads, ..self }
    }

    /// Gives up with [`Error::TimedOut`](crate::Error::TimedOut) soon after this moment.
    #[must_use]
    pub fn deadline(self, deadline: Instant) -> Self {
        Options { deadline: Some(deadline), ..self }
    }

    /// Gives up as at a deadline, soon after another thread or a signal handler sets this flag.
    #[must_use]
    pub fn interrupt(self, flag: &'static AtomicBool) -> Self {
        Options { interrupt: Some(flag), ..self }
    }

    pub(crate) fn has_expired(&self) -> bool {
        self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Counts an engine's work, roughly in arcs looked at, and watches the deadline.
pub(crate) struct Meter {
    options: Options,
    work: u64,
    next_look: u64,
    engines: Vec<Algorithm>,
}

impl Meter {
    /// The work between two looks at the clock: about a millisecond.
    const INTERVAL: u64 = 1 << 17;

    pub(crate) fn new(options: Options) -> Self {
        Meter { options, work: 0, next_look: Self::INTERVAL, engines: Vec::new() }
    }

    #[inline]
    pub(crate) fn spend(&mut self, work: usize) -> Result<(), Fault> {
        self.work += work as u64;
        if self.work >= self.next_look {
            self.next_look = self.work + Self::INTERVAL;
            if self.options.has_expired() {
                return Err(Fault::TimedOut);
            }
        }
        Ok(())
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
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
