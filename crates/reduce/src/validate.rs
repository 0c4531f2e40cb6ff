//! Refuses rules that make no sense, whatever the kind. Each kind adds its own refusals.

use grid_model::{Board, Role, Wrap};

use crate::rules::ORTHOGONAL;
use crate::{Error, Kind, Lines, Problem, Rules, Sides};

const MAX_MOVES: usize = 1000;

/// All weights and costs together stay below this, so that sums of them need no checks.
const MAX_TOTAL: u128 = 1 << 124;

pub(crate) fn list_lengths(board: &Board, rules: &Rules) -> Result<(), Error> {
    let of_tiles =
        board.tiles().iter().flat_map(|tile| [&tile.moves, &tile.requires]).flatten().map(Vec::len);
    if of_tiles.chain([rules.moves.len(), rules.requires.len(), rules.lines.len()]).any(|len| len > MAX_MOVES)
    {
        return Err(Error::invalid(
            format!("there are more than {MAX_MOVES} moves, offsets or lines"),
            "list fewer",
        ));
    }
    for (labels, count) in [(&rules.row_labels, board.rows()), (&rules.column_labels, board.columns())] {
        if !labels.is_empty() && labels.len() != count as usize {
            return Err(Error::invalid("the labels do not fit the board", "give one for each row or column"));
        }
    }
    for (key, len) in [("capacity", rules.capacity.len()), ("demand", rules.demand.len())] {
        if len > 1 && len != board.len() {
            let cure = format!("give one number, or {} rows of {}", board.rows(), board.columns());
            return Err(Error::invalid(format!("`{key}` does not fit the board"), cure).at_key(key));
        }
    }
    Ok(())
}

pub(crate) fn shared_rules(problem: &Problem) -> Result<(), Error> {
    if problem.rules.kind.uses("goal") {
        goals(&problem.rules).map_err(|error| error.at_key("goal"))?;
    }
    for (family, lines) in problem.rules.lines.iter().enumerate() {
        quotas(&problem.board, lines).map_err(|error| error.in_family(family))?;
    }
    roles(problem)
}

fn goals(rules: &Rules) -> Result<(), Error> {
    let goals = &rules.goals;
    if goals.is_empty() {
        return Err(Error::invalid("there is no goal", "give at least one"));
    }
    for (position, goal) in goals.iter().enumerate() {
        if goal.stands_alone() && goals.len() > 1 {
            let cure = "in a list, use `most`, `fewest`, `heaviest` or `lightest`";
            return Err(Error::invalid(format!("the goal `{goal}` stands only alone"), cure));
        }
        if goals[..position].contains(goal) {
            return Err(Error::invalid(format!("the goal `{goal}` is listed twice"), "list it once"));
        }
        if !goal.stands_alone() && !rules.kind.takes(*goal) {
            let cause = format!("the goal `{goal}` has no meaning in `{}`", rules.kind);
            return Err(Error::invalid(cause, "use `most`, `fewest`, `heaviest` or `lightest`"));
        }
    }
    Ok(())
}

fn quotas(board: &Board, lines: &Lines) -> Result<(), Error> {
    lines.family.fits(board)?;
    let count = lines.line_count(board);
    for (key, len) in [("min", lines.min.len()), ("max", lines.max.len()), ("cost", lines.cost.len())] {
        if len != 1 && len != count {
            let cure = format!("give 1 number or {count}");
            return Err(Error::invalid("a list of quotas or costs has the wrong length", cure).at_key(key));
        }
    }
    let pairs = lines.min.iter().cycle().zip(lines.max.iter().cycle());
    for (&min, &max) in pairs.take(lines.min.len().max(lines.max.len())) {
        if let Some(max) = max.filter(|&max| min > max) {
            let cause = format!("`min` is {min}, which is above `max`, {max}");
            return Err(Error::invalid(cause, "raise `max`").at_key("min"));
        }
    }
    if lines.cost.iter().any(|&cost| cost < 0) {
        return Err(Error::invalid("a cost is negative", "make it 0 or more").at_key("cost"));
    }
    Ok(())
}

fn roles(problem: &Problem) -> Result<(), Error> {
    let kind = problem.rules.kind;
    for (role, name) in [(Role::Fixed, "a fixed cell"), (Role::Source, "a source"), (Role::Sink, "a sink")] {
        let has_role = |kind: &&Kind| kind.definition().roles().contains(&role);
        if let Some(cell) = problem.cells_with(role).next().filter(|_| !has_role(&&kind)) {
            let symbol = &problem.board.tile(cell).symbol;
            let kinds: Vec<_> = Kind::ALL.iter().filter(has_role).map(|kind| format!("`{kind}`")).collect();
            let cause = format!(
                "`{symbol}` at {} is {name}, which has no meaning in `{kind}`",
                problem.place_of(cell)
            );
            let cure =
                format!("give `{symbol}` another role in `tiles`, or use the kind {}", kinds.join(" or "));
            return Err(Error::invalid(cause, cure).at_cell(cell));
        }
    }
    Ok(())
}

/// Returns the sum of the sizes of the cells' weights, if with the costs it is within the limit.
pub(crate) fn total_weight(board: &Board, rules: &Rules) -> Result<i128, Error> {
    let weights = match board.weight_list() {
        Some(weights) => weights.iter().map(i128::unsigned_abs).fold(0, u128::saturating_add),
        None => board
            .census()
            .map(|(tile, count)| tile.weight.unsigned_abs().saturating_mul(count as u128))
            .fold(0, u128::saturating_add),
    };
    let sides = rules.sides.iter().flat_map(Sides::numbers).chain([rules.boundary]);
    let dearest_side = sides.map(i128::unsigned_abs).max().unwrap_or(0);
    let dearest_segments =
        rules.lines.iter().map(|lines| lines.cost.iter().max().map_or(0, |cost| cost.unsigned_abs()));
    let per_cell = dearest_segments.fold(dearest_side.saturating_mul(4), u128::saturating_add);
    let all = weights.saturating_add(per_cell.saturating_mul(board.len() as u128));
    if all < MAX_TOTAL { Ok(weights as i128) } else { Err(Error::Overflow) }
}

/// No open cell may demand more than `capacity` gives it.
pub(crate) fn amounts(
    problem: &Problem,
    capacity: impl Fn(grid_model::Cell) -> Option<u64>,
) -> Result<(), Error> {
    if problem.rules.demand.is_empty() {
        return Ok(());
    }
    for cell in problem.cells_with(Role::Open) {
        let demand = problem.demand(cell);
        if let Some(capacity) = capacity(cell).filter(|&capacity| demand > capacity) {
            let place = problem.place_of(cell);
            let cause = format!("`demand` is {demand} at {place}, which is above its `capacity`, {capacity}");
            return Err(Error::invalid(cause, "raise `capacity`").at_key("demand"));
        }
    }
    Ok(())
}

/// For kinds whose walks pass the cells.
pub(crate) fn no_negative_weight(problem: &Problem) -> Result<(), Error> {
    let board = &problem.board;
    let least = match board.weight_list() {
        Some(weights) => weights.iter().fold(0, i128::min),
        None => board.census().map(|(tile, _)| tile.weight).fold(0, i128::min),
    };
    if least == 0 {
        return Ok(());
    }
    match board.cells().find(|&cell| board.weight(cell) < 0 && board.role(cell) != Role::Wall) {
        None => Ok(()),
        Some(cell) => {
            let (place, kind) = (problem.place_of(cell), problem.rules.kind);
            let cause = format!("the weight at {place} is negative, which has no meaning in `{kind}`");
            Err(Error::invalid(cause, "make it 0 or more").at_cell(cell))
        }
    }
}

/// Tables of sides must fit the board, and have no entry for a side on its border or its seam.
pub(crate) fn side_tables(problem: &Problem, key: &'static str) -> Result<(), Error> {
    let Some(Sides::Each { right, down }) = &problem.rules.sides else { return Ok(()) };
    let rows = problem.board.rows() as usize;
    let columns = problem.board.columns() as usize;
    let (inner_rows, inner_columns) = (rows.saturating_sub(1), columns.saturating_sub(1));
    if right.len() != rows * inner_columns || down.len() != inner_rows * columns {
        let cure =
            format!("give `right` {rows} rows of {inner_columns}, and `down` {inner_rows} rows of {columns}");
        return Err(Error::invalid(format!("the tables of `{key}` do not fit the board"), cure).at_key(key));
    }
    let has_border = problem.rules.border_is_sink && problem.rules.kind.uses("border");
    if problem.board.wrap() != Wrap::default() || has_border {
        let cause = format!("the tables of `{key}` have no entries for the sides on the board's edge");
        return Err(Error::invalid(cause, "give one number, or remove `wrap` and `border`").at_key(key));
    }
    Ok(())
}

/// For kinds whose walks cross the sides.
pub(crate) fn crossed_sides(problem: &Problem) -> Result<(), Error> {
    let Some(sides) = &problem.rules.sides else { return Ok(()) };
    side_tables(problem, "sides")?;
    if sides.numbers().any(|number| number < 0) {
        return Err(Error::invalid("a number in `sides` is negative", "make it 0 or more").at_key("sides"));
    }
    let mut moves = problem.rules.moves.iter().chain(problem.tile_moves().iter().flatten());
    if let Some(step) = moves.find(|step| !ORTHOGONAL.contains(step)) {
        let cause = format!("the move [{}, {}] crosses no single side", step.down, step.right);
        return Err(Error::invalid(cause, "use orthogonal moves, or remove `sides`").at_key("sides"));
    }
    Ok(())
}

/// The weights must stay within the limit even if each open cell is used as often as `uses` says.
pub(crate) fn weights_times(problem: &Problem, uses: impl Fn(grid_model::Cell) -> u64) -> Result<(), Error> {
    let at_most = |cell| problem.board.weight(cell).unsigned_abs().saturating_mul(uses(cell).into());
    let total = problem.cells_with(Role::Open).map(at_most).fold(0, u128::saturating_add);
    if total < MAX_TOTAL { Ok(()) } else { Err(Error::Overflow) }
}
