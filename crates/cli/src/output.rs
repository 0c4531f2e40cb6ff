//! Standard output, standard error and files.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use gridflow::{Error, Report, Result};

/// Buffers standard output, and flushes what was written even if `write` then fails.
pub(crate) fn to_stdout<T>(write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = write(&mut out);
    let flushed = out.flush();
    written.and_then(|value| Ok(flushed.map(|()| value)?))
}

/// There is nowhere to report a failure to write here.
pub(crate) fn to_stderr(text: &str) {
    _ = writeln!(anstream::stderr(), "{text}");
}

pub(crate) fn note(text: &str) {
    to_stderr(&format!("note: {text}"));
}

/// Writes a file whole or not at all, and never over one of the `inputs`.
pub(crate) fn to_file(
    path: &Path,
    inputs: &[PathBuf],
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let unwritable = |error: io::Error| {
        let why = if error.kind() == io::ErrorKind::NotFound {
            "no such folder".into()
        } else {
            error.kind().to_string()
        };
        Error::new(format!("cannot write `{}`: {why}", path.display()))
            .cure("check the folder, its permissions and the free space")
    };
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        return Err(Error::new(format!("`{}` is one of the problem's own files", path.display()))
            .cure("choose another name"));
    }
    let fill = |file: &std::fs::File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).map_err(|error| error.in_file(path.display()))?;
        out.flush().map_err(unwritable)
    };
    let existing = target.metadata().ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe cannot be replaced.
        return fill(&std::fs::File::create(&target).map_err(unwritable)?);
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new()
        .prefix(".gridflow-")
        .make_in(folder, |path| std::fs::File::create_new(path))
        .map_err(unwritable)?;
    fill(draft.as_file())?;
    existing
        .map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))
        .and_then(|()| draft.as_file().sync_all())
        .map_err(unwritable)?;
    draft.persist(&target).map(drop).map_err(|error| unwritable(error.error))
}

pub(crate) fn to_file_or_stdout(
    path: Option<&Path>,
    inputs: &[PathBuf],
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    match path {
        Some(path) if path != Path::new("-") => to_file(path, inputs, write),
        _ => to_stdout(write),
    }
}

pub(crate) fn json_line(out: &mut dyn Write, value: &Report) -> io::Result<()> {
    // JSON comes in very small pieces, each of which would be a dynamic call.
    let mut out = BufWriter::with_capacity(1 << 12, out);
    serde_json::to_writer(&mut out, value)?;
    out.write_all(b"\n")?;
    out.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
}

/// The value, or else the status.
pub(crate) fn value_line(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    match report.value() {
        Some(value) => writeln!(out, "{value}"),
        None => writeln!(out, "{}", report.status()),
    }
}
