//! What the checks have in common. No model uses this module.

use grid_model::{Board, Cell, Numbers, Role};

use crate::{Answer, Certificate, Problem, Refusal, Segment};
use base::memory::filled;

/// Returns early with [`Refusal::Illegal`] unless the condition holds.
macro_rules! legal {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Refusal::Illegal($crate::kinds::checking::worded(|| format!($($message)+))));
        }
    };
}

/// Returns early with [`Refusal::Unproved`] unless the condition holds.
macro_rules! proved {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Refusal::Unproved($crate::kinds::checking::worded(|| format!($($message)+))));
        }
    };
}
pub(super) use {legal, proved};

/// Keeps the wording of a refusal out of the loops that check each cell.
#[cold]
#[inline(never)]
pub(super) fn worded(message: impl FnOnce() -> String) -> String {
    message()
}

pub(super) fn wrong_answer(problem: &Problem) -> Refusal {
    Refusal::Illegal(format!("this is not an answer to a `{}` problem", problem.rules.kind))
}

pub(super) fn wrong_certificate() -> Refusal {
    Refusal::Unproved("this type of certificate proves nothing here".into())
}

/// Adds `amount` × `times` to a total that a stranger's certificate could make overflow.
#[inline(always)]
pub(super) fn add_times(total: &mut i128, amount: i128, times: i128) -> Result<(), Refusal> {
    // A checked product of 128 bits is slow, and two of 64 bits need no check.
    let product = match (i64::try_from(amount), i64::try_from(times)) {
        (Ok(amount), Ok(times)) => Some(i128::from(amount) * i128::from(times)),
        _ => amount.checked_mul(times),
    };
    *total = product.and_then(|product| total.checked_add(product)).ok_or_else(too_large)?;
    Ok(())
}

#[cold]
pub(super) fn too_large() -> Refusal {
    Refusal::Unproved("the certificate's totals are too large for 128 bits".into())
}

/// The certificate's bound must be just what the answer reaches.
pub(super) fn meets(problem: &Problem, reached: i128, bound: i128) -> Result<(), Refusal> {
    proved!(
        reached == bound,
        "the answer reaches {}, but the certificate's bound is {}",
        problem.number(reached),
        problem.number(bound)
    );
    Ok(())
}

/// The index of a cell that is claimed to be on the board.
#[inline(always)]
pub(super) fn index_of(problem: &Problem, cell: Cell) -> Result<usize, Refusal> {
    let index = problem.board.find(cell);
    let what = || if problem.board.contains(cell) { "an open cell" } else { "on the board" };
    legal!(index.is_some(), "{} is not {}", problem.place_of(cell), what());
    Ok(index.unwrap_or_default())
}

/// The index of a cell that is claimed to be open.
#[inline(always)]
pub(super) fn open_index(problem: &Problem, cell: Cell) -> Result<usize, Refusal> {
    let index = index_of(problem, cell)?;
    legal!(problem.board.role(cell) == Role::Open, "{} is not an open cell", problem.place_of(cell));
    Ok(index)
}

/// How many moves lead from `from` to `to`, which is off the board if `None`. Only there, and on a narrow board that
/// wraps, can it be several.
#[inline]
pub(super) fn moves_between(problem: &Problem, from: Cell, to: Option<Cell>) -> usize {
    let landed = problem.moves_at(from).iter().map(|&step| problem.board.step(from, step));
    landed.filter(|&landed| landed == to && to != Some(from)).count()
}

#[inline(always)]
pub(super) fn is_move(problem: &Problem, from: Cell, to: Option<Cell>) -> bool {
    to != Some(from) && problem.moves_at(from).iter().any(|&step| problem.board.step(from, step) == to)
}

/// The number that `sides` has for a move, times the sides by which it can be made; `None` without `sides`.
#[inline]
pub(super) fn across(problem: &Problem, from: Cell, to: Option<Cell>) -> Option<i128> {
    let sides = problem.rules.sides.as_ref()?;
    let steps = problem.moves_at(from).iter().filter(|&&step| problem.board.step(from, step) == to);
    Some(steps.map(|&step| sides.at(&problem.board, from, step)).sum())
}

/// The certificate of each goal.
pub(super) fn per_goal<'a>(
    problem: &Problem,
    certificate: &'a Certificate,
) -> Result<&'a [Certificate], Refusal> {
    let parts = match certificate {
        Certificate::Goals(parts) => parts,
        single => std::slice::from_ref(single),
    };
    let goals = problem.goals.len();
    proved!(parts.len() == goals, "there are {goals} goals, but the certificate is for {}", parts.len());
    Ok(parts)
}

/// Adds `amount` to one of a list of totals.
#[inline(always)]
pub(super) fn add_at(totals: &mut Numbers, position: usize, amount: i128) -> Result<i128, Refusal> {
    let total = totals.get(position).checked_add(amount).ok_or_else(too_large)?;
    totals.set(position, total)?;
    Ok(total)
}

/// Adds the most that `margin` times an amount between two bounds can be. Refuses if that has no limit.
#[inline]
pub(super) fn add_best_case(
    total: &mut i128,
    margin: i128,
    lower: i128,
    upper: Option<i128>,
) -> Result<(), Refusal> {
    proved!(margin <= 0 || upper.is_some(), "the certificate puts a price on something that has no limit");
    add_times(total, margin, if margin > 0 { upper.unwrap_or(0) } else { lower })
}

/// Distinct open or fixed cells, with every fixed cell among them.
pub(super) struct Chosen<'a> {
    pub(super) cells: &'a [Cell],
    pub(super) is_chosen: Vec<bool>,
    pub(super) weight: i128,
}

impl<'a> Chosen<'a> {
    pub(super) fn new(problem: &Problem, answer: &'a Answer) -> Result<Self, Refusal> {
        let (board, Answer::Cells(cells)) = (&problem.board, answer) else {
            return Err(wrong_answer(problem));
        };
        let mut choice = Chosen { cells, is_chosen: filled(board.len(), false)?, weight: 0 };
        for &cell in cells {
            let index = index_of(problem, cell)?;
            legal!(
                matches!(board.role(cell), Role::Open | Role::Fixed),
                "{} is not an open cell",
                problem.place_of(cell)
            );
            legal!(!choice.is_chosen[index], "{} is chosen twice", problem.place_of(cell));
            choice.is_chosen[index] = true;
            choice.weight += board.weight(cell);
        }
        for cell in problem.cells_with(Role::Fixed) {
            legal!(
                choice.is_chosen[board.index(cell)],
                "the fixed cell at {} is not chosen",
                problem.place_of(cell)
            );
        }
        Ok(choice)
    }
}

/// Refuses segments of families that the rules do not have.
pub(super) fn known_families(
    problem: &Problem,
    segments: impl Iterator<Item = Segment>,
) -> Result<(), Refusal> {
    if let Some(last) = segments.map(|segment| segment.family).max() {
        legal!(
            (last as usize) < problem.rules.lines.len(),
            "the rules have no family of lines numbered {last}"
        );
    }
    Ok(())
}

/// The first open cell whose flag is not set.
pub(super) fn first_open_without(board: &Board, flags: &[bool]) -> Option<Cell> {
    let mut is_open = [false; 256];
    is_open.iter_mut().zip(board.tiles()).for_each(|(open, tile)| *open = tile.role == Role::Open);
    let is_missed = |(&code, &flag): (&u8, &bool)| is_open[usize::from(code)] & !flag;
    let cells = || board.codes().iter().zip(flags);
    // A pass that cannot stop early is several times as fast, and nearly always finds nothing.
    let any = board
        .tiles()
        .iter()
        .zip(0..=u8::MAX)
        .filter(|(tile, _)| tile.role == Role::Open)
        .any(|(_, open)| cells().fold(false, |any, (&code, &flag)| any | (code == open) & !flag));
    cells().take_while(|_| any).position(is_missed).map(|index| board.cell(index))
}
