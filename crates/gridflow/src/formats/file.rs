//! Reads files and unpacks them, within limits.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::unpack::unpacked;
use crate::context::Context;
use crate::error::{Error, Result};

#[derive(Clone)]
pub(crate) struct File {
    /// For messages.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
}

impl File {
    /// Reads a file through the context's loader.
    pub(crate) fn open(path: &Path, context: &mut Context) -> Result<File> {
        let loader = context.loader.clone();
        let source = loader.open(path).map_err(|error| {
            Error::new(format!("cannot read `{}`: {error}", path_text(path))).cure(match error.kind() {
                io::ErrorKind::IsADirectory => "name a file, or use `gridflow batch` for a folder",
                io::ErrorKind::Unsupported => "save its content to a file",
                io::ErrorKind::PermissionDenied => "check its permissions",
                _ => "check the path",
            })
        })?;
        let file = File::read(path, source, loader.length(path).unwrap_or(0), context)?;
        context.paths.push(path.to_owned());
        Ok(file)
    }

    /// Reads a stream as if it were the file at `path`. `length` is a hint, and 0 if unknown.
    pub(crate) fn read(path: &Path, source: impl Read, length: u64, context: &mut Context) -> Result<File> {
        let name = path_text(path);
        let bytes = unpacked(source, length, &context.watch).map_err(|error| error.in_file(&name))?;
        context.add_to_fingerprint(&bytes);
        Ok(File { name, path: path.to_owned(), bytes })
    }

    fn unpacked_name(&self) -> &Path {
        let path = Path::new(&self.name);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            Path::new(path.file_stem().unwrap_or_default())
        } else {
            path
        }
    }

    pub(crate) fn stem(&self) -> String {
        self.unpacked_name().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn extension(&self) -> String {
        self.unpacked_name().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

/// A path as text. Bytes that are not UTF-8 are spelled out, so that different paths stay different.
pub(crate) fn path_text(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().escape_ascii().map(char::from)))
        .collect()
}
