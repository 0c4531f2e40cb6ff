//! An answer drawn on its board in characters.

use std::fmt::Write;

use annotate_snippets::renderer::{AnsiColor, Style};
use gridflow_reduce::grid_model::{Board, Cell, Family, Role, Step};
use gridflow_reduce::{Answer, Problem, Rectangle, Segment};
use unicode_width::UnicodeWidthStr;

use super::Mark;
use crate::error::printable;
use crate::formats::drawing::cells;
use crate::formats::drawn::plain_symbol;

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

    pub(super) fn of_answer(problem: &'a Problem, answer: Option<&Answer>) -> Self {
        let (mut sketch, rules) = (Sketch::blank(problem.board()), problem.rules());
        let Some(answer) = answer else { return sketch };
        match answer {
            Answer::Cells(cells) => sketch.cells(cells, Mark::of(rules.kind)),
            Answer::Segments(segments) => {
                for segment in segments {
                    sketch.segment(segment, &rules.lines[segment.family as usize].family);
                }
            }
            Answer::Pairs(pairs) => {
                for &pair in pairs {
                    sketch.pair(pair, &rules.moves);
                }
            }
            Answer::Paths(walks) => {
                for (number, walk) in walks.iter().enumerate() {
                    sketch.walk(walk, number, &rules.moves);
                }
            }
            Answer::Rectangles(pieces) => {
                for piece in pieces {
                    sketch.rectangle(piece);
                }
            }
            _ => {}
        }
        sketch
    }

    fn cells(&mut self, cells: &[Cell], mark: Mark) {
        let wanted = match mark {
            Mark::Piece => "R*@",
            Mark::Wall => "W*@",
            Mark::Area => "@*+",
        };
        let piece = self.unused(wanted.chars()).first().copied().unwrap_or('●');
        for &cell in cells {
            self.mark(cell, piece, 0);
        }
    }

    fn segment(&mut self, segment: &Segment, family: &Family) {
        let stroke = match family.step() {
            Some(Step::ROW) => '-',
            Some(Step::COLUMN) => '|',
            Some(Step::DIAGONAL) => '\\',
            Some(Step::ANTIDIAGONAL) => '/',
            _ => '*',
        };
        let board = self.board;
        for at in family.cells(board, segment.start).filter(|&at| board.role(at) == Role::Open) {
            let crossed = self.marks[board.index(at)].is_some();
            self.mark(at, if crossed { '+' } else { stroke }, segment.family as usize);
        }
    }

    fn pair(&mut self, [a, b]: [Cell; 2], moves: &[Step]) {
        let (first, second, colour) = match [b.row.wrapping_sub(a.row), b.column.wrapping_sub(a.column)] {
            [0, 1] => ('<', '>', 0),
            [1, 0] => ('^', 'v', 1),
            _ => return self.letter(&[a, b], moves),
        };
        self.mark(a, first, colour);
        self.mark(b, second, colour);
    }

    fn rectangle(&mut self, &Rectangle { corner, height, width }: &Rectangle) {
        let inside: Vec<Cell> = (corner.row..corner.row + height)
            .flat_map(|row| (corner.column..corner.column + width).map(move |column| Cell { row, column }))
            .collect();
        self.letter(&inside, &[Step::ROW, Step::COLUMN, Step::ROW.reversed(), Step::COLUMN.reversed()]);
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
    fn walk(&mut self, walk: &[Cell], colour: usize, moves: &[Step]) {
        for (place, &at) in walk.iter().enumerate() {
            let next = walk.get(place + 1).copied();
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

    pub(super) fn render(&self, colour: bool) -> String {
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
            let style = if colour { style } else { Style::new() };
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
