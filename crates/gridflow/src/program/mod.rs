//! A model with the user's names, from an LP or MPS file or from the tables of a problem file.
//!
//! Its `statement` says what each variable and row is called. Solving gives a `solved`, whose `reasons` are in those
//! names. `claimed` is somebody else's answer, which `verify` judges.

pub(crate) mod claimed;
mod export;
pub(crate) mod hindsight;
pub(crate) mod key;
pub(crate) mod placement;
mod reasons;
mod solved;
pub(crate) mod statement;

use std::sync::Arc;

use gridflow_reduce::grid_model::Board;
use model::{Model, Number, Row, Values, Variable};

use self::key::{Labels, indexed};
use self::placement::Placement;
pub(crate) use self::solved::{Shared, Solved};
use self::statement::{Family, Scenery, Statement, Table};

pub(crate) struct Program {
    pub(crate) model: Model,
    pub(crate) statement: Box<dyn Statement>,
    pub(crate) scenery: Option<Scenery>,
    /// If it is a `place` problem with rules beside it.
    pub(crate) placement: Option<Arc<Placement>>,
}

impl Program {
    /// Its `kind` in results.
    pub(crate) fn kind(&self) -> &'static str {
        if self.placement.is_some() { "place" } else { "model" }
    }

    pub(crate) fn new(model: Model, statement: Box<dyn Statement>, scenery: Option<Scenery>) -> Program {
        let mut program = Program { model, statement, scenery, placement: None };
        program.model.show(program.named_count());
        program
    }

    /// The number of variables that are no helpers.
    pub(crate) fn named_count(&self) -> usize {
        self.statement.families().last().map_or(0, |family| family.variables.end)
    }

    /// Whether the model is just what an LP or MPS file says, with a whole name for each variable and row.
    pub(crate) fn is_literal(&self) -> bool {
        matches!(self.statement.families(), [only] if only.name.is_empty())
    }

    /// The variables of the families that are shown.
    pub(crate) fn shown(&self) -> impl Iterator<Item = Variable> {
        let families = self.statement.families().iter().filter(|family| family.is_shown);
        families.flat_map(|family| family.variables.clone()).map(Variable::from_index)
    }

    /// The number of named variables that are not 0, or of a placement's cells.
    pub(crate) fn count(&self, values: &Values) -> usize {
        if let Some(placement) = &self.placement {
            return placement.answer(values).count();
        }
        values.nonzero().take_while(|(variable, _)| variable.index() < self.named_count()).count()
    }

    /// The values of the goals, but for a placement's bottleneck if nothing is chosen.
    pub(crate) fn reached(&self, goals: &[Number], values: &Values) -> Vec<Option<Number>> {
        match &self.placement {
            Some(placement) => placement.reached(goals, values),
            None => goals.iter().copied().map(Some).collect(),
        }
    }

    /// The families that are shown, with the variables that have an entry.
    pub(crate) fn tables(&self, entry: impl Fn(Variable) -> Option<Number>) -> Vec<Table<'_>> {
        let table = |family: &Family| {
            let variables = family.variables.clone().map(Variable::from_index);
            let entries =
                variables.filter_map(|own| entry(own).map(|value| (self.statement.key(own), value)));
            Table {
                name: family.name.clone(),
                loop_names: family.loop_names.clone(),
                entries: entries.collect(),
            }
        };
        self.statement.families().iter().filter(|family| family.is_shown).map(table).collect()
    }

    pub(crate) fn board(&self) -> Option<&Board> {
        self.scenery.as_ref().map(|scenery| &scenery.board)
    }

    pub(crate) fn labels(&self) -> Labels<'_> {
        self.scenery.as_ref().map_or([&[], &[]], |scenery| [&scenery.labels[0], &scenery.labels[1]])
    }

    pub(crate) fn family_of(&self, variable: Variable) -> Option<&Family> {
        let families = self.statement.families();
        families.get(families.partition_point(|family| family.variables.end <= variable.index()))
    }

    pub(crate) fn variable_name(&self, variable: Variable) -> String {
        match self.family_of(variable) {
            Some(family) => indexed(&family.name, &self.statement.key(variable), self.labels()),
            None => format!("helper {}", variable.index() - self.named_count() + 1),
        }
    }

    pub(crate) fn row_name(&self, row: Row) -> String {
        let member = self.statement.member(row);
        member.map_or_else(|| format!("goal term {}", row.index() + 1), |member| member.words(self.labels()))
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Program").field("families", &self.statement.families()).finish_non_exhaustive()
    }
}
