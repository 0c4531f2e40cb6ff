//! The check of `place` along lines: quotas, covers, prices and shortages.

use grid_model::{Cell, Role};

use crate::checking::{Runs, add_times, first_open_without, known_families, legal, proved};
use crate::memory::{collected, filled};
use crate::words::listed;
use crate::{Goal, Lines, Problem, Refusal, Segment};

/// Checks that every segment holds its quota of `cells`, and that `cover`, if given, has room for no more.
pub(super) fn quotas_and_cover(
    problem: &Problem,
    cells: &[Cell],
    cover: Option<&[Segment]>,
) -> Result<(), Refusal> {
    let board = &problem.board;
    let mut covered = filled(cover.map_or(0, |_| board.len()), false)?;
    let (mut runs, mut held, mut room) = (Runs(Vec::new()), Tally::new(board.len())?, 0);
    for (family, lines) in (0..).zip(&problem.rules.lines) {
        runs.relabel(board, &lines.family)?;
        let name = |key: usize| problem.name_of(Segment { family, start: board.cell(key) });
        held.clear();
        for &cell in cells {
            let key = runs.at(board.index(cell));
            let count = held.raise(key);
            if let Some(max) = lines.pick(&lines.max, board, key).filter(|&max| count > max) {
                let first = cells.iter().find(|&&other| runs.at(board.index(other)) == key).unwrap_or(&cell);
                legal!(
                    max != 1 || !lines.names.is_empty(),
                    "{} and {} see each other",
                    problem.place_of(*first),
                    problem.place_of(cell)
                );
                return Err(Refusal::Illegal(format!("{} holds more than {max}", name(key))));
            }
        }
        for key in runs.keys().take_while(|_| lines.min != [0]) {
            let (count, min) = (held.get(key), lines.pick(&lines.min, board, key));
            legal!(count >= min, "{} holds {count}, but needs {min}", name(key));
        }

        let Some(cover) = cover else { continue };
        held.clear();
        for &segment in cover.iter().filter(|segment| segment.family == family) {
            let key = runs.key_of(problem, segment)?;
            let max = lines.pick(&lines.max, board, key);
            proved!(max.is_some() && held.raise(key) == 1, "{} has no limit, or is listed twice", name(key));
            room += i128::from(max.unwrap_or(0));
        }
        room -=
            problem.cells_with(Role::Fixed).filter(|&cell| held.get(runs.at(board.index(cell))) > 0).count()
                as i128;
        // A wall's key is clamped to the spare last entry, which is never raised.
        let (listed, spare) = (&held.low[..=board.len()], board.len());
        covered
            .iter_mut()
            .zip(&runs.0)
            .for_each(|(covered, &key)| *covered |= listed[spare.min(key as usize)] > 0);
    }

    let Some(cover) = cover else { return Ok(()) };
    known_families(problem, cover.iter().copied())?;
    let counts_cells = problem.uniform_weight().is_some_and(|weight| match problem.rules.goal {
        Goal::Max => weight > 0,
        Goal::Min => weight < 0,
        Goal::Fill => true,
    });
    proved!(counts_cells, "a cover bounds the number of cells, which is not the goal here");
    if let Some(cell) = first_open_without(board, &covered) {
        return Err(Refusal::Unproved(format!("the certificate does not cover {}", problem.place_of(cell))));
    }
    let placed = cells.len() - board.count(Role::Fixed);
    proved!(
        placed as i128 == room,
        "the answer has {placed} cells, but the certificate leaves room for {room}"
    );
    Ok(())
}

/// A count for each key, at one byte each: the rare counts that pass 255 go on in a map.
struct Tally {
    low: Vec<u8>,
    beyond: std::collections::HashMap<usize, u64>,
}

impl Tally {
    fn new(keys: usize) -> Result<Self, Refusal> {
        Ok(Tally { low: filled(keys + 1, 0)?, beyond: Default::default() })
    }

    fn clear(&mut self) {
        self.low.fill(0);
        self.beyond.clear();
    }

    #[inline]
    fn raise(&mut self, key: usize) -> u64 {
        let Some(count) = self.low[key].checked_add(1) else { return self.raise_beyond(key) };
        self.low[key] = count;
        count.into()
    }

    #[cold]
    fn raise_beyond(&mut self, key: usize) -> u64 {
        *self.beyond.entry(key).or_default() += 1;
        self.get(key)
    }

    #[inline]
    fn get(&self, key: usize) -> u64 {
        match self.low[key] {
            u8::MAX => 255 + self.beyond.get(&key).unwrap_or(&0),
            count => count.into(),
        }
    }
}

/// The fixed cells on each segment, by key.
fn fixed_tally(problem: &Problem, runs: &Runs) -> Result<Tally, Refusal> {
    let mut fixed = Tally::new(problem.board.len())?;
    problem.cells_with(Role::Fixed).for_each(|cell| _ = fixed.raise(runs.at(problem.board.index(cell))));
    Ok(fixed)
}

/// What is left of a segment's `min` and `max` for the open cells.
fn remaining(problem: &Problem, lines: &Lines, fixed: &Tally, key: usize) -> (i128, Option<i128>) {
    let (min, max) =
        (lines.pick(&lines.min, &problem.board, key), lines.pick(&lines.max, &problem.board, key));
    (min.saturating_sub(fixed.get(key)).into(), max.map(|max| i128::from(max) - i128::from(fixed.get(key))))
}

/// No legal choice of open cells gains more than this (weak duality).
///
/// Each chosen cell pays the prices of its segments and keeps the rest. A segment takes in at most its price
/// times its `max` if the price is positive, and times its `min` if it is negative.
pub(super) fn priced_bound(
    problem: &Problem,
    prices: &[(Segment, i128)],
    gain: impl Fn(Cell) -> i128,
) -> Result<i128, Refusal> {
    known_families(problem, prices.iter().map(|(segment, _)| *segment))?;
    let (board, mut bound) = (&problem.board, 0);
    let mut kept = collected(problem.cells_with(Role::Open).map(gain))?;
    for (family, lines) in (0..).zip(&problem.rules.lines) {
        let runs = Runs::new(board, &lines.family)?;
        let (fixed, mut price_of) = (fixed_tally(problem, &runs)?, filled(board.len(), 0)?);
        for &(segment, price) in prices.iter().filter(|(segment, _)| segment.family == family) {
            let key = runs.key_of(problem, segment)?;
            let (min, max) = remaining(problem, lines, &fixed, key);
            proved!(
                price <= 0 || max.is_some(),
                "{} has no limit, so it can have no price",
                problem.name_of(segment)
            );
            add_times(&mut bound, price, if price > 0 { max.unwrap_or(0) } else { min })?;
            add_times(&mut price_of[key], price, 1)?;
        }
        for (kept, cell) in kept.iter_mut().zip(problem.cells_with(Role::Open)) {
            add_times(kept, price_of[runs.at(board.index(cell))], -1)?;
        }
    }
    kept.into_iter().try_for_each(|kept| add_times(&mut bound, kept.max(0), 1))?;
    Ok(bound)
}

/// If cells that gain nothing must gain less than nothing, there is no legal choice.
pub(super) fn shortage(problem: &Problem, need: &[Segment], allow: &[Segment]) -> Result<String, Refusal> {
    let prices = collected(
        need.iter().map(|&segment| (segment, -1)).chain(allow.iter().map(|&segment| (segment, 1))),
    )?;
    let lacking = priced_bound(problem, &prices, |_| 0)?.saturating_neg();
    proved!(lacking > 0, "those segments can all be satisfied");

    let board = &problem.board;
    let first = need.first().or(allow.first()).copied().ok_or_else(crate::checking::wrong_certificate)?;
    let lines = &problem.rules.lines[first.family as usize];
    let runs = Runs::new(board, &lines.family)?;
    if need.is_empty() {
        let key = runs.key_of(problem, first)?;
        let fixed =
            collected(problem.cells_with(Role::Fixed).filter(|&cell| runs.at(board.index(cell)) == key))?;
        let places = listed(fixed.iter().map(|&cell| problem.place_of(cell)));
        return Ok(match lines.pick(&lines.max, board, key) {
            Some(1) => format!("the fixed pieces at {places} see each other"),
            max => format!(
                "{} may hold {}, but has fixed cells at {places}",
                problem.name_of(first),
                max.unwrap_or(0)
            ),
        });
    }

    let (fixed, mut is_needy, mut needed) = (fixed_tally(problem, &runs)?, filled(board.len(), false)?, 0);
    for &segment in need.iter().filter(|segment| segment.family == first.family) {
        let key = runs.key_of(problem, segment)?;
        is_needy[key] = true;
        needed += remaining(problem, lines, &fixed, key).0;
    }
    let names = listed(need.iter().map(|&segment| problem.name_of(segment)));
    let more = if problem.cells_with(Role::Fixed).any(|cell| is_needy[runs.at(board.index(cell))]) {
        " more"
    } else {
        ""
    };
    let (wish, them) = match need {
        [_] => (format!("{names} needs {needed}{more}"), "it"),
        _ => (format!("{names} need {needed}{more} between them"), "them"),
    };
    let usable = || problem.cells_with(Role::Open).filter(|&cell| is_needy[runs.at(board.index(cell))]);
    let other = (0..).zip(&problem.rules.lines).find(|(family, _)| *family != first.family);
    Ok(match other {
        _ if usable().next().is_none() => format!("{wish}, but no open cell lies on {them}"),
        None => format!("{wish}, but there is room for only {}", needed - lacking),
        Some((family, lines)) => {
            let crossing = Runs::new(board, &lines.family)?;
            let mut keys = collected(usable().map(|cell| crossing.at(board.index(cell))))?;
            keys.sort_unstable();
            keys.dedup();
            let takers =
                listed(keys.iter().map(|&key| problem.name_of(Segment { family, start: board.cell(key) })));
            format!("{wish}, but only {takers} can take {them}, which makes {} at most", needed - lacking)
        }
    })
}
