//! The layouts that list what may be paired: `long`, with a pair on each row, and `choices`.

use std::collections::{HashMap, HashSet};

use gridflow_reduce::grid_model::Role;

use super::cells::{At, Cells, Class, across, down};
use super::fill::{Filler, naming, unknown_symbol};
use super::frame::{Frame, ignoring, stating};
use super::vocabulary;
use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::Drawing;
use crate::formats::labels::{Axis, Labels, normalised, same_name};
use crate::formats::reading::RowLabels;

/// An open cell of the board, and the cell of the sheet that holds its column's label.
struct Pair {
    row: usize,
    column: usize,
    at: At,
    weight: Weight,
}

enum Weight {
    One,
    Rank(usize),
    Written(At),
}

/// Numbers labels in the order in which they first occur.
#[derive(Default)]
struct Numbering {
    names: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Numbering {
    fn number(&mut self, name: &str) -> usize {
        let key = normalised(name);
        if let Some(&number) = self.numbers.get(&*key) {
            return number;
        }
        self.numbers.insert(key.into_owned(), self.names.len());
        self.names.push(name.to_owned());
        self.names.len() - 1
    }
}

#[derive(Default)]
struct List {
    rows: Numbering,
    columns: Numbering,
    pairs: Vec<Pair>,
}

pub(super) fn read_long(frame: &mut Frame) -> Result<Drawing> {
    let cells = frame.cells;
    let label_column = take_labels(frame, long_header)?;
    let Some((&second, rest)) = frame.columns.split_first() else {
        return Err(too_narrow(frame, "a row label, a column label and perhaps a number"));
    };
    let (with_data, others): (Vec<usize>, Vec<usize>) =
        rest.iter().partition(|&&column| cells.column_has(&frame.rows, column, Class::is_data));
    if let Some(&extra) = with_data.get(1) {
        let (row, column) = frame.heading(extra).unwrap_or((frame.rows[0], extra));
        let cure = match frame.heading_text(extra) {
            "" => "delete the columns that are not needed".to_owned(),
            heading => format!("to leave this one out, {}", ignoring(&excerpt(heading))),
        };
        return Err(cells
            .fault(row, column, "in the layout `long`, only one column may hold numbers or symbols")
            .cure(cure));
    }
    // A few words over and over are symbols that have no tiles yet, and not notes.
    let is_full = |&column: &usize| !cells.column_has(&frame.rows, column, |class| class == Class::Empty);
    let holds_symbols = |column: &usize| is_full(column) && !cells.are_names(down(&frame.rows, *column));
    let values = with_data.first().copied().or(others.first().copied().filter(holds_symbols));
    for column in others {
        if Some(column) != values && cells.column_has(&frame.rows, column, |class| class == Class::Words) {
            frame.pass_over(column, "");
        }
    }

    let mut list = List::default();
    for row in frame.rows.clone() {
        let (Some(own), Some(other)) = (label(frame, (row, label_column))?, label(frame, (row, second))?)
        else {
            continue;
        };
        let weight = match values.map(|column| (cells.class((row, column)), (row, column))) {
            None | Some((Class::Empty, _)) => Weight::One,
            Some((Class::Words, at)) => return Err(unknown_symbol(cells, at, naming)),
            Some((_, at)) => Weight::Written(at),
        };
        list.pairs.try_reserve(1)?;
        list.pairs.push(Pair {
            row: list.rows.number(own),
            column: list.columns.number(other),
            at: (row, second),
            weight,
        });
        cells.watch.tick(16)?;
    }
    let drawing = draw(frame, list, values)?;
    let weights =
        values.map_or("no weights".to_owned(), |column| format!("weights {}", place_of(frame, column)));
    let (rows, columns) = (place_of(frame, label_column), place_of(frame, second));
    frame.describe(&format!("as pairs, with rows {rows}, columns {columns} and {weights}"));
    Ok(drawing)
}

pub(super) fn read_choices(frame: &mut Frame) -> Result<Drawing> {
    let cells = frame.cells;
    let label_column = take_labels(frame, choices_header)?;
    pass_over_remarks(frame)?;
    if frame.columns.is_empty() {
        return Err(too_narrow(frame, "a label and then its choices"));
    }
    let mut list = List::default();
    for row in frame.rows.clone() {
        let Some(own) = label(frame, (row, label_column))? else { continue };
        let number = list.rows.names.len();
        if list.rows.number(own) != number {
            return Err(cells
                .fault(row, label_column, format!("`{}` has a row of choices already", excerpt(own)))
                .cure("keep one of them, or tell the two apart"));
        }
        for (rank, column) in (1..).zip(frame.columns.clone()) {
            let at = (row, column);
            if cells.class(at) != Class::Empty
                && let Some(choice) = label(frame, at)?
            {
                list.pairs.try_reserve(1)?;
                list.pairs.push(Pair {
                    row: number,
                    column: list.columns.number(choice),
                    at,
                    weight: Weight::Rank(rank),
                });
            }
        }
        cells.watch.tick(16 * frame.columns.len())?;
    }
    let drawing = draw(frame, list, None)?;
    let header = if frame.header.is_empty() { "no header" } else { "a header" };
    frame.describe(&format!("as choices, with {header} and labels {}", place_of(frame, label_column)));
    Ok(drawing)
}

fn place_of(frame: &Frame, column: usize) -> String {
    match frame.heading_text(column) {
        "" => format!("in column {}", column + 1),
        heading => format!("under `{}`", excerpt(heading)),
    }
}

fn too_narrow(frame: &Frame, wanted: &str) -> Error {
    Error::new(format!("in this layout each row needs {wanted}"))
        .in_file(frame.cells.file())
        .cure("check the table, and say what parts its cells with `--delimiter`")
}

/// What the first row of a list shows about itself.
enum FirstRow {
    Header,
    Data,
    /// Its labels occur nowhere else, as those of a header or of a lone pair would.
    Unsure,
}

/// Takes out the header, the columns that are named or stamped, and the column of row labels, which it returns.
fn take_labels(frame: &mut Frame, judge: fn(&Cells, &[usize], &[usize]) -> FirstRow) -> Result<usize> {
    let (cells, request) = (frame.cells, frame.request);
    frame.rows = frame.filled_rows();
    frame.columns = frame.used_columns();
    let Some(&top) = frame.rows.first() else { return Err(too_narrow(frame, "a label")) };
    let headings = || across(top, &frame.columns);
    let is_named = |at: At| {
        let names = request.sides.iter().map(|side| &side.1);
        names.into_iter().any(|name| same_name(name, cells.text(at)))
    };
    let header_rows = match (request.reading.header, &request.reading.row_labels) {
        (Some(count), _) => count,
        (None, Some(RowLabels::Headed(_))) => 1,
        _ if headings().any(is_named) => 1,
        _ => match judge(cells, &frame.rows, &frame.columns) {
            FirstRow::Header => 1,
            FirstRow::Data => 0,
            FirstRow::Unsure => {
                let is_sure = frame.has_named_line(Axis::Columns, headings())
                    || headings()
                        .any(|at| vocabulary::heads_list(cells.text(at)) && cells.class(at) != Class::Empty);
                if !is_sure {
                    let doubt = cells.fault(
                        top,
                        frame.columns[0],
                        "this row is read as a header, but it could be data",
                    );
                    frame.warn(doubt.cure(stating("header")));
                }
                1
            }
        },
    };
    frame.take_header(header_rows);
    frame.set_aside(Axis::Columns, request.sides.iter())?;
    if frame.rows.is_empty() {
        return Err(Error::new("the table has no rows below its header")
            .in_file(cells.file())
            .cure(stating("header")));
    }
    let stated = frame.stated_label_column()?;
    if stated == Some(None) {
        return Err(Error::new("this layout needs row labels")
            .in_file(cells.file())
            .cure("leave out `row-labels`"));
    }
    // Stamps are labels only if nothing else is left to be, and shifts that are times recur.
    for column in frame.columns.clone() {
        let is_spare = frame
            .columns
            .iter()
            .filter(|&&other| !cells.column_has(&frame.rows, other, Class::is_data))
            .count()
            > 2;
        let line = down(&frame.rows, column);
        let is_leading = frame.columns[0] == column || stated.flatten() > Some(column);
        if is_leading
            && is_spare
            && stated != Some(Some(column))
            && cells.are_stamps(line.clone())
            && cells.all_differ(line)
        {
            frame.pass_over(column, "");
        }
    }
    let column =
        stated.flatten().or(frame.columns.first().copied()).ok_or_else(|| too_narrow(frame, "a label"))?;
    frame.take_label_column(Some(column));
    Ok(column)
}

fn long_header(cells: &Cells, rows: &[usize], columns: &[usize]) -> FirstRow {
    let (top, below) = (rows[0], &rows[1..]);
    let recurs =
        |&column: &usize| down(below, column).any(|at| same_name(cells.text(at), cells.text((top, column))));
    let heads_data = |&column: &usize| {
        cells.class((top, column)) == Class::Words
            && cells.column_has(below, column, |class| class == Class::Numeral)
    };
    if columns.iter().any(heads_data) {
        FirstRow::Header
    } else if across(top, columns).any(|at| cells.class(at) == Class::Numeral)
        || columns.iter().take(2).any(recurs)
    {
        FirstRow::Data
    } else {
        FirstRow::Unsure
    }
}

fn choices_header(cells: &Cells, rows: &[usize], columns: &[usize]) -> FirstRow {
    let (top, below, choices) = (rows[0], &rows[1..], &columns[1..]);
    let is_filled = |at: &At| cells.class(*at) != Class::Empty;
    let own: HashSet<_> =
        across(top, choices).filter(is_filled).map(|at| normalised(cells.text(at))).collect();
    let mut others = below.iter().flat_map(|&row| across(row, choices));
    let ranks = (1..=choices.len()).map(|rank| rank.to_string());
    let numbers_ranks = across(top, choices).map(|at| cells.text(at)).eq(ranks);
    if others.any(|at| own.contains(&normalised(cells.text(at))))
        && !(numbers_ranks && cells.class((top, columns[0])) != Class::Numeral)
    {
        FirstRow::Data
    } else {
        FirstRow::Unsure
    }
}

/// Among choices, free text shows in having nothing in common with the other columns, and in being stamps or longer
/// than anything that they share.
fn pass_over_remarks(frame: &mut Frame) -> Result<()> {
    let (cells, rows) = (frame.cells, frame.rows.clone());
    let filled = |column: usize| down(&rows, column).map(|at| cells.text(at)).filter(|text| !text.is_empty());
    let mut homes: HashMap<&str, Option<usize>> = HashMap::new();
    for &column in &frame.columns {
        for text in filled(column) {
            homes
                .entry(text)
                .and_modify(|home| *home = home.filter(|&home| home == column))
                .or_insert(Some(column));
        }
        cells.watch.tick(16 * rows.len())?;
    }
    let words = |text: &str| text.split_whitespace().count();
    let longest_shared = homes.iter().filter(|(_, home)| home.is_none()).map(|(text, _)| words(text)).max();
    for column in frame.columns.clone() {
        if frame.columns.len() == 1
            || filled(column).next().is_none()
            || filled(column).any(|text| homes[text].is_none())
        {
            continue;
        }
        let is_wordy =
            longest_shared.is_some_and(|longest| filled(column).any(|text| words(text) > longest + 1));
        let heading = frame.heading_text(column);
        if (is_wordy || cells.are_stamps(down(&rows, column))) && longest_shared.is_some() {
            frame.pass_over(column, "");
        } else if longest_shared.is_some() && !heading.is_empty() && !frame.request.states_all_labels() {
            let is_last = frame.columns.last() == Some(&column);
            let is_ranked = vocabulary::says_choice(heading)
                || heading.contains(|character: char| character.is_ascii_digit());
            if !(is_last || is_ranked) || vocabulary::says_notes(heading) || vocabulary::says_quota(heading) {
                let (row, _) = frame.heading(column).unwrap_or_default();
                let name = excerpt(heading);
                let cause = format!(
                    "the column `{name}` is read as choices, but it has none in common with the others"
                );
                frame.warn(
                    cells.fault(row, column, cause).cure(format!("to leave it out, {}", ignoring(&name))),
                );
            }
        }
    }
    Ok(())
}

/// The label in a cell, or `None` if `ignore` lists it.
fn label<'a>(frame: &mut Frame<'a>, at: At) -> Result<Option<&'a str>> {
    let text = frame.cells.text(at);
    if text.is_empty() {
        return Err(frame
            .cells
            .fault(at.0, at.1, "a label is missing here")
            .cure("fill it in, or delete the row"));
    }
    let Some(name) = frame.request.reading.ignore.iter().find(|name| same_name(name, text)) else {
        return Ok(Some(text));
    };
    if !frame.ignored.contains(&name.as_str()) {
        frame.ignored.push(name);
        frame.note_passed_over(format!("`{}`", excerpt(name)));
    }
    Ok(None)
}

/// `values` is the column of numbers or symbols, if there is one.
fn draw(frame: &Frame, mut list: List, values: Option<usize>) -> Result<Drawing> {
    let cells = frame.cells;
    if list.pairs.is_empty() {
        return Err(Error::new("the table lists no pairs").in_file(cells.file()).cure("fill it in"));
    }
    list.pairs.sort_unstable_by_key(|pair| (pair.row, pair.column, pair.at));
    if let Some([_, again]) = list.pairs.array_windows().find(|[a, b]| (a.row, a.column) == (b.row, b.column))
    {
        let (row, column) =
            (excerpt(&list.rows.names[again.row]), excerpt(&list.columns.names[again.column]));
        let cause = format!("`{row}` is paired with `{column}` for the second time");
        return Err(cells.fault(again.at.0, again.at.1, cause).cure("keep one of the two"));
    }
    let size = [list.rows.names.len(), list.columns.names.len()];
    let beside: Vec<At> = frame.sides.iter().flat_map(|side| down(&frame.rows, side.line)).collect();
    let mut filler = Filler::new(frame, size, &frame.rows, values.as_slice(), &beside)?;
    if let Weight::Rank(_) = list.pairs[0].weight {
        filler.keep_weights()?;
    }
    let mut pairs = list.pairs.iter().peekable();
    for row in 0..size[0] {
        for column in 0..size[1] {
            match pairs.next_if(|pair| (pair.row, pair.column) == (row, column)).map(|pair| &pair.weight) {
                None => filler.push_blank(Role::Gap, None)?,
                Some(Weight::One) => filler.push_open(None)?,
                Some(&Weight::Rank(rank)) => filler.push_open(Some((rank as i128).into()))?,
                Some(&Weight::Written(at)) => filler.push_cell(at)?,
            }
        }
        cells.watch.tick(size[1])?;
    }
    for side in &frame.sides {
        let is_long = !matches!(list.pairs[0].weight, Weight::Rank(_));
        if side.axis == Axis::Rows || is_long {
            filler.add_side(
                side.axis,
                side.name,
                side_cells(cells, &list, side.axis, side.line)?.into_iter(),
            );
        }
    }
    let mut drawing = filler.finish()?;
    drawing.margins.rows.labels = Labels::new(list.rows.names);
    drawing.margins.columns.labels = Labels::new(list.columns.names);
    Ok(drawing)
}

/// For each label of an axis, the cell that its rows of the sheet have in a side column. They must agree.
fn side_cells(cells: &Cells, list: &List, axis: Axis, column: usize) -> Result<Vec<Option<At>>> {
    let names = if axis == Axis::Rows { &list.rows.names } else { &list.columns.names };
    let mut found: Vec<Option<At>> = vec![None; names.len()];
    for pair in &list.pairs {
        let (line, at) = (if axis == Axis::Rows { pair.row } else { pair.column }, (pair.at.0, column));
        if cells.class(at) == Class::Empty {
            continue;
        }
        let earlier = *found[line].get_or_insert(at);
        if !same_name(cells.text(earlier), cells.text(at)) {
            let (name, here, there) =
                (excerpt(&names[line]), excerpt(cells.text(at)), excerpt(cells.text(earlier)));
            return Err(cells
                .fault(at.0, at.1, format!("`{name}` has `{here}` here, but `{there}` in another row"))
                .cure("give the same value in all its rows, or in only one"));
        }
    }
    Ok(found)
}
