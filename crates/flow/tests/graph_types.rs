//! Every petgraph type gives the answer that brute force finds on the plain list of edges.

use std::fmt::Debug;

use fastrand::Rng;
use flow::petgraph::csr::Csr;
use flow::petgraph::graph::{Graph, NodeIndex};
use flow::petgraph::graphmap::GraphMap;
use flow::petgraph::matrix_graph::MatrixGraph;
use flow::petgraph::stable_graph::StableGraph;
use flow::petgraph::visit::{EdgeFiltered, EdgeRef, NodeFiltered, Reversed, UndirectedAdaptor};
use flow::petgraph::{Directed, EdgeType, Undirected, adj};
use flow::{Algorithm, Bipartite, Error, FlowGraph, Network, Options, check};

const NODES: usize = 7;
type Edges = [(usize, usize, u32)];

/// Edges join an even node to an odd one, so that the same graph serves for matching.
fn random_edges(rng: &mut Rng) -> Vec<(usize, usize, u32)> {
    let pairs = (0..NODES).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|(a, b)| (a + b) % 2 == 1);
    let edge = |(a, b)| [Some((a, b, rng.u32(..9))), Some((b, a, rng.u32(..9))), None][rng.usize(..3)];
    pairs.filter_map(edge).collect()
}

fn least_cut(edges: &Edges, directed: bool) -> i128 {
    let crosses = |side: u32, a: usize, b: usize| side >> a & 1 > side >> b & 1;
    let capacity = |side| {
        edges
            .iter()
            .filter(|e| crosses(side, e.0, e.1) || !directed && crosses(side, e.1, e.0))
            .map(|e| e.2)
            .sum::<u32>()
    };
    (0..1 << NODES).filter(|side| side & 3 == 1).map(capacity).min().unwrap().into()
}

fn least_cover(edges: &Edges) -> usize {
    let covers =
        (0u32..1 << NODES).filter(|cover| edges.iter().all(|e| (cover >> e.0 | cover >> e.1) & 1 == 1));
    covers.map(u32::count_ones).min().unwrap() as usize
}

fn agrees<G>(graph: G, id: impl Fn(usize) -> G::NodeId, edges: &Edges)
where
    G: FlowGraph<EdgeWeight = u32, NodeId: Debug, EdgeId: Debug>,
{
    let expected = least_cut(edges, graph.is_directed());
    assert_eq!(flow::max_flow(graph, id(0), id(1), |edge| *edge.weight()).unwrap().value(), expected);
    let mut network = Network::from_graph(graph, |edge| *edge.weight()).unwrap();
    for engine in [Algorithm::Dinic, Algorithm::PushRelabel, Algorithm::SearchTrees] {
        network.set_options(Options::default().algorithm(engine));
        let best = network.max_flow(id(0), id(1)).unwrap();
        assert_eq!(best.edges().len(), edges.len());
        assert!(best.edges().all(|edge| best.flow(edge.edge) == Some(edge.amount)));
        assert_eq!(
            (0..NODES).map(|node| best.flow_between(id(0), id(node)).unwrap()).sum::<i128>(),
            expected
        );
        assert_eq!(best.paths().unwrap().iter().map(|path| path.amount).sum::<i128>(), expected);
        let flows = best.edges().map(|edge| (edge.edge, edge.from, edge.amount));
        assert_eq!(
            check::max_flow(&network, &[id(0)], &[id(1)], flows, &best.min_cut().side, &[]),
            Ok(expected)
        );
    }

    let is_left = |node| (0..NODES).step_by(2).any(|even| id(even) == node);
    assert_eq!(flow::bipartite_matching(graph, is_left).unwrap().len(), least_cover(edges));
    let mut bipartite = Bipartite::from_graph(graph, is_left).unwrap();
    for engine in [Algorithm::Dinic, Algorithm::PushRelabel, Algorithm::Hungarian] {
        bipartite.set_options(Options::default().algorithm(engine));
        let best = bipartite.max_matching().unwrap();
        assert!(best.pairs().all(|pair| is_left(pair.left) && best.mate(pair.right) == Some(pair.left)));
        assert_eq!(
            check::matching(&bipartite, best.pairs().map(|pair| pair.edge), best.cover()),
            Ok(least_cover(edges))
        );
    }

    let supply = |node| i128::from(i8::from(node == id(0)) - i8::from(node == id(1)));
    let send =
        |amount: i128| flow::min_cost_flow(graph, |node| supply(node) * amount, |edge| *edge.weight(), |_| 1);
    assert!(send(expected).unwrap().cost() >= expected);
    assert!(matches!(send(expected + 1), Err(Error::Infeasible { .. })));
    let cheapest = flow::min_cost_max_flow(graph, id(0), id(1), |edge| *edge.weight(), |_| 0.5f32).unwrap();
    assert_eq!((cheapest.value(), 2.0 * cheapest.cost()), (expected, send(expected).unwrap().cost() as f64));
    assert_eq!(cheapest.paths().unwrap().iter().map(|path| path.amount).sum::<i128>(), expected);
    assert_eq!(cheapest.curve().unwrap()[0], (0, 0.0));

    let pairs = flow::maximum_matching(graph).unwrap();
    let general = flow::GeneralGraph::from_graph(graph).unwrap();
    let checked = check::maximum_matching(&general, pairs.pairs().map(|pair| pair.edge), pairs.barrier());
    assert_eq!(checked, Ok(least_cover(edges)));
    assert!(matches!(flow::bipartition(graph), Ok(flow::Bipartition::Sides { .. })));
    let heaviest = flow::heaviest_matching(graph, is_left, |_| 0.5f32).unwrap();
    assert_eq!(heaviest.total(), least_cover(edges) as f64 / 2.0);
}

fn all_types<Ty: EdgeType>(edges: &Edges) {
    let mut graph = Graph::<(), u32, Ty>::default();
    let mut map = GraphMap::<usize, u32, Ty>::new();
    let mut csr = Csr::<(), u32, Ty>::with_nodes(NODES);
    // These two get a removed node at every even index, and a removed edge beside every edge.
    let mut stable = StableGraph::<(), u32, Ty>::default();
    let mut matrix = MatrixGraph::<(), u32, std::hash::RandomState, Ty>::with_capacity(2 * NODES);
    for node in 0..NODES {
        graph.add_node(());
        map.add_node(100 - node);
        (0..2).for_each(|_| _ = (stable.add_node(()), matrix.add_node(())));
    }
    for &(a, b, weight) in edges {
        graph.add_edge(NodeIndex::new(a), NodeIndex::new(b), weight);
        map.add_edge(100 - a, 100 - b, weight);
        csr.add_edge(a as u32, b as u32, weight);
        stable.add_edge(NodeIndex::new(2 * a), NodeIndex::new(2 * b + 1), 99);
        stable.add_edge(NodeIndex::new(2 * a + 1), NodeIndex::new(2 * b + 1), weight);
        matrix.add_edge(NodeIndex::new(2 * a), NodeIndex::new(2 * b + 1), 99);
        matrix.add_edge(NodeIndex::new(2 * a + 1), NodeIndex::new(2 * b + 1), weight);
    }
    let odd = |node: usize| NodeIndex::new(2 * node + 1);
    agrees(&NodeFiltered::from_fn(&stable, |node| node.index() % 2 == 1), odd, edges);
    agrees(&EdgeFiltered::from_fn(&stable, |edge| *edge.weight() != 99), odd, edges);
    for node in 0..NODES {
        stable.remove_node(NodeIndex::new(2 * node));
        matrix.remove_node(NodeIndex::new(2 * node));
    }
    agrees(&graph, NodeIndex::new, edges);
    agrees(&map, |node| 100 - node, edges);
    agrees(&csr, |node| node as u32, edges);
    agrees(&stable, odd, edges);
    agrees(&matrix, |node| NodeIndex::new(2 * node + 1), edges);
    let turned: Vec<_> = edges.iter().map(|&(a, b, weight)| (b, a, weight)).collect();
    agrees(Reversed(&graph), NodeIndex::new, &turned);
    agrees(Reversed(&map), |node| 100 - node, &turned);
    agrees(UndirectedAdaptor(&graph), NodeIndex::new, edges);
    agrees(UndirectedAdaptor(&map), |node| 100 - node, edges);
}

#[test]
fn every_type_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..150 {
        let edges = random_edges(&mut rng);
        all_types::<Directed>(&edges);
        all_types::<Undirected>(&edges);
        let mut list = adj::List::<u32>::new();
        (0..NODES).for_each(|_| _ = list.add_node());
        edges.iter().for_each(|&(a, b, weight)| _ = list.add_edge(a as u32, b as u32, weight));
        agrees(&list, |node| node as u32, &edges);
    }
}

#[test]
fn an_undirected_path_carries_its_capacity_once() {
    all_types::<Undirected>(&[(0, 3, 3), (2, 3, 3), (1, 2, 3)]);
    let graph = Graph::<(), u32, Undirected>::from_edges([(0, 1, 3), (1, 0, 4), (1, 1, 5)]);
    assert_eq!(flow::max_flow(&graph, 0.into(), 1.into(), |edge| *edge.weight()).unwrap().value(), 7);
}

#[test]
fn an_undirected_edge_answers_to_both_its_ids() {
    let map = GraphMap::<_, u32, Undirected>::from_edges([
        ("s", "m", 5),
        ("m", "a", 3),
        ("a", "t", 4),
        ("s", "t", 1),
    ]);
    let best = flow::max_flow(&map, "s", "t", |edge| *edge.2).unwrap();
    let cheapest = flow::min_cost_max_flow(&map, "s", "t", |edge| *edge.2, |_| 1).unwrap();
    for (a, b, &capacity) in map.all_edges() {
        for id in [(a, b), (b, a)] {
            assert_eq!([best.flow(id), cheapest.flows().flow(id)], [Some(capacity.min(3).into()); 2]);
        }
    }
    assert_eq!(best.flow(("s", "a")), None);
}

#[test]
fn errors_speak_the_graphs_ids() {
    let map = GraphMap::<_, i32, Directed>::from_edges([("s", "t", 1), ("t", "u", -1)]);
    assert_eq!(flow::max_flow(&map, "s", "t", |edge| *edge.2).unwrap_err(), Error::BadCapacity(("t", "u")));
    assert_eq!(flow::max_flow(&map, "s", "x", |_| 1).unwrap_err(), Error::UnknownNode("x"));
    assert_eq!(flow::bipartite_matching(&map, |node| node == "s").unwrap_err(), Error::SameSide(("t", "u")));

    let mut stable = StableGraph::<(), u32, Undirected>::from_edges([(0, 1, 1), (1, 2, 1)]);
    stable.remove_node(0.into());
    assert_eq!(flow::max_flow(&stable, 0.into(), 2.into(), |_| 1).unwrap_err(), Error::UnknownNode(0.into()));
    assert_eq!(flow::min_cost_flow(&stable, |_| 0, |_| 1, |_| -1).unwrap_err(), Error::Undirected(1.into()));
}
