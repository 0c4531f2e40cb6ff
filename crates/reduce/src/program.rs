//! Any problem as an integer linear program, in the CPLEX LP format.

use std::collections::BTreeMap;
use std::fmt::Write;

use flow::Limit;
use grid_model::{Cell, Role, Segments};

use crate::exact::cover_model;
use crate::plan::{Plan, Task, reduction_of};
use crate::{Error, Goal, Kind, Options, Problem, Status, select, solve};

/// States a problem as an integer linear program whose optimum is its value, in the CPLEX LP format.
///
/// The variable `x_R_C` is the cell in row R and column C, from 0. For the goal `fill` the problem is solved
/// first, to find the number of cells or walks that the program then requires.
///
/// # Errors
///
/// One of the limits, or [`Error::Inapplicable`] if that number could not be found.
pub fn linear_program(problem: &Problem, options: &Options) -> Result<String, Error> {
    let mut program = Program::default();
    let fill = problem.rules.goal == Goal::Fill && matches!(problem.rules.kind, Kind::Place | Kind::Paths);
    match problem.rules.kind {
        Kind::Place => program.place(problem)?,
        Kind::Cover => program.cover(problem)?,
        Kind::Pairs => program.pairs(problem),
        Kind::Cut => program.cut(problem),
        Kind::Paths => program.paths(problem),
        Kind::Partition => program.partition(problem)?,
        Kind::Select => program.select(problem),
    }
    if fill {
        let solution = solve(problem, options)?;
        if matches!(solution.status, Status::Limit | Status::Unbounded) {
            return Err(Error::Inapplicable(
                "the goal `fill` needs the greatest number of cells or walks, which was not found".into(),
            ));
        }
        program.require(
            ones(program.counted.clone()),
            "=",
            solution.answer.map_or(0, |answer| answer.count() as i128),
        );
    }
    Ok(program.text(problem))
}

type Sum = Vec<(i128, String)>;

fn ones(names: impl IntoIterator<Item = String>) -> Sum {
    names.into_iter().map(|name| (1, name)).collect()
}

fn name(prefix: &str, cell: Cell) -> String {
    format!("{prefix}_{}_{}", cell.row, cell.column)
}

/// Variables are at least 0. The variable `one` is fixed at 1, for constants and for sums that are empty.
#[derive(Default)]
struct Program {
    maximise: bool,
    objective: Sum,
    constraints: Vec<(Sum, &'static str, i128)>,
    binaries: Vec<String>,
    integers: Vec<String>,
    /// The variables that sum to the number of cells or walks.
    counted: Vec<String>,
}

impl Program {
    fn require(&mut self, sum: Sum, relation: &'static str, bound: i128) {
        self.constraints.push((sum, relation, bound));
    }

    /// Adds a 0-or-1 variable with its part in the value.
    fn binary(&mut self, name: String, worth: i128) -> String {
        self.objective.push((worth, name.clone()));
        self.binaries.push(name.clone());
        name
    }

    /// A variable for each open or fixed cell.
    fn choose_cells(&mut self, problem: &Problem) -> Vec<Cell> {
        let board = &problem.board;
        let cells: Vec<Cell> =
            board.cells().filter(|&cell| matches!(board.role(cell), Role::Open | Role::Fixed)).collect();
        for &cell in &cells {
            let variable = self.binary(name("x", cell), board.weight(cell));
            if board.role(cell) == Role::Fixed {
                self.require(ones([variable]), "=", 1);
            }
        }
        cells
    }

    fn place(&mut self, problem: &Problem) -> Result<(), Error> {
        let (board, cells) = (&problem.board, self.choose_cells(problem));
        self.maximise = problem.rules.goal == Goal::Max;
        for lines in &problem.rules.lines {
            let segments = Segments::new(board, &lines.family)?;
            let mut sums = vec![Sum::new(); segments.starts().len()];
            cells.iter().for_each(|&cell| {
                sums[segments.of(board.index(cell)).unwrap_or_default()].push((1, name("x", cell)))
            });
            for (sum, &start) in sums.into_iter().zip(segments.starts()) {
                if let min @ 1.. = lines.pick(&lines.min, board, start as usize) {
                    self.require(sum.clone(), ">=", min.into());
                }
                if let Some(max) =
                    lines.pick(&lines.max, board, start as usize).filter(|&max| max < sum.len() as u64)
                {
                    self.require(sum, "<=", max.into());
                }
            }
        }
        for &cell in &cells {
            for other in problem
                .landings(cell)
                .flatten()
                .filter(|other| *other > cell && cells.binary_search(other).is_ok())
            {
                self.require(ones([name("x", cell), name("x", other)]), "<=", 1);
            }
        }
        self.counted = self.binaries.clone();
        Ok(())
    }

    /// `sF_R_C` is the segment of family F that starts at that cell.
    fn cover(&mut self, problem: &Problem) -> Result<(), Error> {
        let (model, segments) = cover_model(problem)?;
        for (segment, &cost) in segments.iter().zip(&model.gains) {
            self.binary(name(&format!("s{}", segment.family), segment.start), cost);
        }
        for rule in 0..model.limits.len() {
            self.require(
                ones(model.members(rule).iter().map(|&member| self.binaries[member as usize].clone())),
                ">=",
                1,
            );
        }
        Ok(())
    }

    /// `p_R_C_R_C` is a pair.
    fn pairs(&mut self, problem: &Problem) {
        self.maximise = true;
        let mut uses: BTreeMap<Cell, Sum> = BTreeMap::new();
        for cell in problem.cells_with(Role::Open) {
            for other in distinct_landings(problem, cell).into_iter().flatten() {
                if other > cell && problem.board.role(other) == Role::Open {
                    let pair = self.binary(name(&name("p", cell), other), 1);
                    [cell, other]
                        .into_iter()
                        .for_each(|end| uses.entry(end).or_default().push((1, pair.clone())));
                }
            }
        }
        uses.into_values().for_each(|sum| self.require(sum, "<=", 1));
    }

    /// `r_R_C` is at least 1 where a walk from a source gets to.
    fn cut(&mut self, problem: &Problem) {
        let board = &problem.board;
        self.choose_cells(problem);
        for cell in board.cells().filter(|&cell| board.role(cell) != Role::Wall) {
            let reached = || ones([name("r", cell)]);
            if board.role(cell) == Role::Source {
                self.require(reached(), ">=", 1);
            }
            for to in distinct_landings(problem, cell) {
                match to.map(|to| (to, board.role(to))) {
                    None if problem.rules.border_is_sink => self.require(reached(), "<=", 0),
                    None | Some((_, Role::Wall)) => {}
                    Some((_, Role::Sink)) => self.require(reached(), "<=", 0),
                    Some((to, role)) => {
                        let walled = (role == Role::Open).then(|| (-1, name("x", to)));
                        self.require(
                            reached().into_iter().chain([(-1, name("r", to))]).chain(walled).collect(),
                            "<=",
                            0,
                        );
                    }
                }
            }
        }
    }

    /// `m_R_C_R_C` counts the walks that make a move.
    fn paths(&mut self, problem: &Problem) {
        let board = &problem.board;
        self.maximise = problem.rules.goal == Goal::Max;
        let mut traffic: BTreeMap<Cell, (Vec<String>, Vec<String>)> = BTreeMap::new();
        let mut starts = Vec::new();
        for cell in board.cells().filter(|&cell| board.role(cell) != Role::Wall) {
            let tile = board.tile(cell);
            let mut leaving = Vec::new();
            if let Role::Source | Role::Sink = tile.role {
                let terminal = name(if tile.role == Role::Source { "start" } else { "end" }, cell);
                tile.walks
                    .into_iter()
                    .for_each(|walks| self.require(ones([terminal.clone()]), "<=", walks.into()));
                if tile.role == Role::Source {
                    traffic.entry(cell).or_default().0.push(terminal.clone());
                    starts.push(terminal);
                } else {
                    leaving.push(terminal);
                }
            }
            for to in distinct_landings(problem, cell) {
                match to {
                    None if problem.rules.border_is_sink => leaving.push(name("leave", cell)),
                    Some(to) if board.role(to) != Role::Wall => {
                        let step = name(&name("m", cell), to);
                        self.objective.extend((!self.maximise).then(|| (board.weight(to), step.clone())));
                        traffic.entry(to).or_default().0.push(step.clone());
                        leaving.push(step);
                    }
                    _ => {}
                }
            }
            traffic.entry(cell).or_default().1 = leaving;
        }
        for (cell, (entering, leaving)) in traffic {
            self.integers.extend(entering.clone());
            board
                .tile(cell)
                .capacity
                .into_iter()
                .for_each(|capacity| self.require(ones(entering.clone()), "<=", capacity.into()));
            self.require(
                ones(entering).into_iter().chain(leaving.into_iter().map(|name| (-1, name))).collect(),
                "=",
                0,
            );
        }
        if self.maximise {
            self.objective = ones(starts.clone());
        }
        self.counted = starts;
    }

    /// `yN` is a chord or a join that is given up; of two that conflict, one must be.
    fn partition(&mut self, problem: &Problem) -> Result<(), Error> {
        if let Plan::Flow(Task::Matching(graph, _), meaning) =
            reduction_of(Kind::Partition).plan(problem, false)?
        {
            self.objective.push((meaning.offset, "one".into()));
            (0..graph.counts().0 + graph.counts().1).for_each(|node| _ = self.binary(format!("y{node}"), 1));
            graph.edges().for_each(|pair| {
                self.require(ones([pair.left, pair.right].map(|node| format!("y{node}"))), ">=", 1)
            });
        }
        Ok(())
    }

    /// `bN` is a side on the boundary.
    fn select(&mut self, problem: &Problem) {
        self.maximise = true;
        self.choose_cells(problem);
        for (number, (from, to, cost)) in select::ties(problem).enumerate() {
            let mut sum = ones([name("x", from)]);
            sum.extend((problem.board.role(to) == Role::Open).then(|| (-1, name("x", to))));
            if let Limit::Finite(cost) = cost {
                sum.push((-1, self.binary(format!("b{number}"), -cost)));
            }
            self.require(sum, "<=", 0);
        }
    }

    fn text(&self, problem: &Problem) -> String {
        let write_sum = |out: &mut String, sum: &Sum, decimals: u32| {
            for (place, (factor, name)) in sum.iter().enumerate() {
                let (sign, size) =
                    (if *factor < 0 { '-' } else { '+' }, crate::Number::new(factor.abs(), decimals));
                _ = write!(out, "{} {sign} {size} {name}", if place % 6 == 5 { "\n " } else { "" });
            }
            out.push_str(if sum.is_empty() { " 0 one" } else { "" });
        };
        let mut out = format!("\\ A `{}` problem from gridflow\n", problem.rules.kind);
        out.push_str(if self.maximise { "Maximize\n value:" } else { "Minimize\n value:" });
        write_sum(&mut out, &self.objective, problem.value_decimals());
        out.push_str("\nSubject To\n unit: one = 1\n");
        for (number, (sum, relation, bound)) in self.constraints.iter().enumerate() {
            _ = write!(out, " c{number}:");
            write_sum(&mut out, sum, 0);
            _ = writeln!(out, " {relation} {bound}");
        }
        for (heading, names) in [("Binary", &self.binaries), ("General", &self.integers)] {
            if !names.is_empty() {
                _ = writeln!(out, "{heading}\n {}", names.join("\n "));
            }
        }
        out + "End\n"
    }
}

/// On a wrapped board, or off it, two moves can land in one place.
fn distinct_landings(problem: &Problem, cell: Cell) -> std::collections::BTreeSet<Option<Cell>> {
    problem.landings(cell).collect()
}
