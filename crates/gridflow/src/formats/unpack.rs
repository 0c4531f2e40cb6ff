//! Reads a stream and unpacks it, within limits.

use std::io::{self, Read};

use flate2::bufread::GzDecoder;
use gridflow_reduce::grid_model::MAX_CELLS;

use super::limits::too_many;
use super::reading::Format;
use super::{dimacs, image, linear, matrix_market, sniff};
use crate::error::{Error, Result};
use crate::watch::Watch;

/// A file longer than this is judged by its start before any more of it is kept.
const HEAD: usize = 32 << 20;

/// The bytes that a cell of a board, and a line of a graph, may take on average.
const BYTES_A_CELL: u64 = 4;
const BYTES_A_LINE: u64 = 256;

/// `length` is a hint, and 0 if unknown.
pub(super) fn unpacked(mut source: impl Read, length: u64, watch: &Watch) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact((length as usize).min(HEAD) + 1)?;
    read_up_to(&mut source, &mut bytes, HEAD as u64, watch)?;
    if let Some((name, program)) = other_compression(&bytes) {
        return Err(Error::new(format!("this file is compressed with {name}, and only gzip can be read"))
            .cure(format!("unpack it with `{program}`")));
    }
    if bytes.starts_with(b"\x1f\x8b") {
        read_up_to(&mut source, &mut bytes, u64::MAX, watch)?;
        let (mut decoder, mut head) = (Members(GzDecoder::new(&bytes[..])), Vec::new());
        read_up_to(&mut decoder, &mut head, HEAD as u64, watch)?;
        if head.len() == HEAD {
            // A first pass keeps nothing, so that a small file cannot fill the memory.
            let mut allowance = Allowance::new(&head)?;
            let mut chunk = head.clone();
            while !chunk.is_empty() {
                allowance.spend(&chunk)?;
                chunk.clear();
                read_up_to(&mut decoder, &mut chunk, 1 << 18, watch)?;
            }
            head.clear();
            head.try_reserve_exact(allowance.bytes as usize + 1)?;
            read_up_to(Members(GzDecoder::new(&bytes[..])), &mut head, u64::MAX, watch)?;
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
            read_up_to(&mut source, &mut bytes, 1 << 22, watch)?;
        }
    }
    Ok(bytes)
}

/// The name of a compression that is known by its first bytes, and the program that undoes it.
fn other_compression(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    match bytes {
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', b'S', b'Y', ..] => Some(("bzip2", "bunzip2")),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(("xz", "unxz")),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(("Zstandard", "unzstd")),
        _ => None,
    }
}

/// The members of a gzip file, one after another. Zeros may follow each, as tapes and block devices add them.
struct Members<'a>(GzDecoder<&'a [u8]>);

impl Read for Members<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.0.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let rest = *self.0.get_ref();
            let Some(next) = rest.iter().position(|&byte| byte != 0) else { return Ok(0) };
            self.0 = GzDecoder::new(&rest[next..]);
        }
    }
}

fn read_up_to(source: impl Read, bytes: &mut Vec<u8>, most: u64, watch: &Watch) -> Result<()> {
    const PIECE: usize = 1 << 22;
    let mut source = source.take(most);
    loop {
        let length = source.by_ref().take(PIECE as u64).read_to_end(bytes).map_err(unreadable)?;
        watch.tick(length)?;
        if length < PIECE {
            return Ok(());
        }
    }
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => gridflow_reduce::Error::OutOfMemory.into(),
        io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
            Error::new(format!("the compressed file is cut short or damaged: {error}"))
                .cure("fetch or compress it again")
        }
        _ => Error::new(format!("cannot read the file: {error}")),
    }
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
        if sniff::is_workbook(head) {
            return Ok(board);
        }
        let start = &head[..1 << 20];
        if encoding_rs::Encoding::for_bom(head).is_none() && start.contains(&0) {
            return Err(Error::new("this is not a text file: it holds a NUL character")
                .cure("give a board, a table or a graph"));
        }
        let start = String::from_utf8_lossy(start);
        let start = start.trim_start_matches('\u{feff}');
        let lines = match sniff::by_signature(start) {
            Some(Format::Dimacs) => dimacs::declared_lines(start)?,
            Some(Format::MatrixMarket) => matrix_market::declared_lines(start)?,
            _ if linear::by_opening(start).is_some() => return Ok(board),
            // Tables and JSON take several characters for a cell.
            _ if start.contains([',', ';']) || sniff::holds_table(start) => return Ok(board),
            _ => return Ok(Allowance { cells: Some(0), ..board }),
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
