//! `place` with moves alone: a heaviest independent set, which is what a lightest vertex cover leaves.

use grid_model::{Cell, Numbers};

use super::{lines, pieces};
use crate::kinds::move_graph::MoveGraph;
use crate::kinds::{Decoder, Purpose, Statement, layout};
use crate::stated::{Conflicts, Objective, Primal, Proof};
use crate::{Answer, Certificate, Error, Link, Links, Problem};
use base::memory::collected;
use base::{Column, Watch};

/// The items are the nodes of the graph of moves, and then the required cells.
pub(super) fn state<'a>(
    problem: &'a Problem,
    purpose: Purpose,
    watch: &Watch,
) -> Result<Statement<'a>, Error> {
    let board = &problem.board;
    let objectives = Objective::of(&problem.goals);
    // A cell that gains nothing is never needed, though it is part of some optima. Leaving it out may open an odd cycle.
    let is_worthwhile = |index: usize| match (&objectives[..], purpose) {
        ([objective], Purpose::Solve) if objective.is_linear() => objective.gain(board.weight_at(index)) > 0,
        ([objective], Purpose::List) if objective.is_linear() => objective.gain(board.weight_at(index)) >= 0,
        _ => true,
    };
    let is_candidate = pieces::candidates(problem)?;
    let is_free = |index| is_candidate(index) & (problem.demand_at(index) == 0) & is_worthwhile(index);
    let mut graph = MoveGraph::new(problem, is_free, watch)?;
    if let Some(odd_cycle) = graph.odd_cycle.take() {
        return lines::state(problem, &[], Some(odd_cycle), purpose, watch);
    }

    let required = collected(pieces::required(problem))?;
    let leapers = Leapers { problem, graph, required };
    let count = leapers.graph.len() + leapers.required.len();
    let weights = match problem.uniform_weight().filter(|_| leapers.required.is_empty()) {
        Some(weight) => Column::same(count, weight),
        None => Column::collect((0..count).map(|item| board.weight(leapers.cell(item))))?,
    };
    let graph = leapers.graph.adjacency(watch)?;
    Ok(Statement::of(Conflicts { graph, is_cover: false, weights, objectives, offset: 0 }, leapers))
}

struct Leapers<'a> {
    graph: MoveGraph<'a>,
    required: Vec<Cell>,
    problem: &'a Problem,
}

impl Leapers<'_> {
    fn cell(&self, item: usize) -> Cell {
        item.checked_sub(self.graph.len()).map_or_else(|| self.graph.cell(item), |later| self.required[later])
    }

    fn rivals(&self, amounts: &Numbers, bonus: i128) -> Result<Certificate, Error> {
        let mut links = Links::default();
        self.graph.used_edges(amounts, |[from, to], amount| {
            Ok(links.push(Link { from, to: Some(to), amount })?)
        })?;
        Ok(Certificate::Rivals { bonus, links })
    }
}

impl Decoder for Leapers<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        let mut cells = collected(primal.chosen().map(|(item, _)| self.cell(item)))?;
        // A few sorted runs, which the stable sort merges in linear time.
        cells.sort();
        Ok(Answer::Cells(cells))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        pieces::certificate(self.problem, proof, |dual, bonus| self.rivals(dual, bonus))
    }

    fn name(&self, item: usize) -> Option<String> {
        Some(layout::variable("x", self.cell(item)))
    }
}
