//! The assignment problem on a dense table, with no list of edges.

mod assigner;
mod auction;
mod engines;
mod frontier;
mod market;
mod narrow;
mod paths;
mod result;
mod shortlists;
mod table;

pub use assigner::Assigner;
pub use result::Assignment;

use crate::{Cost, Error};

/// Pairs rows with columns, each at most once: as many pairs as can be, and among those the cheapest.
///
/// `cost` gives the cost of a pair. `None`, or a float's infinity, forbids it. It is called once for each pair as
/// a rule, but must give the same answer if it is asked again. For the heaviest assignment, negate the weights.
/// Integers are exact, and [`Cost`] states the guarantee for floats. [`Assignment`] describes the proof.
///
/// Shortest augmenting paths, with an auction to set the prices where the paths would be long. For n lines on
/// the shorter side and m on the longer, the time is O(n²m) for the paths at worst, and a few passes over the
/// table in practice. A cell takes 4 bytes, or 8 for floats and for integers beyond 33 million; with forbidden
/// pairs that limit is divided by n. An [`Assigner`] reuses its memory, reads slices and takes a deadline.
/// If nearly all pairs are forbidden, [`cheapest_largest_matching`](crate::cheapest_largest_matching) is leaner.
///
/// # Errors
///
/// [`Error::BadEntry`] names the first cost that is NaN or minus infinity. [`Error::Overflow`] if an integer cost
/// is beyond 2¹²¹, or with forbidden pairs beyond 2¹²⁰ / n, or if a total does not fit.
///
/// ```
/// let minutes = [[4, 1, 3], [2, 0, 5]];
/// let best = flow::assign(2, 3, |worker, job| Some(minutes[worker][job]))?;
/// assert_eq!(best.cost(), 3);
/// assert_eq!(best.pairs().collect::<Vec<_>>(), [(0, 1), (1, 0)]);
/// # Ok::<(), flow::Error>(())
/// ```
pub fn assign<C: Cost>(
    rows: usize,
    columns: usize,
    cost: impl FnMut(usize, usize) -> Option<C>,
) -> Result<Assignment<C::Total>, Error> {
    let mut assigner = Assigner::new();
    assigner.assign(rows, columns, cost)?;
    Ok(assigner.best)
}
