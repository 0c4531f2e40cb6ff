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
