//! Judges an answer to a model.

use model::{Domain, Number, Options, Proof, Refusal, Values, Variable};

use super::{Audit, loss, optimal};
use crate::breaches::{Breaches, illegal};
use crate::error::{Error, Exit, Result, refused};
use crate::program::Program;
use crate::program::claimed::Claimed;
use crate::report::claims::{nothing_found, same_status};
use crate::report::record::{Parts, Record, Status};
use crate::report::variables::Listed;
use crate::report::{Report, program as json};
use crate::watch::Watch;

/// A legal answer, and what it reaches in each goal.
pub(super) struct Legal {
    /// Its helpers are 0, unless it is complete.
    values: Values,
    is_complete: bool,
    goals: Vec<Number>,
}

impl Legal {
    fn value(&self) -> Number {
        self.goals.last().copied().unwrap_or_default()
    }
}

fn unproved(program: &Program, refusal: Refusal) -> Error {
    let why = match refusal {
        Refusal::Failed(model::Error::OutOfMemory) => return program.error(model::Error::OutOfMemory),
        other => other,
    };
    refused(format!("the answer is not proved: {why}"))
        .cure("leave out `certificate` to have it compared with an optimum")
}

/// The values that are out of their bounds, or not whole.
fn out_of_range(program: &Program, given: &[Option<Number>]) -> Breaches {
    let mut list = Breaches::default();
    for (variable, value) in (0..).map(Variable::from_index).zip(given) {
        let (Some(value), (lower, upper)) = (*value, program.model.bounds(variable)) else { continue };
        let fault = match (lower, upper) {
            (Some(lower), _) if value < lower => format!("the least is {lower}"),
            (_, Some(upper)) if value > upper => format!("the most is {upper}"),
            _ if value.decimals() > 0 && program.model.domain(variable) == Domain::Integer => {
                "it must be whole".into()
            }
            _ => continue,
        };
        list.add("the variables' ranges", || {
            format!("{} is {value}, but {fault}", program.variable_name(variable))
        });
    }
    list
}

/// The best values for the variables that are not given: helpers, and families that are not shown.
fn completed(program: &Program, given: &[Option<Number>], options: &Options) -> Result<Values> {
    let (mut model, mut plain) = (program.model.clone(), Options::default());
    (plain.deadline, plain.monitor) = (options.deadline, options.monitor);
    for (variable, &value) in (0..).map(Variable::from_index).zip(given).filter(|entry| entry.1.is_some()) {
        model.set_bounds(variable, value, value)?;
    }
    let solution = model.solve_with(&plain).map_err(|error| program.error(error))?;
    match (json::status(solution.status), program.reason(&solution), solution.values) {
        (Status::Infeasible, Some(why), _) => {
            Err(refused(format!("the answer is illegal: with its values, {why}")))
        }
        (Status::Optimal | Status::Unbounded, _, Some(values)) => Ok(values),
        _ => Err(Error::stopped()),
    }
}

fn legal(program: &Program, claimed: &Claimed, options: &Options) -> Result<Legal> {
    let (given, count) = (&claimed.values, program.model.variable_count());
    let mut list = out_of_range(program, given);
    let has_gaps = given.contains(&None);
    let values = match has_gaps {
        true if !list.is_empty() => return Err(illegal(list)),
        true => completed(program, given, options)?,
        false => {
            let helpers = std::iter::repeat(Number::ZERO);
            Values::new(&given.iter().flatten().copied().chain(helpers).take(count).collect::<Vec<_>>())?
        }
    };
    let judgement = match program.statement.judge(&program.model, &values, &Watch::new(options)) {
        Err(_) if !list.is_empty() => return Err(illegal(list)),
        judgement => judgement?,
    };
    for (member, detail) in &judgement.breaches {
        let name = || member.words(program.labels());
        list.add(&member.rule, || match detail.as_str() {
            "" => format!("{} does not hold", name()),
            _ if program.is_literal() => detail.clone(),
            _ => format!("{}: {detail}", name()),
        });
    }
    if !list.is_empty() {
        return Err(illegal(list));
    }
    Ok(Legal { values, is_complete: has_gaps || given.len() == count, goals: judgement.goals })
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
        self.kind(claim, Program::KIND)?;
        if claim.labels.is_some() && claim.labels != json::labels(program) {
            return Err(refused("the result's `labels` are not those of the board"));
        }
        self.settle(&["labels", "status", "certificate"]);
        let proof = json::proof(claim, &program.model)?;
        if matches!(claim.status, Status::Infeasible | Status::Unbounded) {
            nothing_found(claim, claim.variables.is_some())?;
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
                completed(program, &listed.claimed.values, self.options)?
            };
            program.model.check(Some(&values), &proof).map_err(|refusal| unproved(program, refusal))?;
        } else {
            self.matches_our_goals(&answer)?;
        }
        if let Some(another) = &claim.another {
            let (_, other) =
                Audit { open: Default::default(), best: None, ..*self }.legal_values(program, another)?;
            let is_same =
                program.shown().all(|variable| other.values.get(variable) == answer.values.get(variable));
            if other.goals != answer.goals || is_same && program.shown().count() == program.named_count() {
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
        let listed = Listed::read(program, claim.variables.as_ref().ok_or_else(missing)?, "variables")?;
        let answer = legal(program, &listed.claimed, self.options)?;
        self.figures(claim, Some(answer.value()), program.count(&answer.values))?;
        let goals = || answer.goals.iter().map(|&goal| Some(goal));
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
