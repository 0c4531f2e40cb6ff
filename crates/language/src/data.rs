//! What a model is about: its data and its board.

use std::sync::Arc;

use base::Number;
use grid_model::Board;
use hashbrown::HashTable;
use model::Variable;

use crate::error::{Error, Result};
use crate::keys::Keys;
use crate::value::{Value, text_hash};

/// Everything that a model's expressions can name besides its own entries.
#[derive(Clone, Debug, Default)]
pub struct World {
    /// Values by name.
    pub data: Vec<(String, Datum)>,
    /// The board, without which `cells`, `neighbours` and the like are errors.
    pub scene: Option<Scene>,
    /// The name of a family over all cells, and for each cell in reading order a variable that the model has already.
    /// The family is 0 where there is none.
    pub cell_family: Option<(String, Vec<Option<Variable>>)>,
    /// Further data by name, with a number for each cell in reading order.
    pub cell_data: Vec<(String, Vec<Number>)>,
}

/// A board, with what its table says around it.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The tiles, the weights and the joined edges.
    pub board: Board,
    /// Those of the rows and those of the columns. Either may be empty.
    pub labels: [Vec<String>; 2],
    /// The decimal places of the board's weights.
    pub decimals: u32,
    /// The side lines that the model names.
    pub sides: Vec<Side>,
}

/// A line beside the board.
#[derive(Clone, Debug)]
pub struct Side {
    /// As the model writes it in `side(…)`.
    pub name: String,
    /// Whether it has a value for each row, or else for each column.
    pub is_by_row: bool,
    /// In order.
    pub values: Vec<Datum>,
}

/// A value of the data.
#[derive(Clone, Debug)]
pub struct Datum(pub(crate) Value);

/// The distinct keys of a table, or the column names that many records share.
#[derive(Clone, Debug)]
pub struct Fields(Arc<Keys>);

/// Makes texts, and keeps one copy of each.
#[derive(Debug, Default)]
pub struct Texts(HashTable<(u32, Arc<String>)>);

impl Texts {
    /// The number of different texts so far.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// A text.
    pub fn get(&mut self, text: &str) -> Datum {
        // The table reads the high bits of a hash as well as the low ones.
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = text_hash(text);
        let entry =
            self.0.entry(spread(hash), |known| known.0 == hash && *known.1 == text, |known| spread(known.0));
        let known = entry.or_insert_with(|| (hash, Arc::new(text.to_owned())));
        Datum(Value::Text(hash, known.get().1.clone()))
    }
}

impl Fields {
    /// # Errors
    ///
    /// A key that is there twice.
    pub fn new(keys: Vec<Datum>) -> Result<Fields> {
        Fields::of_parts(keys, 1)
    }

    /// Lets the keys be found in any letter case, as the headings and labels of a file are.
    #[must_use]
    pub fn in_any_case(mut self) -> Fields {
        if let Some(keys) = Arc::get_mut(&mut self.0) {
            keys.ignores_case = true;
        }
        self
    }

    /// Keys of `arity` parts each, end to end, such as a row label and a column label.
    ///
    /// # Errors
    ///
    /// A key that is there twice.
    pub fn of_parts(parts: Vec<Datum>, arity: usize) -> Result<Fields> {
        let (keys, positions) = Keys::distinct(values(parts), arity.max(1))?;
        match (0..).zip(positions).find(|(arrival, position)| arrival != position) {
            Some((_, first)) => {
                let key = crate::words::Words::default().write(&keys.key(first as usize));
                Err(Error::new(format!("the key {key} is there twice"), "give each a name of its own"))
            }
            None => Ok(Fields(Arc::new(keys))),
        }
    }
}

impl Datum {
    /// An exact number. A truth is 1 or 0.
    pub fn number(number: Number) -> Datum {
        Datum(Value::number(number))
    }

    /// `inf` or `-inf`.
    pub fn infinity(is_negative: bool) -> Datum {
        Datum(Value::Infinity(if is_negative { -1 } else { 1 }))
    }

    /// A list, or a tuple.
    ///
    /// # Errors
    ///
    /// It is past the [`limits`](crate::limits) of size or depth.
    pub fn list(items: Vec<Datum>) -> Result<Datum> {
        Value::list(values(items)).map(Datum)
    }

    /// A table or a record, with a value for each field.
    ///
    /// # Errors
    ///
    /// There are more or fewer values than fields, or they are nested too deep.
    pub fn table(fields: &Fields, items: Vec<Datum>) -> Result<Datum> {
        if items.len() != fields.0.len() {
            let cause = format!("there are {} values for {} keys", items.len(), fields.0.len());
            return Err(Error::new(cause, "give one value for each"));
        }
        Value::table(fields.0.clone(), values(items)).map(Datum)
    }
}

impl From<Number> for Datum {
    fn from(number: Number) -> Datum {
        Datum::number(number)
    }
}

impl From<i64> for Datum {
    fn from(number: i64) -> Datum {
        Datum(Value::whole(number))
    }
}

impl From<bool> for Datum {
    fn from(holds: bool) -> Datum {
        Datum(Value::truth(holds))
    }
}

impl From<&str> for Datum {
    fn from(text: &str) -> Datum {
        Datum(Value::text(text))
    }
}

fn values(items: Vec<Datum>) -> Vec<Value> {
    items.into_iter().map(|item| item.0).collect()
}
