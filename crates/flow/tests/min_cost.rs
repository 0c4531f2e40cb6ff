//! Min-cost flow against brute force and its certificates.

use fastrand::Rng;
use flow::{Algorithm, Bipartite, CostFlow, CostNetwork, Error, Limit, Options, check};

fn listed(flow: &CostFlow) -> Vec<(usize, usize, i128)> {
    flow.edges().map(|edge| (edge.edge, edge.from, edge.amount)).collect()
}

fn random_supplies(rng: &mut Rng, network: &mut CostNetwork, nodes: usize, units: usize) -> Vec<i32> {
    let mut supplies = vec![0; nodes];
    for _ in 0..units {
        supplies[rng.usize(..nodes)] += 1;
        supplies[rng.usize(..nodes)] -= 1;
    }
    supplies.iter().enumerate().for_each(|(node, &supply)| network.set_supply(node, supply).unwrap());
    supplies
}

#[test]
fn the_cost_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(9);
    for round in 0..4000 {
        let nodes = rng.usize(1..5);
        let mut network = CostNetwork::with_nodes(nodes);
        let supplies = random_supplies(&mut rng, &mut network, nodes, round % 3);
        // Each entry is what the nodes still have to send, and the cost so far.
        let mut states = vec![(supplies, 0)];
        for _ in 0..rng.usize(..7) {
            let (from, to, lower, cost) =
                (rng.usize(..nodes), rng.usize(..nodes), rng.i32(0..4) / 3, rng.i32(-4..6));
            let capacity = lower + rng.i32(0..3);
            let edge = network.add_edge(from, to, capacity, cost).unwrap();
            network.set_lower_bound(edge, lower).unwrap();
            let send = |(left, total): &(Vec<i32>, i32), amount| {
                let mut left = left.clone();
                left[from] -= amount;
                left[to] += amount;
                (left, total + amount * cost)
            };
            states = states
                .iter()
                .flat_map(|state| (lower..=capacity).map(move |amount| send(state, amount)))
                .collect();
        }
        let cheapest = states
            .iter()
            .filter(|(left, _)| left.iter().all(|&unsent| unsent == 0))
            .map(|state| state.1)
            .min();
        assert_eq!(network.min_cost_flow().ok().map(|best| best.cost()), cheapest.map(i128::from));
    }
}

#[test]
fn every_outcome_is_proved() {
    let mut rng = Rng::with_seed(10);
    let mut outcomes = [0; 3];
    for round in 0..6000 {
        let nodes = rng.usize(1..if round % 10 == 0 { 200 } else { 9 });
        let (mut network, scale) = (CostNetwork::with_nodes(nodes), [1, 1 << 24, 1 << 80][round % 3]);
        random_supplies(&mut rng, &mut network, nodes, nodes);
        for _ in 0..rng.usize(..8 * nodes) {
            let capacity = if rng.u8(..5) == 0 { Limit::Infinite } else { Limit::Finite(rng.u8(1..6)) };
            let edge = network
                .add_edge(rng.usize(..nodes), rng.usize(..nodes), capacity, rng.i128(-3..9) * scale)
                .unwrap();
            network.set_lower_bound(edge, rng.u8(..10) / 9).unwrap();
        }
        match network.min_cost_flow() {
            Ok(best) => {
                outcomes[0] += 1;
                assert_eq!(check::min_cost_flow(&network, listed(&best), best.potentials()), Ok(best.cost()));
            }
            Err(Error::Infeasible { nodes, .. }) => {
                outcomes[1] += 1;
                check::infeasible_supplies(&network, &nodes).unwrap();
            }
            Err(Error::Unbounded { edges, .. }) => {
                outcomes[2] += 1;
                check::negative_cycle(&network, &edges).unwrap();
            }
            Err(other) => panic!("{other}"),
        }
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}

#[test]
fn shortest_paths_prove_a_circulation_or_decline_it() {
    let mut rng = Rng::with_seed(11);
    let mut outcomes = [0; 2];
    for round in 0..6000 {
        let nodes = rng.usize(1..if round % 10 == 0 { 100 } else { 9 });
        let (mut network, scale) = (CostNetwork::with_nodes(nodes), [1, 1 << 24, 1 << 52][round % 3]);
        for _ in 0..rng.usize(..6 * nodes) {
            let [from, to] = [(); 2].map(|()| if rng.u8(..4) == 0 { 0 } else { rng.usize(..nodes) });
            let capacity = if rng.u8(..12) == 0 { Limit::Infinite } else { Limit::Finite(rng.u8(..6)) };
            let least = if from == 0 || to == 0 { -9 } else { -i128::from(round % 4 == 0) };
            network.add_edge(from, to, capacity, rng.i128(least..9) * scale).unwrap();
        }
        let mut solve = |engine| {
            network.set_options(Options::default().algorithm(engine));
            network.min_cost_flow()
        };
        let [simplex, auto, paths] =
            [Algorithm::NetworkSimplex, Algorithm::Auto, Algorithm::Hungarian].map(&mut solve);
        let declined = matches!(paths, Err(Error::Inapplicable(_)));
        outcomes[usize::from(declined)] += 1;
        for found in [auto, paths].into_iter().take(if declined { 1 } else { 2 }) {
            assert_eq!(found.as_ref().map(CostFlow::cost).ok(), simplex.as_ref().map(CostFlow::cost).ok());
            if let Ok(best) = found {
                assert_eq!(check::min_cost_flow(&network, listed(&best), best.potentials()), Ok(best.cost()));
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn deep_trees_make_the_simplex_hand_a_circulation_over() {
    let (side, hub) = (60, 3600);
    let mut network = CostNetwork::with_nodes(hub + 1);
    for cell in 0..hub {
        let (row, column) = (cell / side, cell % side);
        for next in [(column + 1 < side).then_some(cell + 1), (row + 1 < side).then_some(cell + side)]
            .into_iter()
            .flatten()
        {
            network.add_edge(cell, next, 1, 1).unwrap();
            network.add_edge(next, cell, 1, 1).unwrap();
        }
    }
    for row in 0..side {
        network.add_edge(hub, row * side, 1, -1000).unwrap();
        network.add_edge(row * side + side - 1, hub, 1, 0).unwrap();
    }
    let best = network.min_cost_flow().unwrap();
    assert_eq!(best.engines(), [Algorithm::NetworkSimplex, Algorithm::Hungarian]);
    // Each row carries one unit straight across.
    assert_eq!(best.cost(), 60 * (59 - 1000));
}

#[test]
fn spoiled_answers_are_refused() {
    let mut network = CostNetwork::with_nodes(2);
    network.add_edge(0, 1, 2, 1).unwrap();
    network.add_edge(0, 1, Limit::<u8>::Infinite, 5).unwrap();
    network.set_supply(0, 3).unwrap();
    network.set_supply(1, -3).unwrap();
    let check =
        |cheap, dear, rise| check::min_cost_flow(&network, [(0, 0, cheap), (1, 0, dear)], [(1, rise)]);
    assert_eq!(check(2, 1, 5), Ok(7));
    for (cheap, dear, rise) in [(1, 2, 5), (3, 0, 5), (2, 0, 5), (2, 1, 4), (2, 1, 6), (2, 1, i128::MIN)] {
        assert!(check(cheap, dear, rise).is_err());
    }
    assert!(check::infeasible_supplies(&network, &[0]).is_err());
    assert!(check::negative_cycle(&network, &[1]).is_err());
}

#[test]
fn unequal_totals_and_overflow_are_errors() {
    let mut network = CostNetwork::with_nodes(2);
    network.add_edge(0, 1, u64::MAX, 1i128 << 70).unwrap();
    network.set_supply(0, 5).unwrap();
    network.set_supply(1, -3).unwrap();
    assert!(matches!(network.min_cost_flow(), Err(Error::Unbalanced { supply: 5, demand: 3, .. })));
    network.set_supply(1, -5).unwrap();
    assert_eq!(network.min_cost_flow().unwrap().cost(), 5 << 70);
    network.set_supply(0, 1i64 << 60).unwrap();
    network.set_supply(1, -1i64 << 60).unwrap();
    assert_eq!(network.min_cost_flow().unwrap_err(), Error::Overflow);
}

#[test]
fn a_dense_assignment_with_long_searches_goes_to_the_simplex() {
    let side = 150;
    let edges = (0..side * side).map(|edge| (edge / side, edge % side));
    let graph = Bipartite::from_edges(side, side, edges).unwrap();
    let best = graph.heaviest_matching(|edge| ((edge / side + 1) * (edge % side + 1)) as i64).unwrap();
    assert_eq!(best.engines(), [Algorithm::Hungarian, Algorithm::NetworkSimplex]);
    // By the rearrangement inequality, like goes with like.
    assert_eq!(best.total(), (1..=side as i128).map(|rank| rank * rank).sum());
}
