//! The values of a workbook's cells as text, and the sheet that they make.

use std::fmt::Write;

use calamine::{Data, Dimensions, ExcelDateTime};

use super::bounds::{damaged, too_long};
use super::hidden::HiddenLines;
use crate::error::Result;
use crate::formats::limits::cell_count;
use crate::formats::place::{Place, cell_reference};
use crate::formats::sheet::{Origin, Sheet};
use crate::watch::Watch;

/// A sheet may be this large however empty it is. A larger one needs a value in one cell of 64.
const ALWAYS_ALLOWED: u64 = 1 << 24;

/// The cells of one sheet that are not empty.
pub(super) struct Values {
    pub(super) sheet: String,
    pub(super) merges: Vec<Dimensions>,
    pub(super) hidden: HiddenLines,
    cells: Vec<Value>,
    text: String,
    most_text: u64,
}

#[derive(Clone, Copy)]
struct Value {
    position: (u32, u32),
    /// A range of the text of all cells.
    start: u32,
    end: u32,
    is_number: bool,
}

impl Values {
    pub(super) fn new(sheet: String, most_text: u64) -> Values {
        Values {
            sheet,
            merges: Vec::new(),
            hidden: Default::default(),
            cells: Vec::new(),
            text: String::new(),
            most_text,
        }
    }

    pub(super) fn add(&mut self, position: (u32, u32), value: &Data) -> Result<()> {
        let start = self.text.len();
        self.text.try_reserve(if let Data::String(text) = value { text.len() } else { 64 })?;
        _ = show(value, &mut self.text);
        if self.text.len() as u64 > self.most_text {
            return Err(too_long(self.most_text));
        }
        if self.text.len() > start {
            let is_number = matches!(value, Data::Int(_) | Data::Float(_));
            self.cells.try_reserve(1)?;
            self.cells.push(Value { position, start: start as u32, end: self.text.len() as u32, is_number });
        }
        Ok(())
    }

    /// The rectangle from `A1` to the last row and column in use, as saving it as CSV would give.
    pub(super) fn into_sheet(mut self, file: &str, room: u64, watch: &Watch) -> Result<Sheet> {
        self.cells.sort_by_key(|cell| cell.position);
        self.size(file, room)?;
        self.fill_merges(watch)?;
        let (height, width) = self.size(file, room)?;
        let text_length: u64 = self.cells.iter().map(|cell| u64::from(cell.end - cell.start)).sum();
        if text_length > self.most_text {
            return Err(too_long(self.most_text));
        }
        let mut sheet = Sheet::new(Origin::Workbook { file: file.to_owned(), sheet: self.sheet });
        self.hidden.iter_mut().for_each(|ranges| ranges.sort_by_key(|range| range.start));
        sheet.hidden = self.hidden;
        sheet.reserve(height * width)?;
        let mut cells = self.cells.iter().peekable();
        for row in 0..height {
            let mut texts = vec![""; width];
            let mut are_numbers = vec![false; width];
            while let Some(cell) = cells.next_if(|cell| cell.position.0 as usize == row) {
                texts[cell.position.1 as usize] = &self.text[cell.start as usize..cell.end as usize];
                are_numbers[cell.position.1 as usize] = cell.is_number;
            }
            sheet.push_cells(texts, 0, false)?;
            sheet.mark_stored_numbers(&are_numbers)?;
            watch.tick(width)?;
        }
        Ok(sheet)
    }

    fn size(&self, file: &str, room: u64) -> Result<(usize, usize)> {
        let extent =
            |part: fn(&Value) -> u32| self.cells.iter().map(part).max().map_or(0, |last| u64::from(last) + 1);
        let (height, width) = (extent(|cell| cell.position.0), extent(|cell| cell.position.1));
        if height.saturating_mul(width) > ALWAYS_ALLOWED.max(room).max(64 * self.cells.len() as u64) {
            let reach = |&(row, column): &(u32, u32)| u64::from(row) + 64 * u64::from(column);
            let (row, column) =
                self.cells.iter().map(|cell| cell.position).max_by_key(reach).unwrap_or_default();
            let reference = cell_reference(&self.sheet, row as usize, column as usize);
            let cause = format!(
                "this cell spreads a nearly empty sheet over {height} rows and {width} columns, beyond the limit"
            );
            return Err(Place::Cell { file: file.to_owned(), reference }
                .fault(cause)
                .cure("delete it, or move it to the table"));
        }
        cell_count(height, width)?;
        Ok((height as usize, width as usize))
    }

    /// Gives every cell of a merged block the value that the sheet shows across it. Text that starts its row and
    /// spans columns is a title or a note, and stays one cell.
    fn fill_merges(&mut self, watch: &Watch) -> Result<()> {
        let own = self.cells.len();
        let left = self.cells.iter().map(|cell| cell.position.1).min().unwrap_or(0);
        let mut room = ALWAYS_ALLOWED.max(own as u64);
        for Dimensions { start, end } in std::mem::take(&mut self.merges) {
            let Ok(index) = self.cells[..own].binary_search_by_key(&start, |cell| cell.position) else {
                continue;
            };
            let value = self.cells[index];
            let is_words = !value.is_number
                && self.text[value.start as usize..value.end as usize].chars().nth(1).is_some();
            if is_words && start.1 == left && end.1 > start.1 {
                continue;
            }
            let span = |first: u32, last: u32| u64::from(last.saturating_sub(first)) + 1;
            let area = span(start.0, end.0).saturating_mul(span(start.1, end.1));
            room = room
                .checked_sub(area)
                .ok_or_else(|| damaged("its merged cells cover more than 16 million cells"))?;
            self.cells.try_reserve(area as usize)?;
            for row in start.0..=end.0 {
                self.cells.extend((start.1..=end.1).map(|column| Value { position: (row, column), ..value }));
            }
            watch.tick(area as usize)?;
        }
        // The sort is stable, so a block's value comes after any that it hides, and wins.
        self.cells.sort_by_key(|cell| cell.position);
        Ok(())
    }
}

fn show(value: &Data, out: &mut String) -> std::fmt::Result {
    match value {
        Data::Empty => Ok(()),
        Data::String(text) => out.write_str(text.trim()),
        Data::Int(number) => write!(out, "{number}"),
        Data::Float(number) => show_number(*number, out),
        Data::Bool(true) => out.write_str("TRUE"),
        Data::Bool(false) => out.write_str("FALSE"),
        Data::DateTime(moment) => show_moment(moment, out),
        Data::DateTimeIso(text) => {
            let (date, time) = text.split_once('T').unwrap_or((text, ""));
            let time = time.split(['.', 'Z']).next().unwrap_or_default();
            match time.strip_suffix(":00").filter(|short| short.contains(':')).unwrap_or(time) {
                "" | "00:00" => out.write_str(date),
                time => write!(out, "{date} {time}"),
            }
        }
        Data::DurationIso(text) => match seconds_of(text) {
            Some(seconds) => show_time(seconds, out),
            None => out.write_str(text),
        },
        Data::Error(error) => write!(out, "{error}"),
    }
}

/// A spreadsheet shows fifteen digits, so that 0.1 + 0.2 is 0.3. Whole numbers that a double holds keep them all.
fn show_number(number: f64, out: &mut String) -> std::fmt::Result {
    if number.fract() == 0.0 && number.abs() <= 2f64.powi(53) {
        return write!(out, "{}", number as i64);
    }
    let shown: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    if (1e-20..1e30).contains(&shown.abs()) { write!(out, "{shown}") } else { write!(out, "{shown:e}") }
}

/// As `2031-03-01`, `09:30` or both.
fn show_moment(moment: &ExcelDateTime, out: &mut String) -> std::fmt::Result {
    const DAY: f64 = 86_400.0;
    const LAST_DAY: f64 = 2_958_465.0;
    let days = moment.as_f64();
    if !(0.0..=LAST_DAY).contains(&days) {
        return out.write_str("#VALUE!");
    }
    // No rota is about the first days of 1900: these are times such as 24:00 and 25:30.
    if moment.is_duration() || days < 3.0 {
        return show_time((days * DAY).round() as u64, out);
    }
    let (year, month, day, hours, minutes, seconds, _) = moment.to_ymd_hms_milli();
    write!(out, "{year:04}-{month:02}-{day:02}")?;
    let seconds = 3600 * u64::from(hours) + 60 * u64::from(minutes) + u64::from(seconds);
    if seconds > 0 {
        out.push(' ');
        show_time(seconds, out)?;
    }
    Ok(())
}

fn show_time(seconds: u64, out: &mut String) -> std::fmt::Result {
    write!(out, "{:02}:{:02}", seconds / 3600, seconds / 60 % 60)?;
    if seconds.is_multiple_of(60) { Ok(()) } else { write!(out, ":{:02}", seconds % 60) }
}

/// Of a time as `.ods` files write it: `PT09H30M00S`.
fn seconds_of(duration: &str) -> Option<u64> {
    let (hours, rest) = duration.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    let [hours, minutes, seconds] = [hours, minutes, seconds].map(|part| part.parse::<f64>().ok());
    Some((3600.0 * hours? + 60.0 * minutes? + seconds?).round() as u64)
}

#[cfg(test)]
mod tests {
    use calamine::ExcelDateTimeType::{DateTime, TimeDelta};

    use super::*;

    #[test]
    fn values_read_as_the_sheet_shows_them() {
        let moment = |days, form| Data::DateTime(ExcelDateTime::new(days, form, false));
        for (value, text) in [
            (Data::Float(0.1 + 0.2), "0.3"),
            (Data::Float(1.0 / 3.0), "0.333333333333333"),
            (Data::Float(-0.0), "0"),
            (Data::Float(9_007_199_254_740_991.0), "9007199254740991"),
            (Data::Float(1e-300), "1e-300"),
            (moment(47908.0, DateTime), "2031-03-01"),
            (moment(47908.0 + 9.5 / 24.0, DateTime), "2031-03-01 09:30"),
            (moment(1.0 / 3.0, DateTime), "08:00"),
            (moment(1.0, DateTime), "24:00"),
            (moment(1.5, TimeDelta), "36:00"),
            (Data::DateTimeIso("2031-03-01T00:00:00".into()), "2031-03-01"),
            (Data::DateTimeIso("2031-03-01T09:30:00".into()), "2031-03-01 09:30"),
            (Data::DurationIso("PT08H00M05S".into()), "08:00:05"),
        ] {
            let mut shown = String::new();
            show(&value, &mut shown).unwrap();
            assert_eq!(shown, text);
        }
    }
}
