//! Moving AI maps.

use std::sync::Arc;

use gridflow_reduce::grid_model::Role;

use super::drawing::{Drawing, Meaning, Rows};
use super::limits::cell_count;
use super::text::Text;
use crate::error::Result;
use crate::watch::Watch;

pub(super) fn read(text: &Arc<Text>, watch: &Watch) -> Result<Drawing> {
    let mut lines = text.lines();
    let mut header = |keyword: &str, what: &str| {
        let cause = format!("expected `{keyword}{what}`");
        let line = lines.next().ok_or_else(|| text.fault_at_end(&cause))?;
        let value = line
            .text
            .get(..keyword.len())
            .filter(|start| start.eq_ignore_ascii_case(keyword))
            .map(|_| line.text[keyword.len()..].trim());
        let number =
            value.and_then(
                |value| if what == " N" { value.parse().ok().filter(|&size| size > 0) } else { Some(0) },
            );
        number.ok_or_else(|| {
            text.fault(line.span, cause)
                .cure("a map starts with the lines `type`, `height`, `width` and `map`")
        })
    };
    let (_, height, width, _): (u64, _, _, _) =
        (header("type", " octile")?, header("height", " N")?, header("width", " N")?, header("map", "")?);
    cell_count(height, width).map_err(|error| error.in_file(&text.name))?;

    let mut rows = Rows::new(text, Some(width as usize));
    for line in lines {
        rows.push(&line, watch)?;
    }
    let mut drawing = rows.drawing;
    if drawing.rows as u64 != height {
        return Err(text
            .fault_at_end(format!("the map has {} rows, but its height is {height}", drawing.rows))
            .cure("check that the file is whole"));
    }
    for symbol in &mut drawing.symbols {
        symbol.meaning = match symbol.text.as_str() {
            "." | "G" | "S" => Meaning::Usually(Role::Open),
            "@" | "O" | "T" | "W" => Meaning::Usually(Role::Wall),
            _ => Meaning::Tile,
        };
    }
    Ok(drawing)
}
