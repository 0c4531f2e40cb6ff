//! A model that has been solved, and whose answers have been judged by the rules as they are written.

use std::sync::Arc;

use model::{
    Error as Fault, Number, Options, Part, Proof, Reduction, Row, Solution, Status, Values, Variable,
};

use super::Program;
use super::statement::{Judgement, Table};
use crate::error::{Exit, Result};
use crate::watch::Watch;
use crate::what_if::WhatIf;

#[derive(Clone, Debug)]
pub(crate) struct Solved {
    pub(crate) program: Arc<Program>,
    pub(crate) solution: Arc<Solution>,
    /// Which optimum this is: 0 for the solution's own values, and then one of its others.
    position: usize,
    /// The shown `let`s of each optimum.
    derived: Arc<Vec<Vec<Table<'static>>>>,
    /// As they are written. Short of an optimum, the model's helpers may make its own look worse.
    pub(crate) goals: Vec<Number>,
    pub(crate) reason: Option<String>,
    pub(crate) why_searched: Option<String>,
    pub(crate) what_if: Option<WhatIf>,
    /// If the model is a `place` problem, this optimum on its board.
    pub(crate) placed: Option<gridflow_reduce::Solution>,
}

/// The shown variables by what all optima make of them.
#[derive(Default)]
pub(crate) struct Shared {
    /// The same in all, and not 0.
    pub(crate) always: Vec<Variable>,
    pub(crate) never: Vec<Variable>,
    pub(crate) varying: Vec<Variable>,
}

impl Solved {
    pub(crate) fn new(program: &Arc<Program>, options: &Options) -> Result<Solved> {
        let Program { model, statement, .. } = &**program;
        let mut wanted = *options;
        wanted.optima = options.optima.max(if options.explain { 2 } else { 0 });
        let solution = model.solve_with(&wanted).map_err(|error| match error {
            Fault::Inapplicable(_) => program.error(error).cure("leave out `--algorithm`"),
            _ => program.error(error),
        })?;
        // A search that has used up its time still has its answer judged.
        let (watch, mut goals, mut derived) = (Watch::default(), Vec::new(), Vec::new());
        for values in
            solution.values.iter().filter(|_| solution.status != Status::Unbounded).chain(&solution.others)
        {
            let judgement = match program.is_literal() {
                true => Judgement { breaches: Vec::new(), goals: solution.goals.clone() },
                false => statement.judge(model, values, &watch)?,
            };
            if let Some((member, _)) = judgement.breaches.first() {
                return Err(
                    Fault::CheckFailed(format!("it breaks `{}`", member.words(program.labels()))).into()
                );
            }
            if solution.status == Status::Optimal && judgement.goals != solution.goals {
                return Err(
                    Fault::CheckFailed("the goals as they are written have other values".into()).into()
                );
            }
            goals = judgement.goals;
            derived.push(statement.derived(values, &watch)?);
        }
        let mut solved = Solved {
            program: program.clone(),
            position: 0,
            derived: Arc::new(derived),
            goals,
            reason: program.reason(&solution),
            why_searched: (!solution.reduction.is_flow()).then(|| program.obstacle(&solution.obstacle)),
            what_if: None,
            placed: None,
            solution: Arc::new(solution),
        };
        if options.explain {
            solved.what_if = solved
                .limits(options)
                .or_else(|error| if error.exit() == Exit::Bug { Err(error) } else { Ok(None) })?;
        }
        Ok(solved.with_placement())
    }

    fn with_placement(self) -> Solved {
        Solved { placed: self.program.placement.as_ref().map(|placement| placement.solution(&self)), ..self }
    }

    pub(super) fn limits(&self, options: &Options) -> Result<Option<WhatIf>> {
        let program = &*self.program;
        let counts = |part| match part {
            Part::Row(row) => program.statement.is_limit(row) && program.statement.member(row).is_some(),
            // That a cell is chosen once at most is no limit that anybody set.
            Part::Variable(variable) => program
                .placement
                .as_ref()
                .is_none_or(|own| own.has_amounts() || variable.index() >= own.cells.len()),
        };
        let name = |part| match part {
            Part::Row(row) => program.row_name(row),
            Part::Variable(variable) => format!("the bound of {}", program.variable_name(variable)),
        };
        WhatIf::named(&program.model.what_if(&self.solution, counts, options)?, &self.goals, name)
    }

    /// The optimum at this position, from 0, with nothing that `--explain` adds unless it is the first.
    pub(crate) fn optimum(&self, position: usize) -> Solved {
        Solved { position, what_if: self.what_if.clone().filter(|_| position == 0), ..self.clone() }
            .with_placement()
    }

    pub(crate) fn values(&self) -> Option<&Values> {
        match self.position.checked_sub(1) {
            Some(other) => self.solution.others.get(other),
            None => self.solution.values.as_ref().filter(|_| self.solution.status != Status::Unbounded),
        }
    }

    pub(crate) fn others(&self) -> &[Values] {
        &self.solution.others
    }

    /// Without a goal, any legal answer is worth 0.
    pub(crate) fn value(&self) -> Option<Number> {
        self.values().and_then(|_| self.reached().last().copied().unwrap_or(Some(Number::ZERO)))
    }

    /// The value of each goal, where it has one.
    pub(crate) fn reached(&self) -> Vec<Option<Number>> {
        self.values().map_or(Vec::new(), |values| self.program.reached(&self.goals, values))
    }

    pub(crate) fn bound(&self) -> Option<Number> {
        if self.solution.status == Status::Optimal { self.value() } else { self.solution.bound }
    }

    pub(crate) fn count(&self) -> Option<u64> {
        self.values().map(|values| self.program.count(values) as u64)
    }

    pub(crate) fn was_searched(&self) -> bool {
        self.solution.certificate.proofs.iter().any(|proof| matches!(proof, Proof::Search))
    }

    /// `None` if the time ran out before it was known.
    pub(crate) fn reduction(&self) -> Option<Reduction> {
        Some(self.solution.reduction)
            .filter(|reduction| self.solution.status != Status::Limit || *reduction != Reduction::default())
    }

    /// The shown families and `let`s, without their zeros.
    pub(crate) fn tables(&self) -> Vec<Table<'_>> {
        self.tables_with(false)
    }

    pub(crate) fn tables_with(&self, has_zeros: bool) -> Vec<Table<'_>> {
        let Some(values) = self.values() else { return Vec::new() };
        let value = |variable| Some(values.get(variable)).filter(|&value| has_zeros || value != Number::ZERO);
        let mut tables = self.program.tables(value);
        tables.extend(self.derived[self.position].iter().cloned());
        tables
    }

    pub(crate) fn shared(&self) -> Option<Shared> {
        let (fixed, values) = (self.solution.fixed.as_ref().filter(|_| self.position == 0)?, self.values()?);
        let mut shared = Shared::default();
        for variable in self.program.shown() {
            match (fixed[variable.index()], values.get(variable) == Number::ZERO) {
                (false, _) => shared.varying.push(variable),
                (true, true) => shared.never.push(variable),
                (true, false) => shared.always.push(variable),
            }
        }
        Some(shared)
    }

    /// Whether no other optimum differs in any named variable, if that was sought.
    pub(crate) fn is_unique(&self) -> Option<bool> {
        self.solution.fixed.as_ref().filter(|_| self.position == 0).map(|fixed| !fixed.contains(&false))
    }

    /// The rows that conflict, or those that the last goal's proof rests on, each with its price if it has one.
    pub(crate) fn witnesses(&self) -> Vec<(Row, Option<Number>)> {
        let (model, proofs) = (&self.program.model, &self.solution.certificate.proofs);
        let (rows, prices) = match proofs.last() {
            _ if self.solution.status == Status::Infeasible => (self.solution.conflict.clone(), None),
            Some(Proof::Prices(dual)) => {
                (dual.prices.nonzero().map(|(row, _)| Row::from_index(row)).collect(), Some(&dual.prices))
            }
            Some(Proof::Farkas(dual)) => (dual.rows(), None),
            _ => return Vec::new(),
        };
        let price =
            |row: Row| Some(Number::new(prices?.get(row.index()), model.goal_decimals(proofs.len() - 1)));
        rows.into_iter().filter(|row| row.index() < model.row_count()).map(|row| (row, price(row))).collect()
    }
}
