//! `gridflow batch`: every problem below some folders, in parallel and in path order.

mod formats;
mod html;
mod log;
pub(crate) mod merge;
mod one;
mod pool;
mod walk;

use std::io::IsTerminal;
use std::num::NonZeroUsize;

use indicatif::{ProgressBar, ProgressStyle};

use self::formats::{Printer, Row};
use self::log::Log;
use self::one::Outcome;
use self::walk::{Found, Walk};
use crate::arguments::{Batch, BatchFormat};
use crate::error::{Error, Exit, Result};
use crate::formats::file::path_text;
use crate::render::{self, counted};
use crate::report::Report;

/// More threads than this only cost memory.
const MOST_JOBS: usize = 1024;

pub(crate) fn run(arguments: &Batch) -> Result<Exit> {
    let (own, all) = arguments.shard.unwrap_or((1, 1));
    let files = || {
        Walk::new(&arguments.roots).map(|walk| {
            (0..).zip(walk).filter(move |(number, _)| number % all == own - 1).map(|(_, found)| found)
        })
    };
    let (found, progress) = (
        files()?,
        if std::io::stderr().is_terminal() { progress_bar(files()?.count()) } else { ProgressBar::hidden() },
    );
    let (log, mut ordered) =
        arguments.out.as_deref().map(|path| Log::open(path, arguments.resume)).transpose()?.unzip();
    let jobs = arguments
        .jobs
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get)
        .min(MOST_JOBS);
    // A panic becomes its problem's result, which says the same.
    std::panic::set_hook(Box::new(|_| {}));

    let (mut printer, mut passed_over, mut kept) = (Printer::new(arguments.format)?, 0, 0);
    let shares_the_screen = !progress.is_hidden() && std::io::stdout().is_terminal();
    let deliver = |result: Option<(Row, bool)>| {
        progress.inc(1);
        let Some((row, was_kept)) = result else {
            passed_over += 1;
            return Ok(());
        };
        kept += u64::from(was_kept);
        if let (Some(log), Some(ordered)) = (&log, &mut ordered) {
            ordered.push(&row.line).map_err(|error| log.unwritable(error))?;
        }
        if shares_the_screen {
            progress.suspend(|| printer.push(row).and_then(|()| printer.flush()))
        } else {
            printer.push(row)
        }
    };
    let outcome = pool::in_order(jobs, found, |found| work(&found, arguments, log.as_ref()), deliver);
    progress.finish_and_clear();
    let _ = std::panic::take_hook();
    outcome?;

    log.zip(ordered).map_or(Ok(()), |(log, ordered)| log.finish(ordered))?;
    let exit = printer.finish()?;
    if passed_over > 0 {
        render::note(&format!("passed over {} without a board", counted(passed_over, "variant file")));
    }
    if kept > 0 {
        render::note(&format!("kept {} from the log", counted(kept, "result")));
    }
    let cure = if all > 1 {
        "use fewer shards than there are problems"
    } else {
        "a problem is a `*.toml` file with a board"
    };
    exit.ok_or_else(|| Error::new("no problem was found").cure(cure))
}

/// Solves one file and logs it. Returns its row, whether that was kept from the log, and the bytes that it takes.
fn work(found: &Found, arguments: &Batch, log: Option<&Log>) -> Result<(Option<(Row, bool)>, usize)> {
    let file = path_text(&found.path);
    let earlier = log.map(|log| log.take_earlier(&file)).transpose()?.flatten();
    let needs_line = log.is_some() || arguments.format == BatchFormat::Jsonl;
    let (report, line, was_kept) = match one::run(
        found,
        arguments.solving,
        needs_line || arguments.format == BatchFormat::Html,
        earlier.as_deref(),
    ) {
        Outcome::PassedOver => return Ok((None, size_of::<Row>())),
        Outcome::Kept(report) if report.file.as_ref() == Some(&file) => {
            (report, earlier.unwrap_or_default() + "\n", true)
        }
        Outcome::Kept(report) => {
            let respelled = Report { file: Some(file), ..report };
            let line = line_of(&respelled)?;
            (respelled, line, true)
        }
        Outcome::Fresh(report) => {
            let line = if needs_line { line_of(&report)? } else { String::new() };
            log.map_or(Ok(()), |log| log.append(&line))?;
            (report, line, false)
        }
    };
    let row = Row::new(arguments.format, &report, line);
    let size = row.size();
    Ok((Some((row, was_kept)), size))
}

fn line_of(report: &Report) -> Result<String> {
    Ok(serde_json::to_string(report).map_err(Error::new)? + "\n")
}

fn progress_bar(files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(files as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
