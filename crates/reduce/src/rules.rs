//! The rules of a problem, apart from its board.

use std::fmt;

use grid_model::{Board, Cell, Family, Step};

/// What is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Cells such that every segment holds its quota and no two are a move apart.
    Place,
    /// The cheapest segments such that every open cell lies on one.
    Cover,
    /// The most disjoint pairs of open cells a move apart.
    Pairs,
    /// The lightest open cells to wall up so that no walk leads from a source to a sink.
    Cut,
    /// The most walks from sources to sinks.
    Paths,
    /// The fewest rectangles that tile the open cells.
    Partition,
    /// The cells of the greatest weight, less their boundary, that hold all that they require.
    Select,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Kind] =
        &[Kind::Place, Kind::Cover, Kind::Pairs, Kind::Cut, Kind::Paths, Kind::Partition, Kind::Select];

    /// The kind with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.to_string().eq_ignore_ascii_case(name))
    }

    /// Whether a key of a problem file, of a tile or of a family of lines has a meaning in this kind.
    pub fn uses(self, key: &str) -> bool {
        use Kind::{Cover, Cut, Pairs, Partition, Paths, Place, Select};
        let kinds: &[Kind] = match key {
            "lines" => &[Place, Cover],
            "moves" => &[Place, Pairs, Cut, Paths],
            "goal" => &[Place, Paths],
            "border" => &[Cut, Paths],
            "shape" => &[Partition],
            "boundary" | "requires" => &[Select],
            "weights" | "weights-file" | "weight" => &[Place, Cut, Paths, Select],
            "min" | "max" => &[Place],
            "cost" => &[Cover],
            "capacity" | "walks" => &[Paths],
            _ => return key != "wrap" || self != Partition,
        };
        kinds.contains(&self)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Kind::Place => "place",
            Kind::Cover => "cover",
            Kind::Pairs => "pairs",
            Kind::Cut => "cut",
            Kind::Paths => "paths",
            Kind::Partition => "partition",
            Kind::Select => "select",
        })
    }
}

/// Which answer is best, for `place` and `paths`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The greatest weight, or the most walks.
    Max,
    /// The least weight.
    Min,
    /// The least weight among the answers with the most cells or walks.
    Fill,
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
/// Each list holds one number for all segments, or one for each row, column or region.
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
}

impl Lines {
    /// Segments that hold at most one cell and cost 1.
    pub fn new(family: Family) -> Lines {
        Lines { family, min: vec![0], max: vec![Some(1)], cost: vec![1], names: Vec::new() }
    }

    /// The row, column or region that the segment through a cell belongs to. `None` for slanted lines.
    pub fn line_of(&self, board: &Board, cell: Cell) -> Option<usize> {
        match self.family.step() {
            Some(Step { down: 0, .. }) => Some(cell.row as usize),
            Some(Step { right: 0, .. }) => Some(cell.column as usize),
            _ => Some(self.family.region_numbers()?[board.index(cell)] as usize),
        }
    }

    /// The entry of a list for the segment through the cell at `index`.
    #[inline]
    pub(crate) fn pick<T: Copy>(&self, list: &[T], board: &Board, index: usize) -> T {
        if let [only] = list { *only } else { list[self.line_of(board, board.cell(index)).unwrap_or(0)] }
    }

    /// How long a list must be if it holds more than one number.
    pub(crate) fn line_count(&self, board: &Board) -> usize {
        match (self.family.step(), self.family.region_numbers()) {
            (Some(Step { down: 0, .. }), _) => board.rows() as usize,
            (Some(Step { right: 0, .. }), _) => board.columns() as usize,
            (_, Some(numbers)) => numbers.iter().max().map_or(0, |&last| last as usize + 1),
            _ => 1,
        }
    }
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
    /// For `place` and `paths`.
    pub goal: Goal,
    /// For `cut` and `paths`: whether a move off the board reaches a sink.
    pub border_is_sink: bool,
    /// For `partition`.
    pub shape: Shape,
    /// For `select`: the cost of each side between a chosen cell and one that is not.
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
        let orthogonal = [Step::COLUMN.reversed(), Step::ROW.reversed(), Step::ROW, Step::COLUMN];
        Rules {
            kind,
            lines: Vec::new(),
            moves: if kind == Kind::Place { Vec::new() } else { orthogonal.into() },
            goal: Goal::Max,
            border_is_sink: false,
            shape: Shape::Rectangle,
            boundary: 0,
            requires: Vec::new(),
            decimals: 0,
            row_labels: Vec::new(),
            column_labels: Vec::new(),
        }
    }
}
