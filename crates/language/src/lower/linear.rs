//! Sums of multiples of atoms, in exact decimals.

use base::Number;
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::limits;
use crate::value::Value;

/// A variable of the model, or a function of variables that is not linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Atom {
    Variable(u32),
    /// The product of two binary variables.
    Product(usize),
    Node(usize),
}

const PRODUCT: u32 = 1 << 30;
const NODE: u32 = 1 << 31;

/// Packed, it takes half the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(Rust, packed(8))]
pub(crate) struct Term {
    atom: u32,
    decimals: u32,
    units: i128,
}

impl Term {
    #[inline]
    pub(super) fn new(atom: Atom, coefficient: Number) -> Term {
        let atom = match atom {
            Atom::Variable(variable) => variable,
            Atom::Product(product) => PRODUCT | product as u32,
            Atom::Node(node) => NODE | node as u32,
        };
        Term { atom, decimals: coefficient.decimals(), units: coefficient.units() }
    }

    #[inline]
    pub(super) fn atom(self) -> Atom {
        match self.atom {
            ..PRODUCT => Atom::Variable(self.atom),
            PRODUCT..NODE => Atom::Product((self.atom - PRODUCT) as usize),
            NODE.. => Atom::Node((self.atom - NODE) as usize),
        }
    }

    #[inline]
    pub(super) fn is_variable(self) -> bool {
        self.atom < PRODUCT
    }

    #[inline]
    pub(super) fn coefficient(self) -> Number {
        Number::new(self.units, self.decimals)
    }

    #[inline]
    pub(super) fn is_positive(self) -> bool {
        self.units > 0
    }

    #[inline]
    fn times(self, factor: Number) -> Result<Term> {
        Ok(Term::new(self.atom(), times(self.coefficient(), factor)?))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Linear {
    /// An atom may be here twice, until [`tidy`](Self::tidy) adds them up.
    pub(crate) terms: SmallVec<[Term; 3]>,
    pub(crate) constant: Number,
    /// It is known to be 0 or 1, which its atoms' bounds alone may not show.
    pub(super) is_truth: bool,
}

impl Linear {
    #[inline]
    pub(crate) fn constant(constant: Number) -> Linear {
        Linear { constant, ..Linear::default() }
    }

    #[inline]
    pub(super) fn of(atom: Atom) -> Linear {
        let mut linear = Linear::default();
        linear.terms.push(Term::new(atom, Number::ONE));
        linear
    }

    /// A finite number or an unknown.
    #[inline]
    pub(crate) fn from_value(value: Value) -> Option<Linear> {
        match value {
            Value::Variable(variable) => Some(Linear::of(Atom::Variable(variable))),
            Value::Formula(formula) => Some(std::sync::Arc::unwrap_or_clone(formula)),
            _ => value.as_number().map(Linear::constant),
        }
    }

    #[inline]
    pub(crate) fn into_value(self) -> Value {
        match self.terms[..] {
            [] => Value::number(self.constant),
            _ if let Some(Atom::Variable(variable)) = self.lone_atom() => Value::Variable(variable),
            _ => Value::Formula(self.into()),
        }
    }

    /// The atom that it is, if it is nothing more.
    #[inline]
    pub(super) fn lone_atom(&self) -> Option<Atom> {
        let [term] = self.terms[..] else { return None };
        ((term.units, term.decimals) == (1, 0) && self.constant == Number::ZERO).then(|| term.atom())
    }

    pub(super) fn has_only_variables(&self) -> bool {
        self.terms.iter().all(|term| term.is_variable())
    }

    #[inline]
    pub(crate) fn add_variable(&mut self, variable: u32, coefficient: Number) -> Result<()> {
        self.add_term(Atom::Variable(variable), coefficient)
    }

    #[inline]
    pub(super) fn add_term(&mut self, atom: Atom, coefficient: Number) -> Result<()> {
        if coefficient != Number::ZERO {
            self.make_room(1)?;
            self.terms.push(Term::new(atom, coefficient));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn add_constant(&mut self, constant: Number) -> Result<()> {
        if constant != Number::ZERO {
            (self.constant, self.is_truth) = (plus(self.constant, constant)?, false);
        }
        Ok(())
    }

    /// Adds `factor` times another.
    #[inline]
    pub(crate) fn add(&mut self, factor: Number, other: &Linear) -> Result<()> {
        if factor == Number::ZERO {
            return Ok(());
        }
        self.make_room(other.terms.len())?;
        if factor == Number::ONE {
            self.terms.extend_from_slice(&other.terms);
            return self.add_constant(other.constant);
        }
        for term in &other.terms {
            self.terms.push(term.times(factor)?);
        }
        self.add_constant(times(factor, other.constant)?)
    }

    #[inline]
    fn make_room(&mut self, more: usize) -> Result<()> {
        self.is_truth &= more == 0;
        if self.terms.len() + more > limits::ITEMS {
            return Err(Error::past_limit("this sum has", limits::ITEMS, "terms"));
        }
        self.terms.try_reserve(more).map_err(|_| base::Halt::OutOfMemory.into())
    }

    #[inline]
    pub(crate) fn scaled(mut self, factor: Number) -> Result<Linear> {
        if factor == Number::ONE {
            return Ok(self);
        }
        if factor == Number::ZERO {
            return Ok(Linear::default());
        }
        for term in &mut self.terms {
            *term = term.times(factor)?;
        }
        Ok(Linear { constant: times(self.constant, factor)?, terms: self.terms, is_truth: false })
    }

    pub(crate) fn negated(self) -> Result<Linear> {
        self.scaled(MINUS_ONE.into())
    }

    pub(super) fn plus(mut self, factor: impl Into<Number>, other: &Linear) -> Result<Linear> {
        self.add(factor.into(), other)?;
        Ok(self)
    }

    pub(super) fn shifted(mut self, constant: impl Into<Number>) -> Result<Linear> {
        self.add_constant(constant.into())?;
        Ok(self)
    }

    /// The opposite of a truth.
    pub(crate) fn complement(self) -> Result<Linear> {
        Ok(Linear { is_truth: true, ..self.negated()?.shifted(1)? })
    }

    /// Sorts the terms, variables first, with each atom once and none times 0.
    pub(crate) fn tidy(&mut self) -> Result<()> {
        if self.terms.is_sorted_by(|a, b| a.atom < b.atom) {
            return Ok(());
        }
        self.terms.sort_unstable_by_key(|term| term.atom);
        let mut kept = 0;
        for position in 1..self.terms.len() {
            let (last, next) = (self.terms[kept], self.terms[position]);
            if last.atom == next.atom {
                self.terms[kept] = Term::new(last.atom(), plus(last.coefficient(), next.coefficient())?);
            } else {
                kept += 1;
                self.terms[kept] = next;
            }
        }
        self.terms.truncate(kept + 1);
        self.terms.retain(|term| term.units != 0);
        Ok(())
    }

    /// Divides a sum by a positive number that goes into each coefficient, and leaves out its constant.
    pub(super) fn in_steps(&self, step: Number) -> Result<Linear> {
        let mut whole = Linear::default();
        for term in &self.terms {
            whole.add_term(term.atom(), floor_quotient(term.coefficient(), step)?.into())?;
        }
        Ok(whole)
    }
}

const MINUS_ONE: i128 = -1;

#[inline]
pub(super) fn plus(a: Number, b: Number) -> Result<Number> {
    a.checked_add(b).ok_or_else(Error::overflow)
}

#[inline]
pub(super) fn minus(a: Number, b: Number) -> Result<Number> {
    a.checked_sub(b).ok_or_else(Error::overflow)
}

#[inline]
pub(super) fn times(a: Number, b: Number) -> Result<Number> {
    a.checked_mul(b).ok_or_else(Error::overflow)
}

/// Both in units of the last decimal place of either, and the number of those places.
fn aligned(a: Number, b: Number) -> Result<(i128, i128, u32)> {
    let decimals = a.decimals().max(b.decimals());
    let (a, b) = a.in_units(decimals).zip(b.in_units(decimals)).ok_or_else(Error::overflow)?;
    Ok((a, b, decimals))
}

/// The divisor is positive.
pub(super) fn floor_quotient(dividend: Number, divisor: Number) -> Result<i128> {
    let (dividend, divisor, _) = aligned(dividend, divisor)?;
    Ok(if divisor == 1 { dividend } else { dividend.div_euclid(divisor) })
}

/// The greatest number of which both are whole multiples.
pub(super) fn common_step(a: Number, b: Number) -> Result<Number> {
    let (a, b, decimals) = aligned(a, b)?;
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 && a != b {
        (a, b) = (b, a % b);
    }
    Ok(Number::new(a.try_into().map_err(|_| Error::overflow())?, decimals))
}
