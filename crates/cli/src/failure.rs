//! Errors as the user sees them: where, what was found, and what to do.

use std::fmt::Display;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// How a command, or one problem in a batch, ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Success = 0,
    /// `expect` was missed, or an answer was refused.
    Refused = 1,
    BadInput = 2,
    NoOptimum = 3,
    TimeLimit = 4,
    Bug = 5,
}

impl Exit {
    /// The lowest code that is not success, if there is one.
    pub(crate) fn and(self, other: Exit) -> Exit {
        if self.min(other) == Exit::Success { self.max(other) } else { self.min(other) }
    }
}

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub(crate) struct Failure(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    exit: Exit,
    cause: String,
    cure: Option<String>,
    file: Option<String>,
    quote: Option<Quote>,
}

#[derive(Clone, Debug)]
struct Quote {
    line: usize,
    column: usize,
    /// Empty if the fault lies too far along the line to show.
    text: String,
    span: Range<usize>,
    label: String,
}

/// The most bytes of a line that are kept for quoting.
const LONGEST_QUOTE: usize = 1 << 14;

impl Failure {
    pub(crate) fn new(cause: impl Display) -> Failure {
        Failure(Box::new(Details {
            exit: Exit::BadInput,
            cause: cause.to_string(),
            cure: None,
            file: None,
            quote: None,
        }))
    }

    /// Standard output was closed by its reader, which is no fault and gets no message.
    pub(crate) fn closed_pipe() -> Failure {
        Failure::new("").with_exit(Exit::Success)
    }

    pub(crate) fn with_exit(mut self, exit: Exit) -> Failure {
        self.0.exit = exit;
        self
    }

    pub(crate) fn cure(mut self, cure: impl Display) -> Failure {
        self.0.cure = Some(cure.to_string());
        self
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl Display) -> Failure {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Points at `span` in a file's content, unless a file is named already.
    pub(crate) fn at(mut self, file: &str, content: &str, span: Range<usize>) -> Failure {
        if self.0.file.is_some() {
            return self;
        }
        let start = content.floor_char_boundary(span.start.min(content.trim_end().len()));
        let line_start = content[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line = content[line_start..].split('\n').next().unwrap_or_default();
        let text = if start - line_start < LONGEST_QUOTE {
            &line[..line.floor_char_boundary(LONGEST_QUOTE)]
        } else {
            ""
        };
        let clamp = |offset: usize| text.floor_char_boundary(offset.max(start) - line_start);
        self.0.quote = Some(Quote {
            line: content[..start].bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: content[line_start..start].chars().count() + 1,
            text: text.to_owned(),
            span: clamp(start)..clamp(span.end),
            label: String::new(),
        });
        self.in_file(file)
    }

    /// A few words beside the caret.
    pub(crate) fn label(mut self, label: impl Display) -> Failure {
        if let Some(quote) = &mut self.0.quote {
            quote.label = label.to_string();
        }
        self
    }

    pub(crate) fn exit(&self) -> Exit {
        self.0.exit
    }

    /// Several lines, with colour codes that the output stream strips where they do not belong.
    pub(crate) fn render(&self) -> String {
        let Details { cause, cure, file, quote, .. } = &*self.0;
        let (file, mut group) =
            (file.as_deref().map(printable), Group::with_title(Level::ERROR.primary_title(printable(cause))));
        group = match (file, quote) {
            (Some(file), Some(quote)) if !quote.text.is_empty() => {
                // The stand-ins have the same length in bytes, so the span still fits.
                let text: String =
                    quote
                        .text
                        .chars()
                        .map(|c| {
                            if is_unprintable(c) && !c.is_ascii() {
                                "?".repeat(c.len_utf8())
                            } else {
                                c.into()
                            }
                        })
                        .collect();
                let caret = AnnotationKind::Primary
                    .span(quote.span.clone())
                    .label(Some(&quote.label).filter(|label| !label.is_empty()));
                group.element(Snippet::source(text).path(file).line_start(quote.line).annotation(caret))
            }
            (Some(file), Some(quote)) => {
                group.element(Origin::path(file).line(quote.line).char_column(quote.column))
            }
            (Some(file), None) => group.element(Origin::path(file)),
            (None, _) => group,
        };
        Renderer::styled()
            .render(&[group.elements(cure.as_deref().map(|cure| Level::HELP.message(printable(cure))))])
    }
}

/// One line, for a batch's results.
impl Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.0.file, &self.0.quote) {
            (Some(file), Some(quote)) => write!(out, "{file}:{}:{}: ", quote.line, quote.column)?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, _) => {}
        }
        out.write_str(&self.0.cause)?;
        self.0.cure.iter().try_for_each(|cure| write!(out, "; {cure}"))
    }
}

impl From<gridflow_reduce::Error> for Failure {
    fn from(error: gridflow_reduce::Error) -> Self {
        use gridflow_reduce::Error;
        let failure = Failure::new(&error);
        match error {
            Error::Invalid { cure, .. } => failure.cure(cure),
            Error::Overflow => failure.cure("use smaller numbers, or fewer decimal places"),
            Error::TooLarge | Error::OutOfMemory => failure.cure("split the problem into smaller ones"),
            Error::CheckFailed(_) => failure
                .with_exit(Exit::Bug)
                .cure("this is a bug in gridflow; please report it with the problem file"),
            _ => failure,
        }
    }
}

impl From<gridflow_reduce::grid_model::Error> for Failure {
    fn from(error: gridflow_reduce::grid_model::Error) -> Self {
        gridflow_reduce::Error::from(error).into()
    }
}

impl From<gridflow_reduce::flow::Error> for Failure {
    fn from(error: gridflow_reduce::flow::Error) -> Self {
        gridflow_reduce::Error::from(error).into()
    }
}

impl From<std::collections::TryReserveError> for Failure {
    fn from(error: std::collections::TryReserveError) -> Self {
        gridflow_reduce::Error::from(error).into()
    }
}

/// For writes to standard output. Reads and other writes name their file instead.
impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::BrokenPipe {
            Failure::closed_pipe()
        } else {
            Failure::new(format!("cannot write the output: {error}"))
        }
    }
}

/// Control characters, direction overrides, and the two characters that XML forbids besides.
fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The user's text with everything that a terminal would obey spelled out instead.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            shown.extend(character.escape_default())
        } else {
            shown.push(character)
        }
    }
    shown
}

/// The start of a text that may be very long, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Suggests the nearest of the known names, or else lists them.
pub(crate) fn suggestion<'a>(found: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let (found, known): (_, Vec<&str>) = (excerpt(found).to_lowercase(), known.into_iter().collect());
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&found, &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= 0.5 => format!("did you mean `{nearest}`?"),
        _ => format!(
            "use one of `{}`{}",
            known[..known.len().min(30)].join("`, `"),
            if known.len() > 30 { ", …" } else { "" }
        ),
    }
}

/// A claimed answer is wrong.
pub(crate) fn refused(why: impl std::fmt::Display) -> Failure {
    Failure::new(why).with_exit(Exit::Refused)
}
