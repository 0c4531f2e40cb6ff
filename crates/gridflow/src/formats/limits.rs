//! The limits on the size of a problem.

use gridflow_reduce::grid_model::MAX_CELLS;
use toml_parser::lexer::TokenKind;

use super::text::Text;
use crate::error::{Error, Result};

pub(crate) fn too_many(things: &str) -> Error {
    Error::new(format!("there are more than 500 million {things}, which is the limit"))
        .cure("split the problem into smaller ones")
}

/// The number of cells in a board of this size, if that is within the limit.
pub(crate) fn cell_count(rows: u64, columns: u64) -> Result<usize> {
    let cells = rows.saturating_mul(columns);
    if cells.max(rows).max(columns) <= MAX_CELLS as u64 { Ok(cells as usize) } else { Err(too_many("cells")) }
}

/// Refuses TOML whose tree would be too large. The parser can neither be stopped nor survive a failed allocation.
pub(crate) fn admit_toml(text: &Text) -> Result<()> {
    const MOST_VALUES: usize = 1 << 22;
    /// What the parser and the keys take at their peak, with some room.
    const BYTES_A_VALUE: usize = 200;
    if text.content.len() < 1 << 16 {
        return Ok(());
    }
    // A value comes with a comma and a space, which cost far less than it does.
    let mut twelfths = 0;
    for token in toml_parser::Source::new(&text.content).lex() {
        twelfths += if matches!(token.kind(), TokenKind::Comma | TokenKind::Whitespace) { 1 } else { 10 };
        if twelfths > 12 * MOST_VALUES {
            let span = token.span().start()..token.span().end();
            return Err(text
                .fault(span, "the TOML text has more than about 4 million values, which is the limit")
                .cure("move the numbers to a table, and name it with `weights-file`, `board-file` or in `[data]`"));
        }
    }
    let mut room = Vec::<u8>::new();
    let fits = room.try_reserve_exact(twelfths / 12 * BYTES_A_VALUE);
    std::hint::black_box(room);
    fits.map_err(|error| {
        Error::from(error)
            .in_file(&text.name)
            .cure("move the numbers to a table, and name it with `weights-file`")
    })
}
