//! One problem of a batch. Whatever goes wrong with it is its result, and nothing more.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use clap::ValueEnum;
use gridflow_reduce::grid_model::Board;
use serde_json::value::RawValue;

use super::walk::Found;
use crate::arguments::{Algorithm, Solving};
use crate::commands::solved;
use crate::config::Expect;
use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::formats::drawn::plain_symbol;
use crate::formats::file::{File, path_text};
use crate::formats::reading::{Format, Reading};
use crate::load::{self, Loaded, Subject};
use crate::report::{Report, Status};

/// A board with at most this many rows and columns goes into its result, to be drawn in reports.
const LARGEST_KEPT: u32 = 24;

pub(super) enum Outcome {
    /// The file is a variant.
    PassedOver,
    /// The earlier result still holds.
    Kept(Report),
    Fresh(Report),
}

/// Reads a file as a batch does. `None` is a variant.
pub(super) fn load(found: &Found, context: &mut Context) -> Result<Option<Loaded>> {
    if let Some(fault) = &found.fault {
        return Err(fault.clone());
    }
    let file = File::open(&found.path, context)?;
    let reading =
        Reading { format: (file.extension() == "toml").then_some(Format::Toml), ..Reading::default() };
    load::load(file, None, &reading, context)
}

pub(super) fn failed(found: &Found, error: &Error) -> Report {
    let name = path_text(found.path.file_stem().unwrap_or_default().as_ref());
    let (error, exit) = (Some(error.to_string()), Some(error.exit() as u8));
    Report { file: Some(path_text(&found.path)), status: Status::Error, error, exit, ..Report::named(&name) }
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

pub(super) fn run(found: &Found, solving: Solving, in_full: bool, earlier: Option<&str>) -> Outcome {
    let attempt = || {
        let (started, mut context) = (Instant::now(), Context::default());
        let Some(mut loaded) = load(found, &mut context)? else { return Ok(Outcome::PassedOver) };
        let (fingerprint, time_limit) = (
            Some(format!("{:032x}", context.fingerprint)),
            solving.time_limit.map(|limit| limit.as_secs_f64()),
        );
        let algorithm = Some(solving.algorithm)
            .filter(|&named| named != Algorithm::Auto)
            .and_then(|named| named.to_possible_value())
            .map(|named| named.get_name().to_owned());
        if let Some(earlier) = earlier.and_then(|line| Report::parse(line).ok())
            && earlier.fingerprint == fingerprint
            && (algorithm.is_none() || earlier.algorithm == algorithm)
            && (earlier.status != Status::Limit || earlier.time_limit == time_limit)
        {
            return Ok(Outcome::Kept(earlier));
        }

        let report = solved(&mut loaded, &solving.options(started), in_full)?;
        let expect = loaded.expect.map(|expect| {
            if let Expect::Value(value) = expect { value.to_string() } else { format!("\"{expect}\"") }
        });
        Ok(Outcome::Fresh(Report {
            file: Some(path_text(&found.path)),
            stats: None,
            expect: expect.and_then(|json| RawValue::from_string(json).ok()),
            exit: Some(report.verdict(loaded.expect).0 as u8),
            board: if let Subject::Board(problem) = &loaded.subject
                && in_full
            {
                roles(problem.board())
            } else {
                None
            },
            time_limit: time_limit.filter(|_| report.status == Status::Limit),
            algorithm,
            fingerprint,
            ..report
        }))
    };
    contained(attempt).unwrap_or_else(|error| Outcome::Fresh(failed(found, &error)))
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
