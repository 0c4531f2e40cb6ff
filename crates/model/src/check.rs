//! The one check of values and of a certificate, in exact arithmetic. It knows no presolve, network or engine.
//!
//! It does share with the solver how a model is written out: its denominator, absolute values, chords and bottlenecks.

use base::memory::collected;
use base::{Number, Numbers};

use crate::absolute::Folded;
use crate::bottleneck::Bottleneck;
use crate::interval::{Interval, fitting, gcd, plus, power_of_ten, times};
use crate::model::{Ends, Goal, Matrix, NO_GOAL};
use crate::region::Region;
use crate::squares::Squares;
use crate::{Certificate, Dual, Error, Model, Proof, Row, Values, Variable};

/// Something that values break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    /// The variable is outside its bounds.
    Bounds(Variable),
    /// The variable is an integer, and its value is none.
    Fraction(Variable),
    /// The row has this sum, which is outside its limits.
    Row(Row, Number),
}

/// Why values or a certificate were not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The values are not legal.
    #[error("the values break the model: {0:?}")]
    Illegal(Breach),
    /// The certificate does not prove what it says.
    #[error("the certificate does not hold: {0}")]
    Unproved(&'static str),
    /// The check could not be made.
    #[error(transparent)]
    Failed(#[from] Error),
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::Unproved(otherwise)) }
}

fn sum(matrix: &Matrix, row: usize, numbers: &Numbers) -> Result<i128, Error> {
    matrix
        .terms(row)
        .try_fold(0, |sum, (variable, coefficient)| plus(sum, times(coefficient, numbers.get(variable))?))
}

fn is_within(number: Number, (lower, upper): Ends) -> bool {
    lower.is_none_or(|lower| lower <= number) && upper.is_none_or(|upper| number <= upper)
}

impl Model {
    fn require_all(&self, values: &Values) -> Result<(), Error> {
        if values.len() == self.variable_count() {
            return Ok(());
        }
        let cause = format!("there are {} values for {} variables", values.len(), self.variable_count());
        Err(Error::invalid(cause, "give one for each"))
    }

    /// All that the values break: first the variables, and then the rows.
    pub fn breaches(&self, values: &Values) -> Result<Vec<Breach>, Error> {
        self.require_all(values)?;
        let mut breaches = Vec::new();
        for variable in (0..self.variable_count()).map(Variable::from_index) {
            let value = values.get(variable);
            if !is_within(value, self.bounds(variable)) {
                breaches.push(Breach::Bounds(variable));
            } else if value.decimals() > 0 && !self.is_real(variable.index()) {
                breaches.push(Breach::Fraction(variable));
            }
        }
        for row in 0..self.row_count() {
            let decimals = values.decimals + self.matrix.decimals.get(row) as u32;
            let total = Number::new(sum(&self.matrix, row, &values.units)?, decimals);
            if !is_within(total, self.limits(Row::from_index(row))) {
                breaches.push(Breach::Row(Row::from_index(row), total));
            }
        }
        Ok(breaches)
    }

    /// What each goal comes to.
    pub fn evaluate(&self, values: &Values) -> Result<Vec<Number>, Error> {
        self.require_all(values)?;
        let value = |goal: &Goal| {
            let linear = goal.total(&values.units).ok()?;
            let mut total = Number::new(linear, values.decimals).checked_add(goal.constant.into())?;
            for (row, square) in goal.squares.iter().enumerate() {
                let sum = Number::new(sum(&goal.squared, row, &values.units).ok()?, values.decimals);
                let sum = sum.checked_add(square.shift.into())?;
                total = total.checked_sub(sum.checked_mul(sum)?.checked_mul(square.weight.into())?)?;
            }
            total.checked_mul(Number::new(goal.sense.sign(), goal.decimals))
        };
        self.goals.iter().map(|goal| value(goal).ok_or(Error::Overflow)).collect()
    }

    /// Checks that the values are legal, and each proof of the certificate up to the first search.
    ///
    /// Without values, the certificate must show that nothing is legal. One with no proofs claims nothing.
    pub fn check(&self, values: Option<&Values>, certificate: &Certificate) -> Result<(), Refusal> {
        if let Some(&breach) = values.map_or(Ok(Vec::new()), |values| self.breaches(values))?.first() {
            return Err(Refusal::Illegal(breach));
        }
        if matches!(certificate.proofs[..], [] | [Proof::Search, ..]) {
            return Ok(());
        }
        // Either form may have been solved, and a proof for one holds for both.
        if let Some(folded) = Folded::of(self)?
            && folded
                .model
                .check(values.map(|values| folded.fold(values)).transpose()?.as_ref(), certificate)
                .is_ok()
        {
            return Ok(());
        }
        require(
            certificate.proofs.len() <= self.goal_count().max(1),
            "it has more proofs than there are goals",
        )?;
        let mut squares = Squares::of(self, false)?;
        require(squares.adopt(&certificate.chords), "its chords do not fit the squares")?;
        let mut linear = squares.linear(self)?;
        let bottlenecks =
            if certificate.bottlenecks.is_empty() { Vec::new() } else { Bottleneck::all(&linear)? };
        require(
            bottlenecks.iter().map(|own| &own.goal).eq(&certificate.bottlenecks),
            "a goal is no bottleneck",
        )?;
        bottlenecks.iter().try_for_each(|own| own.add_loosest_rows(&mut linear))?;
        let denominator = fitting(Some(certificate.denominator))?;
        require(
            denominator > 0 && denominator % linear.least_denominator()? == 0,
            "its denominator is too coarse",
        )?;
        let mut judge =
            Judge { model: &linear, region: Region::new(&linear, denominator, &Default::default())? };
        let is_fine = bottlenecks.iter().all(|own| own.missing_factor(&linear, &judge.region) == 1);
        require(is_fine, "its denominator is too coarse")?;
        let lifted: Vec<_> =
            bottlenecks.iter().map(|own| own.lift(&mut judge.region)).collect::<Result<_, _>>()?;
        let bottleneck = |position| bottlenecks.iter().zip(&lifted).find(|(own, _)| own.goal == position);

        let Some(values) = values else {
            let Proof::Farkas(dual) = &certificate.proofs[0] else {
                return require(false, "it needs values");
            };
            if let Some((own, limits)) = bottleneck(0).filter(|_| !judge.region.variables.has_empty())
                && let Some(loosest) = judge.region.variables.get(own.variable).end(-own.sign)
            {
                own.settle(&mut judge.region, limits, loosest)?;
            }
            return judge.refute(dual);
        };
        let mut point = numerators(values, denominator)?;
        squares.extend(&mut point, denominator)?;
        if !certificate.chords.is_empty() {
            let under_chords = linear.evaluate(&Values::of_fractions(point.clone(), denominator)?)?;
            let proved = certificate.optimum_count();
            require(
                under_chords[..proved] == self.evaluate(values)?[..proved],
                "its chords miss the values",
            )?;
        }
        for (position, proof) in certificate.proofs.iter().enumerate() {
            let goal = linear.goals.get(position).unwrap_or(&NO_GOAL);
            match (proof, bottleneck(position)) {
                (Proof::Search, _) => break,
                (Proof::Prices(dual), None) => judge.confirm(goal, dual, &point)?,
                (Proof::Ray(ray), None) => {
                    require(
                        bottlenecks.iter().all(|own| own.goal < position),
                        "a bottleneck may stop the ray",
                    )?;
                    require(position + 1 == certificate.proofs.len(), "it goes on after a ray")?;
                    judge.follow(goal, ray)?;
                }
                (Proof::AtBound | Proof::Farkas(_), Some((own, limits))) => {
                    let value = point.get(own.variable);
                    let better = value + own.sign * own.step(&linear, &judge.region);
                    if let Proof::Farkas(dual) = proof {
                        let mut trial = Judge { model: &linear, region: judge.region.clone() };
                        own.settle(&mut trial.region, limits, better)?;
                        trial.refute(dual)?;
                    } else {
                        require(
                            !judge.region.variables.get(own.variable).contains(better),
                            "a bottleneck has room",
                        )?;
                    }
                    own.settle(&mut judge.region, limits, value)?;
                }
                _ => return require(false, "a proof is of the wrong sort for its goal"),
            }
        }
        Ok(())
    }
}

fn numerators(values: &Values, denominator: i128) -> Result<Numbers, Refusal> {
    let one = power_of_ten(values.decimals)?;
    let mut numerators = values.units.clone();
    for (variable, units) in values.units.nonzero().filter(|_| one != denominator) {
        let common = gcd(one, denominator);
        require(units % (one / common) == 0, "a value is finer than its denominator")?;
        numerators
            .set(variable, times(units / (one / common), denominator / common)?)
            .map_err(Error::from)?;
    }
    Ok(numerators)
}

/// Holds a region that has every optimum of the goals so far.
struct Judge<'m> {
    model: &'m Model,
    region: Region,
}

/// A row over its free variables, divided by their common factor.
struct Divided {
    factor: i128,
    fixed: i128,
    /// Rounded inward if all those variables are integers, and outward if not.
    limits: Interval,
}

/// A row, and the limit that its price is for.
type Priced = (usize, Divided, i128);

/// `sum / divisor`, for a sum that is a multiple of `step` after the division, or any real if there is no step.
fn quotient(sum: Interval, divisor: i128, step: Option<i128>) -> Result<Interval, Error> {
    if let Some(step) = step {
        return sum.over(times(divisor, step)?).times(step);
    }
    let slack = divisor.abs() - 1;
    Ok(Interval { lower: sum.lower.map(|end| end - slack), upper: sum.upper.map(|end| end + slack) }
        .over(divisor))
}

impl Judge<'_> {
    fn step(&self, is_real: bool) -> Option<i128> {
        (!is_real).then_some(self.region.denominator)
    }

    fn divided(&self, row: usize) -> Result<Divided, Refusal> {
        require(row < self.model.row_count(), "it names a row that there is not")?;
        let (mut factor, mut fixed, mut has_real) = (0, 0, false);
        for (variable, coefficient) in self.model.matrix.terms(row) {
            match self.region.variables.get(variable).fixed() {
                Some(value) => fixed = plus(fixed, times(coefficient, value)?)?,
                None => {
                    (factor, has_real) = (gcd(factor, coefficient), has_real || self.model.is_real(variable))
                }
            }
        }
        let factor = factor.max(1);
        Ok(Divided {
            factor,
            fixed,
            limits: quotient(self.region.rows.get(row).plus(-fixed)?, factor, self.step(has_real))?,
        })
    }

    /// Bounds each variable of a row by what the others can add up to. Returns false if the row cannot be met.
    fn tighten(&mut self, row: usize) -> Result<bool, Refusal> {
        let divided = self.divided(row)?;
        let terms = collected(self.model.matrix.terms(row)).map_err(Error::from)?;
        let share =
            |(variable, coefficient): (usize, i128)| self.region.variables.get(variable).times(coefficient);
        // What the terms from each place on can add up to.
        let mut after = vec![Interval::point(0); terms.len() + 1];
        for place in (0..terms.len()).rev() {
            after[place] = after[place + 1].sum(share(terms[place])?)?;
        }
        if divided.limits.meet(after[0].plus(-divided.fixed)?.over(divided.factor)).is_empty() {
            return Ok(false);
        }
        let mut before = Interval::point(0);
        for (place, &(variable, coefficient)) in terms.iter().enumerate() {
            let old = self.region.variables.get(variable);
            let left = self.region.rows.get(row).sum(before.sum(after[place + 1])?.times(-1)?)?;
            let new = old.meet(quotient(left, coefficient, self.step(self.model.is_real(variable)))?);
            if new.is_empty() {
                return Ok(false);
            }
            self.region.variables.set(variable, new)?;
            before = before.sum(old.times(coefficient)?)?;
        }
        Ok(true)
    }

    /// What is left of each variable's gain once it has paid for its rows, and each priced row with its limit.
    fn charge(&self, goal: &Goal, prices: &Numbers) -> Result<(Numbers, Vec<Priced>), Refusal> {
        let gains = (0..self.model.variable_count()).map(|variable| goal.gain(variable));
        let mut reduced = Numbers::try_from_iter(gains).map_err(Error::from)?;
        let mut priced = Vec::new();
        for (row, price) in prices.nonzero() {
            let divided = self.divided(row)?;
            let limit = divided
                .limits
                .end(price)
                .ok_or(Refusal::Unproved("a price is for a limit that there is not"))?;
            for (variable, coefficient) in
                self.model.matrix.terms(row).filter(|term| self.region.is_free(term.0))
            {
                let share = if divided.factor == 1 { coefficient } else { coefficient / divided.factor };
                let left = plus(reduced.get(variable), -times(share, price)?)?;
                reduced.set(variable, left).map_err(Error::from)?;
            }
            priced.push((row, divided, limit));
        }
        Ok((reduced, priced))
    }

    /// Complementary slackness: a priced row is at its limit, and a variable with a gain left is at its bound. That
    /// makes the point an optimum, and holds for every other.
    fn confirm(&mut self, goal: &Goal, dual: &Dual, point: &Numbers) -> Result<(), Refusal> {
        for &row in &dual.tightenings {
            require(self.tighten(row as usize)?, "the values are not among the optima of the earlier goals")?;
        }
        let (reduced, priced) = self.charge(goal, &dual.prices)?;
        for (row, divided, limit) in priced {
            let total = sum(&self.model.matrix, row, point)?;
            require(
                total == plus(divided.fixed, times(divided.factor, limit)?)?,
                "a priced row is not at its limit",
            )?;
            self.region.rows.set(row, Interval::point(total))?;
        }
        for (variable, gain) in reduced.nonzero() {
            let value = point.get(variable);
            require(
                self.region.variables.get(variable).end(gain) == Some(value),
                "a variable would gain by moving",
            )?;
            self.region.variables.set(variable, Interval::point(value))?;
        }
        Ok(())
    }

    /// Farkas' lemma: with no gains, any legal values gain 0, yet the prices bound that below 0.
    fn refute(&mut self, dual: &Dual) -> Result<(), Refusal> {
        if self.region.variables.has_empty() {
            return Ok(());
        }
        for &row in &dual.tightenings {
            if !self.tighten(row as usize)? {
                return Ok(());
            }
        }
        let (reduced, priced) = self.charge(&NO_GOAL, &dual.prices)?;
        let mut bound = priced
            .iter()
            .try_fold(0, |bound, &(row, _, limit)| plus(bound, times(dual.prices.get(row), limit)?))?;
        for (variable, gain) in reduced.nonzero() {
            let end = self.region.variables.get(variable).end(gain);
            bound = plus(
                bound,
                times(gain, end.ok_or(Refusal::Unproved("a variable can make up for any price"))?)?,
            )?;
        }
        require(bound < 0, "its prices show no shortage")
    }

    fn follow(&self, goal: &Goal, ray: &Numbers) -> Result<(), Refusal> {
        require(ray.len() == self.model.variable_count(), "the ray has the wrong length")?;
        let is_open = |range: Interval, change: i128| change == 0 || range.end(change).is_none();
        let mut gain = 0;
        for (variable, change) in ray.nonzero() {
            require(is_open(self.region.variables.get(variable), change), "a bound stops the ray")?;
            gain = plus(gain, times(goal.gain(variable), change)?)?;
        }
        for row in 0..self.model.row_count() {
            require(
                is_open(self.region.rows.get(row), sum(&self.model.matrix, row, ray)?),
                "a row stops the ray",
            )?;
        }
        require(gain > 0, "the ray gains nothing")
    }
}
