//! Results as text, sheets and pictures, and networks in other programs' formats.

// The answers and certificates of `reduce` are not exhaustive, so only this lint notices a new one.
#![warn(clippy::wildcard_enum_match_arm)]

mod figure;
mod loads;
pub(crate) mod network;
pub(crate) mod picture;
pub(crate) mod places;
pub(crate) mod sheet;
#[cfg(test)]
mod tests;
pub(crate) mod text;

use gridflow_reduce::{Answer, Kind};

use crate::error::printable;

/// What a chosen cell is, which shows in the rules that its kind takes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    /// It stands on lines.
    Piece,
    /// It stops walks.
    Wall,
    Area,
}

impl Mark {
    fn of(kind: Kind) -> Mark {
        if kind.uses("lines") {
            Mark::Piece
        } else if kind.uses("border") {
            Mark::Wall
        } else {
            Mark::Area
        }
    }
}

/// The user's text, safe in an element or a quoted attribute of XML, SVG and HTML.
pub(crate) fn markup(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// "1 cell" or "2 cells".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What an answer counts.
pub(crate) fn noun(answer: &Answer) -> &'static str {
    match answer {
        Answer::Cells(_) | Answer::Amounts(_) => "cell",
        Answer::Segments(_) => "segment",
        Answer::Pairs(_) => "pair",
        Answer::Paths(_) => "walk",
        Answer::Rectangles(_) => "rectangle",
        Answer::Sides(_) => "fence",
        _ => "part",
    }
}

/// The user's text, safe in a CSV file: a spreadsheet would run text that begins like a formula.
pub(crate) fn inert(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}
