//! Small graph routines.

use flow::petgraph::algo::kosaraju_scc;
use flow::petgraph::graph::DiGraph;
use flow::petgraph::visit::EdgeRef;

use crate::Error;
use base::memory::{NONE, collected, filled, push};

/// Arcs that each carry a label.
pub(super) struct Digraph(DiGraph<(), u32>);

impl Digraph {
    pub(super) fn with_nodes(count: usize) -> Digraph {
        let mut graph = DiGraph::with_capacity(count, 0);
        for _ in 0..count {
            graph.add_node(());
        }
        Digraph(graph)
    }

    pub(super) fn add(&mut self, from: usize, to: usize, label: usize) {
        self.0.add_edge((from as u32).into(), (to as u32).into(), label as u32);
    }

    /// The strongly connected component of each node.
    pub(super) fn components(&self) -> Result<Vec<u32>, Error> {
        let mut component = filled(self.0.node_count(), 0)?;
        for (number, members) in (0..).zip(kosaraju_scc(&self.0)) {
            for node in members {
                component[node.index()] = number;
            }
        }
        Ok(component)
    }

    /// A breadth-first tree over the arcs whose labels are `usable`.
    pub(super) fn tree(&self, root: usize, usable: impl Fn(usize) -> bool) -> Result<Tree, Error> {
        let mut steps = filled(self.0.node_count(), [NONE; 2])?;
        steps[root] = [root as u32, NONE];
        let mut queue = vec![root as u32];
        let mut next = 0;
        while let Some(&node) = queue.get(next) {
            next += 1;
            for edge in self.0.edges(node.into()) {
                let head = edge.target().index();
                if steps[head][0] == NONE && usable(*edge.weight() as usize) {
                    steps[head] = [node, *edge.weight()];
                    push(&mut queue, head as u32)?;
                }
            }
        }
        Ok(Tree { steps })
    }
}

pub(super) struct Tree {
    /// For each node that was reached, its parent and the label of the arc from there.
    steps: Vec<[u32; 2]>,
}

impl Tree {
    pub(super) fn reaches(&self, node: usize) -> bool {
        self.steps[node][0] != NONE
    }

    /// The labels on the way from a node that was reached back to the root.
    pub(super) fn way_back(&self, mut node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::from_fn(move || {
            let [parent, label] = self.steps[node];
            node = parent as usize;
            (label != NONE).then_some(label as usize)
        })
    }
}

/// Union-find.
pub(crate) struct Partition {
    parents: Vec<u32>,
}

impl Partition {
    pub(crate) fn new(count: usize) -> Result<Partition, Error> {
        Ok(Partition { parents: collected(0..count as u32)? })
    }

    /// The least member of an item's part.
    pub(crate) fn least(&mut self, mut item: u32) -> u32 {
        while self.parents[item as usize] != item {
            self.parents[item as usize] = self.parents[self.parents[item as usize] as usize];
            item = self.parents[item as usize];
        }
        item
    }

    pub(crate) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.least(a), self.least(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}

/// For each undirected edge, whether it lies on no cycle (Tarjan, 1974).
pub(super) fn bridges(count: usize, edges: &[[u32; 2]]) -> Result<Vec<bool>, Error> {
    let mut graph = Digraph::with_nodes(count);
    for (edge, &[a, b]) in edges.iter().enumerate() {
        graph.add(a as usize, b as usize, edge);
        graph.add(b as usize, a as usize, edge);
    }
    let mut is_bridge = filled(edges.len(), false)?;
    let mut order = filled(count, NONE)?;
    // The earliest node that a node's subtree reaches, but for the edge that led to it.
    let mut earliest = filled(count, NONE)?;
    let mut clock = 0;
    for root in 0..count {
        let mut stack = Vec::new();
        let mut entering = Some((root, NONE)).filter(|_| order[root] == NONE);
        loop {
            if let Some((node, edge)) = entering.take() {
                order[node] = clock;
                earliest[node] = clock;
                clock += 1;
                push(&mut stack, (node, edge, graph.0.edges((node as u32).into())))?;
            }
            let Some((node, came_by, onward)) = stack.last_mut() else { break };
            let (node, came_by) = (*node, *came_by);
            match onward.next().map(|edge| (edge.target().index(), *edge.weight())) {
                Some((_, edge)) if edge == came_by => {}
                Some((next, edge)) if order[next] == NONE => entering = Some((next, edge)),
                Some((next, _)) => earliest[node] = earliest[node].min(order[next]),
                None => {
                    stack.pop();
                    if let Some(&(parent, ..)) = stack.last() {
                        is_bridge[came_by as usize] = earliest[node] > order[parent];
                        earliest[parent] = earliest[parent].min(earliest[node]);
                    }
                }
            }
        }
    }
    Ok(is_bridge)
}
