//! The hot path of `place`: two families, one piece a segment, and every cell as good as any other. The segment graph
//! is lent to the matching as it is.

use grid_model::{Legend, Role};

use super::pieces;
use crate::kinds::definition::unexpected_proof;
use crate::kinds::{Decoder, Purpose, Statement, layout};
use crate::model::{Aim, Choice, Plan, Proof};
use crate::{Answer, Certificate, Error, Lines, Problem};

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
    let Some(weight) = weight else { return Ok(None) };
    let aim = match pieces::aims(problem).0[..] {
        [aim @ Aim::Linear { .. }] if aim.gain(weight) > 0 => aim,
        _ => return Ok(None),
    };
    let (graph, legend) = layout::segment_graph(board, [&left.family, &right.family])?;
    let decoder = Rooks { problem, legend, families: [first, second] };
    Ok(Some(Statement::of(Choice::matching(graph, weight, aim), decoder)))
}

struct Rooks<'a> {
    problem: &'a Problem,
    legend: Legend,
    families: [u32; 2],
}

impl Decoder for Rooks<'_> {
    fn answer(&self, plan: &Plan) -> Result<Answer, Error> {
        Ok(Answer::Cells(self.legend.cells(&self.problem.board, plan.chosen().map(|(edge, _)| edge))?))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        let Proof::Duals(duals) = proof else { return Err(unexpected_proof()) };
        let segment = |(node, _)| layout::segment_of(&self.problem.board, &self.legend, self.families, node);
        Ok(Certificate::Cover(crate::memory::collected(duals[0].nonzero().map(segment))?))
    }
}
