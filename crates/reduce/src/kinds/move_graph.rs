//! The graph of moves between some cells. If two colours part it, leapers and pairs are a matching.

use std::collections::VecDeque;

use grid_model::{Board, Cell, MAX_CELLS, Numbers, Step, Wrap};

use crate::stated::Adjacency;
use crate::{Error, Problem, words};
use base::Watch;
use base::memory::{NONE, collected, filled};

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
    /// Whether the sides are a chessboard's colours.
    is_chequered: bool,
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
    /// The nodes are the cells whose indices `include` accepts.
    pub(super) fn new(
        problem: &'a Problem,
        include: impl Fn(usize) -> bool,
        watch: &Watch,
    ) -> Result<Self, Error> {
        let board = &problem.board;
        let steps = distinct_steps(board, &problem.rules.moves);
        let mut depths = collected((0..board.len()).map(|index| if include(index) { UNSEEN } else { NONE }))?;
        let stripes = stripes(board, &steps);
        let row_length = board.columns().max(1) as usize;
        let odd_cycle = match stripes {
            Some([down, right]) => {
                for (row, depths) in (0..).zip(depths.chunks_mut(row_length)) {
                    for (column, depth) in (0..).zip(depths) {
                        *depth = if *depth == NONE { NONE } else { down * row + right * column };
                    }
                }
                None
            }
            None => colour(problem, &mut depths, watch)?,
        };

        let side = |depth: u32| match depth {
            NONE => 2,
            _ => usize::from(odd_cycle.is_none() & (depth % 2 == 1)),
        };
        let [left_count, right_count] =
            [0, 1].map(|own| depths.iter().filter(|&&depth| side(depth) == own).count());
        let len = left_count + right_count;
        let is_inner = |at: u32, size: u32, reach: u32| (at >= reach) & (size - at > reach);
        let reach_down = steps.iter().map(|step| step.down.unsigned_abs()).max().unwrap_or(0);
        let reach_right = steps.iter().map(|step| step.right.unsigned_abs()).max().unwrap_or(0);
        // Walls fall at random, so the cells that are no nodes all go to a spare place, and need no branch.
        let mut indices = filled(len + 1, 0)?;
        let mut next = [0, left_count, len];
        let mut nodes = depths;
        for (row, nodes) in (0..).zip(nodes.chunks_mut(row_length)) {
            for (column, node) in (0..).zip(nodes) {
                let inner =
                    is_inner(row, board.rows(), reach_down) & is_inner(column, board.columns(), reach_right);
                let side = side(*node);
                indices[next[side]] = (row * board.columns() + column) | (INNER * u32::from(inner));
                *node = if side == 2 { NONE } else { next[side] as u32 };
                next[side] += usize::from(side < 2);
            }
        }
        indices.pop();
        let stride =
            |step: &Step| (step.down as u32).wrapping_mul(board.columns()).wrapping_add_signed(step.right);
        let strides = steps.iter().map(stride).collect();
        let is_chequered = stripes == Some([1, 1]);
        Ok(MoveGraph { board, steps, strides, indices, nodes, is_chequered, left_count, odd_cycle })
    }

    pub(super) fn len(&self) -> usize {
        self.indices.len()
    }

    #[inline]
    pub(super) fn cell(&self, node: usize) -> Cell {
        self.board.cell((self.indices[node] & !INNER) as usize)
    }

    /// Visits each left node with the later nodes that it has an edge to. That numbers the edges.
    #[inline(always)]
    fn for_each_node(&self, mut visit: impl FnMut(u32, &[u32]) -> Result<(), Error>) -> Result<(), Error> {
        let mut others = vec![0; self.steps.len()];
        for (node, &marked) in (0..).zip(&self.indices[..self.left_count]) {
            let mut count = 0;
            let mut consider = |other: u32| {
                others[count] = other;
                count += usize::from((other != NONE) & (other > node));
            };
            if marked & INNER != 0 {
                for &stride in &self.strides {
                    consider(self.nodes[(marked & !INNER).wrapping_add(stride) as usize]);
                }
            } else {
                for cell in
                    self.steps.iter().filter_map(|&step| self.board.step(self.cell(node as usize), step))
                {
                    consider(self.nodes[self.board.index(cell)]);
                }
            }
            visit(node, &others[..count])?;
        }
        Ok(())
    }

    /// Visits each edge once, from its earlier node, in the order of those.
    #[inline]
    pub(super) fn for_each_edge(
        &self,
        mut visit: impl FnMut([u32; 2]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.for_each_node(|node, others| others.iter().try_for_each(|&other| visit([node, other])))
    }

    /// Visits the cells of the edges that have an amount, with that amount.
    #[inline]
    pub(super) fn used_edges(
        &self,
        amounts: &Numbers,
        mut visit: impl FnMut([Cell; 2], i128) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut used = amounts.nonzero().peekable();
        let mut first = 0;
        self.for_each_node(|node, others| {
            while let Some((edge, amount)) = used.next_if(|&(edge, _)| edge < first + others.len()) {
                visit([self.cell(node as usize), self.cell(others[edge - first] as usize)], amount)?;
            }
            first += others.len();
            Ok(())
        })
    }

    /// There must be no odd cycle.
    pub(super) fn adjacency(&self, watch: &Watch) -> Result<Adjacency, Error> {
        let mut offsets = vec![0];
        let mut targets = Vec::new();
        offsets.try_reserve_exact(self.left_count)?;
        targets.try_reserve_exact(self.left_count * self.steps.len().min(8))?;
        self.for_each_node(|left, others| {
            watch.tick(left as usize)?;
            targets.try_reserve(others.len())?;
            targets.extend(others.iter().map(|right| right - self.left_count as u32));
            offsets.push(targets.len() as u32);
            if targets.len() > MAX_CELLS { Err(Error::TooLarge) } else { Ok(()) }
        })?;
        let (lefts, rights) = self.indices.split_at(self.left_count);
        let positions = Some([self.positions(lefts)?, self.positions(rights)?]);
        Ok(Adjacency { offsets, targets, right_count: rights.len(), positions })
    }

    /// In rows of odd length the colours of a chessboard alternate throughout, so each side fits in half the places.
    fn positions(&self, indices: &[u32]) -> Result<Vec<u32>, Error> {
        let columns = self.board.columns();
        let position = |marked: &u32| match marked & !INNER {
            index if self.is_chequered && columns.is_multiple_of(2) => (index + index / columns) / 2,
            index if self.is_chequered => index / 2,
            index => index,
        };
        Ok(collected(indices.iter().map(position))?)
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
