//! Splits text with commas, semicolons, tabs or spaces into a sheet.

use std::sync::Arc;

use base::bits::count_where;
use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::memchr;

use super::numerals;
use super::sheet::{Origin, Sheet};
use super::text::Text;
use crate::error::{Error, Result};
use crate::watch::Watch;

/// The delimiter is chosen from this many rows.
const SAMPLE_ROWS: usize = 50;
const SAMPLE_BYTES: usize = 1 << 18;

#[derive(Clone, Copy)]
struct Dialect {
    delimiter: u8,
    /// Whether several delimiters in a row count as one, as the spaces between aligned columns do.
    runs: bool,
}

pub(crate) fn read(text: &Arc<Text>, delimiter: Option<u8>, watch: &Watch) -> Result<Sheet> {
    // Excel obeys a first line such as `sep=;`.
    let (start, declared) = match text.content.as_bytes() {
        [b's', b'e', b'p', b'=', declared, b'\n', ..] => (6, Some(*declared)),
        _ => (0, None),
    };
    let sample = |delimiter, runs| {
        let end = text.content.floor_char_boundary(start + SAMPLE_BYTES);
        split(text, start..end, Dialect { delimiter, runs }, SAMPLE_ROWS, watch)
    };
    let dialect = match delimiter.or(declared) {
        // Two spaces enclose an empty cell only if the rows do not fit otherwise.
        Some(b' ') => {
            let has_empty_cells = is_rectangle(&sample(b' ', false)?) && !is_rectangle(&sample(b' ', true)?);
            Dialect { delimiter: b' ', runs: !has_empty_cells }
        }
        Some(delimiter) => Dialect { delimiter, runs: false },
        None => detect(sample)?,
    };
    let sheet = split(text, start..text.content.len(), dialect, usize::MAX, watch)?;
    if sheet.height().saturating_mul(sheet.width()) > 16 * text.content.len() {
        let row = (0..sheet.height()).find(|&row| sheet.length(row) == sheet.width()).unwrap_or(0);
        return Err(sheet
            .fault(row, 0, format!("this row has {} cells, far more than the others", sheet.width()))
            .cure("make all rows equally long"));
    }
    Ok(sheet)
}

fn is_rectangle(sheet: &Sheet) -> bool {
    (0..sheet.height()).all(|row| sheet.length(row) == sheet.width())
}

/// Of the delimiters that part the most rows, the rarest in ordinary text wins: `1,5;2,5` has semicolons.
/// Spaces part the cells only where rows of numbers can be read in no other way.
fn detect(sample: impl Fn(u8, bool) -> Result<Sheet>) -> Result<Dialect> {
    let (mut best, mut most) = (b',', 0);
    for delimiter in [b',', b';', b'\t'] {
        let sheet = sample(delimiter, false)?;
        let parted = (0..sheet.height()).filter(|&row| sheet.length(row) > 1).count();
        if parted >= most {
            (best, most) = (delimiter, parted);
        }
    }
    let whole = sample(best, false)?;
    let is_spaced = |row: usize| {
        let cell = whole.cell(row, 0);
        let is_number = |word: &str| numerals::is_numeral(word) || numerals::infinity(word).is_some();
        let mut words = cell.split(' ').filter(|word| !word.is_empty());
        // A heading such as `Week 1` is no row of numbers.
        let may_be_heading = row == 0 && !words.clone().all(is_number);
        whole.length(row) == 1 && !may_be_heading && !is_number(cell) && words.by_ref().skip(1).any(is_number)
    };
    let ends_whole = whole
        .height()
        .checked_sub(1)
        .is_some_and(|last| whole.length(last) == 1 && whole.cell(last, 0).contains(' '));
    if ends_whole && 2 * most < whole.height() && (0..whole.height()).any(is_spaced) {
        return Ok(Dialect { delimiter: b' ', runs: true });
    }
    Ok(Dialect { delimiter: best, runs: false })
}

fn split(
    text: &Arc<Text>,
    part: std::ops::Range<usize>,
    dialect: Dialect,
    most_rows: usize,
    watch: &Watch,
) -> Result<Sheet> {
    let Dialect { delimiter, runs } = dialect;
    let content = &text.content[..part.end];
    let mut sheet = Sheet::new(Origin::Text { text: text.clone(), delimiter, runs });
    if most_rows == usize::MAX && !runs {
        sheet.reserve(count_where(content.as_bytes(), |&byte| byte == delimiter || byte == b'\n') + 2)?;
    }
    let mut quoted = None;
    let (mut offset, mut follows_blank_line, mut is_preamble) = (part.start, false, runs);
    while offset < content.len() && sheet.height() < most_rows {
        let rest = &content[offset..];
        let line = &rest[..memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
        let mut length = line.len() + 1;
        let height = sheet.height();
        is_preamble &= is_comment(line) || line.trim().is_empty();
        if line.trim().is_empty() && (runs || !line.as_bytes().contains(&delimiter)) {
            // A blank line is no row.
        } else if is_preamble {
            sheet.push_cells([line], offset, follows_blank_line)?;
        } else if memchr(b'"', line.as_bytes()).is_some() {
            let record = quoted.get_or_insert_with(|| QuotedRecord::new(delimiter));
            length = record.read(rest)?;
            let is_open = offset + length == content.len()
                && record.text.contains('\n')
                && rest.matches('"').count() % 2 == 1;
            if is_open && most_rows == usize::MAX {
                return Err(text
                    .fault(offset..offset + 1, "a quote in this row is never closed")
                    .cure("close it, or write `\"\"` for a quote in a cell"));
            }
            if record.cells().count() > 1 || !record.text.trim().is_empty() {
                let cells = record.cells().filter(|cell| !runs || !cell.is_empty());
                let none = (runs && record.text.is_empty()).then_some("");
                sheet.push_cells(cells.chain(none), offset, follows_blank_line)?;
            }
        } else if runs {
            sheet.push_cells(line.split_ascii_whitespace(), offset, follows_blank_line)?;
        } else {
            sheet.push_line(line, offset, delimiter, follows_blank_line)?;
        }
        follows_blank_line = sheet.height() == height;
        offset += length;
        watch.tick(length)?;
    }
    sheet.part_lines(watch)?;
    Ok(sheet)
}

/// What `numpy.savetxt` writes above its rows. A row that starts with a wall has no such words.
fn is_comment(line: &str) -> bool {
    let is_word = |word: &str| word.starts_with(char::is_alphabetic) && word.len() > 1;
    line.starts_with('#')
        && line[1..]
            .split_whitespace()
            .next()
            .is_some_and(|word| numerals::infinity(word).is_none() && is_word(word))
}

/// One record that has quotes, and so may hold delimiters and line ends in its cells.
struct QuotedRecord {
    reader: csv_core::Reader,
    text: String,
    ends: Vec<usize>,
}

impl QuotedRecord {
    fn new(delimiter: u8) -> QuotedRecord {
        QuotedRecord {
            reader: ReaderBuilder::new().delimiter(delimiter).build(),
            text: String::new(),
            ends: Vec::new(),
        }
    }

    /// Reads the record that `rest` starts with, and returns its length there.
    fn read(&mut self, rest: &str) -> Result<usize> {
        let mut bytes = std::mem::take(&mut self.text).into_bytes();
        let (mut read, mut piece) = (0, [0; 256]);
        bytes.clear();
        self.ends.clear();
        self.reader.reset();
        loop {
            let (outcome, taken, written) = self.reader.read_field(&rest.as_bytes()[read..], &mut piece);
            read += taken;
            bytes.try_reserve(written)?;
            bytes.extend_from_slice(&piece[..written]);
            match outcome {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end: false } => self.ends.push(bytes.len()),
                ReadFieldResult::Field { record_end: true } | ReadFieldResult::End => break,
            }
        }
        self.ends.push(bytes.len());
        self.text = String::from_utf8(bytes).map_err(Error::new)?;
        Ok(read)
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.text[start..end])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_split_as_the_csv_crate_splits_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        let long = "7".repeat(300);
        let pieces = [",", ",", "\n", "\"", "\"\"", "é", "1", " ", &long];
        for _ in 0..3000 {
            let content: String = (0..rng.usize(..14)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let text = Arc::new(Text { name: String::new(), content, encoding: None });
            let dialect = Dialect { delimiter: b',', runs: false };
            let sheet = split(&text, 0..text.content.len(), dialect, 100, &Watch::default()).unwrap();
            let ours = (0..sheet.height()).map(|row| {
                Vec::from_iter((0..sheet.length(row)).map(|column| sheet.row(row).bytes(column).to_vec()))
            });
            let theirs = csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .from_reader(text.content.as_bytes())
                .into_byte_records()
                .map(|record| Vec::from_iter(record.unwrap().iter().map(<[u8]>::to_vec)))
                .filter(|cells| cells.len() > 1 || !cells[0].trim_ascii().is_empty());
            assert!(ours.eq(theirs), "{:?}", text.content);
        }
    }
}
