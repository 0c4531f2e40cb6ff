//! `place` with moves alone: a heaviest independent set, which is what a lightest vertex cover leaves.

use flow::{Flow, Network};
use grid_model::{Cell, Role};

use super::Gains;
use crate::memory::{NONE, collected};
use crate::plan::{Meaning, Outcome, Plan, SINK, SOURCE, Task, UNLIMITED, explanation, flags};
use crate::sides::Sides;
use crate::{Answer, Certificate, Error, Link, Problem};

/// In the network, node n of the sides is the node `FIRST_CELL + n`, and its terminal arc is edge n.
const FIRST_CELL: usize = 2;

/// Flags, by index, for the cells that are a move from a fixed one.
pub(crate) fn attacked_by_fixed(problem: &Problem) -> Result<Vec<bool>, Error> {
    let attacked = problem.cells_with(Role::Fixed).flat_map(|cell| problem.landings(cell).flatten());
    flags(problem.board.len(), attacked.map(|cell| problem.board.index(cell)))
}

pub(super) fn plan(problem: &Problem, explain: bool) -> Result<Plan<'_>, Error> {
    let (board, gains, attacked) = (&problem.board, Gains::new(problem), attacked_by_fixed(problem)?);
    // A cell that gains nothing is never needed, but it is part of some optima.
    let least_gain = if explain { 0 } else { 1 };
    let is_candidate =
        |cell| board.role(cell) == Role::Open && !attacked[board.index(cell)] && gains.of(cell) >= least_gain;
    let sides = match Sides::new(problem, is_candidate)? {
        Ok(sides) => sides,
        Err(_) if explain => return plan(problem, false),
        Err(odd_cycle) => return Ok(Plan::Search(odd_cycle)),
    };
    let total = sides
        .cells
        .iter()
        .try_fold(0i128, |sum, &cell| sum.checked_add(gains.of(cell)))
        .ok_or(Error::Overflow)?;

    if let Some(gain @ 1..) = gains.uniform.filter(|_| !explain) {
        let graph = sides.graph(problem)?;
        let decode = move |best: flow::Matching| {
            let link = |pair: flow::Pair<usize, usize>| Link {
                from: sides.cells[pair.left],
                to: Some(sides.cells[pair.right]),
                amount: gain,
            };
            let certificate =
                Certificate::Rivals { bonus: gains.bonus, links: collected(best.pairs().map(link))? };
            Ok(Outcome::Optimal(
                answer(problem, best.independent_set().map(|node| sides.cells[node]))?,
                certificate,
                None,
            ))
        };
        let meaning = Meaning { offset: total, factor: -gain, bonus: 0 };
        return Ok(Plan::Flow(Task::Matching(graph, Box::new(decode)), gains.meaning(meaning)));
    }

    let mut network = Network::with_nodes(FIRST_CELL + sides.cells.len());
    for (node, &cell) in sides.cells.iter().enumerate() {
        let (from, to) =
            if node < sides.left_count { (SOURCE, FIRST_CELL + node) } else { (FIRST_CELL + node, SINK) };
        network.add_edge(from, to, gains.of(cell))?;
    }
    for left in 0..sides.left_count {
        for right in sides.neighbours(problem, left) {
            network.add_edge(FIRST_CELL + left, FIRST_CELL + right, UNLIMITED)?;
        }
    }
    let decode =
        move |best: Result<Flow, flow::Error>| decode_cut(problem, &sides, gains.bonus, &best?, explain);
    Ok(Plan::Flow(Task::MaxFlow(network, Box::new(decode)), gains.meaning(Meaning::less_than(total))))
}

/// A cut chooses the left cells on the source's side and the right cells on the sink's.
fn decode_cut(
    problem: &Problem,
    sides: &Sides,
    bonus: i128,
    best: &Flow,
    explain: bool,
) -> Result<Outcome, Error> {
    let count = sides.cells.len();
    let is_chosen = |side: &[bool], node: usize| side[FIRST_CELL + node] == (node < sides.left_count);
    let smallest = flags(FIRST_CELL + count, best.min_cut().side)?;
    let chosen =
        answer(problem, (0..count).filter(|&node| is_chosen(&smallest, node)).map(|node| sides.cells[node]))?;

    let cell = |node: usize| sides.cells[node - FIRST_CELL];
    let used = best.edges().skip(count).filter(|edge| edge.amount > 0);
    let links = collected(used.map(|edge| Link {
        from: cell(edge.from),
        to: Some(cell(edge.to)),
        amount: edge.amount,
    }))?;

    let explained = || {
        let largest = flags(FIRST_CELL + count, best.largest_min_cut()?.side)?;
        explanation(problem, |cell| match sides.nodes[problem.board.index(cell)] {
            NONE => Some(false),
            node => Some(is_chosen(&smallest, node as usize))
                .filter(|&chosen| chosen == is_chosen(&largest, node as usize)),
        })
    };
    Ok(Outcome::Optimal(chosen, Certificate::Rivals { bonus, links }, explain.then(explained).transpose()?))
}

fn answer(problem: &Problem, chosen: impl Iterator<Item = Cell>) -> Result<Answer, Error> {
    let mut cells = collected(chosen.chain(problem.cells_with(Role::Fixed)))?;
    // Three sorted runs, which the stable sort merges in linear time.
    cells.sort();
    Ok(Answer::Cells(cells))
}
