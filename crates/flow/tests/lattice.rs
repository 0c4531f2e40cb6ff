//! A lattice gives the same value and cuts as the network that spells it out, and its checks refuse wrong answers.

use std::time::Instant;

use fastrand::Rng;
use flow::check::{self, Refusal};
use flow::{Algorithm, Cut, Error, Lattice, LatticeEdge, Limit, Network, Options, Side};

const ENGINES: [Algorithm; 4] =
    [Algorithm::Auto, Algorithm::Dinic, Algorithm::PushRelabel, Algorithm::SearchTrees];
const SIDES: [[isize; 2]; 4] = [[0, 1], [0, -1], [1, 0], [-1, 0]];

fn neighbour(sizes: &[usize], wraps: &[bool], node: usize, offset: &[isize]) -> Option<usize> {
    let mut target = 0;
    for axis in 0..sizes.len() {
        let size = sizes[axis] as isize;
        let moved = (node / sizes[axis + 1..].iter().product::<usize>()) as isize % size + offset[axis];
        if !wraps[axis] && !(0..size).contains(&moved) {
            return None;
        }
        target = target * size + moved.rem_euclid(size);
    }
    Some(target as usize)
}

/// The network has two more nodes, the source and then the sink.
fn random_pair(rng: &mut Rng, longest: usize) -> (Lattice, Network) {
    let axes = rng.usize(1..=3);
    let sizes: Vec<usize> = (0..axes).map(|_| rng.usize(1..=longest * [8, 2, 1][axes - 1] / 2)).collect();
    let wraps: Vec<bool> = sizes.iter().map(|_| rng.u8(..3) == 0).collect();
    let mut lattice = Lattice::wrapped(&sizes, &wraps).unwrap();
    let count = lattice.node_count();
    let mut network = Network::with_nodes(count + 2);

    let top: u128 = [2, 5, 300, 9000, 1 << 29, 1 << 61, 1 << 100][rng.usize(..7)];
    let capacities = |rng: &mut Rng, zeros: u8, infinities: u8| -> Vec<Limit<u128>> {
        let draw = |_| match rng.u8(..100) {
            lot if lot < infinities => Limit::Infinite,
            lot if lot >= 100 - zeros => Limit::Finite(0),
            _ => Limit::Finite(rng.u128(..top)),
        };
        (0..count).map(draw).collect()
    };
    let (zeros, infinities) = ([0, 50, 95][rng.usize(..3)], [0, 0, 2, 5][rng.usize(..4)]);
    let (sources, sinks) = (capacities(rng, zeros, infinities), capacities(rng, zeros, infinities));
    lattice.set_source_capacities(|node| sources[node]).unwrap();
    lattice.set_sink_capacities(|node| sinks[node]).unwrap();
    for node in 0..count {
        network.add_edge(count, node, sources[node]).unwrap();
        network.add_edge(node, count + 1, sinks[node]).unwrap();
    }
    if rng.bool() {
        let limits = capacities(rng, 5, 10);
        lattice.set_node_capacities(|node| limits[node]).unwrap();
        for (node, &limit) in limits.iter().enumerate() {
            network.set_node_capacity(node, limit).unwrap();
        }
    }
    let infinities = [0, 0, 10, 90][rng.usize(..4)];
    let reach = [1, 1, 2, 11][rng.usize(..4)];
    let mut offset = vec![0; axes];
    for _ in 0..rng.usize(..12) {
        let is_opposite = rng.bool();
        for shift in &mut offset {
            *shift = if is_opposite { -*shift } else { rng.isize(-reach..=reach) };
        }
        let limits = capacities(rng, 10, infinities);
        let capacity = |from, to| {
            assert_eq!(Some(to), neighbour(&sizes, &wraps, from, &offset));
            limits[from]
        };
        lattice.add_offset(&offset, capacity).unwrap();
        for (from, &limit) in limits.iter().enumerate() {
            if let Some(to) = neighbour(&sizes, &wraps, from, &offset) {
                network.add_edge(from, to, limit).unwrap();
            }
        }
    }
    (lattice, network)
}

fn sides_of(cut: Cut<usize, usize>, count: usize) -> Vec<Side> {
    let mut sides = vec![Side::Sink; count + 2];
    for (nodes, side) in [(cut.side, Side::Source), (cut.nodes, Side::Cut)] {
        for node in nodes {
            sides[node] = side;
        }
    }
    sides.truncate(count);
    sides
}

#[test]
fn every_engine_agrees_with_the_network_spelled_out() {
    let mut rng = Rng::with_seed(1);
    let mut unbounded = 0;
    for round in 0..600 {
        let (mut lattice, network) = random_pair(&mut rng, if round % 10 == 0 { 36 } else { 10 });
        let count = lattice.node_count();
        let Ok(expected) = network.max_flow(count, count + 1) else {
            let Err(Error::Unbounded { edges, .. }) = lattice.max_flow() else { panic!("round {round}") };
            assert_eq!(check::lattice_unbounded(&lattice, &edges), Ok(()));
            assert!(check::lattice_unbounded(&lattice, &edges[1..]).is_err());
            unbounded += 1;
            continue;
        };
        for engine in ENGINES {
            lattice.set_options(Options::default().algorithm(engine));
            let best = lattice.max_flow().unwrap();
            assert!(engine == Algorithm::Auto || best.engines() == [engine]);
            assert_eq!(best.min_cut(), sides_of(expected.min_cut(), count), "round {round}");
            let largest = best.largest_min_cut().unwrap();
            assert_eq!(largest, sides_of(expected.largest_min_cut().unwrap(), count), "round {round}");
            for sides in [best.min_cut(), &largest] {
                assert_eq!(
                    check::lattice_flow(&lattice, |edge| best.flow(edge), sides),
                    Ok(expected.value())
                );
            }

            let terminal =
                |node| best.flow(LatticeEdge::FromSource(node)) - best.flow(LatticeEdge::ToSink(node));
            let mut kept: Vec<i128> = (0..count).map(terminal).collect();
            for step in best.steps() {
                kept[step.from] -= step.amount;
                kept[step.to] += step.amount;
            }
            assert!(kept.iter().all(|&amount| amount == 0));
        }
    }
    assert!((10..200).contains(&unbounded));
}

/// Sources on one stretch of the border, and sinks on the rest.
fn random_planar(rng: &mut Rng, longest: usize, top: u128) -> Lattice {
    let [rows, columns] = [(); 2].map(|()| rng.usize(2..longest));
    let mut ring: Vec<usize> = (0..rows).map(|row| row * columns).collect();
    ring.extend((1..columns).map(|column| (rows - 1) * columns + column));
    ring.extend((1..rows).rev().map(|row| row * columns - 1));
    ring.extend((1..columns - 1).rev());
    let turn = rng.usize(..ring.len());
    ring.rotate_left(turn);
    let (sources, sinks) = ring.split_at(rng.usize(1..ring.len()));
    let draw = |rng: &mut Rng, infinities: u8| match rng.u8(..100) {
        lot if lot < infinities => Limit::Infinite,
        90.. => Limit::Finite(0),
        _ => Limit::Finite(rng.u128(1..top)),
    };
    let terminal = |rng: &mut Rng, stretch: &[usize], node| match stretch.iter().position(|&own| own == node)
    {
        None => Limit::Finite(0),
        Some(0) => Limit::Finite(top),
        Some(_) => draw(rng, 50),
    };
    let mut lattice = Lattice::new(&[rows, columns]).unwrap();
    lattice.set_source_capacities(|node| terminal(rng, sources, node)).unwrap();
    lattice.set_sink_capacities(|node| terminal(rng, sinks, node)).unwrap();
    let mut infinities = 5;
    if rng.bool() {
        lattice.set_node_capacities(|_| draw(rng, 5)).unwrap();
        infinities = [5, 100][rng.usize(..2)];
    }
    for offset in SIDES {
        if rng.u8(..10) > 0 {
            lattice.add_offset(&offset, |_, _| draw(rng, infinities)).unwrap();
        }
    }
    lattice
}

#[test]
fn the_planar_dual_alone_finds_a_greatest_flow() {
    let mut rng = Rng::with_seed(7);
    let mut solved = 0;
    for round in 0..4000 {
        let top = [2, 4, 100, 1 << 28, 1 << 50, 1 << 90][round % 6];
        let mut lattice = random_planar(&mut rng, if round % 5 == 0 { 30 } else { 8 }, top);
        lattice.set_options(Options::default().algorithm(Algorithm::Dinic));
        let Ok(expected) = lattice.max_flow() else { continue };
        lattice.set_options(Options::default());
        let best = lattice.max_flow().unwrap();
        assert!(best.engines() == [Algorithm::PlanarDual] || top > 1 << 60, "round {round}");
        assert_eq!(best.min_cut(), expected.min_cut(), "round {round}");
        assert_eq!(
            check::lattice_flow(&lattice, |edge| best.flow(edge), best.min_cut()),
            Ok(expected.value())
        );
        solved += 1;

        lattice.add_offset(&[1, 1], |_, _| 1).unwrap();
        lattice.set_options(Options::default().algorithm(Algorithm::PlanarDual));
        assert_eq!(lattice.max_flow().unwrap_err(), Error::Inapplicable(Algorithm::PlanarDual));
    }
    assert!(solved > 2000);
}

/// The capacities are small, so the first try is in 8 or 16 bits, but all the flow must pass one infinite node.
#[test]
fn an_infinite_edge_carries_more_than_a_narrow_word_holds() {
    for demand in [1, 100] {
        let mut lattice = Lattice::new(&[30, 30]).unwrap();
        lattice
            .set_source_capacities(|node| if node == 0 { Limit::Infinite } else { Limit::Finite(0) })
            .unwrap();
        lattice.set_sink_capacities(|_| demand).unwrap();
        lattice.set_node_capacities(|_| Limit::<u8>::Infinite).unwrap();
        for offset in SIDES {
            lattice.add_offset(&offset, |_, _| Limit::<u8>::Infinite).unwrap();
        }
        assert_eq!(lattice.max_flow().unwrap().value(), 900 * demand);
    }
}

fn row(capacity: u128) -> Lattice {
    let mut lattice = Lattice::new(&[3]).unwrap();
    lattice.set_source_capacities(|node| if node == 0 { u128::MAX } else { 0 }).unwrap();
    lattice.set_sink_capacities(|node| if node == 2 { u128::MAX } else { 0 }).unwrap();
    lattice.add_offset(&[1], |_, _| capacity).unwrap();
    lattice
}

#[test]
fn huge_capacities_are_exact_or_an_overflow() {
    assert_eq!(row(1 << 125).max_flow().unwrap().value(), 1 << 125);
    assert_eq!(row(u128::MAX).max_flow().unwrap_err(), Error::Overflow);
}

#[test]
fn the_check_refuses_a_spoilt_answer() {
    let mut lattice = row(5);
    let best = lattice.max_flow().unwrap();
    let first = LatticeEdge::Step { from: 0, offset: 0 };
    let with = |amount| {
        check::lattice_flow(
            &lattice,
            |edge| if edge == first { amount } else { best.flow(edge) },
            best.min_cut(),
        )
    };
    assert_eq!(with(5), Ok(5));
    assert_eq!(with(6), Err(Refusal::Edge(first, "carries more than its capacity")));
    assert_eq!(with(-1), Err(Refusal::Edge(first, "carries less than nothing")));
    assert_eq!(with(4), Err(Refusal::Node(0, "does not send what it receives")));
    assert!(check::lattice_flow(&lattice, |_| 0, best.min_cut()).is_err());
    for sides in [&[Side::Source, Side::Cut, Side::Sink][..], &[Side::Sink; 3], &[Side::Source]] {
        assert!(check::lattice_flow(&lattice, |edge| best.flow(edge), sides).is_err());
    }
    assert!(
        check::lattice_unbounded(&lattice, &[LatticeEdge::FromSource(0), LatticeEdge::ToSink(0)]).is_err()
    );
    lattice.set_node_capacities(|_| 4).unwrap();
    let refusal = check::lattice_flow(&lattice, |edge| best.flow(edge), best.min_cut());
    assert_eq!(refusal, Err(Refusal::Node(0, "carries more than its capacity")));
}

#[test]
fn bad_input_is_named() {
    assert!(matches!(Lattice::new(&[]), Err(Error::Malformed(_))));
    assert!(matches!(Lattice::wrapped(&[2, 2], &[true]), Err(Error::Malformed(_))));
    assert_eq!(Lattice::new(&[usize::MAX, 2]).unwrap_err(), Error::TooLarge);
    for sizes in [[0, 5], [5, 0]] {
        let mut empty = Lattice::wrapped(&sizes, &[true, true]).unwrap();
        empty.add_offset(&[1, 1], |_, _| 1).unwrap();
        assert_eq!(empty.max_flow().unwrap().value(), 0);
    }

    let mut lattice = row(5);
    assert!(matches!(lattice.add_offset(&[0, 1], |_, _| 1), Err(Error::Malformed(_))));
    let edge = LatticeEdge::Step { from: 1, offset: 1 };
    assert_eq!(lattice.add_offset(&[-1], |_, _| -1), Err(Error::BadCapacity(edge)));
    assert_eq!(lattice.set_node_capacities(|node| 1 - node as i8), Err(Error::BadNodeCapacity(2)));
    assert_eq!(lattice.add_offset(&[isize::MIN], |_, _| 1), Ok(1));
    assert_eq!(lattice.max_flow().unwrap().value(), 5);
    lattice.set_options(Options::default().algorithm(Algorithm::Hungarian));
    assert_eq!(lattice.max_flow().unwrap_err(), Error::Inapplicable(Algorithm::Hungarian));
}

#[test]
fn building_and_solving_watch_the_deadline() {
    let mut lattice = Lattice::new(&[600, 600]).unwrap();
    lattice.set_options(Options::default().deadline(Instant::now()));
    assert_eq!(lattice.add_offset(&[0, 1], |_, _| 1), Err(Error::TimedOut));
    assert_eq!(lattice.max_flow().unwrap_err(), Error::TimedOut);
}

/// Large enough for tiles. On the smooth weights the search trees give way to push-relabel.
#[test]
fn the_flow_is_the_same_for_any_number_of_threads() {
    let mut rng = Rng::with_seed(2);
    for (noise, wraps) in [(40, [false, false]), (40, [true, true]), (0, [false, false])] {
        let mut lattice = Lattice::wrapped(&[1400, 100], &wraps).unwrap();
        let wave = |node: usize| ((node / 100) as f64 / 30.0).sin() * ((node % 100) as f64 / 30.0).cos();
        let weights: Vec<i32> =
            (0..140_000).map(|node| (9.0 * wave(node)) as i32 + rng.i32(-noise..=noise)).collect();
        lattice.set_source_capacities(|node| weights[node].max(0)).unwrap();
        lattice.set_sink_capacities(|node| (-weights[node]).max(0)).unwrap();
        for offset in SIDES {
            lattice.add_offset(&offset, |_, _| if noise == 0 { 150 } else { 15 }).unwrap();
        }
        let alone = lattice.max_flow().unwrap();
        assert_eq!(
            check::lattice_flow(&lattice, |edge| alone.flow(edge), alone.min_cut()),
            Ok(alone.value())
        );
        assert_eq!(alone.engines().contains(&Algorithm::PushRelabel), noise == 0);
        lattice.set_options(Options::default().threads(3));
        let together = lattice.max_flow().unwrap();
        assert!(alone.steps().eq(together.steps()) && alone.min_cut() == together.min_cut());
    }
}
