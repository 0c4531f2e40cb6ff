//! The search against brute force, and on programs whose optima are known.

use std::cell::RefCell;

use fastrand::Rng;
use web_time::Instant;

use super::anneal::Annealer;
use super::gradient::Gradient;
use super::learning::Learner;
use super::matrix::Matrix;
use super::neighbourhood::Neighbourhoods;
use super::state::State;
use super::tree::Tree;
use super::{Program, backbone, maximise, optima};
use crate::Error;
use base::{Meter, Watch};

fn gain(program: &Program, values: &[i64]) -> i128 {
    program.variables().zip(values).map(|((_, _, gain), &value)| gain * i128::from(value)).sum()
}

fn is_legal(program: &Program, values: &[i64]) -> bool {
    program.variables().zip(values).all(|((lower, upper, _), value)| (lower..=upper).contains(value))
        && program.rows().all(|(terms, min, max)| {
            let sum: i128 = terms.map(|(variable, factor)| factor * i128::from(values[variable])).sum();
            min.is_none_or(|min| min <= sum) && max.is_none_or(|max| sum <= max)
        })
}

/// All optima, in order.
fn brute_force(program: &Program) -> Vec<Vec<i64>> {
    let bounds: Vec<_> = program.variables().collect();
    let mut values: Vec<i64> = bounds.iter().map(|bounds| bounds.0).collect();
    let mut best: Vec<Vec<i64>> = Vec::new();
    loop {
        if is_legal(program, &values) {
            best.retain(|other| gain(program, other) >= gain(program, &values));
            if best.first().is_none_or(|other| gain(program, other) == gain(program, &values)) {
                best.push(values.clone());
            }
        }
        let Some(place) = (0..values.len()).rfind(|&place| values[place] < bounds[place].1) else {
            return best;
        };
        values[place] += 1;
        for later in place + 1..values.len() {
            values[later] = bounds[later].0;
        }
    }
}

/// Packings, covers, quotas and general rows, on a few variables with gains of very different sizes.
fn random_program(rng: &mut Rng) -> Program {
    let mut program = Program::default();
    let style = rng.u8(..5);
    let has_amounts = style > 1 && rng.bool();
    let count = rng.usize(..=if has_amounts { 6 } else { 11 });
    let large = [0, 1, 1000, 1_000_000_000, 1_000_000_000_000_000, 1 << 100, 1 << 116][rng.usize(..7)];
    let small = [0, 1, 9][rng.usize(..3)];
    for _ in 0..count {
        let lower = if has_amounts {
            [0, 0, 2, -1, -5, 1 << 61, -1 << 62][rng.usize(..if large > 1 << 50 { 5 } else { 7 })]
        } else {
            0
        };
        let size = large * rng.i128(0..3) + rng.i128(small.min(1)..=small);
        let is_cost = style == 1 || style > 1 && rng.u8(..3) == 0;
        let width = if has_amounts { rng.i64(0..=3) } else { 1 };
        program.add_variable(lower, lower + width, if is_cost { -size } else { size }).unwrap();
    }
    let sample: Vec<i64> = program.variables().map(|(lower, upper, _)| rng.i64(lower..=upper)).collect();
    for _ in 0..rng.usize(..=if style < 2 { 2 * count } else { count + 1 }) {
        let size = rng.usize(2..=if style < 2 { 3 } else { 7 });
        let mut terms = Vec::new();
        for variable in rng.choose_multiple(0..count, size) {
            let factor = match style {
                0..=2 => 1,
                3 => rng.i128(-4..=4),
                _ => [1, -1, 1_000_000_000_000_000, 1_000_000_000_000_003][rng.usize(..4)],
            };
            terms.push((variable, factor));
        }
        let sum: i128 = terms.iter().map(|&(variable, factor)| factor * i128::from(sample[variable])).sum();
        let (min, max) = match style {
            0 => (None, Some(1)),
            1 => (Some(1), None),
            _ => {
                let miss = i128::from(rng.u8(..8) == 0);
                (rng.bool().then(|| sum + miss - rng.i128(0..2)), rng.bool().then(|| sum + rng.i128(0..2)))
            }
        };
        program.add_row(terms, min, max).unwrap();
    }
    program
}

fn all_optima(program: &Program, optimum: i128) -> Vec<Vec<i64>> {
    let mut listed = Vec::new();
    let mut keep = |values: &[i64]| {
        assert!(is_legal(program, values) && gain(program, values) == optimum);
        listed.push(values[..program.shown.min(values.len())].to_vec());
        true
    };
    assert!(optima(program, optimum, &Watch::default(), &mut keep).unwrap());
    listed.sort();
    listed
}

/// The proved optimum, after checking its values and every report on the way.
fn solve(program: &Program) -> Option<(i128, Vec<i64>)> {
    let reports = RefCell::new(Vec::new());
    let report = |value, bound| reports.borrow_mut().push((value, bound));
    let found = maximise(program, None, &Watch::default(), &report).unwrap();
    assert!(found.proved);
    let best = found.best?;
    assert!(is_legal(program, &best));
    assert_eq!(gain(program, &best), found.bound);
    assert!(
        reports.borrow().iter().all(|&(value, bound)| value <= Some(found.bound) && found.bound <= bound)
    );
    Some((found.bound, best))
}

#[test]
fn optima_and_backbones_agree_with_brute_force() {
    let mut infeasible = 0;
    for seed in 0..3000 {
        let mut program = random_program(&mut Rng::with_seed(seed));
        let mut expected = brute_force(&program);
        let found = solve(&program);
        assert_eq!(
            found.as_ref().map(|found| found.0),
            expected.first().map(|best| gain(&program, best)),
            "{seed}"
        );
        let Some((optimum, best)) = found else {
            infeasible += 1;
            continue;
        };
        let shown = best.len().min(seed as usize % 16);
        program.show(shown);
        expected.iter_mut().for_each(|values| values.truncate(shown));
        expected.dedup();
        assert_eq!(all_optima(&program, optimum), expected, "seed {seed}");
        let common =
            (0..shown).map(|at| expected.iter().all(|other| other[at] == best[at]).then_some(best[at]));
        assert_eq!(
            backbone(&program, &best, &Watch::default()).unwrap(),
            Some(common.collect()),
            "seed {seed}"
        );
    }
    assert!((100..1000).contains(&infeasible), "{infeasible}");
}

/// The local searches solve most small programs before the provers are tested by them.
#[test]
fn each_prover_alone_and_the_gradient_bound_agree_with_brute_force() {
    let watch = Watch::default();
    let meter = Meter::new(&watch);
    for seed in 3000..7000 {
        let program = random_program(&mut Rng::with_seed(seed));
        let expected = brute_force(&program).first().map(|best| gain(&program, best));
        let matrix = Matrix::copy_of(&program, &meter).unwrap();
        let mut gradient = Gradient::new(&matrix, &meter).unwrap();
        gradient.run(&matrix, meter.spent() + 5000, &meter).unwrap();
        assert!(Some(gradient.bound(&matrix, &meter).unwrap()) >= expected, "seed {seed}");
        assert_eq!(by_tree(&program), expected, "seed {seed}");
        assert!(by_learner(&program).is_none_or(|found| found == expected), "seed {seed}");
    }
}

fn checked_value(program: &Program, state: State) -> Option<i128> {
    assert!(state.is_proved() && state.incumbent.iter().all(|best| is_legal(program, &best.1)));
    state.value()
}

fn by_tree(program: &Program) -> Option<i128> {
    let (meter, mut state) = (&Meter::new(&Watch::default()), State::new(program));
    let mut tree = Tree::new(Matrix::copy_of(program, meter).unwrap(), meter).unwrap();
    let mut least_bound = i128::MAX;
    while !state.is_proved() {
        state.follow(program, |target| tree.run(target, meter.spent() + 20_000, meter)).unwrap();
        least_bound = least_bound.min(tree.bound().max(state.target() - 1));
    }
    assert!(Some(least_bound) >= state.value());
    checked_value(program, state)
}

/// `None` if the numbers are too large for it.
fn by_learner(program: &Program) -> Option<Option<i128>> {
    let (meter, mut state) = (&Meter::new(&Watch::default()), State::new(program));
    let mut learner = Learner::new(&Matrix::copy_of(program, meter).unwrap(), meter).unwrap()?;
    state.follow(program, |target| learner.run(target, u64::MAX, meter)).unwrap();
    Some(checked_value(program, state))
}

/// These are too large for brute force, and large enough for cuts, dives, the shelf and long chains of reasons. The
/// tree and the learner share no reasoning.
#[test]
fn the_provers_agree_with_each_other_on_larger_programs() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let (count, width) = [(30, 1), (16, 3), (9, 40)][rng.usize(..3)];
        let largest = [1, 4, 9, 300][rng.usize(..4)];
        let mut program = Program::default();
        for lower in (0..count).map(|index| -(index as i64 % 3)) {
            program.add_variable(lower, lower + width, rng.i128(-9..=9)).unwrap();
        }
        let sample: Vec<i64> = program.variables().map(|(lower, upper, _)| rng.i64(lower..=upper)).collect();
        for _ in 0..count {
            let variables = rng.choose_multiple(0..count, 5);
            let terms: Vec<_> =
                variables.into_iter().map(|own| (own, rng.i128(-largest..=largest))).collect();
            let sum: i128 = terms.iter().map(|&(own, factor)| factor * i128::from(sample[own])).sum();
            let room = largest * i128::from(width);
            let min = (rng.u8(..4) == 0).then(|| sum - rng.i128(0..=room));
            program.add_row(terms, min, Some(sum + rng.i128(0..=room))).unwrap();
        }
        let expected = by_tree(&program);
        assert!(expected >= Some(gain(&program, &sample)), "seed {seed}");
        assert_eq!(by_learner(&program), Some(expected), "seed {seed}");
        assert_eq!(solve(&program).map(|found| found.0), expected, "seed {seed}");
    }
}

/// A refutation by clauses takes thousands of conflicts, so it outlives restarts and reductions.
#[test]
fn the_learner_finds_no_room_for_one_pigeon_too_many() {
    let mut program = square(9, || 0);
    add_groups(&mut program, 9, 1, 9, |row, _| row);
    add_groups(&mut program, 9, 0, 1, |_, column| column);
    assert_eq!(by_learner(&program), Some(Some(0)));
    program.add_row((0..9).map(|row| (9 * row, 1)), None, Some(0)).unwrap();
    assert_eq!(by_learner(&program), Some(None));
}

#[test]
fn local_searches_stay_legal_and_keep_count_of_their_gain() {
    let watch = Watch::default();
    let meter = Meter::new(&watch);
    let mut improved = 0;
    for seed in 7000..7600 {
        let program = random_program(&mut Rng::with_seed(seed));
        let mut reversed = program.clone();
        for (variable, (_, _, gain)) in program.variables().enumerate() {
            reversed.set_gain(variable, -gain);
        }
        let Some((_, worst)) = solve(&reversed).filter(|found| !found.1.is_empty()) else { continue };
        let matrix = Matrix::copy_of(&program, &meter).unwrap();
        let mut annealer = Annealer::cold(&matrix, &worst, 200, &meter).unwrap();
        annealer.run(&matrix, &worst, i128::MAX, meter.spent() + 20_000, &meter).unwrap();
        let mut patches = Neighbourhoods::new(&matrix, &worst, &meter).unwrap();
        patches.run(&matrix, &worst, i128::MAX, meter.spent() + 5000, &meter).unwrap();
        for (values, claimed) in
            [(&annealer.record.values, annealer.record.gain), (&patches.best.values, patches.best_gain)]
        {
            assert!(is_legal(&program, values), "seed {seed}");
            assert_eq!(gain(&program, values), claimed, "seed {seed}");
            improved += usize::from(claimed > gain(&program, &worst));
        }
    }
    assert!(improved > 400, "{improved}");
}

/// A variable for each cell of a square.
fn square(side: usize, mut gain: impl FnMut() -> i128) -> Program {
    let mut program = Program::default();
    for _ in 0..side * side {
        program.add_variable(0, 1, gain()).unwrap();
    }
    program
}

/// Adds a row for each set of cells on which `group` agrees.
fn add_groups(
    program: &mut Program,
    side: usize,
    min: i128,
    max: i128,
    group: impl Fn(usize, usize) -> usize,
) {
    for number in 0..2 * side {
        let cells: Vec<_> =
            (0..side * side).filter(|cell| group(cell / side, cell % side) == number).collect();
        if !cells.is_empty() {
            program.add_row(cells.into_iter().map(|cell| (cell, 1)), Some(min), Some(max)).unwrap();
        }
    }
}

fn queens(side: usize, gain: impl FnMut() -> i128) -> Program {
    let mut program = square(side, gain);
    add_groups(&mut program, side, 0, 1, |row, _| row);
    add_groups(&mut program, side, 0, 1, |_, column| column);
    add_groups(&mut program, side, 0, 1, |row, column| row + column);
    add_groups(&mut program, side, 0, 1, |row, column| row + side - column);
    program
}

fn king_moves(side: usize) -> impl Iterator<Item = [usize; 2]> {
    let near = move |[a, b]: &[usize; 2]| *b < side * side && (a % side).abs_diff(b % side) <= 1;
    (0..side * side)
        .flat_map(move |cell| [1, side - 1, side, side + 1].map(|step| [cell, cell + step]))
        .filter(near)
}

fn add_kings(program: &mut Program, side: usize) {
    for pair in king_moves(side) {
        program.add_row(pair.map(|cell| (cell, 1)), None, Some(1)).unwrap();
    }
}

#[test]
fn eight_queens_have_92_optima_and_listing_stops_when_asked() {
    let program = queens(8, || 1);
    let mut listed = all_optima(&program, 8);
    listed.dedup();
    assert_eq!(listed.len(), 92);
    assert!(listed.iter().all(|values| is_legal(&program, values)));

    let mut visits = 0;
    let mut three = |_: &[i64]| {
        visits += 1;
        visits < 3
    };
    assert!(!optima(&program, 8, &Watch::default(), &mut three).unwrap());
    assert_eq!(visits, 3);
}

#[test]
fn small_differences_between_huge_gains_are_resolved() {
    for large in [1_000_000_000, 1_000_000_000_000_000, 1 << 90] {
        let mut rng = Rng::with_seed(1);
        let extras: Vec<i128> = (0..64).map(|_| rng.i128(0..9)).collect();
        let mut extra = extras.iter();
        let program = queens(8, || large + extra.next().unwrap());
        let expected = all_optima(&queens(8, || 1), 8).iter().map(|values| gain(&program, values)).max();
        assert_eq!(solve(&program).map(|found| found.0), expected);
    }
}

#[test]
fn pairs_of_kings_are_merged_into_blocks() {
    let mut program = square(100, || 1);
    add_kings(&mut program, 100);
    assert_eq!(solve(&program).unwrap().0, 2500);
}

#[test]
fn a_cover_by_three_families_takes_one_of_them() {
    let side = 60;
    let mut program = Program::default();
    for _ in 0..4 * side {
        program.add_variable(0, 1, -1).unwrap();
    }
    for cell in 0..side * side {
        let (row, column) = (cell / side, cell % side);
        program
            .add_row([row, side + column, 2 * side + row + column].map(|line| (line, 1)), Some(1), None)
            .unwrap();
    }
    assert_eq!(solve(&program).unwrap().0, -60);
}

#[test]
fn odd_cycles_of_huge_amounts_are_solved_to_the_unit() {
    for room in [7, 1_000_000_001, (1 << 61) + 1] {
        let mut program = Program::default();
        for _ in 0..5 {
            program.add_variable(0, room, 3).unwrap();
        }
        for first in 0..5 {
            program.add_row([(first, 1), ((first + 1) % 5, 1)], None, Some(room.into())).unwrap();
        }
        assert_eq!(solve(&program).unwrap().0, 3 * (5 * i128::from(room) / 2));
    }
}

#[test]
fn wide_and_negative_bounds_are_solved_to_the_unit() {
    for width in [1000, 1 << 31, 1 << 53, (1 << 62) - 1] {
        let mut program = Program::default();
        for gain in [1, -2, 1] {
            program.add_variable(-width, width, gain).unwrap();
        }
        // The answers are (7k + 2, 5k + 1, z), which gain z - 3k.
        program.add_row([(0, 5), (1, -7)], Some(3), Some(3)).unwrap();
        program.add_row([(0, 1), (1, 1)], Some(-100), Some(500)).unwrap();
        program.add_row([(2, 3), (0, -1)], None, Some(-7)).unwrap();
        assert_eq!(solve(&program).unwrap().0, 3, "{width}");
    }
}

#[test]
fn two_stars_in_each_line_of_eight_have_two_solutions() {
    let mut program = square(8, || 0);
    add_groups(&mut program, 8, 2, 2, |row, _| row);
    add_groups(&mut program, 8, 2, 2, |_, column| column);
    add_kings(&mut program, 8);
    assert_eq!(all_optima(&program, 0).len(), 2);
}

#[test]
fn an_expired_watch_leaves_the_start_and_a_true_bound() {
    let mut program = square(200, || 1);
    add_kings(&mut program, 200);
    let watch = Watch { deadline: Some(Instant::now()), interrupt: None };
    let mut start = vec![0; 200 * 200];
    start[0] = 1;
    let found = maximise(&program, Some(&start), &watch, &|_, _| {}).unwrap();
    assert!(!found.proved && found.bound >= 10_000);
    assert_eq!(found.best, Some(start.clone()));
    assert_eq!(backbone(&program, &start, &watch).unwrap(), None);
    assert!(!optima(&program, 10_000, &watch, &mut |_| true).unwrap());
}

#[test]
fn sums_beyond_the_range_are_refused() {
    let mut program = Program::default();
    program.add_variable(0, 1 << 62, 1 << 64).unwrap();
    assert_eq!(maximise(&program, None, &Watch::default(), &|_, _| {}).unwrap_err(), Error::Overflow);
}
