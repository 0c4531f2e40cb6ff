//! Reads one sheet of an `.xlsx`, `.xls` or `.ods` workbook.

mod bounds;
mod hidden;
mod values;

use std::cell::Cell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use calamine::{Data, DataRef, Ods, Range, Reader, SheetType, Xls, XlsError, XlsOptions, Xlsx};

use self::bounds::{MOST_DENSE_CELLS, Package, damaged};
use self::values::Values;
use super::labels::Labels;
use super::sheet::Sheet;
use crate::cure::Cure;
use crate::error::{Error, Result, excerpt};
use crate::watch::Watch;

/// `wanted` names the sheet. Without it, only one may hold anything. It may spread over `room` cells however empty it is.
pub(crate) fn read(
    file: &str,
    bytes: &[u8],
    wanted: Option<&str>,
    room: u64,
    watch: &Watch,
) -> Result<Sheet> {
    let parsed = without_panic(|| parse(bytes, wanted, watch));
    // A stop reaches the parser as a failed read, and comes back as one of its errors.
    if parsed.is_err() {
        watch.tick(usize::MAX)?;
    }
    parsed.and_then(|values| values.into_sheet(file, room, watch)).map_err(|error| error.in_file(file))
}

/// The parser panics on some damaged `.xls` files. That is bad input and no bug of ours, so it must neither end a
/// batch nor print a backtrace. Every other panic still reaches the hook that the program had.
fn without_panic(parse: impl FnOnce() -> Result<Values>) -> Result<Values> {
    thread_local!(static IS_PARSING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_PARSING.get() {
                earlier(info);
            }
        }));
    });
    IS_PARSING.set(true);
    let parsed = panic::catch_unwind(AssertUnwindSafe(parse));
    IS_PARSING.set(false);
    parsed.unwrap_or_else(|_| Err(damaged("one of its records is malformed")))
}

fn parse(bytes: &[u8], wanted: Option<&str>, watch: &Watch) -> Result<Values> {
    let source = Watched { bytes: Cursor::new(bytes), watch };
    let most_text = bounds::most_unpacked(bytes.len());
    if !bytes.starts_with(b"PK") {
        let mut options = XlsOptions::default();
        options.max_cells = MOST_DENSE_CELLS as usize;
        let mut book = Xls::new_with_options(source, options).map_err(|error| match error {
            XlsError::Password => protected(),
            _ if is_encrypted_package(bytes) => protected(),
            XlsError::CellLimitExceeded { .. } => bounds::too_spread(),
            other => damaged(other),
        })?;
        let mut values = dense(&mut book, wanted, most_text, watch)?;
        values.merges = book.merge_cells_by_sheet_name(&values.sheet).map_err(damaged)?;
        let position = book.sheet_names().iter().position(|name| *name == values.sheet);
        values.hidden = position.and_then(|position| hidden::in_xls(bytes, position)).unwrap_or_default();
        return Ok(values);
    }
    match bounds::measure(bytes, watch)? {
        Package::Xlsx => xlsx(&mut Xlsx::new(source).map_err(damaged)?, bytes, wanted, watch),
        Package::Ods(sheets) => {
            let mut book = Ods::new(source).map_err(|error| match error {
                calamine::OdsError::Password => protected(),
                other => damaged(other),
            })?;
            let mut values = dense(&mut book, wanted, most_text, watch)?;
            let position = book.sheet_names().iter().position(|name| *name == values.sheet);
            (values.merges, values.hidden) =
                position.and_then(|position| sheets.into_iter().nth(position)).unwrap_or_default();
            Ok(values)
        }
    }
}

fn protected() -> Error {
    Error::new("the workbook is protected by a password").cure("save a copy without one")
}

/// An `.xlsx` with a password is wrapped in the container of the older format, as a stream of this name.
fn is_encrypted_package(bytes: &[u8]) -> bool {
    let name: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    bytes.chunks(128).any(|entry| entry.starts_with(&name))
}

fn choose_sheet<'a, Book: Reader<Watched<'a>>>(
    book: &mut Book,
    wanted: Option<&str>,
    holds_anything: impl Fn(&mut Book, &str) -> Result<bool>,
) -> Result<String> {
    let worksheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = worksheets.map(|sheet| sheet.name.clone()).collect();
    if let Some(wanted) = wanted {
        let positions = Labels::new(names.clone()).find(wanted).map_err(|unknown| {
            Error::new(format!("the workbook has no sheet named `{}`", excerpt(wanted)))
                .cure(unknown.help().unwrap_or_default())
        })?;
        return Ok(names[positions[0]].clone());
    }
    let mut used = Vec::new();
    for name in names {
        if used.len() < 12 && holds_anything(book, &name)? {
            used.push(name);
        }
    }
    match &used[..] {
        [] => Err(Error::new("the workbook is empty").cure("fill in a sheet, and save it")),
        [only] => Ok(only.clone()),
        _ => {
            let doubt = Error::new(format!("several sheets hold something: `{}`", used.join("`, `")));
            let reading =
                |name: &String| Cure::read(format!("it is `{}`", excerpt(name)), &[("sheet", name)]);
            Err(used.iter().map(reading).fold(doubt, Error::offer))
        }
    }
}

/// Cell by cell, so that the empty space between them costs nothing.
fn xlsx(book: &mut Xlsx<Watched>, bytes: &[u8], wanted: Option<&str>, watch: &Watch) -> Result<Values> {
    let holds_anything = |book: &mut Xlsx<Watched>, name: &str| {
        let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            if cell.value != DataRef::Empty || cell.formula.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    };
    let name = choose_sheet(book, wanted, holds_anything)?;
    let mut values = Values::new(name.clone(), bounds::most_unpacked(bytes.len()));
    let is_worked_out;
    (values.hidden, is_worked_out) = hidden::in_xlsx(bytes, &name, watch)?;
    let mut cells = book.worksheet_cells_reader(&name).map_err(damaged)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        match (cell.value, cell.formula) {
            // A program that only writes formulas stores no values for them, or else zeros. Neither must pass.
            (DataRef::Empty, Some(_)) => values.add(cell.pos, &Data::String("=…".into()))?,
            (DataRef::Float(0.0) | DataRef::Int(0), Some(_)) if !is_worked_out => {
                values.add(cell.pos, &Data::String("=…".into()))?;
            }
            (value, _) => values.add(cell.pos, &value.into())?,
        }
        watch.tick(16)?;
    }
    drop(cells);
    values.merges = book.merge_cells_by_sheet_name(&name).map_err(damaged)?;
    Ok(values)
}

/// For the formats that are parsed whole when they are opened.
fn dense<'a, Book: Reader<Watched<'a>>>(
    book: &mut Book,
    wanted: Option<&str>,
    most_text: u64,
    watch: &Watch,
) -> Result<Values>
where
    Book::Error: std::fmt::Display,
{
    let range_of =
        |book: &mut Book, name: &str| -> Result<Range<Data>> { book.worksheet_range(name).map_err(damaged) };
    let name =
        choose_sheet(book, wanted, |book, name| Ok(range_of(book, name)?.used_cells().next().is_some()))?;
    let range = range_of(book, &name)?;
    let (top, left) = range.start().unwrap_or_default();
    let mut values = Values::new(name, most_text);
    for (row, column, value) in range.used_cells() {
        values.add((top + row as u32, left + column as u32), value)?;
        watch.tick(16)?;
    }
    Ok(values)
}

/// The file as the parser reads it, which lets a deadline stop the parser too.
struct Watched<'a> {
    bytes: Cursor<&'a [u8]>,
    watch: &'a Watch,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        self.watch.tick(16 * length).map_err(|_| io::Error::other("stopped"))?;
        Ok(length)
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(position)
    }
}
