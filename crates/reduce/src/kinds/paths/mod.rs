//! `paths`: the best walks from sources to sinks.
//!
//! Each cell is a node of routes, and each move an arc. The most walks are a max-flow. For `fill` every walk earns a
//! bonus, and the lightest are a cheapest circulation.

mod check;
mod check_potentials;
mod check_tolls;
mod limits;
mod traffic;

use grid_model::{Cell, Numbers, Role};

use super::definition::{for_each_goal, unexpected_proof};
use super::{Decoder, Definition, Purpose, Statement, layout};
use crate::model::{Aim, Column, Plan, Proof, Routes, UNLIMITED, from_limit};
use crate::{Answer, Certificate, Error, Gate, Goal, Problem, Refusal, Rules, Status, validate, words};
use base::Watch;
use base::memory::{collected, push};

pub(super) struct Paths;

impl Definition for Paths {
    fn keys(&self) -> &'static [&'static str] {
        &[
            "wrap",
            "moves",
            "tiles.moves",
            "border",
            "goal",
            "capacity",
            "tiles.capacity",
            "demand",
            "walks",
            "sides",
            "ends",
            "once",
            "weights",
            "weights-file",
            "weight",
        ]
    }

    fn roles(&self) -> &'static [Role] {
        &[Role::Source, Role::Sink]
    }

    fn stated_goals(&self) -> &'static [Goal] {
        // `min` is refused in words of its own.
        &[Goal::Max, Goal::Min, Goal::Fill, Goal::Most, Goal::Fewest, Goal::Heaviest, Goal::Lightest]
    }

    fn goals(&self, rules: &Rules) -> Vec<Goal> {
        Goal::spelled_out(rules.stated_goals(), Goal::Most)
    }

    fn lists_optima(&self) -> bool {
        false
    }

    fn validate(&self, problem: &Problem) -> Result<(), Error> {
        let rules = &problem.rules;
        if rules.goal == Goal::Min {
            let cure = "use the goal `max` or `fill`, or with a `demand`, `fewest`";
            return Err(Error::invalid("the least number of walks is always none", cure).at_key("goal"));
        }
        validate::no_negative_weight(problem)?;
        validate::crossed_sides(problem)?;
        validate::amounts(problem, |cell| limits::visits(problem, cell))?;
        let seeks_heaviest = problem.goals.contains(&Goal::Heaviest);
        if rules.once && (!seeks_heaviest || problem.goals.contains(&Goal::Lightest)) {
            let cure = "use the goal `heaviest` and not `lightest`, or remove `once`";
            return Err(Error::invalid("`once` is only for the heaviest walks", cure).at_key("once"));
        }
        if rules.ends_anywhere {
            let terminal = problem.cells_with(Role::Source).chain(problem.cells_with(Role::Sink)).next();
            if terminal.is_some() || rules.border_is_sink {
                let cure = "remove them and `border`, or remove `ends`";
                let error = Error::invalid("walks that end anywhere have no use for sources and sinks", cure);
                return Err(terminal.into_iter().fold(error.at_key("ends"), Error::at_cell));
            }
        }
        let needs = [
            (seeks_heaviest, "goal", "heaviest"),
            (has_demand(problem), "demand", "demand"),
            (rules.ends_anywhere, "ends", "ends"),
        ];
        match needs.into_iter().find(|&(needs_order, ..)| needs_order) {
            Some((_, key, word)) => refuse_cycle(problem, word).map_err(|error| error.at_key(key)),
            None => Ok(()),
        }
    }

    fn state<'a>(&self, problem: &'a Problem, _: Purpose, watch: &Watch) -> Result<Statement<'a>, Error> {
        let mut routes = routes(problem, watch)?;
        // Tolls prove the most walks, and the lightest of those, unless some must be there.
        let bonus = match (problem.rules.goal, &problem.goals[..]) {
            _ if has_demand(problem) || problem.rules.ends_anywhere => None,
            (_, [Goal::Most]) => Some(1),
            // One more walk reroutes others, but adds at most one entry to each cell.
            (Goal::Fill, _) => {
                let bonus = 1 + problem.total_weight;
                routes.aims = vec![Aim::fill(bonus)];
                Some(bonus)
            }
            _ => None,
        };
        Ok(Statement::of(routes, Walks { problem, bonus }))
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
    ) -> Result<Vec<Option<i128>>, Refusal> {
        check::check(problem, answer, certificate)
    }

    fn refute(&self, problem: &Problem, certificate: &Certificate) -> Result<(Status, String), Refusal> {
        check::refute(problem, certificate)
    }
}

fn has_demand(problem: &Problem) -> bool {
    problem.rules.demand.iter().any(|&demand| demand > 0)
}

fn refuse_cycle(problem: &Problem, word: &str) -> Result<(), Error> {
    let Some(cycle) = routes(problem, &Watch::default())?.cycle()? else { return Ok(()) };
    let cells = words::listed(
        cycle.iter().map(|&index| format!("({})", problem.place_of(problem.board.cell(index)))),
    );
    let cause = format!("`{word}` needs moves that make no cycle, but a walk can go round {cells}");
    Err(Error::invalid(cause, "give moves that lead one way, such as `moves = [[0, 1], [1, 0]]`"))
}

fn routes(problem: &Problem, watch: &Watch) -> Result<Routes, Error> {
    let (board, rules) = (&problem.board, &problem.rules);
    let mut patterns = layout::patterns(board, problem.tile_moves())?;
    if let Some(sides) = &rules.sides {
        for pattern in &mut patterns {
            pattern.limits = Some(layout::side_numbers(board, sides, layout::step_of(pattern))?);
        }
    }
    let is_present = layout::by_tile(board, board.tiles().iter().map(|tile| tile.role != Role::Wall))?;
    let extent = layout::extent(board);
    let mut ends = layout::column_by_tile(board, |tile| from_limit(limits::ends_on(problem, tile)))?;
    if rules.border_is_sink {
        for index in patterns.iter().flat_map(|pattern| extent.leaving(pattern.offset)) {
            ends.set(index, limits::ends(problem, board.cell(index)).unwrap_or(UNLIMITED))?;
        }
    }
    let mut routes = Routes::on_lattice(extent, patterns, is_present);
    let each = |number: &dyn Fn(Cell) -> i128| {
        watch.after_pass(board.len())?;
        Ok::<Column, Error>(Numbers::try_from_iter(board.cells().map(number))?.into())
    };
    routes.lower = match has_demand(problem) {
        true => each(&|cell| problem.demand(cell).into())?,
        false => Column::same(board.len(), 0),
    };
    routes.upper = match &rules.capacity[..] {
        shared @ ([] | [_]) => layout::column_by_tile(board, |tile| {
            from_limit(limits::visits_on(tile, shared.first().copied()))
        })?,
        _ => each(&|cell| from_limit(limits::visits(problem, cell)))?,
    };
    routes.starts = layout::column_by_tile(board, |tile| from_limit(limits::starts_on(problem, tile)))?;
    routes.ends = ends;
    routes.weights =
        if rules.uses_weights() { layout::weights(board)? } else { Column::same(board.len(), 0) };
    routes.once = rules.once;
    routes.aims = Aim::of(&problem.goals);
    Ok(routes)
}

struct Walks<'a> {
    problem: &'a Problem,
    /// What a walk earns, if the proof is to be tolls.
    bonus: Option<i128>,
}

impl Walks<'_> {
    /// The potentials where walks arrive at a cell, enter it and leave it.
    #[inline(always)]
    fn at(&self, potentials: &Numbers, cell: Cell) -> [i128; 3] {
        let first = 3 * self.problem.board.index(cell);
        [potentials.get(first), potentials.get(first + 1), potentials.get(first + 2)]
    }

    fn walkable(&self) -> impl Iterator<Item = Cell> + '_ {
        self.problem.board.cells().filter(|&cell| self.problem.board.role(cell) != Role::Wall)
    }

    fn potentials(&self, dual: &Numbers) -> Result<Certificate, Error> {
        let all = self.walkable().map(|cell| (cell, self.at(dual, cell)));
        Ok(Certificate::Potentials(collected(all.filter(|(_, own)| *own != [0; 3]))?))
    }

    /// A toll is a positive margin.
    fn tolls(&self, bonus: i128, dual: &Numbers) -> Result<Certificate, Error> {
        let problem = self.problem;
        let mut tolls = Vec::new();
        let mut charge =
            |gate: Gate, toll: i128| if toll > 0 { push(&mut tolls, (gate, toll)) } else { Ok(()) };
        for cell in self.walkable() {
            let [_, entrance, exit] = self.at(dual, cell);
            if problem.board.role(cell) == Role::Source {
                charge(Gate::Start(cell), bonus + entrance)?;
            }
            charge(Gate::Cell(cell), exit - entrance)?;
            if exit < 0 && limits::may_end(problem, cell) {
                charge(Gate::End(cell), -exit)?;
            }
            if problem.rules.sides.is_some() {
                for next in limits::neighbours(problem, cell) {
                    charge(Gate::Side(cell, next), self.at(dual, next)[0] - exit)?;
                }
            }
        }
        Ok(Certificate::Tolls { bonus, tolls })
    }
}

impl Decoder for Walks<'_> {
    fn answer(&self, plan: &Plan) -> Result<Answer, Error> {
        let walks = plan.walks().map(|walk| collected(walk.map(|index| self.problem.board.cell(index))));
        Ok(Answer::Paths(walks.collect::<Result<_, _>>()?))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        match (proof, self.bonus) {
            (Proof::Duals(duals), Some(bonus)) => self.tolls(bonus, &duals[0]),
            (proof @ Proof::Duals(_), None) => for_each_goal(proof, |dual| self.potentials(dual)),
            (Proof::Farkas(dual), _) => self.potentials(&dual),
            (Proof::Ray(walk), _) => Ok(Certificate::Chain(collected(
                walk.into_iter().map(|index| self.problem.board.cell(index)),
            )?)),
            (Proof::Barrier(_) | Proof::Search, _) => Err(unexpected_proof()),
        }
    }
}
