//! What a picture is made of. Lengths are in cells, from the board's top left corner.

/// Red, green, blue and opacity.
pub(super) type Colour = [u8; 4];

/// Across and down.
pub(super) type Point = [f32; 2];

pub(super) const WHITE: Colour = [255, 255, 255, 255];
pub(super) const INK: Colour = [40, 44, 52, 255];
pub(super) const WALL: Colour = [64, 70, 82, 255];
pub(super) const GAP: Colour = [214, 220, 226, 255];

// Okabe and Ito's colours, which stay apart under every common form of colour blindness.
pub(super) const BLUE: Colour = [0, 114, 178, 255];
pub(super) const ORANGE: Colour = [230, 159, 0, 255];
pub(super) const GREEN: Colour = [0, 158, 115, 255];
pub(super) const PURPLE: Colour = [204, 121, 167, 255];
const SKY: Colour = [86, 180, 233, 255];
pub(super) const VERMILION: Colour = [213, 94, 0, 255];
const YELLOW: Colour = [240, 228, 66, 255];

pub(super) const STRANDS: [Colour; 6] = [BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW];

/// The colour that lies this share of the way from one to the other.
pub(super) fn mixed(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|part| {
        (f32::from(from[part]) * (1.0 - share) + f32::from(to[part]) * share).round() as u8
    })
}

pub(super) fn faded(colour: Colour, opacity: u8) -> Colour {
    [colour[0], colour[1], colour[2], opacity]
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// The text starts at the point and runs upward.
    Upward,
}

pub(super) enum Shape {
    Block {
        corner: Point,
        size: Point,
        colour: Colour,
    },
    Disc {
        centre: Point,
        radius: f32,
        colour: Colour,
    },
    /// With round ends and joints.
    Line {
        points: Vec<Point>,
        width: f32,
        colour: Colour,
    },
    /// `at` is half-way up the line of text.
    Text {
        at: Point,
        height: f32,
        anchor: Anchor,
        text: String,
        colour: Colour,
    },
}

/// How much of a picture to draw. A page that lays out the parts itself asks for them one by one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PicturePart {
    /// The board, the outcome in words, and the legend.
    #[default]
    Whole,
    /// The board with its labels. In SVG its top left corner is at 0, 0, and `data-cell` is the side of a cell.
    Board,
    /// The legend.
    Legend,
}

pub(super) struct Scene {
    pub(super) title: String,
    /// Pixels for each cell.
    pub(super) scale: u32,
    /// The top left corner of the picture, and its size.
    pub(super) origin: Point,
    pub(super) size: Point,
    /// The colour of each cell, row by row, under the shapes. The rows have `columns` cells.
    pub(super) ground: Vec<Colour>,
    pub(super) columns: usize,
    pub(super) shapes: Vec<Shape>,
}
