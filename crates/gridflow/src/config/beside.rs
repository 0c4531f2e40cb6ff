//! Joins a `place` problem and the expressions beside it into one model.

use std::sync::Arc;

use base::Lists;
use gridflow_reduce::{Options, PlaceModel, Problem, Rule};
use language::World;
use model::{Objective, Row, Sense};

use super::data::Data;
use super::expressions::Sought;
use super::{Config, relative};
use crate::context::Context;
use crate::earlier::Earlier;
use crate::error::Result;
use crate::formats::file::File;
use crate::formats::form::Form;
use crate::formats::labels::Margins;
use crate::program::Program;
use crate::program::placement::{Beside, Placement};
use crate::program::statement::{Scenery, Statement};
use crate::watch::Watch;

impl Config {
    pub(crate) fn has_expressions(&self) -> bool {
        self.expressions.is_some()
    }

    /// Whether an expression has this name in it.
    pub(super) fn mentions(&self, name: &str) -> bool {
        self.expressions.as_ref().is_some_and(|expressions| expressions.specification.mentions(name))
    }

    /// Loads the earlier answers in `[data]`. They can be read only once there is a board.
    pub(super) fn open_answers(&mut self, context: &mut Context) -> Result<()> {
        self.answers.clear();
        for (name, entry) in self.keys.data.iter().flat_map(|data| &data.value.0) {
            let Data::Answer { path, folder } = &entry.value else { continue };
            if self.is_model() {
                let cure = "add `lines`, and call the amounts `x`; or list the numbers in a table, and read it with `file`";
                return Err(entry.fault("only `place` can read an earlier answer").cure(cure));
            }
            if !context.data.iter().any(|given| given.0 == *name) {
                let file = File::open(&relative(folder, path, context), context)
                    .map_err(|error| path.locate(error))?;
                self.answers.push((name.clone(), file));
            }
        }
        Ok(())
    }

    pub(crate) fn earlier(&self, problem: &Problem, form: &Form, context: &Context) -> Result<Vec<Earlier>> {
        let mut options = Options::default();
        options.deadline = context.watch.plain().deadline;
        self.answers
            .iter()
            .map(|(name, file)| Earlier::read(name, file.clone(), problem, form, &options))
            .collect()
    }

    pub(crate) fn beside(
        &self,
        problem: Arc<Problem>,
        margins: &Margins,
        earlier: &[Earlier],
        context: &Context,
    ) -> Result<Program> {
        let mut place = PlaceModel::new(&problem, &context.watch.plain())?;
        let placement = self.placement(problem, &place)?;
        let board = placement.problem.board();
        let world = World {
            scene: Some(self.scene(board.clone(), placement.problem.rules().decimals, margins)?),
            cell_family: Some((
                Placement::AMOUNTS.into(),
                board.cells().map(|cell| place.variable(cell)).collect(),
            )),
            cell_data: earlier.iter().map(|earlier| (earlier.name.clone(), earlier.by_cell(board))).collect(),
            ..World::default()
        };
        let (written, objectives) = self.expand(world, &mut place.model, context)?;
        joined(place, placement, Some(Box::new(written)), objectives)
    }

    /// A `place` problem without expressions, as a model whose rows have names.
    pub(crate) fn bare(&self, problem: Arc<Problem>, watch: &Watch) -> Result<Program> {
        let place = PlaceModel::new(&problem, &watch.plain())?;
        let placement = self.placement(problem, &place)?;
        joined(place, placement, None, Vec::new())
    }

    fn placement(&self, problem: Arc<Problem>, place: &PlaceModel) -> Result<Placement> {
        let rows = || (0..place.model.row_count()).map(Row::from_index);
        let segments: Vec<_> = rows().map_while(|row| place.segment(row)).collect();
        let mut rivals = Lists::default();
        for row in rows().skip(segments.len()) {
            let cells = place.model.terms(row).map(|(variable, _)| place.cells[variable.index()]);
            rivals.push(cells).map_err(model::Error::from)?;
        }
        let families = 0..problem.rules().lines.len();
        let family_names = families.map(|family| self.name_of(Rule::Lines(family))).collect();
        let goals = self.goals_in_order(&problem);
        Ok(Placement { problem, cells: place.cells.clone(), segments, rivals, family_names, goals })
    }

    /// The expressions, and the words as the problem spells them out.
    fn goals_in_order(&self, problem: &Problem) -> Vec<Sought> {
        let mut words = problem.goals().iter().copied().map(Sought::Word);
        let Some(stated) = &self.keys.goal else { return words.collect() };
        // Only a word that stands alone, such as `fill`, can be several goals.
        let each = if stated.list().len() == 1 { usize::MAX } else { 1 };
        let mut goals = Vec::new();
        for goal in stated.all() {
            match goal.value {
                Sought::Word(_) => goals.extend(words.by_ref().take(each)),
                Sought::Expression(_) => goals.push(goal.value.clone()),
            }
        }
        goals
    }
}

fn joined(
    mut place: PlaceModel,
    placement: Placement,
    written: Option<Box<dyn Statement>>,
    objectives: Vec<(Sense, Objective)>,
) -> Result<Program> {
    let mut objectives = objectives.into_iter();
    for goal in &placement.goals {
        if let Sought::Word(word) = goal {
            place.add_goal(*word)?;
        } else if let Some((sense, objective)) = objectives.next() {
            place.model.add_goal(sense, objective)?;
        }
    }
    let (board, rules) = (placement.problem.board().clone(), placement.problem.rules());
    let labels = [rules.row_labels.clone(), rules.column_labels.clone()];
    let scenery = Scenery { board, labels, decimals: rules.decimals };
    let placement = Arc::new(placement);
    let statement = Beside::new(placement.clone(), written);
    Ok(Program {
        placement: Some(placement),
        ..Program::new(place.model, Box::new(statement), Some(scenery))
    })
}
