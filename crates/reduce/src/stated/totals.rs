//! Groups of items that follow one another, at a cost that does not grow with their length.
//!
//! With a variable for the running total after each item, such a group's sum is one total less another. So is each item.
//! The totals are then potentials, and the rules the dual of a flow. A group's price is that of its own row, as ever.

use std::ops::Range;

use base::memory::{NONE, collected, filled};

use super::rows::Places;
use super::{Quota, Rows};
use crate::Error;

/// The running totals of all items, in some order.
pub(crate) struct Totals {
    /// Each item once, and [`NONE`] wherever the total starts again from 0.
    order: Vec<u32>,
    /// Each item's place in that order.
    places: Vec<u32>,
    /// The variable of the total before each place and at the end, or [`NONE`] where it is 0.
    variables: Vec<u32>,
}

impl Totals {
    /// Adds the variables. They mean nothing until they are [linked](Self::link).
    pub(crate) fn new(rows: &mut Rows, order: Vec<u32>) -> Result<Totals, Error> {
        let (mut places, mut variables) = (filled(order.len(), NONE)?, filled(order.len() + 1, NONE)?);
        for (place, &item) in order.iter().enumerate().filter(|&(_, &item)| item != NONE) {
            places[item as usize] = place as u32;
            variables[place + 1] = rows.add_free()? as u32;
        }
        Ok(Totals { order, places, variables })
    }

    /// The places of these items, if they are a stretch of the order.
    pub(crate) fn stretch(&self, items: &[u32]) -> Option<Range<u32>> {
        let places = || items.iter().map(|&item| self.places[item as usize]);
        Some(places().min()?..places().max()? + 1).filter(|stretch| stretch.len() == items.len())
    }

    /// Returns what gives the places of any part of `items`, in time for each stretch that the part has.
    pub(crate) fn stretches<'a>(
        &'a self,
        items: &'a [u32],
    ) -> Result<impl Fn(Range<usize>) -> Vec<Range<u32>> + 'a, Error> {
        let place = |position: usize| self.places[items[position] as usize];
        let mut ends = collected(1..items.len() + 1)?;
        for position in (1..items.len()).rev().filter(|&position| place(position) == place(position - 1) + 1)
        {
            ends[position - 1] = ends[position];
        }
        Ok(move |part: Range<usize>| {
            let starts = std::iter::successors(Some(part.start), |&start| ends.get(start).copied());
            let stretch = |start: usize| place(start)..place(ends[start].min(part.end) - 1) + 1;
            starts.take_while(|&start| start < part.end).map(stretch).collect()
        })
    }

    fn terms(&self, stretch: &Range<u32>) -> impl Iterator<Item = (usize, i128)> + Clone + use<> {
        let ends = [(self.variables[stretch.start as usize], -1), (self.variables[stretch.end as usize], 1)];
        ends.into_iter().filter(|&(total, _)| total != NONE).map(|(total, sign)| (total as usize, sign))
    }

    /// Adds the group of the items in some stretches, which do not overlap.
    pub(crate) fn add_group(
        &self,
        rows: &mut Rows,
        stretches: &[Range<u32>],
        quota: Quota,
    ) -> Result<(), Error> {
        let terms = stretches.iter().flat_map(|stretch| self.terms(stretch));
        // Where one stretch ends and another starts, the total cancels.
        rows.add_sum(
            terms.clone().filter(|&(total, sign)| !terms.clone().any(|other| other == (total, -sign))),
            quota,
        )
    }

    /// Ties the totals to the items. No group may follow, and these rows have no place in a dual.
    pub(crate) fn link(&self, rows: &mut Rows) -> Result<(), Error> {
        let len = rows.model.row_count();
        if rows.dual.is_none() {
            rows.dual = Some(Places { places: collected(0..len as u32)?, len });
        }
        for (place, &item) in (0..).zip(&self.order).filter(|&(_, &item)| item != NONE) {
            let terms = [(item as usize, -1)].into_iter().chain(self.terms(&(place..place + 1)));
            rows.model.add_whole_row(terms, Some(0), Some(0))?;
        }
        Ok(())
    }
}
