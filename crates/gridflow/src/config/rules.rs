//! Joins a drawing and a file's rules into a problem.

use std::sync::LazyLock;

use gridflow_reduce::grid_model::{Board, Cell, Role, Step, Tile};
use gridflow_reduce::{self as reduce, Goal, Number, Problem, Rules, Sides};

use super::Config;
use super::keys::{LineEntry, few_enough};
use super::lines::Ground;
use super::per_line::PerLine;
use super::value::{At, in_units};
use crate::context::Context;
use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::{Drawing, Meaning, Symbol, same_symbol};
use crate::formats::labels::{Axis, Margins};
use crate::formats::place::Place;

static DEFAULT_TILES: LazyLock<Vec<Tile>> = LazyLock::new(Tile::defaults);

impl Config {
    /// A symbol's tile and its exact weight.
    pub(super) fn tile_of(&self, symbol: &Symbol) -> Option<(Tile, Number)> {
        let named = self
            .tiles
            .iter()
            .zip(&self.tile_weights)
            .find(|(tile, _)| same_symbol(&tile.symbol, &symbol.text));
        let tile = match (symbol.meaning, named) {
            (Meaning::Open, _) => DEFAULT_TILES[0].clone(),
            (_, Some((tile, &weight))) => return Some((tile.clone(), weight)),
            (Meaning::Usually(role), None) => Tile::new(&symbol.text, role),
            (Meaning::Tile, None) => DEFAULT_TILES.iter().find(|tile| tile.symbol == symbol.text)?.clone(),
        };
        Some((tile, 1.into()))
    }

    /// The tiles that are named, and the default ones that those leave.
    pub(crate) fn all_tiles(&self) -> impl Iterator<Item = (Tile, Number)> {
        let is_named = |symbol| self.tiles.iter().any(|tile| same_symbol(&tile.symbol, symbol));
        let defaults = DEFAULT_TILES.iter().filter(move |tile| !is_named(&tile.symbol));
        let named = self.tiles.iter().cloned().zip(self.tile_weights.iter().copied());
        named.chain(defaults.map(|tile| (tile.clone(), 1.into())))
    }

    pub(crate) fn problem(&self, drawing: &mut Drawing, context: &Context) -> Result<Problem> {
        let gap = self.gap_of_list(drawing)?;
        if gap.is_none() {
            drawing.spread(&context.watch)?;
        }
        let tiles = drawing
            .symbols
            .iter()
            .map(|symbol| self.tile_of(symbol).ok_or_else(|| self.unknown_symbol(symbol)));
        let (mut tiles, weights): (Vec<Tile>, Vec<Number>) = tiles.collect::<Result<_>>()?;

        let mut rules = self.aims();
        let is_weighted = rules.uses_weights() || self.mentions("weight");
        self.warn_of_dropped_weights(drawing, context);
        let numbers = std::mem::take(&mut drawing.weights);
        if is_weighted {
            rules.decimals =
                weights.iter().map(|weight| weight.decimals()).fold(numbers.decimals(), u32::max);
        }
        rules.decimals = rules.decimals.max(self.decimals_of_costs(&drawing.margins));
        for (tile, weight) in tiles.iter_mut().zip(weights).filter(|_| is_weighted) {
            tile.weight = in_units(weight, rules.decimals)?;
        }
        let codes = std::mem::take(&mut drawing.codes);
        let mut board = match drawing.listed.take().zip(gap) {
            Some((cells, gap)) => Board::listed([drawing.rows, drawing.columns], cells, codes, tiles, gap)?,
            None => Board::new(drawing.rows, drawing.columns, codes, tiles)?,
        };
        if is_weighted && !numbers.is_empty() {
            if let Some(warning) = &numbers.rounding {
                context.warn(warning.clone());
            }
            let of_tile = |index: usize| board.tiles()[usize::from(board.codes()[index])].weight;
            board.set_weight_list(numbers.into_units(rules.decimals, of_tile, &context.watch)?)?;
        }
        board.set_wrap(self.rule("wrap", &self.keys.wrap).map(|wrap| wrap.wrap()).unwrap_or_default());
        rules.row_labels = drawing.margins.rows.labels.names().to_vec();
        rules.column_labels = drawing.margins.columns.labels.names().to_vec();
        self.add_moves(&mut rules)?;
        self.add_amounts(&mut rules, &board)?;
        self.add_lines(&mut rules, &board, &drawing.margins, context)?;

        // An error about a cell points at its symbol, which needs the codes that the problem takes.
        let place_of = |cell| &drawing.symbols[usize::from(board.codes()[board.index(cell)])].place;
        let suspects: Vec<_> = first_cells(&board).into_iter().map(|cell| (cell, place_of(cell))).collect();
        Problem::new(board, rules).map_err(|error| self.located(error, &suspects))
    }

    /// The code of the cells that a list leaves out, if it is to stay a list. A small or a full one is quicker as a
    /// table, and expressions may speak of any cell.
    fn gap_of_list(&self, drawing: &mut Drawing) -> Result<Option<u8>> {
        let area = drawing.rows.saturating_mul(drawing.columns);
        let is_sparse = drawing.listed.as_ref().is_some_and(|cells| area > (1 << 20).max(6 * cells.len()));
        if !is_sparse || self.expressions.is_some() {
            return Ok(None);
        }
        let code = drawing.code_of("", Meaning::Usually(Role::Gap), Place::default)?;
        let role = self.tile_of(&drawing.symbols[usize::from(code)]).map(|(tile, _)| tile.role);
        Ok((role == Some(Role::Gap)).then_some(code))
    }

    /// Points at the symbol or the key that an error is about, or else at the likeliest.
    fn located(&self, error: reduce::Error, suspects: &[(Cell, &Place)]) -> Error {
        let keys = &self.keys;
        let mut place = None;
        if let reduce::Error::Invalid { cell, key, family, .. } = &error {
            if let Some((_, symbol)) = suspects.iter().find(|suspect| Some(suspect.0) == *cell)
                && !matches!(symbol, Place::Unknown)
            {
                return symbol.locate(error.clone().into());
            }
            let is_meant = |given: &At<&str>| Some(given.value) == *key;
            place = match family.and_then(|family| keys.lines.as_ref()?.get(family)) {
                Some(entry) => match &entry.value {
                    LineEntry::Details(details) => details.given().find(is_meant).map(|key| key.place()),
                    LineEntry::Direction(_) => None,
                }
                .or(Some(entry.place())),
                None => keys.given().find(is_meant).map(|key| key.place()),
            };
        }
        let own_kind = keys.kind.as_ref().filter(|_| keys.variant.is_none());
        match place.or(keys.weights.as_ref().map(At::place)).or(own_kind.map(At::place)) {
            Some(place) => place.locate(error.into()),
            None => error.into(),
        }
    }

    fn unknown_symbol(&self, symbol: &Symbol) -> Error {
        let text = excerpt(&symbol.text);
        let cure = match symbol.text.as_bytes() {
            b"," | b";" => "if this is a table, name the file `.csv`, or add `--input-format csv`".into(),
            _ if symbol.place.line_has_tab() => format!("if this is a table, add `--input-format tsv`; otherwise give it a role in a problem file: `tiles = {{ {text:?} = \"wall\" }}`"),
            [b'0'..=b'9'] => "name the digits in a problem file, as in `tiles = { 0 = \"open\", 1 = \"wall\" }`, or give weights as CSV".into(),
            _ => format!("use `.` (open), `#` (wall) or `~` (gap), or give it a role in a problem file: `tiles = {{ {text:?} = \"wall\" }}`"),
        };
        symbol.place.fault(format!("unknown symbol `{text}` on the board")).cure(cure)
    }

    /// A key, unless it was inherited by a kind that has no use for it.
    pub(super) fn rule<'a, T>(&self, name: &str, key: &'a Option<At<T>>) -> Option<&'a At<T>> {
        key.as_ref().filter(|_| self.kind().uses(name))
    }

    /// The rules as far as they decide what weights are for. Their `sides` only show whether there are any.
    pub(super) fn aims(&self) -> Rules {
        let mut rules = Rules::new(self.kind());
        if let Some(goals) =
            self.rule("goal", &self.keys.goal).filter(|goals| !goals.is_foreign_to(rules.kind))
            && !goals.list().is_empty()
        {
            rules.goals = goals.list();
        } else if self.has_ranks {
            rules.goals = vec![Goal::Most, Goal::Lightest];
        }
        rules.sides = self.rule("sides", &self.keys.sides).map(|_| Sides::All(0));
        rules
    }

    /// Whether `sides` limits walks, and is no cost.
    fn sides_are_counts(&self) -> bool {
        self.kind().uses("walks")
    }

    /// The most decimal places among the numbers besides weights that count in the value.
    fn decimals_of_costs(&self, margins: &Margins) -> u32 {
        let mut costs = Vec::new();
        for entry in self.keys.lines.iter().flat_map(|lines| lines.iter()) {
            let LineEntry::Details(details) = &entry.value else { continue };
            match self.rule("cost", &details.cost).map(|cost| &cost.value) {
                Some(PerLine::Same(cost)) => costs.push(cost.0),
                Some(PerLine::Listed(list)) => costs.extend(list.iter().map(|cost| cost.0)),
                Some(PerLine::Keyed(table)) => costs.extend(table.values().map(|cost| cost.0)),
                Some(PerLine::Side(name)) => {
                    let sides = [Axis::Rows, Axis::Columns].map(|axis| margins.side(axis, name));
                    costs.extend(sides.into_iter().flatten().flatten().filter_map(|cell| cell.number));
                }
                None => {}
            }
        }
        let fences = self.rule("sides", &self.keys.sides).filter(|_| !self.sides_are_counts());
        let sides = [fences, self.rule("boundary", &self.keys.boundary)].into_iter().flatten();
        costs.into_iter().map(Number::decimals).chain(sides.map(|sides| sides.decimals())).max().unwrap_or(0)
    }

    fn add_moves(&self, rules: &mut Rules) -> Result<()> {
        let keys = &self.keys;
        if let Some(moves) = self.rule("moves", &keys.moves) {
            rules.moves = few_enough(moves.steps(), moves)?;
        }
        if let Some(offsets) = self.rule("requires", &keys.requires) {
            rules.requires = few_enough(offsets.iter().map(|offset| offset.step()).collect(), offsets)?;
        }
        rules.border_is_sink = self.rule("border", &keys.border).is_some_and(|border| border.meaning());
        rules.ends_anywhere = self.rule("ends", &keys.ends).is_some_and(|ends| ends.meaning());
        rules.once = self.rule("once", &keys.once).is_some_and(|once| once.value);
        rules.shape = self.rule("shape", &keys.shape).map_or(rules.shape, |shape| shape.meaning());
        Ok(())
    }

    /// The numbers on cells and on sides.
    fn add_amounts(&self, rules: &mut Rules, board: &Board) -> Result<()> {
        let keys = &self.keys;
        if let Some(capacity) = self.rule("capacity", &keys.capacity) {
            rules.capacity = capacity.on_cells("capacity", board, |count| count.limit())?;
        }
        if let Some(demand) = self.rule("demand", &keys.demand) {
            rules.demand = demand.on_cells("demand", board, |&count| count)?;
        }
        let decimals = rules.decimals;
        let cost = |number| in_units(number, decimals);
        let count = |number: Number| {
            number.in_units(0).ok_or_else(|| {
                Error::new(format!("{number} is no whole number of walks")).cure("write whole numbers from 0")
            })
        };
        match self.rule("sides", &keys.sides) {
            Some(sides) if self.sides_are_counts() => rules.sides = Some(sides.on_sides(board, count)?),
            Some(sides) => rules.sides = Some(sides.on_sides(board, cost)?),
            None => {}
        }
        match self
            .rule("boundary", &keys.boundary)
            .map(|boundary| boundary.on_sides(board, cost))
            .transpose()?
        {
            Some(Sides::All(boundary)) => rules.boundary = boundary,
            Some(tables) => rules.sides = Some(tables),
            None => {}
        }
        Ok(())
    }

    fn add_lines(
        &self,
        rules: &mut Rules,
        board: &Board,
        margins: &Margins,
        context: &Context,
    ) -> Result<()> {
        let ground = Ground { board, rules, margins, context, has_whole_lines: self.has_whole_lines };
        let mut families = Vec::new();
        match self.rule("lines", &self.keys.lines) {
            Some(entries) => {
                for entry in entries.iter() {
                    families.push(ground.lines(entry)?);
                }
            }
            // Quotas with neither lines nor moves are those of rooks.
            None if rules.kind.uses("max") && self.keys.moves.is_none() => {
                for step in [Step::ROW, Step::COLUMN] {
                    families.push(ground.plain(ground.along(step, None))?);
                }
            }
            None => {}
        }
        rules.lines = families;
        Ok(())
    }
}

/// The first cell of each role that only some kinds allow.
fn first_cells(board: &Board) -> Vec<Cell> {
    let present = [Role::Fixed, Role::Source, Role::Sink].into_iter().filter(|&role| board.count(role) > 0);
    present.filter_map(|role| board.cells().find(|&cell| board.role(cell) == role)).collect()
}
