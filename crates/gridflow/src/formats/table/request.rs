//! What the rules and the flags tell the table reader.

use gridflow_reduce::grid_model::{Role, Tile};

use crate::formats::labels::Axis;
use crate::formats::reading::Reading;

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) reading: &'a Reading,
    /// The tiles that the user named.
    pub(crate) tiles: &'a [Tile],
    /// The side lines that rules name, each with the lines that it has a cell for: a column has one for each row.
    pub(crate) sides: &'a [(Axis, String)],
    /// How an infinite weight forbids a cell, if the rules seek the least or the most weight.
    pub(crate) infinity: Option<Forbidding>,
    /// Whether the table is the board, and not only its weights.
    pub(crate) is_board: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Forbidding {
    /// Whether it is `-inf` that forbids a cell, as it does where more weight is better.
    pub(crate) is_negative: bool,
    /// What such a cell becomes.
    pub(crate) role: Role,
}

impl<'a> Request<'a> {
    pub(super) fn side_names(&self, axis: Axis) -> impl Iterator<Item = &'a str> + Clone {
        self.sides.iter().filter(move |side| side.0 == axis).map(|side| side.1.as_str())
    }

    /// Whether the user has said where the labels of these lines are.
    pub(super) fn states_labels(&self, axis: Axis) -> bool {
        match axis {
            Axis::Rows => self.reading.row_labels.is_some(),
            Axis::Columns => self.reading.header.is_some(),
        }
    }

    /// With both stated, the user has described the table, and guesses about its lines are not worth a warning.
    pub(super) fn states_all_labels(&self) -> bool {
        self.states_labels(Axis::Rows) && self.states_labels(Axis::Columns)
    }
}
