//! Where files come from.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Supplies the files of a problem: its own, its variants, and those that it names.
///
/// [`Disk`] is the default. A map from paths to bytes is a loader too, which confines a problem to those files.
pub trait Loader: Send + Sync {
    /// Opens a file. A path in a problem file has been joined to that file's folder.
    ///
    /// # Errors
    ///
    /// Any error is reported with the path, at the line that names it.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// The file's length in bytes, if that is cheap to know. It only saves reallocations.
    fn length(&self, _path: &Path) -> Option<u64> {
        None
    }

    /// One spelling for all the paths to a file, by which a cycle of variants is noticed.
    fn identity(&self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
                _ => plain.push(part),
            }
        }
        plain
    }
}

/// The file system's regular files. A pipe or a device, which could block for ever, is refused.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Loader for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let metadata = path.metadata()?;
        if metadata.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
        }
        if !metadata.is_file() {
            return Err(io::Error::new(io::ErrorKind::Unsupported, "it is not a regular file"));
        }
        Ok(Box::new(std::fs::File::open(path)?))
    }

    fn length(&self, path: &Path) -> Option<u64> {
        path.metadata().ok().map(|metadata| metadata.len())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

impl Loader for HashMap<PathBuf, Vec<u8>> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.get(path).or_else(|| self.get(&self.identity(path))) {
            Some(bytes) => Ok(Box::new(bytes.as_slice())),
            None => Err(io::Error::new(io::ErrorKind::NotFound, "there is no such file")),
        }
    }
}
