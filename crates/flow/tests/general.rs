//! Matching and bipartition of any graph, against brute force and their certificates.

use std::time::Instant;

use fastrand::Rng;
use flow::{Bipartition, Error, GeneralGraph, Options, check};

fn random_edges(rng: &mut Rng, nodes: usize, count: usize) -> Vec<(usize, usize)> {
    (0..count).map(|_| (rng.usize(..nodes), rng.usize(..nodes))).collect()
}

fn proved_size(nodes: usize, edges: &[(usize, usize)]) -> usize {
    let graph = GeneralGraph::from_edges(nodes, edges.iter().copied()).unwrap();
    let best = graph.max_matching().unwrap();
    let checked = check::maximum_matching(&graph, best.pairs().map(|pair| pair.edge), best.barrier());
    assert_eq!(checked, Ok(best.len()));
    for pair in best.pairs() {
        assert!([(pair.left, pair.right), (pair.right, pair.left)].contains(&edges[pair.edge]));
        assert_eq!((best.mate(pair.left), best.mate(pair.right)), (Some(pair.right), Some(pair.left)));
    }
    best.len()
}

fn most_pairs(edges: &[(usize, usize)], used: u32) -> usize {
    let Some((&(a, b), rest)) = edges.split_first() else { return 0 };
    let ends = 1 << a | 1 << b;
    let without = most_pairs(rest, used);
    if a == b || used & ends != 0 { without } else { without.max(1 + most_pairs(rest, used | ends)) }
}

#[test]
fn the_size_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    for round in 0..3000 {
        let nodes = rng.usize(1..12);
        let edges = random_edges(&mut rng, nodes, round % 16);
        assert_eq!(proved_size(nodes, &edges), most_pairs(&edges, 0));
    }
}

#[test]
fn nested_blossoms_are_proved() {
    let mut rng = Rng::with_seed(2);
    for round in 0..1500 {
        let nodes = rng.usize(1..500);
        let mut edges = random_edges(&mut rng, nodes, nodes * (2 + round % 5) / 2);
        if round % 2 == 0 {
            // Short edges make many short cycles.
            edges = edges.iter().map(|&(a, b)| (a, (a + 1 + b % 5) % nodes)).collect();
        }
        proved_size(nodes, &edges);
    }
}

#[test]
fn a_long_chain_of_triangles_fits_a_small_stack() {
    const NODES: usize = 200_001;
    let mut names: Vec<_> = (0..NODES).collect();
    Rng::with_seed(3).shuffle(&mut names);
    let triangle = |first: usize| [(first, first + 1), (first + 1, first + 2), (first, first + 2)];
    let edges: Vec<_> =
        (0..NODES - 1).step_by(2).flat_map(triangle).map(|(a, b)| (names[a], names[b])).collect();
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(move || proved_size(NODES, &edges));
    assert_eq!(thread.unwrap().join().unwrap(), NODES / 2);
}

#[test]
fn spoiled_matchings_are_refused() {
    let graph = GeneralGraph::from_edges(6, [(0, 1), (0, 2), (0, 3), (4, 5), (1, 1)]).unwrap();
    assert_eq!(check::maximum_matching(&graph, [0, 3], [0]), Ok(2));
    let spoiled: [(&[usize], &[usize]); 7] = [
        (&[0], &[0]),
        (&[0, 1], &[0]),
        (&[3, 4], &[0]),
        (&[0, 3], &[]),
        (&[0, 3], &[1]),
        (&[0, 9], &[0]),
        (&[0, 3], &[0, 9]),
    ];
    for (edges, barrier) in spoiled {
        assert!(check::maximum_matching(&graph, edges.iter().copied(), barrier.iter().copied()).is_err());
    }
}

#[test]
fn sides_and_odd_cycles_prove_themselves() {
    let mut rng = Rng::with_seed(4);
    let mut outcomes = [0; 2];
    for _ in 0..2000 {
        let count = rng.usize(1..40);
        let given = random_edges(&mut rng, count, count * 2 / 3);
        match GeneralGraph::from_edges(count, given.iter().copied()).unwrap().bipartition().unwrap() {
            Bipartition::Sides { left, right } => {
                outcomes[0] += 1;
                assert!((0..count).all(|node| left.contains(&node) != right.contains(&node)));
                assert!(given.iter().all(|(a, b)| left.contains(a) != left.contains(b)));
            }
            Bipartition::OddCycle { nodes, edges } => {
                outcomes[1] += 1;
                assert_eq!((nodes.len() % 2, edges.len()), (1, nodes.len()));
                for (step, &edge) in edges.iter().enumerate() {
                    let (from, to) = (nodes[step], nodes[(step + 1) % nodes.len()]);
                    assert!([(from, to), (to, from)].contains(&given[edge]));
                    assert!(!nodes[..step].contains(&from));
                }
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}

#[test]
fn unknown_nodes_and_passed_deadlines_are_errors() {
    assert_eq!(GeneralGraph::from_edges(2, [(0, 2)]).unwrap_err(), Error::UnknownNode(2));
    let mut graph = GeneralGraph::from_edges(300_001, (0..300_000).map(|node| (node, node + 1))).unwrap();
    graph.set_options(Options::default().deadline(Instant::now()));
    assert_eq!(graph.max_matching().unwrap_err(), Error::TimedOut);
    assert_eq!(graph.bipartition().unwrap_err(), Error::TimedOut);
}
