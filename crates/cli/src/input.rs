//! The files that the command line names, where `-` is standard input and a pipe will do.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::Ordering;

use gridflow::{Disk, Error, Instance, Loader, Opener, Options, Result};

use super::arguments::Source;
use super::reading_flags::ReadingFlags;
use super::{allocator, output};

/// The name of a file in messages and results.
pub(super) fn name(path: &Path) -> &Path {
    if path.as_os_str() == "-" { Path::new("stdin") } else { path }
}

/// Standard input, a pipe or a device; `None` for a path that the library can open itself.
fn unusual(path: &Path) -> Option<Box<dyn Read>> {
    if path.as_os_str() == "-" {
        return Some(Box::new(io::stdin().lock()));
    }
    path.metadata().ok().filter(|metadata| !metadata.is_file() && !metadata.is_dir())?;
    Some(Box::new(File::open(path).ok()?))
}

pub(super) fn stream(path: &Path) -> Result<Box<dyn Read>> {
    unusual(path).map_or_else(|| Disk.open(path), Ok).map_err(|error| {
        Error::new(format!("cannot read `{}`: {error}", path.display()))
            .cure("check the path and its permissions")
    })
}

/// Reads the one problem of a command. From then on, running out of memory ends the program with a message.
pub(super) fn open(source: &Source, flags: &ReadingFlags, limits: &Options) -> Result<Instance> {
    allocator::EXIT_ON_FAILURE.store(true, Ordering::Relaxed);
    let mut opener = Opener::new().reading(flags.reading()).strict(source.strict).limits(limits);
    if let Some(variant) = &source.variant {
        opener = opener.variant(variant);
    }
    match unusual(&source.file) {
        Some(stream) => opener.read(name(&source.file), stream),
        None => opener.open(&source.file),
    }
}

pub(super) fn with_warnings(instance: Instance) -> Instance {
    for warning in instance.warnings() {
        output::to_stderr(&warning.render());
    }
    instance
}
