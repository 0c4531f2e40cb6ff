//! Min-cost flow against brute force and its certificates.

use fastrand::Rng;
use flow::{Algorithm, CostFlow, CostNetwork, Error, Limit, Options, check};

const ENGINES: [Algorithm; 3] = [Algorithm::Auto, Algorithm::NetworkSimplex, Algorithm::Hungarian];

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

/// Checks whatever came out, and returns the cost, or whether the network is feasible.
fn proved(network: &CostNetwork, outcome: Result<CostFlow, Error>) -> Result<i128, bool> {
    match outcome {
        Ok(best) => {
            assert_eq!(check::min_cost_flow(network, listed(&best), best.potentials()), Ok(best.cost()));
            assert!(best.potentials().all(|(node, potential)| best.potential(node) == Some(potential)));
            Ok(best.cost())
        }
        Err(Error::Infeasible { nodes, .. }) => {
            check::infeasible_supplies(network, &nodes).unwrap();
            Err(false)
        }
        Err(Error::Unbounded { edges, .. }) => {
            check::negative_cycle(network, &edges).unwrap();
            Err(true)
        }
        Err(other) => panic!("{other}"),
    }
}

/// Node 0 is a hub in every other network.
fn random_network(rng: &mut Rng, nodes: usize, scale: i128) -> CostNetwork {
    let mut network = CostNetwork::with_nodes(nodes);
    let units = [nodes, 3, 0][rng.usize(..3)];
    random_supplies(rng, &mut network, nodes, units);
    let has_hub = rng.bool();
    let rarity = [1, 1, 60, u32::MAX][rng.usize(..4)];
    for _ in 0..rng.usize(..8 * nodes) {
        let capacity = if rng.u8(..5) == 0 { Limit::Infinite } else { Limit::Finite(rng.u8(1..6)) };
        let [from, to] = [(); 2].map(|()| if has_hub && rng.u8(..6) == 0 { 0 } else { rng.usize(..nodes) });
        let is_odd = rng.u32(..rarity) == 0;
        let edge =
            network.add_edge(from, to, capacity, rng.i128(if is_odd { -3 } else { 0 }..9) * scale).unwrap();
        network.set_lower_bound(edge, u8::from(is_odd && rng.u8(..10) == 0)).unwrap();
    }
    network
}

#[test]
fn every_engine_proves_every_outcome() {
    let mut rng = Rng::with_seed(10);
    let mut outcomes = [0; 3];
    for round in 0..4000 {
        let nodes = rng.usize(1..if round % 7 == 0 { 200 } else { 9 });
        let mut network = random_network(&mut rng, nodes, [1, 1 << 24, 1 << 40, 1 << 80][round % 4]);
        let expected = proved(&network, network.min_cost_flow());
        outcomes[expected.map_or_else(usize::from, |_| 2)] += 1;
        for engine in ENGINES {
            network.set_options(Options::default().algorithm(engine));
            match network.min_cost_flow() {
                Err(Error::Inapplicable(Algorithm::Hungarian)) => {
                    assert!(network.edges().any(|edge| edge.cost < 0))
                }
                outcome => assert_eq!(proved(&network, outcome), expected),
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn cost_scaling_finds_each_optimum_itself() {
    let mut rng = Rng::with_seed(13);
    let mut optima = 0;
    for round in 0..3000 {
        let nodes = rng.usize(1..if round % 7 == 0 { 300 } else { 9 });
        let mut network = random_network(&mut rng, nodes, [1, 1000, 1 << 24, 1 << 40][round % 4]);
        let expected = proved(&network, network.min_cost_flow());
        network.set_options(Options::default().algorithm(Algorithm::CostScaling));
        let outcome = network.min_cost_flow();
        if let Ok(best) = &outcome {
            assert_eq!(best.engines(), [Algorithm::CostScaling], "round {round}");
            optima += 1;
        }
        assert_eq!(proved(&network, outcome), expected);
    }
    assert!(optima > 500);

    let mut network = CostNetwork::with_nodes(2);
    network.add_edge(0, 1, 1, 1i64 << 60).unwrap();
    network.set_options(Options::default().algorithm(Algorithm::CostScaling));
    assert_eq!(network.min_cost_flow().unwrap_err(), Error::Inapplicable(Algorithm::CostScaling));
}

/// Each line of a table takes half of its cells, so the simplex would need a pivot for each of those.
#[test]
fn many_arcs_to_fill_take_cost_scaling() {
    let mut rng = Rng::with_seed(14);
    let side = 150;
    let mut network = CostNetwork::with_nodes(2 * side);
    for row in 0..side {
        network.set_supply(row, side / 2).unwrap();
        network.set_supply(side + row, -(side as i32) / 2).unwrap();
        for column in 0..side {
            network.add_edge(row, side + column, 1, rng.i32(0..10_000)).unwrap();
        }
    }
    let best = network.min_cost_flow().unwrap();
    assert_eq!(best.engines(), [Algorithm::CostScaling]);
    assert!(proved(&network, Ok(best)).is_ok());
}

/// Few of the arcs of such a network have links in the later rounds.
#[test]
fn cost_scaling_solves_dense_networks_on_some_of_their_arcs() {
    let mut rng = Rng::with_seed(16);
    let mut optima = 0;
    for round in 0..600 {
        let nodes = rng.usize(2..25);
        let mut network = CostNetwork::with_nodes(nodes);
        random_supplies(&mut rng, &mut network, nodes, 5 * nodes);
        let dearest = [9, 1000, 1 << 35][round % 3];
        for _ in 0..15 * nodes {
            let cost = rng.i64(-dearest / 8..dearest) >> rng.u8(..if round % 2 == 0 { 1 } else { 30 });
            network.add_edge(rng.usize(..nodes), rng.usize(..nodes), rng.u8(..4), cost).unwrap();
        }
        network.set_options(Options::default().algorithm(Algorithm::CostScaling));
        let outcome = network.min_cost_flow();
        assert!(outcome.iter().all(|best| best.engines() == [Algorithm::CostScaling]), "round {round}");
        optima += usize::from(proved(&network, outcome).is_ok());
    }
    assert!(optima > 400, "{optima}");
}

/// An edge away from the hub costs the difference of the heights of its ends.
#[test]
fn costs_at_one_node_take_only_max_flows() {
    let mut rng = Rng::with_seed(17);
    let mut outcomes = [0; 3];
    for round in 0..3000 {
        let nodes = rng.usize(1..if round % 9 == 0 { 150 } else { 9 });
        let (mut network, scale) = (CostNetwork::with_nodes(nodes), [1, 1 << 40, 1 << 90][round % 3]);
        random_supplies(&mut rng, &mut network, nodes, round % 4);
        let heights: Vec<i128> = (0..nodes).map(|_| rng.i128(-9..9)).collect();
        for _ in 0..rng.usize(..6 * nodes) {
            let [from, to] = [(); 2].map(|()| if rng.u8(..4) == 0 { 0 } else { rng.usize(..nodes) });
            let is_free = from == 0 || to == 0 || from == to;
            let cost = if is_free { rng.i128(-9..20) } else { heights[to] - heights[from] };
            let room = rng.u64(1..5) << (round % 5 / 4 * 40);
            let capacity = if rng.u8(..8) == 0 { Limit::Infinite } else { Limit::Finite(room) };
            let edge = network.add_edge(from, to, capacity, cost * (scale >> (round % 5 / 4 * 30))).unwrap();
            network.set_lower_bound(edge, u8::from(rng.u8(..30) == 0)).unwrap();
        }
        let outcome = network.min_cost_flow();
        let others = [Algorithm::NetworkSimplex, Algorithm::CostScaling, Algorithm::Hungarian];
        assert!(outcome.iter().all(|best| !best.engines().iter().any(|engine| others.contains(engine))));
        outcomes[proved(&network, outcome).map_or_else(usize::from, |_| 2)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn long_runs_of_edits_agree_with_fresh_solves() {
    let mut rng = Rng::with_seed(12);
    let mut optima = 0;
    for round in 0..150 {
        let nodes = rng.usize(1..30);
        let mut solver = random_network(&mut rng, nodes, 1).incremental();
        let edges = solver.network().edges().len();
        for _ in 0..40 {
            if edges > 0 && rng.bool() {
                solver.set_cost(rng.usize(..edges), rng.i128(-2..12) << [0, 0, 40][round % 3]).unwrap();
            } else {
                for change in [1, -1] {
                    let (node, supply) = solver.network().supplies().nth(rng.usize(..nodes)).unwrap();
                    solver.set_supply(node, supply + change).unwrap();
                }
            }
            let outcome = solver.solve();
            let found = proved(solver.network(), outcome);
            assert_eq!(found.ok(), solver.network().min_cost_flow().ok().map(|best| best.cost()));
            optima += usize::from(found.is_ok());
        }
    }
    assert!(optima > 1500, "{optima}");
}

#[test]
fn a_solver_that_is_always_out_of_time_still_finishes() {
    // Each solve does a fixed amount of work before it looks at the clock, so only a kept tree makes progress.
    let mut rng = Rng::with_seed(13);
    let mut network = CostNetwork::with_nodes(2000);
    for _ in 0..20_000 {
        network.add_edge(rng.usize(..2000), rng.usize(..2000), 9, rng.i32(-500..1000)).unwrap();
    }
    let mut solver = network.incremental();
    solver.set_options(Options::default().deadline(std::time::Instant::now()));
    let (tries, best) = (1..2000).find_map(|tries| Some((tries, solver.solve().ok()?))).unwrap();
    assert!(tries > 1);
    assert_eq!(best.cost(), network.min_cost_flow().unwrap().cost());
}

#[test]
fn the_curve_gives_the_least_cost_of_every_amount() {
    let mut rng = Rng::with_seed(14);
    for round in 0..1200 {
        let nodes = rng.usize(2..8);
        let mut network = CostNetwork::with_nodes(nodes);
        for _ in 0..rng.usize(..20) {
            let cost = rng.i32(if round % 2 == 0 { 0 } else { -3 }..9);
            network.add_edge(rng.usize(..nodes), rng.usize(..nodes), rng.u8(..4), cost).unwrap();
        }
        let best = network.min_cost_max_flow(0, 1).unwrap();
        let check = |flows: Vec<_>, side| {
            check::min_cost_max_flow(&network, 0, 1, flows, side, best.flows().potentials())
        };
        assert_eq!(
            check(listed(best.flows()), Some(best.source_side().unwrap())),
            Ok((best.value(), best.cost()))
        );
        assert!(check(listed(best.flows()), Some(&[0, 1])).is_err());
        assert!(best.value() == 0 || check(Vec::new(), best.source_side()).is_err());
        assert_eq!(
            (0..nodes).map(|node| best.flows().flow_between(0, node).unwrap()).sum::<i128>(),
            best.value()
        );

        let paths = best.paths().unwrap();
        assert_eq!(paths.iter().map(|path| path.amount).sum::<i128>(), best.value());
        let edges: Vec<_> = network.edges().collect();
        for path in &paths {
            assert_eq!((path.nodes[0], path.nodes[path.edges.len()]), (0, 1));
            let mut steps = path.edges.iter().zip(path.nodes.windows(2));
            assert!(steps.all(|(&edge, ends)| [edges[edge].from, edges[edge].to] == ends));
        }

        let curve = best.curve().unwrap();
        assert_eq!((curve[0].0, curve[curve.len() - 1]), (0, (best.value(), best.cost())));
        for corners in curve.windows(2) {
            let [(start, base), (end, top)] = [corners[0], corners[1]];
            for amount in start..end {
                let less = network.min_cost_flow_up_to(0, 1, amount).unwrap();
                let expected = base + (top - base) / (end - start) * (amount - start);
                assert_eq!((less.value(), less.cost(), less.source_side()), (amount, expected, None));
            }
        }
    }
}

#[test]
fn a_greatest_flow_names_what_is_wrong() {
    let mut network = CostNetwork::with_nodes(2);
    network.add_edge(0, 1, Limit::<u8>::Infinite, 2).unwrap();
    assert!(matches!(network.min_cost_max_flow(0, 1), Err(Error::Unbounded { edges, .. }) if edges == [0]));
    assert_eq!(network.min_cost_flow_up_to(0, 1, 5).unwrap().cost(), 10);
    assert_eq!(network.min_cost_flow_up_to(0, 1, -5).unwrap_err(), Error::BadNodeCapacity(0));
    assert_eq!(network.min_cost_max_flow(0, 0).unwrap_err(), Error::SourceIsSink(0));
    assert_eq!(network.min_cost_max_flow(0, 2).unwrap_err(), Error::UnknownNode(2));
    network.set_lower_bound(0, 1).unwrap();
    assert!(matches!(network.min_cost_max_flow(0, 1), Err(Error::Malformed(_))));
}

#[test]
fn float_costs_agree_with_whole_ones_at_every_size() {
    let mut rng = Rng::with_seed(15);
    for round in 0..1500 {
        let nodes = rng.usize(2..12);
        let whole = random_network(&mut rng, nodes, 1);
        let Ok(expected) = whole.min_cost_flow() else { continue };
        let unit = [0.25, 2f64.powi(-900), 2f64.powi(800), 0.1][round % 4];
        let mut real = CostNetwork::with_float_costs(nodes);
        for edge in whole.edges() {
            let copy = real.add_edge(edge.from, edge.to, edge.capacity, edge.cost as f64 * unit).unwrap();
            real.set_lower_bound(copy, edge.lower).unwrap();
        }
        for (node, supply) in whole.supplies() {
            real.set_supply(node, supply).unwrap();
        }
        if round % 3 == 0 {
            real.add_edge(0, 1, 1, 1e300).unwrap();
        }
        let best = match real.min_cost_flow() {
            Ok(best) => best,
            // Tenths are not exact, so a cycle of cost 0 may really be negative.
            Err(Error::Unbounded { .. }) if unit == 0.1 => continue,
            Err(other) => panic!("{other}"),
        };
        assert!((best.cost() / unit - expected.cost() as f64).abs() < 1e-9);
        let flows = || best.edges().map(|edge| (edge.edge, edge.from, edge.amount));
        assert_eq!(check::min_float_cost_flow(&real, flows(), best.potentials()), Ok(best.cost()));
        assert!(
            check::min_float_cost_flow(&real, flows(), [(0, f64::NAN), (1, f64::NAN)]).is_err()
                || round % 3 != 0
        );
    }
    let mut real = CostNetwork::with_float_costs(2);
    for bad in [f64::NAN, f64::INFINITY] {
        assert_eq!(real.add_edge(0, 1, 1, bad), Err(Error::BadCost(0)));
    }
}

#[test]
fn the_greatest_capacities_do_not_overflow_a_small_flow() {
    let mut network = CostNetwork::with_nodes(3);
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        network.add_edge(from, to, i128::MAX, 3).unwrap();
    }
    network.set_supply(0, 1).unwrap();
    network.set_supply(2, -1).unwrap();
    for engine in ENGINES {
        network.set_options(Options::default().algorithm(engine));
        assert_eq!(proved(&network, network.min_cost_flow()), Ok(6));
    }
    network.set_options(Options::default());
    network.set_cost(2, -9).unwrap();
    assert_eq!(network.min_cost_flow().unwrap_err(), Error::Overflow);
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
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}

/// Every step gains, and the hub has fewer arcs than a cell.
#[test]
fn a_few_heaviest_walks_down_a_grid_take_shortest_paths() {
    let mut rng = Rng::with_seed(15);
    let side = 60;
    let mut network = CostNetwork::with_nodes(1 + side * side);
    for cell in 1..=side * side {
        let right = (cell % side != 0).then_some(cell + 1);
        for next in right.into_iter().chain((cell + side <= side * side).then_some(cell + side)) {
            network.add_edge(cell, next, 1, -rng.i32(1..100)).unwrap();
            network.add_edge(cell, next, Limit::<u8>::Infinite, 0).unwrap();
        }
    }
    network.add_edge(0, 1, 3, 0).unwrap();
    network.add_edge(side * side, 0, 3, 0).unwrap();
    let [paths, simplex] = [Algorithm::Hungarian, Algorithm::NetworkSimplex].map(|engine| {
        network.set_options(Options::default().algorithm(engine));
        proved(&network, network.min_cost_flow())
    });
    assert!(paths == simplex && paths.is_ok_and(|cost| cost < 0));
}

#[test]
fn a_few_walks_across_a_grid_take_shortest_paths() {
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
    assert_eq!(best.engines(), [Algorithm::Hungarian]);
    // Each row carries one unit straight across.
    assert_eq!(best.cost(), 60 * (59 - 1000));
}

/// Each unit enters a long corridor by a door of its own, so each search runs the whole length.
#[test]
fn many_long_searches_are_given_up_for_the_simplex() {
    let length = 20_000;
    for (units, engines) in
        [(100, &[Algorithm::Hungarian][..]), (1000, &[Algorithm::Hungarian, Algorithm::NetworkSimplex])]
    {
        let mut network = CostNetwork::with_nodes(length + 1);
        for toll in 1..=units {
            network.add_edge(0, toll as usize, 1, toll).unwrap();
        }
        for node in 1..length {
            network.add_edge(node, node + 1, units, 0).unwrap();
            network.add_edge(node, node + 1, units, 1).unwrap();
        }
        network.set_supply(0, units).unwrap();
        network.set_supply(length, -units).unwrap();
        let best = network.min_cost_flow().unwrap();
        assert_eq!(best.engines(), engines);
        assert_eq!(proved(&network, Ok(best)), Ok(units * (units + 1) / 2));
    }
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
