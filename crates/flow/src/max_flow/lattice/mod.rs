//! Max-flow on a lattice, whose arcs are offsets and not arrays.
//!
//! What the caller states is kept in reading order, as one `plane` of numbers for each offset. `transfer` copies it
//! into a `mesh`, the residual graph, whose nodes lie in `blocks`, and copies the flows back into planes.

mod blocks;
mod cheapest;
mod grid;
mod mesh;
mod network;
mod planar;
mod plane;
mod result;
mod solve;
mod stated;
mod tiles;
mod transfer;

pub use cheapest::LatticeCostFlow;
pub use network::Lattice;
pub use result::LatticeFlow;
pub use stated::{LatticeEdge, Side};
