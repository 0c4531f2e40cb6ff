//! What an expression comes to. Equal values have one form, so that they hash alike.

use std::hash::Hasher;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use base::Number;
use rustc_hash::FxHasher;

use crate::error::{Error, Result};
use crate::keys::Keys;
use crate::limits;
use crate::lower::Linear;

/// Whether a whole number is a row or a column of the board. It changes how the number prints, not what it equals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    None,
    Row,
    Column,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// Also a truth, as 1 or 0.
    Whole(i64, Axis),
    /// Its units and its decimal places, which are not 0.
    Decimal(i64, u32),
    /// A number whose units do not fit in 64 bits.
    Wide(Arc<Number>),
    /// With its sign.
    Infinity(i8),
    /// With its hash.
    Text(u32, Arc<String>),
    /// A list of two small whole numbers, such as a cell.
    Pair([i32; 2], [Axis; 2]),
    /// A list of more than two evenly spaced numbers.
    Range {
        start: i32,
        step: i32,
        len: u32,
    },
    List(Arc<List>),
    /// A family, a table or a record. It equals only itself, and its serial number stands for it.
    Table(u32, Arc<Table>),
    /// A variable of the model. Like a formula, it does not occur when an answer is judged.
    Variable(u32),
    Formula(Arc<Linear>),
}

#[derive(Debug)]
pub(crate) struct List {
    items: Box<[Value]>,
    extent: Extent,
    set: OnceLock<Box<Keys>>,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) keys: Arc<Keys>,
    pub(crate) values: Box<[Value]>,
    extent: Extent,
}

/// What lies inside a list or a table. It bounds the time and the stack that hashing, printing and dropping take.
#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    size: u32,
    depth: u8,
    has_variables: bool,
}

impl Extent {
    fn of(items: &[Value], size: impl Fn(&Value) -> usize) -> Result<Extent> {
        let (mut extent, mut total) = (Extent::default(), 0usize);
        for item in items {
            total = total.saturating_add(size(item));
            extent.depth = extent.depth.max(item.extent().depth + 1);
            extent.has_variables |= item.has_variables();
        }
        if usize::from(extent.depth) > limits::DEPTH {
            return Err(Error::too_deep());
        }
        Ok(Extent { size: u32::try_from(total).unwrap_or(u32::MAX), ..extent })
    }
}

impl Value {
    pub(crate) const ZERO: Value = Value::whole(0);

    #[inline]
    pub(crate) const fn whole(number: i64) -> Value {
        Value::Whole(number, Axis::None)
    }

    #[inline]
    pub(crate) fn truth(holds: bool) -> Value {
        Value::whole(holds.into())
    }

    #[inline]
    pub(crate) fn number(number: Number) -> Value {
        match (i64::try_from(number.units()), number.decimals()) {
            (Ok(units), 0) => Value::whole(units),
            (Ok(units), decimals) => Value::Decimal(units, decimals),
            (Err(_), _) => Value::Wide(Arc::new(number)),
        }
    }

    pub(crate) fn text(text: &str) -> Value {
        Value::Text(text_hash(text), Arc::new(text.to_owned()))
    }

    #[inline]
    pub(crate) fn cell(cell: grid_model::Cell) -> Value {
        Value::Pair([cell.row as i32, cell.column as i32], [Axis::Row, Axis::Column])
    }

    #[inline]
    pub(crate) fn pair(items: &[Value]) -> Option<Value> {
        let &[Value::Whole(a, first), Value::Whole(b, second)] = items else { return None };
        Some(Value::Pair([a.try_into().ok()?, b.try_into().ok()?], [first, second]))
    }

    pub(crate) fn list(items: Vec<Value>) -> Result<Value> {
        if let Some(pair) = Value::pair(&items) {
            return Ok(pair);
        }
        let extent = Extent::of(&items, Value::size)?;
        if extent.size as usize > limits::ITEMS {
            return Err(too_long());
        }
        Ok(Value::List(Arc::new(List { items: items.into(), extent, set: OnceLock::new() })))
    }

    pub(crate) fn tuple(parts: &[Value]) -> Result<Value> {
        Value::pair(parts).map_or_else(|| Value::list(parts.to_vec()), Ok)
    }

    pub(crate) fn table(keys: Arc<Keys>, values: Vec<Value>) -> Result<Value> {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let mut extent = Extent::of(&values, |_| 1)?;
        extent.depth = extent.depth.max(keys.depth() + 1);
        if usize::from(extent.depth) > limits::DEPTH {
            return Err(Error::too_deep());
        }
        let table = Table { keys, values: values.into(), extent };
        Ok(Value::Table(SERIAL.fetch_add(1, Ordering::Relaxed), Arc::new(table)))
    }

    #[inline]
    fn extent(&self) -> Extent {
        match self {
            Value::List(list) => list.extent,
            Value::Table(_, table) => table.extent,
            _ => Extent { has_variables: self.is_unknown(), ..Extent::default() },
        }
    }

    pub(crate) fn depth(&self) -> u8 {
        self.extent().depth
    }

    /// The items and terms inside, and itself. A table counts as one, since nothing looks into it unasked.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        1 + match self {
            Value::List(list) => list.extent.size as usize,
            Value::Range { len, .. } => *len as usize,
            Value::Formula(formula) => 4 + formula.terms.len(),
            Value::Text(_, text) if text.len() > 64 => text.len() / 16,
            _ => 0,
        }
    }

    /// Its size if nothing else holds it, and otherwise 1.
    #[inline]
    pub(crate) fn own_size(&self) -> usize {
        match self {
            Value::List(list) if Arc::strong_count(list) > 1 => 1,
            Value::Formula(formula) if Arc::strong_count(formula) > 1 => 1,
            Value::Range { .. } => 1,
            Value::List(_) | Value::Formula(_) => 4 + self.size(),
            _ => self.size(),
        }
    }

    #[inline]
    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self, Value::Variable(_) | Value::Formula(_))
    }

    #[inline]
    pub(crate) fn has_variables(&self) -> bool {
        self.extent().has_variables
    }

    #[inline]
    pub(crate) fn as_number(&self) -> Option<Number> {
        match self {
            &Value::Whole(number, _) => Some(i128::from(number).into()),
            &Value::Decimal(units, decimals) => Some(Number::new(units.into(), decimals)),
            Value::Wide(number) => Some(**number),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn as_text(&self) -> Option<&str> {
        if let Value::Text(_, text) = self { Some(text) } else { None }
    }

    /// The number of items, if it is a list.
    #[inline]
    pub(crate) fn list_len(&self) -> Option<usize> {
        match self {
            Value::Pair(..) => Some(2),
            Value::Range { len, .. } => Some(*len as usize),
            Value::List(list) => Some(list.items.len()),
            _ => None,
        }
    }

    /// An item of a list, or a key of a table. It must have one at this position.
    #[inline]
    pub(crate) fn item(&self, position: usize) -> Value {
        match self {
            Value::Pair(numbers, axes) => Value::Whole(numbers[position].into(), axes[position]),
            &Value::Range { start, step, .. } => {
                Value::whole(i64::from(start) + i64::from(step) * position as i64)
            }
            Value::List(list) => list.items[position].clone(),
            Value::Table(_, table) => table.keys.key(position),
            _ => unreachable!("only lists and tables have items"),
        }
    }

    /// The items of a list, and none for anything else.
    pub(crate) fn items(&self) -> impl ExactSizeIterator<Item = Value> + Clone + '_ {
        (0..self.list_len().unwrap_or(0)).map(|position| self.item(position))
    }

    /// The same with each text, also inside lists, replaced.
    pub(crate) fn map_texts(&self, replace: &mut impl FnMut(&str) -> Value) -> Result<Value> {
        match self {
            Value::Text(_, text) => Ok(replace(text)),
            Value::List(list) => {
                Value::list(list.items.iter().map(|item| item.map_texts(replace)).collect::<Result<_>>()?)
            }
            _ => Ok(self.clone()),
        }
    }

    /// Whether both are the very same list or table.
    pub(crate) fn is(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::List(a), Value::List(b)) => Arc::ptr_eq(a, b),
            (Value::Table(a, _), Value::Table(b, _)) => a == b,
            (Value::Range { start, step, len }, Value::Range { start: other, step: pace, len: count }) => {
                (start, step, len) == (other, pace, count)
            }
            _ => false,
        }
    }

    #[inline]
    pub(crate) fn feed(&self, hasher: &mut FxHasher) {
        match self {
            Value::Whole(units, _) | Value::Decimal(units, _) => hasher.write_i64(*units),
            Value::Wide(number) => hasher.write_i128(number.units()),
            Value::Text(code, _) | Value::Table(code, _) | Value::Variable(code) => hasher.write_u32(*code),
            Value::Pair(numbers, _) => numbers.iter().for_each(|&number| hasher.write_i64(number.into())),
            Value::List(list) => list.items.iter().for_each(|item| item.feed(hasher)),
            Value::Range { .. } => self.items().for_each(|item| item.feed(hasher)),
            Value::Infinity(_) | Value::Formula(_) => {}
        }
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Whole(a, _), Value::Whole(b, _)) => a == b,
            (Value::Pair(a, _), Value::Pair(b, _)) => a == b,
            (Value::Text(code, a), Value::Text(other, b)) => code == other && (Arc::ptr_eq(a, b) || a == b),
            (Value::Table(a, _), Value::Table(b, _)) | (Value::Variable(a), Value::Variable(b)) => a == b,
            (Value::Decimal(a, places), Value::Decimal(b, other)) => (a, places) == (b, other),
            (Value::Wide(a), Value::Wide(b)) => a == b,
            (Value::Infinity(a), Value::Infinity(b)) => a == b,
            (Value::List(a), Value::List(b)) => Arc::ptr_eq(a, b) || a.items == b.items,
            (Value::List(_) | Value::Range { .. }, Value::List(_) | Value::Range { .. }) => {
                self.list_len() == other.list_len() && self.items().eq(other.items())
            }
            _ => false,
        }
    }
}

impl List {
    #[inline]
    pub(crate) fn items(&self) -> &[Value] {
        &self.items
    }

    /// Its distinct items, indexed on first use.
    pub(crate) fn set(&self) -> Result<&Keys> {
        if let Some(set) = self.set.get() {
            return Ok(set);
        }
        let set = Keys::distinct(self.items.to_vec(), 1)?.0;
        Ok(self.set.get_or_init(|| Box::new(set)))
    }
}

pub(crate) fn text_hash(text: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}

pub(crate) fn too_long() -> Error {
    Error::past_limit("this has", limits::ITEMS, "items")
}
