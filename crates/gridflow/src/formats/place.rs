//! Where something stands in a file, kept for an error that may come later.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use super::text::Text;
use crate::error::Error;

#[derive(Clone, Debug, Default)]
pub(crate) enum Place {
    #[default]
    Unknown,
    Text(Arc<Text>, Range<usize>),
    /// A cell of a workbook, such as `Week!C7`.
    Cell {
        file: String,
        reference: String,
    },
}

impl Place {
    pub(crate) fn fault(&self, cause: impl Display) -> Error {
        self.locate(Error::new(cause))
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        match self {
            Place::Unknown => error,
            _ if error.file().is_some() => error,
            Place::Text(text, span) => error.at(&text.name, &text.content, span.clone()),
            Place::Cell { file, reference } => {
                let cause = format!("{reference}: {}", error.message());
                error.reworded(cause).in_file(file)
            }
        }
    }

    /// Whether a tab follows it on its line, as in a table that was saved as plain text.
    pub(crate) fn line_has_tab(&self) -> bool {
        let Place::Text(text, span) = self else { return false };
        text.content[span.end..].lines().next().is_some_and(|rest| rest.trim_end().contains('\t'))
    }
}

/// A cell as a spreadsheet program names it. Both numbers count from 0.
pub(crate) fn cell_reference(sheet: &str, row: usize, column: usize) -> String {
    let mut letters = String::new();
    let mut rest = column + 1;
    while rest > 0 {
        rest -= 1;
        letters.insert(0, char::from(b'A' + (rest % 26) as u8));
        rest /= 26;
    }
    if sheet.chars().all(char::is_alphanumeric) {
        format!("{sheet}!{letters}{}", row + 1)
    } else {
        format!("'{sheet}'!{letters}{}", row + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_named_as_in_a_spreadsheet() {
        assert_eq!(cell_reference("Week", 6, 2), "Week!C7");
        assert_eq!(cell_reference("Week", 0, 26), "Week!AA1");
        assert_eq!(cell_reference("Week 2", 1_048_575, 16_383), "'Week 2'!XFD1048576");
    }
}
