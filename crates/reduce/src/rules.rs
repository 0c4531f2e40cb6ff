//! The rules of a problem, apart from its board.

use grid_model::{Board, Cell, Family, Step};

use crate::{Goal, Kind};

/// The four moves across a cell's sides.
pub(crate) const ORTHOGONAL: [Step; 4] =
    [Step { down: -1, right: 0 }, Step { down: 0, right: -1 }, Step::ROW, Step::COLUMN];

/// A number for each side between two cells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sides {
    /// The same for every side, those on the border too.
    All(i128),
    /// Two tables, each in reading order.
    Each {
        /// Between each cell and the one on its right: one column fewer than the board.
        right: Vec<i128>,
        /// Between each cell and the one below it: one row fewer than the board.
        down: Vec<i128>,
    },
}

impl Sides {
    /// The number on the side that an orthogonal step from a cell crosses. A table has 0 on the border.
    #[inline]
    pub fn at(&self, board: &Board, cell: Cell, step: Step) -> i128 {
        let (right, down) = match self {
            Sides::All(number) => return *number,
            Sides::Each { right, down } => (right, down),
        };
        let Some(other) = board.step(cell, step) else { return 0 };
        let first = cell.min(other);
        if step.down == 0 { right[board.index(first) - first.row as usize] } else { down[board.index(first)] }
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = i128> + '_ {
        let (first, second) = match self {
            Sides::All(number) => (std::slice::from_ref(number), &[][..]),
            Sides::Each { right, down } => (&right[..], &down[..]),
        };
        first.iter().chain(second).copied()
    }
}

/// What a `partition` is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Any rectangles.
    Rectangle,
    /// Rectangles one cell wide.
    Bar,
}

/// A family of segments with their quotas and costs.
///
/// Each list holds one number for all segments, or one for each row, column or region. With groups of rows
/// and columns, it holds one for each group of rows with each group of columns, in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lines {
    /// How the board is cut.
    pub family: Family,
    /// The fewest cells that a segment must hold.
    pub min: Vec<u64>,
    /// The most cells that a segment may hold; `None` for any number.
    pub max: Vec<Option<u64>>,
    /// What a segment costs in a cover.
    pub cost: Vec<i128>,
    /// The name of each row, column or region, for messages. May be empty.
    pub names: Vec<String>,
    /// The name of each group of rows and of each group of columns, for messages. Either may be empty.
    pub group_names: [Vec<String>; 2],
    /// For a direction: `max` holds for every so many cells in a row on a segment, instead of for the whole.
    pub window: Option<u32>,
    /// Whether the goal `even` counts these segments' loads.
    pub even: bool,
}

impl Lines {
    /// Segments that hold at most one cell and cost 1.
    pub fn new(family: Family) -> Lines {
        Lines {
            family,
            min: vec![0],
            max: vec![Some(1)],
            cost: vec![1],
            names: Vec::new(),
            group_names: Default::default(),
            window: None,
            even: false,
        }
    }

    /// The row, column or region that the segment through a cell belongs to. `None` for slanted lines and for groups.
    pub fn line_of(&self, board: &Board, cell: Cell) -> Option<usize> {
        match self.family.step() {
            Some(Step { down: 0, .. }) => Some(cell.row as usize),
            Some(Step { right: 0, .. }) => Some(cell.column as usize),
            _ => Some(self.family.region_numbers()?[board.index(cell)] as usize),
        }
    }

    /// Reads the entry of a list for the segment through the cell at an index.
    #[inline]
    pub(crate) fn picker<'a, T: Copy>(&'a self, list: &'a [T], board: &'a Board) -> impl Fn(usize) -> T + 'a {
        let groups = self.family.group_numbers();
        let width = groups.map_or(0, |[_, columns]| group_count(columns));
        let pick = move |index| {
            let cell = board.cell(index);
            let block = |[rows, columns]: [&[Option<u32>]; 2]| {
                Some(rows[cell.row as usize]? as usize * width + columns[cell.column as usize]? as usize)
            };
            list[groups.map_or_else(|| self.line_of(board, cell), block).unwrap_or(0)]
        };
        move |index| if let [only] = list { *only } else { pick(index) }
    }

    /// How long a list must be if it holds more than one number.
    pub(crate) fn line_count(&self, board: &Board) -> usize {
        if let Some([rows, columns]) = self.family.group_numbers() {
            return group_count(rows) * group_count(columns);
        }
        match (self.family.step(), self.family.region_numbers()) {
            (Some(Step { down: 0, .. }), _) => board.rows() as usize,
            (Some(Step { right: 0, .. }), _) => board.columns() as usize,
            (_, Some(numbers)) => numbers.iter().max().map_or(0, |&last| last as usize + 1),
            _ => 1,
        }
    }
}

fn group_count(groups: &[Option<u32>]) -> usize {
    groups.iter().flatten().max().map_or(0, |&last| last as usize + 1)
}

/// The rules of a problem. A kind ignores the fields that it has no use for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// What is sought.
    pub kind: Kind,
    /// For `place` and `cover`.
    pub lines: Vec<Lines>,
    /// For `place` and `pairs`, where they count both ways, and for `cut` and `paths`, as written.
    pub moves: Vec<Step>,
    /// For `place`, `pairs` and `paths`. Each is sought among the optima of those before it.
    pub goals: Vec<Goal>,
    /// For `place`, `pairs` and `paths`: how often each open cell may be used; `None` for any number. One entry for
    /// all cells, or one for each in reading order. If it is empty, once, or in `paths` as the tile says.
    pub capacity: Vec<Option<u64>>,
    /// Likewise, how often each open cell must be used. If it is empty, never.
    pub demand: Vec<u64>,
    /// For `cut`: the costs of fences, which then replace walls. For `select`: these replace `boundary`. For `paths`:
    /// how many walks may cross each side, as a plain count.
    pub sides: Option<Sides>,
    /// For `paths`: walks start and end on any open cell.
    pub ends_anywhere: bool,
    /// For `paths`: a cell's weight counts once, however many walks enter it.
    pub once: bool,
    /// For `cut` and `paths`: whether a move off the board reaches a sink.
    pub border_is_sink: bool,
    /// For `partition`.
    pub shape: Shape,
    /// For `select`: the cost of each side between a chosen cell and one that is not. It may be negative.
    pub boundary: i128,
    /// For `select`: the cells that a chosen cell needs.
    pub requires: Vec<Step>,
    /// Weights, costs and the boundary are whole numbers of 10^-`decimals`.
    pub decimals: u32,
    /// The name of each row, for messages. May be empty.
    pub row_labels: Vec<String>,
    /// The name of each column, for messages. May be empty.
    pub column_labels: Vec<String>,
}

impl Rules {
    /// The defaults of a kind: no lines, and orthogonal moves except in `place`.
    pub fn new(kind: Kind) -> Rules {
        Rules {
            kind,
            lines: Vec::new(),
            moves: kind.definition().default_moves().to_vec(),
            goals: vec![Goal::Max],
            capacity: Vec::new(),
            demand: Vec::new(),
            sides: None,
            ends_anywhere: false,
            once: false,
            border_is_sink: false,
            shape: Shape::Rectangle,
            boundary: 0,
            requires: Vec::new(),
            decimals: 0,
            row_labels: Vec::new(),
            column_labels: Vec::new(),
        }
    }

    /// Whether the cells' weights have any part in the value.
    pub fn uses_weights(&self) -> bool {
        self.kind.definition().uses_weights(self)
    }
}
