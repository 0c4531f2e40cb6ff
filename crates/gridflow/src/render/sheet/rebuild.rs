//! Makes an answer of the marks on a sheet. Whether it keeps the rules is for the kind's check to say.

use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;

use gridflow_reduce::grid_model::{Cell, Role, Segments};
use gridflow_reduce::{Answer, Problem, Rectangle, Segment, score};

use super::marks::Entry;
use crate::error::{Result, refused};
use crate::render::counted;
use crate::render::places::Tracer;

/// The entries are in the reading order of their cells.
pub(super) fn answer(problem: &Problem, entries: &[(Cell, Entry)]) -> Result<Answer> {
    let Some(&(first_cell, first)) = entries.first() else { return Ok(nothing(problem)) };
    if let Some(&(cell, other)) =
        entries.iter().find(|(_, entry)| discriminant(entry) != discriminant(&first))
    {
        let (here, there) = (problem.place_of(cell), problem.place_of(first_cell));
        return Err(refused(format!(
            "`{other}` at {here} is another sort of mark than `{first}` at {there}"
        )));
    }
    // The cells of each pair, piece, walk or family, each with its amount or step.
    let mut parts: BTreeMap<u64, Vec<(Cell, u64)>> = BTreeMap::new();
    let mut sides = Vec::new();
    for &(cell, entry) in entries {
        match entry {
            Entry::Amount(amount) => parts.entry(0).or_default().push((cell, amount)),
            Entry::Walk { walk, step } => parts.entry(walk).or_default().push((cell, step)),
            Entry::Pair(number) | Entry::Piece(number) | Entry::Family(number) => {
                parts.entry(number).or_default().push((cell, 1));
            }
            Entry::Fence(step) => sides.push((cell, problem.board().step(cell, step))),
        }
    }
    let cells = |part: &[(Cell, u64)]| part.iter().map(|&(cell, _)| cell).collect::<Vec<Cell>>();
    let each = parts.iter().map(|(&number, part)| (number, cells(part)));
    Ok(match first {
        Entry::Amount(_) if parts[&0].iter().all(|&(_, amount)| amount == 1) => {
            Answer::Cells(cells(&parts[&0]))
        }
        Entry::Amount(_) => amounts(problem, parts.remove(&0).unwrap_or_default())?,
        Entry::Pair(_) => Answer::Pairs(each.map(pair).collect::<Result<_>>()?),
        Entry::Piece(_) => Answer::Rectangles(each.map(rectangle).collect::<Result<_>>()?),
        Entry::Walk { .. } => Answer::Paths(parts.into_iter().map(walk).collect::<Result<_>>()?),
        Entry::Family(_) => {
            let families = each.map(|(number, cells)| segments(problem, number, &cells));
            Answer::Segments(families.collect::<Result<Vec<_>>>()?.concat())
        }
        Entry::Fence(_) => Answer::Sides(sides),
    })
}

/// An empty sheet does not show the form of its answer, so it takes the one that the check knows.
fn nothing(problem: &Problem) -> Answer {
    let forms = [
        Answer::Cells(Vec::new()),
        Answer::Segments(Vec::new()),
        Answer::Pairs(Vec::new()),
        Answer::Paths(Vec::new()),
        Answer::Rectangles(Vec::new()),
        Answer::Sides(Vec::new()),
    ];
    // All the wrong forms are refused in the same words.
    let verdicts = forms.each_ref().map(|form| score(problem, form, None).err().map(|why| why.to_string()));
    let is_alone = |verdict: &Option<String>| verdicts.iter().filter(|other| *other == verdict).count() == 1;
    forms[verdicts.iter().position(is_alone).unwrap_or(0)].clone()
}

fn amounts(problem: &Problem, amounts: Vec<(Cell, u64)>) -> Result<Answer> {
    match amounts.iter().find(|&&(_, amount)| amount > 1) {
        Some(&(cell, amount)) if !problem.rules().kind.uses("demand") => Err(refused(format!(
            "the answer is illegal: {} holds {amount}, but a cell is chosen once at most",
            problem.place_of(cell)
        ))),
        _ => Ok(Answer::Amounts(amounts)),
    }
}

fn pair((number, cells): (u64, Vec<Cell>)) -> Result<[Cell; 2]> {
    let count = counted(cells.len() as u64, "cell");
    cells.try_into().map_err(|_| refused(format!("`pair {number}` is on {count}, and not on two")))
}

fn rectangle((number, mut cells): (u64, Vec<Cell>)) -> Result<Rectangle> {
    cells.dedup();
    let (corner, last) = (cells[0], cells[cells.len() - 1]);
    let (height, width) = (last.row - corner.row + 1, last.column.saturating_sub(corner.column) + 1);
    let is_within = cells.iter().all(|cell| (corner.column..=last.column).contains(&cell.column));
    if !is_within || u64::from(height) * u64::from(width) != cells.len() as u64 {
        return Err(refused(format!("`piece {number}` is no rectangle")));
    }
    Ok(Rectangle { corner, height, width })
}

fn walk((number, mut steps): (u64, Vec<(Cell, u64)>)) -> Result<Vec<Cell>> {
    steps.sort_by_key(|&(_, step)| step);
    if let Some(pair) = steps.windows(2).find(|pair| pair[0].1 == pair[1].1) {
        return Err(refused(format!("`walk {number} step {}` is on two cells", pair[0].1)));
    }
    Ok(steps.into_iter().map(|(cell, _)| cell).collect())
}

/// The segments of a family whose cells are marked. Each must be marked in full.
fn segments(problem: &Problem, number: u64, marked: &[Cell]) -> Result<Vec<Segment>> {
    let (board, tracer) = (problem.board(), Tracer::new(problem));
    let lines =
        usize::try_from(number).ok().and_then(|number| problem.rules().lines.get(number.checked_sub(1)?));
    let lines = lines.ok_or_else(|| refused(format!("the rules have no family {number} of lines")))?;
    let all = Segments::new(board, &lines.family)?;
    let mut seen = HashSet::new();
    let mut segments = Vec::new();
    for &cell in marked {
        let own = all.of(board.index(cell));
        let own = own.ok_or_else(|| {
            refused(format!("{} is on no segment of family {number}", problem.place_of(cell)))
        })?;
        if !seen.insert(own) {
            continue;
        }
        let segment = Segment { family: number as u32 - 1, start: board.cell(all.starts()[own] as usize) };
        let is_left_out = |at: &Cell| board.role(*at) == Role::Open && marked.binary_search(at).is_err();
        if let Some(at) = tracer.cells(segment).into_iter().find(is_left_out) {
            let (name, place) = (problem.name_of(segment), problem.place_of(at));
            return Err(refused(format!("{name} is marked only in part: {place} lacks `family {number}`")));
        }
        segments.push(segment);
    }
    Ok(segments)
}
