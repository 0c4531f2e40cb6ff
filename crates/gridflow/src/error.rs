//! Errors and warnings as the user sees them: where, what was found, and what to do.

use std::fmt::{self, Display};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::breaches::{BrokenRule, listing};
use crate::cure::Cure;

/// How a command, or one problem in a batch, ended. As a number, it is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Exit {
    /// Proved optimal, or as `expect` says.
    Success = 0,
    /// `expect` was missed, or an answer was refused.
    Refused = 1,
    /// A file or an option is at fault.
    BadInput = 2,
    /// Infeasible or unbounded.
    NoOptimum = 3,
    /// Stopped by the time limit or an interrupt.
    TimeLimit = 4,
    /// An answer of our own failed its check.
    Bug = 5,
}

impl Exit {
    /// The lowest code that is not success, if there is one.
    #[must_use]
    pub fn and(self, other: Exit) -> Exit {
        if self.min(other) == Exit::Success { self.max(other) } else { self.min(other) }
    }
}

/// A value, or an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, where, and what to do about it. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

/// A reading that follows the rules, but may well not be what was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(Error);

/// A place in a text file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// How many characters of that line are at fault. It may be 0.
    pub length: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    exit: Exit,
    cause: String,
    /// All of the help. The readings come last, in the order of `cures`.
    cure: Option<String>,
    cures: Vec<Cure>,
    file: Option<String>,
    quote: Option<Quote>,
    is_broken_pipe: bool,
    broken_rules: Vec<BrokenRule>,
    is_legal: bool,
    lacks_input: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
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

impl Error {
    /// An error of bad input, with this message.
    pub fn new(cause: impl Display) -> Error {
        Error(Box::new(Details {
            exit: Exit::BadInput,
            cause: cause.to_string(),
            cure: None,
            cures: Vec::new(),
            file: None,
            quote: None,
            is_broken_pipe: false,
            broken_rules: Vec::new(),
            is_legal: false,
            lacks_input: false,
        }))
    }

    /// `reduce` has given something that is newer than this crate.
    pub(crate) fn unsupported(what: &str) -> Error {
        Error::new(format!("{what} cannot be written"))
            .cure("use the versions of `gridflow` and `gridflow-reduce` that were released together")
            .with_exit(Exit::Bug)
    }

    /// Whether the reader of the output has closed it, which is seldom worth a message.
    pub fn is_broken_pipe(&self) -> bool {
        self.0.is_broken_pipe
    }

    /// The deadline has passed, or the user has interrupted.
    pub fn stopped() -> Error {
        Error::new("the time ran out").cure("raise `--time-limit`").with_exit(Exit::TimeLimit)
    }

    pub(crate) fn reworded(mut self, cause: impl Display) -> Error {
        self.0.cause = cause.to_string();
        self
    }

    pub(crate) fn with_exit(mut self, exit: Exit) -> Error {
        self.0.exit = exit;
        self
    }

    pub(crate) fn with_broken_rules(mut self, rules: Vec<BrokenRule>) -> Error {
        self.0.broken_rules = rules;
        self
    }

    /// For an illegal answer to `place` or to a model: every rule that it breaks.
    pub fn broken_rules(&self) -> &[BrokenRule] {
        &self.0.broken_rules
    }

    pub(crate) fn lacking_input(mut self, lacks_input: bool) -> Error {
        self.0.lacks_input = lacks_input;
        self
    }

    /// Whether a model may be right, and only waits for a board or for data.
    pub(crate) fn lacks_input(&self) -> bool {
        self.0.lacks_input
    }

    /// Marks the verdict on an answer that keeps every rule.
    pub(crate) fn legal(mut self) -> Error {
        self.0.is_legal = true;
        self
    }

    /// Whether it is about an answer that keeps every rule, and only is not optimal, or not known to be.
    pub fn answer_is_legal(&self) -> bool {
        self.0.is_legal
    }

    /// Says what to do about it.
    #[must_use]
    pub fn cure(mut self, cure: impl Display) -> Error {
        self.0.cure = Some(cure.to_string());
        self.0.cures.clear();
        self
    }

    /// Adds a reading to the help.
    pub(crate) fn offer(mut self, reading: Cure) -> Error {
        self.0.cure = Some(match self.0.cure {
            Some(before) => format!("{before}; {reading}"),
            None => reading.to_string(),
        });
        self.0.cures.push(reading);
        self
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl Display) -> Error {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Points at `span` in a file's content, unless a file is named already.
    pub(crate) fn at(mut self, file: &str, content: &str, span: Range<usize>) -> Error {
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
    pub(crate) fn label(mut self, label: impl Display) -> Error {
        if let Some(quote) = &mut self.0.quote {
            quote.label = label.to_string();
        }
        self
    }

    /// What sort of error it is, as the command's exit code.
    pub fn exit(&self) -> Exit {
        self.0.exit
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.cure.as_deref()
    }

    /// The readings that the help offers for a doubtful file. Stating any one of them settles the doubt.
    pub fn cures(&self) -> &[Cure] {
        &self.0.cures
    }

    /// The help without its [`cures`](Self::cures), for a program that shows those in its own way.
    pub fn advice(&self) -> Option<&str> {
        let readings = Vec::from_iter(self.0.cures.iter().map(Cure::to_string)).join("; ");
        let help = self.help()?;
        let advice = help.strip_suffix(&readings).unwrap_or(help).trim_end_matches("; ");
        Some(advice).filter(|advice| !advice.is_empty())
    }

    /// The help, with a line for each reading.
    fn help_lines(&self) -> Vec<String> {
        self.advice().map(str::to_owned).into_iter().chain(self.0.cures.iter().map(Cure::to_string)).collect()
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The place in that file.
    pub fn position(&self) -> Option<Position> {
        let Quote { line, column, text, span, .. } = self.0.quote.as_ref()?;
        let length = text.get(span.clone()).map_or(0, |marked| marked.chars().count());
        Some(Position { line: *line, column: *column, length })
    }

    /// Several lines that quote the place, with ANSI colour codes.
    pub fn render(&self) -> String {
        if self.0.is_legal {
            let help = self.help().map(|help| format!("; {help}")).unwrap_or_default();
            return printable(&format!("{}{help}", self.0.cause));
        }
        self.render_as(Level::ERROR) + &listing(&self.0.broken_rules)
    }

    fn render_as(&self, level: Level<'static>) -> String {
        let Details { cause, file, quote, .. } = &*self.0;
        let (file, mut group) =
            (file.as_deref().map(printable), Group::with_title(level.primary_title(printable(cause))));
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
        let help = self.help_lines().into_iter().map(|line| Level::HELP.message(printable(&line)));
        Renderer::styled().render(&[group.elements(help)])
    }
}

impl Warning {
    pub(crate) fn new(doubt: Error) -> Warning {
        Warning(doubt)
    }

    /// The message, help and position, as the error that a strict reading gives.
    pub fn as_error(&self) -> &Error {
        &self.0
    }

    /// Several lines that quote the place, with ANSI colour codes.
    pub fn render(&self) -> String {
        self.0.render_as(Level::WARNING)
    }
}

impl Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Error {}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, &self.0.quote) {
            (Some(file), Some(quote)) => write!(out, "{file}:{}:{}: ", quote.line, quote.column)?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, _) => {}
        }
        out.write_str(&self.0.cause)?;
        self.0.cure.iter().try_for_each(|cure| write!(out, "; {cure}"))
    }
}

impl From<gridflow_reduce::Error> for Error {
    fn from(error: gridflow_reduce::Error) -> Self {
        use gridflow_reduce::Error::{CheckFailed, Invalid, OutOfMemory, Overflow, TimedOut, TooLarge};
        let plain = Error::new(&error);
        match error {
            Invalid { cure, .. } => plain.cure(cure),
            TimedOut => Error::stopped(),
            Overflow => plain.cure("use smaller numbers, or fewer decimal places"),
            TooLarge | OutOfMemory => plain.cure("split the problem into smaller ones"),
            CheckFailed(_) => plain
                .with_exit(Exit::Bug)
                .cure("this is a bug in gridflow; please report it with the problem file"),
            _ => plain,
        }
    }
}

impl From<model::Error> for Error {
    fn from(error: model::Error) -> Self {
        use gridflow_reduce::Error as Own;
        match error {
            model::Error::Invalid { cause, cure, .. } => Error::new(cause).cure(cure),
            model::Error::TimedOut => Error::stopped(),
            model::Error::Overflow => Own::Overflow.into(),
            model::Error::OutOfMemory => Own::OutOfMemory.into(),
            model::Error::CheckFailed(why) => Own::CheckFailed(why).into(),
            other => Error::new(other),
        }
    }
}

impl From<gridflow_reduce::grid_model::Error> for Error {
    fn from(error: gridflow_reduce::grid_model::Error) -> Self {
        gridflow_reduce::Error::from(error).into()
    }
}

impl From<gridflow_reduce::flow::Error> for Error {
    fn from(error: gridflow_reduce::flow::Error) -> Self {
        gridflow_reduce::Error::from(error).into()
    }
}

impl From<std::collections::TryReserveError> for Error {
    fn from(error: std::collections::TryReserveError) -> Self {
        gridflow_reduce::Error::from(error).into()
    }
}

/// For writes. A read names its file instead.
impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        let mut error = Error::new(format!("cannot write the output: {cause}"));
        error.0.is_broken_pipe = cause.kind() == std::io::ErrorKind::BrokenPipe;
        error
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
pub(crate) fn refused(why: impl std::fmt::Display) -> Error {
    Error::new(why).with_exit(Exit::Refused)
}
