//! The residual graph that all max-flow engines share, so that one can take over from another.
//!
//! The terminals are not part of it. An arc from the source is an excess at its head, and an arc to the
//! sink a deficit at its tail. An engine moves excess to deficits until no more can reach one.

use std::ops::Range;

use crate::column::Column;
use crate::error::Fault;
use crate::memory::{NONE, collected, filled, reserved};
use crate::number::Word;
use crate::shape::Arcs;

/// Set in `Link::twin` while the opposite arc has room, which saves a cache miss in backward searches.
const TWIN_HAS_ROOM: u32 = 1 << 31;

/// One direction of an arc.
#[derive(Clone, Copy)]
pub(super) struct Link<W> {
    pub(super) head: u32,
    twin: u32,
    pub(super) room: W,
}

impl<W: Word> Link<W> {
    #[inline]
    pub(super) fn twin(self) -> usize {
        (self.twin & !TWIN_HAS_ROOM) as usize
    }

    #[inline]
    pub(super) fn has_room(self) -> bool {
        self.room > W::ZERO
    }

    #[inline]
    pub(super) fn twin_has_room(self) -> bool {
        self.twin & TWIN_HAS_ROOM != 0
    }
}

pub(super) struct Residual<W> {
    pub(super) first: Vec<u32>,
    pub(super) arcs: Vec<Link<W>>,
    /// Excess if positive, deficit if negative.
    pub(super) balance: Vec<W>,
    /// The balances before any flow moved.
    pub(super) initial: Vec<W>,
}

/// How to read the caller's flows back from a residual graph.
pub(super) struct Origin {
    /// The link of each arc, or `NONE` for loops and arcs at a terminal.
    links: Vec<u32>,
    source: u32,
    sink: u32,
    ceiling: i128,
}

/// Opposite arcs share one pair of links, which halves most grid networks. Each node remembers this many
/// arcs to higher nodes while it waits for their opposites.
const REMEMBERED: usize = 3;
const SHARED: u32 = 1 << 31;

/// What the counting pass knows of a node.
#[derive(Clone, Copy)]
struct Tally {
    degree: u32,
    /// The higher end, doubled, plus one if the arc points down; `NONE` if unused, `SHARED` once matched.
    waiting: [u32; REMEMBERED],
}

impl<W: Word> Residual<W> {
    pub(super) fn new(input: &Arcs, source: u32, sink: u32, ceiling: i128) -> Result<(Self, Origin), Fault> {
        let (mut links, tallies) = count_links(input, source, sink)?;
        let mut first = reserved(input.node_count + 1)?;
        let mut next_free = reserved(input.node_count)?;
        let mut total = 0;
        for tally in &tallies {
            first.push(total);
            next_free.push(total + tally.waiting.iter().filter(|&&slot| slot != NONE).count() as u32);
            total += tally.degree;
        }
        first.push(total);
        drop(tallies);

        let mut arcs = filled(total as usize, Link { head: NONE, twin: 0, room: W::ZERO })?;
        let mut balance = filled(input.node_count, W::ZERO)?;
        for (arc, ((tail, head), link)) in input.ends().zip(&mut links).enumerate() {
            let room = W::narrow(input.capacity.get(arc).min(ceiling));
            if *link == NONE {
                if tail == source && head != source && head != sink {
                    balance[head as usize] += room;
                } else if head == sink && tail != source && tail != sink {
                    balance[tail as usize] -= room;
                }
                continue;
            }
            let mut take = |node: u32| {
                next_free[node as usize] += 1;
                next_free[node as usize] as usize - 1
            };
            let (low, high) = (tail.min(head), tail.max(head));
            let slot = (*link & !SHARED) as usize;
            let at_low = if slot < REMEMBERED { first[low as usize] as usize + slot } else { take(low) };
            let at_high = if *link & SHARED != 0 { arcs[at_low].twin() } else { take(high) };
            let (forward, backward) = if tail == low { (at_low, at_high) } else { (at_high, at_low) };
            let flag = if room > W::ZERO { TWIN_HAS_ROOM } else { 0 };
            if *link & SHARED != 0 {
                arcs[forward].room = room;
                arcs[backward].twin |= flag;
            } else {
                arcs[forward] = Link { head, twin: backward as u32, room };
                arcs[backward] = Link { head: tail, twin: forward as u32 | flag, room: W::ZERO };
            }
            *link = forward as u32;
        }
        let initial = collected(balance.iter().copied())?;
        Ok((Residual { first, arcs, balance, initial }, Origin { links, source, sink, ceiling }))
    }

    pub(super) fn node_count(&self) -> usize {
        self.balance.len()
    }

    #[inline]
    pub(super) fn range(&self, node: u32) -> Range<usize> {
        self.first[node as usize] as usize..self.first[node as usize + 1] as usize
    }

    /// Sends a positive amount along a link, without touching the balances.
    #[inline]
    pub(super) fn send(&mut self, link: usize, amount: W) {
        let forward = &mut self.arcs[link];
        forward.room -= amount;
        forward.twin |= TWIN_HAS_ROOM;
        let (twin, flag) = (forward.twin(), if forward.has_room() { TWIN_HAS_ROOM } else { 0 });
        let backward = &mut self.arcs[twin];
        backward.room += amount;
        backward.twin = link as u32 | flag;
    }

    /// The total excess or the total deficit, whichever is less.
    pub(super) fn movable(&self) -> i128 {
        let excess = self.balance.iter().fold(W::ZERO, |sum, &balance| sum + balance.max(W::ZERO));
        let deficit = self.balance.iter().fold(W::ZERO, |sum, &balance| sum - balance.min(W::ZERO));
        excess.min(deficit).wide()
    }

    /// The nodes that some excess can reach.
    pub(super) fn reach_of_excess(&self) -> Result<Vec<bool>, Fault> {
        let mut reached = collected(self.balance.iter().map(|&balance| balance > W::ZERO))?;
        let mut stack = reserved(self.node_count())?;
        for (node, &balance) in (0..).zip(&self.balance) {
            if balance > W::ZERO {
                stack.push(node);
            }
            while let Some(node) = stack.pop() {
                for link in &self.arcs[self.range(node)] {
                    if link.has_room() && !std::mem::replace(&mut reached[link.head as usize], true) {
                        stack.push(link.head);
                    }
                }
            }
        }
        Ok(reached)
    }
}

/// Counts each node's links. For each arc it notes the slot at the lower end, with `SHARED` if the arc
/// reuses its opposite's links.
fn count_links(input: &Arcs, source: u32, sink: u32) -> Result<(Vec<u32>, Vec<Tally>), Fault> {
    let mut tallies = filled(input.node_count, Tally { degree: 0, waiting: [NONE; REMEMBERED] })?;
    let links = collected(input.ends().map(|(tail, head)| {
        if tail == head || tail == source || tail == sink || head == source || head == sink {
            return NONE;
        }
        let (low, high) = (tail.min(head), tail.max(head));
        let key = 2 * high + u32::from(tail == high);
        let tally = &mut tallies[low as usize];
        if let Some(slot) = tally.waiting.iter().position(|&waiting| waiting == key ^ 1) {
            tally.waiting[slot] = SHARED;
            return SHARED | slot as u32;
        }
        let slot = tally.waiting.iter().position(|&waiting| waiting == NONE);
        if let Some(slot) = slot {
            tally.waiting[slot] = key;
        }
        tally.degree += 1;
        tallies[high as usize].degree += 1;
        slot.unwrap_or(REMEMBERED) as u32
    }))?;
    Ok((links, tallies))
}

impl Origin {
    /// The value and the flow on each input arc. No node may hold more excess than it started with.
    pub(super) fn flows<W: Word>(&self, input: &Arcs, graph: Residual<W>) -> Result<(i128, Column), Fault> {
        let Residual { arcs, mut balance, .. } = graph;
        let mut value = W::ZERO;
        let flows =
            collected(input.ends().zip(&self.links).enumerate().map(|(arc, ((tail, head), &link))| {
                let capacity = W::narrow(input.capacity.get(arc).min(self.ceiling));
                if link != NONE {
                    return (capacity - arcs[link as usize].room).max(W::ZERO);
                }
                // What is left of a node's balance is taken off its terminal arcs, in order.
                let mut unused = W::ZERO;
                if tail == head || head == self.source || tail == self.sink {
                    return W::ZERO;
                } else if tail != self.source {
                    unused = (-balance[tail as usize]).clamp(W::ZERO, capacity);
                    balance[tail as usize] += unused;
                    return capacity - unused;
                } else if head != self.sink {
                    unused = balance[head as usize].clamp(W::ZERO, capacity);
                    balance[head as usize] -= unused;
                }
                value += capacity - unused;
                capacity - unused
            }))?;
        Ok((value.wide(), W::column(flows)))
    }
}
