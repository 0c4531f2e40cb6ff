//! Adds one column to the decomposition, after Bixby and Wagner (1988).
//!
//! The column's known rows must become a path. They lie in a spanning tree, so they hold no cycle, and they are a path
//! exactly if two nodes have an odd degree. Only that parity is tracked.
//!
//! 1. Mark the smallest subtree of members that holds the rows.
//! 2. Prune each leaf whose rows join the ends of its marker: to its neighbour, it is one edge of the path.
//! 3. Any other leaf holds an end of the path, so a chain of members must be left. Each can be turned in only one way
//!    that lets the path through, and the column's edge then ties them into one rigid member.
//!
//! Pruning is paid for by the column's rows, and the chain by the members that it merges.

use base::memory::{NONE, push};
use base::{Halt, Meter};

use super::decomposition::{Decomposition, Shape};

/// What the present column has to do with a member.
#[derive(Clone, Copy)]
struct Visit {
    marked: bool,
    /// The first of its edges on the path.
    path: u32,
    path_length: u32,
    /// The number of its markers that lead to marked members that are not pruned, and their XOR.
    degree: u32,
    links: u32,
}

const UNVISITED: Visit = Visit { marked: false, path: NONE, path_length: 0, degree: 0, links: 0 };

pub(super) struct Builder {
    graph: Decomposition,
    visits: Vec<Visit>,
    /// For an edge on the path, the next one in its member.
    next_on_path: Vec<u32>,
    /// All false between two calls of `odd_nodes`.
    is_odd: Vec<bool>,
    marked: Vec<u32>,
    leaves: Vec<u32>,
    new_rows: Vec<u32>,
    edges: Vec<u32>,
}

/// The nodes at which an odd number of a member's path edges meet.
#[derive(Clone, Copy)]
enum Odd {
    Nowhere,
    Two([u32; 2]),
    More,
}

fn same_pair([a, b]: [u32; 2], other: [u32; 2]) -> bool {
    other == [a, b] || other == [b, a]
}

fn grow<T: Clone>(items: &mut Vec<T>, length: usize, value: T) -> Result<(), Halt> {
    items.try_reserve(length - items.len())?;
    items.resize(length, value);
    Ok(())
}

impl Builder {
    pub(super) fn new(row_count: usize) -> Result<Builder, Halt> {
        Ok(Builder {
            graph: Decomposition::new(row_count)?,
            visits: Vec::new(),
            next_on_path: Vec::new(),
            is_odd: Vec::new(),
            marked: Vec::new(),
            leaves: Vec::new(),
            new_rows: Vec::new(),
            edges: Vec::new(),
        })
    }

    /// The ends of each row in a tree in which every column so far is a path.
    pub(super) fn into_tree(self, meter: &Meter) -> Result<Vec<[u32; 2]>, Halt> {
        self.graph.into_tree(meter)
    }

    /// Adds a column that is not empty, and whose known rows lie in one block. After `false`, which says that no tree
    /// has all columns as paths, the builder is of no more use.
    pub(super) fn add(&mut self, entries: &[u32], meter: &Meter) -> Result<bool, Halt> {
        let rows = entries.iter().map(|entry| entry / 2);
        if !rows.clone().any(|row| self.graph.has_row(row)) {
            self.graph.plant(entries[0] / 2)?;
        }
        let [edges, members, nodes] = self.graph.counts();
        grow(&mut self.next_on_path, edges, NONE)?;
        grow(&mut self.visits, members, UNVISITED)?;
        grow(&mut self.is_odd, nodes, false)?;

        self.new_rows.clear();
        for row in rows {
            if self.graph.has_row(row) {
                let member = self.graph.member_of(row);
                self.mark(member)?;
                self.put_on_path(row, member);
            } else {
                push(&mut self.new_rows, row)?;
            }
        }
        self.mark_subtree()?;
        meter.spend(entries.len() + self.marked.len())?;

        let leaf = self.prune()?;
        let found = if self.visits[leaf as usize].degree == 0 {
            self.ends_within(leaf)?
        } else {
            self.merge_chain(leaf)?
        };
        let Some((member, ends)) = found else { return Ok(false) };
        if !self.new_rows.is_empty() {
            self.graph.add_ear(member, ends, &self.new_rows)?;
        }
        for member in self.marked.drain(..) {
            self.visits[member as usize] = UNVISITED;
        }
        Ok(true)
    }

    #[inline]
    fn mark(&mut self, member: u32) -> Result<(), Halt> {
        if !std::mem::replace(&mut self.visits[member as usize].marked, true) {
            push(&mut self.marked, member)?;
        }
        Ok(())
    }

    #[inline]
    fn put_on_path(&mut self, edge: u32, member: u32) {
        let visit = &mut self.visits[member as usize];
        self.next_on_path[edge as usize] = std::mem::replace(&mut visit.path, edge);
        visit.path_length += 1;
    }

    /// Climbs from all marked members in turn until the climbs have met. One may overshoot the meeting point, but by no
    /// more steps than another needs to reach it.
    fn mark_subtree(&mut self) -> Result<(), Halt> {
        let (mut next, mut at_root) = (0, 0);
        while self.marked.len() - next + at_root > 1 {
            let member = self.marked[next];
            next += 1;
            let up = self.graph.member(member).up;
            if up == NONE {
                at_root = 1;
                continue;
            }
            let down = self.graph.twin(up);
            let parent = self.graph.member_of(down);
            self.mark(parent)?;
            for (member, marker) in [(member, up), (parent, down)] {
                self.visits[member as usize].degree += 1;
                self.visits[member as usize].links ^= marker;
            }
        }
        Ok(())
    }

    /// Prunes the leaves that hold no end of the path. Returns a leaf that is left, or the only member.
    fn prune(&mut self) -> Result<u32, Halt> {
        self.leaves.clear();
        for &member in &self.marked {
            if self.visits[member as usize].degree <= 1 {
                push(&mut self.leaves, member)?;
            }
        }
        let mut kept = NONE;
        while let Some(leaf) = self.leaves.pop() {
            let Visit { degree, links: marker, path_length, .. } = self.visits[leaf as usize];
            if degree == 0 {
                return Ok(leaf);
            }
            if path_length > 0 && !self.closes_cycle(leaf, marker) {
                kept = leaf;
                continue;
            }
            let twin = self.graph.twin(marker);
            let neighbour = self.graph.member_of(twin);
            if path_length > 0 {
                self.put_on_path(twin, neighbour);
            }
            let visit = &mut self.visits[neighbour as usize];
            visit.degree -= 1;
            visit.links ^= twin;
            if visit.degree <= 1 {
                self.leaves.push(neighbour);
            }
        }
        Ok(kept)
    }

    fn closes_cycle(&mut self, member: u32, marker: u32) -> bool {
        let found = self.graph.member(member);
        match found.shape {
            Shape::Polygon => self.visits[member as usize].path_length + 1 == found.size,
            Shape::Bond => true,
            Shape::Rigid => {
                matches!(self.odd_nodes(member), Odd::Two(odd) if same_pair(odd, self.graph.ends(marker)))
            }
        }
    }

    fn odd_nodes(&mut self, member: u32) -> Odd {
        let first = self.visits[member as usize].path;
        let mut edge = first;
        while edge != NONE {
            for node in self.graph.ends(edge) {
                self.is_odd[node as usize] ^= true;
            }
            edge = self.next_on_path[edge as usize];
        }
        let (mut odd, mut count) = ([NONE; 2], 0);
        edge = first;
        while edge != NONE {
            for node in self.graph.ends(edge) {
                if std::mem::take(&mut self.is_odd[node as usize]) {
                    odd[count % 2] = node;
                    count += 1;
                }
            }
            edge = self.next_on_path[edge as usize];
        }
        match count {
            0 => Odd::Nowhere,
            2 => Odd::Two(odd),
            _ => Odd::More,
        }
    }

    /// Lists a member's path edges in `self.edges`.
    fn list_path(&mut self, member: u32) -> Result<(), Halt> {
        self.edges.clear();
        let mut edge = self.visits[member as usize].path;
        while edge != NONE {
            push(&mut self.edges, edge)?;
            edge = self.next_on_path[edge as usize];
        }
        Ok(())
    }

    /// One edge of a polygon that stands for all in `self.edges`, if there are any.
    fn contract_path(&mut self, polygon: u32) -> Result<Option<u32>, Halt> {
        if self.edges.len() <= 1 {
            return Ok(self.edges.first().copied());
        }
        let (_, [marker, _]) = self.graph.split(polygon, &self.edges, Shape::Polygon)?;
        Ok(Some(marker))
    }

    /// The member and the nodes that the column's edge joins, for a path within one member.
    fn ends_within(&mut self, member: u32) -> Result<Option<(u32, [u32; 2])>, Halt> {
        let polygon = self.graph.member(member);
        if polygon.shape != Shape::Polygon {
            return Ok(if let Odd::Two(ends) = self.odd_nodes(member) { Some((member, ends)) } else { None });
        }
        self.list_path(member)?;
        let parallel = if self.edges.len() + 1 == polygon.size as usize {
            self.edges.iter().fold(polygon.xor, |rest, edge| rest ^ edge)
        } else {
            self.contract_path(member)?.expect("the column has a known row")
        };
        let twin = self.graph.twin(parallel);
        if twin != NONE {
            let neighbour = self.graph.member_of(twin);
            if self.graph.member(neighbour).shape != Shape::Polygon {
                return Ok(Some((neighbour, self.graph.ends(twin))));
            }
        }
        self.graph.split_bond(member, &[parallel]).map(Some)
    }

    /// Merges the chain that starts at a leaf. Returns the new member and the ends of the path.
    fn merge_chain(&mut self, leaf: u32) -> Result<Option<(u32, [u32; 2])>, Halt> {
        let mut exit = self.visits[leaf as usize].links;
        let Some([mut reached, start]) = self.cross(leaf, exit, None)? else { return Ok(None) };
        loop {
            let entry = self.graph.twin(exit);
            let member = self.graph.member_of(entry);
            let Visit { degree, links, .. } = self.visits[member as usize];
            if degree > 2 {
                return Ok(None);
            }
            let onward = (degree == 2).then_some(links ^ entry);
            let Some([near, far]) = self.cross(member, entry, onward)? else { return Ok(None) };
            let merged = self.graph.merge(exit, reached, near);
            let Some(onward) = onward else { return Ok(Some((merged, [start, far]))) };
            (exit, reached) = (onward, far);
        }
    }

    /// Readies a member of the chain for merging. Returns the node of `entry` at which the path comes in, and the node
    /// at which it ends or leaves by `exit`.
    fn cross(&mut self, member: u32, entry: u32, exit: Option<u32>) -> Result<Option<[u32; 2]>, Halt> {
        let shape = self.graph.member(member).shape;
        if shape == Shape::Polygon {
            return self.cross_polygon(member, entry, exit).map(Some);
        }
        let odd = self.odd_nodes(member);
        let entry_ends = self.graph.ends(entry);
        let exit_ends = exit.map(|exit| self.graph.ends(exit));
        let candidates = match odd {
            Odd::Nowhere => entry_ends.map(|node| [node, node]),
            Odd::Two([a, b]) => [[a, b], [b, a]],
            Odd::More => return Ok(None),
        };
        let fits = |[near, far]: &[u32; 2]| {
            entry_ends.contains(near) && exit_ends.is_none_or(|ends| ends.contains(far))
        };
        let Some([near, far]) = candidates.into_iter().find(fits) else { return Ok(None) };

        // Between parallel markers the path passes the member by, which stays free to turn over.
        if let (Shape::Rigid, Some(exit), Some(exit_ends)) = (shape, exit, exit_ends)
            && same_pair(entry_ends, exit_ends)
        {
            let (_, [a, b]) = self.graph.split_bond(member, &[entry, exit])?;
            return Ok(Some([a, if near == far { a } else { b }]));
        }
        Ok(Some([near, far]))
    }

    /// Cuts a polygon down to the cycle of `entry`, the path, `exit` and the rest, each one edge at most.
    fn cross_polygon(&mut self, polygon: u32, entry: u32, exit: Option<u32>) -> Result<[u32; 2], Halt> {
        self.list_path(polygon)?;
        let path = self.contract_path(polygon)?;
        self.edges.clear();
        self.edges.extend([Some(entry), path, exit].into_iter().flatten());
        let whole = self.graph.member(polygon);
        match whole.size as usize - self.edges.len() {
            0 => {}
            1 => self.edges.push(self.edges.iter().fold(whole.xor, |rest, edge| rest ^ edge)),
            _ => {
                let (_, [_, rest]) = self.graph.split(polygon, &self.edges, Shape::Polygon)?;
                self.edges.push(rest);
            }
        }
        let mut nodes = [NONE; 4];
        for node in &mut nodes[..self.edges.len()] {
            *node = self.graph.new_node()?;
        }
        for (place, &edge) in self.edges.iter().enumerate() {
            self.graph.set_ends(edge, [nodes[place], nodes[(place + 1) % self.edges.len()]]);
        }
        Ok([nodes[1], nodes[if path.is_some() { 2 } else { 1 }]])
    }
}
