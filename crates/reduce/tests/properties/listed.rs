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
    let mut optima = 0;
    for _ in 0..400 {
        let (rows, columns) = (rng.usize(1..3), rng.usize(10..50));
        let symbol = |_| ['#', 'R', '~', '~', '.'][rng.usize(..70).min(4)];
        let drawing = Vec::from_iter((0..rows * columns).map(symbol));
        let mut board =
            Board::from_rows(&Vec::from_iter(drawing.chunks(columns).map(String::from_iter))).unwrap();
        board.set_weights(Vec::from_iter((0..board.len()).map(|_| rng.i128(-3..9)))).unwrap();
        let mut rules = Rules::new(Kind::Place);
        for lengths in [16..24, 2..24].into_iter().take(rng.usize(1..3)) {
            let mut lines = Lines::new([Family::along, Family::through_walls][rng.usize(..2)](Step::ROW));
            (lines.window, lines.max) = (Some(rng.u32(lengths)), vec![Some(rng.u64(0..9))]);
            rules.lines.push(lines);
        }
        let goals =
            [&[Goal::Max][..], &[Goal::Fill], &[Goal::Most, Goal::Heaviest], &[Goal::Most, Goal::MaxMin]];
        rules.goals = goals[rng.usize(..4)].to_vec();
        if rng.bool() {
            let mut whole = Lines::new(Family::through_walls(Step::ROW));
            (whole.min, whole.max, whole.even) =
                (vec![rng.u64(0..5)], vec![Some(rng.u64(5..12))], rng.bool());
            rules.goals = if whole.even { vec![Goal::Even, Goal::Heaviest] } else { rules.goals };
            rules.lines.push(whole);
        }
        let is_alone = rules.lines.len() == 1;
        rules.capacity = vec![[Some(1), Some(3), None][rng.usize(..2 + usize::from(is_alone))]];
        // Beside columns, though they never bind, each small window is a row of all its cells.
        let mut idle = Lines::new(Family::along(Step::COLUMN));
        idle.max = vec![Some(1000).filter(|_| !is_alone)];
        let [by_totals, written] = [None, Some(idle)].map(|further| {
            let mut rules = rules.clone();
            rules.lines.extend(further);
            let problem = Problem::new(board.clone(), rules).unwrap();
            let mut options = Options::default();
            options.explain = true;
            let best = solve(&problem, &options).unwrap_or_else(|error| panic!("{error}: {problem:?}"));
            (
                best.why_searched,
                (best.status, best.score, best.explanation.map(|shared| (shared.always, shared.never))),
            )
        });
        assert_eq!(by_totals, (None, written.1));
        optima += usize::from(by_totals.1.1.is_some());
    }
    assert!((200..390).contains(&optima), "{optima}");
}
