//! Matchings against brute force and their certificates.

use std::time::Instant;

use fastrand::Rng;
use flow::{Algorithm, Bipartite, Cost, Error, Matching, Options, Usage, check};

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
fn positions_change_no_size_on_few_diagonals_or_many() {
    let mut rng = Rng::with_seed(16);
    let mut pushed = 0;
    for round in 0..60 {
        let width = rng.i32(60..120);
        let mut strides = vec![0, 1, width, -width, 0, -1, width + 1, 2 * width, 7, -9];
        strides.truncate(rng.usize(3..=10));
        let [left, right] =
            [(); 2].map(|()| Vec::from_iter((0..(width * width) as u32).filter(|_| rng.u8(..50) > 0)));
        let mut edges = Vec::new();
        for (from, position) in left.iter().enumerate() {
            for &stride in &strides {
                if let Ok(to) = right.binary_search(&position.wrapping_add_signed(stride))
                    && rng.usize(..strides.len()) < 3 + round % 2
                {
                    edges.push((from, to));
                }
            }
        }
        let mut graph = Bipartite::from_edges(left.len(), right.len(), edges).unwrap();
        let backward = left.iter().rev().copied().collect();
        assert!(matches!(graph.set_positions(backward, right.clone()), Err(Error::Malformed(_))));
        assert!(matches!(graph.set_positions(left.clone(), right[1..].to_vec()), Err(Error::Malformed(_))));
        graph.set_positions(left, right).unwrap();
        let results = proved(&graph);
        assert!(results.iter().all(|best| best.len() == results[0].len()));
        pushed += usize::from(results[0].engines().contains(&Algorithm::PushRelabel));
    }
    assert!(pushed > 20, "{pushed}");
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

/// A square graph with both sides renumbered at random, so that the greedy start cannot follow its pattern.
fn shuffled(rng: &mut Rng, count: usize, edges: &[(usize, usize)]) -> Bipartite {
    let [lefts, rights] = [(); 2].map(|()| {
        let mut numbers: Vec<_> = (0..count).collect();
        rng.shuffle(&mut numbers);
        numbers
    });
    let mut edges: Vec<_> = edges.iter().map(|&(left, right)| (lefts[left], rights[right])).collect();
    edges.sort_unstable();
    Bipartite::from_edges(count, count, edges).unwrap()
}

#[test]
fn paths_of_many_lengths_out_of_dense_blocks_are_all_found() {
    // Shortest paths leave the blocks one length at a time, which stalls push-relabel.
    let mut rng = Rng::with_seed(9);
    for (width, blocks) in [(60, 8), (150, 2), (200, 5)] {
        let mut edges = Vec::new();
        for left in 0..width * blocks {
            let first = left / width * width;
            edges.extend((first..first + width).map(|right| (left, right)));
            edges.push((left + width, left));
        }
        let mut count = width * (blocks + 1);
        for (length, end) in (width * blocks..count).enumerate() {
            let mut left = end;
            for link in count..count + 3 * length {
                edges.extend([(left, link), (link, link)]);
                left = link;
            }
            edges.push((left, end));
            count += 3 * length;
        }
        assert!(proved(&shuffled(&mut rng, count, &edges)).iter().all(|best| best.len() == count));
    }
}

#[test]
fn neighbour_lists_of_every_length_are_read_whole() {
    let mut rng = Rng::with_seed(10);
    for count in 1..150 {
        // A triangle has one perfect matching. Its repeated edges mislead the greedy start.
        let mut edges: Vec<_> =
            (0..count).flat_map(|left| (0..=left).map(move |right| (left, right))).collect();
        edges.extend((0..count).flat_map(|left| vec![(left, left); rng.usize(..count)]));
        assert!(proved(&shuffled(&mut rng, count, &edges)).iter().all(|best| best.len() == count));
    }
}

#[test]
fn auto_hands_over_only_where_paths_are_long() {
    let mut rng = Rng::with_seed(11);
    for (degree, engines) in
        [(1, &[Algorithm::Hungarian][..]), (4, &[Algorithm::Hungarian, Algorithm::PushRelabel])]
    {
        let edges = random_edges(&mut rng, 20_000, 20_000, degree * 20_000);
        assert_eq!(proved(&Bipartite::from_edges(20_000, 20_000, edges).unwrap())[0].engines(), engines);
    }
}

#[test]
fn a_passed_deadline_stops_even_the_greedy_start() {
    let mut graph = Bipartite::from_edges(300_000, 300_000, (0..300_000).map(|node| (node, node))).unwrap();
    for engine in ENGINES {
        graph.set_options(Options::default().algorithm(engine).deadline(Instant::now()));
        assert!(matches!(graph.max_matching(), Err(Error::TimedOut)));
    }
}

/// Solves both weighted problems, checks the proofs, and returns the totals and the engines of the heaviest.
fn proved_totals<W: Cost>(graph: &Bipartite, weight: impl Fn(usize) -> W) -> ([W::Total; 2], Vec<Algorithm>) {
    let heaviest = graph.heaviest_matching(&weight).unwrap();
    let edges = heaviest.pairs().map(|pair| pair.edge);
    assert_eq!(check::heaviest_matching(graph, &weight, edges, heaviest.prices()), Ok(heaviest.total()));
    for pair in heaviest.pairs() {
        assert_eq!(
            (heaviest.mate(pair.left), heaviest.mate(pair.right)),
            (Some(pair.right), Some(pair.left))
        );
    }
    assert_eq!(heaviest.prices().filter_map(|(node, _)| heaviest.mate(node)).count(), 2 * heaviest.len());

    let best = graph.cheapest_largest_matching(&weight).unwrap();
    let edges: Vec<_> = best.pairs().map(|pair| pair.edge).collect();
    let checked =
        check::cheapest_largest_matching(graph, &weight, &edges, best.cover(), best.prices(), best.bonus());
    assert_eq!(checked, Ok(best.total()));
    ([heaviest.total(), best.total()], heaviest.engines().to_vec())
}

#[test]
fn float_weights_and_tables_agree_with_the_simplex() {
    let mut rng = Rng::with_seed(12);
    for round in 0..200 {
        let (left, right) = (rng.usize(1..50), rng.usize(1..50));
        let edges = random_edges(&mut rng, left, right, [2, 20][round % 2] * (left + right));
        let weights: Vec<i32> = edges.iter().map(|_| rng.i32([-900, -9][round / 2 % 2]..50)).collect();
        let mut graph = Bipartite::from_edges(left, right, edges).unwrap();
        let whole = proved_totals(&graph, |edge| weights[edge]).0;
        let real = proved_totals(&graph, |edge| f64::from(weights[edge]) / 7.0).0;
        assert!(real.iter().zip(whole).all(|(real, whole)| (7.0 * real - whole as f64).abs() < 1e-8));
        graph.set_options(Options::default().algorithm(Algorithm::NetworkSimplex));
        assert_eq!(proved_totals(&graph, |edge| weights[edge]).0, whole);
    }
    let graph = Bipartite::from_edges(1, 2, [(0, 0), (0, 1)]).unwrap();
    assert_eq!(graph.heaviest_matching(|edge| [1.0, f32::NAN][edge]).unwrap_err(), Error::BadCost(1));
}

#[test]
fn long_searches_go_to_the_auction_on_a_table_and_else_to_the_simplex() {
    let mut rng = Rng::with_seed(13);
    for (side, degree, engines) in [
        (300, 300, [Algorithm::Auction, Algorithm::Hungarian]),
        (500, 50, [Algorithm::Hungarian, Algorithm::NetworkSimplex]),
    ] {
        let edges = random_edges(&mut rng, side, side, side * degree);
        let graph = Bipartite::from_edges(side, side, edges.iter().copied()).unwrap();
        assert_eq!(proved_totals(&graph, |edge| edges[edge].0 * edges[edge].1).1, engines);
    }
}

/// Each left node has a few neighbours near its own number, as on a board. Few make short paths, and more make long ones.
#[test]
fn a_large_matching_is_the_same_for_any_number_of_threads() {
    let mut rng = Rng::with_seed(3);
    for (count, degree) in [(300_000, 2), (150_000, 4)] {
        let near = |edge: usize| (edge / degree, (edge / degree + rng.usize(..500)).min(count - 1));
        let mut graph = Bipartite::from_edges(count, count, (0..count * degree).map(near)).unwrap();
        let [one, three] = [1, 3].map(|threads| {
            graph.set_options(Options::default().threads(threads));
            let best = graph.max_matching().unwrap();
            assert_eq!(
                check::matching(&graph, best.pairs().map(|pair| pair.edge), best.cover()),
                Ok(best.len())
            );
            Vec::from_iter(best.pairs())
        });
        assert!(one == three);
    }
}
