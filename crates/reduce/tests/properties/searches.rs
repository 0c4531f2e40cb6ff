//! Rules that are no flow problem: known values, true bounds and time limits.

use std::time::{Duration, Instant};

use fastrand::Rng;
use gridflow_reduce::flow::petgraph::algo::maximum_matching;
use gridflow_reduce::flow::petgraph::graph::UnGraph;
use gridflow_reduce::grid_model::{Board, Family, Role, Step, Wrap};
use gridflow_reduce::{Goal, Kind, Lines, Method, Options, Problem, Rules, Status, solve};

use crate::optima::by;
use crate::{brute, random};

const DIRECTIONS: [Step; 4] = [Step::ROW, Step::COLUMN, Step::DIAGONAL, Step::ANTIDIAGONAL];

#[test]
fn queens_and_kings_on_a_torus() {
    for (side, queens, kings) in
        [(1, 1, 1), (2, 1, 1), (3, 1, 1), (4, 2, 4), (5, 5, 5), (6, 4, 9), (7, 7, 10)]
    {
        let mut board = Board::from_rows(&vec![".".repeat(side); side]).unwrap();
        board.set_wrap(Wrap { horizontal: true, vertical: true });
        let mut rules = [Rules::new(Kind::Place), Rules::new(Kind::Place)];
        rules[0].lines = DIRECTIONS.map(|step| Lines::new(Family::along(step))).into();
        rules[1].moves = DIRECTIONS.into();
        for (rules, expected) in rules.into_iter().zip([queens, kings]) {
            let problem = Problem::new(board.clone(), rules).unwrap();
            for method in [Method::default(), Method::Backtrack] {
                let solution = solve(&problem, &by(method)).unwrap();
                assert_eq!((solution.status, solution.value), (Status::Optimal, Some(expected.into())));
            }
        }
    }
}

#[test]
fn pairs_on_odd_cycles_agree_with_petgraph() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..600 {
        let problem = random::problem(&mut rng, Kind::Pairs, 300);
        let board = problem.board();
        let moves = board.cells().flat_map(|cell| {
            problem.rules().moves.iter().filter_map(move |&step| Some([cell, board.step(cell, step)?]))
        });
        let open =
            moves.filter(|ends| ends[0] < ends[1] && ends.iter().all(|&end| board.role(end) == Role::Open));
        let graph =
            UnGraph::<(), ()>::from_edges(open.map(|[a, b]| (board.index(a) as u32, board.index(b) as u32)));
        assert_eq!(
            solve(&problem, &Options::default()).unwrap().value,
            Some((maximum_matching(&graph).len() as i128).into())
        );
    }
}

#[test]
fn a_search_without_time_keeps_the_optimum_between_value_and_bound() {
    let mut rng = Rng::with_seed(7);
    let mut stopped = 0;
    for round in 0..3000 {
        let problem = random::problem(&mut rng, [Kind::Place, Kind::Cover, Kind::Pairs][round % 3], 15);
        let mut options = Options::default();
        options.deadline = Some(Instant::now() + Duration::from_micros(round as u64 % 40));
        let solution = solve(&problem, &options).unwrap();
        let (rules, best) = (problem.rules(), brute::best_value(&problem));
        if let (Status::Limit, Some(bound), Some(best)) = (solution.status, solution.bound, best) {
            let sign = if rules.kind == Kind::Cover || (rules.kind == Kind::Place && rules.goal == Goal::Min)
            {
                -1
            } else {
                1
            };
            assert!(sign * best <= sign * bound.in_units(0).unwrap());
            assert!(solution.value.is_none_or(|value| sign * value.in_units(0).unwrap() <= sign * best));
            stopped += 1;
        }
    }
    assert!(stopped > 0);
}

#[test]
fn weights_beyond_floats_are_still_exact() {
    let mut board = Board::from_rows(&["...", "...", "..."]).unwrap();
    board.set_weights((0..9).map(|cell| (1 << 80) + cell * cell).collect()).unwrap();
    let mut rules = Rules::new(Kind::Place);
    rules.lines = DIRECTIONS.map(|step| Lines::new(Family::along(step))).into();
    let problem = Problem::new(board, rules).unwrap();
    let solution = solve(&problem, &Options::default()).unwrap();
    assert_eq!(
        (solution.status, solution.value),
        (Status::Optimal, brute::best_value(&problem).map(Into::into))
    );
}
