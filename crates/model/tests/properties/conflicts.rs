//! Conflicts and their remedies, against brute force.

use fastrand::Rng;
use model::{Domain, Model, Number, Options, Row, Status, Sum};

use crate::random::Case;

fn has_values(case: &Case, rows: impl Iterator<Item = usize>) -> bool {
    let rows = rows.map(|row| case.rows[row].clone()).collect();
    !Case { rows, bounds: case.bounds.clone(), goals: Vec::new() }.optima().is_empty()
}

/// A flow or none, with equations that are likely to miss.
fn tight_case(rng: &mut Rng) -> Case {
    let mut case = Case::flow(rng);
    if rng.u8(..3) > 0 {
        for _ in 0..rng.usize(1..=3) {
            let (row, sum) = (case.bounds.iter().map(|_| rng.i128(-2..=3)).collect(), rng.i128(-1..=3));
            case.rows.insert(rng.usize(..=case.rows.len()), (row, Some(sum), Some(sum + rng.i128(0..=1))));
        }
    }
    case
}

#[test]
fn a_conflict_is_minimal_and_each_remedy_is_the_least() {
    // By whether a search was needed, and by whether the remedy is enough.
    let (mut conflicts, mut remedies) = ([0; 2], [0; 2]);
    for seed in 0..2500 {
        let case = tight_case(&mut Rng::with_seed(seed));
        let solution = case.model(Domain::Integer, false).solve().unwrap();
        if solution.status != Status::Infeasible {
            assert!(solution.conflict.is_empty() && solution.remedies.is_empty(), "{seed}");
            continue;
        }
        conflicts[usize::from(solution.certificate.is_proof())] += 1;
        let conflict = || solution.conflict.iter().map(|row| row.index());
        assert!(solution.is_conflict_minimal && !has_values(&case, conflict()), "{seed}: {case:?}");
        for spared in conflict() {
            assert!(has_values(&case, conflict().filter(|&row| row != spared)), "{seed}: {case:?}");
        }
        for remedy in &solution.remedies {
            remedies[usize::from(remedy.is_enough)] += 1;
            let row = remedy.row.index();
            let distance = remedy.distance().in_units(row as u32 % 3).unwrap();
            for shortfall in [0, 1] {
                let mut eased = case.clone();
                let (_, min, max) = &mut eased.rows[row];
                let (limit, sign) = if remedy.moved > remedy.limit { (max, 1) } else { (min, -1) };
                *limit = limit.map(|limit| limit + sign * (distance - shortfall));
                let rows =
                    (0..case.rows.len()).filter(|&row| remedy.is_enough || conflict().any(|own| own == row));
                assert_eq!(has_values(&eased, rows), shortfall == 0, "{seed}: {remedy:?} in {case:?}");
            }
        }
    }
    assert!(conflicts.iter().chain(&remedies).all(|&count| count > 30), "{conflicts:?} {remedies:?}");
}

/// Nobody works an early after a late, or more than 40 hours. Returns the rows of the cover too.
fn ward(people: usize, needs: &[i128]) -> (Model, Vec<Row>) {
    let mut model = Model::new();
    let works: Vec<Vec<_>> = (0..people).map(|_| needs.iter().map(|_| model.binary()).collect()).collect();
    for shifts in &works {
        for pair in shifts.windows(2) {
            model.constrain(pair[0] + pair[1], ..=1).unwrap();
        }
        let hours =
            shifts.iter().zip([8, 6].into_iter().cycle()).map(|(&works, hours): (_, i128)| hours * works);
        model.constrain(hours.sum::<Sum>(), ..=40).unwrap();
    }
    let cover = needs.iter().enumerate().map(|(shift, &need)| {
        model.constrain(works.iter().map(|shifts| shifts[shift]).sum::<Sum>(), need..).unwrap()
    });
    let cover = cover.collect();
    (model, cover)
}

#[test]
fn a_shortage_in_a_ward_is_traced_to_its_two_shifts() {
    let mut needs = [2; 14];
    (needs[7], needs[8]) = (6, 5);
    let (model, cover) = ward(9, &needs);
    let solution = model.solve().unwrap();
    assert!(!solution.certificate.is_proof() && solution.is_conflict_minimal);
    // The rest rules of eight people leave room for ten.
    assert_eq!((solution.conflict.len(), &solution.conflict[8..]), (10, &cover[7..9]));
    let remedy = solution.remedies.iter().find(|remedy| remedy.row == cover[7]).unwrap();
    assert_eq!((remedy.moved, remedy.is_enough), (Number::from(4), true));
}

#[test]
fn a_conflict_that_there_is_no_time_to_narrow_is_still_one() {
    let mut model = Model::new();
    let [x, y, z] = [(); 3].map(|()| model.binary());
    for sum in [x + y, y + z, x + z] {
        model.constrain(sum, 1..=1).unwrap();
    }
    let mut options = Options::default();
    options.deadline = Some(std::time::Instant::now());
    let solution = model.solve_with(&options).unwrap();
    assert_eq!((solution.status, solution.conflict.len()), (Status::Infeasible, 3));
    assert!(!solution.is_conflict_minimal && model.solve().unwrap().is_conflict_minimal);
}
