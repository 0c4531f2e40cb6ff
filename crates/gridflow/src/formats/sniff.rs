//! Tells a text's format from its first lines and its file's extension.

use super::reading::Format;
use super::{linear, numerals};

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
        "lp" => Format::Lp,
        "mps" => Format::Mps,
        _ if let Some(format) = linear::by_opening(head) => format,
        _ if head.lines().any(|line| is_assignment(line, keys)) => Format::Toml,
        "" if head.trim().lines().count() > 1
            && head.trim().lines().all(|line| line.contains([',', ';']) || line.trim().is_empty()) =>
        {
            Format::Csv
        }
        _ => Format::Board,
    }
}

/// Whether text that would be taken for a board has rows of numbers, which only a table can have. Single digits
/// among single symbols are the tiles of a puzzle, and no weights.
pub(super) fn holds_table(content: &str) -> bool {
    let head = &content[..content.floor_char_boundary(1 << 18)];
    let lines = head.lines().map(str::trim).filter(|line| !line.is_empty()).take(50);
    let mut lines: Vec<&str> = lines.map(|line| &line[..line.floor_char_boundary(1 << 12)]).collect();
    // The first line may be a size or a heading, and other short lines of digits a size or the closing zeros.
    if lines.len() > 1 {
        lines.remove(0);
    }
    let is_size = |line: &&str| {
        line.split(' ').count() <= 2 && line.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ')
    };
    if !lines.iter().all(is_size) {
        lines.retain(|line| !is_size(line));
    }
    let has_number = |line: &&str| words(line).nth(1).is_some() && words(line).any(numerals::is_numeral);
    let mut all_words = lines.iter().flat_map(|line| words(line));
    let is_spaced_board =
        all_words.clone().all(|word| word.chars().nth(1).is_none()) && !all_words.all(numerals::is_numeral);
    lines.iter().any(has_number) && !is_spaced_board
}

fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty())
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

/// What a text that is no board seems to be instead, and what to do with it.
pub(super) fn foreign(content: &str) -> Option<(&'static str, &'static str)> {
    let head = content[..content.floor_char_boundary(1 << 12)].trim_start();
    let is_json =
        head.strip_prefix(['{', '[']).is_some_and(|rest| rest.trim_start().starts_with(['"', '[', '{']));
    let is_markup = head
        .strip_prefix('<')
        .is_some_and(|rest| rest.starts_with(|next: char| next.is_alphabetic() || "?!".contains(next)));
    Some(match head {
        _ if (is_json || is_markup)
            && ["tilewidth", "tileheight", "tiledversion", "tilelayer"]
                .iter()
                .any(|key| head.contains(key)) =>
        {
            ("a map from Tiled", "export one layer as CSV, and give its numbers roles in `tiles`")
        }
        _ if is_markup => ("XML or a web page", "save the table as CSV or `.xlsx`"),
        _ if is_json => (
            "JSON",
            "give a table as CSV or rows in a problem file; to check a result, use `gridflow verify`",
        ),
        _ if head.starts_with("%PDF") => ("a PDF", "save the table as CSV or `.xlsx`"),
        _ if head.starts_with("digraph") || head.starts_with("graph ") => {
            ("a Graphviz graph", "give a graph as a DIMACS file")
        }
        _ => return None,
    })
}

/// Whether a line gives a value to one of the keys.
fn is_assignment(line: &str, keys: &[&str]) -> bool {
    let key = line.split_once('=').map(|(key, _)| key.trim().trim_matches(['"', '\'']));
    key.is_some_and(|key| keys.contains(&key))
}
