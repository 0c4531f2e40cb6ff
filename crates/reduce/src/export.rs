//! The reduced network of a problem, for other programs.

use flow::{Bipartite, CostNetwork, Network};

use crate::plan::{Meaning, Plan, SINK, SOURCE, Task, UNLIMITED, reduction_of};
use crate::{Error, Number, Problem};

/// A network and the optimum that is sought on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Optimum {
    /// The greatest flow from node 0 to node 1. No edge has a lower bound.
    MaxFlow(Network),
    /// The least cost of a circulation.
    MinCost(CostNetwork),
}

/// A problem as a flow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The network.
    pub optimum: Optimum,
    /// How the problem's value follows from the optimum, such as `value = 12 - flow`.
    pub formula: String,
}

/// Reduces a problem without solving it.
///
/// # Errors
///
/// [`Error::Inapplicable`] if it is no flow problem, or is plainly infeasible.
pub fn export(problem: &Problem) -> Result<Export, Error> {
    let (task, mut meaning) = match reduction_of(problem.rules.kind).plan(problem, false)? {
        Plan::Flow(task, meaning) => (task, meaning),
        Plan::Settled(_) => {
            return Err(Error::Inapplicable(
                "there is no network, because the fixed cells break the rules".into(),
            ));
        }
        Plan::Search(why) => return Err(Error::Inapplicable(format!("there is no network, because {why}"))),
    };
    let (optimum, negated) = match task {
        Task::Matching(graph, _) => (Optimum::MaxFlow(unit_network(&graph)?), false),
        Task::Heaviest(graph, weights, _) => {
            let network = unit_network(&graph)?;
            let cost = |edge: usize| weights.get(edge).map_or(0, |weight| -weight);
            (Optimum::MinCost(circulation(&network, cost, 0)?), true)
        }
        Task::MaxFlow(network, _) if network.edges().all(|edge| edge.lower == 0) => {
            (Optimum::MaxFlow(network), false)
        }
        Task::MaxFlow(network, _) => (Optimum::MinCost(circulation(&network, |_| 0, -1)?), true),
        Task::MinFlow(network, _) => (Optimum::MinCost(circulation(&network, |_| 0, 1)?), false),
        Task::MinCost(network, _) => (Optimum::MinCost(network), false),
    };
    if negated {
        meaning.factor = -meaning.factor;
    }
    let formula =
        formula(problem, meaning, if matches!(optimum, Optimum::MaxFlow(_)) { "flow" } else { "cost" });
    Ok(Export { optimum, formula })
}

/// The edges keep their ids.
fn unit_network(graph: &Bipartite) -> Result<Network, Error> {
    let (left_count, right_count, _) = graph.counts();
    let mut network = Network::with_nodes(2 + left_count + right_count);
    let mut pairs = crate::memory::collected(graph.edges())?;
    pairs.sort_by_key(|pair| pair.edge);
    for pair in pairs {
        network.add_edge(2 + pair.left, 2 + pair.right, 1)?;
    }
    for node in 2..network.node_count() {
        if node < 2 + left_count {
            network.add_edge(SOURCE, node, 1)?
        } else {
            network.add_edge(node, SINK, 1)?
        };
    }
    Ok(network)
}

/// Closes a network with an arc from its sink back to its source.
fn circulation(
    network: &Network,
    cost: impl Fn(usize) -> i128,
    return_cost: i128,
) -> Result<CostNetwork, Error> {
    let mut closed = CostNetwork::with_nodes(network.node_count());
    for edge in network.edges() {
        let copy = closed.add_edge(edge.from, edge.to, edge.capacity, cost(edge.id))?;
        closed.set_lower_bound(copy, edge.lower)?;
    }
    closed.add_edge(SINK, SOURCE, UNLIMITED, return_cost)?;
    Ok(closed)
}

fn formula(problem: &Problem, meaning: Meaning, optimum: &str) -> String {
    let mut terms = String::new();
    for (amount, name) in [(meaning.offset, ""), (meaning.factor, optimum), (meaning.bonus, "chosen")] {
        let size = problem.number(amount.abs());
        let term = match name {
            _ if amount == 0 => continue,
            "" => size.to_string(),
            _ if size == Number::from(1) => name.to_owned(),
            _ => format!("{size} * {name}"),
        };
        let sign = [["", "-"], [" + ", " - "]][usize::from(!terms.is_empty())][usize::from(amount < 0)];
        terms += &format!("{sign}{term}");
    }
    format!("value = {}", if terms.is_empty() { "0" } else { &terms })
}
