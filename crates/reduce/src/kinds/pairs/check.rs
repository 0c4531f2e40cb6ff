//! The check of `pairs`.

use grid_model::{Cell, Numbers, Role};
use hashbrown::HashSet;

use crate::kinds::checking::{
    add_at, add_best_case, add_times, is_move, legal, meets, open_index, per_goal, proved, too_large,
    wrong_answer, wrong_certificate,
};
use crate::words::counted;
use crate::words::listed;
use crate::{Answer, Certificate, Goal, Problem, Refusal};
use base::memory::{collected, push};

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
    threads: usize,
) -> Result<Vec<Option<i128>>, Refusal> {
    let Answer::Pairs(pairs) = answer else { return Err(wrong_answer(problem)) };
    let seeks_matching = problem.has_plain_amounts() && problem.goals == [Goal::Most];
    let bound = || match certificate.filter(|_| seeks_matching)? {
        Certificate::Blockers(cells) => Some(blocked_bound(problem, cells)),
        Certificate::Barrier(cells) => Some(barrier_bound(problem, cells)),
        _ => None,
    };
    let (bound, legal) = base::join(threads, bound, || loads_and_weight(problem, pairs));
    let ((loads, weight), count) = (legal?, pairs.len() as i128);
    match (bound, certificate) {
        (Some(bound), _) => meets(problem, count, bound?)?,
        (None, Some(prices)) => priced(problem, pairs, &loads, per_goal(problem, prices)?)?,
        (None, None) => {}
    }
    Ok(problem.goals.iter().map(|goal| Some(if goal.is_weight() { weight } else { count })).collect())
}

/// How many pairs each cell is in, and their weight. Refuses pairs that break a rule.
fn loads_and_weight(problem: &Problem, pairs: &[[Cell; 2]]) -> Result<(Numbers, i128), Refusal> {
    let board = &problem.board;
    let mut loads = Numbers::zeros(board.len())?;
    let mut seen = HashSet::new();
    let is_plain = problem.has_plain_amounts();
    let mut weight = 0i128;
    for &[a, b] in pairs {
        for cell in [a, b] {
            let index = open_index(problem, cell)?;
            let load = add_at(&mut loads, index, 1)?;
            match problem.capacity_at(index).filter(|&capacity| load > capacity.into()) {
                None => weight = weight.saturating_add(board.weight_at(index)),
                Some(1) => {
                    return Err(Refusal::Illegal(format!("{} is paired twice", problem.place_of(cell))));
                }
                Some(most) => {
                    return Err(Refusal::Illegal(format!(
                        "{} is in more than {}",
                        problem.place_of(cell),
                        counted(most, "pair")
                    )));
                }
            }
        }
        let names = || format!("{} and {}", problem.place_of(a), problem.place_of(b));
        legal!(is_move(problem, a, Some(b)), "{} are not a move apart", names());
        legal!(is_plain || seen.insert([a.min(b), a.max(b)]), "{} are paired twice", names());
    }
    if !problem.rules.demand.is_empty() {
        for (cell, load) in board.cells().zip(loads.iter()) {
            let demand = problem.demand(cell);
            legal!(
                load >= demand.into(),
                "{} is in {}, but needs {demand}",
                problem.place_of(cell),
                counted(load, "pair")
            );
        }
    }
    Ok((loads, weight))
}

/// For each cell, whether it is open and not among these.
fn open_without(problem: &Problem, cells: &[Cell]) -> Result<Vec<bool>, Refusal> {
    let board = &problem.board;
    let mut is_free = collected((0..board.len()).map(|index| board.role_at(index) == Role::Open))?;
    for &cell in cells {
        is_free[open_index(problem, cell)?] = false;
    }
    Ok(is_free)
}

fn blocked_bound(problem: &Problem, blockers: &[Cell]) -> Result<i128, Refusal> {
    let board = &problem.board;
    let is_free = open_without(problem, blockers)?;
    for &step in problem.rules.moves.iter().filter(|step| step.forward() == **step) {
        for (cell, _) in board.cells().zip(&is_free).filter(|&(_, &is_free)| is_free) {
            if let Some(other) =
                board.step(cell, step).filter(|&other| other != cell && is_free[board.index(other)])
            {
                let [a, b] = [cell, other].map(|cell| problem.place_of(cell));
                return Err(Refusal::Unproved(format!("the certificate misses the pair {a} and {b}")));
            }
        }
    }
    Ok(blockers.len() as i128)
}

/// Tutte–Berge: a pair holds a cell of the barrier, or lies within one of the parts that the barrier leaves.
fn barrier_bound(problem: &Problem, barrier: &[Cell]) -> Result<i128, Refusal> {
    let board = &problem.board;
    let mut is_unseen = open_without(problem, barrier)?;
    let mut bound = barrier.len() as i128;
    let mut stack = Vec::new();
    for root in board.cells() {
        if std::mem::take(&mut is_unseen[board.index(root)]) {
            stack.push(root);
        }
        let mut size = 0;
        while let Some(cell) = stack.pop() {
            size += 1;
            for next in problem.rules.moves.iter().filter_map(|&step| board.step(cell, step)) {
                if std::mem::take(&mut is_unseen[board.index(next)]) {
                    push(&mut stack, next)?;
                }
            }
        }
        bound += size / 2;
    }
    Ok(bound)
}

fn prices_by_index(problem: &Problem, certificate: &Certificate) -> Result<Numbers, Refusal> {
    let Certificate::CellPrices(listed) = certificate else { return Err(wrong_certificate()) };
    let mut prices = Numbers::zeros(problem.board.len())?;
    for &(cell, price) in listed {
        add_at(&mut prices, open_index(problem, cell)?, price)?;
    }
    Ok(prices)
}

/// Visits each pair that could be made, once.
fn for_each_possible(
    problem: &Problem,
    mut visit: impl FnMut([Cell; 2]) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let board = &problem.board;
    let mut others = Vec::new();
    for cell in problem.cells_with(Role::Open) {
        others.clear();
        others.extend(problem.rules.moves.iter().filter_map(|&step| board.step(cell, step)));
        others.retain(|&other| other > cell && board.role(other) == Role::Open);
        others.sort_unstable();
        others.dedup();
        for &other in &others {
            visit([cell, other])?;
        }
    }
    Ok(())
}

/// What a pair gains beyond the prices of its cells.
fn margin(problem: &Problem, gain: i128, prices: &Numbers, pair: [Cell; 2]) -> Result<i128, Refusal> {
    let [a, b] = pair.map(|cell| prices.get(problem.board.index(cell)));
    gain.checked_sub(a).and_then(|rest| rest.checked_sub(b)).ok_or_else(too_large)
}

/// Complementary slackness, goal by goal: the first price on a cell, and the first margin of a pair, that is not 0
/// holds it at the bound that its sign names.
fn priced(
    problem: &Problem,
    pairs: &[[Cell; 2]],
    loads: &Numbers,
    parts: &[Certificate],
) -> Result<(), Refusal> {
    let board = &problem.board;
    let prices = parts.iter().map(|part| prices_by_index(problem, part)).collect::<Result<Vec<_>, _>>()?;
    for cell in problem.cells_with(Role::Open) {
        let index = board.index(cell);
        let bound = match prices.iter().map(|prices| prices.get(index)).find(|&price| price != 0) {
            None => continue,
            Some(1..) => problem.capacity(cell),
            Some(_) => Some(problem.demand(cell)),
        };
        let is_tight = bound.map(i128::from) == Some(loads.get(index));
        proved!(is_tight, "the certificate leaves room for a better answer at {}", problem.place_of(cell));
    }

    let first_margin = |pair: [Cell; 2]| {
        let weight = board.weight(pair[0]) + board.weight(pair[1]);
        for (goal, prices) in problem.goals.iter().zip(&prices) {
            let gain = match goal {
                Goal::Most => 1,
                Goal::Fewest => -1,
                Goal::Heaviest => weight,
                _ => -weight,
            };
            match margin(problem, gain, prices, pair)? {
                0 => {}
                margin => return Ok(margin),
            }
        }
        Ok::<_, Refusal>(0)
    };
    let mut gainful = 0;
    for_each_possible(problem, |pair| first_margin(pair).map(|margin| gainful += usize::from(margin > 0)))?;
    for &pair in pairs {
        let margin = first_margin(pair)?;
        proved!(margin >= 0, "by the certificate, the pair at {} is a loss", problem.place_of(pair[0]));
        gainful -= usize::from(margin > 0);
    }
    proved!(gainful == 0, "by the certificate, {} would gain", counted(gainful, "unmade pair"));
    Ok(())
}

/// Farkas' lemma: with all gains zero, a negative bound shows that no pairs are legal.
pub(super) fn refute(problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
    let board = &problem.board;
    let prices = prices_by_index(problem, certificate)?;
    let mut bound = 0;
    let mut needy = Vec::new();
    let mut needed = 0;
    for (index, price) in prices.nonzero() {
        let cell = board.cell(index);
        add_best_case(
            &mut bound,
            price,
            problem.demand(cell).into(),
            problem.capacity(cell).map(i128::from),
        )?;
        if price < 0 {
            add_times(&mut needed, price, -i128::from(problem.demand(cell)))?;
            push(&mut needy, cell)?;
        }
    }
    for_each_possible(problem, |pair| add_times(&mut bound, margin(problem, 0, &prices, pair)?.max(0), 1))?;
    proved!(bound < 0, "those cells can all be satisfied");
    let names = listed(needy.iter().map(|&cell| format!("({})", problem.place_of(cell))));
    let most = needed + bound;
    Ok(match needy[..] {
        [cell] => format!(
            "{} needs {}, but can be in {most} at most",
            problem.place_of(cell),
            counted(needed, "pair")
        ),
        _ => {
            format!(
                "{names} need {} between them, but their neighbours can give {most} at most",
                counted(needed, "pair")
            )
        }
    })
}
