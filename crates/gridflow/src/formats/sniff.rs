//! Tells a text's format from its first lines and its file's extension.

use super::numerals;
use super::reading::Format;

/// `keys` are those of a problem file.
pub(super) fn format(extension: &str, content: &str, keys: &[&str]) -> Format {
    if let Some(format) = by_signature(content).filter(|_| extension != "toml") {
        return format;
    }
    let head = &content[..content.floor_char_boundary(1 << 16)];
    match extension {
        "toml" => Format::Toml,
        "csv" => Format::Csv,
        "tsv" => Format::Tsv,
        "mtx" => Format::MatrixMarket,
        "max" | "min" | "asn" | "dimacs" => Format::Dimacs,
        _ if head.lines().any(|line| is_assignment(line, keys)) => Format::Toml,
        "" if head.trim().lines().count() > 1
            && head.trim().lines().all(|line| line.contains([',', ';']) || line.trim().is_empty()) =>
        {
            Format::Csv
        }
        _ => Format::Board,
    }
}

/// Whether text that would be taken for a board has rows of numbers, which only a table can have.
pub(super) fn holds_table(content: &str) -> bool {
    let has_number = |line: &str| {
        let line = &line[..line.floor_char_boundary(1 << 12)];
        let mut words = line.split([' ', '\t', ',', ';']);
        words.clone().nth(1).is_some() && words.any(numerals::is_numeral)
    };
    let mut lines = content.lines().map(str::trim).filter(|line| !line.is_empty()).take(50).peekable();
    let first = lines.next().unwrap_or_default();
    if lines.peek().is_none() {
        return has_number(first);
    }
    // One or two whole numbers among other rows are a size, or the zeros that close a board.
    let is_row = |line: &&str| {
        line.split_whitespace().count() > 2 || !line.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ')
    };
    let (rows, pairs): (Vec<&str>, Vec<&str>) = lines.partition(is_row);
    if rows.is_empty() { pairs.into_iter().any(has_number) } else { rows.into_iter().any(has_number) }
}

/// Whether the bytes start as a zip archive or an Office document does.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The formats that say what they are, whatever the extension.
pub(super) fn by_signature(content: &str) -> Option<Format> {
    let mut lines = content.lines().map(str::trim_start).filter(|line| !line.is_empty());
    let starts = |line: &str, prefix: &str| {
        line.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    let first = lines.clone().next()?;
    if starts(first.trim_start_matches('%').trim_start(), "matrixmarket") {
        return Some(Format::MatrixMarket);
    }
    if starts(first, "type") && starts(lines.clone().nth(1).unwrap_or_default(), "height") {
        return Some(Format::Map);
    }
    let mut words = lines.find(|line| !starts(line, "c"))?.split_whitespace();
    let is_problem_line = words.next()?.eq_ignore_ascii_case("p")
        && words.next()?.len() > 1
        && words.next()?.starts_with(|c: char| c.is_ascii_digit());
    is_problem_line.then_some(Format::Dimacs)
}

/// Whether a line gives a value to one of the keys.
fn is_assignment(line: &str, keys: &[&str]) -> bool {
    let key = line.split_once('=').map(|(key, _)| key.trim().trim_matches(['"', '\'']));
    key.is_some_and(|key| keys.contains(&key))
}
