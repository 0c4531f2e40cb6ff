//! Questions about all the optima: what they are, and what they have in common. The optima of the whole program are
//! all the combinations of its parts' optima.

use super::cliques;
use super::domain::{Assumption, Domain};
use super::matrix::Matrix;
use super::maximise::unless_expired;
use super::oracle::{Oracle, solve_afresh};
use super::parts::{self, Keep, Part};
use super::program::Program;
use crate::Error;
use base::memory::{collected, push};
use base::{Halt, Meter, Watch};

/// Visits legal values whose gain is `optimum`, which must be the greatest, until `visit` returns false: one for each
/// way to set the shown variables. Returns whether the list was exhausted.
pub(crate) fn optima(
    program: &Program,
    optimum: i128,
    watch: &Watch,
    visit: &mut dyn FnMut(&[i64]) -> bool,
) -> Result<bool, Error> {
    program.check_sizes()?;
    Ok(unless_expired(list(program, optimum, &Meter::new(watch), visit))?.unwrap_or(false))
}

/// For each shown variable, its value if that is the same in every optimum. `best` must be one. `None` if time ran out.
pub(crate) fn backbone(
    program: &Program,
    best: &[i64],
    watch: &Watch,
) -> Result<Option<Vec<Option<i64>>>, Error> {
    program.check_sizes()?;
    let meter = Meter::new(watch);
    let mut common = collected(best.iter().take(program.shown).copied().map(Some))?;
    let result = parts_of(program, &meter).and_then(|parts| {
        parts.iter().try_for_each(|part| strike_out_differences(part, best, &mut common, &meter))
    });
    Ok(unless_expired(result)?.map(|()| common))
}

/// The parts that have a shown variable.
fn parts_of(program: &Program, meter: &Meter) -> Result<Vec<Part>, Halt> {
    let matrix = cliques::merge(Matrix::copy_of(program, meter)?, meter)?;
    let mut parts = parts::split(&matrix, Keep::All, meter)?.map_or(Vec::new(), |split| split.parts);
    parts.retain(|part| part.shown(program.shown) > 0);
    Ok(parts)
}

/// The steps from a domain to a solution's first `shown` values, each with the values that it leaves out. Variables
/// in use go first: once they are settled, propagation settles most of the others.
fn steps(shown: usize) -> impl Iterator<Item = (usize, bool)> {
    [false, true].into_iter().flat_map(move |upward| (0..shown).map(move |variable| (variable, upward)))
}

/// The variable's values beyond `value` in one direction, and the others. `None` if there are none beyond.
fn divide(domain: &Domain, variable: usize, value: i64, upward: bool) -> Option<[Assumption; 2]> {
    let (lower, upper) = (domain.lower[variable], domain.upper[variable]);
    let ranges = match upward {
        true if value < upper => [(value + 1, upper), (lower, value)],
        false if value > lower => [(lower, value - 1), (value, upper)],
        _ => return None,
    };
    Some(ranges.map(|(lower, upper)| Assumption { variable, lower, upper }))
}

/// Lists one part's optima by Lawler's partition: the others differ from one that was found at a first step.
struct Lister<'a> {
    matrix: &'a Matrix,
    shown: usize,
    oracle: Oracle<'a>,
    domain: Domain,
    path: Vec<Assumption>,
    /// What is still to be searched: so much of the path, with the domain's mark there, and one more assumption.
    open: Vec<(usize, usize, Assumption)>,
}

impl Lister<'_> {
    fn assume(&mut self, assumption: Assumption, meter: &Meter) -> Result<bool, Halt> {
        push(&mut self.path, assumption)?;
        self.domain.narrow(self.matrix, assumption.variable, assumption.lower, assumption.upper)?;
        self.domain.propagate(self.matrix, meter)
    }

    fn descend_to(&mut self, solution: &[i64], meter: &Meter) -> Result<(), Halt> {
        meter.spend(2 * self.shown)?;
        for (variable, upward) in steps(self.shown) {
            if let Some([beyond, rest]) = divide(&self.domain, variable, solution[variable], upward) {
                push(&mut self.open, (self.path.len(), self.domain.mark(), beyond))?;
                self.assume(rest, meter)?;
            }
        }
        Ok(())
    }

    fn next(&mut self, meter: &Meter) -> Result<Option<Vec<i64>>, Halt> {
        while let Some((depth, mark, assumption)) = self.open.pop() {
            self.path.truncate(depth);
            self.domain.undo(self.matrix, mark);
            if self.assume(assumption, meter)?
                && let Some(solution) = self.oracle.find(&self.path, meter)?
            {
                self.descend_to(&solution, meter)?;
                return Ok(Some(solution));
            }
        }
        Ok(None)
    }
}

/// One part's optima, as a wheel of an odometer.
struct Wheel<'a> {
    /// Lists the optima that are still to come.
    lister: Option<Box<Lister<'a>>>,
    /// The optima so far, of which the last wheel needs only the first.
    seen: Vec<Vec<i64>>,
    place: usize,
}

fn list(
    program: &Program,
    optimum: i128,
    meter: &Meter,
    visit: &mut dyn FnMut(&[i64]) -> bool,
) -> Result<bool, Halt> {
    let Some(mut values) = solve_afresh(program, optimum, meter)? else { return Ok(true) };
    if !visit(&values) {
        return Ok(false);
    }
    let parts = parts_of(program, meter)?;
    let mut wheels: Vec<Wheel> = Vec::new();
    let mut index = 0;
    while let Some(part) = parts.get(index) {
        if index == wheels.len() {
            let (matrix, first) = (&part.matrix, part.gather(&values)?);
            let mut lister = Lister {
                matrix,
                shown: part.shown(program.shown),
                oracle: Oracle::new(matrix, &first, meter)?,
                domain: Domain::new(matrix, meter)?,
                path: Vec::new(),
                open: Vec::new(),
            };
            lister.descend_to(&first, meter)?;
            push(&mut wheels, Wheel { lister: Some(Box::new(lister)), seen: vec![first], place: 0 })?;
        }
        let wheel = &mut wheels[index];
        wheel.place += 1;
        if let Some(lister) = &mut wheel.lister {
            match lister.next(meter)? {
                Some(next) if index + 1 == parts.len() => wheel.seen = vec![next],
                Some(next) => push(&mut wheel.seen, next)?,
                None => wheel.lister = None,
            }
            wheel.place = wheel.seen.len() - usize::from(wheel.lister.is_some());
        }
        wheel.place %= wheel.seen.len();
        part.scatter(&wheel.seen[wheel.place], &mut values);
        meter.spend(part.variables.len())?;
        if wheel.place == 0 && wheel.lister.is_none() {
            index += 1;
        } else if visit(&values) {
            meter.spend(values.len())?;
            index = 0;
        } else {
            return Ok(false);
        }
    }
    Ok(true)
}

/// For each variable still thought common, looks for an optimum on either side of its value.
fn strike_out_differences(
    part: &Part,
    best: &[i64],
    common: &mut [Option<i64>],
    meter: &Meter,
) -> Result<(), Halt> {
    let (matrix, own) = (&part.matrix, part.gather(best)?);
    let shown = part.shown(common.len());
    let mut oracle = Oracle::new(matrix, &own, meter)?;
    let mut domain = Domain::new(matrix, meter)?;
    let mut settled = Vec::new();
    for (variable, upward) in steps(shown) {
        let is_common = common[part.variables[variable] as usize].is_some();
        let Some([beyond, rest]) = divide(&domain, variable, own[variable], upward).filter(|_| is_common)
        else {
            continue;
        };
        push(&mut settled, beyond)?;
        let other = oracle.find(&settled, meter)?;
        settled.pop();
        if let Some(other) = other {
            for variable in (0..shown).filter(|&variable| own[variable] != other[variable]) {
                common[part.variables[variable] as usize] = None;
            }
        } else {
            settled.push(rest);
            domain.narrow(matrix, variable, rest.lower, rest.upper)?;
            domain.propagate(matrix, meter)?;
        }
    }
    Ok(())
}
