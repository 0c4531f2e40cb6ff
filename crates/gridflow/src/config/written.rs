//! Joins a model's expressions, its data and its board.

use std::sync::Arc;

use gridflow_reduce::Number;
use gridflow_reduce::grid_model::{Board, Role, Tile};
use language::{Datum, Expansion, Scene, Side, Texts, World};
use model::{Model, Objective, Row, Sense, Values, Variable};

use super::data::DataReader;
use super::expressions::Expressions;
use super::value::in_units;
use super::{Config, KEYS};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::formats::drawing::Drawing;
use crate::formats::labels::{Axis, Margins, SideCell};
use crate::formats::numerals;
use crate::formats::reading::Reading;
use crate::program::Program;
use crate::program::statement::{Family, Judgement, Key, Member, Scenery, Statement, Table};
use crate::watch::Watch;

/// The side line that holds the lowest of several header rows.
const SUBHEADER: &str = "subheader";

impl Config {
    /// Reads the files that `[data]` names, so that the rules can be put on any number of boards without them.
    /// Values that the caller supplies replace entries of the same name.
    /// `has_table` says that the board comes from a file of the caller's.
    pub(crate) fn read_data(
        &mut self,
        flags: &Reading,
        has_table: bool,
        context: &mut Context,
    ) -> Result<()> {
        self.open_answers(context)?;
        let Some(expressions) = self.expressions.clone() else { return Ok(()) };
        let mut general = super::read::reading(self.keys.read.as_deref(), flags)?;
        // How tables are written holds for all of a problem's files. A shape that is stated is the board's, if any.
        if self.keys.board_file.is_some() || self.keys.weights_file.is_some() || has_table {
            let Reading { encoding, delimiter, decimal_mark, hidden, .. } = general;
            general = Reading { encoding, delimiter, decimal_mark, hidden, ..Reading::default() };
        }
        let (mut reader, specification) =
            (DataReader::new(&expressions.specification, &general), &expressions.specification);
        let mut data = context.data.clone();
        for (name, entry) in self.keys.data.iter().flat_map(|data| &data.value.0) {
            if !specification.mentions(name) {
                self.refuse_stray_data(name, expressions.as_ref()).map_err(|error| entry.locate(error))?;
            }
            if !context.data.iter().any(|given| given.0 == *name) {
                data.extend(reader.read(entry, context)?.map(|datum| (name.clone(), datum)));
            }
        }
        for (name, _) in context.data.iter().filter(|given| !specification.mentions(&given.0)) {
            self.refuse_stray_data(name, expressions.as_ref())?;
        }
        self.data = data;
        Ok(())
    }

    /// Data that nothing uses is harmless, unless it was meant as a key of the file, or to replace a default.
    fn refuse_stray_data(&self, name: &str, expressions: &Expressions) -> Result<()> {
        if KEYS.contains(&name) && !["name", "description"].contains(&name) {
            let cause = format!(
                "`{name}` is a key of the whole file, but here it is inside `[data]`, where nothing uses it"
            );
            return Err(Error::new(cause).cure("move it above the first `[header]`"));
        }
        let is_alike = |default: &&String| strsim::normalized_damerau_levenshtein(default, name) >= 0.7;
        match self
            .defaults
            .iter()
            .filter(is_alike)
            .find(|default| expressions.specification.mentions(default))
        {
            Some(default) if !self.defaults.iter().any(|default| default == name) => {
                Err(Error::new(format!("nothing uses the data `{name}`"))
                    .cure(format!("did you mean `{default}`?")))
            }
            _ => Ok(()),
        }
    }

    /// Whether a model that lacks something may be meant for others to complete. It is not if it expects a value, or
    /// brings data to another's rules.
    pub(crate) fn may_be_variant(&self) -> bool {
        let data = self.keys.data.as_ref().map_or(0, |data| data.value.0.len());
        self.keys.expect.is_none() && (self.keys.variant.is_none() || data == self.defaults.len())
    }

    /// The side lines that expressions name.
    pub(super) fn named_sides(&self) -> impl Iterator<Item = (Axis, String)> {
        let names = self.expressions.iter().flat_map(|expressions| expressions.specification.sides());
        names
            .filter(|(name, _)| *name != SUBHEADER)
            .flat_map(|(name, _)| [Axis::Rows, Axis::Columns].map(|axis| (axis, name.to_owned())))
    }

    /// The drawing gives up its cells and weights.
    pub(crate) fn program(&self, drawing: Option<&mut Drawing>, context: &Context) -> Result<Program> {
        let scene = drawing.map(|drawing| {
            let (board, decimals) = self.open_board(drawing, context)?;
            self.scene(board, decimals, &drawing.margins)
        });
        let scene = scene.transpose()?;
        let scenery = scene.as_ref().map(|scene| Scenery {
            board: scene.board.clone(),
            labels: scene.labels.clone(),
            decimals: scene.decimals,
        });
        let mut model = Model::new();
        let (written, goals) = self.expand(World { scene, ..World::default() }, &mut model, context)?;
        for (sense, objective) in goals {
            model.add_goal(sense, objective)?;
        }
        Ok(Program::new(model, Box::new(written), scenery))
    }

    /// Adds the variables and the rules to a model, and gives the goals that are expressions, in order.
    pub(super) fn expand(
        &self,
        world: World,
        model: &mut Model,
        context: &Context,
    ) -> Result<(Written, Vec<(Sense, Objective)>)> {
        let expressions = self.expressions.clone().ok_or_else(|| {
            Error::new("this model has no variables").cure("add `[variables]`").lacking_input(true)
        })?;
        let world = World { data: self.data.clone(), ..world };
        let expanded = expressions.specification.expand(world, model, &context.watch.plain());
        let (expansion, goals) = expanded.map_err(|error| expressions.error(error))?;
        let family = |family: &language::Variables| Family {
            name: family.name.clone(),
            loop_names: family.loop_names.clone(),
            variables: family.numbers.clone(),
            is_shown: family.is_shown,
        };
        Ok((
            Written { families: expansion.families().iter().map(family).collect(), expansion, expressions },
            goals,
        ))
    }

    /// A board on which any symbol is open unless it is a wall or a gap, and the decimal places of its weights.
    fn open_board(&self, drawing: &mut Drawing, context: &Context) -> Result<(Board, u32)> {
        drawing.spread(&context.watch)?;
        let numbers = std::mem::take(&mut drawing.weights);
        let tiles = drawing.symbols.iter().map(|symbol| {
            self.tile_of(symbol).unwrap_or_else(|| (Tile::new(&symbol.text, Role::Open), Number::ONE))
        });
        let (mut tiles, weights): (Vec<Tile>, Vec<Number>) = tiles.unzip();
        let decimals = weights.iter().map(|weight| weight.decimals()).fold(numbers.decimals(), u32::max);
        for (tile, weight) in tiles.iter_mut().zip(weights) {
            // Among numbers, a wall or a gap that has none adds nothing to a sum.
            let is_blank =
                !numbers.is_empty() && weight == Number::ONE && matches!(tile.role, Role::Wall | Role::Gap);
            tile.weight = if is_blank { 0 } else { in_units(weight, decimals)? };
        }
        let mut board = Board::new(drawing.rows, drawing.columns, std::mem::take(&mut drawing.codes), tiles)?;
        if !numbers.is_empty() {
            if let Some(warning) = &numbers.rounding {
                context.warn(warning.clone());
            }
            let of_tile = |index: usize| board.tiles()[usize::from(board.codes()[index])].weight;
            board.set_weight_list(numbers.into_units(decimals, of_tile, &context.watch)?)?;
        }
        board.set_wrap(self.keys.wrap.as_ref().map(|wrap| wrap.wrap()).unwrap_or_default());
        Ok((board, decimals))
    }

    /// A board with its labels, and the side lines that expressions name.
    pub(super) fn scene(&self, board: Board, decimals: u32, margins: &Margins) -> Result<Scene> {
        let (mut sides, mut texts) = (Vec::new(), Texts::default());
        let mut datum = |cell: &SideCell| match (cell.number, numerals::infinity(&cell.text)) {
            (Some(number), _) => number.into(),
            (_, Some(is_negative)) => Datum::infinity(is_negative),
            _ => texts.get(&cell.text),
        };
        if let Some(expressions) = &self.expressions {
            for (name, place) in expressions.specification.sides() {
                let labels = &margins.columns.labels;
                if name == SUBHEADER && !labels.is_empty() {
                    let lowest =
                        |(column, whole)| labels.parts(column).last().unwrap_or(whole).as_str().into();
                    let values = labels.names().iter().enumerate().map(lowest).collect();
                    sides.push(Side { name: name.to_owned(), is_by_row: false, values });
                    continue;
                }
                let (is_by_row, cells) = match [Axis::Rows, Axis::Columns]
                    .map(|axis| margins.side(axis, name))
                {
                    [Ok(_), Ok(_)] => Err(Error::new(format!("both a row and a column are named `{name}`"))
                        .cure("rename one of them")),
                    [Ok(cells), _] => Ok((true, cells)),
                    [_, Ok(cells)] => Ok((false, cells)),
                    [Err(error), _] => Err(error),
                }
                .map_err(|error| expressions.locate(place, error))?;
                sides.push(Side {
                    name: name.to_owned(),
                    is_by_row,
                    values: cells.iter().map(&mut datum).collect(),
                });
            }
        }
        let labels = [&margins.rows, &margins.columns].map(|margin| margin.labels.names().to_vec());
        Ok(Scene { board, labels, decimals, sides })
    }
}

/// The statement of a model in a problem file.
pub(crate) struct Written {
    expansion: Expansion,
    expressions: Arc<Expressions>,
    families: Vec<Family>,
}

fn key(own: language::Key<'_>) -> Key<'_> {
    match own {
        language::Key::Number(number) => Key::Number(number),
        language::Key::Text(text) => Key::Text(text),
        language::Key::Row(row) => Key::Row(row),
        language::Key::Column(column) => Key::Column(column),
        language::Key::Tuple(parts) => Key::Tuple(parts.into_iter().map(key).collect()),
    }
}

fn member(member: language::Member<'_>) -> Member<'_> {
    Member { rule: member.rule.into(), key: key(member.key) }
}

impl Statement for Written {
    fn families(&self) -> &[Family] {
        &self.families
    }

    fn key(&self, variable: Variable) -> Key<'_> {
        key(self.expansion.key(variable))
    }

    fn member(&self, row: Row) -> Option<Member<'_>> {
        self.expansion.member(row).map(member)
    }

    fn is_limit(&self, row: Row) -> bool {
        self.expansion.is_limit(row)
    }

    fn judge(&self, _: &Model, values: &Values, watch: &Watch) -> Result<Judgement<'_>> {
        let judged = self.expansion.judge(&|variable| values.get(variable), &watch.plain());
        let language::Judgement { breaches, goals } =
            judged.map_err(|error| self.expressions.error(error))?;
        Ok(Judgement {
            breaches: breaches.into_iter().map(|(broken, words)| (member(broken), words)).collect(),
            goals,
        })
    }

    fn derived_names(&self) -> Vec<String> {
        self.expansion.derived_names()
    }

    fn derived(&self, values: &Values, watch: &Watch) -> Result<Vec<Table<'static>>> {
        let shown = self.expansion.derived(&|variable| values.get(variable), &watch.plain());
        let table = |shown: language::Shown| Table {
            name: shown.name,
            loop_names: shown.loop_names,
            entries: shown.entries.into_iter().map(|(own, number)| (key(own), number)).collect(),
        };
        Ok(shown.map_err(|error| self.expressions.error(error))?.into_iter().map(table).collect())
    }

    fn locate(&self, variable: Variable, error: Error) -> Error {
        match self.expansion.family(variable) {
            Some(family) => self.expressions.locate(family.place, error),
            None => error,
        }
    }
}
