//! Blocks that are a graph: its matchings, and its independent sets and vertex covers.

use base::memory::{collected, filled};
use base::{Column, Numbers, Watch};
use flow::GeneralGraph;
use model::Form;

use super::{Adjacency, Block, Job, Objective, Outcome, Primal, Proof, Quota, Rows};
use crate::Error;

/// A list that has `number` at these places, and 0 at all others.
#[inline]
fn marked(len: usize, places: impl Iterator<Item = usize>, number: i128) -> Result<Numbers, Error> {
    let small = i8::try_from(number);
    let mut marks = filled(len, 0i8)?;
    places.for_each(|place| marks[place] = small.unwrap_or(1));
    Ok(match small {
        Ok(_) => marks.into(),
        Err(_) => Numbers::try_from_iter(marks.into_iter().map(|mark| number * i128::from(mark)))?,
    })
}

/// The hot path: the arrays go to the engine as they are.
fn max_matching(graph: Adjacency, job: &mut Job) -> Result<flow::Matching, Error> {
    let size = (graph.node_count(), graph.targets.len());
    let mut graph = graph.into_graph()?;
    let solve = |options| {
        graph.set_options(options);
        graph.max_matching()
    };
    Ok(job.run.engine(Form::Matching, size, solve, flow::Matching::engines)??)
}

/// Edges of one weight, of which no two share a node. The objectives must come to the most edges.
pub(crate) struct Matching {
    pub(crate) graph: Adjacency,
    pub(crate) weight: i128,
    pub(crate) objectives: Vec<Objective>,
    /// Whether the decoder can tell an edge by its ends, which spares the search for its number.
    pub(crate) takes_pairs: bool,
}

impl Block for Matching {
    fn rows(&self, watch: &Watch) -> Result<Rows, Error> {
        let weights = Column::same(self.graph.targets.len(), self.weight);
        let mut rows = Rows::with_items(self.objectives.clone(), weights, Some(1))?;
        watch.after_pass(self.graph.targets.len())?;
        rows.add_nodes(std::iter::repeat_n(Quota::ONE, self.graph.node_count()), || self.graph.edges())?;
        Ok(rows)
    }

    /// The one dual is König's cover.
    fn solve(self: Box<Self>, job: &mut Job) -> Result<Outcome, Error> {
        let (edge_count, left_count) = (self.graph.targets.len(), self.graph.left_count());
        let node_count = self.graph.node_count();
        let best = max_matching(self.graph, job)?;
        let primal = || {
            if !self.takes_pairs {
                return marked(edge_count, best.pairs().map(|pair| pair.edge), 1).map(Primal::of);
            }
            // Single nodes fall at random, so each pair is written, and only the true ones are counted.
            let (mut pairs, mut count) = (filled(best.len() + 1, [0; 2])?, 0);
            for (left, mate) in (0..left_count).map(|left| (left, best.mate(left))) {
                pairs[count] = [left as u32, mate.unwrap_or(0) as u32];
                count += usize::from(mate.is_some());
            }
            pairs.pop();
            Ok(Primal { pairs: Some(pairs), ..Primal::default() })
        };
        let (primal, cover) =
            base::join(job.run.threads_for(edge_count), primal, || marked(node_count, best.cover(), 1));
        Ok(Outcome::Optimal(primal?, Proof::Duals(vec![cover?])))
    }
}

/// The most edges of which no two share a node, in a graph with odd cycles.
pub(crate) struct GeneralMatching {
    pub(crate) node_count: usize,
    pub(crate) edges: Vec<[u32; 2]>,
}

impl Block for GeneralMatching {
    fn rows(&self, _: &Watch) -> Result<Rows, Error> {
        let mut rows = Rows::with_items(vec![Objective::MOST], Column::same(self.edges.len(), 0), Some(1))?;
        rows.add_nodes(std::iter::repeat_n(Quota::ONE, self.node_count), || self.edges.iter().copied())?;
        Ok(rows)
    }

    /// Edmonds' blossoms.
    fn solve(self: Box<Self>, job: &mut Job) -> Result<Outcome, Error> {
        job.run.allow_no_flow(&(job.why_no_flow)(&[]))?;
        let mut graph = GeneralGraph::from_edges(
            self.node_count,
            self.edges.iter().map(|&[a, b]| (a as usize, b as usize)),
        )?;
        let solve = |options| {
            graph.set_options(options);
            graph.max_matching()
        };
        let best = job.run.engine(Form::Matching, (self.node_count, self.edges.len()), solve, |_| &[])??;
        job.run.note("blossom");
        let amounts = marked(self.edges.len(), best.pairs().map(|pair| pair.edge), 1)?;
        Ok(Outcome::Optimal(Primal::of(amounts), Proof::Barrier(collected(best.barrier())?)))
    }
}

/// Nodes of a bipartite graph, such that each edge has one at most, or for a cover one at least. A dual has an amount
/// for each edge.
pub(crate) struct Conflicts {
    pub(crate) graph: Adjacency,
    pub(crate) is_cover: bool,
    /// Those of the nodes, and then of further items that are always chosen.
    pub(crate) weights: Column,
    pub(crate) objectives: Vec<Objective>,
    /// Added to the total weight.
    pub(crate) offset: i128,
}

impl Conflicts {
    /// The lightest choice among nodes of one weight.
    pub(crate) fn lightest(graph: Adjacency, is_cover: bool, weight: i128) -> Conflicts {
        let weights = Column::same(graph.node_count(), weight);
        Conflicts { graph, is_cover, weights, objectives: vec![Objective::LIGHTEST], offset: 0 }
    }

    /// What a node gains in each objective by the choice that an edge denies to one of its ends, if all gain the same.
    fn shared_gains(&self) -> Option<Vec<i128>> {
        let mut weights = self.weights.iter().take(self.graph.node_count());
        let weight = weights.next().unwrap_or(0);
        let counts = self.objectives.iter().all(|objective| matches!(objective, Objective::Count(_)));
        if !counts && self.weights.uniform().is_none() && !weights.all(|other| other == weight) {
            return None;
        }
        Objective::gains_by_count(&self.objectives, if self.is_cover { -weight } else { weight })
    }
}

impl Block for Conflicts {
    fn rows(&self, watch: &Watch) -> Result<Rows, Error> {
        let mut rows = Rows::new(self.objectives.clone());
        rows.offset = self.offset;
        for (item, weight) in self.weights.iter().enumerate() {
            rows.add_item(weight, (item >= self.graph.node_count()).into(), Some(1))?;
        }
        let sign = if self.is_cover { -1 } else { 1 };
        for (edge, ends) in self.graph.edges().enumerate() {
            watch.tick(edge)?;
            rows.model.add_whole_row(ends.into_iter().map(|node| (node as usize, sign)), None, Some(sign))?;
        }
        Ok(rows)
    }

    /// König: a smallest vertex cover is as large as a largest matching, and leaves a largest independent set.
    fn solve(self: Box<Self>, job: &mut Job) -> Result<Outcome, Error> {
        let Some(gains) = self.shared_gains() else { return self.rows(&job.run.watch)?.into_outcome(job) };
        let edge_count = self.graph.targets.len();
        let best = max_matching(self.graph, job)?;
        let dual = |gain| marked(edge_count, best.pairs().map(|pair| pair.edge), gain);
        let mut chosen = filled(self.weights.len(), i8::from(!self.is_cover))?;
        let choose = || best.cover().for_each(|node| chosen[node] = self.is_cover.into());
        let duals = || gains.into_iter().map(dual).collect::<Result<_, _>>();
        let ((), duals) = base::join(job.run.threads_for(edge_count), choose, duals);
        Ok(Outcome::proved(chosen.into(), duals?))
    }
}
