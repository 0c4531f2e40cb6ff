//! Which rows and columns of a sheet are titles, labels or side lines, and which are left for the board.

use super::cells::{At, Cells, Class, across, down};
use super::request::Request;
use super::titles::Titles;
use crate::context::Context;
use crate::error::{Error, Result, excerpt};
use crate::formats::labels::{Axis, Labels, normalised, same_name};
use crate::formats::reading::RowLabels;

/// Beyond this many, the lines that are passed over are only counted.
const MOST_NAMED: usize = 20;

pub(super) struct Frame<'a> {
    pub(super) cells: &'a Cells<'a>,
    pub(super) request: Request<'a>,
    context: &'a Context,
    /// What is still taken to be the board.
    pub(super) rows: Vec<usize>,
    pub(super) columns: Vec<usize>,
    /// None, one or two rows, the upper first.
    pub(super) header: Vec<usize>,
    pub(super) label_column: Option<usize>,
    pub(super) sides: Vec<Side<'a>>,
    /// The names in `ignore` that were found.
    pub(super) ignored: Vec<&'a str>,
    /// Everything that is no part of the board, in words.
    passed_over: Vec<String>,
}

/// A column of the sheet if it has a cell for each of the `Axis::Rows`, and otherwise a row.
pub(super) struct Side<'a> {
    pub(super) axis: Axis,
    pub(super) name: &'a str,
    pub(super) line: usize,
}

impl<'a> Frame<'a> {
    /// The whole sheet, less its titles.
    pub(super) fn new(cells: &'a Cells<'a>, request: Request<'a>, context: &'a Context) -> Self {
        let titles = Titles::find(cells, request.reading);
        let rows: Vec<usize> = (titles.end..cells.height()).collect();
        let width = rows.iter().map(|&row| cells.length(row)).max().unwrap_or(0);
        let mut frame = Frame {
            cells,
            request,
            context,
            rows,
            columns: (0..width).collect(),
            header: Vec::new(),
            label_column: None,
            sides: Vec::new(),
            ignored: Vec::new(),
            passed_over: Vec::new(),
        };
        let mut doubt = None;
        for row in titles.rows(cells) {
            let title = cells.text((row, titles.column));
            frame.passed_over.push(format!("the title `{}`", excerpt(title)));
            match request.reading.ignore.iter().find(|name| same_name(name, title)) {
                Some(name) => frame.ignored.push(name),
                None if doubt.is_none() => doubt = titles.doubt(cells, row, request.reading),
                None => {}
            }
        }
        if let Some(doubt) = doubt {
            frame.warn(doubt);
        }
        frame
    }

    pub(super) fn warn(&self, doubt: Error) {
        self.context.warn(doubt);
    }

    pub(super) fn filled_rows(&self) -> Vec<usize> {
        self.rows.iter().copied().filter(|&row| !self.cells.is_blank(row)).collect()
    }

    /// The columns with a heading or a cell.
    pub(super) fn used_columns(&self) -> Vec<usize> {
        let has = |rows, column| self.cells.column_has(rows, column, |class| class != Class::Empty);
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

    /// The cell that names a column: the lower one, unless that is empty.
    pub(super) fn heading(&self, column: usize) -> Option<At> {
        let filled = self.header.iter().rfind(|&&row| self.cells.class((row, column)) != Class::Empty);
        Some((*filled.or(self.header.last())?, column))
    }

    pub(super) fn heading_text(&self, column: usize) -> &'a str {
        self.heading(column).map_or("", |at| self.cells.text(at))
    }

    /// The cells that name the remaining rows or columns; none if they have no labels.
    pub(super) fn label_cells(&self, axis: Axis) -> Vec<At> {
        match (axis, self.label_column) {
            (Axis::Rows, Some(column)) => down(&self.rows, column).collect(),
            (Axis::Rows, None) => Vec::new(),
            (Axis::Columns, _) => self.columns.iter().filter_map(|&column| self.heading(column)).collect(),
        }
    }

    /// For each column of the sheet, the cell of the upper header row that stands over it: its own, or the nearest
    /// one to its left. The heading of the labels stands over no other column.
    pub(super) fn upper_cells(&self) -> Vec<At> {
        let [upper, lower] = self.header[..] else { return Vec::new() };
        let is_filled = |at| self.cells.class(at) != Class::Empty;
        let mut nearest = None;
        let cell_over = |column| {
            if is_filled((upper, column)) {
                nearest = Some(column).filter(|_| self.label_column != Some(column));
            }
            (upper, nearest.filter(|_| is_filled((lower, column))).unwrap_or(column))
        };
        (0..self.cells.width()).map(cell_over).collect()
    }

    /// The labels of the remaining rows or columns; none if the table has none.
    pub(super) fn labels(&self, axis: Axis) -> Labels {
        let text = |at| self.cells.text(at).to_owned();
        let mut parts = Vec::new();
        let mut names: Vec<String> = match (axis, self.label_column, &self.header[..]) {
            (Axis::Rows, Some(column), _) => down(&self.rows, column).map(text).collect(),
            (Axis::Columns, _, &[row]) => across(row, &self.columns).map(text).collect(),
            (Axis::Columns, _, &[_, lower]) => {
                let uppers = self.upper_cells();
                for &column in &self.columns {
                    let (upper, lower) = (text(uppers[column]), text((lower, column)));
                    // A heading that is merged over both rows stands in both.
                    parts.push(if upper == lower { [upper, String::new()] } else { [upper, lower] });
                }
                parts.iter().map(|parts| parts.join(" ").trim().to_owned()).collect()
            }
            _ => Vec::new(),
        };
        for (number, name) in (1u64..).zip(&mut names).filter(|(_, name)| name.is_empty()) {
            *name = format!("{} {number}", axis.line());
        }
        Labels::with_parts(names, parts)
    }

    /// Whether one of these cells holds a name that `ignore` lists, or that a rule gives to a line of `axis`.
    pub(super) fn has_named_line(&self, axis: Axis, mut line: impl Iterator<Item = At>) -> bool {
        let ignored = self.request.reading.ignore.iter().map(String::as_str);
        let names: Vec<_> = self.request.side_names(axis.across()).chain(ignored).map(normalised).collect();
        !names.is_empty() && line.any(|at| names.contains(&normalised(self.cells.text(at))))
    }

    /// Takes out the lines of `axis` that `ignore` lists, and those that are among the `sides`.
    pub(super) fn set_aside(
        &mut self,
        axis: Axis,
        sides: impl Iterator<Item = &'a (Axis, String)>,
    ) -> Result<()> {
        let sides: Vec<_> = sides.collect();
        if sides.is_empty() && self.request.reading.ignore.is_empty() {
            return Ok(());
        }
        let labels = self.labels(axis);
        let lines = if axis == Axis::Rows { &mut self.rows } else { &mut self.columns };
        let mut is_kept = vec![true; lines.len()];
        for (side_axis, name) in sides {
            let positions = labels.positions(name);
            if let [first, second, ..] = positions[..] {
                let at = match axis {
                    Axis::Rows => (lines[second], self.label_column.unwrap_or(0)),
                    Axis::Columns => (self.header[self.header.len() - 1], lines[second]),
                };
                let cause = format!(
                    "a rule names `{}`, but two {}s have that label",
                    excerpt(&labels.names()[first]),
                    axis.line()
                );
                return Err(self.cells.fault(at.0, at.1, cause).cure("rename one of them"));
            }
            if let [position] = positions[..] {
                is_kept[position] = false;
                self.sides.push(Side { axis: *side_axis, name, line: lines[position] });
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
        lines.retain(|_| is_kept.next() == Some(true));
        Ok(())
    }

    /// The column of labels if the user has said which it is, or `Some(None)` for none.
    pub(super) fn stated_label_column(&self) -> Result<Option<Option<usize>>> {
        Ok(match &self.request.reading.row_labels {
            None => None,
            Some(RowLabels::Absent) => Some(None),
            Some(RowLabels::First) => Some(self.used_columns().first().copied()),
            Some(RowLabels::Headed(heading)) => {
                let Some(&row) = self.header.last() else {
                    return Err(Error::new("`row-labels` names a heading, but the table has no header")
                        .in_file(self.cells.file())
                        .cure("leave out `header`, or write `row-labels = true` for the first column"));
                };
                let positions = self.labels(Axis::Columns).find(heading).map_err(|unknown| {
                    let cause = format!("`row-labels` names no single column: {}", unknown.message());
                    self.cells.fault(row, 0, cause).cure(unknown.help().unwrap_or_default())
                })?;
                Some(Some(self.columns[positions[0]]))
            }
        })
    }

    pub(super) fn take_label_column(&mut self, column: Option<usize>) {
        self.label_column = column;
        self.columns.retain(|&other| Some(other) != column);
    }

    /// Takes columns of free text out of the board, with a warning for each. They are given in order.
    pub(super) fn pass_over(&mut self, columns: &[usize], other_cure: &str) {
        for (number, &column) in columns.iter().enumerate() {
            let name = excerpt(self.heading_text(column));
            let (which, cure) = if name.is_empty() {
                (
                    format!("column {}", column + 1),
                    "delete it, or give it a heading that `ignore` names".to_owned(),
                )
            } else {
                (format!("the column `{name}`"), format!("if that is right, {}", ignoring(&name)))
            };
            if number < MOST_NAMED
                && let Some(at) = down(&self.rows, column).find(|&at| self.cells.class(at) != Class::Empty)
            {
                let cause = format!(
                    "{which} holds text such as `{}`, so it is passed over",
                    excerpt(self.cells.text(at))
                );
                self.warn(self.cells.fault(at.0, at.1, cause).cure(cure + other_cure));
            }
            self.passed_over.push(which);
        }
        self.columns.retain(|column| columns.binary_search(column).is_err());
    }

    pub(super) fn note_passed_over(&mut self, what: String) {
        self.passed_over.push(what);
    }

    /// Records in one line how the table was read. `layout` says what its rows were taken for.
    pub(super) fn describe(&self, layout: &str) {
        let mut line = match self.cells.name() {
            Some(sheet) => format!("read sheet `{}` of {} {layout}", excerpt(sheet), self.cells.file()),
            None => format!("read {} {layout}", self.cells.file()),
        };
        let mut sides: Vec<String> =
            self.sides.iter().map(|side| format!("`{}`", excerpt(side.name))).collect();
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

/// The cure for a line that is no part of the board.
pub(super) fn ignoring(label: &str) -> String {
    format!("add `--ignore {label:?}`, or `read = {{ ignore = [{label:?}] }}` in a problem file")
}

pub(super) const KEEPING: &str = "if it belongs to the board, state both `--header` and `--row-labels`";

/// The cure for a line that may or may not be part of the board.
pub(super) fn leaving_out(label: &str) -> String {
    format!("to leave it out, {}; {KEEPING}", ignoring(label))
}

/// The cure for a line of `axis` that may hold quotas.
pub(super) fn quota_cure(axis: Axis, label: &str) -> String {
    let family = format!("{{ along = \"{}\", max = {label:?} }}", axis.across().line());
    format!("if it holds quotas, name it in `lines`, as in `{family}`; {}", leaving_out(label))
}

/// The cure for labels that are in doubt. `key` is `header` or `row-labels`.
pub(super) fn stating(key: &str) -> String {
    format!("say so with `--{key} true` or `false`, or in a problem file with `read = {{ {key} = true }}`")
}
