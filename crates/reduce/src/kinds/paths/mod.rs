//! `paths`: the best walks from sources to sinks.
//!
//! Each cell is a node of routes, and each move an arc. The most walks are a max-flow, and weights make it a min-cost flow.

mod check;
mod check_potentials;
mod check_tolls;
mod limits;
mod traffic;

use grid_model::{Cell, Numbers, Role};

use super::definition::{fill_bonus, for_each_goal, unexpected_proof};
use super::{Decoder, Definition, Purpose, Statement, layout};
use crate::stated::{Objective, Primal, Proof, Routes, UNLIMITED, from_limit};
use crate::{Answer, Certificate, Error, Gate, Goal, Problem, Refusal, Rules, Status, validate, words};
use base::memory::{collected, push};
use base::{Column, Watch};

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
        Goal::spelled_out(rules.goals.iter().copied(), Goal::Most)
    }

    fn lists_optima(&self) -> bool {
        false
    }

    fn validate(&self, problem: &Problem) -> Result<(), Error> {
        let rules = &problem.rules;
        if rules.goals == [Goal::Min] {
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
        Ok(Statement::of(routes(problem, watch)?, Walks { problem }))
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
    let each = |number: &dyn Fn(Cell) -> i128| {
        watch.after_pass(board.len())?;
        Ok::<Column, Error>(Numbers::try_from_iter(board.cells().map(number))?.into())
    };
    let lower = match has_demand(problem) {
        true => each(&|cell| problem.demand(cell).into())?,
        false => Column::same(board.len(), 0),
    };
    let upper = match &rules.capacity[..] {
        shared @ ([] | [_]) => layout::column_by_tile(board, |tile| {
            from_limit(limits::visits_on(tile, shared.first().copied()))
        })?,
        _ => each(&|cell| from_limit(limits::visits(problem, cell)))?,
    };
    let starts = layout::column_by_tile(board, |tile| from_limit(limits::starts_on(problem, tile)))?;
    let weights = if rules.uses_weights() { layout::weights(board)? } else { Column::same(board.len(), 0) };
    let objectives = Objective::of(&problem.goals);
    Ok(Routes {
        extent,
        patterns,
        is_present,
        lower,
        upper,
        starts,
        ends,
        weights,
        once: rules.once,
        objectives,
    })
}

struct Walks<'a> {
    problem: &'a Problem,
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

    /// A toll is a positive reduced gain.
    fn tolls(&self, duals: &[Numbers]) -> Result<Certificate, Error> {
        let problem = self.problem;
        let bonus = duals.get(1).map_or(Ok(1), |lightest| fill_bonus(problem, lightest, 2))?;
        let at = |cell| {
            let (most, lightest) =
                (self.at(&duals[0], cell), duals.get(1).map_or([0; 3], |dual| self.at(dual, cell)));
            [0, 1, 2].map(|part| bonus.saturating_mul(most[part]).saturating_add(lightest[part]))
        };
        let (mut tolls, mut neighbours) = (Vec::new(), Vec::new());
        let mut charge =
            |gate: Gate, toll: i128| if toll > 0 { push(&mut tolls, (gate, toll)) } else { Ok(()) };
        for cell in self.walkable() {
            let [_, entrance, exit] = at(cell);
            if problem.board.role(cell) == Role::Source {
                charge(Gate::Start(cell), bonus + entrance)?;
            }
            charge(Gate::Cell(cell), exit - entrance)?;
            if exit < 0 && limits::may_end(problem, cell) {
                charge(Gate::End(cell), -exit)?;
            }
            if problem.rules.sides.is_some() {
                limits::neighbours(problem, cell, &mut neighbours);
                for &next in &neighbours {
                    charge(Gate::Side(cell, next), at(next)[0] - exit)?;
                }
            }
        }
        Ok(Certificate::Tolls { bonus, tolls })
    }
}

impl Decoder for Walks<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        let walks = primal
            .walks
            .iter()
            .map(|walk| collected(walk.iter().map(|&index| self.problem.board.cell(index as usize))));
        Ok(Answer::Paths(walks.collect::<Result<_, _>>()?))
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        // Tolls prove the most walks, and the lightest of those, unless some must be there.
        let (problem, rules) = (self.problem, &self.problem.rules);
        let has_tolls = !has_demand(problem)
            && !rules.ends_anywhere
            && (problem.goals == [Goal::Most] || rules.goals == [Goal::Fill]);
        match proof {
            Proof::Duals(duals) if has_tolls => self.tolls(&duals),
            proof @ Proof::Duals(_) => for_each_goal(proof, |dual| Ok(Certificate::Potentials(dual))),
            Proof::Farkas(dual) => Ok(Certificate::Potentials(dual)),
            Proof::Ray(walk) => Ok(Certificate::Chain(collected(
                walk.into_iter().map(|index| self.problem.board.cell(index)),
            )?)),
            Proof::Barrier(_) | Proof::Search => Err(unexpected_proof()),
        }
    }
}
