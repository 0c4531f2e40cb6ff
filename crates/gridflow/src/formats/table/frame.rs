//! Which rows and columns of a sheet are titles, labels or side lines, and which are left for the board.

use super::cells::{At, Cells, Class, down};
use super::{Request, symbols, titles, vocabulary};
use crate::context::Context;
use crate::cure::Cure;
use crate::error::{Error, Result, excerpt};
use crate::formats::labels::{Axis, Labels, folded, same_name, tidied};
use crate::formats::reading::{Hidden, RowLabels};

/// Beyond this many, the lines that are passed over are only counted.
const MOST_NAMED: usize = 20;

pub(super) struct Frame<'a> {
    pub(super) cells: &'a Cells<'a>,
    pub(super) request: Request<'a>,
    pub(super) context: &'a Context,
    /// What is still taken to be the board.
    pub(super) rows: Vec<usize>,
    pub(super) columns: Vec<usize>,
    /// Its rows, from the top.
    pub(super) header: Vec<usize>,
    pub(super) label_column: Option<usize>,
    pub(super) sides: Vec<Side<'a>>,
    /// The names in `ignore` that were found.
    pub(super) ignored: Vec<&'a str>,
    /// Everything that is no part of the board, in words.
    pub(super) passed_over: Vec<String>,
}

/// A column of the sheet if it has a cell for each of the `Axis::Rows`, and otherwise a row.
pub(super) struct Side<'a> {
    pub(super) axis: Axis,
    pub(super) name: &'a str,
    pub(super) line: usize,
}

impl<'a> Frame<'a> {
    /// The whole sheet, less its titles and footnotes.
    pub(super) fn new(cells: &'a Cells<'a>, request: Request<'a>, context: &'a Context) -> Self {
        let reading = request.reading;
        let mut start = titles::start(cells, reading);
        let end = titles::end(cells, start);
        let (mut ignored, mut passed_over) = (Vec::new(), Vec::new());
        for row in (0..start).chain(end..cells.height()).filter(|&row| cells.filled(row) > 0) {
            let (what, text) = (if row < start { "title" } else { "note" }, cells.first_text(row));
            passed_over.push(format!("the {what} `{}`", excerpt(text)));
            ignored.extend(reading.ignore.iter().map(String::as_str).filter(|name| same_name(name, text)));
        }
        if start + 1 < end && cells.length(start) < cells.length(start + 1) && titles::is_size(cells, start) {
            passed_over.push("the size".to_owned());
            start += 1;
        }
        let width = (start..end).map(|row| cells.length(row)).max().unwrap_or(0);
        let (mut rows, mut columns) = (Vec::from_iter(start..end), Vec::from_iter(0..width));
        for (axis, lines) in [(Axis::Rows, &mut rows), (Axis::Columns, &mut columns)] {
            let before = lines.len();
            lines.retain(|&line| reading.hidden != Some(Hidden::Skip) || !cells.is_hidden(axis, line));
            passed_over.extend((lines.len() < before).then(|| format!("the hidden {}s", axis.line())));
        }
        let (header, sides) = (Vec::new(), Vec::new());
        Frame {
            cells,
            request,
            context,
            rows,
            columns,
            header,
            label_column: None,
            sides,
            ignored,
            passed_over,
        }
    }

    pub(super) fn lines(&self, axis: Axis) -> &[usize] {
        if axis == Axis::Rows { &self.rows } else { &self.columns }
    }

    /// The cells of the board in one of its lines.
    pub(super) fn line(&self, axis: Axis, line: usize) -> impl Iterator<Item = At> + Clone {
        let at = move |&other| if axis == Axis::Rows { (line, other) } else { (other, line) };
        self.lines(axis.across()).iter().map(at)
    }

    pub(super) fn filled_rows(&self) -> Vec<usize> {
        self.rows.iter().copied().filter(|&row| !self.cells.is_blank(row)).collect()
    }

    /// The columns with a heading or a cell.
    pub(super) fn used_columns(&self) -> Vec<usize> {
        let has = |rows, column| self.cells.column_has(rows, column, Class::is_filled);
        self.columns
            .iter()
            .copied()
            .filter(|&column| has(&self.header, column) || has(&self.rows, column))
            .collect()
    }

    /// Takes the first rows that are not empty as the header.
    pub(super) fn take_header(&mut self, count: u8) {
        self.header = self.filled_rows();
        self.header.truncate(count.into());
        self.rows.retain(|row| self.header.last().is_none_or(|last| row > last));
    }

    pub(super) fn has_labels(&self, axis: Axis) -> bool {
        if axis == Axis::Rows { self.label_column.is_some() } else { !self.header.is_empty() }
    }

    /// The cell that names a line: in a header the lowest that is filled. Without labels, the line's first cell.
    pub(super) fn label_cell(&self, axis: Axis, line: usize) -> At {
        if axis == Axis::Rows {
            return (line, self.label_column.unwrap_or(0));
        }
        let filled = self.header.iter().rfind(|&&row| self.cells.class((row, line)).is_filled());
        (filled.or(self.header.last()).or(self.rows.first()).copied().unwrap_or(0), line)
    }

    pub(super) fn heading(&self, column: usize) -> &'a str {
        if self.header.is_empty() { "" } else { self.cells.text(self.label_cell(Axis::Columns, column)) }
    }

    /// For each remaining column, the cell that stands over it in each row of the header. An empty one in an upper row
    /// continues its neighbour to the left, until a row above starts something new.
    pub(super) fn header_cells(&self) -> Vec<Vec<At>> {
        let is_filled = |at| self.cells.class(at).is_filled();
        let mut over: Vec<At> = Vec::new();
        let mut kept = Vec::new();
        for column in 0..self.cells.width() {
            let mut own = Vec::from_iter(self.header.iter().map(|&row| (row, column)));
            if own.last().is_some_and(|&at| is_filled(at)) {
                let continued = own.iter().take_while(|&&at| !is_filled(at)).count().min(over.len());
                own[..continued].copy_from_slice(&over[..continued]);
            }
            kept.extend(self.columns.binary_search(&column).is_ok().then(|| own.clone()));
            over = if self.label_column == Some(column) { Vec::new() } else { own };
        }
        kept
    }

    /// The labels of the remaining rows or columns; none if the table has none. A line whose label is empty is called
    /// by its number on the sheet.
    pub(super) fn labels(&self, axis: Axis) -> Labels {
        let text = |at| tidied(self.cells.text(at));
        let mut parts = Vec::new();
        let mut names: Vec<String> = match axis {
            _ if !self.has_labels(axis) => Vec::new(),
            Axis::Columns if self.header.len() > 1 => {
                for over in self.header_cells() {
                    let mut own = Vec::from_iter(over.into_iter().map(text).filter(|part| !part.is_empty()));
                    // A heading that is merged over several rows stands in each.
                    own.dedup();
                    parts.push(own);
                }
                parts.iter().map(|parts| parts.join(" ")).collect()
            }
            _ => self.lines(axis).iter().map(|&line| text(self.label_cell(axis, line))).collect(),
        };
        for (line, name) in self.lines(axis).iter().zip(&mut names).filter(|(_, name)| name.is_empty()) {
            *name = format!("{} {}", axis.line(), line + 1);
        }
        Labels::with_parts(names, parts)
    }

    /// Whether one of these cells holds a name that `ignore` lists, or that a rule gives to a line of `axis`.
    pub(super) fn has_named_line(&self, axis: Axis, mut line: impl Iterator<Item = At>) -> bool {
        let sides = self.request.sides.iter().filter(|side| side.0 != axis).map(|side| &side.1);
        let names = Vec::from_iter(sides.chain(&self.request.reading.ignore).map(|name| folded(name)));
        !names.is_empty() && line.any(|at| names.contains(&folded(self.cells.text(at))))
    }

    /// Whether the user has said that what bears this label is meant as it stands.
    pub(super) fn keeps(&self, label: &str) -> bool {
        let reading = self.request.reading;
        (reading.header == Some(1) && reading.row_labels == Some(RowLabels::First))
            || reading.keep.iter().any(|name| same_name(name, label))
    }

    /// Takes out the lines of `axis` that `ignore` lists, and those that rules name for one of the `others`.
    pub(super) fn set_aside(&mut self, axis: Axis, others: &[Axis]) -> Result<()> {
        let sides = Vec::from_iter(self.request.sides.iter().filter(|side| others.contains(&side.0)));
        if sides.is_empty() && self.request.reading.ignore.is_empty() {
            return Ok(());
        }
        let labels = self.labels(axis);
        let mut is_kept = vec![true; self.lines(axis).len()];
        for (side_axis, name) in sides {
            match labels.positions(name)[..] {
                [] => {}
                [position] => {
                    is_kept[position] = false;
                    self.sides.push(Side { axis: *side_axis, name, line: self.lines(axis)[position] });
                }
                [_, second, ..] => {
                    let cause =
                        format!("a rule names `{}`, but two {}s have that label", excerpt(name), axis.line());
                    return Err(self.fault(axis, self.lines(axis)[second], cause).cure("rename one of them"));
                }
            }
        }
        for name in &self.request.reading.ignore {
            for position in labels.positions(name) {
                if std::mem::replace(&mut is_kept[position], false) {
                    self.passed_over.push(format!("the {} `{}`", axis.line(), excerpt(name)));
                }
                self.ignored.push(name);
            }
        }
        let mut is_kept = is_kept.into_iter();
        (if axis == Axis::Rows { &mut self.rows } else { &mut self.columns })
            .retain(|_| is_kept.next() == Some(true));
        Ok(())
    }

    /// The column that `row-labels` names.
    pub(super) fn stated_label_column(&self) -> Result<Option<usize>> {
        match &self.request.reading.row_labels {
            None | Some(RowLabels::Absent) => Ok(None),
            Some(RowLabels::First) => Ok(self.used_columns().first().copied()),
            Some(RowLabels::Headed(_)) if self.header.is_empty() => {
                Err(Error::new("`row-labels` names a heading, but the table has no header")
                    .in_file(self.cells.file())
                    .cure("leave out `header`, or write `row-labels = true` for the first column"))
            }
            Some(RowLabels::Headed(heading)) => match self.labels(Axis::Columns).find(heading) {
                Ok(positions) => Ok(Some(self.columns[positions[0]])),
                Err(unknown) => {
                    let cause = format!("`row-labels` names no single column: {}", unknown.message());
                    Err(self.cells.place(self.header[0], 0).locate(unknown.reworded(cause)))
                }
            },
        }
    }

    pub(super) fn take_label_column(&mut self, column: Option<usize>) {
        self.label_column = column;
        self.columns.retain(|&other| Some(other) != column);
    }

    /// The label by which `ignore` and `keep` know a remaining column, if the table has a header.
    pub(super) fn column_name(&self, column: usize) -> Option<String> {
        self.labels(Axis::Columns).names().get(self.columns.binary_search(&column).ok()?).cloned()
    }

    /// For the line that describes the reading.
    pub(super) fn place_of(&self, column: usize) -> String {
        match self.heading(column) {
            "" => format!("in column {}", column + 1),
            heading => format!("under `{}`", excerpt(heading)),
        }
    }

    /// Whether a column has a heading such as `Notes`, or is all stamps, or has sentences; and nothing like a value.
    pub(super) fn holds_notes(&self, column: usize) -> bool {
        let (cells, line) = (self.cells, down(&self.rows, column));
        let texts = || line.clone().map(|at| cells.text(at));
        !self.header.is_empty()
            && !cells.column_has(&self.rows, column, Class::is_data)
            && (vocabulary::says_notes(self.heading(column))
                || cells.are_stamps(line.clone())
                || (texts().any(|text| text.split(' ').nth(3).is_some())
                    && !texts().any(symbols::is_meant_as_data)))
    }

    /// Takes columns of notes out of the board, with a warning for each that holds any. They are given in order.
    pub(super) fn pass_over(&mut self, columns: &[usize]) {
        for &column in columns.iter().take(MOST_NAMED) {
            let name = self.column_name(column);
            let which = name
                .as_ref()
                .map_or(format!("column {}", column + 1), |name| format!("the column `{}`", excerpt(name)));
            if let Some(at) = down(&self.rows, column).find(|&at| self.cells.class(at).is_filled()) {
                let cause = format!(
                    "{which} holds text such as `{}`, so it is passed over",
                    excerpt(self.cells.text(at))
                );
                let cures = name.map(|name| Cure::read("that is right", &[("ignore", &name)]));
                self.context.warn(cures.into_iter().fold(self.cells.fault(at.0, at.1, cause), Error::offer));
            }
            self.passed_over.push(which);
        }
        self.passed_over.extend(columns.iter().skip(MOST_NAMED).map(|_| String::new()));
        self.columns.retain(|column| columns.binary_search(column).is_err());
    }

    /// Whether the first cells of the rows or columns are whole numbers far greater than any other, as years, rooms and
    /// staff numbers are.
    pub(super) fn stands_apart(&self, axis: Axis) -> bool {
        let mut lines = self
            .lines(axis.across())
            .iter()
            .map(|&line| self.line(axis.across(), line).map(|at| self.cells.text(at)));
        let least = lines
            .next()
            .into_iter()
            .flatten()
            .map(|text| text.parse::<u64>().unwrap_or(0))
            .min()
            .unwrap_or(0);
        let mut sizes =
            lines.flatten().filter_map(|text| text.replace(',', ".").parse::<f64>().ok()).peekable();
        least >= 100 && sizes.peek().is_some() && sizes.all(|size| 10.0 * size.abs() < least as f64)
    }

    /// An error at the label of a line.
    pub(super) fn fault(&self, axis: Axis, line: usize, cause: impl std::fmt::Display) -> Error {
        let (row, column) = self.label_cell(axis, line);
        self.cells.fault(row, column, cause)
    }

    /// A filter hides what a planner wants out of the way, which may or may not be out of the problem.
    pub(super) fn refuse_hidden_lines(&self) -> Result<()> {
        for axis in [Axis::Rows, Axis::Columns].into_iter().filter(|_| self.request.reading.hidden.is_none())
        {
            if let Some(&line) = self.lines(axis).iter().find(|&&line| self.cells.is_hidden(axis, line)) {
                return Err(self
                    .fault(axis, line, format!("this {} is hidden", axis.line()))
                    .offer(Cure::read("only what the sheet shows counts", &[("hidden", "skip")]))
                    .offer(Cure::read("hidden rows and columns count too", &[("hidden", "keep")])));
            }
        }
        Ok(())
    }

    /// Records in one line how the table was read: its `layout`, and the labels of the `taken` rows and columns.
    pub(super) fn describe(&self, layout: &str, taken: [&Labels; 2]) {
        let mut line = match self.cells.name() {
            Some(sheet) => format!("read sheet `{}` of {}", excerpt(sheet), self.cells.file()),
            None => format!("read {}", self.cells.file()),
        };
        line.extend(self.cells.encoding().map(|encoding| format!(" ({encoding})")));
        line += &format!(" {layout}");
        for (what, labels) in
            ["rows", "columns"].into_iter().zip(taken).filter(|(_, labels)| !labels.is_empty())
        {
            let all = labels.names();
            let shown = |names: &[String]| Vec::from_iter(names.iter().map(|name| excerpt(name))).join(", ");
            line += &match all.len() {
                ..=6 => format!("; {what}: {}", shown(all)),
                count => format!("; {what}: {} … {}", shown(&all[..3]), shown(&all[count - 3..])),
            };
        }
        let mut sides = Vec::from_iter(self.sides.iter().map(|side| format!("`{}`", excerpt(side.name))));
        sides.dedup();
        for (what, names) in [("side lines", &sides), ("passed over", &self.passed_over)] {
            if !names.is_empty() {
                line += &format!("; {what}: {}", names[..names.len().min(MOST_NAMED)].join(", "));
            }
            if names.len() > MOST_NAMED {
                line += &format!(" and {} more", names.len() - MOST_NAMED);
            }
        }
        self.context.readings.borrow_mut().push(line);
    }
}
