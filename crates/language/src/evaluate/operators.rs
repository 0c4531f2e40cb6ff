//! Arithmetic and comparison.

use std::cmp::Ordering;

use base::Number;

use super::{Evaluator, Truth};
use crate::code::Code;
use crate::error::{Error, Place, Result};
use crate::limits;
use crate::lower::Linear;
use crate::syntax::{Connective, Operator, Relation};
use crate::value::{Value, too_long};

/// A sum so far.
#[derive(Default)]
pub(super) struct Total {
    /// Small whole numbers, which are most, are added here. 2⁶⁴ of them would be needed to overflow it.
    whole: i128,
    infinity: i8,
    linear: Linear,
}

impl Total {
    pub(super) fn into_value(mut self) -> Result<Value> {
        if self.infinity != 0 {
            return if self.linear.terms.is_empty() {
                Ok(Value::Infinity(self.infinity))
            } else {
                Err(infinite_factor())
            };
        }
        self.linear.add_constant(self.whole.into())?;
        Ok(self.linear.into_value())
    }
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn add(&self, total: &mut Total, sign: i8, value: &Value) -> Result<()> {
        let factor = Number::from(i128::from(sign));
        match value {
            &Value::Whole(number, _) => total.whole += i128::from(sign) * i128::from(number),
            &Value::Variable(variable) => total.linear.add_variable(variable, factor)?,
            Value::Formula(formula) => {
                self.budget.spend(formula.terms.len())?;
                total.linear.add(factor, formula)?;
            }
            Value::Infinity(own) if total.infinity == -own * sign => return Err(no_value("inf - inf")),
            Value::Infinity(own) => total.infinity = own * sign,
            _ => total
                .linear
                .add(factor, &Linear::constant(value.as_number().ok_or_else(|| self.no_number(value))?))?,
        }
        Ok(())
    }

    #[cold]
    pub(crate) fn no_number(&self, value: &Value) -> Error {
        let cure = match value {
            Value::Infinity(_) => return infinite_factor(),
            Value::Text(_, text) if text.is_empty() => {
                "fill it in, or leave it out with a filter such as `if road.Cost != ''`"
            }
            Value::Text(_, text) if text.parse::<Number>().is_ok() => "turn it into one with `number(…)`",
            Value::Text(..) => "correct the data, or use another column",
            Value::Variable(_) | Value::Formula(_) => {
                "use data here; to tie variables together, state a rule"
            }
            _ => "pick one member with `[…]`, or add them all up with `sum(…)`",
        };
        Error::new(format!("a number is needed here, but this is {}", self.words().describe(value)), cure)
    }

    #[inline]
    pub(crate) fn linear(&self, value: Value, place: Place) -> Result<Linear> {
        if !value.is_unknown() && value.as_number().is_none() {
            return Err(self.no_number(&value).at(place));
        }
        let linear = Linear::from_value(value).unwrap_or_default();
        self.budget.spend(linear.terms.len())?;
        Ok(linear)
    }

    pub(crate) fn linear_value(&mut self, code: &Code) -> Result<Linear> {
        let value = self.value(code)?;
        self.linear(value, code.place)
    }

    pub(super) fn negative(&mut self, operand: &Code) -> Result<Value> {
        let (mut total, value) = (Total::default(), self.value(operand)?);
        self.add(&mut total, -1, &value)?;
        total.into_value()
    }

    pub(super) fn square(&mut self, operand: &Code, place: Place) -> Result<Value> {
        let base = self.value(operand)?;
        if !base.is_unknown() {
            return self.multiply([base.clone(), base], [operand.place; 2]);
        }
        let base = self.linear(base, place)?;
        Ok(self.lowering(place).square(base)?.into_value())
    }

    pub(super) fn arithmetic(&mut self, first: &Code, rest: &[(Operator, Code)]) -> Result<Value> {
        let (mut value, mut place) = (self.value(first)?, first.place);
        self.budget.spend(rest.len() / 2)?;
        for (done, (operator, code)) in rest.iter().enumerate() {
            let next = self.value(code)?;
            let small = match (&value, operator, &next) {
                (Value::Whole(a, _), Operator::Add, Value::Whole(b, _)) => a.checked_add(*b),
                (Value::Whole(a, _), Operator::Subtract, Value::Whole(b, _)) => a.checked_sub(*b),
                (Value::Whole(a, _), Operator::Multiply, Value::Whole(b, _)) => a.checked_mul(*b),
                (Value::Whole(a, _), Operator::FloorDivide, &Value::Whole(b @ 1.., _)) => {
                    Some(a.div_euclid(b))
                }
                (Value::Whole(a, _), Operator::Remainder, &Value::Whole(b @ 1.., _)) => Some(a.rem_euclid(b)),
                _ => None,
            };
            let (places, both) = ([place, code.place], place.through(code.place));
            value = match (small, operator) {
                (Some(small), _) => Ok(Value::whole(small)),
                (_, Operator::Add) if let Some(joined) = self.join(&value, &next)? => Ok(joined),
                (_, Operator::Add | Operator::Subtract) => {
                    return self.add_up((value, place), next, &rest[done..]);
                }
                (_, Operator::Multiply) => self.multiply([value, next], places),
                _ => self.divide(*operator, [value, next], places),
            }
            .map_err(|error| error.at(both))?;
            place = both;
        }
        Ok(value)
    }

    /// `second` is the value of the first of `rest`.
    fn add_up(
        &mut self,
        (first, place): (Value, Place),
        second: Value,
        rest: &[(Operator, Code)],
    ) -> Result<Value> {
        let (mut total, mut second) = (Total::default(), Some(second));
        self.add(&mut total, 1, &first).map_err(|error| error.at(place))?;
        for (operator, code) in rest {
            let value = second.take().map_or_else(|| self.value(code), Ok)?;
            let sign = if *operator == Operator::Add { 1 } else { -1 };
            self.add(&mut total, sign, &value).map_err(|error| error.at(code.place))?;
        }
        total.into_value()
    }

    /// Two texts or two lists, end to end.
    fn join(&self, a: &Value, b: &Value) -> Result<Option<Value>> {
        let size = match (a.as_text().zip(b.as_text()), a.list_len().and(b.list_len())) {
            (Some((a, b)), _) if a.parse::<Number>().is_err() || b.parse::<Number>().is_err() => {
                a.len() + b.len()
            }
            (_, Some(_)) => a.size() + b.size() - 2,
            _ => return Ok(None),
        };
        self.budget.spend(size)?;
        match a.as_text().zip(b.as_text()) {
            Some(_) if size > 1000 => Err(Error::past_limit("this text has", 1000, "bytes")),
            Some((a, b)) => Ok(Some(Value::text(&[a, b].concat()))),
            None if size > limits::ITEMS => Err(too_long()),
            None => Value::list(a.items().chain(b.items()).collect()).map(Some),
        }
    }

    fn multiply(&mut self, [a, b]: [Value; 2], places: [Place; 2]) -> Result<Value> {
        match (a.as_number(), b.as_number(), &a, &b) {
            (Some(a), Some(b), ..) => a.checked_mul(b).map(Value::number).ok_or_else(Error::overflow),
            (Some(factor), _, _, Value::Infinity(sign)) | (_, Some(factor), Value::Infinity(sign), _) => {
                let sign = sign * factor.units().signum() as i8;
                if sign == 0 { Err(no_value("0 * inf")) } else { Ok(Value::Infinity(sign)) }
            }
            (_, _, Value::Infinity(a), Value::Infinity(b)) => Ok(Value::Infinity(a * b)),
            (Some(factor), ..) => Ok(self.linear(b, places[1])?.scaled(factor)?.into_value()),
            (_, Some(factor), ..) => Ok(self.linear(a, places[0])?.scaled(factor)?.into_value()),
            _ => {
                let (a, b) = (self.linear(a, places[0])?, self.linear(b, places[1])?);
                Ok(self.lowering(places[0].through(places[1])).product(a, b)?.into_value())
            }
        }
    }

    /// As in Python, the quotient is rounded down and the remainder has the divisor's sign.
    fn divide(&self, operator: Operator, [a, b]: [Value; 2], places: [Place; 2]) -> Result<Value> {
        if a.is_unknown() || b.is_unknown() {
            let cause = format!("`{}` cannot take a variable", operator.symbol());
            return Err(Error::new(
                cause,
                "declare a quotient `q` and a remainder `r`, and state the rule `x == 3 * q + r`",
            ));
        }
        let number = |value: &Value, place| value.as_number().ok_or_else(|| self.no_number(value).at(place));
        let (a, b) = (number(&a, places[0])?, number(&b, places[1])?);
        if b == Number::ZERO {
            return Err(Error::new("this divides by 0", "leave this turn out with an `if`"));
        }
        let decimals = a.decimals().max(b.decimals());
        let exact = || {
            let (a, b) = (a.in_units(decimals)?, b.in_units(decimals)?);
            let (quotient, remainder) = (a.checked_div(b)?, a.checked_rem(b)?);
            let is_rounded_up = remainder != 0 && (remainder < 0) != (b < 0);
            Some(match operator {
                Operator::Remainder => {
                    Number::new(if is_rounded_up { remainder + b } else { remainder }, decimals)
                }
                _ => (quotient - i128::from(is_rounded_up)).into(),
            })
        };
        exact().map(Value::number).ok_or_else(Error::overflow)
    }

    pub(super) fn comparison(
        &mut self,
        first: &Code,
        rest: &[(Relation, Code)],
        place: Place,
    ) -> Result<Value> {
        let (mut left, mut unknowns) = (self.value(first)?, Vec::new());
        self.budget.spend(rest.len() - 1)?;
        for (relation, code) in rest {
            let right = self.value(code)?;
            match self.compare(&left, *relation, &right, place)? {
                Truth::Known(true) => {}
                Truth::Known(false) => return Ok(Value::ZERO),
                Truth::Unknown(truth) if rest.len() == 1 => return Ok(truth.into_value()),
                Truth::Unknown(truth) => unknowns.push(*truth),
            }
            left = right;
        }
        self.joined(Connective::And, unknowns, place)
    }

    /// `a - b`, if either is unknown and both are finite.
    pub(crate) fn difference(&self, a: &Value, relation: Relation, b: &Value) -> Result<Option<Linear>> {
        let is_infinite = matches!(a, Value::Infinity(_)) || matches!(b, Value::Infinity(_));
        if !(a.is_unknown() || b.is_unknown())
            || is_infinite
            || matches!(relation, Relation::In | Relation::NotIn)
        {
            return Ok(None);
        }
        let mut total = Total::default();
        self.add(&mut total, 1, a)?;
        self.add(&mut total, -1, b)?;
        total.linear.add_constant(total.whole.into())?;
        Ok(Some(total.linear))
    }

    #[inline]
    pub(crate) fn compare(
        &mut self,
        a: &Value,
        relation: Relation,
        b: &Value,
        place: Place,
    ) -> Result<Truth> {
        let order = match (a, relation, b) {
            (_, Relation::In | Relation::NotIn, _) => {
                return self.membership(a, relation == Relation::In, b, place);
            }
            (Value::Whole(a, _), _, Value::Whole(b, _)) => a.cmp(b),
            _ if a.is_unknown() || b.is_unknown() => match self.difference(a, relation, b)? {
                Some(difference) => {
                    let truth = self.lowering(place).compare(difference, relation)?;
                    return Ok(if truth.terms.is_empty() {
                        Truth::Known(truth.constant != Number::ZERO)
                    } else {
                        Truth::Unknown(Box::new(truth))
                    });
                }
                None => infinite_part(a).cmp(&infinite_part(b)),
            },
            (_, Relation::Equal | Relation::Unequal, _) => {
                return Ok(Truth::Known(self.equal(a, b)? == (relation == Relation::Equal)));
            }
            _ => self.order(a, b)?,
        };
        Ok(Truth::Known(match relation {
            Relation::Less => order.is_lt(),
            Relation::AtMost => order.is_le(),
            Relation::Greater => order.is_gt(),
            Relation::AtLeast => order.is_ge(),
            Relation::Equal => order.is_eq(),
            _ => order.is_ne(),
        }))
    }

    /// With variables, `a in [b, c]` is `a == b or a == c`.
    fn membership(&mut self, item: &Value, is_in: bool, collection: &Value, place: Place) -> Result<Truth> {
        let has_unknowns = |value: &Value| value.has_variables() && !matches!(value, Value::Table(..));
        if !has_unknowns(item) && !has_unknowns(collection) {
            return Ok(Truth::Known(self.contains(collection, item)? == is_in));
        }
        let ((collection, len), mut cases) = (self.iterable(collection.clone())?, Vec::new());
        for position in 0..len {
            self.budget.spend(1)?;
            match self.compare(item, Relation::Equal, &collection.item(position), place)? {
                Truth::Known(true) => return Ok(Truth::Known(is_in)),
                Truth::Known(false) => {}
                Truth::Unknown(case) => cases.push(*case),
            }
        }
        let found = self.joined(Connective::Or, cases, place)?;
        Ok(match self.truth(found, place)? {
            Truth::Known(found) => Truth::Known(found == is_in),
            Truth::Unknown(found) => {
                Truth::Unknown(if is_in { found } else { Box::new(found.complement()?) })
            }
        })
    }

    /// A row or a column also equals its label. What could only ever be unequal by mistake is an error.
    pub(super) fn equal(&self, a: &Value, b: &Value) -> Result<bool> {
        match (a, b) {
            (Value::Text(_, text), &Value::Whole(number, axis))
            | (&Value::Whole(number, axis), Value::Text(_, text)) => {
                if self.words().label(number, axis).is_some() {
                    return Ok(self.labelled.and_then(|ground| ground.line(text, axis))
                        == Some(Value::whole(number)));
                }
                if text.parse() == Ok(number) {
                    let cause = format!("the text '{text}' is compared with the number {number}");
                    return Err(Error::new(
                        cause,
                        format!(
                            "write `'{text}'` in quotes, or turn the text into a number with `number(…)`"
                        ),
                    ));
                }
                Ok(false)
            }
            (Value::Pair(..), Value::Pair(..))
            | (Value::Table(..), Value::Table(..))
            | (Value::Text(..), Value::Text(..)) => Ok(a == b),
            _ if a.has_variables() || b.has_variables() => {
                Err(self.no_number(if a.has_variables() { a } else { b }))
            }
            _ if self.labelled.is_some() && a.list_len().is_some() && a.list_len() == b.list_len() => {
                self.budget.spend(a.size())?;
                a.items().zip(b.items()).try_fold(true, |so_far, (a, b)| Ok(so_far && self.equal(&a, &b)?))
            }
            _ => self.budget.spend(a.size().min(b.size()) / 4).map(|()| a == b),
        }
    }

    /// Numbers by value, texts by their characters, and lists item by item.
    pub(super) fn order(&self, a: &Value, b: &Value) -> Result<Ordering> {
        let is_numeric = |value: &Value| value.as_number().is_some() || infinite_part(value) != 0;
        match (a, b) {
            (Value::Whole(a, _), Value::Whole(b, _)) => Ok(a.cmp(b)),
            (Value::Text(_, a), Value::Text(_, b)) => Ok(a.cmp(b)),
            _ if is_numeric(a) && is_numeric(b) => {
                Ok((infinite_part(a), a.as_number()).cmp(&(infinite_part(b), b.as_number())))
            }
            _ if a.list_len().is_some()
                && b.list_len().is_some()
                && !a.has_variables()
                && !b.has_variables() =>
            {
                for (a, b) in a.items().zip(b.items()) {
                    self.budget.spend(1)?;
                    if let order @ (Ordering::Less | Ordering::Greater) = self.order(&a, &b)? {
                        return Ok(order);
                    }
                }
                Ok(a.list_len().cmp(&b.list_len()))
            }
            _ => Err(self.no_number(if is_numeric(a) { b } else { a })),
        }
    }
}

fn infinite_part(value: &Value) -> i8 {
    if let Value::Infinity(sign) = value { *sign } else { 0 }
}

fn no_value(what: &str) -> Error {
    Error::new(
        format!("`{what}` has no value"),
        "leave these turns out with a filter such as `if distance(a, b) < inf`",
    )
}

fn infinite_factor() -> Error {
    Error::new(
        "`inf` can only be a bound, or be compared",
        "leave these turns out with a filter such as `if distance(a, b) < inf`",
    )
}
