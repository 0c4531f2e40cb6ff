//! A list of pairs of labels, and the board that it makes.

use std::borrow::Cow;

use gridflow_reduce::Number;
use gridflow_reduce::grid_model::{Cell, Role};
use hashbrown::HashMap;

use super::cells::{At, down};
use super::fill::Filler;
use super::frame::Frame;
use super::{symbols, vocabulary};
use crate::cure::Cure;
use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::Drawing;
use crate::formats::form::ListForm;
use crate::formats::labels::{Axis, Labels, folded, normalised, same_name, tidied};

/// What a form puts between the boxes that were ticked.
const JOINERS: [char; 4] = [',', ';', '/', '&'];

/// A cell of the board, and the cell of the sheet that holds its column's label.
struct Pair {
    cell: Cell,
    at: At,
    weight: Weight,
}

pub(super) enum Weight {
    One,
    Rank(u32),
    Written(At),
}

/// The labels of one axis, numbered as they first occur.
#[derive(Default)]
struct Numbering<'a> {
    /// Where each first occurs.
    firsts: Vec<At>,
    /// Each one's number, and how it is first spelled.
    numbers: HashMap<Cow<'a, str>, (u32, &'a str)>,
    previous: u32,
    previous_text: &'a str,
    /// The first label that is new where the one before it is not the newest, so that their order is not known.
    out_of_turn: Option<At>,
}

#[derive(Default)]
pub(super) struct List<'a> {
    axes: [Numbering<'a>; 2],
    pairs: Vec<Pair>,
}

impl<'a> List<'a> {
    /// Whether `ignore` lists the label in a cell, or `tiles` makes it a gap.
    pub(super) fn leaves_out(&self, frame: &mut Frame<'a>, at: At) -> Result<bool> {
        let (cells, text) = (frame.cells, frame.cells.text(at));
        cells.watch.tick(16)?;
        if text.is_empty() {
            return Err(cells
                .fault(at.0, at.1, "a label is missing here")
                .cure("fill it in, or delete the row"));
        }
        let Some(name) = frame.request.reading.ignore.iter().find(|name| same_name(name, text)) else {
            return Ok(vocabulary::says_nothing(text)
                && cells.named_tile(text).is_some_and(|tile| tile.role == Role::Gap));
        };
        if !frame.ignored.contains(&name.as_str()) {
            frame.ignored.push(name);
            frame.passed_over.push(format!("`{}`", excerpt(name)));
        }
        Ok(true)
    }

    /// The number of the row or column whose label is in a cell, unless it is left out.
    pub(super) fn line(&mut self, frame: &mut Frame<'a>, axis: Axis, at: At) -> Result<Option<u32>> {
        Ok((!self.leaves_out(frame, at)?).then(|| self.number(frame, axis, at)))
    }

    fn number(&mut self, frame: &Frame<'a>, axis: Axis, at: At) -> u32 {
        let (own, text) = (&mut self.axes[axis as usize], frame.cells.text(at));
        let count = own.firsts.len() as u32;
        if text == own.previous_text {
            return own.previous;
        }
        let (number, first) = *own.numbers.entry(folded(text)).or_insert((count, text));
        if number == count {
            own.firsts.push(at);
            own.out_of_turn = own.out_of_turn.or((own.previous + 1 < count).then_some(at));
        } else if first != text && normalised(first) != normalised(text) {
            frame.context.revise();
        }
        (own.previous, own.previous_text) = (number, text);
        number
    }

    /// Pairs a row with the column whose label is in a cell.
    pub(super) fn push(&mut self, frame: &Frame<'a>, row: u32, at: At, weight: Weight) -> Result<()> {
        let column = self.number(frame, Axis::Columns, at);
        self.pairs.try_reserve(1)?;
        self.pairs.push(Pair { cell: Cell { row, column }, at, weight });
        Ok(())
    }

    /// `values` is the column of numbers or symbols, if there is one.
    pub(super) fn draw(mut self, frame: &Frame, values: Option<usize>, layout: &str) -> Result<Drawing> {
        let cells = frame.cells;
        let Some(first) = self.pairs.first() else {
            return Err(Error::new("the table lists no pairs").in_file(cells.file()).cure("fill it in"));
        };
        let is_ranked = matches!(first.weight, Weight::Rank(_));
        self.refuse_doubtful_labels(frame, Axis::Rows)?;
        self.refuse_doubtful_labels(frame, Axis::Columns)?;
        let labels = [self.sort(frame, Axis::Rows)?, self.sort(frame, Axis::Columns)?];
        // Most lists come row by row.
        if !self.pairs.is_sorted_by_key(|pair| pair.cell.row) {
            self.pairs.sort_by_key(|pair| pair.cell.row);
        }
        for row in self.pairs.chunk_by_mut(|a, b| a.cell.row == b.cell.row) {
            row.sort_by_key(|pair| pair.cell.column);
        }
        if is_ranked {
            self.pairs.dedup_by_key(|pair| pair.cell);
        } else if let Some([_, again]) = self.pairs.array_windows().find(|[a, b]| a.cell == b.cell) {
            let (row, column) =
                (excerpt(&labels[0].names()[again.cell.row as usize]), excerpt(cells.text(again.at)));
            let cause = format!("`{row}` is paired with `{column}` for the second time");
            return Err(cells.fault(again.at.0, again.at.1, cause).cure("keep one of the two"));
        }

        let size = labels.each_ref().map(|labels| labels.names().len());
        let beside = Vec::from_iter(frame.sides.iter().flat_map(|side| down(&frame.rows, side.line)));
        let listed = self.pairs.iter().map(|pair| pair.cell).collect();
        let mut filler = Filler::new(frame, size, Some(listed), values.as_slice(), &beside)?;
        if is_ranked {
            filler.keep_weights()?;
        }
        for pair in &self.pairs {
            match pair.weight {
                Weight::One => filler.push_open(None)?,
                Weight::Rank(rank) => filler.push_open(Some(i128::from(rank).into()))?,
                Weight::Written(at) => {
                    if cells.text(at).is_empty() {
                        frame.context.revise();
                    }
                    filler.push_cell(at)?;
                }
            }
            cells.watch.tick(4)?;
        }
        for side in frame.sides.iter().filter(|side| side.axis == Axis::Rows || !is_ranked) {
            filler.add_side(side.axis, side.name, self.side_cells(frame, side.axis, side.line)?.into_iter());
        }
        let mut drawing = filler.finish()?;
        let columns = [frame.label_column, Some(self.pairs[0].at.1).filter(|_| !is_ranked), values];
        let headings =
            columns.map(|column| column.map(|column| tidied(frame.heading(column))).unwrap_or_default());
        drawing.margins.list = Some(ListForm { is_ranked, headings });
        frame.describe(layout, labels.each_ref());
        [drawing.margins.rows.labels, drawing.margins.columns.labels] = labels;
        Ok(drawing)
    }

    /// Labels are typed row by row, so one thing is easily spelled in two ways, or something is typed that is none.
    fn refuse_doubtful_labels(&self, frame: &Frame, axis: Axis) -> Result<()> {
        let (cells, own) = (frame.cells, &self.axes[axis as usize]);
        let texts =
            || own.firsts.iter().map(|&at| (at, cells.text(at))).filter(|label| !frame.keeps(label.1));
        let keeping = |text| Cure::read("it is a label of its own", &[("keep", text)]);
        let nothings = Vec::from_iter(texts().filter(|label| vocabulary::says_nothing(label.1)).take(20));
        if let Some(&(at, text)) = nothings.first() {
            return Err(cells
                .fault(at.0, at.1, format!("`{text}` would be read as the label of a {}", axis.line()))
                .offer(Cure::tiles(
                    "it stands for nothing",
                    &Vec::from_iter(nothings.iter().map(|label| (label.1, "gap"))),
                ))
                .offer(keeping(text)));
        }
        let known = |text: &str| Some(own.numbers.get(&*folded(text))?.1);
        let (mut first_date, mut dates) = (None, HashMap::new());
        for (at, text) in texts() {
            cells.watch.tick(64)?;
            symbols::refuse_failed_formula(cells, at)?;
            let mut twin = text.strip_suffix(['.', ',', ';']).or(text.strip_suffix(".0")).and_then(known);
            if let Some(form) = vocabulary::date_form(text) {
                let (first_form, first) = *first_date.get_or_insert((form, text));
                twin = twin.or((form != first_form).then_some(first));
            }
            if vocabulary::date_form(text).is_some() || vocabulary::says_day(text) {
                twin = twin.or(dates.insert(vocabulary::day_key(text), text));
            }
            let is_compound = axis == Axis::Columns && text.contains(JOINERS);
            let parts = || text.split(JOINERS).map(str::trim);
            let (cause, cure) = if let Some(twin) = twin {
                (
                    format!(
                        "and `{}` are spelled differently, so they may be read as two {}s",
                        excerpt(twin),
                        axis.line()
                    ),
                    "spell all labels alike, and dates as 2031-03-01",
                )
            } else if is_compound
                && (parts().any(|part| known(part).is_some()) || parts().all(vocabulary::says_day))
            {
                (
                    "seems to hold several labels".to_owned(),
                    "give each a cell of its own, or in the layout `long` a row",
                )
            } else if axis == Axis::Rows && text.split(' ').count() < 3 && vocabulary::says_total(text) {
                ("could be a line of totals".to_owned(), "delete it, or list it in `ignore`")
            } else {
                continue;
            };
            return Err(cells
                .fault(at.0, at.1, format!("`{}` {cause}", excerpt(text)))
                .cure(cure)
                .offer(keeping(text)));
        }
        Ok(())
    }

    /// Puts the labels of an axis in order if all are numbers or ISO dates, and renumbers the pairs to match.
    fn sort(&mut self, frame: &Frame, axis: Axis) -> Result<Labels> {
        let (cells, own) = (frame.cells, &mut self.axes[axis as usize]);
        let texts = Vec::from_iter(own.firsts.iter().map(|&at| cells.text(at)));
        let key = |text: &&str| match vocabulary::date_form(text) {
            Some(('-', true)) => {
                let parts = text.split(['-', ' ', 'T', ':']).map_while(|part| part.parse::<i128>().ok());
                Some(Vec::from_iter(parts.map(Number::from)))
            }
            _ => Some(vec![text.parse().ok()?]),
        };
        let mut order = Vec::from_iter(0..texts.len());
        if let Some(keys) = texts.iter().map(key).collect::<Option<Vec<_>>>() {
            order.sort_by_key(|&line| &keys[line]);
        } else if let Some(at) = own.out_of_turn.filter(|_| frame.request.ordered.contains(&axis)) {
            let cause = format!(
                "a `window`, a move or groups of a size need the order of the {}s, but the list does not show where `{}` belongs",
                axis.line(),
                excerpt(cells.text(at))
            );
            return Err(cells
                .fault(at.0, at.1, cause)
                .cure("sort the list by them, or label them with numbers or with dates such as 2031-03-01"));
        }
        if !order.is_sorted() {
            frame.context.revise();
            let mut numbers = vec![0; order.len()];
            for (number, &line) in (0..).zip(&order) {
                numbers[line] = number;
            }
            for Pair { cell, .. } in &mut self.pairs {
                let line = if axis == Axis::Rows { &mut cell.row } else { &mut cell.column };
                *line = numbers[*line as usize];
            }
            own.firsts = order.iter().map(|&line| own.firsts[line]).collect();
        }
        Ok(Labels::new(order.iter().map(|&line| tidied(texts[line])).collect()))
    }

    /// For each label of an axis, the cell that its rows of the sheet have in a side column. They must agree.
    fn side_cells(&self, frame: &Frame, axis: Axis, column: usize) -> Result<Vec<Option<At>>> {
        let (cells, firsts) = (frame.cells, &self.axes[axis as usize].firsts);
        let mut found = Vec::from_iter(firsts.iter().map(|first| (first.0, column)));
        for pair in &self.pairs {
            let (line, at) = (
                if axis == Axis::Rows { pair.cell.row } else { pair.cell.column } as usize,
                (pair.at.0, column),
            );
            let (here, there) = (cells.text(at), cells.text(found[line]));
            if there.is_empty() {
                found[line] = at;
            } else if !here.is_empty() && !same_name(here, there) {
                let (name, here, there) = (excerpt(cells.text(firsts[line])), excerpt(here), excerpt(there));
                return Err(cells
                    .fault(at.0, at.1, format!("`{name}` has `{here}` here, but `{there}` in another row"))
                    .cure("give the same value in all its rows, or in only one"));
            }
        }
        Ok(found.into_iter().map(Some).collect())
    }
}
