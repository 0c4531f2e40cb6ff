//! Rules that are no flow problem: known values, true bounds and time limits.

use fastrand::Rng;
use gridflow_reduce::flow::petgraph::algo::maximum_matching;
use gridflow_reduce::flow::petgraph::graph::UnGraph;
use gridflow_reduce::grid_model::{Board, Family, Role, Step, Wrap};
use gridflow_reduce::{Kind, Lines, Method, Monitor, Options, Problem, Rules, Status, check_answer, solve};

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

fn queens(rows: &[String]) -> Problem {
    let mut rules = Rules::new(Kind::Place);
    rules.lines = DIRECTIONS.map(|step| Lines::new(Family::along(step))).into();
    Problem::new(Board::from_rows(rows).unwrap(), rules).unwrap()
}

#[test]
fn a_search_without_time_keeps_the_optimum_between_value_and_bound() {
    static STOPPED: Monitor = Monitor::new();
    STOPPED.interrupt();
    let mut options = Options::default();
    options.monitor = Some(&STOPPED);
    let solution = solve(&queens(&vec![".".repeat(60); 60]), &options).unwrap();
    assert_eq!(solution.status, Status::Limit);
    assert!(solution.value <= Some(60.into()) && solution.bound >= Some(60.into()), "{solution:?}");
}

#[test]
fn a_searched_answer_says_so_and_passes_with_its_own_certificate() {
    let problem = queens(&vec![".".repeat(5); 5]);
    for method in [Method::default(), Method::Backtrack] {
        let solution = solve(&problem, &by(method)).unwrap();
        assert!(solution.why_searched.is_some());
        assert_eq!(
            check_answer(&problem, &solution.answer.unwrap(), solution.certificate.as_ref()),
            Ok(5.into())
        );
    }
}

#[test]
fn eight_queens_have_92_optima() {
    let mut options = Options::default();
    options.optima = 100;
    let solution = solve(&queens(&vec![".".repeat(8); 8]), &options).unwrap();
    assert_eq!((solution.others.len() + 1, solution.listed_all), (92, true));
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
