//! All graphs with the same cycles at once, as a tree of members that are glued along pairs of marker edges.
//!
//! Two 2-connected graphs have the same cycles exactly if turning parts over at 2-separations makes one into the other
//! (Whitney, 1933). The decomposition (Tutte's; an SPQR tree) shows that freedom: a pair of markers can be glued either
//! way round, and the edges of a polygon can come in any order. Nothing else can change.
//!
//! Invariants: no two polygons are neighbours, and a rigid member is 3-connected but for parallel edges. Those are
//! moved to a bond only when it matters, which saves looking for them. The edge of a column is stored only in a polygon,
//! where it takes up a place; elsewhere it has done its work by making the member what it is.

use base::memory::{NONE, filled, push};
use base::{Halt, Meter};

use super::sets::Sets;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// A cycle of three edges or more. It has no nodes, since its order is free.
    Polygon,
    /// Parallel edges on two nodes.
    Bond,
    Rigid,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) shape: Shape,
    /// Its marker towards the root, or `NONE`.
    pub(super) up: u32,
    /// The number of a polygon's edges.
    pub(super) size: u32,
    /// The XOR of a polygon's edges, which names the last one when the others are known.
    pub(super) xor: u32,
}

#[derive(Clone, Copy)]
struct Edge {
    member: u32,
    /// The other marker of the pair, or `NONE` for a row or a column.
    twin: u32,
    ends: [u32; 2],
}

const LOOSE: Edge = Edge { member: NONE, twin: NONE, ends: [NONE; 2] };

/// A forest of members, with one tree for each block of the matrix. Edge `r` is row `r`.
pub(super) struct Decomposition {
    row_count: usize,
    edges: Vec<Edge>,
    members: Vec<Member>,
    merged_members: Sets,
    nodes: Sets,
    /// One node of each tree.
    anchors: Vec<u32>,
}

impl Decomposition {
    pub(super) fn new(row_count: usize) -> Result<Self, Halt> {
        Ok(Decomposition {
            row_count,
            edges: filled(row_count, LOOSE)?,
            members: Vec::new(),
            merged_members: Sets::default(),
            nodes: Sets::default(),
            anchors: Vec::new(),
        })
    }

    /// The numbers of edges, members and nodes.
    pub(super) fn counts(&self) -> [usize; 3] {
        [self.edges.len(), self.members.len(), self.nodes.len()]
    }

    pub(super) fn has_row(&self, row: u32) -> bool {
        self.edges[row as usize].member != NONE
    }

    pub(super) fn member(&self, member: u32) -> Member {
        self.members[member as usize]
    }

    #[inline]
    pub(super) fn member_of(&mut self, edge: u32) -> u32 {
        let member = &mut self.edges[edge as usize].member;
        *member = self.merged_members.find(*member);
        *member
    }

    pub(super) fn twin(&self, edge: u32) -> u32 {
        self.edges[edge as usize].twin
    }

    /// The nodes of an edge that is not in a polygon.
    #[inline]
    pub(super) fn ends(&mut self, edge: u32) -> [u32; 2] {
        let ends = &mut self.edges[edge as usize].ends;
        *ends = ends.map(|node| self.nodes.find(node));
        *ends
    }

    pub(super) fn set_ends(&mut self, edge: u32, ends: [u32; 2]) {
        self.edges[edge as usize].ends = ends;
    }

    pub(super) fn new_node(&mut self) -> Result<u32, Halt> {
        self.nodes.add()
    }

    fn new_member(&mut self, shape: Shape) -> Result<u32, Halt> {
        push(&mut self.members, Member { shape, up: NONE, size: 0, xor: 0 })?;
        self.merged_members.add()
    }

    fn new_edge(&mut self, member: u32) -> Result<u32, Halt> {
        let edge = u32::try_from(self.edges.len()).ok().filter(|&edge| edge != NONE).ok_or(Halt::TooLarge)?;
        push(&mut self.edges, LOOSE)?;
        self.enter(edge, member);
        Ok(edge)
    }

    fn enter(&mut self, edge: u32, member: u32) {
        self.edges[edge as usize].member = member;
        let member = &mut self.members[member as usize];
        if member.shape == Shape::Polygon {
            member.size += 1;
            member.xor ^= edge;
        }
    }

    fn leave(&mut self, edge: u32, member: u32) {
        let member = &mut self.members[member as usize];
        if member.shape == Shape::Polygon {
            member.size -= 1;
            member.xor ^= edge;
        }
    }

    /// A new child of `parent`. Returns it with the markers in the parent and in the child.
    fn new_child(&mut self, parent: u32, shape: Shape) -> Result<(u32, [u32; 2]), Halt> {
        let child = self.new_member(shape)?;
        let (down, up) = (self.new_edge(parent)?, self.new_edge(child)?);
        self.edges[down as usize].twin = up;
        self.edges[up as usize].twin = down;
        self.members[child as usize].up = up;
        Ok((child, [down, up]))
    }

    /// Starts a new tree with one row.
    pub(super) fn plant(&mut self, row: u32) -> Result<(), Halt> {
        let bond = self.new_member(Shape::Bond)?;
        let ends = [self.new_node()?, self.new_node()?];
        self.enter(row, bond);
        self.set_ends(row, ends);
        Ok(push(&mut self.anchors, ends[0])?)
    }

    /// Joins two nodes of a member by a path of new rows and the edge of their column.
    pub(super) fn add_ear(&mut self, member: u32, ends: [u32; 2], rows: &[u32]) -> Result<(), Halt> {
        let (polygon, [marker, _]) = self.new_child(member, Shape::Polygon)?;
        self.set_ends(marker, ends);
        rows.iter().for_each(|&row| self.enter(row, polygon));
        self.new_edge(polygon).map(drop)
    }

    /// Moves edges to a new neighbour of their member. Returns it with the markers in the old member and in the new.
    pub(super) fn split(
        &mut self,
        member: u32,
        edges: &[u32],
        shape: Shape,
    ) -> Result<(u32, [u32; 2]), Halt> {
        let (part, markers) = self.new_child(member, shape)?;
        for &edge in edges {
            self.leave(edge, member);
            self.enter(edge, part);
            if self.members[member as usize].up == edge {
                self.members[member as usize].up = markers[0];
                self.members[part as usize].up = edge;
            }
        }
        Ok((part, markers))
    }

    /// Moves parallel edges, or one edge of a polygon, to a new bond. Returns it with its nodes.
    pub(super) fn split_bond(&mut self, member: u32, edges: &[u32]) -> Result<(u32, [u32; 2]), Halt> {
        let (bond, [outer, inner]) = self.split(member, edges, Shape::Bond)?;
        self.set_ends(outer, self.edges[edges[0] as usize].ends);
        let ends = [self.new_node()?, self.new_node()?];
        edges.iter().chain([&inner]).for_each(|&edge| self.set_ends(edge, ends));
        Ok((bond, ends))
    }

    /// Makes one rigid member of the two that a marker and its twin lie in, so that `node` of the marker falls on
    /// `twin_node` of the twin. The edges of both must have their nodes.
    pub(super) fn merge(&mut self, marker: u32, node: u32, twin_node: u32) -> u32 {
        let twin = self.twin(marker);
        let (node, twin_node) = (self.nodes.find(node), self.nodes.find(twin_node));
        let ([a, b], [c, d]) = (self.ends(marker), self.ends(twin));
        self.nodes.unite(node, twin_node);
        self.nodes.unite(a ^ b ^ node, c ^ d ^ twin_node);

        let (near, far) = (self.member_of(marker), self.member_of(twin));
        let upper = if self.member(near).up == marker { far } else { near };
        let merged = self.merged_members.unite(near, far);
        self.members[merged as usize] = Member { shape: Shape::Rigid, ..self.member(upper) };
        merged
    }

    /// The ends of the rows in one of the graphs, on the nodes `0..=row_count`. All blocks meet at node 0.
    pub(super) fn into_tree(mut self, meter: &Meter) -> Result<Vec<[u32; 2]>, Halt> {
        self.order_polygons(meter)?;
        for edge in 0..self.edges.len() {
            meter.spend(1)?;
            let Edge { twin, ends, .. } = self.edges[edge];
            // Markers that a merge has glued already must not be glued again the other way round.
            if twin < edge as u32 && self.member_of(twin) != self.member_of(edge as u32) {
                let twin_ends = self.edges[twin as usize].ends;
                self.nodes.unite(ends[0], twin_ends[0]);
                self.nodes.unite(ends[1], twin_ends[1]);
            }
        }

        let mut numbers = filled(self.nodes.len(), NONE)?;
        for &anchor in &self.anchors {
            numbers[self.nodes.find(anchor) as usize] = 0;
        }
        let mut tree = filled(self.row_count, [0, 0])?;
        let mut last = 0;
        for (row, ends) in (0..).zip(&mut tree) {
            meter.spend(1)?;
            if !self.has_row(row) {
                last += 1;
                *ends = [last, 0];
                continue;
            }
            *ends = self.ends(row).map(|node| {
                if numbers[node as usize] == NONE {
                    last += 1;
                    numbers[node as usize] = last;
                }
                numbers[node as usize]
            });
        }
        Ok(tree)
    }

    /// Gives the edges of each polygon nodes, in the order of their numbers.
    fn order_polygons(&mut self, meter: &Meter) -> Result<(), Halt> {
        // The first and the latest node of each polygon.
        let mut laid = filled(self.members.len(), [NONE; 2])?;
        for edge in 0..self.edges.len() as u32 {
            meter.spend(1)?;
            if self.edges[edge as usize].member == NONE {
                continue;
            }
            let member = self.member_of(edge);
            if self.member(member).shape != Shape::Polygon {
                continue;
            }
            let [first, latest] = &mut laid[member as usize];
            if *first == NONE {
                *first = self.new_node()?;
                *latest = *first;
            }
            self.leave(edge, member);
            let next = if self.member(member).size == 0 { *first } else { self.new_node()? };
            self.set_ends(edge, [std::mem::replace(latest, next), next]);
        }
        Ok(())
    }
}
