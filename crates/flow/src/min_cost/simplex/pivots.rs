//! The simplex's tree of flows, and the pivots that improve it.

use base::memory::{NONE, collected, filled, push, reserved};

use super::basis::Basis;
use super::pricing::{Candidate, Pricing, REVERSED};
use super::start;
use super::tree::{Branch, Tree, shift};
use crate::Algorithm;
use crate::column::Column;
use crate::error::Fault;
use crate::min_cost::problem::{Problem, Standing, Verdict};
use crate::number::Word;
use crate::options::Meter;

/// Is told the work that each pivot took in the tree, and may then finish the problem with another engine, which may go on
/// from where the simplex stands.
type Relief<'a> = &'a mut dyn FnMut(
    usize,
    &dyn Fn() -> Result<Standing, Fault>,
    &mut Meter,
) -> Result<Option<Verdict>, Fault>;

/// Starts from `basis`, if there is one, and leaves the last tree there.
pub(in crate::min_cost) fn solve(
    problem: &Problem,
    basis: Option<&mut Basis>,
    relief: Option<Relief>,
    meter: &mut Meter,
) -> Result<Verdict, Fault> {
    meter.note(Algorithm::NetworkSimplex);
    // A tree arc carries what the supplies and the full arcs on one side of it leave over.
    let most_flow = problem.most_flow()?;
    let artificial = problem.far()?;

    // A potential is at most twice the artificial cost, and a reduced cost at most five times.
    let fits = |limit: i128| artificial < limit / 5 && most_flow < limit;
    if fits(i32::MAX.into()) {
        Simplex::<i32>::solve(problem, basis, relief, meter)
    } else if fits(i64::MAX.into()) {
        Simplex::<i64>::solve(problem, basis, relief, meter)
    } else if fits(i128::MAX) {
        Simplex::<i128>::solve(problem, basis, relief, meter)
    } else {
        Err(Fault::Overflow)
    }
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

#[inline(always)]
fn room_of<W: Word>(problem: &Problem, arc: usize) -> W {
    W::narrow(problem.room(arc).min(W::MAX.wide()))
}

impl<W: Word> Simplex<W> {
    fn solve(
        problem: &Problem,
        basis: Option<&mut Basis>,
        relief: Option<Relief>,
        meter: &mut Meter,
    ) -> Result<Verdict, Fault> {
        let mut simplex = Self::new(problem, basis.as_deref(), meter)?;
        let outcome = simplex.run(problem, relief, meter);
        if let Some(basis) = basis {
            *basis = simplex.basis()?;
        }
        match outcome? {
            Some(verdict) => Ok(verdict),
            None => simplex.verdict(problem),
        }
    }

    fn new(problem: &Problem, basis: Option<&Basis>, meter: &mut Meter) -> Result<Self, Fault> {
        let arcs = problem.arcs;
        let stride = (arcs.len() / arcs.node_count.max(1)).max(3);
        let mut arc_of = reserved(arcs.len())?;
        for start in 0..stride {
            arc_of.extend((start as u32..arcs.len() as u32).step_by(stride));
        }
        let mut candidates = collected(arc_of.iter().map(|&arc| arc as usize).map(|arc| Candidate {
            from: arcs.tails[arc],
            to: arcs.heads[arc],
            cost: W::narrow(problem.cost(arc)),
        }))?;

        let mut surplus = collected(problem.surplus.iter())?;
        let hung = if let Some(basis) = basis.filter(|basis| !basis.hung.is_empty()) {
            basis.plant(problem, (&mut candidates, &mut arc_of), &mut surplus)?
        } else {
            // These arcs are empty and point to the root, so the tree is strongly feasible.
            let room = |candidate: u32| room_of::<W>(problem, arc_of[candidate as usize] as usize);
            let found =
                start::paths_to_demands(&candidates, &surplus, |candidate| room(candidate) > W::ZERO, meter)?;
            let branch = |candidate| Branch { candidate, room_up: room(candidate), room_down: W::ZERO };
            collected(found.into_iter().map(|(node, candidate)| (node, branch(candidate))))?
        };

        let artificial = problem.far()?;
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

        let mut parents = reserved(hung.len())?;
        for (node, own) in hung {
            let Candidate { from, to, cost } = candidates[own.candidate as usize];
            let (parent, rise) = if from == node { (to, cost) } else { (from, -cost) };
            potential[node as usize] = potential[parent as usize] - rise;
            branch[node as usize] = own;
            parents.push((node, parent));
        }
        let tree = Tree::new(arcs.node_count as u32, parents.into_iter())?;
        Ok(Simplex { candidates, arc_of, potential, branch, tree, paths: Default::default() })
    }

    /// The arc behind a candidate; `None` for an artificial one.
    fn arc(&self, candidate: u32) -> Option<usize> {
        self.arc_of.get(candidate as usize).map(|arc| (arc & !REVERSED) as usize)
    }

    fn reverse(&mut self, candidate: usize) {
        self.candidates[candidate].reverse();
        self.arc_of[candidate] ^= REVERSED;
    }

    /// Pivots until the tree is optimal, and returns a verdict only if it comes sooner.
    fn run(
        &mut self,
        problem: &Problem,
        mut relief: Option<Relief>,
        meter: &mut Meter,
    ) -> Result<Option<Verdict>, Fault> {
        let mut pricing = Pricing::new(self.candidates.len());
        while let (Some((reduced, entering)), priced) = pricing.choose(&self.candidates, &self.potential) {
            let arc = (self.arc_of[entering] & !REVERSED) as usize;
            let Some(work) = self.pivot(entering, reduced, room_of(problem, arc)) else {
                let [down, up] = &self.paths;
                let around =
                    up.iter().chain(down.iter().rev()).map(|&node| self.branch[node as usize].candidate);
                let rest = around.filter_map(|candidate| self.arc(candidate));
                return Ok(Some(Verdict::NegativeCycle([arc].into_iter().chain(rest).collect())));
            };
            pricing.note_pivot(work);
            meter.spend(priced + work)?;
            if let Some(relief) = &mut relief
                && let Some(verdict) = relief(work, &|| self.standing(problem), meter)?
            {
                return Ok(Some(verdict));
            }
        }
        Ok(None)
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

    /// The arcs of the reversed candidates. Those outside the tree are full.
    fn reversed_arcs(&self) -> impl Iterator<Item = usize> {
        self.arc_of.iter().filter(|&arc| arc & REVERSED != 0).map(|arc| (arc ^ REVERSED) as usize)
    }

    fn basis(&self) -> Result<Basis, Fault> {
        let mut basis = Basis::default();
        let mut in_tree = filled(self.arc_of.len(), false)?;
        let mut node = self.tree.next[self.branch.len()];
        while let Some(branch) = self.branch.get(node as usize) {
            if let Some(arc) = self.arc(branch.candidate) {
                in_tree[arc] = true;
                push(&mut basis.hung, (node, arc as u32))?;
            }
            node = self.tree.next[node as usize];
        }
        for arc in self.reversed_arcs().filter(|&arc| !in_tree[arc]) {
            push(&mut basis.full, arc as u32)?;
        }
        Ok(basis)
    }

    /// The flows leave out those on the artificial arcs.
    fn standing(&self, problem: &Problem) -> Result<Standing, Fault> {
        let arcs = problem.arcs;
        let mut flows = Column::zeros(arcs.len())?;
        for arc in self.reversed_arcs() {
            flows.set(arc, problem.room(arc))?;
        }
        for (node, branch) in (0..).zip(&self.branch) {
            if let Some(arc) = self.arc(branch.candidate) {
                let flow = if arcs.tails[arc] == node { branch.room_down } else { branch.room_up };
                flows.set(arc, flow.wide())?;
            }
        }
        Ok(Standing {
            flows,
            potentials: W::column(collected(self.potential[..arcs.node_count].iter().copied())?),
        })
    }

    fn verdict(self, problem: &Problem) -> Result<Verdict, Fault> {
        let is_used = |branch: &Branch<W>| branch.room_up.min(branch.room_down) > W::ZERO;
        if self.branch.iter().any(|branch| self.arc(branch.candidate).is_none() && is_used(branch)) {
            return Ok(Verdict::Infeasible);
        }
        let Standing { flows, potentials } = self.standing(problem)?;
        Ok(Verdict::Optimal { flows, potentials })
    }
}
