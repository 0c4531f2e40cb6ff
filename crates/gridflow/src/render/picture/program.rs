//! The picture of a model that has a board: its families, and the rules that bear its proof.

use std::collections::{BTreeMap, HashMap};

use gridflow_reduce::grid_model::Cell;
use model::{Number, Row, Variable};

use super::canvas::{Canvas, Corner, Subject, Swatch, Trace};
use super::scene::{Colour, INK, PURPLE, Scene, VERMILION, WHITE};
use super::{PictureOptions, compose};
use crate::error::{Error, Result, excerpt};
use crate::program::{Program, Solved};
use crate::render::Mark;
use crate::render::figure::Figure;
use crate::report::{Report, Status};
use crate::watch::Watch;

const PROOF_COLOURS: [Colour; 3] = [VERMILION, PURPLE, INK];

pub(super) fn scene(
    report: &Report,
    solved: &Solved,
    options: &PictureOptions,
    watch: &Watch,
) -> Result<Scene> {
    let program = &*solved.program;
    let scenery = program.scenery.as_ref().ok_or_else(|| {
        Error::new("this model has no board to draw").cure("use `gridflow export --format dot` and Graphviz")
    })?;
    let subject = Subject {
        board: &scenery.board,
        mark: Mark::Piece,
        answer: None,
        proof: None,
        trace: &|_| Trace { cells: Vec::new(), is_line: false },
        report: Some(report),
    };
    let mut canvas = Canvas::new(&subject, compose::blank(&subject), watch);
    canvas.ground()?;
    canvas.shade(scenery.decimals)?;
    let ground_keys = std::mem::take(&mut canvas.legend);

    let tables = solved.tables();
    let figure = |table| Figure::of(table, &scenery.board, program.labels());
    if let Some(shared) = solved.shared() {
        canvas.shared_cells(program, &shared.always)?;
    }
    canvas.figures(&tables.iter().filter_map(figure).collect::<Vec<_>>())?;
    for table in &tables {
        match &table.entries[..] {
            [(key, value)] if key.parts().is_empty() => {
                canvas.key(Swatch::None, format!("{} = {value}", table.name))
            }
            [(key, _), ..] if key.split().0.is_empty() => {
                canvas.key(
                    Swatch::None,
                    format!("{} is not drawn, since its keys are no cells", excerpt(&table.name)),
                );
            }
            _ => {}
        }
    }
    canvas.symbols();
    canvas.signs(true);
    canvas.legend.extend(ground_keys);
    canvas.numbers(scenery.decimals)?;
    if options.proof || report.status() == Status::Infeasible {
        canvas.priced_rules(solved)?;
    }
    canvas.frame(program.labels(), report, options.part);
    Ok(canvas.scene)
}

/// The cells that the rows speak of. A helper stands for the cells of the rows that define it.
struct Footprints<'a> {
    program: &'a Program,
    of_helpers: HashMap<Variable, Vec<Cell>>,
}

impl<'a> Footprints<'a> {
    fn new(program: &'a Program, watch: &Watch) -> Result<Self> {
        const MOST_CELLS: usize = 16;
        let (mut footprints, named) =
            (Footprints { program, of_helpers: HashMap::new() }, program.named_count());
        for row in (0..program.model.row_count()).map(Row::from_index) {
            let variables = program.model.terms(row).map(|term| term.0);
            watch.tick(variables.len())?;
            if variables.len() > MOST_CELLS {
                continue;
            }
            for helper in variables.clone().filter(|variable| variable.index() >= named) {
                let known = footprints.of_helpers.entry(helper).or_default();
                for variable in variables.clone().filter(|variable| variable.index() < named) {
                    known.extend(program.statement.key(variable).split().0);
                }
                known.truncate(MOST_CELLS);
            }
        }
        Ok(footprints)
    }

    /// In reading order. A member whose own key holds cells is drawn there.
    fn of(&self, row: Row) -> Vec<Cell> {
        let Footprints { program, of_helpers } = self;
        let mut cells = program.statement.member(row).map_or(Vec::new(), |member| member.key.split().0);
        if cells.is_empty() {
            for (variable, _) in program.model.terms(row) {
                match of_helpers.get(&variable) {
                    Some(own) => cells.extend(own),
                    None if variable.index() < program.named_count() => {
                        cells.extend(program.statement.key(variable).split().0)
                    }
                    None => {}
                }
            }
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

impl Canvas<'_> {
    /// A model gives its own meaning to a tile, so each shows its symbol.
    fn symbols(&mut self) {
        let board = self.board;
        for at in board.cells().filter(|_| self.is_lettered()).collect::<Vec<_>>() {
            let tile = board.tile(at);
            if tile.role == gridflow_reduce::grid_model::Role::Open && tile.symbol != "." {
                let symbol = crate::error::printable(&tile.symbol);
                self.tag(at, Corner::BottomLeft, symbol, self.scene.ground[board.index(at)], INK);
            }
        }
    }

    fn shared_cells(&mut self, program: &Program, always: &[Variable]) -> Result<()> {
        let shown = always.iter().flat_map(|&variable| program.statement.key(variable).split().0);
        self.watch.tick(always.len())?;
        for at in shown {
            self.tint(at, super::answer::ALWAYS);
            self.key(Swatch::Fills(vec![super::answer::ALWAYS]), "under what is in every optimum");
        }
        Ok(())
    }

    /// Outlines the cells of each member that has a price, or that is in the conflict.
    fn priced_rules(&mut self, solved: &Solved) -> Result<()> {
        let (program, witnesses) = (&*solved.program, solved.witnesses());
        let mut rules: Vec<Option<String>> = Vec::new();
        let mut prices: BTreeMap<Cell, Vec<Number>> = BTreeMap::new();
        let footprints = Footprints::new(program, self.watch)?;
        for &(row, price) in witnesses.iter().take(if self.is_detailed() { usize::MAX } else { 0 }) {
            let cells = footprints.of(row);
            self.watch.tick(cells.len() + 1)?;
            let Some(&first) = cells.first() else { continue };
            let rule = program.statement.member(row).map(|member| member.rule.into_owned());
            let number = rules.iter().position(|known| *known == rule).unwrap_or(rules.len());
            let colour = PROOF_COLOURS[number % PROOF_COLOURS.len()];
            if number == rules.len() {
                let subject = rule
                    .as_ref()
                    .map_or("the terms of the goal".into(), |rule| format!("the rule {}", excerpt(rule)));
                let meaning = match price {
                    Some(_) => format!("proof: prices on {subject}"),
                    None if solved.values().is_some() => {
                        format!("proof: part of what rules out a better value, from {subject}")
                    }
                    None => format!("proof: part of the conflict, from {subject}"),
                };
                self.key(Swatch::Outline(colour), meaning);
                rules.push(rule);
            }
            self.outline(cells, 0.05 + 0.04 * (number % 3) as f32, colour);
            prices.entry(first).or_default().extend(price);
        }
        for (at, prices) in prices.into_iter().filter(|entry| !entry.1.is_empty()) {
            if self.is_lettered() {
                let texts: Vec<String> = prices.iter().take(4).map(Number::to_string).collect();
                self.tag(at, Corner::BottomRight, texts.join("; "), WHITE, VERMILION);
                self.key(
                    Swatch::Sign("12", VERMILION),
                    "a price, in its first cell; at these, no answer does better",
                );
            }
        }
        if rules.is_empty() {
            let excuse = match (solved.was_searched(), self.is_detailed()) {
                (true, _) => "The proof is a search, which leaves nothing to draw.",
                (false, true) => "The proof has no marks to draw.",
                (false, false) => "The proof is not drawn at this size.",
            };
            self.key(Swatch::None, excuse);
        }
        Ok(())
    }
}
