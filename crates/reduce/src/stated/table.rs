//! Assignment on the table itself, with no list of edges.

use base::{Column, Numbers, Watch};
use flow::{Algorithm, Assigner, Assignment};
use model::Form;
use model::plain::Run;

use super::rows::Places;
use super::{Block, Job, Objective, Outcome, Quota, Rows};
use crate::Error;

/// Cells of a table, of which each row and each column holds one at most. A dual has the rows, and then the columns.
pub(crate) struct Table {
    pub(crate) sizes: [usize; 2],
    pub(crate) weights: Column,
    /// 1 for the cells that may be chosen, and 0 for the others.
    pub(crate) allowed: Column,
    pub(crate) objectives: Vec<Objective>,
}

impl Block for Table {
    fn rows(&self, watch: &Watch) -> Result<Rows, Error> {
        let [row_count, column_count] = self.sizes;
        let cells = base::memory::collected(self.allowed.nonzero().map(|(cell, _)| cell as u32))?;
        let weights = Column::collect(cells.iter().map(|&cell| self.weights.get(cell as usize)))?;
        let mut rows = Rows::with_items(self.objectives.clone(), weights, Some(1))?;
        watch.after_pass(cells.len())?;
        let lines = |&cell: &u32| [cell / column_count as u32, row_count as u32 + cell % column_count as u32];
        rows.add_nodes(std::iter::repeat_n(Quota::ONE, row_count + column_count), || {
            cells.iter().map(lines)
        })?;
        rows.primal = Some(Places { places: cells, len: self.weights.len() });
        Ok(rows)
    }

    fn solve(self: Box<Self>, job: &mut Job) -> Result<Outcome, Error> {
        if let Some(outcome) = self.as_bottleneck(job.run)? {
            return Ok(outcome);
        }
        match self.as_assignment(job.run)? {
            Some(outcome) => Ok(outcome),
            None => self.rows(&job.run.watch)?.into_outcome(job),
        }
    }
}

impl Table {
    /// `None` if the objectives or the engine that was named need the edges written out.
    fn as_assignment(&self, run: &mut Run) -> Result<Option<Outcome>, Error> {
        let (sign, fills) = match self.objectives[..] {
            [Objective::Weight(sign)] => (sign, false),
            [Objective::MOST, Objective::Weight(sign)] => (sign, true),
            _ => return Ok(None),
        };
        if !matches!(run.algorithm(), Algorithm::Auto | Algorithm::Hungarian | Algorithm::Auction) {
            return Ok(None);
        }
        let sizes @ [rows, columns] = self.sizes;
        let is_allowed = |item: usize| self.allowed.get(item) > 0;
        let cost = |item: usize| if sign > 0 { -self.weights.get(item) } else { self.weights.get(item) };
        // Unless the most are sought, a line may as well take a cell that gains nothing, so every line of the shorter side gets one.
        let entry = |row: usize, column: usize| {
            let item = row * columns + column;
            match is_allowed(item) {
                true => Some(if fills { cost(item) } else { cost(item).min(0) }),
                false => (!fills).then_some(0),
            }
        };
        let solve = |options| {
            let mut assigner = Assigner::new();
            assigner.set_options(options);
            // Copying is most of the work on an easy table, so the common one is read without a branch.
            match self.weights.list().and_then(Numbers::as_slice) {
                Some(weights) if self.allowed.uniform().is_some_and(|upper| upper > 0) => {
                    let flip = -i64::from(sign > 0);
                    let ceiling = if fills { i64::MAX } else { 0 };
                    let cost = move |weight: i32| ceiling.min((i64::from(weight) ^ flip) - flip);
                    assigner
                        .assign(rows, columns, move |row, column| Some(cost(weights[row * columns + column])))
                }
                _ => assigner.assign(rows, columns, entry),
            }
            .cloned()
        };
        let best = match run.engine(
            Form::Assignment,
            (rows + columns, self.weights.len()),
            solve,
            Assignment::engines,
        ) {
            // The engines for edge lists take weights closer to the limit.
            Err(model::Error::Overflow) => return Ok(None),
            solved => solved??,
        };

        let duals = if fills {
            let cover = cover(&best, sizes)?;
            let prices = shifted(&best, |line| -best.bonus() * cover.get(line))?;
            vec![cover, prices]
        } else {
            vec![without_bonus(&best, sizes)?]
        };
        let mut amounts = Numbers::zeros(self.weights.len())?;
        for item in best.pairs().map(|(row, column)| row * columns + column) {
            amounts.set(item, (fills || (is_allowed(item) && cost(item) < 0)).into())?;
        }
        Ok(Some(Outcome::proved(amounts, duals)))
    }
}

/// 1 for each line of König's cover: the rows, and then the columns.
fn cover(best: &Assignment, [rows, columns]: [usize; 2]) -> Result<Numbers, Error> {
    let mut cover = Numbers::zeros(rows + columns)?;
    let (of_rows, of_columns) = best.cover();
    for line in of_rows.iter().copied().chain(of_columns.iter().map(|column| rows + column)) {
        cover.set(line, 1)?;
    }
    Ok(cover)
}

fn shifted(best: &Assignment, shift: impl Fn(usize) -> i128) -> Result<Numbers, Error> {
    let (of_rows, of_columns) = best.prices();
    Ok(Numbers::try_from_iter(
        of_rows.iter().chain(of_columns).enumerate().map(|(line, price)| price + shift(line)),
    )?)
}

/// Takes the bonus off the shorter side. Once the longer side's least price is 0, none can be negative, since no cell
/// gains less than nothing.
fn without_bonus(best: &Assignment, [rows, columns]: [usize; 2]) -> Result<Numbers, Error> {
    let (of_rows, of_columns) = best.prices();
    let longer = if rows <= columns { of_columns } else { of_rows };
    let least = longer.iter().copied().min().unwrap_or(0);
    shifted(best, |line| if (line < rows) == (rows <= columns) { least - best.bonus() } else { -least })
}
