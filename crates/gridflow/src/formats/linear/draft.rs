//! A model that is still being read.

use model::{Domain, Model, Number, Sense, Sum, Variable};

use super::glossary::Glossary;
use super::names::{Index, Names};
use crate::error::{Error, Result, excerpt};
use crate::program::Program;

/// A bound, or the limit of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Limit {
    Finite(Number),
    Infinite { is_negative: bool },
}

impl Limit {
    /// Reads a number with an optional sign. Solvers write infinity as `inf`, or as `1e20` or more with an exponent.
    #[inline]
    pub(super) fn parse(word: &str) -> Result<Limit> {
        small_whole(word).map_or_else(|| Limit::parse_any(word), |number| Ok(Limit::Finite(number)))
    }

    fn parse_any(word: &str) -> Result<Limit> {
        let number = number(word);
        if number.as_ref().is_ok_and(|number| number.units().unsigned_abs() < 10u128.pow(20)) {
            return number.map(Limit::Finite);
        }
        let is_spelled_out = word.bytes().all(|byte| !byte.is_ascii_alphabetic());
        match word.parse::<f64>() {
            Ok(huge) if huge.abs() >= 1e20 && !is_spelled_out => {
                Ok(Limit::Infinite { is_negative: huge < 0.0 })
            }
            _ => number.map(Limit::Finite),
        }
    }

    pub(super) fn as_lower(self) -> Result<Option<Number>> {
        self.unless_infinite(true)
    }

    pub(super) fn as_upper(self) -> Result<Option<Number>> {
        self.unless_infinite(false)
    }

    fn unless_infinite(self, is_lower: bool) -> Result<Option<Number>> {
        match self {
            Limit::Finite(number) => Ok(Some(number)),
            Limit::Infinite { is_negative } if is_negative == is_lower => Ok(None),
            Limit::Infinite { .. } => Err(Error::new("no value can reach this infinite limit")
                .cure("give a number, or change the sign or the comparison")),
        }
    }
}

/// Most numbers are a few digits and nothing else.
#[inline(always)]
fn small_whole(word: &str) -> Option<Number> {
    let append = |whole: u64, byte: u8| byte.is_ascii_digit().then(|| 10 * whole + u64::from(byte - b'0'));
    let whole = if (1..=18).contains(&word.len()) { word.bytes().try_fold(0, append) } else { None };
    whole.map(|whole| i128::from(whole).into())
}

#[inline(always)]
pub(super) fn number(word: &str) -> Result<Number> {
    small_whole(word).map_or_else(|| any_number(word), Ok)
}

fn any_number(word: &str) -> Result<Number> {
    word.parse().map_err(|why| {
        Error::new(format!("cannot read `{}`: {why}", excerpt(word)))
            .cure("write a number such as `12`, `-0.5` or `2e6`, with at most 38 digits")
    })
}

/// Refuses a part of the format by its name.
pub(super) fn unsupported(what: &str) -> Error {
    Error::new(format!("{what} are not supported"))
        .cure("state the model with linear rows, and with integer or real variables")
}

#[derive(Default)]
pub(super) struct Draft {
    pub(super) model: Model,
    pub(super) variables: Index,
    pub(super) objective: Sum,
}

impl Draft {
    /// The variable with this name. A new one is real, and 0 or more.
    #[inline]
    pub(super) fn variable(&mut self, name: &str) -> Result<Variable> {
        if let Some(number) = self.variables.find(name) {
            return Ok(Variable::from_index(number));
        }
        self.variables.add(name)?;
        Ok(self.model.add_variable(Domain::Real, Some(Number::ZERO), None)?)
    }

    /// Replaces the bounds that are given, and keeps the others.
    pub(super) fn bound(
        &mut self,
        variable: Variable,
        lower: Option<Limit>,
        upper: Option<Limit>,
    ) -> Result<()> {
        let (old_lower, old_upper) = self.model.bounds(variable);
        let lower = lower.map_or(Ok(old_lower), Limit::as_lower)?;
        let upper = upper.map_or(Ok(old_upper), Limit::as_upper)?;
        Ok(self.model.set_bounds(variable, lower, upper)?)
    }

    /// Makes a variable 0 or 1. Bounds that fix it to one of them still hold.
    pub(super) fn make_binary(&mut self, variable: Variable) -> Result<()> {
        let (lower, upper) = self.model.bounds(variable);
        let upper = upper.map_or(Number::ONE, |upper| upper.min(Number::ONE));
        self.model.set_domain(variable, Domain::Integer)?;
        Ok(self.model.set_bounds(variable, lower.max(Some(Number::ZERO)), Some(upper))?)
    }

    pub(super) fn finish(mut self, sense: Sense, rows: Names) -> Result<Program> {
        self.model.add_goal(sense, self.objective)?;
        Ok(Program::new(self.model, Box::new(Glossary::new(self.variables.names, rows)), None))
    }
}
