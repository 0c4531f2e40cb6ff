//! `Debug` for results shows the answer in the caller's ids, and not the engines' arrays.

use std::fmt::{Debug, Formatter, Result};
use std::hash::Hash;

use crate::{
    Amount, Assignment, CostFlow, Flow, GeneralMatching, Matching, MinCostMaxFlow, WeightedMatching,
};

fn show<T: Debug>(
    out: &mut Formatter,
    name: &str,
    total: (&str, impl Debug),
    list: (&str, impl Iterator<Item = T>),
) -> Result {
    out.debug_struct(name)
        .field(total.0, &total.1)
        .field(list.0, &list.1.collect::<Vec<_>>())
        .finish_non_exhaustive()
}

impl<A: Amount, N: Copy + Eq + Hash + Debug, E: Copy + Eq + Hash + Debug> Debug for Flow<A, N, E> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        show(out, "Flow", ("value", self.value()), ("edges", self.edges()))
    }
}

impl<N: Copy + Eq + Hash + Debug, E: Copy + Eq + Hash + Debug, A: Amount> Debug for CostFlow<N, E, A> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        show(out, "CostFlow", ("cost", self.cost()), ("edges", self.edges()))
    }
}

impl<N: Copy + Eq + Hash + Debug, E: Copy + Eq + Hash + Debug> Debug for Matching<N, E> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        show(out, "Matching", ("len", self.len()), ("pairs", self.pairs()))
    }
}

impl<N: Copy + Eq + Hash + Debug, E: Copy + Eq + Hash + Debug, A: Amount> Debug
    for WeightedMatching<N, E, A>
{
    fn fmt(&self, out: &mut Formatter) -> Result {
        show(out, "WeightedMatching", ("total", self.total()), ("pairs", self.pairs()))
    }
}

impl<N: Copy + Eq + Hash + Debug, E: Copy + Eq + Hash + Debug> Debug for GeneralMatching<N, E> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        show(out, "GeneralMatching", ("len", self.len()), ("pairs", self.pairs()))
    }
}

impl<A: Amount> Debug for Assignment<A> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        show(out, "Assignment", ("cost", self.cost()), ("pairs", self.pairs()))
    }
}

impl<N: Copy + Eq + Hash + Debug, E: Copy + Eq + Hash + Debug, A: Amount> Debug for MinCostMaxFlow<N, E, A> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.debug_struct("MinCostMaxFlow")
            .field("value", &self.value())
            .field("flows", self.flows())
            .finish_non_exhaustive()
    }
}
