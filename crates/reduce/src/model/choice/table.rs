//! Assignment on the table itself, with no list of edges.

use flow::{Algorithm, Assigner, Assignment};
use grid_model::Numbers;

use super::stated::Choice;
use crate::Error;
use crate::model::aim::Aim;
use crate::model::outcome::{Outcome, Plan, Proof};
use crate::model::run::{Run, WEIGHTED_MATCHING, unblocked};

impl Choice {
    /// `None` if the aims or the engine that was named need the edges spelled out.
    pub(super) fn as_assignment(&self, sizes: [usize; 2], run: &mut Run) -> Result<Option<Outcome>, Error> {
        let Some((Aim::Linear { unit: bonus, sign }, by_size_first)) = self.matching_aim() else {
            return Ok(None);
        };
        if !matches!(run.algorithm, Algorithm::Auto | Algorithm::Hungarian | Algorithm::Auction) {
            return Ok(None);
        }
        let [rows, columns] = sizes;
        let is_allowed = |item: usize| self.upper.get(item) > 0;
        let cost = |item: usize| if sign > 0 { -self.weights.get(item) } else { self.weights.get(item) };
        // Without a bonus, a line may as well take a cell that gains nothing, so every line of the shorter side gets one.
        let fills = by_size_first || bonus != 0;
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
                Some(weights) if self.upper.uniform().is_some_and(|upper| upper > 0) => {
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
        let best =
            match run.engine(WEIGHTED_MATCHING, (rows + columns, self.len()), solve, Assignment::engines) {
                // The engines for edge lists take weights closer to the limit.
                Err(Error::Overflow) => return Ok(None),
                solved => unblocked(solved?)?,
            };

        let duals = if by_size_first {
            let cover = cover(&best, sizes)?;
            let prices = shifted(&best, |line| -best.bonus() * cover.get(line))?;
            vec![cover, prices]
        } else if !fills {
            vec![without_bonus(&best, sizes)?]
        } else if bonus >= best.bonus() {
            // Each allowed cell lies on a line of the cover, and each chosen cell on just one.
            let cover = cover(&best, sizes)?;
            vec![shifted(&best, |line| (bonus - best.bonus()) * cover.get(line))?]
        } else {
            return Ok(None);
        };
        let mut amounts = Numbers::zeros(self.len())?;
        for item in best.pairs().map(|(row, column)| row * columns + column) {
            amounts.set(item, (fills || (is_allowed(item) && cost(item) < 0)).into())?;
        }
        Ok(Some(Outcome::Optimal(Plan::of(amounts), Proof::Duals(duals))))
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
