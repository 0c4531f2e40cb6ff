//! The check of rooks and their cover, on 64 cells at a time. It only accepts: the general check words each refusal.

use base::memory::filled;
use base::parallel_map;
use grid_model::{Board, Cell, Role, Step, Wrap};

use super::check_quotas::counts_cells;
use crate::{Lines, Problem, Refusal, Segment};

/// A narrower board would waste most of each word.
const NARROWEST: u32 = 16;

/// Whether the pieces are legal, and the cover shows that no more are.
pub(super) fn proves(
    problem: &Problem,
    cells: &[Cell],
    cover: &[Segment],
    threads: usize,
) -> Result<bool, Refusal> {
    let (board, rules) = (&problem.board, &problem.rules);
    let is_line_of_sight = |lines: &Lines| {
        matches!(lines.family.step(), Some(Step::ROW | Step::COLUMN))
            && (lines.min == [0] && lines.max == [Some(1)] && lines.window.is_none())
    };
    let is_plain = counts_cells(problem) && problem.has_plain_amounts() && rules.moves.is_empty();
    let is_flat = board.wrap() == Wrap::default() && !board.is_listed() && board.columns() >= NARROWEST;
    if !(is_plain && is_flat && rules.lines.iter().all(is_line_of_sight) && board.count(Role::Fixed) == 0)
        || cells.len() != cover.len()
    {
        return Ok(false);
    }
    let (pieces, open) = base::join(
        threads,
        || marked(board, cells.iter().copied()),
        || board.bits(|tile| tile.role == Role::Open),
    );
    let (Some(pieces), mut uncovered) = (pieces?, open?) else { return Ok(false) };
    let count = |bits: &[u64]| bits.iter().map(|word| word.count_ones() as usize).sum::<usize>();
    if count(&pieces) != cells.len() || !is_within(&pieces, &uncovered) {
        return Ok(false);
    }

    let covered_by = |family: usize, lines: &Lines| {
        let step = lines.family.step().unwrap_or(Step::ROW);
        let clear = board.bits(|tile| lines.family.passes_walls() || !tile.stops(step))?;
        let own = cover.iter().filter(|segment| segment.family as usize == family);
        let Some(mut listed) = marked(board, own.map(|segment| segment.start))? else { return Ok(None) };
        let mut clashes = 0;
        sweep(board, step, &clear, &pieces, |word, seen| clashes |= seen & pieces[word]);
        let starts = listed.clone();
        sweep(board, step, &clear, &starts, |word, seen| listed[word] |= seen);
        let holds = clashes == 0 && is_within(&pieces, &clear) && is_within(&starts, &clear);
        Ok::<_, Refusal>(holds.then_some((count(&starts), listed)))
    };
    let mut room = 0;
    for family in parallel_map(rules.lines.iter().collect(), threads, covered_by) {
        let Some((segments, covered)) = family? else { return Ok(false) };
        room += segments;
        uncovered.iter_mut().zip(covered).for_each(|(uncovered, covered)| *uncovered &= !covered);
    }
    Ok(room == cover.len() && count(&uncovered) == 0)
}

fn is_within(part: &[u64], whole: &[u64]) -> bool {
    part.iter().zip(whole).all(|(part, whole)| part & !whole == 0)
}

/// The cells, laid out as [`Board::bits`] does. `None` if one is off the board.
fn marked(board: &Board, cells: impl Iterator<Item = Cell>) -> Result<Option<Vec<u64>>, Refusal> {
    let width = board.columns().div_ceil(64) as usize;
    let mut bits = filled(board.rows() as usize * width, 0u64)?;
    for cell in cells {
        if !board.contains(cell) {
            return Ok(None);
        }
        bits[cell.row as usize * width + cell.column as usize / 64] |= 1 << (cell.column % 64);
    }
    Ok(Some(bits))
}

/// Visits each word with the cells in it that a mark further back sees, across `clear` cells.
fn sweep(board: &Board, step: Step, clear: &[u64], marks: &[u64], mut visit: impl FnMut(usize, u64)) {
    let width = board.columns().div_ceil(64) as usize;
    let mut above = vec![0; width];
    for row in (0..marks.len()).step_by(width) {
        let mut before = 0;
        for (word, above) in (row..).zip(&mut above) {
            let (clear, marks) = (clear[word], marks[word]);
            let seen = if step == Step::ROW {
                // Adding a bit to a run of ones carries through the rest of the run.
                let next = (marks << 1 | before) & clear;
                (clear.wrapping_add(next) ^ clear | next) & clear
            } else {
                *above & clear
            };
            (before, *above) = ((seen | marks) >> 63, seen | marks);
            visit(word, seen);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::check_quotas::{Held, quotas_and_cover};
    use grid_model::Family;

    use super::*;
    use crate::{Answer, Certificate, Kind, Options, Rules, solve};

    #[test]
    fn it_accepts_each_solution_and_nothing_that_the_general_check_refuses() {
        let mut rng = fastrand::Rng::with_seed(1);
        let lines = [Step::ROW, Step::COLUMN].map(|step| Lines::new(Family::along(step))).into();
        let (rooks, mut refusals) = (Rules { lines, ..Rules::new(Kind::Place) }, 0);
        for _ in 0..200 {
            let (rows, columns, walls) = (rng.u32(1..7), rng.u32(NARROWEST..140), rng.u32(2..90));
            let mut symbol = |_| if rng.u32(..walls) > 0 { '.' } else { ['X', '~'][rng.usize(..2)] };
            let drawing = Vec::from_iter((0..rows).map(|_| String::from_iter((0..columns).map(&mut symbol))));
            let problem = Problem::new(Board::from_rows(&drawing).unwrap(), rooks.clone()).unwrap();
            let best = solve(&problem, &Options::default()).unwrap();
            let (Some(Answer::Cells(cells)), Some(Certificate::Cover(cover))) =
                (best.answer, best.certificate)
            else {
                panic!("rooks have cells and a cover")
            };
            assert!(proves(&problem, &cells, &cover, 2).unwrap());
            for _ in 0..20 {
                let (mut cells, mut cover) = (cells.clone(), cover.clone());
                let (place, cell) =
                    (rng.usize(..cells.len()), Cell { row: rng.u32(..=rows), column: rng.u32(..=columns) });
                match rng.u8(..4) {
                    0 => cells[place] = cell,
                    1 => cells[place].column = cell.column,
                    2 => cover[place].start = cell,
                    _ => cover[place].family = rng.u32(..3),
                }
                let answer = Answer::Cells(cells.clone());
                let general = Held::new(&problem, &answer)
                    .and_then(|held| quotas_and_cover(&problem, &held, Some(&cover), 1));
                refusals += usize::from(general.is_err());
                assert!(general.is_ok() || !proves(&problem, &cells, &cover, 1).unwrap(), "{drawing:?}");
            }
        }
        assert!(refusals > 1000);
    }
}
