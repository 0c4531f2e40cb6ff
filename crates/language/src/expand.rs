//! Expands the entries into variables, rows and objectives.

use std::sync::Arc;

use base::memory::push;
use base::{Number, Watch};
use model::{Domain, Model, Objective, Sense};

use crate::board::Ground;
use crate::budget::Budget;
use crate::code::{Aggregate, Code, Declaration, Family, Step};
use crate::data::World;
use crate::error::{Error, Place, Result};
use crate::evaluate::{Evaluator, Index, Setting, Truth};
use crate::expansion::{Expansion, Members, Variables};
use crate::keys::keep_firsts;
use crate::limits;
use crate::lower::{Linear, Lowering};
use crate::specification::{Global, Specification};
use crate::syntax::{Connective, Relation};
use crate::value::{Value, too_long};

impl Specification {
    /// Adds the variables and the rules to a model, which may hold others already. The declared variables come
    /// first, family by family, and helpers after them. The goals are given back, for the caller to add in order.
    ///
    /// It takes time in proportion to the data and to what comes out, but for filters that are no look-ups.
    ///
    /// # Errors
    ///
    /// An expression that has no value or no rows, one of the [`limits`], or the time limit.
    pub fn expand(
        &self,
        world: World,
        model: &mut Model,
        watch: &Watch,
    ) -> Result<(Expansion, Vec<(Sense, Objective)>)> {
        let ground = world.scene.map(Ground::new).transpose()?;
        let mut given: Vec<_> = world.data.into_iter().map(|(name, datum)| (name, datum.0)).collect();
        if let Some(ground) = &ground {
            for (name, numbers) in world.cell_data {
                given.push((name, ground.by_cell(numbers.into_iter().map(Value::number))?));
            }
        }
        if let (Some((name, variables)), Some(ground)) = (world.cell_family, &ground) {
            let member = |variable: Option<model::Variable>| {
                variable.map_or(Value::ZERO, |variable| Value::Variable(variable.index() as u32))
            };
            if given.iter().any(|given| given.0 == name) {
                return Err(Error::new(
                    format!("`{name}` is the amount on each cell, so no data can have that name"),
                    "rename the data",
                ));
            }
            given.push((name, ground.by_cell(variables.into_iter().map(member))?));
        }
        let resolved = self.resolve(given, ground.is_some())?;
        let (memo_count, index_count) = (resolved.memo_count, resolved.index_count);
        let (setting, budget) =
            (Setting { entries: self.entries.clone(), ground, memo_count, index_count }, Budget::new(watch));
        let mut evaluator = Evaluator::new(&setting, vec![Value::ZERO; resolved.globals.len()], &budget);
        evaluator.lowering = Some(Lowering::new(model, &budget));

        let (mut families, mut varies) = (Vec::new(), vec![false; resolved.globals.len()]);
        for &global in &resolved.order {
            let value = match &resolved.globals[global] {
                Global::Given(value) => value.clone(),
                Global::Board(name) => {
                    setting.ground.as_ref().map_or(Ok(Value::ZERO), |ground| ground.value(*name))?
                }
                Global::Let(family) => evaluator.define(family)?,
                Global::Variables(family) => {
                    let first = evaluator.lowering(family.place).model.variable_count();
                    let value = evaluator.declare(family).map_err(|error| error.at(family.place))?;
                    let numbers = first..evaluator.lowering(family.place).model.variable_count();
                    let is_shown = resolved
                        .shown
                        .as_ref()
                        .is_none_or(|shown| shown.iter().any(|shown| shown.0 == global));
                    families.push(Variables::new(&resolved.names[global], family, &value, numbers, is_shown));
                    value
                }
            };
            varies[global] = value.has_variables() || resolved.uses[global].iter().any(|used| varies[used.0]);
            evaluator.globals[global] = value;
        }
        for &(global, place) in resolved.shown.iter().flatten() {
            evaluator.refuse_unshowable(global).map_err(|error| error.at(place))?;
        }
        let rules = resolved.rules.iter().map(|rule| evaluator.state(rule)).collect::<Result<_>>()?;
        let goals = evaluator.objectives(&resolved.goals)?;

        let own_rows = std::mem::take(&mut evaluator.lowering(Place::default()).own_rows);
        let mut globals = std::mem::take(&mut evaluator.globals);
        let mut indexes = std::mem::take(&mut evaluator.indexes);
        for index in indexes.iter_mut().filter(|index| !matches!(index, Index::Built(..))) {
            *index = Index::Unused;
        }
        drop(evaluator);
        for (global, value) in globals.iter_mut().enumerate() {
            if varies[global] && matches!(resolved.globals[global], Global::Let(_)) {
                *value = Value::ZERO;
            }
        }
        Ok((Expansion { setting, resolved, globals, varies, families, rules, own_rows, indexes }, goals))
    }
}

type Bounds = (Option<Number>, Option<Number>);

impl Evaluator<'_> {
    fn declare(&mut self, family: &Family<Declaration>) -> Result<Value> {
        if family.loops.is_empty() {
            return self.new_variable(&family.member);
        }
        // The keys come first, so that one that comes twice gets one variable.
        let keys = Arc::new(self.each_member(family, &mut |_| Ok(()))?.0);
        let mut values = base::memory::reserved(keys.len())?;
        self.each_key(&keys, &family.loops, &mut |this| {
            values.push(this.new_variable(&family.member)?);
            Ok(())
        })?;
        self.forget();
        Value::table(keys, values)
    }

    fn new_variable(&mut self, declaration: &Declaration) -> Result<Value> {
        match declaration {
            Declaration::Binary => self.lowering(Place::default()).binary().map(Value::Variable),
            Declaration::Between(domain, ends) => {
                let place = ends[0].place.through(ends[1].place);
                let bounds = self.bounds(*domain, ends).map_err(|error| error.at(place))?;
                self.lowering(place).variable(*domain, bounds).map(Value::Variable)
            }
            Declaration::Choice(condition, cases) => match self.condition(condition)? {
                Truth::Known(holds) => self.new_variable(&cases[usize::from(!holds)]),
                Truth::Unknown(_) => Err(variable_bound().at(condition.place)),
            },
        }
    }

    fn bounds(&mut self, domain: Domain, ends: &[Code; 2]) -> Result<Bounds> {
        let values = [self.value(&ends[0])?, self.value(&ends[1])?];
        let end =
            |end: usize, inward: fn(Number) -> i128| match (&values[end], values[end].as_number()) {
                (_, Some(number)) => Ok(Some(if domain == Domain::Integer && number.decimals() > 0 {
                    inward(number).into()
                } else {
                    number
                })),
                (Value::Infinity(_), _) => Ok(None),
                (value, _) => Err(if value.is_unknown() { variable_bound() } else { self.no_number(value) }
                    .at(ends[end].place)),
            };
        let (low, high) = (end(0, Number::ceil)?, end(1, Number::floor)?);
        if low.zip(high).is_some_and(|(low, high)| low > high)
            || matches!(values, [Value::Infinity(1), _] | [_, Value::Infinity(-1)])
        {
            let [low, high] = values.each_ref().map(|value| self.words().write(value));
            return Err(Error::new(
                format!("no value lies between the bounds {low} and {high}"),
                "write the lower bound first, and check the data",
            ));
        }
        Ok((low, high))
    }

    /// The value of a `let`.
    pub(crate) fn define(&mut self, family: &Family<Code>) -> Result<Value> {
        let member = |this: &mut Self| {
            let mut value = this.value(&family.member)?;
            if let Value::Formula(formula) = &mut value
                && let Some(formula) = Arc::get_mut(formula)
            {
                formula.tidy()?;
                formula.terms.shrink_to_fit();
            }
            this.hold(value.own_size())?;
            Ok(value)
        };
        let mut values = Vec::new();
        let defined = match family.loops[..] {
            [] => member(self),
            _ => self.each_member(family, &mut |this| Ok(push(&mut values, member(this)?)?)).and_then(
                |(keys, positions)| {
                    keep_firsts(&mut values, &positions);
                    Value::table(Arc::new(keys), values)
                },
            ),
        };
        self.forget();
        defined.map_err(|error: Error| error.at(family.place))
    }

    fn objectives(&mut self, goals: &[(Sense, Code)]) -> Result<Vec<(Sense, Objective)>> {
        let sums = goals.iter().map(|goal| self.linear_value(&goal.1)).collect::<Result<Vec<_>>>()?;
        self.forget();
        let suits_a_cut = self.lowering(Place::default()).suits_a_cut(sums.iter());
        let objective = |((sense, code), sum): (&(Sense, Code), Linear)| {
            let objective = self.lowering(code.place).objective(*sense, sum, suits_a_cut);
            Ok((*sense, objective.map_err(|error| error.at(code.place))?))
        };
        goals.iter().zip(sums).map(objective).collect()
    }

    fn refuse_unshowable(&self, global: usize) -> Result<()> {
        let value = &self.globals[global];
        let members =
            if let Value::Table(_, table) = value { &table.values[..] } else { std::slice::from_ref(value) };
        match members.iter().find(|member| !member.is_unknown() && member.as_number().is_none()) {
            Some(member) => Err(Error::new(
                format!("only numbers can be shown, but this holds {}", self.words().describe(member)),
                "show a family of numbers or truths, such as `\"x[k] > 0 for k in x\"`",
            )),
            None => Ok(()),
        }
    }

    fn state(&mut self, rule: &Family<Code>) -> Result<Members> {
        let first_row = self.lowering(rule.place).model.row_count();
        let mut members = Members::new(rule, first_row);
        let (arity, mut turn) = (members.arity, 0);
        let stated = self.each_turn(&rule.loops, &mut |this| {
            this.require(&rule.member)?;
            turn += 1;
            let row_end = this.lowering(rule.place).model.row_count();
            if row_end > members.rows().end {
                let key = this.rule_key(arity, turn)?;
                this.hold(key.iter().map(Value::own_size).sum())?;
                members.parts.try_reserve(arity)?;
                members.parts.extend(key);
                push(&mut members.row_ends, row_end as u32)?;
            }
            Ok(true)
        });
        self.forget();
        stated.map(|_| members).map_err(|error| error.at(rule.place))
    }

    /// A loop name that stands for a variable has no value to print, so the number of the turn stands for it.
    fn rule_key(&self, arity: usize, turn: i64) -> Result<smallvec::SmallVec<[Value; 4]>> {
        let key = self.current_key(arity);
        if key.iter().map(Value::size).sum::<usize>() > limits::ITEMS {
            return Err(too_long());
        }
        Ok(key
            .iter()
            .map(|part| if part.has_variables() { Value::whole(turn) } else { part.clone() })
            .collect())
    }

    /// Follows the rule's own `and`, `all` and `if` down to its comparisons, each of which is then a plain row.
    fn require(&mut self, code: &Code) -> Result<()> {
        match &code.step {
            Step::Comparison(first, rest) => self.require_chain(first, rest, code.place),
            Step::Logic { connective: Connective::And, parts, .. } => self.require_each(parts),
            Step::Logic { connective: Connective::Or, parts, .. } => self.require_any(parts, code.place),
            Step::Aggregate(Aggregate::All, items) if let Step::Comprehension(inner) = &items.step => {
                self.each_turn(&inner.loops, &mut |this| this.require_condition(&inner.item)).map(drop)
            }
            Step::Choice(parts) if let Truth::Known(holds) = self.condition(&parts[1])? => {
                self.require(&parts[if holds { 0 } else { 2 }])
            }
            _ => {
                let value = self.value(code)?;
                if !self.is_truth(&value, code.place)? {
                    let cause = format!(
                        "a rule must be true or false, but this is {}",
                        self.words().describe(&value)
                    );
                    let cure = if value.list_len().is_some() {
                        "leave out the brackets around the rule, or write `all(…)`"
                    } else {
                        "compare it, as in `… <= 1`"
                    };
                    return Err(Error::new(cause, cure).at(code.place));
                }
                let truth = self.linear(value, code.place)?;
                self.lowering(code.place).require_truth(truth)
            }
        }
        .map_err(|error| error.at(code.place))
    }

    /// As in Python, what follows a part that is plainly false is not worked out.
    fn require_each(&mut self, parts: &[Code]) -> Result<()> {
        parts.iter().try_fold(true, |goes_on, part| Ok(goes_on && self.require_condition(part)?)).map(drop)
    }

    /// Requires a part of a rule, for which any number but 0 is true. It says whether the part can hold.
    fn require_condition(&mut self, code: &Code) -> Result<bool> {
        let refutations = self.lowering(code.place).refutations;
        match code.step {
            Step::Comparison(..) | Step::Logic { .. } | Step::Aggregate(Aggregate::All, _) => {
                self.require(code)?
            }
            _ => {
                let truth = self.condition(code)?;
                self.require_truth(truth, code.place)?;
            }
        }
        Ok(self.lowering(code.place).refutations == refutations)
    }

    fn require_truth(&mut self, truth: Truth, place: Place) -> Result<()> {
        match truth {
            Truth::Known(true) => Ok(()),
            Truth::Known(false) => self.lowering(place).require_truth(Linear::default()),
            Truth::Unknown(truth) => self.lowering(place).require_truth(*truth),
        }
    }

    fn require_any(&mut self, parts: &[Code], place: Place) -> Result<()> {
        let mut unknowns = Vec::new();
        for (position, part) in parts.iter().enumerate() {
            if unknowns.is_empty() && position + 1 == parts.len() {
                return self.require_condition(part).map(drop);
            }
            match self.condition(part)? {
                Truth::Known(true) => return Ok(()),
                Truth::Known(false) => {}
                Truth::Unknown(truth) => unknowns.push(*truth),
            }
        }
        let any = self.lowering(place).any(unknowns)?;
        self.lowering(place).require_truth(any)
    }

    fn require_chain(&mut self, first: &Code, rest: &[(Relation, Code)], place: Place) -> Result<()> {
        let (mut left, mut upcoming) = (self.value(first)?, None);
        for (position, (relation, code)) in rest.iter().enumerate() {
            let right = upcoming.take().map_or_else(|| self.value(code), Ok)?;
            // `low <= sum <= high` is one row.
            if let (Some(low), true, [(Relation::AtMost, _), (Relation::AtMost, last)]) =
                (left.as_number(), right.is_unknown(), &rest[position..])
                && let Some(high) = upcoming.insert(self.value(last)?).as_number().filter(|&high| low <= high)
            {
                let sum = self.linear(right, place)?;
                return self.lowering(place).require_between(sum, (Some(low), Some(high)));
            }
            // The variables keep their signs if they can, so that a row reads as its rule does.
            let (a, turned, b) = if left.is_unknown() {
                (&left, *relation, &right)
            } else {
                (&right, relation.turned(), &left)
            };
            match self.difference(a, turned, b)? {
                Some(difference) => self.lowering(place).require(difference, turned)?,
                None => {
                    let truth = self.compare(&left, *relation, &right, place)?;
                    let is_false = matches!(truth, Truth::Known(false));
                    self.require_truth(truth, place)?;
                    if is_false {
                        break;
                    }
                }
            }
            left = right;
        }
        Ok(())
    }
}

fn variable_bound() -> Error {
    Error::new(
        "a bound cannot depend on a variable",
        "give a constant here, and state the rest as a rule such as `x <= 5 * y`",
    )
}
