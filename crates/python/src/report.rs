//! A result: its figures, its cells as arrays, its JSON, text and picture.

use std::path::PathBuf;

use gridflow::reduce::Problem;
use gridflow::{Answer, Cell, Error, Number, PictureFormat, PictureOptions};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::data::key_to_python;
use crate::errors::raise;
use crate::numbers::to_python;
use crate::running::interruptibly;

#[pyclass(frozen, module = "gridflow._native")]
pub(crate) struct Report(pub(crate) gridflow::Report);

/// Calls `visit` with each cell of an answer: the position of the part that it is in, the cell, and its amount.
/// Returns what the parts are called.
fn for_each_cell(
    problem: &Problem,
    answer: &Answer,
    mut visit: impl FnMut(usize, Cell, u64),
) -> &'static str {
    fn parts<P: IntoIterator<Item = Cell>>(
        parts: impl Iterator<Item = P>,
        mut visit: impl FnMut(usize, Cell, u64),
    ) {
        for (position, part) in parts.enumerate() {
            for cell in part {
                visit(position, cell, 1);
            }
        }
    }
    match answer {
        Answer::Cells(cells) => {
            parts(cells.iter().map(|&cell| [cell]), visit);
            "cell"
        }
        Answer::Amounts(amounts) => {
            for (position, &(cell, amount)) in amounts.iter().enumerate() {
                visit(position, cell, amount);
            }
            "cell"
        }
        Answer::Pairs(pairs) => {
            parts(pairs.iter().copied(), visit);
            "pair"
        }
        Answer::Paths(paths) => {
            parts(paths.iter().map(|path| path.iter().copied()), visit);
            "path"
        }
        Answer::Sides(sides) => {
            parts(sides.iter().map(|&(near, far)| std::iter::once(near).chain(far)), visit);
            "side"
        }
        Answer::Segments(segments) => {
            let family = |number: u32| &problem.rules().lines[number as usize].family;
            parts(
                segments.iter().map(|segment| family(segment.family).cells(problem.board(), segment.start)),
                visit,
            );
            "segment"
        }
        Answer::Rectangles(pieces) => {
            let cells = pieces.iter().map(|piece| {
                let Cell { row, column } = piece.corner;
                let columns = column..column + piece.width;
                (row..row + piece.height)
                    .flat_map(move |row| columns.clone().map(move |column| Cell { row, column }))
            });
            parts(cells, visit);
            "rectangle"
        }
        _ => "part",
    }
}

/// What the parts are called; and for each cell its part, its row and column, and its amount.
type Parts<'py> =
    (&'static str, Bound<'py, PyArray1<isize>>, Bound<'py, PyArray1<isize>>, Bound<'py, PyArray1<u64>>);

#[pymethods]
impl Report {
    /// The result for a problem that was still being read when the time ran out.
    #[staticmethod]
    fn unread(name: &str) -> Report {
        Report(gridflow::Report::unread(name))
    }

    /// The fields of the JSON that cost nothing to find.
    fn figures<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let report = &self.0;
        let number = |number: Option<Number>| number.map(|number| to_python(py, number)).transpose();
        let figures = PyDict::new(py);
        figures.set_item("name", report.name())?;
        figures.set_item("kind", report.kind())?;
        figures.set_item("status", report.status().to_string())?;
        figures.set_item("value", number(report.value())?)?;
        figures.set_item("bound", number(report.bound())?)?;
        figures.set_item("count", report.count())?;
        figures.set_item("reason", report.reason())?;
        Ok(figures)
    }

    fn shape(&self) -> Option<(u32, u32)> {
        self.0.board().map(|board| (board.rows(), board.columns()))
    }

    fn labels(&self) -> Option<(Vec<String>, Vec<String>)> {
        self.0
            .problem()
            .map(|problem| (problem.rules().row_labels.clone(), problem.rules().column_labels.clone()))
    }

    fn parts<'py>(&self, py: Python<'py>) -> Option<Parts<'py>> {
        let mut positions = Vec::new();
        let mut places = Vec::new();
        let mut amounts = Vec::new();
        let name = for_each_cell(self.0.problem()?, self.0.answer()?, |position, cell, amount| {
            positions.push(position as isize);
            places.extend([cell.row as isize, cell.column as isize]);
            amounts.push(amount);
        });
        Some((
            name,
            PyArray1::from_vec(py, positions),
            PyArray1::from_vec(py, places),
            PyArray1::from_vec(py, amounts),
        ))
    }

    /// The weight of each cell in `parts`, if the rules weigh cells.
    fn weights<'py>(&self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        let problem = self.0.problem().filter(|problem| problem.rules().uses_weights());
        let Some((problem, answer)) = problem.zip(self.0.answer()) else { return Ok(None) };
        let mut weights = Vec::new();
        for_each_cell(problem, answer, |_, cell, _| {
            weights.push(to_python(py, Number::new(problem.board().weight(cell), problem.rules().decimals)));
        });
        weights.into_iter().collect::<PyResult<_>>().map(Some)
    }

    /// For each shown name of a model: its loop names, its keys and their values. `axes` may hold the caller's own
    /// labels for the rows and for the columns.
    fn families<'py>(
        &self,
        py: Python<'py>,
        axes: [Option<Bound<'py, PyList>>; 2],
    ) -> PyResult<Bound<'py, PyDict>> {
        let ([rows, columns], texts) = (axes, self.0.key_labels());
        let own = |axis: Option<_>, texts: &[String]| axis.map_or_else(|| PyList::new(py, texts), Ok);
        let labels = [own(rows, texts[0])?, own(columns, texts[1])?];
        let families = PyDict::new(py);
        for table in py.detach(|| self.0.variables_with_zeros()) {
            let (keys, values) = (PyList::empty(py), PyList::empty(py));
            for (key, value) in &table.entries {
                keys.append(key_to_python(key, &labels)?)?;
                values.append(to_python(py, *value)?)?;
            }
            families.set_item(table.name, (table.loop_names, keys, values))?;
        }
        Ok(families)
    }

    /// This result and then the other optima, as far as they were asked for.
    fn optima(&self) -> Vec<Report> {
        self.0.optima().map(Report).collect()
    }

    fn json(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| serde_json::to_string(&self.0)).map_err(|error| raise(Error::new(error)))
    }

    fn text(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.text(false))
    }

    /// A picture in the format that a file's name asks for.
    fn picture(&self, py: Python<'_>, name: PathBuf, proof: bool) -> PyResult<Vec<u8>> {
        let drawn = interruptibly(py, |monitor| {
            let mut options = PictureOptions::default();
            options.format = PictureFormat::of(&name)?;
            options.proof = proof;
            options.limits.monitor = Some(monitor);
            let mut bytes = Vec::new();
            self.0.draw(&options, &mut bytes).map(|()| bytes)
        });
        drawn?.map_err(raise)
    }
}
