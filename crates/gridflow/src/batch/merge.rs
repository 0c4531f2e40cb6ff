//! The logs of several runs or shards as one.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::event::Event;
use super::formats::{Format, Printer, Row};
use super::log::{self, Extent};
use super::one;
use super::walk::{Found, Walk};
use crate::error::{Error, Exit, Result};
use crate::formats::file::path_text;
use crate::opener::Opener;
use crate::render::counted;
use crate::report::record::Record;

/// What will be reported for one file.
struct Entry {
    file: PathBuf,
    fingerprint: Option<u128>,
    origin: Origin,
}

enum Origin {
    /// The log with this number.
    Logged(usize, Extent),
    /// No log answers for the problem at this path, for this reason.
    Missing(PathBuf, &'static str),
}

/// A log that can be read twice. A regular file is opened again when needed, since there may be thousands.
struct Source<'a> {
    path: &'a Path,
    modified: SystemTime,
    copy: Option<File>,
}

impl<'a> Source<'a> {
    fn new(path: &'a Path, stream: &mut dyn Read) -> io::Result<Self> {
        if path != Path::new("-")
            && let metadata = path.metadata()?
            && metadata.is_file()
        {
            return Ok(Source { path, modified: metadata.modified()?, copy: None });
        }
        let mut copy = tempfile::tempfile()?;
        if path == Path::new("-") {
            io::copy(stream, &mut copy)?
        } else {
            io::copy(&mut File::open(path)?, &mut copy)?
        };
        copy.rewind()?;
        Ok(Source { path, modified: SystemTime::now(), copy: Some(copy) })
    }

    fn open(&self) -> Result<File> {
        self.copy
            .as_ref()
            .map_or_else(|| File::open(self.path), File::try_clone)
            .map_err(|error| unreadable(self.path, &error))
    }
}

fn unreadable(path: &Path, error: &dyn std::fmt::Display) -> Error {
    Error::new(format!("cannot read the log `{}`: {error}", path.display()))
        .cure("check the path, and that no batch is still writing it")
}

/// Writes the logs of several runs or shards as one, with the newest result for each file. A log named `-` is
/// read from `stream`. A problem below one of the folders `against` that has no result is reported as an error.
///
/// # Errors
///
/// If a log is damaged, all are empty, or `out` fails.
pub fn merge(
    logs: &[PathBuf],
    stream: &mut dyn Read,
    against: &[PathBuf],
    format: Format,
    out: &mut (dyn Write + Send),
    tell: &dyn Fn(Event),
) -> Result<Exit> {
    let mut sources = Vec::new();
    for path in logs {
        sources.push(Source::new(path, stream).map_err(|error| unreadable(path, &error))?);
    }
    sources.sort_by_key(|source| source.modified);
    let mut newest = newest_results(&sources, tell)?;
    mark_missing(&mut newest, against, tell)?;
    let mut entries: Vec<Entry> = newest.into_values().collect();
    entries.sort_unstable_by(|a, b| a.file.cmp(&b.file));

    let mut printer = Printer::new(format, out)?;
    for entry in entries {
        let (record, line) = match entry.origin {
            Origin::Logged(number, extent) => {
                let source = &sources[number];
                let line = extent.read(&source.open()?).map_err(|error| unreadable(source.path, &error))?;
                (Record::parse(&line).map_err(|error| unreadable(source.path, &error))?, line + "\n")
            }
            Origin::Missing(path, why) => {
                let record = one::failed(
                    &Found { path, fault: None },
                    &Error::new(why).cure("run or resume its shard"),
                );
                let line = record.line()?;
                (record, line)
            }
        };
        printer.push(Row::new(format, &record, line), tell)?;
    }
    printer.finish()?.ok_or_else(|| {
        Error::new("the logs hold no results").cure("write them with `gridflow batch --out FILE.jsonl`")
    })
}

/// The fingerprint of a problem as it is now. `None` is a variant.
fn current_fingerprint(found: &Found) -> Result<Option<u128>> {
    Ok(one::load(found, Opener::new())?.map(|instance| instance.about.fingerprint))
}

/// One result for each [`log::identity`]. `sources` are in the order of their age, the oldest first.
fn newest_results(sources: &[Source], tell: &dyn Fn(Event)) -> Result<HashMap<u128, Entry>> {
    let mut newest: HashMap<u128, Entry> = HashMap::new();
    for (number, source) in sources.iter().enumerate() {
        let torn = log::scan(&source.open()?, source.path, |file, fingerprint, extent| {
            let entry = Entry { file: file.into(), fingerprint, origin: Origin::Logged(number, extent) };
            let key = log::identity(&entry.file);
            // Copying or resuming a log makes its old lines look new, so between logs the problem itself decides.
            let is_outdated = newest.get(&key).is_some_and(|held| {
                matches!(held.origin, Origin::Logged(other, _) if other != number)
                    && held.fingerprint.is_some()
                    && held.fingerprint != fingerprint
                    && current_fingerprint(&Found { path: held.file.clone(), fault: None }).ok()
                        == Some(held.fingerprint)
            });
            if !is_outdated {
                newest.insert(key, entry);
            }
        })?;
        if torn.is_some() {
            tell(Event::note(format!(
                "the last line of `{}` is torn, and was left out; `batch --resume` finishes the log",
                source.path.display()
            )));
        }
    }
    Ok(newest)
}

/// Makes an error of each problem below `roots` that has no result, or has changed since.
fn mark_missing(entries: &mut HashMap<u128, Entry>, roots: &[PathBuf], tell: &dyn Fn(Event)) -> Result<()> {
    let mut count = 0;
    for found in Walk::new(roots)? {
        let file = PathBuf::from(path_text(&found.path));
        let key = log::identity(&file);
        let why = match (entries.get(&key).map(|entry| entry.fingerprint), current_fingerprint(&found)) {
            (_, Ok(None)) | (Some(None), _) => continue,
            (Some(logged), Ok(now)) if logged == now => continue,
            (Some(_), _) => "this problem has changed since its result was logged",
            (None, _) => "no log has a result for this problem",
        };
        entries.insert(key, Entry { file, fingerprint: None, origin: Origin::Missing(found.path, why) });
        count += 1;
    }
    if count > 0 {
        tell(Event::note(format!("the logs have no result for {}", counted(count, "problem"))));
    }
    Ok(())
}
