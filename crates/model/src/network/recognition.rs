//! Finds the graph behind a matrix.

use base::memory::{NONE, collected, filled, push};
use base::{Column, Lists, Numbers, Watch};
use flow::Algorithm;

use super::{Last, Verdict, circulation, tension};
use crate::interval::{Interval, gcd};
use crate::intervals::Intervals;
use crate::model::Matrix;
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
/// Under conservation the rows' arcs are that tree, and a parent comes before its children.
pub(crate) struct Graph {
    pub(crate) law: Law,
    pub(crate) node_count: usize,
    pub(crate) ends: Vec<[u32; 2]>,
    /// For each of the last nodes, the arc that leads to it, if just one row has that variable and ends beyond it.
    pub(crate) leaves: Vec<u32>,
}

/// Twice the variable, plus 1 if its coefficient is -1, for each term. `None` if a coefficient is larger.
fn signed_rows(reduced: &Reduced) -> Result<Option<Lists<u32>>, Error> {
    let Matrix { rows, coefficients, .. } = &reduced.matrix;
    if coefficients.uniform() != Some(1) && coefficients.iter().any(|coefficient| coefficient.abs() != 1) {
        return Ok(None);
    }
    Ok(Some(rows.map(|entry, variable| 2 * variable + u32::from(coefficients.get(entry) < 0))?))
}

/// `None` if neither the matrix nor its transpose is a network matrix.
pub(crate) fn recognise(reduced: &Reduced, region: &Region, run: &Run) -> Result<Option<Graph>, Error> {
    let watch = &run.watch;
    let Some(rows) = signed_rows(reduced)? else { return Ok(None) };
    let (row_count, variable_count) = (rows.len(), reduced.variables.len());
    let mut degrees = filled(variable_count, 0u32)?;
    rows.entries().iter().for_each(|entry| degrees[*entry as usize / 2] += 1);

    // A matrix may be both. The reading whose tree is nearer to a star has the faster engines. If both are stars,
    // only the cut suits a max-flow engine whatever the gains.
    let long_columns = degrees.iter().filter(|&&degree| degree > 2).count();
    let shared = |row: &[u32]| row.iter().filter(|&entry| degrees[*entry as usize / 2] > 1).count();
    let is_implication = |row: usize| {
        matches!(rows[row], [a, b] if a % 2 != b % 2)
            && [Interval::between(-1, 0), Interval::between(0, 1)].contains(&reduced.limits.get(row))
    };
    let wants_cut =
        matches!(run.algorithm(), Algorithm::Dinic | Algorithm::PushRelabel | Algorithm::SearchTrees)
            && reduced
                .variables
                .iter()
                .all(|&variable| matches!(region.variables.get(variable as usize).width(), Some(1 | 2)));
    let is_differences = (long_columns > 0 || wants_cut) && rows.iter().all(|row| shared(row) <= 2)
        || (0..row_count).all(is_implication);
    let as_flows = || {
        let entries_of =
            |row: usize| rows[row].iter().map(move |entry| (*entry as usize / 2, 2 * row as u32 + entry % 2));
        let columns = Lists::gather(variable_count, || (0..row_count).flat_map(entries_of))?;
        let Some(mut ends) = realization::realize(row_count, &columns, watch)? else { return Ok(None) };
        number_in_preorder(&mut ends, row_count)?;
        ends.rotate_left(row_count);
        Ok(Some(Graph { law: Law::Conservation, node_count: row_count + 1, ends, leaves: Vec::new() }))
    };
    let as_tensions = || tensions(&rows, &degrees, watch);
    let readings: [&dyn Fn() -> Result<Option<Graph>, Error>; 2] =
        if is_differences { [&as_tensions, &as_flows] } else { [&as_flows, &as_tensions] };
    readings.into_iter().find_map(|reading| reading().transpose()).transpose()
}

/// Renumbers the nodes by a depth-first walk of the tree that the first arcs are. A short path in the tree then joins
/// nodes that are near in memory, in whatever order the rows came.
fn number_in_preorder(ends: &mut [[u32; 2]], tree_size: usize) -> Result<(), Error> {
    let tree = &ends[..tree_size];
    if tree.iter().all(|arc| arc.contains(&0)) {
        return Ok(());
    }
    let both_ways = || tree.iter().flat_map(|&[tail, head]| [(tail as usize, head), (head as usize, tail)]);
    let neighbours = Lists::gather(tree_size + 1, both_ways)?;
    let mut numbers = filled(tree_size + 1, NONE)?;
    let (mut stack, mut next) = (vec![0], 0);
    while let Some(node) = stack.pop() {
        (numbers[node], next) = (next, next + 1);
        for &child in neighbours[node].iter().rev().filter(|&&other| numbers[other as usize] == NONE) {
            push(&mut stack, child as usize)?;
        }
    }
    ends.iter_mut().flatten().for_each(|node| *node = numbers[*node as usize]);
    Ok(())
}

/// A variable that only one row has can always be hung on to that row's end, so the test does without them.
fn tensions(rows: &Lists<u32>, degrees: &[u32], watch: &Watch) -> Result<Option<Graph>, Error> {
    let is_leaf = |entry: &&u32| degrees[**entry as usize / 2] == 1;
    let inner = collected((0..degrees.len()).filter(|&variable| degrees[variable] != 1))?;
    let mut stripped = Lists::default();
    if inner.len() < degrees.len() {
        let mut places = filled(degrees.len(), 0)?;
        (0..).zip(&inner).for_each(|(place, &variable)| places[variable] = place);
        for row in rows.iter() {
            stripped.push(
                row.iter()
                    .filter(|entry| !is_leaf(entry))
                    .map(|entry| 2 * places[*entry as usize / 2] + entry % 2),
            )?;
        }
    }
    let core = if inner.len() < degrees.len() { &stripped } else { rows };
    let Some(found) = realization::realize(inner.len(), core, watch)? else { return Ok(None) };
    let ends = filled(degrees.len() + rows.len(), [0; 2])?;
    let mut graph = Graph { law: Law::Potentials, node_count: inner.len() + 1, ends, leaves: Vec::new() };
    inner.iter().zip(&found).for_each(|(&variable, &ends)| graph.ends[variable] = ends);
    // A row's sum is the tension along the tree from the head that was found back to the tail.
    for (row, &[mut head, tail]) in found[inner.len()..].iter().enumerate() {
        for entry in rows[row].iter().filter(is_leaf) {
            let leaf = graph.node_count as u32;
            graph.ends[*entry as usize / 2] =
                if entry.is_multiple_of(2) { [head, leaf] } else { [leaf, head] };
            push(&mut graph.leaves, entry / 2)?;
            (head, graph.node_count) = (leaf, graph.node_count + 1);
        }
        graph.ends[degrees.len() + row] = [tail, head];
    }
    Ok(Some(graph))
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
        let mut all = variables.chain(rows);
        let mut unit = region.denominator;
        if unit > 1 {
            unit = all.clone().flat_map(|Interval { lower, upper }| [lower, upper]).flatten().fold(unit, gcd);
            unit =
                reduced.variables.iter().filter_map(|&own| Some(values?.get(own as usize))).fold(unit, gcd);
        }
        let mut bounds = Intervals::default();
        all.try_for_each(|interval| bounds.push(if unit == 1 { interval } else { interval.over(unit) }))?;
        Ok((bounds, unit))
    }

    /// The model's earlier values and prices on the arcs. Values are in so many `unit`s, and either list may end early.
    pub(crate) fn last(
        &self,
        reduced: &Reduced,
        (bounds, unit): (&Intervals, i128),
        values: &Numbers,
        prices: Option<&Numbers>,
    ) -> Result<Option<Last>, Error> {
        if self.law == Law::Potentials {
            return Ok(None);
        }
        let value = |variable: u32| match variable as usize {
            variable if variable >= values.len() => 0,
            variable if unit == 1 => values.get(variable),
            variable => values.get(variable) / unit,
        };
        let own = reduced
            .variables
            .iter()
            .enumerate()
            .map(|(arc, &variable)| bounds.get(arc).clamp(value(variable)));
        let mut values = Numbers::try_from_iter(own)?;
        for row in 0..reduced.row_count() {
            let terms = reduced
                .matrix
                .terms(row)
                .map(|(arc, sign)| if sign > 0 { values.get(arc) } else { -values.get(arc) });
            values.push(bounds.get(values.len()).clamp(terms.fold(0, i128::saturating_add)))?;
        }
        let own = |prices| {
            Numbers::try_from_iter((0..reduced.row_count()).map(|row| reduced.price_from(row, prices)))
        };
        Ok(Some(Last { values, prices: prices.map(own).transpose()? }))
    }

    /// Maximises the gains, which are those of the first arcs. Flows go on from `last`.
    pub(crate) fn solve(
        &self,
        bounds: &Intervals,
        gains: &Column,
        last: Option<Last>,
        run: &mut Run,
    ) -> Result<Verdict, Error> {
        match self.law {
            Law::Conservation => circulation::solve(self, bounds, gains, last, run),
            Law::Potentials => tension::solve(self, bounds, gains, run),
        }
    }
}
