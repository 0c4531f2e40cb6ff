//! The primal network simplex method (Dantzig, 1951), with Cunningham's leaving rule (1976).
//!
//! Supplies and demands start on artificial arcs at an extra root, too dear to stay in any feasible optimum.
//! The tree is strongly feasible: every node can send some flow up to the root, which rules out cycling.

use super::pricing::{Candidate, Pricing};
use super::start;
use super::tree::Tree;
use crate::Algorithm;
use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::max_flow::bounds::add;
use crate::memory::{NONE, collected, filled, reserved};
use crate::number::Word;
use crate::options::Meter;
use crate::shape::Arcs;

pub(crate) enum Verdict {
    Optimal {
        flows: Column,
        potentials: Column,
    },
    Infeasible,
    /// The arcs, in order, of a cycle of negative cost and infinite capacity.
    NegativeCycle(Vec<usize>),
}

/// Pivots are dear once their work in the tree comes to this many passes over the arcs.
const DEAR_PASSES: usize = 2;

/// Another engine, which gives `None` if it does not apply or gives up.
pub(crate) type Relief<'a> = &'a mut dyn FnMut(&mut Meter) -> Result<Option<Verdict>, Fault>;

/// The supplies sum to zero. `costs` and `supplies` may end early, and are zero from there on. `relief` gets one
/// try, if pivots prove dear.
pub(crate) fn solve(
    arcs: &Arcs,
    costs: &Column,
    supplies: &Column,
    relief: Option<Relief>,
    meter: &mut Meter,
) -> Result<Verdict, Fault> {
    meter.note(Algorithm::NetworkSimplex);
    let mut surplus = collected((0..arcs.node_count).map(|node| supplies.get_or_zero(node)))?;
    for ((tail, head), lower) in arcs.ends().zip(arcs.lower.iter()) {
        surplus[tail as usize] = add(surplus[tail as usize], -lower)?;
        surplus[head as usize] = add(surplus[head as usize], lower)?;
    }
    // A tree arc carries what the supplies and the full arcs on one side of it leave over.
    let finite = arcs.capacity.iter().filter(|&capacity| capacity != INFINITE);
    let most_flow = finite.chain(surplus.iter().map(|amount| amount.abs())).try_fold(0, add)?;
    let dearest = costs.iter().map(i128::abs).max().unwrap_or(0);
    let artificial = add(dearest.checked_mul(arcs.node_count as i128).ok_or(Fault::Overflow)?, 1)?;

    // A potential is at most twice the artificial cost, and a reduced cost at most five times.
    let fits = |limit: i128| artificial < limit / 5 && most_flow < limit;
    if fits(i32::MAX.into()) {
        Simplex::<i32>::new(arcs, costs, &surplus, artificial, meter)?.run(arcs, relief, meter)
    } else if fits(i64::MAX.into()) {
        Simplex::<i64>::new(arcs, costs, &surplus, artificial, meter)?.run(arcs, relief, meter)
    } else if fits(i128::MAX) {
        Simplex::<i128>::new(arcs, costs, &surplus, artificial, meter)?.run(arcs, relief, meter)
    } else {
        Err(Fault::Overflow)
    }
}

/// Set in `Simplex::arc_of` while the candidate is reversed.
const REVERSED: u32 = 1 << 31;

/// The tree arc from a node to its parent. `W::MAX` is infinite room.
#[derive(Clone, Copy)]
struct Branch<W> {
    /// The candidate, or `NONE` for an artificial arc.
    candidate: u32,
    room_up: W,
    room_down: W,
}

struct Simplex<W> {
    candidates: Vec<Candidate<W>>,
    /// The arc behind each candidate. They are dealt out so that a block samples the whole network.
    arc_of: Vec<u32>,
    potential: Vec<W>,
    branch: Vec<Branch<W>>,
    tree: Tree,
    /// The tree paths from the two ends of the entering arc up to, but without, their common ancestor.
    paths: [Vec<u32>; 2],
}

/// How much an arc can carry above its lower bound.
#[inline]
fn room_of<W: Word>(arcs: &Arcs, arc: usize) -> W {
    W::narrow(arcs.room(arc, arcs.lower.get_or_zero(arc)).min(W::MAX.wide()))
}

#[inline]
fn shift<W: Word>(room: &mut W, amount: W) {
    if *room != W::MAX {
        *room += amount;
    }
}

impl<W: Word> Simplex<W> {
    fn new(
        arcs: &Arcs,
        costs: &Column,
        surplus: &[i128],
        artificial: i128,
        meter: &mut Meter,
    ) -> Result<Self, Fault> {
        let stride = (arcs.len() / arcs.node_count.max(1)).max(3);
        let mut arc_of = reserved(arcs.len())?;
        for start in 0..stride {
            arc_of.extend((start as u32..arcs.len() as u32).step_by(stride));
        }
        let candidates = collected(arc_of.iter().map(|&arc| arc as usize).map(|arc| Candidate {
            from: arcs.tails[arc],
            to: arcs.heads[arc],
            cost: W::narrow(costs.get_or_zero(arc)),
        }))?;

        let mut potential = filled(arcs.node_count + 1, W::ZERO)?;
        let mut branch = reserved(arcs.node_count)?;
        for (&amount, potential) in surplus.iter().zip(&mut potential) {
            if amount >= 0 {
                branch.push(Branch { candidate: NONE, room_up: W::MAX, room_down: W::narrow(amount) });
            } else {
                branch.push(Branch { candidate: NONE, room_up: W::narrow(-amount), room_down: W::MAX });
                *potential = W::narrow(artificial);
            }
        }

        // These arcs are empty and point to the root, so the tree is strongly feasible.
        let room = |candidate: u32| room_of::<W>(arcs, arc_of[candidate as usize] as usize);
        let hung =
            start::paths_to_demands(&candidates, surplus, |candidate| room(candidate) > W::ZERO, meter)?;
        for &(node, candidate) in &hung {
            let Candidate { to, cost, .. } = candidates[candidate as usize];
            potential[node as usize] = potential[to as usize] - cost;
            branch[node as usize] = Branch { candidate, room_up: room(candidate), room_down: W::ZERO };
        }
        let parents = hung.iter().map(|&(node, candidate)| (node, candidates[candidate as usize].to));
        let tree = Tree::new(arcs.node_count as u32, parents)?;
        Ok(Simplex { candidates, arc_of, potential, branch, tree, paths: Default::default() })
    }

    /// The arc behind a candidate; `None` for an artificial one.
    fn arc(&self, candidate: u32) -> Option<usize> {
        self.arc_of.get(candidate as usize).map(|arc| (arc & !REVERSED) as usize)
    }

    fn reverse(&mut self, candidate: usize) {
        let Candidate { from, to, cost } = self.candidates[candidate];
        self.candidates[candidate] = Candidate { from: to, to: from, cost: -cost };
        self.arc_of[candidate] ^= REVERSED;
    }

    fn run(mut self, arcs: &Arcs, mut relief: Option<Relief>, meter: &mut Meter) -> Result<Verdict, Fault> {
        let mut pricing = Pricing::new(self.candidates.len());
        let mut allowance = DEAR_PASSES * arcs.len();
        while let (Some((reduced, entering)), priced) = pricing.choose(&self.candidates, &self.potential) {
            let arc = (self.arc_of[entering] & !REVERSED) as usize;
            let Some(work) = self.pivot(entering, reduced, room_of(arcs, arc)) else {
                let [down, up] = &self.paths;
                let around =
                    up.iter().chain(down.iter().rev()).map(|&node| self.branch[node as usize].candidate);
                let rest = around.filter_map(|candidate| self.arc(candidate));
                return Ok(Verdict::NegativeCycle([arc].into_iter().chain(rest).collect()));
            };
            pricing.note_pivot(work);
            meter.spend(priced + work)?;
            allowance = allowance.saturating_sub(work);
            if allowance == 0
                && let Some(relief) = relief.take()
                && let Some(verdict) = relief(meter)?
            {
                return Ok(verdict);
            }
        }
        self.verdict(arcs)
    }

    /// Sends flow round the cycle that the candidate closes. Returns the work, or `None` if nothing limits it.
    fn pivot(&mut self, entering: usize, reduced: W, room: W) -> Option<usize> {
        let Candidate { from, to, .. } = self.candidates[entering];
        let [down, up] = &mut self.paths;
        down.clear();
        up.clear();
        // Flow runs from the apex down to `from`, over the candidate, and up from `to`. Of the arcs that
        // fill up, the last in that order leaves, which keeps the tree strongly feasible.
        let (mut least_down, mut least_up) = ((W::MAX, 0), (W::MAX, 0));
        let (mut left, mut right) = (from, to);
        while left != right {
            if self.tree.size[left as usize] < self.tree.size[right as usize] {
                down.push(left);
                if self.branch[left as usize].room_down < least_down.0 {
                    least_down = (self.branch[left as usize].room_down, down.len());
                }
                left = self.tree.parent[left as usize];
            } else {
                up.push(right);
                if self.branch[right as usize].room_up <= least_up.0 {
                    least_up = (self.branch[right as usize].room_up, up.len());
                }
                right = self.tree.parent[right as usize];
            }
        }
        let amount = room.min(least_down.0).min(least_up.0);
        if amount == W::MAX {
            return None;
        }
        if amount > W::ZERO {
            for (path, amount) in [(&*down, -amount), (&*up, amount)] {
                for &node in path {
                    shift(&mut self.branch[node as usize].room_up, -amount);
                    shift(&mut self.branch[node as usize].room_down, amount);
                }
            }
        }
        let work = down.len() + up.len();
        let mut remaining = room;
        shift(&mut remaining, -amount);

        let candidate = entering as u32;
        let (stem, anchor, mut branch, change) = if least_up.0 == amount {
            (&up[..least_up.1], from, Branch { candidate, room_up: amount, room_down: remaining }, reduced)
        } else if room == amount {
            self.reverse(entering);
            return Some(work);
        } else {
            (&down[..least_down.1], to, Branch { candidate, room_up: remaining, room_down: amount }, -reduced)
        };
        // Each stem node inherits the arc of the one below it, turned over. The top one's arc leaves.
        for &node in stem {
            let old = std::mem::replace(&mut self.branch[node as usize], branch);
            branch = Branch { candidate: old.candidate, room_up: old.room_down, room_down: old.room_up };
        }
        self.tree.rehang(stem, anchor, left);
        let (bottom, top) = (stem[0], stem[stem.len() - 1]);
        if let Some(leaving) = self.candidates.get(branch.candidate as usize) {
            // It filled up in the direction of the cycle, so now it can only take flow against it.
            if (leaving.from == top) == (least_up.0 == amount) {
                self.reverse(branch.candidate as usize);
            }
        }

        // Walking in from both ends lets two cache misses overlap.
        let (mut first, mut last) = (bottom, self.tree.last[bottom as usize]);
        let moved = self.tree.size[first as usize];
        for _ in 0..moved / 2 {
            self.potential[first as usize] += change;
            self.potential[last as usize] += change;
            (first, last) = (self.tree.next[first as usize], self.tree.previous[last as usize]);
        }
        if moved % 2 == 1 {
            self.potential[first as usize] += change;
        }
        Some(work + moved as usize)
    }

    fn verdict(mut self, arcs: &Arcs) -> Result<Verdict, Fault> {
        let mut flows = Column::zeros(arcs.len())?;
        for (arc, lower) in arcs.lower.iter().enumerate() {
            flows.set(arc, lower)?;
        }
        for arc in self.arc_of.iter().filter(|&arc| arc & REVERSED != 0).map(|arc| (arc ^ REVERSED) as usize)
        {
            flows.set(arc, arcs.capacity.get(arc))?;
        }
        for (node, branch) in (0..).zip(&self.branch) {
            let Some(arc) = self.arc(branch.candidate) else {
                if branch.room_up.min(branch.room_down) > W::ZERO {
                    return Ok(Verdict::Infeasible);
                }
                continue;
            };
            let above_lower = if arcs.tails[arc] == node { branch.room_down } else { branch.room_up };
            flows.set(arc, add(above_lower.wide(), arcs.lower.get_or_zero(arc))?)?;
        }
        self.potential.pop();
        Ok(Verdict::Optimal { flows, potentials: W::column(self.potential) })
    }
}
