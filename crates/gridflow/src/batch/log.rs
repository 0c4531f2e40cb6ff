//! The log of a batch: one JSON line for each result, safe against kills and second writers.
//!
//! Results are appended as they come. Beside the log a second copy grows in path order, with the results that
//! were kept from an earlier run; when the batch is whole, that copy replaces the log in one step.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use serde::de::IgnoredAny;
use xxhash_rust::xxh3::xxh3_128;

use super::event::Event;
use crate::error::{Error, Result};
use crate::formats::file::path_text;
use crate::report::record::Record;

/// Where a line is in its file, without its newline.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    offset: u64,
    length: usize,
}

impl Extent {
    pub(super) fn read(self, mut file: &File) -> io::Result<String> {
        let mut line = vec![0; self.length];
        file.seek(SeekFrom::Start(self.offset)).and_then(|_| file.read_exact(&mut line))?;
        String::from_utf8(line).map_err(io::Error::other)
    }
}

/// Calls `each` with the `file`, the `fingerprint` and the extent of every result. Returns where a torn last line starts.
pub(super) fn scan(
    file: &File,
    name: &Path,
    mut each: impl FnMut(String, Option<u128>, Extent),
) -> Result<Option<u64>> {
    let (mut reader, mut line, mut offset) = (BufReader::new(file), Vec::new(), 0);
    for number in 1u64.. {
        line.clear();
        let length = reader
            .read_until(b'\n', &mut line)
            .map_err(|error| Error::new(format!("cannot read the log: {error}")).in_file(name.display()))?;
        let text = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&line);
        let extent =
            Extent { offset: offset + (line.len() - text.len()) as u64, length: text.trim_ascii_end().len() };
        let parsed = std::str::from_utf8(text)
            .map_err(|error| error.to_string())
            .and_then(|json| Record::parse(json).map_err(|error| error.to_string()));
        // A crash can also leave the unwritten end of a file as zeros.
        let start = br#"{"format":1,"#;
        let is_torn = !line.ends_with(b"\n")
            && (text.iter().zip(start).all(|(a, b)| a == b || *a == 0) || offset > 0)
            && serde_json::from_slice::<IgnoredAny>(text).is_err();
        match parsed.and_then(|record| {
            let fingerprint = record.fingerprint.and_then(|digits| u128::from_str_radix(&digits, 16).ok());
            record
                .file
                .filter(|_| record.format.is_some())
                .map(|problem| (problem, fingerprint))
                .ok_or_else(|| "it has no `format` and `file`".into())
        }) {
            _ if length == 0 => break,
            _ if extent.length == 0 => {}
            Ok((problem, fingerprint)) => each(problem, fingerprint, extent),
            Err(_) if is_torn => return Ok(Some(offset)),
            Err(why) => {
                let cure = "name a log that `gridflow batch` wrote, as UTF-8; if only this line is damaged, delete it";
                return Err(Error::new(format!("line {number} is not a batch result: {why}"))
                    .in_file(name.display())
                    .cure(cure));
            }
        }
        offset += length as u64;
    }
    Ok(None)
}

/// The same for `set/a.toml`, `./set/a.toml` and its full path. Links are not followed, since the file of a
/// result may be gone, or on another machine.
pub(super) fn identity(file: &Path) -> u128 {
    let full: PathBuf = std::path::absolute(file).as_deref().unwrap_or(file).components().collect();
    xxh3_128(path_text(&full).as_bytes())
}

/// A result from an earlier run.
struct Earlier {
    /// The [`identity`] of its `file`.
    key: u128,
    extent: Extent,
    /// Whether this run has come to that file.
    visited: AtomicBool,
}

pub(super) struct Log {
    path: PathBuf,
    file: Mutex<File>,
    /// Sorted by key, with only the last result for each.
    earlier: Vec<Earlier>,
}

/// The log's successor, in path order.
pub(super) struct Ordered {
    draft: tempfile::TempPath,
    out: BufWriter<File>,
}

impl Log {
    pub(super) fn open(path: &Path, resume: bool, tell: &dyn Fn(Event)) -> Result<(Log, Ordered)> {
        let unusable = |error: io::Error| {
            Error::new(format!("cannot use the log `{}`: {error}", path.display()))
                .cure("check the folder and its permissions")
        };
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::new(format!("the log `{}` is not a regular file", path.display()))
                .cure("name a file, or use `--format jsonl` for a stream"));
        }
        if path.extension().is_some_and(|extension| {
            ["csv", "xml", "html"].iter().any(|other| extension.eq_ignore_ascii_case(other))
        }) {
            let cure = "end its name in `.jsonl`; for another format, use `--format` and `> FILE`";
            return Err(Error::new("`--out` writes a log, which is always JSON lines").cure(cure));
        }
        // Not in append mode, in which Windows would not let a torn line be cut off.
        let mut file = OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(unusable)?;
        let busy = || {
            Error::new(format!("another run is writing `{}`", path.display()))
                .cure("wait for it, or give each run a log of its own")
        };
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(busy()),
            // The file systems of clusters often have no locks.
            Err(TryLockError::Error(error)) => tell(Event::warning(format!(
                "cannot lock the log `{}`: {error}; make sure that no other run writes it",
                path.display()
            ))),
        }
        // A run that has just finished may have replaced the file that was opened.
        if !is_same_file(&file, path).map_err(unusable)? {
            return Err(busy());
        }
        if !resume && file.metadata().map_err(unusable)?.len() > 0 {
            return Err(Error::new(format!("the log `{}` exists already", path.display()))
                .cure("add `--resume` to go on with it, or delete it to start again"));
        }

        let mut earlier = Vec::new();
        let torn = scan(&file, path, |problem, _, extent| {
            earlier.push(Earlier { key: identity(problem.as_ref()), extent, visited: false.into() })
        })?;
        torn.map_or(Ok(()), |start| file.set_len(start)).map_err(unusable)?;
        let length = file.metadata().map_err(unusable)?.len();
        if length > 0 && (Extent { offset: length - 1, length: 1 }).read(&file).map_err(unusable)? != "\n" {
            // Reading the last byte has left the position at the end.
            file.write_all(b"\n").map_err(unusable)?;
        }
        earlier.sort_unstable_by_key(|entry| (entry.key, std::cmp::Reverse(entry.extent.offset)));
        earlier.dedup_by_key(|entry| entry.key);

        // The name is fixed, so that what a killed run leaves is reused and not piled up.
        let path = path.canonicalize().map_err(unusable)?;
        let draft =
            path.with_file_name(format!(".{}.ordered", path.file_name().unwrap_or_default().display()));
        _ = std::fs::remove_file(&draft);
        let out = BufWriter::new(File::create_new(&draft).map_err(unusable)?);
        let draft = tempfile::TempPath::try_from_path(draft).map_err(unusable)?;
        Ok((Log { path, file: Mutex::new(file), earlier }, Ordered { draft, out }))
    }

    pub(super) fn unwritable(&self, error: io::Error) -> Error {
        Error::new(format!("cannot write the log `{}`: {error}", self.path.display()))
            .cure("make room, and run the same command with `--resume`")
    }

    fn locked(&self) -> std::sync::MutexGuard<'_, File> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The line that an earlier run wrote for a file, which this run now answers for.
    pub(super) fn take_earlier(&self, problem: &str) -> Result<Option<String>> {
        let Ok(place) = self.earlier.binary_search_by_key(&identity(problem.as_ref()), |entry| entry.key)
        else {
            return Ok(None);
        };
        self.earlier[place].visited.store(true, Ordering::Relaxed);
        self.earlier[place].extent.read(&self.locked()).map(Some).map_err(|error| self.unwritable(error))
    }

    /// `line` ends in a newline. After a failed write the log is cut back, so that only whole lines remain.
    pub(super) fn append(&self, line: &str) -> Result<()> {
        let mut file = self.locked();
        let end = file.seek(SeekFrom::End(0)).map_err(|error| self.unwritable(error))?;
        file.write_all(line.as_bytes()).map_err(|error| {
            _ = file.set_len(end);
            self.unwritable(error)
        })
    }

    /// Replaces the log. Earlier results for files that this run did not come to are kept, at the end.
    pub(super) fn finish(&self, mut ordered: Ordered, tell: &dyn Fn(Event)) -> Result<()> {
        let mut others: Vec<Extent> = self
            .earlier
            .iter()
            .filter(|entry| !entry.visited.load(Ordering::Relaxed))
            .map(|entry| entry.extent)
            .collect();
        others.sort_unstable_by_key(|extent| extent.offset);
        if !others.is_empty() {
            let count = crate::render::counted(others.len() as u64, "result");
            tell(Event::note(format!("the log also keeps {count} for paths that this run did not come to")));
        }
        let file = self.locked();
        let replace = || {
            others.into_iter().try_for_each(|extent| writeln!(ordered.out, "{}", extent.read(&file)?))?;
            ordered.out.flush()?;
            ordered.out.get_ref().set_permissions(file.metadata()?.permissions())?;
            ordered.out.get_ref().sync_all()?;
            ordered.draft.persist(&self.path).map_err(|error| error.error)
        };
        replace().map_err(|error| self.unwritable(error))
    }
}

impl Ordered {
    pub(super) fn push(&mut self, line: &str) -> io::Result<()> {
        self.out.write_all(line.as_bytes())
    }
}

#[cfg(unix)]
fn is_same_file(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    Ok(file.metadata()?.ino() == path.metadata()?.ino())
}

#[cfg(not(unix))]
fn is_same_file(file: &File, path: &Path) -> io::Result<bool> {
    Ok(file.metadata()?.modified()? == path.metadata()?.modified()?)
}
