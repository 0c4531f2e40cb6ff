//! An exact solver for integer programs, for the models that are no flow. It knows no boards.
//!
//! Presolving merges conflicts into cliques and splits the program into independent parts. Each part is solved by branch
//! and cut, in turn with clause learning, a gradient method for bounds and local searches for answers.
//!
//! Floats only guide. Every bound is a Lagrangian bound computed in integers (`prices`), every cut is derived in
//! integers (`cuts`), and every answer is checked in integers. Effort is counted and not timed, so a search that
//! ends before its time limit always gives the same answer.

mod anneal;
mod branching;
mod chains;
mod cliques;
mod cuts;
mod domain;
mod factor;
mod gradient;
mod learning;
mod matrix;
mod maximise;
mod neighbourhood;
mod optima;
mod oracle;
mod packing;
mod parity;
mod parts;
mod point;
mod portfolio;
mod prices;
mod program;
mod relaxation;
mod simplex;
mod state;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

pub(crate) use maximise::{Found, maximise};
pub(crate) use optima::{backbone, optima};
pub(crate) use program::Program;
