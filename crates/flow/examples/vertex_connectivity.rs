//! The fewest routers whose loss parts two offices: a minimum cut in which only nodes have capacities.

use flow::petgraph::graphmap::UnGraphMap;
use flow::{Limit, Network};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cables =
        [("east", "a"), ("east", "b"), ("a", "c"), ("b", "c"), ("c", "west"), ("c", "d"), ("d", "west")];
    let graph = UnGraphMap::<_, ()>::from_edges(cables);
    let mut network = Network::from_graph(&graph, |_| Limit::<u32>::Infinite)?;
    for router in ["a", "b", "c", "d"] {
        network.set_node_capacity(router, 1)?;
    }
    let weakest = network.max_flow("east", "west")?.min_cut().nodes;
    println!("the offices are parted by losing {weakest:?}");
    assert_eq!(weakest, ["c"]);
    Ok(())
}
