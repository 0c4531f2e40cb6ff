//! Runs the engines of `flow` and the search, keeps their statistics, and puts their refusals into words.

use std::fmt::Debug;
use std::time::Duration;

use base::{Number, Stage, Watch};
use flow::Algorithm;
use web_time::Instant;

use crate::{Error, Form, Method, Options, Reduction, Stats};

/// How long a search may take unless it is told otherwise.
const SEARCH_TIME: Duration = Duration::from_secs(60);

/// One solve, from its first engine to its last.
pub struct Run<'a> {
    options: Options<'a>,
    started: Instant,
    /// When to stop.
    pub watch: Watch,
    /// What has run so far.
    pub stats: Stats,
    /// The hardest form so far, and the largest network.
    pub reduction: Reduction,
    /// Whether a named engine may leave to `auto` the goals that it cannot seek.
    pub has_several_goals: bool,
    /// The first goal that the named engine left, unless it has sought another.
    refusal: Option<Error>,
    has_obeyed: bool,
    is_explaining: bool,
}

impl<'a> Run<'a> {
    /// Starts the clock.
    pub fn new(options: &Options<'a>) -> Self {
        Run {
            options: *options,
            started: Instant::now(),
            watch: options.watch(),
            stats: Stats::default(),
            reduction: Reduction::default(),
            has_several_goals: false,
            refusal: None,
            has_obeyed: false,
            is_explaining: false,
        }
    }

    /// For side questions, which any engine may answer and the statistics leave out.
    pub fn aside(&self) -> Self {
        let options = Options { method: Method::default(), ..self.options };
        Run { started: self.started, is_explaining: self.is_explaining, ..Run::new(&options) }
    }

    /// Tells the monitor that the answer is known, and keeps it so.
    pub fn explaining(&self) -> Self {
        self.enter(Stage::Explaining);
        Run { is_explaining: true, ..self.aside() }
    }

    /// The engine that was asked for.
    pub fn algorithm(&self) -> Algorithm {
        match self.options.method {
            Method::Flow(algorithm) => algorithm,
            Method::Backtrack => Algorithm::Auto,
        }
    }

    /// The threads to use for so many cells or arcs.
    pub fn threads_for(&self, work: usize) -> usize {
        base::threads_for(self.options.threads, work)
    }

    /// Tells the monitor.
    pub fn enter(&self, stage: Stage) {
        self.options.monitor.filter(|_| !self.is_explaining).inspect(|monitor| monitor.enter(stage));
    }

    /// Tells the monitor the best value so far, and the bound.
    pub fn reporter(&self) -> impl Fn(Option<Number>, Option<Number>) + use<'a> {
        let monitor = self.options.monitor.filter(|_| !self.is_explaining);
        move |value, bound| _ = monitor.inspect(|monitor| monitor.report(value, bound))
    }

    /// Fails if an engine was named, since no flow engine will run.
    pub fn allow_no_flow(&self, why: &str) -> Result<(), Error> {
        match self.algorithm() {
            Algorithm::Auto => Ok(()),
            named => Err(Error::Inapplicable(format!(
                "`{named}` does not apply, because this is no flow problem: {why}"
            ))),
        }
    }

    /// Fails if the named engine could seek none of the goals.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.refusal.take().filter(|_| !self.has_obeyed).map_or(Ok(()), Err)
    }

    /// A search has a deadline even if the flows have none.
    pub fn search_watch(&self) -> Watch {
        Watch { deadline: self.watch.deadline.or(Some(self.started + SEARCH_TIME)), ..self.watch }
    }

    /// Runs a search.
    pub fn search<T>(&mut self, engine: &str, work: impl FnOnce(&Watch) -> T) -> T {
        self.note(engine);
        self.reduction.form = Form::Search;
        let watch = self.search_watch();
        self.timed(Stage::Searching, || work(&watch))
    }

    fn timed<T>(&mut self, stage: Stage, work: impl FnOnce() -> T) -> T {
        self.enter(stage);
        let started = Instant::now();
        let result = work();
        self.stats.solve += started.elapsed();
        result
    }

    /// Adds an engine to the statistics.
    pub fn note(&mut self, engine: &str) {
        if !self.stats.engines.iter().any(|known| known == engine) {
            self.stats.engines.push(engine.to_owned());
        }
    }

    /// Runs a call of `flow` on a graph with so many nodes and edges. The inner error says that there is no optimum.
    pub fn engine<S, E: Debug>(
        &mut self,
        form: Form,
        (nodes, edges): (usize, usize),
        mut solve: impl FnMut(flow::Options) -> Result<S, flow::Error<usize, E>>,
        engines: impl Fn(&S) -> &[Algorithm],
    ) -> Result<Result<S, flow::Error<usize, E>>, Error> {
        self.stats.nodes = self.stats.nodes.max(nodes);
        self.stats.edges = self.stats.edges.max(edges);
        let form_so_far = self.reduction.form.max(form);
        self.reduction = Reduction {
            form: form_so_far,
            nodes: self.stats.nodes,
            arcs: self.stats.edges,
            ..self.reduction
        };
        let options = flow::Options::from(self.watch).threads(self.options.threads);
        let named = self.algorithm();
        let mut solved = self.timed(Stage::Solving, || solve(options.algorithm(named)));
        if let Err(flow::Error::Inapplicable(_)) = solved {
            let (problem, suited) = task(form);
            let refusal = Error::Inapplicable(format!(
                "`{named}` does not apply, because this problem is {problem}, which takes {suited}"
            ));
            if !self.has_several_goals {
                return Err(refusal);
            }
            self.refusal.get_or_insert(refusal);
            solved = self.timed(Stage::Solving, || solve(options));
        } else {
            self.has_obeyed = true;
        }
        match solved {
            Ok(solved) => {
                engines(&solved).iter().for_each(|engine| self.note(&engine.to_string()));
                Ok(Ok(solved))
            }
            Err(none @ (flow::Error::Infeasible { .. } | flow::Error::Unbounded { .. })) => Ok(Err(none)),
            Err(other) => Err(other.into()),
        }
    }
}

/// A sort of flow problem, and the engines that take it.
fn task(form: Form) -> (&'static str, &'static str) {
    match form {
        Form::Matching => ("a matching", "`dinic`, `push-relabel` or `hungarian`"),
        Form::Assignment => ("a weighted matching", "`hungarian`, `network-simplex` or on a table `auction`"),
        Form::MinCostFlow | Form::Tension => ("a min-cost flow", "`network-simplex` or `cost-scaling`"),
        _ => ("a max-flow", "`dinic`, `push-relabel` or `search-trees`"),
    }
}
