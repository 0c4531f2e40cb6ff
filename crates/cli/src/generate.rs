//! `gridflow generate`: seeded random boards.

use std::path::{Component, Path, PathBuf};

use fastrand::Rng;
use gridflow::grid_model::MAX_CELLS;
use gridflow::{Error, Exit, Result, Variant};

use super::arguments::{BoardFormat, Generate, Style};
use super::output;

const OPEN: u8 = b'.';
const WALL: u8 = b'X';
const GAP: u8 = b'~';

pub(crate) fn run(arguments: &Generate) -> Result<Exit> {
    let Generate { size: (rows, columns), gaps, .. } = *arguments;
    let by_extension =
        if arguments.out.as_deref().is_some_and(is_toml) { BoardFormat::Toml } else { BoardFormat::Text };
    let format = arguments.format.unwrap_or(by_extension);
    let walls = arguments.walls.unwrap_or(if arguments.style == Style::Scattered {
        0.2f64.min(1.0 - gaps)
    } else {
        0.0
    });
    if walls + gaps > 1.0 + f64::EPSILON {
        return Err(Error::new("walls and gaps together are more than the whole board")
            .cure("make the two shares sum to 1 or less"));
    }
    if arguments.count != 1 && format != BoardFormat::Judge {
        return Err(Error::new("only a judge stream holds several boards")
            .cure("add `--format judge`, or run once for each seed"));
    }
    let variant = arguments.variant.as_deref().unwrap_or("rooks");
    if arguments.variant.is_some() && format != BoardFormat::Toml {
        return Err(Error::new("only a TOML file names its variant")
            .cure("add `--format toml`, or give `--variant` when you solve the board"));
    }
    let variant = if is_toml(variant.as_ref()) {
        seen_from(arguments.out.as_deref().and_then(Path::parent), variant.as_ref())?
    } else {
        Variant::built_in_toml(variant).map(|_| variant.to_owned())?
    };
    let count = usize::try_from(rows.saturating_mul(columns)).ok().filter(|&count| count <= MAX_CELLS);
    let count = count.ok_or_else(|| {
        Error::new("there are more than 500 million cells, which is the limit").cure("choose a smaller size")
    })?;
    let mut cells = Vec::new();
    cells.try_reserve_exact(count)?;
    cells.resize(count, OPEN);

    let mut rng = Rng::with_seed(arguments.seed);
    output::to_file_or_stdout(arguments.out.as_deref(), &[], |out| {
        for _ in 0..arguments.count {
            match arguments.style {
                Style::Scattered => cells.fill(OPEN),
                Style::Rooms => rooms(&mut cells, columns as usize, &mut rng),
                Style::Maze => maze(&mut cells, columns as usize, &mut rng),
            }
            for cell in cells.iter_mut().filter(|cell| **cell == OPEN) {
                let draw = rng.f64();
                *cell = if draw < walls {
                    WALL
                } else if draw < walls + gaps {
                    GAP
                } else {
                    OPEN
                };
            }
            match format {
                BoardFormat::Text => {}
                BoardFormat::Toml => {
                    writeln!(out, "variant = {}\nboard = '''", serde_json::Value::from(&*variant))?
                }
                BoardFormat::Judge if rows == columns => writeln!(out, "{rows}")?,
                BoardFormat::Judge => writeln!(out, "{rows} {columns}")?,
            }
            cells
                .chunks(columns as usize)
                .try_for_each(|row| out.write_all(row).and_then(|()| out.write_all(b"\n")))?;
        }
        Ok(out.write_all(match format {
            BoardFormat::Text => b"",
            BoardFormat::Toml => b"'''\n",
            BoardFormat::Judge if rows == columns => b"0\n",
            BoardFormat::Judge => b"0 0\n",
        })?)
    })?;
    Ok(Exit::Success)
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// A problem file's paths are relative to its own folder.
fn seen_from(folder: Option<&Path>, path: &Path) -> Result<String> {
    let Some(folder) = folder.filter(|folder| path.is_relative() && !folder.as_os_str().is_empty()) else {
        return Ok(path.display().to_string());
    };
    let [folder, path] = [std::path::absolute(folder)?, std::path::absolute(path)?];
    if folder.components().any(|part| part == Component::ParentDir) {
        return Ok(path.display().to_string());
    }
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    Ok(up.chain(path.components().skip(shared)).collect::<PathBuf>().display().to_string())
}

/// Splits the board again and again by a wall with one door. Walls lie on odd lines and doors on even ones,
/// so no later wall blocks a door.
fn rooms(cells: &mut [u8], width: usize, rng: &mut Rng) {
    cells.fill(OPEN);
    let mut pending = vec![[0..cells.len() / width, 0..width]];
    while let Some(room) = pending.pop() {
        let axis = usize::from(room[1].len() > room[0].len());
        let (long, short) = (&room[axis], &room[1 - axis]);
        if long.len() < rng.u32(7..14) as usize {
            continue;
        }
        let wall = long.start + 3 + 2 * rng.u32(..=(long.len() as u32 - 7) / 2) as usize;
        let door = short.start + 2 * rng.u32(..short.len().div_ceil(2) as u32) as usize;
        for across in short.clone().filter(|&across| across != door) {
            cells[if axis == 0 { wall * width + across } else { across * width + wall }] = WALL;
        }
        for part in [long.start..wall, wall + 1..long.end] {
            let mut smaller = room.clone();
            smaller[axis] = part;
            pending.push(smaller);
        }
    }
}

/// A random depth-first tree on the cells whose row and column are both even.
fn maze(cells: &mut [u8], width: usize, rng: &mut Rng) {
    cells.fill(WALL);
    cells[0] = OPEN;
    let (height, mut path) = (cells.len() / width, vec![0u32]);
    while let Some(here) = path.last().map(|&index| index as usize) {
        let (row, column) = (here / width, here % width);
        let ways = [
            (row.wrapping_sub(2), column),
            (row + 2, column),
            (row, column.wrapping_sub(2)),
            (row, column + 2),
        ];
        let on_board = ways
            .into_iter()
            .filter(|&(row, column)| row < height && column < width)
            .map(|(row, column)| row * width + column);
        let fresh: Vec<usize> = on_board.filter(|&next| cells[next] == WALL).collect();
        match fresh.get(rng.u32(..fresh.len().max(1) as u32) as usize) {
            Some(&next) => {
                (cells[next], cells[here.midpoint(next)]) = (OPEN, OPEN);
                path.push(next as u32);
            }
            None => _ = path.pop(),
        }
    }
}
