//! Builds the residual graph from plain arcs, and reads their flows back from it.

use base::memory::{NONE, collected, filled, reserved};

use super::adjacency::{Adjacency, Entry, Pipe};
use crate::column::Column;
use crate::error::Fault;
use crate::number::Word;
use crate::shape::Arcs;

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

/// The arcs behind a residual graph.
pub(super) struct Origin<'a, W> {
    arcs: &'a Arcs,
    capacities: Vec<W>,
    /// The link of each arc, or `NONE` for loops and arcs at a terminal.
    places: Vec<u32>,
    source: u32,
    sink: u32,
}

/// `capacities` replace those of `arcs`.
pub(super) fn residual<W: Word>(
    arcs: &Arcs,
    capacities: Vec<W>,
    source: u32,
    sink: u32,
) -> Result<(Adjacency<W>, Origin<'_, W>), Fault> {
    let (mut places, tallies) = count_links(arcs, source, sink)?;
    let mut first = reserved(arcs.node_count + 1)?;
    let mut next_free = reserved(arcs.node_count)?;
    let mut total = 0;
    for tally in &tallies {
        first.push(total);
        next_free.push(total + tally.waiting.iter().filter(|&&slot| slot != NONE).count() as u32);
        total += tally.degree;
    }
    first.push(total);
    drop(tallies);

    let mut entries = filled(total as usize, Entry::default())?;
    let mut pipes = filled(total as usize, Pipe { twin: 0, room: W::ZERO })?;
    let mut balance = filled(arcs.node_count, W::ZERO)?;
    for (((tail, head), place), &room) in arcs.ends().zip(&mut places).zip(&capacities) {
        if *place == NONE {
            if tail == source && head != source && head != sink {
                balance[head as usize] += room;
            } else if head == sink && tail != source && tail != sink {
                balance[tail as usize] -= room;
            }
            continue;
        }
        let mut take = |node: u32| {
            next_free[node as usize] += 1;
            next_free[node as usize] - 1
        };
        let (low, high) = (tail.min(head), tail.max(head));
        let (slot, shared) = (*place & !SHARED, *place & SHARED != 0);
        let at_low = if slot < REMEMBERED as u32 { first[low as usize] + slot } else { take(low) };
        let at_high = if shared { pipes[at_low as usize].twin } else { take(high) };
        let (forward, backward) = if tail == low { (at_low, at_high) } else { (at_high, at_low) };
        let room_back = if shared { pipes[backward as usize].room } else { W::ZERO };
        pipes[forward as usize] = Pipe { twin: backward, room };
        pipes[backward as usize] = Pipe { twin: forward, room: room_back };
        entries[forward as usize] = Entry::new(head, room > W::ZERO, room_back > W::ZERO);
        entries[backward as usize] = Entry::new(tail, room_back > W::ZERO, room > W::ZERO);
        *place = forward;
    }
    Ok((
        Adjacency { first, entries, pipes, balances: balance },
        Origin { arcs, capacities, places, source, sink },
    ))
}

/// Counts each node's links. For each arc it notes the slot at the lower end, with `SHARED` if the arc
/// reuses its opposite's links.
fn count_links(arcs: &Arcs, source: u32, sink: u32) -> Result<(Vec<u32>, Vec<Tally>), Fault> {
    let mut tallies = filled(arcs.node_count, Tally { degree: 0, waiting: [NONE; REMEMBERED] })?;
    let places = collected(arcs.ends().map(|(tail, head)| {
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
    Ok((places, tallies))
}

impl<W: Word> Origin<'_, W> {
    /// The value and the flow on each arc. No node may hold more excess than it started with.
    pub(super) fn flows(self, graph: Adjacency<W>) -> (i128, Column) {
        let Origin { arcs, capacities: mut amounts, places, source, sink } = self;
        let Adjacency { pipes, balances: mut balance, .. } = graph;
        let mut value = W::ZERO;
        for (((tail, head), place), amount) in arcs.ends().zip(places).zip(&mut amounts) {
            // What is left of a node's balance is taken off its terminal arcs, in order.
            if place != NONE {
                *amount = (*amount - pipes[place as usize].room).max(W::ZERO);
            } else if tail == head || head == source || tail == sink {
                *amount = W::ZERO;
            } else if tail != source {
                let unused = (-balance[tail as usize]).clamp(W::ZERO, *amount);
                balance[tail as usize] += unused;
                *amount -= unused;
            } else {
                let unused = balance[head as usize].clamp(W::ZERO, *amount);
                balance[head as usize] -= unused;
                *amount -= unused;
                value += *amount;
            }
        }
        (value.wide(), W::column(amounts))
    }
}
