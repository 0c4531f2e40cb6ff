//! What the rules ask of the reader of a board, and how a table of weights is laid over a board.

use gridflow_reduce::grid_model::{Role, Tile};
use gridflow_reduce::{Goal, Kind};

use super::Config;
use super::data::Data;
use super::keys::LineEntry;
use crate::context::Context;
use crate::error::{Error, Result, excerpt};
use crate::formats::Content;
use crate::formats::drawing::{Drawing, Meaning, same_symbol};
use crate::formats::labels::{Axis, same_name};
use crate::formats::numerals;
use crate::formats::reading::{Format, Layout, Reading};
use crate::formats::table::{Forbidding, Purpose, Request};

impl Config {
    /// The side lines that the rules name, each with the lines that it must have a cell for.
    fn side_names(&self) -> Vec<(Axis, String)> {
        let mut names = Vec::from_iter(self.named_sides());
        for entry in self.rule("lines", &self.keys.lines).iter().flat_map(|lines| lines.iter()) {
            if let LineEntry::Details(details) = &entry.value {
                names.extend(details.side_names());
            }
        }
        names
    }

    /// The lines that the rules take in turn.
    fn ordered_axes(&self) -> Vec<Axis> {
        let mut axes = Vec::new();
        for entry in self.rule("lines", &self.keys.lines).iter().flat_map(|lines| lines.iter()) {
            if let LineEntry::Details(details) = &entry.value {
                axes.extend(details.ordered_axes());
            }
        }
        for step in self.rule("moves", &self.keys.moves).iter().flat_map(|moves| moves.steps()) {
            axes.extend(
                [(step.down != 0).then_some(Axis::Rows), (step.right != 0).then_some(Axis::Columns)]
                    .into_iter()
                    .flatten(),
            );
        }
        axes
    }

    /// The rows and columns of a list are names, so no cell lies next to another.
    fn refuse_list_as_map(&self, reading: &Reading) -> Result<()> {
        match reading.layout {
            Some(layout @ (Layout::Long | Layout::Choices)) if !self.kind().uses("lines") => Err(Error::new(
                format!(
                    "the layout `{}` makes a table of rows against columns, but the kind `{}` needs a map",
                    layout.name(),
                    self.kind()
                ),
            )
            .cure(
                "draw the board as a grid; give a list of arcs as a DIMACS file, or to a model in `[data]`",
            )),
            _ => Ok(()),
        }
    }

    /// Takes over what a reading says about the rules: the roles of symbols, and that a rank is a cost.
    pub(crate) fn adopt(&mut self, reading: &Reading, context: &Context) {
        for (symbol, role) in &reading.tiles {
            match self.tiles.iter_mut().find(|tile| same_symbol(&tile.symbol, symbol)) {
                Some(tile) => tile.role = *role,
                None => {
                    self.tiles.push(Tile::new(symbol, *role));
                    self.tile_weights.push(1.into());
                }
            }
        }
        self.has_ranks =
            reading.layout == Some(Layout::Choices) && self.kind() == Kind::Place && !self.is_model();
        if self.has_ranks && self.keys.goal.is_none() {
            context.revise();
        }
    }

    /// Whether less weight is better, or `None` if the weights of cells count for nothing.
    pub(super) fn seeks_least_weight(&self) -> Option<bool> {
        let rules = self.aims();
        if !rules.uses_weights() || self.is_model() {
            return None;
        }
        if !rules.kind.uses("goal") {
            // Without a goal, cells are either bought, or chosen for what they gain over their boundary.
            return Some(!rules.kind.uses("boundary"));
        }
        let mut goals = rules.goals.into_iter();
        let first_by_weight = goals.find(|goal| !matches!(goal, Goal::Most | Goal::Fewest | Goal::Even));
        Some(matches!(first_by_weight?, Goal::Min | Goal::Fill | Goal::Lightest | Goal::MinMax))
    }

    /// Reads a file that is the whole problem, with these rules.
    pub(crate) fn bare_board(
        &self,
        content: Content,
        reading: &Reading,
        context: &Context,
    ) -> Result<Drawing> {
        let [board, _] = self.read_files(Some(content), None, reading, context)?;
        Ok(board.unwrap_or_default())
    }

    /// Reads the files that give the board and its weights.
    pub(super) fn read_files(
        &self,
        board: Option<Content>,
        weights: Option<Content>,
        reading: &Reading,
        context: &Context,
    ) -> Result<[Option<Drawing>; 2]> {
        // With no such file, the reading is that of the files in `[data]`.
        let mut data = self.keys.data.iter().flat_map(|data| &data.value.0);
        if board.is_none() && weights.is_none() && data.any(|entry| matches!(entry.1.value, Data::File(_))) {
            return Ok([None, None]);
        }
        // Walks pass through a gap, so only a wall keeps them off a cell.
        let role = if self.kind().uses("walks") { Role::Wall } else { Role::Gap };
        let infinity = self.seeks_least_weight().map(|is_least| Forbidding { is_negative: !is_least, role });
        // To a model any character is a symbol, so digits with nothing between them are no size and no table.
        let mut tiles = self.tiles.clone();
        if let (true, Some(Content::Text(Format::Board, text))) = (self.is_model(), &board)
            && text.lines().all(|line| !line.text.contains([' ', '\t', ',', ';']))
            && text
                .lines()
                .all(|line| Some(line.text.len()) == text.lines().next().map(|first| first.text.len()))
        {
            tiles.push(Tile::new("0", Role::Open));
        }
        let (tiles, sides, ordered) = (&tiles, &self.side_names(), &self.ordered_axes());
        let has_goal = self.keys.goal.is_some() || self.is_model() || !self.kind().uses("goal");
        let ignores_weights = infinity.is_none() && !self.is_model() && !self.mentions("weight");
        let request = Request {
            reading,
            tiles,
            sides,
            ordered,
            infinity,
            ignores_weights,
            has_goal,
            purpose: Purpose::Board,
        };
        let has_board = board.is_some() || self.keys.board.is_some() || self.keys.size.is_some();
        let purpose = if has_board { Purpose::Overlay } else { Purpose::Weights };
        if !has_board || board.is_some() {
            self.refuse_list_as_map(reading)?;
        }

        let mut formats = Vec::from_iter(board.as_ref().map(|board| board.board_format(request)));
        formats.extend(weights.as_ref().map(|weights| match weights {
            Content::Workbook(_) => Format::Workbook,
            Content::Text(..) | Content::Image(_) => Format::Csv,
        }));
        reading.suits(&formats)?;
        let drawings = [
            board.map(|board| board.drawing(request, context)).transpose()?,
            weights.map(|weights| weights.table(Request { purpose, ..request }, context)).transpose()?,
        ];
        let tables = || drawings.iter().flatten();
        match reading.ignore.iter().find(|name| !tables().any(|table| table.ignored.contains(name))) {
            Some(name) => Err(nothing_to_ignore(name, tables())),
            None => Ok(drawings),
        }
    }

    pub(super) fn overlay(
        &self,
        mut board: Drawing,
        mut table: Drawing,
        context: &Context,
    ) -> Result<Drawing> {
        board.spread(&context.watch)?;
        table.spread(&context.watch)?;
        if (board.rows, board.columns) != (table.rows, table.columns) {
            let cause = format!(
                "the weights have {} rows of {}, but the board has {} rows of {}",
                table.rows, table.columns, board.rows, board.columns
            );
            return Err(Error::new(cause).cure("give a number for every cell, walls too"));
        }
        let roles = Vec::from_iter(
            board.symbols.iter().map(|symbol| self.tile_of(symbol).map(|(tile, _)| tile.role)),
        );
        for index in 0..board.codes.len() {
            context.watch.tick(1)?;
            let role = roles[usize::from(board.codes[index])];
            if !matches!(role, Some(Role::Open | Role::Fixed)) || table.weights.units(index).is_some() {
                continue;
            }
            let symbol = &table.symbols[usize::from(table.codes[index])];
            if role == Some(Role::Open)
                && symbol.meaning != Meaning::Tile
                && numerals::infinity(&symbol.text).is_some()
            {
                board.codes[index] = board.code_of(&symbol.text, symbol.meaning, || symbol.place.clone())?;
                continue;
            }
            let (row, column) = (index / board.columns + 1, index % board.columns + 1);
            return Err(Error::new(format!("row {row}, column {column} has no weight"))
                .cure("give a number for every open cell"));
        }
        board.margins.list = table.margins.list.or(board.margins.list.take());
        let margins = [
            (&mut board.margins.rows, table.margins.rows),
            (&mut board.margins.columns, table.margins.columns),
        ];
        for (own, other) in margins {
            let mut pairs = own.labels.names().iter().zip(other.labels.names());
            if let Some((own, other)) = pairs.find(|(own, other)| !same_name(own, other)) {
                return Err(Error::new(format!(
                    "the board has the label `{own}` where the weights have `{other}`"
                ))
                .cure("put both tables in the same order"));
            }
            if own.labels.is_empty() {
                own.labels = other.labels;
            }
            own.sides.extend(other.sides);
        }
        Ok(Drawing { weights: table.weights, ..board })
    }

    /// Warns if the board's numbers differ, but the rules treat their cells alike.
    pub(super) fn warn_of_dropped_weights(&self, drawing: &Drawing, context: &Context) {
        if self.seeks_least_weight().is_some()
            || self.mentions("weight")
            || self.tiles.iter().any(|tile| tile.symbol.parse::<gridflow_reduce::Number>().is_ok())
        {
            return;
        }
        let (one, mut numbers) =
            (10i128.checked_pow(drawing.weights.decimals()), drawing.weights.iter().flatten());
        let Some(units) = numbers.find(|&units| Some(units) != one) else { return };
        let number = gridflow_reduce::Number::new(units, drawing.weights.decimals());
        let cause = format!(
            "these rules use no weights, so every number in the table, such as {number}, is just an open cell"
        );
        let cure = format!(
            "if the numbers stand for tiles, give each a role, as in `tiles = {{ \"{number}\" = \"wall\" }}`; \
             if they are weights, choose a `goal` or a kind that weighs cells"
        );
        context.warn(Error::new(cause).cure(cure));
    }
}

fn nothing_to_ignore<'a>(name: &str, tables: impl Iterator<Item = &'a Drawing>) -> Error {
    let margins = Vec::from_iter(tables.flat_map(|table| [&table.margins.columns, &table.margins.rows]));
    let labels = margins.iter().flat_map(|margin| margin.labels.names()).map(String::as_str);
    let unknown =
        Error::new(format!("`ignore` lists `{}`, but no single row or column has that label", excerpt(name)));
    if margins.iter().all(|margin| margin.labels.is_empty()) {
        unknown.cure("the table was read without labels; if it has some, state `header` and `row-labels`")
    } else {
        unknown.cure(crate::error::suggestion(name, labels))
    }
}
