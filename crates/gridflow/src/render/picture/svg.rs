//! A scene as SVG.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::scene::{Anchor, Colour, Scene, Shape, WHITE};
use crate::error::Result;
use crate::render::markup;
use crate::watch::Watch;

fn paint(attribute: &str, [red, green, blue, opacity]: Colour) -> String {
    let opacity = if opacity == 255 {
        String::new()
    } else {
        format!(" {attribute}-opacity=\"{:.2}\"", f32::from(opacity) / 255.0)
    };
    format!("{attribute}=\"#{red:02x}{green:02x}{blue:02x}\"{opacity}")
}

pub(super) fn document(scene: &Scene, watch: &Watch) -> Result<String> {
    // Pixels, not cells, are the unit, because browsers set very small type badly.
    let scale = scene.scale as f32;
    let px = |length: f32| (length * scale * 10.0).round() / 10.0;
    let ([left, top], [width, height]) = (scene.origin.map(px), scene.size.map(px));
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"{left} {top} {width} {height}\" \
         data-cell=\"{scale}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>{}</title>\n\
         <rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
        markup(&scene.title)
    );

    let mut runs: BTreeMap<Colour, String> = BTreeMap::new();
    for (row, cells) in scene.ground.chunks(scene.columns).enumerate() {
        watch.tick(cells.len())?;
        let mut column = 0;
        for run in cells.chunk_by(PartialEq::eq) {
            if run[0] != WHITE {
                _ = write!(runs.entry(run[0]).or_default(), "M{column} {row}h{0}v1h-{0}z", run.len());
            }
            column += run.len();
        }
    }
    for (colour, path) in runs {
        _ = writeln!(
            svg,
            "<path transform=\"scale({scale})\" shape-rendering=\"crispEdges\" {} d=\"{path}\"/>",
            paint("fill", colour)
        );
    }

    for shape in &scene.shapes {
        watch.tick(1)?;
        _ = match shape {
            Shape::Block { corner, size, colour } => {
                let ([x, y], [width, height]) = (corner.map(px), size.map(px));
                writeln!(
                    svg,
                    "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" {}/>",
                    paint("fill", *colour)
                )
            }
            Shape::Disc { centre, radius, colour } => {
                writeln!(
                    svg,
                    "<circle cx=\"{}\" cy=\"{}\" r=\"{}\" {}/>",
                    px(centre[0]),
                    px(centre[1]),
                    px(*radius),
                    paint("fill", *colour)
                )
            }
            Shape::Line { points, width, colour } => {
                let points: Vec<String> =
                    points.iter().map(|&[x, y]| format!("{},{}", px(x), px(y))).collect();
                writeln!(
                    svg,
                    "<polyline points=\"{}\" fill=\"none\" stroke-width=\"{}\" {}/>",
                    points.join(" "),
                    px(*width),
                    paint("stroke", *colour)
                )
            }
            Shape::Text { at, height, anchor, text, colour } => {
                let [x, y] = at.map(px);
                let placing = match anchor {
                    Anchor::Start => String::new(),
                    Anchor::Middle => " text-anchor=\"middle\"".into(),
                    Anchor::End => " text-anchor=\"end\"".into(),
                    Anchor::Upward => format!(" transform=\"rotate(-90 {x} {y})\""),
                };
                writeln!(
                    svg,
                    "<text x=\"{x}\" y=\"{y}\" dy=\".35em\" font-size=\"{}\"{placing} {}>{}</text>",
                    px(*height),
                    paint("fill", *colour),
                    markup(text)
                )
            }
        };
    }
    Ok(svg + "</svg>\n")
}
