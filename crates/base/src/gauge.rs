//! Potentials that take the costs off a network's arcs.

use crate::memory::{collected, filled};
use crate::{Halt, Meter};

/// No potential is larger than this, so that a few of them can be added without a check.
const HIGHEST: u128 = i128::MAX as u128 / 8;

/// Union-find that also keeps differences of potentials, under which its arcs have no reduced cost.
pub struct Gauge {
    parents: Vec<u32>,
    /// Each node's potential less its parent's.
    rises: Vec<i128>,
}

impl Gauge {
    /// Takes each arc's tail, head and cost. `None` at the first cycle that has a cost, whichever way its arcs point, or
    /// if the costs add up to more than 124 bits.
    pub fn of(
        node_count: usize,
        arcs: impl Iterator<Item = (u32, u32, i128)>,
        meter: &Meter,
    ) -> Result<Option<Gauge>, Halt> {
        let mut gauge = Gauge { parents: collected(0..node_count as u32)?, rises: filled(node_count, 0)? };
        // A potential is a sum of the costs of some arcs in the forest.
        let mut in_forest = 0;
        for (tail, head, cost) in arcs {
            meter.spend(1)?;
            let [(from, at_tail), (to, at_head)] = [gauge.find(tail), gauge.find(head)];
            if from == to {
                if at_head - at_tail == cost {
                    continue;
                }
                return Ok(None);
            }
            in_forest += cost.unsigned_abs();
            if in_forest > HIGHEST {
                return Ok(None);
            }
            let reduced = cost + at_tail - at_head;
            let (root, child, rise) = if from < to { (from, to, reduced) } else { (to, from, -reduced) };
            gauge.parents[child as usize] = root;
            gauge.rises[child as usize] = rise;
        }
        Ok(Some(gauge))
    }

    /// A node's root, and its potential if the root's is 0.
    #[inline]
    pub fn find(&mut self, mut node: u32) -> (u32, i128) {
        let mut potential = 0;
        while let parent = self.parents[node as usize]
            && parent != node
        {
            self.rises[node as usize] += self.rises[parent as usize];
            self.parents[node as usize] = self.parents[parent as usize];
            potential += self.rises[node as usize];
            node = self.parents[node as usize];
        }
        (node, potential)
    }
}

#[cfg(test)]
mod tests {
    use super::Gauge;
    use crate::{Meter, Watch};

    fn potentials(arcs: &[(u32, u32, i128)]) -> Option<[(u32, i128); 4]> {
        let mut gauge = Gauge::of(4, arcs.iter().copied(), &Meter::new(&Watch::default())).unwrap()?;
        Some([0, 1, 2, 3].map(|node| gauge.find(node)))
    }

    #[test]
    fn only_cycles_without_a_cost_have_potentials() {
        assert_eq!(potentials(&[(2, 1, 5), (0, 2, 3), (0, 1, 8)]), Some([(0, 0), (0, 8), (0, 3), (3, 0)]));
        assert_eq!(potentials(&[(2, 1, 5), (0, 2, 3), (0, 1, 7)]), None);
    }

    #[test]
    fn huge_costs_do_not_overflow() {
        assert_eq!(potentials(&[(0, 1, 1), (1, 2, i128::MIN)]), None);
        assert_eq!(potentials(&[(0, 1, 1), (1, 0, i128::MAX)]), None);
    }
}
