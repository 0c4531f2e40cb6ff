//! Seeded tiny problems that mix groups, windows, amounts, lists of goals, sides and tiles' own moves.

use fastrand::Rng;
use gridflow_reduce::grid_model::{Board, Family, Role, Step, Tile, Wrap};
use gridflow_reduce::{Goal, Kind, Lines, Problem, Rules, Sides};

use crate::random::pick;

const KNIGHT: Step = Step { down: 1, right: 2 };
const ORTHOGONAL: [Step; 4] =
    [Step::ROW, Step::COLUMN, Step { down: 0, right: -1 }, Step { down: -1, right: 0 }];

fn some_of<T: Copy>(rng: &mut Rng, items: &[T]) -> Vec<T> {
    items.iter().copied().filter(|_| rng.u8(..3) > 0).collect()
}

fn board(rng: &mut Rng, rules: &Rules, (rows, columns): (usize, usize), steps: &[Step]) -> Board {
    let walks = matches!(rules.kind, Kind::Cut | Kind::Paths);
    let mut roles = vec![Role::Open; 6];
    roles.extend([Role::Wall, Role::Gap]);
    match rules.kind {
        Kind::Place | Kind::Select if rng.bool() => roles.push(Role::Fixed),
        Kind::Cut | Kind::Paths if !rules.ends_anywhere => roles.extend([Role::Source, Role::Sink].repeat(2)),
        _ => {}
    }
    let mut tiles = Vec::new();
    for role in roles {
        let mut tile = Tile::new("?", role);
        tile.walks = Some(rng.u64(1..3));
        tile.capacity = Some(rng.u64(1..3));
        tile.moves = (walks && rng.u8(..4) == 0).then(|| some_of(rng, steps));
        tile.requires = (rng.u8(..4) == 0).then(|| some_of(rng, &[ORTHOGONAL[3], Step::DIAGONAL]));
        tiles.push(tile);
    }
    let codes = (0..rows * columns).map(|_| rng.u8(..tiles.len() as u8)).collect();
    let mut board = Board::new(rows, columns, codes, tiles).unwrap();
    // Near ties at a scale that no float resolves.
    let scale = pick(rng, &[1, 1, 1, 1_000_000_000, 1_000_000_000_000_000, 1 << 110]);
    if rng.u8(..4) > 0 {
        let least = if walks { 0 } else { -2 };
        let weight = |rng: &mut Rng| rng.i128(least..4) * pick(rng, &[1, scale]) + rng.i128(0..2);
        board.set_weights((0..board.len()).map(|_| weight(rng)).collect()).unwrap();
    }
    board
}

fn groups(rng: &mut Rng, count: u32) -> Vec<Option<u32>> {
    let form = rng.u8(..4);
    let group = |line: u32| match form {
        0 => Some(line),
        1 => Some(0),
        2 => Some(line / 2),
        _ => (rng.u8(..3) > 0).then(|| rng.u32(..count.min(2))),
    };
    (0..count).map(group).collect()
}

fn lines(rng: &mut Rng, kind: Kind, board: &Board, usual: Option<Step>) -> Lines {
    let mut count = 1;
    let mut lines = match usual.or((rng.u8(..4) == 0).then(|| pick(rng, &[Step::ROW, Step::DIAGONAL]))) {
        Some(step) => Lines::new(Family::along(step)),
        None => {
            let [rows, columns] = [board.rows(), board.columns()].map(|count| groups(rng, count));
            let size =
                |groups: &[Option<u32>]| groups.iter().flatten().max().map_or(0, |&last| last as usize + 1);
            count = (size(&rows) * size(&columns)).max(1);
            Lines::new(Family::groups(rows, columns))
        }
    };
    if kind == Kind::Cover {
        lines.cost = (0..count).map(|_| rng.i128(0..3) * pick(rng, &[1, 1_000_000_001])).collect();
    } else if lines.family.step().is_some() && rng.u8(..8) == 0 {
        lines.window = Some(rng.u32(1..4));
        lines.max = vec![Some(rng.u64(1..3))];
    } else if rng.u8(..3) > 0 {
        lines.min = (0..count).map(|_| pick(rng, &[0, 0, 0, 0, 1, 2])).collect();
        lines.max =
            lines.min.iter().map(|min| (rng.u8(..4) > 0).then(|| (min + rng.u64(..4)).min(3))).collect();
        lines.even = rng.bool();
    }
    lines
}

fn goals(rng: &mut Rng, rules: &mut Rules, alone: &[Goal], listed: &[Goal]) {
    let mut goals = listed.to_vec();
    rng.shuffle(&mut goals);
    goals.truncate(rng.usize(1..4));
    if rng.bool() && !goals.contains(&Goal::Most) {
        goals.insert(0, Goal::Most);
    }
    if !alone.is_empty() && rng.u8(..4) == 0 {
        goals = vec![pick(rng, alone)];
    }
    rules.goals = goals;
}

fn amounts(rng: &mut Rng, rules: &mut Rules, board: &Board, capacities: &[Option<u64>], may_demand: bool) {
    let count = pick(rng, &[1, board.len(), board.len()]);
    rules.capacity = (0..count).map(|_| pick(rng, capacities)).collect();
    if may_demand && rng.bool() {
        let demand = |capacity: &Option<u64>| pick(rng, &[0, 0, 0, 1, 1, 2]).min(capacity.unwrap_or(2));
        rules.demand = rules.capacity.iter().map(demand).collect();
    }
}

fn sides(rng: &mut Rng, board: &Board, least: i128, may_vary: bool) -> Sides {
    if !may_vary || rng.bool() {
        return Sides::All(rng.i128(least..3));
    }
    let [right, down] = [board.rows(), board.columns()]
        .map(|fewer| (fewer as usize..board.len()).map(|_| rng.i128(least..3)).collect());
    Sides::Each { right, down }
}

pub(crate) fn problem(rng: &mut Rng, kind: Kind) -> Problem {
    const TOTALS: [Goal; 4] = [Goal::Most, Goal::Fewest, Goal::Heaviest, Goal::Lightest];
    let mut rules = Rules::new(kind);
    let has_amounts = rng.u8(..3) == 0;
    let is_acyclic = kind == Kind::Paths && rng.u8(..3) > 0;
    let has_sides = rng.bool();
    rules.ends_anywhere = is_acyclic && rng.u8(..3) == 0;
    rules.border_is_sink = !rules.ends_anywhere && rng.u8(..5) == 0;
    let size = match kind {
        Kind::Place | Kind::Select if !has_amounts => pick(rng, &[(3, 3), (2, 4), (2, 5), (1, 6)]),
        Kind::Cut if !has_sides => pick(rng, &[(3, 3), (2, 5)]),
        Kind::Cut | Kind::Paths if rules.border_is_sink || rules.ends_anywhere => {
            pick(rng, &[(2, 2), (1, 3)])
        }
        _ => pick(rng, &[(2, 3), (3, 2), (1, 5)]),
    };
    let mut steps = ORTHOGONAL[..if is_acyclic { 2 } else { 4 }].to_vec();
    steps.extend((!has_sides).then_some(Step::DIAGONAL));
    let mut board = board(rng, &rules, size, &steps);
    let wraps = rng.u8(..6) == 0 && !is_acyclic && !has_sides && kind != Kind::Cover;
    board.set_wrap(Wrap { horizontal: wraps, vertical: wraps && rng.bool() });

    match kind {
        Kind::Place => {
            let (families, moves) =
                pick(rng, &[(2, 0), (2, 0), (3, 0), (3, 0), (4, 0), (1, 0), (0, 1), (0, 2), (2, 1)]);
            let usual = [Some(Step::ROW), Some(Step::COLUMN), None, None];
            rules.lines = usual[..families].iter().map(|&usual| lines(rng, kind, &board, usual)).collect();
            rules.moves = (0..2 * moves)
                .map(|_| pick(rng, &[Step::ROW, Step::COLUMN, KNIGHT, Step::DIAGONAL]))
                .collect();
            if has_amounts {
                let is_capped = rules.lines.first().is_some_and(|lines| lines.max[0].is_some());
                let widest = if is_capped { None } else { Some(3) };
                let wide = [Some(0), Some(1), Some(2), widest];
                amounts(
                    rng,
                    &mut rules,
                    &board,
                    if moves > 0 { &[Some(0), Some(1), Some(1)] } else { &wide },
                    true,
                );
            }
            let mut listed = [&TOTALS[..], &[Goal::MinMax, Goal::MaxMin]].concat();
            listed.extend(rules.lines.iter().any(|lines| lines.even).then_some(Goal::Even));
            goals(rng, &mut rules, &[Goal::Max, Goal::Min, Goal::Fill], &listed);
        }
        Kind::Cover => {
            let usual = [pick(rng, &[Some(Step::ROW), None]), Some(Step::COLUMN), Some(Step::DIAGONAL)];
            rules.lines =
                usual[..rng.usize(1..4)].iter().map(|&usual| lines(rng, kind, &board, usual)).collect();
        }
        Kind::Pairs => {
            rules.moves = some_of(rng, &[Step::ROW, Step::COLUMN, Step::DIAGONAL]);
            if rng.bool() {
                amounts(rng, &mut rules, &board, &[Some(1), Some(2), None], true);
            }
            goals(rng, &mut rules, &[], &TOTALS);
        }
        Kind::Select => {
            rules.requires = some_of(rng, &[ORTHOGONAL[3]]);
            rules.boundary = rng.i128(-2..3);
            rules.sides = has_sides.then(|| sides(rng, &board, -2, true));
        }
        _ => {
            rules.moves = steps;
            rules.sides = has_sides.then(|| sides(rng, &board, 0, !rules.border_is_sink));
        }
    }
    if kind == Kind::Paths {
        if rng.bool() {
            let widest = if rules.ends_anywhere { Some(2) } else { None };
            amounts(rng, &mut rules, &board, &[Some(0), Some(1), Some(2), widest], is_acyclic);
        }
        let listed = if is_acyclic { &TOTALS[..] } else { &[Goal::Most, Goal::Fewest, Goal::Lightest] };
        goals(rng, &mut rules, &[Goal::Max, Goal::Fill], listed);
        let seeks = |goal: Goal| rules.goals.contains(&goal);
        rules.once = seeks(Goal::Heaviest) && !seeks(Goal::Lightest) && rng.bool();
    }
    Problem::new(board, rules).unwrap()
}
