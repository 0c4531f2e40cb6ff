//! Families of lines, and the segments that they cut a board into.

use crate::{Board, Cell, Error, Step, filled};

const NONE: u32 = u32::MAX;

/// A way to cut a board into segments: along a direction, or into drawn regions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family(Form);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Form {
    Along { step: Step, through_walls: bool },
    Regions(Vec<u32>),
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

    /// The direction, turned forward in reading order; `None` for regions.
    pub fn step(&self) -> Option<Step> {
        match self.0 {
            Form::Along { step, .. } => Some(step),
            Form::Regions(_) => None,
        }
    }

    /// Each cell's region number; `None` for a direction.
    pub fn region_numbers(&self) -> Option<&[u32]> {
        match &self.0 {
            Form::Along { .. } => None,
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
    /// [`Error::Malformed`] for regions of another size, or a step that goes nowhere.
    pub fn fits(&self, board: &Board) -> Result<(), Error> {
        match &self.0 {
            Form::Along { step: Step { down: 0, right: 0 }, .. } => {
                Err(Error::Malformed("a line's step must not be [0, 0]"))
            }
            Form::Regions(numbers)
                if numbers.len() != board.len()
                    || numbers.iter().any(|&number| number as usize >= board.len()) =>
            {
                Err(Error::Malformed("the regions must give each cell a number below the number of cells"))
            }
            _ => Ok(()),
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
        }
    }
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
            Form::Along { step, .. } => segments.trace_lines(board, *step, &family.stops(board))?,
            Form::Regions(numbers) => {
                let mut of_region = filled(board.len(), NONE)?;
                for (index, &region) in numbers.iter().enumerate() {
                    if of_region[region as usize] == NONE {
                        of_region[region as usize] = segments.open(index)?;
                    }
                    segments.of_cell[index] = of_region[region as usize];
                }
            }
        }
        Ok(segments)
    }

    fn open(&mut self, start: usize) -> Result<u32, Error> {
        self.starts.try_reserve(1)?;
        self.starts.push(start as u32);
        Ok(self.starts.len() as u32 - 1)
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

    /// The segment that the cell at an index lies on, or `None` for a wall that stops this family.
    #[inline]
    pub fn of(&self, index: usize) -> Option<usize> {
        Some(self.of_cell[index]).filter(|&segment| segment != NONE).map(|segment| segment as usize)
    }
}
