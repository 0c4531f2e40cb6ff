//! States rules as rows. A rule with one function in it is spread over plain rows, with no helper variable.

use base::Number;
use model::Variable;

use super::functions::real_comparison;
use super::linear::{Atom, Term, floor_quotient, minus, plus, times};
use super::{Form, Linear, Lowering, Side, Span};
use crate::error::{Error, Result};
use crate::limits;
use crate::syntax::Relation;

impl Lowering<'_> {
    /// Requires that a sum stands in this relation to 0.
    pub(crate) fn require(&mut self, mut sum: Linear, relation: Relation) -> Result<()> {
        let zero = Some(Number::ZERO);
        match relation {
            Relation::Equal => self.require_between(sum, (zero, zero)),
            Relation::AtMost => self.require_between(sum, (None, zero)),
            Relation::AtLeast => self.require_between(sum, (zero, None)),
            Relation::Less | Relation::Greater => {
                sum.tidy()?;
                let step = self.step(&sum)?.ok_or_else(real_comparison)?;
                let step = if step == Number::ZERO { Number::ONE } else { step };
                // The values nearest to 0, on either side, that the sum can take.
                let rest = minus(sum.constant, times(floor_quotient(sum.constant, step)?.into(), step)?)?;
                let (below, above) = (minus(rest, step)?, if rest == Number::ZERO { step } else { rest });
                self.require_between(
                    sum,
                    if relation == Relation::Less { (None, Some(below)) } else { (Some(above), None) },
                )
            }
            _ => {
                let differs = self.compare(sum, relation)?;
                self.require_truth(differs)
            }
        }
    }

    pub(crate) fn require_truth(&mut self, truth: Linear) -> Result<()> {
        self.refutations += usize::from(truth.terms.is_empty() && truth.constant == Number::ZERO);
        self.at_most_zero(truth.complement()?)
    }

    pub(crate) fn require_between(&mut self, mut sum: Linear, (low, high): Span) -> Result<()> {
        sum.tidy()?;
        if sum.has_only_variables() {
            return self.add_row(&sum, (low, high), true);
        }
        if let Some(low) = low {
            self.at_most_zero(sum.clone().negated()?.shifted(low)?)?;
        }
        high.map_or(Ok(()), |high| self.at_most_zero(sum.plus(-1, &Linear::constant(high))?))
    }

    /// The sum is tidy, and has only variables.
    pub(super) fn add_row(&mut self, sum: &Linear, (low, high): Span, is_own: bool) -> Result<()> {
        self.budget.spend(1 + sum.terms.len())?;
        if self.model.row_count() >= limits::ITEMS {
            return Err(Error::past_limit("the model has", limits::ITEMS, "rows"));
        }
        if self.model.term_count() + sum.terms.len() > limits::TERMS {
            return Err(Error::past_limit("the model has", limits::TERMS, "terms"));
        }
        self.row.clear();
        self.row.try_reserve(sum.terms.len())?;
        self.row.extend(sum.terms.iter().filter_map(|term| match term.atom() {
            Atom::Variable(variable) => Some((Variable::from_index(variable as usize), term.coefficient())),
            _ => None,
        }));
        let moved = |end: Option<Number>| end.map(|end| minus(end, sum.constant)).transpose();
        self.model.add_row(&self.row, moved(low)?, moved(high)?)?;
        self.own_rows.push(is_own);
        self.has_wide_rows |= self.row.len() > 2;
        Ok(())
    }

    pub(super) fn at_most_zero(&mut self, mut sum: Linear) -> Result<()> {
        self.budget.spend(1 + sum.terms.len())?;
        sum.tidy()?;
        if self.span(&sum)?.1.is_some_and(|high| high <= Number::ZERO) {
            return Ok(());
        }
        sum.is_truth = false;
        if let [others @ .., last] = &sum.terms[..]
            && !last.is_variable()
            && others.last().is_none_or(|term| term.is_variable())
            && self.spread(&Linear { terms: others.into(), ..Linear::constant(sum.constant) }, *last)?
        {
            return Ok(());
        }
        let sum = self.stand_in(sum, Side::Over)?;
        self.add_row(&sum, (None, Some(Number::ZERO)), false)
    }

    /// States `rest + term <= 0` without a helper for the term's atom, if there is a way.
    fn spread(&mut self, rest: &Linear, term: Term) -> Result<bool> {
        let factor = term.coefficient();
        let with = |part: &Linear| rest.clone().plus(factor, part);
        let node = match term.atom() {
            Atom::Node(node) => node,
            Atom::Variable(_) => return Ok(false),
            Atom::Product(product) => {
                // xy is both max(0, x + y - 1) and min(x, y).
                let [x, y] = self.products[product].factors.map(|factor| Linear::of(Atom::Variable(factor)));
                let parts = if term.is_positive() {
                    [Linear::default(), x.plus(1, &y)?.shifted(-1)?]
                } else {
                    [x, y]
                };
                parts.iter().try_for_each(|part| self.at_most_zero(with(part)?))?;
                return Ok(true);
            }
        };
        match &*self.nodes[node].form.clone() {
            Form::Max(parts) if term.is_positive() => {
                // To spread what is shared again and again could take far more rows than one helper does.
                let is_small = parts.len() <= 8 && self.nodes[node].depth == 1;
                let is_first = !std::mem::replace(&mut self.nodes[node].has_been_spread, true);
                if !(is_small || is_first) || parts.len().min(rest.terms.len()) > 2 {
                    return Ok(false);
                }
                parts.iter().try_for_each(|part| self.at_most_zero(with(part)?))?;
            }
            Form::Max(parts) if self.is_truth(&Linear::of(term.atom()))? && self.are_truths(parts)? => {
                let Some(most) = self.span(rest)?.1 else { return Ok(false) };
                if plus(most, factor)? > Number::ZERO {
                    return Ok(false);
                }
                // One part that holds is enough, so more do no harm.
                let count = self.count_of(parts)?;
                self.at_most_zero(with(&count)?)?;
            }
            Form::Max(parts) if rest.terms.is_empty() => {
                let cases = parts.iter().map(|part| self.compare(with(part)?, Relation::AtMost));
                let cases = cases.collect::<Result<Vec<_>>>()?;
                let count = self.count_of(&cases)?;
                self.at_most_zero(count.negated()?.shifted(1)?)?;
            }
            Form::AtLeastZero(sum, step) if rest.terms.is_empty() => {
                if plus(rest.constant, factor)? > Number::ZERO {
                    self.at_most_zero(sum.clone().shifted(*step)?)?;
                }
                if rest.constant > Number::ZERO {
                    self.at_most_zero(sum.clone().negated()?)?;
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn are_truths(&self, parts: &[Linear]) -> Result<bool> {
        parts.iter().try_fold(true, |so_far, part| Ok(so_far && self.is_truth(part)?))
    }

    /// A sum that is 0 if no truth holds, and at least 1 otherwise. An `or` among them gives its own parts.
    pub(super) fn count_of(&self, truths: &[Linear]) -> Result<Linear> {
        let mut count = Linear::default();
        for truth in truths {
            self.budget.spend(1 + truth.terms.len())?;
            if let Some(Atom::Node(node)) = truth.lone_atom()
                && let Form::Max(parts) = &*self.nodes[node].form
                && self.are_truths(parts)?
            {
                count.add(Number::ONE, &self.count_of(parts)?)?;
            } else if let Some(support) = self.support([truth]).filter(|support| support.len() == 2)
                && let values = self.corners(truth, &support)?
                && values.iter().filter(|&&value| value == Number::ZERO).count() == 1
            {
                let failing = values.iter().position(|&value| value == Number::ZERO).unwrap_or(0);
                for (bit, &variable) in support.iter().enumerate() {
                    let literal = Linear::of(Atom::Variable(variable));
                    count.add(
                        Number::ONE,
                        &if failing >> bit & 1 == 1 { literal.complement()? } else { literal },
                    )?;
                }
            } else {
                count.add(Number::ONE, truth)?;
            }
        }
        // A truth that is there twice counts once, which keeps the coefficients of a flow.
        if count.constant == Number::ZERO
            && count.terms.iter().all(|term| term.is_positive() && self.is_binary(term.atom()))
        {
            count.tidy()?;
            count.terms.iter_mut().for_each(|term| *term = Term::new(term.atom(), Number::ONE));
        }
        Ok(count)
    }
}
