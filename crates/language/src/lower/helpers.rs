//! Helper variables that stand in for an atom from one side. Every large constant here is a real bound.

use base::Number;
use model::Domain;

use super::linear::{Atom, floor_quotient, minus, plus, times};
use super::{Form, Linear, Lowering, Side, Span};
use crate::error::{Error, Result};
use crate::limits;

impl Lowering<'_> {
    /// A tidy sum of variables that is never on the wrong side of this one, and can equal it.
    pub(super) fn stand_in(&mut self, mut sum: Linear, side: Side) -> Result<Linear> {
        sum.tidy()?;
        let functions = sum.terms.partition_point(|term| term.is_variable());
        let functions: Vec<_> = sum.terms.drain(functions..).collect();
        sum.is_truth = false;
        for term in functions {
            self.budget.spend(1)?;
            let side = if term.is_positive() == (side == Side::Over) { Side::Over } else { Side::Under };
            match term.atom() {
                Atom::Variable(variable) => sum.add_variable(variable, term.coefficient())?,
                Atom::Product(product) => {
                    sum.add_variable(self.product_helper(product, side)?, term.coefficient())?
                }
                Atom::Node(node) => sum.add(term.coefficient(), self.node_stand_in(node, side)?)?,
            }
        }
        sum.tidy()?;
        Ok(sum)
    }

    fn product_helper(&mut self, product: usize, side: Side) -> Result<u32> {
        if let Some(helper) = self.products[product].helpers[side as usize] {
            return Ok(helper);
        }
        let ([x, y], helper) = (self.products[product].factors, self.binary()?);
        let mut at_most = |variables: &[u32], sign: i128, limit: i128| {
            let mut sum = Linear::default();
            variables.iter().try_for_each(|&variable| sum.add_variable(variable, sign.into()))?;
            sum.add_variable(helper, (-sign).into())?;
            self.add_row(&sum, (None, Some(limit.into())), false)
        };
        match side {
            Side::Over => at_most(&[x, y], 1, 1)?,
            Side::Under => at_most(&[x], -1, 0).and_then(|()| at_most(&[y], -1, 0))?,
        }
        self.products[product].helpers[side as usize] = Some(helper);
        Ok(helper)
    }

    fn node_stand_in(&mut self, node: usize, side: Side) -> Result<&Linear> {
        let stand_in = match self.nodes[node].stand_ins[side as usize].take() {
            Some(known) => known,
            None => {
                self.place = self.nodes[node].place;
                Box::new(self.define(node, side).map_err(|error| error.at(self.nodes[node].place))?)
            }
        };
        Ok(self.nodes[node].stand_ins[side as usize].insert(stand_in))
    }

    fn define(&mut self, node: usize, side: Side) -> Result<Linear> {
        match (&*self.nodes[node].form.clone(), side) {
            (Form::Max(parts), Side::Over) => match &parts[..] {
                [a, b] if a.terms.is_empty() || a.has_only_variables() && b.has_only_variables() => {
                    self.excess(b.clone().plus(-1, a)?)?.plus(1, a)
                }
                _ => self.ceiling(node, parts),
            },
            (Form::Max(parts), Side::Under) => self.one_of(node, parts),
            (Form::AtLeastZero(sum, step), _) => {
                let (holds, (low, high)) = (self.new_truth()?, self.span(sum)?);
                self.at_most_zero(match side {
                    Side::Over => {
                        let room = plus(bound(high)?, *step)?;
                        sum.clone().shifted(*step)?.plus(-1, &holds.clone().scaled(room)?)?
                    }
                    Side::Under => holds.clone().complement()?.scaled(bound(low)?)?.plus(-1, sum)?,
                })?;
                Ok(holds)
            }
            (Form::Square(base), _) => self.square_stand_in(node, base, side),
        }
    }

    pub(super) fn new_truth(&mut self) -> Result<Linear> {
        Ok(Linear::of(Atom::Variable(self.binary()?)))
    }

    /// A multiple of a new variable, which takes the multiples of `step` in a span. With no step it is real.
    pub(super) fn new_amount(&mut self, (low, high): Span, step: Option<Number>) -> Result<Linear> {
        let Some(step) = step else {
            return Ok(Linear::of(Atom::Variable(self.variable(Domain::Real, (low, high))?)));
        };
        let steps =
            |end: Option<Number>| end.map(|end| floor_quotient(end, step).map(Number::from)).transpose();
        Linear::of(Atom::Variable(self.variable(Domain::Integer, (steps(low)?, steps(high)?))?)).scaled(step)
    }

    /// Stands over `max(0, sum)`, with one row whose slack has the cost.
    pub(super) fn excess(&mut self, sum: Linear) -> Result<Linear> {
        let sum = self.stand_in(sum, Side::Over)?;
        let zero = Some(Number::ZERO);
        let at_least_zero = |high: Option<Number>| (zero, high.map(|high| high.max(Number::ZERO)));
        let Some(step) = self.step(&sum)?.filter(|&step| step != Number::ZERO) else {
            let step = self.value_step(&sum)?.map(|_| Number::new(1, sum.constant.decimals()));
            let slack = self.new_amount(at_least_zero(self.span(&sum)?.1), step)?;
            self.at_most_zero(sum.plus(-1, &slack)?)?;
            return Ok(slack);
        };
        // With the common factor out, the row has whole numbers. If the kink lies between two of them, the first
        // unit past it costs less than the others, and is a variable of its own.
        let free = floor_quotient(minus(Number::ZERO, sum.constant)?, step)?;
        let first = plus(times(plus(free.into(), Number::ONE)?, step)?, sum.constant)?;
        let mut row = sum.in_steps(step)?.plus(-1, &Linear::constant(free.into()))?;
        let slack = self.new_amount(at_least_zero(self.span(&row)?.1), Some(Number::ONE))?;
        row.add((-1).into(), &slack)?;
        let mut excess = slack.scaled(step)?;
        if first != step {
            let unit = self.new_truth()?;
            row.add((-1).into(), &unit)?;
            excess.add(first, &unit)?;
        }
        self.at_most_zero(row)?;
        Ok(excess)
    }

    /// One variable above every part.
    pub(super) fn ceiling(&mut self, node: usize, parts: &[Linear]) -> Result<Linear> {
        let ceiling = self.new_amount(self.nodes[node].span, self.nodes[node].step)?;
        parts.iter().try_for_each(|part| self.at_most_zero(part.clone().plus(-1, &ceiling)?))?;
        Ok(ceiling)
    }

    /// One variable below some part.
    fn one_of(&mut self, node: usize, parts: &[Linear]) -> Result<Linear> {
        let span = self.nodes[node].span;
        let helper = self.new_amount(span, self.nodes[node].step)?;
        if self.are_truths(parts)? {
            self.at_most_zero(helper.clone().plus(-1, &self.count_of(parts)?)?)?;
            return Ok(helper);
        }
        if self.nodes[node].step.is_none() {
            return Err(Error::new(
                "a real variable cannot be in a `max` or `abs` that is rewarded, or a `min` that is a cost",
                "declare it as `integer`",
            ));
        }
        let mut none_chosen = Linear::constant(Number::ONE);
        for part in parts {
            let (chosen, room) = (self.new_truth()?, minus(bound(self.span(part)?.0)?, bound(span.1)?)?);
            none_chosen.add((-1).into(), &chosen)?;
            self.at_most_zero(helper.clone().plus(-1, part)?.plus(room, &chosen.complement()?)?)?;
        }
        self.at_most_zero(none_chosen)?;
        Ok(helper)
    }

    /// A square lies on or above each chord between neighbouring values. From below, one value is picked.
    fn square_stand_in(&mut self, node: usize, base: &Linear, side: Side) -> Result<Linear> {
        let (step, (low, high)) = (self.step(base)?.unwrap_or(Number::ONE), self.span(base)?);
        let (low, high) = (bound(low)?, bound(high)?);
        let steps = floor_quotient(minus(high, low)?, step)?;
        if steps >= limits::SQUARE_VALUES {
            return Err(Error::new(
                format!(
                    "this square is not a cost in a goal, so it is limited to {} values",
                    limits::SQUARE_VALUES
                ),
                "give its variables narrower bounds, or use `abs`",
            ));
        }
        let values =
            (0..=steps).map(|count| plus(low, times(count.into(), step)?)).collect::<Result<Vec<_>>>()?;
        let zero = Some(Number::ZERO);
        let (mut amount, mut square) = (Linear::default(), Linear::default());
        if side == Side::Over {
            amount = self.new_amount((zero, Some(minus(high, low)?)), Some(step))?.shifted(low)?;
            square = self.new_amount(self.nodes[node].span, self.nodes[node].step)?;
            for pair in values.windows(2) {
                let chord = amount.clone().scaled(plus(pair[0], pair[1])?)?;
                self.at_most_zero(
                    chord.plus(-1, &Linear::constant(times(pair[0], pair[1])?))?.plus(-1, &square)?,
                )?;
            }
        } else {
            let mut picks = Linear::default();
            for value in values {
                let pick = self.new_truth()?;
                picks.add(Number::ONE, &pick)?;
                amount.add(value, &pick)?;
                square.add(times(value, value)?, &pick)?;
            }
            self.add_row(&picks, (Some(Number::ONE), Some(Number::ONE)), false)?;
        }
        self.equate(amount, base)?;
        Ok(square)
    }

    pub(super) fn equate(&mut self, a: Linear, b: &Linear) -> Result<()> {
        let difference = a.plus(-1, b)?;
        self.at_most_zero(difference.clone().negated()?)?;
        self.at_most_zero(difference)
    }
}

fn bound(end: Option<Number>) -> Result<Number> {
    end.ok_or_else(|| {
        Error::new(
            "this needs to know how large its variables can be, but a bound is `inf`",
            "give them finite bounds, as in `integer(0, 100)`",
        )
    })
}
