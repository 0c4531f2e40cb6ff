//! What the kinds share in stating models on a board, and in decoding them. No check uses this module.

use std::collections::{HashMap, HashSet};

use grid_model::{Board, Cell, Family, Legend, Numbers, SegmentGraph, Step};

use crate::stated::{Adjacency, Extent, Pattern};
use crate::{Error, Link, Links, Segment, Sides};
use base::Column;
use base::memory::collected;

pub(super) fn extent(board: &Board) -> Extent {
    let wrap = board.wrap();
    Extent {
        sizes: [board.rows() as usize, board.columns() as usize],
        wraps: [wrap.vertical, wrap.horizontal],
    }
}

/// A value for each cell that depends on its tile alone.
pub(super) fn by_tile<T: Copy>(board: &Board, of_tile: impl Iterator<Item = T>) -> Result<Vec<T>, Error> {
    let of_tile: Vec<T> = of_tile.collect();
    Ok(collected(board.codes().iter().map(|&code| of_tile[usize::from(code)]))?)
}

/// A number for each cell that depends on its tile alone.
pub(super) fn column_by_tile(
    board: &Board,
    number: impl Fn(&grid_model::Tile) -> i128,
) -> Result<Column, Error> {
    let mut used = board.census().map(|(tile, _)| number(tile));
    let first = used.next().unwrap_or(0);
    if used.all(|other| other == first) {
        return Ok(Column::same(board.len(), first));
    }
    let of_tile: Vec<i128> = board.tiles().iter().map(number).collect();
    let numbers = match of_tile.iter().map(|&number| i8::try_from(number)).collect::<Result<Vec<_>, _>>() {
        Ok(small) => by_tile(board, small.into_iter())?.into(),
        Err(_) => Numbers::try_from_iter(board.codes().iter().map(|&code| of_tile[usize::from(code)]))?,
    };
    Ok(numbers.into())
}

pub(super) fn weights(board: &Board) -> Result<Column, Error> {
    match board.weight_list() {
        Some(weights) => Ok(weights.clone().into()),
        None => column_by_tile(board, |tile| tile.weight),
    }
}

/// For each cell, the number on the side that a step crosses.
pub(super) fn side_numbers(board: &Board, sides: &Sides, step: Step) -> Result<Column, Error> {
    match sides {
        Sides::All(number) => Ok(Column::same(board.len(), *number)),
        Sides::Each { .. } => Ok(Column::collect(board.cells().map(|cell| sides.at(board, cell, step)))?),
    }
}

pub(super) fn offset_of(step: Step) -> [i32; 2] {
    [step.down, step.right]
}

pub(super) fn step_of(pattern: &Pattern) -> Step {
    Step { down: pattern.offset[0], right: pattern.offset[1] }
}

/// A pattern without a limit for each step that some tile on the board has.
pub(super) fn patterns(board: &Board, steps_by_tile: &[Vec<Step>]) -> Result<Vec<Pattern>, Error> {
    let is_used = |tile| board.census().any(|(used, _)| std::ptr::eq(used, tile));
    let used =
        || steps_by_tile.iter().zip(board.tiles()).filter(|&(_, tile)| is_used(tile)).map(|(steps, _)| steps);
    let mut steps: Vec<Step> = used().flatten().copied().collect();
    steps.sort_unstable();
    steps.dedup();
    let mut patterns = Vec::new();
    for step in steps {
        let has_step = |own: &Vec<Step>| own.binary_search(&step).is_ok();
        let only_from = (!used().all(has_step)).then(|| by_tile(board, steps_by_tile.iter().map(has_step)));
        patterns.push(Pattern { offset: offset_of(step), limits: None, only_from: only_from.transpose()? });
    }
    Ok(patterns)
}

/// The links of some ties on a lattice, whose patterns have these steps. Any later ties are left out. Each link is
/// passed through `finish`.
#[inline]
pub(super) fn links(
    board: &Board,
    steps: &[Step],
    amounts: &Numbers,
    finish: impl Fn(Link) -> Link,
) -> Result<Links, Error> {
    let mut pattern = 0;
    Ok(Links::try_from_iter(amounts.nonzero().filter_map(|(tie, amount)| {
        while tie >= (pattern + 1) * board.len() {
            pattern += 1;
        }
        let from = board.cell(tie - pattern * board.len());
        Some(finish(Link { from, to: board.step(from, *steps.get(pattern)?), amount }))
    }))?)
}

/// Turns a link if its flow runs against it.
#[inline]
pub(super) fn along_the_flow(link: Link) -> Link {
    let Some(to) = link.to else { return link };
    let [from, to] = std::hint::select_unpredictable(link.amount < 0, [to, link.from], [link.from, to]);
    Link { from, to: Some(to), amount: link.amount.abs() }
}

/// The cells of a path whose links come in any order.
pub(super) fn chain(links: &Links) -> Vec<Cell> {
    let onward: HashMap<Cell, Option<Cell>> = links.iter().map(|link| (link.from, link.to)).collect();
    let entered: HashSet<Cell> = links.iter().filter_map(|link| link.to).collect();
    let start = links.iter().map(|link| link.from).find(|cell| !entered.contains(cell));
    std::iter::successors(start, |cell| onward.get(cell).copied().flatten())
        .take(links.iter().len() + 1)
        .collect()
}

/// The segment graph's own arrays, and the way back from them.
pub(super) fn segment_graph(board: &Board, families: [&Family; 2]) -> Result<(Adjacency, Legend), Error> {
    let (offsets, targets, legend) = SegmentGraph::new(board, families[0], families[1])?.into_parts();
    Ok((Adjacency { offsets, targets, right_count: legend.counts().1, positions: None }, legend))
}

/// The segment of a node of the segment graph of two families, which have these positions in the rules.
#[inline]
pub(super) fn segment_of(board: &Board, legend: &Legend, families: [u32; 2], node: usize) -> Segment {
    let (side, start) = legend.segment(node);
    Segment { family: families[side], start: board.cell(start) }
}

/// The name of a cell's variable in an exported program.
pub(super) fn variable(prefix: &str, cell: Cell) -> String {
    format!("{prefix}_{}_{}", cell.row, cell.column)
}
