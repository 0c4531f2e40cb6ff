//! Results are written in the caller's ids, with their proofs.

#![cfg(feature = "serde")]

use flow::petgraph::graphmap::DiGraphMap;
use flow::{Cut, Lattice};
use serde_json::json;

#[test]
fn a_flow_is_its_value_edges_and_cut() {
    let graph = DiGraphMap::<_, _>::from_edges([("s", "t", 3)]);
    let best = flow::max_flow(&graph, "s", "t", |edge| *edge.2).unwrap();
    let cut = json!({ "side": ["s"], "edges": [["s", "t"]], "nodes": [] });
    let edges = json!([{ "edge": ["s", "t"], "from": "s", "to": "t", "amount": 3 }]);
    assert_eq!(json!(best), json!({ "value": 3, "edges": edges, "min_cut": cut }));
    let text = cut.to_string();
    assert_eq!(serde_json::from_str::<Cut<&str, (&str, &str)>>(&text).unwrap(), best.min_cut());
}

#[test]
fn a_lattice_flow_has_every_amount() {
    let mut lattice = Lattice::new(&[2]).unwrap();
    lattice.set_source_capacities(|node| [5, 0][node]).unwrap();
    lattice.set_sink_capacities(|node| [0, 5][node]).unwrap();
    lattice.add_offset(&[1], |_, _| 2).unwrap();
    let expected = json!({
        "value": 2,
        "from_source": [2, 0],
        "to_sink": [0, 2],
        "steps": [{ "edge": 0, "from": 0, "to": 1, "amount": 2 }],
        "min_cut": ["Source", "Sink"],
    });
    assert_eq!(json!(lattice.max_flow().unwrap()), expected);
}

#[test]
fn matchings_and_cheapest_flows_carry_their_proofs() {
    let graph = DiGraphMap::<_, _>::from_edges([("s", "t", 3)]);
    let pairs = json!([{ "left": "s", "right": "t", "edge": ["s", "t"] }]);
    let largest = flow::bipartite_matching(&graph, |node| node == "s").unwrap();
    assert_eq!(json!(largest), json!({ "pairs": pairs, "cover": ["s"] }));
    assert_eq!(json!(flow::maximum_matching(&graph).unwrap()), json!({ "pairs": pairs, "barrier": [] }));
    let heaviest = flow::heaviest_matching(&graph, |node| node == "s", |_| 0.5).unwrap();
    let prices = json!([["s", 0.5], ["t", 0.0]]);
    assert_eq!(
        json!(heaviest),
        json!({ "total": 0.5, "pairs": pairs, "prices": prices, "bonus": 0.0, "cover": [] })
    );

    let cheapest = json!(flow::min_cost_max_flow(&graph, "s", "t", |edge| *edge.2, |_| 2).unwrap());
    assert_eq!((&cheapest["value"], &cheapest["source_side"]), (&json!(3), &json!(["s"])));
    assert_eq!(
        (&cheapest["flows"]["cost"], &cheapest["flows"]["potentials"][1][0]),
        (&json!(6), &json!("t"))
    );
    let expected =
        json!({ "cost": 7, "pairs": [[0, 0]], "prices": [[0], [0]], "bonus": 7, "cover": [[0], []] });
    assert_eq!(json!(flow::assign(1, 1, |_, _| Some(7)).unwrap()), expected);
}
