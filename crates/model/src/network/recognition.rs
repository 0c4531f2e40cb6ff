//! Finds the graph behind a matrix.

use base::memory::{collected, filled};
use base::{Column, Lists, Numbers, Watch};

use super::{Verdict, circulation, tension};
use crate::interval::{Interval, Intervals, gcd};
use crate::presolve::Reduced;
use crate::realization;
use crate::region::Region;
use crate::run::Run;
use crate::{Error, Row};

/// What ties the numbers on the arcs together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Law {
    /// They are flows: as much leaves each node as enters it.
    Conservation,
    /// They are tensions: the potential of the head, less that of the tail.
    Potentials,
}

/// An arc for each variable of a reduced model, and then for each row. Node 0 is the root of the spanning tree.
pub(crate) struct Graph {
    pub(crate) law: Law,
    pub(crate) node_count: usize,
    pub(crate) ends: Vec<[u32; 2]>,
}

/// Twice the variable, plus 1 if its coefficient is -1, for each term. `None` if a coefficient is larger.
fn signed_rows(reduced: &Reduced) -> Result<Option<Lists<u32>>, Error> {
    if reduced.matrix.coefficients.nonzero().any(|(_, coefficient)| coefficient.abs() != 1) {
        return Ok(None);
    }
    let mut rows = Lists::default();
    for row in 0..reduced.row_count() {
        rows.push(
            reduced.matrix.terms(row).map(|(variable, sign)| 2 * variable as u32 + u32::from(sign < 0)),
        )?;
    }
    Ok(Some(rows))
}

/// `None` if neither the matrix nor its transpose is a network matrix.
pub(crate) fn recognise(reduced: &Reduced, watch: &Watch) -> Result<Option<Graph>, Error> {
    let Some(rows) = signed_rows(reduced)? else { return Ok(None) };
    let (row_count, variable_count) = (rows.len(), reduced.variables.len());
    let mut degrees = filled(variable_count, 0u32)?;
    rows.entries().iter().for_each(|entry| degrees[*entry as usize / 2] += 1);

    // A matrix may be both. The reading whose tree is nearer to a star has the faster engines.
    let long_columns = degrees.iter().filter(|&&degree| degree > 2).count();
    let shared = |row: &[u32]| row.iter().filter(|&entry| degrees[*entry as usize / 2] > 1).count();
    let is_differences = long_columns > 0 && rows.iter().all(|row| shared(row) <= 2);
    let order = if is_differences {
        [Law::Potentials, Law::Conservation]
    } else {
        [Law::Conservation, Law::Potentials]
    };
    for law in order {
        let found = match law {
            Law::Potentials => {
                realization::realize(variable_count, &rows, watch)?.map(|ends| (variable_count, ends))
            }
            Law::Conservation => {
                let entries_of = |row: usize| {
                    rows[row].iter().map(move |entry| (*entry as usize / 2, 2 * row as u32 + entry % 2))
                };
                let columns = Lists::gather(variable_count, || (0..row_count).flat_map(entries_of))?;
                realization::realize(row_count, &columns, watch)?.map(|mut ends| {
                    ends.rotate_left(row_count);
                    (row_count, ends)
                })
            }
        };
        if let Some((tree_size, mut ends)) = found {
            if law == Law::Potentials {
                // The path from a row's head back to its tail adds up to its sum.
                ends[variable_count..].iter_mut().for_each(|ends| ends.reverse());
            }
            return Ok(Some(Graph { law, node_count: tree_size + 1, ends }));
        }
    }
    Ok(None)
}

/// A few rows of the model that together prevent a flow.
pub(crate) fn obstacle(reduced: &Reduced, watch: &Watch) -> Result<Vec<Row>, Error> {
    let uneven = |&row: &usize| reduced.matrix.terms(row).any(|term| term.1.abs() != 1);
    let rows = match signed_rows(reduced)? {
        Some(rows) => realization::obstacle(reduced.variables.len(), &rows, watch)?,
        None => (0..reduced.row_count()).find(uneven).map(|row| row as u32).into_iter().collect(),
    };
    let mut rows = collected(rows.into_iter().map(|row| Row::from_index(reduced.origin(row as usize))))?;
    rows.sort_unstable();
    Ok(rows)
}

impl Graph {
    /// The bounds of the arcs, in the greatest unit that keeps them and the denominator whole, and any values too;
    /// and that unit.
    pub(crate) fn bounds(
        &self,
        reduced: &Reduced,
        region: &Region,
        values: Option<&Numbers>,
    ) -> Result<(Intervals, i128), Error> {
        let variables = reduced.variables.iter().map(|&variable| region.variables.get(variable as usize));
        // A limit that cannot bind keeps a flow going one way, but would only add an arc to the dual of a tension.
        let rows = (0..reduced.row_count()).map(|row| match self.law {
            Law::Conservation => reduced.limits.get(row),
            Law::Potentials => reduced.stated_limits(row),
        });
        let all = variables.chain(rows);
        let mut unit = region.denominator;
        if unit > 1 {
            unit = all.clone().flat_map(|Interval { lower, upper }| [lower, upper]).flatten().fold(unit, gcd);
            unit =
                reduced.variables.iter().filter_map(|&own| Some(values?.get(own as usize))).fold(unit, gcd);
        }
        let mut bounds = Intervals::default();
        for interval in all {
            bounds.push(interval.over(unit))?;
        }
        Ok((bounds, unit))
    }

    /// Maximises the gains, which are those of the first arcs.
    pub(crate) fn solve(&self, bounds: &Intervals, gains: &Column, run: &mut Run) -> Result<Verdict, Error> {
        match self.law {
            Law::Conservation => circulation::solve(self, bounds, gains, run),
            Law::Potentials => tension::solve(self, bounds, gains, run),
        }
    }
}
