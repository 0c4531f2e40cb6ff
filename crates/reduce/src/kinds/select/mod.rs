//! `select`: the heaviest set of cells, less its boundary, that holds all that its cells require.
//!
//! Each cell is an item of labels, and the chosen cells are the source's side of a minimum cut (Picard, 1976).

mod check;

use std::convert::identity;

use grid_model::{Role, Step};

use super::definition::unexpected_proof;
use super::{Decoder, Definition, Purpose, Statement, layout};
use crate::stated::{Labels, Objective, Pattern, Primal, Proof, State, Tie};
use crate::{Answer, Certificate, Error, Goal, Links, Problem, Refusal, Rules, Sides, Status, validate};
use base::Watch;
use base::memory::collected;

pub(super) struct Select;

impl Definition for Select {
    fn keys(&self) -> &'static [&'static str] {
        &["wrap", "boundary", "requires", "weights", "weights-file", "weight"]
    }

    fn roles(&self) -> &'static [Role] {
        &[Role::Fixed]
    }

    fn goals(&self, _: &Rules) -> Vec<Goal> {
        vec![Goal::Heaviest]
    }

    fn validate(&self, problem: &Problem) -> Result<(), Error> {
        validate::side_tables(problem, "boundary")
    }

    fn state<'a>(&self, problem: &'a Problem, _: Purpose, _: &Watch) -> Result<Statement<'a>, Error> {
        let board = &problem.board;
        let states = board.tiles().iter().map(|tile| match tile.role {
            Role::Open => State::Free,
            Role::Fixed => State::Yes,
            Role::Gap => State::No,
            _ => State::Absent,
        });
        let required = layout::patterns(board, problem.tile_requires())?;
        let required_steps = required.iter().map(layout::step_of).collect();
        let mut patterns: Vec<_> = required.into_iter().map(|pattern| (Tie::FirstOnly, pattern)).collect();
        let uniform = Sides::All(problem.rules.boundary);
        let boundary = problem.rules.sides.as_ref().unwrap_or(&uniform);
        if *boundary != Sides::All(0) {
            for step in SIDES {
                let limits = Some(layout::side_numbers(board, boundary, step)?);
                patterns.push((
                    Tie::Differ,
                    Pattern { offset: layout::offset_of(step), limits, only_from: None },
                ));
            }
        }
        let labels = Labels {
            extent: layout::extent(board),
            weights: layout::weights(board)?,
            states: layout::by_tile(board, states)?,
            patterns,
            outside_is_no: false,
            waivers: None,
            objective: Objective::HEAVIEST,
            chooses_ties: false,
            chooses_free_ties: false,
        };
        Ok(Statement::of(labels, Selection { problem, required_steps }))
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
        _threads: usize,
    ) -> Result<Vec<Option<i128>>, Refusal> {
        Ok(vec![Some(check::check(problem, answer, certificate)?)])
    }

    fn refute(&self, problem: &Problem, certificate: &Certificate) -> Result<(Status, String), Refusal> {
        Ok((Status::Infeasible, check::refute(problem, certificate)?))
    }
}

const SIDES: [Step; 2] = [Step::ROW, Step::COLUMN];

/// The patterns are the required steps, and then `SIDES`.
struct Selection<'a> {
    problem: &'a Problem,
    required_steps: Vec<Step>,
}

impl Decoder for Selection<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        Ok(Answer::Cells(collected(primal.chosen().map(|(index, _)| self.problem.board.cell(index)))?))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        let (board, rules) = (&self.problem.board, &self.problem.rules);
        let steps: Vec<_> = self.required_steps.iter().copied().chain(SIDES).collect();
        let amounts = match &proof {
            Proof::Duals(duals) => &duals[0],
            Proof::Farkas(path) => {
                return Ok(Certificate::Chain(layout::chain(&layout::links(board, &steps, path, identity)?)));
            }
            _ => return Err(unexpected_proof()),
        };
        let uniform = Sides::All(rules.boundary);
        let boundary = rules.sides.as_ref().unwrap_or(&uniform);
        if boundary.numbers().all(|cost| cost >= 0) {
            return Ok(Certificate::Flow(layout::links(board, &steps, amounts, layout::along_the_flow)?));
        }
        let mut passed = Links::default();
        let mut shared = Links::default();
        for ((tie, _), link) in amounts.nonzero().zip(layout::links(board, &steps, amounts, identity)?.iter())
        {
            let side = (tie / board.len()).checked_sub(self.required_steps.len()).map(|side| SIDES[side]);
            let is_reward = side.is_some_and(|step| boundary.at(board, link.from, step) < 0);
            if is_reward {
                shared.push(link)?;
            } else {
                passed.push(layout::along_the_flow(link))?;
            }
        }
        Ok(Certificate::Shares { passed, shared })
    }

    fn why_no_flow(&self, ties: &[usize]) -> String {
        let why = "the rewards of the boundary cross its costs or the requirements";
        let board = &self.problem.board;
        let cells =
            std::collections::BTreeSet::from_iter(ties.iter().map(|tie| board.cell(tie % board.len())));
        let (Some(&a), Some(&b)) = (cells.first(), cells.last()) else { return why.into() };
        let [a, b] = [a, b].map(|cell| self.problem.place_of(cell));
        format!("{why}: an odd number of rewards lie on a cycle through ({a}) and ({b})")
    }

    fn name(&self, index: usize) -> Option<String> {
        Some(layout::variable("x", self.problem.board.cell(index)))
    }
}
