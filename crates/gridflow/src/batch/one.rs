//! One problem of a batch. Whatever goes wrong with it is its result, and nothing more.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use gridflow_reduce::grid_model::Board;
use gridflow_reduce::{Method, Options, flow};
use serde_json::value::RawValue;

use super::walk::Found;
use crate::config::Expect;
use crate::error::{Error, Exit, Result};
use crate::formats::drawn::plain_symbol;
use crate::formats::file::{File, path_text};
use crate::formats::reading::{Format, Reading};
use crate::instance::Instance;
use crate::opener::Opener;
use crate::report::Status;
use crate::report::record::Record;

/// A board with at most this many rows and columns goes into its result, to be drawn in reports.
const LARGEST_KEPT: u32 = 24;

pub(super) struct Settings {
    pub(super) method: Method,
    pub(super) time_limit: Option<Duration>,
    pub(super) strict: bool,
    /// Whether a record needs its answer, its proof and its board.
    pub(super) in_full: bool,
}

pub(super) enum Outcome {
    /// The file is a variant.
    PassedOver,
    /// The earlier result still holds.
    Kept(Record),
    /// It holds, but its path is now spelled otherwise, or it has other warnings.
    Amended(Record),
    Fresh(Record),
}

/// Reads a file as a batch does. `None` is a variant.
pub(super) fn load(found: &Found, opener: Opener) -> Result<Option<Instance>> {
    if let Some(fault) = &found.fault {
        return Err(fault.clone());
    }
    let mut context = opener.context();
    let file = File::open(&found.path, &mut context)?;
    let reading =
        Reading { format: (file.extension() == "toml").then_some(Format::Toml), ..Reading::default() };
    opener.reading(reading).load(file, context)
}

pub(super) fn failed(found: &Found, error: &Error) -> Record {
    let name = path_text(found.path.file_stem().unwrap_or_default().as_ref());
    let record =
        Record { file: Some(path_text(&found.path)), exit: Some(error.exit() as u8), ..Record::named(&name) };
    if error.exit() == Exit::TimeLimit {
        return Record { status: Status::Limit, ..record };
    }
    Record { status: Status::Error, error: Some(error.to_string()), ..record }
}

/// Turns a panic into an error.
fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<&str>()
            .copied()
            .or(panic.downcast_ref::<String>().map(String::as_str))
            .unwrap_or_default();
        Err(Error::new(format!("gridflow panicked, which is a bug: {message}")).with_exit(Exit::Bug))
    })
}

pub(super) fn run(found: &Found, settings: &Settings, earlier: Option<&str>) -> Outcome {
    contained(|| attempt(found, settings, earlier))
        .unwrap_or_else(|error| Outcome::Fresh(failed(found, &error)))
}

fn attempt(found: &Found, settings: &Settings, earlier: Option<&str>) -> Result<Outcome> {
    // The batch's jobs keep the cores busy.
    let mut unlimited = Options::default();
    unlimited.threads = 1;
    let mut options = unlimited;
    options.method = settings.method;
    options.deadline = settings.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let earlier =
        earlier.and_then(|line| Record::parse(line).ok()).filter(|record| record.fingerprint.is_some());
    // Only a whole reading shows whether an earlier result holds, and it must not be lost to a short limit.
    let limits = if earlier.is_some() { unlimited } else { options };
    let Some(instance) = load(found, Opener::new().strict(settings.strict).limits(&limits))? else {
        return Ok(Outcome::PassedOver);
    };

    let file = Some(path_text(&found.path));
    let fingerprint = Some(format!("{:032x}", instance.about.fingerprint));
    let time_limit = settings.time_limit.map(|limit| limit.as_secs_f64());
    let algorithm = match settings.method {
        Method::Flow(flow::Algorithm::Auto) => None,
        Method::Flow(named) => Some(named.to_string()),
        other => Some(format!("{other:?}").to_lowercase()),
    };
    if let Some(mut kept) = earlier
        && kept.fingerprint == fingerprint
        && (algorithm.is_none() || kept.algorithm == algorithm)
        && (kept.status != Status::Limit || kept.time_limit == time_limit)
    {
        let logged_warnings = kept.warnings.take();
        kept.set_warnings(instance.warnings());
        let is_same = kept.file == file && kept.warnings == logged_warnings;
        return Ok(if is_same { Outcome::Kept(kept) } else { Outcome::Amended(Record { file, ..kept }) });
    }

    let report = instance.solve_with(&options)?;
    let is_stopped = report.status() == Status::Limit;
    let expect = instance.about.expect.map(|expect| match expect {
        Expect::Value(value) => value.to_string(),
        Expect::Infeasible | Expect::Unbounded => format!("\"{expect}\""),
    });
    Ok(Outcome::Fresh(Record {
        file,
        description: instance.description().map(str::to_owned),
        expect: expect.and_then(|json| RawValue::from_string(json).ok()),
        exit: Some(report.exit().unwrap_or_else(|missed| missed.exit()) as u8),
        board: instance.problem().filter(|_| settings.in_full).and_then(|problem| roles(problem.board())),
        time_limit: time_limit.filter(|_| is_stopped),
        algorithm,
        fingerprint,
        // The message on a search that was stopped says what it had found.
        ..report.record(settings.in_full || is_stopped)?.into_owned()
    }))
}

fn roles(board: &Board) -> Option<Vec<String>> {
    let row = |codes: &[u8]| {
        codes.iter().map(|&code| plain_symbol(board.tiles()[usize::from(code)].role)).collect()
    };
    (board.rows().max(board.columns()) <= LARGEST_KEPT)
        .then(|| board.codes().chunks(board.columns() as usize).map(row).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_one_problems_error() {
        let error = contained::<()>(|| panic!("index {} is out of bounds", 7)).unwrap_err();
        let report = failed(&Found { path: "a/b.toml".into(), fault: None }, &error);
        assert_eq!((report.status, report.exit), (Status::Error, Some(5)));
        assert!(report.error.unwrap().ends_with("index 7 is out of bounds"));
    }
}
