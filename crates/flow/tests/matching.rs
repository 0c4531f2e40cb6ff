//! Matchings against brute force and their certificates.

use fastrand::Rng;
use flow::{Algorithm, Bipartite, Error, Matching, Options, Usage, check};

const ENGINES: [Algorithm; 4] =
    [Algorithm::Auto, Algorithm::Dinic, Algorithm::PushRelabel, Algorithm::Hungarian];

fn proved(graph: &Bipartite) -> Vec<Matching> {
    let solve = |engine| {
        let mut graph = graph.clone();
        graph.set_options(Options::default().algorithm(engine));
        let best = graph.max_matching().unwrap();
        assert_eq!(check::matching(&graph, best.pairs().map(|pair| pair.edge), best.cover()), Ok(best.len()));
        assert!(engine == Algorithm::Auto || best.engines() == [engine]);
        best
    };
    ENGINES.map(solve).into()
}

fn random_edges(rng: &mut Rng, left: usize, right: usize, count: usize) -> Vec<(usize, usize)> {
    (0..count).map(|_| (rng.usize(..left), rng.usize(..right))).collect()
}

/// Every matching, as a set of edges.
fn all_matchings(edges: &[(usize, usize)]) -> Vec<u32> {
    let clash = |set: u32, a: usize| {
        (0..a).any(|b| set >> b & 1 == 1 && (edges[a].0 == edges[b].0 || edges[a].1 == edges[b].1))
    };
    (0..1 << edges.len())
        .filter(|&set| !(0..edges.len()).any(|a| set >> a & 1 == 1 && clash(set, a)))
        .collect()
}

#[test]
fn sizes_violators_and_usage_agree_with_brute_force() {
    let mut rng = Rng::with_seed(6);
    for round in 0..1500 {
        let (left, right) = (rng.usize(1..6), rng.usize(1..6));
        let edges = random_edges(&mut rng, left, right, round % 10);
        let mut largest = all_matchings(&edges);
        let size = largest.iter().map(|set| set.count_ones()).max().unwrap();
        largest.retain(|set| set.count_ones() == size);

        let graph = Bipartite::from_edges(left, right, edges.iter().copied()).unwrap();
        for best in proved(&graph) {
            assert_eq!(best.len(), size as usize);
            assert_eq!(best.independent_set().count(), left + right - best.len());
            assert_eq!(best.hall_violator().is_some(), best.len() < left);
            if let Some((lefts, rights)) = best.hall_violator() {
                assert_eq!(lefts.len(), rights.len() + 1);
                check::hall_violator(&graph, lefts).unwrap();
            }
            assert_eq!(best.edge_usage().len(), edges.len());
            for (pair, usage) in best.edge_usage() {
                let expected = match largest.iter().filter(|&set| set >> pair.edge & 1 == 1).count() {
                    0 => Usage::Never,
                    count if count == largest.len() => Usage::Always,
                    _ => Usage::Sometimes,
                };
                assert_eq!(usage, expected);
            }
        }
    }
}

#[test]
fn engines_are_proved_on_larger_graphs() {
    let mut rng = Rng::with_seed(7);
    for round in 0..200 {
        let (left, right) = (rng.usize(1..3000), rng.usize(1..3000));
        let edges = random_edges(&mut rng, left, right, (left + right) * (1 + round % 5) / 2);
        let results = proved(&Bipartite::from_edges(left, right, edges).unwrap());
        assert!(results.iter().all(|best| best.len() == results[0].len()));
    }
}

#[test]
fn weighted_matchings_agree_with_brute_force() {
    let mut rng = Rng::with_seed(8);
    for round in 0..3000 {
        let (left, right) = (rng.usize(1..6), rng.usize(1..6));
        let edges = random_edges(&mut rng, left, right, round % 10);
        let scale = [1, 1 << 29, 1 << 70][round % 3];
        let weights: Vec<i128> = edges.iter().map(|_| rng.i128(-3..9) * scale).collect();
        let total = |set: u32| {
            (0..edges.len()).filter(|edge| set >> edge & 1 == 1).map(|edge| weights[edge]).sum::<i128>()
        };
        let heaviest = all_matchings(&edges).into_iter().map(total).max().unwrap();
        let cheapest =
            -all_matchings(&edges).into_iter().map(|set| (set.count_ones(), -total(set))).max().unwrap().1;

        let mut graph = Bipartite::from_edges(left, right, edges.iter().copied()).unwrap();
        for engine in [Algorithm::Auto, Algorithm::NetworkSimplex, Algorithm::Hungarian] {
            graph.set_options(Options::default().algorithm(engine));
            let weight = |edge: usize| weights[edge];
            let best = graph.heaviest_matching(weight).unwrap();
            let checked =
                check::heaviest_matching(&graph, weight, best.pairs().map(|pair| pair.edge), best.prices());
            assert_eq!((best.total(), checked), (heaviest, Ok(heaviest)));
            if heaviest > 0 {
                assert!(check::heaviest_matching(&graph, weight, [], best.prices()).is_err());
                assert!(check::heaviest_matching(&graph, weight, [], []).is_err());
            }

            let best = graph.cheapest_largest_matching(weight).unwrap();
            let chosen: Vec<_> = best.pairs().map(|pair| pair.edge).collect();
            let checked = check::cheapest_largest_matching(
                &graph,
                weight,
                &chosen,
                best.cover(),
                best.prices(),
                best.bonus(),
            );
            assert_eq!((best.total(), checked), (cheapest, Ok(cheapest)));
        }
    }
}

#[test]
fn spoiled_matchings_are_refused() {
    let graph = Bipartite::from_edges(2, 2, [(0, 0), (0, 1), (1, 0)]).unwrap();
    assert_eq!(check::matching(&graph, [1, 2], [0, 2]), Ok(2));
    let spoiled: [(&[usize], &[usize]); 6] = [
        (&[0, 1], &[0, 2]),
        (&[1], &[0, 2]),
        (&[1], &[0]),
        (&[1, 1], &[0, 2]),
        (&[1, 2], &[1, 3]),
        (&[1, 7], &[0, 2]),
    ];
    for (edges, cover) in spoiled {
        assert!(check::matching(&graph, edges.iter().copied(), cover.iter().copied()).is_err());
    }
    assert!(check::hall_violator(&graph, [0, 1]).is_err());
}

#[test]
fn malformed_arrays_are_refused() {
    for (offsets, targets) in
        [(vec![], vec![]), (vec![0, 2], vec![0]), (vec![0, 2, 1], vec![0]), (vec![0, 1], vec![5])]
    {
        assert!(matches!(Bipartite::from_adjacency(offsets, targets, 1), Err(Error::Malformed(_))));
    }
    assert!(matches!(Bipartite::from_edges(1, 1, [(0, 1)]), Err(Error::Malformed(_))));
}

#[test]
fn one_augmenting_path_through_half_a_million_pairs_fits_a_small_stack() {
    const PAIRS: usize = 500_000;
    // The last left node needs right node 0, which the greedy start gives away, so every pair must shift.
    let chain = (0..PAIRS).flat_map(|left| [(left, left), (left, left + 1)]).chain([(PAIRS, 0)]);
    let work = || {
        assert!(
            proved(&Bipartite::from_edges(PAIRS + 1, PAIRS + 1, chain).unwrap())
                .iter()
                .all(|best| best.len() == PAIRS + 1)
        )
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn layers_that_lead_nowhere_are_searched_once() {
    // A search that forgets its dead ends takes 2^layers steps here, and so would never finish.
    for layers in [30, 3000] {
        let count = 2 * layers;
        let own = (0..count).map(|row| (row, row));
        let onward = (0..count - 2).flat_map(|row| [(row, row / 2 * 2 + 2), (row, row / 2 * 2 + 3)]);
        // One more row is stuck, and another has a way out beside the layers.
        let extra = [
            (count, 0),
            (count, 1),
            (count + 1, count),
            (count + 1, count + 1),
            (count + 2, 0),
            (count + 2, count),
        ];
        let graph = Bipartite::from_edges(count + 3, count + 2, own.chain(onward).chain(extra)).unwrap();
        assert!(proved(&graph).iter().all(|best| best.len() == count + 2));
    }
}
