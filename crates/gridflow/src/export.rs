//! The reduced problem, for other programs.

use std::io::Write;

use gridflow_reduce::flow::{Bipartite, CostNetwork, Limit, Network};
use gridflow_reduce::{Optimum, Options};

use crate::error::{Error, Result};
use crate::formats::graph::{Graph, Task};
use crate::instance::{Instance, Subject, locked};
use crate::render::network::{self, Plain};

/// A format of other programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// The network as `p max` or `p min`. Its first line says how the value follows from the optimum.
    Dimacs,
    /// The network for Graphviz.
    Dot,
    /// An integer program in the CPLEX LP format, whose optimum is the value.
    Lp,
}

impl Instance {
    /// Writes the reduced problem.
    ///
    /// # Errors
    ///
    /// If a network is asked of a problem that is no flow, or `out` fails.
    pub fn export(&self, format: ExportFormat, out: &mut dyn Write) -> Result<()> {
        let plain = match &self.subject {
            Subject::Board(problem, _) if format == ExportFormat::Lp => {
                let program = gridflow_reduce::linear_program(problem, &Options::default())?;
                return Ok(out.write_all(program.as_bytes())?);
            }
            Subject::Board(problem, _) => {
                let exported = gridflow_reduce::export(problem).map_err(|error| {
                    Error::from(error).cure("use `--format lp`, which can state any problem")
                })?;
                match exported.optimum {
                    Optimum::MaxFlow(network) => Plain::max_flow(&network, 0, 1, exported.formula),
                    Optimum::MinCost(network) => Plain::min_cost(&network, exported.formula),
                    _ => return Err(Error::unsupported("this form of network")),
                }
            }
            Subject::Program(program) => return program.export(format, out),
            Subject::Graph(graph) => {
                let graph = locked(graph);
                plain_graph(&graph)?.with_decimals(graph.decimals.of_value())
            }
        };
        Ok(match format {
            ExportFormat::Dimacs => network::dimacs(out, &plain),
            ExportFormat::Dot => network::dot(out, &plain),
            ExportFormat::Lp => network::linear_program(out, &plain),
        }?)
    }
}

fn plain_graph(graph: &Graph) -> Result<Plain> {
    Ok(match &graph.task {
        Task::MaxFlow { network, sources, sinks } if let ([source], [sink]) = (&sources[..], &sinks[..]) => {
            Plain::max_flow(network, *source, *sink, "value = flow".into())
        }
        Task::MaxFlow { network, sources, sinks } => {
            let mut joined = network.clone();
            let (source, sink) = (joined.add_node(), joined.add_node());
            for (from, to) in
                sources.iter().map(|&node| (source, node)).chain(sinks.iter().map(|&node| (node, sink)))
            {
                joined.add_edge(from, to, Limit::<i128>::Infinite)?;
            }
            Plain::max_flow(&joined, source, sink, "value = flow".into())
        }
        Task::MinCost(network) => Plain::min_cost(network, "value = cost".into()),
        Task::Matching(graph) => {
            let (source, arcs) = unit_arcs(graph);
            let mut network = Network::with_nodes(source + 2);
            arcs.into_iter().try_for_each(|(from, to, _)| network.add_edge(from, to, 1).map(drop))?;
            Plain::max_flow(&network, source, source + 1, "value = flow".into())
        }
        Task::Assignment(graph, costs) => {
            let ((source, arcs), size) = (unit_arcs(graph), graph.max_matching()?.len() as i128);
            let mut network = CostNetwork::with_nodes(source + 2);
            arcs.into_iter().try_for_each(|(from, to, edge)| {
                network.add_edge(from, to, 1, edge.map_or(0, |edge| costs[edge])).map(drop)
            })?;
            network.set_supply(source, size).and(network.set_supply(source + 1, -size))?;
            Plain::min_cost(&network, "value = cost".into())
        }
    })
}

/// The source, which the sink follows, and the arcs of a matching's network, with the edge behind each.
fn unit_arcs(graph: &Bipartite) -> (usize, Vec<(usize, usize, Option<usize>)>) {
    let (left_count, source) = (graph.counts().0, graph.counts().0 + graph.counts().1);
    let terminal = (0..source)
        .map(|node| if node < left_count { (source, node, None) } else { (node, source + 1, None) });
    (source, graph.edges().map(|pair| (pair.left, pair.right, Some(pair.edge))).chain(terminal).collect())
}
