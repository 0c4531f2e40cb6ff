//! `Serialize` for results writes the answer and its proof in the caller's ids, and not the engines' arrays.

use std::hash::Hash;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::assign::Assignment;
use crate::general::GeneralMatching;
use crate::matching::{Matching, WeightedMatching};
use crate::max_flow::{Flow, LatticeEdge, LatticeFlow};
use crate::min_cost::{CostFlow, MinCostMaxFlow};
use crate::number::Amount;

/// A sequence that is written as it is made.
pub(crate) struct Sequence<F>(pub(crate) F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Sequence<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// The fields are `value`, `edges` and `min_cut`.
impl<A, N, E> Serialize for Flow<A, N, E>
where
    A: Amount + Serialize,
    N: Copy + Eq + Hash + Serialize,
    E: Copy + Eq + Hash + Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Flow", 3)?;
        fields.serialize_field("value", &self.value())?;
        fields.serialize_field("edges", &Sequence(|| self.edges()))?;
        fields.serialize_field("min_cut", &self.min_cut())?;
        fields.end()
    }
}

/// The fields are `value`; `from_source` and `to_sink`, each an amount for each node; `steps`; and `min_cut`.
impl Serialize for LatticeFlow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let by_node = |edge: fn(usize) -> LatticeEdge| {
            Sequence(move || (0..self.min_cut().len()).map(move |node| self.flow(edge(node))))
        };
        let mut fields = serializer.serialize_struct("LatticeFlow", 5)?;
        fields.serialize_field("value", &self.value())?;
        fields.serialize_field("from_source", &by_node(LatticeEdge::FromSource))?;
        fields.serialize_field("to_sink", &by_node(LatticeEdge::ToSink))?;
        // Some formats need a sequence's length first.
        fields.serialize_field("steps", &self.steps().collect::<Vec<_>>())?;
        fields.serialize_field("min_cut", self.min_cut())?;
        fields.end()
    }
}

/// The fields are `cost`, `edges` and `potentials`, each of those a node and its potential.
impl<N, E, A> Serialize for CostFlow<N, E, A>
where
    N: Copy + Eq + Hash + Serialize,
    E: Copy + Eq + Hash + Serialize,
    A: Amount + Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("CostFlow", 3)?;
        fields.serialize_field("cost", &self.cost())?;
        fields.serialize_field("edges", &Sequence(|| self.edges()))?;
        fields.serialize_field("potentials", &Sequence(|| self.potentials()))?;
        fields.end()
    }
}

/// The fields are `value`, `flows` and `source_side`.
impl<N, E, A> Serialize for MinCostMaxFlow<N, E, A>
where
    N: Copy + Eq + Hash + Serialize,
    E: Copy + Eq + Hash + Serialize,
    A: Amount + Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("MinCostMaxFlow", 3)?;
        fields.serialize_field("value", &self.value())?;
        fields.serialize_field("flows", self.flows())?;
        fields.serialize_field("source_side", &self.source_side())?;
        fields.end()
    }
}

/// The fields are `pairs` and `cover`.
impl<N: Copy + Eq + Hash + Serialize, E: Copy + Eq + Hash + Serialize> Serialize for Matching<N, E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Matching", 2)?;
        fields.serialize_field("pairs", &self.pairs().collect::<Vec<_>>())?;
        fields.serialize_field("cover", &self.cover().collect::<Vec<_>>())?;
        fields.end()
    }
}

/// The fields are `pairs` and `barrier`.
impl<N: Copy + Eq + Hash + Serialize, E: Copy + Eq + Hash + Serialize> Serialize for GeneralMatching<N, E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("GeneralMatching", 2)?;
        fields.serialize_field("pairs", &self.pairs().collect::<Vec<_>>())?;
        fields.serialize_field("barrier", &Sequence(|| self.barrier()))?;
        fields.end()
    }
}

/// The fields are `total`, `pairs`, `prices`, each of those a node and its price, `bonus` and `cover`.
impl<N, E, A> Serialize for WeightedMatching<N, E, A>
where
    N: Copy + Eq + Hash + Serialize,
    E: Copy + Eq + Hash + Serialize,
    A: Amount + Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("WeightedMatching", 5)?;
        fields.serialize_field("total", &self.total())?;
        fields.serialize_field("pairs", &self.pairs().collect::<Vec<_>>())?;
        fields.serialize_field("prices", &Sequence(|| self.prices()))?;
        fields.serialize_field("bonus", &self.bonus())?;
        fields.serialize_field("cover", &Sequence(|| self.cover()))?;
        fields.end()
    }
}

/// The fields are `cost`, `pairs`, `prices`, `bonus` and `cover`, as the methods of those names give them.
impl<A: Amount + Serialize> Serialize for Assignment<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Assignment", 5)?;
        fields.serialize_field("cost", &self.cost())?;
        fields.serialize_field("pairs", &self.pairs().collect::<Vec<_>>())?;
        fields.serialize_field("prices", &self.prices())?;
        fields.serialize_field("bonus", &self.bonus())?;
        fields.serialize_field("cover", &self.cover())?;
        fields.end()
    }
}
