//! Keys of the whole file that were written below a `[header]`, where TOML gives them to that table.

use toml::de::DeValue;

use super::keys::Keys;
use super::read::ReadKeys;
use super::value::Value;
use crate::error::Result;

pub(super) fn refuse(root: Value) -> Result<()> {
    let [tiles, lines, read] = ["tiles", "lines", "read"].map(|key| root.get().get(key));
    let details =
        tiles.and_then(|tiles| tiles.get_ref().as_table()).into_iter().flat_map(|tiles| tiles.values());
    let families =
        lines.and_then(|lines| lines.get_ref().as_array()).into_iter().flat_map(|lines| lines.iter());
    let tables = tiles.into_iter().chain(details).chain(families).map(|table| (table, &[][..]));
    for (table, own_keys) in tables.chain(read.map(|table| (table, ReadKeys::KEYS))) {
        let DeValue::Table(table) = table.get_ref() else { continue };
        for key in table.keys() {
            let (name, content) = (key.get_ref().as_ref(), &root.file.content);
            if Keys::KEYS.contains(&name)
                && !own_keys.contains(&name)
                // A key in quotes, or within a line, was meant for its table.
                && content.get(key.span()) == Some(name)
                && content[..key.span().start].trim_end_matches([' ', '\t']).ends_with('\n')
            {
                return Err(root
                    .file
                    .fault(
                        key.span(),
                        format!("`{name}` is a key of the whole file, but here it is inside a table"),
                    )
                    .cure("move it above the first `[header]`; if it is a symbol, put it in quotes"));
            }
        }
    }
    Ok(())
}
