//! A `place` problem with rules beside it. It is solved as a model, and its answer is a placement again.
//!
//! The model's first variables are the amounts on the cells, and its first rows are the quotas. The answer is judged
//! twice over: on the board by the check of `place`, and by the rules as they are written.

use std::sync::Arc;

use base::Lists;
use gridflow_reduce::grid_model::{Cell, Role};
use gridflow_reduce::{self as reduce, Answer, Explanation, Goal, Problem, Rule, Segment, score};
use model::{Model, Number, Row, Values, Variable};

use super::Solved;
use super::statement::{Family, Judgement, Key, Member, Statement, Table};
use crate::config::Sought;
use crate::error::{Error, Result};
use crate::watch::Watch;

pub(crate) struct Placement {
    pub(crate) problem: Arc<Problem>,
    /// The cell of each of the model's first variables, in reading order.
    pub(crate) cells: Vec<Cell>,
    /// The segment of each of the model's first rows.
    pub(crate) segments: Vec<Segment>,
    /// For each of the rows after those, the cells that are a move apart.
    pub(crate) rivals: Lists<Cell>,
    /// What messages call each family of lines.
    pub(crate) family_names: Vec<String>,
    pub(crate) goals: Vec<Sought>,
}

impl Placement {
    /// The name of the amounts in expressions.
    pub(crate) const AMOUNTS: &str = "x";

    /// The rule under which a judgement has the first fault that the check of `place` finds.
    pub(crate) const CHECK: &str = "the check on the board";

    pub(crate) fn variable(&self, cell: Cell) -> Option<Variable> {
        self.cells.binary_search(&cell).ok().map(Variable::from_index)
    }

    /// The number of the model's rows that come before those of the expressions.
    pub(crate) fn row_count(&self) -> usize {
        self.segments.len() + self.rivals.len()
    }

    pub(crate) fn name_of(&self, rule: Rule) -> &str {
        match rule {
            Rule::Lines(family) => &self.family_names[family],
            Rule::Moves => "moves",
            _ => "cells",
        }
    }

    /// Whether a cell may hold more than 1.
    pub(crate) fn has_amounts(&self) -> bool {
        self.problem.rules().capacity.iter().any(|capacity| capacity.is_none_or(|most| most > 1))
    }

    pub(crate) fn answer(&self, values: &Values) -> Answer {
        let held = values.nonzero().map_while(|(variable, amount)| {
            let amount = amount.in_units(0).and_then(|amount| amount.try_into().ok());
            Some((*self.cells.get(variable.index())?, amount.unwrap_or(u64::MAX)))
        });
        let held: Vec<(Cell, u64)> = held.collect();
        if self.has_amounts() || held.iter().any(|&(_, amount)| amount > 1) {
            return Answer::Amounts(held);
        }
        Answer::Cells(held.into_iter().map(|(cell, _)| cell).collect())
    }

    /// Each goal's value. A bottleneck has none if nothing is chosen.
    pub(crate) fn reached(&self, goals: &[Number], values: &Values) -> Vec<Option<Number>> {
        let is_empty =
            values.nonzero().next().is_none_or(|(variable, _)| variable.index() >= self.cells.len());
        let has_value =
            |goal: &Sought| !is_empty || !matches!(goal.word(), Some(Goal::MinMax | Goal::MaxMin));
        self.goals.iter().zip(goals).map(|(goal, &value)| has_value(goal).then_some(value)).collect()
    }

    /// What the solver of `place` would say. Its proof, its goals and its search are those of `solved`.
    pub(crate) fn solution(&self, solved: &Solved) -> reduce::Solution {
        let mut solution = reduce::Solution::new(solved.solution.status);
        solution.answer = solved.values().map(|values| self.answer(values));
        (solution.value, solution.bound) = (solved.value(), solved.bound());
        solution.reason = solved.reason.clone();
        solution.stats = solved.solution.stats.clone();
        let (Some(unique), Some(fixed), Some(values)) =
            (solved.is_unique(), &solved.solution.fixed, solved.values())
        else {
            return solution;
        };
        let board = self.problem.board();
        let mut explanation = Explanation::default();
        explanation.unique = unique;
        for cell in board.cells().filter(|&cell| board.role(cell) == Role::Open) {
            match self.variable(cell).map(|variable| (fixed[variable.index()], values.get(variable))) {
                None | Some((true, Number::ZERO)) => explanation.never.push(cell),
                Some((true, _)) => explanation.always.push(cell),
                Some((false, _)) => {}
            }
        }
        solution.explanation = Some(explanation);
        solution.others = solved.others().iter().take(1).map(|other| self.answer(other)).collect();
        solution
    }
}

/// The statement of a placement, with that of the rules beside it.
pub(crate) struct Beside {
    placement: Arc<Placement>,
    written: Box<dyn Statement>,
    families: Vec<Family>,
}

impl Beside {
    pub(crate) fn new(placement: Arc<Placement>, written: Option<Box<dyn Statement>>) -> Beside {
        let written = written.unwrap_or_else(|| Box::new(Unwritten));
        let amounts = Family {
            name: Placement::AMOUNTS.into(),
            loop_names: vec!["row".into(), "column".into()],
            variables: 0..placement.cells.len(),
            // It is shown as the placement.
            is_shown: false,
        };
        let families = [amounts].into_iter().chain(written.families().iter().cloned()).collect();
        Beside { placement, written, families }
    }
}

impl Statement for Beside {
    fn families(&self) -> &[Family] {
        &self.families
    }

    fn key(&self, variable: Variable) -> Key<'_> {
        match self.placement.cells.get(variable.index()) {
            Some(cell) => Key::Tuple(vec![Key::Row(cell.row), Key::Column(cell.column)]),
            None => self.written.key(variable),
        }
    }

    fn member(&self, row: Row) -> Option<Member<'_>> {
        let Placement { problem, segments, rivals, .. } = &*self.placement;
        let (rule, name) = match segments.get(row.index()) {
            Some(&segment) => (Rule::Lines(segment.family as usize), problem.name_of(segment)),
            None if row.index() >= self.placement.row_count() => return self.written.member(row),
            None => {
                let cells = rivals[row.index() - segments.len()].iter().map(|&cell| problem.place_of(cell));
                (Rule::Moves, cells.collect::<Vec<_>>().join(" and "))
            }
        };
        Some(Member { rule: self.placement.name_of(rule).into(), key: Key::Text(name.into()) })
    }

    fn is_limit(&self, row: Row) -> bool {
        row.index() < self.placement.segments.len() || self.written.is_limit(row)
    }

    fn judge(&self, model: &Model, values: &Values, watch: &Watch) -> Result<Judgement<'_>> {
        let Placement { problem, goals, .. } = &*self.placement;
        let mut judgement = self.written.judge(model, values, watch)?;
        let mut of_expressions = std::mem::take(&mut judgement.goals).into_iter();
        let reached = match score(problem, &self.placement.answer(values), None) {
            Ok(reached) => reached,
            Err(reduce::Refusal::OutOfMemory) => return Err(reduce::Error::OutOfMemory.into()),
            Err(fault) => {
                let member = Member { rule: Placement::CHECK.into(), key: Key::Tuple(Vec::new()) };
                judgement.breaches.push((member, fault.to_string()));
                return Ok(judgement);
            }
        };
        for (position, goal) in goals.iter().enumerate() {
            let value = match goal.word() {
                None => of_expressions.next(),
                Some(word) => {
                    reached.goals().iter().find(|(own, _)| *own == word).and_then(|&(_, value)| value)
                }
            };
            // A bottleneck over no cells is whatever its variable is.
            judgement.goals.push(value.map_or_else(|| model.evaluate(values).map(|all| all[position]), Ok)?);
        }
        Ok(judgement)
    }

    fn derived_names(&self) -> Vec<String> {
        self.written.derived_names()
    }

    fn derived(&self, values: &Values, watch: &Watch) -> Result<Vec<Table<'static>>> {
        self.written.derived(values, watch)
    }

    fn locate(&self, variable: Variable, error: Error) -> Error {
        self.written.locate(variable, error)
    }
}

/// No expressions.
struct Unwritten;

impl Statement for Unwritten {
    fn families(&self) -> &[Family] {
        &[]
    }

    fn key(&self, _: Variable) -> Key<'_> {
        Key::Tuple(Vec::new())
    }

    fn member(&self, _: Row) -> Option<Member<'_>> {
        None
    }

    fn is_limit(&self, _: Row) -> bool {
        false
    }

    fn judge(&self, _: &Model, _: &Values, _: &Watch) -> Result<Judgement<'_>> {
        Ok(Judgement::default())
    }
}
