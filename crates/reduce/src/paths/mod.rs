//! `paths`: the most walks from sources to sinks, and with the goal `fill` the lightest of those.
//!
//! Each cell is an arc as wide as its capacity. The most walks are a max-flow; the lightest are a cheapest
//! circulation in which every walk earns a bonus.

mod check;

use flow::{CostFlow, CostNetwork, Flow, Limit, Network};
use grid_model::{Cell, MAX_CELLS, Role};

use crate::memory::{NONE, collected, filled, push};
use crate::plan::{Meaning, Outcome, Plan, Reduction, SINK, SOURCE, Task, UNLIMITED, flags, limit};
use crate::{Answer, Certificate, Error, Gate, Goal, Problem, Refusal};

pub(crate) struct Paths;

impl Reduction for Paths {
    fn plan<'a>(&self, problem: &'a Problem, _explain: bool) -> Result<Plan<'a>, Error> {
        let layout = Layout::new(problem)?;
        if problem.rules.goal != Goal::Fill {
            let mut network = Network::with_nodes(layout.node_count());
            for arc in layout.arcs() {
                network.add_edge(arc.from, arc.to, arc.capacity)?;
            }
            return Ok(Plan::Flow(
                Task::MaxFlow(network, Box::new(move |solved| layout.decode_most(solved))),
                Meaning::SAME,
            ));
        }

        // One more walk reroutes others, but adds at most one entry to each cell.
        let bonus = 1 + layout.cells.iter().map(|&cell| problem.board.weight(cell)).sum::<i128>();
        let mut network = CostNetwork::with_nodes(layout.node_count());
        for arc in layout.circulating(bonus) {
            network.add_edge(arc.from, arc.to, arc.capacity, arc.cost)?;
        }
        let decode = move |solved| layout.decode_lightest(solved, bonus);
        Ok(Plan::Flow(Task::MinCost(network, Box::new(decode)), Meaning { bonus, ..Meaning::SAME }))
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
    ) -> Result<i128, Refusal> {
        check::check(problem, answer, certificate)
    }

    fn refute(&self, problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
        check::refute(problem, certificate)
    }
}

struct Arc {
    from: usize,
    to: usize,
    capacity: Limit<i128>,
    cost: i128,
    /// What the capacity stands for; `None` for a move.
    gate: Option<Gate>,
}

/// The nth cell that is no wall has the entrance 2n + 2 and the exit 2n + 3.
struct Layout<'a> {
    problem: &'a Problem,
    cells: Vec<Cell>,
    entrances: Vec<u32>,
}

impl<'a> Layout<'a> {
    fn new(problem: &'a Problem) -> Result<Self, Error> {
        let board = &problem.board;
        let cells = collected(board.cells().filter(|&cell| board.role(cell) != Role::Wall))?;
        let mut entrances = filled(board.len(), NONE)?;
        (1..).zip(&cells).for_each(|(number, &cell)| entrances[board.index(cell)] = 2 * number);
        Ok(Layout { problem, cells, entrances })
    }

    fn node_count(&self) -> usize {
        2 * self.cells.len() + 2
    }

    /// The cell whose entrance the node is.
    fn entered(&self, node: usize) -> Option<Cell> {
        (node > SINK && node.is_multiple_of(2)).then(|| self.cells[node / 2 - 1])
    }

    fn arcs(&self) -> impl Iterator<Item = Arc> + '_ {
        let (problem, board) = (self.problem, &self.problem.board);
        (2..).step_by(2).zip(&self.cells).flat_map(move |(entrance, &cell)| {
            let (tile, exit) = (board.tile(cell), entrance + 1);
            let gate =
                |from, to, count, gate| Arc { from, to, capacity: limit(count), cost: 0, gate: Some(gate) };
            let terminal = match tile.role {
                Role::Source => Some(gate(SOURCE, entrance, tile.walks, Gate::Start(cell))),
                Role::Sink => Some(gate(exit, SINK, tile.walks, Gate::End(cell))),
                _ => None,
            };
            let moves = problem.landings(cell).filter_map(move |to| {
                let (to, cost) = match to {
                    None if problem.rules.border_is_sink => (SINK, 0),
                    Some(to) if board.role(to) != Role::Wall => {
                        (self.entrances[board.index(to)] as usize, board.weight(to))
                    }
                    _ => return None,
                };
                Some(Arc { from: exit, to, capacity: UNLIMITED, cost, gate: None })
            });
            terminal.into_iter().chain([gate(entrance, exit, tile.capacity, Gate::Cell(cell))]).chain(moves)
        })
    }

    /// The same arcs, but that walks start at the sink too, and earn `bonus` there.
    fn circulating(&self, bonus: i128) -> impl Iterator<Item = Arc> + '_ {
        self.arcs()
            .map(move |arc| if arc.from == SOURCE { Arc { from: SINK, cost: -bonus, ..arc } } else { arc })
    }

    fn decode_most(&self, solved: Result<Flow, flow::Error>) -> Result<Outcome, Error> {
        let best = match solved {
            Ok(best) => best,
            Err(error) => return self.unlimited_walk(error),
        };
        let side = flags(self.node_count(), best.min_cut().side)?;
        let tolls = collected(
            self.arcs().filter(|arc| side[arc.from] && !side[arc.to]).filter_map(|arc| Some((arc.gate?, 1))),
        )?;
        Ok(Outcome::Optimal(self.walks(&best)?, Certificate::Tolls { bonus: 1, tolls }, None))
    }

    fn decode_lightest(&self, solved: Result<CostFlow, flow::Error>, bonus: i128) -> Result<Outcome, Error> {
        let best = match solved {
            Ok(best) => best,
            Err(error) => return self.unlimited_walk(error),
        };
        let potentials = collected(best.potentials().map(|(_, potential)| potential))?;
        let tolls = self
            .circulating(bonus)
            .filter_map(|arc| Some((arc.gate?, potentials[arc.to] - potentials[arc.from] - arc.cost)));
        let tolls = collected(tolls.filter(|&(_, toll)| toll > 0))?;

        // A greatest flow within the cheapest one weighs no more, and can be split into walks.
        let mut used = Network::with_nodes(self.node_count());
        for edge in best.edges().filter(|edge| edge.amount > 0) {
            used.add_edge(if edge.from == SINK { SOURCE } else { edge.from }, edge.to, edge.amount)?;
        }
        Ok(Outcome::Optimal(
            self.walks(&used.max_flow(SOURCE, SINK)?)?,
            Certificate::Tolls { bonus, tolls },
            None,
        ))
    }

    fn walks(&self, flow: &Flow) -> Result<Answer, Error> {
        let (mut walks, mut cells_in_all) = (Vec::new(), 0i128);
        let paths = flow.paths()?;
        for path in &paths {
            cells_in_all = cells_in_all.saturating_add(path.amount.saturating_mul(path.nodes.len() as i128));
        }
        if cells_in_all > MAX_CELLS as i128 {
            return Err(Error::TooLarge);
        }
        for path in paths {
            for _ in 0..path.amount {
                push(&mut walks, collected(path.nodes.iter().filter_map(|&node| self.entered(node)))?)?;
            }
        }
        Ok(Answer::Paths(walks))
    }

    fn unlimited_walk(&self, error: flow::Error) -> Result<Outcome, Error> {
        let flow::Error::Unbounded { edges, .. } = error else { return Err(error.into()) };
        let heads = collected(self.arcs().map(|arc| arc.to))?;
        let mut nodes = collected(edges.iter().map(|&edge| heads[edge]))?;
        // A negative cycle may be reported from any of its arcs.
        let start = nodes.iter().position(|&node| node == SINK).unwrap_or(0);
        nodes.rotate_left(start);
        Ok(Outcome::Impossible(Certificate::Chain(collected(
            nodes.into_iter().filter_map(|node| self.entered(node)),
        )?)))
    }
}
