//! The spanning tree of the network simplex method, threaded in preorder so that a subtree is one stretch.

use base::memory::{NONE, collected, filled};

use crate::error::Fault;
use crate::number::Word;

/// The tree arc from a node to its parent. `W::MAX` is infinite room.
#[derive(Clone, Copy)]
pub(super) struct Branch<W> {
    /// The candidate, or `NONE` for an artificial arc.
    pub(super) candidate: u32,
    pub(super) room_up: W,
    pub(super) room_down: W,
}

#[inline]
pub(super) fn shift<W: Word>(room: &mut W, amount: W) {
    if *room != W::MAX {
        *room += amount;
    }
}

/// The root is the last node. The preorder is a ring through all nodes.
pub(super) struct Tree {
    pub(super) parent: Vec<u32>,
    /// The number of nodes in each subtree.
    pub(super) size: Vec<u32>,
    pub(super) next: Vec<u32>,
    pub(super) previous: Vec<u32>,
    /// The last node of each subtree in preorder.
    pub(super) last: Vec<u32>,
    stretches: Vec<(u32, u32)>,
}

impl Tree {
    /// A tree on `count` nodes and a root. `hung` lists nodes with their parents, each after its parent if
    /// that is listed too. All other nodes are children of the root.
    pub(super) fn new(count: u32, hung: impl DoubleEndedIterator<Item = (u32, u32)>) -> Result<Self, Fault> {
        let root = count as usize;
        let mut tree = Tree {
            parent: filled(root + 1, count)?,
            size: filled(root + 1, 1)?,
            next: collected(0..count + 1)?,
            previous: collected(0..count + 1)?,
            last: collected(0..count + 1)?,
            stretches: Vec::new(),
        };
        tree.parent[root] = NONE;
        for (node, parent) in hung.rev() {
            tree.append(node, parent);
        }
        for node in 0..count {
            if tree.parent[node as usize] == count {
                tree.append(node, count);
            }
        }
        tree.link(tree.last[root], count);
        Ok(tree)
    }

    /// Makes a finished subtree the last child of a node that has no parent yet.
    fn append(&mut self, node: u32, parent: u32) {
        self.parent[node as usize] = parent;
        self.size[parent as usize] += self.size[node as usize];
        self.link(self.last[parent as usize], node);
        self.last[parent as usize] = self.last[node as usize];
    }

    #[inline]
    fn link(&mut self, before: u32, after: u32) {
        self.next[before as usize] = after;
        self.previous[after as usize] = before;
    }

    /// Cuts off the subtree at the end of `stem`, and hangs it below `anchor` by the start of `stem`.
    ///
    /// `stem` leads from child to parent. `apex` is the lowest common ancestor of `stem` and `anchor`.
    pub(super) fn rehang(&mut self, stem: &[u32], anchor: u32, apex: u32) {
        let (bottom, top) = (stem[0], stem[stem.len() - 1]);
        let (moved, old_parent) = (self.size[top as usize], self.parent[top as usize]);

        // The new preorder is the subtree of `bottom`, then what each higher stem node has before and after
        // the stem node below it.
        self.stretches.clear();
        for pair in stem.windows(2) {
            let (child, node) = (pair[0] as usize, pair[1]);
            self.stretches.push((node, self.previous[child]));
            if self.last[child] != self.last[node as usize] {
                self.stretches.push((self.next[self.last[child] as usize], self.last[node as usize]));
            }
        }
        let (before, old_last) = (self.previous[top as usize], self.last[top as usize]);
        self.link(before, self.next[old_last as usize]);
        self.replace_last(old_parent, old_last, before);

        let mut end = self.last[bottom as usize];
        for place in 0..self.stretches.len() {
            let (first, last) = self.stretches[place];
            self.link(end, first);
            end = last;
        }
        self.link(end, self.next[anchor as usize]);
        self.link(anchor, bottom);
        self.replace_last(anchor, anchor, end);

        let (mut parent, mut left_behind) = (anchor, 0);
        for &node in stem {
            left_behind = std::mem::replace(&mut self.size[node as usize], moved - left_behind);
            self.parent[node as usize] = std::mem::replace(&mut parent, node);
            self.last[node as usize] = end;
        }
        let mut node = old_parent;
        while node != apex {
            self.size[node as usize] -= moved;
            node = self.parent[node as usize];
        }
        node = anchor;
        while node != apex {
            self.size[node as usize] += moved;
            node = self.parent[node as usize];
        }
    }

    /// Replaces `old` as the last node of `node`'s subtree and those of its ancestors.
    #[inline]
    fn replace_last(&mut self, mut node: u32, old: u32, new: u32) {
        while node != NONE && self.last[node as usize] == old {
            self.last[node as usize] = new;
            node = self.parent[node as usize];
        }
    }
}
