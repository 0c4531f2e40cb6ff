//! The board before any answer: its tiles, regions and groups, and its weights as shading.

use std::collections::{BTreeSet, HashMap};

use gridflow_reduce::grid_model::{Cell, Role, Segments, Step, Tile};
use gridflow_reduce::{Lines, Number, Problem, Sides};

use super::canvas::{Canvas, Corner, Middle, Swatch, centre, side, towards};
use super::legend;
use super::scene::{Anchor, Colour, GAP, GREEN, INK, STRANDS, WALL, WHITE, mixed};
use crate::error::{Result, excerpt};
use crate::formats::labels::Axis;
use crate::render::Mark;
use crate::render::loads::group_sizes;
use crate::render::places::is_usable;

const GRID: Colour = [184, 190, 198, 255];
const HEAVY: Colour = [190, 166, 104, 255];
const NEGATIVE: Colour = [170, 150, 208, 255];
const COSTLY: Colour = [150, 124, 60, 255];

const PASTELS: [Colour; 10] = [
    [190, 222, 246, 255],
    [253, 222, 168, 255],
    [184, 232, 208, 255],
    [244, 200, 224, 255],
    [250, 246, 176, 255],
    [212, 204, 244, 255],
    [248, 196, 180, 255],
    [208, 226, 160, 255],
    [176, 234, 238, 255],
    [226, 210, 190, 255],
];

/// The steps to the neighbours that come later in reading order.
const ONWARD: [Step; 2] = [Step::ROW, Step::COLUMN];

/// The least and the greatest weight of the cells that may be chosen, if they differ.
fn weight_range(canvas: &Canvas) -> Result<Option<(i128, i128)>> {
    let board = canvas.board;
    let is_uniform =
        !board.has_weights() && board.tiles().iter().all(|tile| tile.weight == board.tiles()[0].weight);
    if is_uniform {
        return Ok(None);
    }
    let (mut least, mut most) = (i128::MAX, i128::MIN);
    for at in board.cells().filter(|&at| is_usable(board, at)) {
        canvas.watch.tick(1)?;
        least = least.min(board.weight(at));
        most = most.max(board.weight(at));
    }
    Ok((least < most).then_some((least, most)))
}

/// Whether some lines, but not all, are grouped together or left out.
fn is_grouping(groups: &[Option<u32>]) -> bool {
    let largest = group_sizes(groups).into_iter().max().unwrap_or(0);
    (largest > 1 && largest < groups.len()) || groups.contains(&None)
}

/// Whether its segments are patches, which colours show better than bands in the margins do.
fn has_patches(lines: &Lines) -> bool {
    lines.family.region_numbers().is_some()
        || lines.family.group_numbers().is_some_and(|axes| axes.into_iter().all(is_grouping))
}

impl Canvas<'_> {
    pub(super) fn ground(&mut self) -> Result<()> {
        let board = self.board;
        let colour = |tile: &Tile| {
            if tile.role == Role::Wall && (tile.blocks.is_none() || !self.is_detailed()) {
                WALL
            } else if matches!(tile.role, Role::Wall | Role::Gap) {
                GAP
            } else {
                WHITE
            }
        };
        let colours: Vec<Colour> = board.tiles().iter().map(colour).collect();
        self.scene.ground.try_reserve_exact(board.len())?;
        for row in board.codes().chunks(board.columns() as usize) {
            self.watch.tick(row.len())?;
            self.scene.ground.extend(row.iter().map(|&code| colours[usize::from(code)]));
        }
        for (tile, _) in board.census().filter(|&(_, count)| count > 0) {
            if tile.role == Role::Gap {
                self.key(Swatch::Fills(vec![GAP]), "not available");
            } else if tile.role == Role::Wall && (tile.blocks.is_none() || !self.is_detailed()) {
                self.key(Swatch::Fills(vec![WALL]), "wall");
            }
        }
        self.grid();
        let Some(problem) = self.subject.problem() else { return Ok(()) };
        let families = if problem.rules().kind.uses("lines") { &problem.rules().lines[..] } else { &[] };
        for (family, lines) in families.iter().enumerate().filter(|(_, lines)| has_patches(lines)) {
            let words = legend::patches(problem, family, has_patches);
            let segments = Segments::new(board, &lines.family)?;
            if self.has_patches {
                self.key(Swatch::Line(WALL, 0.07), format!("the borders of {words}"));
            } else {
                self.colour_patches(&segments)?;
                self.has_patches = true;
                self.key(Swatch::Fills(PASTELS[..3].into()), words);
            }
            self.borders(&segments);
        }
        self.groups(problem, families);
        if problem.rules().uses_weights() {
            self.shade(problem.rules().decimals)?;
        }
        if self.is_detailed() {
            self.partial_walls();
            self.sides(problem);
        }
        Ok(())
    }

    fn grid(&mut self) {
        if !self.is_fine() {
            return;
        }
        let (width, height, hair) = (self.board.columns() as f32, self.board.rows() as f32, self.hair());
        for row in 1..self.board.rows() {
            self.line(vec![[0.0, row as f32], [width, row as f32]], hair, GRID);
        }
        for column in 1..self.board.columns() {
            self.line(vec![[column as f32, 0.0], [column as f32, height]], hair, GRID);
        }
        self.line(
            vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height], [0.0, 0.0]],
            2.0 * hair,
            WALL,
        );
    }

    /// Each patch takes the next colour that no earlier neighbour has.
    fn colour_patches(&mut self, segments: &Segments) -> Result<()> {
        let board = self.board;
        let mut touching = BTreeSet::new();
        for (at, step) in board.cells().flat_map(|at| ONWARD.map(|step| (at, step))) {
            self.watch.tick(1)?;
            let beyond = board.step(at, step).and_then(|next| segments.of(board.index(next)));
            if let Some((own, other)) =
                segments.of(board.index(at)).zip(beyond).filter(|(own, other)| own != other)
            {
                touching.insert((own.max(other), own.min(other)));
            }
        }
        let mut colours: Vec<usize> = Vec::new();
        for patch in 0..segments.starts().len() {
            let taken: Vec<usize> =
                touching.range((patch, 0)..(patch, patch)).map(|&(_, other)| colours[other]).collect();
            let mut candidates = (patch..patch + PASTELS.len()).map(|number| number % PASTELS.len());
            colours.push(candidates.find(|colour| !taken.contains(colour)).unwrap_or(0));
        }
        for (index, ground) in self.scene.ground.iter_mut().enumerate() {
            if let Some(patch) = segments.of(index).filter(|_| *ground == WHITE) {
                *ground = PASTELS[colours[patch]];
            }
        }
        Ok(())
    }

    fn borders(&mut self, segments: &Segments) {
        if !self.is_fine() {
            return;
        }
        let board = self.board;
        for (at, step) in board.cells().flat_map(|at| ONWARD.map(|step| (at, step))) {
            if board
                .step(at, step)
                .is_some_and(|next| segments.of(board.index(next)) != segments.of(board.index(at)))
            {
                self.rail(at, step, 2.5 * self.hair(), WALL);
            }
        }
    }

    /// Groups of rows are bands on the left of the board, and groups of columns bands above it.
    fn groups(&mut self, problem: &Problem, families: &[Lines]) {
        const MOST_BANDS: usize = 4;
        let thickness = 6.0 * self.hair();
        let mut drawn: Vec<(usize, &[Option<u32>])> = Vec::new();
        let mut first_colour = 0;
        for (family, lines) in families.iter().enumerate().filter(|(_, lines)| !has_patches(lines)) {
            for (axis, groups) in lines.family.group_numbers().into_iter().flatten().enumerate() {
                let earlier = drawn.iter().filter(|band| band.0 == axis).count();
                if !is_grouping(groups) || earlier == MOST_BANDS || drawn.contains(&(axis, groups)) {
                    continue;
                }
                drawn.push((axis, groups));
                self.bands[axis] += 1.5 * thickness;
                let colour = |group: usize| STRANDS[(first_colour + group) % STRANDS.len()];
                let mut start = 0.0;
                for run in groups.chunk_by(PartialEq::eq) {
                    if let Some(group) = run[0] {
                        let mut corner = [-self.bands[axis], start + 0.04];
                        let mut size = [thickness, run.len() as f32 - 0.08];
                        if axis == 1 {
                            corner.reverse();
                            size.reverse();
                        }
                        self.block(corner, size, colour(group as usize));
                    }
                    start += run.len() as f32;
                }
                let count = groups.iter().flatten().max().map_or(0, |&last| last as usize + 1);
                let (noun, names) = (["rows", "columns"][axis], &lines.group_names[axis]);
                if names.len() == count && count <= 4 && names.iter().all(|name| !name.is_empty()) {
                    for (group, name) in names.iter().enumerate() {
                        self.key(
                            Swatch::Line(colour(group), 0.25),
                            format!("the {noun} of {}", excerpt(name)),
                        );
                    }
                } else {
                    let words = legend::groups(problem, family, [Axis::Rows, Axis::Columns][axis]);
                    self.key(
                        Swatch::Fills((0..count.min(3)).map(colour).collect()),
                        format!("in the margin: {words}"),
                    );
                }
                first_colour += count;
            }
        }
    }

    pub(super) fn shade(&mut self, decimals: u32) -> Result<()> {
        let Some((least, most)) = weight_range(self)? else { return Ok(()) };
        // With both signs, white is 0. Otherwise it is the weight nearest to 0.
        let white = 0.clamp(least, most);
        let shaded = |ground: Colour, weight: i128| {
            let colour = if weight < white { NEGATIVE } else { HEAVY };
            let share =
                weight.abs_diff(white) as f32 / least.abs_diff(white).max(most.abs_diff(white)) as f32;
            // A few steps keep the SVG small, and a region's own colour must still show.
            let share = (share * 16.0).ceil() / 16.0;
            mixed(ground, colour, if ground == WHITE { share } else { share / 2.0 })
        };
        let board = self.board;
        for at in board.cells().filter(|&at| is_usable(board, at)) {
            self.watch.tick(1)?;
            let ground = &mut self.scene.ground[board.index(at)];
            *ground = shaded(*ground, board.weight(at));
        }
        let middle = if white == least || white == most { least + (most - least) / 2 } else { white };
        let [from, to] = [least, most].map(|weight| Number::new(weight, decimals));
        let samples = [least, middle, most].map(|weight| shaded(WHITE, weight));
        self.key(Swatch::Fills(samples.into()), format!("weights from {from} to {to}"));
        Ok(())
    }

    /// A wall that stops only some lines is a bar across each of them.
    fn partial_walls(&mut self) {
        let board = self.board;
        for at in board.cells().filter(|&at| board.role(at) == Role::Wall) {
            for &step in board.tile(at).blocks.iter().flatten() {
                let across = Step { down: step.right, right: step.down.saturating_neg() };
                self.line(vec![towards(at, across, -0.36), towards(at, across, 0.36)], 0.2, WALL);
                self.key(Swatch::Line(WALL, 0.2), "a wall that stops only the lines that cross its bar");
            }
        }
    }

    /// Sides that differ from each other: their costs, or how many walks may cross.
    fn sides(&mut self, problem: &Problem) {
        let (board, rules) = (self.board, problem.rules());
        let Some(sides @ Sides::Each { right, down }) = &rules.sides else { return };
        let numbers = || right.iter().chain(down).copied();
        let (least, most) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
        let limits_walks = self.subject.mark == Mark::Wall && rules.kind.uses("goal");
        for (at, step) in board.cells().flat_map(|at| ONWARD.map(|step| (at, step))) {
            if board.step(at, step).is_none() {
                continue;
            }
            let number = sides.at(board, at, step);
            if limits_walks && number == 0 {
                self.rail(at, step, 0.14, WALL);
                self.key(Swatch::Line(WALL, 0.14), "a side that no walk crosses");
            } else if !limits_walks && number > least {
                let share = (number as f32 - least as f32) / (most as f32 - least as f32);
                self.line(side(at, step, 0.0), 0.03 + 0.09 * share, COSTLY);
                let [from, to] = [least, most].map(|cost| Number::new(cost, rules.decimals));
                self.key(
                    Swatch::Line(COSTLY, 0.1),
                    format!("sides cost from {from} to {to}, the thickest most"),
                );
            }
        }
    }

    /// Sources, sinks, fixed cells, and tiles with steps of their own. They lie above the answer.
    pub(super) fn signs(&mut self, fixed_are_drawn: bool) {
        let board = self.board;
        let mut roles = vec![(Role::Source, "S", GREEN, "source"), (Role::Sink, "T", INK, "sink")];
        if !fixed_are_drawn {
            roles.push((Role::Fixed, "", INK, "fixed"));
        }
        for (role, letter, colour, meaning) in roles.into_iter().filter(|sign| board.count(sign.0) > 0) {
            for at in board.cells().filter(|&at| board.role(at) == role).take(board.count(role)) {
                self.disc(at, 0.36, colour);
                self.occupy(at, Middle::Dark);
                if self.is_detailed() && !letter.is_empty() {
                    self.text(centre(at), 0.45, Anchor::Middle, letter.into(), WHITE);
                }
            }
            self.key(Swatch::Disc(colour), meaning);
        }
        let Some(kind) =
            self.subject.problem().map(|problem| problem.rules().kind).filter(|_| self.is_fine())
        else {
            return;
        };
        for at in board.cells() {
            let tile = board.tile(at);
            let own = [
                (&tile.moves, "tiles.moves", "the only ways out of a cell"),
                (&tile.requires, "requires", "towards the cells that this one requires"),
            ];
            for (steps, key, meaning) in own.into_iter().filter(|own| own.0.is_some()) {
                for &step in steps.iter().flatten().filter(|_| kind.uses(key)) {
                    self.arrowhead(towards(at, step, 0.42), step, 0.11, WHITE);
                    self.arrowhead(towards(at, step, 0.42), step, 0.055, INK);
                    self.key(Swatch::Sign(">", INK), meaning);
                }
            }
        }
    }

    /// A weight that most cells share is told once, in the legend. One whose cell is crossed moves to a corner.
    pub(super) fn numbers(&mut self, decimals: u32) -> Result<()> {
        if !self.is_lettered() || weight_range(self)?.is_none() {
            return Ok(());
        }
        let board = self.board;
        let usable: Vec<Cell> = board.cells().filter(|&at| is_usable(board, at)).collect();
        let mut counts: HashMap<i128, usize> = HashMap::new();
        for &at in &usable {
            *counts.entry(board.weight(at)).or_default() += 1;
        }
        let usual = counts
            .into_iter()
            .find(|&(_, count)| count > 4 && 2 * count > usable.len())
            .map(|(weight, _)| weight);
        let number = |weight| Number::new(weight, decimals).to_string();
        let shown: Vec<Cell> = usable.into_iter().filter(|&at| Some(board.weight(at)) != usual).collect();
        for at in shown {
            let (text, [x, y]) = (number(board.weight(at)), centre(at));
            match self.middles[board.index(at)] {
                Middle::Free => self.fitted([x, y], [0.7, 0.34], text, INK),
                Middle::Dark => self.fitted([x, y], [0.62, 0.34], text, WHITE),
                Middle::Taken => self.tag(at, Corner::TopLeft, text, self.scene.ground[board.index(at)], INK),
            }
        }
        if let Some(weight) = usual {
            self.key(Swatch::None, format!("a cell without a number weighs {}", number(weight)));
        }
        Ok(())
    }
}
