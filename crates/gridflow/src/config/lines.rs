//! One entry of `lines`, as a family of segments with its quotas and costs.

use std::collections::HashMap;

use gridflow_reduce::grid_model::{Board, Family, Role, Step};
use gridflow_reduce::{Goal, Lines, Rule, Rules};

use super::Config;
use super::groups::{self, Grouping, Groups};
use super::keys::{LineEntry, LineKeys, Picture};
use super::per_line::{FromCell, PerLine, Subjects, axis_of};
use super::value::{At, in_units};
use crate::context::Context;
use crate::error::{Result, excerpt};
use crate::formats::drawing;
use crate::formats::labels::{Axis, Labels, Margins};
use crate::render::counted;

/// What a family is laid on. The rules have their kind, their labels and their decimal places.
pub(super) struct Ground<'a> {
    pub(super) board: &'a Board,
    pub(super) rules: &'a Rules,
    pub(super) margins: &'a Margins,
    pub(super) context: &'a Context,
    pub(super) has_whole_lines: bool,
}

/// What the values of a family go by.
enum Members {
    Lines(Axis),
    /// Regions by their symbols, or slanted lines, which have no names.
    Named(Labels),
    Blocks(Box<[Groups; 2]>),
}

impl LineKeys {
    /// The lines that it takes in turn.
    pub(super) fn ordered_axes(&self) -> impl Iterator<Item = Axis> {
        let along =
            self.along.as_ref().filter(|_| self.window.is_some()).and_then(|along| axis_of(along.step()));
        let in_turn =
            |grouping: &Option<At<Grouping>>| matches!(grouping.as_deref(), Some(Grouping::Size(2..)));
        let grouped =
            [in_turn(&self.rows).then_some(Axis::Rows), in_turn(&self.columns).then_some(Axis::Columns)];
        grouped.into_iter().flatten().chain(along.map(Axis::across))
    }

    /// The side lines that it names, each with the lines that it may have a cell for.
    pub(super) fn side_names(&self) -> Vec<(Axis, String)> {
        let mut names = Vec::new();
        let mut axes = Vec::from_iter(self.along.as_ref().and_then(|along| axis_of(along.step())));
        for (axis, grouping) in [(Axis::Rows, &self.rows), (Axis::Columns, &self.columns)] {
            let Some(grouping) = grouping else { continue };
            names.extend(grouping.side_name().map(|name| (axis, name.to_owned())));
            if grouping.is_each() {
                axes.push(axis);
            }
        }
        let of_values = [
            self.min.as_ref().and_then(|min| min.side_name()),
            self.max.as_ref().and_then(|max| max.side_name()),
            self.cost.as_ref().and_then(|cost| cost.side_name()),
        ];
        for name in of_values.into_iter().flatten() {
            names.extend(axes.iter().map(|&axis| (axis, name.to_owned())));
        }
        names
    }
}

impl Config {
    /// What messages call a rule of `place`: an entry of `lines` goes by its own text.
    pub(crate) fn name_of(&self, rule: Rule) -> String {
        const LONGEST: usize = 100;
        let family = match rule {
            Rule::Lines(family) => family,
            Rule::Moves => return "moves".into(),
            _ => return "cells".into(),
        };
        let Some(entry) = self.keys.lines.as_ref().and_then(|entries| entries.get(family)) else {
            return (if family == 0 { "rows" } else { "columns" }).into();
        };
        let text = entry.file.content[entry.span.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(LONGEST) {
            // The span of an entry under a header is only that header.
            _ if text.starts_with('[') && matches!(entry.value, LineEntry::Details(_)) => {
                format!("entry {} of `lines`", family + 1)
            }
            Some((end, _)) => format!("{}… (entry {} of `lines`)", &text[..end], family + 1),
            None => text,
        }
    }
}

impl Ground<'_> {
    pub(super) fn along(&self, step: Step, through_walls: Option<bool>) -> Family {
        if !through_walls.unwrap_or(self.has_whole_lines) {
            return Family::along(step);
        }
        if self.has_whole_lines && self.board.count(Role::Wall) > 0 {
            self.context.revise();
        }
        Family::through_walls(step)
    }

    /// Lines with the default quotas and cost, named by the board's labels.
    pub(super) fn plain(&self, family: Family) -> Result<Lines> {
        let mut lines = Lines::new(family);
        let has_costs = self.rules.kind.uses("cost");
        lines.cost = vec![if has_costs { in_units(1.into(), self.rules.decimals)? } else { 0 }];
        if let Some(axis) = lines.family.step().and_then(axis_of) {
            lines.names = self.margins.of(axis).labels.names().to_vec();
        }
        Ok(lines)
    }

    pub(super) fn lines(&self, entry: &At<LineEntry>) -> Result<Lines> {
        let keys: &LineKeys = match &entry.value {
            LineEntry::Direction(direction) => return self.plain(self.along(direction.step(), None)),
            LineEntry::Details(details) => details,
        };
        let (mut lines, members) = self.family(entry, keys)?;
        let kind = self.rules.kind;
        if let Some(min) = keys.min.as_ref().filter(|_| kind.uses("min")) {
            lines.min = self.values(min, &members, 0, |&min| Ok(min))?;
        }
        if let Some(max) = keys.max.as_ref().filter(|_| kind.uses("max")) {
            lines.max = self.values(max, &members, Some(1), |max| Ok(max.limit()))?;
        } else if let (Some(min), Members::Blocks(_), true) = (&keys.min, &members, kind.uses("max")) {
            return Err(min
                .fault("a family of groups that has a `min` must state its `max`")
                .cure("add `max = \"any\"` for no limit, or a number"));
        }
        if let Some(cost) = keys.cost.as_ref().filter(|_| kind.uses("cost")) {
            lines.cost =
                self.values(cost, &members, lines.cost[0], |cost| in_units(cost.0, self.rules.decimals))?;
        }
        if let Some(window) = keys.window.as_ref().filter(|_| kind.uses("window")) {
            if keys.along.is_none() || **window == 0 {
                return Err(window
                    .fault("a window is one or more cells in a row, along a direction")
                    .cure("write, for example, `{ along = \"row\", window = 3, max = 2 }`"));
            }
            if let Some(min) = &keys.min {
                return Err(min
                    .fault("a window takes no `min`")
                    .cure("for a `min` on whole lines, add a family without `window`"));
            }
            lines.window = Some(u32::try_from(**window).unwrap_or(u32::MAX));
        }
        if let Some(even) = keys.even.as_ref().filter(|even| even.value && kind.uses("even")) {
            lines.even = true;
            if !self.rules.goals.contains(&Goal::Even) {
                let cure = "add it to the goals, as in `goal = [\"most\", \"even\", \"heaviest\"]`";
                self.context
                    .warn(even.fault("`even = true` does nothing without the goal `even`").cure(cure));
            }
        }

        // `reduce` refuses this too, but cannot say whose quotas they are, or that `max` was left at its default.
        let count = lines.min.len().max(lines.max.len());
        for (position, (&min, &max)) in
            lines.min.iter().cycle().zip(lines.max.iter().cycle()).take(count).enumerate()
        {
            let Some(max) = max.filter(|&max| min > max) else { continue };
            let name = match &members {
                _ if count == 1 => None,
                Members::Blocks(groups) => groups::block_name(groups, position),
                Members::Lines(_) | Members::Named(_) => lines.names.get(position).cloned(),
            };
            let whose = name.map(|name| format!("for `{}`, ", excerpt(&name))).unwrap_or_default();
            return Err(entry
                .fault(format!("{whose}`min` is {min}, which is above `max`, {max}"))
                .cure("raise `max`, whose default is 1, or write `max = \"any\"`"));
        }
        Ok(lines)
    }

    fn family(&self, entry: &At<LineEntry>, keys: &LineKeys) -> Result<(Lines, Members)> {
        let has_groups = keys.rows.is_some() || keys.columns.is_some();
        match (&keys.along, &keys.regions, has_groups) {
            (Some(along), None, false) => {
                let step: Step = along.step();
                let family = self.along(step, keys.through_walls.as_deref().copied());
                Ok((self.plain(family)?, axis_of(step).map_or(Members::Named(Labels::default()), Members::Lines)))
            }
            (None, Some(picture), false) => {
                let (numbers, names) = regions(picture, self.board)?;
                let mut lines = self.plain(Family::regions(numbers))?;
                lines.names = names.clone();
                Ok((lines, Members::Named(Labels::new(names))))
            }
            (None, None, true) => {
                if let Some(through_walls) = keys.through_walls.as_ref().filter(|passes| !passes.value) {
                    return Err(through_walls.fault("walls never part a group").cure("remove `through-walls`, or use `along`"));
                }
                let groups = |key: &Option<_>, axis| Groups::new(key.as_ref(), axis, self.count(axis), self.margins, self.context);
                let both = [groups(&keys.rows, Axis::Rows)?, groups(&keys.columns, Axis::Columns)?];
                let mut lines = self.plain(Family::groups(both[0].of_line.clone(), both[1].of_line.clone()))?;
                lines.group_names = both.each_ref().map(|groups| groups.labels.names().to_vec());
                Ok((lines, Members::Blocks(Box::new(both))))
            }
            _ => Err(entry
                .fault("a family of lines needs just one of these: `along` or `regions`, or `rows` and `columns`")
                .cure("write, for example, `{ along = \"row\", max = 2 }` or `{ rows = \"each\", columns = 3 }`")),
        }
    }

    fn count(&self, axis: Axis) -> usize {
        (if axis == Axis::Rows { self.board.rows() } else { self.board.columns() }) as usize
    }

    fn values<T: FromCell, U: Clone>(
        &self,
        given: &At<PerLine<T>>,
        members: &Members,
        default: U,
        read: impl Fn(&T) -> Result<U>,
    ) -> Result<Vec<U>> {
        let margins = self.margins;
        let subjects = match members {
            Members::Blocks(groups) => return groups::block_values(given, groups, margins, default, read),
            Members::Lines(axis) => Subjects {
                lines: Some((*axis, self.count(*axis))),
                labels: &margins.of(*axis).labels,
                margins,
            },
            Members::Named(labels) => Subjects { lines: None, labels, margins },
        };
        given.values(subjects, default, read)
    }
}

/// The number of each cell's region, and the regions' symbols.
fn regions(picture: &At<Picture>, board: &Board) -> Result<(Vec<u32>, Vec<String>)> {
    let (mut numbers, mut names, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    let rows = picture.rows();
    for (number, row) in (1..).zip(&rows) {
        let before = numbers.len();
        for (_, symbol) in drawing::cells(row.text) {
            numbers.push(*known.entry(symbol.trim_end_matches('\u{fe0f}')).or_insert_with(|| {
                names.push(symbol.to_owned());
                names.len() as u32 - 1
            }));
        }
        if numbers.len() - before != board.columns() as usize {
            let cause = format!(
                "row {number} of the regions has {}, but the board's rows have {}",
                counted((numbers.len() - before) as u64, "cell"),
                board.columns()
            );
            return Err(picture
                .file
                .fault(row.span.clone(), cause)
                .cure("draw one symbol for every cell, walls too"));
        }
    }
    if rows.len() != board.rows() as usize {
        return Err(picture
            .fault(format!("the regions have {} rows, but the board has {}", rows.len(), board.rows()))
            .cure("draw one symbol for every cell, walls too"));
    }
    Ok((numbers, names))
}
