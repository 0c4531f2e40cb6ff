//! Reads back a sheet that a person may have edited, sorted or saved anew.

use gridflow_reduce::{Answer, Options, Problem};

use super::finder::{Finder, Marks, Origin, Stranger};
use super::rebuild;
use crate::context::Context;
use crate::error::Result;
use crate::formats::form::Form;
use crate::formats::reading::Reading;
use crate::formats::text::Text;
use crate::formats::{Content, drawn};
use crate::program::Program;
use crate::program::claimed::Claimed;
use crate::watch::Watch;

/// An answer that is not JSON: a workbook, a drawing, or delimited text.
pub(crate) fn answer(
    content: Content,
    extension: &str,
    (problem, form): (&Problem, &Form),
    origin: Origin,
    options: &Options,
) -> Result<(Answer, Vec<Stranger>)> {
    let context = Context { watch: Watch::new(options), ..Context::default() };
    let is_named_a_table = matches!(extension, "csv" | "tsv");
    let finder = Finder::new(problem, form, origin);
    let Marks { entries, strangers } = match content {
        #[cfg(feature = "workbooks")]
        Content::Workbook(file) => super::read_workbook::marks(&file, &finder, &context.watch)?,
        Content::Text(format, text) => {
            let no_drawing = match drawn::read(&text, problem) {
                Ok(answer) => return Ok((answer, Vec::new())),
                Err(error) => error,
            };
            let may_be_table = has_delimiters(&text);
            let sheet = match Content::Text(format, text).sheet(&Reading::default(), &context) {
                sheet if is_named_a_table && may_be_table => sheet?,
                Ok(sheet) if may_be_table && finder.recognises(&sheet) => sheet,
                _ => return Err(no_drawing),
            };
            finder.marks(&sheet, &context.watch)?
        }
        other => finder.marks(&other.sheet(&Reading::default(), &context)?, &context.watch)?,
    };
    Ok((rebuild::answer(problem, &entries)?, strangers))
}

/// The answer to a model, from a workbook or delimited text.
pub(crate) fn values<'a>(content: Content, program: &'a Program, options: &Options) -> Result<Claimed<'a>> {
    let context = Context { watch: Watch::new(options), ..Context::default() };
    let sheet = match content {
        #[cfg(feature = "workbooks")]
        Content::Workbook(file) => {
            super::read_workbook::answer_sheet(&file, program.board(), &context.watch)?
        }
        other => other.sheet(&Reading::default(), &context)?,
    };
    super::read_families::answer(&sheet, program, &context.watch)
}

fn has_delimiters(text: &Text) -> bool {
    text.content.contains([',', ';', '\t'])
}
