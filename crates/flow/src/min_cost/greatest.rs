//! The cheapest among the greatest flows from a source to a sink.

use std::hash::Hash;

use super::network::CostNetwork;
use super::paths;
use super::problem::Problem;
use super::result::CostFlow;
use crate::column::{Column, INFINITE};
use crate::max_flow::paths::{decompose, net_flows};
use crate::options::Meter;
use crate::{Amount, Capacity, Error, Limit, Network, Path};

/// A cheapest flow among the greatest, and its proof. The type parameters are those of [`CostFlow`].
#[derive(Clone)]
pub struct MinCostMaxFlow<N = usize, E = usize, A = i128> {
    network: CostNetwork<N, E, A>,
    source: u32,
    sink: u32,
    value: i128,
    side: Option<Vec<N>>,
    flow: CostFlow<N, E, A>,
    /// The costs that the engines saw, if they are rounded floats.
    rounded: Option<Column>,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount> CostNetwork<N, E, A> {
    /// Sends as much as can be from `source` to `sink`, as cheaply as can be; see
    /// [`min_cost_max_flow`](crate::min_cost_max_flow()).
    ///
    /// # Errors
    ///
    /// As that function, and [`Error::Malformed`] if the network has supplies or lower bounds.
    pub fn min_cost_max_flow(&self, source: N, sink: N) -> Result<MinCostMaxFlow<N, E, A>, Error<N, E>> {
        self.min_cost_flow_up_to(source, sink, Limit::<u8>::Infinite)
    }

    /// Like [`min_cost_max_flow`](Self::min_cost_max_flow), but sends no more than `limit`.
    ///
    /// # Errors
    ///
    /// As that method, and [`Error::BadNodeCapacity`] at the source for a negative limit.
    ///
    /// ```
    /// let mut network = flow::CostNetwork::with_nodes(2);
    /// network.add_edge(0, 1, 2, 1)?;
    /// network.add_edge(0, 1, 9, 5)?;
    /// assert_eq!(network.min_cost_flow_up_to(0, 1, 3)?.cost(), 2 + 5);
    /// # Ok::<(), flow::Error>(())
    /// ```
    pub fn min_cost_flow_up_to(
        &self,
        source: N,
        sink: N,
        limit: impl Capacity<Amount = i128>,
    ) -> Result<MinCostMaxFlow<N, E, A>, Error<N, E>> {
        let shape = &*self.shape;
        let number = |node| shape.node_number(node).ok_or(Error::UnknownNode(node));
        let (from, to) = (number(source)?, number(sink)?);
        if from == to {
            return Err(Error::SourceIsSink(source));
        }
        if self.supplies.iter().chain(shape.arcs.lower.iter()).any(|amount| amount != 0) {
            return Err(Error::Malformed("a flow from a source to a sink takes no supplies or lower bounds"));
        }
        let limit = limit.encode().ok_or(Error::BadNodeCapacity(source))?;
        let (value, side) = self.greatest_value(from, to, limit).map_err(|error| match error {
            Error::Unbounded { edges } => {
                let own = edges.into_iter().filter(|&arc| arc < shape.arcs.len());
                Error::Unbounded { edges: own.map(|arc| shape.edge_of_arc(arc)).collect() }
            }
            Error::TimedOut => Error::TimedOut,
            Error::TooLarge => Error::TooLarge,
            Error::OutOfMemory => Error::OutOfMemory,
            _ => Error::Overflow,
        })?;
        let side = (value < limit).then(|| side.into_iter().map(|node| shape.node(node as u32)).collect());

        let mut network = self.clone();
        network.set_supply(source, value)?;
        network.set_supply(sink, -value)?;
        let (flow, rounded) = network.solve_in_units(None)?;
        Ok(MinCostMaxFlow { network, source: from as u32, sink: to as u32, value, side, flow, rounded })
    }

    /// The value of a greatest flow up to `limit`, and the source's side of a minimum cut.
    fn greatest_value(&self, source: usize, sink: usize, limit: i128) -> Result<(i128, Vec<usize>), Error> {
        let arcs = &self.shape.arcs;
        let as_limit = |amount| if amount == INFINITE { Limit::Infinite } else { Limit::Finite(amount) };
        let mut network = Network::with_nodes(self.shape.node_count()?);
        for ((tail, head), capacity) in arcs.ends().zip(arcs.capacity.iter()) {
            network.add_edge(tail as usize, head as usize, as_limit(capacity))?;
        }
        let mut start = source;
        if limit != INFINITE {
            start = network.add_node();
            network.add_edge(start, source, as_limit(limit))?;
        }
        network.set_options(self.options.algorithm(crate::Algorithm::Auto));
        let best = network.max_flow(start, sink)?;
        let mut side = best.min_cut().side;
        side.retain(|&node| node < arcs.node_count);
        Ok((best.value(), side))
    }
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount> MinCostMaxFlow<N, E, A> {
    /// The total that goes from the source to the sink.
    pub fn value(&self) -> i128 {
        self.value
    }

    /// The total cost.
    pub fn cost(&self) -> A {
        self.flow.cost()
    }

    /// The flow on each edge, and the potentials that prove it the cheapest of its value.
    pub fn flows(&self) -> &CostFlow<N, E, A> {
        &self.flow
    }

    /// The source's side of a minimum cut, which proves the value. `None` if the limit was reached.
    pub fn source_side(&self) -> Option<&[N]> {
        self.side.as_deref()
    }

    /// Splits the flow into at most E paths whose amounts sum to the value. O(VE) at worst. Flow that only goes
    /// round a cycle is left out; it saves something only if there are negative costs.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    #[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
    pub fn paths(&self) -> Result<Vec<Path<i128, N, E>>, Error<N, E>> {
        let (shape, own) = (&*self.network.shape, &self.network.shape.arcs);
        let mut flows =
            net_flows(&self.flow.flows, own.len(), if shape.names.undirected { own.len() } else { 0 })?;
        // Cycles may pass through the source and the sink, so the paths run between two new nodes.
        let mut arcs = own.clone();
        let (start, end) = (own.node_count as u32, own.node_count as u32 + 1);
        arcs.node_count += 2;
        arcs.add(start, self.source, self.value)?;
        arcs.add(self.sink, end, self.value)?;
        flows.extend([self.value; 2]);
        let mut found = Vec::new();
        decompose(&arcs, flows, start, end, |amount, path| {
            let steps = &path[..path.len() - 1];
            let nodes = steps.iter().map(|&arc| shape.node(arcs.heads[arc as usize])).collect();
            let edges = steps[1..].iter().map(|&arc| shape.edge_of_arc(arc as usize)).collect();
            found.push(Path { amount, nodes, edges });
        })?;
        Ok(found)
    }

    /// The least cost of every amount from 0 to the value, as the corners (amount, cost) of a convex curve that
    /// is straight between them. The cost of 0 is negative if a cycle is.
    ///
    /// It takes this flow back along shortest paths, in O(E log V) for each path, and solves nothing anew.
    ///
    /// # Errors
    ///
    /// [`Error::Overflow`], [`Error::OutOfMemory`], or [`Error::TimedOut`] at the network's deadline.
    pub fn curve(&self) -> Result<Vec<(i128, A)>, Error<N, E>> {
        let CostFlow { flows, potentials, exponent, .. } = &self.flow;
        let costs = self.rounded.as_ref().unwrap_or(&self.network.costs);
        let problem = Problem::new(&self.network.shape.arcs, costs, &Column::default())?;
        let mut meter = Meter::new(self.network.options);
        let slopes =
            paths::slopes(&problem, (flows, potentials), (self.source, self.sink), self.value, &mut meter)?;
        let (mut amount, mut cost) = (self.value, self.cost());
        let mut corners = vec![(amount, cost)];
        for (step, unit_cost) in slopes {
            let saving = A::decode(unit_cost, *exponent).times(step).ok_or(Error::Overflow)?;
            amount -= step;
            cost = cost.minus(saving).ok_or(Error::Overflow)?;
            corners.push((amount, cost));
        }
        corners.reverse();
        // Without negative costs nothing costs nothing, whatever rounding has left over.
        if costs.iter().all(|cost| cost >= 0) {
            corners[0].1 = A::from_bits(0);
        }
        Ok(corners)
    }
}
