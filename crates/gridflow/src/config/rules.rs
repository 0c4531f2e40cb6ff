//! Joins a drawing and a file's rules into a problem.

use std::collections::HashMap;
use std::sync::LazyLock;

use gridflow_reduce::grid_model::{Board, Family, Step, Tile};
use gridflow_reduce::{self as reduce, Goal, Kind, Lines, Number, Problem, Rules};

use super::keys::{LineEntry, LineKeys, Picture};
use super::per_line::{PerLine, Subjects, axis_of};
use super::value::At;
use super::{Config, board};
use crate::context::Context;
use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::{self, Drawing, Meaning, Symbol, same_symbol};
use crate::formats::labels::{Axis, Labels, Margins};
use crate::formats::place::Place;

const MOST_MOVES: usize = 1000;

static DEFAULT_TILES: LazyLock<Vec<Tile>> = LazyLock::new(Tile::defaults);

fn in_units(number: Number, decimals: u32) -> Result<i128> {
    number.in_units(decimals).ok_or_else(|| reduce::Error::Overflow.into())
}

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

    pub(crate) fn problem(&self, drawing: &mut Drawing, context: &Context) -> Result<Problem> {
        let kind = self.kind();
        let tiles = drawing
            .symbols
            .iter()
            .map(|symbol| self.tile_of(symbol).ok_or_else(|| self.unknown_symbol(symbol)));
        let (mut tiles, weights): (Vec<Tile>, Vec<Number>) = tiles.collect::<Result<_>>()?;

        let mut rules = Rules::new(kind);
        let is_weighted = kind.uses("weights");
        self.warn_of_dropped_weights(drawing, context);
        let numbers = std::mem::take(&mut drawing.weights);
        if is_weighted {
            rules.decimals =
                weights.iter().map(|weight| weight.decimals()).fold(numbers.decimals(), u32::max);
        }
        rules.decimals =
            self.costs(&drawing.margins).into_iter().map(Number::decimals).fold(rules.decimals, u32::max);
        for (tile, weight) in tiles.iter_mut().zip(weights).filter(|_| is_weighted) {
            tile.weight = in_units(weight, rules.decimals)?;
        }
        let mut board = Board::new(drawing.rows, drawing.columns, std::mem::take(&mut drawing.codes), tiles)?;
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
        self.fill_rules(&mut rules, &board, &drawing.margins)?;

        // An error about a cell points at its symbol, which needs the codes that the problem takes.
        let codes_by_cell = |board: &Board, cell| usize::from(board.codes()[board.index(cell)]);
        let suspects: Vec<_> =
            first_cells(&board).into_iter().map(|cell| (cell, codes_by_cell(&board, cell))).collect();
        Problem::new(board, rules).map_err(|error| {
            let place = match &error {
                reduce::Error::Invalid { cell: Some(cell), .. } => suspects
                    .iter()
                    .find(|suspect| suspect.0 == *cell)
                    .map(|&(_, code)| &drawing.symbols[code].place),
                _ => None,
            };
            match (
                place.filter(|place| !matches!(place, Place::Unknown)),
                self.keys.weights.as_ref().map(At::place).or(self.keys.kind.as_ref().map(At::place)),
            ) {
                (Some(place), _) => place.locate(error.into()),
                (.., Some(place)) if self.keys.variant.is_none() || self.keys.weights.is_some() => {
                    place.locate(error.into())
                }
                _ => error.into(),
            }
        })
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

    /// The numbers besides weights that count in the value.
    fn costs(&self, margins: &Margins) -> Vec<Number> {
        let mut costs: Vec<Number> =
            self.rule("boundary", &self.keys.boundary).iter().map(|boundary| boundary.0).collect();
        for entry in self.keys.lines.iter().flat_map(|lines| lines.iter()) {
            match if let LineEntry::Details(details) = &entry.value {
                self.rule("cost", &details.cost).map(|cost| &cost.value)
            } else {
                None
            } {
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
        costs
    }

    fn fill_rules(&self, rules: &mut Rules, board: &Board, margins: &Margins) -> Result<()> {
        let keys = &self.keys;
        let within_limit = |steps: Vec<Step>, place: At<()>| match steps.len() {
            0..=MOST_MOVES => Ok(steps),
            _ => Err(place
                .fault("there are more than 1000 moves, which is the limit")
                .cure("list fewer, or use `lines`")),
        };
        if let Some(moves) = self.rule("moves", &keys.moves) {
            rules.moves = within_limit(moves.steps(), moves.place())?;
        }
        if let Some(requires) = self.rule("requires", &keys.requires) {
            rules.requires =
                within_limit(requires.iter().map(|offset| offset.step()).collect(), requires.place())?;
        }
        if let Some(goal) = self.rule("goal", &keys.goal) {
            rules.goal = goal.meaning();
            if (rules.kind, rules.goal) == (Kind::Paths, Goal::Min) {
                return Err(goal
                    .fault("`paths` has no goal `min`, because the fewest walks are always none")
                    .cure("use `max` or `fill`"));
            }
        }
        if let Some(boundary) = self.rule("boundary", &keys.boundary) {
            rules.boundary = in_units(boundary.0, rules.decimals)?;
            if rules.boundary < 0 {
                return Err(boundary.fault("the boundary cost is negative").cure("make it 0 or more"));
            }
        }
        rules.border_is_sink = self.rule("border", &keys.border).is_some_and(|border| border.meaning());
        rules.shape = self.rule("shape", &keys.shape).map_or(rules.shape, |shape| shape.meaning());
        rules.lines = match self.rule("lines", &keys.lines) {
            Some(entries) => {
                entries.iter().map(|entry| self.lines(entry, board, rules, margins)).collect::<Result<_>>()?
            }
            None if rules.kind == Kind::Place && keys.moves.is_none() => {
                [Step::ROW, Step::COLUMN].map(|step| named(Family::along(step), rules)).into()
            }
            None => Vec::new(),
        };
        Ok(())
    }

    fn lines(&self, entry: &At<LineEntry>, board: &Board, rules: &Rules, margins: &Margins) -> Result<Lines> {
        let details: &LineKeys = match &entry.value {
            LineEntry::Direction(direction) => return Ok(named(Family::along(direction.step()), rules)),
            LineEntry::Details(details) => details,
        };
        let mut lines = match (&details.along, &details.regions) {
            (Some(along), None) if details.through_walls.as_deref() == Some(&true) => {
                named(Family::through_walls(along.step()), rules)
            }
            (Some(along), None) => named(Family::along(along.step()), rules),
            (None, Some(picture)) => regions(picture, board)?,
            _ => {
                return Err(entry
                    .fault("a family of lines needs either `along` or `regions`")
                    .cure("write, for example, `{ along = \"row\", max = 2 }`"));
            }
        };
        let axis = lines.family.step().and_then(axis_of);
        let regions = Labels::new(if axis.is_none() { lines.names.clone() } else { Vec::new() });
        let subjects = Subjects {
            lines: axis
                .map(|axis| (axis, if axis == Axis::Rows { board.rows() } else { board.columns() } as usize)),
            labels: axis.map_or(&regions, |axis| &margins.of(axis).labels),
            margins,
        };
        if let Some(min) = self.rule("min", &details.min) {
            lines.min = min.values(subjects, 0, |&min| Ok(min))?;
        }
        if let Some(max) = self.rule("max", &details.max) {
            lines.max = max.values(subjects, Some(1), |max| Ok(max.limit()))?;
        }
        let one = in_units(1.into(), rules.decimals)?;
        lines.cost = vec![if rules.kind == Kind::Cover { one } else { 0 }];
        if let Some(cost) = self.rule("cost", &details.cost) {
            lines.cost = cost.values(subjects, one, |cost| in_units(cost.0, rules.decimals))?;
            if lines.cost.iter().any(|&cost| cost < 0) {
                return Err(cost.fault("a cost is negative").cure("make it 0 or more"));
            }
        }
        let quotas =
            lines.min.iter().cycle().zip(lines.max.iter().cycle()).take(lines.min.len().max(lines.max.len()));
        if let Some((line, (min, Some(max)))) =
            quotas.enumerate().find(|(_, (min, max))| max.is_some_and(|max| **min > max))
        {
            let name = lines.names.get(line).filter(|_| lines.min.len().max(lines.max.len()) > 1);
            let whose = name.map(|name| format!("for `{}`, ", excerpt(name))).unwrap_or_default();
            return Err(entry
                .fault(format!("{whose}`min` is {min}, which is above `max`, {max}"))
                .cure("raise `max`, whose default is 1, or write `max = \"any\"`"));
        }
        Ok(lines)
    }
}

/// The first cell of each role that only some kinds allow.
fn first_cells(board: &Board) -> Vec<gridflow_reduce::grid_model::Cell> {
    use gridflow_reduce::grid_model::Role::{Fixed, Sink, Source};
    let present = [Fixed, Source, Sink].into_iter().filter(|&role| board.count(role) > 0);
    present.filter_map(|role| board.cells().find(|&cell| board.role(cell) == role)).collect()
}

/// Lines with the default quotas and cost, named by the board's labels.
fn named(family: Family, rules: &Rules) -> Lines {
    let mut lines = Lines::new(family);
    lines.cost = vec![if rules.kind == Kind::Cover { 10i128.pow(rules.decimals) } else { 0 }];
    lines.names = match lines.family.step() {
        Some(Step { down: 0, .. }) => rules.row_labels.clone(),
        Some(Step { right: 0, .. }) => rules.column_labels.clone(),
        _ => Vec::new(),
    };
    lines
}

fn regions(picture: &At<Picture>, board: &Board) -> Result<Lines> {
    let (mut numbers, mut names, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    let rows = board::rows(picture);
    for (number, row) in (1..).zip(&rows) {
        let before = numbers.len();
        for (_, symbol) in drawing::cells(row.text) {
            numbers.push(*known.entry(symbol.trim_end_matches('\u{fe0f}')).or_insert_with(|| {
                names.push(symbol.to_owned());
                names.len() as u32 - 1
            }));
        }
        if numbers.len() - before != board.columns() as usize {
            let cause = format!(
                "row {number} of the regions has {} cells, but the board's rows have {}",
                numbers.len() - before,
                board.columns()
            );
            return Err(picture
                .file
                .fault(row.span.clone(), cause)
                .cure("draw one symbol for every cell, walls too"));
        }
    }
    if rows.len() != board.rows() as usize {
        return Err(picture
            .fault(format!("the regions have {} rows, but the board has {}", rows.len(), board.rows()))
            .cure("draw one symbol for every cell, walls too"));
    }
    let mut lines = Lines::new(Family::regions(numbers));
    lines.names = names;
    Ok(lines)
}
