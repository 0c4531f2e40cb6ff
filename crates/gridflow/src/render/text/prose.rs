//! Lists of names as lines of text.

use unicode_width::UnicodeWidthStr;

use crate::error::printable;

/// Lines break between names, before this column.
const WIDTH: usize = 100;

/// The most names in a list that is only a sample.
const SAMPLE: usize = 12;

/// The lead and all the names, with later lines indented. Names that have commas are parted by semicolons.
pub(crate) fn list(text: &mut String, lead: &str, indent: usize, names: &[String]) {
    let separator = if names.iter().any(|name| name.contains(',')) { ';' } else { ',' };
    let lead = printable(lead);
    let mut column = lead.width();
    text.push_str(&lead);
    for (position, name) in names.iter().enumerate() {
        let name = printable(name);
        if position > 0 {
            text.push(separator);
            column += 1;
            if column + name.width() + 2 > WIDTH {
                text.push('\n');
                column = indent.clamp(1, WIDTH / 2) - 1;
                text.push_str(&" ".repeat(column));
            }
        }
        text.push(' ');
        text.push_str(&name);
        column += 1 + name.width();
    }
    text.push('\n');
}

/// The first few names and the number of the rest. Without any, it writes nothing.
pub(super) fn sample(text: &mut String, lead: &str, names: impl ExactSizeIterator<Item = String>) {
    let count = names.len();
    let mut names: Vec<String> = names.take(SAMPLE).collect();
    if count > SAMPLE {
        names.push(format!("and {} more", count - SAMPLE));
    }
    if count > 0 {
        list(text, lead, 2, &names);
    }
}
