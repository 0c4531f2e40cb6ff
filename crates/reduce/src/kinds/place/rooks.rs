//! The hot paths of `place`: two families, and one piece a segment. If every cell is as good as any other, the segment
//! graph is lent to the matching as it is. A table of weights stays a table.

use grid_model::{Cell, Legend, Numbers, Role, Step};

use super::pieces;
use crate::kinds::definition::unexpected_proof;
use crate::kinds::{Decoder, Purpose, Statement, layout};
use crate::stated::{self, Matching, Objective, Primal, Proof};
use crate::{Answer, Certificate, Error, Goal, Lines, Problem, Segment};
use base::memory::collected;

/// `None` for any other problem.
pub(super) fn state<'a>(
    problem: &'a Problem,
    families: &[u32],
    purpose: Purpose,
) -> Result<Option<Statement<'a>>, Error> {
    let (board, rules) = (&problem.board, &problem.rules);
    let &[first, second] = families else { return Ok(None) };
    let [left, right] = [first, second].map(|family| &rules.lines[family as usize]);
    let holds_one = |lines: &Lines| {
        lines.min == [0]
            && lines.max == [Some(1)]
            && lines.window.is_none()
            && lines.family.group_numbers().is_none()
    };
    let is_plain = rules.moves.is_empty() && problem.has_plain_amounts() && board.count(Role::Fixed) == 0;
    if !is_plain || !holds_one(left) || !holds_one(right) || purpose == Purpose::Program {
        return Ok(None);
    }
    let weight = if rules.uses_weights() { problem.uniform_weight() } else { Some(1) };
    let Some(weight) = weight else { return table(problem, [first, second]) };
    let objectives = Objective::of(&problem.goals);
    // A cover proves one goal, or `fill`.
    let is_covered = objectives.len() == 1 || rules.goals == [Goal::Fill];
    if !is_covered || Objective::gains_by_count(&objectives, weight).is_none() {
        return Ok(None);
    }
    let (graph, legend) = layout::segment_graph(board, [&left.family, &right.family])?;
    let decoder = Rooks { problem, legend, families: [first, second] };
    // Stretches of rows are numbered in reading order, unless they wrap.
    let takes_pairs = [left.family.step(), right.family.step()] == [Some(Step::ROW), Some(Step::COLUMN)]
        && board.wrap() == Default::default();
    Ok(Some(Statement::of(Matching { graph, weight, objectives, takes_pairs }, decoder)))
}

struct Rooks<'a> {
    problem: &'a Problem,
    legend: Legend,
    families: [u32; 2],
}

impl Decoder for Rooks<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        let board = &self.problem.board;
        let start = |node: u32| board.cell(self.legend.segment(node as usize).1);
        let crossing = |&[left, right]: &[u32; 2]| Cell { row: start(left).row, column: start(right).column };
        Ok(Answer::Cells(match &primal.pairs {
            Some(pairs) => collected(pairs.iter().map(crossing))?,
            None => self.legend.cells(board, primal.chosen().map(|(edge, _)| edge))?,
        }))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        let Proof::Duals(duals) = proof else { return Err(unexpected_proof()) };
        let segment = |(node, _)| layout::segment_of(&self.problem.board, &self.legend, self.families, node);
        Ok(Certificate::Cover(collected(duals[0].nonzero().map(segment))?))
    }
}

/// A table is worth its memory if one cell in so many is open.
const SPARSEST_TABLE: usize = 6;

/// `None` unless the families are whole rows and whole columns, and enough cells are open.
fn table(problem: &Problem, mut families: [u32; 2]) -> Result<Option<Statement<'_>>, Error> {
    let board = &problem.board;
    let runs_along = |family: u32, step: Step| {
        let family = &problem.rules.lines[family as usize].family;
        family.step() == Some(step)
            && (family.passes_walls() || board.census().all(|(tile, _)| !tile.stops(step)))
    };
    if runs_along(families[0], Step::COLUMN) {
        families.reverse();
    }
    // A table knows no loads, so it has no prices for the goal `even`.
    if problem.goals.contains(&Goal::Even) {
        return Ok(None);
    }
    let is_dense = !board.is_listed() && board.count(Role::Open) >= board.len() / SPARSEST_TABLE;
    if !is_dense || !runs_along(families[0], Step::ROW) || !runs_along(families[1], Step::COLUMN) {
        return Ok(None);
    }
    let allowed = layout::column_by_tile(board, |tile| (tile.role == Role::Open).into())?;
    let (sizes, weights) = (layout::extent(board).sizes, layout::weights(board)?);
    let table = stated::Table { sizes, weights, allowed, objectives: Objective::of(&problem.goals) };
    Ok(Some(Statement::of(table, Table { problem, families })))
}

struct Table<'a> {
    problem: &'a Problem,
    /// The rows' and the columns'.
    families: [u32; 2],
}

impl Table<'_> {
    fn segment(&self, group: usize) -> Segment {
        match (group as u32).checked_sub(self.problem.board.rows()) {
            None => Segment { family: self.families[0], start: Cell { row: group as u32, column: 0 } },
            Some(column) => Segment { family: self.families[1], start: Cell { row: 0, column } },
        }
    }

    fn prices(&self, dual: &Numbers, bonus: i128) -> Result<Certificate, Error> {
        let prices = collected(dual.nonzero().map(|(group, price)| (self.segment(group), price)))?;
        Ok(Certificate::Prices { bonus, prices })
    }
}

impl Decoder for Table<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        Ok(Answer::Cells(collected(primal.chosen().map(|(index, _)| self.problem.board.cell(index)))?))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        pieces::certificate(self.problem, proof, |dual, bonus| self.prices(dual, bonus))
    }
}
