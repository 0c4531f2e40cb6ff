//! A board with rules that fit it.

use grid_model::{Board, Cell, Role, Step};

use crate::number::MAX_DECIMALS;
use crate::{Error, Goal, Kind, Lines, Number, Rules};

const MAX_MOVES: usize = 1000;

/// All weights and costs together stay below this, so that sums of them need no checks.
const MAX_TOTAL: u128 = 1 << 124;

/// A board and rules that have been checked to fit together.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) board: Board,
    /// The moves are sorted and distinct; where they count both ways, both are listed.
    pub(crate) rules: Rules,
}

impl Problem {
    /// Checks the rules against the board, in linear time.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] with cause and cure, or [`Error::Overflow`] if the weights sum to 2¹²⁴ or more.
    pub fn new(board: Board, mut rules: Rules) -> Result<Problem, Error> {
        if rules.moves.len().max(rules.requires.len()).max(rules.lines.len()) > MAX_MOVES {
            return Err(Error::invalid(
                format!("there are more than {MAX_MOVES} moves, offsets or lines"),
                "list fewer",
                None,
            ));
        }
        if matches!(rules.kind, Kind::Place | Kind::Pairs) {
            rules.moves.extend(rules.moves.clone().into_iter().map(Step::reversed));
        }
        for steps in [&mut rules.moves, &mut rules.requires] {
            steps.sort_unstable();
            steps.dedup();
        }
        let problem = Problem { board, rules };
        problem.check_rules()?;
        problem.rules.lines.iter().try_for_each(|lines| problem.check_lines(lines))?;
        problem.check_cells()?;
        Ok(problem)
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The decimal places of the value and of the amounts in certificates: 0 where those are counts.
    pub fn value_decimals(&self) -> u32 {
        match (self.rules.kind, self.rules.goal) {
            (Kind::Pairs | Kind::Partition, _) | (Kind::Paths, Goal::Max) => 0,
            _ => self.rules.decimals,
        }
    }

    pub(crate) fn number(&self, units: i128) -> Number {
        Number::new(units, self.value_decimals())
    }

    pub(crate) fn cells_with(&self, role: Role) -> impl Iterator<Item = Cell> + '_ {
        let cells = self.board.cells().filter(move |&cell| self.board.role(cell) == role);
        cells.take(self.board.count(role))
    }

    /// Where the moves from a cell land; `None` is off the board. A move onto the cell itself is left out.
    #[inline]
    pub(crate) fn landings(&self, cell: Cell) -> impl Iterator<Item = Option<Cell>> + '_ {
        self.rules
            .moves
            .iter()
            .map(move |&step| self.board.step(cell, step))
            .filter(move |&to| to != Some(cell))
    }

    /// The weight that all open cells share, if they do. It is 1 if there are none.
    pub(crate) fn uniform_weight(&self) -> Option<i128> {
        fn only(mut weights: impl Iterator<Item = i128>) -> Option<i128> {
            let first = weights.next().unwrap_or(1);
            weights.all(|weight| weight == first).then_some(first)
        }
        if self.board.has_weights() {
            only(self.cells_with(Role::Open).map(|cell| self.board.weight(cell)))
        } else {
            only(self.board.census().filter(|(tile, _)| tile.role == Role::Open).map(|(tile, _)| tile.weight))
        }
    }

    fn check_rules(&self) -> Result<(), Error> {
        let (board, rules) = (&self.board, &self.rules);
        let wrong_labels = [(&rules.row_labels, board.rows()), (&rules.column_labels, board.columns())]
            .into_iter()
            .any(|(labels, count)| !labels.is_empty() && labels.len() != count as usize);
        let (cause, cure) = match rules.kind {
            _ if rules.decimals > MAX_DECIMALS => return Err(Error::Overflow),
            _ if wrong_labels => ("the labels do not fit the board", "give one for each row or column"),
            Kind::Cover if rules.lines.is_empty() => {
                ("a cover needs lines", "add `lines = [\"row\", \"column\"]`")
            }
            Kind::Paths if rules.goal == Goal::Min => {
                ("the least number of walks is always none", "use the goal `max` or `fill`")
            }
            Kind::Partition if board.wrap() != Default::default() => {
                ("rectangles do not wrap round the board", "remove `wrap`")
            }
            Kind::Select if rules.boundary < 0 => ("the boundary cost is negative", "make it 0 or more"),
            _ => return Ok(()),
        };
        Err(Error::invalid(cause, cure, None))
    }

    fn check_lines(&self, lines: &Lines) -> Result<(), Error> {
        lines.family.fits(&self.board)?;
        let count = lines.line_count(&self.board);
        if [lines.min.len(), lines.max.len(), lines.cost.len()].iter().any(|&len| len != 1 && len != count) {
            return Err(Error::invalid(
                "a list of quotas or costs has the wrong length",
                format!("give 1 number or {count}"),
                None,
            ));
        }
        let pairs =
            lines.min.iter().cycle().zip(lines.max.iter().cycle()).take(lines.min.len().max(lines.max.len()));
        if let Some((min, Some(max))) =
            pairs.into_iter().find(|(min, max)| max.is_some_and(|max| **min > max))
        {
            return Err(Error::invalid(
                format!("`min` is {min}, which is above `max`, {max}"),
                "raise `max`",
                None,
            ));
        }
        if lines.cost.iter().any(|&cost| cost < 0) {
            return Err(Error::invalid("a cost is negative", "make it 0 or more", None));
        }
        Ok(())
    }

    fn check_cells(&self) -> Result<(), Error> {
        let (board, kind) = (&self.board, self.rules.kind);
        let walks = matches!(kind, Kind::Cut | Kind::Paths);
        let misplaced = [
            (Role::Fixed, "a fixed cell", matches!(kind, Kind::Place | Kind::Select), "`place` or `select`"),
            (Role::Source, "a source", walks, "`cut` or `paths`"),
            (Role::Sink, "a sink", walks, "`cut` or `paths`"),
        ];
        for (role, name, allowed, kinds) in misplaced {
            if !allowed && let Some(cell) = self.cells_with(role).next() {
                let symbol = &board.tile(cell).symbol;
                let cause = format!(
                    "`{symbol}` at {} is {name}, which has no meaning in `{kind}`",
                    self.place_of(cell)
                );
                return Err(Error::invalid(
                    cause,
                    format!("give `{symbol}` another role in `tiles`, or use the kind {kinds}"),
                    Some(cell),
                ));
            }
        }
        if walks
            && let Some(cell) =
                board.cells().find(|&cell| board.role(cell) != Role::Wall && board.weight(cell) < 0)
        {
            let cause = format!(
                "the weight at {} is negative, which has no meaning in `{kind}`",
                self.place_of(cell)
            );
            return Err(Error::invalid(cause, "make it 0 or more", Some(cell)));
        }

        let cells = board.len() as u128;
        let weights = if board.has_weights() {
            board.cells().map(|cell| board.weight(cell).unsigned_abs()).fold(0, u128::saturating_add)
        } else {
            board
                .census()
                .map(|(tile, count)| tile.weight.unsigned_abs().saturating_mul(count as u128))
                .fold(0, u128::saturating_add)
        };
        let dearest = self
            .rules
            .lines
            .iter()
            .map(|lines| lines.cost.iter().max().map_or(0, |cost| cost.unsigned_abs()));
        let per_cell =
            dearest.fold(self.rules.boundary.unsigned_abs().saturating_mul(4), u128::saturating_add);
        if weights.saturating_add(per_cell.saturating_mul(cells)) < MAX_TOTAL {
            Ok(())
        } else {
            Err(Error::Overflow)
        }
    }
}
