//! The problem files, LP files and MPS files below some folders, in path order, one at a time.
//!
//! A sorted walk must hold the names in the folders that it is in. They are packed here, at a few bytes more
//! than their length, because one folder may have a million problems.

use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// A file, or the place where the walk could not go on and why.
pub(super) struct Found {
    pub(super) path: PathBuf,
    pub(super) fault: Option<Error>,
}

pub(super) struct Walk {
    /// In reverse order.
    roots: Vec<PathBuf>,
    open: Vec<Folder>,
}

struct Folder {
    path: PathBuf,
    /// With links resolved, to notice a loop.
    identity: PathBuf,
    names: String,
    /// The rare names that are not UTF-8. An entry with an empty range has its position here as `start`.
    odd_names: Vec<Box<OsStr>>,
    /// Each name's place in `names`, and whether it is a folder; in reverse order.
    entries: Vec<(Range<u32>, bool)>,
}

impl Walk {
    pub(super) fn new(roots: &[PathBuf]) -> Result<Walk> {
        let mut known = Vec::new();
        for root in roots {
            let unreadable = |error| {
                Error::new(format!("cannot read `{}`: {error}", root.display())).cure("check the path")
            };
            known.push((root.canonicalize().map_err(unreadable)?, root.components().collect::<PathBuf>()));
        }
        // A root inside another, or given twice, would be solved twice.
        known.sort();
        known.dedup_by(|inner, outer| inner.0.starts_with(&outer.0));
        let mut roots: Vec<PathBuf> = known.into_iter().map(|(_, given)| given).collect();
        roots.sort_by(|a, b| b.cmp(a));
        Ok(Walk { roots, open: Vec::new() })
    }

    fn enter(&mut self, path: &Path) -> Result<()> {
        let unreadable =
            |error| Error::new(format!("cannot read the folder: {error}")).cure("check its permissions");
        let identity = path.canonicalize().map_err(unreadable)?;
        if let Some(earlier) = self.open.iter().find(|folder| folder.identity == identity) {
            return Err(Error::new(format!("this link makes a loop back to `{}`", earlier.path.display()))
                .cure("remove the link"));
        }
        let mut folder = Folder {
            path: path.to_owned(),
            identity,
            names: String::new(),
            odd_names: Vec::new(),
            entries: Vec::new(),
        };
        for entry in path.read_dir().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (name, kind) = (entry.file_name(), entry.file_type().map_err(unreadable)?);
            // A link that loops or dangles may stand for a folder, so entering it is left to report that.
            let is_folder = kind.is_dir()
                || (kind.is_symlink()
                    && entry.path().metadata().map_or_else(
                        |error| error.kind() != std::io::ErrorKind::NotFound,
                        |target| target.is_dir(),
                    ));
            if !is_folder && !is_problem(name.as_ref()) {
                continue;
            }
            let start = folder.names.len();
            let range = match name.to_str() {
                Some(text) => {
                    folder.names.push_str(text);
                    start as u32
                        ..u32::try_from(folder.names.len())
                            .map_err(|_| Error::new("the folder has too many files").cure("split it"))?
                }
                None => {
                    folder.odd_names.push(name.into());
                    folder.odd_names.len() as u32 - 1..0
                }
            };
            folder.entries.push((range, is_folder));
        }
        let mut entries = std::mem::take(&mut folder.entries);
        entries.sort_unstable_by(|a, b| folder.name(&b.0).cmp(folder.name(&a.0)));
        self.open.push(Folder { entries, ..folder });
        Ok(())
    }
}

fn is_problem(name: &Path) -> bool {
    let ends_in = |name: &Path, wanted| name.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    let unpacked = name.file_stem().filter(|_| ends_in(name, "gz")).map_or(name, Path::new);
    ends_in(name, "toml") || ends_in(unpacked, "lp") || ends_in(unpacked, "mps")
}

impl Folder {
    fn name(&self, range: &Range<u32>) -> &OsStr {
        if range.is_empty() {
            &self.odd_names[range.start as usize]
        } else {
            self.names[range.start as usize..range.end as usize].as_ref()
        }
    }
}

impl Iterator for Walk {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        loop {
            let (path, is_folder) = match self.open.last_mut() {
                None => self.roots.pop().map(|root| (root.clone(), root.is_dir()))?,
                Some(folder) => match folder.entries.pop() {
                    Some((range, is_folder)) => (folder.path.join(folder.name(&range)), is_folder),
                    None => {
                        self.open.pop();
                        continue;
                    }
                },
            };
            let fault = if is_folder { self.enter(&path).err() } else { None };
            if !is_folder || fault.is_some() {
                return Some(Found { path, fault });
            }
        }
    }
}
