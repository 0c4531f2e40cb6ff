//! How deep, large and laborious a model may be.

/// Brackets, calls and signs inside one another; lists inside lists; and `max`, `abs` and the like inside one another.
pub const DEPTH: usize = 40;

/// The loop names that are in use at once.
pub const LOOP_NAMES: usize = 60;

/// The items of a list, range or family, with those of the lists inside. Also the variables, and the rows.
pub const ITEMS: usize = 10_000_000;

/// The terms of all rows, and the items and terms that all `let`s hold.
pub const TERMS: usize = 40_000_000;

/// The turns of all loops, and the items that functions go through.
pub const STEPS: u64 = 500_000_000;

/// The values that a sum can take, if its square is anything but a cost in a goal.
pub const SQUARE_VALUES: i128 = 10_000;
