//! `cover`: the cheapest segments such that every open cell lies on one.
//!
//! Each segment is an item of labels, and each open cell forbids that all of its segments are no. With two families
//! this is a lightest vertex cover of the segment graph: König's if all costs are equal, and otherwise a minimum cut.

mod check;

use grid_model::{Cell, Legend, Role, Segments};

use super::definition::unexpected_proof;
use super::{Decoder, Definition, Purpose, Statement, layout};
use crate::model::{Aim, Labels, Obstacle, Plan, Proof, State, Tie};
use crate::{Answer, Certificate, Error, Goal, Problem, Refusal, Rules, Segment, Status, words};
use base::Watch;
use base::memory::{NONE, collected, filled, push};

pub(super) struct Cover;

impl Definition for Cover {
    fn keys(&self) -> &'static [&'static str] {
        &["wrap", "lines", "cost"]
    }

    fn goals(&self, _: &Rules) -> Vec<Goal> {
        vec![Goal::Lightest]
    }

    fn validate(&self, problem: &Problem) -> Result<(), Error> {
        if problem.rules.lines.is_empty() {
            return Err(Error::invalid("a cover needs lines", "add `lines = [\"row\", \"column\"]`"));
        }
        Ok(())
    }

    fn state<'a>(
        &self,
        problem: &'a Problem,
        purpose: Purpose,
        watch: &Watch,
    ) -> Result<Statement<'a>, Error> {
        if let [left, right] = &problem.rules.lines[..]
            && let [cost @ (1..)] = left.cost[..]
            && right.cost == [cost]
            && [left, right].iter().all(|lines| lines.family.group_numbers().is_none())
        {
            let (graph, legend) = layout::segment_graph(&problem.board, [&left.family, &right.family])?;
            let labels = Labels::of_graph(graph, Tie::Neither, cost, Aim::LIGHTEST)?;
            return Ok(Statement::of(labels, EqualCosts { problem, legend, cost }));
        }
        listed(problem, purpose, watch)
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
    ) -> Result<Vec<Option<i128>>, Refusal> {
        Ok(vec![Some(check::check(problem, answer, certificate)?)])
    }

    fn refute(&self, problem: &Problem, certificate: &Certificate) -> Result<(Status, String), Refusal> {
        Ok((Status::Infeasible, check::refute(problem, certificate)?))
    }
}

/// `sF_R_C` is the segment of family F that starts at that cell.
fn variable(segment: Segment) -> Option<String> {
    Some(layout::variable(&format!("s{}", segment.family), segment.start))
}

struct EqualCosts<'a> {
    problem: &'a Problem,
    legend: Legend,
    cost: i128,
}

impl EqualCosts<'_> {
    fn segment(&self, node: usize) -> Segment {
        layout::segment_of(&self.problem.board, &self.legend, [0, 1], node)
    }
}

impl Decoder for EqualCosts<'_> {
    fn answer(&self, plan: &Plan) -> Result<Answer, Error> {
        Ok(Answer::Segments(collected(plan.chosen().map(|(node, _)| self.segment(node)))?))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        let Proof::Duals(duals) = proof else { return Err(unexpected_proof()) };
        let cells = self.legend.cells(&self.problem.board, duals[0].nonzero().map(|(edge, _)| edge))?;
        Ok(Certificate::Packing(collected(cells.into_iter().map(|cell| (cell, self.cost)))?))
    }

    fn name(&self, node: usize) -> Option<String> {
        variable(self.segment(node))
    }
}

fn listed<'a>(problem: &'a Problem, purpose: Purpose, watch: &Watch) -> Result<Statement<'a>, Error> {
    let board = &problem.board;
    let families = problem.rules.lines.len();
    let open = collected(problem.cells_with(Role::Open))?;
    let mut labels = Labels::new();
    labels.aims = vec![Aim::LIGHTEST];
    let mut decoder = Listed { problem, segments: Vec::new(), tied: Vec::new() };
    let mut items_of = filled(open.len() * families, NONE)?;
    // A segment that covers nothing is in an optimum only if it is free.
    let unneeded = if purpose == Purpose::List { State::Free } else { State::No };
    for (family, lines) in problem.rules.lines.iter().enumerate() {
        let segments = Segments::new(board, &lines.family)?;
        let first = decoder.segments.len();
        let cost = lines.picker(&lines.cost, board);
        for &start in segments.starts() {
            labels.push_item(cost(start as usize), unneeded)?;
            push(
                &mut decoder.segments,
                Segment { family: family as u32, start: board.cell(start as usize) },
            )?;
        }
        for (position, &cell) in open.iter().enumerate() {
            watch.tick(position)?;
            if let Some(segment) = segments.of(board.index(cell)) {
                items_of[position * families + family] = (first + segment) as u32;
                labels.states[first + segment] = State::Free;
            }
        }
    }

    let mut items = Vec::new();
    for (own, cell) in items_of.chunks(families).zip(open) {
        items.clear();
        items.extend(own.iter().filter(|&&item| item != NONE));
        match items[..] {
            [] if purpose != Purpose::Program => {
                return Ok(Statement::Refuted(Certificate::Chain(vec![cell])));
            }
            [first] | [first, _] => {
                labels.push_tie(Tie::Neither, [first, items.get(1).copied().unwrap_or(NONE)], None)?;
                push(&mut decoder.tied, cell)?;
            }
            _ => push(&mut labels.clauses, items[..].into())?,
        }
    }
    Ok(Statement::of(labels, decoder))
}

struct Listed<'a> {
    problem: &'a Problem,
    /// By item.
    segments: Vec<Segment>,
    /// By tie.
    tied: Vec<Cell>,
}

impl Decoder for Listed<'_> {
    fn answer(&self, plan: &Plan) -> Result<Answer, Error> {
        Ok(Answer::Segments(collected(plan.chosen().map(|(item, _)| self.segments[item]))?))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        let Proof::Duals(duals) = proof else { return Err(unexpected_proof()) };
        Ok(Certificate::Packing(collected(duals[0].nonzero().map(|(tie, amount)| (self.tied[tie], amount)))?))
    }

    fn why_no_flow(&self, _: Obstacle) -> String {
        self.problem
            .rules
            .lines
            .get(2)
            .map_or_else(|| "a cell lies on no segment".into(), words::third_family)
    }

    fn name(&self, item: usize) -> Option<String> {
        variable(self.segments[item])
    }
}
