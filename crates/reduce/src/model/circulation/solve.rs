//! Solving a circulation aim by aim, with the cheapest engine that fits each.

use flow::{CostFlow, Network};
use grid_model::Numbers;

use super::arcs::{Circulation, Dual, FIRST_NODE, HUB};
use super::convex::Pieces;
use crate::Error;
use crate::model::aim::{Aim, Meaning, add_product};
use crate::model::column::{Column, UNLIMITED, as_limit};
use crate::model::narrowing::{Banned, Narrowing, settle_all_but_last};
use crate::model::outcome::{Optimum, Outcome, Proof};
use crate::model::run::{Blocked, Run, SINK, SOURCE, unblocked};
use base::memory::{collected, filled};

/// An optimal flow, and potentials that prove it for `aim`.
struct Solved {
    flows: Numbers,
    potentials: Numbers,
    aim: Aim,
}

impl Circulation {
    #[inline]
    fn margin(&self, aim: Aim, potentials: &Numbers, arc: usize) -> i128 {
        let [from, to] = self.ends_of(arc);
        self.gain(aim, arc).saturating_add(potentials.get(to).saturating_sub(potentials.get(from)))
    }

    fn dual(&self, aim: Aim, potentials: Numbers) -> Result<Numbers, Error> {
        Ok(match self.dual {
            Dual::Potentials => potentials,
            Dual::Margins => Numbers::try_from_iter(
                (self.observed..self.len()).map(|arc| self.margin(aim, &potentials, arc)),
            )?,
        })
    }

    fn plan(&self) -> Result<Numbers, Error> {
        Ok(Numbers::try_from_iter(self.flows.iter().take(self.observed))?)
    }

    /// Every cycle gains the same, so the answer is a greatest flow or a least one, and its cut gives the potentials.
    fn count(&self, gain: i128, run: &mut Run) -> Result<Result<Solved, Blocked>, Error> {
        let best = match run.flow(self.network(&run.watch)?, gain > 0)? {
            Ok(best) => best,
            Err(blocked) => return Ok(Err(blocked)),
        };
        let mut potentials = Numbers::zeros(self.node_count)?;
        if gain > 0 || best.value() > 0 {
            for node in best.min_cut().side.into_iter().filter(|&node| node >= FIRST_NODE) {
                potentials.set(node, -gain)?;
            }
        }
        let flows = self.spread(self.busy_arcs().zip(best.edges().map(|edge| edge.amount)))?;
        Ok(Ok(Solved { flows, potentials, aim: Aim::Linear { unit: gain, sign: 0 } }))
    }

    fn best(&self, aim: Aim, run: &mut Run) -> Result<Result<Solved, Blocked>, Error> {
        if let Some(gain) = self.gain_per_cycle(aim) {
            return self.count(gain, run);
        }
        let solved = if aim == Aim::Even {
            Pieces::new(self)?.solve(self, run)?
        } else {
            match run.min_cost(self.cost_network(aim, |_| true, &run.watch)?)? {
                Ok(best) => {
                    let flows = self.spread(self.busy_arcs().zip(best.edges().map(|edge| edge.amount)))?;
                    Ok((best, flows))
                }
                Err(blocked) => Err(blocked),
            }
        };
        Ok(match solved {
            Ok((best, flows)) => Ok(Solved { flows, potentials: from_hub(&best)?, aim }),
            Err(blocked) => Err(blocked),
        })
    }

    fn narrow(&mut self, Solved { flows, potentials, aim }: &Solved) -> Result<(), Error> {
        let mut evens = self.evens.clone().into_iter().filter(|_| *aim == Aim::Even).peekable();
        for arc in 0..self.len() {
            let margin = self.margin(*aim, potentials, arc);
            let flow = flows.get(arc);
            let (lower, upper) = match evens.next_if(|&(even, _)| even == arc) {
                // One unit more costs 2 × load + 1, and one less saves 2 × load − 1.
                Some((_, base)) => {
                    let may_fall = margin == 2 * (base + flow) - 1 && flow > self.lower.get(arc);
                    let may_rise = margin == 2 * (base + flow) + 1 && self.has_room(arc, flow);
                    (flow - i128::from(may_fall), flow + i128::from(may_rise))
                }
                None if margin == 0 => continue,
                None => (flow, flow),
            };
            self.lower.set(arc, lower)?;
            self.upper.set(arc, upper)?;
        }
        Ok(())
    }

    /// Hoffman's condition fails at the stuck nodes or at all others, inward or outward. Of the readings that hold,
    /// the one with the fewest lower bounds makes the plainest message.
    fn farkas(&self, stuck: Vec<usize>) -> Result<Proof, Error> {
        let mut is_stuck = filled(self.node_count, false)?;
        for node in stuck {
            is_stuck[node] = true;
        }
        let mut readings = Vec::new();
        for (inside, height) in [(true, 1), (true, -1), (false, 1), (false, -1)] {
            let raised = (0..self.node_count).map(|node| node >= FIRST_NODE && is_stuck[node] == inside);
            let potentials = Numbers::try_from_iter(raised.map(|raised| if raised { height } else { 0 }))?;
            let mut bound = Some(0);
            let mut needy = 0;
            for arc in 0..self.len() {
                match self.margin(Aim::ANY, &potentials, arc) {
                    0 => {}
                    1 if self.upper.get(arc) == UNLIMITED => bound = None,
                    1 => bound = bound.map(|bound| bound + self.upper.get(arc)),
                    _ => {
                        bound = bound.map(|bound| bound - self.lower.get(arc));
                        needy += usize::from(self.lower.get(arc) > 0);
                    }
                }
            }
            if bound.is_some_and(|bound| bound < 0) {
                readings.push((needy, potentials));
            }
        }
        let plainest = readings.into_iter().min_by_key(|(needy, _)| *needy);
        let (_, potentials) =
            plainest.ok_or_else(|| Error::CheckFailed("the stuck nodes show no shortage".into()))?;
        Ok(Proof::Farkas(self.dual(Aim::ANY, potentials)?))
    }

    /// The arcs of a cycle without limit, from the hub on.
    fn ray(&self, edges: &[usize]) -> Result<Proof, Error> {
        let busy = collected(self.busy_arcs())?;
        let mut arcs = collected(edges.iter().map(|&edge| busy[edge]))?;
        let start = arcs.iter().position(|&arc| self.ends_of(arc)[0] == HUB).unwrap_or(0);
        arcs.rotate_left(start);
        Ok(Proof::Ray(arcs))
    }

    /// The network of the last aim, and how the value follows from its optimum. `weights` are for bottlenecks.
    pub(in crate::model) fn export(
        mut self,
        aims: &[Aim],
        weights: &Column,
        run: &mut Run,
    ) -> Result<(Optimum, Meaning), Error> {
        let aim = settle_all_but_last(&mut self, aims, weights, run)?;
        let mut settled = 0;
        for arc in (0..self.len()).filter(|&arc| self.is_idle(arc)) {
            add_product(&mut settled, aim.worth(self.weights.get(arc)), self.lower.get(arc))?;
        }
        let (optimum, meaning) = match (aim, self.gain_per_cycle(aim)) {
            (_, Some(gain)) => {
                let worth = aim.worth(self.cycle_weight.unwrap_or(0));
                let network = self.network(&run.watch)?;
                if gain > 0 && network.edges().all(|edge| edge.lower == 0) {
                    (Optimum::MaxFlow(network), Meaning::times(worth))
                } else {
                    let cost = if gain > 0 { -1 } else { 1 };
                    (closed(&network, cost)?, Meaning::times(worth * cost))
                }
            }
            (Aim::Even, _) => {
                let mut pieces = Pieces::new(&self)?;
                // Solving makes the costs exact around the optimum. An infeasible network stays so.
                _ = pieces.solve(&self, run)?;
                for &(arc, base) in &self.evens {
                    add_product(&mut settled, base + self.lower.get(arc), base + self.lower.get(arc))?;
                }
                (Optimum::MinCost(pieces.network(&self, run)?.0), Meaning::times(1))
            }
            (_, None) => {
                (Optimum::MinCost(self.cost_network(aim, |_| true, &run.watch)?), aim.meaning().of_loss(0)?)
            }
        };
        Ok((optimum, meaning.plus(settled)?))
    }
}

/// Closes a network with an arc from its sink back to its source, which alone has a cost.
fn closed(network: &Network, cost: i128) -> Result<Optimum, Error> {
    let mut closed = flow::CostNetwork::with_nodes(network.node_count());
    for edge in network.edges() {
        let copy = closed.add_edge(edge.from, edge.to, edge.capacity, 0)?;
        closed.set_lower_bound(copy, edge.lower)?;
    }
    closed.add_edge(SINK, SOURCE, as_limit(UNLIMITED), cost)?;
    Ok(Optimum::MinCost(closed))
}

fn from_hub(best: &CostFlow) -> Result<Numbers, Error> {
    let hub = best.potentials().nth(HUB).map_or(0, |(_, potential)| potential);
    Ok(Numbers::try_from_iter(best.potentials().map(|(_, potential)| potential - hub))?)
}

impl Narrowing for Circulation {
    fn optimise(&mut self, aim: Aim, run: &mut Run) -> Result<Outcome, Error> {
        let solved = match self.best(aim, run)? {
            Ok(solved) => solved,
            Err(Blocked::Infeasible(nodes)) => return Ok(Outcome::Impossible(self.farkas(nodes)?)),
            // A ray counts only if something is legal.
            Err(Blocked::Unbounded(edges)) => {
                let mut any_engine = Run::like(run);
                return Ok(Outcome::Impossible(match self.count(0, &mut any_engine)? {
                    Err(Blocked::Infeasible(nodes)) => self.farkas(nodes)?,
                    feasible => unblocked(feasible).and_then(|_| self.ray(&edges))?,
                }));
            }
        };
        // The value must fit too, even where the engine only counted.
        let mut value = 0;
        for (arc, flow) in solved.flows.nonzero() {
            add_product(&mut value, aim.worth(self.weights.get(arc)).abs(), flow)?;
        }
        self.narrow(&solved)?;
        self.flows = solved.flows;
        Ok(Outcome::proved(self.plan()?, self.dual(solved.aim, solved.potentials)?))
    }

    fn any_without(&mut self, banned: Banned, run: &mut Run) -> Result<Outcome, Error> {
        let mut without = self.clone();
        for arc in (0..self.observed).filter(|&arc| banned(arc)) {
            if self.lower.get(arc) > 0 {
                return Ok(Outcome::Impossible(Proof::Farkas(Numbers::default())));
            }
            without.upper.set(arc, 0)?;
        }
        match without.count(0, run)? {
            Err(Blocked::Infeasible(nodes)) => Ok(Outcome::Impossible(without.farkas(nodes)?)),
            solved => {
                self.flows = unblocked(solved)?.flows;
                Ok(Outcome::proved(self.plan()?, Numbers::default()))
            }
        }
    }

    fn ban(&mut self, banned: Banned) -> Result<(), Error> {
        for arc in (0..self.observed).filter(|&arc| banned(arc)) {
            self.upper.set(arc, 0)?;
        }
        Ok(())
    }
}
