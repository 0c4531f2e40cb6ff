//! Measures what a call through petgraph costs: `gridflow-bench plain|petgraph|copy PACKED`.
//!
//! It builds the graph, prints `ready`, and then prints a value and the seconds of one call, as the peers'
//! runners do. `plain` solves a ready `Network` or `Bipartite`, `petgraph` solves a `DiGraph`, and `copy`
//! only turns the one into the other.
//!
//! `gridflow-bench segmentation SIDE` times floats, two sources, node capacities and edits on a square picture.

mod segmentation;

use std::error::Error;
use std::time::Instant;

use flow::petgraph::graph::{DiGraph, NodeIndex};
use flow::{Bipartite, Network};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: gridflow-bench plain|petgraph|copy PACKED, or gridflow-bench segmentation SIDE";

/// A max-flow or matching instance, as harness/instances/formats.py packs it.
struct Instance {
    nodes: usize,
    source: usize,
    sink: usize,
    /// The sizes of a matching's two sides; 0 for a network.
    rows: usize,
    columns: usize,
    arcs: Vec<(usize, usize, i64)>,
}

impl Instance {
    fn read(path: &str) -> Outcome<Self> {
        let bytes = std::fs::read(path)?;
        let words: Vec<i64> = bytes.as_chunks().0.iter().map(|&word| i64::from_ne_bytes(word)).collect();
        let (header, body) = words.split_first_chunk::<6>().ok_or("the file has no header")?;
        let [nodes, count, source, sink, rows, columns] = header.map(|word| word as usize);
        if count.checked_mul(3) != Some(body.len()) {
            return Err("the file holds no packed max-flow or matching instance".into());
        }
        let arc = |at: usize| (body[at] as usize, body[count + at] as usize, body[2 * count + at]);
        // A matching is packed as a unit network, whose first and last arcs are those of the terminals.
        let arcs = (rows..count - columns).map(arc).collect();
        Ok(Instance { nodes, source, sink, rows, columns, arcs })
    }

    fn digraph(&self, nodes: usize) -> DiGraph<(), i64> {
        let mut graph = DiGraph::with_capacity(nodes, self.arcs.len());
        for _ in 0..nodes {
            graph.add_node(());
        }
        for &(from, to, capacity) in &self.arcs {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), capacity);
        }
        graph
    }
}

/// Times `call` and prints the value of its result. Dropping the result is not timed.
fn measure<T, E: Error + 'static>(
    call: impl FnOnce() -> Result<T, E>,
    value: impl FnOnce(&T) -> i128,
) -> Outcome {
    println!("ready");
    let start = Instant::now();
    let result = call()?;
    let seconds = start.elapsed().as_secs_f64();
    println!("{} {seconds}", value(&result));
    Ok(())
}

fn matching(instance: &Instance, route: &str) -> Outcome {
    let &Instance { rows, columns, .. } = instance;
    if route == "plain" {
        let edges = instance.arcs.iter().map(|&(row, column, _)| (row, column - rows));
        let graph = Bipartite::from_edges(rows, columns, edges)?;
        return measure(|| graph.max_matching(), |pairs| pairs.len() as i128);
    }
    let graph = instance.digraph(rows + columns);
    let is_left = |node: NodeIndex| node.index() < rows;
    match route {
        "petgraph" => measure(|| flow::bipartite_matching(&graph, is_left), |pairs| pairs.len() as i128),
        "copy" => measure(|| Bipartite::from_graph(&graph, is_left), |copy| copy.counts().2 as i128),
        _ => Err(USAGE.into()),
    }
}

fn max_flow(instance: &Instance, route: &str) -> Outcome {
    if route == "plain" {
        let mut network = Network::with_nodes(instance.nodes);
        for &(from, to, capacity) in &instance.arcs {
            network.add_edge(from, to, capacity)?;
        }
        return measure(|| network.max_flow(instance.source, instance.sink), |best| best.value());
    }
    let graph = instance.digraph(instance.nodes);
    let [source, sink] = [instance.source, instance.sink].map(NodeIndex::new);
    match route {
        "petgraph" => {
            measure(|| flow::max_flow(&graph, source, sink, |edge| *edge.weight()), |best| best.value())
        }
        "copy" => {
            measure(|| Network::from_graph(&graph, |edge| *edge.weight()), |copy| copy.edges().len() as i128)
        }
        _ => Err(USAGE.into()),
    }
}

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [route, operand] = arguments.as_slice() else {
        return Err(USAGE.into());
    };
    if route == "segmentation" {
        return segmentation::run(operand.parse()?);
    }
    let instance = Instance::read(operand)?;
    if instance.rows > 0 { matching(&instance, route) } else { max_flow(&instance, route) }
}
