//! Linear programs in the LP and MPS formats. Both readers fill in a `draft`, which becomes a model with its `glossary`.

mod draft;
mod glossary;
mod lp;
mod mps;
mod names;
mod tokens;

pub(crate) use self::tokens::is_keyword;
use super::reading::Format;
use super::text::Text;
use crate::error::Result;
use crate::program::Program;
use crate::watch::Watch;

pub(crate) fn read(format: Format, text: &Text, watch: &Watch) -> Result<Program> {
    if format == Format::Mps { mps::read(text, watch) } else { lp::read(text, watch) }
}

/// The format that a text's first statement shows. It serves where no extension does, as for a pipe.
pub(super) fn by_opening(head: &str) -> Option<Format> {
    let lines = head.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['\\', '*']));
    let mut openings = lines.filter_map(|line| line.split_ascii_whitespace().next());
    if tokens::sense(openings.clone().next()?).is_some() {
        return Some(Format::Lp);
    }
    let is_mps = matches!(openings.clone().next()?, "NAME" | "OBJSENSE" | "ROWS");
    (is_mps && openings.any(|word| word == "ROWS")).then_some(Format::Mps)
}
