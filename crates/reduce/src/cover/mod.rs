//! `cover`: the cheapest segments such that every open cell lies on one.
//!
//! With two families this is a lightest vertex cover of the segment graph: König's if all costs are equal,
//! and otherwise a minimum cut.

mod check;

use flow::{Flow, Network};
use grid_model::{Role, Segments};

use crate::memory::{collected, filled};
use crate::plan::{Meaning, Outcome, Plan, Reduction, SINK, SOURCE, Task, UNLIMITED, flags};
use crate::{Answer, Certificate, Error, Problem, Refusal, Segment, place, words};

pub(crate) struct Cover;

impl Reduction for Cover {
    fn plan<'a>(&self, problem: &'a Problem, _explain: bool) -> Result<Plan<'a>, Error> {
        match &problem.rules.lines[..] {
            [_, _, third, ..] => Ok(Plan::Search(words::third_family(third))),
            [left, right]
                if let [cost @ (1..)] = left.cost[..]
                    && right.cost == [cost] =>
            {
                let task = place::unit_matching(problem, left, right)?.then(move |(cells, segments)| {
                    let packing = collected(cells.into_iter().map(|cell| (cell, cost)))?;
                    Ok(Outcome::Optimal(Answer::Segments(segments), Certificate::Packing(packing), None))
                });
                Ok(Plan::Flow(task, Meaning { factor: cost, ..Meaning::SAME }))
            }
            _ => by_cut(problem),
        }
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
    ) -> Result<i128, Refusal> {
        check::check(problem, answer, certificate)
    }
}

/// Each open cell is an arc from its first segment to its second, or to the sink if there is one family.
fn by_cut(problem: &Problem) -> Result<Plan<'_>, Error> {
    let (board, open) = (&problem.board, collected(problem.cells_with(Role::Open))?);
    let mut network = Network::with_nodes(2);
    let (mut ends, mut names) = (filled(open.len(), [SINK; 2])?, Vec::new());
    for (family, lines) in problem.rules.lines.iter().enumerate() {
        let (segments, first) = (Segments::new(board, &lines.family)?, network.node_count());
        for &start in segments.starts() {
            let node = network.add_node();
            let (from, to) = if family == 0 { (SOURCE, node) } else { (node, SINK) };
            network.add_edge(from, to, lines.pick(&lines.cost, board, start as usize))?;
            names.push(Segment { family: family as u32, start: board.cell(start as usize) });
        }
        for (ends, &cell) in ends.iter_mut().zip(&open) {
            ends[family] = first + segments.of(board.index(cell)).unwrap_or_default();
        }
    }
    for &[from, to] in &ends {
        network.add_edge(from, to, UNLIMITED)?;
    }

    let count = network.node_count();
    let decode = move |best: Result<Flow, flow::Error>| {
        let best = best?;
        // A segment that costs nothing is cut even if it covers nothing.
        let useful = flags(count, ends.iter().flatten().copied())?;
        let cut = best.min_cut().edges.into_iter().filter(|&edge| useful[2 + edge]);
        let segments = collected(cut.map(|edge| names[edge]))?;
        let amounts =
            open.iter().zip(best.edges().skip(names.len())).map(|(&cell, edge)| (cell, edge.amount));
        let packing = collected(amounts.filter(|&(_, amount)| amount > 0))?;
        Ok(Outcome::Optimal(Answer::Segments(segments), Certificate::Packing(packing), None))
    };
    Ok(Plan::Flow(Task::MaxFlow(network, Box::new(decode)), Meaning::SAME))
}
