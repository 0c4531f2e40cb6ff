//! `place` written out: a variable for each cell, and a row for each segment or window.

use base::memory::{NONE, collected, filled, push, reserved};
use base::{Column, Lists, Watch};
use grid_model::{Cell, Numbers, Role, Segments};

use super::windows::{self, Windows};
use super::{cliques, pieces};
use crate::kinds::definition::unexpected_proof;
use crate::kinds::{Decoder, Purpose, Statement, layout};
use crate::stated::{Objective, Primal, Proof, Quota, Rows};
use crate::{Answer, Certificate, Error, Goal, Lines, Problem, Segment, words};

/// `families` are the positions of those that count. With moves, `why_no_flow` must say why they are no flow.
pub(super) fn state<'a>(
    problem: &'a Problem,
    families: &[u32],
    why_no_flow: Option<String>,
    purpose: Purpose,
    watch: &Watch,
) -> Result<Statement<'a>, Error> {
    let (rows, placing) = written_out(problem, families, why_no_flow, purpose, watch)?;
    Ok(Statement::of(rows, placing))
}

pub(super) fn written_out<'a>(
    problem: &'a Problem,
    families: &[u32],
    why_no_flow: Option<String>,
    purpose: Purpose,
    watch: &Watch,
) -> Result<(Rows, Placing<'a>), Error> {
    let board = &problem.board;
    let is_candidate = pieces::candidates(problem)?;
    let mut indices = reserved(board.len() - board.count(Role::Wall) - board.count(Role::Gap))?;
    indices.extend((0..board.len() as u32).filter(|&index| is_candidate(index as usize)));
    let mut rows = items(problem, &indices, watch)?;
    rows.needs_search = why_no_flow.is_some();
    let weight = if problem.rules.uses_weights() { problem.uniform_weight() } else { Some(1) };
    let is_count = weight.is_some_and(|weight| Objective::gains_by_count(&rows.objectives, weight).is_some());
    let has_window = families.iter().any(|&family| problem.rules.lines[family as usize].window.is_some());
    let may_cover = is_count
        && (problem.goals.len() == 1 || problem.rules.goals == [Goal::Fill])
        && problem.has_plain_amounts()
        && !has_window;
    let mut placing = Placing { problem, indices, segments: Vec::new(), why_no_flow, coverable: None };
    placing.add_groups(&mut rows, families, purpose, watch)?;
    placing.coverable = may_cover.then(|| families.to_vec());
    Ok((rows, placing))
}

/// An item for the cell at each of these indices.
fn items(problem: &Problem, indices: &[u32], watch: &Watch) -> Result<Rows, Error> {
    let (board, objectives) = (&problem.board, Objective::of(&problem.goals));
    let each = || indices.iter().map(|&index| index as usize);
    if problem.rules.capacity.len() < 2 && pieces::required(problem).next().is_none() {
        let weights = match indices.len() == board.len() {
            true => layout::weights(board)?,
            false => Column::collect(each().map(|index| board.weight_at(index)))?,
        };
        return Rows::with_items(
            objectives,
            weights,
            each().next().and_then(|index| problem.capacity_at(index)),
        );
    }
    let mut rows = Rows::new(objectives);
    for index in each() {
        watch.tick(rows.add_item(
            board.weight_at(index),
            problem.demand_at(index),
            problem.capacity_at(index),
        )?)?;
    }
    Ok(rows)
}

pub(super) struct Placing<'a> {
    problem: &'a Problem,
    /// The index of each item's cell.
    pub(super) indices: Vec<u32>,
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
    pub(super) fn cell(&self, item: usize) -> Cell {
        self.problem.board.cell(self.indices[item] as usize)
    }

    fn add_groups(
        &mut self,
        rows: &mut Rows,
        families: &[u32],
        purpose: Purpose,
        watch: &Watch,
    ) -> Result<(), Error> {
        let problem = self.problem;
        let board = &problem.board;
        let all = Vec::from_iter(families.iter().map(|&family| &problem.rules.lines[family as usize]));
        let mut item_at = Vec::new();
        if !problem.rules.moves.is_empty() || all.iter().any(|lines| lines.window.is_some()) {
            item_at = filled(board.len(), NONE)?;
            (0..).zip(&self.indices).for_each(|(item, &index)| item_at[index as usize] = item);
        }
        let totals = if purpose == Purpose::Program {
            Vec::new()
        } else {
            windows::totals(problem, &all, &item_at, rows)?
        };
        for (&family, lines) in families.iter().zip(all) {
            let segments = Segments::new(board, &lines.family)?;
            watch.after_pass(board.len())?;
            let quota = quotas(problem, lines);
            let mut name = |start: Cell| {
                watch.tick(self.segments.len())?;
                push(&mut self.segments, Segment { family, start })?;
                Ok::<Quota, Error>(quota(board.index(start)))
            };
            let starts = segments.starts().iter().map(|&start| board.cell(start as usize));
            if lines.window.is_some() {
                let own = totals.iter().find(|own| Some(own.0) == lines.family.step()).map(|own| &own.1);
                let mut windows = Windows::default();
                for start in starts {
                    windows.lay(problem, lines, start, &item_at)?;
                    let running = own.map(|own| own.stretches(&windows.items)).transpose()?;
                    for (first, part) in windows.iter() {
                        match own.zip(running.as_ref()) {
                            Some((own, stretches)) => own.add_group(rows, &stretches(part), name(first)?)?,
                            None => rows.add_group(&windows.items[part], name(first)?)?,
                        }
                    }
                }
                continue;
            }
            let members = Lists::gather(starts.len(), || {
                (0..)
                    .zip(&self.indices)
                    .filter_map(|(item, &index)| Some((segments.of(index as usize)?, item)))
            })?;
            for (items, start) in members.iter().zip(starts) {
                match totals.iter().find_map(|(_, own)| Some((own, own.stretch(items)?))) {
                    Some((own, stretch)) => own.add_group(rows, &[stretch], name(start)?)?,
                    None => rows.add_group(items, name(start)?)?,
                }
            }
        }
        cliques::add(rows, problem, &self.indices, &item_at, watch)?;
        totals.iter().try_for_each(|(_, own)| own.link(rows))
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
        let mut is_covered =
            collected(self.indices.iter().map(|&index| problem.demand_at(index as usize) > 0))?;
        let mut first = 0;
        for &family in families {
            let segments = Segments::new(board, &problem.rules.lines[family as usize].family)?;
            for (is_covered, &index) in is_covered.iter_mut().zip(&self.indices) {
                *is_covered |=
                    segments.of(index as usize).is_some_and(|segment| dual.get(first + segment) > 0);
            }
            first += segments.starts().len();
        }
        Ok(!is_covered.contains(&false))
    }
}

impl Decoder for Placing<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        let amounts = primal.chosen().map(|(item, amount)| (self.cell(item), amount));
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
                    format!("nothing limits the amount at {}", self.problem.place_of(self.cell(items[0])));
                Err(Error::invalid(cause, "give it a `capacity`, or one of its lines a `max`")
                    .at_key("capacity"))
            }
            Proof::Ray(items) => Ok(Certificate::Chain(vec![self.cell(items[0])])),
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
        if names.len() < 2 {
            return rule;
        }
        format!("{rule}: {} cross", words::listed(Vec::from_iter(distinct).into_iter()))
    }

    fn name(&self, item: usize) -> Option<String> {
        (item < self.indices.len()).then(|| layout::variable("x", self.cell(item)))
    }
}
