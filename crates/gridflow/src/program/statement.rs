//! What the user called the parts of a model, and the rules as the user wrote them.

use std::borrow::Cow;
use std::ops::Range;

use gridflow_reduce::grid_model::Board;
use model::{Number, Row, Values, Variable};

use crate::error::{Error, Result};
use crate::watch::Watch;

/// Tells the members of a family or of a rule apart. No two of a family print alike, so answers can be read back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key<'a> {
    /// A number.
    Number(Number),
    /// A text, the name of a record, or the name of a variable in an LP file.
    Text(Cow<'a, str>),
    /// A row of the board, which prints as its label if it has one. With a column right after it, it is a cell.
    Row(u32),
    /// A column of the board.
    Column(u32),
    /// A cell, the values of several loop names, or a placement. It is empty where there is no loop.
    Tuple(Vec<Key<'a>>),
}

/// Variables that share a name.
#[derive(Clone, Debug)]
pub(crate) struct Family {
    /// Empty for the one family of an LP file, whose keys are the whole names.
    pub(crate) name: String,
    /// They head the columns of a list.
    pub(crate) loop_names: Vec<String>,
    /// The numbers of its variables in the model.
    pub(crate) variables: Range<usize>,
    pub(crate) is_shown: bool,
}

/// The numbers that a family or a `let` has in an answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table<'a> {
    /// Empty for the variables of an LP or MPS file.
    pub name: String,
    /// The names that make up its keys. One name may stand for a tuple, such as a cell.
    pub loop_names: Vec<String>,
    /// In the order of its loops. Those that are 0 are left out, unless they were asked for.
    pub entries: Vec<(Key<'a>, Number)>,
}

/// One member of a rule.
#[derive(Clone, Debug)]
pub(crate) struct Member<'a> {
    pub(crate) rule: Cow<'a, str>,
    pub(crate) key: Key<'a>,
}

/// What the rules and the goals say of an answer.
#[derive(Debug, Default)]
pub(crate) struct Judgement<'a> {
    /// Every member that does not hold, in the order of the rules, with words such as "3 <= 2 is false" or none.
    pub(crate) breaches: Vec<(Member<'a>, String)>,
    /// One for each goal that the user stated.
    pub(crate) goals: Vec<Number>,
}

/// The board of a model, on which its answer is drawn.
#[derive(Clone, Debug)]
pub(crate) struct Scenery {
    pub(crate) board: Board,
    /// Those of the rows and those of the columns. Either may be empty.
    pub(crate) labels: [Vec<String>; 2],
    /// The decimal places of the board's weights.
    pub(crate) decimals: u32,
}

/// The source of a model: an LP or MPS file, or the tables of a problem file.
pub(crate) trait Statement: Send + Sync {
    /// In the model's order, from its first variable on. Any later variables are helpers, which have no names.
    fn families(&self) -> &[Family];

    /// The key of a variable that is in a family.
    fn key(&self, variable: Variable) -> Key<'_>;

    /// The member of a rule that a row comes from. A row that only defines a helper of a goal may have none.
    fn member(&self, row: Row) -> Option<Member<'_>>;

    /// Whether a row is its member's own comparison, in the user's units, so that "one more" has a meaning.
    fn is_limit(&self, _row: Row) -> bool {
        true
    }

    /// Evaluates the rules and the goals as they are written. It reads no helper's value, and no bound.
    fn judge(&self, model: &model::Model, values: &Values, watch: &Watch) -> Result<Judgement<'_>>;

    /// The names of the `let`s that are to be shown.
    fn derived_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Their values, without those that are 0.
    fn derived(&self, _values: &Values, _watch: &Watch) -> Result<Vec<Table<'static>>> {
        Ok(Vec::new())
    }

    /// Points an error at the place where a variable is declared, if that is known.
    fn locate(&self, _variable: Variable, error: Error) -> Error {
        error
    }
}
