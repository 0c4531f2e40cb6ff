//! Measures a zipped workbook before it is parsed, so that a small file cannot fill the memory.

use std::fmt::Display;
use std::io::{self, BufReader, Cursor, Read};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::hidden::HiddenLines;
use crate::error::{Error, Result};
use crate::watch::Watch;

/// The parser keeps every cell between the first and the last of an `.xls` or `.ods` sheet.
pub(super) const MOST_DENSE_CELLS: u64 = 1 << 24;

pub(super) enum Package {
    Xlsx,
    /// With the merged cells and the hidden lines of each sheet, which the parser does not report.
    Ods(Vec<(Vec<Dimensions>, HiddenLines)>),
}

pub(super) fn damaged(why: impl Display) -> Error {
    Error::new(format!("the workbook is damaged: {why}"))
        .cure("open it in your spreadsheet program and save it again")
}

pub(super) fn too_spread() -> Error {
    Error::new("the sheets spread over more than 16 million cells, which is the limit for this format")
        .cure("delete stray cells far from the table, or save it as `.xlsx` or CSV")
}

pub(super) fn too_long(most: u64) -> Error {
    Error::new(format!(
        "the workbook unpacks to more than {most} bytes, which is the limit for a file of its size"
    ))
    .cure("save the table as CSV")
}

/// Spreadsheet programs reach a ratio of about 20.
pub(super) fn most_unpacked(length: usize) -> u64 {
    (length as u64).saturating_mul(200).clamp(64 << 20, 2_000_000_000)
}

pub(super) fn measure(bytes: &[u8], watch: &Watch) -> Result<Package> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let has = |name: &str| archive.index_for_name(name).is_some();
    let is_ods = has("content.xml") && has("mimetype");
    if !is_ods && !has("[Content_Types].xml") && !has("xl/workbook.xml") {
        return Err(Error::new("this is a zip archive, not a workbook").cure("unpack it first"));
    }
    if has("xl/workbook.bin") {
        return Err(Error::new("binary `.xlsb` workbooks cannot be read").cure("save it as `.xlsx`"));
    }
    let most = most_unpacked(bytes.len());
    if archive.decompressed_size().is_some_and(|declared| declared > most.into()) {
        return Err(too_long(most));
    }
    // The declared sizes may be false, and only reading an entry to its end tests its checksum.
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        loop {
            let length = io::copy(&mut entry.by_ref().take(1 << 20), &mut io::sink()).map_err(damaged)?;
            unpacked += length;
            watch.tick(length as usize + 64)?;
            if unpacked > most {
                return Err(too_long(most));
            }
            if length == 0 {
                break;
            }
        }
    }
    if !is_ods {
        return Ok(Package::Xlsx);
    }
    let content = archive.by_name("content.xml").map_err(damaged)?;
    measure_repeats(content, most, watch).map(Package::Ods)
}

/// Where the scan of an `.ods` sheet has got to.
#[derive(Default)]
struct Scan {
    row: u64,
    column: u64,
    row_repeats: u64,
    /// How many cells the current one stands for, or 0 if it is empty.
    copies: u64,
    /// The rows and columns up to the last cell that is not empty.
    height: u64,
    width: u64,
}

/// An `.ods` file can repeat a cell or a row any number of times with one attribute.
fn measure_repeats(
    content: impl Read,
    most_text: u64,
    watch: &Watch,
) -> Result<Vec<(Vec<Dimensions>, HiddenLines)>> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    xml.config_mut().expand_empty_elements = true;
    let mut sheets: Vec<(Vec<Dimensions>, HiddenLines)> = Vec::new();
    let mut at = Scan::default();
    let (mut earlier_cells, mut text) = (0u64, 0u64);
    let mut buffer = Vec::new();
    loop {
        let mut length = 0;
        // What is not XML, such as encrypted content, is for the parser to name.
        match xml.read_event_into(&mut buffer).unwrap_or(Event::Eof) {
            Event::Start(element) => match element.name().as_ref() {
                "table:table" => {
                    earlier_cells += at.height * at.width;
                    at = Scan::default();
                    sheets.push(Default::default());
                }
                "table:table-row" => {
                    at.row = at.row.saturating_add(at.row_repeats);
                    at.row_repeats = count(&element, "table:number-rows-repeated");
                    at.column = 0;
                    hide(&mut sheets, 0, &element, at.row, at.row_repeats);
                }
                "table:table-column" => {
                    let repeats = count(&element, "table:number-columns-repeated");
                    hide(&mut sheets, 1, &element, at.column, repeats);
                    at.column = at.column.saturating_add(repeats);
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let repeats = count(&element, "table:number-columns-repeated");
                    let spans = ["table:number-rows-spanned", "table:number-columns-spanned"]
                        .map(|key| count(&element, key));
                    if let Some((merges, _)) = sheets.last_mut().filter(|_| spans != [1, 1]) {
                        let position =
                            |row: u64, column: u64| (row.min(1 << 30) as u32, column.min(1 << 30) as u32);
                        let end = position(
                            at.row.saturating_add(spans[0] - 1),
                            at.column.saturating_add(spans[1] - 1),
                        );
                        merges.push(Dimensions { start: position(at.row, at.column), end });
                    }
                    at.column = at.column.saturating_add(repeats);
                    let is_filled = element.contains("office:") || element.contains("table:formula");
                    at.copies = if is_filled { repeats * at.row_repeats } else { 0 };
                    if is_filled {
                        at.height = at.row.saturating_add(at.row_repeats);
                        at.width = at.width.max(at.column);
                    }
                    length = longest_value(&element);
                }
                "text:s" => length = count(&element, "text:c"),
                _ => {}
            },
            Event::Text(content) => length = content.len() as u64,
            Event::GeneralRef(_) => length = 1,
            Event::End(element) if element.name().as_ref().ends_with("table-cell") => at.copies = 0,
            Event::Eof => return Ok(sheets),
            _ => {}
        }
        text = text.saturating_add(length.saturating_mul(at.copies));
        if at.height.saturating_mul(at.width).saturating_add(earlier_cells) > MOST_DENSE_CELLS {
            return Err(too_spread());
        }
        if text > most_text {
            return Err(too_long(most_text));
        }
        watch.tick(buffer.len() + 1)?;
        buffer.clear();
    }
}

fn hide<T>(sheets: &mut [(T, HiddenLines)], axis: usize, element: &BytesStart, first: u64, count: u64) {
    let visibility = element.try_get_attribute("table:visibility").ok().flatten();
    if let Some((_, hidden)) =
        sheets.last_mut().filter(|_| visibility.is_some_and(|it| it.value != "visible"))
    {
        hidden[axis].push(first.min(1 << 30) as usize..first.saturating_add(count).min(1 << 30) as usize);
    }
}

/// A count from 1 to 2³², which is 1 unless the attribute says otherwise.
fn count(element: &BytesStart, key: &str) -> u64 {
    let value = element.try_get_attribute(key).ok().flatten();
    value.map_or(1, |attribute| attribute.value.parse().unwrap_or(u64::MAX)).clamp(1, u32::MAX.into())
}

/// A cell's formula, or its text if that stands in an attribute, is copied with the cell.
fn longest_value(element: &BytesStart) -> u64 {
    let copied = element
        .attributes()
        .with_checks(false)
        .flatten()
        .filter(|attribute| {
            matches!(
                attribute.key.as_ref(),
                "table:formula" | "office:string-value" | "office:date-value" | "office:time-value"
            )
        })
        .map(|attribute| attribute.value.len() as u64)
        .max();
    copied.unwrap_or(0)
}
