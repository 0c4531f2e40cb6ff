//! What the parser does not report: which rows and columns a sheet hides, and whether its formulas were worked out.

use std::io::{BufReader, Cursor, Read};
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::error::Result;
use crate::watch::Watch;

/// Ranges of rows, and ranges of columns.
pub(super) type HiddenLines = [Vec<Range<usize>>; 2];

/// Calls `visit` with each element of a part, if the archive has it.
fn scan(bytes: &[u8], path: &str, watch: &Watch, mut visit: impl FnMut(&str, &BytesStart)) -> Result<()> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let Ok(part) = archive.by_name(path) else { return Ok(()) };
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(part)), Vec::new());
    loop {
        match xml.read_event_into(&mut buffer).unwrap_or(Event::Eof) {
            Event::Start(element) | Event::Empty(element) => visit(element.local_name().as_ref(), &element),
            Event::Eof => return Ok(()),
            _ => {}
        }
        watch.tick(buffer.len() + 1)?;
        buffer.clear();
    }
}

fn attribute(element: &BytesStart, key: &str) -> Option<String> {
    let mut attributes = element.attributes();
    let found =
        attributes.with_checks(false).flatten().find(|found| found.key.local_name().as_ref() == key)?;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into_owned())
}

fn is_set(element: &BytesStart, key: &str) -> bool {
    attribute(element, key).is_some_and(|value| value == "1" || value == "true")
}

/// Also whether the formulas have been worked out. A program that only writes them asks for that to be done on
/// loading, and a spreadsheet program drops the request when it saves.
pub(super) fn in_xlsx(bytes: &[u8], sheet: &str, watch: &Watch) -> Result<(HiddenLines, bool)> {
    let (mut id, mut target, mut is_worked_out) = (None, None, true);
    scan(bytes, "xl/workbook.xml", watch, |name, element| match name {
        "sheet" if attribute(element, "name").as_deref() == Some(sheet) => id = attribute(element, "id"),
        "calcPr" => is_worked_out = !is_set(element, "fullCalcOnLoad"),
        _ => {}
    })?;
    scan(bytes, "xl/_rels/workbook.xml.rels", watch, |_, element| {
        if id.is_some() && attribute(element, "Id") == id {
            target = attribute(element, "Target");
        }
    })?;
    let target = target.unwrap_or_default();
    let path = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned);
    let number = |element: &BytesStart, key| attribute(element, key)?.parse::<usize>().ok();
    let (mut hidden, mut row) = (HiddenLines::default(), 0usize);
    scan(bytes, &path, watch, |name, element| match name {
        "row" => {
            row = number(element, "r").unwrap_or(row.saturating_add(1));
            hidden[0].extend(is_set(element, "hidden").then(|| row.saturating_sub(1)..row));
        }
        "col" if is_set(element, "hidden") => {
            let bounds = number(element, "min").zip(number(element, "max"));
            hidden[1].extend(bounds.map(|(first, last)| first.saturating_sub(1)..last));
        }
        _ => {}
    })?;
    Ok((hidden, is_worked_out))
}

/// For the sheet at this position. The record types and their flags are those of [MS-XLS].
pub(super) fn in_xls(bytes: &[u8], position: usize) -> Option<HiddenLines> {
    const EOF: usize = 0x000a;
    const COL_INFO: usize = 0x007d;
    const BOUND_SHEET: usize = 0x0085;
    const ROW: usize = 0x0208;
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).ok()?;
    let name = if file.exists("Workbook") { "Workbook" } else { "Book" };
    let mut stream = Vec::new();
    file.open_stream(name).ok()?.take(bytes.len() as u64).read_to_end(&mut stream).ok()?;

    let word = |at: usize| Some(usize::from(u16::from_le_bytes(*stream.get(at..)?.first_chunk()?)));
    // Each record as its type and the offset of its data.
    let records = |start: usize| {
        let offsets = std::iter::successors(Some(start), |&at| Some(at + 4 + word(at + 2)?));
        offsets.map_while(|at| Some((word(at)?, at + 4))).take_while(|record| record.0 != EOF)
    };
    let (_, sheet) = records(0).filter(|record| record.0 == BOUND_SHEET).nth(position)?;
    let mut hidden = HiddenLines::default();
    for (record, at) in records(word(sheet)? | word(sheet + 2)? << 16) {
        match record {
            ROW if word(at + 12)? & 0x20 != 0 => hidden[0].push(word(at)?..word(at)? + 1),
            COL_INFO if word(at + 8)? & 1 != 0 => hidden[1].push(word(at)?..word(at + 2)? + 1),
            _ => {}
        }
    }
    Some(hidden)
}
