#![doc = include_str!("../README.md")]

mod assign;
pub mod check;
mod column;
mod debug;
mod error;
mod general;
mod global_cut;
mod ids;
mod import;
mod matching;
mod max_flow;
mod min_cost;
mod number;
mod options;
mod radix;
mod rounding;
#[cfg(feature = "serde")]
mod serialize;
mod shape;

pub use assign::{Assigner, Assignment, assign};
pub use error::Error;
pub use general::{Bipartition, GeneralGraph, GeneralMatching, bipartition, maximum_matching};
pub use global_cut::global_min_cut;
pub use import::FlowGraph;
pub use matching::{
    Bipartite, Matching, Pair, Usage, WeightedMatching, bipartite_matching, cheapest_largest_matching,
    heaviest_matching,
};
pub use max_flow::{
    Cut, CutTree, Flow, IncrementalFlow, Lattice, LatticeCostFlow, LatticeEdge, LatticeFlow, Network, Path,
    Side, gomory_hu_tree, max_flow,
};
pub use min_cost::{
    CostFlow, CostNetwork, IncrementalCostFlow, MinCostMaxFlow, min_cost_flow, min_cost_max_flow,
};
pub use number::{Amount, Capacity, Cost, Integer, Limit};
pub use options::{Algorithm, Options};
pub use petgraph;
pub use shape::{Edge, EdgeFlow};
