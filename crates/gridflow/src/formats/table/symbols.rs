//! Refuses the cells whose meaning only the user knows, and offers the `tiles` for each reading.

use gridflow_reduce::Number;
use gridflow_reduce::grid_model::Role;

use super::Purpose;
use super::cells::{At, Cells, Class, down};
use super::frame::Frame;
use super::vocabulary::{says_nothing, says_yes_or_no};
use crate::cure::Cure;
use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::Drawing;
use crate::formats::labels::Axis;
use crate::formats::numerals;

/// The cure for text that was surely meant as a value: a price, or a formula that has none.
fn repair(text: &str) -> Option<&'static str> {
    if text.starts_with('=') && text.len() > 1 {
        Some("this formula has no stored value; recalculate the file in a spreadsheet program and save it")
    } else if text.len() > 3 && text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A") {
        Some("mend the formula, or leave the cell empty")
    } else if numerals::is_numeral(text.replace(['$', '€', '£', '¥', '%'], "").trim()) {
        Some(
            "format the cells as plain numbers, without a currency or percent sign, and save the table again",
        )
    } else {
        None
    }
}

pub(super) fn is_meant_as_data(text: &str) -> bool {
    repair(text).is_some() || says_yes_or_no(text).is_some()
}

pub(super) fn refuse_failed_formula(cells: &Cells, at: At) -> Result<()> {
    let text = cells.text(at);
    match (text.starts_with('#') || text == "=…").then(|| repair(text)).flatten() {
        Some(cure) => Err(cells.fault(at.0, at.1, format!("`{}` is no label", excerpt(text))).cure(cure)),
        None => Ok(()),
    }
}

/// Whether some cell says "open" by a symbol of the user's own.
pub(super) fn has_ticks(frame: &Frame, columns: &[usize]) -> bool {
    let cells = frame.cells;
    let is_tick = |at| {
        cells.named_tile(cells.text(at)).is_some_and(|tile| tile.role == Role::Open && tile.symbol != "0")
    };
    !cells.named.is_empty() && cells.of_class(&frame.rows, columns, Class::Symbol).any(is_tick)
}

/// Checks the cells of the board, which stand in these columns.
pub(super) fn refuse_unknown(frame: &Frame, columns: &[usize]) -> Result<()> {
    let (cells, rows) = (frame.cells, &frame.rows);
    let first = |class| cells.of_class(rows, columns, class).next();
    let is_labelled = frame.has_labels(Axis::Rows) || frame.has_labels(Axis::Columns);
    let (has_numbers, is_overlay) =
        (first(Class::Numeral).is_some(), frame.request.purpose == Purpose::Overlay);
    let is_doubtful = |&at: &At| {
        let text = cells.text(at);
        (if is_labelled { text != "~" } else { text == "." }) && cells.named_tile(text).is_none()
    };
    let symbols = cells.of_class(
        rows,
        if !is_overlay && (is_labelled || has_numbers) { columns } else { &[] },
        Class::Symbol,
    );
    let mut unknown: Vec<At> = Vec::new();
    for at in cells.of_class(rows, columns, Class::Words).chain(symbols.filter(is_doubtful)).take(1 << 16) {
        if unknown.len() < 12 && !unknown.iter().any(|&other| cells.text(other) == cells.text(at)) {
            unknown.push(at);
        }
    }
    let blank = first(Class::Empty).filter(|_| !has_numbers && cells.named_tile("").is_none());
    let Some(&at) = unknown.first() else {
        return match blank.filter(|_| is_labelled && !is_overlay && has_ticks(frame, columns)) {
            Some(at) => Err(cells
                .fault(at.0, at.1, "beside ticks, an empty cell could mean yes or no")
                .offer(Cure::tiles("it means no", &[("", "gap")]))
                .offer(Cure::tiles("it means yes", &[("", "open")]))),
            None => Ok(()),
        };
    };

    let word = cells.text(at);
    let cause = match cells.class(at) {
        Class::Words => "is neither a number nor a known symbol",
        _ if is_labelled => "has no meaning in a table with labels until `tiles` gives it one",
        _ => "has no meaning among numbers until `tiles` gives it one",
    };
    let mut doubt = cells.fault(at.0, at.1, format!("`{}` {cause}", excerpt(word)));
    if let Some(cure) = repair(word) {
        return Err(doubt.cure(cure));
    }
    if has_numbers && cells.class(at) == Class::Words {
        doubt = doubt.cure("write a plain number, or leave the cell empty");
    }
    let has_data = |row| columns.iter().any(|&column| cells.class((row, column)).is_data());
    let upper = rows.iter().take_while(|&&row| !has_data(row)).count();
    if frame.request.reading.layout.is_none() && has_numbers && (1..10).contains(&upper) && columns.len() > 1
    {
        let count = (frame.header.len() + upper).to_string();
        doubt = doubt.offer(Cure::read("this row belongs to the header", &[("header", &count)]));
    }
    if let Some(name) = frame.column_name(at.1)
        && !cells.column_has(rows, at.1, Class::is_data)
        && (has_numbers || columns.len() == 1 || cells.are_names(down(rows, at.1)))
        && !down(rows, at.1).map(|at| cells.text(at)).any(|text| {
            says_yes_or_no(text).is_some_and(|_| !has_numbers || says_yes_or_no(word) == Some(false))
                || (!text.is_empty() && says_nothing(text))
        })
    {
        doubt = doubt.offer(Cure::read("this column is no part of the board", &[("ignore", &name)]));
    }
    let words = Vec::from_iter(unknown.iter().map(|&at| cells.text(at)));
    let readings = readings(&words, has_numbers, blank.is_some() && is_labelled, is_labelled);
    Err(readings.into_iter().fold(doubt, Error::offer))
}

/// The roles that the first of some unknown `words` may have. Each reading also settles the words whose sense is plain.
fn readings(words: &[&str], has_numbers: bool, has_blanks: bool, is_labelled: bool) -> Vec<Cure> {
    let word = words[0];
    let sense = |word: &str| says_yes_or_no(word).or((word != "." && says_nothing(word)).then_some(false));
    let closed = if is_labelled || has_numbers { "gap" } else { "wall" };
    // Among numbers, "open" would be a weight of 1 that nobody wrote.
    let roles: &[&str] = match (word, sense(word)) {
        ("R", _) => &["fixed", closed],
        ("S", _) => &["source", closed],
        ("T", _) => &["sink", closed],
        (".", _) if !is_labelled || !has_numbers => &[closed, "open"],
        (_, Some(true)) if has_numbers => &[],
        _ if has_numbers => &[closed],
        (_, Some(false)) if says_nothing(word) => &[closed],
        (_, Some(false)) => &[closed, "open"],
        _ => &["open", closed],
    };
    let reading = |&role: &&'static str| {
        let is_inverted = !has_numbers && sense(word).is_some_and(|yes| yes != (role == "open"));
        let mut tiles = vec![(word, role)];
        for &other in &words[1..] {
            match sense(other).map(|yes| yes != (is_inverted && !says_nothing(other))) {
                _ if other.to_lowercase() == word.to_lowercase() => tiles.push((other, role)),
                Some(true) if !has_numbers => tiles.push((other, "open")),
                Some(false) => tiles.push((other, closed)),
                _ => {}
            }
        }
        if has_blanks && tiles.iter().any(|tile| tile.1 == "open") {
            tiles.push(("", "gap"));
        }
        let meaning = match role {
            "open" => "marks a cell that may be chosen",
            "fixed" => "marks a cell that must be chosen",
            "source" => "is a source",
            "sink" => "is a sink",
            _ => "marks a cell that cannot be chosen",
        };
        Cure::tiles(format!("`{}` {meaning}", excerpt(word)), &tiles)
    };
    roles.iter().map(reading).collect()
}

/// Only 0s and 1s may be ticks, and numbers that the rules do not weigh may be the tiles of a map.
pub(super) fn refuse_numbers_that_may_be_tiles(frame: &Frame, drawing: &Drawing) -> Result<()> {
    let (request, weights) = (frame.request, &drawing.weights);
    if request.purpose != Purpose::Board || frame.cells.has_numeral_symbols() {
        return Ok(());
    }
    let is_labelled = frame.has_labels(Axis::Rows) || frame.has_labels(Axis::Columns);
    let doubt = |cause| Error::new(cause).in_file(frame.cells.file());
    let numbers = || weights.iter().flatten();
    if weights.decimals() == 0
        && numbers().all(|units| matches!(units, 0 | 1))
        && numbers().any(|units| units == 0)
    {
        return Err(doubt(
            "a table of only 0s and 1s is ambiguous: either could be open, or both could be weights",
        )
        .offer(Cure::tiles("1 may be chosen and 0 not", &[("0", "gap"), ("1", "open")]))
        .offer(Cure::tiles(
            "0 may be chosen and 1 not",
            &[("0", "open"), ("1", if is_labelled { "gap" } else { "wall" })],
        ))
        .offer(Cure::rule("both are weights", "tiles", "{ 0 = { weight = 0 } }")));
    }
    if request.ignores_weights
        && let Some(least) = numbers().min()
        && numbers().any(|units| units != least)
        && (least <= 0 || !is_labelled)
    {
        let least = Number::new(least, weights.decimals()).to_string();
        return Err(doubt(
            "these rules use no weights, so the numbers seem to stand for tiles, as in a map from Tiled",
        )
        .offer(Cure::tiles(
            format!("{least} cannot be chosen"),
            &[(&least, if is_labelled { "gap" } else { "wall" })],
        ))
        .offer(Cure::tiles("every number is an open cell", &[(&least, "open")])));
    }
    Ok(())
}
