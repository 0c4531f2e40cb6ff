//! An answer drawn on its board in characters.

use std::collections::HashSet;
use std::fmt::Write;

use annotate_snippets::renderer::{AnsiColor, Style};
use gridflow_reduce::grid_model::{Board, Cell, Role, Step, Tile};
use gridflow_reduce::{Answer, Problem, Rectangle};
use unicode_width::UnicodeWidthStr;

use crate::error::printable;
use crate::formats::drawing::cells;
use crate::formats::drawn::plain_symbol;
use crate::render::Mark;
use crate::render::places::{self, Tracer, moves_at};

/// A board with more rows or columns than this is summed up and not drawn.
const LARGEST_DRAWN: u32 = 100;

const COLOURS: [AnsiColor; 6] = [
    AnsiColor::Yellow,
    AnsiColor::Cyan,
    AnsiColor::Magenta,
    AnsiColor::Green,
    AnsiColor::BrightBlue,
    AnsiColor::Red,
];

pub(super) fn is_drawn(problem: &Problem) -> bool {
    fits(problem.board())
}

pub(super) fn fits(board: &Board) -> bool {
    board.rows().max(board.columns()) <= LARGEST_DRAWN
}

pub(super) struct Sketch<'a> {
    board: &'a Board,
    /// A character or an amount, and the number of its colour.
    marks: Vec<Option<(String, usize)>>,
    /// Fences by the row and column of the cell that they are on the left of, which may lie just off the board.
    upright: HashSet<(u32, u32)>,
    /// Likewise, by the cell that they are above.
    level: HashSet<(u32, u32)>,
}

impl<'a> Sketch<'a> {
    pub(super) fn blank(board: &'a Board) -> Self {
        Sketch { board, marks: vec![None; board.len()], upright: HashSet::new(), level: HashSet::new() }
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
        self.marks[self.board.index(at)] = Some((character.to_string(), colour));
    }

    pub(super) fn write(&mut self, at: Cell, text: String) {
        self.marks[self.board.index(at)] = Some((text, 0));
    }

    pub(super) fn of_answer(problem: &'a Problem, answer: Option<&Answer>) -> Self {
        let (mut sketch, rules) = (Sketch::blank(problem.board()), problem.rules());
        let Some(answer) = answer else { return sketch };
        match answer {
            Answer::Cells(cells) => sketch.cells(cells, Mark::of(rules.kind)),
            Answer::Segments(segments) => {
                let tracer = Tracer::new(problem);
                for &segment in segments {
                    let step = rules.lines[segment.family as usize].family.step();
                    sketch.segment(&tracer.cells(segment), step, segment.family as usize);
                }
            }
            Answer::Pairs(pairs) => {
                for &pair in pairs {
                    sketch.pair(pair, &rules.moves);
                }
            }
            Answer::Paths(walks) => {
                for (number, walk) in walks.iter().enumerate() {
                    sketch.walk(walk, number, problem);
                }
            }
            Answer::Rectangles(pieces) => {
                for piece in pieces {
                    sketch.rectangle(piece);
                }
            }
            Answer::Amounts(amounts) => {
                for &(cell, amount) in amounts {
                    sketch.write(cell, amount.to_string());
                }
            }
            Answer::Sides(sides) => {
                for (cell, step) in places::fences(problem.board(), Some(problem), sides) {
                    let fences = if step.down == 0 { &mut sketch.upright } else { &mut sketch.level };
                    fences.insert((
                        cell.row + u32::from(step.down > 0),
                        cell.column + u32::from(step.right > 0),
                    ));
                }
            }
            _ => {}
        }
        sketch
    }

    pub(super) fn cells(&mut self, cells: &[Cell], mark: Mark) {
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

    fn segment(&mut self, cells: &[Cell], step: Option<Step>, colour: usize) {
        let stroke = match step {
            Some(Step::ROW) => '-',
            Some(Step::COLUMN) => '|',
            Some(Step::DIAGONAL) => '\\',
            Some(Step::ANTIDIAGONAL) => '/',
            _ => '*',
        };
        let board = self.board;
        for &at in cells.iter().filter(|&&at| board.role(at) == Role::Open) {
            let crossed = self.marks[board.index(at)].is_some();
            self.mark(at, if crossed { '+' } else { stroke }, colour);
        }
    }

    fn pair(&mut self, [a, b]: [Cell; 2], moves: &[Step]) {
        let (first, second, colour) = match [b.row.wrapping_sub(a.row), b.column.wrapping_sub(a.column)] {
            [0, 1] => ('<', '>', 0),
            [1, 0] => ('^', 'v', 1),
            _ => return self.letter(&[a, b], moves),
        };
        for (at, half) in [(a, first), (b, second)] {
            let is_shared = self.marks[self.board.index(at)].is_some();
            self.mark(at, if is_shared { '+' } else { half }, colour);
        }
    }

    fn rectangle(&mut self, piece: &Rectangle) {
        self.letter(&places::inside(self.board, piece).collect::<Vec<_>>(), &places::SIDES);
    }

    /// Fills a piece with the first letter that nothing a step away has.
    pub(super) fn letter(&mut self, piece: &[Cell], steps: &[Step]) {
        let around = piece.iter().flat_map(|&at| steps.iter().map(move |&step| (at, step)));
        let near: Vec<char> = around
            .filter_map(|(at, step)| self.marks[self.board.index(self.board.step(at, step)?)].as_ref())
            .filter_map(|mark| mark.0.chars().next())
            .collect();
        let letters = self.unused(('a'..='u').chain('A'..='Q').chain('0'..='9'));
        let number = letters.iter().position(|letter| !near.contains(letter)).unwrap_or(0);
        for &at in piece {
            self.mark(at, letters.get(number).copied().unwrap_or('?'), number);
        }
    }

    /// Each cell between the ends shows the way on.
    fn walk(&mut self, walk: &[Cell], colour: usize, problem: &Problem) {
        for (place, &at) in walk.iter().enumerate() {
            let next = walk.get(place + 1).copied();
            let goes_on = next.is_some() || problem.rules().border_is_sink;
            let way =
                moves_at(problem, at).iter().find(|&&step| goes_on && self.board.step(at, step) == next);
            let arrow = match (self.board.role(at), way.map(|step| (step.down.signum(), step.right.signum())))
            {
                (Role::Source, _) => 'S',
                (Role::Sink, _) => 'T',
                (_, Some((0, 1))) => '>',
                (_, Some((0, _))) => '<',
                (_, Some((1, 0))) => 'v',
                (_, Some((_, 0))) => '^',
                (_, Some((down, right))) if down == right => '\\',
                (_, Some(_)) => '/',
                (_, None) => '*',
            };
            let shared =
                self.marks[self.board.index(at)].as_ref().is_some_and(|mark| !mark.0.starts_with(arrow));
            self.mark(at, if shared { '+' } else { arrow }, colour);
        }
    }

    pub(super) fn render(&self, colour: bool) -> String {
        let board = self.board;
        let shown = |tile: &Tile| {
            let is_one_cell = cells(&tile.symbol).count() == 1 && printable(&tile.symbol) == tile.symbol;
            if is_one_cell { tile.symbol.clone() } else { plain_symbol(tile.role).to_owned() }
        };
        let symbols: Vec<String> = board.tiles().iter().map(shown).collect();
        let marks = self.marks.iter().flatten().map(|mark| &mark.0);
        let width = symbols.iter().chain(marks).map(|symbol| symbol.width()).max().unwrap_or(1);
        let styled =
            |text: &str, style: Style| if colour { format!("{style}{text}{style:#}") } else { text.into() };
        let marked =
            |text: &str, number: usize| styled(text, COLOURS[number % COLOURS.len()].on_default().bold());
        let has_fences = !self.upright.is_empty() || !self.level.is_empty();
        let between = |row: u32, column: u32| match self.upright.contains(&(row, column)) {
            true => marked("|", 0),
            false => " ".repeat(usize::from(has_fences || column > 0)),
        };

        let mut text = String::new();
        for row in 0..=board.rows() {
            if has_fences {
                let rail = |column| match self.level.contains(&(row, column)) {
                    true => format!(" {}", marked(&"-".repeat(width), 0)),
                    false => " ".repeat(1 + width),
                };
                let line: String = (0..board.columns()).map(rail).collect();
                if (1..board.rows()).contains(&row) || !line.trim_end().is_empty() {
                    _ = writeln!(text, "{}", line.trim_end());
                }
            }
            if row == board.rows() {
                break;
            }
            let mut line = String::new();
            for column in 0..board.columns() {
                let at = Cell { row, column };
                let plain = &symbols[usize::from(board.codes()[board.index(at)])];
                let (symbol, drawn) = match &self.marks[board.index(at)] {
                    Some((mark, number)) => (mark, marked(mark, *number)),
                    None if board.role(at) == Role::Wall => (plain, plain.clone()),
                    None => (plain, styled(plain, Style::new().dimmed())),
                };
                line += &between(row, column);
                line += &drawn;
                if has_fences || column + 1 < board.columns() {
                    line += &" ".repeat(width.saturating_sub(symbol.width()));
                }
            }
            if self.upright.contains(&(row, board.columns())) {
                line += &marked("|", 0);
            }
            _ = writeln!(text, "{line}");
        }
        text
    }
}
