//! `place`: cells, or amounts on them, such that every segment holds its quota and no two are a move apart.
//!
//! The variables are the cells, and the rows are the segments. With moves alone it is an independent set, which is a flow
//! if the moves two-colour the cells.

mod backtrack;
pub(super) mod breaches;
mod check;
mod check_quotas;
mod check_rooks;
mod cliques;
mod leapers;
mod ledger;
mod lines;
mod pieces;
pub(super) mod plain;
mod rooks;
mod shortage;
mod windows;

use grid_model::{Role, Step};

use super::{Definition, Purpose, Statement, Verdict};
use crate::{Answer, Certificate, Error, Goal, Lines, Problem, Refusal, Rules, Status, validate};
use base::Watch;

pub(super) struct Place;

impl Definition for Place {
    fn keys(&self) -> &'static [&'static str] {
        &[
            "wrap",
            "lines",
            "moves",
            "goal",
            "capacity",
            "demand",
            "min",
            "max",
            "window",
            "even",
            "weights",
            "weights-file",
            "weight",
        ]
    }

    fn roles(&self) -> &'static [Role] {
        &[Role::Fixed]
    }

    fn default_moves(&self) -> &'static [Step] {
        &[]
    }

    fn moves_count_both_ways(&self) -> bool {
        true
    }

    fn stated_goals(&self) -> &'static [Goal] {
        Goal::ALL
    }

    fn goals(&self, rules: &Rules) -> Vec<Goal> {
        Goal::spelled_out(rules.goals.iter().copied(), Goal::Heaviest)
    }

    fn validate(&self, problem: &Problem) -> Result<(), Error> {
        let rules = &problem.rules;
        for (family, lines) in rules.lines.iter().enumerate() {
            validate_window(lines).map_err(|error| error.at_key("window").in_family(family))?;
        }
        if problem.goals.contains(&Goal::Even) && !rules.lines.iter().any(|lines| lines.even) {
            let cure = "add `even = true` to the lines whose loads should be even";
            return Err(Error::invalid("the goal `even` has no loads to count", cure).at_key("goal"));
        }
        validate::amounts(problem, |cell| problem.capacity(cell))?;
        if !pieces::has_amounts(problem) {
            return Ok(());
        }
        if !rules.moves.is_empty() {
            let cause = "a `capacity` above 1 has no meaning with `moves`";
            return Err(Error::invalid(cause, "remove one of the two").at_key("capacity"));
        }
        // A cell without a capacity holds no more than some quota or its demand, or else there is no optimum.
        let quotas = rules.lines.iter().flat_map(|lines| lines.min.iter().chain(lines.max.iter().flatten()));
        let greatest_quota = quotas.copied().max().unwrap_or(0);
        let at_most = |cell| {
            problem.capacity(cell).unwrap_or(greatest_quota.max(problem.demand(cell)).saturating_add(1))
        };
        validate::weights_times(problem, at_most)
    }

    fn state<'a>(
        &self,
        problem: &'a Problem,
        purpose: Purpose,
        watch: &Watch,
    ) -> Result<Statement<'a>, Error> {
        let rules = &problem.rules;
        let clash = pieces::clash(problem);
        if let Some(cells) = clash.filter(|_| purpose != Purpose::Program) {
            return Ok(Statement::Refuted(Certificate::Chain(cells.into())));
        }
        // Up to two families are two sides as they stand. Of more, those without any quota are left out.
        let has_quota = |lines: &Lines| {
            let is_even = lines.even && problem.goals.contains(&Goal::Even);
            is_even || lines.min.iter().any(|&min| min > 0) || lines.max.iter().any(Option::is_some)
        };
        let is_small = rules.lines.len() <= 2 && rules.moves.is_empty();
        let families: Vec<u32> = (0..)
            .zip(&rules.lines)
            .filter(|(_, lines)| is_small || has_quota(lines))
            .map(|(family, _)| family)
            .collect();

        if families.is_empty() && clash.is_none() && !pieces::has_amounts(problem) {
            return leapers::state(problem, purpose, watch);
        }
        if let Some(statement) = rooks::state(problem, &families, purpose)? {
            return Ok(statement);
        }
        let why_no_flow = (!rules.moves.is_empty()).then(|| "it has both lines and moves".into());
        lines::state(problem, &families, why_no_flow, purpose, watch)
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
        threads: usize,
    ) -> Result<Vec<Option<i128>>, Refusal> {
        check::check(problem, answer, certificate, threads)
    }

    fn refute(&self, problem: &Problem, certificate: &Certificate) -> Result<(Status, String), Refusal> {
        check::refute(problem, certificate)
    }

    fn nothing_found(&self) -> &'static str {
        "a full search found no placement that meets every `min`"
    }

    fn backtrack(&self, problem: &Problem, watch: &Watch) -> Result<Verdict, Error> {
        backtrack::backtrack(problem, watch)
    }
}

fn validate_window(lines: &Lines) -> Result<(), Error> {
    let (cause, cure) = match lines.window {
        None => return Ok(()),
        Some(0) => ("a window of no cells holds nothing", "make it 1 or more"),
        Some(_) if lines.family.step().is_none() => {
            ("a window needs a direction", "add `along`, or remove `window`")
        }
        Some(_) if lines.min.iter().any(|&min| min > 0) => {
            ("a window takes no `min`", "put `min` in a family of its own")
        }
        Some(_) if lines.even => ("a window has no load to make even", "put `even` in a family of its own"),
        Some(_) => return Ok(()),
    };
    Err(Error::invalid(cause, cure))
}
