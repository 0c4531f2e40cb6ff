//! The primal network simplex method (Dantzig, 1951), with block pricing and Cunningham's leaving rule (1976).
//!
//! It starts from a star of artificial arcs around an extra root, too dear to stay in any feasible optimum.
//! The tree is strongly feasible: every node can send some flow up to the root, which rules out cycling.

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

/// The supplies sum to zero. `costs` and `supplies` may end early, and are zero from there on.
pub(crate) fn solve(
    arcs: &Arcs,
    costs: &Column,
    supplies: &Column,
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
        Simplex::<i32>::new(arcs, costs, &surplus, artificial)?.run(arcs, costs, meter)
    } else if fits(i64::MAX.into()) {
        Simplex::<i64>::new(arcs, costs, &surplus, artificial)?.run(arcs, costs, meter)
    } else if fits(i128::MAX) {
        Simplex::<i128>::new(arcs, costs, &surplus, artificial)?.run(arcs, costs, meter)
    } else {
        Err(Fault::Overflow)
    }
}

/// An arc outside the tree, turned the way that its flow can change: a full arc is reversed, at the negated
/// cost. So an arc is worth entering exactly if its reduced cost is negative; in the tree that cost is zero.
#[derive(Clone, Copy)]
struct Candidate<W> {
    from: u32,
    to: u32,
    cost: W,
}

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
    block: usize,
    cursor: usize,
    /// The tree paths from the two ends of the entering arc up to, but without, their common ancestor.
    paths: [Vec<u32>; 2],
}

#[inline]
fn shift<W: Word>(room: &mut W, amount: W) {
    if *room != W::MAX {
        *room += amount;
    }
}

impl<W: Word> Simplex<W> {
    fn new(arcs: &Arcs, costs: &Column, surplus: &[i128], artificial: i128) -> Result<Self, Fault> {
        let block = arcs.len().isqrt().max(10);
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
        let tree = Tree::star(arcs.node_count as u32)?;
        Ok(Simplex {
            candidates,
            arc_of,
            potential,
            branch,
            tree,
            block,
            cursor: 0,
            paths: Default::default(),
        })
    }

    fn run(mut self, arcs: &Arcs, costs: &Column, meter: &mut Meter) -> Result<Verdict, Fault> {
        while let Some((entering, gain)) = self.price() {
            let arc = self.arc_of[entering] as usize;
            let room = W::narrow(arcs.room(arc, arcs.lower.get_or_zero(arc)).min(W::MAX.wide()));
            let Some(work) = self.pivot(entering, gain, room) else {
                let [down, up] = &self.paths;
                let around =
                    up.iter().chain(down.iter().rev()).map(|&node| self.branch[node as usize].candidate);
                let rest = around.filter_map(|candidate| self.arc_of.get(candidate as usize));
                return Ok(Verdict::NegativeCycle(
                    [arc].into_iter().chain(rest.map(|&arc| arc as usize)).collect(),
                ));
            };
            meter.spend(self.block + work)?;
        }
        self.verdict(arcs, costs)
    }

    /// The candidate with the most negative reduced cost in the next block that has one, and that cost.
    fn price(&mut self) -> Option<(usize, W)> {
        let mut unseen = self.candidates.len();
        while unseen > 0 {
            let start = self.cursor;
            let block = &self.candidates[start..self.candidates.len().min(start + self.block)];
            unseen = unseen.saturating_sub(block.len());
            self.cursor = (start + block.len()) % self.candidates.len();
            let mut best = (0, W::ZERO);
            for (offset, arc) in block.iter().enumerate() {
                let reduced = arc.cost + self.potential[arc.from as usize] - self.potential[arc.to as usize];
                if reduced < best.1 {
                    best = (start + offset, reduced);
                }
            }
            if best.1 < W::ZERO {
                return Some(best);
            }
        }
        None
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
            self.candidates[entering].reverse();
            return Some(work);
        } else {
            (&down[..least_down.1], to, Branch { candidate, room_up: remaining, room_down: amount }, -reduced)
        };
        // Each stem node inherits the arc of the one below it, turned over. The top one's arc leaves.
        for &node in stem {
            let old = std::mem::replace(&mut self.branch[node as usize], branch);
            branch = Branch { candidate: old.candidate, room_up: old.room_down, room_down: old.room_up };
        }
        if let Some(leaving) = self.candidates.get_mut(branch.candidate as usize) {
            // It filled up in the direction of the cycle, so now it can only take flow against it.
            if (leaving.from == stem[stem.len() - 1]) == (least_up.0 == amount) {
                leaving.reverse();
            }
        }
        self.tree.rehang(stem, anchor, left);

        // Walking in from both ends lets two cache misses overlap.
        let (mut first, mut last) = (stem[0], self.tree.last[stem[0] as usize]);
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

    fn verdict(mut self, arcs: &Arcs, costs: &Column) -> Result<Verdict, Fault> {
        let mut flows = Column::zeros(arcs.len())?;
        for (candidate, &arc) in self.candidates.iter().zip(&self.arc_of) {
            let arc = arc as usize;
            // A loop shows that it was reversed only by its cost.
            let full = candidate.from != arcs.tails[arc] || candidate.cost.wide() != costs.get_or_zero(arc);
            let flow = if full { arcs.capacity.get(arc) } else { arcs.lower.get_or_zero(arc) };
            if flow != 0 {
                flows.set(arc, flow)?;
            }
        }
        for (node, branch) in (0..).zip(&self.branch) {
            let Some(&arc) = self.arc_of.get(branch.candidate as usize) else {
                if branch.room_up.min(branch.room_down) > W::ZERO {
                    return Ok(Verdict::Infeasible);
                }
                continue;
            };
            let above_lower =
                if arcs.tails[arc as usize] == node { branch.room_down } else { branch.room_up };
            flows.set(arc as usize, add(above_lower.wide(), arcs.lower.get_or_zero(arc as usize))?)?;
        }
        self.potential.pop();
        Ok(Verdict::Optimal { flows, potentials: W::column(self.potential) })
    }
}

impl<W: Word> Candidate<W> {
    fn reverse(&mut self) {
        *self = Candidate { from: self.to, to: self.from, cost: -self.cost };
    }
}
