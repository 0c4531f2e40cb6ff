//! A board with rules that fit it.

use grid_model::{Board, Cell, Role, Step};

use crate::{Error, Goal, Number, Rules, Segment, validate};
use base::MAX_DECIMALS;

/// A board and rules that have been checked to fit together.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) board: Board,
    /// The moves are sorted and distinct; where they count both ways, both are listed.
    pub(crate) rules: Rules,
    pub(crate) goals: Vec<Goal>,
    /// The sum of the sizes of all cells' weights.
    pub(crate) total_weight: i128,
    /// The moves and the requirements for each tile, sorted and distinct.
    tile_moves: Vec<Vec<Step>>,
    tile_requires: Vec<Vec<Step>>,
}

impl Problem {
    /// Checks the rules against the board, in linear time.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] with cause and cure, or [`Error::Overflow`] if the weights sum to 2¹²⁴ or more.
    pub fn new(board: Board, mut rules: Rules) -> Result<Problem, Error> {
        let board = crate::listed::prepared(board, &rules)?;
        validate::list_lengths(&board, &rules)?;
        if rules.decimals > MAX_DECIMALS {
            return Err(Error::Overflow);
        }
        let kind = rules.kind;
        let definition = kind.definition();
        if definition.moves_count_both_ways() {
            rules.moves.extend(rules.moves.clone().into_iter().map(Step::reversed));
        }
        rules.moves = distinct(&rules.moves);
        rules.requires = distinct(&rules.requires);
        let own_or = |key: &str, own: &Option<Vec<Step>>, usual: &[Step]| {
            distinct(own.as_deref().filter(|_| kind.uses(key)).unwrap_or(usual))
        };
        let tiles = board.tiles().iter();
        let tile_moves = tiles.clone().map(|tile| own_or("tiles.moves", &tile.moves, &rules.moves)).collect();
        let tile_requires = tiles.map(|tile| own_or("requires", &tile.requires, &rules.requires)).collect();
        let goals = definition.goals(&rules);
        let total_weight = validate::total_weight(&board, &rules)?;
        let problem = Problem { board, rules, goals, total_weight, tile_moves, tile_requires };
        validate::shared_rules(&problem)?;
        definition.validate(&problem)?;
        Ok(problem)
    }

    /// The same problem on its board [spread out](Board::spread). Answers and certificates fit both.
    ///
    /// # Errors
    ///
    /// If that board is too large.
    pub fn spread(&self) -> Result<Problem, Error> {
        Problem::new(self.board.spread()?, self.rules.clone())
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The goals in order, with those that stand alone spelled out: `fill` is `most` and then `lightest`. A kind that
    /// takes no goal has its own, such as `lightest` for a cut.
    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    /// The decimal places of the value and of the amounts in certificates: 0 where those are counts.
    pub fn value_decimals(&self) -> u32 {
        self.goals.last().map_or(0, |&goal| self.decimals_of(goal))
    }

    /// The decimal places of one goal's value, and of the amounts in its own certificate.
    pub fn decimals_of(&self, goal: Goal) -> u32 {
        if goal.is_weight() { self.rules.decimals } else { 0 }
    }

    /// The fewest and the most that a segment may hold; `None` for any number.
    ///
    /// # Panics
    ///
    /// If the segment is not on the board.
    pub fn quota_of(&self, segment: Segment) -> (u64, Option<u64>) {
        let lines = &self.rules.lines[segment.family as usize];
        let index = self.board.index(segment.start);
        (lines.picker(&lines.min, &self.board)(index), lines.picker(&lines.max, &self.board)(index))
    }

    pub(crate) fn number(&self, units: i128) -> Number {
        Number::new(units, self.value_decimals())
    }

    pub(crate) fn cells_with(&self, role: Role) -> impl Iterator<Item = Cell> + Clone + '_ {
        let cells = self.board.cells().filter(move |&cell| self.board.role(cell) == role);
        cells.take(self.board.count(role))
    }

    /// The moves from a cell.
    #[inline(always)]
    pub(crate) fn moves_at(&self, cell: Cell) -> &[Step] {
        &self.tile_moves[usize::from(self.board.codes()[self.board.index(cell)])]
    }

    /// The offsets of the cells that a cell requires.
    #[inline]
    pub(crate) fn requires_at(&self, cell: Cell) -> &[Step] {
        &self.tile_requires[usize::from(self.board.codes()[self.board.index(cell)])]
    }

    /// For each tile, its moves.
    pub(crate) fn tile_moves(&self) -> &[Vec<Step>] {
        &self.tile_moves
    }

    /// For each tile, the offsets that it requires.
    pub(crate) fn tile_requires(&self) -> &[Vec<Step>] {
        &self.tile_requires
    }

    /// Where the moves from a cell land; `None` is off the board. A move onto the cell itself is left out.
    #[inline]
    pub(crate) fn landings(&self, cell: Cell) -> impl Iterator<Item = Option<Cell>> + '_ {
        let landed = self.moves_at(cell).iter().map(move |&step| self.board.step(cell, step));
        landed.filter(move |&to| to != Some(cell))
    }

    /// How often a cell must be used.
    #[inline]
    pub(crate) fn demand(&self, cell: Cell) -> u64 {
        self.board.find(cell).map_or(0, |index| self.demand_at(index))
    }

    /// How often a cell may be chosen or paired; `None` for any number.
    #[inline]
    pub(crate) fn capacity(&self, cell: Cell) -> Option<u64> {
        self.board.find(cell).map_or(Some(0), |index| self.capacity_at(index))
    }

    /// As [`demand`](Self::demand), by index.
    #[inline(always)]
    pub(crate) fn demand_at(&self, index: usize) -> u64 {
        match self.board.role_at(index) {
            Role::Open => entry_at(&self.rules.demand, index).unwrap_or(0),
            role => u64::from(role == Role::Fixed),
        }
    }

    /// As [`capacity`](Self::capacity), by index.
    #[inline(always)]
    pub(crate) fn capacity_at(&self, index: usize) -> Option<u64> {
        match self.board.role_at(index) {
            Role::Open => entry_at(&self.rules.capacity, index).unwrap_or(Some(1)),
            role => Some(u64::from(role == Role::Fixed)),
        }
    }

    /// Whether every open cell may be used once, and none must be.
    pub(crate) fn has_plain_amounts(&self) -> bool {
        matches!(self.rules.capacity[..], [] | [Some(1)]) && matches!(self.rules.demand[..], [] | [0])
    }

    #[inline]
    pub(crate) fn entry<T: Copy>(&self, list: &[T], cell: Cell) -> Option<T> {
        entry_at(list, if list.len() > 1 { self.board.index(cell) } else { 0 })
    }

    /// The weight that all open cells share, if they do. It is 1 if there are none.
    pub(crate) fn uniform_weight(&self) -> Option<i128> {
        fn only(mut weights: impl Iterator<Item = i128>) -> Option<i128> {
            let first = weights.next().unwrap_or(1);
            weights.all(|weight| weight == first).then_some(first)
        }
        if self.board.has_weights() {
            only(
                (0..self.board.len())
                    .filter(|&index| self.board.role_at(index) == Role::Open)
                    .map(|index| self.board.weight_at(index)),
            )
        } else {
            only(self.board.census().filter(|(tile, _)| tile.role == Role::Open).map(|(tile, _)| tile.weight))
        }
    }
}

/// A list has nothing, one entry for all cells, or one for each.
#[inline(always)]
fn entry_at<T: Copy>(list: &[T], index: usize) -> Option<T> {
    if let [only] = list { Some(*only) } else { list.get(index).copied() }
}

fn distinct(steps: &[Step]) -> Vec<Step> {
    let mut steps = steps.to_vec();
    steps.sort_unstable();
    steps.dedup();
    steps
}
