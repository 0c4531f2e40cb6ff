//! Certificates. The legend explains only what was really drawn.

use std::collections::BTreeMap;

use gridflow_reduce::grid_model::{Cell, Numbers, Role, Step};
use gridflow_reduce::{Certificate, Gate, Goal, Links, Number, Segment};

use super::canvas::{Canvas, Corner, Middle, Swatch, Trace, Track, centre, side, towards};
use super::scene::{Colour, INK, ORANGE, PURPLE, Shape, VERMILION, WHITE, faded};
use crate::error::Result;
use crate::formats::labels::Axis;
use crate::render::loads::{line_count, line_of, whole_lines};
use crate::render::places::{SIDES, moves_at};
use crate::report::listed_potentials;

const PROOF: Colour = VERMILION;

/// A certificate, and what is needed to read it.
pub(super) struct Proof<'a> {
    certificate: &'a Certificate,
    /// The goal that it is for, if there are several.
    goal: Option<Goal>,
    decimals: u32,
}

impl<'a> Proof<'a> {
    /// Of several goals, the last is drawn, since the value is its own.
    pub(super) fn new(canvas: &Canvas, whole: &'a Certificate) -> Self {
        let problem = canvas.subject.problem();
        let decimals = problem.map_or(0, |problem| problem.value_decimals());
        if let Certificate::Goals(each) = whole
            && let Some(last) = each.last()
        {
            let goal = problem.and_then(|problem| problem.goals().last().copied());
            return Proof { certificate: last, goal, decimals };
        }
        Proof { certificate: whole, goal: None, decimals }
    }

    fn number(&self, units: i128) -> String {
        Number::new(units, self.decimals).to_string()
    }

    fn says(&self, meaning: &str) -> String {
        match self.goal {
            Some(goal) => format!("proof of the last goal, {goal}: {meaning}"),
            None => format!("proof: {meaning}"),
        }
    }

    /// What stands in the legend if none of it was drawn.
    pub(super) fn excuse(&self, has_room: bool) -> &'static str {
        match self.certificate == &Certificate::Search {
            true => "The proof is a search, which leaves nothing to draw.",
            false if has_room => "The proof has no marks to draw.",
            false => "The proof is not drawn at this size.",
        }
    }
}

impl Canvas<'_> {
    fn explained(
        &mut self,
        proof: &Proof,
        swatch: Swatch,
        meaning: &str,
        draw: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let before = self.strokes();
        draw(self)?;
        if self.strokes() > before {
            self.key(swatch, proof.says(meaning));
        }
        Ok(())
    }

    /// The parts that are wide, and lie under the answer.
    pub(super) fn proof_below(&mut self, proof: &Proof) -> Result<()> {
        // A wide band would hide the colours of regions.
        let width = if self.has_patches { 0.3 } else { 0.84 };
        let mut bands = |segments: &[Segment], colour: Colour, meaning: &str| {
            let colour = match self.is_detailed() {
                true => faded(colour, if self.has_patches { 150 } else { 110 }),
                false if colour == PROOF => ORANGE,
                false => colour,
            };
            self.explained(proof, Swatch::Line(colour, width), meaning, |canvas| {
                segments.iter().try_for_each(|segment| canvas.segment(segment, width, colour).map(drop))
            })
        };
        if let Certificate::Cover(segments) = proof.certificate {
            bands(segments, PROOF, "these segments take in every open cell, and have room for no more")?;
        } else if let Certificate::Shortage { need, allow } = proof.certificate {
            bands(allow, PURPLE, "these can give no more than their max")?;
            bands(need, PROOF, "these need more than they can be given")?;
        }
        Ok(())
    }

    pub(super) fn proof_above(&mut self, proof: &Proof) -> Result<()> {
        let (pin, thread) = (Swatch::Disc(PROOF), Swatch::Line(PROOF, 0.1));
        let mut show = |swatch, meaning: &str, draw: &dyn Fn(&mut Self)| {
            self.explained(proof, swatch, meaning, |canvas| {
                draw(canvas);
                canvas.watch.tick(canvas.board.len())
            })
        };
        match proof.certificate {
            Certificate::Chain(cells) => {
                show(thread, "the cells that rule out an optimum", &|canvas| match cells[..] {
                    [only] => canvas.pin(only),
                    _ => canvas.strand(cells, [0.0; 2], 0.14, PROOF),
                })
            }
            Certificate::Crossings(corners) => {
                let meaning = "two cuts between inner corners meet here, and only one can be made";
                show(pin, meaning, &|canvas| canvas.corners(corners))
            }
            Certificate::Blockers(cells) => {
                show(pin, "every possible pair holds one of these cells", &|canvas| canvas.pins(cells))
            }
            Certificate::Barrier(cells) => {
                show(pin, "without these cells, each part of odd size leaves one cell single", &|canvas| {
                    canvas.pins(cells)
                })
            }
            Certificate::Packing(amounts) => {
                let meaning =
                    "amounts that must be paid for, 1 if unmarked; no segment holds more than its cost";
                show(pin, meaning, &|canvas| canvas.priced_pins(proof, amounts))
            }
            Certificate::CellPrices(prices) => {
                show(pin, "the price of a cell's capacity or demand, 1 if unmarked", &|canvas| {
                    canvas.priced_pins(proof, prices)
                })
            }
            Certificate::Tolls { tolls, .. } => {
                let meaning = "tolls, 1 if unmarked; no walk is worth more than those it pays";
                show(pin, meaning, &|canvas| canvas.cell_tolls(proof, tolls))?;
                show(thread, "a toll for crossing this side", &|canvas| canvas.side_tolls(tolls))
            }
            Certificate::Potentials(levels) => {
                let meaning = "potentials (in›out), 0 if unmarked; at these no change of route gains";
                show(Swatch::Sign("12", PROOF), meaning, &|canvas| canvas.potentials(proof, levels))
            }
            Certificate::Bends(bends) => {
                show(Swatch::Line(INK, 0.07), "a bar cannot bend, so each of these has a cut", &|canvas| {
                    canvas.bends(bends)
                })
            }
            Certificate::Rivals { links, .. } => {
                show(thread, "rivals, of which only one can be chosen", &|canvas| {
                    canvas.links(links, PROOF, false)
                })
            }
            Certificate::Flow(links) => {
                let meaning = "a flow within the weights, which no answer can beat; thicker is more";
                show(thread, meaning, &|canvas| canvas.links(links, PROOF, true))
            }
            Certificate::Shares { passed, shared } => {
                show(thread, "weight that is passed on; thicker is more", &|canvas| {
                    canvas.links(passed, PROOF, true)
                })?;
                let meaning = "a reward that the two cells of a side share";
                show(Swatch::Line(PURPLE, 0.1), meaning, &|canvas| canvas.links(shared, PURPLE, false))
            }
            Certificate::Prices { bonus, prices } => self.prices(proof, *bonus, prices),
            Certificate::Cover(_)
            | Certificate::Shortage { .. }
            | Certificate::Search
            | Certificate::Goals(_) => Ok(()),
            _ => Ok(()),
        }
    }

    /// On a source or a sink it stands in a corner, clear of the letter.
    fn pin(&mut self, at: Cell) {
        if self.is_detailed()
            && self.board.contains(at)
            && matches!(self.board.role(at), Role::Source | Role::Sink)
        {
            let centre = towards(at, Step { down: -1, right: 1 }, 0.35);
            return self.scene.shapes.push(Shape::Disc { centre, radius: 0.13, colour: PROOF });
        }
        self.disc(at, 0.22, WHITE);
        self.disc(at, 0.16, PROOF);
        self.occupy(at, Middle::Taken);
    }

    fn pins(&mut self, cells: &[Cell]) {
        for &at in cells {
            self.pin(at);
        }
    }

    fn price(&mut self, at: Cell, text: String) {
        if self.is_lettered() && self.board.contains(at) {
            self.tag(at, Corner::BottomRight, text, WHITE, PROOF);
        }
    }

    fn priced_pins(&mut self, proof: &Proof, prices: &[(Cell, i128)]) {
        for &(at, units) in prices {
            self.pin(at);
            let text = proof.number(units);
            if text != "1" {
                self.price(at, text);
            }
        }
    }

    fn corners(&mut self, corners: &[Cell]) {
        for &at in corners {
            if self.is_detailed() {
                let centre = [at.column as f32, at.row as f32];
                self.scene.shapes.push(Shape::Disc { centre, radius: 0.2, colour: WHITE });
                self.scene.shapes.push(Shape::Disc { centre, radius: 0.15, colour: PROOF });
            } else {
                self.tint(at, PROOF);
            }
        }
    }

    fn bends(&mut self, bends: &[[Cell; 3]]) {
        if self.is_detailed() {
            for &[elbow, beside, upright] in bends {
                self.strand(&[beside, elbow, upright], [0.0; 2], 0.07, INK);
            }
        }
    }

    fn cell_tolls(&mut self, proof: &Proof, tolls: &[(Gate, i128)]) {
        let mut on_cells: BTreeMap<Cell, i128> = BTreeMap::new();
        for &(gate, toll) in tolls {
            if let Gate::Start(at) | Gate::Cell(at) | Gate::End(at) = gate {
                let sum = on_cells.entry(at).or_default();
                *sum = sum.saturating_add(toll);
            }
        }
        self.priced_pins(proof, &on_cells.into_iter().collect::<Vec<_>>());
    }

    fn side_tolls(&mut self, tolls: &[(Gate, i128)]) {
        for &(gate, _) in tolls {
            if let Gate::Side(from, to) = gate
                && let Some(step) = SIDES.into_iter().find(|&step| self.board.step(from, step) == Some(to))
            {
                self.rail(from, step, 0.06, PROOF);
            }
        }
    }

    fn potentials(&mut self, proof: &Proof, levels: &Numbers) {
        for (at, [arriving, _, leaving]) in listed_potentials(self.board, levels) {
            if arriving != leaving {
                self.price(at, format!("{}›{}", proof.number(arriving), proof.number(leaving)));
            } else if arriving != 0 {
                self.price(at, proof.number(arriving));
            }
        }
    }

    fn links(&mut self, links: &Links, colour: Colour, is_directed: bool) {
        if !self.is_detailed() {
            return;
        }
        let most = links.iter().map(|link| link.amount.unsigned_abs()).max().unwrap_or(1).max(1) as f32;
        for link in links.iter() {
            let width = 0.04 + 0.07 * link.amount.unsigned_abs() as f32 / most;
            let moves = self.subject.problem().map_or(&[][..], |problem| moves_at(problem, link.from));
            let step =
                moves.iter().chain(&SIDES).copied().find(|&step| self.board.step(link.from, step) == link.to);
            match (link.to, step) {
                (Some(to), _) => self.strand(&[link.from, to], [0.0; 2], width, colour),
                (None, Some(step)) => {
                    self.line(vec![centre(link.from), towards(link.from, step, 0.62)], width, colour);
                    self.occupy(link.from, Middle::Taken);
                }
                (None, None) => self.pin(link.from),
            }
            if let Some(step) = step.filter(|_| is_directed && self.is_fine()) {
                self.arrowhead(towards(link.from, step, 0.62), step, 0.045, colour);
            }
        }
    }

    /// The price of a whole row or column stands in the margin. Any other segment is outlined, with its price inside.
    fn prices(&mut self, proof: &Proof, bonus: i128, prices: &[(Segment, i128)]) -> Result<()> {
        let Some(problem) = self.subject.problem().filter(|_| self.is_fine()) else { return Ok(()) };
        let mut elsewhere = prices.to_vec();
        let mut meaning = "prices on the quotas; at these, no other choice of cells does better".to_owned();
        if bonus != 0 {
            meaning += &format!(" (with a bonus of {} for each cell)", proof.number(bonus));
        }
        for axis in [Axis::Rows, Axis::Columns] {
            let families = 0..problem.rules().lines.len() as u32;
            let whole: Vec<_> = families.map(|family| whole_lines(problem, family, axis)).collect();
            let mut sums = vec![0i128; line_count(self.board, axis)];
            elsewhere.retain(|&(segment, price)| {
                let line = line_of(axis, segment.start);
                let is_whole = whole[segment.family as usize][line]
                    .is_some_and(|first| (self.subject.trace)(&segment).cells.contains(&first));
                if is_whole {
                    sums[line] = sums[line].saturating_add(price);
                }
                !is_whole
            });
            if sums.iter().any(|&sum| sum != 0) {
                let texts = sums.into_iter().map(|sum| proof.number(sum)).collect();
                self.tracks.push(Track { axis, heading: "price", texts, colour: PROOF });
                self.key(Swatch::Sign("12", PROOF), proof.says(&meaning));
            }
        }

        let mut on_cells: BTreeMap<Cell, Vec<String>> = BTreeMap::new();
        for (segment, price) in elsewhere.into_iter().filter(|&(_, price)| price != 0) {
            let Trace { cells, .. } = (self.subject.trace)(&segment);
            self.watch.tick(cells.len())?;
            let step = problem.rules().lines[segment.family as usize].family.step();
            if step.is_some_and(|step| !SIDES.contains(&step)) {
                self.strand(&cells, [0.0; 2], 0.05, PROOF);
            } else {
                self.outline(cells, 0.05 + 0.04 * (segment.family % 3) as f32, PROOF);
            }
            on_cells.entry(segment.start).or_default().push(proof.number(price));
            self.key(Swatch::Sign("12", PROOF), proof.says(&meaning));
            self.key(Swatch::Outline(PROOF), "a segment with a price, which stands in its first cell");
        }
        for (at, texts) in on_cells {
            self.price(at, texts.join("; "));
        }
        Ok(())
    }

    pub(super) fn outline(&mut self, mut cells: Vec<Cell>, inset: f32, colour: Colour) {
        cells.sort_unstable();
        let board = self.board;
        let is_inside = |at: Cell, step: Step| {
            board.step(at, step).is_some_and(|next| cells.binary_search(&next).is_ok())
        };
        for (&at, step) in cells.iter().flat_map(|at| SIDES.map(|step| (at, step))) {
            if is_inside(at, step) {
                continue;
            }
            // The line runs on to the cell's edge wherever the segment does.
            let along = Step { down: step.right.abs(), right: step.down.abs() };
            let mut ends = side(at, step, inset);
            for (end, way) in ends.iter_mut().zip([along.reversed(), along]) {
                if is_inside(at, way) {
                    *end = [end[0] + inset * way.right as f32, end[1] + inset * way.down as f32];
                }
            }
            self.line(ends, 1.5 * self.hair(), colour);
        }
    }
}
