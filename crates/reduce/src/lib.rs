//! Reduces grid problems to flows, decodes the answers and checks their proofs. It knows no files.
//!
//! Each kind of problem states a [`model::Model`], and has a check that shares no logic with it. [`solve()`]
//! never returns an answer that has not passed its check.
//!
//! ```
//! use gridflow_reduce::grid_model::{Board, Family, Step};
//! use gridflow_reduce::{Kind, Lines, Options, Problem, Rules, solve};
//!
//! let mut rules = Rules::new(Kind::Place);
//! rules.lines = vec![Lines::new(Family::along(Step::ROW)), Lines::new(Family::along(Step::COLUMN))];
//! let problem = Problem::new(Board::from_rows(&[".X..", "....", "XX..", "...."])?, rules)?;
//! assert_eq!(solve(&problem, &Options::default())?.value, Some(5.into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod error;
mod explain;
mod export;
mod goal;
mod kinds;
mod links;
mod listed;
mod problem;
mod rules;
mod solution;
mod solve;
mod stated;
mod validate;
mod verify;
mod words;

pub use answer::{Answer, Certificate, Explanation, Gate, Rectangle, Segment};
pub use base::{Monitor, Number, NumberError, Progress, Stage};
pub use error::{Error, Refusal};
pub use export::{Export, export, linear_program};
pub use goal::{Goal, Score};
pub use kinds::{Kind, PlaceModel, Rule, breaches};
pub use links::{Link, Links};
pub use model::plain::Optimum;
pub use model::{Method, Options, Stats, Status};
pub use problem::Problem;
pub use rules::{Lines, Rules, Shape, Sides};
pub use solution::Solution;
pub use solve::solve;
pub use verify::{check_answer, check_impossible, score};
pub use {flow, grid_model, model};
