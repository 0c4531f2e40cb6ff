//! A residual network for flows that use few of the arcs: only an arc that has carried flow has a way back.

use std::collections::HashMap;

use base::memory::{NONE, filled, push};

use crate::error::Fault;
use crate::min_cost::problem::Problem;
use crate::number::{Word, accumulate};
use crate::options::Meter;

/// Whether the arcs are taken as they are or all turned round. A search backward is one forward on turned arcs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub(super) fn opposite(self) -> Self {
        match self {
            Direction::Forward => Direction::Backward,
            Direction::Backward => Direction::Forward,
        }
    }

    /// The tails and the heads.
    fn ends<'a>(self, problem: &Problem<'a>) -> (&'a [u32], &'a [u32]) {
        match self {
            Direction::Forward => (&problem.arcs.tails, &problem.arcs.heads),
            Direction::Backward => (&problem.arcs.heads, &problem.arcs.tails),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Link<W> {
    pub(super) head: u32,
    pub(super) cost: W,
    pub(super) room: W,
}

/// The way back along a link. Its room is the link's flow.
#[derive(Clone, Copy)]
pub(super) struct Back<W> {
    pub(super) way: Link<W>,
    link: u32,
    /// The next way back from the same node.
    pub(super) next: u32,
}

/// Set in the number of a step that is a way back and not a link.
pub(super) const BACK: u32 = 1 << 31;

pub(super) struct Residual<W> {
    direction: Direction,
    /// Where each node's links start, and where the last node's end.
    first_link: Vec<u32>,
    pub(super) links: Vec<Link<W>>,
    pub(super) first_back: Vec<u32>,
    pub(super) backs: Vec<Back<W>>,
    back_of_link: HashMap<u32, u32>,
}

impl<W: Word> Residual<W> {
    /// Room beyond `W::MAX` is left out: the caller knows that no flow comes near it.
    pub(super) fn new(
        problem: &Problem,
        flows: &[W],
        direction: Direction,
        meter: &mut Meter,
    ) -> Result<Self, Fault> {
        let (tails, heads) = direction.ends(problem);
        let mut first_link = filled(problem.arcs.node_count + 2, 0)?;
        for &tail in tails {
            first_link[tail as usize + 2] += 1;
        }
        accumulate(&mut first_link);
        let mut residual = Residual {
            direction,
            first_link,
            links: filled(tails.len(), Link::default())?,
            first_back: filled(problem.arcs.node_count, NONE)?,
            backs: Vec::new(),
            back_of_link: HashMap::new(),
        };
        for (arc, ((&tail, &head), &flow)) in tails.iter().zip(heads).zip(flows).enumerate() {
            meter.spend(1)?;
            let link = residual.first_link[tail as usize + 1];
            residual.first_link[tail as usize + 1] += 1;
            let room = W::narrow(problem.room(arc).min(W::MAX.wide()));
            residual.links[link as usize] = Link { head, cost: W::narrow(problem.cost(arc)), room };
            if flow > W::ZERO {
                residual.send(tail, link, flow)?;
            }
        }
        residual.first_link.pop();
        Ok(residual)
    }

    #[inline(always)]
    pub(super) fn links_of(&self, node: u32) -> std::ops::Range<usize> {
        self.first_link[node as usize] as usize..self.first_link[node as usize + 1] as usize
    }

    #[inline]
    pub(super) fn room(&self, step: u32) -> W {
        if step & BACK == 0 {
            self.links[step as usize].room
        } else {
            self.backs[(step ^ BACK) as usize].way.room
        }
    }

    /// Sends `amount` along a step that leaves `tail`.
    pub(super) fn send(&mut self, tail: u32, step: u32, amount: W) -> Result<(), Fault> {
        if step & BACK != 0 {
            let back = &mut self.backs[(step ^ BACK) as usize];
            back.way.room -= amount;
            self.links[back.link as usize].room += amount;
            return Ok(());
        }
        let link = &mut self.links[step as usize];
        link.room -= amount;
        self.back_of_link.try_reserve(1)?;
        let new = self.backs.len() as u32;
        let back = *self.back_of_link.entry(step).or_insert(new);
        if back == new {
            let next = std::mem::replace(&mut self.first_back[link.head as usize], new);
            let way = Link { head: tail, cost: -link.cost, room: W::ZERO };
            push(&mut self.backs, Back { way, link: step, next })?;
        }
        self.backs[back as usize].way.room += amount;
        Ok(())
    }

    /// Writes the flow of each arc.
    pub(super) fn finish(mut self, problem: &Problem, flows: &mut [W]) {
        for (arc, (&tail, flow)) in self.direction.ends(problem).0.iter().zip(flows).enumerate() {
            let link = &mut self.first_link[tail as usize];
            *flow = W::narrow(problem.room(arc).min(W::MAX.wide())) - self.links[*link as usize].room;
            *link += 1;
        }
    }
}
