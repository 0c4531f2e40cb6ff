//! Successive shortest paths: the Hungarian method, on any network.
//!
//! Throughout, no arc with room has a negative reduced cost, but nodes may be out of balance. Each excess in turn
//! takes a shortest way to the nearest deficit. That suits few units on long ways, where the simplex's trees grow
//! deep.

mod curve;
mod patience;
mod residual;
mod router;
mod search;

pub(super) use curve::slopes;
pub(super) use router::{Effort, solve};
