//! Every problem below some folders, in parallel and in path order; and the logs of such runs.
//!
//! ```
//! let mut table = Vec::new();
//! let exit = gridflow::batch::Batch::new(["configs/examples/fire-net.toml"]).run(&mut table, &|_| {})?;
//! assert_eq!(exit, gridflow::Exit::Success);
//! # Ok::<(), gridflow::Error>(())
//! ```

mod event;
mod fields;
mod formats;
mod html;
mod log;
mod merge;
mod one;
mod pool;
mod walk;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use gridflow_reduce::Method;

pub use self::event::Event;
pub use self::formats::Format;
use self::formats::{Printer, Row};
use self::log::Log;
pub use self::merge::merge;
use self::one::{Outcome, Settings};
use self::walk::{Found, Walk};
use crate::error::{Error, Exit, Result};
use crate::formats::file::path_text;
use crate::render::counted;

/// More threads than this only cost memory.
const MOST_JOBS: usize = 1024;

/// What to solve, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// Folders to search for `*.toml`, `*.lp` and `*.mps`, or single problem files.
    pub roots: Vec<PathBuf>,
    /// How the results are written.
    pub format: Format,
    /// The number of problems solved at once; by default one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// A file that each result is also appended to as it comes.
    pub log: Option<PathBuf>,
    /// Whether to go on with the log, and solve only what is missing or has changed.
    pub resume: bool,
    /// `(k, n)` solves only the kth of every n files, with k from 1.
    pub shard: Option<(u64, u64)>,
    /// What solves each problem.
    pub method: Method,
    /// How long each problem may take.
    pub time_limit: Option<Duration>,
    /// Whether a warning is its problem's error.
    pub strict: bool,
}

impl Batch {
    /// A table of all the problems below these folders.
    pub fn new(roots: impl IntoIterator<Item = impl Into<PathBuf>>) -> Batch {
        Batch { roots: roots.into_iter().map(Into::into).collect(), ..Batch::default() }
    }

    /// The number of times that a run will send [`Event::Done`]. It walks the folders.
    ///
    /// # Errors
    ///
    /// If a root cannot be read.
    pub fn count_files(&self) -> Result<usize> {
        Ok(self.files()?.count())
    }

    fn files(&self) -> Result<impl Iterator<Item = Found>> {
        let (own, all) = self.shard.unwrap_or((1, 1));
        if !(1..=all).contains(&own) {
            return Err(Error::new(format!("there is no shard {own} of {all}")).cure("count shards from 1"));
        }
        let numbered = (0..).zip(Walk::new(&self.roots)?);
        Ok(numbered.filter(move |(number, _)| number % all == own - 1).map(|(_, found)| found))
    }

    /// Solves the problems and writes their results, each with one call of `out`, which should be buffered.
    /// Returns the lowest exit code among them that is not success.
    ///
    /// # Errors
    ///
    /// If no problem is found, or the log or `out` fails. A fault in a problem, even a panic, is only its result.
    pub fn run(&self, out: &mut (dyn Write + Send), tell: &(dyn Fn(Event) + Sync)) -> Result<Exit> {
        let found = self.files()?;
        let (log, mut ordered) =
            self.log.as_deref().map(|path| Log::open(path, self.resume, tell)).transpose()?.unzip();
        let jobs = self.jobs.or_else(|| std::thread::available_parallelism().ok());
        let jobs = jobs.map_or(1, NonZeroUsize::get).min(MOST_JOBS);

        let mut printer = Printer::new(self.format, out)?;
        let mut passed_over = 0;
        let mut kept = 0;
        let deliver = |result: Option<(Row, bool)>| {
            tell(Event::Done);
            let Some((row, was_kept)) = result else {
                passed_over += 1;
                return Ok(());
            };
            kept += u64::from(was_kept);
            if let (Some(log), Some(ordered)) = (&log, &mut ordered) {
                ordered.push(&row.line).map_err(|error| log.unwritable(error))?;
            }
            printer.push(row, tell)
        };
        pool::in_order(jobs, found, |found| self.work(&found, log.as_ref()), deliver)?;

        if let Some((log, ordered)) = log.zip(ordered) {
            log.finish(ordered, tell)?;
        }
        let exit = printer.finish()?;
        if passed_over > 0 {
            tell(Event::note(format!(
                "passed over {} without a board",
                counted(passed_over, "variant file")
            )));
        }
        if kept > 0 {
            tell(Event::note(format!("kept {} from the log", counted(kept, "result"))));
        }
        let cure = match self.shard {
            Some((_, 2..)) => "use fewer shards than there are problems",
            _ => "a problem is a `*.toml` file with a board or a model, or an LP or MPS file",
        };
        exit.ok_or_else(|| Error::new("no problem was found").cure(cure))
    }

    /// Solves one file and logs it. Returns its row, whether that was kept from the log, and the bytes that it takes.
    fn work(&self, found: &Found, log: Option<&Log>) -> Result<(Option<(Row, bool)>, usize)> {
        let earlier = log.map(|log| log.take_earlier(&path_text(&found.path))).transpose()?.flatten();
        let needs_line = log.is_some() || self.format == Format::Jsonl;
        let settings = Settings {
            method: self.method,
            time_limit: self.time_limit,
            strict: self.strict,
            in_full: needs_line || self.format == Format::Html,
        };
        let (record, line, was_kept) = match one::run(found, &settings, earlier.as_deref()) {
            Outcome::PassedOver => return Ok((None, size_of::<Row>())),
            Outcome::Kept(record) => (record, earlier.unwrap_or_default() + "\n", true),
            Outcome::Amended(record) => {
                let line = record.line()?;
                (record, line, true)
            }
            Outcome::Fresh(record) => {
                let line = if needs_line { record.line()? } else { String::new() };
                log.map_or(Ok(()), |log| log.append(&line))?;
                (record, line, false)
            }
        };
        let row = Row::new(self.format, &record, line);
        let size = row.size();
        Ok((Some((row, was_kept)), size))
    }
}
