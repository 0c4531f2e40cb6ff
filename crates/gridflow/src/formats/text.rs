//! The one place where bytes become text.

use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use memchr::memchr;

use crate::cure::Cure;
use crate::error::{Error, Result};

/// The bytes from which an encoding is guessed. The detector reads only a few megabytes a second.
const SAMPLE: usize = 1 << 20;

/// A decoded file. Its lines end in `\n` alone.
#[derive(Debug)]
pub(crate) struct Text {
    pub(crate) name: String,
    pub(crate) content: String,
    /// What it was decoded from, unless that is UTF-8.
    pub(crate) encoding: Option<&'static str>,
}

/// A line without the blanks around it, and where it is in its file.
#[derive(Clone, Debug)]
pub(crate) struct Line<'a> {
    pub(crate) text: &'a str,
    /// As long as `text` if the line stands there as it is, and not with escapes.
    pub(crate) span: Range<usize>,
}

impl Line<'_> {
    /// Where a part of the line is in the file, as nearly as can be told.
    pub(crate) fn part(&self, part: Range<usize>) -> Range<usize> {
        if self.span.len() == self.text.len() {
            self.span.start + part.start..self.span.start + part.end
        } else {
            self.span.clone()
        }
    }
}

/// The lines of `content` that are not blank. It starts at `offset` in its file.
pub(crate) fn lines(content: &str, offset: usize) -> impl DoubleEndedIterator<Item = Line<'_>> + Clone {
    content.split('\n').map(str::trim).filter(|line| !line.is_empty()).map(move |text| {
        let start = offset + (text.as_ptr().addr() - content.as_ptr().addr());
        Line { text, span: start..start + text.len() }
    })
}

impl Text {
    /// Takes any line ends. What is not UTF-8 and has no named encoding is left to chardetng.
    pub(crate) fn decode(name: String, bytes: Vec<u8>, encoding: Option<&str>) -> Result<Text> {
        let (mut content, encoding) = characters(bytes, encoding).map_err(|error| error.in_file(&name))?;
        for line_end in ["\r\n", "\r"] {
            if memchr(b'\r', content.as_bytes()).is_some() {
                content = content.replace(line_end, "\n");
            }
        }
        // Old DOS programs end a file with this character.
        content.truncate(content.trim_end_matches('\u{1a}').len());
        content.drain(..content.len() - content.trim_start_matches('\u{feff}').len());
        let text = Text { name, content, encoding: (encoding != UTF_8).then(|| encoding.name()) };
        match memchr(0, text.content.as_bytes()) {
            Some(place) => Err(text
                .fault(place..place + 1, "this is not a text file: it holds a NUL character")
                .cure("save it as UTF-8 text")
                .offer(Cure::read(
                    "it is UTF-16",
                    &[("encoding", if place % 2 == 0 { "utf-16be" } else { "utf-16le" })],
                ))),
            None => Ok(text),
        }
    }

    pub(crate) fn lines(&self) -> impl DoubleEndedIterator<Item = Line<'_>> + Clone {
        lines(&self.content, 0)
    }

    pub(crate) fn fault(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        Error::new(cause).at(&self.name, &self.content, span)
    }

    pub(crate) fn fault_at_end(&self, cause: impl std::fmt::Display) -> Error {
        self.fault(self.content.len()..self.content.len(), cause)
    }
}

/// A byte-order mark wins over the name of an encoding, as on the web.
fn characters(bytes: Vec<u8>, named: Option<&str>) -> Result<(String, &'static Encoding)> {
    let unknown =
        |name| Error::new(format!("unknown encoding `{name}`")).cure("try `utf-8` or `windows-1252`");
    let named =
        named.map(|name| Encoding::for_label(name.as_bytes()).ok_or_else(|| unknown(name))).transpose()?;
    let bytes = match String::from_utf8(bytes) {
        Ok(content) if named.is_none() => return Ok((content, UTF_8)),
        other => other.map_or_else(|error| error.into_bytes(), String::into_bytes),
    };
    let guess = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let start = Encoding::ascii_valid_up_to(&bytes).saturating_sub(8);
        detector.feed(&bytes[start..bytes.len().min(start + SAMPLE)], bytes.len() <= start + SAMPLE);
        detector.guess(None, Utf8Detection::Deny)
    };
    match named.unwrap_or_else(guess).decode(&bytes) {
        (content, encoding, false) => Ok((content.into_owned(), encoding)),
        (_, encoding, true) => Err(Error::new(format!("the file is not valid {}", encoding.name()))
            .cure("save it as UTF-8, or name its encoding with `--encoding`")),
    }
}
