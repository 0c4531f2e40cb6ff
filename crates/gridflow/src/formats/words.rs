//! A fast cursor over the lines and words of a graph file.

use std::fmt::Display;

use gridflow_reduce::grid_model::MAX_CELLS;
use gridflow_reduce::{Number, NumberError};

use super::limits::too_many;
use crate::error::{Error, Result, excerpt};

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
        let rest = &self.content.as_bytes()[self.at..];
        self.at += rest.iter().take_while(|&&byte| byte <= b' ' && byte != b'\n').count();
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
        self.at += self.content.as_bytes()[self.at..].iter().take_while(|&&byte| byte > b' ').count();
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

    /// The usual case, eight bytes at once: at most one space, up to seven digits, and then a blank.
    #[inline(always)]
    pub(super) fn short_number(&mut self) -> Option<u32> {
        const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
        let start = self.at + usize::from(self.peek() == b' ');
        let bytes = u64::from_le_bytes(*self.content.as_bytes().get(start..)?.first_chunk()?);
        let digits = bytes ^ (EACH_BYTE * u64::from(b'0'));
        let not_digits = (digits | digits.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
        let length = not_digits.trailing_zeros() / 8;
        if !(1..8).contains(&length) || (bytes >> (8 * length)) as u8 > b' ' {
            return None;
        }
        (self.start, self.at) = (start, start + length as usize);
        // Neighbours merge into pairs of digits, then fours, then the number; nothing carries between them.
        let digits = digits << (64 - 8 * length);
        let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        Some(fours as u32 * 10_000 + (fours >> 32) as u32)
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, what: &str) -> Result<i128> {
        match self.short_number() {
            Some(number) => Ok(number.into()),
            None => self.word().parse::<i64>().map(i128::from).or_else(|_| self.unusual_integer(what)),
        }
    }

    /// One with very many digits, a point or an exponent; or a fault.
    #[cold]
    fn unusual_integer(&mut self, what: &str) -> Result<i128> {
        self.at = self.start;
        let whole = self.number(what)?.in_units(0);
        whole.ok_or_else(|| self.fault(format!("{what} must be a whole number")).cure("correct the line"))
    }

    pub(super) fn number(&mut self, what: &str) -> Result<Number> {
        self.word().parse().map_err(|error| match error {
            NumberError::OutOfRange => self
                .fault(format!("{what} is too large or too precise for 128 bits"))
                .cure("use fewer digits, or `inf` for a capacity without limit"),
            _ => self.unexpected(what),
        })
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
    #[inline(always)]
    pub(super) fn id(&mut self, what: &str, count: u32) -> Result<u32> {
        let id = self.integer(what)?;
        if (1..=count.into()).contains(&id) {
            Ok(id as u32 - 1)
        } else {
            Err(self.out_of_range(what, id, count))
        }
    }

    #[cold]
    fn out_of_range(&self, what: &str, id: i128, count: u32) -> Error {
        let cure = if id == 0 {
            "this format counts from 1, so add 1 to every index"
        } else {
            "correct it, or the count in the header"
        };
        self.fault(format!("{what} is {id}, but must be from 1 to {count}")).cure(cure)
    }

    #[inline]
    pub(super) fn is_line_done(&mut self) -> bool {
        if self.peek() != b'\n' {
            self.skip_blanks();
        }
        self.peek() == b'\n'
    }

    #[inline]
    pub(super) fn end_line(&mut self) -> Result<()> {
        if self.peek() == b'\n' || self.word().is_empty() {
            Ok(())
        } else {
            Err(self.unexpected("the end of the line"))
        }
    }

    /// The last word is not what was wanted.
    #[cold]
    pub(super) fn unexpected(&self, wanted: &str) -> Error {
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
    pub(super) fn fault(&self, cause: impl Display) -> Error {
        self.locate(Error::new(cause))
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        if self.name.is_empty() { error } else { error.at(self.name, self.content, self.start..self.at) }
    }

    /// The file ended, or went on, against the count in its header.
    pub(super) fn miscounted(&mut self, things: &str, declared: u64, found: u64) -> Error {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_read_or_refused_as_the_standard_parser_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let character =
                |_| if rng.u8(..30) == 0 { ['/', ':', '-', 'ÿ'][rng.usize(..4)] } else { rng.digit(10) };
            let mut word: String = (0..22).map(character).collect();
            word.truncate(word.ceil_char_boundary(rng.usize(1..22)));
            let line = format!(
                "{}{word}{}",
                ["", " ", " \t"][rng.usize(..3)],
                ["", "\n", " 12345678"][rng.usize(..3)]
            );
            assert_eq!(Words::new("", &line).integer("it").ok(), word.parse().ok(), "{line:?}");
        }
    }
}
