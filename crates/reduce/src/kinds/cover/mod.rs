//! `cover`: the cheapest segments such that every open cell lies on one.
//!
//! Each segment is a variable, and each open cell a row that needs one of its segments. With two families
//! this is a lightest vertex cover of the segment graph: König's if all costs are equal, and otherwise a minimum cut.

mod check;

use grid_model::{Legend, Role, Segments};

use super::definition::unexpected_proof;
use super::{Decoder, Definition, Purpose, Statement, layout};
use crate::stated::{Conflicts, Objective, Primal, Proof, Quota, Rows};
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
            return Ok(Statement::of(
                Conflicts::lightest(graph, true, cost),
                EqualCosts { problem, legend, cost },
            ));
        }
        listed(problem, purpose, watch)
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
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        Ok(Answer::Segments(collected(primal.chosen().map(|(node, _)| self.segment(node)))?))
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
    let mut decoder = Listed {
        problem,
        segments: Vec::new(),
        costs: Vec::new(),
        items_of: filled(open.len() * families, NONE)?,
    };
    for (family, lines) in problem.rules.lines.iter().enumerate() {
        let segments = Segments::new(board, &lines.family)?;
        let first = decoder.segments.len();
        let cost = lines.picker(&lines.cost, board);
        for &start in segments.starts() {
            push(&mut decoder.costs, cost(start as usize))?;
            push(
                &mut decoder.segments,
                Segment { family: family as u32, start: board.cell(start as usize) },
            )?;
        }
        for (position, &cell) in open.iter().enumerate() {
            watch.tick(position)?;
            if let Some(segment) = segments.of(board.index(cell)) {
                decoder.items_of[position * families + family] = (first + segment) as u32;
            }
        }
    }

    let mut rows = Rows::new(vec![Objective::LIGHTEST]);
    decoder.costs.iter().try_for_each(|&cost| rows.add_item(cost, 0, Some(1)).map(drop))?;
    let mut items = Vec::new();
    for (own, cell) in decoder.items_of.chunks(families).zip(open) {
        items.clear();
        items.extend(own.iter().filter(|&&item| item != NONE));
        if items.is_empty() && purpose != Purpose::Program {
            return Ok(Statement::Refuted(Certificate::Chain(vec![cell])));
        }
        rows.add_group(&items, Quota { min: 1, max: None, even: false })?;
    }
    Ok(Statement::of(rows, decoder))
}

struct Listed<'a> {
    problem: &'a Problem,
    /// By variable.
    segments: Vec<Segment>,
    costs: Vec<i128>,
    /// For each open cell, its segment in each family, or `NONE`.
    items_of: Vec<u32>,
}

impl Decoder for Listed<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        Ok(Answer::Segments(collected(primal.chosen().map(|(item, _)| self.segments[item]))?))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        let Proof::Duals(duals) = proof else { return Err(unexpected_proof()) };
        // A chosen segment may be paid more than it costs, which only its bound of 1 takes up. Its cells can spare that.
        let mut unpaid = self.costs.clone();
        let mut packing = Vec::new();
        let cells =
            self.problem.cells_with(Role::Open).zip(self.items_of.chunks(self.problem.rules.lines.len()));
        for ((cell, items), price) in cells.zip(duals[0].iter()).filter(|&(_, price)| price != 0) {
            let items = items.iter().filter(|&&item| item != NONE).map(|&item| item as usize);
            let amount = items.clone().map(|item| unpaid[item]).fold(-price, i128::min);
            items.for_each(|item| unpaid[item] -= amount);
            if amount > 0 {
                push(&mut packing, (cell, amount))?;
            }
        }
        Ok(Certificate::Packing(packing))
    }

    fn why_no_flow(&self, _: &[usize]) -> String {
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
