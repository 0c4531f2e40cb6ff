//! The online-judge stream: a size, then the rows, again and again.

use std::sync::Arc;

use super::drawing::{Drawing, Rows, size_line};
use super::limits::cell_count;
use super::text::{Line, Text};
use crate::error::{Result, excerpt};
use crate::watch::Watch;

/// Calls `each` with every board, until `0`, `0 0` or the end. With `counted`, the number of boards comes first.
pub(crate) fn read(
    text: &Arc<Text>,
    counted: bool,
    watch: &Watch,
    mut each: impl FnMut(Drawing) -> Result<()>,
) -> Result<()> {
    let mut lines = text.lines();
    let size_of = |line: &Line, wanted: &str| {
        let unexpected = || {
            text.fault(line.span.clone(), format!("expected {wanted}, but found `{}`", excerpt(line.text)))
        };
        size_line(line.text).ok_or_else(|| {
            unexpected().cure("start each board with `n` or `rows columns`, and give it that many rows")
        })
    };
    let count = match lines.clone().next().filter(|_| counted) {
        Some(line) => match size_of(&line, "the number of boards")? {
            (count, None) => lines.next().map(|_| count),
            _ => {
                return Err(text
                    .fault(line.span, "expected the number of boards, but found a size")
                    .cure("leave out `--counted`"));
            }
        },
        None => None,
    };

    let mut boards = 0;
    while let Some(line) = lines.next() {
        let (height, width) = size_of(&line, "the size of a board")?;
        let width = width.unwrap_or(height);
        if (height, width) == (0, 0) {
            break;
        }
        if Some(boards) == count {
            return Err(text
                .fault(line.span, format!("this board is beyond the count of {boards}"))
                .cure("correct the count on the first line"));
        }
        if cell_count(height, width)
            .map_err(|error| error.at(&text.name, &text.content, line.span.clone()))?
            == 0
        {
            return Err(text
                .fault(line.span, "a board needs at least one row and one column")
                .cure("end the stream with `0` or `0 0`"));
        }
        let mut rows = Rows::new(text, Some(width as usize));
        for row in 0..height {
            let cut_short = || {
                text.fault_at_end(format!(
                    "the input ends after {row} of the {height} rows of board {}",
                    boards + 1
                ))
            };
            let line =
                lines.next().ok_or_else(|| cut_short().cure("add the missing rows, or correct the size"))?;
            let may_be_count = boards == 0 && row == 0 && !counted && size_line(line.text).is_some();
            rows.push(&line, watch).map_err(|error| {
                if may_be_count {
                    error.cure("if the first number counts the boards, add `--counted`")
                } else {
                    error
                }
            })?;
        }
        each(rows.drawing)?;
        boards += 1;
    }
    match count {
        Some(count) if boards < count => Err(text
            .fault_at_end(format!("the input ends after {boards} of {count} boards"))
            .cure("correct the count on the first line")),
        _ => Ok(()),
    }
}
