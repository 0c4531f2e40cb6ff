//! The graph of moves between some cells. If two colours part it, leapers and pairs are a matching.

use std::collections::VecDeque;

use grid_model::{Board, Cell, MAX_CELLS, Numbers, Step, Wrap};

use crate::memory::{NONE, collected, push};
use crate::model::Adjacency;
use crate::watch::Watch;
use crate::{Error, Problem, words};

pub(super) struct MoveGraph<'a> {
    board: &'a Board,
    /// No two land on the same cell, and none on the cell that it leaves.
    steps: Vec<Step>,
    /// What each step adds to the index of a cell that is `INNER`.
    strides: Vec<u32>,
    /// The index of each node's cell, marked if it is `INNER`: the left cells and then the right ones, each in reading
    /// order.
    indices: Vec<u32>,
    /// The node of the cell at each index, or `NONE`.
    nodes: Vec<u32>,
    /// All nodes are left if there is an odd cycle.
    pub(super) left_count: usize,
    /// An odd cycle in the user's words, if there is one.
    pub(super) odd_cycle: Option<String>,
}

/// The depth of a cell that is in the graph, before the search has come to it.
const UNSEEN: u32 = NONE - 1;

/// Marks the index of a cell from which no step crosses an edge of the board.
const INNER: u32 = 1 << 31;

impl<'a> MoveGraph<'a> {
    /// The nodes are the cells that `include` accepts.
    pub(super) fn new(
        problem: &'a Problem,
        include: impl Fn(Cell) -> bool,
        watch: &Watch,
    ) -> Result<Self, Error> {
        let board = &problem.board;
        let steps = distinct_steps(board, &problem.rules.moves);
        let mut depths = collected(board.cells().map(|cell| if include(cell) { UNSEEN } else { NONE }))?;
        let odd_cycle = match stripes(board, &steps) {
            Some([down, right]) => {
                for (depth, cell) in depths.iter_mut().zip(board.cells()).filter(|(depth, _)| **depth != NONE)
                {
                    *depth = down * cell.row + right * cell.column;
                }
                None
            }
            None => colour(problem, &mut depths, watch)?,
        };

        let mut indices = Vec::new();
        indices.try_reserve_exact(depths.iter().filter(|&&depth| depth != NONE).count())?;
        let is_right = |depth: u32| odd_cycle.is_none() && depth % 2 == 1;
        let is_inner = |at: u32, size: u32, reach: u32| at >= reach && size - at > reach;
        let reach_down = steps.iter().map(|step| step.down.unsigned_abs()).max().unwrap_or(0);
        let reach_right = steps.iter().map(|step| step.right.unsigned_abs()).max().unwrap_or(0);
        let mut left_count = 0;
        for right in [false, true] {
            left_count = indices.len();
            for ((index, cell), &depth) in (0..).zip(board.cells()).zip(&depths) {
                if depth != NONE && is_right(depth) == right {
                    let inner = is_inner(cell.row, board.rows(), reach_down)
                        && is_inner(cell.column, board.columns(), reach_right);
                    indices.push(if inner { index | INNER } else { index });
                }
            }
        }
        let mut nodes = depths;
        for (node, &index) in (0..).zip(&indices) {
            nodes[(index & !INNER) as usize] = node;
        }
        let stride =
            |step: &Step| (step.down as u32).wrapping_mul(board.columns()).wrapping_add_signed(step.right);
        let strides = steps.iter().map(stride).collect();
        Ok(MoveGraph { board, steps, strides, indices, nodes, left_count, odd_cycle })
    }

    pub(super) fn len(&self) -> usize {
        self.indices.len()
    }

    #[inline]
    pub(super) fn cell(&self, node: usize) -> Cell {
        self.board.cell((self.indices[node] & !INNER) as usize)
    }

    /// Visits each edge once, from its earlier node, in the order of those.
    #[inline]
    pub(super) fn for_each_edge(
        &self,
        mut visit: impl FnMut([u32; 2]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for (node, &marked) in (0..).zip(&self.indices[..self.left_count]) {
            for (&step, &stride) in self.steps.iter().zip(&self.strides) {
                let other = if marked & INNER != 0 {
                    self.nodes[(marked & !INNER).wrapping_add(stride) as usize]
                } else {
                    self.board
                        .step(self.cell(node as usize), step)
                        .map_or(NONE, |cell| self.nodes[self.board.index(cell)])
                };
                if other != NONE && other > node {
                    visit([node, other])?;
                }
            }
        }
        Ok(())
    }

    /// Visits the cells of the edges that have an amount, with that amount.
    pub(super) fn used_edges(
        &self,
        amounts: &Numbers,
        mut visit: impl FnMut([Cell; 2], i128) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut amounts = amounts.iter();
        self.for_each_edge(|[a, b]| match amounts.next() {
            None | Some(0) => Ok(()),
            Some(amount) => visit([self.cell(a as usize), self.cell(b as usize)], amount),
        })
    }

    /// There must be no odd cycle.
    pub(super) fn adjacency(&self, watch: &Watch) -> Result<Adjacency, Error> {
        let mut offsets = Vec::new();
        let mut targets = Vec::new();
        offsets.try_reserve_exact(self.left_count + 1)?;
        self.for_each_edge(|[left, right]| {
            while offsets.len() <= left as usize {
                offsets.push(targets.len() as u32);
            }
            watch.tick(targets.len())?;
            if targets.len() == MAX_CELLS {
                return Err(Error::TooLarge);
            }
            Ok(push(&mut targets, right - self.left_count as u32)?)
        })?;
        offsets.resize(self.left_count + 1, targets.len() as u32);
        Ok(Adjacency { offsets, targets, right_count: self.len() - self.left_count })
    }
}

fn distinct_steps(board: &Board, moves: &[Step]) -> Vec<Step> {
    let reduced =
        |by: i32, size: u32, wraps: bool| if wraps { by.rem_euclid(size.max(1) as i32) } else { by };
    let wrap = board.wrap();
    let effect = |step: &Step| {
        (
            reduced(step.down, board.rows(), wrap.vertical),
            reduced(step.right, board.columns(), wrap.horizontal),
        )
    };
    let mut steps: Vec<Step> = moves.iter().copied().filter(|step| effect(step) != (0, 0)).collect();
    steps.sort_by_key(effect);
    steps.dedup_by_key(|step| effect(step));
    steps
}

/// A chessboard's colours, or stripes, part most graphs of moves with no search: the factors of row and column.
fn stripes(board: &Board, steps: &[Step]) -> Option<[u32; 2]> {
    let parts = |&[down, right]: &[u32; 2]| {
        steps.iter().all(|step| (down & step.down.unsigned_abs()) ^ (right & step.right.unsigned_abs()) == 1)
    };
    [[1, 1], [1, 0], [0, 1]].into_iter().find(parts).filter(|_| board.wrap() == Wrap::default())
}

/// Gives each cell its depth in a breadth-first search, or stops at an odd cycle.
fn colour(problem: &Problem, depths: &mut [u32], watch: &Watch) -> Result<Option<String>, Error> {
    let board = &problem.board;
    let mut queue = VecDeque::new();
    let mut steps = 0;
    for root in board.cells() {
        if depths[board.index(root)] == UNSEEN {
            depths[board.index(root)] = 0;
            queue.push_back(root);
        }
        while let Some(cell) = queue.pop_front() {
            steps += 1;
            watch.tick(steps)?;
            let here = depths[board.index(cell)];
            for next in problem.landings(cell).flatten() {
                let there = &mut depths[board.index(next)];
                if *there == UNSEEN {
                    *there = here + 1;
                    queue.push_back(next);
                } else if *there == here {
                    return Ok(Some(odd_cycle(problem, depths, cell, next)));
                }
            }
        }
    }
    Ok(None)
}

/// Two neighbours have the same depth, so their ways back to the root close a cycle of odd length.
fn odd_cycle(problem: &Problem, depth: &[u32], a: Cell, b: Cell) -> String {
    let depth_of = |cell: Cell| depth[problem.board.index(cell)];
    let back = |cell: Cell| {
        problem.landings(cell).flatten().find(|&next| depth_of(next).checked_add(1) == Some(depth_of(cell)))
    };
    let (mut out, mut home) = (vec![a], vec![b]);
    while let (Some(a), Some(b)) = (back(out[out.len() - 1]), back(home[home.len() - 1])) {
        out.push(a);
        if a == b {
            break;
        }
        home.push(b);
    }
    out.reverse();
    out.extend(home);
    let cells = words::listed(out.iter().map(|&cell| format!("({})", problem.place_of(cell))));
    format!("the moves make an odd cycle of {} cells: {cells}", out.len())
}
