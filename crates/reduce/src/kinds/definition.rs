//! What a kind of problem must provide: its keys, a model, a decoder, and a check that shares no logic with those.

use grid_model::{Numbers, Role, Step};

use crate::rules::ORTHOGONAL;
use crate::stated::{Block, Primal, Proof};
use crate::{Answer, Certificate, Error, Goal, Problem, Refusal, Rules, Status};
use base::Watch;

pub(crate) trait Definition {
    /// The keys that it uses, of those that not every kind does.
    fn keys(&self) -> &'static [&'static str];

    /// The roles that it allows besides open, wall and gap.
    fn roles(&self) -> &'static [Role] {
        &[]
    }

    fn default_moves(&self) -> &'static [Step] {
        &ORTHOGONAL
    }

    fn moves_count_both_ways(&self) -> bool {
        false
    }

    /// The goals that a problem may state.
    fn stated_goals(&self) -> &'static [Goal] {
        &[]
    }

    /// What is sought, spelled out.
    fn goals(&self, rules: &Rules) -> Vec<Goal>;

    fn uses_weights(&self, rules: &Rules) -> bool {
        self.keys().contains(&"weights") && self.goals(rules).iter().any(|goal| goal.is_weight())
    }

    /// Whether different primals are different answers.
    fn lists_optima(&self) -> bool {
        true
    }

    /// Refuses what makes no sense in this kind.
    fn validate(&self, problem: &Problem) -> Result<(), Error>;

    fn state<'a>(
        &self,
        problem: &'a Problem,
        purpose: Purpose,
        watch: &Watch,
    ) -> Result<Statement<'a>, Error>;

    /// Returns what a legal answer reaches in each goal. A certificate, if given, must prove it optimal.
    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
        threads: usize,
    ) -> Result<Vec<Option<i128>>, Refusal>;

    /// Returns how, and in the user's words why, the certificate shows that there is no optimum.
    fn refute(&self, problem: &Problem, _certificate: &Certificate) -> Result<(Status, String), Refusal> {
        Err(Refusal::Unproved(format!("a `{}` problem always has an optimum", problem.rules.kind)))
    }

    /// The reason when a search shows that nothing is legal.
    fn nothing_found(&self) -> &'static str {
        "a full search found no answer that keeps every rule"
    }

    /// A search of the kind's own, which owes nothing to its model.
    fn backtrack(&self, problem: &Problem, _watch: &Watch) -> Result<Verdict, Error> {
        let kind = problem.rules.kind;
        Err(Error::Inapplicable(format!("`backtrack` solves `place` problems only, and this is `{kind}`")))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// One optimum is enough, so what is never needed may be left out.
    Solve,
    /// Every optimum must be a primal.
    List,
    /// Even a problem that is plainly infeasible must have a model.
    Program,
}

pub(crate) enum Statement<'a> {
    Model(Box<dyn Block>, Box<dyn Decoder + 'a>),
    /// The problem is infeasible, and no solver is needed to see it.
    Refuted(Certificate),
}

impl<'a> Statement<'a> {
    pub(super) fn of(model: impl Block + 'static, decoder: impl Decoder + 'a) -> Statement<'a> {
        Statement::Model(Box::new(model), Box::new(decoder))
    }
}

/// Leads from a model back to the board.
pub(crate) trait Decoder: Sync {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error>;

    /// The proof is not that of a search.
    fn certificate(&self, proof: Proof) -> Result<Certificate, Error>;

    /// Is given the places in a dual of some rows that together prevent a flow, if the model found them.
    fn why_no_flow(&self, _rows: &[usize]) -> String {
        "its rules cross".into()
    }

    /// The name of a primal's variable in an exported program.
    fn name(&self, _variable: usize) -> Option<String> {
        None
    }
}

/// A result in the board's terms, before its check.
pub(crate) enum Verdict {
    Optimal(Answer, Certificate),
    /// Infeasible or unbounded.
    Impossible(Certificate),
    /// The time ran out, with the best answer found and a bound on the value.
    Unfinished(Option<Answer>, Option<i128>),
}

/// For a proof of a form that the kind's model never gives.
pub(super) fn unexpected_proof() -> Error {
    Error::CheckFailed("the model gave a proof that this kind cannot have".into())
}

/// Makes a certificate of each goal's dual. One goal's stands alone.
pub(super) fn for_each_goal(
    proof: Proof,
    certificate: impl Fn(Numbers) -> Result<Certificate, Error>,
) -> Result<Certificate, Error> {
    let Proof::Duals(duals) = proof else { return Err(unexpected_proof()) };
    let mut certificates = duals.into_iter().map(certificate).collect::<Result<Vec<_>, _>>()?;
    Ok(if certificates.len() == 1 { certificates.remove(0) } else { Certificate::Goals(certificates) })
}

/// The documented proof of `fill` is one dual, in which each thing earns a bonus. This returns a bonus so great that the
/// dual of `most`, times it, outweighs the dual of `lightest` wherever it is not 0. A thing pays `spread` prices at most.
pub(super) fn fill_bonus(problem: &Problem, lightest: &Numbers, spread: usize) -> Result<i128, Error> {
    let greatest = lightest.iter().map(i128::saturating_abs).max().unwrap_or(0);
    let bonus =
        greatest.checked_mul(spread as i128).and_then(|prices| prices.checked_add(problem.total_weight + 1));
    bonus.filter(|&bonus| bonus < 1 << 126).ok_or(Error::Overflow)
}
