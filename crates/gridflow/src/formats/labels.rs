//! The names of a table's rows and columns, and the lines beside it that say something about each.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use gridflow_reduce::Number;
use unicode_normalization::UnicodeNormalization;

use super::form::ListForm;
use super::place::Place;
use crate::error::{Error, Result, excerpt, suggestion};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Rows,
    Columns,
}

impl Axis {
    /// What one of its lines is called.
    pub(crate) fn line(self) -> &'static str {
        match self {
            Axis::Rows => "row",
            Axis::Columns => "column",
        }
    }

    pub(crate) fn across(self) -> Axis {
        match self {
            Axis::Rows => Axis::Columns,
            Axis::Columns => Axis::Rows,
        }
    }
}

/// Unicode's NFKC, with one space for each run of blanks.
pub(crate) fn normalised(name: &str) -> Cow<'_, str> {
    let is_plain = name.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    if is_plain && !name.contains("  ") {
        return name.trim().into();
    }
    name.nfkc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// The form in which names match: normalised, and in lower case.
pub(crate) fn folded(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase()) {
        return name.into();
    }
    let name = normalised(name);
    if name.chars().any(char::is_uppercase) { name.to_lowercase().into() } else { name }
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    folded(a) == folded(b)
}

/// A label on one line, as it is shown.
pub(crate) fn tidied(label: &str) -> String {
    if label.contains(['\n', '\r', '\t']) {
        Vec::from_iter(label.split_whitespace()).join(" ")
    } else {
        label.to_owned()
    }
}

/// Names in order. Every look-up by name goes through here, so that all of them match alike.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    names: Vec<String>,
    /// Under several header rows, the part of each name from each. Otherwise empty.
    parts: Vec<Vec<String>>,
    index: OnceLock<HashMap<String, Matches>>,
}

#[derive(Clone, Debug, Default)]
struct Matches {
    whole: Vec<usize>,
    in_part: Vec<usize>,
}

impl Labels {
    pub(crate) fn new(names: Vec<String>) -> Labels {
        Labels { names, ..Labels::default() }
    }

    pub(super) fn with_parts(names: Vec<String>, parts: Vec<Vec<String>>) -> Labels {
        Labels { names, parts, ..Labels::default() }
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// A line's headings from the top down, if the table has several header rows.
    pub(crate) fn parts(&self, line: usize) -> &[String] {
        self.parts.get(line).map_or(&[], |parts| parts)
    }

    /// As [`Labels::find`], but a part of several labels stands for them all.
    pub(crate) fn find_all(&self, name: &str) -> Result<Vec<usize>> {
        let Some(Matches { in_part, .. }) = self.matches(name).filter(|found| found.whole.is_empty()) else {
            return self.find(name);
        };
        let mut lines = in_part.clone();
        lines.dedup();
        Ok(lines)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The positions that answer to a name: all that have it as their label, or else the one that has it as a part.
    pub(crate) fn positions(&self, name: &str) -> Vec<usize> {
        let Some(Matches { whole, in_part }) = self.matches(name) else { return Vec::new() };
        // Labels that differ only in their normalisation or case can still be told apart.
        let exact: Vec<usize> = whole.iter().copied().filter(|&line| self.names[line] == name).collect();
        if !exact.is_empty() {
            exact
        } else if whole.is_empty() && in_part.len() == 1 {
            in_part.clone()
        } else {
            whole.clone()
        }
    }

    /// As [`Labels::positions`], but none is an error, which the caller places.
    pub(crate) fn find(&self, name: &str) -> Result<Vec<usize>> {
        let positions = self.positions(name);
        if !positions.is_empty() {
            return Ok(positions);
        }
        Err(match self.matches(name) {
            Some(Matches { in_part, .. }) => {
                Error::new(format!("`{}` is part of {} labels", excerpt(name), in_part.len()))
                    .cure(format!("write a whole label, such as `{}`", excerpt(&self.names[in_part[0]])))
            }
            None => Error::new(format!("nothing here is named `{}`", excerpt(name)))
                .cure(suggestion(name, self.names.iter().map(String::as_str))),
        })
    }

    fn matches(&self, name: &str) -> Option<&Matches> {
        let index = self.index.get_or_init(|| {
            let mut index: HashMap<String, Matches> = HashMap::new();
            for (line, name) in self.names.iter().enumerate() {
                index.entry(folded(name).into_owned()).or_default().whole.push(line);
            }
            for (line, parts) in self.parts.iter().enumerate() {
                for part in parts.iter().filter(|part| !part.is_empty()) {
                    index.entry(folded(part).into_owned()).or_default().in_part.push(line);
                }
            }
            index
        });
        index.get(&*folded(name))
    }
}

/// A row or column that is no part of the board, but has a cell for each of the board's columns or rows.
#[derive(Clone, Debug)]
pub(crate) struct SideLine {
    /// As the rule spells it. The last header row but one is the side line `header`.
    pub(crate) name: String,
    pub(crate) cells: Vec<SideCell>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SideCell {
    pub(crate) text: String,
    /// Its value with the table's decimal mark, if it is a number.
    pub(crate) number: Option<Number>,
    pub(crate) place: Place,
}

/// What a table says about its rows, or about its columns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Margin {
    pub(crate) labels: Labels,
    pub(crate) sides: Vec<SideLine>,
}

/// The margins of the rows and of the columns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Margins {
    pub(crate) rows: Margin,
    pub(crate) columns: Margin,
    /// If the table was a list.
    pub(crate) list: Option<ListForm>,
}

impl Margins {
    pub(crate) fn of(&self, axis: Axis) -> &Margin {
        match axis {
            Axis::Rows => &self.rows,
            Axis::Columns => &self.columns,
        }
    }

    pub(crate) fn of_mut(&mut self, axis: Axis) -> &mut Margin {
        match axis {
            Axis::Rows => &mut self.rows,
            Axis::Columns => &mut self.columns,
        }
    }

    /// The cells, one for each line of `axis`, of a side line that the reader was asked for.
    /// The caller places the error at the rule that names it.
    pub(crate) fn side(&self, axis: Axis, name: &str) -> Result<&[SideCell]> {
        if let Some(side) = self.of(axis).sides.iter().find(|side| same_name(&side.name, name)) {
            return Ok(&side.cells);
        }
        let (wanted, labels) = (axis.across().line(), &self.of(axis.across()).labels);
        let missing = Error::new(format!("the table has no {wanted} named `{}`", excerpt(name)));
        let is_crosswise = !self.of(axis).labels.positions(name).is_empty()
            || self.of(axis.across()).sides.iter().any(|side| same_name(&side.name, name));
        Err(if is_crosswise {
            missing.cure(format!("that is a {0}; a value for each {0} stands in a {wanted}", axis.line()))
        } else if name == "header" && axis == Axis::Columns {
            missing.cure("if the table has two header rows, say so with `read = { header = 2 }`")
        } else if labels.is_empty() {
            missing.cure(format!("read the board from a table whose {wanted}s have labels"))
        } else {
            match labels.find(name) {
                Err(unknown) => missing.cure(unknown.help().unwrap_or_default()),
                Ok(_) => missing.cure("in this layout, only a column of the file can be a side line"),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_in_any_normalisation_and_by_a_unique_part() {
        let parts = [["Mon", "early"], ["Mon", "late"], ["Mié", "early"]];
        let names = parts.map(|parts| parts.join(" ")).into();
        let labels = Labels::with_parts(names, parts.map(|parts| parts.map(String::from).into()).into());
        for (name, positions) in [
            ("Mon late", &[1][..]),
            ("Mon\u{a0} late", &[1]),
            ("late", &[1]),
            ("Mie\u{301}", &[2]),
            ("early", &[]),
            ("mon LATE", &[1]),
        ] {
            assert_eq!(labels.positions(name), positions, "{name}");
        }
        assert!(labels.find("early").unwrap_err().message().contains("part of 2 labels"));
    }
}
