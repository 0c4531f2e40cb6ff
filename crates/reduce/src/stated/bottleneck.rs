//! The bottleneck assignment on a table (Garfinkel, 1971): matchings on the cells up to a threshold.

use base::Numbers;
use base::bits::places_where;
use base::memory::{collected, push};
use flow::{Algorithm, Bipartite, Matching};
use model::Form;
use model::plain::Run;

use super::{Objective, Outcome, Table};
use crate::Error;

/// The first threshold admits about this many cells for each line.
const FIRST_CELLS: usize = 16;

/// Each later one admits this many times as many.
const GROWTH: usize = 4;

/// The thresholds are taken from a sample of about this many cells for each line.
const SAMPLE: usize = 8;

impl Table {
    /// `None` for other objectives, or if some line of the shorter side must stay empty.
    pub(super) fn as_bottleneck(&self, run: &mut Run) -> Result<Option<Outcome>, Error> {
        let ([Objective::MOST, Objective::Bottleneck(sign)], Algorithm::Auto) =
            (&self.objectives[..], run.algorithm())
        else {
            return Ok(None);
        };
        let [rows, columns] = self.sizes;
        let (count, lines, size) = (self.weights.len(), rows + columns, rows.min(columns));
        let badness = |cell: usize| if *sign > 0 { self.weights.get(cell) } else { -self.weights.get(cell) };
        let mut lots = fastrand::Rng::with_seed(0);
        let drawn = (0..SAMPLE * lines).map(|_| lots.u32(..count as u32) as usize);
        let mut sample = collected(drawn.filter(|&cell| self.allowed.get(cell) > 0).map(badness))?;
        sample.sort_unstable();

        // The best `too_few` cells hold no full matching.
        let (mut cells, mut too_few, mut wanted) = (Vec::new(), 0, FIRST_CELLS);
        loop {
            let share = wanted as f64 * lines as f64 / count as f64;
            let threshold = sample.get((share * (SAMPLE * lines) as f64) as usize).copied();
            cells.clear();
            let admit =
                |cell: usize| if self.allowed.get(cell) > 0 { push(&mut cells, cell as u32) } else { Ok(()) };
            match self.weights.list().and_then(Numbers::as_slice).zip(threshold) {
                // Most tables are of this sort, and their cells are compared many at a time.
                Some((weights, most)) if *sign > 0 => {
                    places_where(weights, |&own| own <= most as i32).try_for_each(admit)?
                }
                Some((weights, most)) => {
                    places_where(weights, |&own| own >= -most as i32).try_for_each(admit)?
                }
                None => (0..count)
                    .filter(|&cell| threshold.is_none_or(|most| badness(cell) <= most))
                    .try_for_each(admit)?,
            }
            if self.largest_matching(&cells, run)?.len() == size {
                break;
            } else if threshold.is_none() {
                return Ok(None);
            }
            (too_few, wanted) = (cells.len(), wanted * GROWTH);
        }
        cells.sort_by_cached_key(|&cell| badness(cell as usize));
        // The best `enough` cells hold one. The bisection ends when all cells between the two counts are equally bad.
        let level = |place: usize| badness(cells[place] as usize);
        let mut enough = cells.len();
        while level(too_few) < level(enough - 1) {
            let middle = (too_few + enough) / 2;
            if self.largest_matching(&cells[..middle], run)?.len() == size {
                enough = middle;
            } else {
                too_few = middle;
            }
        }
        let best = self.largest_matching(&cells[..enough], run)?;

        // Hall: among the cells that are better than the worst one chosen, some lines of the shorter side have too few
        // lines across them.
        let better = &cells[..cells.partition_point(|&cell| badness(cell as usize) < level(too_few))];
        let is_short = |line: usize| (line < rows) == (rows <= columns);
        let most = Numbers::try_from_iter((0..lines).map(|line| is_short(line).into()))?;
        let mut farkas = Numbers::try_from_iter(most.iter().map(|price| -price))?;
        for line in self.largest_matching(better, run)?.cover() {
            farkas.set(line, farkas.get(line) + 1)?;
        }
        let mut amounts = Numbers::zeros(count)?;
        best.pairs().try_for_each(|pair| amounts.set(cells[pair.edge] as usize, 1))?;
        Ok(Some(Outcome::proved(amounts, vec![most, farkas])))
    }

    fn largest_matching(&self, cells: &[u32], run: &mut Run) -> Result<Matching, Error> {
        let [rows, columns] = self.sizes;
        let ends = |&cell: &u32| ((cell / columns as u32) as usize, (cell % columns as u32) as usize);
        let mut graph = Bipartite::from_edges(rows, columns, cells.iter().map(ends))?;
        let solve = |options| {
            graph.set_options(options);
            graph.max_matching()
        };
        Ok(run.engine(Form::Matching, (rows + columns, cells.len()), solve, Matching::engines)??)
    }
}
