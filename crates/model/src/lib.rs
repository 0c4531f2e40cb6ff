//! One integer model, which is recognised and solved as a flow where it is one.

#![allow(missing_docs, dead_code)]

mod error;
mod options;
mod realization;
pub mod search;
mod sum;

pub use base::Number;
pub use error::Error;
pub use options::{Method, Options, Stats, Status};
pub use sum::{Objective, Row, Sum, Variable};
