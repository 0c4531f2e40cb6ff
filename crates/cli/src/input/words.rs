//! A fast cursor over the lines and words of a graph file.

use std::fmt::Display;

use gridflow_reduce::grid_model::MAX_CELLS;
use gridflow_reduce::{Number, NumberError};

use super::file::too_many;
use crate::failure::{Failure, Result, excerpt};

pub(super) struct Words<'a> {
    name: &'a str,
    content: &'a str,
    at: usize,
    /// Where the last word began.
    start: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(name: &'a str, content: &'a str) -> Self {
        Words { name, content, at: 0, start: 0 }
    }

    /// The next byte. The end of the file looks like the end of a line.
    #[inline]
    fn peek(&self) -> u8 {
        self.content.as_bytes().get(self.at).copied().unwrap_or(b'\n')
    }

    #[inline]
    fn skip_blanks(&mut self) {
        while self.peek() <= b' ' && self.peek() != b'\n' {
            self.at += 1;
        }
        self.start = self.at;
    }

    /// Moves to the next line that is neither blank nor a comment. Returns its first byte.
    #[inline]
    pub(super) fn next_line(&mut self, comment: u8) -> Option<u8> {
        loop {
            let first = *self.content.as_bytes().get(self.at)?;
            if first <= b' ' {
                self.at += 1;
            } else if first.eq_ignore_ascii_case(&comment) {
                self.at = self.content[self.at..]
                    .find('\n')
                    .map_or(self.content.len(), |newline| self.at + newline);
            } else {
                return Some(first);
            }
        }
    }

    /// The next word on this line, which is empty at its end.
    #[inline]
    pub(super) fn word(&mut self) -> &'a str {
        self.skip_blanks();
        while self.peek() > b' ' {
            self.at += 1;
        }
        &self.content[self.start..self.at]
    }

    /// Skips the next word if it is this one, in any case.
    #[inline]
    pub(super) fn take(&mut self, wanted: &str) -> bool {
        self.skip_blanks();
        let found = self.peek().eq_ignore_ascii_case(&wanted.as_bytes()[0])
            && self.word().eq_ignore_ascii_case(wanted);
        self.at = if found { self.at } else { self.start };
        found
    }

    #[inline]
    pub(super) fn integer(&mut self, what: &str) -> Result<i128> {
        self.skip_blanks();
        let negative = self.peek() == b'-';
        self.at += usize::from(negative);
        let (first, mut value) = (self.at, 0i64);
        while let digit @ 0..10 = self.peek().wrapping_sub(b'0')
            && self.at - first < 18
        {
            value = value * 10 + i64::from(digit);
            self.at += 1;
        }
        if self.at > first && self.peek() <= b' ' {
            Ok((if negative { -value } else { value }).into())
        } else {
            self.unusual_integer(what)
        }
    }

    /// One with many digits, a plus sign, a point or an exponent; or a fault.
    #[cold]
    fn unusual_integer(&mut self, what: &str) -> Result<i128> {
        self.at = self.start;
        match self.word().parse::<Number>().map(|number| number.in_units(0)) {
            Ok(Some(value)) => Ok(value),
            Ok(None) => Err(self
                .fault(format!("{what} must be a whole number"))
                .cure("multiply all such numbers by a power of ten")),
            Err(NumberError::OutOfRange) => {
                Err(self.fault(format!("{what} is too large for 128 bits")).cure("use smaller numbers"))
            }
            Err(_) => Err(self.unexpected(what)),
        }
    }

    /// A count in a header.
    pub(super) fn count(&mut self, things: &str) -> Result<u32> {
        match self.integer(&format!("the number of {things}"))? {
            ..0 => Err(self.fault(format!("the number of {things} is negative"))),
            count if count > MAX_CELLS as i128 => Err(self.locate(too_many(things))),
            count => Ok(count as u32),
        }
    }

    /// An id from 1 to `count`, returned from 0.
    #[inline]
    pub(super) fn id(&mut self, what: &str, count: u32) -> Result<u32> {
        let id = self.integer(what)?;
        if (1..=count.into()).contains(&id) {
            Ok(id as u32 - 1)
        } else {
            Err(self.out_of_range(what, id, count))
        }
    }

    #[cold]
    fn out_of_range(&self, what: &str, id: i128, count: u32) -> Failure {
        let cure = if id == 0 {
            "this format counts from 1, so add 1 to every index"
        } else {
            "correct it, or the count in the header"
        };
        self.fault(format!("{what} is {id}, but must be from 1 to {count}")).cure(cure)
    }

    #[inline]
    pub(super) fn is_line_done(&mut self) -> bool {
        self.skip_blanks();
        self.peek() == b'\n'
    }

    #[inline]
    pub(super) fn end_line(&mut self) -> Result<()> {
        if self.word().is_empty() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    /// The last word is not what was wanted.
    #[cold]
    pub(super) fn unexpected(&self, wanted: &str) -> Failure {
        match &self.content[self.start..self.at] {
            "" => self
                .fault(format!("expected {wanted}, but the line ends"))
                .cure("complete the line; the file may be cut short"),
            word => self
                .fault(format!("expected {wanted}, but found `{}`", excerpt(word)))
                .cure("correct the line"),
        }
    }

    /// Points at the last word.
    pub(super) fn fault(&self, cause: impl Display) -> Failure {
        self.locate(Failure::new(cause))
    }

    pub(super) fn locate(&self, failure: Failure) -> Failure {
        if self.name.is_empty() { failure } else { failure.at(self.name, self.content, self.start..self.at) }
    }

    /// The file ended, or went on, against the count in its header.
    pub(super) fn miscounted(&mut self, things: &str, declared: u64, found: u64) -> Failure {
        self.word();
        if found < declared {
            self.fault(format!(
                "the file ends after {found} of the {declared} {things} that its header declares"
            ))
            .cure("check that the file is whole, or correct the header")
        } else {
            self.fault(format!("there are more {things} than the {declared} that the header declares"))
                .cure("correct the header")
        }
    }
}
