//! Depth-first search over the open cells in reading order: place a piece, or skip the cell.
//!
//! It owes nothing to the reductions, so it cross-checks them. Two cuts keep it quick on small boards. A branch
//! ends if even the best case cannot beat the record, or if the search has been in the same state with as much.

use std::collections::HashMap;

use grid_model::{Cell, Role, Segments};

use super::pieces;
use crate::kinds::Verdict;
use crate::{Answer, Certificate, Error, Goal, Problem, Segment};
use base::Watch;
use base::memory::{NONE, collected, filled, push};

/// The most states that are remembered, at about 64 bytes each.
const REMEMBERED: usize = 1 << 20;

/// What is gained in the first goal and in the second. A third could only repeat or reverse one of those.
type Score = (i128, i128);

/// A segment's quota, as the search uses it up.
struct Group {
    segment: Segment,
    lacking: i64,
    room: i64,
    /// Its open cells that are still undecided.
    ahead: i64,
    /// Stands for one piece in the fingerprint of a state.
    token: u128,
    pieces: u128,
}

struct Search<'a> {
    problem: &'a Problem,
    cells: Vec<Cell>,
    /// The position in `cells` for each index on the board.
    positions: Vec<u32>,
    /// For each cell, its group in each family. Each family has a spare one for the cells on none of its segments.
    groups_of: Vec<u32>,
    groups: Vec<Group>,
    /// How many pieces are a move away from each cell.
    threats: Vec<u32>,
    /// Depends only on what the decisions so far mean for the cells ahead.
    fingerprint: u128,
    score: Score,
    /// Whether each decided cell holds a piece.
    decisions: Vec<bool>,
}

fn token(seed: u64) -> u128 {
    fastrand::Rng::with_seed(seed).u128(..)
}

pub(super) fn backtrack(problem: &Problem, watch: &Watch) -> Result<Verdict, Error> {
    let is_total = |goal: &Goal| matches!(goal, Goal::Most | Goal::Fewest | Goal::Heaviest | Goal::Lightest);
    let has_window = problem.rules.lines.iter().any(|lines| lines.window.is_some());
    if has_window || !problem.has_plain_amounts() || !problem.goals.iter().all(is_total) {
        return Err(Error::Inapplicable(
            "`backtrack` knows no amounts, windows, even loads or bottlenecks".into(),
        ));
    }
    if let Some(cells) = pieces::clash(problem) {
        return Ok(Verdict::Impossible(Certificate::Chain(cells.into())));
    }
    let mut search = Search::new(problem)?;
    if let Some(overfull) = search.groups.iter().find(|group| group.room < 0) {
        return Ok(Verdict::Impossible(Certificate::Shortage {
            need: Vec::new(),
            allow: vec![overfull.segment],
        }));
    }
    if search.groups.iter().any(|group| group.lacking > group.ahead) {
        return Ok(Verdict::Impossible(Certificate::Search));
    }
    let mut best_case = filled(search.cells.len() + 1, (0, 0))?;
    for position in (0..search.cells.len()).rev() {
        best_case[position] = plus(best_case[position + 1], search.worth(position).max((0, 0)));
    }

    let mut record = None;
    let mut best = Vec::new();
    let mut seen: HashMap<u128, Score> = HashMap::new();
    let mut steps = 0u32;
    let finished = loop {
        steps = steps.wrapping_add(1);
        if steps.is_multiple_of(1024) && watch.expired() {
            break false;
        }
        let position = search.decisions.len();
        let state = search.fingerprint.wrapping_add(token(3 * position as u64));
        if Some(plus(search.score, best_case[position])) > record && seen.get(&state) < Some(&search.score) {
            if position == search.cells.len() {
                record = Some(search.score);
                best.clone_from(&search.decisions);
                // A record costs a copy of the board, so the clock is read after each.
                steps = 1023;
            } else {
                if seen.len() == REMEMBERED {
                    seen.clear();
                }
                seen.insert(state, search.score);
                if search.decide(true) || search.decide(false) {
                    continue;
                }
            }
        }
        if !search.next_branch() {
            break true;
        }
    };

    let placed = search.cells.iter().zip(&best).filter(|(_, placed)| **placed).map(|(&cell, _)| cell);
    let mut cells = collected(placed.chain(problem.cells_with(Role::Fixed)))?;
    cells.sort();
    let fixed: i128 = problem.cells_with(Role::Fixed).map(|cell| problem.board.weight(cell)).sum();
    let bound = match problem.goals[..] {
        [Goal::Heaviest] => Some(fixed + best_case[0].0),
        [Goal::Lightest] => Some(fixed - best_case[0].0),
        _ => None,
    };
    Ok(match record.map(|_| Answer::Cells(cells)) {
        Some(answer) if finished => Verdict::Optimal(answer, Certificate::Search),
        None if finished => Verdict::Impossible(Certificate::Search),
        answer => Verdict::Unfinished(answer, bound),
    })
}

fn plus(a: Score, b: Score) -> Score {
    (a.0 + b.0, a.1 + b.1)
}

impl<'a> Search<'a> {
    fn new(problem: &'a Problem) -> Result<Self, Error> {
        let board = &problem.board;
        let families = problem.rules.lines.len();
        let cells = collected(problem.cells_with(Role::Open))?;
        let mut positions = filled(board.len(), NONE)?;
        for (position, &cell) in (0..).zip(&cells) {
            positions[board.index(cell)] = position;
        }

        let mut groups: Vec<Group> = Vec::new();
        let mut groups_of = filled(cells.len() * families, 0)?;
        let count = |quota: u64| i64::try_from(quota).unwrap_or(i64::MAX);
        for (family, lines) in problem.rules.lines.iter().enumerate() {
            let segments = Segments::new(board, &lines.family)?;
            let min = lines.picker(&lines.min, board);
            let max = lines.picker(&lines.max, board);
            let first = groups.len();
            let own = segments.starts().iter().map(|&start| start as usize);
            let quotas =
                own.map(|start| (board.cell(start), count(min(start)), max(start).map_or(i64::MAX, count)));
            for (start, lacking, room) in quotas.chain([(Cell { row: 0, column: 0 }, 0, i64::MAX)]) {
                let segment = Segment { family: family as u32, start };
                let token = token(3 * groups.len() as u64 + 1);
                push(&mut groups, Group { segment, lacking, room, ahead: 0, token, pieces: 0 })?;
            }
            let group_at =
                |cell: Cell| first + segments.of(board.index(cell)).unwrap_or(segments.starts().len());
            for cell in problem.cells_with(Role::Fixed) {
                groups[group_at(cell)].lacking -= 1;
                groups[group_at(cell)].room -= 1;
            }
            for (position, &cell) in cells.iter().enumerate() {
                groups_of[position * families + family] =
                    u32::try_from(group_at(cell)).map_err(|_| Error::TooLarge)?;
                groups[group_at(cell)].ahead += 1;
            }
        }
        let threats = filled(cells.len(), 0)?;
        let mut search = Search {
            problem,
            cells,
            positions,
            groups_of,
            groups,
            threats,
            fingerprint: 0,
            score: (0, 0),
            decisions: Vec::new(),
        };
        for cell in problem.cells_with(Role::Fixed) {
            search.threaten(cell, 0, true);
        }
        Ok(search)
    }

    fn worth(&self, position: usize) -> Score {
        let weight = self.problem.board.weight(self.cells[position]);
        let gain = |goal: &Goal| match goal {
            Goal::Most => 1,
            Goal::Fewest => -1,
            Goal::Heaviest => weight,
            _ => -weight,
        };
        let first = self.problem.goals[0];
        let second = self.problem.goals.iter().find(|goal| goal.is_weight() != first.is_weight());
        (gain(&first), second.map_or(0, gain))
    }

    fn own_groups(&self, position: usize) -> std::ops::Range<usize> {
        let families = self.problem.rules.lines.len();
        position * families..(position + 1) * families
    }

    /// Adds or removes a piece's threat to the cells from `first` on.
    fn threaten(&mut self, cell: Cell, first: usize, add: bool) {
        for target in self.problem.landings(cell).flatten() {
            let position = self.positions[self.problem.board.index(target)] as usize;
            if position >= first
                && let Some(threats) = self.threats.get_mut(position)
            {
                *threats = if add { *threats + 1 } else { *threats - 1 };
                if *threats == u32::from(add) {
                    self.fingerprint ^= token(3 * position as u64 + 2);
                }
            }
        }
    }

    /// Decides the next cell, if the rules allow it.
    fn decide(&mut self, place: bool) -> bool {
        let position = self.decisions.len();
        let mut groups =
            self.groups_of[self.own_groups(position)].iter().map(|&group| &self.groups[group as usize]);
        let allowed = if place {
            self.threats[position] == 0 && groups.all(|group| group.room > 0)
        } else {
            groups.all(|group| group.lacking < group.ahead)
        };
        if allowed {
            self.apply(position, place, 1);
            self.decisions.push(place);
        }
        allowed
    }

    /// Makes a decision if `way` is 1, and takes it back if `way` is -1.
    fn apply(&mut self, position: usize, place: bool, way: i64) {
        let pieces = way * i64::from(place);
        for slot in self.own_groups(position) {
            let group = &mut self.groups[self.groups_of[slot] as usize];
            // A group with no cells ahead no longer matters, and leaves the fingerprint.
            let trace =
                |group: &Group| if group.ahead > 0 { group.pieces.wrapping_mul(group.token) } else { 0 };
            self.fingerprint ^= trace(group);
            group.lacking -= pieces;
            group.room -= pieces;
            group.ahead -= way;
            group.pieces = group.pieces.wrapping_add_signed(pieces.into());
            self.fingerprint ^= trace(group);
        }
        if self.threats[position] > 0 {
            self.fingerprint ^= token(3 * position as u64 + 2);
        }
        if place {
            self.threaten(self.cells[position], position + 1, way > 0);
            let worth = self.worth(position);
            self.score = plus(self.score, (i128::from(way) * worth.0, i128::from(way) * worth.1));
        }
    }

    /// Goes back to the last piece that can be left out instead. Returns false if there is none.
    fn next_branch(&mut self) -> bool {
        while let Some(placed) = self.decisions.pop() {
            self.apply(self.decisions.len(), placed, -1);
            if placed && self.decide(false) {
                return true;
            }
        }
        false
    }
}
