//! Why a model has no optimum or is no flow, in the user's names.

use model::{Domain, Proof, Row, Solution, Status, Variable};

use super::Program;
use super::key::words;
use crate::error::{Error, excerpt};

/// A sentence names at most so many rules, and so many members of each.
const MOST_RULES: usize = 12;
const MOST_MEMBERS: usize = 12;

fn listed(mut names: Vec<String>, most: usize, separator: &str) -> String {
    if names.len() > most {
        let more = names.len() - most;
        names.truncate(most);
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(separator)),
        _ => names.concat(),
    }
}

impl Program {
    /// "`row[0]`, `row[1]` and `limit`", with no more than `most` members of a rule, and the number of names.
    fn rules(&self, rows: &[Row], most: usize) -> (String, usize) {
        let mut members: Vec<_> = rows.iter().filter_map(|&row| self.statement.member(row)).collect();
        members.dedup_by(|a, b| a.rule == b.rule && a.key == b.key);
        let described = |group: &[super::statement::Member]| match group {
            [only] => format!("`{}`", only.words(self.labels())),
            _ => {
                let key = |member: &super::statement::Member| {
                    format!("[{}]", words(member.key.parts(), self.labels()))
                };
                format!("`{}` for {}", group[0].rule, listed(group.iter().map(key).collect(), most, ", "))
            }
        };
        let groups: Vec<_> = members.chunk_by(|a, b| a.rule == b.rule).collect();
        let separator = if groups.len() < members.len() { "; " } else { ", " };
        let mut names: Vec<String> = groups.into_iter().map(described).collect();
        if rows.iter().any(|&row| self.statement.member(row).is_none()) {
            names.push("the terms of the goal".into());
        }
        let count = members.len().max(names.len());
        (listed(names, MOST_RULES, separator), count)
    }

    pub(super) fn obstacle(&self, rows: &[Row]) -> String {
        match self.rules(rows, 4) {
            (_, 0) => "its goals do not fit a network".into(),
            (names, _) if rows.len() == 1 => format!("the coefficients in {names} are not all of one size"),
            (names, 1) => format!("no network can state {names}"),
            (names, _) => format!("no network can state {names} at once"),
        }
    }

    pub(crate) fn reason(&self, solution: &Solution) -> Option<String> {
        match (solution.status, solution.certificate.proofs.last()) {
            (Status::Infeasible, _) => Some(self.conflict(solution)),
            (Status::Unbounded, Some(Proof::Ray(ray))) => {
                let moved = ray
                    .nonzero()
                    .map(|(variable, _)| variable)
                    .filter(|&variable| variable < self.named_count());
                let names =
                    moved.map(|variable| format!("`{}`", self.variable_name(Variable::from_index(variable))));
                Some(format!(
                    "the goal improves without end by moving {}",
                    listed(names.collect(), MOST_MEMBERS, ", ")
                ))
            }
            (Status::Unbounded, _) => Some("the goal improves without end".into()),
            _ => None,
        }
    }

    fn conflict(&self, solution: &Solution) -> String {
        let has_no_value =
            |&variable: &Variable| match (self.model.bounds(variable), self.model.domain(variable)) {
                ((Some(lower), Some(upper)), Domain::Integer) => lower.ceil() > upper.floor(),
                ((lower, upper), _) => lower.zip(upper).is_some_and(|(lower, upper)| lower > upper),
            };
        if let Some(variable) = (0..self.named_count()).map(Variable::from_index).find(has_no_value) {
            return format!("the bounds of `{}` leave it no value", self.variable_name(variable));
        }
        let mut reason = match self.rules(&solution.conflict, MOST_MEMBERS) {
            (_, 0) => return "a full search found no values that keep every rule".into(),
            (names, 1) => format!("{names} cannot hold within the bounds of its variables"),
            (names, _) if solution.is_conflict_minimal => format!("these cannot all hold: {names}"),
            (names, _) => format!("these cannot all hold, and perhaps fewer cannot: {names}"),
        };
        let mut limits = solution.remedies.iter().filter(|remedy| self.statement.is_limit(remedy.row));
        if let Some((remedy, member)) = limits.find_map(|own| Some((own, self.statement.member(own.row)?))) {
            let (name, distance) = (member.words(self.labels()), remedy.distance());
            reason += &match remedy.is_enough {
                true => format!(". There is an answer if the limit of `{name}` is eased by {distance}"),
                false => format!(
                    ". This conflict ends if the limit of `{name}` is eased by {distance}, but others may remain"
                ),
            };
        }
        reason
    }

    /// An error of the solver, in the user's names.
    pub(crate) fn error(&self, error: model::Error) -> Error {
        use model::Error::{Inapplicable, Invalid, NoFlow, NoNetwork};
        let named = |variable| format!("`{}`", excerpt(&self.variable_name(variable)));
        match error {
            Invalid { cause, cure, variable: Some(variable) } => self
                .statement
                .locate(variable, Error::new(cause.replace("this variable", &named(variable))).cure(cure)),
            NoFlow { obstacle, real } => {
                let cause = format!(
                    "{} is real, but the model is no flow problem: {}",
                    named(real),
                    self.obstacle(&obstacle)
                );
                let cure = "make the variables integers, so that the exact search applies, or use a solver for linear programs";
                self.statement.locate(real, Error::new(cause).cure(cure))
            }
            NoNetwork { ref obstacle } => {
                let cause = if obstacle.is_empty() {
                    error.to_string()
                } else {
                    format!("this is no flow problem: {}", self.obstacle(obstacle))
                };
                Error::new(cause).cure("use `--format lp`, which can state any problem")
            }
            Inapplicable(why) => Error::new(why),
            other => other.into(),
        }
    }
}
