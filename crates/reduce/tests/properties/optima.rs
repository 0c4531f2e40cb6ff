//! The value, by every method that applies, and through the exported network.

use fastrand::Rng;
use gridflow_reduce::flow::{self, Algorithm};
use gridflow_reduce::grid_model::{Board, Family, Step, Tile};
use gridflow_reduce::{
    Certificate, Error, Goal, Kind, Lines, Method, Number, Optimum, Options, Problem, Rules, Status, export,
    solve,
};

use crate::{brute, random, rich};

pub(crate) fn by(method: Method) -> Options<'static> {
    let mut options = Options::default();
    options.method = method;
    options
}

const ENGINES: [Algorithm; 8] = [
    Algorithm::Auto,
    Algorithm::Dinic,
    Algorithm::PushRelabel,
    Algorithm::SearchTrees,
    Algorithm::PlanarDual,
    Algorithm::Hungarian,
    Algorithm::NetworkSimplex,
    Algorithm::CostScaling,
];

#[test]
fn every_kind_and_method_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    for kind in random::KINDS {
        let mut named_runs = 0;
        for _ in 0..if kind == Kind::Place { 5000 } else { 800 } {
            let problem = random::problem(&mut rng, kind, if kind == Kind::Paths { 9 } else { 15 });
            let expected = brute::best_value(&problem);
            for method in ENGINES.map(Method::Flow).into_iter().chain([Method::Backtrack]) {
                match solve(&problem, &by(method)) {
                    Err(Error::Inapplicable(_)) if method != Method::default() => {}
                    solved => {
                        let solution = solved.unwrap_or_else(|error| panic!("{error}: {problem:?}"));
                        let status = if expected.is_some() { Status::Optimal } else { Status::Infeasible };
                        assert_eq!(
                            (solution.status, solution.value),
                            (status, expected.map(Number::from)),
                            "{method:?} {problem:?}"
                        );
                        named_runs += usize::from(method != Method::default());
                    }
                }
            }
        }
        assert!(named_runs > 1000, "{kind}: {named_runs}");
    }
}

#[test]
fn larger_boards_pass_their_checks() {
    let mut rng = Rng::with_seed(2);
    for kind in random::KINDS {
        let mut compared = 0;
        for _ in 0..150 {
            let problem = random::problem(&mut rng, kind, 500);
            let solved = ENGINES[1..].iter().map(|&engine| solve(&problem, &by(Method::Flow(engine))));
            let values: Vec<_> = solved
                .filter(|solved| !matches!(solved, Err(Error::Inapplicable(_))))
                .map(|solved| solved.unwrap().value)
                .collect();
            if let Some(first) = values.first() {
                assert_eq!(solve(&problem, &Options::default()).unwrap().value, *first, "{problem:?}");
                assert!(values.iter().all(|value| value == first), "{problem:?}");
                compared += 1;
            }
        }
        assert!(compared > 50, "{kind}: {compared}");
    }
}

#[test]
fn all_engines_agree_with_backtrack_on_seven_by_seven() {
    let mut rng = Rng::with_seed(3);
    for round in 0..300 {
        let walls = round % 6;
        let rows = [(); 7].map(|()| {
            (0..7)
                .map(|_| if rng.u32(..10) < walls { ['X', 'X', '~'][rng.usize(..3)] } else { '.' })
                .collect::<String>()
        });
        let mut rules = Rules::new(Kind::Place);
        let steps =
            if round % 5 == 0 { [Step::DIAGONAL, Step::ANTIDIAGONAL] } else { [Step::ROW, Step::COLUMN] };
        rules.lines = steps.map(|step| Lines::new(Family::along(step))).into();
        let problem = Problem::new(Board::from_rows(&rows).unwrap(), rules).unwrap();
        let expected = solve(&problem, &by(Method::Backtrack)).unwrap().value;
        for engine in [Algorithm::Auto, Algorithm::Dinic, Algorithm::PushRelabel, Algorithm::Hungarian] {
            assert_eq!(solve(&problem, &by(Method::Flow(engine))).unwrap().value, expected);
        }
    }
}

#[test]
fn the_exported_formula_gives_the_value() {
    let mut rng = Rng::with_seed(4);
    for round in 0..6000 {
        let problem = match random::KINDS[round % 7] {
            kind if round % 2 == 0 && kind != Kind::Partition => rich::problem(&mut rng, kind),
            kind => random::problem(&mut rng, kind, 30),
        };
        let solution = solve(&problem, &Options::default()).unwrap();
        let exported = match export(&problem) {
            Ok(exported) => exported,
            Err(error) => {
                let is_no_flow =
                    matches!(solution.certificate, Some(Certificate::Search | Certificate::Barrier(_)));
                let ends_in_bottleneck = matches!(problem.goals(), [.., Goal::MinMax | Goal::MaxMin]);
                let is_excused = is_no_flow || ends_in_bottleneck || solution.status != Status::Optimal;
                assert!(is_excused && matches!(error, Error::Inapplicable(_)), "{error}: {problem:?}");
                continue;
            }
        };
        let optimum: Result<i128, flow::Error> = match &exported.optimum {
            Optimum::MaxFlow(network) => network.max_flow(0, 1).map(|best| best.value()),
            Optimum::MinCost(network) => network.min_cost_flow().map(|best| best.cost()),
            other => panic!("{other:?}"),
        };
        let evaluate = |optimum: i128| {
            let factor = |word: &str| word.parse().unwrap_or(optimum);
            let sum = exported.formula["value = ".len()..]
                .replace(" * ", "*")
                .replace("- ", "-")
                .replace("+ ", "")
                .replace('-', "-1*");
            Number::from(
                sum.split(' ').map(|term| term.split('*').map(factor).product::<i128>()).sum::<i128>(),
            )
        };
        assert_eq!(optimum.ok().map(evaluate), solution.value, "{} {problem:?}", exported.formula);
    }
}

#[test]
fn walks_without_any_limit_are_unbounded() {
    for goal in [Goal::Max, Goal::Fill] {
        let mut tiles = Tile::defaults();
        tiles.iter_mut().for_each(|tile| (tile.walks, tile.capacity) = (None, None));
        let mut rules = Rules::new(Kind::Paths);
        rules.goals = vec![goal];
        let solution = solve(
            &Problem::new(Board::new(1, 3, vec![6, 0, 7], tiles).unwrap(), rules).unwrap(),
            &Options::default(),
        )
        .unwrap();
        assert_eq!(solution.status, Status::Unbounded);
        assert_eq!(
            solution.reason.unwrap(),
            "any number of walks can go from row 1, column 1 to row 1, column 3"
        );
    }
}
