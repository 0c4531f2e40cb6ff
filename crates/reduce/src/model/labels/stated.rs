//! What labels hold, and the calls that state them.

use grid_model::MAX_CELLS;

use crate::Error;
use crate::model::aim::Aim;
use crate::model::column::{Column, UNLIMITED, admit_weight, known};
use crate::model::lattice::{Adjacency, Extent, Pattern};
use base::memory::{NONE, filled, push};

/// Says yes or no to each item, for the greatest weight of the yeses less the costs of the ties that hold.
///
/// It is a flow if some items can be flipped so that no tie costs more when its items agree. That is found out in
/// near-linear time. [`Reduction`](crate::model::Reduction) has an example.
#[derive(Clone, Debug)]
pub struct Labels {
    pub(crate) weights: Column,
    pub(crate) states: Vec<State>,
    pub(crate) ties: Ties,
    /// Lists of items of which at least one must be yes.
    pub(crate) clauses: Vec<Box<[u32]>>,
    /// With more than one, or a bottleneck, no tie may have a finite cost.
    pub(crate) aims: Vec<Aim>,
    /// Added to the value.
    pub(crate) offset: i128,
    /// Whether a plan holds the ties that are paid, instead of the items that are yes.
    pub(crate) plans_ties: bool,
    total_weight: u128,
}

/// A combination of two items' labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tie {
    /// The first is yes and the second is no. To forbid this makes the first require the second.
    FirstOnly,
    /// One is yes and the other no.
    Differ,
    /// Both are yes.
    Both,
    /// Both are no.
    Neither,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Free,
    Yes,
    No,
    /// It is no, and has no ties.
    Absent,
}

#[derive(Clone, Debug)]
pub(crate) enum Ties {
    Listed(Vec<Pair>),
    /// Each edge forbids this between the items that are its nodes. Any further items have no ties.
    Edges(Adjacency, Tie),
    /// Tie number `pattern` × items + `item` leaves that item. The waivers are numbered like one more pattern.
    Lattice(LatticeTies),
}

#[derive(Clone, Debug)]
pub(crate) struct LatticeTies {
    pub(crate) extent: Extent,
    pub(crate) patterns: Vec<(Tie, Pattern)>,
    /// Whether a place outside counts as an item that is no. Otherwise it has no ties.
    pub(crate) outside_is_no: bool,
    /// What a free item may pay to count as no in the ties that leave it, or `UNLIMITED`.
    pub(crate) waivers: Option<Column>,
}

/// A tie between two nodes. Those are the items and then, for each, what it counts as after its waiver.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub(super) number: usize,
    pub(super) tie: Tie,
    /// The second may be `NONE`, which is no.
    pub(super) nodes: [u32; 2],
    /// `None` forbids it. Only [`Tie::Differ`] may cost less than nothing.
    pub(super) cost: Option<i128>,
}

impl Pair {
    /// The tie costs the size of its cost when the first literal holds and the second does not, and if it is
    /// two-way also the reverse. This tells whether each literal is negated.
    pub(super) fn negations(self) -> [bool; 2] {
        match self.tie {
            Tie::Differ if self.reward() > 0 => [false, true],
            Tie::FirstOnly | Tie::Differ => [false, false],
            Tie::Both => [false, true],
            Tie::Neither => [true, false],
        }
    }

    pub(super) fn is_two_way(self) -> bool {
        self.tie == Tie::Differ
    }

    /// A reward for differing is gained from the start, and paid back on agreeing.
    pub(super) fn reward(self) -> i128 {
        (-self.cost.unwrap_or(0)).max(0)
    }
}

impl Labels {
    /// Labels with no items.
    pub fn new() -> Labels {
        Labels::of(Column::default(), Vec::new(), Ties::Listed(Vec::new()), vec![Aim::HEAVIEST])
    }

    pub(crate) fn of(weights: Column, states: Vec<State>, ties: Ties, aims: Vec<Aim>) -> Labels {
        Labels {
            weights,
            states,
            ties,
            clauses: Vec::new(),
            aims,
            offset: 0,
            plans_ties: false,
            total_weight: 0,
        }
    }

    /// The nodes of a graph, all of one weight, where each edge forbids a tie.
    pub(crate) fn of_graph(graph: Adjacency, tie: Tie, weight: i128, aim: Aim) -> Result<Labels, Error> {
        let count = graph.node_count();
        Ok(Labels::of(
            Column::same(count, weight),
            filled(count, State::Free)?,
            Ties::Edges(graph, tie),
            vec![aim],
        ))
    }

    /// Adds an item that gains this weight if it is yes, and returns its number, from 0.
    ///
    /// # Errors
    ///
    /// [`Error::Overflow`] once the weights and costs sum to 2¹²⁴.
    pub fn add_item(&mut self, weight: i128) -> Result<usize, Error> {
        admit_weight(&mut self.total_weight, weight)?;
        self.push_item(weight, State::Free)?;
        Ok(self.states.len() - 1)
    }

    /// Settles an item's label.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no such item.
    pub fn fix(&mut self, item: usize, yes: bool) -> Result<(), Error> {
        known(item, self.states.len())?;
        self.states[item] = if yes { State::Yes } else { State::No };
        Ok(())
    }

    /// Rules out a combination of two items' labels.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless they are two different items.
    pub fn forbid(&mut self, tie: Tie, first: usize, second: usize) -> Result<(), Error> {
        self.push_tie(tie, self.two_items(first, second)?, None)
    }

    /// Makes a combination of two items' labels cost something.
    ///
    /// # Errors
    ///
    /// As [`forbid`](Self::forbid) and [`add_item`](Self::add_item). Only [`Tie::Differ`] takes a negative cost.
    pub fn add_cost(&mut self, tie: Tie, first: usize, second: usize, cost: i128) -> Result<(), Error> {
        if cost < 0 && tie != Tie::Differ {
            return Err(Error::invalid(
                "only differing may be rewarded",
                "state it with weights and other ties",
            ));
        }
        let nodes = self.two_items(first, second)?;
        admit_weight(&mut self.total_weight, cost)?;
        self.push_tie(tie, nodes, Some(cost))
    }

    fn two_items(&self, first: usize, second: usize) -> Result<[u32; 2], Error> {
        if first == second {
            return Err(Error::invalid(
                format!("item {first} is tied to itself"),
                "use its weight, or fix it",
            ));
        }
        Ok([known(first, self.states.len())?, known(second, self.states.len())?])
    }

    pub(crate) fn push_item(&mut self, weight: i128, state: State) -> Result<(), Error> {
        if self.states.len() == MAX_CELLS {
            return Err(Error::TooLarge);
        }
        push(&mut self.states, state)?;
        self.weights.push(weight)
    }

    /// For listed ties.
    pub(crate) fn push_tie(&mut self, tie: Tie, nodes: [u32; 2], cost: Option<i128>) -> Result<(), Error> {
        if let Ties::Listed(pairs) = &mut self.ties {
            let number = pairs.len();
            push(pairs, Pair { number, tie, nodes, cost })?;
        }
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    fn waivers(&self) -> Option<&Column> {
        match &self.ties {
            Ties::Lattice(lattice) => lattice.waivers.as_ref(),
            Ties::Listed(_) | Ties::Edges(..) => None,
        }
    }

    fn waiver(&self, item: usize) -> Option<i128> {
        let cost = self.waivers()?.get(item);
        (cost != UNLIMITED && self.states[item] == State::Free).then_some(cost)
    }

    pub(super) fn node_count(&self) -> usize {
        if self.waivers().is_some() { 2 * self.len() } else { self.len() }
    }

    pub(super) fn state(&self, node: u32) -> State {
        match self.states.get(node as usize) {
            Some(&state) => state,
            None if node == NONE => State::No,
            None => self.waiver(node as usize - self.len()).map_or(State::Absent, |_| State::Free),
        }
    }

    /// One more than the greatest number of a tie.
    pub(super) fn tie_count(&self) -> usize {
        match &self.ties {
            Ties::Listed(pairs) => pairs.len(),
            Ties::Edges(graph, _) => graph.targets.len(),
            Ties::Lattice(lattice) => {
                (lattice.patterns.len() + usize::from(lattice.waivers.is_some())) * self.len()
            }
        }
    }

    /// Every tie, spelled out.
    pub(super) fn pairs(&self) -> Box<dyn Iterator<Item = Pair> + '_> {
        let lattice = match &self.ties {
            Ties::Listed(pairs) => return Box::new(pairs.iter().copied()),
            &Ties::Edges(ref graph, tie) => {
                let edges = graph.edges().enumerate();
                return Box::new(edges.map(move |(number, nodes)| Pair { number, tie, nodes, cost: None }));
            }
            Ties::Lattice(lattice) => lattice,
        };
        let count = self.len();
        let is_present = |item: usize| self.states[item] != State::Absent;
        let patterned = lattice.patterns.iter().enumerate().flat_map(move |(position, (tie, pattern))| {
            lattice.extent.landings(pattern.offset).filter_map(move |(item, landed)| {
                let lands = landed.map_or(lattice.outside_is_no, |other| other != item && is_present(other));
                (lands && is_present(item) && pattern.leaves(item)).then(|| {
                    let first = self.waiver(item).map_or(item, |_| count + item);
                    let nodes = [first as u32, landed.map_or(NONE, |other| other as u32)];
                    Pair { number: position * count + item, tie: *tie, nodes, cost: pattern.limit(item) }
                })
            })
        });
        let waived = (0..count).filter_map(move |item| {
            let number = lattice.patterns.len() * count + item;
            let nodes = [item as u32, (count + item) as u32];
            Some(Pair { number, tie: Tie::FirstOnly, nodes, cost: Some(self.waiver(item)?) })
        });
        Box::new(patterned.chain(waived))
    }
}

impl Default for Labels {
    fn default() -> Self {
        Labels::new()
    }
}
