//! Graph problems: solving them into results, and checking results in the file's own ids.

use gridflow_reduce::Number;
use gridflow_reduce::flow::check::{self, Refusal};
use gridflow_reduce::flow::{self, Algorithm, Bipartite, EdgeFlow, Pair};
use web_time::Instant;

use super::record::{Certificate, End, Exact, Record, Stats, Status, required};
use crate::error::{Error, Exit, Result, refused};
use crate::formats::graph::{Graph, Ids, Task};

#[allow(clippy::wildcard_enum_match_arm, reason = "other errors are passed on as they are")]
impl Graph {
    pub(crate) fn kind(&self) -> &'static str {
        match self.task {
            Task::MaxFlow { .. } => "max-flow",
            Task::MinCost(_) => "min-cost-flow",
            Task::Matching(_) => "matching",
            Task::Assignment(..) => "assignment",
        }
    }

    /// The field that holds an answer, and the type of the certificate for a status.
    pub(crate) fn fields(&self, status: Status) -> (&'static str, &'static str) {
        let (field, proof) = match self.task {
            Task::MaxFlow { .. } => ("flow", "cut"),
            Task::MinCost(_) => ("flow", "potentials"),
            Task::Matching(_) => ("pairs", "cover"),
            Task::Assignment(..) => ("pairs", "prices"),
        };
        match status {
            Status::Infeasible => (field, "shortage"),
            Status::Unbounded => (field, "chain"),
            _ => (field, proof),
        }
    }

    /// Solves, and then checks the result just as `verify` would.
    pub(crate) fn solve(&mut self, name: &str, options: flow::Options) -> Result<Record> {
        match &mut self.task {
            Task::MaxFlow { network, .. } => network.set_options(options),
            Task::MinCost(network) => network.set_options(options),
            Task::Matching(graph) | Task::Assignment(graph, _) => graph.set_options(options),
        }
        let edges = match &self.task {
            Task::MaxFlow { network, .. } => network.edges().len(),
            Task::MinCost(network) => network.edges().len(),
            Task::Matching(graph) | Task::Assignment(graph, _) => graph.counts().2,
        };
        let nodes = self.ids.count() + self.right_ids.count();
        let (mut report, started) =
            (Record { kind: Some(self.kind().into()), ..Record::named(name) }, Instant::now());
        let (mut solving, mut engines) = (None, Vec::new());
        let outcome = self.run(&mut report, |ran| {
            (solving, engines) = (Some(started.elapsed()), ran.iter().map(Algorithm::to_string).collect())
        });
        let solving = solving.unwrap_or_else(|| started.elapsed());
        if let Err(error) = outcome {
            self.without_optimum(&mut report, error)?;
        }
        report.bound = report.value;

        let (decoding, checking) = (started.elapsed().saturating_sub(solving), Instant::now());
        if report.status != Status::Limit {
            let bug = |why: Error| {
                Error::new(format!("our own answer failed its check: {why}")).with_exit(Exit::Bug)
            };
            if self.check(&report).map_err(bug)?.map(Exact) != report.value {
                return Err(bug(Error::new("it has another value")));
            }
        }
        report.stats = Some(Stats::new(&engines, [0, nodes, edges], [decoding, solving, checking.elapsed()]));
        Ok(report)
    }

    /// `solved` is called as soon as the solver returns an optimum.
    fn run(&self, report: &mut Record, solved: impl FnOnce(&[Algorithm])) -> Result<(), flow::Error> {
        let (ids, left_count) = (&self.ids, self.ids.count());
        let arc = |edge: EdgeFlow<i128, usize, usize>| {
            (ids.id(edge.from), ids.id(edge.to), Exact(Number::new(edge.amount, self.decimals.amounts)))
        };
        let cost = |units: i128| Exact(Number::new(units, self.decimals.costs));
        let pair = |pair: Pair<usize, usize>| {
            [End::Id(ids.id(pair.left)), End::Id(self.right_ids.id(pair.right - left_count))]
        };
        let cover = |nodes: &mut dyn Iterator<Item = usize>, name| {
            let (left, right): (Vec<usize>, Vec<usize>) = nodes.partition(|&node| node < left_count);
            let right = right.into_iter().map(|node| self.right_ids.id(node - left_count)).collect();
            Certificate {
                left: Some(left.into_iter().map(|node| ids.id(node)).collect()),
                right: Some(right),
                ..Certificate::of_type(name)
            }
        };
        let (value, certificate) = match &self.task {
            Task::MaxFlow { network, sources, sinks } => {
                let best = network.max_flow_between(sources, sinks)?;
                solved(best.engines());
                report.flow = Some(best.edges().map(arc).collect());
                (
                    best.value(),
                    Certificate {
                        nodes: Some(best.min_cut().side.into_iter().map(|node| ids.id(node)).collect()),
                        ..Certificate::of_type("cut")
                    },
                )
            }
            Task::MinCost(network) => {
                let best = network.min_cost_flow()?;
                solved(best.engines());
                report.flow = Some(best.edges().map(arc).collect());
                let potentials =
                    best.potentials().map(|(node, potential)| (ids.id(node), cost(potential))).collect();
                (
                    best.cost(),
                    Certificate { potentials: Some(potentials), ..Certificate::of_type("potentials") },
                )
            }
            Task::Matching(graph) => {
                let best = graph.max_matching()?;
                solved(best.engines());
                report.pairs = Some(best.pairs().map(pair).collect());
                (best.len() as i128, cover(&mut best.cover(), "cover"))
            }
            Task::Assignment(graph, costs) => {
                let best = graph.cheapest_largest_matching(|edge| costs[edge])?;
                solved(best.engines());
                report.pairs = Some(best.pairs().map(pair).collect());
                let left_prices = Some(
                    best.prices().take(left_count).map(|(node, price)| (ids.id(node), cost(price))).collect(),
                );
                let right_prices = Some(
                    best.prices()
                        .skip(left_count)
                        .map(|(node, price)| (self.right_ids.id(node - left_count), cost(price)))
                        .collect(),
                );
                (
                    best.total(),
                    Certificate {
                        bonus: Some(cost(best.bonus())),
                        left_prices,
                        right_prices,
                        ..cover(&mut best.cover(), "prices")
                    },
                )
            }
        };
        let used = report.flow.iter().flatten().filter(|arc| arc.2 != 0.into()).count();
        report.count = Some(report.pairs.as_ref().map_or(used, Vec::len) as u64);
        (report.value, report.certificate) =
            (Some(Exact(Number::new(value, self.decimals.of_value()))), Some(certificate));
        Ok(())
    }

    fn without_optimum(&self, report: &mut Record, error: flow::Error) -> Result<()> {
        let some = |numbers: &[String]| {
            format!(
                "{}{}",
                numbers[..numbers.len().min(12)].join(", "),
                if numbers.len() > 12 { ", …" } else { "" }
            )
        };
        match error {
            flow::Error::TimedOut => report.status = Status::Limit,
            flow::Error::Infeasible { nodes, .. } => {
                let nodes: Vec<u32> = nodes.into_iter().map(|node| self.ids.id(node)).collect();
                let names = some(&nodes.iter().take(13).map(u32::to_string).collect::<Vec<_>>());
                report.reason = Some(format!(
                    "the supplies and lower bounds at the nodes {{{names}}} cannot be balanced across their border"
                ));
                (report.status, report.certificate) = (
                    Status::Infeasible,
                    Some(Certificate { nodes: Some(nodes), ..Certificate::of_type("shortage") }),
                );
            }
            flow::Error::Unbounded { edges, .. } => {
                let arcs: Vec<usize> = edges.into_iter().map(|edge| edge + 1).collect();
                let names = some(&arcs.iter().take(13).map(usize::to_string).collect::<Vec<_>>());
                report.reason = Some(format!("any amount can be sent along the arcs numbered {names}"));
                (report.status, report.certificate) = (
                    Status::Unbounded,
                    Some(Certificate { arcs: Some(arcs), ..Certificate::of_type("chain") }),
                );
            }
            flow::Error::Unbalanced { supply, demand, .. } => {
                let [supply, demand] =
                    [supply, demand].map(|units| Number::new(units, self.decimals.amounts));
                return Err(Error::new(format!(
                    "the total supply is {supply}, but the total demand is {demand}"
                ))
                .cure("make the `n` lines sum to zero, if need be with one more node"));
            }
            flow::Error::Inapplicable(algorithm) => {
                return Err(Error::new(format!("`{algorithm}` does not apply to a {} problem", self.kind()))
                    .cure("leave out `--algorithm`"));
            }
            other => return Err(other.into()),
        }
        Ok(())
    }

    /// Checks a result and its certificate. Returns the optimum, or `None` if it proves that there is none.
    pub(crate) fn check(&self, report: &Record) -> Result<Option<Number>> {
        let proof = required(&report.certificate, "certificate")?;
        let nodes = || {
            required(&proof.nodes, "nodes")?.iter().map(|&id| node(&self.ids, id)).collect::<Result<Vec<_>>>()
        };
        let arcs = || {
            Result::<Vec<_>>::Ok(
                required(&proof.arcs, "arcs")?.iter().map(|arc| arc.wrapping_sub(1)).collect(),
            )
        };
        let checked = match (&self.task, report.status) {
            (Task::MaxFlow { network, sources, sinks }, Status::Unbounded) => {
                check::unbounded(network, sources, sinks, &arcs()?).map(|()| None)
            }
            (Task::MinCost(network), Status::Unbounded) => {
                check::negative_cycle(network, &arcs()?).map(|()| None)
            }
            (Task::MinCost(network), Status::Infeasible) => {
                check::infeasible_supplies(network, &nodes()?).map(|()| None)
            }
            (_, Status::Infeasible | Status::Unbounded) => {
                return Err(refused(format!("a {} problem is never {}", self.kind(), report.status.word())));
            }
            (Task::MaxFlow { network, sources, sinks }, _) => {
                check::max_flow(network, sources, sinks, self.flows(report, network.edges())?, &nodes()?, &[])
                    .map(Some)
            }
            (Task::MinCost(network), _) => {
                let potentials = self.numbered(required(&proof.potentials, "potentials")?, &self.ids, 0)?;
                check::min_cost_flow(network, self.flows(report, network.edges())?, potentials).map(Some)
            }
            (Task::Matching(graph), _) => {
                check::matching(graph, self.matched(report, graph, |_| 0)?, self.cover(proof)?)
                    .map(|size| Some(size as i128))
            }
            (Task::Assignment(graph, costs), _) => {
                let mut prices = self.numbered(required(&proof.left_prices, "left_prices")?, &self.ids, 0)?;
                prices.extend(self.numbered(
                    required(&proof.right_prices, "right_prices")?,
                    &self.right_ids,
                    self.ids.count(),
                )?);
                let (edges, bonus) = (
                    self.matched(report, graph, |edge| costs[edge])?,
                    self.cost_units(required(&proof.bonus, "bonus")?)?,
                );
                check::cheapest_largest_matching(
                    graph,
                    |edge| costs[edge],
                    &edges,
                    self.cover(proof)?,
                    prices,
                    bonus,
                )
                .map(Some)
            }
        };
        let value = checked.map(|units| Some(Number::new(units?, self.decimals.of_value())));
        value.map_err(|refusal| match refusal {
            Refusal::Node(node, fault) if node < self.ids.count() => {
                refused(format!("node {} {fault}", self.ids.id(node)))
            }
            Refusal::Node(node, fault) => {
                refused(format!("right node {} {fault}", self.right_ids.id(node - self.ids.count())))
            }
            Refusal::Edge(edge, fault) => {
                refused(format!("the arc or entry numbered {} {fault}", edge.wrapping_add(1)))
            }
            other => refused(other),
        })
    }

    /// The claimed flow, which must list the file's arcs in their order.
    fn flows<'a>(
        &'a self,
        report: &'a Record,
        edges: impl ExactSizeIterator<Item = flow::Edge<i128, usize, usize>>,
    ) -> Result<impl Iterator<Item = (usize, usize, i128)> + 'a> {
        let arcs = required(&report.flow, "flow")?;
        let fits = |(edge, arc): (flow::Edge<i128, usize, usize>, &(u32, u32, Exact))| {
            (self.ids.id(edge.from), self.ids.id(edge.to)) == (arc.0, arc.1)
                && arc.2.0.in_units(self.decimals.amounts).is_some()
        };
        if edges.len() != arcs.len() || !edges.zip(arcs).all(fits) {
            return Err(refused(
                "`flow` must hold `[tail, head, amount]` for every arc of the file, in its order, and with no more decimal places than it has",
            ));
        }
        let flows = arcs.iter().enumerate().filter(|(_, arc)| arc.2 != 0.into());
        Ok(flows.filter_map(|(edge, arc)| {
            Some((edge, self.ids.node(arc.0 - 1)?, arc.2.0.in_units(self.decimals.amounts)?))
        }))
    }

    /// The edge of each claimed pair: the cheapest, if there are several.
    fn matched(
        &self,
        report: &Record,
        graph: &Bipartite,
        cost: impl Fn(usize) -> i128,
    ) -> Result<Vec<usize>> {
        let mut mates = vec![None; self.ids.count()];
        for ends in required(&report.pairs, "pairs")? {
            let [End::Id(left), End::Id(right)] = *ends else {
                return Err(refused("a pair must be two ids"));
            };
            if mates[node(&self.ids, left)?]
                .replace((self.ids.count() + node(&self.right_ids, right)?, None::<usize>))
                .is_some()
            {
                return Err(refused(format!("node {left} is in two pairs")));
            }
        }
        for pair in graph.edges() {
            if let Some((right, edge)) = &mut mates[pair.left]
                && *right == pair.right
                && edge.is_none_or(|other| cost(pair.edge) < cost(other))
            {
                *edge = Some(pair.edge);
            }
        }
        let edge = |(left, mate): (usize, Option<(usize, Option<usize>)>)| {
            Some(
                mate?.1.ok_or_else(|| refused(format!("node {} has no edge to its mate", self.ids.id(left)))),
            )
        };
        mates.into_iter().enumerate().filter_map(edge).collect()
    }

    fn cost_units(&self, price: &Exact) -> Result<i128> {
        let too_fine = || refused(format!("{} has more decimal places than the costs", price.0));
        price.0.in_units(self.decimals.costs).ok_or_else(too_fine)
    }

    fn numbered(&self, prices: &[(u32, Exact)], ids: &Ids, offset: usize) -> Result<Vec<(usize, i128)>> {
        prices.iter().map(|(id, price)| Ok((offset + node(ids, *id)?, self.cost_units(price)?))).collect()
    }

    fn cover(&self, proof: &Certificate) -> Result<Vec<usize>> {
        let left = required(&proof.left, "left")?.iter().map(|&id| node(&self.ids, id));
        left.chain(
            required(&proof.right, "right")?
                .iter()
                .map(|&id| Ok(self.ids.count() + node(&self.right_ids, id)?)),
        )
        .collect()
    }
}

fn node(ids: &Ids, id: u32) -> Result<usize> {
    id.checked_sub(1)
        .and_then(|index| ids.node(index))
        .ok_or_else(|| refused(format!("the id {id} is not in use in the file")))
}
