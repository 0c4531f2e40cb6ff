//! DIMACS files: `p max`, `p min` and `p asn`.

use std::collections::HashSet;

use gridflow_reduce::Number;
use gridflow_reduce::flow::{self, Bipartite, CostNetwork, Limit, Network};

use super::graph::{Decimals, Graph, Ids, Task};
use super::text::Text;
use super::words::Words;
use crate::error::{Error, Result};
use crate::watch::Watch;

const COMMENT: u8 = b'c';

/// As many as a `Number` can be read back with.
const MOST_DECIMALS: u32 = 38;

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
    decimals: Decimals,
    /// Whether the reading failed at a number with more than those decimal places.
    needs_decimals: bool,
    watch: &'a Watch,
}

/// A line, read as far as its node ids.
enum Entry {
    Node(u32),
    Arc(u32, u32),
}

pub(super) fn declared_lines(start: &str) -> Result<u64> {
    Reader::new("", start, &Watch::default()).map(|reader| u64::from(reader.nodes) + u64::from(reader.arcs))
}

/// Most files hold whole numbers, and are read once. A decimal takes one more pass to find the units.
pub(super) fn read(text: &Text, watch: &Watch) -> Result<Graph> {
    let start = || Reader::new(&text.name, &text.content, watch);
    let mut reader = start()?;
    let ids = || Ids::new(start()?.nodes, text.content.len(), || start()?.used_nodes());
    let graph = reader.graph(ids);
    if !reader.needs_decimals {
        return graph;
    }
    Reader { decimals: start()?.most_decimals()?, ..start()? }.graph(ids)
}

impl<'a> Reader<'a> {
    fn new(name: &'a str, content: &'a str, watch: &'a Watch) -> Result<Self> {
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
        Ok(Reader {
            words,
            form,
            nodes,
            arcs,
            arcs_read: 0,
            decimals: Decimals::default(),
            needs_decimals: false,
            watch,
        })
    }

    fn graph(&mut self, ids: impl Fn() -> Result<Ids>) -> Result<Graph> {
        if self.form == Form::Assignment {
            return self.assignment();
        }
        let ids = ids()?;
        let task = if self.form == Form::Max { self.max_flow(&ids)? } else { self.min_cost(&ids)? };
        Ok(Graph { task, ids, right_ids: Ids::All(0), decimals: self.decimals })
    }

    /// Words that are no numbers are left for the reading itself to refuse.
    fn most_decimals(mut self) -> Result<Decimals> {
        let mut most = Decimals::default();
        while let Some(entry) = self.next()? {
            let (amounts, costs) = match (entry, self.form) {
                (Entry::Node(_), Form::Min) | (Entry::Arc(..), Form::Max) => (1, 0),
                (Entry::Node(_), Form::Max | Form::Assignment) => (0, 0),
                (Entry::Arc(..), Form::Min) => (2, 1),
                (Entry::Arc(..), Form::Assignment) => (0, 1),
            };
            for (count, most) in [(amounts, &mut most.amounts), (costs, &mut most.costs)] {
                for _ in 0..count {
                    *most = self.words.word().parse().map_or(0, Number::decimals).max(*most);
                }
            }
            if most.of_value() > MOST_DECIMALS {
                return Err(self.too_precise());
            }
            while !self.words.word().is_empty() {}
        }
        Ok(most)
    }

    /// The next number, in units of this decimal place.
    #[inline(always)]
    fn units(&mut self, what: &str, decimals: u32) -> Result<i128> {
        if decimals == 0
            && let Some(number) = self.words.short_number()
        {
            return Ok(number.into());
        }
        let number = self.words.number(what)?;
        self.needs_decimals = number.decimals() > decimals;
        number.in_units(decimals).ok_or_else(|| self.too_precise())
    }

    fn too_precise(&self) -> Error {
        self.words
            .fault("with the file's decimal places, the numbers do not fit in 128 bits")
            .cure("round them to fewer places")
    }

    /// Ends the current line and begins the next.
    #[inline(always)]
    fn next(&mut self) -> Result<Option<Entry>> {
        self.watch.tick(4)?;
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
        if self.decimals.amounts == 0
            && let Some(capacity) = self.words.short_number()
        {
            Ok(Limit::Finite(capacity.into()))
        } else if self.words.take("inf") || self.words.take("infinity") {
            Ok(Limit::Infinite)
        } else {
            self.units("the capacity", self.decimals.amounts).map(Limit::Finite)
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
                    let lower = self.units("the lower bound", self.decimals.amounts)?;
                    let capacity = self.capacity()?;
                    let cost = self.units("the cost", self.decimals.costs)?;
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
                Entry::Node(index) => {
                    network.set_supply(node(index), self.units("the supply", self.decimals.amounts)?)
                }
            }
            .map_err(|error| self.refused(error))?;
        }
        Ok(Task::MinCost(network))
    }

    fn assignment(&mut self) -> Result<Graph> {
        let (mut lefts, mut arcs, mut costs) = (HashSet::new(), Vec::new(), Vec::new());
        while let Some(entry) = self.next()? {
            match entry {
                Entry::Node(index) if arcs.is_empty() => _ = lefts.insert(index),
                Entry::Arc(tail, head) if lefts.contains(&tail) && !lefts.contains(&head) => {
                    arcs.try_reserve(1).and(costs.try_reserve(1))?;
                    arcs.push((tail, head));
                    costs.push(self.units("the cost", self.decimals.costs)?);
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
            decimals: self.decimals,
        })
    }
}
