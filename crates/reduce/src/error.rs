//! What can go wrong in solving, and why an answer can be refused.

use std::collections::TryReserveError;
use std::fmt::Debug;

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
        /// The key of a problem file that is at fault, if there is one.
        key: Option<&'static str>,
        /// The position in `lines` of the family that the key belongs to.
        family: Option<usize>,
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
    pub(crate) fn invalid(cause: impl Into<String>, cure: impl Into<String>) -> Error {
        Error::Invalid { cause: cause.into(), cure: cure.into(), cell: None, key: None, family: None }
    }

    pub(crate) fn at_key(mut self, name: &'static str) -> Error {
        if let Error::Invalid { key, .. } = &mut self {
            *key = Some(name);
        }
        self
    }

    pub(crate) fn at_cell(mut self, place: Cell) -> Error {
        if let Error::Invalid { cell, .. } = &mut self {
            *cell = Some(place);
        }
        self
    }

    pub(crate) fn in_family(mut self, position: usize) -> Error {
        if let Error::Invalid { family, .. } = &mut self {
            *family = Some(position);
        }
        self
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Error::OutOfMemory
    }
}

impl From<base::Halt> for Error {
    fn from(halt: base::Halt) -> Self {
        model::Error::from(halt).into()
    }
}

impl From<model::Error> for Error {
    fn from(error: model::Error) -> Self {
        match error {
            model::Error::Inapplicable(why) => Error::Inapplicable(why),
            model::Error::TooLarge => Error::TooLarge,
            model::Error::Overflow => Error::Overflow,
            model::Error::OutOfMemory => Error::OutOfMemory,
            model::Error::TimedOut => Error::TimedOut,
            model::Error::Invalid { cause, cure, .. } => Error::invalid(cause, cure),
            model::Error::CheckFailed(why) => Error::CheckFailed(why),
            other => Error::CheckFailed(other.to_string()),
        }
    }
}

impl From<grid_model::Error> for Error {
    fn from(error: grid_model::Error) -> Self {
        match error {
            grid_model::Error::TooLarge => Error::TooLarge,
            grid_model::Error::OutOfMemory => Error::OutOfMemory,
            other => Error::invalid(other.to_string(), "correct the board or its lines"),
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

/// A check asks `grid_model` only for memory.
impl From<grid_model::Error> for Refusal {
    fn from(_: grid_model::Error) -> Self {
        Refusal::OutOfMemory
    }
}

impl Refusal {
    /// What it means when the refused answer is our own.
    pub(crate) fn into_error(self) -> Error {
        match self {
            Refusal::OutOfMemory => Error::OutOfMemory,
            Refusal::Illegal(why) | Refusal::Unproved(why) => Error::CheckFailed(why),
        }
    }
}
