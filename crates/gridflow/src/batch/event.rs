//! What a batch has to say besides its results.

use crate::error::printable;

/// News from a batch or a merge. The texts are safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// One more file has been dealt with.
    Done,
    /// Something worth knowing about the run.
    Note(String),
    /// A doubt about a problem's files, or about the log.
    Warning(String),
}

impl Event {
    pub(super) fn note(text: String) -> Event {
        Event::Note(printable(&text))
    }

    pub(super) fn warning(text: String) -> Event {
        Event::Warning(printable(&text))
    }
}
