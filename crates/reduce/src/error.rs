//! What can go wrong in solving, and why an answer can be refused.

use std::collections::TryReserveError;

use grid_model::Cell;

/// Why a problem could not be stated or solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board and the rules do not make a problem.
    #[error("{cause}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong.
        cause: String,
        /// What to do about it.
        cure: String,
        /// The cell at fault, if there is one.
        cell: Option<Cell>,
    },
    /// The chosen algorithm or export does not apply; the text says why.
    #[error("{0}")]
    Inapplicable(String),
    /// The board, its network or its answer is beyond the limit of 500 million parts.
    #[error("the problem needs more than 500 million cells, nodes or arcs")]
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
    pub(crate) fn invalid(cause: impl Into<String>, cure: impl Into<String>, cell: Option<Cell>) -> Error {
        Error::Invalid { cause: cause.into(), cure: cure.into(), cell }
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Error::OutOfMemory
    }
}

impl From<grid_model::Error> for Error {
    fn from(error: grid_model::Error) -> Self {
        match error {
            grid_model::Error::TooLarge => Error::TooLarge,
            grid_model::Error::OutOfMemory => Error::OutOfMemory,
            other => Error::invalid(other.to_string(), "correct the board or its lines", None),
        }
    }
}

/// Outcomes that a reduction expects, such as infeasibility, are handled before they get here.
impl From<flow::Error> for Error {
    fn from(error: flow::Error) -> Self {
        match error {
            flow::Error::TooLarge => Error::TooLarge,
            flow::Error::Overflow => Error::Overflow,
            flow::Error::OutOfMemory => Error::OutOfMemory,
            other => Error::CheckFailed(other.to_string()),
        }
    }
}

/// Why a claimed answer was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The answer breaks a rule.
    #[error("{0}")]
    Illegal(String),
    /// The certificate does not prove what is claimed.
    #[error("{0}")]
    Unproved(String),
    /// The check itself could not allocate a large array.
    #[error("there is not enough memory")]
    OutOfMemory,
}

impl From<TryReserveError> for Refusal {
    fn from(_: TryReserveError) -> Self {
        Refusal::OutOfMemory
    }
}
