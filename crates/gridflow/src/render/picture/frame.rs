//! All that stands around the board: labels, loads and quotas, the caption and the legend.

use gridflow_reduce::Problem;

use super::canvas::{Canvas, Swatch, Track};
use super::font::text_width;
use super::scene::{Anchor, Colour, INK, PicturePart, Point, Shape, WALL};
use crate::error::{excerpt, printable};
use crate::formats::labels::Axis;
use crate::program::key::Labels;
use crate::render::loads::{Quota, labels, loads, quotas};
use crate::render::{Mark, places, text};
use crate::report::Report;

const MUTED: Colour = [96, 104, 116, 255];

/// The height of text and the margin round the picture, in pixels.
const TEXT: f32 = 14.0;

fn quota_text(quota: Quota) -> String {
    match (quota.min, quota.max) {
        (0, None) => String::new(),
        (min, None) => format!("≥{min}"),
        (min, Some(max)) if min == max => format!("={max}"),
        (0, Some(max)) => format!("≤{max}"),
        (min, Some(max)) => format!("{min}–{max}"),
    }
}

impl Canvas<'_> {
    /// Loads and quotas, unless every line simply holds one at most.
    pub(super) fn quota_tracks(&mut self, problem: &Problem) {
        if self.subject.mark != Mark::Piece || !problem.rules().kind.uses("goal") || !self.is_fine() {
            return;
        }
        let amounts = self.subject.answer.and_then(places::amounts);
        for axis in [Axis::Rows, Axis::Columns] {
            let quotas = quotas(problem, axis);
            let is_plain = quotas.iter().all(|quota| quota.min == 0 && matches!(quota.max, None | Some(1)));
            let loads = amounts.as_ref().map(|amounts| loads(self.board, axis, amounts));
            let is_named = !labels(problem, axis).is_empty();
            if let Some(loads) =
                loads.filter(|loads| !is_plain || is_named && loads.iter().any(|&load| load > 1))
            {
                let texts = loads.iter().map(u128::to_string).collect();
                self.tracks.push(Track { axis, heading: "load", texts, colour: INK });
            }
            if !is_plain {
                let texts = quotas.into_iter().map(quota_text).collect();
                self.tracks.push(Track { axis, heading: "quota", texts, colour: MUTED });
            }
        }
    }

    /// Draws the frame, and makes room for it.
    pub(super) fn frame(&mut self, labels: Labels, report: &Report, part: PicturePart) {
        let line = TEXT * self.hair();
        let height = line.min(0.8);
        let [mut left, mut top] = self.labels(labels, height);
        let [mut right, mut bottom] = [self.board.columns() as f32, self.board.rows() as f32];

        let small = 0.9 * height;
        for Track { axis, heading, texts, colour } in std::mem::take(&mut self.tracks) {
            let middles = (0..).map(|line| line as f32 + 0.5);
            if axis == Axis::Rows {
                let widest = texts.iter().map(|text| text_width(text)).fold(text_width(heading), f32::max);
                let x = right + small * (0.6 + widest / 2.0);
                self.text([x, -0.15 - height / 2.0], small, Anchor::Middle, heading.into(), colour);
                for (y, text) in middles.zip(texts).filter(|(_, text)| !text.is_empty()) {
                    self.text([x, y], small, Anchor::Middle, text, colour);
                }
                right += small * (0.6 + widest);
                top = top.max(height + 0.25);
            } else {
                bottom += 1.4 * small;
                let y = bottom - 0.5 * small;
                self.text([-0.2, y], small, Anchor::End, heading.into(), colour);
                for (x, text) in middles.zip(texts).filter(|(_, text)| !text.is_empty()) {
                    self.fitted([x, y], [0.92, small], text, colour);
                }
                left = left.max(text_width(heading) * small + 0.25);
            }
        }

        [right, bottom] = match part {
            PicturePart::Whole => self.caption(outcome(report), [-left, bottom], right, line),
            PicturePart::Board => [right, bottom - 0.4 * line],
            PicturePart::Legend => {
                self.scene.ground.clear();
                self.scene.shapes.clear();
                [left, top] = [0.0; 2];
                self.caption(Vec::new(), [0.0, -1.5 * line], 0.0, line)
            }
        };
        self.scene.origin = [-left - line, -top - line];
        self.scene.size = [left + right + 2.0 * line, top + bottom + 2.4 * line];
    }

    /// Returns how far they reach on the left of the board and above it.
    fn labels(&mut self, [rows, columns]: Labels, height: f32) -> Point {
        let [left, top] = self.bands;
        let shown = |labels: &[String]| match self.is_detailed() {
            true => labels.iter().map(|label| printable(&excerpt(label))).collect(),
            false => Vec::new(),
        };
        let (rows, columns): (Vec<String>, Vec<String>) = (shown(rows), shown(columns));
        let widest = |labels: &[String]| {
            labels.iter().map(|label| text_width(label) * height + 0.25).fold(0.0, f32::max)
        };
        let is_upright = widest(&columns) > 1.2;
        let above = if is_upright || columns.is_empty() { widest(&columns) } else { height + 0.25 };
        let reach = [left + widest(&rows), top + above];
        for (row, label) in rows.into_iter().enumerate() {
            self.text([-left - 0.2, row as f32 + 0.5], height, Anchor::End, label, INK);
        }
        let (y, anchor) =
            if is_upright { (-0.2, Anchor::Upward) } else { (-0.15 - height / 2.0, Anchor::Middle) };
        for (column, label) in columns.into_iter().enumerate() {
            self.text([column as f32 + 0.5, y - top], height, anchor, label, INK);
        }
        reach
    }

    /// The sentences and then the legend, from `corner` down. Returns how far the picture now reaches.
    fn caption(&mut self, sentences: Vec<String>, corner: Point, mut right: f32, line: f32) -> Point {
        let [left, mut y] = corner;
        let room = (right - left).max(24.0 * line);
        let mut write = |canvas: &mut Self, y: &mut f32, sentence: &str, indent: f32, height: f32| {
            for text in wrapped(sentence, (room - indent) / height) {
                *y += 1.35 * height;
                right = right.max(left + indent + text_width(&text) * height);
                canvas.text([left + indent, *y], height, Anchor::Start, text, INK);
            }
        };
        y += 0.3 * line;
        for sentence in sentences {
            write(self, &mut y, &sentence, 0.0, line);
        }
        y += if self.legend.is_empty() { 0.0 } else { 0.4 * line };
        let height = 0.9 * line;
        for (swatch, meaning) in std::mem::take(&mut self.legend) {
            y += 0.15 * height;
            self.swatch(&swatch, [left, y + 1.35 * height], height);
            write(self, &mut y, &printable(&meaning), 3.0 * height, height);
        }
        [right, y]
    }

    /// A sample 2.4 times as wide as it is high, from the middle of its left edge.
    fn swatch(&mut self, swatch: &Swatch, [left, y]: Point, height: f32) {
        let (width, half) = (2.4 * height, height / 2.0);
        let border = |from: f32, to: f32| {
            vec![[from, y - half], [to, y - half], [to, y + half], [from, y + half], [from, y - half]]
        };
        match *swatch {
            Swatch::Fills(ref colours) => {
                let each = height.min(width / colours.len() as f32);
                let start = left + (width - each * colours.len() as f32) / 2.0;
                for (place, &colour) in colours.iter().enumerate() {
                    self.block([start + each * place as f32, y - half], [each, height], colour);
                }
                self.line(border(start, start + each * colours.len() as f32), 0.5 * self.hair(), WALL);
            }
            Swatch::Disc(colour) => {
                self.scene.shapes.push(Shape::Disc { centre: [left + width / 2.0, y], radius: half, colour })
            }
            Swatch::Line(colour, share) => {
                let thickness = (2.0 * share * height).min(height);
                self.line(vec![[left + half, y], [left + width - half, y]], thickness, colour);
            }
            Swatch::Outline(colour) => {
                self.line(border(left + 0.2 * height, left + width - 0.2 * height), 1.5 * self.hair(), colour)
            }
            Swatch::Sign(text, colour) => {
                self.text([left + width / 2.0, y], height, Anchor::Middle, text.into(), colour)
            }
            Swatch::None => {}
        }
    }
}

fn outcome(report: &Report) -> Vec<String> {
    let mut sentences = vec![printable(&excerpt(report.name()))];
    sentences.extend(report.on_board().and_then(|(problem, solution)| text::goals(problem, solution)));
    sentences.extend(report.solved().and_then(text::program::goals));
    sentences.push(report.conclusion());
    sentences
}

/// Breaks a sentence into lines that are at most `room` times as wide as they are high.
fn wrapped(sentence: &str, room: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ').map(excerpt) {
        match lines.last_mut() {
            Some(line) if text_width(line) + text_width(&word) + 0.3 <= room => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    lines
}
