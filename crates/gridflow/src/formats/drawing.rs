//! A board as it is written, before its symbols have a meaning; and boards written as rows of text.

use std::sync::Arc;

use gridflow_reduce::Number;
use gridflow_reduce::grid_model::{Cell, MAX_CELLS, Role, Tile};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::labels::Margins;
use super::limits::{cell_count, too_many};
use super::place::Place;
use super::text::{Line, Text};
use super::weights::{Collector, Weights};
use crate::error::{Error, Result};
use crate::render::counted;
use crate::watch::Watch;

/// The code that no symbol has.
const UNKNOWN: u8 = u8::MAX;

#[derive(Clone, Default)]
pub(crate) struct Drawing {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// If it came as a list: its cells, in reading order. Then `codes` and `weights` are theirs alone, and all other
    /// cells are empty, which makes them gaps.
    pub(crate) listed: Option<Vec<Cell>>,
    /// Each cell's position in `symbols`.
    pub(crate) codes: Vec<u8>,
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) weights: Weights,
    pub(crate) margins: Margins,
    /// The names in `ignore` that this table had.
    pub(crate) ignored: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Symbol {
    pub(crate) text: String,
    pub(crate) meaning: Meaning,
    /// Where it first occurs.
    pub(crate) place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// What `tiles` or the default symbols say.
    Tile,
    /// This role, unless `tiles` names the symbol.
    Usually(Role),
    /// An open cell that has no symbol of its own, such as a number.
    Open,
}

impl Drawing {
    /// A board of open cells.
    pub(crate) fn open(rows: usize, columns: usize) -> Result<Drawing> {
        let mut drawing = Drawing { rows, columns, ..Drawing::default() };
        drawing.codes.try_reserve_exact(rows * columns)?;
        let code = drawing.code_of(".", Meaning::Open, Place::default)?;
        drawing.codes.resize(rows * columns, code);
        Ok(drawing)
    }

    /// The cell that has this position in `codes`.
    pub(crate) fn cell(&self, index: usize) -> Cell {
        match &self.listed {
            Some(listed) => listed[index],
            None => Cell { row: (index / self.columns) as u32, column: (index % self.columns) as u32 },
        }
    }

    /// Gives a code to every cell, listed or not.
    pub(crate) fn spread(&mut self, watch: &Watch) -> Result<()> {
        let Some(listed) = self.listed.take() else { return Ok(()) };
        let count = cell_count(self.rows as u64, self.columns as u64)?;
        let has_gaps = listed.len() < count;
        let empty = if has_gaps { self.code_of("", Meaning::Usually(Role::Gap), Place::default)? } else { 0 };
        let mut codes = Vec::new();
        codes.try_reserve_exact(count)?;
        codes.resize(count, empty);
        let indices = listed.iter().map(|cell| cell.row as usize * self.columns + cell.column as usize);
        for (index, &code) in indices.clone().zip(&self.codes) {
            codes[index] = code;
        }
        if !self.weights.is_empty() {
            let mut own = indices.zip(self.weights.iter()).peekable();
            let number =
                |index| Some(Number::new(own.next_if(|own| own.0 == index)?.1?, self.weights.decimals()));
            let mut weights = Collector::collect(count, (0..count).map(number), watch)?;
            drop(own);
            weights.rounding = self.weights.rounding.take();
            self.weights = weights;
        }
        self.codes = codes;
        Ok(())
    }

    pub(crate) fn code_of(
        &mut self,
        text: &str,
        meaning: Meaning,
        place: impl FnOnce() -> Place,
    ) -> Result<u8> {
        if let Some(code) = self
            .symbols
            .iter()
            .position(|symbol| symbol.meaning == meaning && same_symbol(&symbol.text, text))
        {
            return Ok(code as u8);
        }
        if self.symbols.len() == usize::from(UNKNOWN) {
            return Err(place()
                .fault("the board has more than 255 different symbols, which is the limit")
                .cure("give weights as numbers"));
        }
        self.symbols.push(Symbol { text: text.to_owned(), meaning, place: place() });
        Ok(self.symbols.len() as u8 - 1)
    }

    /// Lets go of the file's text, which the places keep in memory.
    pub(crate) fn forget_places(&mut self) {
        for symbol in &mut self.symbols {
            symbol.place = Place::Unknown;
        }
        for side in self.margins.rows.sides.iter_mut().chain(&mut self.margins.columns.sides) {
            for cell in &mut side.cells {
                cell.place = Place::Unknown;
            }
        }
    }
}

pub(crate) fn has_digit_symbols(tiles: &[Tile]) -> bool {
    tiles.iter().any(|tile| matches!(tile.symbol.as_bytes(), [b'0'..=b'9']))
}

/// Keyboards differ in how they compose accents, and in whether they add the selector that asks for an emoji's
/// coloured form.
pub(crate) fn same_symbol(a: &str, b: &str) -> bool {
    let (a, b) = (a.trim_end_matches('\u{fe0f}'), b.trim_end_matches('\u{fe0f}'));
    a == b || (!a.is_ascii() && !b.is_ascii() && a.nfd().eq(b.nfd()))
}

/// The cells of a row, each with its offset. An emoji is one cell, and blanks are none.
pub(crate) fn cells(row: &str) -> impl Iterator<Item = (usize, &str)> {
    row.grapheme_indices(true).filter(|(_, cell)| !cell.trim().is_empty())
}

/// The one or two numbers on a line that holds nothing else.
pub(crate) fn size_line(line: &str) -> Option<(u64, Option<u64>)> {
    let mut words = line
        .split_whitespace()
        .map(|word| word.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().unwrap_or(u64::MAX)));
    let size = (words.next()??, words.next().map_or(Some(None), |second| second.map(Some))?);
    words.next().is_none().then_some(size)
}

/// Reads a whole board. Unless digits are symbols, it may start with its size and end with `0`.
pub(crate) fn read<'a>(
    text: &Arc<Text>,
    lines: impl DoubleEndedIterator<Item = Line<'a>> + Clone,
    digits_are_symbols: bool,
    watch: &Watch,
) -> Result<Drawing> {
    let size_of = |line: &Line| size_line(line.text).filter(|_| !digits_are_symbols);
    let mut lines = lines;
    let has_rows = lines.clone().any(|line| size_of(&line).is_none());
    let declared =
        lines.clone().next().filter(|_| has_rows).and_then(|line| Some((size_of(&line)?, line.span)));
    if declared.is_some() {
        lines.next();
    }
    if has_rows && matches!(lines.clone().next_back().as_ref().and_then(size_of), Some((0, None | Some(0)))) {
        lines.next_back();
    }

    let mut rows = Rows::new(text, None);
    rows.drawing.codes.try_reserve_exact(text.content.len().min(MAX_CELLS))?;
    for line in lines {
        if declared.is_some() && size_of(&line).is_some() {
            return Err(text
                .fault(line.span, "another size follows the board")
                .cure("use `gridflow judge` for a stream of boards"));
        }
        rows.push(&line, watch)?;
    }
    let drawing = rows.drawing;
    match declared {
        Some(((rows, columns), span))
            if rows != drawing.rows as u64
                || columns.is_some_and(|columns| columns != drawing.columns as u64) =>
        {
            let cause = format!(
                "the size line disagrees with the board, which has {} rows of {} cells",
                drawing.rows, drawing.columns
            );
            Err(text.fault(span, cause).cure("write the rows and then the columns, or remove the line"))
        }
        _ if drawing.rows == 0 => {
            Err(Error::new("the board has no rows").cure("draw it with `.` for open cells and `#` for walls"))
        }
        _ => Ok(drawing),
    }
}

/// Builds a drawing row by row.
pub(crate) struct Rows {
    pub(crate) drawing: Drawing,
    text: Arc<Text>,
    /// The code of each byte that is a whole symbol and has been seen.
    codes: [u8; 256],
    declared_width: Option<usize>,
}

impl Rows {
    pub(crate) fn new(text: &Arc<Text>, declared_width: Option<usize>) -> Rows {
        Rows { drawing: Drawing::default(), text: text.clone(), codes: [UNKNOWN; 256], declared_width }
    }

    pub(crate) fn push(&mut self, line: &Line, watch: &Watch) -> Result<()> {
        watch.tick(line.text.len())?;
        let start = self.drawing.codes.len();
        self.drawing.codes.try_reserve(line.text.len())?;
        self.drawing.codes.extend(line.text.bytes().map(|byte| self.codes[usize::from(byte)]));
        if self.drawing.codes[start..].contains(&UNKNOWN) {
            self.drawing.codes.truncate(start);
            self.push_cell_by_cell(line, watch)?;
        }
        if self.drawing.codes.len() > MAX_CELLS {
            return Err(too_many("cells"));
        }

        let (width, drawing) = (self.drawing.codes.len() - start, &mut self.drawing);
        let wanted = self.declared_width.unwrap_or(if drawing.rows == 0 { width } else { drawing.columns });
        (drawing.rows, drawing.columns) = (drawing.rows + 1, wanted);
        if width == wanted {
            return Ok(());
        }
        let basis = if self.declared_width.is_some() { "the size says" } else { "the rows above it have" };
        let error = self.text.fault(
            line.span.clone(),
            format!(
                "row {} of the board has {}, but {basis} {wanted}",
                drawing.rows,
                counted(width as u64, "cell")
            ),
        );
        Err(match wanted.checked_sub(width) {
            _ if line.text.contains('\t') && line.text.contains(char::is_lowercase) => {
                error.cure("make all rows equally long; if this is a table, add `--input-format tsv`")
            }
            Some(short) => error
                .label(format!("{short} short"))
                .cure("fill the row out with `.` (open) or `#` (wall); a space is not a cell"),
            None => error
                .label(format!("{} too many", width - wanted))
                .cure("make all rows equally long, and leave out titles and comments"),
        })
    }

    fn push_cell_by_cell(&mut self, line: &Line, watch: &Watch) -> Result<()> {
        let place = |part| Place::Text(self.text.clone(), line.part(part));
        if !line.text.is_ascii() {
            // A board has few symbols, and most cells are spelled just as the first of their kind.
            for (offset, cell) in cells(line.text) {
                let code = match self.drawing.symbols.iter().position(|symbol| symbol.text == cell) {
                    Some(code) => code as u8,
                    None => {
                        self.drawing.code_of(cell, Meaning::Tile, || place(offset..offset + cell.len()))?
                    }
                };
                self.drawing.codes.push(code);
                watch.tick(1)?;
            }
            return Ok(());
        }
        for (offset, byte) in
            line.text.bytes().enumerate().filter(|&(_, byte)| !char::from(byte).is_whitespace())
        {
            let code = &mut self.codes[usize::from(byte)];
            if *code == UNKNOWN {
                let symbol = &line.text[offset..=offset];
                *code = self.drawing.code_of(symbol, Meaning::Tile, || place(offset..offset + 1))?;
            }
            self.drawing.codes.push(*code);
        }
        Ok(())
    }
}
