//! The readings that a doubtful file offers, as data.

use std::fmt::{self, Display};

/// One way to read a doubtful file, and how to state it.
///
/// ```
/// let files = std::collections::HashMap::from([("a.csv".into(), b"1,234;2\n3;4".to_vec())]);
/// let error = gridflow::Opener::new().loader(files).open("a.csv").unwrap_err();
/// let comma = &error.cures()[0];
/// assert_eq!((comma.key(), comma.value()), ("read", r#"{ decimal-mark = "," }"#));
/// assert_eq!(comma.flag(), Some("--decimal-mark ,"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cure {
    label: String,
    key: &'static str,
    value: String,
    flag: Option<String>,
}

impl Cure {
    /// What it takes the file to mean, such as ``the row `Total` is no part of the board``.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The top-level key of a problem file that states it, such as `read` or `tiles`.
    pub fn key(&self) -> &str {
        self.key
    }

    /// The value of that key, in TOML. If the file has the key already, a table's entries are merged with those that
    /// are there, and a list inside it, such as `ignore`, is appended. Any other value replaces the old one.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The flags that state the same, quoted for a shell. Only `read` and `tiles` have them.
    pub fn flag(&self) -> Option<&str> {
        self.flag.as_deref()
    }

    /// A value for a key that has no flag.
    pub(crate) fn rule(label: impl Display, key: &'static str, value: impl Display) -> Cure {
        Cure { label: label.to_string(), key, value: value.to_string(), flag: None }
    }

    /// Entries of `read`, each spelled as its flag takes it. Those of one list stand together.
    pub(crate) fn read(label: impl Display, entries: &[(&str, &str)]) -> Cure {
        let toml = |entries: &[(&str, &str)]| match entries[0] {
            (key @ ("ignore" | "keep"), _) => {
                format!(
                    "{key} = [{}]",
                    Vec::from_iter(entries.iter().map(|entry| quoted(entry.1))).join(", ")
                )
            }
            (key @ ("header" | "threshold"), value) | (key @ "row-labels", value @ ("true" | "false")) => {
                format!("{key} = {value}")
            }
            (key, value) => format!("{key} = {}", quoted(value)),
        };
        let flag = |&(key, value): &(&str, &str)| match key {
            "sheet" | "format" => flag(&format!("input-{key}"), value),
            _ => flag(key, value),
        };
        let keys = Vec::from_iter(entries.chunk_by(|a, b| a.0 == b.0).map(toml));
        let flags = Vec::from_iter(entries.iter().map(flag));
        Cure {
            flag: Some(flags.join(" ")),
            ..Cure::rule(label, "read", format!("{{ {} }}", keys.join(", ")))
        }
    }

    /// Symbols and their roles.
    pub(crate) fn tiles(label: impl Display, roles: &[(&str, &str)]) -> Cure {
        let entries = Vec::from_iter(
            roles.iter().map(|(symbol, role)| format!("{} = {}", quoted(symbol), quoted(role))),
        );
        let flags =
            Vec::from_iter(roles.iter().map(|(symbol, role)| flag("tile", &format!("{symbol}={role}"))));
        Cure {
            flag: Some(flags.join(" ")),
            ..Cure::rule(label, "tiles", format!("{{ {} }}", entries.join(", ")))
        }
    }
}

impl Display for Cure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Cure { label, key, value, flag } = self;
        match flag {
            Some(flag) => write!(out, "if {label}: `{flag}`, or `{key} = {value}`"),
            None => write!(out, "if {label}: `{key} = {value}`"),
        }
    }
}

/// Text as a TOML string. JSON's escapes are among TOML's.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

fn flag(name: &str, value: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "=,.-_/:+@".contains(character);
    let between = if value.starts_with('-') { '=' } else { ' ' };
    if !value.is_empty() && !value.starts_with('=') && value.chars().all(is_plain) {
        format!("--{name}{between}{value}")
    } else {
        format!("--{name}{between}'{}'", value.replace('\'', r"'\''"))
    }
}
