//! `Serialize` for results writes the answer and its proof in the caller's ids, and not the engines' arrays.

use std::hash::Hash;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::max_flow::{Flow, LatticeEdge, LatticeFlow};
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
