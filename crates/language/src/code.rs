//! Expressions with their names resolved. A loop name is a slot, numbered from 1 by how deep it lies.

use crate::error::Place;
use crate::syntax::{Connective, Operator, Relation};
use crate::value::Value;

#[derive(Clone, Debug)]
pub(crate) struct Code {
    pub(crate) step: Step,
    pub(crate) place: Place,
    /// The slots that it reads and does not set itself, as bits.
    pub(crate) slots: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Constant(Value),
    Local(usize),
    Global(usize),
    /// What stays the same while an inner loop turns. It is worked out again only once `slot` has been set anew.
    Invariant {
        memo: usize,
        slot: usize,
        code: Box<Code>,
    },
    List(Vec<Code>),
    Comprehension(Box<Comprehension>),
    Negative(Box<Code>),
    Not(Box<Code>),
    Square(Box<Code>),
    Arithmetic(Box<Code>, Vec<(Operator, Code)>),
    Comparison(Box<Code>, Vec<(Relation, Code)>),
    /// As in Python it gives one of its operands, unless only its truth is asked for.
    Logic {
        connective: Connective,
        parts: Vec<Code>,
        is_condition: bool,
    },
    Choice(Box<[Code; 3]>),
    /// Over the items of one argument.
    Aggregate(Aggregate, Box<Code>),
    Call(Function, Vec<Code>),
    Index(Box<Code>, Vec<Code>),
    Get(Box<Code>, Vec<Code>),
    /// The parts that are given, as bits and as code, among `width` parts.
    Slice {
        table: Box<Code>,
        given: u64,
        parts: Vec<Code>,
        width: usize,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Comprehension {
    pub(crate) item: Code,
    pub(crate) loops: Vec<Loop>,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) target: Target,
    /// The names that it sets, from this slot on.
    pub(crate) first_slot: usize,
    pub(crate) names: Vec<String>,
    pub(crate) source: Code,
    pub(crate) filters: Vec<Code>,
    /// Each finds all the items that can pass the filters, and perhaps others.
    pub(crate) probes: Vec<Probe>,
    /// Its one filter is the `==` that its one probe looks up, so all that is found passes.
    pub(crate) has_exact_probe: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Target {
    Slot(usize),
    Tuple(Vec<Target>, Place),
}

/// A filter read as a look-up. `own` depends only on the loop's item, and `outer` not at all.
#[derive(Clone, Debug)]
pub(crate) enum Probe {
    Lookup(Box<Lookup>),
    /// `a or b`
    Either(Vec<Probe>),
}

#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    pub(crate) index: usize,
    pub(crate) test: Test,
    pub(crate) own: Vec<Code>,
    pub(crate) outer: Vec<Code>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    /// `own == outer`, for each of several.
    Equal,
    /// `outer in own`
    Holds,
    /// `own in outer`
    Among,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aggregate {
    Sum,
    Min,
    Max,
    All,
    Any,
    Distinct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Abs,
    Len,
    Range,
    Floor,
    Ceil,
    Number,
    Split,
    Side,
    Neighbours,
    Pairs,
    Ray,
    Segments,
    Distance,
    Placements,
}

/// What an entry of `[variables]` says of each member.
#[derive(Clone, Debug)]
pub(crate) enum Declaration {
    Binary,
    Between(model::Domain, Box<[Code; 2]>),
    Choice(Code, Box<[Declaration; 2]>),
}

/// An entry: one thing, or one for each turn of its loops.
#[derive(Clone, Debug)]
pub(crate) struct Family<T> {
    pub(crate) member: T,
    pub(crate) loops: Vec<Loop>,
    pub(crate) place: Place,
}

impl<T> Family<T> {
    pub(crate) fn loop_names(&self) -> impl Iterator<Item = &String> {
        self.loops.iter().flat_map(|each| &each.names)
    }
}
