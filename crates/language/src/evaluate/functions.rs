//! The built-in functions.

use base::Number;
use grid_model::Cell;

use super::operators::Total;
use super::{Evaluator, Truth};
use crate::board::{self, Ground};
use crate::code::{Aggregate, Code, Function};
use crate::error::{Error, Place, Result};
use crate::keys::Keys;
use crate::limits;
use crate::lower::Linear;
use crate::syntax::Connective;
use crate::value::{Axis, Value, too_long};

impl Evaluator<'_> {
    pub(super) fn aggregate(&mut self, aggregate: Aggregate, items: &Code, place: Place) -> Result<Value> {
        match aggregate {
            Aggregate::Sum => {
                let mut total = Total::default();
                self.each_item(items, &mut |this, item| this.add(&mut total, 1, &item).map(|()| true))?;
                total.into_value()
            }
            Aggregate::Min | Aggregate::Max => self.extreme(aggregate == Aggregate::Max, items, place),
            Aggregate::All | Aggregate::Any => {
                let (decisive, mut unknowns) = (aggregate == Aggregate::Any, Vec::new());
                let is_undecided =
                    self.each_item(items, &mut |this, item| match this.truth(item, place)? {
                        Truth::Known(holds) => Ok(holds != decisive),
                        Truth::Unknown(truth) => keep(&mut unknowns, *truth).map(|()| true),
                    })?;
                let connective = if decisive { Connective::Or } else { Connective::And };
                if is_undecided {
                    self.joined(connective, unknowns, place)
                } else {
                    Ok(Value::truth(decisive))
                }
            }
            Aggregate::Distinct => {
                let items = self.collect(items)?;
                if items.iter().any(Value::has_variables) {
                    return Err(Error::new(
                        "`distinct` cannot take variables",
                        "to keep them apart, state `x[a] != x[b]` for each pair",
                    ));
                }
                self.budget.spend(items.iter().map(Value::size).sum())?;
                Value::list(Keys::distinct(items, 1)?.0.all_parts().to_vec())
            }
        }
    }

    fn extreme(&mut self, is_max: bool, items: &Code, place: Place) -> Result<Value> {
        let (mut best, mut unknowns) = (None, Vec::new());
        self.each_item(items, &mut |this, item| {
            if item.is_unknown() {
                keep(&mut unknowns, this.linear(item, place)?)?;
            } else if best.as_ref().map_or(Ok(true), |best| {
                this.order(&item, best).map(|order| order.is_ne() && order.is_gt() == is_max)
            })? {
                best = Some(item);
            }
            Ok(true)
        })?;
        match best {
            Some(best) if unknowns.is_empty() => return Ok(best),
            Some(Value::Infinity(sign)) if (sign > 0) == is_max => return Ok(Value::Infinity(sign)),
            Some(Value::Infinity(_)) => {}
            Some(best) => unknowns.push(self.linear(best, place)?),
            None if unknowns.is_empty() => {
                let name = if is_max { "max" } else { "min" };
                let cure = format!(
                    "add a value to fall back on, as in `{name}([0] + [… for …])`, or leave this turn out with an `if`"
                );
                return Err(Error::new(format!("`{name}` has nothing to choose from"), cure));
            }
            None => {}
        }
        let lowering = self.lowering(place);
        Ok(if is_max { lowering.greatest(unknowns) } else { lowering.least(unknowns) }?.into_value())
    }

    pub(super) fn call(&mut self, function: Function, codes: &[Code], place: Place) -> Result<Value> {
        let arguments = self.values(codes)?;
        if let Some(ground) = self.setting.ground.as_ref().filter(|_| function.needs_board()) {
            return self.on_board(ground, function, &arguments, codes);
        }
        let (first, number) = (&arguments[0], arguments[0].as_number());
        match (function, first) {
            (Function::Range, _) => self.range(&arguments, codes),
            (Function::Split, _) => self.split(&arguments),
            (Function::Len, _) => Ok(Value::whole(self.iterable(first.clone())?.1 as i64)),
            (Function::Abs, Value::Infinity(_)) => Ok(Value::Infinity(1)),
            (Function::Abs, Value::Variable(_) | Value::Formula(_)) => {
                let sum = self.linear(first.clone(), place)?;
                Ok(self.lowering(place).greatest(vec![sum.clone(), sum.negated()?])?.into_value())
            }
            (Function::Number, Value::Text(_, text)) => {
                text.trim().parse().map(Value::number).map_err(|_| {
                    Error::new(
                        format!("{} is not a number", self.words().describe(first)),
                        "leave it out with a filter, such as `if tile[cell] in '0123456789'`",
                    )
                })
            }
            (Function::Number, &Value::Whole(line, axis))
                if let Some(label) = self.words().label(line, axis) =>
            {
                label.parse().map(Value::number).map_err(|_| {
                    Error::new(
                        format!("the label {} is not a number", self.words().write(first)),
                        "without `number`, it is its position",
                    )
                })
            }
            (_, Value::Infinity(_)) => Ok(first.clone()),
            _ => {
                let number = number.ok_or_else(|| self.no_number(first).at(codes[0].place))?;
                Ok(Value::number(match function {
                    Function::Abs => number.max(number.checked_neg().ok_or_else(Error::overflow)?),
                    Function::Floor => number.floor().into(),
                    Function::Ceil => number.ceil().into(),
                    _ => number,
                }))
            }
        }
    }

    /// Each part is a number if it reads as one, as a field of a file is. So a field that is a number has one part.
    fn split(&self, arguments: &[Value]) -> Result<Value> {
        let (text, separators) = match arguments {
            [only, ..] if only.as_number().is_some() => return Value::list(vec![only.clone()]),
            [Value::Text(_, text)] => (text, ",;\n"),
            [Value::Text(_, text), Value::Text(_, separators)] => (text, separators.as_str()),
            _ => {
                return Err(Error::new(
                    "`split` takes only texts",
                    "write `split(text)` or `split(text, ';')`",
                ));
            }
        };
        self.budget.spend(text.len().saturating_mul(separators.len().div_ceil(32)))?;
        let parts = text
            .split(|character| separators.contains(character))
            .map(str::trim)
            .filter(|part| !part.is_empty());
        Value::list(
            parts.map(|part| part.parse().map_or_else(|_| Value::text(part), Value::number)).collect(),
        )
    }

    fn range(&self, arguments: &[Value], codes: &[Code]) -> Result<Value> {
        let mut numbers = [0, 0, 1];
        for ((number, argument), code) in
            numbers[usize::from(arguments.len() == 1)..].iter_mut().zip(arguments).zip(codes)
        {
            *number = match argument {
                &Value::Whole(whole, _) => i128::from(whole),
                Value::Wide(wide) if wide.decimals() == 0 => return Err(too_long()),
                Value::Decimal(..) | Value::Wide(_) => {
                    let cause =
                        format!("`range` needs whole numbers, but this is {}", self.words().write(argument));
                    return Err(Error::new(cause, "round it with `floor` or `ceil`").at(code.place));
                }
                _ => return Err(self.no_number(argument).at(code.place)),
            };
        }
        let [start, end, step] = numbers;
        if step == 0 {
            return Err(Error::new(
                "this range never gets on, because its step is 0",
                "write `range(start, end)`",
            ));
        }
        let len = ((end - start + step - step.signum()) / step).max(0);
        if len > limits::ITEMS as i128 {
            return Err(too_long());
        }
        if let (Ok(start), Ok(step), 3..) = (start.try_into(), step.try_into(), len) {
            return Ok(Value::Range { start, step, len: len as u32 });
        }
        self.budget.spend(len as usize)?;
        Value::list((0..len).map(|count| Value::number(Number::from(start + count * step))).collect())
    }

    fn on_board(
        &mut self,
        ground: &Ground,
        function: Function,
        arguments: &[Value],
        codes: &[Code],
    ) -> Result<Value> {
        let at = |argument: usize| move |error: Error| error.at(codes[argument].place);
        let moves = |argument: usize| board::moves(arguments.get(argument)).map_err(at(argument));
        let cell = |argument: usize| self.coordinates(ground, &arguments[argument]).map_err(at(argument));
        let budget = self.budget;
        budget.spend(arguments.iter().map(Value::size).sum())?;
        let found = match function {
            Function::Neighbours => {
                Value::list(ground.neighbours(cell(0)?, &moves(1)?).into_iter().map(Value::cell).collect())?
            }
            Function::Pairs => ground.pairs(&moves(0)?, budget)?,
            Function::Ray => Value::list(
                ground
                    .ray(cell(0)?, board::direction(&arguments[1]).map_err(at(1))?)
                    .map(Value::cell)
                    .collect(),
            )?,
            Function::Segments => {
                budget.spend(ground.board.len())?;
                ground.segments(board::direction(&arguments[0]).map_err(at(0))?)?
            }
            Function::Placements => ground.placements(board::shape(&arguments[0]).map_err(at(0))?, budget)?,
            Function::Distance => {
                let on_board = |argument: usize| {
                    let [row, column] = cell(argument)?.map(|line| line as u32);
                    let off = || {
                        Error::new(
                            format!("{} is not on the board", self.words().write(&arguments[argument])),
                            "rows and columns count from 0",
                        )
                    };
                    Some(Cell { row, column })
                        .filter(|&cell| ground.board.contains(cell))
                        .ok_or_else(|| at(argument)(off()))
                };
                let (ends, moves) = ([on_board(0)?, on_board(1)?], moves(2)?);
                self.distances.between(ground, ends, moves, budget)?
            }
            _ => match ground.sides.iter().find(|side| Some(side.0.as_str()) == arguments[0].as_text()) {
                Some(side) => side.1.clone(),
                None => {
                    let cause = format!("the board has no side line {}", self.words().write(&arguments[0]));
                    return Err(Error::new(
                        cause,
                        "write the heading of a row or a column of `board-file` in quotes, as in `side('Hours')`",
                    ));
                }
            },
        };
        budget.spend(found.size())?;
        Ok(found)
    }

    fn coordinates(&self, ground: &Ground, cell: &Value) -> Result<[i32; 2]> {
        if let Value::Pair(coordinates, _) = cell {
            return Ok(*coordinates);
        }
        let lines = cell.items().zip([Axis::Row, Axis::Column]);
        let lines: Vec<_> = lines
            .map(|(part, axis)| part.as_text().and_then(|label| ground.line(label, axis)).unwrap_or(part))
            .collect();
        match Value::pair(&lines) {
            Some(Value::Pair(coordinates, _)) if cell.list_len() == Some(2) => Ok(coordinates),
            _ => Err(Error::new(
                format!("a cell is needed here, but this is {}", self.words().describe(cell)),
                "write it as `(row, column)`, in its own brackets",
            )),
        }
    }
}

/// Each takes the room of about ten items.
fn keep(unknowns: &mut Vec<Linear>, unknown: Linear) -> Result<()> {
    if unknowns.len() >= limits::ITEMS / 4 {
        return Err(Error::past_limit("this compares", limits::ITEMS / 4, "variables"));
    }
    Ok(base::memory::push(unknowns, unknown)?)
}
