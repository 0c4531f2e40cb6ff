//! The most pairs when the moves make odd cycles, by Edmonds' algorithm (1965).
//!
//! From each single cell it searches for an augmenting path, and shrinks each odd cycle to one node. A search
//! that fails has seen only cells that no later path can use, so they are never seen again.

use std::time::Instant;

use grid_model::Role;

use crate::memory::{NONE, collected, filled};
use crate::plan::Outcome;
use crate::{Answer, Certificate, Error, Problem};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    Even,
    Odd,
    Unusable,
}

/// Nodes are cell indices.
struct Forest<'a> {
    problem: &'a Problem,
    mate: Vec<u32>,
    mark: Vec<Mark>,
    /// The node before this one on an alternating path to the root, where that edge is unmatched.
    link: Vec<u32>,
    /// Leads to the base of the shrunk cycle that a node is in.
    base: Vec<u32>,
    on_way: Vec<bool>,
    even: Vec<u32>,
    seen: Vec<u32>,
}

pub(super) fn solve(problem: &Problem, deadline: Instant) -> Result<Outcome, Error> {
    let (board, count) = (&problem.board, problem.board.len());
    let mut forest = Forest {
        problem,
        mate: filled(count, NONE)?,
        mark: collected(
            board
                .cells()
                .map(|cell| if board.role(cell) == Role::Open { Mark::Unseen } else { Mark::Unusable }),
        )?,
        link: filled(count, NONE)?,
        base: collected(0..count as u32)?,
        on_way: filled(count, false)?,
        even: Vec::new(),
        seen: Vec::new(),
    };
    for node in 0..count as u32 {
        if forest.is_single(node)
            && let Some(other) = neighbours(problem, node).find(|&other| forest.is_single(other))
        {
            (forest.mate[node as usize], forest.mate[other as usize]) = (other, node);
        }
    }
    let finished = (0..count as u32).all(|root| !forest.is_single(root) || forest.search(root, deadline));

    let paired = (0..count).filter(|&node| forest.mate[node] != NONE && forest.mate[node] as usize > node);
    let pairs = collected(paired.map(|node| [board.cell(node), board.cell(forest.mate[node] as usize)]))?;
    let bound = pairs.len() + (0..count as u32).filter(|&node| forest.is_single(node)).count() / 2;
    Ok(if finished {
        Outcome::Optimal(Answer::Pairs(pairs), Certificate::Search, None)
    } else {
        Outcome::Unfinished(Some(Answer::Pairs(pairs)), Some(bound as i128))
    })
}

fn neighbours(problem: &Problem, node: u32) -> impl Iterator<Item = u32> + '_ {
    problem.landings(problem.board.cell(node as usize)).flatten().map(|cell| problem.board.index(cell) as u32)
}

impl Forest<'_> {
    fn is_single(&self, node: u32) -> bool {
        self.mate[node as usize] == NONE && self.mark[node as usize] != Mark::Unusable
    }

    fn base_of(&mut self, mut node: u32) -> u32 {
        while self.base[node as usize] != node {
            self.base[node as usize] = self.base[self.base[node as usize] as usize];
            node = self.base[node as usize];
        }
        node
    }

    fn visit(&mut self, node: u32, mark: Mark) {
        self.mark[node as usize] = mark;
        self.seen.push(node);
        if mark == Mark::Even {
            self.even.push(node);
        }
    }

    /// Returns false if the deadline passed.
    fn search(&mut self, root: u32, deadline: Instant) -> bool {
        self.even.clear();
        self.visit(root, Mark::Even);
        let (mut done, mut afterwards) = (0, Mark::Unusable);
        'search: while let Some(&node) = self.even.get(done) {
            if done.is_multiple_of(1024) && Instant::now() >= deadline {
                return false;
            }
            done += 1;
            for other in neighbours(self.problem, node) {
                match (self.mark[other as usize], self.mate[other as usize]) {
                    (Mark::Unseen, NONE) => {
                        self.link[other as usize] = node;
                        self.augment(other);
                        afterwards = Mark::Unseen;
                        break 'search;
                    }
                    (Mark::Unseen, mate) => {
                        self.link[other as usize] = node;
                        self.visit(other, Mark::Odd);
                        self.visit(mate, Mark::Even);
                    }
                    (Mark::Even, _) if self.base_of(node) != self.base_of(other) => {
                        let base = self.common_base(node, other);
                        let mut inside = self.relink(node, other, base);
                        inside.extend(self.relink(other, node, base));
                        for node in inside {
                            let own = self.base_of(node);
                            self.base[own as usize] = base;
                        }
                    }
                    _ => {}
                }
            }
        }
        for node in self.seen.drain(..) {
            (self.mark[node as usize], self.base[node as usize]) = (afterwards, node);
        }
        true
    }

    fn augment(&mut self, mut node: u32) {
        while node != NONE {
            let partner = self.link[node as usize];
            self.mate[node as usize] = partner;
            node = std::mem::replace(&mut self.mate[partner as usize], node);
        }
    }

    /// The first base that the ways from both nodes to the root share. They climb in turns.
    fn common_base(&mut self, mut climber: u32, mut other: u32) -> u32 {
        let mut passed = Vec::new();
        loop {
            if climber != NONE {
                let base = self.base_of(climber);
                if std::mem::replace(&mut self.on_way[base as usize], true) {
                    passed.into_iter().for_each(|base: u32| self.on_way[base as usize] = false);
                    return base;
                }
                passed.push(base);
                climber = self.link.get(self.mate[base as usize] as usize).copied().unwrap_or(NONE);
            }
            std::mem::swap(&mut climber, &mut other);
        }
    }

    /// Lets the nodes from `node` up to `base` reach the root the other way round the cycle, and returns them.
    fn relink(&mut self, mut node: u32, mut across: u32, base: u32) -> Vec<u32> {
        let mut passed = Vec::new();
        while self.base_of(node) != base {
            self.link[node as usize] = across;
            across = self.mate[node as usize];
            if self.mark[across as usize] == Mark::Odd {
                self.visit(across, Mark::Even);
            }
            passed.extend([node, across]);
            node = self.link[across as usize];
        }
        passed
    }
}
