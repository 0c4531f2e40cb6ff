//! Tables with far more cells than an answer uses. `auto` solves those on a part of their cells, and a named engine on all.

use fastrand::Rng;
use gridflow_reduce::flow::Algorithm;
use gridflow_reduce::grid_model::{Board, Family, Role, Step, Tile};
use gridflow_reduce::{Goal, Kind, Lines, Method, Options, Problem, Rules, Status, solve};

use crate::optima::by;
use crate::random::pick;

fn table(rng: &mut Rng, goals: &[Goal]) -> Problem {
    let (rows, columns) = (rng.usize(45..80), rng.usize(45..80));
    let mut rules = Rules::new(Kind::Place);
    rules.lines = [Step::ROW, Step::COLUMN].map(|step| Lines::new(Family::along(step))).into();
    let has_quotas = rng.bool();
    if has_quotas {
        rules.lines[0].min = vec![rng.u64(..2)];
        rules.lines[1].max = vec![Some(rng.u64(1..3))];
    }
    rules.lines[1].even = goals.contains(&Goal::Even);
    rules.goals = goals.to_vec();

    // Some rows can use only the first columns, and all rows like the same ones.
    let (confined, few) = (pick(rng, &[0, 0, 6]), rng.usize(3..9));
    let code = |cell: usize| match rng.u16(..2000) {
        0 if has_quotas => 2,
        lot => u8::from(lot < 100 || cell / columns < confined && cell % columns >= few),
    };
    let codes = (0..rows * columns).map(code).collect();
    let tiles = [Role::Open, Role::Gap, Role::Fixed].map(|role| Tile::new("?", role));
    let mut board = Board::new(rows, columns, codes, tiles.into()).unwrap();
    let (top, liking) = (pick(rng, &[4, 1000, 1 << 40]), pick(rng, &[0, 0, 16]));
    let weight = |cell: usize| rng.i128(-top / 4..top) + liking * top / 256 * (cell % columns) as i128;
    board.set_weights((0..rows * columns).map(weight).collect()).unwrap();
    Problem::new(board, rules).unwrap()
}

#[test]
fn a_part_of_the_cells_gives_the_optimum_of_all() {
    use Goal::{Even, Fewest, Heaviest, Lightest, MaxMin, MinMax, Most};
    let lists: [&[Goal]; 8] = [
        &[Heaviest],
        &[Most, Lightest],
        &[Most, MinMax],
        &[Most, MaxMin],
        &[Most, MinMax, Heaviest],
        &[Most, Even, Lightest],
        &[Fewest, MaxMin, Lightest],
        &[Lightest, Most],
    ];
    let mut rng = Rng::with_seed(1);
    let mut on_a_part = 0;
    for round in 0..64 {
        let problem = table(&mut rng, lists[round % lists.len()]);
        let named = |algorithm| solve(&problem, &by(Method::Flow(algorithm)));
        let expected = named(Algorithm::NetworkSimplex).or_else(|_| named(Algorithm::PushRelabel)).unwrap();
        let found = solve(&problem, &Options::default()).unwrap();
        assert_eq!((found.status, &found.score), (expected.status, &expected.score), "round {round}");
        on_a_part +=
            usize::from(found.status == Status::Optimal && 2 * found.stats.edges < expected.stats.edges);
    }
    assert!(on_a_part > 16, "{on_a_part}");
}

/// Many pupils and a few schools, whose prices are guessed from a sample. The table may be either way round.
#[test]
fn a_guess_at_the_prices_changes_no_optimum() {
    use Goal::{Even, Heaviest, Lightest, Most};
    let lists: [&[Goal]; 4] =
        [&[Most, Lightest], &[Heaviest], &[Most, Even, Lightest], &[Most, Lightest, Even]];
    let mut rng = Rng::with_seed(2);
    for round in 0..24 {
        let (goals, schools) = (lists[round % lists.len()], pick(&mut rng, &[3, 8, 30]));
        let pupils = schools * rng.usize(100..130);
        let mut rules = Rules::new(Kind::Place);
        rules.goals = goals.to_vec();
        let mut seats = Lines::new(Family::along(Step::COLUMN));
        (seats.min, seats.even) = (vec![pick(&mut rng, &[0, 0, 70])], goals.contains(&Even));
        seats.max = vec![Some(pick(&mut rng, &[80, 125, 300]))];
        let mut sizes = [pupils, schools];
        rules.lines = vec![Lines::new(Family::along(Step::ROW)), seats];
        if rng.bool() {
            sizes.reverse();
            (rules.lines[0].family, rules.lines[1].family) =
                (Family::along(Step::COLUMN), Family::along(Step::ROW));
        }
        let codes = (0..pupils * schools).map(|_| u8::from(rng.u8(..20) == 0)).collect();
        let tiles = [Role::Open, Role::Gap].map(|role| Tile::new("?", role));
        let mut board = Board::new(sizes[0], sizes[1], codes, tiles.into()).unwrap();
        let school = |cell: usize| if sizes[0] == pupils { cell % schools } else { cell / pupils } as i128;
        board
            .set_weights((0..board.len()).map(|cell| rng.i128(-50..500) + 9 * school(cell)).collect())
            .unwrap();
        let problem = Problem::new(board, rules).unwrap();
        let expected = solve(&problem, &by(Method::Flow(Algorithm::CostScaling))).unwrap();
        let found = solve(&problem, &Options::default()).unwrap();
        assert_eq!((found.status, &found.score), (Status::Optimal, &expected.score), "round {round}");
    }
}
