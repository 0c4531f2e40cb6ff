//! `gridflow report`: the logs of several runs or shards as one.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::formats::{Printer, Row};
use super::log::{self, Extent};
use super::one;
use super::walk::{Found, Walk};
use crate::arguments::Merge;
use crate::failure::{Exit, Failure, Result};
use crate::input::file::{Files, path_text};
use crate::output::{self, counted};
use crate::result::Report;

enum Entry {
    /// In the log with this number.
    Logged(usize, Extent),
    Missing(PathBuf),
}

/// A log that can be read twice. A regular file is opened again when needed, since there may be thousands.
struct Source<'a> {
    path: &'a Path,
    modified: SystemTime,
    copy: Option<File>,
}

impl<'a> Source<'a> {
    fn new(path: &'a Path) -> io::Result<Self> {
        if path != Path::new("-")
            && let metadata = path.metadata()?
            && metadata.is_file()
        {
            return Ok(Source { path, modified: metadata.modified()?, copy: None });
        }
        let mut copy = tempfile::tempfile()?;
        if path == Path::new("-") {
            io::copy(&mut io::stdin(), &mut copy)?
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

fn unreadable(path: &Path, error: &dyn std::fmt::Display) -> Failure {
    Failure::new(format!("cannot read the log `{}`: {error}", path.display()))
        .cure("check the path, and that no batch is still writing it")
}

pub(crate) fn run(arguments: &Merge) -> Result<Exit> {
    let mut sources = arguments
        .logs
        .iter()
        .map(|path| Source::new(path).map_err(|error| unreadable(path, &error)))
        .collect::<Result<Vec<_>>>()?;
    sources.sort_by_key(|source| source.modified);
    let mut entries: Vec<(PathBuf, Entry)> = Vec::new();
    for (number, source) in sources.iter().enumerate() {
        if log::scan(&source.open()?, source.path, |file, extent| {
            entries.push((file.into(), Entry::Logged(number, extent)))
        })?
        .is_some()
        {
            output::note(&format!(
                "the last line of `{}` is torn, and was left out; `batch --resume` finishes the log",
                source.path.display()
            ));
        }
    }
    // Newest first, so that it is the one that stays.
    entries.reverse();
    let mut known = HashSet::new();
    entries.retain(|(file, _)| known.insert(log::identity(file)));

    let logged = entries.len();
    for found in Walk::new(&arguments.against)? {
        let file = PathBuf::from(path_text(&found.path));
        if !known.contains(&log::identity(&file))
            && !matches!(one::load(&found, &mut Files::default()), Ok(None))
        {
            entries.push((file, Entry::Missing(found.path)));
        }
    }
    if entries.len() > logged {
        output::note(&format!(
            "the logs have no result for {}",
            counted((entries.len() - logged) as u64, "problem")
        ));
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));

    let mut printer = Printer::new(arguments.format)?;
    for (_, entry) in entries {
        let (report, line) = match entry {
            Entry::Logged(number, extent) => {
                let source = &sources[number];
                let line = extent.read(&source.open()?).map_err(|error| unreadable(source.path, &error))?;
                (Report::parse(&line).map_err(|error| unreadable(source.path, &error))?, line)
            }
            Entry::Missing(path) => {
                let report = one::failed(
                    &Found { path, fault: None },
                    &Failure::new("no log has a result for this problem").cure("run or resume its shard"),
                );
                let line = serde_json::to_string(&report).map_err(Failure::new)?;
                (report, line)
            }
        };
        printer.push(Row::new(arguments.format, &report, line + "\n"))?;
    }
    printer.finish()?.ok_or_else(|| {
        Failure::new("the logs hold no results").cure("write them with `gridflow batch --out FILE.jsonl`")
    })
}
