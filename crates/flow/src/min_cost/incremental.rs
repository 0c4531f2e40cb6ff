//! Min-cost flow again and again, while costs and supplies change.

use std::hash::Hash;

use super::network::CostNetwork;
use super::result::CostFlow;
use super::simplex::Basis;
use crate::{Amount, Cost, Error, Integer, Options};

/// A [`CostNetwork`] that remembers the simplex's last tree, so that a small edit needs few pivots.
///
/// ```
/// let mut network = flow::CostNetwork::with_nodes(2);
/// let (road, rail) = (network.add_edge(0, 1, 9, 3)?, network.add_edge(0, 1, 9, 5)?);
/// let mut solver = network.incremental();
/// solver.set_supply(0, 4)?;
/// solver.set_supply(1, -4)?;
/// assert_eq!(solver.solve()?.flow(road), Some(4));
/// solver.set_cost(road, 6)?;
/// assert_eq!(solver.solve()?.flow(rail), Some(4));
/// # Ok::<(), flow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct IncrementalCostFlow<N = usize, E = usize, A = i128> {
    network: CostNetwork<N, E, A>,
    basis: Basis,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount> CostNetwork<N, E, A> {
    /// A solver for edits to a copy of this network. It has solved nothing yet.
    pub fn incremental(&self) -> IncrementalCostFlow<N, E, A> {
        IncrementalCostFlow { network: self.clone(), basis: Basis::default() }
    }
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount> IncrementalCostFlow<N, E, A> {
    /// The network with all edits so far, as the checks need it.
    pub fn network(&self) -> &CostNetwork<N, E, A> {
        &self.network
    }

    /// Changes what a unit costs on an edge. Amortised O(1).
    ///
    /// # Errors
    ///
    /// As [`CostNetwork::set_cost`].
    pub fn set_cost(&mut self, edge: E, cost: impl Cost<Total = A>) -> Result<(), Error<N, E>> {
        self.network.set_cost(edge, cost)
    }

    /// Changes a node's supply. The supplies need to balance only when it is time to solve. Amortised O(1).
    ///
    /// # Errors
    ///
    /// As [`CostNetwork::set_supply`].
    pub fn set_supply(&mut self, node: N, supply: impl Integer) -> Result<(), Error<N, E>> {
        self.network.set_supply(node, supply)
    }

    /// Chooses the deadline for later solves. An engine other than the simplex starts afresh each time.
    pub fn set_options(&mut self, options: Options) {
        self.network.set_options(options);
    }

    /// Finds a cheapest flow, in O(V + E) and the pivots that the edits call for.
    ///
    /// # Errors
    ///
    /// As [`min_cost_flow`](crate::min_cost_flow()). The solver stays usable, and after a deadline it goes on
    /// where it stopped.
    pub fn solve(&mut self) -> Result<CostFlow<N, E, A>, Error<N, E>> {
        self.network.solve(Some(&mut self.basis))
    }
}
