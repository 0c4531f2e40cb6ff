//! Takes labels to the engine that fits.

use super::cut::Cut;
use super::face::Closures;
use super::on_lattice;
use super::stated::{Labels, State, Tie, Ties};
use crate::Error;
use crate::model::aim::{Aim, Meaning};
use crate::model::column::marked;
use crate::model::graph::Colouring;
use crate::model::lattice::Pattern;
use crate::model::listing::Optima;
use crate::model::narrowing::{pursue, settle};
use crate::model::outcome::{Obstacle, Optimum, Outcome};
use crate::model::run::Run;
use base::Watch;
use base::memory::collected;

fn prefers_to_agree((tie, pattern): &(Tie, Pattern)) -> bool {
    let has_reward = |costs: &crate::model::Column| match costs.uniform() {
        Some(cost) => cost < 0,
        None => (0..costs.len()).any(|item| costs.get(item) < 0),
    };
    *tie == Tie::FirstOnly || (*tie == Tie::Differ && !pattern.limits.as_ref().is_some_and(has_reward))
}

impl Labels {
    /// Which nodes to flip, unless that is plain: the right side of a graph, and nothing on a lattice whose ties all
    /// prefer to agree.
    pub(in crate::model) fn flips(
        &self,
        watch: &Watch,
    ) -> Result<Result<Option<Vec<bool>>, Obstacle>, Error> {
        match &self.ties {
            _ if !self.clauses.is_empty() => return Ok(Err(Obstacle::Stated)),
            Ties::Edges(..) => return Ok(Ok(None)),
            Ties::Lattice(lattice) if lattice.patterns.iter().all(prefers_to_agree) => return Ok(Ok(None)),
            Ties::Lattice(_) | Ties::Listed(_) => {}
        }
        let mut colouring = Colouring::new(self.node_count())?;
        for (step, pair) in self.pairs().enumerate() {
            watch.tick(step)?;
            let binds =
                pair.cost != Some(0) && pair.nodes.iter().all(|&node| self.state(node) == State::Free);
            let [first, second] = pair.nodes.map(|node| node as usize);
            if binds && !colouring.require(first, second, pair.negations() != [false; 2]) {
                return Ok(Err(Obstacle::Frustrated([first, second])));
            }
        }
        Ok(Ok(Some(collected((0..self.node_count()).map(|node| colouring.root(node).1))?)))
    }

    fn into_cut(self, flips: Option<Vec<bool>>, watch: &Watch) -> Result<Cut, Error> {
        let is_flipped = |node: usize| match &self.ties {
            Ties::Edges(graph, tie) => {
                node < graph.node_count() && (node < graph.left_count()) == (*tie == Tie::Neither)
            }
            Ties::Lattice(_) | Ties::Listed(_) => false,
        };
        let flips = flips.map_or_else(|| collected((0..self.node_count()).map(is_flipped)), Ok)?;
        Cut::new(self, flips, watch)
    }

    /// If the nodes of a graph all gain the same by what its edges forbid two of them: that gain.
    fn shared_gain(&self) -> Option<i128> {
        let (Ties::Edges(graph, tie), [aim @ Aim::Linear { .. }]) = (&self.ties, &self.aims[..]) else {
            return None;
        };
        let sign = if *tie == Tie::Both { 1 } else { -1 };
        let mut gains = (0..graph.node_count()).map(|item| sign * aim.gain(self.weights.get(item)));
        let first = gains.next().unwrap_or(1);
        (first > 0 && (self.weights.uniform().is_some() || gains.all(|gain| gain == first))).then_some(first)
    }

    pub(in crate::model) fn solve_as_cut(
        self,
        flips: Option<Vec<bool>>,
        run: &mut Run,
    ) -> Result<Outcome, Error> {
        if let Some(gain) = self.shared_gain() {
            return self.by_matching(gain, run);
        }
        if let (Ties::Lattice(ties), None, &[aim]) = (&self.ties, &flips, &self.aims[..])
            && let Some(outcome) = on_lattice::solve(&self, ties, aim, run)?
        {
            return Ok(outcome);
        }
        let aims = self.aims.clone();
        let weights = self.weights.clone();
        pursue(&mut self.into_cut(flips, &run.watch)?, &aims, &weights, run)
    }

    /// König: a smallest vertex cover is as large as a largest matching, and leaves a largest independent set.
    fn by_matching(self, gain: i128, run: &mut Run) -> Result<Outcome, Error> {
        let Ties::Edges(graph, tie) = self.ties else {
            return Err(Error::CheckFailed("the ties are no graph".into()));
        };
        let edge_count = graph.targets.len();
        let best = run.matching(graph.into_graph()?)?;
        let amounts = marked(edge_count, best.pairs().map(|pair| pair.edge), gain)?;
        let wants_yes = tie == Tie::Both;
        let wish = |&state: &State| i8::from(state == State::Yes || (state == State::Free && wants_yes));
        let mut labels = collected(self.states.iter().map(wish))?;
        best.cover().for_each(|node| labels[node] = (!wants_yes).into());
        Ok(Outcome::proved(labels.into(), amounts))
    }

    pub(in crate::model) fn search(self, run: &mut Run) -> Result<Outcome, Error> {
        pursue(&mut self.formulation(&run.search_watch())?, &Aim::one_by_one(&self.aims), &self.weights, run)
    }

    /// `flips` is `None` if this is no flow.
    pub(in crate::model) fn optima(
        self,
        flips: Option<Option<Vec<bool>>>,
        run: &mut Run,
    ) -> Result<Box<dyn Optima>, Error> {
        let aims = self.aims.clone();
        let weights = self.weights.clone();
        let Some(flips) = flips else {
            let mut formulation = self.formulation(&run.search_watch())?;
            settle(&mut formulation, &Aim::one_by_one(&aims), &weights, run)?;
            return Ok(Box::new(formulation));
        };
        let mut cut = self.into_cut(flips, &run.watch)?;
        settle(&mut cut, &aims, &weights, run)?;
        Ok(Box::new(Closures::new(cut)?))
    }

    pub(in crate::model) fn network(
        self,
        flips: Option<Vec<bool>>,
        run: &mut Run,
    ) -> Result<(Optimum, Meaning), Error> {
        self.into_cut(flips, &run.watch)?.export(run)
    }
}
