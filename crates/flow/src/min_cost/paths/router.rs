//! Finds first potentials, and then routes every excess.

use base::memory::{NONE, collected, filled};

use super::patience::Patience;
use super::residual::{Direction, Residual};
use super::search::Search;
use crate::Algorithm;
use crate::column::INFINITE;
use crate::error::Fault;
use crate::min_cost::problem::{HUB_DEGREE, Problem, Verdict, busiest_of};
use crate::number::Word;
use crate::options::Meter;

/// Potentials and distances stay below this many times the cost of the dearest path.
pub(super) const HEADROOM: i128 = 128;

/// The first potentials may take this many passes over the arcs; with a negative cycle they would never settle.
const START_PASSES: u64 = 8;

/// Distances to the goals cost a pass of their own, which pays for more searches than this.
const UNGUIDED: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::min_cost) enum Effort {
    WhileItPays,
    ToTheEnd,
}

/// `None` if there may be a cycle without limit, if the numbers are too great, or if `effort` is spent.
pub(in crate::min_cost) fn solve(
    problem: &Problem,
    effort: Effort,
    meter: &mut Meter,
) -> Result<Option<Verdict>, Fault> {
    let Some(far) = problem.far().ok().filter(|&far| far < i128::MAX / HEADROOM) else { return Ok(None) };
    let is_short = far < i128::from(i64::MAX) / HEADROOM;
    let mut outcome = Err(Stop::Narrow);
    if is_short && problem.dearest < i32::MAX.into() {
        outcome = Router::<i32, i64>::solve(problem, far, effort, meter);
    }
    if is_short && matches!(outcome, Err(Stop::Narrow)) {
        outcome = Router::<i64, i64>::solve(problem, far, effort, meter);
    }
    if matches!(outcome, Err(Stop::Narrow)) {
        outcome = Router::<i128, i128>::solve(problem, far, effort, meter);
    }
    match outcome {
        Ok(verdict) => Ok(Some(verdict)),
        Err(Stop::Infeasible) => Ok(Some(Verdict::Infeasible)),
        Err(Stop::Narrow | Stop::Declined) => Ok(None),
        Err(Stop::Fault(fault)) => Err(fault),
    }
}

enum Stop {
    /// The flows need a wider type.
    Narrow,
    Declined,
    Infeasible,
    Fault(Fault),
}

impl<F: Into<Fault>> From<F> for Stop {
    fn from(fault: F) -> Self {
        Stop::Fault(fault.into())
    }
}

struct Router<'a, W, P> {
    problem: &'a Problem<'a>,
    flows: Vec<W>,
    search: Search<W, P>,
    /// Searches end here, whatever its excess, until all other nodes are in balance. May be `NONE`.
    hub: u32,
    patience: Option<Patience>,
}

impl<'a, W: Word, P: Word> Router<'a, W, P> {
    fn solve(problem: &'a Problem, far: i128, effort: Effort, meter: &mut Meter) -> Result<Verdict, Stop> {
        let (busiest, degree) = busiest_of(&problem.degrees()?);
        let mut router = Router::<W, P> {
            problem,
            flows: filled(problem.arcs.len(), W::ZERO)?,
            search: Search::new(problem.arcs.node_count)?,
            hub: if degree >= HUB_DEGREE { busiest } else { NONE },
            patience: None,
        };
        let is_guided = router.find_potentials(busiest, P::narrow(far), meter)?;
        router.fill_negative_arcs()?;
        if router.hub == NONE {
            router.hub = router.lone_supplier();
        }
        if effort == Effort::WhileItPays {
            let others = (0..).zip(&router.search.nodes).filter(|&(number, _)| number != router.hub);
            let units = others.map(|(_, node)| node.excess.wide().abs()).sum();
            router.patience = Some(Patience::new(units, router.pass(), meter.spent()));
        }

        meter.note(Algorithm::Hungarian);
        router.route(Direction::Forward, is_guided, meter)?;
        router.search.turn();
        router.route(Direction::Backward, false, meter)?;
        let potentials = collected(router.search.nodes.iter().map(|node| -node.potential))?;
        Ok(Verdict::Optimal { flows: W::column(router.flows), potentials: P::column(potentials) })
    }

    fn pass(&self) -> u64 {
        (self.problem.arcs.len() + self.problem.arcs.node_count) as u64
    }

    /// Finds potentials under which few arcs are negative, and no infinite one. Returns whether they are the
    /// distances to the hub.
    fn find_potentials(&mut self, busiest: u32, far: P, meter: &mut Meter) -> Result<bool, Stop> {
        let arcs = self.problem.arcs;
        let negatives = (0..arcs.len()).filter(|&arc| self.problem.cost(arc) < 0).count();
        if negatives == 0 || negatives <= arcs.node_count / 16 && self.lower_beyond_wide_arcs(far, meter)? {
            return Ok(false);
        }
        let residual = Residual::new(self.problem, &self.flows, Direction::Backward, meter)?;
        let budget = START_PASSES * self.pass();
        // A hub with few arcs does not stand out, but networks tend to begin with it.
        let hub = if self.search.measure_in_order(&residual, busiest, far, meter)? {
            busiest
        } else if self.search.measure_in_order(&residual, 0, far, meter)? {
            0
        } else if self.search.measure_from(&residual, busiest, (far, budget), meter)? {
            busiest
        } else {
            return Err(Stop::Declined);
        };
        drop(residual);
        self.search.turn();
        self.hub = hub;
        // Only arcs out of the hub are still negative.
        let is_open = |arc| arcs.tails[arc] == hub && self.problem.room(arc) == INFINITE;
        if (0..arcs.len()).any(|arc| is_open(arc) && self.reduced_cost(arc) < P::ZERO)
            && !self.lower_beyond_wide_arcs(far, meter)?
        {
            return Err(Stop::Declined);
        }
        Ok(true)
    }

    #[inline]
    fn reduced_cost(&self, arc: usize) -> P {
        let potential = |node: u32| self.search.nodes[node as usize].potential;
        let arcs = self.problem.arcs;
        P::narrow(self.problem.cost(arc)) + potential(arcs.tails[arc]) - potential(arcs.heads[arc])
    }

    /// An arc is wide if its head could never pass on all that it can carry, so that filling it is no use. This
    /// moves negative reduced costs off such arcs to those that follow. Returns false if that does not settle.
    fn lower_beyond_wide_arcs(&mut self, far: P, meter: &mut Meter) -> Result<bool, Fault> {
        let (problem, arcs) = (self.problem, self.problem.arcs);
        let cut_down = |amount: i128| amount.clamp(0, u32::MAX.into()) as u32;
        let mut outlet = collected(problem.surplus.iter().map(|surplus| cut_down(-surplus)))?;
        for (arc, &tail) in arcs.tails.iter().enumerate() {
            outlet[tail as usize] = outlet[tail as usize].saturating_add(cut_down(problem.room(arc)));
        }
        for _ in 0..START_PASSES {
            let mut is_settled = true;
            for (arc, &head) in arcs.heads.iter().enumerate() {
                meter.spend(1)?;
                let reduced = self.reduced_cost(arc);
                if reduced < P::ZERO
                    && (problem.room(arc) == INFINITE || cut_down(problem.room(arc)) > outlet[head as usize])
                {
                    let potential = &mut self.search.nodes[head as usize].potential;
                    *potential += reduced;
                    if *potential < -(far << 2) {
                        return Ok(false);
                    }
                    is_settled = false;
                }
            }
            if is_settled {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Also enters the surpluses. Each unit of excess crosses an arc at most once in each direction of routing.
    fn fill_negative_arcs(&mut self) -> Result<(), Stop> {
        let mut budget = W::MAX.wide() / 4;
        let mut spend = |amount: i128| {
            budget = budget.checked_sub(amount.abs()).filter(|&left| left >= 0).ok_or(Stop::Narrow)?;
            Ok::<W, Stop>(W::narrow(amount))
        };
        for (node, surplus) in self.search.nodes.iter_mut().zip(self.problem.surplus.iter()) {
            node.excess = spend(surplus)?;
        }
        for (arc, (tail, head)) in self.problem.arcs.ends().enumerate() {
            if self.reduced_cost(arc) < P::ZERO {
                let flow = spend(self.problem.room(arc))?;
                self.flows[arc] = flow;
                self.search.nodes[tail as usize].excess -= flow;
                self.search.nodes[head as usize].excess += flow;
            }
        }
        Ok(())
    }

    /// The only node with an excess, if there are several deficits. Searches from those stay smaller.
    fn lone_supplier(&self) -> u32 {
        let nodes = || (0..).zip(&self.search.nodes);
        let mut suppliers = nodes().filter(|(_, node)| node.excess > W::ZERO).map(|(number, _)| number);
        let deficits = nodes().filter(|(_, node)| node.excess < W::ZERO).count();
        suppliers.next().filter(|_| deficits > 1 && suppliers.next().is_none()).unwrap_or(NONE)
    }

    fn mark_goals(&mut self) {
        for (number, node) in (0..).zip(&mut self.search.nodes) {
            node.is_goal = node.excess < W::ZERO || number == self.hub;
        }
    }

    /// Routes every excess but the hub's.
    fn route(&mut self, direction: Direction, is_guided: bool, meter: &mut Meter) -> Result<(), Stop> {
        let nodes = (0..).zip(&self.search.nodes);
        let mut starts: Vec<u32> = nodes
            .filter(|&(number, node)| node.excess > W::ZERO && number != self.hub)
            .map(|(number, _)| number)
            .collect();
        if starts.is_empty() {
            return Ok(());
        }
        if !is_guided && starts.len() > UNGUIDED {
            let turned = Residual::new(self.problem, &self.flows, direction.opposite(), meter)?;
            self.mark_goals();
            self.search.turn();
            self.search.spread_from_goals(&turned, meter)?;
            self.search.turn();
        }
        // The nearest go first, so that later ones seldom have to displace them.
        starts.sort_by_key(|&node| std::cmp::Reverse(self.search.nodes[node as usize].potential));

        let mut residual = Residual::new(self.problem, &self.flows, direction, meter)?;
        self.mark_goals();
        for start in starts {
            while self.search.nodes[start as usize].excess > W::ZERO {
                if self.patience.as_ref().is_some_and(|patience| patience.is_spent(meter.spent())) {
                    return Err(Stop::Declined);
                }
                let goal = self.search.nearest_goal(&residual, start, meter)?.ok_or(Stop::Infeasible)?;
                let wanted = if goal == self.hub { W::MAX } else { -self.search.nodes[goal as usize].excess };
                let most = wanted.min(self.search.nodes[start as usize].excess);
                let amount = self.search.augment(&mut residual, goal, most)?;
                self.search.nodes[goal as usize].is_goal = amount < wanted;
                if let Some(patience) = &mut self.patience {
                    let ends = if goal == self.hub { 1 } else { 2 };
                    patience.note_routed(ends * amount.wide(), meter.spent());
                }
            }
        }
        residual.finish(self.problem, &mut self.flows);
        Ok(())
    }
}
