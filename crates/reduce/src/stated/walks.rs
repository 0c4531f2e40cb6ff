//! Splits a flow into walks.

use grid_model::{MAX_CELLS, Numbers};

use crate::Error;
use base::memory::{NONE, filled, push};

/// A flow that balances at every node.
pub(super) struct Traffic {
    pub(super) starts: Vec<(u32, i128)>,
    /// Each step's ends, and the position of its amount.
    steps: Vec<([u32; 2], u32)>,
    amounts: Numbers,
    /// By node.
    pub(super) ends: Numbers,
}

impl Traffic {
    pub(super) fn new(node_count: usize) -> Result<Traffic, Error> {
        let ends = Numbers::zeros(node_count)?;
        Ok(Traffic { starts: Vec::new(), steps: Vec::new(), amounts: Numbers::default(), ends })
    }

    #[inline]
    pub(super) fn add_step(&mut self, ends: [u32; 2], amount: i128) -> Result<(), Error> {
        let position = u32::try_from(self.steps.len()).map_err(|_| Error::TooLarge)?;
        push(&mut self.steps, (ends, position))?;
        Ok(self.amounts.push(amount)?)
    }

    /// No walk visits a node twice, and if arcs are `limited`, no two walks cross between two nodes in opposite ways.
    /// What only goes round a cycle is left out.
    pub(super) fn into_walks(mut self, limited: bool) -> Result<Vec<Vec<u32>>, Error> {
        self.steps.sort_by_key(|&([from, _], _)| from);
        if limited {
            self.steps.sort_by_key(|&(ends, _)| ends);
            self.cancel_opposite_steps()?;
        }
        // For each node, its first step that may still carry something, and its position in the walk so far.
        let mut next_step = filled(self.ends.len(), NONE)?;
        for (position, ([from, _], _)) in self.steps.iter().enumerate().rev() {
            next_step[*from as usize] = position as u32;
        }
        let mut positions = filled(self.ends.len(), NONE)?;
        let mut walks = Vec::new();
        let mut nodes_in_all = 0i128;
        for (start, mut left) in std::mem::take(&mut self.starts) {
            while left > 0 {
                let (walk, taken) = self.trace(start, &mut next_step, &mut positions)?;
                let last = walk[walk.len() - 1] as usize;
                let amount = self.take(&taken, left.min(self.ends.get(last)))?;
                self.ends.set(last, self.ends.get(last) - amount)?;
                left -= amount;
                nodes_in_all = nodes_in_all.saturating_add(amount.saturating_mul(walk.len() as i128));
                if nodes_in_all > MAX_CELLS as i128 {
                    return Err(Error::TooLarge);
                }
                for copy in std::iter::repeat_n(walk, amount as usize) {
                    push(&mut walks, copy)?;
                }
            }
        }
        Ok(walks)
    }

    fn cancel_opposite_steps(&mut self) -> Result<(), Error> {
        for step in 0..self.steps.len() {
            let [from, to] = self.steps[step].0;
            let first = self.steps.partition_point(|&(ends, _)| ends < [to, from]);
            for opposite in first..self.steps.len() {
                if self.steps[opposite].0 != [to, from] || opposite == step {
                    break;
                }
                self.take(&[step, opposite], i128::MAX)?;
            }
        }
        Ok(())
    }

    /// Takes as much from each of the steps as all of them carry, but no more than `most`.
    fn take(&mut self, steps: &[usize], most: i128) -> Result<i128, Error> {
        let positions = || steps.iter().map(|&step| self.steps[step].1 as usize);
        let amount = positions().map(|position| self.amounts.get(position)).fold(most, i128::min);
        for position in positions() {
            self.amounts.set(position, self.amounts.get(position) - amount)?;
        }
        Ok(amount)
    }

    /// Follows the flow to the first node where some of it ends. Returns the nodes and the steps.
    fn trace(
        &mut self,
        start: u32,
        next_step: &mut [u32],
        positions: &mut [u32],
    ) -> Result<(Vec<u32>, Vec<usize>), Error> {
        let mut walk = vec![start];
        let mut taken = Vec::new();
        positions[start as usize] = 0;
        loop {
            let node = walk[walk.len() - 1];
            if self.ends.get(node as usize) > 0 {
                break;
            }
            let step = &mut next_step[node as usize];
            let is_spent = |&(ends, position): &([u32; 2], u32)| {
                ends[0] == node && self.amounts.get(position as usize) == 0
            };
            while self.steps.get(*step as usize).is_some_and(is_spent) {
                *step += 1;
            }
            let Some(&([_, next], _)) = self.steps.get(*step as usize).filter(|(ends, _)| ends[0] == node)
            else {
                return Err(Error::CheckFailed("a flow does not balance".into()));
            };
            push(&mut taken, *step as usize)?;
            match positions[next as usize] {
                NONE => {
                    positions[next as usize] = walk.len() as u32;
                    push(&mut walk, next)?;
                }
                seen => {
                    self.take(&taken.split_off(seen as usize), i128::MAX)?;
                    for node in walk.drain(seen as usize + 1..) {
                        positions[node as usize] = NONE;
                    }
                }
            }
        }
        for &node in &walk {
            positions[node as usize] = NONE;
        }
        Ok((walk, taken))
    }
}
