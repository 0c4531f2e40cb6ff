//! Amounts on the steps between cells. The proof for an image has several for each cell, so they are packed.

use std::collections::TryReserveError;

use base::Numbers;
use base::memory::push;
use grid_model::Cell;

/// An amount on a step between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// Where it starts.
    pub from: Cell,
    /// Where it ends; `None` is off the board.
    pub to: Option<Cell>,
    /// How much, in the units of the value.
    pub amount: i128,
}

/// A list of links, which takes 11 bytes for a short step with a small amount.
#[derive(Clone, Debug, Default)]
pub struct Links {
    starts: Vec<Cell>,
    steps: Box<Steps>,
}

#[derive(Clone, Debug, Default)]
struct Steps {
    /// Twice the rows that each goes down, plus 1; or 0 if it leaves the board.
    downs: Numbers,
    rights: Numbers,
    amounts: Numbers,
}

impl Links {
    /// Collects links.
    ///
    /// # Errors
    ///
    /// Too little memory.
    pub fn try_from_iter(source: impl IntoIterator<Item = Link>) -> Result<Links, TryReserveError> {
        let (mut links, mut source) = (Links::default(), source.into_iter());
        links.starts.try_reserve_exact(source.size_hint().1.unwrap_or(0))?;
        source.try_for_each(|link| links.push(link))?;
        Ok(links)
    }

    /// Appends a link.
    ///
    /// # Errors
    ///
    /// Too little memory.
    #[inline(always)]
    pub fn push(&mut self, Link { from, to, amount }: Link) -> Result<(), TryReserveError> {
        let shift = |from: u32, to: u32| i128::from(i64::from(to) - i64::from(from));
        self.steps.downs.push(to.map_or(0, |to| 2 * shift(from.row, to.row) + 1))?;
        self.steps.rights.push(to.map_or(0, |to| shift(from.column, to.column)))?;
        self.steps.amounts.push(amount)?;
        push(&mut self.starts, from)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// The links in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Link> + '_ {
        self.starts.iter().enumerate().map(
            #[inline(always)]
            |(link, &from)| {
                let down = self.steps.downs.get(link) as i64;
                let row = from.row.wrapping_add((down >> 1) as u32);
                let column = from.column.wrapping_add(self.steps.rights.get(link) as u32);
                Link {
                    from,
                    to: (down != 0).then_some(Cell { row, column }),
                    amount: self.steps.amounts.get(link),
                }
            },
        )
    }
}

impl PartialEq for Links {
    fn eq(&self, other: &Links) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Links {}

#[cfg(test)]
mod tests {
    use super::{Cell, Link, Links};

    #[test]
    fn any_link_comes_back_as_it_went_in() {
        let corners = [0, 1, 70, u32::MAX];
        let cells = corners.iter().flat_map(|&row| corners.map(|column| Cell { row, column }));
        let mut given = Vec::new();
        for (from, amount) in cells.clone().zip([0, -1, 300, i128::MIN].into_iter().cycle()) {
            given.extend(cells.clone().map(Some).chain([None]).map(|to| Link { from, to, amount }));
        }
        assert_eq!(Vec::from_iter(Links::try_from_iter(given.clone()).unwrap().iter()), given);
    }
}
