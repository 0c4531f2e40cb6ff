//! `cut`: the lightest open cells to wall up, or sides to fence, so that no walk leads from a source to a sink.
//!
//! A cell is labelled yes if a walk reaches it, and then requires the cells that its moves land on. A wall waives
//! that for one cell, and a fence pays for one such tie.

mod check;

use std::convert::identity;

use grid_model::{Board, Cell, Numbers, Role, Step};

use super::definition::unexpected_proof;
use super::{Decoder, Definition, Purpose, Statement, layout};
use crate::stated::{Labels, Objective, Pattern, Primal, Proof, State, Tie, UNLIMITED};
use crate::{Answer, Certificate, Error, Goal, Problem, Refusal, Rules, Sides, Status, validate};
use base::memory::{collected, push};
use base::{Column, Watch};

pub(super) struct Cut;

impl Definition for Cut {
    fn keys(&self) -> &'static [&'static str] {
        &["wrap", "moves", "tiles.moves", "border", "sides", "weights", "weights-file", "weight"]
    }

    fn roles(&self) -> &'static [Role] {
        &[Role::Source, Role::Sink]
    }

    fn goals(&self, _: &Rules) -> Vec<Goal> {
        vec![Goal::Lightest]
    }

    fn uses_weights(&self, rules: &Rules) -> bool {
        rules.sides.is_none()
    }

    fn validate(&self, problem: &Problem) -> Result<(), Error> {
        validate::no_negative_weight(problem)?;
        validate::crossed_sides(problem)
    }

    fn state<'a>(&self, problem: &'a Problem, purpose: Purpose, _: &Watch) -> Result<Statement<'a>, Error> {
        let board = &problem.board;
        let states = board.tiles().iter().map(|tile| match tile.role {
            Role::Source => State::Yes,
            Role::Sink => State::No,
            Role::Wall => State::Absent,
            _ => State::Free,
        });
        let (patterns, waivers) = match &problem.rules.sides {
            Some(costs) => (fences(problem, costs)?, None),
            None => {
                let moves = layout::patterns(board, problem.tile_moves())?;
                (
                    moves.into_iter().map(|pattern| (Tie::FirstOnly, pattern)).collect(),
                    Some(wall_costs(board)?),
                )
            }
        };
        let decoder = Barriers {
            problem,
            steps: patterns.iter().map(|(_, pattern)| layout::step_of(pattern)).collect(),
            fenceable: patterns
                .iter()
                .filter(|_| waivers.is_none())
                .map(|(_, pattern)| pattern.clone())
                .collect(),
        };
        let labels = Labels {
            extent: layout::extent(board),
            weights: Column::same(board.len(), 0),
            states: layout::by_tile(board, states)?,
            patterns,
            outside_is_no: problem.rules.border_is_sink,
            waivers,
            objective: Objective::LIGHTEST,
            chooses_ties: true,
            chooses_free_ties: purpose == Purpose::List,
        };
        Ok(Statement::of(labels, decoder))
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
        threads: usize,
    ) -> Result<Vec<Option<i128>>, Refusal> {
        Ok(vec![Some(check::check(problem, answer, certificate, threads)?)])
    }

    fn refute(&self, problem: &Problem, certificate: &Certificate) -> Result<(Status, String), Refusal> {
        Ok((Status::Infeasible, check::refute(problem, certificate)?))
    }
}

fn wall_costs(board: &Board) -> Result<Column, Error> {
    let cost = |role, weight| if role == Role::Open { weight } else { UNLIMITED };
    if !board.has_weights() {
        return layout::column_by_tile(board, |tile| cost(tile.role, tile.weight));
    }
    Ok(Numbers::try_from_iter(board.cells().map(|cell| cost(board.role(cell), board.weight(cell))))?.into())
}

/// One tie for each side that a move crosses, so that a fence is paid once whichever way it is met.
fn fences(problem: &Problem, costs: &Sides) -> Result<Vec<(Tie, Pattern)>, Error> {
    let board = &problem.board;
    let goes = |cell: Cell, step: Step| problem.moves_at(cell).contains(&step);
    let comes_back =
        |cell: Cell, step: Step| board.step(cell, step).is_some_and(|other| goes(other, step.reversed()));
    let mut patterns = Vec::new();
    for forward in [Step::ROW, Step::COLUMN] {
        for (tie, step) in
            [(Tie::Differ, forward), (Tie::FirstOnly, forward), (Tie::FirstOnly, forward.reversed())]
        {
            let has_tie = |cell: Cell| goes(cell, step) && comes_back(cell, step) == (tie == Tie::Differ);
            let only_from = collected(board.cells().map(has_tie))?;
            if only_from.contains(&true) {
                let limits = Some(layout::side_numbers(board, costs, step)?);
                patterns.push((
                    tie,
                    Pattern { offset: layout::offset_of(step), limits, only_from: Some(only_from) },
                ));
            }
        }
    }
    Ok(patterns)
}

struct Barriers<'a> {
    problem: &'a Problem,
    /// The step of each pattern. The waivers come after them.
    steps: Vec<Step>,
    /// The patterns, if their ties are fences.
    fenceable: Vec<Pattern>,
}

impl Barriers<'_> {
    /// Not every number is a tie.
    fn wall(&self, tie: usize) -> Option<Cell> {
        let board = &self.problem.board;
        let cell = board.cell(tie.checked_sub(self.steps.len() * board.len())?);
        (board.role(cell) == Role::Open).then_some(cell)
    }

    fn fence(&self, tie: usize) -> Option<(Cell, Option<Cell>)> {
        let board = &self.problem.board;
        let pattern = self.fenceable.get(tie / board.len())?;
        let from = board.cell(tie % board.len());
        let to = board.step(from, layout::step_of(pattern));
        let leads_on =
            to.map_or(self.problem.rules.border_is_sink, |to| to != from && board.role(to) != Role::Wall);
        let exists = leads_on && pattern.leaves(board.index(from)) && board.role(from) != Role::Wall;
        exists.then(|| to.map_or((from, None), |to| (from.min(to), Some(from.max(to)))))
    }
}

impl Decoder for Barriers<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        if self.problem.rules.sides.is_none() {
            return Ok(Answer::Cells(collected(primal.chosen().filter_map(|(tie, _)| self.wall(tie)))?));
        }
        let mut fences = Vec::new();
        for fence in primal.chosen().filter_map(|(tie, _)| self.fence(tie)) {
            push(&mut fences, fence)?;
        }
        fences.sort();
        Ok(Answer::Sides(fences))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        let links =
            |amounts| layout::links(&self.problem.board, &self.steps, amounts, layout::along_the_flow);
        match &proof {
            Proof::Duals(duals) => Ok(Certificate::Flow(links(&duals[0])?)),
            Proof::Farkas(path) => Ok(Certificate::Chain(layout::chain(&layout::links(
                &self.problem.board,
                &self.steps,
                path,
                identity,
            )?))),
            _ => Err(unexpected_proof()),
        }
    }

    fn name(&self, tie: usize) -> Option<String> {
        let board = &self.problem.board;
        match self.wall(tie) {
            Some(cell) => Some(layout::variable("x", cell)),
            None => Some(layout::variable(&format!("f{}", tie / board.len()), board.cell(tie % board.len()))),
        }
    }
}
