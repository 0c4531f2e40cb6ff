//! The families of a model's answer: drawn on the board where that says everything, and listed otherwise.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use gridflow_reduce::grid_model::{Board, Cell};
use model::Number;
use unicode_width::UnicodeWidthStr;

use super::listing::FEW;
use super::prose;
use super::sketch::{Sketch, fits};
use crate::error::printable;
use crate::program::Program;
use crate::program::key::{Labels, words};
use crate::program::statement::{Key, Table};
use crate::render::figure::{Figure, Form};
use crate::render::{Mark, places};

/// The most entries of a family that are listed with a line each, and that are listed side by side.
const MOST_LINES: usize = 100;
const MOST_LISTED: usize = 2000;

/// A longer caption would stretch every cell of the board.
const WIDEST_CAPTION: usize = 6;

/// By the sides that a track crosses: 1 up, 2 left, 4 right and 8 down.
const TRACKS: [char; 16] = [' ', '╵', '╴', '┘', '╶', '└', '─', '┴', '╷', '│', '┐', '┤', '┌', '├', '┬', '┼'];

/// Ends with an empty line, unless there is nothing to show.
pub(super) fn write(text: &mut String, program: &Program, tables: &[Table], colour: bool) {
    let labels = program.labels();
    let board = program.board().filter(|board| fits(board) && labels.iter().all(|labels| labels.is_empty()));
    for table in tables {
        match board.and_then(|board| sketch(board, &Figure::of(table, board, labels)?)) {
            Some(sketch) => {
                end_paragraph(text);
                _ = writeln!(text, "{}:\n{}", printable(&table.name), sketch.render(colour));
            }
            None => list(text, table, labels),
        }
    }
    end_paragraph(text);
}

fn end_paragraph(text: &mut String) {
    if !text.ends_with("\n\n") {
        text.push('\n');
    }
}

fn sketch<'a>(board: &'a Board, figure: &Figure) -> Option<Sketch<'a>> {
    let (mut sketch, has_amounts) = (Sketch::blank(board), figure.has_amounts());
    let is_bare = !has_amounts && figure.parts.iter().all(|part| part.rest.is_empty());
    match figure.form {
        Form::Links if is_bare && figure.overlaps && !figure.is_directed() => {
            let mut sides: BTreeMap<Cell, usize> = BTreeMap::new();
            for part in &figure.parts {
                for (from, to) in [(part.cells[0], part.cells[1]), (part.cells[1], part.cells[0])] {
                    let side = places::SIDES.iter().position(|&step| board.step(from, step) == Some(to))?;
                    *sides.entry(from).or_default() |= 1 << side;
                }
            }
            for (cell, crossed) in sides {
                sketch.mark(cell, TRACKS[crossed], 0);
            }
        }
        _ if figure.overlaps || has_amounts && figure.form != Form::Spots => return None,
        Form::Spots if is_bare => {
            sketch.cells(&figure.parts.iter().map(|part| part.cells[0]).collect::<Vec<_>>(), Mark::Area);
        }
        Form::Spots => {
            for part in &figure.parts {
                let caption = printable(&part.caption(true));
                if caption.width() > WIDEST_CAPTION {
                    return None;
                }
                sketch.write(part.cells[0], caption);
            }
        }
        Form::Links if figure.is_directed() || !is_bare => return None,
        Form::Links | Form::Pieces => {
            for part in &figure.parts {
                // Letters tell apart only the pieces that touch, so a scattered one could be misread.
                let touches = |cell: &Cell| {
                    let mut near = places::SIDES.iter().filter_map(|&step| board.step(*cell, step));
                    near.any(|other| part.cells.contains(&other))
                };
                if part.cells.len() > 1 && !part.cells.iter().all(touches) {
                    return None;
                }
                sketch.letter(&part.cells, &places::SIDES);
            }
        }
    }
    Some(sketch)
}

fn list(text: &mut String, table: &Table, labels: Labels) {
    let (name, entries) = (printable(&table.name), &table.entries[..]);
    let is_all_ones = entries.iter().all(|entry| entry.1 == Number::ONE);
    let has_groups = table.loop_names.len() > 1 || entries.first().is_some_and(|entry| entry.0.is_cell());
    let listed = match entries {
        [] if name.is_empty() => return text.push_str("Every variable is 0.\n"),
        [] if !table.loop_names.is_empty() => return text.push_str(&format!("{name}: none\n")),
        [] => return text.push_str(&format!("{name} = 0\n")),
        [(key, value)] if key.parts().is_empty() => return text.push_str(&format!("{name} = {value}\n")),
        _ if has_groups && (is_all_ones || entries.len() > FEW) => {
            _ = writeln!(text, "{name}:");
            grouped(text, &entries[..entries.len().min(MOST_LISTED)], labels)
        }
        _ if is_all_ones && !name.is_empty() => {
            let keys = entries.iter().take(MOST_LISTED).map(|entry| entry.0.word(labels).into_owned());
            prose::list(text, &format!("{name}:"), 2, &keys.collect::<Vec<_>>());
            MOST_LISTED
        }
        _ => {
            let indent = if name.is_empty() { "" } else { "  " };
            if !name.is_empty() {
                _ = writeln!(text, "{name}:");
            }
            let shown = &entries[..entries.len().min(MOST_LINES)];
            let keys: Vec<String> =
                shown.iter().map(|entry| printable(&words(entry.0.parts(), labels))).collect();
            for (key, (_, value)) in padded(keys).iter().zip(shown) {
                _ = writeln!(text, "{indent}{key} = {value}");
            }
            MOST_LINES
        }
    };
    if entries.len() > listed {
        _ = writeln!(text, "  and {} more: use --format csv or --format json", entries.len() - listed);
    }
}

fn padded(mut names: Vec<String>) -> Vec<String> {
    let width = names.iter().map(|name| name.width()).max().unwrap_or(0).min(40);
    for name in &mut names {
        name.push_str(&" ".repeat(width.saturating_sub(name.width())));
    }
    names
}

/// A line for each first part of the key, such as `Ada → Mon, Tue × 2`. Returns how many entries were written.
fn grouped(text: &mut String, entries: &[(Key, Number)], labels: Labels) -> usize {
    let groups: Vec<_> =
        entries.chunk_by(|a, b| a.0.parts().first() == b.0.parts().first()).take(MOST_LINES).collect();
    let lead = |group: &&[(Key, Number)]| printable(&words(&group[0].0.parts()[..1], labels));
    for (lead, group) in padded(groups.iter().map(lead).collect()).iter().zip(&groups) {
        let described = |(key, value): &(Key, Number)| {
            let rest = words(&key.parts()[1..], labels);
            if *value == Number::ONE { rest } else { format!("{rest} × {value}") }
        };
        prose::list(
            text,
            &format!("  {lead} →"),
            lead.width() + 5,
            &group.iter().map(described).collect::<Vec<_>>(),
        );
    }
    groups.iter().map(|group| group.len()).sum()
}
