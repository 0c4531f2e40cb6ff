//! Joins a drawing and a file's rules into a problem.

use std::collections::HashMap;
use std::sync::LazyLock;

use gridflow_reduce::grid_model::{Board, Family, Step, Tile};
use gridflow_reduce::{self as reduce, Goal, Kind, Lines, Number, Problem, Rules};

use super::keys::{LineEntry, LineKeys, PerLine, Picture};
use super::value::At;
use super::{Config, board};
use crate::context::Context;
use crate::error::{Error, Result, excerpt, suggestion};
use crate::formats::drawing::{self, Drawing, Meaning, Symbol, same_symbol};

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
            .map(|symbol| self.tile_of(symbol).ok_or_else(|| self.unknown_symbol(drawing, symbol)));
        let (mut tiles, weights): (Vec<Tile>, Vec<Number>) = tiles.collect::<Result<_>>()?;

        let mut rules = Rules::new(kind);
        let is_weighted = kind.uses("weights");
        let numbers = weights.iter().chain(drawing.numbers.iter().flatten()).copied().filter(|_| is_weighted);
        rules.decimals = numbers.chain(self.costs()).map(Number::decimals).max().unwrap_or(0);
        for (tile, weight) in tiles.iter_mut().zip(weights).filter(|_| is_weighted) {
            tile.weight = in_units(weight, rules.decimals)?;
        }
        let mut board = Board::new(drawing.rows, drawing.columns, std::mem::take(&mut drawing.codes), tiles)?;
        if is_weighted && !drawing.numbers.is_empty() {
            let mut weights = Vec::new();
            weights.try_reserve_exact(board.len())?;
            for (cell, number) in board.cells().zip(std::mem::take(&mut drawing.numbers)) {
                context.watch.tick(1)?;
                weights.push(
                    number.map_or(Ok(board.tile(cell).weight), |number| in_units(number, rules.decimals))?,
                );
            }
            board.set_weights(weights)?;
        }
        board.set_wrap(self.rule("wrap", &self.keys.wrap).map(|wrap| wrap.wrap()).unwrap_or_default());
        (rules.row_labels, rules.column_labels) =
            (std::mem::take(&mut drawing.row_labels), std::mem::take(&mut drawing.column_labels));
        self.fill_rules(&mut rules, &board)?;

        // An error about a cell points at its symbol, which needs the codes that the problem takes.
        let codes_by_cell = |board: &Board, cell| usize::from(board.codes()[board.index(cell)]);
        let suspects: Vec<_> =
            first_cells(&board).into_iter().map(|cell| (cell, codes_by_cell(&board, cell))).collect();
        Problem::new(board, rules).map_err(|error| {
            let span = match &error {
                reduce::Error::Invalid { cell: Some(cell), .. } => suspects
                    .iter()
                    .find(|suspect| suspect.0 == *cell)
                    .map(|&(_, code)| drawing.symbols[code].span.clone()),
                _ => None,
            };
            match (
                span,
                &drawing.source,
                self.keys.weights.as_ref().map(At::place).or(self.keys.kind.as_ref().map(At::place)),
            ) {
                (Some(span), Some(text), _) => Error::from(error).at(&text.name, &text.content, span),
                (.., Some(place)) if self.keys.variant.is_none() || self.keys.weights.is_some() => {
                    place.locate(error.into())
                }
                _ => error.into(),
            }
        })
    }

    fn unknown_symbol(&self, drawing: &Drawing, symbol: &Symbol) -> Error {
        let text = excerpt(&symbol.text);
        let cure = match symbol.text.as_bytes() {
            b"," | b";" => "if this is a table, name the file `.csv`, or add `--input-format csv`".into(),
            [b'0'..=b'9'] => "name the digits in a problem file, as in `tiles = { 0 = \"open\", 1 = \"wall\" }`, or give weights as CSV".into(),
            _ => format!("use `.` (open), `#` (wall) or `~` (gap), or give it a role in a problem file: `tiles = {{ {text:?} = \"wall\" }}`"),
        };
        drawing.fault(symbol.span.clone(), format!("unknown symbol `{text}` on the board")).cure(cure)
    }

    /// A key, unless it was inherited by a kind that has no use for it.
    fn rule<'a, T>(&self, name: &str, key: &'a Option<At<T>>) -> Option<&'a At<T>> {
        key.as_ref().filter(|_| self.kind().uses(name))
    }

    /// The numbers besides weights that count in the value.
    fn costs(&self) -> Vec<Number> {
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
                None => {}
            }
        }
        costs
    }

    fn fill_rules(&self, rules: &mut Rules, board: &Board) -> Result<()> {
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
                entries.iter().map(|entry| self.lines(entry, board, rules)).collect::<Result<_>>()?
            }
            None if rules.kind == Kind::Place && keys.moves.is_none() => {
                [Step::ROW, Step::COLUMN].map(|step| named(Family::along(step), rules)).into()
            }
            None => Vec::new(),
        };
        Ok(())
    }

    fn lines(&self, entry: &At<LineEntry>, board: &Board, rules: &Rules) -> Result<Lines> {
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
        if let Some(min) = self.rule("min", &details.min) {
            lines.min = per_line(min, &lines, board, 0, |&min| Ok(min))?;
        }
        if let Some(max) = self.rule("max", &details.max) {
            lines.max = per_line(max, &lines, board, Some(1), |max| Ok(max.limit()))?;
        }
        let one = in_units(1.into(), rules.decimals)?;
        lines.cost = vec![if rules.kind == Kind::Cover { one } else { 0 }];
        if let Some(cost) = self.rule("cost", &details.cost) {
            lines.cost = per_line(cost, &lines, board, one, |cost| in_units(cost.0, rules.decimals))?;
            if lines.cost.iter().any(|&cost| cost < 0) {
                return Err(cost.fault("a cost is negative").cure("make it 0 or more"));
            }
        }
        let quotas =
            lines.min.iter().cycle().zip(lines.max.iter().cycle()).take(lines.min.len().max(lines.max.len()));
        if let Some((min, Some(max))) =
            quotas.into_iter().find(|(min, max)| max.is_some_and(|max| **min > max))
        {
            return Err(entry
                .fault(format!("`min` is {min}, which is above `max`, {max}"))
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

fn per_line<T, U: Clone>(
    given: &At<PerLine<T>>,
    lines: &Lines,
    board: &Board,
    default: U,
    read: impl Fn(&T) -> Result<U>,
) -> Result<Vec<U>> {
    let (count, axis) = match lines.family.step() {
        Some(Step { down: 0, .. }) => (Some(board.rows()), "rows"),
        Some(Step { right: 0, .. }) => (Some(board.columns()), "columns"),
        _ => (None, ""),
    };
    match (&given.value, count) {
        (PerLine::Same(number), _) => Ok(vec![read(number)?]),
        (PerLine::Listed(list), Some(count)) if list.len() == count as usize => {
            list.iter().map(read).collect()
        }
        (PerLine::Listed(list), Some(count)) => Err(given
            .fault(format!("the list has {} numbers, but the board has {count} {axis}", list.len()))
            .cure("give one for each, or one number without brackets")),
        (PerLine::Listed(_), None) => Err(given
            .fault("only rows and columns take a list")
            .cure("give one number, or for regions a table such as `{ A = 2 }`")),
        (PerLine::Keyed(_), _) if lines.names.is_empty() => Err(given
            .fault("these lines have no labels to look up")
            .cure("give a number or a list, or read the board from a table with labels")),
        (PerLine::Keyed(table), _) => {
            let names: std::collections::HashSet<&str> = lines.names.iter().map(String::as_str).collect();
            if let Some((name, entry)) = table.iter().find(|(name, _)| !names.contains(name.as_str())) {
                return Err(entry
                    .fault(format!("nothing here is named `{}`", excerpt(name)))
                    .cure(suggestion(name, lines.names.iter().map(String::as_str))));
            }
            lines
                .names
                .iter()
                .map(|name| table.get(name).map_or_else(|| Ok(default.clone()), |number| read(number)))
                .collect()
        }
    }
}
