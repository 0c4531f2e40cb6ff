//! Tells a text's format from its first lines and its file's extension.

use super::reading::Format;

pub(super) fn format(extension: &str, content: &str) -> Format {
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
        _ if head.lines().any(is_assignment) => Format::Toml,
        "" if head.trim().lines().count() > 1
            && head.trim().lines().all(|line| line.contains([',', ';']) || line.trim().is_empty()) =>
        {
            Format::Csv
        }
        _ => Format::Board,
    }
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

/// Whether a line gives a value to one of the keys that a problem file must have or often has.
fn is_assignment(line: &str) -> bool {
    let key = line.split_once('=').map(|(key, _)| key.trim().trim_matches(['"', '\'']));
    key.is_some_and(|key| crate::config::KEYS.contains(&key))
}
