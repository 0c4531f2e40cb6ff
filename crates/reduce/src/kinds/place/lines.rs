//! `place` written out: a variable for each cell, and a row for each segment or window.

use base::memory::{NONE, collected, filled, push};
use base::{Lists, Watch};
use grid_model::{Cell, Numbers, Segments};

use super::{cliques, pieces};
use crate::kinds::definition::unexpected_proof;
use crate::kinds::{Decoder, Statement, layout};
use crate::stated::{Objective, Primal, Proof, Quota, Rows};
use crate::{Answer, Certificate, Error, Goal, Lines, Problem, Segment, words};

/// `families` are the positions of those that count. With moves, `why_no_flow` must say why they are no flow.
pub(super) fn state<'a>(
    problem: &'a Problem,
    families: &[u32],
    why_no_flow: Option<String>,
    watch: &Watch,
) -> Result<Statement<'a>, Error> {
    let (rows, placing) = written_out(problem, families, why_no_flow, watch)?;
    Ok(Statement::of(rows, placing))
}

pub(super) fn written_out<'a>(
    problem: &'a Problem,
    families: &[u32],
    why_no_flow: Option<String>,
    watch: &Watch,
) -> Result<(Rows, Placing<'a>), Error> {
    let board = &problem.board;
    let is_candidate = pieces::candidates(problem)?;
    let cells = collected(board.cells().filter(|&cell| is_candidate(cell)))?;
    let mut rows = Rows::new(Objective::of(&problem.goals));
    rows.needs_search = why_no_flow.is_some();
    for &cell in &cells {
        watch.tick(rows.add_item(board.weight(cell), problem.demand(cell), problem.capacity(cell))?)?;
    }
    let weight = if problem.rules.uses_weights() { problem.uniform_weight() } else { Some(1) };
    let is_count = weight.is_some_and(|weight| Objective::gains_by_count(&rows.objectives, weight).is_some());
    let has_window = families.iter().any(|&family| problem.rules.lines[family as usize].window.is_some());
    let may_cover = is_count
        && (problem.goals.len() == 1 || problem.rules.goals == [Goal::Fill])
        && problem.has_plain_amounts()
        && !has_window;
    let mut placing = Placing { problem, cells, segments: Vec::new(), why_no_flow, coverable: None };
    placing.add_groups(&mut rows, families, watch)?;
    placing.coverable = may_cover.then(|| families.to_vec());
    Ok((rows, placing))
}

pub(super) struct Placing<'a> {
    problem: &'a Problem,
    /// By variable.
    pub(super) cells: Vec<Cell>,
    /// By row, but for those of moves, which come last.
    pub(super) segments: Vec<Segment>,
    why_no_flow: Option<String>,
    /// The families, if the goal comes to the most cells, so that prices may be a cover.
    coverable: Option<Vec<u32>>,
}

fn quotas<'a>(problem: &'a Problem, lines: &'a Lines) -> impl Fn(usize) -> Quota + 'a {
    let min = lines.picker(&lines.min, &problem.board);
    let max = lines.picker(&lines.max, &problem.board);
    move |index| Quota { min: min(index), max: max(index), even: lines.even }
}

impl Placing<'_> {
    fn add_groups(&mut self, rows: &mut Rows, families: &[u32], watch: &Watch) -> Result<(), Error> {
        let problem = self.problem;
        let board = &problem.board;
        let mut item_at = filled(board.len(), NONE)?;
        for (item, &cell) in (0..).zip(&self.cells) {
            item_at[board.index(cell)] = item;
        }
        for &family in families {
            let lines = &problem.rules.lines[family as usize];
            let segments = Segments::new(board, &lines.family)?;
            watch.after_pass(board.len())?;
            let quota = quotas(problem, lines);
            let mut add = |start: Cell, items: &[u32]| {
                watch.tick(self.segments.len())?;
                push(&mut self.segments, Segment { family, start })?;
                rows.add_group(items, quota(board.index(start)))
            };
            let starts = segments.starts().iter().map(|&start| board.cell(start as usize));
            if let Some(length) = lines.window {
                for start in starts {
                    for_each_window(problem, lines, start, length as usize, &item_at, &mut add)?;
                }
                continue;
            }
            let members = Lists::gather(starts.len(), || {
                (0..)
                    .zip(&self.cells)
                    .filter_map(|(item, &cell)| Some((segments.of(board.index(cell))?, item)))
            })?;
            for (segment, start) in starts.enumerate() {
                add(start, &members[segment])?;
            }
        }
        cliques::add(rows, problem, &self.cells, &item_at, watch)
    }

    fn priced(&self, dual: &Numbers) -> impl Iterator<Item = (Segment, i128)> {
        dual.nonzero().map(|(group, price)| (self.segments[group], price))
    }

    /// Whether the dual has only positive prices, and every open cell lies on a segment that has one.
    fn is_cover(&self, dual: &Numbers) -> Result<bool, Error> {
        let (problem, board) = (self.problem, &self.problem.board);
        let Some(families) = self.coverable.as_ref().filter(|_| dual.iter().all(|price| price >= 0)) else {
            return Ok(false);
        };
        let mut is_covered = collected(self.cells.iter().map(|&cell| problem.demand(cell) > 0))?;
        let mut first = 0;
        for &family in families {
            let segments = Segments::new(board, &problem.rules.lines[family as usize].family)?;
            for (is_covered, &cell) in is_covered.iter_mut().zip(&self.cells) {
                *is_covered |=
                    segments.of(board.index(cell)).is_some_and(|segment| dual.get(first + segment) > 0);
            }
            first += segments.starts().len();
        }
        Ok(!is_covered.contains(&false))
    }
}

/// Visits the first cell and the items of each window on the segment from `start`.
fn for_each_window(
    problem: &Problem,
    lines: &Lines,
    start: Cell,
    length: usize,
    item_at: &[u32],
    visit: &mut impl FnMut(Cell, &[u32]) -> Result<(), Error>,
) -> Result<(), Error> {
    let board = &problem.board;
    let cells = collected(lines.family.cells(board, start))?;
    let is_ring =
        lines.family.step().and_then(|step| board.step(cells[cells.len() - 1], step)) == Some(start);
    let count = match cells.len().checked_sub(length) {
        None | Some(0) => 1,
        Some(_) if is_ring => cells.len(),
        Some(spare) => spare + 1,
    };
    let mut items = Vec::new();
    for first in 0..count {
        let own = cells[first..].iter().chain(&cells[..first]).take(length);
        items.clear();
        items.extend(own.map(|&cell| item_at[board.index(cell)]).filter(|&item| item != NONE));
        visit(cells[first], &items)?;
    }
    Ok(())
}

impl Decoder for Placing<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        let amounts = primal.chosen().map(|(item, amount)| (self.cells[item], amount));
        Ok(match pieces::has_amounts(self.problem) {
            true => Answer::Amounts(collected(amounts)?),
            false => Answer::Cells(collected(amounts.map(|(cell, _)| cell))?),
        })
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        match proof {
            Proof::Duals(duals) if self.is_cover(&duals[0])? => {
                Ok(Certificate::Cover(collected(self.priced(&duals[0]).map(|(segment, _)| segment))?))
            }
            proof @ Proof::Duals(_) => pieces::certificate(self.problem, proof, |dual, bonus| {
                Ok(Certificate::Prices { bonus, prices: collected(self.priced(dual))? })
            }),
            Proof::Farkas(dual) => {
                let with_sign =
                    |sign: i128| collected(self.priced(&dual).filter(|own| own.1 == sign).map(|own| own.0));
                Ok(Certificate::Shortage { need: with_sign(-1)?, allow: with_sign(1)? })
            }
            Proof::Ray(items)
                if self.problem.goals.iter().any(|goal| matches!(goal, Goal::MinMax | Goal::MaxMin)) =>
            {
                let cause =
                    format!("nothing limits the amount at {}", self.problem.place_of(self.cells[items[0]]));
                Err(Error::invalid(cause, "give it a `capacity`, or one of its lines a `max`")
                    .at_key("capacity"))
            }
            Proof::Ray(items) => Ok(Certificate::Chain(vec![self.cells[items[0]]])),
            Proof::Barrier(_) | Proof::Search => Err(unexpected_proof()),
        }
    }

    fn why_no_flow(&self, rows: &[usize]) -> String {
        if let Some(why) = &self.why_no_flow {
            return why.clone();
        }
        let segments = || rows.iter().filter_map(|&row| self.segments.get(row));
        let families = std::collections::BTreeSet::from_iter(segments().map(|segment| segment.family));
        let rule = match families.iter().nth(2) {
            Some(&third) => words::third_family(&self.problem.rules.lines[third as usize]),
            None => "its segments do not nest into the two sides of a flow".into(),
        };
        // Two families may have segments of one name.
        let names: Vec<_> = segments().map(|&segment| self.problem.name_of(segment)).collect();
        let distinct = names.iter().zip(segments()).map(|(name, segment)| {
            match names.iter().take(99).filter(|&other| other == name).count() {
                0 | 1 => name.clone(),
                _ => format!("{name} of family {}", segment.family + 1),
            }
        });
        format!("{rule}: {} cross", words::listed(Vec::from_iter(distinct).into_iter()))
    }

    fn name(&self, item: usize) -> Option<String> {
        Some(layout::variable("x", self.cells[item]))
    }
}
