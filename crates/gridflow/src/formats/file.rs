//! Reads files and unpacks them, within limits.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use gridflow_reduce::grid_model::MAX_CELLS;

use super::reading::Format;
use super::{dimacs, image, matrix_market, sniff, text};
use crate::context::Context;
use crate::error::{Error, Result};

/// A file longer than this is judged by its start before any more of it is kept.
const HEAD: usize = 32 << 20;

/// The bytes that a cell of a board, and a line of a graph, may take on average.
const BYTES_A_CELL: u64 = 4;
const BYTES_A_LINE: u64 = 256;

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
        let bytes = unpacked(source, length).map_err(|error| error.in_file(&name))?;
        context.watch.tick(bytes.len())?;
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

pub(crate) fn is_toml(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// `length` is a hint, and 0 if unknown.
fn unpacked(mut source: impl Read, length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact((length as usize).min(HEAD) + 1)?;
    read_up_to(&mut source, &mut bytes, HEAD as u64)?;
    if bytes.starts_with(b"\x1f\x8b") {
        read_up_to(&mut source, &mut bytes, u64::MAX)?;
        let (mut decoder, mut head) = (MultiGzDecoder::new(&bytes[..]), Vec::new());
        read_up_to(&mut decoder, &mut head, HEAD as u64)?;
        if head.len() == HEAD {
            // A first pass keeps nothing, so that a small file cannot fill the memory.
            let mut allowance = Allowance::new(&head)?;
            let mut chunk = head.clone();
            while !chunk.is_empty() {
                allowance.spend(&chunk)?;
                chunk.clear();
                read_up_to(&mut decoder, &mut chunk, 1 << 18)?;
            }
            head.clear();
            head.try_reserve_exact(allowance.bytes as usize + 1)?;
            read_up_to(MultiGzDecoder::new(&bytes[..]), &mut head, u64::MAX)?;
        }
        return Ok(head);
    }
    if bytes.len() == HEAD {
        let (mut allowance, mut judged) = (Allowance::new(&bytes)?, 0);
        // No more than it takes to pass the limit on cells, which says more than running out of memory would.
        bytes.try_reserve_exact((length as usize).min(MAX_CELLS + 2 * HEAD).saturating_sub(HEAD) + 1)?;
        while judged < bytes.len() {
            allowance.spend(&bytes[judged..])?;
            judged = bytes.len();
            read_up_to(&mut source, &mut bytes, 1 << 22)?;
        }
    }
    Ok(bytes)
}

fn read_up_to(source: impl Read, bytes: &mut Vec<u8>, most: u64) -> Result<()> {
    source.take(most).read_to_end(bytes).map(drop).map_err(|error| match error.kind() {
        io::ErrorKind::OutOfMemory => gridflow_reduce::Error::OutOfMemory.into(),
        io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
            Error::new(format!("the compressed file is cut short or damaged: {error}"))
                .cure("fetch or compress it again")
        }
        _ => Error::new(format!("cannot read the file: {error}")),
    })
}

/// How much of a long file is worth reading.
struct Allowance {
    bytes: u64,
    most_bytes: u64,
    /// The characters that are not blank, if each is a cell.
    cells: Option<usize>,
}

impl Allowance {
    fn new(head: &[u8]) -> Result<Allowance> {
        let board = Allowance { bytes: 0, most_bytes: BYTES_A_CELL * MAX_CELLS as u64, cells: None };
        if image::has_signature(head) {
            return image::judge(head).map(|()| board);
        }
        let start = &head[..1 << 20];
        if text::utf_16_order(head).is_none() && start.contains(&0) {
            return Err(Error::new("this is not a text file: it holds a NUL character")
                .cure("give a board, a table or a graph"));
        }
        let start = String::from_utf8_lossy(start);
        let start = start.trim_start_matches('\u{feff}');
        let lines = match sniff::by_signature(start) {
            Some(Format::Dimacs) => dimacs::declared_lines(start)?,
            Some(Format::MatrixMarket) => matrix_market::declared_lines(start)?,
            // Tables and JSON take several characters for a cell.
            _ => return Ok(Allowance { cells: (!start.contains([',', ';'])).then_some(0), ..board }),
        };
        Ok(Allowance { most_bytes: 2 * HEAD as u64 + BYTES_A_LINE * lines, ..board })
    }

    fn spend(&mut self, chunk: &[u8]) -> Result<()> {
        self.bytes += chunk.len() as u64;
        if let Some(cells) = &mut self.cells {
            let starts_a_cell = |&byte: &u8| u8::from(byte > b' ' && !(0x80..0xc0).contains(&byte));
            *cells += chunk
                .chunks(128)
                .map(|run| usize::from(run.iter().map(starts_a_cell).sum::<u8>()))
                .sum::<usize>();
            if *cells > MAX_CELLS + (1 << 16) {
                return Err(too_many("cells"));
            }
        }
        if self.bytes > self.most_bytes {
            let cause = format!(
                "the file is longer than {} bytes, the limit for what it declares or for 500 million cells",
                self.most_bytes
            );
            return Err(Error::new(cause).cure("remove comments and padding, or split the problem"));
        }
        Ok(())
    }
}

pub(crate) fn too_many(things: &str) -> Error {
    Error::new(format!("there are more than 500 million {things}, which is the limit"))
        .cure("split the problem into smaller ones")
}

/// The number of cells in a board of this size, if that is within the limit.
pub(crate) fn cell_count(rows: u64, columns: u64) -> Result<usize> {
    let cells = rows.saturating_mul(columns);
    if cells.max(rows).max(columns) <= MAX_CELLS as u64 { Ok(cells as usize) } else { Err(too_many("cells")) }
}
