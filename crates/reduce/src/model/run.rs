//! Runs the engines of `flow` and the search, keeps their statistics, and puts their refusals into words.

use std::time::Duration;

use flow::{Algorithm, Bipartite, CostFlow, CostNetwork, Flow, Matching, Network, WeightedMatching};
use web_time::Instant;

use super::aim::Aim;
use crate::{Error, Method, Number, Options, Stage, Stats};
use base::Watch;

/// Every max-flow network has its source and its sink here.
pub(super) const SOURCE: usize = 0;
pub(super) const SINK: usize = 1;

/// How long a search may take unless it is told otherwise.
const SEARCH_TIME: Duration = Duration::from_secs(60);

/// A sort of flow problem, and the engines that take it.
#[derive(Clone, Copy)]
pub(super) struct Task(&'static str, &'static str);

const FLOW_ENGINES: &str = "`dinic`, `push-relabel` or `search-trees`";
pub(super) const MATCHING: Task = Task("a matching", "`dinic`, `push-relabel` or `hungarian`");
pub(super) const WEIGHTED_MATCHING: Task =
    Task("a weighted matching", "`hungarian`, `network-simplex` or on a table `auction`");
pub(super) const MAX_FLOW: Task = Task("a max-flow", FLOW_ENGINES);
const LEAST_FLOW: Task = Task("a least flow", FLOW_ENGINES);
pub(super) const MIN_COST: Task = Task("a min-cost flow", "`network-simplex` or `cost-scaling`");

/// Why a network has no optimum.
pub(super) enum Blocked<E = usize> {
    /// These nodes cannot balance.
    Infeasible(Vec<usize>),
    /// These edges, in order, take any amount.
    Unbounded(Vec<E>),
}

pub(crate) struct Run<'a> {
    monitor: Option<&'a base::Monitor>,
    pub(crate) watch: Watch,
    pub(crate) stats: Stats,
    pub(super) algorithm: Algorithm,
    /// Whether to check each flow against its dual, because no kind's check will.
    pub(super) audits: bool,
    pub(super) decimals: u32,
    threads: usize,
    started: Instant,
    is_explaining: bool,
}

impl<'a> Run<'a> {
    pub(crate) fn enter(&self, stage: Stage) {
        self.monitor.inspect(|monitor| monitor.enter(stage));
    }

    /// `decimals` are those of the weights.
    pub(crate) fn new(options: &Options<'a>, decimals: u32) -> Self {
        let algorithm = match options.method {
            Method::Flow(algorithm) => algorithm,
            _ => Algorithm::Auto,
        };
        Run {
            watch: options.watch(),
            monitor: options.monitor,
            stats: Stats::default(),
            algorithm,
            audits: false,
            decimals,
            threads: options.threads,
            started: Instant::now(),
            is_explaining: false,
        }
    }

    /// For a side question, which any engine may answer and the statistics leave out.
    pub(super) fn like(run: &Self) -> Self {
        Run { stats: Stats::default(), algorithm: Algorithm::Auto, ..*run }
    }

    /// A named engine is for the answer. What follows may take any.
    pub(crate) fn begin_explaining(&mut self) {
        self.algorithm = Algorithm::Auto;
        self.is_explaining = true;
    }

    pub(crate) fn allow_no_flow(&self, why: &str) -> Result<(), Error> {
        match self.algorithm {
            Algorithm::Auto => Ok(()),
            named => Err(Error::Inapplicable(format!(
                "`{named}` does not apply, because this is no flow problem: {why}"
            ))),
        }
    }

    /// A search has a deadline even if the flows have none.
    pub(super) fn search_watch(&self) -> Watch {
        Watch { deadline: self.watch.deadline.or(Some(self.started + SEARCH_TIME)), ..self.watch }
    }

    pub(crate) fn search<T>(&mut self, engine: &str, work: impl FnOnce(&Watch) -> T) -> T {
        self.note(engine);
        let watch = self.search_watch();
        self.timed(Stage::Searching, || work(&watch))
    }

    /// Tells the monitor a value and a bound in this aim.
    pub(super) fn reporter(&self, aim: Aim) -> impl Fn(Option<i128>, Option<i128>) + use<'a> {
        let monitor = self.monitor;
        let decimals = if aim.is_weight() { self.decimals } else { 0 };
        let number = move |units| Number::new(units, decimals);
        move |value, bound| {
            _ = monitor.inspect(|monitor| monitor.report(value.map(number), bound.map(number)))
        }
    }

    pub(super) fn timed<T>(&mut self, stage: Stage, work: impl FnOnce() -> T) -> T {
        if !self.is_explaining {
            self.enter(stage);
        }
        let started = Instant::now();
        let result = work();
        self.stats.solve += started.elapsed();
        result
    }

    pub(super) fn note(&mut self, engine: &str) {
        if !self.stats.engines.iter().any(|known| known == engine) {
            self.stats.engines.push(engine.to_owned());
        }
    }

    /// Runs a call of `flow` on a graph with so many nodes and edges.
    pub(super) fn engine<S, E: std::fmt::Debug>(
        &mut self,
        Task(name, suited): Task,
        (nodes, edges): (usize, usize),
        solve: impl FnOnce(flow::Options) -> Result<S, flow::Error<usize, E>>,
        engines: impl Fn(&S) -> &[Algorithm],
    ) -> Result<Result<S, Blocked<E>>, Error> {
        self.stats.nodes = self.stats.nodes.max(nodes);
        self.stats.edges = self.stats.edges.max(edges);
        let mut options = flow::Options::default().algorithm(self.algorithm).threads(self.threads);
        if let Some(deadline) = self.watch.deadline {
            options = options.deadline(deadline);
        }
        if let Some(monitor) = self.monitor {
            options = options.interrupt(monitor.flag());
        }
        match self.timed(Stage::Solving, || solve(options)) {
            Ok(solved) => {
                for engine in engines(&solved) {
                    self.note(&engine.to_string());
                }
                Ok(Ok(solved))
            }
            Err(flow::Error::Infeasible { nodes, .. }) => Ok(Err(Blocked::Infeasible(nodes))),
            Err(flow::Error::Unbounded { edges, .. }) => Ok(Err(Blocked::Unbounded(edges))),
            Err(flow::Error::Inapplicable(algorithm)) => Err(Error::Inapplicable(format!(
                "`{algorithm}` does not apply, because this problem is {name}, which takes {suited}"
            ))),
            Err(other) => Err(other.into()),
        }
    }

    pub(super) fn matching(&mut self, mut graph: Bipartite) -> Result<Matching, Error> {
        let size = size_of_graph(&graph);
        let solve = |options| {
            graph.set_options(options);
            graph.max_matching()
        };
        unblocked(self.engine(MATCHING, size, solve, Matching::engines)?)
    }

    pub(super) fn weighted_matching(
        &mut self,
        mut graph: Bipartite,
        weigh: impl FnOnce(&Bipartite) -> Result<WeightedMatching, flow::Error>,
    ) -> Result<WeightedMatching, Error> {
        let size = size_of_graph(&graph);
        let solve = |options| {
            graph.set_options(options);
            weigh(&graph)
        };
        unblocked(self.engine(WEIGHTED_MATCHING, size, solve, WeightedMatching::engines)?)
    }

    /// The greatest flow if `most`, and otherwise the least.
    pub(super) fn flow(&mut self, mut network: Network, most: bool) -> Result<Result<Flow, Blocked>, Error> {
        let size = (network.node_count(), network.edges().len());
        let solve = |options| {
            network.set_options(options);
            if most { network.max_flow(SOURCE, SINK) } else { network.min_flow(&[SOURCE], &[SINK]) }
        };
        let solved = self.engine(if most { MAX_FLOW } else { LEAST_FLOW }, size, solve, Flow::engines)?;
        if self.audits
            && let Ok(best) = &solved
        {
            let flows = best.edges().map(|edge| (edge.edge, edge.from, edge.amount));
            let cut = best.min_cut();
            audited(if most {
                flow::check::max_flow(&network, &[SOURCE], &[SINK], flows, &cut.side, &cut.nodes)
            } else {
                flow::check::min_flow(&network, &[SOURCE], &[SINK], flows, &cut.side, &cut.nodes)
            })?;
        }
        Ok(solved)
    }

    pub(super) fn min_cost(&mut self, mut network: CostNetwork) -> Result<Result<CostFlow, Blocked>, Error> {
        let size = (network.supplies().len(), network.edges().len());
        let solve = |options| {
            network.set_options(options);
            network.min_cost_flow()
        };
        let solved = self.engine(MIN_COST, size, solve, CostFlow::engines)?;
        if self.audits
            && let Ok(best) = &solved
        {
            let flows = best.edges().map(|edge| (edge.edge, edge.from, edge.amount));
            audited(flow::check::min_cost_flow(&network, flows, best.potentials()))?;
        }
        Ok(solved)
    }
}

fn size_of_graph(graph: &Bipartite) -> (usize, usize) {
    let (left, right, edges) = graph.counts();
    (left + right, edges)
}

/// For problems that always have an optimum.
pub(super) fn unblocked<S>(solved: Result<S, Blocked>) -> Result<S, Error> {
    solved.map_err(|_| Error::CheckFailed("an engine found no optimum where there must be one".into()))
}

fn audited<T>(checked: Result<T, impl std::fmt::Display>) -> Result<T, Error> {
    checked.map_err(|refusal| Error::CheckFailed(refusal.to_string()))
}
