//! Edmonds' blossom algorithm (1965), with Gabow's labels (1976).
//!
//! Every single node is the root of an alternating tree, and all trees grow together, breadth first. Two that
//! touch give an augmenting path and are dissolved; the others keep what they have grown. An edge between two
//! even nodes of one tree closes an odd cycle, a blossom, all of whose nodes become even.
//!
//! When no even node is left to scan, the odd nodes are the barrier, and the blossoms are the odd parts.

use std::collections::VecDeque;

use base::Lists;
use base::memory::{NONE, collected, filled, push, reserved};

use crate::error::Fault;
use crate::options::Meter;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Unreached,
    Odd,
    Even,
}

/// How an even node reaches its root by an alternating path that starts with its matched edge.
#[derive(Clone, Copy)]
struct Way {
    /// The even node beyond its mate; or, for a node that a blossom made even, one end of the closing edge.
    first: u32,
    /// The other end of that closing edge, or `NONE`.
    second: u32,
}

/// A node's place in the forest. Only `next` has a meaning for odd nodes, and nothing for unreached ones.
#[derive(Clone, Copy)]
struct Place {
    root: u32,
    /// Leads to the base of the node's blossom, as in a union-find structure.
    toward_base: u32,
    /// Greater than that of each base between this node and the root.
    depth: u32,
    way: Way,
    /// Links all nodes of a tree, from its root on.
    next: u32,
}

struct Forest<'a> {
    neighbours: &'a Lists<u32>,
    mate: Vec<u32>,
    label: Vec<Label>,
    place: Vec<Place>,
    /// Holds each even node that may have an unreached neighbour, or an even one in another blossom.
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    pending: Vec<(u32, u32)>,
}

/// Returns the mate of each node, and the barrier.
pub(super) fn solve(neighbours: &Lists<u32>, meter: &mut Meter) -> Result<(Vec<u32>, Vec<u32>), Fault> {
    let mate = greedy_mates(neighbours, meter)?;
    let count = mate.len();
    let way = Way { first: NONE, second: NONE };
    let alone = |node| Place { root: node, toward_base: node, depth: 0, way, next: NONE };
    let mut forest = Forest {
        neighbours,
        mate,
        label: filled(count, Label::Unreached)?,
        place: collected((0..count as u32).map(alone))?,
        queue: reserved(count)?.into(),
        is_queued: filled(count, false)?,
        pending: Vec::new(),
    };
    for node in 0..count as u32 {
        if forest.mate[node as usize] == NONE {
            forest.make_even(node);
        }
    }
    while let Some(node) = forest.queue.pop_front() {
        forest.is_queued[node as usize] = false;
        if forest.label[node as usize] == Label::Even {
            forest.scan(node, meter)?;
        }
    }
    let mut barrier = Vec::new();
    for (node, &label) in (0..).zip(&forest.label) {
        if label == Label::Odd {
            push(&mut barrier, node)?;
        }
    }
    Ok((forest.mate, barrier))
}

/// Matches each node in turn to the single neighbour that has the fewest chances left.
fn greedy_mates(neighbours: &Lists<u32>, meter: &mut Meter) -> Result<Vec<u32>, Fault> {
    let mut chances = collected(neighbours.iter().map(|own| own.len() as u32))?;
    let mut mate = filled(chances.len(), NONE)?;
    for node in 0..chances.len() as u32 {
        if mate[node as usize] != NONE {
            continue;
        }
        meter.spend(2 * neighbours[node as usize].len() + 1)?;
        let single = neighbours[node as usize].iter().copied().filter(|&other| mate[other as usize] == NONE);
        let Some(other) = single.min_by_key(|&other| chances[other as usize]) else { continue };
        for (end, far_end) in [(node, other), (other, node)] {
            mate[end as usize] = far_end;
            for &neighbour in &neighbours[end as usize] {
                chances[neighbour as usize] -= 1;
            }
        }
    }
    Ok(mate)
}

impl Forest<'_> {
    fn make_even(&mut self, node: u32) {
        self.label[node as usize] = Label::Even;
        if !self.is_queued[node as usize] {
            self.is_queued[node as usize] = true;
            self.queue.push_back(node);
        }
    }

    fn scan(&mut self, node: u32, meter: &mut Meter) -> Result<(), Fault> {
        let root = self.place[node as usize].root;
        meter.spend(self.neighbours[node as usize].len() + 1)?;
        for &other in &self.neighbours[node as usize] {
            match self.label[other as usize] {
                Label::Odd => {}
                Label::Unreached => self.grow(node, other),
                Label::Even if self.place[other as usize].root == root => self.shrink(node, other),
                Label::Even => {
                    let roots = [root, self.place[other as usize].root];
                    self.rematch(node, other)?;
                    self.rematch(other, node)?;
                    return self.dissolve(roots, meter);
                }
            }
        }
        Ok(())
    }

    /// Hangs `odd` and its mate below `parent`.
    fn grow(&mut self, parent: u32, odd: u32) {
        let even = self.mate[odd as usize];
        let Place { root, depth, next, .. } = self.place[parent as usize];
        let way = Way { first: parent, second: NONE };
        self.place[parent as usize].next = odd;
        self.place[odd as usize].next = even;
        self.place[even as usize] = Place { root, toward_base: even, depth: depth + 1, way, next };
        self.label[odd as usize] = Label::Odd;
        self.make_even(even);
    }

    fn base(&mut self, mut node: u32) -> u32 {
        loop {
            let parent = self.place[node as usize].toward_base;
            if parent == node {
                return node;
            }
            let grandparent = self.place[parent as usize].toward_base;
            self.place[node as usize].toward_base = grandparent;
            node = grandparent;
        }
    }

    /// Merges the blossoms on the cycle that an edge closes, always climbing from the deeper side.
    fn shrink(&mut self, first: u32, second: u32) {
        let mut deeper = self.base(first);
        let mut other = self.base(second);
        while deeper != other {
            if self.place[deeper as usize].depth < self.place[other as usize].depth {
                std::mem::swap(&mut deeper, &mut other);
            }
            let odd = self.mate[deeper as usize];
            let above = self.base(self.place[deeper as usize].way.first);
            self.place[deeper as usize].toward_base = above;
            let next = self.place[odd as usize].next;
            self.place[odd as usize] =
                Place { way: Way { first, second }, next, ..self.place[deeper as usize] };
            self.make_even(odd);
            deeper = above;
        }
    }

    /// Gives the even `node` a new mate, and flips its path to the root.
    ///
    /// The path of a node that a blossom made even runs to one end of the closing edge and on from the other.
    /// Both ends are flipped, and the flip that comes back to that node stops there, since it is rematched.
    fn rematch(&mut self, node: u32, new_mate: u32) -> Result<(), Fault> {
        push(&mut self.pending, (node, new_mate))?;
        while let Some((node, new_mate)) = self.pending.pop() {
            let old_mate = std::mem::replace(&mut self.mate[node as usize], new_mate);
            if old_mate == NONE || self.mate[old_mate as usize] != node {
                continue;
            }
            let Way { first, second } = self.place[node as usize].way;
            if second == NONE {
                self.mate[old_mate as usize] = first;
                push(&mut self.pending, (first, old_mate))?;
            } else {
                push(&mut self.pending, (second, first))?;
                push(&mut self.pending, (first, second))?;
            }
        }
        Ok(())
    }

    /// Frees the nodes of two trees, and lets the trees beside them grow into the gap.
    fn dissolve(&mut self, roots: [u32; 2], meter: &mut Meter) -> Result<(), Fault> {
        for mut node in roots {
            while node != NONE {
                self.label[node as usize] = Label::Unreached;
                node = self.place[node as usize].next;
            }
        }
        for mut node in roots {
            while node != NONE {
                meter.spend(self.neighbours[node as usize].len() + 1)?;
                for &other in &self.neighbours[node as usize] {
                    if self.label[other as usize] == Label::Even {
                        self.make_even(other);
                    }
                }
                node = self.place[node as usize].next;
            }
        }
        Ok(())
    }
}
