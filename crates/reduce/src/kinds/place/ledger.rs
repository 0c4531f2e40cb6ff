//! The check of `place`: prices on segments and amounts on links, goal by goal.
//!
//! A chosen cell pays the prices of its segments and the amounts of its links, and keeps the rest as its margin. No
//! answer gains more than the margins, the prices and the amounts can come to within their bounds (weak duality). An
//! answer that gains as much has each of them at its best bound, and so has every other optimum. Those bounds then
//! hold for the next goal.

use base::parallel_map;
use grid_model::{Board, Cell, Numbers, Role};
use hashbrown::{HashMap, HashSet};

use super::check_quotas::{Held, loads, runs_of};
use crate::kinds::checking::{
    add_at, add_best_case, add_times, is_move, known_families, open_index, proved, too_large,
    wrong_certificate,
};
use crate::kinds::runs::Runs;
use crate::{Certificate, Lines, Link, Links, Problem, Refusal, Segment};
use base::memory::{collected, filled};

/// The least and the greatest that an amount or a load may be.
type Range = (i128, Option<i128>);

/// The cells whose margins are one job for a thread.
const SHARE: usize = 1 << 16;

/// What a unit on a cell gains: `unit`, and its weight times `sign`.
#[derive(Clone, Copy, Default)]
pub(super) struct Gain {
    pub(super) unit: i128,
    pub(super) sign: i8,
}

impl Gain {
    #[inline]
    fn of(self, weight: i128) -> i128 {
        match self.sign {
            0 => self.unit,
            1.. => self.unit + weight,
            _ => self.unit - weight,
        }
    }
}

/// One family. Its numbers are by key, or for windows by the index of the first cell.
struct Book<'a> {
    lines: &'a Lines,
    runs: Runs,
    /// What the answer puts on each segment, and what any answer must.
    loads: Numbers,
    required: Numbers,
    /// The ranges that earlier goals have narrowed.
    narrowed: HashMap<usize, Range>,
}

impl Book<'_> {
    /// Adds to each cell the prices of the windows that hold it, as a running sum along each segment.
    fn charge_windows(&self, board: &Board, prices: &Numbers, charges: &mut Numbers) -> Result<(), Refusal> {
        let Some((length, step)) = self.lines.window.zip(self.lines.family.step()) else { return Ok(()) };
        for key in self.runs.keys() {
            let first =
                self.runs.onward(board, board.cell(key), step.reversed()).last().unwrap_or(board.cell(key));
            let line = collected(self.runs.onward(board, first, step).map(|cell| board.index(cell)))?;
            let is_ring = board.step(board.cell(line[line.len() - 1]), step) == Some(first);
            let (count, length) = (line.len(), line.len().min(length as usize));
            let mut sum = 0;
            // On a ring the last windows reach round to the first cells.
            for position in 0..if is_ring { count + length - 1 } else { count } {
                if position < count {
                    add_times(&mut sum, prices.get(line[position]), 1)?;
                }
                if position >= length {
                    add_times(&mut sum, prices.get(line[position - length]), -1)?;
                }
                add_at(charges, line[position % count], sum)?;
            }
        }
        Ok(())
    }
}

pub(super) struct Ledger<'a> {
    problem: &'a Problem,
    held: Option<&'a Held<'a>>,
    books: Vec<Book<'a>>,
    /// By index: whether every optimum so far has the answer's amount there. A cell a move from one that must be
    /// chosen is so from the start.
    is_pinned: Vec<bool>,
    /// The links of which every optimum so far chooses just one cell.
    tight: HashSet<[Cell; 2]>,
    threads: usize,
}

/// A certificate, laid out on the board.
struct Charges<'c> {
    /// For each family, by key; empty if it has no price.
    prices: Vec<Numbers>,
    /// The families of whole segments that have prices. Each has a spare last price, for the cells on no segment.
    priced: Vec<(usize, Vec<i128>)>,
    /// What each cell pays for windows and links; empty if there are none.
    others: Numbers,
    links: Option<&'c Links>,
}

impl<'a> Ledger<'a> {
    /// Without an answer, it can only refute.
    pub(super) fn new(
        problem: &'a Problem,
        held: Option<&'a Held<'a>>,
        threads: usize,
    ) -> Result<Ledger<'a>, Refusal> {
        let board = &problem.board;
        let required = match problem.rules.demand.is_empty() {
            true => collected(problem.cells_with(Role::Fixed))?,
            false => collected(board.cells().filter(|&cell| problem.demand(cell) > 0))?,
        };
        let open_book = |_, lines: &'a Lines| {
            let runs = runs_of(board, lines)?;
            let amount = |cell| held.map_or(0, |held| held.amounts.get(board.index(cell)));
            Ok::<_, Refusal>(Book {
                lines,
                loads: loads(problem, lines, &runs, held.map_or(&[], |held| &held.cells), amount)?,
                required: loads(problem, lines, &runs, &required, |cell| problem.demand(cell).into())?,
                runs,
                narrowed: Default::default(),
            })
        };
        let books = parallel_map(problem.rules.lines.iter().collect(), threads, open_book);
        let books = books.into_iter().collect::<Result<_, _>>()?;
        let mut is_pinned = filled(board.len(), false)?;
        for &cell in &required {
            for other in problem.rules.moves.iter().filter_map(|&step| board.step(cell, step)) {
                is_pinned[board.index(other)] |= problem.demand(other) == 0;
            }
        }
        Ok(Ledger { problem, held, books, is_pinned, tight: HashSet::new(), threads })
    }

    #[inline]
    fn amount(&self, index: usize) -> i128 {
        self.held.map_or(0, |held| held.amounts.get(index))
    }

    #[inline]
    fn range(&self, index: usize) -> Range {
        if self.is_pinned[index] {
            return (self.amount(index), Some(self.amount(index)));
        }
        (self.problem.demand_at(index).into(), self.problem.capacity_at(index).map(i128::from))
    }

    fn load_ranges(&self, family: usize) -> impl Fn(usize) -> Range + '_ {
        let book = &self.books[family];
        let min = book.lines.picker(&book.lines.min, &self.problem.board);
        let max = book.lines.picker(&book.lines.max, &self.problem.board);
        move |key| {
            let first = book.runs.first(key);
            let stated = || (book.required.get(key).max(min(first).into()), max(first).map(i128::from));
            book.narrowed.get(&key).copied().unwrap_or_else(stated)
        }
    }

    fn charges<'c>(&self, certificate: &'c Certificate) -> Result<Charges<'c>, Refusal> {
        let (problem, board) = (self.problem, &self.problem.board);
        let (prices, links): (&[(Segment, i128)], _) = match certificate {
            Certificate::Prices { prices, .. } => (prices, None),
            Certificate::Rivals { links, .. } => (&[], Some(links)),
            _ => return Err(wrong_certificate()),
        };
        known_families(problem, prices.iter().map(|(segment, _)| *segment))?;
        let has_others = links.is_some() || problem.rules.lines.iter().any(|lines| lines.window.is_some());
        let others = Numbers::zeros(if has_others { board.len() } else { 0 })?;
        let mut charges =
            Charges { prices: vec![Numbers::default(); self.books.len()], priced: Vec::new(), others, links };
        for &(segment, price) in prices {
            let book = &self.books[segment.family as usize];
            let mut key = book.runs.key_of(problem, segment)?;
            if book.lines.window.is_some() {
                key = board.index(segment.start);
            }
            let own = &mut charges.prices[segment.family as usize];
            if own.is_empty() {
                *own = Numbers::zeros(book.runs.key_bound())?;
            }
            add_at(own, key, price)?;
        }
        for Link { from, to, amount } in links.into_iter().flat_map(Links::iter) {
            let other = to.ok_or_else(wrong_certificate)?;
            for end in [from, other] {
                add_at(&mut charges.others, open_index(problem, end)?, amount)?;
            }
            let may_share =
                is_move(problem, from, to) && (amount >= 0 || self.tight.contains(&[from, other]));
            proved!(
                may_share,
                "{} and {} cannot share that amount",
                problem.place_of(from),
                problem.place_of(other)
            );
        }
        for (family, (book, prices)) in self.books.iter().zip(&charges.prices).enumerate() {
            if !prices.is_empty() {
                book.charge_windows(board, prices, &mut charges.others)?;
            }
            if !prices.is_empty() && book.lines.window.is_none() {
                charges.priced.push((family, collected(prices.iter().chain([0]))?));
            }
        }
        Ok(charges)
    }

    /// Visits the margins of some cells, a stretch at a time, each with its first index.
    fn for_each_stretch(
        &self,
        charges: &Charges,
        gain: Gain,
        indices: std::ops::Range<usize>,
        mut visit: impl FnMut(usize, &[i128]) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        const CHUNK: usize = 512;
        let board = &self.problem.board;
        // Each pass over a chunk does one simple thing, which is several times as fast as all at each cell.
        let mut buffer = [0i128; CHUNK];
        for first in indices.clone().step_by(CHUNK) {
            let margins = &mut buffer[..CHUNK.min(indices.end - first)];
            let mut overflows = false;
            match board.weight_list() {
                _ if gain.sign == 0 => margins.fill(gain.unit),
                Some(weights) if let Some(weights) = weights.as_slice() => margins
                    .iter_mut()
                    .zip(&weights[first..])
                    .for_each(|(margin, &own)| *margin = gain.of(own.into())),
                _ => (first..)
                    .zip(margins.iter_mut())
                    .for_each(|(index, margin)| *margin = gain.of(board.weight_at(index))),
            }
            let mut charge = |margin: &mut i128, amount: i128| {
                let (rest, overflow) = margin.overflowing_sub(amount);
                *margin = rest;
                overflows |= overflow;
            };
            for (family, prices) in &charges.priced {
                let price = |key: u32| prices[(key as usize).min(prices.len() - 1)];
                self.books[*family].runs.zip(first, margins, |margin, key| charge(margin, price(key)));
            }
            if !charges.others.is_empty() {
                for (index, margin) in (first..).zip(margins.iter_mut()) {
                    charge(margin, charges.others.get(index));
                }
            }
            if overflows {
                return Err(too_large());
            }
            visit(first, margins)?;
        }
        Ok(())
    }

    /// Whether a margin can add to a bound. One that loses counts only on a cell that must hold something, and there
    /// the answer does.
    #[inline(always)]
    fn counts(&self, index: usize, margin: i128) -> bool {
        margin > 0 || self.held.is_none_or(|held| held.amounts.get(index) > 0)
    }

    /// Returns how much more than the answer any other could gain, by this certificate. If `squares`, each even
    /// segment also loses the square of its load. If `narrows`, only the optima are left for the next goal.
    pub(super) fn gap(
        &mut self,
        certificate: &Certificate,
        gain: Gain,
        squares: bool,
        narrows: bool,
    ) -> Result<i128, Refusal> {
        let board = &self.problem.board;
        let charges = self.charges(certificate)?;
        let mut is_pinned = self.is_pinned.clone();
        let gaps = parallel_map(is_pinned.chunks_mut(SHARE).collect(), self.threads, |number, is_pinned| {
            let first = number * SHARE;
            let mut gap = 0;
            self.for_each_stretch(&charges, gain, first..first + is_pinned.len(), |start, margins| {
                if narrows {
                    let pins = is_pinned[start - first..].iter_mut();
                    pins.zip(margins).for_each(|(is_pinned, &margin)| *is_pinned |= margin != 0);
                }
                for (index, &margin) in
                    (start..).zip(margins).filter(|&(index, &own)| self.counts(index, own))
                {
                    let (amount, (least, most)) = (self.amount(index), self.range(index));
                    add_best_case(&mut gap, margin, least - amount, most.map(|most| most - amount))?;
                }
                Ok(())
            })?;
            Ok::<_, Refusal>(gap)
        });
        let mut gap = 0;
        for share in gaps {
            add_times(&mut gap, share?, 1)?;
        }
        for link in charges.links.into_iter().flat_map(Links::iter) {
            let ends = [link.from, link.to.unwrap_or(link.from)];
            add_times(
                &mut gap,
                link.amount,
                1 - ends.iter().map(|&end| self.amount(board.index(end))).sum::<i128>(),
            )?;
        }
        let mut narrowed = Vec::new();
        for (family, prices) in charges.prices.iter().enumerate() {
            let book = &self.books[family];
            let range_of = self.load_ranges(family);
            if squares && book.lines.even {
                for key in book.runs.keys() {
                    let price = if prices.is_empty() { 0 } else { prices.get(key) };
                    narrowed.push((
                        family,
                        key,
                        even_range(price, book.loads.get(key), range_of(key), &mut gap)?,
                    ));
                }
                continue;
            }
            for (key, price) in prices.nonzero() {
                let load = book.loads.get(key);
                let (least, most) = range_of(key);
                add_best_case(&mut gap, price, least - load, most.map(|most| most - load))?;
                if narrows {
                    narrowed.push((family, key, (load, Some(load))));
                }
            }
        }

        if narrows {
            self.is_pinned = is_pinned;
            for (family, key, range) in narrowed {
                self.books[family].narrowed.insert(key, range);
            }
            for link in charges.links.into_iter().flat_map(Links::iter).filter(|link| link.amount != 0) {
                let other = link.to.unwrap_or(link.from);
                self.tight.extend([[link.from, other], [other, link.from]]);
            }
        }
        Ok(gap)
    }

    /// Farkas' lemma: with all gains zero, a negative bound shows that nothing is legal without the cells whose
    /// weights are banned.
    pub(super) fn bound_without(
        &self,
        certificate: &Certificate,
        banned: impl Fn(i128) -> bool + Sync,
    ) -> Result<i128, Refusal> {
        let charges = self.charges(certificate)?;
        let board = &self.problem.board;
        let shares = parallel_map((0..board.len()).step_by(SHARE).collect(), self.threads, |_, first| {
            let mut bound = 0;
            self.for_each_stretch(
                &charges,
                Gain::default(),
                first..board.len().min(first + SHARE),
                |start, margins| {
                    for (index, &margin) in (start..).zip(margins) {
                        if !banned(board.weight_at(index)) && self.counts(index, margin) {
                            let (least, most) = self.range(index);
                            add_best_case(&mut bound, margin, least, most)?;
                        }
                    }
                    Ok(())
                },
            )?;
            Ok::<_, Refusal>(bound)
        });
        let mut bound = 0;
        for share in shares {
            add_times(&mut bound, share?, 1)?;
        }
        for link in charges.links.into_iter().flat_map(Links::iter) {
            add_times(&mut bound, link.amount, 1)?;
        }
        for (family, prices) in charges.prices.iter().enumerate() {
            let range_of = self.load_ranges(family);
            for (key, price) in prices.nonzero() {
                let (least, most) = range_of(key);
                add_best_case(&mut bound, price, least, most)?;
            }
        }
        Ok(bound)
    }

    /// Whether every optimum so far chooses a cell.
    pub(super) fn must_hold(&self, cell: Cell) -> bool {
        self.range(self.problem.board.index(cell)).0 > 0
    }

    /// Leaves the cells whose weights are banned, which the answer does not hold, out of the next goals.
    pub(super) fn ban(&mut self, banned: impl Fn(i128) -> bool) {
        for (index, is_pinned) in self.is_pinned.iter_mut().enumerate() {
            *is_pinned |= banned(self.problem.board.weight_at(index));
        }
    }
}

/// Price × load − load² is concave, so the load is best if one step either way gains nothing. Returns the loads that
/// are as good.
fn even_range(price: i128, load: i128, (least, most): Range, gap: &mut i128) -> Result<Range, Refusal> {
    let rise = price.checked_sub(2 * load + 1).filter(|_| most.is_none_or(|most| load < most));
    let fall = (2 * load - 1).checked_sub(price).filter(|_| load > least);
    proved!(price.unsigned_abs() < 1 << 126, "a price is too large");
    for step in [rise, fall].into_iter().flatten() {
        add_times(gap, step.max(0), 1)?;
    }
    Ok((load - i128::from(fall == Some(0)), Some(load + i128::from(rise == Some(0)))))
}
