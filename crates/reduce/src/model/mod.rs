//! The three models that every kind is stated in, and a trait for reductions of your own. They know no boards.
//!
//! | Model | Holds | Is a flow when |
//! | --- | --- | --- |
//! | [`Choice`] | Items with amounts, in groups with quotas | The groups split into two sides, each nested |
//! | [`Labels`] | A yes or no for each item, and ties between pairs | Flipping some items makes every pair prefer to agree |
//! | [`Routes`] | Walks along arcs, through nodes with bounds | Always |
//!
//! A model that is no flow goes to the exact search. [`Reduction`] shows how to use one.

mod aim;
mod any;
mod choice;
mod circulation;
mod column;
mod formulation;
mod graph;
mod labels;
mod lattice;
mod listing;
mod lp_text;
mod narrowing;
pub(crate) mod outcome;
mod reduction;
mod routes;
mod run;

pub use any::Model;
pub use choice::Choice;
pub use labels::{Labels, Tie};
pub use outcome::Plan;
pub use reduction::{Checked, Reduction, solve};
pub use routes::Routes;

pub(crate) use aim::{Aim, Meaning};
pub(crate) use choice::{Lists, Members, Quota};
pub(crate) use column::{Column, UNLIMITED, from_limit};
pub(crate) use labels::{LatticeTies, State, Ties};
pub(crate) use lattice::{Adjacency, Extent, Pattern};
pub(crate) use listing::{Agreement, Optima};
pub(crate) use outcome::{Obstacle, Outcome, Proof};
pub(crate) use run::Run;
