//! What routes hold, and the calls that state them.

use std::ops::RangeBounds;

use grid_model::MAX_CELLS;

use crate::model::aim::Aim;
use crate::model::column::{Column, UNLIMITED, admit_weight, bounds_of, from_limit, known};
use crate::model::graph::Digraph;
use crate::model::lattice::{Extent, Pattern};
use crate::{Error, Goal};
use base::memory::push;

/// Finds walks from starts to ends. A walk weighs its arcs. The goal is `most` unless it is set.
///
/// It is always a flow. If a node must be used, or a goal gains by an arc's weight, the arcs must make no cycle.
#[derive(Clone, Debug)]
pub struct Routes {
    /// How many walks must use each node, and how many may.
    pub(crate) lower: Column,
    pub(crate) upper: Column,
    /// How many walks may start at each node, and end there.
    pub(crate) starts: Column,
    pub(crate) ends: Column,
    /// What a walk weighs more for entering each node.
    pub(crate) weights: Column,
    /// Whether only the first walk to enter a node gains its weight.
    pub(crate) once: bool,
    pub(super) arcs: Arcs,
    pub(crate) aims: Vec<Aim>,
    total_weight: u128,
}

#[derive(Clone, Debug)]
pub(super) enum Arcs {
    Listed(Vec<Arc>),
    /// Only the nodes that are present have arcs.
    Lattice {
        extent: Extent,
        patterns: Vec<Pattern>,
        is_present: Vec<bool>,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Arc {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) capacity: i128,
    pub(super) weight: i128,
}

impl Routes {
    /// Routes with no nodes.
    pub fn new() -> Routes {
        Routes::of(Arcs::Listed(Vec::new()))
    }

    fn of(arcs: Arcs) -> Routes {
        let none = Column::default;
        Routes {
            lower: none(),
            upper: none(),
            starts: none(),
            ends: none(),
            weights: none(),
            once: false,
            arcs,
            aims: vec![Aim::MOST],
            total_weight: 0,
        }
    }

    /// The caller fills the columns.
    pub(crate) fn on_lattice(extent: Extent, patterns: Vec<Pattern>, is_present: Vec<bool>) -> Routes {
        Routes::of(Arcs::Lattice { extent, patterns, is_present })
    }

    /// Adds a node that a number of walks in this range must use, and returns its number, from 0.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for an empty range.
    pub fn add_node(&mut self, visits: impl RangeBounds<u64>) -> Result<usize, Error> {
        let (lower, upper) = bounds_of(visits)?;
        if self.len() == MAX_CELLS {
            return Err(Error::TooLarge);
        }
        self.lower.push(lower.into())?;
        self.upper.push(from_limit(upper))?;
        for column in [&mut self.starts, &mut self.ends, &mut self.weights] {
            column.push(0)?;
        }
        Ok(self.len() - 1)
    }

    /// Lets so many walks start at a node; `None` for any number.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no such node.
    pub fn set_starts(&mut self, node: usize, walks: Option<u64>) -> Result<(), Error> {
        known(node, self.len())?;
        self.starts.set(node, from_limit(walks))
    }

    /// Lets so many walks end at a node; `None` for any number.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no such node.
    pub fn set_ends(&mut self, node: usize, walks: Option<u64>) -> Result<(), Error> {
        known(node, self.len())?;
        self.ends.set(node, from_limit(walks))
    }

    /// Adds an arc that so many walks may take; `None` for any number.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no such node, and [`Error::Overflow`] once the weights sum to 2¹²⁴.
    pub fn add_arc(
        &mut self,
        from: usize,
        to: usize,
        capacity: Option<u64>,
        weight: i128,
    ) -> Result<(), Error> {
        known(from.max(to), self.len())?;
        admit_weight(&mut self.total_weight, weight)?;
        if let Arcs::Listed(arcs) = &mut self.arcs {
            push(arcs, Arc { from, to, capacity: from_limit(capacity), weight })?;
        }
        Ok(())
    }

    /// Seeks each goal among the optima of those before it.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is none, or one that is neither a number nor a total weight.
    pub fn set_goals(&mut self, goals: &[Goal]) -> Result<(), Error> {
        let aims = Aim::of_stated(goals, Goal::Most)?;
        if aims.iter().any(|aim| !matches!(aim, Aim::Linear { .. })) {
            return Err(Error::invalid(
                "walks have no such goal",
                "use `most`, `fewest`, `heaviest` or `lightest`",
            ));
        }
        self.aims = aims;
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.lower.len()
    }

    pub(super) fn is_present(&self, node: usize) -> bool {
        match &self.arcs {
            Arcs::Listed(_) => true,
            Arcs::Lattice { is_present, .. } => is_present[node],
        }
    }

    /// On a lattice, opposite arcs share their limit.
    pub(super) fn has_limited_arcs(&self) -> bool {
        matches!(&self.arcs, Arcs::Lattice { patterns, .. } if patterns.iter().any(|pattern| pattern.limits.is_some()))
    }

    /// Every arc, spelled out.
    pub(super) fn arcs(&self) -> Box<dyn Iterator<Item = Arc> + '_> {
        match &self.arcs {
            Arcs::Listed(arcs) => Box::new(arcs.iter().copied()),
            Arcs::Lattice { extent, patterns, is_present } => {
                Box::new(patterns.iter().flat_map(move |pattern| {
                    extent.landings(pattern.offset).filter_map(move |(from, to)| {
                        let to = to.filter(|&to| {
                            to != from && is_present[from] && is_present[to] && pattern.leaves(from)
                        })?;
                        Some(Arc { from, to, capacity: pattern.limit(from).unwrap_or(UNLIMITED), weight: 0 })
                    })
                }))
            }
        }
    }

    /// The nodes of a cycle of arcs that have room, in order, if there is one.
    pub(crate) fn cycle(&self) -> Result<Option<Vec<usize>>, Error> {
        if let Arcs::Lattice { extent, patterns, .. } = &self.arcs
            && extent.wraps == [false; 2]
            && patterns.iter().all(|pattern| pattern.offset >= [0, 0])
        {
            return Ok(None);
        }
        let usable = || self.arcs().filter(|arc| arc.capacity != 0);
        let mut graph = Digraph::with_nodes(self.len());
        for arc in usable() {
            graph.add(arc.from, arc.to, arc.from);
        }
        let component = graph.components()?;
        let Some(arc) = usable().find(|arc| component[arc.from] == component[arc.to]) else {
            return Ok(None);
        };
        let mut nodes: Vec<usize> =
            graph.tree(arc.to, |_| true)?.way_back(arc.from).chain([arc.from]).collect();
        nodes.reverse();
        Ok(Some(nodes))
    }

    /// A flow may go round a cycle that no walk touches. That does no harm unless it gains or meets a demand.
    pub(super) fn refuse_gainful_cycles(&self) -> Result<(), Error> {
        let Arcs::Listed(arcs) = &self.arcs else { return Ok(()) };
        let gains = |aim: &Aim| arcs.iter().any(|arc| aim.gain(arc.weight) > aim.gain(0));
        if (self.lower.uniform() != Some(0) || self.aims.iter().any(gains))
            && let Some(nodes) = self.cycle()?
        {
            let cause = format!("the arcs make a cycle through the nodes {nodes:?}");
            return Err(Error::invalid(
                cause,
                "remove one of them, or seek only the most and the lightest walks",
            ));
        }
        Ok(())
    }
}

impl Default for Routes {
    fn default() -> Self {
        Routes::new()
    }
}
