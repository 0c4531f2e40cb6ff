//! Exhaustive search, straight from the definitions. A set of cells is a bit mask of their indices.

use std::collections::{BTreeMap, BTreeSet};

use gridflow_reduce::grid_model::{Board, Cell, Role, Step};
use gridflow_reduce::{Goal, Kind, Lines, Problem, Shape};

pub(crate) fn mask(board: &Board, cells: impl IntoIterator<Item = Cell>) -> u32 {
    cells.into_iter().fold(0, |mask, cell| mask | 1 << board.index(cell))
}

fn with_role(board: &Board, role: Role) -> u32 {
    mask(board, board.cells().filter(|&cell| board.role(cell) == role))
}

fn members(board: &Board, set: u32) -> impl Iterator<Item = Cell> + Clone + '_ {
    board.cells().filter(move |&cell| set >> board.index(cell) & 1 == 1)
}

fn landings(board: &Board, set: u32, steps: &[Step]) -> u32 {
    mask(
        board,
        members(board, set).flat_map(|cell| {
            steps.iter().filter_map(move |&step| board.step(cell, step).filter(|&to| to != cell))
        }),
    )
}

/// Each segment's cells, and its place in the lists of quotas and costs.
fn segments(board: &Board, lines: &Lines) -> BTreeSet<(u32, usize)> {
    let segment = |cell: Cell| {
        let Some(step) = lines.family.step() else {
            let numbers = lines.family.region_numbers()?;
            return Some(mask(
                board,
                board.cells().filter(|&other| numbers[board.index(other)] == numbers[board.index(cell)]),
            ));
        };
        let passes = |cell: &Cell| lines.family.passes_walls() || !board.tile(*cell).stops(step);
        let ray = |step| {
            std::iter::successors(Some(cell), move |&at| board.step(at, step))
                .take_while(passes)
                .take(board.len())
        };
        Some(mask(board, ray(step).chain(ray(step.reversed())))).filter(|&set| set != 0)
    };
    board.cells().filter_map(|cell| Some((segment(cell)?, cell.row as usize % lines.min.len()))).collect()
}

/// The best value of a `place`, `cut` or `select`, and every set of cells that reaches it.
pub(crate) fn best_sets(problem: &Problem) -> Option<(i128, Vec<u32>)> {
    let (board, rules) = (problem.board(), problem.rules());
    let [open, fixed, walls] = [Role::Open, Role::Fixed, Role::Wall].map(|role| with_role(board, role));
    let all_segments: Vec<_> = rules.lines.iter().map(|lines| (lines, segments(board, lines))).collect();
    let rank = |set: u32| {
        let weight: i128 = members(board, set).map(|cell| board.weight(cell)).sum();
        match rules.kind {
            Kind::Place => {
                let holds = |lines: &Lines, &(cells, line): &(u32, usize)| {
                    (lines.min[line]..=lines.max[line].unwrap_or(u64::MAX))
                        .contains(&(cells & set).count_ones().into())
                };
                let legal = all_segments
                    .iter()
                    .all(|(lines, segments)| segments.iter().all(|segment| holds(lines, segment)));
                let count = if rules.goals == [Goal::Fill] { set.count_ones() } else { 0 };
                let signed = if rules.goals == [Goal::Max] { weight } else { -weight };
                (legal && landings(board, set, &rules.moves) & set == 0).then_some((count, signed, weight))
            }
            Kind::Cut => {
                let spread = |reached, _| reached | landings(board, reached, &rules.moves) & !set & !walls;
                let reached = (0..board.len()).fold(with_role(board, Role::Source), spread);
                let leaves = |cell| {
                    rules.border_is_sink && rules.moves.iter().any(|&step| board.step(cell, step).is_none())
                };
                (reached & with_role(board, Role::Sink) == 0 && !members(board, reached).any(leaves))
                    .then_some((0, -weight, weight))
            }
            _ => {
                let sides = [Step::ROW, Step::COLUMN, Step::ROW.reversed(), Step::COLUMN.reversed()];
                let border: u32 = sides
                    .iter()
                    .map(|&side| (landings(board, set, &[side]) & !set & !walls).count_ones())
                    .sum();
                let value = weight - rules.boundary * i128::from(border);
                (landings(board, set, &rules.requires) & !set & !walls == 0).then_some((0, value, value))
            }
        }
    };
    let mut by_rank: BTreeMap<_, Vec<u32>> = BTreeMap::new();
    for set in std::iter::successors(Some(open), |&set| set.checked_sub(1).map(|less| less & open)) {
        rank(set | fixed).into_iter().for_each(|rank| by_rank.entry(rank).or_default().push(set | fixed));
    }
    by_rank.pop_last().map(|(rank, sets)| (rank.2, sets))
}

/// The least cost of pieces that hold every cell of `left`. With `exact`, they may hold no others.
fn cheapest(left: u32, pieces: &[(u32, i128)], exact: bool, known: &mut BTreeMap<u32, i128>) -> i128 {
    if left == 0 || known.contains_key(&left) {
        return known.get(&left).copied().unwrap_or(0);
    }
    let fitting = pieces
        .iter()
        .filter(|(cells, _)| cells >> left.trailing_zeros() & 1 == 1 && !(exact && cells & !left != 0));
    let best =
        fitting.map(|(cells, cost)| cost + cheapest(left & !cells, pieces, exact, known)).min().unwrap();
    known.insert(left, best);
    best
}

pub(crate) fn rectangles(board: &Board, shape: Shape) -> Vec<(u32, i128)> {
    let corners = board
        .cells()
        .flat_map(|a| board.cells().map(move |b| (a, b)))
        .filter(|(a, b)| a.row <= b.row && a.column <= b.column);
    let allowed =
        corners.filter(|(a, b)| shape == Shape::Rectangle || a.row == b.row || a.column == b.column);
    let inside = |a: Cell, b: Cell| {
        board.cells().filter(move |cell| {
            (a.row..=b.row).contains(&cell.row) && (a.column..=b.column).contains(&cell.column)
        })
    };
    allowed.map(|(a, b)| (mask(board, inside(a, b)), 1)).collect()
}

/// The most walks and their least weight, negated. `left` holds each cell's capacity and then its walks.
fn best_walks(
    problem: &Problem,
    left: Vec<u64>,
    known: &mut BTreeMap<Vec<u64>, (i128, i128)>,
) -> (i128, i128) {
    let (board, rules) = (problem.board(), problem.rules());
    if let Some(&best) = known.get(&left) {
        return best;
    }
    let spend = |left: &[u64], slot: usize| {
        let mut left = left.to_vec();
        left[slot] = left[slot].checked_sub(1)?;
        Some(left)
    };
    let sources = members(board, with_role(board, Role::Source));
    let mut stack: Vec<_> = sources
        .filter_map(|cell| Some((cell, 0, 0, spend(&left, board.len() + board.index(cell))?)))
        .collect();
    let mut best = (0, 0);
    while let Some((cell, visited, weight, left)) = stack.pop() {
        let Some(left) = spend(&left, board.index(cell)) else { continue };
        let leaves = rules.border_is_sink && rules.moves.iter().any(|&step| board.step(cell, step).is_none());
        let ended = if leaves {
            Some(left.clone())
        } else {
            spend(&left, board.len() + board.index(cell)).filter(|_| board.role(cell) == Role::Sink)
        };
        if let Some(rest) = ended.map(|left| best_walks(problem, left, known)) {
            best = best.max((rest.0 + 1, rest.1 - weight));
        }
        let here = mask(board, [cell]);
        for next in
            members(board, landings(board, here, &rules.moves) & !visited & !with_role(board, Role::Wall))
        {
            stack.push((next, visited | here, weight + board.weight(next), left.clone()));
        }
    }
    known.insert(left, best);
    best
}

pub(crate) fn best_value(problem: &Problem) -> Option<i128> {
    let (board, rules) = (problem.board(), problem.rules());
    let open = with_role(board, Role::Open);
    let least = |pieces: Vec<(u32, i128)>, exact| cheapest(open, &pieces, exact, &mut BTreeMap::new());
    Some(match rules.kind {
        Kind::Cover => {
            let priced = |lines: &Lines| {
                segments(board, lines)
                    .into_iter()
                    .map(|(cells, line)| (cells, lines.cost[line]))
                    .collect::<Vec<_>>()
            };
            least(rules.lines.iter().flat_map(priced).collect(), false)
        }
        Kind::Pairs => {
            let partners = |cell| {
                members(board, landings(board, mask(board, [cell]), &rules.moves))
                    .map(move |other| (mask(board, [cell, other]), -1))
            };
            -least(
                board.cells().flat_map(|cell| partners(cell).chain([(mask(board, [cell]), 0)])).collect(),
                true,
            )
        }
        Kind::Partition => least(rectangles(board, rules.shape), true),
        Kind::Paths => {
            let limits = board
                .cells()
                .map(|cell| board.tile(cell).capacity)
                .chain(board.cells().map(|cell| board.tile(cell).walks));
            let (count, lightness) = best_walks(problem, limits.flatten().collect(), &mut BTreeMap::new());
            if rules.goals == [Goal::Fill] { -lightness } else { count }
        }
        _ => best_sets(problem)?.0,
    })
}
