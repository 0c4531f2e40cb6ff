//! What is wrong with a model's text, and where.

use std::collections::TryReserveError;
use std::fmt;
use std::ops::Range;

use base::Halt;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A stretch of an entry's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub(crate) entry: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Place {
    /// The entry's position among those that were parsed.
    pub fn entry(self) -> usize {
        self.entry as usize
    }

    /// The bytes of the entry's text.
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn through(self, last: Place) -> Place {
        Place { end: last.end, ..self }
    }
}

/// Why a model could not be parsed, expanded or evaluated.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    cause: String,
    cure: String,
    place: Option<Place>,
    loop_values: Vec<(String, String)>,
    halt: Option<Halt>,
    is_past_limit: bool,
    lacks_input: bool,
}

impl Error {
    #[cold]
    pub(crate) fn new(cause: impl Into<String>, cure: impl Into<String>) -> Error {
        Error(Box::new(Details { cause: cause.into(), cure: cure.into(), ..Details::default() }))
    }

    #[cold]
    pub(crate) fn past_limit(what: &str, limit: impl fmt::Display, unit: &str) -> Error {
        let mut error = Error::new(
            format!("{what} more than {limit} {unit}, which is the limit"),
            "loop over less: take smaller ranges, or only the pairs that can occur",
        );
        error.0.is_past_limit = true;
        error
    }

    #[cold]
    pub(crate) fn too_deep() -> Error {
        let cause = format!("this is nested more than {} deep, which is the limit", crate::limits::DEPTH);
        Error::new(cause, "write it with fewer brackets, such as one `sum` or `max` over a list")
    }

    #[cold]
    pub(crate) fn overflow() -> Error {
        Error::new("a number here is too large or too precise for 128 bits", "use smaller or rounder numbers")
    }

    pub(crate) fn for_lack_of_input(mut self) -> Error {
        self.0.lacks_input = true;
        self
    }

    /// Whether the text may be right, and only waits for a board or for data.
    pub fn lacks_input(&self) -> bool {
        self.0.lacks_input
    }

    /// Points at a place, unless a narrower one is known.
    #[cold]
    pub(crate) fn at(mut self, place: Place) -> Error {
        self.0.place.get_or_insert(place);
        self
    }

    /// Records the names of a loop that the error leaves, which lies outside those recorded so far.
    #[cold]
    pub(crate) fn within(mut self, loop_values: impl Iterator<Item = (String, String)>) -> Error {
        self.0.loop_values.splice(..0, loop_values);
        self
    }

    /// Whether it is the whole job that must end, whatever was being tried.
    pub(crate) fn is_final(&self) -> bool {
        self.0.is_past_limit || self.0.halt.is_some()
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to write instead. It may be empty.
    pub fn cure(&self) -> &str {
        &self.0.cure
    }

    /// Where it is wrong.
    pub fn place(&self) -> Option<Place> {
        self.0.place
    }

    /// Each loop name that was in use, with its value as it would be written.
    pub fn loop_values(&self) -> &[(String, String)] {
        &self.0.loop_values
    }

    /// Why the job was given up, if the text is not at fault.
    pub fn halt(&self) -> Option<Halt> {
        self.0.halt
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.cause())?;
        for (position, (name, value)) in self.loop_values().iter().enumerate() {
            write!(out, "{} {name} = {value}", if position == 0 { ", where" } else { "," })?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<Halt> for Error {
    #[cold]
    fn from(halt: Halt) -> Error {
        let mut error = Error::new(model::Error::from(halt).to_string(), "");
        error.0.halt = Some(halt);
        error
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Error {
        Halt::OutOfMemory.into()
    }
}

impl From<model::Error> for Error {
    #[cold]
    fn from(error: model::Error) -> Error {
        match error {
            model::Error::Invalid { cause, cure, .. } => Error::new(cause, cure),
            model::Error::Overflow => Error::overflow(),
            model::Error::OutOfMemory => Halt::OutOfMemory.into(),
            model::Error::TooLarge => Halt::TooLarge.into(),
            other => Error::new(other.to_string(), ""),
        }
    }
}

/// The known name that is most like one that was not found, if any is much like it.
pub(crate) fn nearest<'a>(found: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let folded = |name: &str| name.chars().take(60).collect::<String>().to_lowercase();
    let found = folded(found);
    let likeness = |name| (strsim::normalized_damerau_levenshtein(&found, &folded(name)), name);
    let best = known.into_iter().take(10_000).map(likeness).reduce(|a, b| if b.0 > a.0 { b } else { a });
    best.filter(|best| best.0 >= 0.5).map(|best| best.1)
}
