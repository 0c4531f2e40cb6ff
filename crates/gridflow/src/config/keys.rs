//! The keys of a problem file, and the forms that their values take.

use std::collections::BTreeMap;

use gridflow_reduce::grid_model::{Role, Step, Wrap};
use gridflow_reduce::{Goal, Kind, Number, Shape};
use schemars::JsonSchema;
use toml::de::DeValue;

use super::data::Data;
use super::expressions::{Expression, Named, Sought};
use super::groups::Grouping;
use super::per_cell::{PerCell, PerSide};
use super::per_line::{FromCell, PerLine};
use super::read::ReadKeys;
use super::value::{At, Decimal, FromToml, Value, all_named, keys, names};
use crate::error::Result;
use crate::formats::labels::SideCell;
use crate::formats::numerals;
use crate::formats::text::{self, Line};

keys! {
    /// A problem, or without a board a variant.
    #[schemars(title = "gridflow problem file")]
    struct Keys {
        /// The version of the file format, which is 1.
        "format" format: u64,
        /// The name in results. The default is the file's name.
        "name" name: String,
        /// Any text.
        "description" description: String,
        /// A built-in variant, or a path that ends in `.toml`, whose rules are inherited.
        "variant" variant: String,
        /// What is sought.
        "kind" kind: KindName,
        /// The board, one character for each cell.
        "board" board: Picture,
        /// A text board, table, map or image, relative to this file.
        "board-file" board_file: String,
        /// The rows and columns of a board of open cells.
        "size" size: [u64; 2],
        /// A DIMACS, Matrix Market, LP or MPS file, instead of a board.
        "graph-file" graph_file: String,
        /// How to read the files that this file names.
        "read" read: ReadKeys,
        /// What each symbol means.
        "tiles" tiles: BTreeMap<String, At<TileEntry>>,
        /// Rows of numbers, one for each cell.
        "weights" weights: Vec<At<Vec<Decimal>>>,
        /// A CSV file with a number for each cell.
        "weights-file" weights_file: String,
        /// Which edges of the board are joined.
        "wrap" wrap: WrapEntry,
        /// Families of segments.
        "lines" lines: Vec<At<LineEntry>>,
        /// The moves of a piece or a walk.
        "moves" moves: Moves,
        /// Which answer is best. In a list, each goal is sought among the optima of those before it.
        "goal" goal: Goals,
        /// How often each open cell may be used. The default is 1.
        "capacity" capacity: PerCell<Count>,
        /// How often each open cell must be used. The default is 0.
        "demand" demand: PerCell<u64>,
        /// In a cut, the cost of a fence on each side. For paths, how many walks may cross it.
        "sides" sides: PerSide,
        /// Where walks start and end, if not at sources and sinks.
        "ends" ends: EndsName,
        /// Whether a cell's weight counts once, however many walks enter it.
        "once" once: bool,
        /// What a move off the board reaches.
        "border" border: BorderName,
        /// What a partition is made of.
        "shape" shape: ShapeName,
        /// The cost of each side between a chosen cell and one that is not. It may be negative.
        "boundary" boundary: PerSide,
        /// The offsets of the cells that a chosen cell needs.
        "requires" requires: Vec<Offset>,
        /// Values and tables that expressions can name.
        "data" data: Named<Data>,
        /// `binary`, `integer(low, high)` or `real(low, high)`, perhaps followed by `for … in …`.
        "variables" variables: Named<Expression>,
        /// Named expressions, in any order.
        "let" lets: Named<Expression>,
        /// What must hold, each under a name that messages use.
        "rules" rules: Named<Expression>,
        /// The variables and `let`s to print. The default is all variables.
        "show" show: Shown,
        /// The value that the problem should have.
        "expect" expect: Expect,
    }
}

keys! {
    /// A role with details.
    struct TileKeys {
        /// May be left out for open, unless the symbol had another role.
        "role" role: RoleName,
        /// The weight of each such cell. The default is 1.
        "weight" weight: Decimal,
        /// How many walks may use the cell. The default is its `walks`.
        "capacity" capacity: Count,
        /// How many walks may start or end here. The default is 1.
        "walks" walks: Count,
        /// The only directions of lines that this wall stops.
        "blocks" blocks: Vec<Direction>,
        /// The moves of walks that leave such a cell, instead of the problem's.
        "moves" moves: Moves,
        /// The cells that such a cell needs, instead of the problem's.
        "requires" requires: Vec<Offset>,
    }
}

keys! {
    /// A family of segments with details.
    struct LineKeys {
        /// The direction.
        "along" along: Direction,
        /// A second drawing of the board, in which equal symbols form one segment.
        "regions" regions: Picture,
        /// Groups of rows. Each makes one segment with each group of columns. The default is `all`.
        "rows" rows: Grouping,
        /// Groups of columns. The default is `all`.
        "columns" columns: Grouping,
        /// The fewest cells on a segment. The default is 0.
        "min" min: PerLine<u64>,
        /// The most cells on a segment. The default is 1.
        "max" max: PerLine<Count>,
        /// What a segment costs in a cover. The default is 1.
        "cost" cost: PerLine<Decimal>,
        /// Whether walls are passed like gaps.
        "through-walls" through_walls: bool,
        /// With `along`: `max` holds for every so many cells in a row.
        "window" window: u64,
        /// Whether the goal `even` spreads the load over these segments.
        "even" even: bool,
    }
}

/// A kind of board problem, or a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnyKind {
    Board(Kind),
    Model,
}

impl AnyKind {
    fn all() -> impl Iterator<Item = AnyKind> {
        Kind::ALL.iter().map(|&kind| AnyKind::Board(kind)).chain([AnyKind::Model])
    }

    pub(crate) fn name(self) -> &'static str {
        if let AnyKind::Board(kind) = self { kind.name() } else { "model" }
    }

    /// As [`Kind::uses`].
    pub(super) fn uses(self, key: &str) -> bool {
        let is_for_expressions = ["data", "variables", "let", "rules", "show"].contains(&key);
        match self {
            AnyKind::Board(kind) => kind.uses(key) && (kind == Kind::Place || !is_for_expressions),
            AnyKind::Model => {
                ["goal", "wrap", "weights", "weights-file", "weight", "blocks"].contains(&key)
                    || key != "graph-file" && Kind::ALL.iter().all(|kind| kind.uses(key))
            }
        }
    }
}

impl std::fmt::Display for AnyKind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(self.name())
    }
}

all_named! { struct KindName("kind", AnyKind, AnyKind::all()) }
all_named! { struct GoalName("goal", Goal, Goal::ALL.iter().copied()) }

names! {
    enum RoleName ("role") -> Role {
        Open "open" => Role::Open,
        Wall "wall" => Role::Wall,
        Gap "gap" => Role::Gap,
        Fixed "fixed" => Role::Fixed,
        Source "source" => Role::Source,
        Sink "sink" => Role::Sink,
    }
}

names! {
    enum BorderName ("border") -> bool {
        Sink "sink" => true,
        Wall "wall" => false,
    }
}

names! {
    enum EndsName ("kind of ends") -> bool {
        Anywhere "anywhere" => true,
    }
}

names! {
    enum ShapeName ("shape") -> Shape {
        Rectangle "rectangle" => Shape::Rectangle,
        Bar "bar" => Shape::Bar,
    }
}

names! {
    enum SeamName ("way to wrap") -> Wrap {
        Horizontal "horizontal" => Wrap { horizontal: true, vertical: false },
        Vertical "vertical" => Wrap { horizontal: false, vertical: true },
    }
}

names! {
    enum DirectionName ("direction") -> Step {
        Row "row" => Step::ROW,
        Column "column" => Step::COLUMN,
        Diagonal "diagonal" => Step::DIAGONAL,
        Antidiagonal "antidiagonal" => Step::ANTIDIAGONAL,
    }
}

names! {
    /// Each stands for the steps of these squared lengths.
    enum MovesName ("set of moves") -> &'static [i32] {
        Orthogonal "orthogonal" => &[1],
        Diagonal "diagonal" => &[2],
        King "king" => &[1, 2],
        Knight "knight" => &[5],
    }
}

names! {
    enum NoLimit ("count") -> Option<u64> {
        Any "any" => None,
    }
}

names! {
    enum NoOptimum ("outcome") -> Expected {
        Infeasible "infeasible" => Expected::Infeasible,
        Unbounded "unbounded" => Expected::Unbounded,
    }
}

/// Declares a value with two forms: the first if the TOML value matches the pattern, else the second.
macro_rules! either {
    ($(#[$meta:meta])* enum $name:ident { $first:ident($first_type:ty) if $pattern:pat, $second:ident($second_type:ty) }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, JsonSchema)]
        #[schemars(untagged)]
        pub(super) enum $name {
            $first($first_type),
            $second($second_type),
        }

        impl FromToml for $name {
            fn from_toml(value: Value) -> Result<Self> {
                if matches!(value.get(), $pattern) { value.read().map(Self::$first) } else { value.read().map(Self::$second) }
            }
        }
    };
}

either! { enum Picture { Rows(Vec<At<String>>) if DeValue::Array(_), Whole(String) } }
either! { enum TileEntry { Details(Box<TileKeys>) if DeValue::Table(_), Role(RoleName) } }
either! { enum LineEntry { Details(Box<LineKeys>) if DeValue::Table(_), Direction(Direction) } }
either! { enum WrapEntry { One(SeamName) if DeValue::String(_), Both(bool) } }
either! { enum Direction { Step(Offset) if DeValue::Array(_), Named(DirectionName) } }
either! { enum Moves { Listed(Vec<Offset>) if DeValue::Array(_), Named(MovesName) } }
either! { enum Goals { Listed(Vec<At<Sought>>) if DeValue::Array(_), One(At<Sought>) } }
either! { enum Shown { Listed(Vec<At<String>>) if DeValue::Array(_), One(At<String>) } }
either! { enum Count { Unlimited(NoLimit) if DeValue::String(_), Limited(u64) } }
either! { enum Expect { Outcome(NoOptimum) if DeValue::String(_), Value(Decimal) } }

impl<T: FromToml> FromToml for Box<T> {
    fn from_toml(value: Value) -> Result<Self> {
        value.read().map(Box::new)
    }
}

/// `[down, right]`, but not `[0, 0]`.
#[derive(Clone, Copy, Debug, JsonSchema)]
pub(super) struct Offset([i32; 2]);

impl FromToml for Offset {
    fn from_toml(value: Value) -> Result<Self> {
        match value.get().as_array().map(|_| value.read::<[i32; 2]>()).transpose()? {
            None => Err(value.expected("a step such as `[1, 2]`, inside the list")),
            Some([0, 0]) => Err(value
                .fault("the step [0, 0] goes nowhere")
                .cure("write `[down, right]`, with at least one that is not 0")),
            Some(offset) => Ok(Offset(offset.map(|part: i32| part.max(-i32::MAX)))),
        }
    }
}

impl At<Picture> {
    /// The rows of a drawing in a TOML file, each with its place there.
    pub(super) fn rows(&self) -> Vec<Line<'_>> {
        let texts: Vec<_> = match &self.value {
            Picture::Whole(whole) => vec![(whole, &self.span)],
            Picture::Rows(rows) => rows.iter().map(|row| (&row.value, &row.span)).collect(),
        };
        let mut rows = Vec::new();
        for (content, span) in texts {
            // With escapes in it, the text is not in the file as it is, and its whole span must do.
            let offset = self.file.content[span.clone()].find(content.as_str());
            let lines = text::lines(content, span.start + offset.unwrap_or(0));
            rows.extend(
                lines.map(|line| if offset.is_some() { line } else { Line { span: span.clone(), ..line } }),
            );
        }
        rows
    }
}

impl Offset {
    pub(super) fn step(self) -> Step {
        Step { down: self.0[0], right: self.0[1] }
    }
}

impl Direction {
    pub(super) fn step(&self) -> Step {
        match self {
            Direction::Step(offset) => offset.step(),
            Direction::Named(name) => name.meaning(),
        }
    }
}

impl Moves {
    pub(super) fn steps(&self) -> Vec<Step> {
        match self {
            Moves::Listed(offsets) => offsets.iter().map(|offset| offset.step()).collect(),
            Moves::Named(name) => {
                let near = (-2..=2).flat_map(|down| (-2..=2).map(move |right| Step { down, right }));
                near.filter(|step| name.meaning().contains(&(step.down.pow(2) + step.right.pow(2)))).collect()
            }
        }
    }
}

impl Shown {
    pub(super) fn all(&self) -> &[At<String>] {
        match self {
            Shown::Listed(names) => names,
            Shown::One(name) => std::slice::from_ref(name),
        }
    }
}

impl Goals {
    pub(super) fn all(&self) -> &[At<Sought>] {
        match self {
            Goals::Listed(goals) => goals,
            Goals::One(goal) => std::slice::from_ref(goal),
        }
    }

    /// Those that are words.
    pub(super) fn list(&self) -> Vec<Goal> {
        self.all().iter().filter_map(|goal| goal.word()).collect()
    }

    /// Whether it is one of the words that stand alone, in a kind that has none of those.
    pub(super) fn is_foreign_to(&self, kind: Kind) -> bool {
        matches!(self.list()[..], [Goal::Max | Goal::Min | Goal::Fill]) && !kind.takes(Goal::Max)
    }
}

impl WrapEntry {
    pub(super) fn wrap(&self) -> Wrap {
        match *self {
            WrapEntry::One(seam) => seam.meaning(),
            WrapEntry::Both(both) => Wrap { horizontal: both, vertical: both },
        }
    }
}

impl FromCell for Count {
    const EXPECTED: &str = "a whole number from 0, or `any`";

    fn from_cell(cell: &SideCell) -> Option<Count> {
        if cell.text.eq_ignore_ascii_case("any") || numerals::infinity(&cell.text) == Some(false) {
            return Some(Count::Unlimited(NoLimit::Any));
        }
        u64::from_cell(cell).map(Count::Limited)
    }
}

impl Count {
    pub(super) fn limit(&self) -> Option<u64> {
        match *self {
            Count::Unlimited(any) => any.meaning(),
            Count::Limited(count) => Some(count),
        }
    }
}

/// What `expect` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expected {
    Value(Number),
    Infeasible,
    Unbounded,
}

impl Expect {
    pub(super) fn meaning(&self) -> Expected {
        match *self {
            Expect::Outcome(outcome) => outcome.meaning(),
            Expect::Value(value) => Expected::Value(value.0),
        }
    }
}

impl std::fmt::Display for Expected {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Expected::Value(value) => value.fmt(out),
            Expected::Infeasible => out.write_str("infeasible"),
            Expected::Unbounded => out.write_str("unbounded"),
        }
    }
}

pub(super) fn few_enough<T>(steps: Vec<Step>, key: &At<T>) -> Result<Vec<Step>> {
    if steps.len() > 1000 {
        return Err(key
            .fault("there are more than 1000 moves, which is the limit")
            .cure("list fewer, or use `lines`"));
    }
    Ok(steps)
}
