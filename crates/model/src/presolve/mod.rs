//! Presolve: what is left of a model once the obvious has been drawn from it.
//!
//! Every step keeps all legal values, so that a later goal, or a list of optima, loses none.

mod reduced;
mod tighten;
mod twins;

pub(crate) use reduced::{Presolved, Reduced};
pub(crate) use tighten::{Eagerness, Tightener};
