//! A listed board gives what the same board gives with all its cells, and its proofs hold there too. Likewise
//! for long windows, with and without all their cells.

use fastrand::Rng;
use gridflow_reduce::grid_model::{Board, Cell, Family, Role, Step, Tile};
use gridflow_reduce::{Goal, Kind, Lines, Options, Problem, Rules, check_impossible, score, solve};

fn random_list(rng: &mut Rng) -> (Board, Rules) {
    let (rows, columns) = (rng.u32(1..8), rng.u32(1..14));
    let all = (0..rows).flat_map(|row| (0..columns).map(move |column| Cell { row, column }));
    let cells = Vec::from_iter(all.filter(|_| rng.u8(..4) == 0));
    let codes = Vec::from_iter(cells.iter().map(|_| [1, 2, 0][rng.usize(..30).min(2)]));
    let weights = Vec::from_iter(cells.iter().map(|_| rng.i128(-3..9)));
    let tiles = vec![Tile::new(".", Role::Open), Tile::new("", Role::Gap), Tile::new("R", Role::Fixed)];
    let mut board = Board::listed([rows as usize, columns as usize], cells, codes, tiles, 1).unwrap();
    if rng.bool() {
        board.set_weights(weights).unwrap();
    }
    let mut rules = Rules::new(Kind::Place);
    let mut groups =
        |count: u32| Vec::from_iter((0..count).map(|_| (rng.u8(..6) > 0).then(|| rng.u32(..count))));
    let blocks = Family::groups(groups(rows), groups(columns));
    for family in
        [Family::along(Step::ROW), Family::along(Step::COLUMN), blocks].into_iter().take(rng.usize(1..=3))
    {
        let mut lines = Lines::new(family);
        (lines.min, lines.max) = (vec![u64::from(rng.u8(..5) == 0)], vec![Some(rng.u64(1..3))]);
        lines.even = true;
        rules.lines.push(lines);
    }
    let goals: [&[Goal]; 5] = [
        &[Goal::Max],
        &[Goal::Fill],
        &[Goal::Most],
        &[Goal::Most, Goal::Even, Goal::Lightest],
        &[Goal::Most, Goal::MinMax],
    ];
    let goals = goals[rng.usize(..5)];
    rules.goals = goals.to_vec();
    rules.capacity = vec![Some(if goals == [Goal::Max] { rng.u64(1..3) } else { 1 })];
    (board, rules)
}

#[test]
fn a_list_is_solved_as_its_table_is() {
    let (mut rng, mut kept) = (Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let (board, rules) = random_list(&mut rng);
        let list = Problem::new(board, rules).unwrap();
        let table = list.spread().unwrap();
        kept += usize::from(list.board().is_listed());
        let [ours, theirs] = [&list, &table].map(|problem| {
            solve(problem, &Options::default()).unwrap_or_else(|error| panic!("{error}: {problem:?}"))
        });
        assert_eq!((ours.status, &ours.score), (theirs.status, &theirs.score), "{list:?}");
        let Some(proof) = ours.certificate.filter(|proof| *proof != gridflow_reduce::Certificate::Search)
        else {
            continue;
        };
        match &ours.answer {
            Some(answer) => assert_eq!(score(&table, answer, Some(&proof)).ok(), ours.score, "{list:?}"),
            None => assert_eq!(check_impossible(&table, &proof).unwrap().0, ours.status),
        }
    }
    assert!(kept > 1000);
}

#[test]
fn long_windows_give_what_they_give_written_out() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let (rows, columns) = (rng.usize(1..3), rng.usize(10..50));
        let symbols =
            |_| String::from_iter((0..columns).map(|_| ['#', '~', '~', '.'][rng.usize(..60).min(3)]));
        let mut board = Board::from_rows(&Vec::from_iter((0..rows).map(symbols))).unwrap();
        board.set_weights(Vec::from_iter((0..board.len()).map(|_| rng.i128(-3..9)))).unwrap();
        let mut lines = Lines::new(Family::along(Step::ROW));
        (lines.window, lines.max) = (Some(rng.u32(16..24)), vec![Some(rng.u64(0..9))]);
        let mut rules = Rules::new(Kind::Place);
        rules.goals =
            [&[Goal::Max][..], &[Goal::Fill], &[Goal::Most, Goal::Heaviest]][rng.usize(..3)].to_vec();
        rules.capacity = vec![[Some(1), Some(1), Some(3), None][rng.usize(..4)]];
        // With a second family, though it says the same, each window is a row of all its cells.
        let [sliding, written] = [1, 2].map(|count| {
            rules.lines = vec![lines.clone(); count];
            let problem = Problem::new(board.clone(), rules.clone()).unwrap();
            let mut options = Options::default();
            options.explain = true;
            let best = solve(&problem, &options).unwrap_or_else(|error| panic!("{error}: {problem:?}"));
            (best.score, best.explanation.map(|shared| (shared.always, shared.never)))
        });
        assert_eq!(sliding, written);
    }
}
