//! What has changed since an earlier answer, row by row, since each row is somebody to be told.

use std::fmt::Write as _;

use super::prose;
use crate::earlier::Change;
use crate::error::printable;
use crate::render::counted;

pub(super) fn write(text: &mut String, file: &str, changes: &[Change]) {
    if changes.is_empty() {
        _ = writeln!(text, "Nothing has changed from {}.\n", printable(file));
        return;
    }
    _ = writeln!(text, "{} from {}:", counted(changes.len() as u64, "change"), printable(file));
    let (kept, gone) = changes.split_at(changes.partition_point(|change| change.cell.is_some()));
    for own in kept.chunk_by(|a, b| a.row == b.row) {
        let words = |Change { column, before, after, .. }: &Change| match (before, after) {
            (1, 0) => format!("drops {column}"),
            (0, 1) => format!("takes {column}"),
            _ => format!("{column} from {before} to {after}"),
        };
        prose::list(text, &format!("  {}:", own[0].row), 4, &own.iter().map(words).collect::<Vec<_>>());
    }
    if !gone.is_empty() {
        let places: Vec<String> =
            gone.iter().map(|change| format!("{} → {}", change.row, change.column)).collect();
        prose::list(text, "  No longer on the board:", 4, &places);
    }
    text.push('\n');
}
