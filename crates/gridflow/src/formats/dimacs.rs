//! DIMACS files: `p max`, `p min` and `p asn`.

use std::collections::HashSet;

use gridflow_reduce::flow::{self, Bipartite, CostNetwork, Limit, Network};

use super::graph::{Graph, Ids, Task};
use super::text::Text;
use super::words::Words;
use crate::error::{Error, Result};

const COMMENT: u8 = b'c';

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Max,
    Min,
    Assignment,
}

struct Reader<'a> {
    words: Words<'a>,
    form: Form,
    nodes: u32,
    arcs: u32,
    arcs_read: u32,
}

/// A line, read as far as its node ids.
enum Entry {
    Node(u32),
    Arc(u32, u32),
}

pub(super) fn declared_lines(start: &str) -> Result<u64> {
    Reader::new("", start).map(|reader| u64::from(reader.nodes) + u64::from(reader.arcs))
}

pub(super) fn read(text: &Text) -> Result<Graph> {
    let mut reader = Reader::new(&text.name, &text.content)?;
    if reader.form == Form::Assignment {
        return reader.assignment();
    }
    let ids =
        Ids::new(reader.nodes, text.content.len(), || Reader::new(&text.name, &text.content)?.used_nodes())?;
    let task = if reader.form == Form::Max { reader.max_flow(&ids)? } else { reader.min_cost(&ids)? };
    Ok(Graph { task, ids, right_ids: Ids::All(0) })
}

impl<'a> Reader<'a> {
    fn new(name: &'a str, content: &'a str) -> Result<Self> {
        let mut words = Words::new(name, content);
        words.next_line(COMMENT);
        if !words.word().eq_ignore_ascii_case("p") {
            return Err(words
                .unexpected("the problem line")
                .cure("start with `p max NODES ARCS`, `p min …` or `p asn …`"));
        }
        let form = match words.word().to_ascii_lowercase().as_str() {
            "max" => Form::Max,
            "min" => Form::Min,
            "asn" => Form::Assignment,
            _ => {
                return Err(words
                    .unexpected("`max`, `min` or `asn`")
                    .cure("other DIMACS problems are not flow problems"));
            }
        };
        let (nodes, arcs) = (words.count("nodes")?, words.count("arcs")?);
        Ok(Reader { words, form, nodes, arcs, arcs_read: 0 })
    }

    /// Ends the current line and begins the next.
    #[inline(always)]
    fn next(&mut self) -> Result<Option<Entry>> {
        let words = &mut self.words;
        if !words.is_line_done() && words.take("c") {
            while !words.word().is_empty() {}
        }
        words.end_line()?;
        if words.next_line(COMMENT).is_none() {
            return if self.arcs_read == self.arcs {
                Ok(None)
            } else {
                Err(words.miscounted("arcs", self.arcs.into(), self.arcs_read.into()))
            };
        }
        match words.word() {
            "a" | "A" if self.arcs_read == self.arcs => {
                Err(words.miscounted("arcs", self.arcs.into(), u64::MAX))
            }
            "a" | "A" => {
                self.arcs_read += 1;
                Ok(Some(Entry::Arc(
                    words.id("the arc's tail", self.nodes)?,
                    words.id("the arc's head", self.nodes)?,
                )))
            }
            "n" | "N" => Ok(Some(Entry::Node(words.id("the node", self.nodes)?))),
            _ => Err(words.unexpected("a line that starts with `a`, `n` or `c`")),
        }
    }

    fn used_nodes(mut self) -> Result<Vec<u32>> {
        let mut used = Vec::new();
        while let Some(entry) = self.next()? {
            match entry {
                Entry::Node(node) => used.push(node),
                Entry::Arc(tail, head) => used.extend([tail, head]),
            }
            while !self.words.word().is_empty() {}
        }
        Ok(used)
    }

    #[inline(always)]
    fn capacity(&mut self) -> Result<Limit<i128>> {
        if let Some(capacity) = self.words.short_number() {
            Ok(Limit::Finite(capacity.into()))
        } else if self.words.take("inf") || self.words.take("infinity") {
            Ok(Limit::Infinite)
        } else {
            self.words.integer("the capacity").map(Limit::Finite)
        }
    }

    fn refused(&self, error: flow::Error) -> Error {
        match error {
            flow::Error::BadCapacity(_) => {
                self.words.fault("this arc's capacity is negative").cure("write `inf` for no limit")
            }
            flow::Error::BadLowerBound(_) => self
                .words
                .fault("this arc's lower bound is negative or above its capacity")
                .cure("write `a TAIL HEAD LOWER CAPACITY COST`"),
            other => self.words.locate(other.into()),
        }
    }

    fn max_flow(&mut self, ids: &Ids) -> Result<Task> {
        let node = |index| ids.node(index).unwrap_or_default();
        let (mut network, mut sources, mut sinks) =
            (Network::with_nodes(ids.count()), Vec::new(), Vec::new());
        let mut terminals = HashSet::new();
        while let Some(entry) = self.next()? {
            match entry {
                Entry::Arc(tail, head) => {
                    _ = network
                        .add_edge(node(tail), node(head), self.capacity()?)
                        .map_err(|error| self.refused(error))?
                }
                Entry::Node(index) if !terminals.insert(index) => {
                    return Err(self
                        .words
                        .fault(format!("node {} is named as a terminal twice", index + 1))
                        .cure("the source and the sink must differ"));
                }
                Entry::Node(index) => match self.words.word() {
                    "s" | "S" => sources.push(node(index)),
                    "t" | "T" => sinks.push(node(index)),
                    _ => return Err(self.words.unexpected("`s` or `t`")),
                },
            }
        }
        if sources.is_empty() || sinks.is_empty() {
            return Err(self
                .words
                .fault("the file does not name both a source and a sink")
                .cure("add the lines `n ID s` and `n ID t`"));
        }
        Ok(Task::MaxFlow { network, sources, sinks })
    }

    fn min_cost(&mut self, ids: &Ids) -> Result<Task> {
        let node = |index| ids.node(index).unwrap_or_default();
        let (mut network, mut supplied) = (CostNetwork::with_nodes(ids.count()), HashSet::new());
        while let Some(entry) = self.next()? {
            match entry {
                Entry::Arc(tail, head) => {
                    let (lower, capacity, cost) = (
                        self.words.integer("the lower bound")?,
                        self.capacity()?,
                        self.words.integer("the cost")?,
                    );
                    let edge = network.add_edge(node(tail), node(head), capacity, cost);
                    edge.and_then(
                        |edge| if lower == 0 { Ok(()) } else { network.set_lower_bound(edge, lower) },
                    )
                }
                Entry::Node(index) if !supplied.insert(index) => {
                    return Err(self
                        .words
                        .fault(format!("node {} has a supply already", index + 1))
                        .cure("give each node one `n` line"));
                }
                Entry::Node(index) => network.set_supply(node(index), self.words.integer("the supply")?),
            }
            .map_err(|error| self.refused(error))?;
        }
        Ok(Task::MinCost(network))
    }

    fn assignment(mut self) -> Result<Graph> {
        let (mut lefts, mut arcs, mut costs) = (HashSet::new(), Vec::new(), Vec::new());
        while let Some(entry) = self.next()? {
            match entry {
                Entry::Node(index) if arcs.is_empty() => _ = lefts.insert(index),
                Entry::Arc(tail, head) if lefts.contains(&tail) && !lefts.contains(&head) => {
                    arcs.try_reserve(1).and(costs.try_reserve(1))?;
                    arcs.push((tail, head));
                    costs.push(self.words.integer("the cost")?);
                }
                _ => {
                    let cause = "an arc must lead from a node with an `n` line to one without";
                    return Err(self
                        .words
                        .fault(cause)
                        .cure("list one side in `n` lines, before the first arc"));
                }
            }
        }
        let (ids, right_ids) =
            (Ids::only(lefts.into_iter().collect()), Ids::only(arcs.iter().map(|arc| arc.1).collect()));
        let edges = arcs.iter().filter_map(|&(tail, head)| ids.node(tail).zip(right_ids.node(head)));
        Ok(Graph {
            task: Task::Assignment(Bipartite::from_edges(ids.count(), right_ids.count(), edges)?, costs),
            ids,
            right_ids,
        })
    }
}
