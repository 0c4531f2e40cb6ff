//! Groups of rows and of columns, and the values that go by them.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use toml::de::DeValue;

use super::per_line::{FromCell, PerLine, Subjects};
use super::value::{At, FromToml, Value};
use crate::context::Context;
use crate::error::{Error, Result, excerpt};
use crate::formats::labels::{Axis, Labels, Margins, folded, same_name};

/// `"each"`, `"all"` or a side line of the sheet; the size of groups in turn; one group; or several with names.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub(super) enum Grouping {
    Word(String),
    Size(#[schemars(range(min = 1))] u64),
    One(Vec<At<Member>>),
    Named(BTreeMap<String, At<Vec<At<Member>>>>),
}

/// A row or column, by its label or by its number from 1.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub(super) enum Member {
    Label(String),
    Number(#[schemars(range(min = 1))] u64),
}

impl FromToml for Grouping {
    fn from_toml(value: Value) -> Result<Self> {
        match value.get() {
            DeValue::String(_) => value.read().map(Grouping::Word),
            DeValue::Array(_) => value.read().map(Grouping::One),
            DeValue::Table(_) => value.read().map(Grouping::Named),
            _ => match value.read() {
                Ok(size @ 1..) => Ok(Grouping::Size(size)),
                _ => Err(value.expected("`\"each\"`, `\"all\"`, a size from 1, or a list of lines")),
            },
        }
    }
}

impl FromToml for Member {
    fn from_toml(value: Value) -> Result<Self> {
        match (value.get(), value.read()) {
            (DeValue::String(_), _) => value.read().map(Member::Label),
            (_, Ok(number)) => Ok(Member::Number(number)),
            (DeValue::Array(_), _) => Err(value
                .fault("a list is one group, so it cannot hold lists")
                .cure("give several groups names, as in `{ early = [1, 3], late = [2, 4] }`")),
            _ => Err(value.expected("a label in quotes, or a number from 1")),
        }
    }
}

impl Grouping {
    fn is_word(&self, word: &str) -> bool {
        matches!(self, Grouping::Word(own) if own.trim().eq_ignore_ascii_case(word))
    }

    pub(super) fn is_each(&self) -> bool {
        self.is_word("each") || matches!(self, Grouping::Size(1))
    }

    pub(super) fn side_name(&self) -> Option<&str> {
        match self {
            Grouping::Word(name) if !self.is_each() && !self.is_word("all") => Some(name),
            _ => None,
        }
    }
}

/// The groups along one axis.
pub(super) struct Groups {
    axis: Axis,
    /// The group of each line.
    pub(super) of_line: Vec<Option<u32>>,
    count: usize,
    /// What a table of values calls the groups. Empty if they have no names.
    pub(super) labels: Labels,
    is_each: bool,
    /// Whether they follow each other on the board, so that a list can give a value for each.
    is_ordered: bool,
}

impl Groups {
    /// The groups of so many lines. Without a grouping they are all one.
    pub(super) fn new(
        grouping: Option<&At<Grouping>>,
        axis: Axis,
        lines: usize,
        margins: &Margins,
        context: &Context,
    ) -> Result<Groups> {
        let in_turn = |size: usize| Groups {
            axis,
            of_line: (0..lines).map(|line| Some((line / size) as u32)).collect(),
            count: lines.div_ceil(size),
            labels: Labels::default(),
            is_each: false,
            is_ordered: true,
        };
        let Some(grouping) = grouping.filter(|grouping| !grouping.is_word("all")) else {
            return Ok(in_turn(lines));
        };
        let line_labels = &margins.of(axis).labels;
        let mut groups = Groups { of_line: vec![None; lines], count: 0, is_ordered: false, ..in_turn(lines) };
        match &grouping.value {
            _ if grouping.is_each() => {
                return Ok(Groups { labels: line_labels.clone(), is_each: true, ..in_turn(1) });
            }
            Grouping::Size(size) => return Ok(in_turn((*size).min(lines as u64) as usize)),
            Grouping::Word(name) => {
                groups.add_by_side(name, margins, context).map_err(|error| grouping.locate(error))?
            }
            Grouping::One(members) => {
                groups.add(members, line_labels, context).map_err(|error| grouping.locate(error))?;
            }
            Grouping::Named(table) => {
                groups.labels = Labels::new(table.keys().cloned().collect());
                for members in table.values() {
                    groups.add(members, line_labels, context).map_err(|error| members.locate(error))?;
                }
            }
        }
        if groups.count == 0 {
            let line = axis.line();
            return Err(grouping
                .fault(format!("no {line} is in a group"))
                .cure(format!("put a {line} in one")));
        }
        Ok(groups)
    }

    /// A line with an empty cell is in no group.
    fn add_by_side(&mut self, name: &str, margins: &Margins, context: &Context) -> Result<()> {
        let cells = margins.side(self.axis, name).map_err(|error| {
            if name == "header" || !margins.of(self.axis.across()).labels.is_empty() {
                return error;
            }
            Error::new(format!("`{}` is no way to group {}s", excerpt(name), self.axis.line()))
                .cure("write `\"each\"`, `\"all\"`, a size, a list in brackets, or the name of a side line of a table")
        })?;
        let is_header = self.axis == Axis::Columns && same_name(name, "header");
        let (mut names, mut known) = (Vec::new(), HashMap::new());
        for (group, cell) in self.of_line.iter_mut().zip(cells).filter(|(_, cell)| !cell.text.is_empty()) {
            // An upper heading that comes back, as a day does in the next week, starts a new group.
            if is_header && names.last().is_some_and(|last: &String| !same_name(last, &cell.text)) {
                if known.contains_key(&folded(&cell.text)) {
                    context.revise();
                }
                known.remove(&folded(&cell.text));
            }
            *group = Some(*known.entry(folded(&cell.text)).or_insert_with(|| {
                names.push(cell.text.clone());
                names.len() as u32 - 1
            }));
        }
        self.count = names.len();
        self.labels = Labels::new(names);
        Ok(())
    }

    fn add(&mut self, members: &[At<Member>], line_labels: &Labels, context: &Context) -> Result<()> {
        let word = self.axis.line();
        if members.is_empty() {
            return Err(Error::new("this group is empty").cure(format!("list its {word}s, or remove it")));
        }
        for member in members {
            for line in self.lines_of(member, line_labels, context)? {
                let Some(earlier) = self.of_line[line].replace(self.count as u32) else { continue };
                let name = match line_labels.names().get(line) {
                    Some(label) => format!("`{}`", excerpt(label)),
                    None => format!("{word} {}", line + 1),
                };
                return Err(match self.labels.names().get(earlier as usize..=self.count) {
                    Some([first, .., second]) => member
                        .fault(format!("{name} is in both `{}` and `{}`", excerpt(first), excerpt(second)))
                        .cure("groups may not overlap; write a family of lines for each of the two"),
                    _ => member.fault(format!("{name} is listed twice")).cure("list it once"),
                });
            }
        }
        self.count += 1;
        Ok(())
    }

    fn lines_of(&self, member: &At<Member>, line_labels: &Labels, context: &Context) -> Result<Vec<usize>> {
        let (word, lines) = (self.axis.line(), self.of_line.len());
        let number = match &member.value {
            Member::Label(label) if line_labels.is_empty() => {
                return Err(member
                    .fault(format!("the {word}s have no labels, so none is named `{}`", excerpt(label)))
                    .cure(format!("write a number from 1 to {lines}, without quotes")));
            }
            Member::Label(label) => return line_labels.find_all(label).map_err(|error| member.locate(error)),
            Member::Number(number) => *number,
        };
        let namesakes = line_labels.positions(&number.to_string());
        let in_quotes = format!("for the {word} with that label, write `\"{number}\"`");
        if !(1..=lines as u64).contains(&number) {
            let cure =
                if namesakes.is_empty() { format!("write a number from 1 to {lines}") } else { in_quotes };
            return Err(member.fault(format!("there is no {word} {number}")).cure(cure));
        }
        let line = number as usize - 1;
        if namesakes.iter().any(|&namesake| namesake != line) {
            let cause = format!("{number} counts {word}s from 1, but another {word} has it as its label");
            context.warn(member.fault(cause).cure(in_quotes));
        }
        Ok(vec![line])
    }

    /// How well a value fits these groups: 0 not at all, and the more of a table's names the better.
    fn fit<T>(&self, given: &PerLine<T>, margins: &Margins) -> usize {
        match given {
            PerLine::Same(_) => 0,
            PerLine::Listed(list) => usize::from(self.is_ordered && list.len() == self.count),
            PerLine::Keyed(table) => {
                table.keys().filter(|name| !self.labels.positions(name).is_empty()).count()
            }
            PerLine::Side(name) => usize::from(self.is_each && margins.side(self.axis, name).is_ok()),
        }
    }
}

/// One value for all blocks, or one for each in reading order. It may go by the rows' groups or by the columns'.
pub(super) fn block_values<T: FromCell, U: Clone>(
    given: &At<PerLine<T>>,
    [rows, columns]: &[Groups; 2],
    margins: &Margins,
    default: U,
    read: impl Fn(&T) -> Result<U>,
) -> Result<Vec<U>> {
    let by = match (&given.value, rows.fit(given, margins), columns.fit(given, margins)) {
        (PerLine::Same(number), ..) => return Ok(vec![read(number)?]),
        (PerLine::Listed(list), ..) if list.len() == 1 && rows.count * columns.count == 1 => rows,
        (_, 1.., 1..) => {
            return Err(given
                .fault("these values could go by the rows or by the columns")
                .cure("use a table whose names are those of only one of the two"));
        }
        (_, 1.., 0) => rows,
        (_, 0, 1..) => columns,
        (PerLine::Listed(list), ..) => {
            let cause = format!(
                "a list of {} numbers fits neither the {} groups of rows nor the {} of columns",
                list.len(),
                rows.count,
                columns.count
            );
            return Err(given
                .fault(cause)
                .cure("give one for each; groups with names take a table, such as `{ early = 2 }`"));
        }
        // What follows fits neither, and only picks the groups that the error will speak of.
        (PerLine::Keyed(_), ..) if rows.labels.is_empty() || (rows.is_each && !columns.labels.is_empty()) => {
            columns
        }
        (PerLine::Side(_), ..) if !rows.is_each => columns,
        _ => rows,
    };
    let takes_lines = by.is_each || matches!(given.value, PerLine::Listed(_));
    let subjects =
        Subjects { lines: takes_lines.then_some((by.axis, by.count)), labels: &by.labels, margins };
    let values = given.values(subjects, default, read)?;
    let mut blocks = Vec::new();
    blocks.try_reserve_exact(rows.count * columns.count)?;
    for row in 0..rows.count {
        for column in 0..columns.count {
            blocks.push(values[if by.axis == Axis::Rows { row } else { column }].clone());
        }
    }
    Ok(blocks)
}

/// What a message calls the block at a position in such a list.
pub(super) fn block_name([rows, columns]: &[Groups; 2], block: usize) -> Option<String> {
    let names =
        [rows.labels.names().get(block / columns.count), columns.labels.names().get(block % columns.count)];
    let names: Vec<&str> = names.into_iter().flatten().map(String::as_str).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
