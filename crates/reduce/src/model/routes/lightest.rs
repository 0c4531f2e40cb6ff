//! The lightest of the most walks on a lattice, by successive shortest paths from each start in turn.
//!
//! A walk that is not made costs the bonus, so every start sends all that it may to the hub: through the lattice, or
//! straight there at that cost. Each place has a height, which never exceeds its distance to the hub. A search by costs
//! less the drop in height stops at the hub, and raises only the places that it has settled.

use std::ops::Range;

use flow::Algorithm;
use grid_model::{MAX_CELLS, Numbers};

use super::frontier::Frontier;
use super::stated::{Arcs, Routes};
use super::walks::Traffic;
use crate::memory::{collected, filled, push};
use crate::model::column::UNLIMITED;
use crate::model::lattice::{Extent, Pattern};
use crate::model::run::Run;
use crate::watch::Watch;
use crate::{Error, Stage};

/// Heights and distances stay within a few bonuses, so they fit in 64 bits.
const GREATEST_BONUS: i128 = 1 << 60;
/// Each start may search the whole lattice. Where many crowd each other, the engines of `flow` repay their lists of arcs.
const MOST_STARTS: usize = 32;
const UNSEEN: i64 = i64::MAX;
/// In place of a pattern's number: the step between a node's own entrance and exit.
const WITHIN: u16 = u16::MAX;

/// Node n has its entrance at place 2n, and its exit at 2n + 1.
#[derive(Clone, Copy)]
struct Place {
    height: i64,
    distance: i64,
}

struct Search<'a> {
    routes: &'a Routes,
    extent: Extent,
    patterns: &'a [Pattern],
    /// The rows and the columns from which no pattern crosses an edge of the lattice.
    inner: [Range<usize>; 2],
    is_present: &'a [bool],
    bonus: i64,
    places: Vec<Place>,
    /// For each place that was seen, the pattern by which it was reached.
    came_by: Vec<u16>,
    /// The walks that start at each node, pass it and end there, and those that leave it by each pattern.
    started: Vec<i32>,
    passing: Vec<i32>,
    ended: Vec<i32>,
    moving: Vec<i32>,
    seen: Vec<u32>,
    frontier: Frontier,
    steps: usize,
}

/// Returns the flow and each node's three potentials; or `None` if the engine or the sizes do not suit, or there is
/// no limit.
pub(super) fn solve(
    routes: &Routes,
    bonus: i128,
    run: &mut Run,
) -> Result<Option<(Traffic, Numbers)>, Error> {
    let Arcs::Lattice { extent, patterns, is_present } = &routes.arcs else { return Ok(None) };
    let starts = (0..routes.len()).filter(|&node| routes.starts.get(node) != 0).count();
    if run.algorithm != Algorithm::Auto || bonus > GREATEST_BONUS || starts > MOST_STARTS {
        return Ok(None);
    }
    let count = routes.len();
    let watch = run.watch;
    let solved = run.timed(Stage::Solving, || {
        let mut search = Search {
            routes,
            extent: *extent,
            patterns,
            inner: [0, 1].map(|axis| {
                let reach = patterns
                    .iter()
                    .map(|pattern| pattern.offset[axis].unsigned_abs() as usize)
                    .max()
                    .unwrap_or(0);
                reach..extent.sizes[axis].saturating_sub(reach)
            }),
            is_present,
            bonus: bonus as i64,
            places: filled(2 * count, Place { height: 0, distance: UNSEEN })?,
            came_by: filled(2 * count, WITHIN)?,
            started: filled(count, 0)?,
            passing: filled(count, 0)?,
            ended: filled(count, 0)?,
            moving: filled(count * patterns.len(), 0)?,
            seen: Vec::new(),
            frontier: Frontier::default(),
            steps: 0,
        };
        Ok::<_, Error>(search.send_all(&watch)?.then_some(search))
    })?;
    let Some(search) = solved else { return Ok(None) };
    run.note("shortest-paths");
    run.stats.nodes = 2 * count;
    run.stats.edges = count * (patterns.len() + 1);
    search.results().map(Some)
}

/// What a limit leaves after some use.
#[inline]
fn room(limit: i128, used: i32) -> i128 {
    if limit == UNLIMITED { i128::MAX } else { limit - i128::from(used) }
}

impl Search<'_> {
    /// Returns false if some walk has no limit.
    fn send_all(&mut self, watch: &Watch) -> Result<bool, Error> {
        let mut walks = 0;
        for node in (0..self.routes.len()).filter(|&node| self.routes.starts.get(node) != 0) {
            let mut left = room(self.routes.starts.get(node), 0);
            while left > 0 {
                let last = self.shortest(2 * node, watch)?;
                if last == 2 * node {
                    break;
                }
                let amount = self.bottleneck(2 * node, last).min(left);
                if amount > i128::from(u64::MAX) {
                    return Ok(false);
                }
                // A path that ends at an entrance takes the place of the walks from there.
                walks += if last % 2 == 1 { amount } else { 0 };
                if walks > MAX_CELLS as i128 {
                    return Err(Error::TooLarge);
                }
                self.send(2 * node, last, amount as i32);
                left -= amount;
            }
        }
        Ok(true)
    }

    #[inline]
    fn position(&self, node: usize) -> [usize; 2] {
        let columns = self.extent.sizes[1] as u32;
        [(node as u32 / columns) as usize, (node as u32 % columns) as usize]
    }

    #[inline]
    fn move_room(&self, node: usize, number: usize) -> i128 {
        room(
            self.patterns[number].limit(node).unwrap_or(UNLIMITED),
            self.moving[node * self.patterns.len() + number],
        )
    }

    /// `reach` is the distance of the place that the step leaves, less its height, plus the step's cost. Returns whether
    /// that is the best way to `place` so far.
    #[inline(always)]
    fn improve(&mut self, place: usize, reach: i64, by: u16) -> Result<bool, Error> {
        let own = &mut self.places[place];
        let distance = reach + own.height;
        if distance >= own.distance {
            return Ok(false);
        }
        if own.distance == UNSEEN {
            push(&mut self.seen, place as u32)?;
        }
        own.distance = distance;
        self.came_by[place] = by;
        Ok(true)
    }

    #[inline(always)]
    fn offer(&mut self, mut place: usize, reach: i64, by: u16) -> Result<(), Error> {
        if !self.improve(place, reach, by)? {
            return Ok(());
        }
        // The entrance of a node that no walk uses leads only to its exit, so it need not wait for its turn.
        if place.is_multiple_of(2) && self.passing[place / 2] == 0 {
            place += 1;
            if self.routes.upper.get(place / 2) == 0 || !self.improve(place, reach, WITHIN)? {
                return Ok(());
            }
        }
        self.frontier.add(self.places[place].distance, place as u32)
    }

    /// Dijkstra's search. Returns the place from which a shortest path enters the hub.
    fn shortest(&mut self, start: usize, watch: &Watch) -> Result<usize, Error> {
        self.offer(start, -self.places[start].height, WITHIN)?;
        let mut best = ((self.bonus - self.places[start].height).max(0), start);
        while let Some((distance, place)) = self.frontier.next().filter(|&(distance, _)| distance < best.0) {
            let place = place as usize;
            if distance > self.places[place].distance {
                continue;
            }
            self.steps += 1;
            watch.tick(self.steps)?;
            let node = place / 2;
            let reach = distance - self.places[place].height;
            if place % 2 == 1 {
                if room(self.routes.ends.get(node), self.ended[node]) > 0 {
                    best = best.min((reach, place));
                }
                self.leave(node, reach)?;
            } else {
                if self.started[node] > 0 && reach + self.bonus < best.0 {
                    best = (reach + self.bonus, place);
                }
                self.enter(node, reach)?;
            }
        }
        self.frontier.clear();
        for place in self.seen.drain(..) {
            let own = &mut self.places[place as usize];
            own.height += (best.0 - own.distance).max(0);
            own.distance = UNSEEN;
        }
        Ok(best.1)
    }

    /// The steps from a node's entrance: to its exit, and back along the walks that have come in.
    #[inline]
    fn enter(&mut self, node: usize, reach: i64) -> Result<(), Error> {
        if self.passing[node] > 0 {
            let position = self.position(node);
            for (number, pattern) in self.patterns.iter().enumerate() {
                if let Some(before) = self.extent.landing(position, pattern.offset.map(i32::saturating_neg))
                    && self.moving[before * self.patterns.len() + number] > 0
                {
                    self.offer(2 * before + 1, reach - self.routes.weights.get(node) as i64, number as u16)?;
                }
            }
        }
        if room(self.routes.upper.get(node), self.passing[node]) > 0 {
            self.offer(2 * node + 1, reach, WITHIN)?;
        }
        Ok(())
    }

    /// The steps from a node's exit: back to its entrance, and on by each move.
    #[inline]
    fn leave(&mut self, node: usize, reach: i64) -> Result<(), Error> {
        if self.passing[node] > 0 {
            self.offer(2 * node, reach, WITHIN)?;
        }
        let position = self.position(node);
        let is_inner = self.inner.iter().zip(position).all(|(range, at)| range.contains(&at));
        for (number, pattern) in self.patterns.iter().enumerate() {
            let stride =
                pattern.offset[0] as isize * self.extent.sizes[1] as isize + pattern.offset[1] as isize;
            let landed = if is_inner {
                Some(node.wrapping_add_signed(stride))
            } else {
                self.extent.landing(position, pattern.offset)
            };
            if let Some(next) = landed
                && next != node
                && self.is_present[next]
                && pattern.leaves(node)
                && (pattern.limits.is_none() || self.move_room(node, number) > 0)
            {
                self.offer(2 * next, reach + self.routes.weights.get(next) as i64, number as u16)?;
            }
        }
        Ok(())
    }

    /// The place before one on the latest shortest path.
    fn before(&self, place: usize) -> usize {
        let Some(pattern) = self.patterns.get(usize::from(self.came_by[place])) else { return place ^ 1 };
        let offset = if place % 2 == 1 { pattern.offset } else { pattern.offset.map(i32::saturating_neg) };
        self.extent.landing(self.position(place / 2), offset).map_or(place, |node| 2 * node + 1 - place % 2)
    }

    fn bottleneck(&self, start: usize, last: usize) -> i128 {
        let mut amount = match last % 2 {
            1 => room(self.routes.ends.get(last / 2), self.ended[last / 2]),
            _ => self.started[last / 2].into(),
        };
        let mut place = last;
        while place != start {
            let node = place / 2;
            let before = self.before(place);
            amount = amount.min(match (self.came_by[place], place % 2 == 1) {
                (WITHIN, true) => room(self.routes.upper.get(node), self.passing[node]),
                (WITHIN, false) => self.passing[node].into(),
                (number, true) => self.moving[node * self.patterns.len() + usize::from(number)].into(),
                (number, false) => self.move_room(before / 2, number.into()),
            });
            place = before;
        }
        amount
    }

    fn send(&mut self, start: usize, last: usize, amount: i32) {
        self.started[start / 2] += amount;
        match last % 2 {
            1 => self.ended[last / 2] += amount,
            _ => self.started[last / 2] -= amount,
        }
        let mut place = last;
        while place != start {
            let before = self.before(place);
            let stride = self.patterns.len();
            match (self.came_by[place], place % 2 == 1) {
                (WITHIN, true) => self.passing[place / 2] += amount,
                (WITHIN, false) => self.passing[place / 2] -= amount,
                (number, true) => self.moving[place / 2 * stride + usize::from(number)] -= amount,
                (number, false) => self.moving[before / 2 * stride + usize::from(number)] += amount,
            }
            place = before;
        }
    }

    /// A potential is the opposite of a height.
    fn results(self) -> Result<(Traffic, Numbers), Error> {
        let mut steps = Vec::new();
        for node in (0..self.passing.len()).filter(|&node| self.passing[node] > 0) {
            for (pattern, &amount) in self.patterns.iter().zip(&self.moving[node * self.patterns.len()..]) {
                if let Some(next) =
                    self.extent.landing(self.position(node), pattern.offset).filter(|_| amount > 0)
                {
                    push(&mut steps, ([node as u32, next as u32], amount.into()))?;
                }
            }
        }
        let starts = (0..).zip(&self.started).filter(|&(_, &amount)| amount > 0);
        let starts = collected(starts.map(|(node, &amount)| (node, amount.into())))?;
        let mut potentials = Vec::new();
        potentials.try_reserve_exact(3 * self.passing.len())?;
        for (node, own) in self.places.chunks(2).enumerate() {
            potentials.extend([
                -own[0].height - self.routes.weights.get(node) as i64,
                -own[0].height,
                -own[1].height,
            ]);
        }
        Ok((Traffic { starts, steps, ends: self.ended.into() }, potentials.into()))
    }
}
