//! Judges an answer to a model.

use model::{Number, Proof, Refusal};

use super::legal::{Legal, completed, legal};
use super::{Audit, loss, optimal};
use crate::error::{Error, Exit, Result, refused};
use crate::program::Program;
use crate::program::claimed::Claimed;
use crate::report::claims::{nothing_found, same_status};
use crate::report::record::{Parts, Record, Status};
use crate::report::variables::Listed;
use crate::report::{Report, board, program as json};

fn unproved(program: &Program, refusal: Refusal) -> Error {
    let why = match refusal {
        Refusal::Failed(model::Error::OutOfMemory) => return program.error(model::Error::OutOfMemory),
        other => other,
    };
    refused(format!("the answer is not proved: {why}"))
        .cure("leave out `certificate` to have it compared with an optimum")
}

impl Audit<'_> {
    /// For an answer that claims nothing else, as a sheet does.
    pub(super) fn on_values(
        &mut self,
        program: &Program,
        claimed: &Claimed,
    ) -> Result<(String, Option<Number>)> {
        let answer = legal(program, claimed, self.options)?;
        self.matches_our_goals(&answer)?;
        Ok((optimal(Some(answer.value())), Some(answer.value())))
    }

    pub(super) fn on_program(
        &mut self,
        program: &Program,
        claim: &Record,
    ) -> Result<(String, Option<Number>)> {
        self.kind(claim, program.kind())?;
        if claim.labels.is_some() && claim.labels != json::labels(program) {
            return Err(refused("the result's `labels` are not those of the board"));
        }
        self.settle(&["labels", "status", "certificate"]);
        let proof = json::proof(claim, &program.model)?;
        if matches!(claim.status, Status::Infeasible | Status::Unbounded) {
            nothing_found(claim, claim.variables.is_some() || claim.cells.is_some())?;
            return self.without_optimum(program, claim, proof);
        }

        let (listed, answer) = self.legal_values(program, claim)?;
        if let Some(proof) = proof {
            let is_whole = proof.proofs.len() == program.model.goal_count().max(1);
            if !is_whole || proof.proofs.iter().any(|own| matches!(own, Proof::Ray(_))) {
                return Err(unproved(program, Refusal::Unproved("it does not bound every goal")));
            }
            let values = if answer.is_complete {
                answer.values.clone()
            } else {
                completed(program, &listed.claimed.values, self.options)?.0.unwrap_or_default()
            };
            program.model.check(Some(&values), &proof).map_err(|refusal| unproved(program, refusal))?;
        } else {
            self.matches_our_goals(&answer)?;
        }
        if let Some(another) = &claim.another {
            let (_, other) =
                Audit { open: Default::default(), best: None, ..*self }.legal_values(program, another)?;
            let amounts = program.placement.as_ref().map_or(0, |placement| placement.cells.len());
            let shown = || (0..amounts).map(model::Variable::from_index).chain(program.shown());
            let is_same = shown().all(|variable| other.values.get(variable) == answer.values.get(variable));
            if other.goals != answer.goals || is_same && shown().count() == program.named_count() {
                return Err(refused("the result's `another` is not a second optimum"));
            }
            self.settle(&["another"]);
        }
        if self.options.explain {
            self.shared_values(program, claim)?;
        }
        Ok((optimal(Some(answer.value())), Some(answer.value())))
    }

    fn without_optimum(
        &mut self,
        program: &Program,
        claim: &Record,
        proof: Option<model::Certificate>,
    ) -> Result<(String, Option<Number>)> {
        match proof {
            Some(proof) if claim.status == Status::Infeasible && proof.is_proof() => {
                program.model.check(None, &proof).map_err(|refusal| unproved(program, refusal))?;
            }
            // A ray does not show that anything is legal, so there we solve the problem all the same.
            proof => {
                let best = self.proved()?;
                same_status(claim, best.status())?;
                if let (Some(mut proof), Some(ours)) = (proof, best.solved()) {
                    let Some(Proof::Ray(ray)) = proof.proofs.last_mut() else {
                        return Err(unproved(program, Refusal::Unproved("it has no ray")));
                    };
                    let length = if let Some(Proof::Ray(own)) = ours.solution.certificate.proofs.last() {
                        own.len()
                    } else {
                        0
                    };
                    (ray.len()..length).try_for_each(|_| ray.push(0))?;
                    program
                        .model
                        .check(ours.solution.values.as_ref(), &proof)
                        .map_err(|refusal| unproved(program, refusal))?;
                }
            }
        }
        Ok((claim.status.to_string(), None))
    }

    /// The answer of a result, if it is legal and has the figures that the result claims.
    fn legal_values<'p>(&mut self, program: &'p Program, claim: &Record) -> Result<(Listed<'p>, Legal)> {
        let missing = || refused("the field that holds the answer is missing").cure("give `variables`");
        let mut listed = match (&claim.variables, &program.placement) {
            (Some(variables), _) => Listed::read(program, variables, "variables")?,
            (None, Some(_)) => Listed::new(program),
            (None, None) => return Err(missing()),
        };
        if program.placement.is_some() {
            let cells = board::answers(claim).into_iter().find(|(field, _)| *field == "cells");
            listed.claimed.place(cells.ok_or_else(|| missing().cure("give `cells`"))?.1?)?;
        }
        let answer = legal(program, &listed.claimed, self.options)?;
        if let Some((placement, cells)) = program.placement.as_ref().zip(listed.claimed.answer.as_ref()) {
            self.changes(&placement.problem, cells, claim)?;
            self.settle(&["cells", "amounts"]);
        }
        let reached = program.reached(&answer.goals, &answer.values);
        // The count takes in the hidden variables, whose values may differ from those that we found for them.
        let unknown =
            claim.count.filter(|_| program.placement.is_none() && listed.claimed.values.contains(&None));
        self.figures(
            claim,
            reached.last().copied().unwrap_or(Some(Number::ZERO)),
            unknown.map_or(program.count(&answer.values), |count| count as usize),
        )?;
        self.open.extend(unknown.map(|_| "count".to_owned()));
        let goals = || reached.iter().copied();
        if claim
            .values
            .as_ref()
            .is_some_and(|claimed| !claimed.iter().map(|own| own.map(|own| own.0)).eq(goals()))
        {
            let truth: Vec<String> = answer.goals.iter().map(Number::to_string).collect();
            return Err(refused(format!(
                "the answer's `values` are wrong: it reaches [{}]",
                truth.join(", ")
            )));
        }
        self.settle(&["values"]);
        match listed.wrong_let(program, &answer.values)? {
            None => self.settle(&["variables"]),
            // Other values of the hidden variables may give it those numbers.
            Some(_) if listed.claimed.values.contains(&None) => {}
            Some(name) => {
                return Err(refused(format!("the answer's `{name}` does not follow from its variables")));
            }
        }
        Ok((listed, answer))
    }

    fn matches_our_goals(&mut self, answer: &Legal) -> Result<()> {
        let best = self.proved().map_err(|error| match error.exit() {
            Exit::TimeLimit => {
                let cause = format!(
                    "the answer is legal, with the value {}, but {}",
                    answer.value(),
                    error.message()
                );
                error.reworded(cause).legal()
            }
            _ => error,
        })?;
        let shortfall = match best.solved().filter(|_| best.status() == Status::Optimal) {
            None => format!("the problem is {}", best.status()),
            Some(ours) => {
                let Some(goal) = (0..ours.goals.len()).find(|&goal| answer.goals[goal] != ours.goals[goal])
                else {
                    return Ok(());
                };
                let (own, best) = (answer.goals[goal], ours.goals[goal]);
                match ours.goals.len() {
                    1 => format!("its value is {own}, and the best is {best}{}", loss(own, best)),
                    _ => format!(
                        "it reaches {own} in goal {}, and the best is {best}{}",
                        goal + 1,
                        loss(own, best)
                    ),
                }
            }
        };
        Err(refused(format!("the answer is legal, but not optimal: {shortfall}")).legal())
    }

    /// If ours cannot be found in time, or at all, these fields stay unchecked.
    fn shared_values(&mut self, program: &Program, claim: &Record) -> Result<()> {
        let Some(ours) = self.proved().ok().and_then(Report::solved) else { return Ok(()) };
        if let Some(placement) = &program.placement {
            let is_ours = claim.what_if == ours.what_if;
            self.settle(if is_ours { &["what_if"] } else { &[] });
            return self.explanation(&placement.problem, claim);
        }
        let (Some(shared), Some(values)) = (ours.shared(), ours.values()) else { return Ok(()) };
        for (field, claimed, truth) in
            [("always", &claim.always, shared.always), ("never", &claim.never, shared.never)]
        {
            let is_true = match claimed {
                None => true,
                Some(Parts::Variables(json)) => {
                    let Listed { variables, claimed, .. } = Listed::read(program, json, field)?;
                    variables == truth
                        && truth.iter().all(|own| claimed.values[own.index()] == Some(values.get(*own)))
                }
                Some(_) => false,
            };
            if !is_true {
                return Err(refused(format!("the result's `{field}` is not what all optima have in common")));
            }
        }
        if claim.unique.is_some() && claim.unique != ours.is_unique() {
            return Err(refused("the result's `unique` is wrong"));
        }
        let is_ours = claim.what_if == ours.what_if;
        self.settle(&["always", "never", "unique"]);
        self.settle(if is_ours { &["what_if"] } else { &[] });
        Ok(())
    }
}
