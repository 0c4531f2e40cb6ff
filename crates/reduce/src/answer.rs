//! Answers and their proofs, in the board's own terms.

use grid_model::{Cell, Numbers};

use crate::Links;

/// A segment, named by its family's position in the rules and its first cell.
///
/// A check accepts any cell of the segment in place of the first. In a family with a `window`, it is the window
/// that begins at that cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Segment {
    /// The position in [`Rules::lines`](crate::Rules::lines).
    pub family: u32,
    /// The first cell.
    pub start: Cell,
}

/// A block of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rectangle {
    /// The top left cell.
    pub corner: Cell,
    /// The number of rows.
    pub height: u32,
    /// The number of columns.
    pub width: u32,
}

/// What was found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// For `place`, `cut` and `select`: the chosen cells, fixed ones too, in reading order.
    Cells(Vec<Cell>),
    /// For `cover`.
    Segments(Vec<Segment>),
    /// For `pairs`.
    Pairs(Vec<[Cell; 2]>),
    /// For `paths`: the cells of each walk. One that leaves the board ends at its last cell on it.
    Paths(Vec<Vec<Cell>>),
    /// For `partition`.
    Rectangles(Vec<Rectangle>),
    /// For `place` with a `capacity` above 1: the chosen cells in reading order, each with its amount.
    Amounts(Vec<(Cell, u64)>),
    /// For `cut` with `sides`: the fences, each between two cells. `None` is off the board, so a cell in a corner
    /// can be listed twice.
    Sides(Vec<(Cell, Option<Cell>)>),
}

impl Answer {
    /// The number of things chosen.
    pub fn count(&self) -> usize {
        match self {
            Answer::Cells(cells) => cells.len(),
            Answer::Segments(segments) => segments.len(),
            Answer::Pairs(pairs) => pairs.len(),
            Answer::Paths(paths) => paths.len(),
            Answer::Rectangles(rectangles) => rectangles.len(),
            Answer::Amounts(amounts) => amounts.len(),
            Answer::Sides(sides) => sides.len(),
        }
    }
}

/// Something that only so many walks can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gate {
    /// Starting at this source.
    Start(Cell),
    /// Being on this cell.
    Cell(Cell),
    /// Ending at this sink.
    End(Cell),
    /// Crossing the side from the first cell to the second.
    Side(Cell, Cell),
}

/// Why no answer is better, or why there is none. Amounts are in the units of the value.
///
/// A `bonus` is added to the worth of each cell or walk when the goal is `fill`, so that number comes before weight.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Certificate {
    /// `place`: every open cell lies on one of these segments, and they have room for no more cells.
    Cover(Vec<Segment>),
    /// `place`: what the quotas are worth at these prices, plus what cells gain beyond their segments' prices,
    /// is no more than the answer gains.
    Prices {
        /// See above.
        bonus: i128,
        /// A positive price is paid for a segment's `max`, a negative one for its `min`.
        prices: Vec<(Segment, i128)>,
    },
    /// `place` is infeasible: the segments in `need` need more than those in `allow` and other cells can give.
    Shortage {
        /// Segments whose `min` binds.
        need: Vec<Segment>,
        /// Segments whose `max` binds.
        allow: Vec<Segment>,
    },
    /// `place` by moves: of two cells a move apart only one is chosen, so they share each amount.
    Rivals {
        /// See above.
        bonus: i128,
        /// The pairs and their amounts.
        links: Links,
    },
    /// `cover`: amounts on open cells, of which no segment holds more than its cost.
    Packing(Vec<(Cell, i128)>),
    /// `pairs`: every possible pair holds one of these cells.
    Blockers(Vec<Cell>),
    /// `cut`: a flow from sources to sinks within the weights. `select`: weight passed on to cells that a
    /// cell requires or borders.
    Flow(Links),
    /// `paths`: no walk is worth more than its tolls, and the tolls at full use sum to the answer's worth.
    Tolls {
        /// What a walk is worth before its weight: 1 when the goal is `max`.
        bonus: i128,
        /// The toll for each use of a gate.
        tolls: Vec<(Gate, i128)>,
    },
    /// `partition` into rectangles: top left corners of cells, where two chords meet. No chord is used twice.
    Crossings(Vec<Cell>),
    /// `partition` into bars: a cell, a neighbour in its row and one in its column. No side is used twice.
    Bends(Vec<[Cell; 3]>),
    /// A chain of cells that rules out any optimum: two fixed cells a move apart, a walk that cannot be cut or
    /// has no limit, a fixed cell that requires a gap, a cell whose amount has no limit, or a cell that no
    /// segment covers.
    Chain(Vec<Cell>),
    /// An exhaustive search, which has no short proof.
    Search,
    /// One certificate for each of [`Problem::goals`](crate::Problem::goals), in that goal's units. Each holds among
    /// the answers that those before it leave: whatever it prices must stay as the answer has it. For a bottleneck
    /// it shows that nothing is legal without the cells that are as bad as the answer's worst.
    Goals(Vec<Certificate>),
    /// `pairs`: like [`Prices`](Self::Prices), for each cell's `capacity` and `demand`. If `pairs` is infeasible,
    /// the cells of negative price demand more than those of positive price and the other pairs can give.
    CellPrices(Vec<(Cell, i128)>),
    /// `pairs` on odd cycles: without these cells, each connected part of odd size leaves a cell single
    /// (Tutte–Berge).
    Barrier(Vec<Cell>),
    /// `paths`: three potentials for each index of the board, where walks arrive, where they are in, and where they
    /// leave. Off the board the potential is 0. A step whose gain and rise in potential sum to more than 0 must be used
    /// in full, and to less, as little as it can be. If `paths` is infeasible, nothing gains, and even such use sums to
    /// less than 0.
    Potentials(Numbers),
    /// `select` with a negative boundary.
    Shares {
        /// As in [`Flow`](Self::Flow).
        passed: Links,
        /// Amounts, of either sign and no greater than the reward, that the two cells of a side both give up.
        shared: Links,
    },
}

/// What all optimal answers have in common. Fixed cells are not listed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The open cells chosen in every optimum, with the same amount, in reading order.
    pub always: Vec<Cell>,
    /// The open cells chosen in none, in reading order.
    pub never: Vec<Cell>,
    /// Whether there is only one optimum.
    pub unique: bool,
    /// Where the answer is pairs, segments or sides, and the lists of cells are empty: those in every optimum, and
    /// those in none.
    pub parts: Option<[Answer; 2]>,
}
