//! The check of `place`: a shortage, and what it means in the user's words.

use grid_model::{Cell, Role};

use super::ledger::Ledger;
use crate::kinds::checking::{proved, wrong_certificate};
use crate::kinds::runs::Runs;
use crate::words::listed;
use crate::{Certificate, Problem, Refusal, Segment};
use base::memory::{collected, filled};

pub(super) fn explained(problem: &Problem, need: &[Segment], allow: &[Segment]) -> Result<String, Refusal> {
    let prices = need.iter().map(|&segment| (segment, -1)).chain(allow.iter().map(|&segment| (segment, 1)));
    let certificate = Certificate::Prices { bonus: 0, prices: collected(prices)? };
    let lacking = Ledger::new(problem, None, 1)?.bound_without(&certificate, |_| false)?.saturating_neg();
    proved!(lacking > 0, "those segments can all be satisfied");

    let board = &problem.board;
    let runs =
        problem.rules.lines.iter().map(|lines| Runs::new(board, &lines.family)).collect::<Result<_, _>>()?;
    let words = Words { problem, runs };
    if need.is_empty() { words.overfull(allow) } else { words.short(need, allow, lacking) }
}

struct Words<'a> {
    problem: &'a Problem,
    /// By family.
    runs: Vec<Runs>,
}

impl Words<'_> {
    /// By index, whether a cell lies on one of these segments.
    fn cells_on(&self, segments: &[Segment]) -> Result<Vec<bool>, Refusal> {
        let board = &self.problem.board;
        let mut lies_on = filled(board.len(), false)?;
        for (family, (lines, runs)) in (0..).zip(self.problem.rules.lines.iter().zip(&self.runs)) {
            let mut is_listed = filled(board.len(), false)?;
            for &segment in segments.iter().filter(|segment| segment.family == family) {
                let Some((length, step)) = lines.window.zip(lines.family.step()) else {
                    is_listed[runs.key_of(self.problem, segment)?] = true;
                    continue;
                };
                for cell in runs.onward(board, segment.start, step).take(length as usize) {
                    lies_on[board.index(cell)] = true;
                }
            }
            for (index, lies_on) in lies_on.iter_mut().enumerate() {
                *lies_on |= runs.at(index).is_some_and(|key| is_listed[key]);
            }
        }
        Ok(lies_on)
    }

    /// A segment's `min` and `max`.
    fn quota(&self, segment: Segment) -> (i128, i128) {
        let board = &self.problem.board;
        let lines = &self.problem.rules.lines[segment.family as usize];
        let index = board.index(segment.start);
        (
            lines.picker(&lines.min, board)(index).into(),
            lines.picker(&lines.max, board)(index).unwrap_or(0).into(),
        )
    }

    fn names(&self, segments: &[Segment]) -> String {
        listed(segments.iter().map(|&segment| self.problem.name_of(segment)))
    }

    /// The cells that must be chosen overfill some segments.
    fn overfull(&self, allow: &[Segment]) -> Result<String, Refusal> {
        let (problem, board) = (self.problem, &self.problem.board);
        let lies_on = self.cells_on(allow)?;
        let required =
            collected(board.cells().filter(|&cell| lies_on[board.index(cell)] && problem.demand(cell) > 0))?;
        let places = listed(required.iter().map(|&cell| problem.place_of(cell)));
        let room: i128 = allow.iter().map(|&segment| self.quota(segment).1).sum();
        let names = self.names(allow);
        if required.iter().any(|&cell| board.role(cell) != Role::Fixed) {
            let demand: i128 = required.iter().map(|&cell| i128::from(problem.demand(cell))).sum();
            return Ok(format!("{names} may hold {room}, but the cells at {places} must hold {demand}"));
        }
        let lines = &problem.rules.lines[allow.first().ok_or_else(wrong_certificate)?.family as usize];
        Ok(match room {
            1 if lines.family.group_numbers().is_none() => {
                format!("the fixed pieces at {places} see each other")
            }
            _ => format!("{names} may hold {room}, but has fixed cells at {places}"),
        })
    }

    fn short(&self, need: &[Segment], allow: &[Segment], lacking: i128) -> Result<String, Refusal> {
        let (problem, board) = (self.problem, &self.problem.board);
        let is_needy = self.cells_on(need)?;
        let fixed =
            problem.cells_with(Role::Fixed).filter(|&cell| is_needy[board.index(cell)]).count() as i128;
        let needed = (need.iter().map(|&segment| self.quota(segment).0).sum::<i128>() - fixed).max(lacking);
        let most = needed - lacking;
        let names = self.names(need);
        let more = if fixed > 0 { " more" } else { "" };
        let (wish, them) = match need {
            [_] => (format!("{names} needs {needed}{more}"), "it"),
            _ => (format!("{names} need {needed}{more} between them"), "them"),
        };
        let usable = collected(problem.cells_with(Role::Open).filter(|&cell| is_needy[board.index(cell)]))?;
        if usable.is_empty() {
            return Ok(format!("{wish}, but no open cell lies on {them}"));
        }

        // The other cells are named by their segments in the first family that has no need.
        let is_limited = self.cells_on(allow)?;
        let crossing = (0..problem.rules.lines.len() as u32).find(|&family| {
            need.iter().all(|segment| segment.family != family)
                && problem.rules.lines[family as usize].window.is_none()
        });
        let taker = |cell: Cell| {
            let family = crossing?;
            Some(Segment { family, start: board.cell(self.runs[family as usize].at(board.index(cell))?) })
        };
        let others = usable.into_iter().filter(|&cell| !is_limited[board.index(cell)]);
        let Some(mut takers) = others.map(taker).collect::<Option<Vec<Segment>>>() else {
            return Ok(format!("{wish}, but there is room for only {most}"));
        };
        let is_one_limit =
            takers.is_empty() && allow.iter().all(|&segment| self.quota(segment).1 == self.quota(allow[0]).1);
        takers.extend(allow);
        takers.sort_unstable();
        takers.dedup();
        let by_groups =
            |segment: &Segment| problem.rules.lines[segment.family as usize].family.step().is_none();
        let limit = match allow {
            [only] if is_one_limit && by_groups(only) => {
                return Ok(format!(
                    "{wish}, but {} may hold only {}",
                    self.names(allow),
                    self.quota(*only).1
                ));
            }
            [first, ..] if is_one_limit && by_groups(first) => {
                format!(", and may each hold {}", self.quota(*first).1)
            }
            _ => String::new(),
        };
        Ok(format!(
            "{wish}, but only {} can take {them}{limit}, which makes {most} at most",
            self.names(&takers)
        ))
    }
}
