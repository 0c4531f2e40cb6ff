//! The lightest of the most walks on a lattice, by successive shortest paths from each start in turn.
//!
//! A walk that is not made costs the bonus, so every start sends all that it may to the hub: through the lattice, or
//! straight there at that cost. Each place has a height, which never exceeds its distance to the hub. A search by costs
//! less the drop in height stops at the hub, and raises only the places that it has settled.

use flow::Algorithm;
use grid_model::{MAX_CELLS, Numbers};

use super::frontier::Frontier;
use super::residual::{Arc, MOST_PATTERNS, Openings, Residual, WITHIN};
use super::stated::{Arcs, Routes};
use super::walks::Traffic;
use crate::model::run::Run;
use crate::{Error, Stage};
use base::Watch;
use base::memory::{collected, filled, push};

/// Heights and distances stay below this many bonuses.
const HEADROOM: i128 = 8;

/// The type that heights and distances are kept in.
trait Length: Copy + Into<i64> {
    /// The distance of a place outside a search.
    const UNSEEN: Self;

    fn narrow(length: i64) -> Self;
    fn numbers(lengths: Vec<Self>) -> Numbers;
}

macro_rules! lengths {
    ($($type:ty)*) => {$(
        impl Length for $type {
            const UNSEEN: Self = <$type>::MAX;

            #[inline(always)]
            fn narrow(length: i64) -> Self {
                debug_assert!(Self::try_from(i128::from(length)).is_ok());
                length as $type
            }

            fn numbers(lengths: Vec<Self>) -> Numbers {
                lengths.into()
            }
        }
    )*};
}
lengths!(i32 i64);

const ENTRANCE: usize = 0;
const EXIT: usize = 1;

/// All that a search reads of a node. The arrays are by [`ENTRANCE`] and [`EXIT`].
#[derive(Clone, Copy)]
struct Node<L> {
    height: [L; 2],
    distance: [L; 2],
    weight: L,
    openings: Openings,
}

impl<L> AsMut<Openings> for Node<L> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut Openings {
        &mut self.openings
    }
}

struct Search<'a, L> {
    residual: Residual<'a>,
    pattern_count: usize,
    bonus: i64,
    nodes: Vec<Node<L>>,
    /// For each place that was seen, the pattern by which it was reached.
    came_by: Vec<u8>,
    /// The nodes of the places that were seen, some of them twice.
    seen: Vec<u32>,
    frontier: Frontier,
    watch: Watch,
    steps: usize,
}

/// Returns the flow and each node's three potentials; or `None` if the engine or the sizes do not suit, or there is
/// no limit.
pub(super) fn solve(
    routes: &Routes,
    bonus: i128,
    run: &mut Run,
) -> Result<Option<(Traffic, Numbers)>, Error> {
    let Arcs::Lattice { patterns, .. } = &routes.arcs else { return Ok(None) };
    let fits = |greatest: i64| bonus < i128::from(greatest) / HEADROOM;
    if run.algorithm != Algorithm::Auto || !fits(i64::MAX) || patterns.len() > MOST_PATTERNS {
        return Ok(None);
    }
    let watch = run.watch;
    let solve = if fits(i32::MAX.into()) { Search::<i32>::solve } else { Search::<i64>::solve };
    let solved = run.timed(Stage::Solving, || solve(routes, bonus as i64, watch))?;
    if solved.is_some() {
        run.note("shortest-paths");
        run.stats.nodes = 2 * routes.len();
        run.stats.edges = routes.len() * (patterns.len() + 1);
    }
    Ok(solved)
}

impl<L: Length> Search<'_, L> {
    fn solve(routes: &Routes, bonus: i64, watch: Watch) -> Result<Option<(Traffic, Numbers)>, Error> {
        let Arcs::Lattice { extent, patterns, is_present } = &routes.arcs else { return Ok(None) };
        let residual = Residual::new(routes, *extent, patterns)?;
        let [rows, columns] = extent.sizes;
        let mut nodes = Vec::new();
        nodes.try_reserve_exact(routes.len())?;
        let mut row_openings = filled(columns, Openings::default())?;
        for row in 0..rows {
            watch.after_pass(if row % 64 == 0 { row * columns } else { 0 })?;
            residual.open_row(row, is_present, &mut row_openings);
            nodes.extend((row * columns..).zip(&row_openings).map(|(node, &openings)| Node {
                height: [L::narrow(0); 2],
                distance: [L::UNSEEN; 2],
                // The weight of a node that no walk enters need not be below the bonus.
                weight: L::narrow(routes.weights.get(node).clamp(0, bonus.into()) as i64),
                openings,
            }));
        }
        let mut search = Search {
            residual,
            pattern_count: patterns.len(),
            bonus,
            came_by: filled(2 * nodes.len(), WITHIN)?,
            nodes,
            seen: Vec::new(),
            frontier: Frontier::new(),
            watch,
            steps: 0,
        };
        let mut starts = collected(routes.starts.nonzero().map(|(node, _)| node as u32))?;
        if starts.len() > 1 {
            search.measure_from_ends()?;
            // The nearest go first, so that later ones seldom have to displace them.
            starts.sort_by_key(|&node| search.nodes[node as usize].height[ENTRANCE].into());
        }
        if !search.send_all(&starts)? {
            return Ok(None);
        }
        let potentials = search.potentials()?;
        Ok(Some((search.residual.into_traffic()?, potentials)))
    }

    /// Sets each height to the distance from the hub while there are no walks, which steers every search straight to it.
    fn measure_from_ends(&mut self) -> Result<(), Error> {
        for (number, node) in (0..).zip(&mut self.nodes) {
            let is_end = node.openings.may_end;
            node.height = [L::narrow(if is_end { 0 } else { self.bonus }); 2];
            if is_end {
                self.frontier.add(0, number)?;
            }
        }
        while let Some((distance, number)) = self.frontier.next() {
            self.steps += 1;
            self.watch.tick(self.steps)?;
            let node = self.nodes[number as usize];
            if distance > node.height[EXIT].into() {
                continue;
            }
            if !node.openings.has_room {
                self.nodes[number as usize].height[ENTRANCE] = L::narrow(self.bonus);
                continue;
            }
            let further = distance + node.weight.into();
            for pattern in 0..self.pattern_count {
                let before = self.residual.before(number as usize, pattern);
                if let Some(other) = self.nodes.get_mut(before)
                    && other.openings.onward >> pattern & 1 == 1
                    && further < other.height[EXIT].into()
                {
                    other.height = [L::narrow(further); 2];
                    self.frontier.add(further, before as u32)?;
                }
            }
        }
        self.frontier.clear();
        Ok(())
    }

    /// Returns false if some walk has no limit.
    fn send_all(&mut self, starts: &[u32]) -> Result<bool, Error> {
        let mut walks = 0;
        for start in starts.iter().map(|&node| node as usize) {
            let mut left = self.residual.room(Arc::Start(start));
            while left > 0 {
                let last = self.shortest(start)?;
                if last == 2 * start {
                    break;
                }
                let mut amount = left;
                self.trace(start, last, |search, arc, is_forward| {
                    let residual = &search.residual;
                    amount = amount.min(if is_forward { residual.room(arc) } else { residual.flow(arc) });
                    Ok(())
                })?;
                if amount > i128::from(u64::MAX) {
                    return Ok(false);
                }
                // A path that ends at an entrance takes the place of the walks from there.
                walks += if last % 2 == EXIT { amount } else { 0 };
                if walks > MAX_CELLS as i128 {
                    return Err(Error::TooLarge);
                }
                self.trace(start, last, |search, arc, is_forward| {
                    search.residual.add(arc, if is_forward { amount } else { -amount }, &mut search.nodes)
                })?;
                left -= amount;
            }
        }
        Ok(true)
    }

    /// `reach` is the distance of the place that the step leaves, less its height, plus the step's cost.
    #[inline(always)]
    fn offer(&mut self, number: usize, mut half: usize, reach: i64, by: u8) -> Result<(), Error> {
        let node = &mut self.nodes[number];
        let mut distance = reach + node.height[half].into();
        if distance >= node.distance[half].into() {
            return Ok(());
        }
        if node.distance[half].into() == L::UNSEEN.into() {
            push(&mut self.seen, number as u32)?;
        }
        node.distance[half] = L::narrow(distance);
        self.came_by[2 * number + half] = by;
        // The entrance of a node that no walk uses leads only to its exit, so it need not wait for its turn.
        if half == ENTRANCE && !node.openings.is_used {
            if !node.openings.has_room {
                return Ok(());
            }
            half = EXIT;
            distance = reach + node.height[EXIT].into();
            node.distance[EXIT] = L::narrow(distance);
            self.came_by[2 * number + EXIT] = WITHIN;
        }
        self.frontier.add(distance, (2 * number + half) as u32)
    }

    /// Dijkstra's search. Returns the place from which a shortest path enters the hub.
    fn shortest(&mut self, start: usize) -> Result<usize, Error> {
        let height = self.nodes[start].height[ENTRANCE].into();
        self.offer(start, ENTRANCE, -height, WITHIN)?;
        let mut best = ((self.bonus - height).max(0), 2 * start);
        while let Some((distance, place)) = self.frontier.next().filter(|&(distance, _)| distance < best.0) {
            let place = place as usize;
            let number = place / 2;
            let node = self.nodes[number];
            if distance > node.distance[place % 2].into() {
                continue;
            }
            self.steps += 1;
            self.watch.tick(self.steps)?;
            let reach = distance - node.height[place % 2].into();
            if place % 2 == EXIT {
                if node.openings.may_end {
                    best = best.min((reach, place));
                }
                self.leave(number, node.openings, reach)?;
            } else {
                if node.openings.is_start && reach + self.bonus < best.0 {
                    best = (reach + self.bonus, place);
                }
                self.enter(number, node, reach)?;
            }
        }
        self.frontier.clear();
        for number in self.seen.drain(..) {
            let node = &mut self.nodes[number as usize];
            for (height, distance) in node.height.iter_mut().zip(&mut node.distance) {
                *height = L::narrow((*height).into() + (best.0 - (*distance).into()).max(0));
                *distance = L::UNSEEN;
            }
        }
        Ok(best.1)
    }

    /// The steps from a node's entrance: back along the walks that have come in, and to its exit.
    #[inline(always)]
    fn enter(&mut self, number: usize, node: Node<L>, reach: i64) -> Result<(), Error> {
        for pattern in ones(node.openings.backward) {
            let before = self.residual.before(number, pattern);
            self.offer(before, EXIT, reach - node.weight.into(), pattern as u8)?;
        }
        if node.openings.has_room {
            self.offer(number, EXIT, reach, WITHIN)?;
        }
        Ok(())
    }

    /// The steps from a node's exit: back to its entrance, and on by each move.
    #[inline(always)]
    fn leave(&mut self, number: usize, openings: Openings, reach: i64) -> Result<(), Error> {
        if openings.is_used {
            self.offer(number, ENTRANCE, reach, WITHIN)?;
        }
        for pattern in ones(openings.onward) {
            let next = self.residual.after(number, pattern);
            self.offer(next, ENTRANCE, reach + self.nodes[next].weight.into(), pattern as u8)?;
        }
        Ok(())
    }

    /// Visits the arcs of the latest shortest path from its last, each with whether the path passes it forward.
    #[inline(always)]
    fn trace(
        &mut self,
        start: usize,
        last: usize,
        mut visit: impl FnMut(&mut Self, Arc, bool) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let ends_walk = last % 2 == EXIT;
        visit(self, if ends_walk { Arc::End(last / 2) } else { Arc::Start(last / 2) }, ends_walk)?;
        let mut place = last;
        while place != 2 * start {
            let node = place / 2;
            let by = self.came_by[place];
            if by == WITHIN {
                visit(self, Arc::Through(node), place % 2 == EXIT)?;
                place ^= 1;
            } else if place % 2 == EXIT {
                visit(self, Arc::Move(node, by.into()), false)?;
                place = 2 * self.residual.after(node, by.into()) + ENTRANCE;
            } else {
                let before = self.residual.before(node, by.into());
                visit(self, Arc::Move(before, by.into()), true)?;
                place = 2 * before + EXIT;
            }
        }
        visit(self, Arc::Start(start), true)
    }

    /// A potential is the opposite of a height.
    fn potentials(&mut self) -> Result<Numbers, Error> {
        let mut potentials = Vec::new();
        potentials.try_reserve_exact(3 * self.nodes.len())?;
        for node in std::mem::take(&mut self.nodes) {
            let [entrance, exit] = node.height.map(|height| -height.into());
            potentials.extend([entrance - node.weight.into(), entrance, exit].map(L::narrow));
        }
        Ok(L::numbers(potentials))
    }
}

/// The positions of the set bits.
#[inline(always)]
fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(position)
    })
}
