//! Rules in a small part of Python's expression syntax. They are parsed, expanded into a [`model::Model`], and
//! evaluated again on its answer. The crate knows no files.
//!
//! ```
//! use base::Watch;
//! use language::{Entry, Role, Specification, World};
//!
//! let specification = Specification::parse(vec![
//!     Entry::new(Role::Variable, "takes", "binary for item in range(5)"),
//!     Entry::new(Role::Rule, "apart", "not (takes[item] and takes[item + 1]) for item in range(4)"),
//!     Entry::new(Role::Goal, "", "maximize sum(item * takes[item] for item in takes)"),
//! ])?;
//! let mut model = model::Model::new();
//! let (expansion, goals) = specification.expand(World::default(), &mut model, &Watch::default())?;
//! for (sense, objective) in goals {
//!     model.add_goal(sense, objective)?;
//! }
//! let values = model.solve()?.values.expect("to take nothing is legal");
//! let judgement = expansion.judge(&|variable| values.get(variable), &Watch::default())?;
//! assert!(judgement.breaches.is_empty());
//! assert_eq!(judgement.goals, [6.into()]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod budget;
mod code;
mod compile;
mod data;
mod error;
mod evaluate;
mod expand;
mod expansion;
mod keys;
pub mod limits;
mod lower;
mod names;
mod parse;
mod probes;
mod specification;
mod syntax;
mod value;
mod words;

pub use data::{Datum, Fields, Scene, Side, Texts, World};
pub use error::{Error, Place};
pub use expansion::{Expansion, Judgement, Member, Shown, Variables};
pub use names::Key;
pub use specification::{Entry, Role, Specification};
