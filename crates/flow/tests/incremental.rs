//! Long runs of edits against fresh solves.

use std::time::Instant;

use fastrand::Rng;
use flow::petgraph::graph::{EdgeIndex, UnGraph};
use flow::{Capacity, Error, Limit, Network, Options, check};

/// Most edges are at a terminal or inside, but any may occur.
fn random_ends(rng: &mut Rng, nodes: usize) -> (usize, usize) {
    let (from, to) = (rng.usize(..nodes), rng.usize(..nodes));
    [(0, to), (from, 1), (from, to), (from, to), (from, to)][rng.usize(..5)]
}

fn follows_fresh_solves<C: Capacity>(seed: u64, capacity: impl Fn(&mut Rng) -> C) {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..60 {
        let nodes = rng.usize(2..30);
        let mut network = Network::with_nodes(nodes);
        for _ in 0..rng.usize(1..4 * nodes) {
            let (from, to) = random_ends(&mut rng, nodes);
            network.add_edge(from, to, capacity(&mut rng)).unwrap();
        }
        let mut solver = network.incremental(0, 1).unwrap();
        for _ in 0..80 {
            for _ in 0..rng.usize(..5) {
                if rng.usize(..12) == 0 {
                    let (from, to) = random_ends(&mut rng, nodes);
                    solver.add_edge(from, to, capacity(&mut rng)).unwrap();
                } else {
                    let edge = rng.usize(..solver.network().edges().len());
                    solver.set_capacity(edge, capacity(&mut rng)).unwrap();
                }
                assert_eq!(solver.is_on_source_side(0), None);
            }
            let fresh = solver.flow();
            assert_eq!(solver.solve(), fresh.as_ref().map(|best| best.value()).map_err(Error::clone));
            let Ok(fresh) = fresh else { continue };
            let side: Vec<_> = (0..nodes).filter(|&node| solver.is_on_source_side(node).unwrap()).collect();
            assert_eq!(side, fresh.min_cut().side);
            let flows = fresh.edges().map(|edge| (edge.edge, edge.from, edge.amount));
            check::max_flow(solver.network(), &[0], &[1], flows, &side, &[]).unwrap();
        }
    }
}

#[test]
fn whole_capacities_rise_and_fall_to_and_from_infinity() {
    follows_fresh_solves(
        1,
        |rng| if rng.u8(..9) == 0 { Limit::Infinite } else { Limit::Finite(rng.u8(..9)) },
    );
    follows_fresh_solves(2, |rng| rng.u32(..1000));
}

#[test]
fn huge_capacities_stay_exact() {
    follows_fresh_solves(3, |rng| rng.u128(..9) << [0, 0, 0, 60, 92, 110][rng.usize(..6)]);
}

#[test]
fn floats_of_changing_sizes_stay_exact() {
    let sizes = [0.125, 0.125, 1.0, 1e-6, 4096.0, f64::INFINITY];
    follows_fresh_solves(4, |rng| f64::from((f64::from(rng.u8(1..9)) * sizes[rng.usize(..6)]) as f32));
    follows_fresh_solves(5, |rng| f64::from(rng.u8(..4)) * 0.1);
}

#[test]
fn an_undirected_edge_changes_both_ways() {
    let graph = UnGraph::<(), u32>::from_edges([(0, 2, 9), (3, 2, 1), (3, 1, 9)]);
    let network = Network::from_graph(&graph, |edge| *edge.weight()).unwrap();
    let mut solver = network.incremental(0.into(), 1.into()).unwrap();
    for capacity in [1, 5, 12, 2, 0] {
        solver.set_capacity(EdgeIndex::new(1), capacity).unwrap();
        assert_eq!(solver.solve(), Ok(capacity.min(9)));
    }
}

#[test]
fn bounds_hold_and_bad_edits_change_nothing() {
    let mut network = Network::with_nodes(3);
    let (first, second) = (network.add_edge(0, 1, 9).unwrap(), network.add_edge(1, 2, 3).unwrap());
    network.set_lower_bound(first, 2).unwrap();
    network.set_node_capacity(1, 6).unwrap();
    assert_eq!(network.incremental(0, 0).unwrap_err(), Error::SourceIsSink(0));
    let mut solver = network.incremental(0, 2).unwrap();
    assert_eq!(solver.set_capacity(first, 1), Err(Error::BadLowerBound(first)));
    assert_eq!(solver.set_capacity(second, -1), Err(Error::BadCapacity(second)));
    assert_eq!(solver.set_capacity(2, 1), Err(Error::UnknownEdge(2)));
    assert_eq!(solver.solve(), Ok(3));
    solver.set_capacity(second, 1).unwrap();
    assert!(matches!(solver.solve(), Err(Error::Infeasible { .. })));
    solver.set_capacity(second, 8).unwrap();
    assert_eq!((solver.solve(), solver.is_on_source_side(3)), (Ok(6), None));
}

#[test]
fn a_small_edit_ends_before_the_first_look_at_the_clock() {
    let nodes = 25_000;
    let mut network = Network::with_nodes(nodes);
    for node in 2..nodes {
        for (from, to) in [(0, node), (node, 1), (node, node.max(3) - 1)] {
            network.add_edge(from, to, 2).unwrap();
        }
    }
    let mut solver = network.incremental(0, 1).unwrap();
    let value = solver.solve().unwrap();
    solver.set_options(Options::default().deadline(Instant::now()));
    assert_eq!(solver.network().incremental(0, 1).unwrap().solve(), Err(Error::TimedOut));
    solver.set_capacity(300, 0).unwrap();
    assert_eq!(solver.solve(), Ok(value - 2));
}
