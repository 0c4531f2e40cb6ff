//! Keys of the whole file that were written below a `[header]`, where TOML gives them to that table.

use toml::de::DeValue;

use super::expressions::is_goal_expression;
use super::keys::{Keys, LineKeys, TileEntry, TileKeys};
use super::read::ReadKeys;
use super::value::Value;
use crate::error::Result;

pub(super) fn refuse(root: Value) -> Result<()> {
    let top = |key| root.get().get(key).map(|node| root.child(node));
    if let Some(tiles) = top("tiles") {
        // A symbol may be named like a key, but `border = "sink"` is far more likely the key.
        refuse_in(tiles, |name, value| name != "border" && value.read::<TileEntry>().is_ok())?;
        for details in tiles.get().as_table().into_iter().flat_map(|tiles| tiles.values()) {
            refuse_in(root.child(details), |name, _| TileKeys::KEYS.contains(&name))?;
        }
    }
    for family in
        top("lines").and_then(|lines| lines.get().as_array()).into_iter().flat_map(|lines| lines.iter())
    {
        refuse_in(root.child(family), |name, _| LineKeys::KEYS.contains(&name))?;
    }
    for table in ["variables", "let", "rules"].into_iter().filter_map(top) {
        refuse_in(table, |name, value| match (name, value.get().as_str()) {
            ("variant" | "board-file" | "weights-file" | "show" | "description", _) | (_, None) => false,
            ("goal", Some(text)) => !is_goal_expression(text),
            ("board" | "kind", Some(text)) => text.contains(char::is_alphabetic) && text.trim().contains(' '),
            _ => true,
        })?;
    }
    top("read").map_or(Ok(()), |read| refuse_in(read, |name, _| ReadKeys::KEYS.contains(&name)))
}

fn refuse_in(table: Value, is_own: impl Fn(&str, Value) -> bool) -> Result<()> {
    let DeValue::Table(entries) = table.get() else { return Ok(()) };
    for (key, node) in entries {
        let (name, content) = (key.get_ref().as_ref(), &table.file.content);
        if Keys::KEYS.contains(&name)
            && !is_own(name, table.child(node))
            // A key in quotes, or within a line, was meant for its table.
            && content.get(key.span()) == Some(name)
            && content[..key.span().start].trim_end_matches([' ', '\t']).ends_with('\n')
        {
            return Err(table
                .file
                .fault(
                    key.span(),
                    format!("`{name}` is a key of the whole file, but here it is inside a table"),
                )
                .cure("move it above the first `[header]`; if it is a symbol, put it in quotes"));
        }
    }
    Ok(())
}
