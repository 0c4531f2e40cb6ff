//! The primal network simplex method (Dantzig, 1951), with Cunningham's leaving rule (1976).
//!
//! Supplies and demands start on artificial arcs at an extra root, too dear to stay in any feasible optimum.
//! The tree is strongly feasible: every node can send some flow up to the root, which rules out cycling.

mod basis;
mod pivots;
mod pricing;
mod start;
mod tree;

pub(crate) use basis::Basis;
pub(super) use pivots::solve;
