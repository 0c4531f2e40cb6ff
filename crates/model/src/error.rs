//! What can go wrong in stating a model, and in solving it.

use std::collections::TryReserveError;
use std::fmt::Debug;

use base::Halt;

use crate::{Row, Variable};

/// Why a model could not be stated or solved. That it has no optimum is a [`Status`](crate::Status), not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model makes no sense, or is beyond what can be solved exactly.
    #[error("{cause}")]
    Invalid {
        /// What is wrong. If there is a `variable`, the text speaks of it as "this variable".
        cause: String,
        /// What to do about it.
        cure: String,
        /// The variable at fault, if there is one.
        variable: Option<Variable>,
    },
    /// The model is no flow, and the search takes only integers.
    #[error("the model is no flow problem, so all its variables must be integers")]
    NoFlow {
        /// A few rows that together prevent a flow.
        obstacle: Vec<Row>,
        /// A real variable that is tied to them.
        real: Variable,
    },
    /// The model is not one network, so there is none to show.
    #[error("the model is not one network")]
    NoNetwork {
        /// A few rows that together prevent a flow, if any do.
        obstacle: Vec<Row>,
    },
    /// The chosen algorithm or export does not apply; the text says why.
    #[error("{0}")]
    Inapplicable(String),
    /// The model or its network is beyond the limit of 500 million parts.
    #[error("the model needs more than 500 million variables, rows or terms")]
    TooLarge,
    /// A total does not fit in 128 bits.
    #[error("a total is too large for 128 bits")]
    Overflow,
    /// A large array could not be allocated.
    #[error("there is not enough memory")]
    OutOfMemory,
    /// The deadline passed, or the monitor was interrupted, before there was anything to return.
    #[error("the time limit was reached")]
    TimedOut,
    /// An answer of our own failed its check, which is a bug.
    #[error("our own answer failed its check: {0}")]
    CheckFailed(String),
}

impl Error {
    pub(crate) fn invalid(cause: impl Into<String>, cure: impl Into<String>) -> Error {
        Error::Invalid { cause: cause.into(), cure: cure.into(), variable: None }
    }

    pub(crate) fn at(variable: usize, cause: impl Into<String>, cure: impl Into<String>) -> Error {
        Error::Invalid {
            cause: cause.into(),
            cure: cure.into(),
            variable: Some(Variable::from_index(variable)),
        }
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Error::OutOfMemory
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::TimedOut => Error::TimedOut,
            Halt::TooLarge => Error::TooLarge,
            Halt::OutOfMemory => Error::OutOfMemory,
        }
    }
}

/// Outcomes that a reduction expects, such as infeasibility, are handled before they get here.
impl<N: Debug, E: Debug> From<flow::Error<N, E>> for Error {
    fn from(error: flow::Error<N, E>) -> Self {
        match error {
            flow::Error::TooLarge => Error::TooLarge,
            flow::Error::Overflow => Error::Overflow,
            flow::Error::OutOfMemory => Error::OutOfMemory,
            flow::Error::TimedOut => Error::TimedOut,
            other => Error::CheckFailed(other.to_string()),
        }
    }
}
