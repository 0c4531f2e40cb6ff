//! The words of the LP format.

use std::ops::Range;

use model::Sense;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    /// Without a sign.
    Number,
    Plus,
    Minus,
    AtMost,
    AtLeast,
    Equal,
    Colon,
    Times,
    /// `->`, of an indicator constraint.
    Arrow,
    /// `[` or `^`, of a quadratic term.
    Quadratic,
    End,
}

impl Kind {
    pub(super) fn is_comparison(self) -> bool {
        matches!(self, Kind::AtMost | Kind::AtLeast | Kind::Equal)
    }

    pub(super) fn is_sign(self) -> bool {
        matches!(self, Kind::Plus | Kind::Minus)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) starts_line: bool,
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Token {
    pub(super) fn span(self) -> Range<usize> {
        self.start..self.end
    }
}

/// The bytes that end a name. All are ASCII, so a token is whole characters.
const ENDS_NAME: [bool; 256] = {
    let (mut table, stops) = ([false; 256], b" \t\n\x0b\x0c+-<>=:\\*^");
    let mut position = 0;
    while position < stops.len() {
        table[stops[position] as usize] = true;
        position += 1;
    }
    table
};

/// The first token from `at` on, past blanks and comments.
#[inline(always)]
pub(super) fn token_from(bytes: &[u8], mut at: usize) -> Token {
    let mut starts_line = at == 0;
    let first = loop {
        match bytes.get(at) {
            Some(b' ' | b'\t' | b'\x0b' | b'\x0c') => at += 1,
            Some(b'\n') => (at, starts_line) = (at + 1, true),
            Some(b'\\') => at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len() - at),
            Some(&byte) => break byte,
            None => return Token { kind: Kind::End, starts_line: true, start: at, end: at },
        }
    };
    let (kind, end) = match (first, bytes.get(at + 1).copied().unwrap_or(b' ')) {
        (b'+', _) => (Kind::Plus, at + 1),
        (b'-', b'>') => (Kind::Arrow, at + 2),
        (b'-', _) => (Kind::Minus, at + 1),
        (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => (Kind::Number, number_end(bytes, at)),
        (b'<', b'=') | (b'=', b'<') => (Kind::AtMost, at + 2),
        (b'>', b'=') | (b'=', b'>') => (Kind::AtLeast, at + 2),
        (b'=', b'=') => (Kind::Equal, at + 2),
        (b'<', _) => (Kind::AtMost, at + 1),
        (b'>', _) => (Kind::AtLeast, at + 1),
        (b'=', _) => (Kind::Equal, at + 1),
        (b':', _) => (Kind::Colon, at + 1),
        (b'*', _) => (Kind::Times, at + 1),
        (b'[' | b'^', _) => (Kind::Quadratic, at + 1),
        _ => (Kind::Name, name_end(bytes, at)),
    };
    Token { kind, starts_line, start: at, end }
}

#[inline]
fn end_of(bytes: &[u8], mut at: usize, belongs: impl Fn(u8) -> bool) -> usize {
    while at < bytes.len() && belongs(bytes[at]) {
        at += 1;
    }
    at
}

#[inline(always)]
fn number_end(bytes: &[u8], start: usize) -> usize {
    let end = end_of(bytes, start, |byte| byte.is_ascii_digit() || byte == b'.');
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            end_of(bytes, end + 2, |byte| byte.is_ascii_digit())
        }
        _ => end,
    }
}

/// A sign between brackets is a part of the name, as in `ship[San-Diego]`.
#[inline(always)]
fn name_end(bytes: &[u8], start: usize) -> usize {
    let (mut from, mut depth) = (start, 0);
    loop {
        let end = end_of(bytes, from, |byte| !ENDS_NAME[usize::from(byte)]);
        if !matches!(bytes.get(end), Some(b'+' | b'-')) {
            return end;
        }
        for byte in &bytes[from..end] {
            depth += i64::from(matches!(byte, b'[' | b'(')) - i64::from(matches!(byte, b']' | b')'));
        }
        if depth <= 0 {
            return end;
        }
        from = end + 1;
    }
}

pub(super) fn is_one_of(word: &str, spellings: &[&str]) -> bool {
    spellings.iter().any(|spelling| word.eq_ignore_ascii_case(spelling))
}

pub(super) fn sense(word: &str) -> Option<Sense> {
    if is_one_of(word, &["min", "minimize", "minimise", "minimum"]) {
        return Some(Sense::Minimize);
    }
    is_one_of(word, &["max", "maximize", "maximise", "maximum"]).then_some(Sense::Maximize)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Rows,
    Bounds,
    Generals,
    Binaries,
    /// It may stand in a file if it is empty.
    Unsupported(&'static str),
    End,
}

/// A heading comes before any other that it begins with.
const HEADINGS: &[(&str, Section)] = &[
    ("subject to", Section::Rows),
    ("such that", Section::Rows),
    ("s.t.", Section::Rows),
    ("st.", Section::Rows),
    ("st", Section::Rows),
    ("lazy constraints", Section::Rows),
    ("bounds", Section::Bounds),
    ("bound", Section::Bounds),
    ("general constraints", Section::Unsupported("general constraints")),
    ("generals", Section::Generals),
    ("general", Section::Generals),
    ("gen", Section::Generals),
    ("integers", Section::Generals),
    ("integer", Section::Generals),
    ("binaries", Section::Binaries),
    ("binary", Section::Binaries),
    ("bin", Section::Binaries),
    ("semi-continuous", Section::Unsupported("semi-continuous variables")),
    ("semis", Section::Unsupported("semi-continuous variables")),
    ("semi", Section::Unsupported("semi-continuous variables")),
    ("sos", Section::Unsupported("special ordered sets (SOS)")),
    ("user cuts", Section::Unsupported("user cuts")),
    ("pwlobj", Section::Unsupported("piecewise linear goals")),
    ("pwl", Section::Unsupported("piecewise linear constraints")),
    ("end", Section::End),
];

/// Whether a reader could take this name for a word of the format.
pub(crate) fn is_keyword(name: &str) -> bool {
    heading(name.as_bytes()).is_some()
        || sense(name).is_some()
        || is_one_of(name, &["free", "subject", "such"])
}

/// The heading that the bytes begin with, and its length.
#[inline]
pub(super) fn heading(bytes: &[u8]) -> Option<(Section, usize)> {
    if !matches!(bytes.first()?.to_ascii_lowercase(), b's' | b'l' | b'b' | b'g' | b'i' | b'u' | b'p' | b'e') {
        return None;
    }
    HEADINGS.iter().find_map(|&(spelling, section)| {
        let mut at = 0;
        for letter in spelling.bytes() {
            if bytes.get(at)?.to_ascii_lowercase() != letter {
                return None;
            }
            at = if letter == b' ' { end_of(bytes, at, |byte| byte == b' ') } else { at + 1 };
        }
        bytes.get(at).is_none_or(|&byte| byte.is_ascii_whitespace() || byte == b'\\').then_some((section, at))
    })
}
