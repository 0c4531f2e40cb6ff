//! `pairs`: the best pairs of open cells a move apart.
//!
//! Each pair is a variable, and each cell the row of its pairs. That is a flow if the moves two-colour the cells.

mod check;

use grid_model::{Cell, Numbers, Role};

use super::definition::{for_each_goal, unexpected_proof};
use super::move_graph::MoveGraph;
use super::{Decoder, Definition, Purpose, Statement, layout};
use crate::stated::{GeneralMatching, Matching, Objective, Primal, Proof, Quota, Rows};
use crate::{Answer, Certificate, Error, Goal, Problem, Refusal, Rules, Status, validate};
use base::memory::{collected, push};
use base::{Column, Watch};

pub(super) struct Pairs;

impl Definition for Pairs {
    fn keys(&self) -> &'static [&'static str] {
        &["wrap", "moves", "goal", "capacity", "demand", "weights", "weights-file", "weight"]
    }

    fn moves_count_both_ways(&self) -> bool {
        true
    }

    fn stated_goals(&self) -> &'static [Goal] {
        &[Goal::Most, Goal::Fewest, Goal::Heaviest, Goal::Lightest]
    }

    /// A goal that stands alone is one that it has no use for.
    fn goals(&self, rules: &Rules) -> Vec<Goal> {
        rules.goals.iter().map(|&goal| if goal.stands_alone() { Goal::Most } else { goal }).collect()
    }

    fn validate(&self, problem: &Problem) -> Result<(), Error> {
        validate::amounts(problem, |cell| problem.capacity(cell))?;
        // A cell's weight counts once for each of its pairs.
        if !problem.has_plain_amounts() && problem.rules.uses_weights() {
            validate::weights_times(problem, |_| problem.rules.moves.len() as u64)?;
        }
        Ok(())
    }

    fn state<'a>(
        &self,
        problem: &'a Problem,
        purpose: Purpose,
        watch: &Watch,
    ) -> Result<Statement<'a>, Error> {
        let board = &problem.board;
        let graph = MoveGraph::new(problem, |index| board.role_at(index) == Role::Open, watch)?;
        let is_plain = problem.has_plain_amounts() && problem.goals == [Goal::Most];
        if is_plain && graph.odd_cycle.is_none() && purpose != Purpose::Program {
            let matching = Matching {
                graph: graph.adjacency(watch)?,
                weight: 1,
                objectives: vec![Objective::MOST],
                takes_pairs: true,
            };
            return Ok(Statement::of(matching, Pairing { graph, is_plain, ends: Vec::new() }));
        }
        let mut ends = Vec::new();
        graph.for_each_edge(|pair| {
            watch.tick(ends.len())?;
            Ok(push(&mut ends, pair)?)
        })?;
        let quotas = (0..graph.len()).map(|node| graph.cell(node));
        let quotas =
            quotas.map(|cell| Quota { min: problem.demand(cell), max: problem.capacity(cell), even: false });
        if problem.goals == [Goal::Most]
            && purpose != Purpose::Program
            && graph.odd_cycle.is_some()
            && quotas.clone().all(|quota| quota == Quota::ONE)
        {
            let matching = GeneralMatching { node_count: graph.len(), edges: ends };
            return Ok(Statement::of(matching, Pairing { graph, is_plain, ends: Vec::new() }));
        }

        let uses_weights = problem.rules.uses_weights();
        let weight = |node: u32| if uses_weights { board.weight(graph.cell(node as usize)) } else { 0 };
        let weights = Column::collect(ends.iter().map(|&[a, b]| weight(a) + weight(b)))?;
        let mut rows = Rows::with_items(Objective::of(&problem.goals), weights, Some(1))?;
        rows.needs_search = graph.odd_cycle.is_some();
        rows.add_nodes(quotas, || ends.iter().copied())?;
        let ends = if purpose == Purpose::Program { ends } else { Vec::new() };
        Ok(Statement::of(rows, Pairing { graph, is_plain, ends }))
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
        threads: usize,
    ) -> Result<Vec<Option<i128>>, Refusal> {
        check::check(problem, answer, certificate, threads)
    }

    fn refute(&self, problem: &Problem, certificate: &Certificate) -> Result<(Status, String), Refusal> {
        Ok((Status::Infeasible, check::refute(problem, certificate)?))
    }

    fn nothing_found(&self) -> &'static str {
        "a full search found no pairs that meet every `demand`"
    }
}

struct Pairing<'a> {
    graph: MoveGraph<'a>,
    /// Whether it asks for the most disjoint pairs.
    is_plain: bool,
    /// The nodes of each pair, kept only to name them in a program.
    ends: Vec<[u32; 2]>,
}

impl Pairing<'_> {
    fn prices(&self, dual: &Numbers) -> Result<Certificate, Error> {
        Ok(Certificate::CellPrices(collected(
            dual.nonzero().map(|(node, price)| (self.graph.cell(node), price)),
        )?))
    }
}

impl Decoder for Pairing<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        let in_order = |[a, b]: [Cell; 2]| [a.min(b), a.max(b)];
        if let Some(pairs) = &primal.pairs {
            let cells =
                |&[left, right]: &[u32; 2]| [self.graph.cell(left as usize), self.graph.cell(right as usize)];
            return Ok(Answer::Pairs(collected(pairs.iter().map(cells).map(in_order))?));
        }
        let mut pairs = Vec::new();
        pairs.try_reserve_exact(primal.chosen().len())?;
        self.graph.used_edges(&primal.amounts, |cells, _| Ok(push(&mut pairs, in_order(cells))?))?;
        Ok(Answer::Pairs(pairs))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        let cell = |node| self.graph.cell(node);
        match proof {
            Proof::Duals(duals) if self.is_plain => {
                Ok(Certificate::Blockers(collected(duals[0].nonzero().map(|(node, _)| cell(node)))?))
            }
            proof @ Proof::Duals(_) => for_each_goal(proof, |dual| self.prices(&dual)),
            Proof::Barrier(nodes) => Ok(Certificate::Barrier(collected(nodes.into_iter().map(cell))?)),
            Proof::Farkas(dual) => self.prices(&dual),
            Proof::Ray(_) | Proof::Search => Err(unexpected_proof()),
        }
    }

    fn why_no_flow(&self, _: &[usize]) -> String {
        self.graph.odd_cycle.clone().unwrap_or_default()
    }

    /// `p_R_C_R_C` is a pair.
    fn name(&self, pair: usize) -> Option<String> {
        let [a, b] = self.ends.get(pair)?.map(|node| self.graph.cell(node as usize));
        Some(layout::variable(&layout::variable("p", a.min(b)), a.max(b)))
    }
}
