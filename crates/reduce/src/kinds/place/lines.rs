//! `place` as a choice: an item for each cell, and a group for each segment or window.

use grid_model::{Cell, Numbers, Segments};

use super::{cliques, pieces};
use crate::kinds::definition::{for_each_goal, unexpected_proof};
use crate::kinds::{Decoder, Statement, layout};
use crate::model::{Aim, Choice, Lists, Members, Obstacle, Plan, Proof, Quota};
use crate::{Answer, Certificate, Error, Goal, Lines, Problem, Segment, words};
use base::Watch;
use base::memory::{NONE, collected, filled, push};

/// `families` are the positions of those that count. With moves, `why_no_flow` must say why they are no flow.
pub(super) fn state<'a>(
    problem: &'a Problem,
    families: &[u32],
    why_no_flow: Option<String>,
    watch: &Watch,
) -> Result<Statement<'a>, Error> {
    let board = &problem.board;
    let (aims, bonus) = pieces::aims(problem);
    let is_candidate = pieces::candidates(problem)?;
    let cells = collected(board.cells().filter(|&cell| is_candidate(cell)))?;
    let mut choice = Choice::of(Members::listed(why_no_flow.is_none()), aims);
    for (item, &cell) in cells.iter().enumerate() {
        watch.tick(item)?;
        choice.push_item(board.weight(cell), problem.demand(cell), problem.capacity(cell))?;
    }
    let mut placing = Placing { problem, cells, segments: Vec::new(), bonus, why_no_flow, coverable: None };

    let has_window = families.iter().any(|&family| problem.rules.lines[family as usize].window.is_some());
    if families.len() <= 2 && !has_window && placing.why_no_flow.is_none() {
        placing.two_sides(&mut choice, families, watch)?;
    } else {
        placing.listed(&mut choice, families, watch)?;
    }
    Ok(Statement::of(choice, placing))
}

struct Placing<'a> {
    problem: &'a Problem,
    /// By item.
    cells: Vec<Cell>,
    /// By group, but for those of moves, which come last.
    segments: Vec<Segment>,
    bonus: i128,
    why_no_flow: Option<String>,
    /// If the goal comes to the most cells: the two groups of each open cell, to tell whether prices are a cover.
    coverable: Option<Vec<[u32; 2]>>,
}

fn quotas<'a>(problem: &'a Problem, lines: &'a Lines) -> impl Fn(usize) -> Quota + 'a {
    let min = lines.picker(&lines.min, &problem.board);
    let max = lines.picker(&lines.max, &problem.board);
    move |index| Quota { min: min(index), max: max(index), even: lines.even }
}

impl Placing<'_> {
    fn two_sides(&mut self, choice: &mut Choice, families: &[u32], watch: &Watch) -> Result<(), Error> {
        let problem = self.problem;
        let board = &problem.board;
        let mut ends = filled(self.cells.len(), [NONE; 2])?;
        let mut left_count = 0;
        for (side, &family) in families.iter().enumerate() {
            let lines = &problem.rules.lines[family as usize];
            let segments = Segments::new(board, &lines.family)?;
            watch.after_pass(board.len())?;
            let first = self.segments.len();
            for (own, &cell) in ends.iter_mut().zip(&self.cells) {
                own[side] = segments.of(board.index(cell)).map_or(NONE, |segment| (first + segment) as u32);
            }
            let quota = quotas(problem, lines);
            for &start in segments.starts() {
                push(&mut choice.quotas, quota(start as usize))?;
                push(&mut self.segments, Segment { family, start: board.cell(start as usize) })?;
            }
            if side == 0 {
                left_count = self.segments.len();
            }
        }
        let weight = if problem.rules.uses_weights() { problem.uniform_weight() } else { Some(1) };
        if let ([aim @ Aim::Linear { .. }], Some(weight)) = (&choice.aims[..], weight)
            && aim.gain(weight) > 0
            && problem.has_plain_amounts()
        {
            let open = ends.iter().zip(&self.cells).filter(|&(_, &cell)| problem.demand(cell) == 0);
            self.coverable = Some(collected(open.map(|(&own, _)| own))?);
        }
        choice.members = Members::Two { ends, left_count: Some(left_count) };
        Ok(())
    }

    fn listed(&mut self, choice: &mut Choice, families: &[u32], watch: &Watch) -> Result<(), Error> {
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
                choice.push_group(items, quota(board.index(start)))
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
                add(start, members.get(segment))?;
            }
        }
        cliques::add(choice, problem, &self.cells, &item_at, watch)
    }

    fn priced(&self, dual: &Numbers) -> impl Iterator<Item = (Segment, i128)> {
        dual.nonzero().map(|(group, price)| (self.segments[group], price))
    }

    fn prices(&self, dual: &Numbers) -> Result<Certificate, Error> {
        let covers =
            |ends: &[u32; 2]| ends.iter().any(|&group| group != NONE && dual.get(group as usize) > 0);
        if self.coverable.as_ref().is_some_and(|open| open.iter().all(covers)) {
            return Ok(Certificate::Cover(collected(self.priced(dual).map(|(segment, _)| segment))?));
        }
        Ok(Certificate::Prices { bonus: self.bonus, prices: collected(self.priced(dual))? })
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
    fn answer(&self, plan: &Plan) -> Result<Answer, Error> {
        let amounts = plan.chosen().map(|(item, amount)| (self.cells[item], amount));
        Ok(match pieces::has_amounts(self.problem) {
            true => Answer::Amounts(collected(amounts)?),
            false => Answer::Cells(collected(amounts.map(|(cell, _)| cell))?),
        })
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        match proof {
            proof @ Proof::Duals(_) => for_each_goal(proof, |dual| self.prices(dual)),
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

    fn why_no_flow(&self, obstacle: Obstacle) -> String {
        let Obstacle::Crossing(groups) = obstacle else {
            return self.why_no_flow.clone().unwrap_or_default();
        };
        let segments = groups.map(|group| self.segments[group]);
        let mut families = segments.map(|segment| segment.family);
        families.sort_unstable();
        let rule = match families[0] < families[1] && families[1] < families[2] {
            true => words::third_family(&self.problem.rules.lines[families[2] as usize]),
            false => "its segments do not nest into the two sides of a flow".into(),
        };
        let [own, first, second] = segments.map(|segment| self.problem.name_of(segment));
        format!("{rule}: {own} crosses both {first} and {second}")
    }

    fn name(&self, item: usize) -> Option<String> {
        Some(layout::variable("x", self.cells[item]))
    }
}
