//! The one place where bytes become text.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::memchr;

use crate::error::{Error, Result};

/// A decoded file. Its lines end in `\n` alone.
#[derive(Debug)]
pub(crate) struct Text {
    pub(crate) name: String,
    pub(crate) content: String,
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
    /// Takes UTF-8, UTF-16 and Windows-1252, or the encoding that is named, with any line ends.
    pub(crate) fn decode(name: String, bytes: Vec<u8>, encoding: Option<&str>) -> Result<Text> {
        let mut content = characters(bytes, encoding).map_err(|error| error.in_file(&name))?;
        for line_end in ["\r\n", "\r"] {
            if memchr(b'\r', content.as_bytes()).is_some() {
                content = content.replace(line_end, "\n");
            }
        }
        // Old DOS programs end a file with this character.
        content.truncate(content.trim_end_matches('\u{1a}').len());
        content.drain(..content.len() - content.trim_start_matches('\u{feff}').len());
        let text = Text { name, content };
        match memchr(0, text.content.as_bytes()) {
            Some(place) => Err(text
                .fault(place..place + 1, "this is not a text file: it holds a NUL character")
                .cure("save it as UTF-8 text")),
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

/// UTF-16 without a byte-order mark shows in every second byte of its ASCII characters.
pub(super) fn utf_16_order(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = bytes.chunks_exact(2).take(512);
    let is_mostly_zero = |half: usize| {
        2 * pairs.clone().filter(|pair| pair[half] == 0 && pair[1 - half] != 0).count() > pairs.len()
    };
    match Encoding::for_bom(bytes) {
        Some((marked, _)) if marked != UTF_8 => Some(marked),
        _ if is_mostly_zero(1) => Some(UTF_16LE),
        _ => is_mostly_zero(0).then_some(UTF_16BE),
    }
}

fn characters(bytes: Vec<u8>, named: Option<&str>) -> Result<String> {
    let encoding = match named {
        Some(name) => Some(Encoding::for_label(name.as_bytes()).ok_or_else(|| {
            Error::new(format!("unknown encoding `{name}`")).cure("try `utf-8` or `windows-1252`")
        })?),
        None => utf_16_order(&bytes),
    };
    if let Some(encoding) = encoding {
        let invalid =
            || Error::new(format!("the file is not valid {}", encoding.name())).cure("save it as UTF-8");
        return encoding
            .decode_without_bom_handling_and_without_replacement(&bytes)
            .map(String::from)
            .ok_or_else(invalid);
    }
    String::from_utf8(bytes).or_else(|error| {
        let bytes = error.as_bytes();
        if bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) {
            return Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0.into());
        }
        let line = bytes[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        Err(Error::new(format!(
            "line {line} is not UTF-8, though other parts of the file are, or the file is not text at all"
        ))
        .cure("save it as UTF-8, or name its encoding with `--encoding`"))
    })
}
