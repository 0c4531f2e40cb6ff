//! The duals of a cheapest flow on a lattice prove it, on the network that spells the lattice out.

use fastrand::Rng;
use flow::{Algorithm, CostNetwork, Error, Lattice, LatticeCostFlow, LatticeEdge, Limit, Side, check};

fn random_lattice(rng: &mut Rng, is_acyclic: bool) -> Lattice {
    let sizes: Vec<usize> = (0..rng.usize(1..=3)).map(|_| rng.usize(1..=6)).collect();
    let wraps: Vec<bool> = sizes.iter().map(|_| !is_acyclic && rng.u8(..3) == 0).collect();
    let mut lattice = Lattice::wrapped(&sizes, &wraps).unwrap();
    let top = [2, 4, 1000, 1 << 40][rng.usize(..4)];
    let draw = |rng: &mut Rng, zeros: u8, infinities: u8| match rng.u8(..100) {
        lot if lot < infinities => Limit::Infinite,
        lot if lot >= 100 - zeros => Limit::Finite(0),
        _ => Limit::Finite(rng.u64(..top)),
    };
    lattice.set_source_capacities(|_| draw(rng, 70, 3)).unwrap();
    lattice.set_sink_capacities(|_| draw(rng, 70, 3)).unwrap();
    if rng.bool() {
        lattice.set_node_capacities(|_| draw(rng, 5, 10)).unwrap();
    }
    for _ in 0..rng.usize(..7) {
        let mut offset: Vec<isize> = sizes.iter().map(|_| rng.isize(-2..=2)).collect();
        if is_acyclic {
            *offset.last_mut().unwrap() = rng.isize(1..=2);
        }
        lattice.add_offset(&offset, |_, _| draw(rng, 10, 40)).unwrap();
    }
    lattice
}

/// Node n has its entrance at 2n and its exit at 2n + 1. Each unit from the hub earns `bonus`.
fn checked_cost(lattice: &Lattice, costs: &[i128], best: &LatticeCostFlow, bonus: i128) -> i128 {
    let hub = 2 * costs.len();
    let mut network = CostNetwork::with_nodes(hub + 1);
    let (mut flows, mut potentials) = (Vec::new(), vec![(hub, 0)]);
    let mut add = |from, to, capacity, cost: i128, flow| {
        flows.push((network.add_edge(from, to, capacity, cost).unwrap(), from, flow));
    };
    for node in 0..costs.len() {
        let (start, end) = (LatticeEdge::FromSource(node), LatticeEdge::ToSink(node));
        add(hub, 2 * node, lattice.capacity(start), -bonus, best.flow(start));
        add(2 * node + 1, hub, lattice.capacity(end), 0, best.flow(end));
        let mut leaving = best.flow(end);
        for offset in 0..lattice.offset_count() {
            let step = LatticeEdge::Step { from: node, offset };
            if let Some(to) = lattice.neighbour(node, offset) {
                add(2 * node + 1, 2 * to, lattice.capacity(step), costs[to], best.flow(step));
                leaving += best.flow(step);
            }
        }
        add(2 * node, 2 * node + 1, lattice.node_capacity(node), 0, leaving);
        let side = best.min_cut().map_or(Side::Sink, |sides| sides[node]);
        let [entrance, exit] = best.potentials(node);
        potentials.push((2 * node, entrance - bonus * i128::from(side != Side::Sink)));
        potentials.push((2 * node + 1, exit - bonus * i128::from(side == Side::Source)));
    }
    check::min_cost_flow(&network, flows, potentials).unwrap() + bonus * best.value()
}

#[test]
fn the_cut_and_the_potentials_prove_the_flow() {
    let mut rng = Rng::with_seed(1);
    let mut gainful = 0;
    for round in 0..1500 {
        let is_acyclic = round % 2 == 0;
        let lattice = random_lattice(&mut rng, is_acyclic);
        let top = [1, 9, 1 << 30, 1 << 62][rng.usize(..4)];
        let least = if is_acyclic { -top } else { 0 };
        let costs: Vec<i128> = (0..lattice.node_count()).map(|_| rng.i128(least..=top)).collect();
        let Ok(greatest) = lattice.max_flow() else {
            assert!(matches!(lattice.min_cost_max_flow(|node| costs[node]), Err(Error::Unbounded { .. })));
            continue;
        };
        let best = lattice.min_cost_max_flow(|node| costs[node]).unwrap();
        assert_eq!(best.value(), greatest.value());
        let bonus = costs.iter().map(|cost| cost.abs()).sum::<i128>() + [1, 2, 1 << 64][round % 3];
        assert_eq!(checked_cost(&lattice, &costs, &best, bonus), best.cost(), "round {round}");
        assert_eq!(best.steps().map(|step| step.amount * costs[step.to]).sum::<i128>(), best.cost());

        let any = lattice.min_cost_flow(|node| costs[node]).unwrap();
        assert_eq!(checked_cost(&lattice, &costs, &any, 0), any.cost(), "round {round}");
        gainful += usize::from(any.cost() < best.cost().min(0));
    }
    assert!(gainful > 50);
}

#[test]
fn gains_on_a_cycle_are_refused() {
    let mut lattice = Lattice::wrapped(&[3], &[true]).unwrap();
    lattice.add_offset(&[1], |_, _| 1).unwrap();
    assert_eq!(lattice.min_cost_flow(|_| -1).unwrap_err(), Error::Inapplicable(Algorithm::Auto));
    assert_eq!(lattice.min_cost_flow(|_| i128::MAX / 4).unwrap_err(), Error::Overflow);
}
