//! Opening, solving and verifying a problem.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use gridflow::flow::Algorithm;
use gridflow::{Answer, Disk, Error, Instance, Loader, Method, Monitor, Opener, Options, Verdict};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::data::DataReader;
use crate::errors::{exception, raise};
use crate::numbers::{HeldNumbers, to_python};
use crate::report::Report;
use crate::running::interruptibly;
use crate::table::{Table, amounts};

/// A century serves for any longer limit, and can be added to any moment.
const LONGEST_LIMIT: f64 = 3.2e9;

/// How to solve. The time limit runs from when they are made.
#[pyclass(frozen, module = "gridflow._native")]
pub(crate) struct Settings(Options<'static>);

#[pymethods]
impl Settings {
    #[new]
    #[pyo3(signature = (algorithm, time_limit, explain, optima, threads = 0))]
    fn new(
        algorithm: &str,
        time_limit: Option<f64>,
        explain: bool,
        optima: usize,
        threads: usize,
    ) -> PyResult<Settings> {
        let mut options = Options::default();
        options.method = method(algorithm).map_err(raise)?;
        options.deadline = time_limit.map(deadline).transpose().map_err(raise)?;
        options.explain = explain;
        options.optima = optima;
        options.threads = threads;
        Ok(Settings(options))
    }
}

impl Settings {
    pub(crate) fn limits(&self) -> &Options<'static> {
        &self.0
    }

    pub(crate) fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Options) -> gridflow::Result<T> + Send,
    ) -> PyResult<T> {
        let watched = |monitor: &'static Monitor| {
            let mut options = self.0;
            options.monitor = Some(monitor);
            work(&options)
        };
        interruptibly(py, watched)?.map_err(raise)
    }
}

fn method(name: &str) -> gridflow::Result<Method> {
    let is_meant = |known: &str| known.eq_ignore_ascii_case(&name.replace('_', "-"));
    if is_meant("backtrack") {
        return Ok(Method::Backtrack);
    }
    let algorithm = Algorithm::ALL.iter().find(|algorithm| is_meant(&algorithm.to_string()));
    algorithm.copied().map(Method::Flow).ok_or_else(|| {
        let names = Vec::from_iter(Algorithm::ALL.iter().map(Algorithm::to_string));
        Error::new(format!("unknown algorithm `{name}`"))
            .cure(format!("use {} or backtrack", names.join(", ")))
    })
}

fn deadline(seconds: f64) -> gridflow::Result<Instant> {
    if seconds >= 0.0 {
        return Ok(Instant::now() + Duration::from_secs_f64(seconds.abs().min(LONGEST_LIMIT)));
    }
    Err(Error::new(format!("the time limit is {seconds}"))
        .cure("give a number of seconds, such as 30 or 0.5"))
}

type Named<'py> = Vec<(String, Bound<'py, PyAny>)>;

fn with_data(py: Python<'_>, data: Named<'_>, settings: &Settings) -> PyResult<Opener> {
    let mut reader = DataReader::new(py, &settings.0)?;
    data.iter()
        .try_fold(Opener::new(), |opener, (name, value)| Ok(opener.data(name, reader.read(name, value)?)))
}

/// The summary, the value and the fields that were not checked.
type Verified<'py> = (String, Option<Bound<'py, PyAny>>, Vec<String>);

fn verified<'py>(py: Python<'py>, verdict: &Verdict) -> PyResult<Verified<'py>> {
    let value = verdict.value().map(|value| to_python(py, value)).transpose()?;
    Ok((verdict.to_string(), value, verdict.unchecked().to_vec()))
}

#[pyclass(frozen, module = "gridflow._native")]
pub(crate) struct Problem {
    instance: Instance,
    warnings: Vec<Error>,
}

impl Problem {
    fn new(instance: Instance, mut warnings: Vec<Error>) -> Problem {
        for warning in instance.warnings() {
            if !warnings.contains(warning.as_error()) {
                warnings.push(warning.as_error().clone());
            }
        }
        Problem { instance, warnings }
    }
}

#[pymethods]
impl Problem {
    #[staticmethod]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        variant: Option<String>,
        data: Named<'_>,
        settings: &Settings,
    ) -> PyResult<Problem> {
        let opener = with_data(py, data, settings)?;
        settings.run(py, |options| {
            let mut opener = opener.limits(options);
            if let Some(variant) = variant {
                opener = opener.variant(variant);
            }
            Ok(Problem::new(opener.open(path)?, Vec::new()))
        })
    }

    /// From the keys of a problem file, and perhaps a table that stands for its board or its weights.
    /// `arrays` stand for the empty lists at their keys.
    #[staticmethod]
    fn parse(
        py: Python<'_>,
        toml: &str,
        table: Option<&Bound<'_, PyAny>>,
        arrays: Named<'_>,
        data: Named<'_>,
        settings: &Settings,
    ) -> PyResult<Problem> {
        let mut opener = with_data(py, data, settings)?;
        for (key, array) in arrays {
            opener = opener.table(&key, amounts(&key, &array, settings)?);
        }
        let weights = table.map(|table| Table::weights(table, &settings.0)).transpose()?.flatten();
        let weights = weights.as_ref().map(HeldNumbers::view).transpose()?;
        let table = table.map(|table| Table::read(table, weights)).transpose()?;
        settings.run(py, |options| {
            let opener = opener.limits(options);
            let mut warnings = Vec::new();
            let instance = match table {
                Some(table) => table.instance(&opener, toml, options, &mut warnings)?,
                None => opener.parse(toml)?,
            };
            Ok(Problem::new(instance, warnings))
        })
    }

    /// Those of the rows and of the columns. Each list is empty if there are none.
    fn labels(&self) -> [Vec<String>; 2] {
        self.instance.labels().map(Vec::from)
    }

    /// Each as the error that a strict reading makes of it.
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.warnings.iter().map(|warning| exception(py, warning)).collect()
    }

    fn solve(&self, py: Python<'_>, settings: &Settings, stats: bool) -> PyResult<Report> {
        settings.run(py, |options| {
            let report = self.instance.solve_with(options)?;
            report.exit()?;
            Ok(Report(if stats { report.with_stats() } else { report }))
        })
    }

    fn verify_file<'py>(
        &self,
        py: Python<'py>,
        path: PathBuf,
        settings: &Settings,
    ) -> PyResult<Verified<'py>> {
        let verdict = settings.run(py, |options| {
            let file = Disk.open(&path).map_err(|error| {
                Error::new(format!("cannot read `{}`: {error}", path.display()))
                    .cure("check the path and its permissions")
            })?;
            self.instance.verify_stream(&path, file, options)
        })?;
        verified(py, &verdict)
    }

    fn verify_json<'py>(&self, py: Python<'py>, json: &str, settings: &Settings) -> PyResult<Verified<'py>> {
        let verdict =
            settings.run(py, |options| self.instance.verify_stream("answer", json.as_bytes(), options))?;
        verified(py, &verdict)
    }

    fn verify_mask<'py>(
        &self,
        mask: PyReadonlyArray2<'py, bool>,
        settings: &Settings,
    ) -> PyResult<Verified<'py>> {
        let no_board =
            || raise(Error::new("only a choice of cells is a mask").cure("give the answer as a dict"));
        let board = self.instance.problem().ok_or_else(no_board)?.board();
        let (rows, columns) = (mask.shape()[0], mask.shape()[1]);
        if (rows, columns) != (board.rows() as usize, board.columns() as usize) {
            let own = format!("{} rows of {}", board.rows(), board.columns());
            let cause = format!("the mask has {rows} rows of {columns}, but the board has {own}");
            return Err(raise(Error::new(cause).cure("give a mask of the board's shape")));
        }
        let chosen = board.cells().zip(mask.as_array()).filter(|(_, is_chosen)| **is_chosen);
        let answer = Answer::Cells(chosen.map(|(cell, _)| cell).collect());
        let verdict = settings.run(mask.py(), |options| self.instance.verify_answer(&answer, options))?;
        verified(mask.py(), &verdict)
    }
}
