//! Works out expressions.
//!
//! Data is worked out here alone. So is everything else once the variables have values, which is how an answer is
//! judged. Until then, an operation on an unknown is handed to the [`Lowering`].

mod functions;
mod lookup;
mod loops;
mod operators;

use smallvec::SmallVec;

pub(crate) use self::loops::Index;
use crate::board::{Distances, Ground};
use crate::budget::Budget;
use crate::code::{Code, Step};
use crate::error::{Error, Place, Result};
use crate::limits;
use crate::lower::{Linear, Lowering};
use crate::specification::Entry;
use crate::syntax::Connective;
use crate::value::{Value, too_long};
use crate::words::{Words, shortened};

const SLOTS: usize = 64;

type Arguments = SmallVec<[Value; 4]>;

/// What all evaluation of one model shares.
#[derive(Debug)]
pub(crate) struct Setting {
    pub(crate) entries: Vec<Entry>,
    pub(crate) ground: Option<Ground>,
    pub(crate) memo_count: usize,
    pub(crate) index_count: usize,
}

pub(crate) struct Evaluator<'a> {
    setting: &'a Setting,
    /// The board, if it has labels.
    labelled: Option<&'a Ground>,
    pub(crate) budget: &'a Budget,
    pub(crate) globals: Vec<Value>,
    /// `None` when an answer is judged.
    pub(crate) lowering: Option<Lowering<'a>>,
    locals: [Value; SLOTS],
    /// When each slot was last set, on a clock that ticks each time that one is.
    stamps: [u64; SLOTS],
    clock: u64,
    memos: Vec<Option<(u64, Value)>>,
    /// They hold only data, so those of the expansion serve again when an answer is judged.
    pub(crate) indexes: Vec<Index>,
    /// The memos that may hold something.
    in_use: Vec<usize>,
    distances: Distances,
    /// The items and terms that families hold so far.
    held: usize,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(setting: &'a Setting, globals: Vec<Value>, budget: &'a Budget) -> Evaluator<'a> {
        Evaluator {
            setting,
            labelled: setting.ground.as_ref().filter(|ground| ground.has_labels()),
            budget,
            globals,
            lowering: None,
            locals: [const { Value::ZERO }; SLOTS],
            stamps: [0; SLOTS],
            clock: 0,
            memos: vec![None; setting.memo_count],
            indexes: (0..setting.index_count).map(|_| Index::Unused).collect(),
            in_use: Default::default(),
            distances: Distances::default(),
            held: 0,
        }
    }

    /// Frees what was kept for the loops of an entry.
    pub(crate) fn forget(&mut self) {
        self.in_use.drain(..).for_each(|memo| self.memos[memo] = None);
    }

    pub(crate) fn words(&self) -> Words<'a> {
        Words(self.labelled.map(|ground| &ground.labels))
    }

    /// The text of an expression, for a message.
    fn source(&self, place: Place) -> String {
        shortened(&self.setting.entries[place.entry()].text[place.span()])
    }

    pub(crate) fn lowering(&mut self, place: Place) -> &mut Lowering<'a> {
        let lowering = self.lowering.as_mut().expect("an answer has no unknowns");
        lowering.place = place;
        lowering
    }

    #[inline]
    pub(crate) fn value(&mut self, code: &Code) -> Result<Value> {
        match &code.step {
            Step::Local(slot) => Ok(self.locals[*slot].clone()),
            Step::Constant(value) => Ok(value.clone()),
            _ => self.compound(code).map_err(|error| error.at(code.place)),
        }
    }

    fn compound(&mut self, code: &Code) -> Result<Value> {
        self.budget.spend(1)?;
        match &code.step {
            Step::Local(_) | Step::Constant(_) => self.value(code),
            Step::Global(global) => Ok(self.globals[*global].clone()),
            Step::Invariant { memo, slot, code } => self.invariant(*memo, *slot, code),
            Step::List(items) => self.list(items),
            Step::Comprehension(_) => Value::list(self.collect(code)?),
            Step::Negative(operand) => self.negative(operand),
            Step::Not(operand) => match self.condition(operand)? {
                Truth::Known(holds) => Ok(Value::truth(!holds)),
                Truth::Unknown(truth) => Ok(truth.complement()?.into_value()),
            },
            Step::Square(operand) => self.square(operand, code.place),
            Step::Arithmetic(first, rest) => self.arithmetic(first, rest),
            Step::Comparison(first, rest) => self.comparison(first, rest, code.place),
            Step::Logic { connective, parts, is_condition } => {
                self.logic(*connective, parts, *is_condition, code.place)
            }
            Step::Choice(parts) => self.choice(parts, code.place),
            Step::Aggregate(aggregate, items) => self.aggregate(*aggregate, items, code.place),
            Step::Call(function, arguments) => self.call(*function, arguments, code.place),
            Step::Index(table, key) => self.index(table, key, false),
            Step::Get(table, key) => self.index(table, key, true),
            Step::Slice { table, given, parts, width } => self.slice(table, *given, parts, *width),
        }
    }

    fn invariant(&mut self, memo: usize, slot: usize, code: &Code) -> Result<Value> {
        match &self.memos[memo] {
            Some((stamp, value)) if *stamp == self.stamps[slot] => return Ok(value.clone()),
            Some(_) => {}
            None => self.in_use.push(memo),
        }
        let value = self.value(code)?;
        self.memos[memo] = Some((self.stamps[slot], value.clone()));
        Ok(value)
    }

    fn values(&mut self, codes: &[Code]) -> Result<Arguments> {
        let mut values = Arguments::new();
        for code in codes {
            values.push(self.value(code)?);
        }
        Ok(values)
    }

    fn list(&mut self, items: &[Code]) -> Result<Value> {
        self.budget.spend(items.len())?;
        let items = self.values(items)?;
        Value::pair(&items).map_or_else(|| Value::list(items.into_vec()), Ok)
    }

    /// The items that a function such as `sum` would go through.
    fn collect(&mut self, code: &Code) -> Result<Vec<Value>> {
        let (mut items, mut size) = (Vec::new(), 0);
        self.each_item(code, &mut |_, item| {
            size += item.size();
            if size > limits::ITEMS {
                return Err(too_long());
            }
            base::memory::push(&mut items, item)?;
            Ok(true)
        })?;
        Ok(items)
    }

    pub(crate) fn condition(&mut self, code: &Code) -> Result<Truth> {
        let value = self.value(code)?;
        self.truth(value, code.place)
    }

    /// As in Python, 0 and what is empty are false.
    #[inline]
    fn truth(&mut self, value: Value, place: Place) -> Result<Truth> {
        Ok(Truth::Known(match value {
            Value::Whole(number, _) => number != 0,
            Value::Text(_, text) => !text.is_empty(),
            Value::Variable(_) | Value::Formula(_) => {
                return self.unknown_truth(value, place).map_err(|error| error.at(place));
            }
            Value::Table(_, table) => !table.values.is_empty(),
            _ => value.list_len() != Some(0),
        }))
    }

    fn unknown_truth(&mut self, value: Value, place: Place) -> Result<Truth> {
        let linear = self.linear(value, place)?;
        let truth = self.lowering(place).truth(linear)?;
        Ok(if truth.terms.is_empty() {
            Truth::Known(truth.constant.units() != 0)
        } else {
            Truth::Unknown(Box::new(truth))
        })
    }

    fn logic(
        &mut self,
        connective: Connective,
        parts: &[Code],
        is_condition: bool,
        place: Place,
    ) -> Result<Value> {
        let (decisive, mut unknowns) = (connective == Connective::Or, Vec::new());
        for (position, part) in parts.iter().enumerate() {
            let (value, is_last) = (self.value(part)?, position + 1 == parts.len());
            if !is_condition && unknowns.is_empty() && is_last {
                return Ok(value);
            }
            // Which operand comes out would depend on the answer. Among truths that makes no difference.
            if !is_condition
                && (value.is_unknown() || !unknowns.is_empty())
                && !self.is_truth(&value, part.place)?
            {
                let cure = "compare it, as in `x > 0`";
                return Err(Error::new(
                    "beside a variable, `and` and `or` need truths, but this may be another number",
                    cure,
                )
                .at(part.place));
            }
            match self.truth(value.clone(), part.place)? {
                Truth::Known(holds) if holds == decisive => {
                    return Ok(if is_condition { Value::truth(holds) } else { value });
                }
                Truth::Known(_) => {}
                Truth::Unknown(truth) => unknowns.push(*truth),
            }
        }
        self.joined(connective, unknowns, place)
    }

    pub(crate) fn is_truth(&mut self, value: &Value, place: Place) -> Result<bool> {
        match Linear::from_value(value.clone()) {
            Some(mut linear) if value.is_unknown() => {
                linear.tidy().and_then(|()| self.lowering(place).is_truth(&linear))
            }
            _ => Ok(matches!(value, Value::Whole(0 | 1, _))),
        }
    }

    pub(crate) fn joined(
        &mut self,
        connective: Connective,
        unknowns: Vec<Linear>,
        place: Place,
    ) -> Result<Value> {
        Ok(match connective {
            _ if unknowns.is_empty() => Value::truth(connective == Connective::And),
            Connective::And => self.lowering(place).all(unknowns)?.into_value(),
            Connective::Or => self.lowering(place).any(unknowns)?.into_value(),
        })
    }

    fn choice(&mut self, [then, condition, otherwise]: &[Code; 3], place: Place) -> Result<Value> {
        let holds = match self.condition(condition)? {
            Truth::Known(holds) => return self.value(if holds { then } else { otherwise }),
            Truth::Unknown(holds) => *holds,
        };
        let (then, otherwise) = (self.linear_value(then)?, self.linear_value(otherwise)?);
        self.lowering(place).choice(holds, then, otherwise).map(Linear::into_value)
    }
}

pub(crate) enum Truth {
    Known(bool),
    Unknown(Box<Linear>),
}
