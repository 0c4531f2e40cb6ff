//! What is kept of an expansion: the names of its variables and rows, and the rules as they were written.

use std::ops::Range;
use std::sync::Arc;

use base::memory::collected;
use base::{Number, Watch};
use model::{Row, Variable};

use crate::budget::Budget;
use crate::code::{Code, Declaration, Family, Step};
use crate::error::{Place, Result};
use crate::evaluate::{Evaluator, Index, Setting, Truth};
use crate::keys::Keys;
use crate::names::{Key, Names};
use crate::specification::{Global, Resolved};
use crate::value::Value;

/// The user's side of an expanded model.
#[derive(Debug)]
pub struct Expansion {
    pub(crate) setting: Setting,
    pub(crate) resolved: Resolved,
    /// The data, the variables, and the `let`s that depend on no variable.
    pub(crate) globals: Vec<Value>,
    /// Whether each global may depend on a variable.
    pub(crate) varies: Vec<bool>,
    pub(crate) families: Vec<Variables>,
    pub(crate) rules: Vec<Members>,
    pub(crate) own_rows: Vec<bool>,
    pub(crate) indexes: Vec<Index>,
}

/// The variables of one entry.
#[derive(Debug)]
pub struct Variables {
    /// The entry's name.
    pub name: String,
    /// The names of its loops, in order.
    pub loop_names: Vec<String>,
    /// The numbers of its variables in the model.
    pub numbers: Range<usize>,
    /// Whether it is to be printed.
    pub is_shown: bool,
    /// Its declaration.
    pub place: Place,
    keys: Option<Arc<Keys>>,
    names: Names,
}

/// The members of a rule that have rows.
#[derive(Debug)]
pub(crate) struct Members {
    entry: usize,
    pub(crate) arity: usize,
    pub(crate) parts: Vec<Value>,
    first_row: usize,
    pub(crate) row_ends: Vec<u32>,
    names: Names,
}

/// One member of a rule.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    /// The rule's name.
    pub rule: &'a str,
    /// The values of its loop names.
    pub key: Key<'a>,
}

/// What the rules and the goals say of an answer.
#[derive(Debug, Default)]
pub struct Judgement<'a> {
    /// Each member that does not hold, with words such as "3 <= 2 is false" if it is a comparison.
    pub breaches: Vec<(Member<'a>, String)>,
    /// The value of each goal.
    pub goals: Vec<Number>,
}

/// The numbers that a `let` has in an answer.
#[derive(Clone, Debug)]
pub struct Shown {
    /// The entry's name.
    pub name: String,
    /// The names of its loops, in order.
    pub loop_names: Vec<String>,
    /// The members that are not 0.
    pub entries: Vec<(Key<'static>, Number)>,
}

impl Variables {
    pub(crate) fn new(
        name: &str,
        family: &Family<Declaration>,
        value: &Value,
        numbers: Range<usize>,
        is_shown: bool,
    ) -> Variables {
        let keys = if let Value::Table(_, table) = value { Some(table.keys.clone()) } else { None };
        let loop_names = family.loop_names().cloned().collect();
        Variables {
            name: name.to_owned(),
            loop_names,
            numbers,
            is_shown,
            place: family.place,
            keys,
            names: Names::default(),
        }
    }
}

impl Members {
    pub(crate) fn new(rule: &Family<Code>, first_row: usize) -> Members {
        let (entry, arity) = (rule.place.entry(), rule.loop_names().count());
        Members { entry, arity, parts: Vec::new(), first_row, row_ends: Vec::new(), names: Names::default() }
    }

    pub(crate) fn rows(&self) -> Range<usize> {
        self.first_row..self.row_ends.last().map_or(self.first_row, |&end| end as usize)
    }
}

impl Expansion {
    /// The declared variables, in the model's order.
    pub fn families(&self) -> &[Variables] {
        &self.families
    }

    /// The family of a variable. A helper has none.
    pub fn family(&self, variable: Variable) -> Option<&Variables> {
        let family = self
            .families
            .get(self.families.partition_point(|family| family.numbers.end <= variable.index()))?;
        family.numbers.contains(&variable.index()).then_some(family)
    }

    /// The key of a variable in its family.
    pub fn key(&self, variable: Variable) -> Key<'_> {
        match self.family(variable) {
            Some(Variables { keys: Some(keys), names, numbers, .. }) => {
                names.key(keys.all_parts(), keys.arity(), variable.index() - numbers.start)
            }
            _ => Key::Tuple(Vec::new()),
        }
    }

    /// The member of a rule that a row comes from. A row that only defines a helper of a goal has none.
    pub fn member(&self, row: Row) -> Option<Member<'_>> {
        let rule = self.rules.get(self.rules.partition_point(|rule| rule.rows().end <= row.index()))?;
        let position = rule.row_ends.partition_point(|&end| end as usize <= row.index());
        let key = || rule.names.key(&rule.parts, rule.arity, position);
        rule.rows()
            .contains(&row.index())
            .then(|| Member { rule: &self.setting.entries[rule.entry].name, key: key() })
    }

    /// Whether a row is its member's own comparison, in the user's units.
    pub fn is_limit(&self, row: Row) -> bool {
        self.own_rows.get(row.index()) == Some(&true)
    }

    /// An evaluator in which each variable is its value, and the `let`s follow from those.
    fn on_answer<'a>(
        &'a self,
        answer: &dyn Fn(Variable) -> Number,
        budget: &'a Budget,
    ) -> Result<Evaluator<'a>> {
        let mut evaluator = Evaluator::new(&self.setting, self.globals.clone(), budget);
        evaluator.indexes.clone_from(&self.indexes);
        let known = |value: &Value| match value {
            &Value::Variable(variable) => Value::number(answer(Variable::from_index(variable as usize))),
            constant => constant.clone(),
        };
        for &global in self.resolved.order.iter().filter(|&&global| self.varies[global]) {
            evaluator.globals[global] = match (&self.resolved.globals[global], &self.globals[global]) {
                (Global::Let(family), _) => evaluator.define(family)?,
                (_, Value::Table(_, table)) => {
                    Value::table(table.keys.clone(), collected(table.values.iter().map(known))?)?
                }
                (_, variable) => known(variable),
            };
        }
        Ok(evaluator)
    }

    /// Evaluates the rules and the goals as they are written, on plain numbers. It runs none of the lowering, and
    /// reads no helper's value and no bound.
    ///
    /// # Errors
    ///
    /// A number that outgrows 128 bits, or the time limit.
    pub fn judge(&self, answer: &dyn Fn(Variable) -> Number, watch: &Watch) -> Result<Judgement<'_>> {
        let budget = Budget::new(watch);
        let (mut evaluator, mut judgement) = (self.on_answer(answer, &budget)?, Judgement::default());
        for (rule, members) in self.resolved.rules.iter().zip(&self.rules) {
            let (mut parts, mut remarks) = (Vec::new(), Vec::new());
            evaluator.each_turn(&rule.loops, &mut |this| {
                if !matches!(this.condition(&rule.member)?, Truth::Known(true)) {
                    parts.extend_from_slice(this.current_key(members.arity));
                    remarks.push(this.false_comparison(&rule.member)?);
                }
                Ok(true)
            })?;
            evaluator.forget();
            // Records are named among all members, as they are for the rows.
            let first = if remarks.is_empty() { 0 } else { members.row_ends.len() };
            let (parts, names) =
                ([&members.parts[..first * members.arity], &parts].concat(), Names::default());
            for (position, remark) in (first..).zip(remarks) {
                let key = names.key(&parts, members.arity, position).into_owned();
                judgement
                    .breaches
                    .push((Member { rule: &self.setting.entries[members.entry].name, key }, remark));
            }
        }
        for (_, code) in &self.resolved.goals {
            let value = evaluator.value(code)?;
            judgement
                .goals
                .push(value.as_number().ok_or_else(|| evaluator.no_number(&value).at(code.place))?);
        }
        Ok(judgement)
    }

    fn shown_lets(&self) -> impl Iterator<Item = (usize, &Family<Code>)> {
        let mut seen = std::collections::HashSet::new();
        self.resolved.shown.iter().flatten().filter_map(move |&(global, _)| {
            match &self.resolved.globals[global] {
                Global::Let(family) if seen.insert(global) => Some((global, family)),
                _ => None,
            }
        })
    }

    /// The names of the `let`s that are to be shown.
    pub fn derived_names(&self) -> Vec<String> {
        self.shown_lets().map(|(global, _)| self.resolved.names[global].clone()).collect()
    }

    /// Their values in an answer.
    ///
    /// # Errors
    ///
    /// As [`judge`](Self::judge).
    pub fn derived(&self, answer: &dyn Fn(Variable) -> Number, watch: &Watch) -> Result<Vec<Shown>> {
        if self.shown_lets().next().is_none() {
            return Ok(Vec::new());
        }
        let budget = Budget::new(watch);
        let evaluator = self.on_answer(answer, &budget)?;
        let nonzero = |value: &Value| value.as_number().filter(|&number| number != Number::ZERO);
        let shown = self.shown_lets().map(|(global, family)| {
            let mut loop_names: Vec<_> = family.loop_names().cloned().collect();
            let entries = match &evaluator.globals[global] {
                Value::Table(_, table) => {
                    let (keys, names) = (&table.keys, Names::default());
                    loop_names.resize(keys.arity(), "key".to_owned());
                    let key = |position| names.key(keys.all_parts(), keys.arity(), position).into_owned();
                    table
                        .values
                        .iter()
                        .enumerate()
                        .filter_map(|(position, value)| nonzero(value).map(|number| (key(position), number)))
                        .collect()
                }
                value => nonzero(value).map(|number| (Key::Tuple(Vec::new()), number)).into_iter().collect(),
            };
            Shown { name: self.resolved.names[global].clone(), loop_names, entries }
        });
        Ok(shown.collect())
    }
}

impl Evaluator<'_> {
    /// The link of a chain of comparisons that fails, with its values. Empty for any other rule.
    fn false_comparison(&mut self, code: &Code) -> Result<String> {
        let Step::Comparison(first, rest) = &code.step else { return Ok(String::new()) };
        let mut left = self.value(first)?;
        for (relation, next) in rest {
            let right = self.value(next)?;
            if matches!(self.compare(&left, *relation, &right, code.place)?, Truth::Known(false)) {
                return Ok(format!(
                    "{} {} {} is false",
                    self.words().write(&left),
                    relation.symbol(),
                    self.words().write(&right)
                ));
            }
            left = right;
        }
        Ok(String::new())
    }
}
