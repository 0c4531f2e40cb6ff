//! `cut`: the lightest open cells to wall up so that no walk leads from a source to a sink.
//!
//! An open cell is an arc as wide as its weight, and moves have no limit, so a minimum cut takes only cells.

mod check;

use flow::{Flow, Network};
use grid_model::{Cell, Role};

use crate::memory::{NONE, collected, filled};
use crate::plan::{
    Meaning, Outcome, Plan, Reduction, SINK, SOURCE, Task, UNLIMITED, components, explanation, flags,
};
use crate::{Answer, Certificate, Error, Explanation, Link, Problem, Refusal};

pub(crate) struct Cut;

impl Reduction for Cut {
    fn plan<'a>(&self, problem: &'a Problem, explain: bool) -> Result<Plan<'a>, Error> {
        let board = &problem.board;
        let mut network = Network::with_nodes(2);
        let mut layout = Layout { problem, entrances: filled(board.len(), NONE)? };
        for (cell, entrance) in board.cells().zip(&mut layout.entrances) {
            *entrance = match board.role(cell) {
                Role::Source => SOURCE,
                Role::Sink => SINK,
                Role::Gap => network.add_node(),
                Role::Open => {
                    let (entrance, exit) = (network.add_node(), network.add_node());
                    network.add_edge(entrance, exit, board.weight(cell))?;
                    entrance
                }
                _ => continue,
            } as u32;
        }
        for (from, to) in layout.steps() {
            network.add_edge(layout.exit(from), to.map_or(SINK, |to| layout.entrance(to)), UNLIMITED)?;
        }
        let count = network.node_count();
        let decode = move |solved| layout.decode(solved, count, explain);
        Ok(Plan::Flow(Task::MaxFlow(network, Box::new(decode)), Meaning::SAME))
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

/// The network's edges are the open cells in reading order, and then `steps`.
struct Layout<'a> {
    problem: &'a Problem,
    /// An open cell's exit is the node after its entrance. Other cells have one node.
    entrances: Vec<u32>,
}

impl Layout<'_> {
    fn entrance(&self, cell: Cell) -> usize {
        self.entrances[self.problem.board.index(cell)] as usize
    }

    fn exit(&self, cell: Cell) -> usize {
        self.entrance(cell) + usize::from(self.problem.board.role(cell) == Role::Open)
    }

    /// The moves that a walk can use. None needs to leave a sink or enter a source.
    fn steps(&self) -> impl Iterator<Item = (Cell, Option<Cell>)> + '_ {
        let (problem, board) = (self.problem, &self.problem.board);
        let leads_on = |to: &Option<Cell>| {
            to.map_or(problem.rules.border_is_sink, |to| !matches!(board.role(to), Role::Wall | Role::Source))
        };
        let walkable = board.cells().filter(|&cell| !matches!(board.role(cell), Role::Wall | Role::Sink));
        walkable.flat_map(move |from| problem.landings(from).filter(leads_on).map(move |to| (from, to)))
    }

    fn decode(
        &self,
        solved: Result<Flow, flow::Error>,
        count: usize,
        explain: bool,
    ) -> Result<Outcome, Error> {
        let (problem, open) = (self.problem, self.problem.board.count(Role::Open));
        if let Err(flow::Error::Unbounded { edges, .. }) = solved {
            let steps = collected(self.steps())?;
            let onward = edges.iter().filter_map(|&edge| steps[edge - open].1);
            let walk = edges.first().map(|&edge| steps[edge - open].0).into_iter().chain(onward);
            return Ok(Outcome::Impossible(Certificate::Chain(collected(walk)?)));
        }
        let best = solved?;
        let smallest = flags(count, best.min_cut().side)?;
        let walls = problem
            .cells_with(Role::Open)
            .filter(|&cell| smallest[self.entrance(cell)] && !smallest[self.exit(cell)]);
        let links = self.steps().zip(best.edges().skip(open)).map(|((from, to), edge)| Link {
            from,
            to,
            amount: edge.amount,
        });
        let certificate = Certificate::Flow(collected(links.filter(|link| link.amount > 0))?);
        let explanation = explain.then(|| self.explain(&best, &smallest)).transpose()?;
        Ok(Outcome::Optimal(Answer::Cells(collected(walls)?), certificate, explanation))
    }

    /// A full arc is in some minimum cut unless flow could go round it, and in all if even the extreme cuts
    /// agree on it (Picard and Queyranne, 1980). A cell without weight can be walled for free.
    fn explain(&self, best: &Flow, smallest: &[bool]) -> Result<Explanation, Error> {
        let (problem, board) = (self.problem, &self.problem.board);
        let largest = flags(smallest.len(), best.largest_min_cut()?.side)?;
        let capacities =
            problem.cells_with(Role::Open).map(|cell| board.weight(cell)).chain(std::iter::repeat(i128::MAX));
        let residual = best.edges().zip(capacities).flat_map(|(edge, capacity)| {
            let more = (edge.amount < capacity).then_some((edge.from, edge.to));
            more.into_iter().chain((edge.amount > 0).then_some((edge.to, edge.from)))
        });
        let component = components(smallest.len(), residual)?;
        let unused = collected(
            best.edges().take(board.count(Role::Open)).filter(|edge| edge.amount == 0).map(|edge| edge.from),
        )?;
        let unused = flags(smallest.len(), unused)?;
        explanation(problem, |cell| match (self.entrance(cell), self.exit(cell)) {
            (entrance, exit) if smallest[entrance] && !largest[exit] => Some(true),
            _ if board.weight(cell) == 0 => None,
            (entrance, exit) if unused[entrance] || component[entrance] == component[exit] => Some(false),
            _ => None,
        })
    }
}
