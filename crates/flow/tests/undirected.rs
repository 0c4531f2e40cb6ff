//! Global cuts, cut trees and edge ids on every undirected graph type, against brute force.

use std::fmt::Debug;

use fastrand::Rng;
use flow::petgraph::Undirected;
use flow::petgraph::csr::Csr;
use flow::petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use flow::petgraph::graphmap::UnGraphMap;
use flow::petgraph::matrix_graph::UnMatrix;
use flow::petgraph::stable_graph::StableUnGraph;
use flow::petgraph::visit::{EdgeRef, NodeFiltered, Reversed, UndirectedAdaptor};
use flow::{Bipartite, Error, FlowGraph, GeneralGraph, Limit, check, global_min_cut, gomory_hu_tree};

const NODES: usize = 7;
type Edges = [(usize, usize, u32)];

fn capacity(edges: &Edges, side: u32) -> i128 {
    edges
        .iter()
        .filter(|edge| (side >> edge.0 ^ side >> edge.1) & 1 == 1)
        .map(|edge| i128::from(edge.2))
        .sum()
}

fn agrees<G>(graph: G, id: impl Fn(usize) -> G::NodeId, edges: &Edges)
where
    G: FlowGraph<EdgeType = Undirected, EdgeWeight = u32, NodeId: Debug, EdgeId: Debug>,
{
    let mask = |side: &[_]| (0..NODES).filter(|&node| side.contains(&id(node))).map(|node| 1 << node).sum();
    let capacities: Vec<_> = (0..1 << NODES).map(|side| capacity(edges, side)).collect();
    let splits = 1..(1u32 << NODES) - 1;
    let tree = gomory_hu_tree(graph, |edge| *edge.weight()).unwrap();
    for cut in [global_min_cut(graph, |edge| *edge.weight()).unwrap(), tree.global_min_cut()] {
        let (value, side) = cut.unwrap();
        assert_eq!(Some(value), splits.clone().map(|side| capacities[side as usize]).min());
        assert!(splits.contains(&mask(&side)) && capacity(edges, mask(&side)) == value);
    }
    for (from, to) in (0..NODES).flat_map(|from| (0..from).map(move |to| (from, to))) {
        let parts = |side: &u32| side >> from & 1 > side >> to & 1;
        let (value, side) = tree.min_cut(id(from), id(to)).unwrap();
        assert_eq!(Some(value), splits.clone().filter(parts).map(|side| capacities[side as usize]).min());
        assert!(parts(&mask(&side)) && capacity(edges, mask(&side)) == value);
    }

    // Every id that the graph gives out, from either end or from its list, finds that edge's flow.
    let best = flow::max_flow(graph, id(1), id(0), |edge| *edge.weight()).unwrap();
    assert_eq!(best.edges().len(), edges.len());
    let supply = |node| best.value() * (i128::from(node == id(1)) - i128::from(node == id(0)));
    let cheapest = flow::min_cost_flow(graph, supply, |edge| *edge.weight(), |_| 1).unwrap();
    for edge in (0..NODES).flat_map(|node| graph.edges(id(node))).chain(graph.edge_references()) {
        let (from, to) = (edge.source(), edge.target());
        assert_eq!(best.flow(edge.id()), best.flow_between(from, to).map(i128::abs));
        assert_eq!(cheapest.flow(edge.id()), cheapest.flow_between(from, to).map(i128::abs));
    }
}

#[test]
fn every_type_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let pairs = (0..NODES).flat_map(|a| (0..=a).map(move |b| (a, b)));
        let edge = |(a, b)| [Some((a, b, rng.u32(..9))), Some((b, a, rng.u32(..9))), None][rng.usize(..3)];
        let edges: Vec<_> = pairs.filter_map(edge).collect();

        let (mut graph, mut directed) = (UnGraph::<(), u32>::default(), DiGraph::<(), u32>::new());
        let (mut map, mut matrix) = (UnGraphMap::<_, _>::new(), UnMatrix::<(), u32>::with_capacity(NODES));
        let mut csr = Csr::<(), u32, Undirected>::with_nodes(NODES);
        let mut stable = StableUnGraph::<(), u32>::default();
        let hole = stable.add_node(());
        for node in 0..NODES {
            _ = (graph.add_node(()), directed.add_node(()), matrix.add_node(()), stable.add_node(()));
            map.add_node(100 - node);
        }
        let shifted = |node| NodeIndex::new(node + 1);
        for &(a, b, weight) in &edges {
            graph.add_edge(NodeIndex::new(a), NodeIndex::new(b), weight);
            directed.add_edge(NodeIndex::new(a), NodeIndex::new(b), weight);
            map.add_edge(100 - a, 100 - b, weight);
            matrix.add_edge(NodeIndex::new(a), NodeIndex::new(b), weight);
            csr.add_edge(a as u32, b as u32, weight);
            stable.add_edge(hole, shifted(a), 99);
            stable.add_edge(shifted(a), shifted(b), weight);
        }
        let filtered = NodeFiltered::from_fn(&stable, |node| node != hole);
        agrees(&filtered, shifted, &edges);
        agrees(UndirectedAdaptor(&filtered), shifted, &edges);
        stable.remove_node(hole);
        agrees(&stable, shifted, &edges);
        agrees(&graph, NodeIndex::new, &edges);
        agrees(&matrix, NodeIndex::new, &edges);
        agrees(&csr, |node| node as u32, &edges);
        agrees(&map, |node| 100 - node, &edges);
        agrees(Reversed(&map), |node| 100 - node, &edges);
        agrees(UndirectedAdaptor(&graph), NodeIndex::new, &edges);
        agrees(UndirectedAdaptor(&directed), NodeIndex::new, &edges);
        agrees(UndirectedAdaptor(&map), |node| 100 - node, &edges);
    }
}

#[test]
fn a_matching_is_checked_under_either_id() {
    let map = UnGraphMap::<_, ()>::from_edges([("a", "b")]);
    let bipartite = Bipartite::from_graph(&map, |node| node == "a").unwrap();
    let general = GeneralGraph::from_graph(&map).unwrap();
    for id in [("a", "b"), ("b", "a")] {
        assert_eq!(check::matching(&bipartite, [id], ["a"]), Ok(1));
        assert_eq!(check::maximum_matching(&general, [id], []), Ok(1));
    }
    assert!(check::maximum_matching(&general, [("a", "b"), ("b", "a")], []).is_err());
}

#[test]
fn contraction_agrees_with_the_tree_on_clusters() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..400 {
        let (size, clusters) = (rng.u32(1..7), rng.u32(2..5));
        let inside = (0..4 * size * clusters).map(|edge| [edge % clusters; 2]);
        let between = (0..rng.u32(..3 * clusters)).map(|edge| [edge % clusters, (edge + 1) % clusters]);
        let graph = UnGraph::<(), u8>::from_edges(inside.chain(between).map(|ends| {
            let [a, b] = ends.map(|cluster| cluster * size + rng.u32(..size));
            (a, b, rng.u8(1..4))
        }));
        let tree = gomory_hu_tree(&graph, |edge| *edge.weight()).unwrap();
        let (value, side) = global_min_cut(&graph, |edge| *edge.weight()).unwrap().unwrap();
        assert_eq!(value, tree.global_min_cut().unwrap().0);
        let crossing =
            graph.edge_references().filter(|e| side.contains(&e.source()) != side.contains(&e.target()));
        assert_eq!(crossing.map(|edge| i128::from(*edge.weight())).sum::<i128>(), value);
        let tenths = global_min_cut(&graph, |edge| f64::from(*edge.weight()) / 10.0).unwrap().unwrap().0;
        assert!((10.0 * tenths - value as f64).abs() < 1e-9);
    }
}

#[test]
fn a_long_ring_is_cut_twice() {
    let nodes = 30_000;
    let ring = UnGraph::<(), ()>::from_edges((0..nodes).map(|node| (node, (node + 1) % nodes)));
    assert_eq!(global_min_cut(&ring, |_| 1).unwrap().unwrap().0, 2);
}

#[test]
fn global_cuts_of_extreme_capacities() {
    let path = UnGraphMap::<_, _>::from_edges([("a", "b", true), ("b", "c", false)]);
    let with = |other: u128| {
        global_min_cut(&path, |edge| if *edge.2 { Limit::Infinite } else { Limit::Finite(other) })
    };
    assert_eq!(with(1 << 126), Ok(Some((1 << 126, vec!["a", "b"]))));
    assert_eq!(with(u128::MAX), Err(Error::Overflow));
    assert!(matches!(global_min_cut(&path, |_| f64::INFINITY), Err(Error::Unbounded { .. })));
    assert_eq!(global_min_cut(&path, |_| f64::NAN), Err(Error::BadCapacity(("a", "b"))));
    let triangle = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0)]);
    assert_eq!(global_min_cut(&triangle, |_| f64::MAX), Err(Error::Overflow));
    assert_eq!(global_min_cut(&UnGraph::<(), ()>::from_edges([(0, 0)]), |_| 1), Ok(None));
}
