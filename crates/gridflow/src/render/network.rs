//! A network as DIMACS, Graphviz DOT or a linear program. Nodes count from 1 in all three.

use std::io::{self, Write};

use gridflow_reduce::Number;
use gridflow_reduce::flow::{CostNetwork, Edge, Limit, Network};

pub(crate) struct Plain {
    /// One for each node.
    supplies: Vec<i128>,
    edges: Vec<Edge<i128, usize, usize>>,
    /// The source and the sink, if this is a max-flow.
    terminals: Option<[usize; 2]>,
    /// How the problem's value follows from the optimum.
    formula: String,
    /// The decimal places by which a linear program's objective is shifted.
    decimals: u32,
}

impl Plain {
    pub(crate) fn max_flow(network: &Network, source: usize, sink: usize, formula: String) -> Plain {
        Plain {
            supplies: vec![0; network.node_count()],
            edges: network.edges().collect(),
            terminals: Some([source, sink]),
            formula,
            decimals: 0,
        }
    }

    /// For a network whose optimum is the value in units of this decimal place.
    pub(crate) fn with_decimals(mut self, decimals: u32) -> Plain {
        if decimals > 0 {
            self.formula += &format!(" / 1{}", "0".repeat(decimals as usize));
        }
        Plain { decimals, ..self }
    }

    pub(crate) fn min_cost(network: &CostNetwork, formula: String) -> Plain {
        Plain {
            supplies: network.supplies().map(|(_, supply)| supply).collect(),
            edges: network.edges().collect(),
            terminals: None,
            formula,
            decimals: 0,
        }
    }
}

fn finite(capacity: Limit<i128>) -> Option<i128> {
    if let Limit::Finite(capacity) = capacity { Some(capacity) } else { None }
}

pub(crate) fn dimacs(out: &mut dyn Write, plain: &Plain) -> io::Result<()> {
    // Few programs read `inf`, and no bounded optimum needs more on an arc than this.
    let amounts = plain.edges.iter().map(|edge| finite(edge.capacity).unwrap_or(edge.lower));
    let ample =
        amounts.chain(plain.supplies.iter().map(|&supply| supply.max(0))).fold(1, i128::saturating_add);
    writeln!(out, "c {}", plain.formula)?;
    // Some programs refuse a network with no arc, so that gets one with no room.
    let is_bare = plain.edges.is_empty();
    if plain.edges.iter().any(|edge| edge.capacity == Limit::Infinite) {
        writeln!(
            out,
            "c the capacity {ample} stands for no limit; if the optimum depends on it, the problem has none"
        )?;
    }
    writeln!(
        out,
        "p {} {} {}",
        if plain.terminals.is_some() { "max" } else { "min" },
        plain.supplies.len().max(2),
        plain.edges.len().max(1)
    )?;
    if let Some([source, sink]) = plain.terminals {
        writeln!(out, "n {} s\nn {} t", source + 1, sink + 1)?;
    }
    (1..)
        .zip(&plain.supplies)
        .filter(|(_, supply)| **supply != 0)
        .try_for_each(|(node, supply)| writeln!(out, "n {node} {supply}"))?;
    for edge in &plain.edges {
        let (from, to, capacity) = (edge.from + 1, edge.to + 1, finite(edge.capacity).unwrap_or(ample));
        match plain.terminals {
            Some(_) => writeln!(out, "a {from} {to} {capacity}")?,
            None => writeln!(out, "a {from} {to} {} {capacity} {}", edge.lower, edge.cost)?,
        }
    }
    if is_bare {
        writeln!(out, "a 1 2 0{}", if plain.terminals.is_some() { "" } else { " 0 0" })?;
    }
    Ok(())
}

pub(crate) fn dot(out: &mut dyn Write, plain: &Plain) -> io::Result<()> {
    writeln!(
        out,
        "digraph network {{\n  label = \"{}\";\n  rankdir = LR;\n  node [shape = circle];",
        plain.formula
    )?;
    for (node, name) in plain.terminals.iter().flatten().zip(["source", "sink"]) {
        writeln!(out, "  {} [label = \"{name}\", shape = box];", node + 1)?;
    }
    for (node, supply) in (1..).zip(&plain.supplies).filter(|(_, supply)| **supply != 0) {
        writeln!(out, "  {node} [xlabel = \"supply {supply}\"];")?;
    }
    for edge in &plain.edges {
        let lower = if edge.lower > 0 { format!("{}..", edge.lower) } else { String::new() };
        let capacity = finite(edge.capacity).map_or("∞".into(), |capacity| capacity.to_string());
        let cost = if edge.cost != 0 { format!(" at {}", edge.cost) } else { String::new() };
        writeln!(out, "  {} -> {} [label = \"{lower}{capacity}{cost}\"];", edge.from + 1, edge.to + 1)?;
    }
    writeln!(out, "}}")
}

/// `fN` is the flow on arc N, and `total` what goes from the source to the sink.
pub(crate) fn linear_program(out: &mut dyn Write, plain: &Plain) -> io::Result<()> {
    let mut balances = vec![String::new(); plain.supplies.len()];
    for (number, edge) in (1..).zip(&plain.edges).filter(|(_, edge)| edge.from != edge.to) {
        balances[edge.from] += &format!("\n  + f{number}");
        balances[edge.to] += &format!("\n  - f{number}");
    }
    if let Some([source, sink]) = plain.terminals {
        balances[source] += " - total";
        balances[sink] += " + total";
    }
    let costs = plain.edges.iter().map(|edge| Number::new(edge.cost, plain.decimals));
    let amounts =
        plain.edges.iter().filter_map(|edge| finite(edge.capacity)).chain(plain.supplies.iter().copied());
    out.write_all(model::float_note(costs.chain(amounts.map(Number::from))).as_bytes())?;
    match (plain.terminals, plain.decimals) {
        (None, _) => writeln!(out, "Minimize\n value: 0 zero")?,
        (Some(_), 0) => writeln!(out, "Maximize\n value: total")?,
        (Some(_), decimals) => writeln!(out, "Maximize\n value: {} total", Number::new(1, decimals))?,
    }
    for (number, edge) in (1..).zip(&plain.edges) {
        writeln!(out, "  {:+} f{number}", Number::new(edge.cost, plain.decimals))?;
    }
    writeln!(out, "Subject To\n nothing: zero = 0")?;
    for (node, (sum, supply)) in (1..).zip(balances.iter().zip(&plain.supplies)) {
        writeln!(out, " n{node}: zero{sum} = {supply}")?;
    }
    writeln!(out, "Bounds")?;
    for (number, edge) in (1..).zip(&plain.edges) {
        writeln!(
            out,
            " {} <= f{number} <= {}",
            edge.lower,
            finite(edge.capacity).map_or("+inf".into(), |capacity| capacity.to_string())
        )?;
    }
    writeln!(out, "End")
}
