//! Rows of cells, each with its text and its place, from delimited text or a workbook. They have no meaning yet.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use base::bits::{count_where, mask_where, ones};
use base::parallel_map;

use super::labels::Axis;
use super::numerals;
use super::place::{Place, cell_reference};
use super::text::Text;
use crate::error::{Error, Result};
use crate::watch::Watch;

/// The cells that one thread parts at a time.
const CELLS_TO_A_SHARE: usize = 1 << 16;

/// A cell costs four bytes, and its text stays in the file's own wherever it can.
pub(crate) struct Sheet {
    origin: Origin,
    rows: Vec<Row>,
    /// Where each cell ends in the text of its row. The next begins one byte later.
    ends: Vec<u32>,
    /// The text of the rows that do not stand in the file as they are read.
    copies: String,
    /// For a workbook, whether each cell is stored as a number, so that no decimal mark applies to it.
    is_stored_number: Vec<bool>,
    width: usize,
    /// The rows and the columns that a workbook hides, as ranges in order.
    pub(super) hidden: [Vec<Range<usize>>; 2],
}

pub(super) enum Origin {
    /// With `runs`, several delimiters in a row count as one.
    Text { text: Arc<Text>, delimiter: u8, runs: bool },
    #[cfg_attr(not(feature = "workbooks"), allow(dead_code, reason = "nothing reads a workbook"))]
    Workbook { file: String, sheet: String },
}

struct Row {
    /// A range of `ends`.
    cells: Range<usize>,
    /// A range of `copies`, or of the file.
    text: Range<usize>,
    is_copied: bool,
    /// Where it starts in the file.
    offset: usize,
    follows_blank_line: bool,
}

/// The cells of one row.
#[derive(Clone, Copy)]
pub(crate) struct RowCells<'a> {
    text: &'a str,
    ends: &'a [u32],
}

impl<'a> RowCells<'a> {
    #[inline]
    fn range(self, column: usize) -> Range<usize> {
        let Some(&end) = self.ends.get(column) else { return 0..0 };
        column.checked_sub(1).map_or(0, |before| self.ends[before] as usize + 1)..end as usize
    }

    /// A cell as it is written.
    #[inline]
    pub(crate) fn bytes(self, column: usize) -> &'a [u8] {
        &self.text.as_bytes()[self.range(column)]
    }

    /// A cell's value, if it is a few digits and nothing else. It may miss one at the start of the row.
    #[inline]
    pub(crate) fn small_whole(self, column: usize) -> Option<i32> {
        let range = self.range(column);
        numerals::eight_digits(*self.text.as_bytes().get(..range.end)?.last_chunk()?, range.len())
    }

    /// The length in bytes of each cell as it is written.
    pub(crate) fn lengths(self) -> impl Iterator<Item = u32> {
        self.ends.first().copied().into_iter().chain(self.ends.windows(2).map(|pair| pair[1] - pair[0] - 1))
    }

    /// Whether the only bytes that are no digits are those between the cells.
    pub(crate) fn holds_only_digits(self) -> bool {
        let bytes = &self.text.as_bytes()[..self.ends.last().map_or(0, |&end| end as usize)];
        // A delimiter that is itself a digit would spoil the count.
        let is_parted = self.ends.len() < 2 || !bytes[self.ends[0] as usize].is_ascii_digit();
        is_parted && count_where(bytes, |&byte| !byte.is_ascii_digit()) + 1 == self.ends.len()
    }

    /// Whether a cell may hold a point or a comma.
    pub(crate) fn may_hold_marks(self) -> bool {
        let between = self.ends.first().and_then(|&end| self.text.as_bytes().get(end as usize));
        let marks_between = if matches!(between, Some(b'.' | b',')) { self.ends.len() - 1 } else { 0 };
        let end = self.ends.last().map_or(0, |&end| end as usize);
        count_where(&self.text.as_bytes()[..end], |&byte| byte == b'.' || byte == b',') > marks_between
    }

    /// A cell without the blanks around it; empty beyond the end of the row.
    #[inline]
    pub(crate) fn cell(self, column: usize) -> &'a str {
        let cell = &self.text[self.range(column)];
        if [cell.bytes().next(), cell.bytes().next_back()].iter().flatten().all(u8::is_ascii_alphanumeric) {
            return cell;
        }
        let cell = cell.trim();
        // A quote that follows a space opens no quoted field.
        cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).map_or(cell, str::trim)
    }
}

impl Sheet {
    /// Blank lines of text are no rows. Lines that hold only delimiters are.
    pub(crate) fn height(&self) -> usize {
        self.rows.len()
    }

    /// The length of the longest row.
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// The number of cells that are written in a row, empty or not.
    pub(crate) fn length(&self, row: usize) -> usize {
        self.rows[row].cells.len()
    }

    /// The numbers of a row's cells, if all that are written are counted in reading order.
    #[inline]
    pub(crate) fn indices(&self, row: usize) -> Range<usize> {
        self.rows[row].cells.clone()
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> RowCells<'_> {
        let Row { cells, text, is_copied, .. } = &self.rows[row];
        let all = match &self.origin {
            Origin::Text { text, .. } if !is_copied => &text.content,
            _ => &self.copies,
        };
        RowCells { text: &all[text.clone()], ends: &self.ends[cells.clone()] }
    }

    #[inline]
    pub(crate) fn cell(&self, row: usize, column: usize) -> &str {
        self.row(row).cell(column)
    }

    pub(crate) fn follows_blank_line(&self, row: usize) -> bool {
        self.rows[row].follows_blank_line
    }

    pub(crate) fn is_stored_number(&self, row: usize, column: usize) -> bool {
        self.indices(row).nth(column).and_then(|index| self.is_stored_number.get(index)) == Some(&true)
    }

    pub(crate) fn is_hidden(&self, axis: Axis, line: usize) -> bool {
        let ranges = &self.hidden[axis as usize];
        ranges
            .get(ranges.partition_point(|range| range.end <= line))
            .is_some_and(|range| range.contains(&line))
    }

    /// What its text was decoded from, unless that is UTF-8.
    pub(crate) fn encoding(&self) -> Option<&'static str> {
        match &self.origin {
            Origin::Text { text, .. } => text.encoding,
            Origin::Workbook { .. } => None,
        }
    }

    /// `None` for a workbook.
    pub(crate) fn delimiter(&self) -> Option<u8> {
        match self.origin {
            Origin::Text { delimiter, .. } => Some(delimiter),
            Origin::Workbook { .. } => None,
        }
    }

    pub(crate) fn file(&self) -> &str {
        match &self.origin {
            Origin::Text { text, .. } => &text.name,
            Origin::Workbook { file, .. } => file,
        }
    }

    /// Its name in its workbook.
    pub(crate) fn name(&self) -> Option<&str> {
        match &self.origin {
            Origin::Text { .. } => None,
            Origin::Workbook { sheet, .. } => Some(sheet),
        }
    }

    pub(crate) fn place(&self, row: usize, column: usize) -> Place {
        let (text, delimiter, runs) = match &self.origin {
            Origin::Text { text, delimiter, runs } => (text, *delimiter, *runs),
            Origin::Workbook { file, sheet } => {
                return Place::Cell { file: file.clone(), reference: cell_reference(sheet, row, column) };
            }
        };
        let Row { offset, is_copied, .. } = self.rows[row];
        let column = column.min(self.length(row) - 1);
        let span = if is_copied {
            field_span(&text.content.as_bytes()[offset..], delimiter, runs, column)
        } else {
            self.row(row).range(column)
        };
        Place::Text(text.clone(), offset + span.start..offset + span.end)
    }

    pub(crate) fn fault(&self, row: usize, column: usize, cause: impl Display) -> Error {
        self.place(row, column).fault(cause)
    }
}

/// Where a field is in the record that `rest` starts with.
fn field_span(rest: &[u8], delimiter: u8, runs: bool, mut column: usize) -> Range<usize> {
    let (mut start, mut is_quoted) = (0, false);
    for (end, &byte) in rest.iter().enumerate() {
        is_quoted ^= byte == b'"';
        if is_quoted || (byte != delimiter && byte != b'\n') {
            continue;
        }
        let counts = !runs || end > start;
        if byte == b'\n' || (counts && column == 0) {
            return start..end;
        }
        column -= usize::from(counts);
        start = end + 1;
    }
    start..rest.len()
}

/// Building, for the readers.
impl Sheet {
    pub(super) fn new(origin: Origin) -> Sheet {
        Sheet {
            origin,
            rows: Vec::new(),
            ends: Vec::new(),
            copies: String::new(),
            is_stored_number: Vec::new(),
            width: 0,
            hidden: Default::default(),
        }
    }

    pub(super) fn reserve(&mut self, cells: usize) -> Result<()> {
        Ok(self.ends.try_reserve_exact(cells)?)
    }

    /// Adds a line of the file that has no quotes. Its cells are yet to be [parted](Self::part_lines).
    pub(super) fn push_line(
        &mut self,
        line: &str,
        offset: usize,
        delimiter: u8,
        follows_blank_line: bool,
    ) -> Result<()> {
        let first = self.ends.len();
        let (length, count) =
            (row_length(line.len())?, count_where(line.as_bytes(), |&byte| byte == delimiter) + 1);
        self.ends.try_reserve(count)?;
        self.ends.resize(first + count, length);
        let text = offset..offset + line.len();
        self.push_row(Row {
            cells: first..self.ends.len(),
            text,
            is_copied: false,
            offset,
            follows_blank_line,
        })
    }

    /// Finds where the cells end, in the rows that stand in the file as they are.
    pub(super) fn part_lines(&mut self, watch: &Watch) -> Result<()> {
        let Origin::Text { text, delimiter, .. } = &self.origin else { return Ok(()) };
        let mut rest = &mut self.ends[..];
        let mut shares = Vec::new();
        for rows in self.rows.chunks(CELLS_TO_A_SHARE.div_ceil(self.width.max(1))) {
            let own;
            (own, rest) = rest.split_at_mut(rows[rows.len() - 1].cells.end - rows[0].cells.start);
            shares.push((rows, own));
        }
        let plain = watch.plain();
        let part = |_, (rows, ends): (&[Row], &mut [u32])| {
            for row in rows.iter().filter(|row| !row.is_copied) {
                let mut ends = ends[row.cells.start - rows[0].cells.start..].iter_mut();
                for (first, bytes) in
                    (0..).step_by(64).zip(text.content.as_bytes()[row.text.clone()].chunks(64))
                {
                    let found = ones(first, mask_where(bytes, |byte| byte == delimiter));
                    found.zip(&mut ends).for_each(|(place, end)| *end = place as u32);
                }
            }
            plain.after_pass(ends.len())
        };
        let threads = watch.threads_for(text.content.len().min(shares.len() * CELLS_TO_A_SHARE));
        parallel_map(shares, threads, part)
            .into_iter()
            .try_for_each(|done| done.map_err(|_| Error::stopped()))
    }

    /// Adds a row from the texts of its cells.
    pub(super) fn push_cells<'a>(
        &mut self,
        cells: impl IntoIterator<Item = &'a str>,
        offset: usize,
        follows_blank_line: bool,
    ) -> Result<()> {
        let (first, start) = (self.ends.len(), self.copies.len());
        for cell in cells {
            self.copies.try_reserve(cell.len() + 1)?;
            self.ends.try_reserve(1)?;
            self.copies.push_str(cell);
            self.ends.push(row_length(self.copies.len() - start)?);
            self.copies.push(',');
        }
        let text = start..self.copies.len();
        self.push_row(Row {
            cells: first..self.ends.len(),
            text,
            is_copied: true,
            offset,
            follows_blank_line,
        })
    }

    /// Says which cells of the rows added since the last call are stored as numbers.
    #[cfg(feature = "workbooks")]
    pub(super) fn mark_stored_numbers(&mut self, marks: &[bool]) -> Result<()> {
        self.is_stored_number.try_reserve(marks.len())?;
        self.is_stored_number.extend_from_slice(marks);
        Ok(())
    }

    fn push_row(&mut self, row: Row) -> Result<()> {
        self.width = self.width.max(row.cells.len());
        self.rows.try_reserve(1)?;
        self.rows.push(row);
        Ok(())
    }
}

fn row_length(bytes: usize) -> Result<u32> {
    let too_long = || Error::new("a row is longer than 2 GB, which is the limit").cure("check the line ends");
    i32::try_from(bytes).map(i32::cast_unsigned).map_err(|_| too_long())
}
