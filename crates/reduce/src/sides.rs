//! Two-colouring of the graph of moves, which makes leapers and pairs a matching.

use flow::Bipartite;
use grid_model::Cell;

use crate::memory::{NONE, collected, filled, push};
use crate::{Error, Problem, words};

/// Some cells of the board, parted so that every move between two of them changes sides.
pub(crate) struct Sides {
    /// The left cells and then the right cells, each in reading order. A cell's position is its node.
    pub(crate) cells: Vec<Cell>,
    pub(crate) left_count: usize,
    /// The node of the cell at each index, or `NONE`.
    pub(crate) nodes: Vec<u32>,
}

impl Sides {
    /// Colours the cells that `include` accepts, or says which of them form an odd cycle.
    pub(crate) fn new(
        problem: &Problem,
        include: impl Fn(Cell) -> bool,
    ) -> Result<Result<Sides, String>, Error> {
        const OUTSIDE: u32 = NONE;
        const UNSEEN: u32 = NONE - 1;
        let board = &problem.board;
        let mut depth = collected(board.cells().map(|cell| if include(cell) { UNSEEN } else { OUTSIDE }))?;
        let mut queue = std::collections::VecDeque::new();
        for root in board.cells() {
            if depth[board.index(root)] == UNSEEN {
                depth[board.index(root)] = 0;
                queue.push_back(root);
            }
            while let Some(cell) = queue.pop_front() {
                let here = depth[board.index(cell)];
                for next in problem.landings(cell).flatten() {
                    let there = &mut depth[board.index(next)];
                    if *there == UNSEEN {
                        *there = here + 1;
                        queue.push_back(next);
                    } else if *there == here {
                        return Ok(Err(odd_cycle(problem, &depth, cell, next)));
                    }
                }
            }
        }

        let depth = &depth;
        let side = |parity| {
            board.cells().filter(move |&cell| matches!(depth[board.index(cell)], depth if depth != OUTSIDE && depth % 2 == parity))
        };
        let (cells, left_count) = (collected(side(0).chain(side(1)))?, side(0).count());
        let mut nodes = filled(board.len(), NONE)?;
        (0..).zip(&cells).for_each(|(node, &cell)| nodes[board.index(cell)] = node);
        Ok(Ok(Sides { cells, left_count, nodes }))
    }

    /// The nodes that are a move away from a node.
    pub(crate) fn neighbours<'a>(
        &'a self,
        problem: &'a Problem,
        node: usize,
    ) -> impl Iterator<Item = usize> + 'a {
        let nodes =
            problem.landings(self.cells[node]).flatten().map(|cell| self.nodes[problem.board.index(cell)]);
        nodes.filter(|&node| node != NONE).map(|node| node as usize)
    }

    pub(crate) fn graph(&self, problem: &Problem) -> Result<Bipartite, Error> {
        let (mut offsets, mut targets) = (vec![0], Vec::new());
        for left in 0..self.left_count {
            for right in self.neighbours(problem, left) {
                push(&mut targets, (right - self.left_count) as u32)?;
            }
            if targets.len() > grid_model::MAX_CELLS {
                return Err(Error::TooLarge);
            }
            push(&mut offsets, targets.len() as u32)?;
        }
        Ok(Bipartite::from_adjacency(offsets, targets, self.cells.len() - self.left_count)?)
    }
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
