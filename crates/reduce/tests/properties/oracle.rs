//! Every answer that a tiny problem could have, and what each reaches, straight from the definitions.

use std::collections::{BTreeMap, BTreeSet};

use gridflow_reduce::grid_model::{Board, Cell, Role, Step};
use gridflow_reduce::{Answer, Goal, Kind, Lines, Problem, Segment, Sides};

const FORWARD: [Step; 2] = [Step::ROW, Step::COLUMN];

/// What a legal answer reaches in each goal.
pub(crate) type Reached = Vec<Option<i128>>;

fn entry<T: Copy>(list: &[T], position: usize) -> Option<T> {
    list.get(if list.len() == 1 { 0 } else { position }).copied()
}

fn with_role(board: &Board, role: Role) -> Vec<Cell> {
    board.cells().filter(|&cell| board.role(cell) == role).collect()
}

/// How often a cell must be used, and may be.
fn bounds(problem: &Problem, cell: Cell) -> (u64, u64) {
    let (board, rules) = (problem.board(), problem.rules());
    let usual = if rules.kind == Kind::Paths { board.tile(cell).capacity } else { Some(1) };
    match board.role(cell) {
        Role::Open => {
            let capacity = entry(&rules.capacity, board.index(cell)).unwrap_or(usual);
            (entry(&rules.demand, board.index(cell)).unwrap_or(0), capacity.unwrap_or(u64::MAX))
        }
        Role::Fixed => (1, 1),
        Role::Wall => (0, 0),
        _ if rules.kind == Kind::Paths => (0, usual.unwrap_or(u64::MAX)),
        _ => (0, 0),
    }
}

fn side(problem: &Problem, cell: Cell, step: Step) -> i128 {
    let board = problem.board();
    match &problem.rules().sides {
        Some(Sides::Each { right, down }) => {
            let Some(first) = board.step(cell, step).map(|other| other.min(cell)) else { return 0 };
            let [row, column, width] =
                [first.row, first.column, board.columns()].map(|number| number as usize);
            if step.down == 0 { right[row * (width - 1) + column] } else { down[row * width + column] }
        }
        Some(Sides::All(number)) => *number,
        _ => problem.rules().boundary,
    }
}

fn moves(problem: &Problem, cell: Cell) -> &[Step] {
    problem.board().tile(cell).moves.as_deref().unwrap_or(&problem.rules().moves)
}

/// The cells of each segment or window, with its place in the lists of quotas.
fn segments(board: &Board, lines: &Lines) -> BTreeSet<(BTreeSet<Cell>, usize)> {
    let own = |cell: Cell| {
        if let Some([rows, columns]) = lines.family.group_numbers() {
            let block = |cell: Cell| rows[cell.row as usize].zip(columns[cell.column as usize]);
            let (row, column) = block(cell)?;
            let width = columns.iter().flatten().max()? + 1;
            return Some((
                board.cells().filter(|&other| block(other) == block(cell)).collect(),
                (row * width + column) as usize,
            ));
        }
        let step = lines.family.step()?;
        let passes = |cell: &Cell| lines.family.passes_walls() || !board.tile(*cell).stops(step);
        let ray =
            |step| std::iter::successors(Some(cell), move |&at| board.step(at, step)).take_while(passes);
        let cells: BTreeSet<Cell> = match lines.window {
            Some(length) => ray(step).take(length as usize).collect(),
            None => ray(step).take(board.len()).chain(ray(step.reversed()).take(board.len())).collect(),
        };
        (!cells.is_empty()).then_some((cells, 0))
    };
    board.cells().filter_map(own).collect()
}

fn subsets<T: Clone>(parts: &[T]) -> impl Iterator<Item = Vec<T>> + '_ {
    (0..1usize << parts.len()).map(|mask| {
        parts
            .iter()
            .enumerate()
            .filter(|(bit, _)| mask >> bit & 1 == 1)
            .map(|(_, part)| part.clone())
            .collect()
    })
}

fn in_goals(problem: &Problem, count: usize, weight: i128, squares: i128, weights: &[i128]) -> Reached {
    let value = |goal: &Goal| match goal {
        Goal::Most | Goal::Fewest => Some(count as i128),
        Goal::Even => Some(squares),
        Goal::MinMax => weights.iter().max().copied(),
        Goal::MaxMin => weights.iter().min().copied(),
        _ => Some(weight),
    };
    problem.goals().iter().map(value).collect()
}

fn within_bounds(problem: &Problem, used: &[Cell]) -> bool {
    problem.board().cells().all(|cell| {
        let (least, most) = bounds(problem, cell);
        (least..=most).contains(&(used.iter().filter(|&&other| other == cell).count() as u64))
    })
}

/// Amounts without a capacity are tried up to 3, so the quotas must not let them go higher.
fn placements(problem: &Problem) -> Vec<(Answer, Option<Reached>)> {
    let (board, rules) = (problem.board(), problem.rules());
    let mut lists: Vec<Vec<Cell>> = vec![Vec::new()];
    for cell in board.cells() {
        let (least, most) = bounds(problem, cell);
        let longer = |list: &Vec<Cell>| {
            (least..=most.min(3))
                .map(|amount| [&list[..], &vec![cell; amount as usize]].concat())
                .collect::<Vec<_>>()
        };
        lists = lists.iter().flat_map(longer).collect();
    }
    let families: Vec<_> = rules.lines.iter().map(|lines| (lines, segments(board, lines))).collect();
    let has_amounts = rules.capacity.iter().any(|capacity| capacity.is_none_or(|capacity| capacity > 1));
    let judge = |used: Vec<Cell>| {
        let attacks = |&cell: &Cell| {
            rules
                .moves
                .iter()
                .filter_map(|&step| board.step(cell, step))
                .any(|to| to != cell && used.contains(&to))
        };
        let mut is_legal = !used.iter().any(attacks);
        let mut squares = 0;
        for (lines, segments) in &families {
            for (cells, position) in segments {
                let load = used.iter().filter(|cell| cells.contains(cell)).count() as u64;
                is_legal &= Some(load) >= entry(&lines.min, *position);
                is_legal &= entry(&lines.max, *position).flatten().is_none_or(|max| load <= max);
                squares += if lines.even { i128::from(load * load) } else { 0 };
            }
        }
        let weights: Vec<i128> = used.iter().map(|&cell| board.weight(cell)).collect();
        let reached =
            is_legal.then(|| in_goals(problem, used.len(), weights.iter().sum(), squares, &weights));
        let amounts = used.chunk_by(Cell::eq).map(|run| (run[0], run.len() as u64)).collect();
        (if has_amounts { Answer::Amounts(amounts) } else { Answer::Cells(used) }, reached)
    };
    lists.into_iter().map(judge).collect()
}

fn covers(problem: &Problem) -> Vec<(Answer, Option<Reached>)> {
    let board = problem.board();
    let mut all = Vec::new();
    for (family, lines) in (0..).zip(&problem.rules().lines) {
        for (cells, position) in segments(board, lines) {
            all.push((
                Segment { family, start: *cells.first().unwrap() },
                cells,
                entry(&lines.cost, position).unwrap(),
            ));
        }
    }
    let judge = |chosen: Vec<(Segment, BTreeSet<Cell>, i128)>| {
        let is_legal =
            with_role(board, Role::Open).iter().all(|cell| chosen.iter().any(|own| own.1.contains(cell)));
        let cost = chosen.iter().map(|own| own.2).sum();
        (Answer::Segments(chosen.iter().map(|own| own.0).collect()), is_legal.then(|| vec![Some(cost)]))
    };
    subsets(&all).map(judge).collect()
}

fn pairings(problem: &Problem) -> Vec<(Answer, Option<Reached>)> {
    let board = problem.board();
    let open = with_role(board, Role::Open);
    let landings = open.iter().flat_map(|&cell| {
        moves(problem, cell).iter().filter_map(move |&step| Some([cell, board.step(cell, step)?]))
    });
    let possible: BTreeSet<[Cell; 2]> = landings.filter(|[a, b]| a < b && open.contains(b)).collect();
    let judge = |pairs: Vec<[Cell; 2]>| {
        let weight = pairs.iter().flatten().map(|&cell| board.weight(cell)).sum();
        let reached = within_bounds(problem, pairs.as_flattened())
            .then(|| in_goals(problem, pairs.len(), weight, 0, &[]));
        (Answer::Pairs(pairs), reached)
    };
    subsets(&Vec::from_iter(possible)).map(judge).collect()
}

fn selections(problem: &Problem) -> Vec<(Answer, Option<Reached>)> {
    let (board, rules) = (problem.board(), problem.rules());
    let judge = |mut cells: Vec<Cell>| {
        cells.extend(with_role(board, Role::Fixed));
        cells.sort();
        let left_out = |cell: Cell, step: Step| {
            board.step(cell, step).is_some_and(|to| board.role(to) != Role::Wall && !cells.contains(&to))
        };
        let requires = |cell: Cell| board.tile(cell).requires.as_ref().unwrap_or(&rules.requires);
        let is_legal = !cells.iter().any(|&cell| requires(cell).iter().any(|&step| left_out(cell, step)));
        let worth = |&cell: &Cell| {
            let sides = FORWARD
                .into_iter()
                .flat_map(|step| [step, step.reversed()])
                .filter(|&step| left_out(cell, step));
            board.weight(cell) - sides.map(|step| side(problem, cell, step)).sum::<i128>()
        };
        let reached = is_legal.then(|| vec![Some(cells.iter().map(worth).sum())]);
        (Answer::Cells(cells), reached)
    };
    subsets(&with_role(board, Role::Open)).map(judge).collect()
}

/// The board must not wrap if it has fences.
fn cuts(problem: &Problem) -> Vec<(Answer, Option<Reached>)> {
    let (board, rules) = (problem.board(), problem.rules());
    let is_wall = |cell: Cell| board.role(cell) == Role::Wall;
    let escapes = |is_blocked: &dyn Fn(Cell, Step) -> bool| {
        let mut reached = with_role(board, Role::Source);
        let mut next = 0;
        while let Some(&cell) = reached.get(next) {
            next += 1;
            for &step in moves(problem, cell).iter().filter(|&&step| !is_blocked(cell, step)) {
                match board.step(cell, step) {
                    None if rules.border_is_sink => return true,
                    Some(to) if board.role(to) == Role::Sink => return true,
                    Some(to) if !is_wall(to) && !reached.contains(&to) => reached.push(to),
                    _ => {}
                }
            }
        }
        false
    };
    if rules.sides.is_none() {
        let judge = |walls: Vec<Cell>| {
            let is_legal =
                !escapes(&|cell, step| board.step(cell, step).is_some_and(|to| walls.contains(&to)));
            let weight = walls.iter().map(|&cell| board.weight(cell)).sum();
            (Answer::Cells(walls), is_legal.then(|| vec![Some(weight)]))
        };
        return subsets(&with_role(board, Role::Open)).map(judge).collect();
    }
    let from_first = |cell: Cell, step: Step| match board.step(cell, step) {
        Some(to) if to < cell => (to, step.reversed()),
        _ => (cell, step),
    };
    let crossed = board.cells().flat_map(|cell| moves(problem, cell).iter().map(move |&step| (cell, step)));
    let crossed = crossed.filter(|&(cell, step)| {
        !is_wall(cell) && board.step(cell, step).map_or(rules.border_is_sink, |to| !is_wall(to))
    });
    let possible: BTreeSet<_> = crossed.map(|(cell, step)| from_first(cell, step)).collect();
    let judge = |fences: Vec<(Cell, Step)>| {
        let is_legal = !escapes(&|cell, step| fences.contains(&from_first(cell, step)));
        let cost = fences.iter().map(|&(cell, step)| side(problem, cell, step)).sum();
        let sides = fences.iter().map(|&(cell, step)| (cell, board.step(cell, step))).collect();
        (Answer::Sides(sides), is_legal.then(|| vec![Some(cost)]))
    };
    subsets(&Vec::from_iter(possible)).map(judge).collect()
}

/// The board must not wrap if it has `sides`, and the walks must have some limit.
fn routings(problem: &Problem) -> Vec<(Answer, Option<Reached>)> {
    let (board, rules) = (problem.board(), problem.rules());
    let [start, end] = if rules.ends_anywhere { [Role::Open; 2] } else { [Role::Source, Role::Sink] };
    let exits = |cell: Cell| {
        moves(problem, cell)
            .iter()
            .filter(|&&step| rules.border_is_sink && board.step(cell, step).is_none())
            .count()
    };
    let mut walks: Vec<Vec<Cell>> = with_role(board, start).into_iter().map(|cell| vec![cell]).collect();
    let mut next = 0;
    while let Some(walk) = walks.get(next).cloned() {
        next += 1;
        let last = walk[walk.len() - 1];
        let onward: BTreeSet<Cell> =
            moves(problem, last).iter().filter_map(|&step| board.step(last, step)).collect();
        let onward = onward.into_iter().filter(|&to| board.role(to) != Role::Wall && !walk.contains(&to));
        walks.extend(onward.map(|to| [&walk[..], &[to]].concat()));
    }
    walks.retain(|walk| walk.last().is_some_and(|&last| board.role(last) == end || exits(last) > 0));

    let fits = |chosen: &[Vec<Cell>]| {
        let mut crossings: BTreeMap<[Cell; 2], i128> = BTreeMap::new();
        for step in chosen.iter().flat_map(|walk| walk.windows(2)) {
            *crossings.entry([step[0].min(step[1]), step[0].max(step[1])]).or_default() += 1;
        }
        let sides_fit = crossings
            .iter()
            .all(|(&[a, b], &count)| count <= side(problem, a, FORWARD[usize::from(a.row != b.row)]));
        (rules.sides.is_none() || sides_fit)
            && board.cells().all(|cell| {
                let count = |wanted: &dyn Fn(&Vec<Cell>) -> bool| {
                    chosen.iter().filter(|walk| wanted(walk)).count() as u64
                };
                let own = board.tile(cell).walks.filter(|_| !rules.ends_anywhere).unwrap_or(99);
                let exit_width =
                    if rules.sides.is_some() { side(problem, cell, Step::ROW) as u64 } else { 99 };
                let ends = if board.role(cell) == end { own } else { 0 } + exits(cell) as u64 * exit_width;
                count(&|walk| walk.contains(&cell)) <= bounds(problem, cell).1
                    && count(&|walk| walk[0] == cell) <= own
                    && count(&|walk| walk.last() == Some(&cell)) <= ends
            })
    };
    let mut judged = Vec::new();
    let mut stack = vec![(Vec::new(), 0)];
    while let Some((chosen, first)) = stack.pop() {
        let mut entered: Vec<Cell> = chosen.iter().flat_map(|walk: &Vec<Cell>| walk[1..].to_vec()).collect();
        if rules.once {
            entered = Vec::from_iter(BTreeSet::from_iter(entered));
        }
        let weight = entered.iter().map(|&cell| board.weight(cell)).sum();
        let may_grow = fits(&chosen);
        let is_legal = may_grow && within_bounds(problem, &chosen.concat());
        for (position, walk) in walks.iter().enumerate().skip(first).filter(|_| may_grow) {
            stack.push(([&chosen[..], std::slice::from_ref(walk)].concat(), position));
        }
        let reached = is_legal.then(|| in_goals(problem, chosen.len(), weight, 0, &[]));
        judged.push((Answer::Paths(chosen), reached));
    }
    judged
}

/// Answers, legal or not, among which are all the optima.
pub(crate) fn judged(problem: &Problem) -> Vec<(Answer, Option<Reached>)> {
    match problem.rules().kind {
        Kind::Place => placements(problem),
        Kind::Cover => covers(problem),
        Kind::Pairs => pairings(problem),
        Kind::Select => selections(problem),
        Kind::Cut => cuts(problem),
        Kind::Paths => routings(problem),
        other => panic!("no oracle for {other}"),
    }
}

/// The less, the better.
pub(crate) fn badness(problem: &Problem, reached: &Reached) -> Reached {
    let own = |(goal, value): (&Goal, &Option<i128>)| match goal {
        Goal::Most | Goal::Heaviest | Goal::MaxMin => value.map(|value| -value),
        _ => *value,
    };
    problem.goals().iter().zip(reached).map(own).collect()
}
