//! Gomory–Hu trees against brute force.

use fastrand::Rng;
use flow::petgraph::graph::{NodeIndex, UnGraph};
use flow::{Network, check};

#[test]
fn every_pair_and_the_whole_graph_get_a_least_cut() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let nodes = rng.usize(..8);
        let mut graph = UnGraph::<(), u8>::default();
        let ids: Vec<_> = (0..nodes).map(|_| graph.add_node(())).collect();
        for _ in 0..rng.usize(..=3 * nodes) {
            graph.add_edge(ids[rng.usize(..nodes)], ids[rng.usize(..nodes)], rng.u8(..6));
        }
        let holds = |side: u32, node: NodeIndex| side >> node.index() & 1 == 1;
        let mask = |side: &[NodeIndex]| side.iter().map(|node| 1 << node.index()).sum::<u32>();
        let capacity = |side: u32| -> i128 {
            let edges = graph.raw_edges().iter();
            let crossing = edges.filter(|edge| holds(side, edge.source()) != holds(side, edge.target()));
            crossing.map(|edge| i128::from(edge.weight)).sum()
        };
        let splits = 1..(1u32 << nodes) - 1;

        let tree = flow::gomory_hu_tree(&graph, |edge| *edge.weight()).unwrap();
        let global = tree.global_min_cut();
        assert_eq!(global.as_ref().map(|cut| cut.0), splits.clone().map(capacity).min());
        assert!(
            global
                .is_none_or(|(value, side)| splits.contains(&mask(&side)) && capacity(mask(&side)) == value)
        );
        assert_eq!(tree.edges().len(), nodes.saturating_sub(1));
        assert!(tree.edges().all(|(from, to, value)| tree.min_cut(from, to).unwrap().0 == value));
        let halves = flow::gomory_hu_tree(&graph, |edge| f32::from(*edge.weight()) / 2.0).unwrap();
        let network = Network::from_graph(&graph, |edge| *edge.weight()).unwrap();
        for (&from, &to) in ids.iter().flat_map(|from| ids.iter().map(move |to| (from, to))) {
            let least =
                splits.clone().filter(|&side| holds(side, from) && !holds(side, to)).map(capacity).min();
            assert_eq!(halves.min_cut(from, to).map(|cut| (2.0 * cut.0) as i128), least);
            assert_eq!(tree.min_cut(from, to).map(|cut| cut.0), least);
            if let Some((value, side)) = tree.min_cut(from, to) {
                let best = network.max_flow(from, to).unwrap();
                let flows = best.edges().map(|edge| (edge.edge, edge.from, edge.amount));
                assert_eq!(check::max_flow(&network, &[from], &[to], flows, &side, &[]), Ok(value));
            }
        }
    }
}
