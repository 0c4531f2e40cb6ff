//! petgraph's view of a segment graph. Nodes and edges are plain numbers.

use std::ops::Range;

use petgraph::visit::{
    Data, EdgeCount, EdgeRef, GraphBase, GraphProp, IntoEdgeReferences, IntoEdges, IntoNeighbors,
    IntoNeighborsDirected, IntoNodeIdentifiers, IntoNodeReferences, NodeCompactIndexable, NodeCount,
    NodeIndexable, Visitable,
};
use petgraph::{Direction, Undirected};

use crate::SegmentGraph;

/// An edge of a [`SegmentGraph`], read through petgraph's `EdgeRef`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SegmentEdge {
    id: usize,
    source: usize,
    target: usize,
}

impl EdgeRef for SegmentEdge {
    type NodeId = usize;
    type EdgeId = usize;
    type Weight = ();

    fn source(&self) -> usize {
        self.source
    }

    fn target(&self) -> usize {
        self.target
    }

    fn weight(&self) -> &() {
        &()
    }

    fn id(&self) -> usize {
        self.id
    }
}

impl SegmentGraph {
    fn edges_of_left(&self, left: usize) -> impl Iterator<Item = SegmentEdge> + '_ {
        let ids = self.offsets[left] as usize..self.offsets[left + 1] as usize;
        ids.map(move |id| SegmentEdge {
            id,
            source: left,
            target: self.offsets.len() - 1 + self.targets[id] as usize,
        })
    }

    fn edges_of_right(&self, node: usize) -> impl Iterator<Item = SegmentEdge> + '_ {
        let by_right = self.by_right.get_or_init(|| {
            let edges = self
                .edge_references()
                .map(|edge| [edge.target, edge.id, edge.source].map(|number| number as u32));
            let mut edges: Vec<_> = edges.collect();
            edges.sort_unstable();
            edges
        });
        let from = by_right.partition_point(|edge| (edge[0] as usize) < node);
        let own = by_right[from..].iter().take_while(move |edge| edge[0] as usize == node);
        own.map(move |&[_, id, left]| SegmentEdge { id: id as usize, source: node, target: left as usize })
    }
}

impl GraphBase for SegmentGraph {
    type NodeId = usize;
    type EdgeId = usize;
}

impl Data for SegmentGraph {
    type NodeWeight = ();
    type EdgeWeight = ();
}

impl GraphProp for SegmentGraph {
    type EdgeType = Undirected;
}

impl NodeCount for SegmentGraph {
    fn node_count(&self) -> usize {
        let (left, right) = self.legend().counts();
        left + right
    }
}

impl EdgeCount for SegmentGraph {
    fn edge_count(&self) -> usize {
        self.targets.len()
    }
}

impl NodeIndexable for SegmentGraph {
    fn node_bound(&self) -> usize {
        self.node_count()
    }

    fn to_index(&self, node: usize) -> usize {
        node
    }

    fn from_index(&self, index: usize) -> usize {
        index
    }
}

impl NodeCompactIndexable for SegmentGraph {}

impl Visitable for SegmentGraph {
    type Map = <petgraph::Graph<(), ()> as Visitable>::Map;

    fn visit_map(&self) -> Self::Map {
        Self::Map::with_capacity(self.node_count())
    }

    fn reset_map(&self, map: &mut Self::Map) {
        map.clear();
        map.grow(self.node_count());
    }
}

impl IntoNodeIdentifiers for &SegmentGraph {
    type NodeIdentifiers = Range<usize>;

    fn node_identifiers(self) -> Range<usize> {
        0..self.node_count()
    }
}

impl<'a> IntoNeighbors for &'a SegmentGraph {
    type Neighbors = Box<dyn Iterator<Item = usize> + 'a>;

    fn neighbors(self, node: usize) -> Self::Neighbors {
        Box::new(self.edges(node).map(|edge| edge.target))
    }
}

impl<'a> IntoEdgeReferences for &'a SegmentGraph {
    type EdgeRef = SegmentEdge;
    type EdgeReferences = Box<dyn Iterator<Item = SegmentEdge> + 'a>;

    fn edge_references(self) -> Self::EdgeReferences {
        Box::new((0..self.offsets.len() - 1).flat_map(|left| self.edges_of_left(left)))
    }
}

impl<'a> IntoEdges for &'a SegmentGraph {
    type Edges = Box<dyn Iterator<Item = SegmentEdge> + 'a>;

    fn edges(self, node: usize) -> Self::Edges {
        if node < self.offsets.len() - 1 {
            Box::new(self.edges_of_left(node))
        } else {
            Box::new(self.edges_of_right(node))
        }
    }
}

impl IntoNeighborsDirected for &SegmentGraph {
    type NeighborsDirected = Self::Neighbors;

    fn neighbors_directed(self, node: usize, _: Direction) -> Self::Neighbors {
        self.neighbors(node)
    }
}

impl IntoNodeReferences for &SegmentGraph {
    type NodeRef = (usize, ());
    type NodeReferences = std::iter::Map<Range<usize>, fn(usize) -> (usize, ())>;

    fn node_references(self) -> Self::NodeReferences {
        self.node_identifiers().map(|node| (node, ()))
    }
}
