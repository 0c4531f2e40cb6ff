//! How the kinds state a model. Nothing here knows a board.
//!
//! [`Rows`] is the model written out. The other blocks are regular, and go to an engine as they are. They write
//! themselves out for anything else: other goals, the list of optima, and export.

mod bottleneck;
mod graphs;
mod labels;
mod lattice;
mod lattice_cut;
mod lattice_routes;
mod objective;
mod outcome;
mod routes;
mod rows;
mod sampling;
mod sifting;
mod table;
mod totals;
mod walks;

pub(crate) use graphs::{Conflicts, GeneralMatching, Matching};
pub(crate) use labels::{Labels, State, Tie};
pub(crate) use lattice::{Adjacency, Extent, Pattern, UNLIMITED, from_limit};
pub(crate) use objective::Objective;
pub(crate) use outcome::{Outcome, Primal, Proof};
pub(crate) use routes::Routes;
pub(crate) use rows::{Quota, Rows};
pub(crate) use table::Table;
pub(crate) use totals::Totals;

use base::Watch;
use model::plain::Run;

use crate::Error;

/// A model, which may leave its variables and rows implicit.
pub(crate) trait Block {
    fn rows(&self, watch: &Watch) -> Result<Rows, Error>;

    fn solve(self: Box<Self>, job: &mut Job) -> Result<Outcome, Error>;
}

/// One solve of a kind's model.
pub(crate) struct Job<'a, 'b> {
    pub(crate) run: &'a mut Run<'b>,
    /// Those of the weights.
    pub(crate) decimals: u32,
    /// Is given the places in a dual of some rows that prevent a flow, or none if the kind has said that it is none.
    pub(crate) why_no_flow: &'a dyn Fn(&[usize]) -> String,
    pub(crate) why_searched: Option<String>,
}
