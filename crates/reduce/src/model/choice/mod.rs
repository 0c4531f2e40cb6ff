//! Choice: amounts of items, within the quotas of their groups.
//!
//! If the groups split into two sides that are each laminar, the groups of a side form a tree, and an item is an arc
//! from a leaf of one tree to a leaf of the other. The cheapest engine that fits then solves it.

mod matching;
mod nesting;
mod program;
mod shortage;
mod solve;
mod stated;
mod table;

pub(crate) use nesting::Nesting;
pub use stated::Choice;
pub(crate) use stated::{Lists, Members, Quota};
