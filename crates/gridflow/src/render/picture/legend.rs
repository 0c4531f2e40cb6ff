//! What a legend calls each family of lines. No two families of a problem get the same words.

use gridflow_reduce::grid_model::{Family, Step};
use gridflow_reduce::{Lines, Problem};

use crate::error::excerpt;
use crate::formats::labels::Axis;
use crate::render::loads::{group_sizes, labels};

/// The most names that stand for a family.
const NAMED: usize = 3;

/// The words of a family, with its number from 1 if another has the same.
fn own(problem: &Problem, family: usize, words: impl Fn(&Lines) -> String) -> String {
    let families = &problem.rules().lines;
    let own = words(&families[family]);
    if families.iter().filter(|lines| words(lines) == own).count() > 1 {
        return format!("{own} (family {})", family + 1);
    }
    own
}

/// For one of a cover's segments.
pub(super) fn chosen_segment(problem: &Problem, family: usize) -> String {
    own(problem, family, |lines| match lines.family.step() {
        Some(Step::ROW) => "a chosen segment of a row".into(),
        Some(Step::COLUMN) => "a chosen segment of a column".into(),
        Some(Step::DIAGONAL) => "a chosen segment of a diagonal".into(),
        Some(Step::ANTIDIAGONAL) => "a chosen segment of an antidiagonal".into(),
        Some(Step { down, right }) => format!("a chosen segment along [{down}, {right}]"),
        None if lines.family.region_numbers().is_some() => "a chosen region".into(),
        None => "a chosen group".into(),
    })
}

/// For regions, or for blocks that group both rows and columns.
pub(super) fn patches(problem: &Problem, family: usize, has_patches: impl Fn(&Lines) -> bool) -> String {
    let noun = |family: &Family| {
        if family.region_numbers().is_some() { "regions" } else { "blocks of rows and columns" }
    };
    own(problem, family, |lines| if has_patches(lines) { noun(&lines.family).into() } else { String::new() })
}

/// For a family's groups of rows or of columns.
pub(super) fn groups(problem: &Problem, family: usize, axis: Axis) -> String {
    own(problem, family, |lines| {
        let side = usize::from(axis == Axis::Columns);
        let Some(groups) = lines.family.group_numbers().map(|both| both[side]) else { return String::new() };
        let (noun, sizes, names) = (axis.line(), group_sizes(groups), &lines.group_names[side]);
        if !names.is_empty() {
            return format!("the {noun}s of {}", sample(names.iter().cloned()));
        }
        if sizes.get(1).is_some_and(|&size| size > 0) {
            return format!("groups of {} {noun}s", sizes[0]);
        }
        let members = (0..groups.len()).filter(|&line| groups[line].is_some());
        match labels(problem, axis) {
            [] => format!("the {noun}s {}", sample(members.map(|line| (line + 1).to_string()))),
            labels => sample(members.map(|line| labels[line].clone())),
        }
    })
}

fn sample(mut names: impl Iterator<Item = String>) -> String {
    let first: Vec<String> = names.by_ref().take(NAMED).map(|name| excerpt(&name)).collect();
    format!("{}{}", first.join(", "), if names.next().is_some() { ", …" } else { "" })
}
