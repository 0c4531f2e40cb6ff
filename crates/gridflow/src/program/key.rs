//! Keys in words, in JSON and on the board.

use std::borrow::Cow;
use std::fmt::Write as _;

use gridflow_reduce::grid_model::Cell;

use super::statement::{Key, Member};

/// The labels of the board's rows and those of its columns. Either list may be empty.
pub(crate) type Labels<'a> = [&'a [String]; 2];

impl<'a> Key<'a> {
    /// The key of what has no loop.
    pub(crate) const NONE: Key<'static> = Key::Tuple(Vec::new());

    /// What stands between the brackets of `x[…]`.
    pub fn parts(&self) -> &[Key<'a>] {
        if let Key::Tuple(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// Calls `visit` with each number and text, however deep. The nesting is that of an expression, so it is limited.
    pub(crate) fn each_leaf<'k>(&'k self, visit: &mut impl FnMut(&'k Key<'a>)) {
        let Key::Tuple(parts) = self else { return visit(self) };
        for part in parts {
            part.each_leaf(visit);
        }
    }

    pub(crate) fn is_cell(&self) -> bool {
        matches!(self.parts(), [Key::Row(_), Key::Column(_)])
    }

    /// The cells that it holds, and its other leaves.
    pub(crate) fn split(&self) -> (Vec<Cell>, Vec<&Key<'a>>) {
        let (mut cells, mut rest) = (Vec::new(), Vec::new());
        let mut open_row = None;
        self.each_leaf(&mut |leaf| {
            if let (Some(row), &Key::Column(column)) = (open_row.take(), leaf) {
                rest.pop();
                return cells.push(Cell { row, column });
            }
            if let Key::Row(row) = *leaf {
                open_row = Some(row);
            }
            rest.push(leaf);
        });
        (cells, rest)
    }

    /// The text of a leaf that is no number.
    fn text<'k>(&'k self, [rows, columns]: Labels<'k>) -> Option<&'k str> {
        match self {
            Key::Text(text) => Some(text),
            Key::Row(row) => rows.get(*row as usize).map(String::as_str),
            Key::Column(column) => columns.get(*column as usize).map(String::as_str),
            Key::Number(_) | Key::Tuple(_) => None,
        }
    }

    /// `Ada`, `3` or `(Ada, Mon)`.
    pub(crate) fn word<'k>(&'k self, labels: Labels<'k>) -> Cow<'k, str> {
        match self {
            _ if let Some(text) = self.text(labels) => text.into(),
            Key::Text(text) => Cow::Borrowed(text),
            Key::Number(number) => number.to_string().into(),
            Key::Row(line) | Key::Column(line) => line.to_string().into(),
            Key::Tuple(parts) => format!("({})", words(parts, labels)).into(),
        }
    }

    pub(crate) fn write_json(&self, out: &mut String, labels: Labels) {
        match (self, self.text(labels)) {
            (_, Some(text)) => write_string(out, text),
            (Key::Tuple(parts), _) => {
                out.push('[');
                for (position, part) in parts.iter().enumerate() {
                    out.push_str(if position > 0 { "," } else { "" });
                    part.write_json(out, labels);
                }
                out.push(']');
            }
            _ => out.push_str(&self.word(labels)),
        }
    }
}

/// `Ada, Mon`.
pub(crate) fn words(parts: &[Key], labels: Labels) -> String {
    parts.iter().map(|part| part.word(labels)).collect::<Vec<_>>().join(", ")
}

/// `works[Ada, Mon]`, or whichever of the name and the key there is.
pub(crate) fn indexed(name: &str, key: &Key, labels: Labels) -> String {
    match key.parts() {
        [] => name.to_owned(),
        parts if name.is_empty() => words(parts, labels),
        parts => format!("{name}[{}]", words(parts, labels)),
    }
}

impl Member<'_> {
    pub(crate) fn words(&self, labels: Labels) -> String {
        match &self.key {
            // An entry of `lines` goes by its own text.
            Key::Text(segment) if self.rule.starts_with(['{', '[', '"', '\'']) => {
                format!("{segment} in {}", self.rule)
            }
            key => indexed(&self.rule, key, labels),
        }
    }
}

pub(crate) fn write_string(out: &mut String, text: &str) {
    if text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
        out.extend(["\"", text, "\""]);
    } else {
        _ = write!(out, "{}", serde_json::Value::from(text));
    }
}
