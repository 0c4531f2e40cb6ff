//! Values as a message writes them.

use crate::value::{Axis, Value};

/// The labels of the rows and of the columns, if there are any.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Words<'a>(pub(crate) Option<&'a [Vec<String>; 2]>);

const LONGEST: usize = 60;

impl<'a> Words<'a> {
    pub(crate) fn label(self, number: i64, axis: Axis) -> Option<&'a str> {
        let labels = match axis {
            Axis::None => return None,
            Axis::Row => &self.0?[0],
            Axis::Column => &self.0?[1],
        };
        labels.get(usize::try_from(number).ok()?).map(String::as_str)
    }

    /// As it would be written, and cut short if it is long.
    pub(crate) fn write(self, value: &Value) -> String {
        let mut text = String::new();
        self.append(value, &mut text);
        shortened(&text)
    }

    fn append(self, value: &Value, text: &mut String) {
        match value {
            &Value::Whole(number, axis) if let Some(label) = self.label(number, axis) => {
                *text += &quoted(label)
            }
            Value::Whole(..) | Value::Decimal(..) | Value::Wide(_) => {
                *text += &value.as_number().unwrap_or_default().to_string()
            }
            Value::Infinity(sign) => *text += if *sign < 0 { "-inf" } else { "inf" },
            Value::Text(_, own) => *text += &quoted(own),
            Value::Variable(_) | Value::Formula(_) => *text += "a variable",
            Value::Pair(..) | Value::Range { .. } | Value::List(_) => {
                self.join(['(', ')'], value.items().map(|item| (None, item)), text);
            }
            Value::Table(_, table) => {
                let fields = table.values.iter().enumerate();
                self.join(
                    ['{', '}'],
                    fields.map(|(field, value)| (Some(table.keys.key(field)), value.clone())),
                    text,
                );
            }
        }
    }

    fn join(
        self,
        brackets: [char; 2],
        items: impl Iterator<Item = (Option<Value>, Value)>,
        text: &mut String,
    ) {
        text.push(brackets[0]);
        for (position, (key, item)) in items.enumerate() {
            if text.len() > 4 * LONGEST {
                break;
            }
            *text += if position == 0 { "" } else { ", " };
            if let Some(key) = key {
                *text += &key.as_text().map_or_else(|| self.write(&key), shortened);
                *text += " = ";
            }
            self.append(&item, text);
        }
        text.push(brackets[1]);
    }

    /// What kind of thing it is, and which.
    pub(crate) fn describe(self, value: &Value) -> String {
        match value {
            Value::Text(_, text) if text.is_empty() => "a blank".to_owned(),
            Value::Text(..) => format!("the text {}", self.write(value)),
            Value::Variable(_) | Value::Formula(_) => "something that depends on a variable".to_owned(),
            Value::List(_) if value.has_variables() => "a list of variables".to_owned(),
            Value::Table(..) if value.has_variables() => "a whole family".to_owned(),
            Value::Pair(..) | Value::Range { .. } | Value::List(_) => {
                format!("the list {}", self.write(value))
            }
            Value::Table(..) => format!("the table {}", self.write(value)),
            _ => format!("the number {}", self.write(value)),
        }
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", shortened(text))
}

pub(crate) fn shortened(text: &str) -> String {
    let mut short: String = text.chars().take(LONGEST).collect();
    if short.len() < text.len() {
        short.push('…');
    }
    short
}
