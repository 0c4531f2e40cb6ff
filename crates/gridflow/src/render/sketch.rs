//! An answer drawn on its board in characters.

use std::fmt::Write;

use annotate_snippets::renderer::{AnsiColor, Style};
use gridflow_reduce::grid_model::{Board, Cell, Role, Step};
use gridflow_reduce::{Kind, Problem};
use unicode_width::UnicodeWidthStr;

use crate::error::printable;
use crate::formats::drawing::cells;
use crate::formats::drawn::plain_symbol;
use crate::report::board::cell;
use crate::report::{End, Place, Report};

const COLOURS: [AnsiColor; 6] = [
    AnsiColor::Yellow,
    AnsiColor::Cyan,
    AnsiColor::Magenta,
    AnsiColor::Green,
    AnsiColor::BrightBlue,
    AnsiColor::Red,
];

pub(super) struct Sketch<'a> {
    board: &'a Board,
    /// A character and the number of its colour.
    marks: Vec<Option<(char, usize)>>,
}

impl<'a> Sketch<'a> {
    pub(super) fn blank(board: &'a Board) -> Self {
        Sketch { board, marks: vec![None; board.len()] }
    }

    /// The characters that no tile on the board uses.
    fn unused(&self, characters: impl Iterator<Item = char>) -> Vec<char> {
        let is_taken = |character: char| {
            self.board
                .tiles()
                .iter()
                .any(|tile| tile.role != Role::Fixed && tile.symbol.starts_with(character))
        };
        characters.filter(|&character| !is_taken(character)).collect()
    }

    pub(super) fn mark(&mut self, at: Cell, character: char, colour: usize) {
        self.marks[self.board.index(at)] = Some((character, colour));
    }

    pub(super) fn of_answer(problem: &'a Problem, report: &Report) -> Self {
        let (mut sketch, rules) = (Sketch::blank(problem.board()), problem.rules());
        let wanted = match rules.kind {
            Kind::Place => "R*@",
            Kind::Cut => "W*@",
            _ => "@*+",
        };
        let piece = sketch.unused(wanted.chars()).first().copied().unwrap_or('●');
        report.cells.iter().flatten().for_each(|&at| sketch.mark(cell(at), piece, 0));

        for segment in report.segments.iter().flatten() {
            let family = &rules.lines[segment.family as usize].family;
            let stroke = match family.step() {
                Some(Step::ROW) => '-',
                Some(Step::COLUMN) => '|',
                Some(Step::DIAGONAL) => '\\',
                Some(Step::ANTIDIAGONAL) => '/',
                _ => '*',
            };
            for at in family
                .cells(sketch.board, cell(segment.start))
                .filter(|&at| problem.board().role(at) == Role::Open)
            {
                let crossed = sketch.marks[sketch.board.index(at)].is_some();
                sketch.mark(at, if crossed { '+' } else { stroke }, segment.family as usize);
            }
        }

        for ends in report.pairs.iter().flatten() {
            let &[End::Cell(a), End::Cell(b)] = ends else { continue };
            match [b[0].wrapping_sub(a[0]), b[1].wrapping_sub(a[1])] {
                [0, 1] => {
                    [(a, '<'), (b, '>')].into_iter().for_each(|(at, half)| sketch.mark(cell(at), half, 0))
                }
                [1, 0] => {
                    [(a, '^'), (b, 'v')].into_iter().for_each(|(at, half)| sketch.mark(cell(at), half, 1))
                }
                _ => sketch.letter(&[cell(a), cell(b)], &rules.moves),
            }
        }
        let sides = [Step::ROW, Step::COLUMN, Step::ROW.reversed(), Step::COLUMN.reversed()];
        for &[top, left, height, width] in report.rectangles.iter().flatten() {
            let inside: Vec<Cell> = (top..top + height)
                .flat_map(|row| (left..left + width).map(move |column| Cell { row, column }))
                .collect();
            sketch.letter(&inside, &sides);
        }
        report
            .paths
            .iter()
            .flatten()
            .enumerate()
            .for_each(|(number, walk)| sketch.walk(walk, number, &rules.moves));
        sketch
    }

    /// Fills a piece with the first letter that nothing a step away has.
    fn letter(&mut self, piece: &[Cell], steps: &[Step]) {
        let around = piece.iter().flat_map(|&at| steps.iter().map(move |&step| (at, step)));
        let near: Vec<char> = around
            .filter_map(|(at, step)| self.marks[self.board.index(self.board.step(at, step)?)])
            .map(|mark| mark.0)
            .collect();
        let letters = self.unused(('a'..='u').chain('A'..='Q').chain('0'..='9'));
        let number = letters.iter().position(|letter| !near.contains(letter)).unwrap_or(0);
        piece.iter().for_each(|&at| self.mark(at, letters.get(number).copied().unwrap_or('?'), number));
    }

    /// Each cell between the ends shows the way on.
    fn walk(&mut self, walk: &[Place], colour: usize, moves: &[Step]) {
        for (place, &at) in walk.iter().enumerate() {
            let (at, next) = (cell(at), walk.get(place + 1).copied().map(cell));
            let way = moves
                .iter()
                .find(|&&step| self.board.step(at, step) == next)
                .map(|step| (step.down, step.right));
            let arrow = match (self.board.role(at), way) {
                (Role::Source, _) => 'S',
                (Role::Sink, _) => 'T',
                (_, Some((0, right))) => {
                    if right > 0 {
                        '>'
                    } else {
                        '<'
                    }
                }
                (_, Some((down, 0))) => {
                    if down > 0 {
                        'v'
                    } else {
                        '^'
                    }
                }
                (_, Some((down, right))) => {
                    if (down > 0) == (right > 0) {
                        '\\'
                    } else {
                        '/'
                    }
                }
                _ => '*',
            };
            let shared = self.marks[self.board.index(at)].is_some_and(|mark| mark.0 != arrow);
            self.mark(at, if shared { '+' } else { arrow }, colour);
        }
    }

    /// With colour codes, which the output stream strips where they do not belong.
    pub(super) fn render(&self) -> String {
        let shown = |tile: &gridflow_reduce::grid_model::Tile| {
            let is_one_cell = cells(&tile.symbol).count() == 1 && printable(&tile.symbol) == tile.symbol;
            if is_one_cell { tile.symbol.clone() } else { plain_symbol(tile.role).to_owned() }
        };
        let symbols: Vec<String> = self.board.tiles().iter().map(shown).collect();
        let width = symbols.iter().map(|symbol| symbol.width()).max().unwrap_or(1);
        let mut text = String::new();
        for (at, (&code, mark)) in self.board.cells().zip(self.board.codes().iter().zip(&self.marks)) {
            let (symbol, style) = match *mark {
                Some((character, colour)) => {
                    (character.to_string(), COLOURS[colour % COLOURS.len()].on_default().bold())
                }
                None if self.board.role(at) == Role::Wall => {
                    (symbols[usize::from(code)].clone(), Style::new())
                }
                None => (symbols[usize::from(code)].clone(), Style::new().dimmed()),
            };
            let after = if at.column + 1 == self.board.columns() {
                "\n".into()
            } else {
                " ".repeat(1 + width.saturating_sub(symbol.width()))
            };
            _ = write!(text, "{style}{symbol}{style:#}{after}");
        }
        text
    }
}
