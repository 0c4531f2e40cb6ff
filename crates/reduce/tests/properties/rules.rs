//! Combinations of all rules against the oracle: the optimum, the checks, and the list of optima.

use std::collections::BTreeSet;

use fastrand::Rng;
use gridflow_reduce::grid_model::Role;
use gridflow_reduce::{Answer, Certificate, Kind, Options, Problem, Score, Status, score, solve};

use crate::oracle::{self, Reached};
use crate::rich;

const KINDS: [(Kind, usize); 6] = [
    (Kind::Place, 2500),
    (Kind::Cover, 200),
    (Kind::Pairs, 400),
    (Kind::Cut, 400),
    (Kind::Paths, 900),
    (Kind::Select, 300),
];

fn reached(score: &Score) -> Reached {
    score.goals().iter().map(|(_, value)| value.map(|value| value.in_units(0).unwrap())).collect()
}

/// The things that an answer chooses, in a form that does not depend on their order.
fn parts(answer: &Answer) -> Vec<String> {
    fn shown<T: std::fmt::Debug>(parts: &[T]) -> Vec<String> {
        parts.iter().map(|part| format!("{part:?}")).collect()
    }
    let mut parts = match answer {
        Answer::Cells(cells) => shown(cells),
        Answer::Amounts(amounts) => shown(amounts),
        Answer::Segments(segments) => shown(segments),
        Answer::Pairs(pairs) => shown(pairs),
        Answer::Sides(sides) => shown(sides),
        other => panic!("{other:?}"),
    };
    parts.sort();
    parts
}

/// The best that is reached, and the answers that reach it.
fn optima(problem: &Problem, judged: &[(Answer, Option<Reached>)]) -> Option<(Reached, Vec<Answer>)> {
    let best = judged
        .iter()
        .filter_map(|(_, reached)| reached.as_ref())
        .min_by_key(|own| oracle::badness(problem, own))?;
    let answers = judged.iter().filter(|(_, reached)| reached.as_ref() == Some(best));
    Some((best.clone(), answers.map(|(answer, _)| answer.clone()).collect()))
}

#[test]
fn the_optimum_is_found_and_its_certificate_vouches_for_no_other_answer() {
    let mut rng = Rng::with_seed(10);
    for (kind, rounds) in KINDS {
        let mut proved = 0;
        let mut refused = 0;
        for _ in 0..rounds {
            let problem = rich::problem(&mut rng, kind);
            let judged = oracle::judged(&problem);
            let best = optima(&problem, &judged).map(|(best, _)| best);
            let solution =
                solve(&problem, &Options::default()).unwrap_or_else(|error| panic!("{error}: {problem:?}"));
            let status = if best.is_some() { Status::Optimal } else { Status::Infeasible };
            assert_eq!(
                (solution.status, solution.score.as_ref().map(reached)),
                (status, best.clone()),
                "{problem:?}"
            );
            assert_eq!(
                solution.why_searched.is_some(),
                solution.certificate == Some(Certificate::Search),
                "{problem:?}"
            );

            let proof = solution.certificate.filter(|proof| best.is_some() && *proof != Certificate::Search);
            proved += usize::from(proof.is_some());
            for (answer, own) in judged.iter().step_by(judged.len() / 40 + 1) {
                assert_eq!(
                    score(&problem, answer, None).ok().as_ref().map(reached),
                    *own,
                    "{answer:?} {problem:?}"
                );
                if own.is_some() && proof.is_some() {
                    let is_accepted = score(&problem, answer, proof.as_ref()).is_ok();
                    assert_eq!(is_accepted, *own == best, "{answer:?} {proof:?} {problem:?}");
                    refused += usize::from(!is_accepted);
                }
            }
        }
        assert!(proved > rounds / 3 && refused > rounds / 3, "{kind}: {proved} proved, {refused} refused");
    }
}

#[test]
fn every_optimum_is_listed_once_and_explained() {
    let mut rng = Rng::with_seed(11);
    let mut options = Options::default();
    options.optima = usize::MAX;
    options.explain = true;
    for (kind, rounds) in KINDS.into_iter().filter(|(kind, _)| kind.lists_optima()) {
        let mut ambiguous = 0;
        for _ in 0..rounds / 2 {
            let problem = rich::problem(&mut rng, kind);
            let Some((_, optima)) = optima(&problem, &oracle::judged(&problem)) else { continue };
            let expected: BTreeSet<_> = optima.iter().map(parts).collect();
            let solution = solve(&problem, &options).unwrap_or_else(|error| panic!("{error}: {problem:?}"));
            let listed: BTreeSet<_> = solution.answer.iter().chain(&solution.others).map(parts).collect();
            assert_eq!((&listed, solution.others.len() + 1), (&expected, expected.len()), "{problem:?}");
            assert!(solution.listed_all);
            ambiguous += usize::from(expected.len() > 1);

            let explanation = solution.explanation.unwrap();
            assert_eq!(explanation.unique, expected.len() == 1, "{problem:?}");
            let is_in =
                |part: &String, own: &Vec<String>| own.iter().any(|other| other.contains(part.as_str()));
            let [always, never] =
                explanation.parts.unwrap_or([explanation.always, explanation.never].map(Answer::Cells));
            assert!(
                parts(&always).iter().all(|part| expected.iter().all(|own| is_in(part, own))),
                "{problem:?}"
            );
            if !matches!(always, Answer::Sides(_)) {
                assert!(
                    !parts(&never).iter().any(|part| expected.iter().any(|own| is_in(part, own))),
                    "{problem:?}"
                );
                let common = listed
                    .first()
                    .unwrap()
                    .iter()
                    .filter(|&part| expected.iter().all(|own| own.contains(part)));
                assert_eq!(
                    always.count() + problem.board().count(Role::Fixed),
                    common.count(),
                    "{problem:?}"
                );
            }
        }
        assert!(ambiguous > rounds / 20, "{kind}: {ambiguous}");
    }
}

#[test]
fn a_list_stops_at_its_limit_and_says_whether_that_is_all() {
    use gridflow_reduce::Rules;
    use gridflow_reduce::grid_model::Board;

    let dominoes = Problem::new(Board::from_rows(&["...."; 4]).unwrap(), Rules::new(Kind::Pairs)).unwrap();
    for (limit, count, listed_all) in [(1, 1, false), (35, 35, false), (36, 36, true), (100, 36, true)] {
        let mut options = Options::default();
        options.optima = limit;
        let solution = solve(&dominoes, &options).unwrap();
        assert_eq!((solution.others.len() + 1, solution.listed_all), (count, listed_all));
    }
}
