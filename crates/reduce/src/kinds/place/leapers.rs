//! `place` with moves alone: a heaviest independent set, which is what a lightest vertex cover leaves.

use grid_model::{Cell, Numbers};

use super::{lines, pieces};
use crate::kinds::definition::for_each_goal;
use crate::kinds::move_graph::MoveGraph;
use crate::kinds::{Decoder, Purpose, Statement, layout};
use crate::model::{Aim, Column, Labels, Plan, Proof, State, Tie, Ties};
use crate::{Answer, Certificate, Error, Link, Problem};
use base::Watch;
use base::memory::{collected, push};

/// The items are the nodes of the graph of moves, and then the required cells.
pub(super) fn state<'a>(
    problem: &'a Problem,
    purpose: Purpose,
    watch: &Watch,
) -> Result<Statement<'a>, Error> {
    let board = &problem.board;
    let (aims, bonus) = pieces::aims(problem);
    // A cell that gains nothing is never needed, though it is part of some optima. Leaving it out may open an odd cycle.
    let is_worthwhile = |cell: Cell| match (&aims[..], purpose) {
        ([aim @ Aim::Linear { .. }], Purpose::Solve) => aim.gain(board.weight(cell)) > 0,
        ([aim @ Aim::Linear { .. }], Purpose::List) => aim.gain(board.weight(cell)) >= 0,
        _ => true,
    };
    let is_candidate = pieces::candidates(problem)?;
    let is_free = |cell| is_candidate(cell) & (problem.demand(cell) == 0) & is_worthwhile(cell);
    let mut graph = MoveGraph::new(problem, is_free, watch)?;
    if let Some(odd_cycle) = graph.odd_cycle.take() {
        return lines::state(problem, &[], Some(odd_cycle), watch);
    }

    let weights = match problem.uniform_weight() {
        Some(weight) => Column::same(graph.len(), weight),
        None => Column::collect((0..graph.len()).map(|node| board.weight(graph.cell(node))))?,
    };
    let states = base::memory::filled(graph.len(), State::Free)?;
    let mut labels =
        Labels::of(weights, states, Ties::Edges(graph.adjacency(watch)?, Tie::Both), aims.clone());
    let required = collected(pieces::required(problem))?;
    for &cell in &required {
        labels.push_item(board.weight(cell), State::Yes)?;
    }
    Ok(Statement::of(labels, Leapers { graph, required, bonus }))
}

struct Leapers<'a> {
    graph: MoveGraph<'a>,
    required: Vec<Cell>,
    bonus: i128,
}

impl Leapers<'_> {
    fn cell(&self, item: usize) -> Cell {
        item.checked_sub(self.graph.len()).map_or_else(|| self.graph.cell(item), |later| self.required[later])
    }

    fn rivals(&self, amounts: &Numbers) -> Result<Certificate, Error> {
        let mut links = Vec::new();
        links.try_reserve_exact(amounts.nonzero().len())?;
        self.graph.used_edges(amounts, |[from, to], amount| {
            Ok(push(&mut links, Link { from, to: Some(to), amount })?)
        })?;
        Ok(Certificate::Rivals { bonus: self.bonus, links })
    }
}

impl Decoder for Leapers<'_> {
    fn answer(&self, plan: &Plan) -> Result<Answer, Error> {
        let mut cells = collected(plan.chosen().map(|(item, _)| self.cell(item)))?;
        // A few sorted runs, which the stable sort merges in linear time.
        cells.sort();
        Ok(Answer::Cells(cells))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        for_each_goal(proof, |dual| self.rivals(dual))
    }

    fn name(&self, item: usize) -> Option<String> {
        Some(layout::variable("x", self.cell(item)))
    }
}
