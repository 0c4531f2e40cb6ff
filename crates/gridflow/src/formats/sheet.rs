//! Splits a CSV or TSV file into rows of cells. What the cells mean is for `table` to say.

use std::ops::Range;

use csv::{ReaderBuilder, StringRecord};

use super::text::Text;
use crate::error::{Error, Result};

pub(super) struct Sheet<'a> {
    text: &'a Text,
    pub(super) delimiter: u8,
    /// Blank lines are left out. Rows that hold only delimiters are not.
    rows: Vec<(usize, StringRecord)>,
}

fn records(content: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(content.as_bytes())
        .into_records()
}

impl<'a> Sheet<'a> {
    pub(super) fn new(text: &'a Text, delimiter: Option<u8>) -> Result<Self> {
        // Excel obeys a first line such as `sep=;`.
        let (start, stated) = match text.content.as_bytes() {
            [b's', b'e', b'p', b'=', stated, b'\n', ..] => (6, Some(*stated)),
            _ => (0, None),
        };
        let content = &text.content[start..];
        // Of those that part the most rows, the rarest in ordinary text wins: `1,5;2,5` has semicolons.
        let head = &content[..content.floor_char_boundary(1 << 18)];
        let parted = |&delimiter: &u8| {
            records(head, delimiter).take(50).flatten().filter(|record| record.len() > 1).count()
        };
        let delimiter = delimiter
            .or(stated)
            .or_else(|| [b',', b';', b'\t'].into_iter().max_by_key(parted))
            .unwrap_or(b',');

        let mut rows = Vec::new();
        for record in records(content, delimiter) {
            let record = record.map_err(|error| Error::new(error).in_file(&text.name))?;
            let offset = start + record.position().map_or(0, |position| position.byte() as usize);
            if record.len() > 1 || record.iter().any(|cell| !cell.trim().is_empty()) {
                rows.try_reserve(1)?;
                rows.push((
                    offset
                        + text.content.as_bytes()[offset..].iter().take_while(|&&byte| byte == b'\n').count(),
                    record,
                ));
            }
        }
        if let Some((offset, record)) = rows.last()
            && record.iter().any(|cell| cell.contains('\n'))
            && text.content[*offset..].matches('"').count() % 2 == 1
        {
            return Err(text
                .fault(*offset..offset + 1, "a quote in this row is never closed")
                .cure("close it, or write `\"\"` for a quote in a cell"));
        }
        Ok(Sheet { text, delimiter, rows })
    }

    pub(super) fn height(&self) -> usize {
        self.rows.len()
    }

    /// The number of cells that are written in a row, empty or not.
    pub(super) fn length(&self, row: usize) -> usize {
        self.rows[row].1.len()
    }

    /// A cell without its blanks; empty beyond the end of its row.
    pub(super) fn cell(&self, row: usize, column: usize) -> &str {
        let cell = self.rows[row].1.get(column).unwrap_or_default().trim();
        // The reader does not see a quote that follows a space.
        cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).map_or(cell, str::trim)
    }

    /// Where a cell is in the file.
    pub(super) fn span(&self, row: usize, column: usize) -> Range<usize> {
        let start = self.rows[row].0;
        let mut quoted = false;
        let ends = self.text.content.as_bytes()[start..].iter().zip(start..).filter(|&(&byte, _)| {
            quoted ^= byte == b'"';
            !quoted && (byte == self.delimiter || byte == b'\n')
        });
        let mut ends = ends.map(|(_, place)| place);
        let column = column.min(self.length(row) - 1);
        let first = column.checked_sub(1).and_then(|before| ends.nth(before)).map_or(start, |end| end + 1);
        first..ends.next().unwrap_or(self.text.content.len())
    }

    pub(super) fn fault(&self, row: usize, column: usize, cause: impl std::fmt::Display) -> Error {
        self.text.fault(self.span(row, column), cause)
    }
}
