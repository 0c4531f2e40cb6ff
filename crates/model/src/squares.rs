//! Squares in a goal, as linear pieces.
//!
//! The sum in a square moves in whole steps. The chord of the square over one step, if extended, is nowhere above it
//! at a whole step. So the greatest of some chords is a convex cost that is never too high, and is exact at their ends.
//! An optimum under that cost which lies at such ends is a true optimum. Each piece of the cost is a variable of one row,
//! which is a parallel arc in a flow.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base::{Number, Numbers, Watch};

use crate::interval::{Interval, gcd, plus, times};
use crate::model::Square;
use crate::presolve::{Eagerness, Tightener};
use crate::region::Region;
use crate::{Domain, Error, Model, Proof, Variable};

/// So many steps on each side of a centre get a chord each. Beyond them the gaps double.
const DENSE: i128 = 8;

/// A square as `weight * (offset + stride * step)²`.
struct Parabola {
    goal: usize,
    /// The variables that can move, whose sum is `step`.
    terms: Vec<(Variable, Number)>,
    weight: i128,
    offset: i128,
    stride: i128,
    steps: Interval,
    is_open_ended: bool,
}

impl Parabola {
    fn cost(&self, step: i128) -> Result<i128, Error> {
        let sum = plus(self.offset, times(self.stride, step)?)?;
        times(self.weight, times(sum, sum)?)
    }

    /// That of the chord from this step to the next.
    fn slope(&self, step: i128) -> Result<i128, Error> {
        Ok(self.cost(step + 1)? - self.cost(step)?)
    }

    fn has_chord(&self, step: i128) -> bool {
        self.steps.contains(step) && self.steps.contains(step + 1)
    }

    fn step(&self, number: impl Fn(usize) -> i128) -> Result<i128, Error> {
        let mut terms = self.terms.iter();
        terms.try_fold(0, |sum, &(variable, factor)| {
            plus(sum, times(factor.units(), number(variable.index()))?)
        })
    }

    /// Whether the cost is exact for two steps each way. The optima of a flow under the pieces are then just the true ones.
    fn is_exact_at(&self, chords: &[i128], step: i128) -> bool {
        (step - 2..step + 2).all(|near| !self.has_chord(near) || chords.binary_search(&near).is_ok())
    }

    fn refine(&self, chords: &mut Vec<i128>, centre: i128, reach: i128) {
        let doubling = std::iter::successors(Some(2 * DENSE), |gap| gap.checked_mul(2));
        let gaps = (0..=DENSE).chain(doubling.take_while(|&gap| gap <= reach));
        chords.extend(
            gaps.flat_map(|gap| [centre - gap - 1, centre + gap]).filter(|&step| self.has_chord(step)),
        );
        chords.sort_unstable();
        chords.dedup();
    }

    /// The length and the slope of each piece, from the least step up. The first chord starts at the second piece.
    fn pieces(&self, chords: &[i128]) -> Result<Vec<(Option<i128>, i128)>, Error> {
        let (first, last) = (chords[0], chords[chords.len() - 1]);
        let steps = if self.is_open_ended { Interval::ALL } else { self.steps };
        let mut pieces = vec![(steps.lower.map(|least| first - least), self.slope(first)?)];
        let mut reached = first;
        for pair in chords.windows(2) {
            // Two chords cross halfway. If that is within a step, the step has the slope between theirs.
            let crossing = (pair[0] + pair[1] + 1).div_euclid(2);
            pieces.push((Some(crossing - reached), self.slope(pair[0])?));
            reached = crossing;
            if (pair[1] - pair[0]) % 2 == 0 {
                pieces.push((Some(1), self.slope(crossing)?));
                reached += 1;
            }
        }
        pieces.push((steps.upper.map(|most| most - reached), self.slope(last)?));
        Ok(pieces)
    }
}

/// The squares of a model's goals, in order.
pub(crate) struct Squares {
    parabolas: Vec<Parabola>,
    /// For each, the steps at which a chord starts, in order.
    pub(crate) chords: Vec<Vec<i128>>,
}

impl Squares {
    /// With `is_open_ended`, the first and the last piece have no limit. A price then is always a slope of its square,
    /// and 0 in any other goal.
    pub(crate) fn of(model: &Model, is_open_ended: bool) -> Result<Squares, Error> {
        let mut squares = Squares { parabolas: Vec::new(), chords: Vec::new() };
        if model.goals.iter().all(|goal| goal.squares.is_empty()) {
            return Ok(squares);
        }
        let region = bounded(model, is_open_ended)?;
        for (position, goal) in model.goals.iter().enumerate() {
            for row in 0..goal.squares.len() {
                let parabola = Parabola { is_open_ended, ..parabola(model, &region, position, row)? };
                let centre = parabola.steps.clamp(-parabola.offset / parabola.stride);
                let ends = [parabola.steps.lower, parabola.steps.upper];
                let reach = ends.map(|end| end.map_or(1 << 12, |end| (end - centre).abs()));
                let mut chords = Vec::new();
                parabola.refine(&mut chords, centre, reach[0].max(reach[1]).min(1 << 24));
                squares.chords.push(chords);
                squares.parabolas.push(parabola);
            }
        }
        Ok(squares)
    }

    /// Adds chords around the values of an earlier solve, which are over this denominator, and around their mean.
    pub(crate) fn refine_around(&mut self, values: &Numbers, denominator: i128) -> Result<(), Error> {
        let step = |parabola: &Parabola| parabola.step(|variable| values.get(variable) / denominator);
        let steps = self.parabolas.iter().map(step).collect::<Result<Vec<_>, _>>()?;
        let mean = steps.iter().try_fold(0, |total, &step| plus(total, step))? / steps.len().max(1) as i128;
        for ((parabola, chords), step) in self.parabolas.iter().zip(&mut self.chords).zip(steps) {
            parabola.refine(chords, step, 2 * step.abs());
            parabola.refine(chords, mean, 0);
        }
        Ok(())
    }

    /// Takes the chords of a certificate. Returns false if they are none of this model's.
    pub(crate) fn adopt(&mut self, chords: &[Vec<i128>]) -> bool {
        let fit = |(parabola, chords): (&Parabola, &Vec<i128>)| {
            chords.is_sorted_by(|a, b| a < b)
                && chords.iter().all(|&step| step.unsigned_abs() < 1 << 120 && parabola.has_chord(step))
                && chords.is_empty() == parabola.terms.is_empty()
        };
        self.chords = chords.to_vec();
        chords.len() == self.parabolas.len() && self.parabolas.iter().zip(chords).all(fit)
    }

    /// The model with pieces in place of the squares, and a row for each square. The pieces are its last variables.
    pub(crate) fn linear<'m>(&self, model: &'m Model) -> Result<Cow<'m, Model>, Error> {
        if self.parabolas.is_empty() {
            return Ok(Cow::Borrowed(model));
        }
        let mut linear = model.clone();
        linear.show(model.shown_count());
        linear.goals.iter_mut().for_each(|goal| goal.squares.clear());
        for (parabola, chords) in self.parabolas.iter().zip(&self.chords) {
            let start = chords.first().copied().unwrap_or(0);
            let goal = &mut linear.goals[parabola.goal];
            goal.constant = plus(goal.constant, -parabola.cost(start)?)?;
            if chords.is_empty() {
                continue;
            }
            let mut terms = parabola.terms.clone();
            for (position, (length, slope)) in parabola.pieces(chords)?.into_iter().enumerate() {
                let sign = if position == 0 { -1 } else { 1 };
                let piece =
                    linear.add_variable(Domain::Integer, Some(Number::ZERO), length.map(Number::from))?;
                linear.goals[parabola.goal].set_gain(piece.index(), -sign * slope)?;
                terms.push((piece, (-sign).into()));
            }
            linear.add_row(&terms, Some(start.into()), Some(start.into()))?;
        }
        Ok(Cow::Owned(linear))
    }

    /// Appends the pieces to the model's own values, which are over this denominator.
    pub(crate) fn extend(&self, values: &mut Numbers, denominator: i128) -> Result<(), Error> {
        for (parabola, chords) in
            self.parabolas.iter().zip(&self.chords).filter(|square| !square.1.is_empty())
        {
            let mut left = parabola.step(|variable| values.get(variable) / denominator)? - chords[0];
            values.push(times((-left).max(0), denominator)?)?;
            for (length, _) in parabola.pieces(chords)?.into_iter().skip(1) {
                let taken = left.clamp(0, length.unwrap_or(i128::MAX));
                values.push(times(taken, denominator)?)?;
                left -= taken;
            }
        }
        Ok(())
    }

    /// Whether the costs of a goal are exact around these values.
    pub(crate) fn are_exact(&self, values: &Numbers, denominator: i128, goal: usize) -> Result<bool, Error> {
        for (parabola, chords) in self.parabolas.iter().zip(&self.chords).filter(|own| own.0.goal == goal) {
            if !parabola.is_exact_at(chords, parabola.step(|variable| values.get(variable) / denominator)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds chords around the values where a cost is not exact, in the goals that have these proofs of an optimum.
    /// Returns whether all were. The rows of the squares start at `first_row`.
    ///
    /// Like squares whose rows have one price can trade among themselves, so their sums are likely to end near their
    /// mean. They get chords there too, which saves most rounds.
    pub(crate) fn refine(
        &mut self,
        values: &Numbers,
        denominator: i128,
        proofs: &[Proof],
        first_row: usize,
    ) -> Result<bool, Error> {
        let mut classes = BTreeMap::<_, Vec<(usize, i128)>>::new();
        let moving = self.parabolas.iter().enumerate().filter(|(_, own)| !own.terms.is_empty());
        for (row, (square, own)) in (first_row..).zip(moving).filter(|(_, own)| own.1.goal < proofs.len()) {
            let price = match &proofs[own.goal] {
                Proof::Prices(dual) if row < dual.prices.len() => dual.prices.get(row),
                _ => 0,
            };
            let step = own.step(|variable| values.get(variable) / denominator)?;
            classes.entry((own.goal, own.weight, own.stride, price)).or_default().push((square, step));
        }
        let mut was_exact = true;
        for class in classes.values() {
            let is_exact = |&(square, step): &(usize, i128)| {
                self.parabolas[square].is_exact_at(&self.chords[square], step)
            };
            if class.iter().all(is_exact) {
                continue;
            }
            was_exact = false;
            let shift = |square: usize| self.parabolas[square].offset / self.parabolas[square].stride;
            let total =
                class.iter().try_fold(0, |total, &(square, step)| plus(total, step + shift(square)))?;
            for &(square, step) in class {
                let (parabola, chords) = (&self.parabolas[square], &mut self.chords[square]);
                let mean = parabola.steps.clamp(total / class.len() as i128 - shift(square));
                if !parabola.is_exact_at(chords, step) {
                    parabola.refine(chords, step, 2 * step.abs());
                }
                parabola.refine(chords, mean, 0);
            }
        }
        Ok(was_exact)
    }

    /// Steepens the costs that a ray runs up, in the first so many goals. Returns whether there are none.
    pub(crate) fn steepen(&mut self, ray: &Numbers, goal_count: usize) -> Result<bool, Error> {
        let mut is_level = true;
        for (parabola, chords) in self.parabolas.iter().zip(&mut self.chords) {
            let sign = parabola.step(|variable| ray.get(variable))?.signum();
            if sign != 0 && parabola.goal < goal_count {
                is_level = false;
                let farthest = chords.iter().fold(DENSE, |farthest, step| farthest.max(step.abs()));
                parabola.refine(chords, times(farthest, 16 * sign)?, 0);
            }
        }
        Ok(is_level)
    }

    /// Gives every step that the region allows a chord, if they are few enough. Returns whether any was missing.
    pub(crate) fn complete(&mut self, region: &Region) -> Result<bool, Error> {
        let mut was_partial = false;
        for (position, (parabola, chords)) in self.parabolas.iter().zip(&mut self.chords).enumerate() {
            let mut range = Interval::point(0);
            for &(variable, factor) in &parabola.terms {
                range = range.sum(
                    region.variables.get(variable.index()).over(region.denominator).times(factor.units())?,
                )?;
            }
            let few = range.lower.zip(range.upper).filter(|(least, most)| most - least <= 100_000);
            let (least, most) = few.ok_or_else(|| too_wide(position))?;
            let before = chords.len();
            chords.extend(least..most);
            parabola.refine(chords, least, 0);
            was_partial |= chords.len() > before;
        }
        Ok(was_partial)
    }
}

fn too_wide(square: usize) -> Error {
    Error::invalid(
        format!(
            "square {} can take more than 100,000 values, so a search cannot list the optima",
            square + 1
        ),
        "give its variables tighter bounds",
    )
}

/// The model's bounds, with those that rows supply where some are missing, so that the pieces have ends.
fn bounded(model: &Model, is_open_ended: bool) -> Result<Region, Error> {
    let stated = Region::new(model, model.least_denominator()?, &Watch::default())?;
    let mut region = stated.clone();
    let is_lacking =
        (0..model.variable_count()).any(|variable| stated.variables.get(variable).width().is_none());
    let is_bounded = is_lacking
        && !is_open_ended
        && Tightener::default().run(model, &mut region, Eagerness::Bounding, &Watch::default())?;
    Ok(if is_bounded { region } else { stated })
}

fn parabola(model: &Model, region: &Region, position: usize, row: usize) -> Result<Parabola, Error> {
    let goal = &model.goals[position];
    let Square { weight, shift: mut offset } = goal.squares[row];
    let mut moving = Vec::new();
    for (variable, coefficient) in goal.squared.terms(row) {
        if model.is_real(variable) {
            return Err(Error::at(
                variable,
                "this variable is real, and a goal squares it",
                "make it an integer",
            ));
        }
        let bounds = region.variables.get(variable).over(region.denominator);
        match bounds.fixed().or(bounds.lower.filter(|_| bounds.is_empty())) {
            Some(value) => offset = plus(offset, times(coefficient, value)?)?,
            None => moving.push((variable, coefficient, bounds)),
        }
    }
    let stride = moving.iter().fold(0, |stride, term| gcd(stride, term.1)).max(1);
    let mut parabola = Parabola {
        goal: position,
        terms: Vec::new(),
        weight,
        offset,
        stride,
        steps: Interval::point(0),
        is_open_ended: false,
    };
    for (variable, coefficient, bounds) in moving {
        parabola.terms.push((Variable::from_index(variable), (coefficient / stride).into()));
        parabola.steps = parabola.steps.sum(bounds.times(coefficient / stride)?)?;
    }
    Ok(parabola)
}
