//! `place` with one or two families of lines: each open cell joins its two segments.

use flow::Bipartite;
use grid_model::{Cell, Role, SegmentGraph, Segments};

use super::Gains;
use super::quotas::{Found, Quota, Quotas};
use crate::memory::{collected, filled};
use crate::plan::{Meaning, Outcome, Plan, Task, explanation};
use crate::{Answer, Certificate, Error, Lines, Problem, Segment};

pub(super) fn plan(problem: &Problem, explain: bool) -> Result<Plan<'_>, Error> {
    let gains = Gains::new(problem);
    if let [left, right] = &problem.rules.lines[..]
        && let Some(gain @ 1..) = gains.uniform
        && [left, right].iter().all(|lines| lines.min == [0] && lines.max == [Some(1)])
        && problem.board.count(Role::Fixed) == 0
        && !explain
    {
        let task = unit_matching(problem, left, right)?.then(|(cells, cover)| {
            Ok(Outcome::Optimal(Answer::Cells(cells), Certificate::Cover(cover), None))
        });
        return Ok(Plan::Flow(task, gains.meaning(Meaning { factor: gain, ..Meaning::SAME })));
    }

    let board = &problem.board;
    let open = collected(problem.cells_with(Role::Open))?;
    let gains_of_open = collected(open.iter().map(|&cell| gains.of(cell)))?;
    let mut quotas = Quotas {
        groups: Vec::new(),
        left_count: 0,
        items: filled(open.len(), [0; 2])?,
        gains: gains_of_open,
    };
    let mut names = Vec::new();
    for family in 0..2 {
        let first = quotas.groups.len();
        quotas.left_count = first;
        let Some(lines) = problem.rules.lines.get(family) else {
            // A lone family is joined to one group that takes everything.
            quotas.items.iter_mut().for_each(|ends| ends[family] = first as u32);
            quotas.groups.push(Quota::ANY);
            continue;
        };
        let segments = Segments::new(board, &lines.family)?;
        for (ends, &cell) in quotas.items.iter_mut().zip(&open) {
            ends[family] = (first + segments.of(board.index(cell)).unwrap_or_default()) as u32;
        }
        quotas.groups.extend(remaining_quotas(problem, lines, &segments)?);
        names.extend(
            segments
                .starts()
                .iter()
                .map(|&start| Segment { family: family as u32, start: board.cell(start as usize) }),
        );
    }
    let (task, meaning) = quotas.task()?;
    let task =
        task.then(move |(quotas, found)| decode(problem, gains, &open, &names, &quotas, found, explain));
    Ok(Plan::Flow(task, gains.meaning(meaning)))
}

type CellsAndCover = (Vec<Cell>, Vec<Segment>);

/// The most open cells of which no two share a segment, and as few segments that cover all open cells.
///
/// This is the hot path: the segment graph's arrays go to the solver as they are.
pub(crate) fn unit_matching<'a>(
    problem: &'a Problem,
    left: &Lines,
    right: &Lines,
) -> Result<Task<'a, CellsAndCover>, Error> {
    let board = &problem.board;
    let (offsets, targets, legend) = SegmentGraph::new(board, &left.family, &right.family)?.into_parts();
    let graph = Bipartite::from_adjacency(offsets, targets, legend.counts().1)?;
    let decode = move |best: flow::Matching| {
        let cells = legend.cells(board, best.pairs().map(|pair| pair.edge))?;
        let mut cover = Vec::new();
        cover.try_reserve_exact(best.len())?;
        let segments = best.cover().map(|node| legend.segment(node));
        cover.extend(
            segments.map(|(family, start)| Segment { family: family as u32, start: board.cell(start) }),
        );
        Ok((cells, cover))
    };
    Ok(Task::Matching(graph, Box::new(decode)))
}

pub(super) fn fixed_counts(problem: &Problem, segments: &Segments) -> Result<Vec<u64>, Error> {
    let mut counts = filled(segments.starts().len(), 0)?;
    problem
        .cells_with(Role::Fixed)
        .filter_map(|cell| segments.of(problem.board.index(cell)))
        .for_each(|segment| counts[segment] += 1);
    Ok(counts)
}

/// What each segment's quota leaves for the open cells.
pub(crate) fn remaining_quotas(
    problem: &Problem,
    lines: &Lines,
    segments: &Segments,
) -> Result<Vec<Quota>, Error> {
    let quota = |(&start, fixed): (&u32, u64)| Quota {
        min: lines.pick(&lines.min, &problem.board, start as usize).saturating_sub(fixed),
        max: lines.pick(&lines.max, &problem.board, start as usize).map(|max| max.saturating_sub(fixed)),
    };
    Ok(collected(segments.starts().iter().zip(fixed_counts(problem, segments)?).map(quota))?)
}

fn decode(
    problem: &Problem,
    gains: Gains,
    open: &[Cell],
    names: &[Segment],
    quotas: &Quotas,
    found: Found,
    explain: bool,
) -> Result<Outcome, Error> {
    let (chosen, prices) = match found {
        Found::Best { chosen, prices } => (chosen, prices),
        Found::Shortage { need, allow } => {
            let [need, allow] =
                [need, allow].map(|groups| groups.into_iter().map(|group| names[group]).collect());
            return Ok(Outcome::Impossible(Certificate::Shortage { need, allow }));
        }
    };
    let picked = open.iter().zip(&chosen).filter(|(_, chosen)| **chosen).map(|(&cell, _)| cell);
    let mut cells = collected(picked.chain(problem.cells_with(Role::Fixed)))?;
    cells.sort();

    let priced = names.iter().copied().zip(prices.iter().copied()).filter(|&(_, price)| price != 0);
    let covers = |ends: &[u32; 2]| ends.iter().any(|&group| prices[group as usize] != 0);
    let certificate = if gains.uniform.is_some_and(|gain| gain > 0) && quotas.items.iter().all(covers) {
        Certificate::Cover(collected(priced.map(|(segment, _)| segment))?)
    } else {
        Certificate::Prices { bonus: gains.bonus, prices: collected(priced)? }
    };

    let explained = || {
        let mut verdicts = filled(problem.board.len(), None)?;
        for ((&cell, settled), &chosen) in open.iter().zip(quotas.settled(&chosen, &prices)?).zip(&chosen) {
            verdicts[problem.board.index(cell)] = settled.then_some(chosen);
        }
        explanation(problem, |cell| verdicts[problem.board.index(cell)])
    };
    Ok(Outcome::Optimal(Answer::Cells(cells), certificate, explain.then(explained).transpose()?))
}
