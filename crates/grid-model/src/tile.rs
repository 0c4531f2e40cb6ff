//! What a symbol on a board means.

use crate::Step;

/// What a cell may be used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// May be chosen.
    Open,
    /// May not be chosen, and stops lines and walks.
    Wall,
    /// May not be chosen, and lets lines and walks through.
    Gap,
    /// Must be chosen.
    Fixed,
    /// Starts walks.
    Source,
    /// Ends walks.
    Sink,
}

/// A symbol and its meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile {
    /// How it is drawn.
    pub symbol: String,
    /// What its cells may be used for.
    pub role: Role,
    /// The weight of its cells, unless the board has weights of its own.
    pub weight: i128,
    /// How many walks may use one of its cells; `None` for any number.
    pub capacity: Option<u64>,
    /// How many walks may start at a source, or end at a sink; `None` for any number.
    pub walks: Option<u64>,
    /// For a wall, the only directions of lines that it stops; `None` for all.
    pub blocks: Option<Vec<Step>>,
    /// The moves of walks that leave one of its cells; `None` for the problem's.
    pub moves: Option<Vec<Step>>,
    /// The cells that one of its cells needs, if chosen; `None` for the problem's.
    pub requires: Option<Vec<Step>>,
}

impl Tile {
    /// A tile whose weight, capacity and walks are 1.
    pub fn new(symbol: impl Into<String>, role: Role) -> Tile {
        Tile {
            symbol: symbol.into(),
            role,
            weight: 1,
            capacity: Some(1),
            walks: Some(1),
            blocks: None,
            moves: None,
            requires: None,
        }
    }

    /// The symbols that need no definition: `.` open; `X`, `x` and `#` wall; `~` gap; `R` fixed; `S` source; `T` sink.
    pub fn defaults() -> Vec<Tile> {
        use Role::{Fixed, Gap, Open, Sink, Source, Wall};
        let roles = [
            (".", Open),
            ("X", Wall),
            ("x", Wall),
            ("#", Wall),
            ("~", Gap),
            ("R", Fixed),
            ("S", Source),
            ("T", Sink),
        ];
        roles.map(|(symbol, role)| Tile::new(symbol, role)).into()
    }

    /// Whether it ends a line that runs in this direction.
    pub fn stops(&self, direction: Step) -> bool {
        let named = |blocks: &Vec<Step>| blocks.iter().any(|block| block.forward() == direction.forward());
        self.role == Role::Wall && self.blocks.as_ref().is_none_or(named)
    }
}
