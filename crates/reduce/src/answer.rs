//! Answers and their proofs, in the board's own terms.

use grid_model::Cell;

/// A segment, named by its family's position in the rules and its first cell.
///
/// A check accepts any cell of the segment in place of the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Segment {
    /// The position in [`Rules::lines`](crate::Rules::lines).
    pub family: u32,
    /// The first cell.
    pub start: Cell,
}

/// A block of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle {
    /// The top left cell.
    pub corner: Cell,
    /// The number of rows.
    pub height: u32,
    /// The number of columns.
    pub width: u32,
}

/// What was found.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        }
    }
}

/// An amount on a step between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// Where it starts.
    pub from: Cell,
    /// Where it ends; `None` is off the board.
    pub to: Option<Cell>,
    /// How much, in the units of the value.
    pub amount: i128,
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
        links: Vec<Link>,
    },
    /// `cover`: amounts on open cells, of which no segment holds more than its cost.
    Packing(Vec<(Cell, i128)>),
    /// `pairs`: every possible pair holds one of these cells.
    Blockers(Vec<Cell>),
    /// `cut`: a flow from sources to sinks within the weights. `select`: weight passed on to cells that a
    /// cell requires or borders.
    Flow(Vec<Link>),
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
    /// has no limit, or a fixed cell that requires a gap.
    Chain(Vec<Cell>),
    /// An exhaustive search, which has no short proof.
    Search,
}

/// What all optimal answers have in common. Fixed cells are not listed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The open cells chosen in every optimum, in reading order.
    pub always: Vec<Cell>,
    /// The open cells chosen in none, in reading order.
    pub never: Vec<Cell>,
    /// Whether there is only one optimum.
    pub unique: bool,
}
