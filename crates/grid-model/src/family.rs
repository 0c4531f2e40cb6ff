//! Families of lines, and the segments that they cut a board into.

use std::collections::HashMap;

use base::memory::filled;

use crate::{Board, Cell, Error, Role, Step, Wrap};

const NONE: u32 = u32::MAX;

/// A way to cut a board into segments: along a direction, into drawn regions, or by groups of rows and columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family(Form);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Form {
    Along { step: Step, through_walls: bool },
    Regions(Vec<u32>),
    Groups([Vec<Option<u32>>; 2]),
}

impl Family {
    /// Longest runs of `step` that land on no wall that stops it.
    pub fn along(step: Step) -> Family {
        Family(Form::Along { step: step.forward(), through_walls: false })
    }

    /// Longest runs of `step`, whatever they land on.
    pub fn through_walls(step: Step) -> Family {
        Family(Form::Along { step: step.forward(), through_walls: true })
    }

    /// Cells with the same number form one segment, whatever the walls. The numbers are in reading order,
    /// and each is below the number of cells.
    pub fn regions(numbers: Vec<u32>) -> Family {
        Family(Form::Regions(numbers))
    }

    /// Each group of rows and each group of columns together make one segment, whatever the walls.
    ///
    /// The lists hold the group of each row and of each column, numbered from 0 and below the list's length.
    /// The cells of a line with `None` lie on no segment.
    pub fn groups(rows: Vec<Option<u32>>, columns: Vec<Option<u32>>) -> Family {
        Family(Form::Groups([rows, columns]))
    }

    /// The group of each row and of each column, if the family is made of groups.
    pub fn group_numbers(&self) -> Option<[&[Option<u32>]; 2]> {
        match &self.0 {
            Form::Groups([rows, columns]) => Some([rows, columns]),
            Form::Along { .. } | Form::Regions(_) => None,
        }
    }

    /// The direction, turned forward in reading order; `None` for regions and groups.
    pub fn step(&self) -> Option<Step> {
        match self.0 {
            Form::Along { step, .. } => Some(step),
            Form::Regions(_) | Form::Groups(_) => None,
        }
    }

    /// Each cell's region number; `None` for a direction and for groups.
    pub fn region_numbers(&self) -> Option<&[u32]> {
        match &self.0 {
            Form::Along { .. } | Form::Groups(_) => None,
            Form::Regions(numbers) => Some(numbers),
        }
    }

    /// Whether walls are passed like gaps.
    pub fn passes_walls(&self) -> bool {
        !matches!(self.0, Form::Along { through_walls: false, .. })
    }

    /// Checks that the family can be laid on the board.
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`] for regions or groups of another size, or a step that goes nowhere.
    pub fn fits(&self, board: &Board) -> Result<(), Error> {
        match &self.0 {
            Form::Along { .. } if board.is_listed() && !self.takes_whole_lines(board) => {
                Err(Error::Malformed("the lines of a listed board must be whole rows or columns"))
            }
            Form::Along { step: Step { down: 0, right: 0 }, .. } => {
                Err(Error::Malformed("a line's step must not be [0, 0]"))
            }
            Form::Regions(numbers)
                if numbers.len() != board.len()
                    || numbers.iter().any(|&number| number as usize >= board.len()) =>
            {
                Err(Error::Malformed("the regions must give each cell a number below the number of cells"))
            }
            Form::Groups([rows, columns])
                if !numbers_each(rows, board.rows()) || !numbers_each(columns, board.columns()) =>
            {
                Err(Error::Malformed(
                    "the groups must list each row and column, with numbers below their count",
                ))
            }
            _ => Ok(()),
        }
    }

    /// Whether each segment is a whole row, or each a whole column, with no seam.
    pub fn takes_whole_lines(&self, board: &Board) -> bool {
        matches!(self.step(), Some(Step::ROW | Step::COLUMN))
            && board.wrap() == Wrap::default()
            && (self.passes_walls() || board.count(Role::Wall) == 0)
    }

    /// The number of [`cells`](Self::cells) from `start` on. Whole rows and columns are not walked.
    pub fn length(&self, board: &Board, start: Cell) -> usize {
        match self.step().filter(|_| self.takes_whole_lines(board)) {
            Some(Step::ROW) => (board.columns() - start.column) as usize,
            Some(_) => (board.rows() - start.row) as usize,
            None => self.cells(board, start).count(),
        }
    }

    /// For each tile code, whether it ends this family's lines.
    pub(crate) fn stops(&self, board: &Board) -> [bool; 256] {
        let mut stops = [false; 256];
        if let Form::Along { step, through_walls: false } = self.0 {
            stops.iter_mut().zip(board.tiles()).for_each(|(stops, tile)| *stops = tile.stops(step));
        }
        stops
    }

    /// The cells of a segment from `start` on, in order. For a region it takes a pass over the board.
    pub fn cells<'a>(&'a self, board: &'a Board, start: Cell) -> Box<dyn Iterator<Item = Cell> + 'a> {
        match &self.0 {
            &Form::Along { step, through_walls } => {
                Box::new(std::iter::successors(Some(start), move |&cell| {
                    board
                        .step(cell, step)
                        .filter(|&next| next != start && (through_walls || !board.tile(next).stops(step)))
                }))
            }
            Form::Regions(numbers) => Box::new(
                board.cells().filter(move |&cell| numbers[board.index(cell)] == numbers[board.index(start)]),
            ),
            Form::Groups([rows, columns]) => {
                let mates = |groups: &'a [Option<u32>], line: u32| {
                    let group = groups[line as usize];
                    (0..)
                        .zip(groups)
                        .filter(move |(_, own)| own.is_some() && **own == group)
                        .map(|(line, _)| line)
                };
                let own_columns: Vec<u32> = mates(columns, start.column).collect();
                Box::new(mates(rows, start.row).flat_map(move |row| {
                    own_columns.clone().into_iter().map(move |column| Cell { row, column })
                }))
            }
        }
    }
}

fn numbers_each(groups: &[Option<u32>], lines: u32) -> bool {
    groups.len() == lines as usize && groups.iter().flatten().all(|&group| group < lines)
}

/// The segments of one family, numbered from 0. A segment need not hold an open cell.
#[derive(Clone, Debug)]
pub struct Segments {
    pub(crate) of_cell: Vec<u32>,
    pub(crate) starts: Vec<u32>,
}

impl Segments {
    /// Cuts the board, in time linear in its size.
    ///
    /// # Errors
    ///
    /// As [`Family::fits`], and [`Error::OutOfMemory`].
    pub fn new(board: &Board, family: &Family) -> Result<Segments, Error> {
        family.fits(board)?;
        let mut segments = Segments { of_cell: filled(board.len(), NONE)?, starts: Vec::new() };
        match &family.0 {
            Form::Along { step: Step::ROW, .. } if board.is_listed() => {
                segments.gather(board.rows() as usize, board.cells().map(|cell| Some(cell.row)))?;
            }
            Form::Along { .. } if board.is_listed() => {
                segments.gather(board.columns() as usize, board.cells().map(|cell| Some(cell.column)))?;
            }
            Form::Groups([rows, columns]) if board.is_listed() => {
                let mut numbers = HashMap::new();
                numbers.try_reserve(board.len())?;
                let block = |cell: Cell| {
                    let next = numbers.len() as u32;
                    Some(
                        *numbers
                            .entry([rows[cell.row as usize]?, columns[cell.column as usize]?])
                            .or_insert(next),
                    )
                };
                segments.gather(board.len(), board.cells().map(block))?;
            }
            Form::Along { step, .. } if board.wrap() == Wrap::default() => {
                segments.sweep_lines(board, *step, &family.stops(board))?;
            }
            Form::Along { step, .. } => segments.trace_lines(board, *step, &family.stops(board))?,
            Form::Regions(numbers) => {
                segments.gather(board.len(), numbers.iter().map(|&region| Some(region)))?
            }
            Form::Groups([rows, columns]) => {
                let block = |cell: Cell| {
                    Some(rows[cell.row as usize]? * board.columns() + columns[cell.column as usize]?)
                };
                segments.gather(board.len(), board.cells().map(block))?;
            }
        }
        Ok(segments)
    }

    /// Makes a segment of the cells with each key. A key is below `bound`.
    fn gather(&mut self, bound: usize, keys: impl Iterator<Item = Option<u32>>) -> Result<(), Error> {
        let mut of_key = filled(bound, NONE)?;
        for (index, key) in keys.enumerate() {
            let Some(key) = key else { continue };
            if of_key[key as usize] == NONE {
                of_key[key as usize] = self.open(index)?;
            }
            self.of_cell[index] = of_key[key as usize];
        }
        Ok(())
    }

    fn open(&mut self, start: usize) -> Result<u32, Error> {
        self.starts.try_reserve(1)?;
        self.starts.push(start as u32);
        Ok(self.starts.len() as u32 - 1)
    }

    /// In reading order, each cell joins the segment of the cell one step back, or begins one.
    fn sweep_lines(&mut self, board: &Board, step: Step, stops: &[bool; 256]) -> Result<(), Error> {
        let width = i64::from(board.columns());
        let back = i64::from(step.down) * width + i64::from(step.right);
        for (index, (cell, &code)) in board.cells().zip(board.codes()).enumerate() {
            if stops[usize::from(code)] {
                continue;
            }
            let column_before = i64::from(cell.column) - i64::from(step.right);
            let has_before =
                i64::from(cell.row) >= i64::from(step.down) && (0..width).contains(&column_before);
            self.of_cell[index] = match if has_before { self.of_cell[index - back as usize] } else { NONE } {
                NONE => self.open(index)?,
                segment => segment,
            };
        }
        Ok(())
    }

    fn trace_lines(&mut self, board: &Board, step: Step, stops: &[bool; 256]) -> Result<(), Error> {
        let passes = |cell: &Cell| !stops[usize::from(board.codes()[board.index(*cell)])];
        for found in board.cells().filter(passes) {
            if self.of_cell[board.index(found)] != NONE {
                continue;
            }
            // On a wrapped board the segment may begin later in reading order, or be a ring.
            let mut start = found;
            while let Some(before) = board.step(start, step.reversed()).filter(passes) {
                start = before;
                if start == found {
                    break;
                }
            }
            let segment = self.open(board.index(start))?;
            let mut next = Some(start);
            while let Some(cell) = next {
                self.of_cell[board.index(cell)] = segment;
                next = board.step(cell, step).filter(|cell| *cell != start && passes(cell));
            }
        }
        Ok(())
    }

    /// The index of each segment's first cell.
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// The segment that the cell at an index lies on, or `None` for a wall that stops this family and for
    /// a cell in no group.
    #[inline]
    pub fn of(&self, index: usize) -> Option<usize> {
        Some(self.of_cell[index]).filter(|&segment| segment != NONE).map(|segment| segment as usize)
    }
}
