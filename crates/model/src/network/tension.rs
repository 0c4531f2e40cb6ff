//! The best potentials, whose difference along each arc must lie within its bounds.
//!
//! The dual is a min-cost flow with an edge for each bound.

use base::memory::{NONE, filled, push};
use base::{Column, Numbers};

use super::closure::Closure;
use super::resumption::add_owned;
use super::transshipment::{Shipped, Transshipment};
use super::{Graph, Verdict};
use crate::interval::{Interval, plus};
use crate::intervals::Intervals;
use crate::run::Run;
use crate::{Error, Form};

/// An edge's owner is twice its arc, plus 1 if it stands for the lower bound.
type Owners = Vec<u32>;

/// A variable that only one row has is a leaf of the spanning tree. If the row is an equation, the leaf's potential is a
/// fixed amount above that of the row's tail. The two then count as one node, which halves many a network.
pub(super) struct Merged<'a> {
    graph: &'a Graph,
    bounds: &'a Intervals,
    /// For each leaf, the arc of that row, or [`NONE`]. It may be empty.
    rows: Vec<u32>,
}

impl<'a> Merged<'a> {
    pub(super) fn none(graph: &'a Graph, bounds: &'a Intervals) -> Self {
        Merged { graph, bounds, rows: Vec::new() }
    }

    fn new(graph: &'a Graph, bounds: &'a Intervals, first_row: usize) -> Result<Self, Error> {
        let mut merged = Merged { graph, bounds, rows: filled(graph.leaves.len(), NONE)? };
        for (arc, &[tail, head]) in graph.ends.iter().enumerate().skip(first_row) {
            if let Some(leaf) = merged.leaf(head)
                && bounds.get(arc).fixed().is_some()
                && !graph.ends[graph.leaves[leaf] as usize].contains(&tail)
            {
                merged.rows[leaf] = arc as u32;
            }
        }
        Ok(merged)
    }

    fn leaf(&self, node: u32) -> Option<usize> {
        (node as usize).checked_sub(self.graph.node_count - self.rows.len())
    }

    /// The row by which a node is merged.
    #[inline]
    fn row(&self, node: u32) -> Option<usize> {
        self.leaf(node).map(|leaf| self.rows[leaf]).filter(|&row| row != NONE).map(|row| row as usize)
    }

    /// The node that stands for this one, and how far this one lies above it.
    #[inline]
    fn place(&self, node: u32) -> (u32, i128) {
        self.row(node).map_or((node, 0), |row| (self.graph.ends[row][0], self.bounds.get(row).clamp(0)))
    }

    pub(super) fn dual(&self, gains: &Column) -> Result<(Transshipment, Owners), Error> {
        let mut dual = Transshipment::with_nodes(self.graph.node_count)?;
        let mut owners = Vec::new();
        for (arc, ends) in
            self.graph.ends.iter().enumerate().filter(|(arc, ends)| self.row(ends[1]) != Some(*arc))
        {
            let [(tail, at_tail), (head, at_head)] = [self.place(ends[0]), self.place(ends[1])];
            let Interval { lower, upper } = self.bounds.get(arc).plus(at_tail - at_head)?;
            if let Some(upper) = upper {
                dual.add_edge([tail, head], None, upper)?;
                push(&mut owners, 2 * arc as u32)?;
            }
            if let Some(lower) = lower {
                dual.add_edge([head, tail], None, -lower)?;
                push(&mut owners, 2 * arc as u32 + 1)?;
            }
            if arc < gains.len() {
                dual.presend([tail, head], -gains.get(arc))?;
            }
        }
        Ok((dual, owners))
    }

    /// The row of a merged leaf takes what balances the flow there.
    fn prices(
        &self,
        owners: &[u32],
        flows: impl Iterator<Item = (usize, i128)>,
        gain: impl Fn(usize) -> i128,
    ) -> Result<Numbers, Error> {
        let mut prices = Numbers::zeros(self.graph.ends.len())?;
        add_owned(&mut prices, owners, flows)?;
        for (&row, &arc) in self.rows.iter().zip(&self.graph.leaves).filter(|&(&row, _)| row != NONE) {
            let (row, arc) = (row as usize, arc as usize);
            let left = plus(gain(arc), -prices.get(arc))?;
            prices.set(row, if self.graph.ends[arc][1] == self.graph.ends[row][1] { left } else { -left })?;
        }
        Ok(prices)
    }

    /// `potential` is given the node that stands for another, and how far that one lies above it.
    fn tensions(&self, potential: impl Fn((u32, i128)) -> i128) -> Result<Numbers, Error> {
        let tension = |&[tail, head]: &[u32; 2]| {
            potential(self.place(head)).saturating_sub(potential(self.place(tail)))
        };
        Ok(Numbers::try_from_iter(self.graph.ends.iter().map(tension))?)
    }
}

pub(super) fn solve(
    graph: &Graph,
    bounds: &Intervals,
    gains: &Column,
    run: &mut Run,
) -> Result<Verdict, Error> {
    if let Some(closure) = Closure::of(graph, bounds, gains, run)? {
        return closure.solve(run);
    }
    let merged = Merged::new(graph, bounds, gains.len())?;
    let (dual, owners) = merged.dual(gains)?;
    Ok(match dual.min_cost(Form::Tension, run)? {
        Shipped::Optimal { flows, potentials } => Verdict::Optimal {
            values: merged.tensions(|(node, above)| potentials.get(node as usize).saturating_add(above))?,
            prices: merged.prices(&owners, flows.nonzero(), |arc| gains.get(arc))?,
        },
        Shipped::Cycle(edges) => Verdict::Infeasible {
            prices: merged.prices(&owners, edges.into_iter().map(|edge| (edge, 1)), |_| 0)?,
        },
        Shipped::Stuck(is_stuck) => {
            Verdict::Unbounded { ray: merged.tensions(|(node, _)| -i128::from(is_stuck[node as usize]))? }
        }
    })
}
