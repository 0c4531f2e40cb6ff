//! States a goal as an objective: convex parts stay convex, and a lone `max` becomes a bottleneck.

use base::Number;
use model::{Objective, Sense, Sum, Variable};

use super::linear::{Atom, times};
use super::{Form, Linear, Lowering, Side, TRUTH};
use crate::error::Result;

impl Lowering<'_> {
    /// Whether all is logic so far, in the rules and in these goals, so that the model may be a minimum cut.
    pub(crate) fn suits_a_cut<'l>(&self, goals: impl Iterator<Item = &'l Linear>) -> bool {
        let is_logic = |atom| match atom {
            Atom::Node(node) => {
                matches!(*self.nodes[node].form, Form::Max(_)) && self.nodes[node].span == TRUTH
            }
            _ => true,
        };
        !self.has_wide_rows && goals.flat_map(|goal| &goal.terms).all(|term| is_logic(term.atom()))
    }

    pub(crate) fn objective(&mut self, sense: Sense, goal: Linear, suits_a_cut: bool) -> Result<Objective> {
        let sign = Number::from(if sense == Sense::Minimize { 1 } else { -1 });
        let mut cost = goal.scaled(sign)?;
        cost.tidy()?;
        let functions = cost.terms.partition_point(|term| term.is_variable());
        let functions: Vec<_> = cost.terms.drain(functions..).collect();
        let is_alone = cost.terms.is_empty() && functions.len() == 1;
        let mut squares = Vec::new();
        for term in functions {
            let weight = term.coefficient();
            match term.atom() {
                // A cut wants a rewarded product, which is two implications: a cost xy is x less the reward x(1 - y).
                // Beside a flow's rows, a cost is better, which is one row: a reward xy is x less max(0, x - y).
                Atom::Product(product) if term.is_positive() == suits_a_cut => {
                    let [x, y] =
                        self.products[product].factors.map(|factor| Linear::of(Atom::Variable(factor)));
                    let without_y = match suits_a_cut {
                        true => self.implying([&x, &y.complement()?])?,
                        false => self.excess(x.clone().plus(-1, &y)?)?,
                    };
                    cost.add(weight, &x.plus(-1, &without_y)?)?;
                }
                Atom::Node(node) if term.is_positive() => match &*self.nodes[node].form.clone() {
                    Form::Square(base) => squares.push((times(weight, sign)?, self.squared_sum(base)?)),
                    Form::Max(parts) if is_alone && self.is_bottleneck(node, parts)? => {
                        cost.add(weight, &self.ceiling(node, parts)?)?;
                    }
                    _ => cost.add_term(term.atom(), weight)?,
                },
                atom => cost.add_term(atom, weight)?,
            }
        }
        let linear = Objective::from(sum_of(&self.stand_in(cost, Side::Over)?.scaled(sign)?));
        Ok(squares.into_iter().fold(linear, |objective, (weight, sum)| objective.square(weight, sum)))
    }

    /// A new binary that can hold only where both truths do.
    fn implying(&mut self, truths: [&Linear; 2]) -> Result<Linear> {
        let both = self.new_truth()?;
        truths.into_iter().try_for_each(|truth| self.at_most_zero(both.clone().plus(-1, truth)?))?;
        Ok(both)
    }

    /// `max(0, s)` and `abs(s)` are convex in one sum, and need no bisection.
    fn is_bottleneck(&self, node: usize, parts: &[Linear]) -> Result<bool> {
        let is_excess = parts.len() == 2 && parts[0].terms.is_empty();
        Ok(!is_excess && self.magnitude_of(&Linear::of(Atom::Node(node)))?.is_none())
    }

    fn squared_sum(&mut self, base: &Linear) -> Result<Sum> {
        let (low, high) = self.span(base)?;
        // A square rises with a base that is never negative, so one side of the base is enough.
        if base.has_only_variables() || low >= Some(Number::ZERO) {
            return Ok(sum_of(&self.stand_in(base.clone(), Side::Over)?));
        }
        if high.is_some_and(|high| high <= Number::ZERO) {
            return Ok(sum_of(&self.stand_in(base.clone(), Side::Under)?));
        }
        let amount = self.new_amount((low, high), self.value_step(base)?)?;
        self.equate(amount.clone(), base)?;
        Ok(sum_of(&amount))
    }
}

fn sum_of(linear: &Linear) -> Sum {
    let mut sum = Sum::from(linear.constant);
    for term in &linear.terms {
        if let Atom::Variable(variable) = term.atom() {
            sum.add_term(Variable::from_index(variable as usize), term.coefficient());
        }
    }
    sum
}
