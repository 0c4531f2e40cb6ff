//! One model of variables, linear rows and goals, which is recognised and solved as a flow where it is one.
//!
//! ```
//! use model::{Model, Status};
//!
//! // Two vans carry crates to two shops, which need 3 and 4. Each van holds 5.
//! let mut model = Model::new();
//! let [[a1, a2], [b1, b2]] = [[(); 2]; 2].map(|shops| shops.map(|()| model.integer(0..)));
//! model.constrain(a1 + a2, ..=5)?;
//! model.constrain(b1 + b2, ..=5)?;
//! model.constrain(a1 + b1, 3..)?;
//! model.constrain(a2 + b2, 4..)?;
//! model.minimize(2 * a1 + 3 * a2 + 4 * b1 + 9 * b2)?;
//!
//! let best = model.solve()?;
//! assert_eq!((best.status, best.goals[0].to_string()), (Status::Optimal, "22".to_owned()));
//! assert_eq!(best.reduction.to_string(), "a min-cost flow on 5 nodes");
//! assert!(best.certificate.is_proof());
//! # Ok::<(), model::Error>(())
//! ```
//!
//! Each goal goes through `presolve`, and then through `network`, which looks for a flow with the test in
//! `realization`. What is no flow goes to `search`. `check` then judges the answer and its proof on the model alone.

mod absolute;
mod bottleneck;
mod check;
mod conflict;
mod error;
mod exact;
mod export;
mod interval;
mod intervals;
mod model;
mod network;
mod optima;
mod options;
// For the kinds of gridflow, and no part of the interface.
#[doc(hidden)]
pub mod plain;
mod presolve;
mod realization;
mod region;
mod run;
mod search;
mod solution;
mod solve;
mod squares;
mod step;
mod sum;
mod what_if;

pub use base::Number;
pub use check::{Breach, Refusal};
pub use conflict::Remedy;
pub use error::Error;
pub use export::{Arc, Names, Network, Part, float_note};
pub use model::{Domain, Ends, Model, Sense};
pub use options::{Method, Options, Stats, Status};
pub use solution::{Certificate, Dual, Form, Proof, Reduction, Solution, Values};
pub use sum::{Objective, Row, Sum, Variable};
pub use what_if::{WhatIf, Worth};
