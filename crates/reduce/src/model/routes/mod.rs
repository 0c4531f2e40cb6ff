//! Routes: walks along arcs, through nodes that bound how often they are used.
//!
//! Each node is split into an entrance and an exit, and the walks are a circulation through a hub.

mod on_lattice;
mod solve;
mod stated;
mod walks;

pub use stated::Routes;
