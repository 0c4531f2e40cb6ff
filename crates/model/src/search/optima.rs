//! Questions about all the optima: what they are, and what they have in common. The optima of the whole program are
//! all the combinations of its parts' optima.

use super::cliques;
use super::matrix::Matrix;
use super::maximise::improve;
use super::meter::{Meter, Stop, unless_expired};
use super::parts::{self, Keep, Part};
use super::portfolio::Knowledge;
use super::program::Program;
use super::tree::{Step, Tree};
use crate::Error;
use base::Watch;
use base::memory::{collected, push};

/// The work spent on a root's relaxation and cuts before the search goes on without them.
const ROOT_EFFORT: u64 = 200_000_000;

/// Visits each distinct assignment whose gain is `optimum`, which must be the greatest, until `visit` returns false.
/// Returns whether the list was exhausted.
pub fn optima(
    program: &Program,
    optimum: i128,
    watch: &Watch,
    visit: &mut dyn FnMut(&[i64]) -> bool,
) -> Result<bool, Error> {
    Ok(unless_expired(list(program, optimum, &Meter::new(watch), visit))?.unwrap_or(false))
}

/// For each variable, its value if that is the same in every optimum. `best` must be one. `None` if time ran out.
pub fn backbone(program: &Program, best: &[i64], watch: &Watch) -> Result<Option<Vec<Option<i64>>>, Error> {
    let meter = Meter::new(watch);
    let mut common = collected(best.iter().copied().map(Some))?;
    let result = parts_of(program, &meter).and_then(|parts| {
        parts.iter().try_for_each(|part| strike_out_differences(part, best, &mut common, &meter))
    });
    Ok(unless_expired(result)?.map(|()| common))
}

fn parts_of(program: &Program, meter: &Meter) -> Result<Vec<Part>, Stop> {
    let matrix = cliques::merge(Matrix::copy_of(program, meter)?, meter)?;
    Ok(parts::split(&matrix, Keep::All, meter)?.map_or(Vec::new(), |split| split.parts))
}

/// A tree at its root, which has been cut and narrowed for the optimum.
fn tree_for(part: &Part, optimum: i128, meter: &Meter) -> Result<Tree, Stop> {
    let mut tree = Tree::new(Matrix::copy_of(&part.matrix, meter)?, meter)?;
    let until = meter.spent() + ROOT_EFFORT;
    while !tree.has_branched() && meter.spent() < until && tree.advance(optimum, until, meter)?.is_none() {}
    tree.restart();
    Ok(tree)
}

fn next_solution(tree: &mut Tree, optimum: i128, meter: &Meter) -> Result<Option<Vec<i64>>, Stop> {
    Ok(match tree.run(optimum, u64::MAX, meter)? {
        Step::Found(values) => Some(values),
        Step::Exhausted | Step::Paused => None,
    })
}

fn solve_afresh(program: &Program, optimum: i128, meter: &Meter) -> Result<Option<Vec<i64>>, Stop> {
    let mut known = Knowledge::seeking(optimum);
    improve(program, &mut known, meter, &|_, _| {})?;
    Ok(known.best.filter(|best| best.0 == optimum).map(|best| best.1))
}

/// One part's optima, as a wheel of an odometer.
struct Wheel {
    optimum: i128,
    /// Lists the optima that are still to come.
    tree: Option<Box<Tree>>,
    /// The optima so far, of which the last wheel needs only the first.
    seen: Vec<Vec<i64>>,
    place: usize,
}

fn list(
    program: &Program,
    optimum: i128,
    meter: &Meter,
    visit: &mut dyn FnMut(&[i64]) -> bool,
) -> Result<bool, Stop> {
    program.gain_range()?;
    let Some(mut values) = solve_afresh(program, optimum, meter)? else { return Ok(true) };
    if !visit(&values) {
        return Ok(false);
    }
    let parts = parts_of(program, meter)?;
    let mut wheels: Vec<Wheel> = Vec::new();
    let mut index = 0;
    while let Some(part) = parts.get(index) {
        if index == wheels.len() {
            let first = part.gather(&values)?;
            let optimum = part.matrix.gain_of(&first);
            let mut tree = tree_for(part, optimum, meter)?;
            tree.lists_all = true;
            tree.descend_to(&first, meter)?;
            next_solution(&mut tree, optimum, meter)?;
            push(&mut wheels, Wheel { optimum, tree: Some(Box::new(tree)), seen: vec![first], place: 0 })?;
        }
        let wheel = &mut wheels[index];
        wheel.place += 1;
        if let Some(tree) = &mut wheel.tree {
            match next_solution(tree, wheel.optimum, meter)? {
                Some(next) if index + 1 == parts.len() => wheel.seen = vec![next],
                Some(next) => push(&mut wheel.seen, next)?,
                None => wheel.tree = None,
            }
            wheel.place = wheel.seen.len() - usize::from(wheel.tree.is_some());
        }
        wheel.place %= wheel.seen.len();
        part.scatter(&wheel.seen[wheel.place], &mut values);
        meter.spend(part.variables.len())?;
        if wheel.place == 0 && wheel.tree.is_none() {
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
) -> Result<(), Stop> {
    let own = part.gather(best)?;
    let optimum = part.matrix.gain_of(&own);
    let mut tree = tree_for(part, optimum, meter)?;
    let mut tree_effort = 100 * part.matrix.size() as u64;
    // Variables in use go first: once they are settled, propagation settles most of the others.
    for upward in [false, true] {
        for (variable, &value) in own.iter().enumerate() {
            let (lower, upper) = tree.bounds_of(variable);
            let whole = part.variables[variable] as usize;
            if common[whole].is_none() || value == if upward { upper } else { lower } {
                continue;
            }
            let (below, above) = ((lower, value.saturating_sub(1)), (value.saturating_add(1), upper));
            let range = if upward { above } else { below };
            tree.assume(variable, range)?;
            let step = tree.run(optimum, meter.spent() + tree_effort, meter)?;
            tree.restart();
            let other = match step {
                Step::Found(other) => Some(other),
                Step::Exhausted => None,
                // A fresh search has its own cuts and the local searches. The tree may next take as long as it did.
                Step::Paused => {
                    let before = meter.spent();
                    let mut program = Program::clone(&part.matrix);
                    for index in 0..own.len() {
                        let (lower, upper) = if index == variable { range } else { tree.bounds_of(index) };
                        program.set_bounds(index, lower, upper);
                    }
                    let other = solve_afresh(&program, optimum, meter)?;
                    tree_effort = meter.spent() - before;
                    other
                }
            };
            match other {
                Some(other) => {
                    for ((&whole, own), other) in part.variables.iter().zip(&own).zip(&other) {
                        if own != other {
                            common[whole as usize] = None;
                        }
                    }
                }
                None => tree.settle(variable, if upward { (lower, value) } else { (value, upper) }, meter)?,
            }
        }
    }
    Ok(())
}
