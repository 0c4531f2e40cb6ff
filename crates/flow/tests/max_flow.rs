//! Max-flow against brute force and its certificates, and the inputs that trip flow libraries.

use fastrand::Rng;
use flow::{Algorithm, Capacity, Error, Flow, Limit, Network, Options, check};

const ENGINES: [Algorithm; 4] =
    [Algorithm::Auto, Algorithm::Dinic, Algorithm::PushRelabel, Algorithm::SearchTrees];
const S: usize = 0;
const T: usize = 1;
const A: usize = 2;
const B: usize = 3;

fn network<C: Capacity>(nodes: usize, arcs: &[(usize, usize, C)]) -> Network<C::Amount> {
    let mut network = Network::with_nodes(nodes);
    for &(from, to, capacity) in arcs {
        network.add_edge(from, to, capacity).unwrap();
    }
    network
}

fn listed<X: flow::Amount>(flow: &Flow<X>) -> Vec<(usize, usize, X)> {
    flow.edges().map(|edge| (edge.edge, edge.from, edge.amount)).collect()
}

/// The result of each engine, with both cuts checked.
fn proved<X: flow::Amount>(network: &Network<X>) -> Vec<Flow<X>> {
    let solve = |engine| {
        let mut network = network.clone();
        network.set_options(Options::default().algorithm(engine));
        let best = network.max_flow(S, T).unwrap();
        for cut in [best.min_cut(), best.largest_min_cut().unwrap()] {
            check::max_flow(&network, &[S], &[T], listed(&best), &cut.side, &cut.nodes).unwrap();
        }
        best
    };
    ENGINES.map(solve).into()
}

#[test]
fn every_engine_finds_the_least_cut_and_its_extremes() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3000 {
        let nodes = rng.usize(2..8);
        let arcs: Vec<_> =
            (0..rng.usize(..25)).map(|_| (rng.usize(..nodes), rng.usize(..nodes), rng.u8(..5))).collect();
        let capacity = |side: u32| -> i128 {
            arcs.iter()
                .filter(|arc| side >> arc.0 & 1 == 1 && side >> arc.1 & 1 == 0)
                .map(|arc| i128::from(arc.2))
                .sum()
        };
        let sides = || (0..1u32 << nodes).filter(|side| side & 3 == 1);
        let least = sides().map(capacity).min().unwrap();
        let minimal = || sides().filter(|&side| capacity(side) == least);
        let mask = |side: Vec<usize>| side.iter().map(|node| 1 << node).sum::<u32>();

        for best in proved(&network(nodes, &arcs)) {
            assert_eq!(best.value(), least);
            assert_eq!(
                best.min_cut().edges.iter().map(|&edge| i128::from(arcs[edge].2)).sum::<i128>(),
                least
            );
            assert_eq!(mask(best.min_cut().side), minimal().fold(!0, |a, b| a & b));
            assert_eq!(mask(best.largest_min_cut().unwrap().side), minimal().fold(0, |a, b| a | b));

            let mut unexplained: Vec<i128> = best.edges().map(|edge| edge.amount).collect();
            let paths = best.paths().unwrap();
            assert_eq!(paths.iter().map(|path| path.amount).sum::<i128>(), least);
            for path in paths {
                assert_eq!(mask(path.nodes.clone()).count_ones() as usize, path.nodes.len());
                assert_eq!((path.nodes[0], path.nodes[path.nodes.len() - 1]), (S, T));
                for (step, &edge) in path.nodes.windows(2).zip(&path.edges) {
                    assert_eq!((step[0], step[1]), (arcs[edge].0, arcs[edge].1));
                    unexplained[edge] -= path.amount;
                    assert!(unexplained[edge] >= 0);
                }
            }
        }
    }
}

#[test]
fn engines_agree_on_larger_graphs_of_every_word_size() {
    let mut rng = Rng::with_seed(2);
    for round in 0..300 {
        let (nodes, top) = (rng.usize(20..400), [3, 1000, 1 << 40, 1 << 100][round % 4]);
        let mut arcs = Vec::new();
        for _ in 0..nodes * rng.usize(1..6) {
            let from = rng.usize(..nodes);
            let to = if round % 3 == 0 { rng.usize(..nodes) } else { (from + rng.usize(..8)) % nodes };
            arcs.extend(
                [(from, to, rng.u128(..top)), (to, from, rng.u128(..top))].into_iter().take(rng.usize(1..3)),
            );
        }
        for _ in 0..rng.usize(..nodes) {
            arcs.extend([(S, rng.usize(..nodes), rng.u128(..top)), (rng.usize(..nodes), T, rng.u128(..top))]);
        }
        let results = proved(&network(nodes, &arcs));
        assert!(results.iter().all(|best| best.min_cut() == results[0].min_cut()));
    }
}

/// Such networks are solved on a sample of their arcs, which misses most of the few that join the groups.
#[test]
fn dense_groups_with_few_arcs_between_them_get_the_smallest_cut() {
    let mut rng = Rng::with_seed(8);
    let mut unbounded = 0;
    for round in 0..15 {
        let (groups, size) = (1 + round % 3, rng.usize(120..200));
        let nodes = 2 + groups * size;
        let member = |rng: &mut Rng, group: usize| 2 + group * size + rng.usize(..size);
        let mut ends = Vec::new();
        for group in 0..groups {
            ends.extend((0..400 * size).map(|_| (member(&mut rng, group), member(&mut rng, group))));
            for _ in 0..[5, 3000][round % 2] {
                ends.push((member(&mut rng, group), member(&mut rng, (group + 1) % groups)));
            }
        }
        for _ in 0..rng.usize(20..60) {
            ends.extend([(S, member(&mut rng, 0)), (member(&mut rng, groups - 1), T)]);
        }
        rng.shuffle(&mut ends);
        let mut capacity = || match rng.u8(..) {
            0..40 if round % 5 == 0 => Limit::Infinite,
            amount => Limit::Finite(amount),
        };
        let arcs: Vec<_> = ends.into_iter().map(|(from, to)| (from, to, capacity())).collect();

        // Idle nodes make the same network sparse.
        let (dense, sparse) = (network(nodes, &arcs), network(arcs.len(), &arcs));
        match (dense.max_flow(S, T), sparse.max_flow(S, T)) {
            (Err(Error::Unbounded { edges, .. }), Err(Error::Unbounded { .. })) => {
                let end = edges.iter().try_fold(S, |node, &edge| {
                    matches!(arcs[edge], (from, _, Limit::Infinite) if from == node).then_some(arcs[edge].1)
                });
                assert_eq!(end, Some(T));
                unbounded += 1;
            }
            (_, whole) => {
                let cut = whole.unwrap().min_cut();
                assert!(proved(&dense).iter().all(|best| best.min_cut() == cut));
            }
        }
    }
    assert!(unbounded > 0);
}

/// Paths are long here and excess gets trapped, so push-relabel needs many waves.
#[test]
fn engines_agree_on_grids_of_split_cells_with_infinite_terminals() {
    let mut rng = Rng::with_seed(7);
    for round in 0..24 {
        let (side, top, rarity) = (40, [1, 100][round % 2], [4, 30, 300][round % 3]);
        let entrance = |cell: usize| 2 + 2 * cell;
        let mut arcs = Vec::new();
        for cell in 0..side * side {
            let exit = entrance(cell) + 1;
            let width = if rng.u8(..5) == 0 { 0 } else { rng.u32(1..=top) };
            arcs.push((entrance(cell), exit, Limit::Finite(width)));
            let neighbours = [cell.wrapping_sub(side), cell.wrapping_sub(1), cell + 1, cell + side];
            for next in neighbours.into_iter().filter(|&next| next < side * side) {
                arcs.push((exit, entrance(next), Limit::Infinite));
            }
            if rng.u32(..rarity) == 0 {
                let (from, to) = if cell < side * side / 2 { (S, entrance(cell)) } else { (exit, T) };
                arcs.push((from, to, Limit::Infinite));
            }
        }
        let results = proved(&network(entrance(side * side), &arcs));
        assert!(results.iter().all(|best| best.min_cut() == results[0].min_cut()));
    }
}

#[test]
fn bounds_node_capacities_and_several_terminals_are_proved() {
    let mut rng = Rng::with_seed(3);
    let mut outcomes = [0; 3];
    for round in 0..20_000 {
        let nodes = rng.usize(2..7);
        let mut network = Network::with_nodes(nodes);
        network.set_options(Options::default().algorithm(ENGINES[round % 4]));
        for _ in 0..rng.usize(..12) {
            let top = rng.u8(..6);
            let capacity = if rng.u8(..6) == 0 { Limit::Infinite } else { Limit::Finite(top) };
            let edge = network.add_edge(rng.usize(..nodes), rng.usize(..nodes), capacity).unwrap();
            if rng.u8(..4) == 0 {
                network.set_lower_bound(edge, rng.u8(..=top)).unwrap();
            }
        }
        for _ in 0..rng.usize(..3) {
            network.set_node_capacity(rng.usize(..nodes), rng.u8(..7)).unwrap();
        }
        let roles: Vec<u8> = (0..nodes).map(|_| rng.u8(..3)).collect();
        let [sources, sinks] =
            [0, 1].map(|role| (0..nodes).filter(|&node| roles[node] == role).collect::<Vec<_>>());

        match network.max_flow_between(&sources, &sinks) {
            Ok(best) => {
                outcomes[0] += 1;
                for cut in [best.min_cut(), best.largest_min_cut().unwrap()] {
                    let checked =
                        check::max_flow(&network, &sources, &sinks, listed(&best), &cut.side, &cut.nodes);
                    assert_eq!(checked, Ok(best.value()));
                }
                assert_eq!(best.paths().unwrap().iter().map(|path| path.amount).sum::<i128>(), best.value());
            }
            Err(Error::Unbounded { edges, .. }) => {
                outcomes[1] += 1;
                check::unbounded(&network, &sources, &sinks, &edges).unwrap();
            }
            Err(Error::Infeasible { nodes, full, .. }) => {
                outcomes[2] += 1;
                check::infeasible(&network, &sources, &sinks, &nodes, &full).unwrap();
                assert!(network.feasible_flow(&sources, &sinks).is_err());
                continue;
            }
            Err(other) => panic!("{other}"),
        }
        let least = network.min_flow(&sources, &sinks).unwrap();
        for cut in [least.min_cut(), least.largest_min_cut().unwrap()] {
            let checked = check::min_flow(&network, &sources, &sinks, listed(&least), &cut.side, &cut.nodes);
            assert_eq!(checked, Ok(least.value()));
        }
        assert!(network.feasible_flow(&sources, &sinks).unwrap().value() >= least.value());
        let some: Vec<usize> = (0..nodes).filter(|_| rng.bool()).collect();
        assert!(check::infeasible(&network, &sources, &sinks, &some, &[]).is_err());
    }
    assert!(outcomes.iter().all(|&count| count > 500), "{outcomes:?}");
}

#[test]
fn spoiled_flows_and_cuts_are_refused() {
    let network = network(4, &[(S, A, 5), (A, B, 2), (B, T, 5), (A, T, 1)]);
    let best = network.max_flow(S, T).unwrap();
    let check = |flows: Vec<_>, side: &[usize]| check::max_flow(&network, &[S], &[T], flows, side, &[]);
    assert_eq!(check(listed(&best), &[S, A]), Ok(3));
    for (edge, change) in (0..4).flat_map(|edge| [(edge, 1), (edge, -1)]) {
        let mut flows = listed(&best);
        flows[edge].2 += change;
        assert!(check(flows, &[S, A]).is_err());
    }
    for side in [&[][..], &[S], &[A], &[S, A, B], &[S, A, B, T], &[S, A, 9]] {
        assert!(check(listed(&best), side).is_err());
    }
    assert!(check(vec![(0, S, 1), (3, A, 1)], &[S, A]).is_err());
    assert!(check::unbounded(&network, &[S], &[T], &[0, 3]).is_err());
}

#[test]
fn bad_terminals_and_capacities_are_named() {
    let mut network = network(2, &[(S, T, 1.0)]);
    assert_eq!(network.max_flow(S, S).unwrap_err(), Error::SourceIsSink(S));
    assert_eq!(network.max_flow(S, 7).unwrap_err(), Error::UnknownNode(7));
    assert_eq!(network.add_edge(S, 2, 1.0), Err(Error::UnknownNode(2)));
    for bad in [-1.0, f64::NAN, f64::NEG_INFINITY] {
        assert_eq!(network.add_edge(S, T, bad), Err(Error::BadCapacity(1)));
        assert_eq!(network.set_node_capacity(T, bad), Err(Error::BadNodeCapacity(T)));
    }
    assert_eq!(network.set_lower_bound(0, 1.5), Err(Error::BadLowerBound(0)));
    assert_eq!(network.set_lower_bound(1, 0.5), Err(Error::UnknownEdge(1)));
    assert_eq!(Network::with_nodes(2).add_edge(S, T, -1), Err(Error::BadCapacity(0)));
    assert_eq!(Network::<i128>::with_nodes(usize::MAX).max_flow(S, T).unwrap_err(), Error::TooLarge);
}

#[test]
fn infinite_capacities() {
    let unbounded = network(2, &[(S, T, Limit::<u8>::Infinite)]).max_flow(S, T);
    assert!(matches!(unbounded, Err(Error::Unbounded { edges, .. }) if edges == [0]));
    assert!(matches!(network(2, &[(S, T, f32::INFINITY)]).max_flow(S, T), Err(Error::Unbounded { .. })));
    for best in proved(&network(3, &[(S, A, Limit::Infinite), (A, T, Limit::Finite(3))])) {
        assert_eq!([best.flow(0), best.flow(1)], [Some(3); 2]);
    }
}

#[test]
fn totals_never_wrap() {
    let value = |network: &Network| proved(network)[0].value();
    assert_eq!(value(&network(2, &[(S, T, 200u8), (S, T, 100)])), 300);
    for top in [i32::MAX as u64 / 2, i32::MAX as u64, i64::MAX as u64 / 2, i64::MAX as u64, u64::MAX] {
        let arcs =
            [(S, A, top), (S, A, top), (A, B, top), (B, A, top), (A, B, top), (B, T, top), (B, T, top)];
        assert_eq!(value(&network(4, &arcs)), 2 * i128::from(top));
    }
    assert_eq!(value(&network(4, &[(S, A, u128::MAX), (A, B, 3), (B, T, u128::MAX)])), 3);
    assert_eq!(network(2, &[(S, T, u128::MAX)]).max_flow(S, T).unwrap_err(), Error::Overflow);
    assert_eq!(
        network(2, &[(S, T, f64::MAX), (S, T, f64::MAX)]).max_flow(S, T).unwrap_err(),
        Error::Overflow
    );
}

#[test]
fn loops_cycles_and_parallel_arcs() {
    for best in proved(&network(4, &[(S, A, 5), (A, B, 5), (B, S, 5), (A, T, 1), (A, A, 9)])) {
        assert_eq!((best.value(), best.flow(4)), (1, Some(0)));
        assert_eq!(best.paths().unwrap()[0].nodes, [S, A, T]);
    }
    for best in proved(&network(4, &[(S, A, 9), (A, B, 2), (B, A, 7), (A, B, 3), (B, T, 9)])) {
        assert_eq!([1, 2, 3].map(|edge| best.flow(edge).unwrap()), [2, 0, 3]);
        assert_eq!((best.flow_between(A, B), best.flow_between(B, A)), (Some(5), Some(-5)));
    }
}

#[test]
fn floats_end_and_are_exact() {
    for best in proved(&network(4, &[(B, T, 0.4), (S, A, 0.3), (B, A, 1.8), (A, T, 0.9), (S, B, 1.2)])) {
        assert_eq!((best.value(), best.min_cut().side), (1.3, vec![S, A, B]));
    }
    assert_eq!(proved(&network(3, &[(S, A, 0.1), (S, A, 0.2), (A, T, 0.3)]))[0].value(), 0.3);
    assert_eq!(proved(&network(4, &[(S, A, 1e300), (A, B, 1e-300), (B, T, f64::MAX)]))[0].value(), 1e-300);
    assert_eq!(proved(&network(2, &[(S, T, 5e-324), (S, T, -0.0)]))[0].value(), 5e-324);

    let mut rng = Rng::with_seed(4);
    for round in 0..1000 {
        let spread = [1, 20, 300][round % 3];
        let mut arc = || (rng.usize(..6), rng.usize(..6), rng.f64() * 10f64.powi(rng.i32(-spread..spread)));
        let results = proved(&network(6, &[(); 20].map(|()| arc())));
        assert!(results.iter().all(|best| best.value() == results[0].value()));
    }
}

#[test]
fn lower_bounds_give_most_least_or_the_stuck_node() {
    let bounded = |first: [u8; 2], second: [u8; 2]| {
        let mut network = network(3, &[(S, A, first[1]), (A, T, second[1])]);
        network.set_lower_bound(0, first[0]).unwrap();
        network.set_lower_bound(1, second[0]).unwrap();
        network
    };
    assert_eq!(bounded([2, 5], [0, 3]).max_flow(S, T).unwrap().value(), 3);
    assert_eq!(bounded([2, 5], [0, 3]).min_flow(&[S], &[T]).unwrap().value(), 2);
    for stuck in [bounded([2, 5], [0, 1]), bounded([0, 1], [2, 5])] {
        assert!(matches!(stuck.max_flow(S, T), Err(Error::Infeasible { nodes, .. }) if nodes == [A]));
    }
}

#[test]
fn a_million_nodes_in_a_row_fit_a_small_stack() {
    let work = || {
        let mut arcs: Vec<_> = (2..999_999).map(|node| (node, node + 1, 2)).collect();
        arcs.extend([(S, 2, 3), (999_999, T, 1)]);
        for best in proved(&network(1_000_000, &arcs)) {
            assert_eq!(best.paths().unwrap()[0].nodes.len(), 1_000_000);
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn options_are_honoured() {
    let mut arcs: Vec<_> = (2..200_000).map(|node| (node, node + 1, 2)).collect();
    arcs.extend([(S, 2, 3), (200_000, T, 1)]);
    let mut network = network(200_001, &arcs);
    for engine in ENGINES {
        network.set_options(Options::default().algorithm(engine).deadline(std::time::Instant::now()));
        assert_eq!(network.max_flow(S, T).unwrap_err(), Error::TimedOut);
    }
    network.set_options(Options::default().algorithm(Algorithm::Hungarian));
    assert_eq!(network.max_flow(S, T).unwrap_err(), Error::Inapplicable(Algorithm::Hungarian));
}
