//! A model's answer on its board. Each family has a colour, and its name in the legend.

use gridflow_reduce::grid_model::{Cell, Step};

use super::canvas::{Canvas, Corner, Middle, Swatch, centre};
use super::scene::{Colour, INK, STRANDS, Shape, WHITE, faded, mixed};
use crate::error::{Result, excerpt, printable};
use crate::render::figure::{Figure, Form, Part};

/// Yellow, the last colour, is too faint under white text.
const COLOURS: usize = STRANDS.len() - 1;

impl Canvas<'_> {
    /// Wide marks are drawn first, so that they hide no others.
    pub(super) fn figures(&mut self, figures: &[Figure]) -> Result<()> {
        let mut taken = vec![0u8; self.board.len()];
        for form in [Form::Pieces, Form::Links, Form::Spots] {
            for (number, figure) in figures.iter().enumerate().filter(|(_, figure)| figure.form == form) {
                self.watch.tick(figure.parts.len())?;
                let colour = STRANDS[number % COLOURS];
                let (swatch, is_captioned) = match form {
                    Form::Pieces => self.pieces(figure, (figures.len() > 1).then_some(colour)),
                    Form::Links => self.family_links(figure, colour),
                    Form::Spots => self.spots(figure, colour, &mut taken),
                };
                let has_rest = figure.parts.iter().any(|part| !part.rest.is_empty());
                let caption = match (is_captioned, has_rest, figure.has_amounts()) {
                    (true, true, _) => ", with the rest of its key",
                    (true, false, true) => ", with its value",
                    _ => "",
                };
                self.key(swatch, format!("{}{caption}", excerpt(figure.name)));
            }
        }
        Ok(())
    }

    /// The first mark on a cell fills its middle, and later ones take its corners. `taken` counts them.
    fn spots(&mut self, figure: &Figure, colour: Colour, taken: &mut [u8]) -> (Swatch, bool) {
        let has_amounts = figure.has_amounts();
        let size = |part: &Part| {
            part.amount.units().unsigned_abs() as f32 / 10f32.powi(part.amount.decimals() as i32)
        };
        let most = figure.parts.iter().map(size).fold(0.0, f32::max);
        for part in &figure.parts {
            let (at, caption) = (part.cells[0], printable(&excerpt(&part.caption(has_amounts))));
            let count = &mut taken[self.board.index(at)];
            let earlier = std::mem::replace(count, count.saturating_add(1));
            if !self.is_fine() {
                // With no room for a number, the shade tells the value.
                self.disc(at, 0.4, mixed(WHITE, colour, 0.25 + 0.75 * size(part) / most));
            } else if earlier == 0 {
                self.disc(at, 0.36, colour);
                self.occupy(at, if caption.is_empty() { Middle::Dark } else { Middle::Taken });
                if !caption.is_empty() {
                    self.fitted(centre(at), [0.6, 0.36], caption, WHITE);
                }
            } else if let Some([across, down]) =
                [[1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].get(usize::from(earlier) - 1)
            {
                let place = [centre(at)[0] + 0.3 * across, centre(at)[1] + 0.3 * down];
                self.scene.shapes.push(Shape::Disc { centre: place, radius: 0.2, colour: WHITE });
                self.scene.shapes.push(Shape::Disc { centre: place, radius: 0.17, colour });
                if !caption.is_empty() {
                    self.fitted(place, [0.28, 0.22], caption, WHITE);
                }
            } else {
                self.key(Swatch::None, "a cell shows no more than four of its marks");
            }
        }
        (Swatch::Disc(colour), self.is_fine())
    }

    fn family_links(&mut self, figure: &Figure, colour: Colour) -> (Swatch, bool) {
        let is_domino = |part: &Part| {
            part.cells[0].row.abs_diff(part.cells[1].row)
                + part.cells[0].column.abs_diff(part.cells[1].column)
                == 1
        };
        let (is_directed, has_amounts) = (figure.is_directed(), figure.has_amounts());
        let are_dominoes = !figure.overlaps && !is_directed && figure.parts.iter().all(is_domino);
        let width = if are_dominoes { 0.74 } else { 0.12 };
        for part in &figure.parts {
            self.strand(&part.cells, [0.0; 2], width, colour);
        }
        for part in &figure.parts {
            let [from, to] = [centre(part.cells[0]), centre(part.cells[1])];
            let along = |share: f32| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
            if is_directed && self.is_fine() {
                let step = Step { down: (to[1] - from[1]) as i32, right: (to[0] - from[0]) as i32 };
                self.arrowhead(along(0.85), step, 0.09, colour);
            }
            let caption = printable(&excerpt(&part.caption(has_amounts)));
            if self.is_lettered() && !caption.is_empty() {
                self.scene.shapes.push(Shape::Disc { centre: along(0.45), radius: 0.17, colour });
                self.fitted(along(0.45), [0.28, 0.24], caption, WHITE);
            }
        }
        (Swatch::Line(colour, width.min(0.5)), self.is_lettered())
    }

    /// Without a colour of the family's own, colours tell the pieces apart.
    fn pieces(&mut self, figure: &Figure, own: Option<Colour>) -> (Swatch, bool) {
        let opacity = if figure.overlaps { 110 } else { 215 };
        for (part, &next) in figure.parts.iter().zip(STRANDS.iter().cycle()) {
            let colour = faded(own.unwrap_or(next), opacity);
            let mut cells = part.cells.clone();
            cells.sort_unstable();
            for &at in &cells {
                self.piece_cell(at, &cells, colour);
            }
            let caption = printable(&excerpt(&part.caption(false)));
            if self.is_lettered() && !caption.is_empty() {
                self.tag(cells[0], Corner::BottomRight, caption, WHITE, INK);
            }
        }
        (Swatch::Fills(own.map_or(STRANDS[..3].into(), |colour| vec![colour])), self.is_lettered())
    }

    /// A square, joined to those of the same piece on its right and below it. `cells` is sorted.
    fn piece_cell(&mut self, at: Cell, cells: &[Cell], colour: Colour) {
        const GAP: f32 = 0.14;
        if !self.is_detailed() {
            return self.tint(at, colour);
        }
        let has = |down, right| {
            cells.binary_search(&Cell { row: at.row + down, column: at.column + right }).is_ok()
        };
        let [left, top] = [at.column as f32 + GAP / 2.0, at.row as f32 + GAP / 2.0];
        self.block([left, top], [if has(0, 1) { 1.0 } else { 1.0 - GAP }, 1.0 - GAP], colour);
        if has(1, 0) {
            let width = if has(0, 1) && has(1, 1) { 1.0 } else { 1.0 - GAP };
            self.block([left, top + 1.0 - GAP], [width, GAP], colour);
        }
    }
}
