//! Labels: a yes or no for each item, with costs on items and on pairs.
//!
//! Every tie is paid when one literal holds and another does not. If the items can be flipped so that both literals
//! of each tie have the same sign, a tie is an arc, and the best labels are a minimum cut (Picard and Ratliff, 1975).

mod cut;
mod face;
mod on_lattice;
mod program;
mod solve;
mod stated;

pub use stated::{Labels, Tie};
pub(crate) use stated::{LatticeTies, State, Ties};
