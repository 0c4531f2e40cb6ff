//! Seeded random problems.

use fastrand::Rng;
use gridflow_reduce::grid_model::{Board, Family, Role, Step, Tile, Wrap};
use gridflow_reduce::{Goal, Kind, Lines, Problem, Rules, Shape};

pub(crate) const KINDS: [Kind; 7] =
    [Kind::Place, Kind::Cover, Kind::Pairs, Kind::Cut, Kind::Paths, Kind::Partition, Kind::Select];

pub(crate) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn step(rng: &mut Rng) -> Step {
    let slanted = Step { down: rng.i32(-2..3), right: pick(rng, &[-2, -1, 1, 2]) };
    pick(rng, &[Step::ROW, Step::COLUMN, Step::COLUMN.reversed(), slanted, slanted])
}

fn board(rng: &mut Rng, kind: Kind, most_cells: usize) -> Board {
    let mut roles =
        vec![Role::Open, Role::Open, Role::Open, Role::Open, Role::Open, Role::Wall, Role::Wall, Role::Gap];
    roles.extend(match kind {
        Kind::Place | Kind::Select if rng.u8(..3) == 0 => &[Role::Fixed][..],
        Kind::Cut => &[Role::Source, Role::Sink, Role::Open, Role::Open, Role::Open, Role::Open],
        Kind::Paths => &[Role::Source, Role::Source, Role::Sink, Role::Sink],
        _ => &[],
    });
    let least_weight = if matches!(kind, Kind::Cut | Kind::Paths) { 0 } else { -3 };
    let weight = if rng.bool() { 1 } else { rng.i128(least_weight..4) };
    let tile = |&role: &Role| {
        let mut tile = Tile::new("?", role);
        (tile.weight, tile.walks, tile.capacity) =
            (weight, Some(pick(rng, &[1, 1, 1, 2])), Some(pick(rng, &[0, 1, 1, 1, 2])));
        tile.blocks = (rng.u8(..5) == 0).then(|| vec![Step::ROW]);
        tile
    };
    let tiles: Vec<Tile> = roles.iter().map(tile).collect();
    let rows = rng.usize(1..=most_cells.isqrt() + 1);
    let columns = rng.usize(most_cells / rows / 2..=most_cells / rows);
    let mut board =
        Board::new(rows, columns, (0..rows * columns).map(|_| rng.u8(..tiles.len() as u8)).collect(), tiles)
            .unwrap();
    if rng.bool() {
        board.set_weights((0..board.len()).map(|_| rng.i128(least_weight..6)).collect()).unwrap();
    }
    if kind != Kind::Partition {
        board.set_wrap(Wrap { horizontal: rng.u8(..5) == 0, vertical: rng.u8(..5) == 0 });
    }
    board
}

fn lines(rng: &mut Rng, board: &Board, usual: Step) -> Lines {
    let family = match rng.u8(..8) {
        0 => Family::regions((0..board.len()).map(|_| rng.u32(..board.len().min(3) as u32)).collect()),
        1 => Family::through_walls(step(rng)),
        2 | 3 => Family::along(step(rng)),
        _ => Family::along(usual),
    };
    let mut lines = Lines::new(family);
    let count = if lines.family.step() == Some(Step::ROW) { board.rows() as usize } else { 1 };
    if rng.bool() {
        lines.min = (0..count).map(|_| pick(rng, &[0, 0, 0, 1, 2])).collect();
        lines.max = lines.min.iter().map(|min| (rng.u8(..5) > 0).then(|| min + rng.u64(..3))).collect();
        lines.cost = (0..count).map(|_| rng.i128(0..5)).collect();
    }
    lines
}

pub(crate) fn problem(rng: &mut Rng, kind: Kind, most_cells: usize) -> Problem {
    let (board, mut rules) = (board(rng, kind, most_cells), Rules::new(kind));
    let (families, moves) = match kind {
        Kind::Place => {
            pick(rng, &[(2, 0), (2, 0), (2, 0), (2, 0), (1, 0), (0, 1), (0, 2), (0, 4), (3, 0), (2, 1)])
        }
        Kind::Cover => (pick(rng, &[1, 2, 2, 2, 3]), 0),
        _ => (0, pick(rng, &[0, 2, 5])),
    };
    rules.lines = [Step::ROW, Step::COLUMN, Step::DIAGONAL][..families]
        .iter()
        .map(|&usual| lines(rng, &board, usual))
        .collect();
    if moves > 0 {
        rules.moves = (0..moves).map(|_| step(rng)).collect();
    }
    rules.goals = vec![pick(
        rng,
        &[Goal::Max, Goal::Max, Goal::Fill, if kind == Kind::Place { Goal::Min } else { Goal::Fill }],
    )];
    (rules.border_is_sink, rules.shape) = (rng.u8(..5) == 0, pick(rng, &[Shape::Rectangle, Shape::Bar]));
    (rules.boundary, rules.requires) = (rng.i128(0..3), (0..rng.usize(..3)).map(|_| step(rng)).collect());
    Problem::new(board, rules).unwrap()
}
