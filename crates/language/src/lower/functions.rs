//! The functions that are not linear, each as a sum of atoms. None of them adds a row.

use base::Number;
use smallvec::SmallVec;

use super::linear::{Atom, common_step, floor_quotient, minus, plus, times};
use super::{Form, Linear, Lowering, Product, TRUTH};
use crate::error::{Error, Result};
use crate::limits;
use crate::syntax::Relation;

/// The one or two binary variables that some sums depend on.
pub(super) type Support = SmallVec<[u32; 2]>;

impl Lowering<'_> {
    pub(super) fn support<'l>(&self, operands: impl IntoIterator<Item = &'l Linear>) -> Option<Support> {
        let mut support = Support::new();
        for term in operands.into_iter().flat_map(|operand| &operand.terms) {
            let variables = match term.atom() {
                Atom::Variable(variable) if self.binaries[variable as usize] => [variable; 2],
                Atom::Product(product) => self.products[product].factors,
                _ => return None,
            };
            for variable in variables {
                if !support.contains(&variable) {
                    (support.len() < 2).then(|| support.push(variable))?;
                }
            }
        }
        support.sort_unstable();
        Some(support)
    }

    /// The values of a sum where neither variable of its support is 1, the first, the second, and both.
    pub(super) fn corners(&self, linear: &Linear, support: &Support) -> Result<[Number; 4]> {
        let mut values = [linear.constant; 4];
        for term in &linear.terms {
            let needed = match term.atom() {
                Atom::Variable(variable) if variable == support[0] => 1,
                Atom::Variable(_) => 2,
                _ => 3,
            };
            values[3] = plus(values[3], term.coefficient())?;
            if needed < 3 {
                values[needed] = plus(values[needed], term.coefficient())?;
            }
        }
        Ok(values)
    }

    /// Any function of two binaries is linear but for their product.
    fn through(&mut self, values: [Number; 4], support: &Support) -> Result<Linear> {
        let mut linear = Linear::constant(values[0]);
        for (&variable, &value) in support.iter().zip(&values[1..]) {
            linear.add_variable(variable, minus(value, values[0])?)?;
        }
        let together = minus(plus(values[3], values[0])?, plus(values[1], values[2])?)?;
        if let (&[x, y], true) = (&support[..], together != Number::ZERO) {
            let product = *self.product_numbers.entry([x, y]).or_insert(self.products.len() as u32) as usize;
            if product == limits::ITEMS {
                return Err(Error::past_limit("the model has", limits::ITEMS, "variables"));
            }
            if product == self.products.len() {
                self.products.push(Product { factors: [x, y], helpers: [None; 2] });
            }
            linear.add_term(Atom::Product(product), together)?;
        }
        linear.is_truth = values.iter().all(|&value| value == Number::ZERO || value == Number::ONE);
        Ok(linear)
    }

    /// Folds sums of at most two binaries, corner by corner. `None` for other sums.
    fn fold_corners(
        &mut self,
        operands: &[Linear],
        fold: impl Fn(Number, Number) -> Result<Number>,
    ) -> Result<Option<Linear>> {
        let Some(support) = self.support(operands) else { return Ok(None) };
        let mut values = self.corners(&operands[0], &support)?;
        for operand in &operands[1..] {
            for (value, next) in values.iter_mut().zip(self.corners(operand, &support)?) {
                *value = fold(*value, next)?;
            }
        }
        self.through(values, &support).map(Some)
    }

    pub(crate) fn product(&mut self, mut a: Linear, mut b: Linear) -> Result<Linear> {
        a.tidy()?;
        b.tidy()?;
        let factors = [a, b];
        if let Some(product) = self.fold_corners(&factors, times)? {
            return Ok(product);
        }
        let [a, b] = factors;
        if a.terms.is_empty() || b.terms.is_empty() {
            return if a.terms.is_empty() { b.scaled(a.constant) } else { a.scaled(b.constant) };
        }
        let (Some((p, s)), Some((q, t))) = (self.two_valued(&a)?, self.two_valued(&b)?) else {
            return Err(Error::new(
                "a product needs a constant factor, or two factors that each depend on one binary",
                "write a square as `x ** 2`; to allow an amount `n` only if `b` holds, state the rule \
                 `n <= most * b`, and use `n` alone",
            ));
        };
        // (p₀ + p₁s)(q₀ + q₁t), where st holds if both do.
        let mut product = self.all(vec![s.clone(), t.clone()])?.scaled(times(p[1], q[1])?)?;
        product.add(times(p[1], q[0])?, &s)?;
        product.add(times(p[0], q[1])?, &t)?;
        product.shifted(times(p[0], q[0])?)
    }

    /// `then if holds else otherwise`
    pub(crate) fn choice(&mut self, holds: Linear, then: Linear, otherwise: Linear) -> Result<Linear> {
        if self.is_truth(&then)? && self.is_truth(&otherwise)? {
            let cases =
                vec![self.any(vec![holds.clone().complement()?, then])?, self.any(vec![holds, otherwise])?];
            return self.all(cases);
        }
        let mut gain = then.plus(-1, &otherwise)?;
        gain.tidy()?;
        if !gain.terms.is_empty() && self.two_valued(&gain)?.is_none() {
            return Err(Error::new(
                "this `if` depends on a variable, so it can only choose between constants or between truths",
                "state a rule for each case, as in `not b or n <= 5`",
            ));
        }
        self.product(holds, gain)?.plus(1, &otherwise)
    }

    /// A sum as a constant and a multiple of one truth, if it takes two values only.
    fn two_valued(&mut self, linear: &Linear) -> Result<Option<([Number; 2], Linear)>> {
        if self.is_truth(linear)? {
            return Ok(Some(([Number::ZERO, Number::ONE], linear.clone())));
        }
        if let [term] = linear.terms[..]
            && self.is_truth(&Linear::of(term.atom()))?
        {
            return Ok(Some(([linear.constant, term.coefficient()], Linear::of(term.atom()))));
        }
        let Some(support) = self.support([linear]) else { return Ok(None) };
        let values = self.corners(linear, &support)?;
        let other = values.into_iter().find(|&value| value != values[0]).unwrap_or(values[0]);
        if values.iter().any(|&value| value != values[0] && value != other) {
            return Ok(None);
        }
        let truth = self.through(values.map(|value| truth(value != values[0])), &support)?;
        Ok(Some(([values[0], minus(other, values[0])?], truth)))
    }

    pub(crate) fn square(&mut self, mut base: Linear) -> Result<Linear> {
        base.tidy()?;
        if let Some(square) = self.fold_corners(&[base.clone(), base.clone()], times)? {
            return Ok(square);
        }
        if base.terms.len() == 1 && self.two_valued(&base)?.is_some() || self.is_truth(&base)? {
            return self.product(base.clone(), base);
        }
        if let Some(inner) = self.magnitude_of(&base)? {
            return self.square(inner);
        }
        let Some(step) = self.value_step(&base)? else {
            return Err(Error::new(
                "a real variable cannot be squared",
                "declare it as `integer`, or use `abs`",
            ));
        };
        let (low, high) = self.span(&base)?;
        let squared = |end: Option<Number>| end.map(|end| times(end, end)).transpose();
        let nearest = low.filter(|&low| low > Number::ZERO).or(high.filter(|&high| high < Number::ZERO));
        let most = squared(low)?.zip(squared(high)?).map(|(a, b)| a.max(b));
        let span = (squared(nearest.or(Some(Number::ZERO)))?, most);
        self.node(Form::Square(base), span, Some(times(step, step)?))
    }

    /// The `s` of `abs(s)`.
    pub(super) fn magnitude_of(&self, linear: &Linear) -> Result<Option<Linear>> {
        if let Some(Atom::Node(node)) = linear.lone_atom()
            && let Form::Max(parts) = &*self.nodes[node].form
            && let [a, b] = &parts[..]
            && a.clone().negated()? == *b
        {
            return Ok(Some(a.clone()));
        }
        Ok(None)
    }

    /// There is at least one part.
    pub(crate) fn greatest(&mut self, mut parts: Vec<Linear>) -> Result<Linear> {
        parts.iter_mut().try_for_each(Linear::tidy)?;
        if let Some(greatest) = self.fold_corners(&parts, |a, b| Ok(a.max(b)))? {
            return Ok(greatest);
        }
        let spans = parts.iter().map(|part| self.span(part)).collect::<Result<Vec<_>>>()?;
        // The part with the greatest floor is never below it, so a part that never rises above it does not count.
        let rank = |&part: &usize| (spans[part].0, spans[part].1.is_none(), spans[part].1);
        let surest = (0..parts.len()).max_by_key(rank).unwrap_or(0);
        let low = spans[surest].0;
        let high =
            spans.iter().try_fold(spans[surest].1, |high, span| Some(high?.max(span.1?).into())).flatten();
        let mut numbered = spans.iter().enumerate();
        parts.retain(|_| {
            numbered.next().is_some_and(|(part, span)| part == surest || span.1.is_none() || span.1 > low)
        });
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        parts.sort_by_key(|part| !part.terms.is_empty());
        parts.shrink_to_fit();
        let mut step = Some(Number::ZERO);
        for part in &parts {
            step = step.zip(self.value_step(part)?).map(|(a, b)| common_step(a, b)).transpose()?;
        }
        self.node(Form::Max(parts), (low, high), step)
    }

    pub(crate) fn least(&mut self, parts: Vec<Linear>) -> Result<Linear> {
        self.greatest(parts.into_iter().map(Linear::negated).collect::<Result<_>>()?)?.negated()
    }

    /// Of one or more truths.
    pub(crate) fn any(&mut self, mut truths: Vec<Linear>) -> Result<Linear> {
        truths.iter_mut().for_each(|part| part.is_truth = true);
        Ok(Linear { is_truth: true, ..self.greatest(truths)? })
    }

    /// Of one or more truths.
    pub(crate) fn all(&mut self, truths: Vec<Linear>) -> Result<Linear> {
        self.any(truths.into_iter().map(Linear::complement).collect::<Result<_>>()?)?.complement()
    }

    /// Whether it is not 0.
    pub(crate) fn truth(&mut self, linear: Linear) -> Result<Linear> {
        if self.is_truth(&linear)? { Ok(linear) } else { self.compare(linear, Relation::Unequal) }
    }

    /// Whether a sum stands in this relation to 0.
    pub(crate) fn compare(&mut self, mut sum: Linear, relation: Relation) -> Result<Linear> {
        sum.tidy()?;
        if let Some(support) = self.support([&sum]) {
            let values = self.corners(&sum, &support)?.map(|value| {
                truth(match relation {
                    Relation::Equal => value == Number::ZERO,
                    Relation::Less => value < Number::ZERO,
                    Relation::AtMost => value <= Number::ZERO,
                    Relation::Greater => value > Number::ZERO,
                    Relation::AtLeast => value >= Number::ZERO,
                    _ => value != Number::ZERO,
                })
            });
            return self.through(values, &support);
        }
        match relation {
            Relation::AtLeast => self.at_least_zero(sum),
            Relation::Less => self.at_least_zero(sum)?.complement(),
            Relation::AtMost => self.at_least_zero(sum.negated()?),
            Relation::Greater => self.at_least_zero(sum.negated()?)?.complement(),
            _ => {
                let halves = vec![self.at_least_zero(sum.clone())?, self.at_least_zero(sum.negated()?)?];
                let is_zero = self.all(halves)?;
                if relation == Relation::Equal { Ok(is_zero) } else { is_zero.complement() }
            }
        }
    }

    pub(super) fn at_least_zero(&mut self, mut sum: Linear) -> Result<Linear> {
        let (low, high) = self.span(&sum)?;
        if low >= Some(Number::ZERO) || high.is_some_and(|high| high < Number::ZERO) {
            return Ok(Linear::constant(truth(low >= Some(Number::ZERO))));
        }
        let Some(step) = self.step(&sum)? else { return Err(real_comparison()) };
        sum.constant = times(floor_quotient(sum.constant, step)?.into(), step)?;
        sum.is_truth = false;
        // A count of truths that must reach 1, or its greatest value, is their `any` or `all`, which is tighter.
        let (low, high) = self.span(&sum)?;
        let (is_any, is_all) = (
            low.is_some_and(|low| plus(low, step).is_ok_and(|next| next == Number::ZERO)),
            high == Some(Number::ZERO),
        );
        let counts = |term: &super::linear::Term| {
            self.atom_span(term.atom()) == TRUTH && self.is_truth(&Linear::of(term.atom())).unwrap_or(false)
        };
        if (is_any || is_all) && sum.terms.iter().all(counts) {
            let literals = sum.terms.iter().map(|term| match term.is_positive() {
                true => Ok(Linear::of(term.atom())),
                false => Linear::of(term.atom()).complement(),
            });
            let literals = literals.collect::<Result<_>>()?;
            return if is_any { self.any(literals) } else { self.all(literals) };
        }
        let holds = self.node(Form::AtLeastZero(sum, step), TRUTH, Some(Number::ONE))?;
        Ok(Linear { is_truth: true, ..holds })
    }
}

fn truth(holds: bool) -> Number {
    i128::from(holds).into()
}

pub(super) fn real_comparison() -> Error {
    Error::new(
        "a real variable can only be in a rule's own `<=`, `>=` or `==`",
        "declare it as `integer`, in smaller units if need be; or measure the excess with `max(0, …)`",
    )
}
