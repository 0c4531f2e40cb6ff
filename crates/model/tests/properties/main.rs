//! Models against brute force, and certificates against their check.

mod conflicts;
mod corners;
mod random;

use std::collections::BTreeSet;

use fastrand::Rng;
use model::{Domain, Form, Options, Proof, Solution, Status, Values, Variable};
use random::Case;

fn whole(values: &Values) -> Vec<i128> {
    (0..values.len()).map(|variable| values.get(Variable::from_index(variable)).floor()).collect()
}

/// Solves a case, and compares its value, its optima and what they share with brute force.
fn solved(case: &Case, seed: u64) -> Solution {
    let mut options = Options::default();
    (options.explain, options.optima) = (true, 40);
    let model = case.model(Domain::Integer, seed.is_multiple_of(5));
    let best = model.solve_with(&options).unwrap_or_else(|error| panic!("{seed}: {error} in {case:?}"));
    let optima = case.optima();
    let Some(first) = optima.first() else {
        assert_eq!(best.status, Status::Infeasible, "{seed}: {case:?}");
        return best;
    };
    assert_eq!((best.status, &best.goals), (Status::Optimal, &case.goals_at(first)), "{seed}: {case:?}");
    let listed: BTreeSet<_> = best.values.iter().chain(&best.others).map(whole).collect();
    assert_eq!(
        (listed.len(), best.has_more),
        (optima.len().min(40), Some(optima.len() > 40)),
        "{seed}: {case:?}"
    );
    assert!(listed.iter().all(|point| optima.contains(point)), "{seed}: {case:?}");
    let fixed =
        (0..first.len()).map(|variable| optima.iter().all(|point| point[variable] == first[variable]));
    assert_eq!(best.fixed, Some(fixed.collect()), "{seed}: {case:?}");
    best
}

fn cases(count: u64, change: impl Fn(&mut Case, &mut Rng)) -> impl Iterator<Item = (Case, u64)> {
    (0..count).map(move |seed| {
        let mut rng = Rng::with_seed(seed);
        let mut case = Case::flow(&mut rng);
        change(&mut case, &mut rng);
        (case, seed)
    })
}

#[test]
fn a_matrix_made_from_a_tree_is_always_solved_as_a_flow() {
    let mut forms = BTreeSet::new();
    for (case, seed) in cases(4000, |_, _| {}) {
        let best = solved(&case, seed);
        assert!(best.certificate.is_proof(), "{seed}: {case:?}");
        forms.insert(best.reduction.form);
    }
    use Form::*;
    assert_eq!(
        Vec::from_iter(forms),
        [Presolved, Matching, MaxFlow, MinCut, Assignment, MinCostFlow, Tension]
    );
}

#[test]
fn a_spoiled_matrix_still_gets_the_best_value_and_names_an_obstacle() {
    let mut searches = 0;
    for (case, seed) in cases(1500, Case::spoil) {
        let best = solved(&case, seed);
        if !best.reduction.is_flow() {
            searches += 1;
            assert!(!best.obstacle.is_empty(), "{seed}: {case:?}");
        }
    }
    assert!(searches > 150, "{searches}");
}

#[test]
fn squares_keep_a_flow_a_flow() {
    for (case, seed) in cases(1500, Case::add_squares) {
        assert!(solved(&case, seed).certificate.is_proof(), "{seed}: {case:?}");
    }
    for (mut case, seed) in cases(500, Case::add_squares) {
        case.spoil(&mut Rng::with_seed(seed));
        solved(&case, seed);
    }
}

#[test]
fn an_absolute_value_in_two_rows_keeps_a_flow_a_flow() {
    for (case, seed) in cases(1000, Case::add_absolute) {
        assert!(solved(&case, seed).certificate.is_proof() || seed.is_multiple_of(5), "{seed}: {case:?}");
    }
    for (mut case, seed) in cases(300, Case::spoil) {
        case.add_absolute(&mut Rng::with_seed(seed));
        solved(&case, seed);
    }
}

#[test]
fn a_bottleneck_is_a_bisection_of_flows() {
    let mut bisections = 0;
    for (mut case, seed) in cases(1200, Case::add_bottleneck) {
        if seed % 3 == 0 {
            case.add_squares(&mut Rng::with_seed(seed));
        }
        let best = solved(&case, seed);
        assert!(best.certificate.is_proof() || seed % 3 == 0 || seed % 5 == 0, "{seed}: {case:?}");
        bisections += usize::from(best.reduction.is_bisection);
    }
    assert!(bisections > 200, "{bisections}");
}

#[test]
fn real_variables_in_a_flow_reach_what_integers_do() {
    for (mut case, seed) in cases(1000, |_, _| {}) {
        case.rows.retain(|row| row.0.iter().all(|entry| entry.abs() <= 1));
        let best = case.model(Domain::Real, false).solve().unwrap();
        assert_eq!(
            best.goals,
            case.optima().first().map_or(Vec::new(), |point| case.goals_at(point)),
            "{seed}"
        );
    }
}

#[test]
fn without_some_bounds_every_ending_passes_its_check() {
    let mut statuses = [0; 3];
    for (case, seed) in cases(2000, |case, rng| {
        if rng.u8(..4) == 0 {
            case.add_squares(rng)
        }
    }) {
        let mut rng = Rng::with_seed(seed);
        let mut model = case.model(Domain::Integer, false);
        for variable in (0..model.variable_count()).map(Variable::from_index) {
            let (lower, upper) = model.bounds(variable);
            model.set_bounds(variable, lower.filter(|_| rng.bool()), upper.filter(|_| rng.bool())).unwrap();
        }
        let best = model.solve().unwrap_or_else(|error| panic!("{seed}: {error} in {case:?}"));
        assert!(best.certificate.is_proof(), "{seed}");
        statuses[best.status as usize] += 1;
    }
    assert!(statuses.iter().all(|&count| count > 20), "{statuses:?}");
}

#[test]
fn no_certificate_vouches_for_a_worse_answer_or_against_a_legal_one() {
    let mut refusals = 0;
    for (case, seed) in cases(1500, |case, rng| match rng.u8(..3) {
        0 => case.add_squares(rng),
        1 => case.add_bottleneck(rng),
        _ => {}
    }) {
        let mut rng = Rng::with_seed(seed);
        let model = case.model(Domain::Integer, false);
        let best = model.solve().unwrap();
        let legal = Case { goals: Vec::new(), ..case.clone() }.optima();
        let Some(point) = rng.choice(&legal).filter(|_| best.certificate.is_proof()) else { continue };
        let values = Values::new(&point.iter().map(|&value| value.into()).collect::<Vec<_>>()).unwrap();
        let is_best = case.goals_at(point) == best.goals;
        assert_eq!(model.check(Some(&values), &best.certificate).is_ok(), is_best, "{seed}: {case:?}");
        refusals += usize::from(!is_best);

        let mut forged = best.certificate.clone();
        for proof in &mut forged.proofs {
            let (Proof::Prices(dual) | Proof::Farkas(dual)) = proof else { continue };
            dual.tightenings.push(rng.u32(..8));
            (0..dual.prices.len())
                .for_each(|row| dual.prices.set(row, dual.prices.get(row) + rng.i128(-9..=9) / 8).unwrap());
        }
        assert!(is_best || model.check(Some(&values), &forged).is_err(), "{seed}: {case:?}");
        if let Proof::Prices(dual) = forged.proofs.swap_remove(0) {
            forged.proofs = vec![Proof::Farkas(dual)];
            assert!(model.check(None, &forged).is_err(), "{seed}: {case:?}");
        }
    }
    assert!(refusals > 300, "{refusals}");
}
