//! The check of an assignment on a table.

use std::cmp::Ordering;

use super::margin::{Sizes, total_of};
use super::refusal::{Refusal, UNKNOWN, overflow};
use crate::Cost;
use crate::number::sealed::Decode;

/// Checks that `pairs` are allowed and share no line, that `cover` proves them the most, and that `prices`
/// and `bonus` prove them the cheapest of that number. Returns their cost. O(rows × columns).
///
/// `cover` and `prices` give the rows first; see [`Assignment`](crate::Assignment). A refusal's edge is a row and a
/// column. Floats are held to the tolerance that [`Cost`] states.
///
/// # Errors
///
/// The first fault found.
///
/// ```
/// let cost = |row: usize, column: usize| (row != column).then_some(row * column);
/// let best = flow::assign(3, 3, cost)?;
/// let checked = flow::check::assignment(3, 3, cost, best.pairs(), best.cover(), best.prices(), best.bonus());
/// assert_eq!(checked, Ok(2));
/// # Ok::<(), flow::Error>(())
/// ```
pub fn assignment<C: Cost>(
    rows: usize,
    columns: usize,
    mut cost: impl FnMut(usize, usize) -> Option<C>,
    pairs: impl IntoIterator<Item = (usize, usize)>,
    cover: (&[usize], &[usize]),
    prices: (&[C::Total], &[C::Total]),
    bonus: C::Total,
) -> Result<C::Total, Refusal<usize, (usize, usize)>> {
    let zero = C::Total::from_bits(0);
    let (row_prices, column_prices) = prices;
    if (row_prices.len(), column_prices.len()) != (rows, columns) {
        return Err(Refusal::Unproved("there is not one price for each row and each column"));
    }
    let mut allowed = |row, column| match cost(row, column).filter(|cost| cost.real() != f64::INFINITY) {
        Some(cost) => total_of(cost).map(Some).ok_or(Refusal::Edge((row, column), "has no valid cost")),
        None => Ok(None),
    };

    let mut column_of = vec![None; rows];
    let mut is_taken = vec![false; columns];
    let mut total = zero;
    let mut size = 0;
    for pair @ (row, column) in pairs {
        if row >= rows || column >= columns {
            return Err(Refusal::Edge(pair, UNKNOWN));
        }
        if column_of[row].replace(column).is_some() || std::mem::replace(&mut is_taken[column], true) {
            return Err(Refusal::Edge(pair, "shares a line with another pair"));
        }
        let cost = allowed(row, column)?.ok_or(Refusal::Edge(pair, "is forbidden"))?;
        total = total.plus_checked(cost).ok_or_else(overflow)?;
        size += 1;
    }
    let row_is_used = column_of.iter().map(Option::is_some);
    let mut lines = row_prices.iter().zip(row_is_used).chain(column_prices.iter().zip(is_taken));
    if !lines.all(|(&price, is_used)| price == zero || is_used && price > zero) {
        return Err(Refusal::Unproved("a price is negative, or lies on a line without a pair"));
    }
    if cover.0.len() + cover.1.len() != size {
        return Err(Refusal::Unproved("the cover and the assignment differ in size"));
    }
    let row_is_covered = flags(cover.0, rows)?;
    let column_is_covered = flags(cover.1, columns)?;

    let mut sizes = Sizes::default();
    if C::Total::IS_FLOAT {
        for (row, &chosen) in column_of.iter().enumerate() {
            for column in 0..columns {
                sizes.note(allowed(row, column)?.unwrap_or(zero), chosen == Some(column));
            }
        }
    }
    let tolerance = sizes.tolerance(rows + columns);
    for (row, &row_price) in row_prices.iter().enumerate() {
        for (column, &column_price) in column_prices.iter().enumerate() {
            let Some(cost) = allowed(row, column)? else { continue };
            if !row_is_covered[row] && !column_is_covered[column] {
                return Err(Refusal::Edge((row, column), "has no line in the cover"));
            }
            match tolerance
                .compare_with_prices(cost, bonus, [row_price, column_price])
                .ok_or_else(overflow)?
            {
                Ordering::Less => {
                    return Err(Refusal::Edge((row, column), "costs less than the prices allow"));
                }
                Ordering::Greater if column_of[row] == Some(column) => {
                    return Err(Refusal::Edge(
                        (row, column),
                        "is chosen, but costs more than the prices allow",
                    ));
                }
                _ => {}
            }
        }
    }
    Ok(total)
}

fn flags<E>(lines: &[usize], count: usize) -> Result<Vec<bool>, Refusal<usize, E>> {
    let mut flags = vec![false; count];
    for &line in lines {
        *flags.get_mut(line).ok_or(Refusal::Node(line, UNKNOWN))? = true;
    }
    Ok(flags)
}
