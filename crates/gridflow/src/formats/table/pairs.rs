//! A list of pairs of labels, and the board that it makes.

use std::collections::HashMap;

use gridflow_reduce::grid_model::Role;

use super::cells::{At, Cells, Class, down};
use super::fill::Filler;
use super::frame::Frame;
use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::Drawing;
use crate::formats::labels::{Axis, Labels, normalised, same_name};

/// An open cell of the board, and the cell of the sheet that holds its column's label.
pub(super) struct Pair {
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) at: At,
    pub(super) weight: Weight,
}

pub(super) enum Weight {
    One,
    Rank(usize),
    Written(At),
}

/// Numbers labels in the order in which they first occur.
#[derive(Default)]
pub(super) struct Numbering {
    pub(super) names: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Numbering {
    pub(super) fn number(&mut self, name: &str) -> usize {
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
pub(super) struct List {
    pub(super) rows: Numbering,
    pub(super) columns: Numbering,
    pub(super) pairs: Vec<Pair>,
}

/// `values` is the column of numbers or symbols, if there is one.
pub(super) fn draw(frame: &Frame, mut list: List, values: Option<usize>) -> Result<Drawing> {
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
    for axis in [Axis::Rows, Axis::Columns] {
        warn_of_misspelling(frame, &list, axis);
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

/// Labels that are typed row by row are easily typed in two ways, and would then be two lines of the board.
fn warn_of_misspelling(frame: &Frame, list: &List, axis: Axis) {
    let names = if axis == Axis::Rows { &list.rows.names } else { &list.columns.names };
    let mut spellings = HashMap::new();
    for (line, name) in names.iter().enumerate() {
        let loose = normalised(name).trim_end_matches(['.', ',', ';']).to_lowercase();
        let Some(earlier) = spellings.insert(loose, name) else { continue };
        let cause =
            format!("`{}` and `{}` are read as two {}s", excerpt(earlier), excerpt(name), axis.line());
        let first =
            list.pairs.iter().find(|pair| line == if axis == Axis::Rows { pair.row } else { pair.column });
        if let Some(&Pair { at: (row, column), .. }) = first.filter(|_| !frame.request.states_all_labels()) {
            let column = if axis == Axis::Rows { frame.label_column.unwrap_or(column) } else { column };
            let cure = "if they are one, spell them alike; if not, state both `--header` and `--row-labels`";
            frame.warn(frame.cells.fault(row, column, cause).cure(cure));
        }
        return;
    }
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
