//! Combines shortest paths and the auction. Each starts from the prices that the other leaves.

use multiversion::multiversion;

use super::auction;
use super::market::Market;
use super::paths::{NARROW, Search};
use super::shortlists::Shortlists;
use crate::Algorithm;
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;

/// One try of the paths may read the table this many times, and do this much work for each row besides.
const PASSES: u64 = 3;
const WORK_PER_ROW: u64 = 16_000;

/// All arrays for one width of number.
#[derive(Clone, Debug, Default)]
pub(super) struct Engines<W> {
    pub(super) market: Market<W>,
    lists: Shortlists<W>,
    search: Search<W>,
}

/// Assigns every row of a market whose cells are filled in. Returns the engines that ran.
///
/// Where rows want different columns, shortest paths alone are fastest. Where they compete, paths get long,
/// and the auction takes over. Once its slack is so small that the shortlists last, paths get another try.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn solve<W: Word>(
    engines: &mut Engines<W>,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<&'static [Algorithm], Fault> {
    let Engines { market, lists, search } = engines;
    market.open()?;
    if market.columns > NARROW {
        lists.open(market)?;
    }
    search.open(market)?;
    if market.spare_count() == 0 {
        price_by_least_cells(market, meter)?;
    }

    let is_forced = algorithm == Algorithm::Hungarian || market.columns < 2;
    let budget = market.rows as u64 * (PASSES * market.columns as u64 + WORK_PER_ROW);
    if (is_forced || algorithm == Algorithm::Auto)
        && search.assign_all(market, lists, if is_forced { u64::MAX } else { budget }, meter)?
    {
        return Ok(&[Algorithm::Hungarian]);
    }
    if market.columns <= NARROW {
        lists.open(market)?;
    }
    let mut slack = (market.greatest - market.least) >> 2;
    loop {
        slack = W::ONE.max(slack >> 2);
        start_over(market, lists);
        let renewals = auction::round(market, lists, slack, meter)?;
        if slack > W::ONE && renewals >= market.rows / 4 {
            continue;
        }
        start_over(market, lists);
        if search.assign_all(market, lists, if slack == W::ONE { u64::MAX } else { budget }, meter)? {
            return Ok(&[Algorithm::Auction, Algorithm::Hungarian]);
        }
    }
}

/// Keeps only the prices, which hold all that has been learnt.
fn start_over<W: Word>(market: &mut Market<W>, lists: &mut Shortlists<W>) {
    lists.lower_prices(market);
    market.release_all();
}

/// Prices each column so that its least value is the same as every other column's.
#[inline(always)]
fn price_by_least_cells<W: Word>(market: &mut Market<W>, meter: &mut Meter) -> Result<(), Fault> {
    let Market { rows, columns, cells, price, greatest, .. } = market;
    for row in 0..*rows {
        meter.spend(*columns)?;
        for (price, &cell) in price.iter_mut().zip(&cells[row * *columns..]) {
            *price = (*price).max(*greatest - cell);
        }
    }
    Ok(())
}
