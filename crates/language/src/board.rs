//! The board's vocabulary: its cells, lines, moves and shapes.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use base::Number;
use base::memory::{NONE, collected, filled};
use grid_model::{Board, Cell, Role, Step};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::code::Function;
use crate::data::Scene;
use crate::error::{Error, Result, nearest};
use crate::keys::Keys;
use crate::limits;
use crate::value::{Axis, Value, too_long};
use crate::words::Words;

pub(crate) type Moves = SmallVec<[Step; 8]>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum BoardName {
    Rows,
    Columns,
    Cells,
    Open,
    Rim,
    Tile,
    Weight,
}

impl BoardName {
    pub(crate) const ALL: [(&str, BoardName); 7] = [
        ("rows", BoardName::Rows),
        ("columns", BoardName::Columns),
        ("cells", BoardName::Cells),
        ("open", BoardName::Open),
        ("rim", BoardName::Rim),
        ("tile", BoardName::Tile),
        ("weight", BoardName::Weight),
    ];
}

impl Function {
    pub(crate) fn needs_board(self) -> bool {
        use Function::{Abs, Ceil, Floor, Len, Number, Range, Split};
        !matches!(self, Abs | Len | Range | Floor | Ceil | Number | Split)
    }
}

#[derive(Debug)]
pub(crate) struct Ground {
    pub(crate) board: Board,
    pub(crate) labels: [Vec<String>; 2],
    /// Each label in lower case, with its number.
    label_numbers: [FxHashMap<String, u32>; 2],
    decimals: u32,
    pub(crate) sides: Vec<(String, Value)>,
    cells: OnceLock<Result<Arc<Keys>>>,
}

impl Ground {
    pub(crate) fn new(Scene { board, labels, decimals, sides }: Scene) -> Result<Ground> {
        if board.len() >= limits::ITEMS {
            return Err(Error::past_limit("the board of this model has", limits::ITEMS, "cells"));
        }
        let numbered = |labels: &Vec<String>| {
            labels.iter().enumerate().rev().map(|(at, label)| (label.to_lowercase(), at as u32)).collect()
        };
        let label_numbers = labels.each_ref().map(numbered);
        let mut tables = Vec::new();
        for side in sides {
            let lines =
                lines(side.values.len() as u32, if side.is_by_row { Axis::Row } else { Axis::Column });
            let values = side.values.into_iter().map(|value| value.0).collect();
            tables.push((side.name, Value::table(Arc::new(Keys::distinct(lines, 1)?.0), values)?));
        }
        Ok(Ground { board, labels, label_numbers, decimals, sides: tables, cells: OnceLock::new() })
    }

    pub(crate) fn has_labels(&self) -> bool {
        self.labels.iter().any(|labels| !labels.is_empty())
    }

    /// The row or the column that has a label, in any letter case.
    pub(crate) fn line(&self, label: &str, axis: Axis) -> Option<Value> {
        let numbers = match axis {
            Axis::None => return None,
            Axis::Row => &self.label_numbers[0],
            Axis::Column => &self.label_numbers[1],
        };
        numbers.get(&label.to_lowercase()).map(|&number| Value::Whole(number.into(), axis))
    }

    pub(crate) fn value(&self, name: BoardName) -> Result<Value> {
        let board = &self.board;
        let cells = |keep: &dyn Fn(&Cell) -> bool| {
            Value::list(collected(board.cells().filter(keep).map(Value::cell))?)
        };
        let (last_row, last_column) = (board.rows().saturating_sub(1), board.columns().saturating_sub(1));
        match name {
            BoardName::Rows => Value::list(lines(board.rows(), Axis::Row)),
            BoardName::Columns => Value::list(lines(board.columns(), Axis::Column)),
            BoardName::Cells => cells(&|_| true),
            BoardName::Open => cells(&|&cell| self.is_open(cell)),
            BoardName::Rim => {
                cells(&|cell| [0, last_row].contains(&cell.row) || [0, last_column].contains(&cell.column))
            }
            BoardName::Tile => {
                let symbols: Vec<_> = board.tiles().iter().map(|tile| Value::text(&tile.symbol)).collect();
                self.by_cell(board.codes().iter().map(|&code| symbols[usize::from(code)].clone()))
            }
            BoardName::Weight => self.by_cell(
                board.cells().map(|cell| Value::number(Number::new(board.weight(cell), self.decimals))),
            ),
        }
    }

    /// A table with a value for each cell, in reading order.
    pub(crate) fn by_cell(&self, values: impl Iterator<Item = Value>) -> Result<Value> {
        let keys = || Ok(Arc::new(Keys::distinct(collected(self.board.cells().map(Value::cell))?, 1)?.0));
        let values = values.chain(std::iter::repeat(Value::ZERO)).take(self.board.len());
        Value::table(self.cells.get_or_init(keys).clone()?, collected(values)?)
    }

    fn is_open(&self, cell: Cell) -> bool {
        !matches!(self.board.role(cell), Role::Wall | Role::Gap)
    }

    #[inline]
    fn is_passable(&self, cell: Cell) -> bool {
        self.board.role(cell) != Role::Wall
    }

    /// Where a step lands, from a place that may lie off the board.
    #[inline]
    fn step(&self, [row, column]: [i32; 2], step: Step) -> Option<Cell> {
        let step = Step { down: row.checked_add(step.down)?, right: column.checked_add(step.right)? };
        self.board.step(Cell { row: 0, column: 0 }, step)
    }

    pub(crate) fn neighbours(&self, from: [i32; 2], moves: &[Step]) -> SmallVec<[Cell; 8]> {
        let landings = moves.iter().filter_map(|&step| Some((step, self.step(from, step)?)));
        let mut cells = SmallVec::new();
        let wraps = self.board.wrap() != Default::default();
        for (step, cell) in landings.filter(|landing| self.is_passable(landing.1)) {
            // Round a narrow board, two moves can land on one cell, or where they began.
            let is_again =
                || cells.contains(&cell) || place(cell) == from && (step.down, step.right) != (0, 0);
            if !(wraps && is_again()) {
                cells.push(cell);
            }
        }
        cells
    }

    pub(crate) fn pairs(&self, moves: &[Step], budget: &Budget) -> Result<Value> {
        let mut pairs = Vec::new();
        let both_ways: Vec<Step> = moves.iter().flat_map(|&step| [step, step.reversed()]).collect();
        for cell in self.board.cells().filter(|&cell| self.is_passable(cell)) {
            budget.spend(both_ways.len())?;
            let mut later = self.neighbours(place(cell), &both_ways);
            later.retain(|other| *other >= cell);
            later.sort_unstable();
            later.dedup();
            for other in later {
                pairs.push(Value::list(vec![Value::cell(cell), Value::cell(other)])?);
            }
            if 3 * pairs.len() > limits::ITEMS {
                return Err(too_long());
            }
        }
        Value::list(pairs)
    }

    /// The cells after `from`, up to a wall, the edge, or the start again.
    pub(crate) fn ray(&self, from: [i32; 2], step: Step) -> impl Iterator<Item = Cell> {
        let cells = std::iter::successors(self.step(from, step), move |&cell| self.board.step(cell, step));
        let start = self.step(from, Step { down: 0, right: 0 });
        cells
            .take_while(move |&cell| Some(cell) != start && !self.board.tile(cell).stops(step))
            .take(self.board.len())
    }

    pub(crate) fn segments(&self, step: Step) -> Result<Value> {
        let board = &self.board;
        let lies_on_one = |cell: &Cell| !board.tile(*cell).stops(step);
        let is_first = |cell: &Cell| board.step(*cell, step.reversed()).filter(lies_on_one).is_none();
        let (mut segments, mut is_seen) = (Vec::new(), filled(board.len(), false)?);
        // What the first cells do not lead to lies on rings, round a board with joined edges.
        for start in board.cells().filter(is_first).chain(board.cells()).filter(lies_on_one) {
            if !is_seen[board.index(start)] {
                let cells = std::iter::once(start).chain(self.ray(place(start), step));
                let cells = cells.inspect(|&cell| is_seen[board.index(cell)] = true);
                segments.push(Value::list(cells.map(Value::cell).collect())?);
            }
        }
        Value::list(segments)
    }

    /// The fewest moves from `start` to each cell. A wall is reached, but never left unless it is the start.
    fn distances(&self, start: Cell, moves: &[Step]) -> Result<Vec<u32>> {
        let mut distances = filled(self.board.len(), NONE)?;
        distances[self.board.index(start)] = 0;
        let mut queue = VecDeque::from([start]);
        while let Some(cell) = queue.pop_front() {
            for next in moves.iter().filter_map(|&step| self.board.step(cell, step)) {
                if distances[self.board.index(next)] == NONE {
                    distances[self.board.index(next)] = distances[self.board.index(cell)] + 1;
                    queue.extend(self.is_passable(next).then_some(next));
                }
            }
        }
        Ok(distances)
    }

    pub(crate) fn placements(&self, shape: Vec<[i32; 2]>, budget: &Budget) -> Result<Value> {
        let mut turns: Vec<Vec<[i32; 2]>> = Vec::new();
        for turn in 0..8 {
            let sign = |bit: u8| if turn & bit == 0 { 1 } else { -1 };
            let turned = |&[r, c]: &[i32; 2]| {
                if turn & 4 == 0 { [sign(1) * r, sign(2) * c] } else { [sign(1) * c, sign(2) * r] }
            };
            let mut cells: Vec<_> = shape.iter().map(turned).collect();
            cells.sort_unstable();
            turns.push(cells.iter().map(|cell| [cell[0] - cells[0][0], cell[1] - cells[0][1]]).collect());
        }
        turns.sort_unstable();
        turns.dedup();
        let mut placements: Vec<Vec<Cell>> = Vec::new();
        for anchor in self.board.cells() {
            for offsets in &turns {
                budget.spend(offsets.len())?;
                let landing = |&[down, right]: &[i32; 2]| {
                    self.board.step(anchor, Step { down, right }).filter(|&cell| self.is_open(cell))
                };
                let Some(mut cells) = offsets.iter().map(landing).collect::<Option<Vec<_>>>() else {
                    continue;
                };
                cells.sort_unstable();
                placements.extend(cells.is_sorted_by(|a, b| a < b).then_some(cells));
            }
            if placements.len() * (1 + shape.len()) > limits::ITEMS {
                return Err(too_long());
            }
        }
        placements.sort_unstable();
        placements.dedup();
        Value::list(
            placements
                .into_iter()
                .map(|cells| Value::list(cells.into_iter().map(Value::cell).collect()))
                .collect::<Result<_>>()?,
        )
    }
}

/// Searches that have been made. Each starts from the end that is asked about more often, such as a door.
#[derive(Debug, Default)]
pub(crate) struct Distances {
    moves: Vec<Moves>,
    /// By the number of the moves, the cell, and whether it is where they end.
    asked: FxHashMap<(usize, Cell, bool), (u32, Vec<u32>)>,
    entries: usize,
}

impl Distances {
    pub(crate) fn between(
        &mut self,
        ground: &Ground,
        [from, to]: [Cell; 2],
        moves: Moves,
        budget: &Budget,
    ) -> Result<Value> {
        if from == to || !ground.is_passable(to) {
            return Ok(if from == to { Value::ZERO } else { Value::Infinity(1) });
        }
        if self.entries > limits::TERMS || self.moves.len() > 16 {
            *self = Distances::default();
        }
        let number = self.moves.iter().position(|known| *known == moves).unwrap_or_else(|| {
            self.moves.push(moves.clone());
            self.moves.len() - 1
        });
        let [forward, backward] = [(from, false), (to, true)].map(|(cell, is_end)| {
            let (count, found) = self.asked.entry((number, cell, is_end)).or_default();
            *count = count.saturating_add(1);
            (!found.is_empty(), *count)
        });
        let (start, goal, is_end) = if backward > forward { (to, from, true) } else { (from, to, false) };
        let found = &mut self.asked.entry((number, start, is_end)).or_default().1;
        if found.is_empty() {
            budget.spend(ground.board.len() * moves.len().div_ceil(4))?;
            let moves: Moves =
                moves.iter().map(|&step| if is_end { step.reversed() } else { step }).collect();
            *found = ground.distances(start, &moves)?;
            self.entries += found.len();
        }
        Ok(match found[ground.board.index(goal)] {
            NONE => Value::Infinity(1),
            distance => Value::whole(distance.into()),
        })
    }
}

fn lines(count: u32, axis: Axis) -> Vec<Value> {
    (0..count).map(|line| Value::Whole(line.into(), axis)).collect()
}

#[inline]
fn place(cell: Cell) -> [i32; 2] {
    [cell.row as i32, cell.column as i32]
}

fn named<T: Copy>(value: &Value, choices: [(&str, T); 4], otherwise: &str) -> Result<T> {
    let text = value.as_text().unwrap_or_default();
    choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text)).map(|choice| choice.1).ok_or_else(
        || {
            let names = choices.map(|choice| choice.0);
            let cure = match nearest(text, names) {
                Some(near) => format!("did you mean `'{near}'`?"),
                None => format!("write `'{}'`, or {otherwise}", names.join("'`, `'")),
            };
            Error::new(format!("{} does not fit here", Words::default().describe(value)), cure)
        },
    )
}

pub(crate) fn moves(value: Option<&Value>) -> Result<Moves> {
    const OTHERWISE: &str = "a list of steps such as `[(0, 1), (1, 0)]`";
    // A named set of moves is given by their squared lengths.
    let lengths = match value {
        None => [1, 1],
        Some(list)
            if list.list_len().is_some() && list.items().all(|item| matches!(item, Value::Pair(..))) =>
        {
            let step = |item| {
                if let Value::Pair([down, right], _) = item { Some(Step { down, right }) } else { None }
            };
            let mut seen = FxHashSet::default();
            return Ok(list.items().filter_map(step).filter(|&step| seen.insert(step)).collect());
        }
        Some(name) => named(
            name,
            [("orthogonal", [1, 1]), ("diagonal", [2, 2]), ("king", [1, 2]), ("knight", [5, 5])],
            OTHERWISE,
        )?,
    };
    let reach = if lengths[0] == 5 { 2 } else { 1 };
    let near = (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |right| Step { down, right }));
    Ok(near.filter(|step| lengths.contains(&(step.down.pow(2) + step.right.pow(2)))).collect())
}

pub(crate) fn direction(value: &Value) -> Result<Step> {
    let names = [
        ("row", Step::ROW),
        ("column", Step::COLUMN),
        ("diagonal", Step::DIAGONAL),
        ("antidiagonal", Step::ANTIDIAGONAL),
    ];
    match *value {
        Value::Pair([0, 0], _) => {
            Err(Error::new("the step (0, 0) goes nowhere", "write `(down, right)`, such as `(0, 1)`"))
        }
        Value::Pair([down, right], _) => Ok(Step { down: down.max(-i32::MAX), right: right.max(-i32::MAX) }),
        _ => named(value, names, "a step such as `(0, -1)`"),
    }
}

/// The cells of a drawing that are neither `.` nor blank.
pub(crate) fn shape(drawing: &Value) -> Result<Vec<[i32; 2]>> {
    let mut cells = Vec::new();
    for (row, line) in (0..).zip(drawing.items()) {
        let marks = (0..).zip(line.as_text().unwrap_or_default().chars());
        cells.extend(marks.filter(|mark| !['.', ' '].contains(&mark.1)).map(|(column, _)| [row, column]));
    }
    if cells.is_empty() || drawing.items().any(|line| line.as_text().is_none()) {
        let cause = format!("{} is not a shape", Words::default().describe(drawing));
        return Err(Error::new(cause, "draw it as a list of rows, such as `['###', '.#.']`"));
    }
    Ok(cells)
}
