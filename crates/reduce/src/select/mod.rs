//! `select`: the heaviest set of cells, less its boundary, that holds all that its cells require.
//!
//! The chosen cells are the source's side of a minimum cut (Picard, 1976). The cut pays for positive weight
//! left out, negative weight taken in, and the boundary.

mod check;

use flow::{Flow, Limit, Network};
use grid_model::{Cell, Role, Step};

use crate::memory::{NONE, collected, filled, push};
use crate::plan::{Meaning, Outcome, Plan, Reduction, SINK, SOURCE, Task, UNLIMITED, explanation, flags};
use crate::{Answer, Certificate, Error, Link, Problem, Refusal};

pub(crate) struct Select;

impl Reduction for Select {
    fn plan<'a>(&self, problem: &'a Problem, explain: bool) -> Result<Plan<'a>, Error> {
        let board = &problem.board;
        let mut network = Network::with_nodes(2);
        let mut nodes = filled(board.len(), NONE)?;
        for (cell, node) in board.cells().zip(&mut nodes) {
            *node = match board.role(cell) {
                Role::Fixed => SOURCE,
                Role::Gap => SINK,
                Role::Open => network.add_node(),
                _ => continue,
            } as u32;
        }
        let node = move |cell: Cell| nodes[board.index(cell)] as usize;
        ties(problem).try_for_each(|(from, to, capacity)| {
            network.add_edge(node(from), node(to), capacity).map(drop)
        })?;
        let mut best_case: i128 = problem.cells_with(Role::Fixed).map(|cell| board.weight(cell)).sum();
        for cell in problem.cells_with(Role::Open) {
            let weight = board.weight(cell);
            let (from, to) = if weight > 0 { (SOURCE, node(cell)) } else { (node(cell), SINK) };
            network.add_edge(from, to, weight.abs())?;
            best_case += weight.max(0);
        }

        let count = network.node_count();
        let decode = move |solved: Result<Flow, flow::Error>| {
            if let Err(flow::Error::Unbounded { edges, .. }) = solved {
                let ties = collected(ties(problem))?;
                let chain = edges
                    .first()
                    .map(|&edge| ties[edge].0)
                    .into_iter()
                    .chain(edges.iter().map(|&edge| ties[edge].1));
                return Ok(Outcome::Impossible(Certificate::Chain(collected(chain)?)));
            }
            let best = solved?;
            let smallest = flags(count, best.min_cut().side)?;
            let cells = collected(board.cells().filter(|&cell| smallest.get(node(cell)) == Some(&true)))?;
            let (mut amounts, mut links) = (best.edges().map(|edge| edge.amount), Vec::new());
            ties(problem).try_for_each(|(from, to, _)| match amounts.next() {
                Some(amount @ 1..) => push(&mut links, Link { from, to: Some(to), amount }),
                _ => Ok(()),
            })?;
            let certificate = Certificate::Flow(links);
            let explained = || {
                let largest = flags(count, best.largest_min_cut()?.side)?;
                explanation(problem, |cell| {
                    Some(smallest[node(cell)]).filter(|&chosen| chosen == largest[node(cell)])
                })
            };
            Ok(Outcome::Optimal(Answer::Cells(cells), certificate, explain.then(explained).transpose()?))
        };
        Ok(Plan::Flow(Task::MaxFlow(network, Box::new(decode)), Meaning::less_than(best_case)))
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
    ) -> Result<i128, Refusal> {
        check::check(problem, answer, certificate)
    }

    fn refute(&self, problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
        check::refute(problem, certificate)
    }
}

/// What it costs to choose the first cell without the second. These are the network's first edges.
pub(crate) fn ties(problem: &Problem) -> impl Iterator<Item = (Cell, Cell, Limit<i128>)> + '_ {
    let (board, rules) = (&problem.board, &problem.rules);
    let sides = [Step::COLUMN.reversed(), Step::ROW.reversed(), Step::ROW, Step::COLUMN];
    let bordering =
        sides.into_iter().filter(|_| rules.boundary > 0).map(|step| (step, Limit::Finite(rules.boundary)));
    let steps = bordering.chain(rules.requires.iter().map(|&step| (step, UNLIMITED)));
    board.cells().filter(|&cell| matches!(board.role(cell), Role::Open | Role::Fixed)).flat_map(move |from| {
        let landed =
            steps.clone().filter_map(move |(step, cost)| Some((from, board.step(from, step)?, cost)));
        landed.filter(|&(from, to, _)| from != to && matches!(board.role(to), Role::Open | Role::Gap))
    })
}
