//! Cliques of the conflict graph. Two variables are neighbours in it if a row allows only one of them. One row for a whole clique is both
//! smaller and tighter than a row for each pair: for kings it is a 2 × 2 block.

use super::matrix::Matrix;
use super::program::{Limits, ONE};
use base::memory::{collected, filled};
use base::{Halt, Meter};

/// Longer rows are not read for neighbours, which would take time in the square of their length.
const LONGEST_ROW: usize = 64;

/// The work that merging may take, for each entry of the matrix.
const EFFORT: u64 = 300;

const AT_MOST_ONE: Limits = Limits { min: 0, max: 1 };

pub(super) struct ConflictGraph {
    is_clique: Vec<bool>,
    /// Equal to `clock` for the neighbours of all members so far.
    stamps: Vec<u64>,
    clock: u64,
}

impl ConflictGraph {
    pub(super) fn new(matrix: &Matrix) -> Result<Self, Halt> {
        let is_clique = (0..matrix.rows.len()).map(|row| {
            let terms = &matrix.rows[row];
            matrix.limits[row].max == 1
                && terms.len() <= LONGEST_ROW
                && terms.iter().all(|term| term.1 == ONE && matrix.variables[term.0 as usize].lower >= 0)
        });
        Ok(ConflictGraph {
            is_clique: collected(is_clique)?,
            stamps: filled(matrix.variables.len(), 0)?,
            clock: 0,
        })
    }

    /// Calls `visit` with each neighbour of the variable, perhaps more than once.
    fn visit(is_clique: &[bool], matrix: &Matrix, variable: u32, meter: &Meter, mut visit: impl FnMut(u32)) {
        for &(row, _) in &matrix.columns[variable as usize] {
            if is_clique[row as usize] {
                meter.count(2 + matrix.rows[row as usize].len());
                for &(neighbour, _) in &matrix.rows[row as usize] {
                    if neighbour != variable {
                        visit(neighbour);
                    }
                }
            }
        }
    }

    pub(super) fn of(&mut self, matrix: &Matrix, variable: u32, meter: &Meter) -> Vec<u32> {
        let mut neighbours = Vec::new();
        self.clock += 1;
        ConflictGraph::visit(&self.is_clique, matrix, variable, meter, |neighbour| {
            if std::mem::replace(&mut self.stamps[neighbour as usize], self.clock) != self.clock {
                neighbours.push(neighbour);
            }
        });
        neighbours
    }

    /// A maximal clique of `first`, `second`, and others among `first`'s `neighbours`, which are tried in order.
    pub(super) fn grow(
        &mut self,
        matrix: &Matrix,
        [first, second]: [u32; 2],
        neighbours: &[u32],
        meter: &Meter,
    ) -> Result<Vec<u32>, Halt> {
        meter.spend(2 * neighbours.len())?;
        self.clock += 1;
        for &neighbour in neighbours {
            self.stamps[neighbour as usize] = self.clock;
        }
        let mut clique = vec![first];
        for &member in [second].iter().chain(neighbours) {
            if self.stamps[member as usize] == self.clock {
                clique.push(member);
                ConflictGraph::visit(&self.is_clique, matrix, member, meter, |neighbour| {
                    if self.stamps[neighbour as usize] == self.clock {
                        self.stamps[neighbour as usize] += 1;
                    }
                });
                self.clock += 1;
            }
        }
        clique.sort_unstable();
        Ok(clique)
    }
}

/// The same program, with its rows on pairs of neighbours merged into maximal cliques.
pub(super) fn merge(matrix: Matrix, meter: &Meter) -> Result<Matrix, Halt> {
    let mut graph = ConflictGraph::new(&matrix)?;
    let is_pair =
        |row: usize| graph.is_clique[row] && matrix.rows[row].len() == 2 && matrix.limits[row].min == 0;
    let mut is_unmerged = collected((0..matrix.rows.len()).map(is_pair))?;
    if !is_unmerged.contains(&true) {
        return Ok(matrix);
    }
    let mut program = matrix.without_rows()?;
    for row in (0..matrix.rows.len()).filter(|&row| !is_unmerged[row]) {
        meter.spend(matrix.rows[row].len())?;
        program.push_row(matrix.row(row), matrix.limits[row])?;
    }
    let until = meter.spent() + EFFORT * matrix.size() as u64;
    for first in 0..matrix.variables.len() as u32 {
        let mut candidates = None;
        for &(row, _) in &matrix.columns[first as usize] {
            if !std::mem::take(&mut is_unmerged[row as usize]) {
                continue;
            }
            let pair = &matrix.rows[row as usize];
            let mut clique = vec![first, pair[0].0 + pair[1].0 - first];
            if meter.spent() < until {
                let candidates = candidates.get_or_insert_with(|| graph.of(&matrix, first, meter));
                clique = graph.grow(&matrix, [first, clique[1]], candidates, meter)?;
                for &member in &clique {
                    meter.count(4 * matrix.columns[member as usize].len());
                    for &(row, _) in &matrix.columns[member as usize] {
                        is_unmerged[row as usize] = is_unmerged[row as usize]
                            && matrix.rows[row as usize]
                                .iter()
                                .any(|term| clique.binary_search(&term.0).is_err());
                    }
                }
            }
            meter.spend(clique.len())?;
            program.push_row(clique.iter().map(|&member| (member as usize, 1)), AT_MOST_ONE)?;
        }
    }
    Matrix::new(program, meter)
}
