//! A scene as PNG.

use std::io::Write;

use ab_glyph::{Font, OutlineCurve};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, Rect, Stroke, Transform};

use super::font::FONT;
use super::scene::{Anchor, Colour, Point, Scene, Shape};
use crate::error::{Error, Result};
use crate::watch::Watch;

pub(super) fn write(out: &mut dyn Write, scene: &Scene, watch: &Watch) -> Result<()> {
    let scale = scene.scale as usize;
    let [left, top] = scene.origin.map(|length| (-length * scale as f32).round() as usize);
    let width = ((scene.size[0] * scale as f32).ceil() as usize).max(left + scene.columns * scale);
    let height = ((scene.size[1] * scale as f32).ceil() as usize)
        .max(top + scene.ground.len() / scene.columns * scale);
    let mut pixels: Vec<Colour> = Vec::new();
    pixels.try_reserve_exact(width * height)?;
    for _ in 0..height {
        watch.tick(width)?;
        pixels.resize(pixels.len() + width, [255; 4]);
    }
    for (lines, cells) in
        pixels[top * width..].chunks_mut(width * scale).zip(scene.ground.chunks(scene.columns))
    {
        watch.tick(lines.len())?;
        lines[left..].chunks_mut(scale).zip(cells).for_each(|(run, &colour)| run.fill(colour));
        (1..scale).for_each(|line| lines.copy_within(..width, line * width));
    }

    let too_large = || Error::new("the picture is too large for PNG").cure("write SVG instead");
    let mut canvas = PixmapMut::from_bytes(pixels.as_flattened_mut(), width as u32, height as u32)
        .ok_or_else(too_large)?;
    let view = Transform::from_scale(scale as f32, scale as f32).post_translate(left as f32, top as f32);
    for shape in &scene.shapes {
        watch.tick(scale * scale)?;
        draw(&mut canvas, view, shape);
    }

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(if pixels.len() > 1 << 21 {
        png::Compression::Fast
    } else {
        png::Compression::Balanced
    });
    let mut writer = encoder.write_header().map_err(Error::new)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(Error::new)?;
    for line in pixels.chunks(width) {
        watch.tick(width)?;
        stream.write_all(line.as_flattened())?;
    }
    stream.finish().map_err(Error::new)?;
    writer.finish().map_err(Error::new)?;
    Ok(out.write_all(&bytes)?)
}

/// Returns `None` for a shape with nothing to draw.
fn draw(canvas: &mut PixmapMut, view: Transform, shape: &Shape) -> Option<()> {
    let (Shape::Block { colour, .. }
    | Shape::Disc { colour, .. }
    | Shape::Line { colour, .. }
    | Shape::Text { colour, .. }) = shape;
    let mut paint = Paint::default();
    paint.set_color_rgba8(colour[0], colour[1], colour[2], colour[3]);
    // Paths are built in pixels, since tiny shapes lose their roundness when they are scaled up afterwards.
    let outline = match shape {
        Shape::Block { corner, size, .. } => {
            PathBuilder::from_rect(Rect::from_xywh(corner[0], corner[1], size[0], size[1])?)
                .transform(view)?
        }
        Shape::Disc { centre, radius, .. } => PathBuilder::from_circle(
            centre[0] * view.sx + view.tx,
            centre[1] * view.sy + view.ty,
            radius * view.sx,
        )?,
        Shape::Line { points, width, .. } => {
            let mut path = PathBuilder::new();
            path.move_to(points.first()?[0], points.first()?[1]);
            points[1..].iter().for_each(|&[x, y]| path.line_to(x, y));
            let stroke = Stroke {
                width: width * view.sx,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                ..Stroke::default()
            };
            path.finish()?.transform(view)?.stroke(&stroke, 1.0)?
        }
        Shape::Text { at, height, anchor, text, .. } => {
            lettering(text, *at, *height, *anchor)?.transform(view)?
        }
    };
    canvas.fill_path(&outline, &paint, FillRule::Winding, Transform::identity(), None);
    Some(())
}

fn lettering(text: &str, at: Point, height: f32, anchor: Anchor) -> Option<Path> {
    let (font, mut path, mut pen) = (FONT.as_ref()?, PathBuilder::new(), 0.0);
    for glyph in text.chars().map(|character| font.glyph_id(character)) {
        let mut last = None;
        for curve in font.outline(glyph).map(|outline| outline.curves).unwrap_or_default() {
            let (OutlineCurve::Line(from, to)
            | OutlineCurve::Quad(from, _, to)
            | OutlineCurve::Cubic(from, _, _, to)) = curve;
            if last.replace(to) != Some(from) {
                path.move_to(pen + from.x, from.y);
            }
            match curve {
                OutlineCurve::Line(..) => path.line_to(pen + to.x, to.y),
                OutlineCurve::Quad(_, via, _) => path.quad_to(pen + via.x, via.y, pen + to.x, to.y),
                OutlineCurve::Cubic(_, first, second, _) => {
                    path.cubic_to(pen + first.x, first.y, pen + second.x, second.y, pen + to.x, to.y)
                }
            }
        }
        pen += font.h_advance_unscaled(glyph);
    }
    let unit = height / font.units_per_em()?;
    let (back, turn) = match anchor {
        Anchor::Start => (0.0, 0.0),
        Anchor::Middle => (0.5, 0.0),
        Anchor::End => (1.0, 0.0),
        Anchor::Upward => (0.0, -90.0),
    };
    let placed = Transform::from_scale(unit, -unit)
        .post_translate(-back * pen * unit, 0.35 * height)
        .post_rotate(turn)
        .post_translate(at[0], at[1]);
    path.finish()?.transform(placed)
}
