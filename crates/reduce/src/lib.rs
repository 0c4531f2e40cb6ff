//! Reduces grid problems to flows, decodes the answers and checks their proofs. It knows no files.
//!
//! Each kind of problem is one module with a reduction and a check that share no logic. [`solve`] never
//! returns an answer that has not passed its check.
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
mod checking;
mod cover;
mod cut;
mod error;
mod exact;
mod export;
mod memory;
mod number;
mod pairs;
mod partition;
mod paths;
mod place;
mod plan;
mod problem;
mod program;
mod rules;
#[allow(dead_code, unused_imports)]
mod search;
mod select;
mod sides;
mod solve;
#[allow(dead_code)]
mod watch;
mod words;

pub use answer::{Answer, Certificate, Explanation, Gate, Link, Rectangle, Segment};
pub use error::{Error, Refusal};
pub use export::{Export, Optimum, export};
pub use number::{Number, NumberError};
pub use problem::Problem;
pub use program::linear_program;
pub use rules::{Goal, Kind, Lines, Rules, Shape};
pub use solve::{Method, Options, Solution, Stats, Status, check_answer, check_impossible, solve};
pub use watch::{Monitor, Progress, Stage};
pub use {flow, grid_model};
