//! A model for other programs and for people: as an LP file, and as the network that it is.

use std::borrow::Cow;
use std::fmt::{self, Write};

use base::memory::{NONE, collected, filled};
use base::{Lists, Number};

use crate::bottleneck::Bottleneck;
use crate::interval::Interval;
use crate::model::NO_GOAL;
use crate::network::{Law, obstacle};
use crate::presolve::Tightener;
use crate::region::Region;
use crate::run::Run;
use crate::solve::Reading;
use crate::step::{Parts, Solver, Stop};
use crate::{Domain, Error, Model, Options, Row, Sense, Status, Variable};

/// The names in an LP file. They must be legal there, and differ. No name may be `one`, or `y` or `c` and a number,
/// unless all have names and the model has no constant in its goal.
pub trait Names {
    /// A variable without a name is `y` and its number.
    fn variable(&self, variable: Variable) -> Option<String>;

    /// A row without a name is `c` and its number. With two limits it is written twice, the second time with `.max`.
    fn row(&self, _row: Row) -> Option<String> {
        None
    }
}

/// What an arc or a node of a [`Network`] stands for. Those beyond the model's own are the pieces of its squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A variable.
    Variable(Variable),
    /// The sum of a row, without its fixed variables and divided by their common factor, or the negative of that.
    Row(Row),
}

/// An arc of a [`Network`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arc {
    /// Its tail and its head.
    pub ends: [usize; 2],
    /// What it carries.
    pub part: Part,
    /// The least that it carries.
    pub lower: Option<Number>,
    /// The most.
    pub upper: Option<Number>,
    /// Its coefficient in the goal.
    pub worth: Number,
}

/// The graph that was found in a model's last goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Network {
    /// Whether the arcs carry flows, which balance at each node. Otherwise each carries the potential of its head less
    /// that of its tail, and the dual problem is the flow.
    pub is_flow: bool,
    /// For each node, what the arc that leads to it in the spanning tree stands for. The root has none.
    pub nodes: Vec<Option<Part>>,
    /// The arcs. Variables that presolve fixes, and rows that cannot bind, have none.
    pub arcs: Vec<Arc>,
}

/// The comment that heads an LP file with these numbers. It is empty unless a solver that works in floats may misread one:
/// those take 10²⁰ for infinity and less than 10⁻⁷ for 0, and keep 15 digits.
#[doc(hidden)]
pub fn float_note(mut numbers: impl Iterator<Item = Number>) -> String {
    let is_risky = |number: &Number| {
        let digits = number.units().unsigned_abs().checked_ilog10();
        digits.is_some_and(|digits| digits >= 15 || number.decimals() > digits + 7)
    };
    numbers.find(is_risky).map_or(String::new(), |number| {
        format!("\\ Note: a solver that works in floats may misread {number}, and so give another optimum.\n")
    })
}

impl Model {
    /// A model with one linear goal and the same optimum. Earlier goals and squares are solved for that.
    pub(crate) fn with_one_goal(&self, run: &mut Run) -> Result<Cow<'_, Model>, Error> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let has_squares = self.goals.last().is_some_and(|goal| !goal.squares.is_empty());
        let settled = self.goal_count().saturating_sub(usize::from(!has_squares));
        if settled == 0 {
            return Ok(Cow::Borrowed(self));
        }
        self.pursue(Reading::Flows, settled, !has_squares, Default::default(), run, |progress, _| {
            let Solver { model, region, best, floors, .. } = &progress.solver;
            let mut narrowed = Model::clone(model);
            narrowed.goals.drain(..self.goal_count() - 1);
            let best = match (progress.status, best) {
                (Status::Optimal, Some(best)) => model.values(best, region.denominator)?,
                (Status::Limit, _) => return Err(Error::TimedOut),
                _ if self.goal_count() == 1 => return Ok(Cow::Owned(narrowed)),
                _ => {
                    let cause = "the last goal needs the optimum of those before it, and there is none";
                    return Err(Error::Inapplicable(cause.into()));
                }
            };
            if self.goal_count() == 1 {
                return Ok(Cow::Owned(narrowed));
            }
            let total = |terms: &[(Variable, Number)]| {
                let add = |sum: Number, (variable, factor): (_, Number)| {
                    sum.checked_add(factor.checked_mul(best.get(variable))?)
                };
                terms.iter().copied().try_fold(Number::ZERO, add).ok_or(Error::Overflow)
            };
            for variable in
                (0..model.variable_count()).filter(|&v| !region.is_free(v)).map(Variable::from_index)
            {
                narrowed.set_bounds(variable, Some(best.get(variable)), Some(best.get(variable)))?;
            }
            for row in (0..model.row_count())
                .filter(|&row| region.rows.get(row).fixed().is_some())
                .map(Row::from_index)
            {
                let sum = total(&collected(model.terms(row))?)?;
                narrowed.set_limits(row, Some(sum), Some(sum))?;
            }
            let last = model.goals.last().map(std::ptr::from_ref);
            for (goal, _) in floors.iter().filter(|&&(goal, _)| Some(std::ptr::from_ref(goal)) != last) {
                let terms = collected(
                    goal.gains().map(|(variable, gain)| (Variable::from_index(variable), gain.into())),
                )?;
                narrowed.add_row(&terms, Some(total(&terms)?), None)?;
            }
            Ok(Cow::Owned(narrowed))
        })
    }

    /// Writes the model in the CPLEX LP format. Of several goals, those before the last are solved first, and the
    /// program keeps to their optima. Squares become pieces that are exact around the optimum.
    pub fn lp_text(&self, out: &mut dyn Write, names: &dyn Names, options: &Options) -> Result<(), Error> {
        let model = self.with_one_goal(&mut Run::new(options))?;
        let name = |index| {
            let own = Some(index).filter(|&index| index < self.variable_count());
            own.and_then(|index| names.variable(Variable::from_index(index)))
                .unwrap_or_else(|| format!("y{index}"))
        };
        let row_name = |row: Row| {
            let own = Some(row).filter(|row| row.index() < self.row_count());
            own.and_then(|row| names.row(row)).unwrap_or_else(|| format!("c{}", row.index()))
        };
        let names = collected((0..model.variable_count()).map(name))?;
        model
            .write_lp(out, &names, &row_name)
            .map_err(|fmt::Error| Error::Inapplicable("the file could not be written".into()))
    }

    /// The variable `one` is fixed at 1, for a constant and for sums that are empty.
    fn write_lp(
        &self,
        out: &mut dyn Write,
        names: &[String],
        row_name: &dyn Fn(Row) -> String,
    ) -> fmt::Result {
        let goal = self.goals.last().unwrap_or(&NO_GOAL);
        let number = |units| Number::new(goal.sense.sign() * units, goal.decimals);
        let gains = || goal.gains().map(|(variable, gain)| (names[variable].as_str(), number(gain)));
        let constant = (goal.constant != 0).then(|| ("one", number(goal.constant)));
        let zero = names.first().map_or("one", String::as_str);
        let write_sum = |out: &mut dyn Write, terms: &mut dyn Iterator<Item = (&str, Number)>| {
            let mut terms = terms.enumerate().peekable();
            if terms.peek().is_none() {
                write!(out, " 0 {zero}")?;
            }
            terms.try_for_each(|(place, (name, factor))| {
                let gap = if place % 6 == 5 { "\n " } else { "" };
                let sign = if factor.units() < 0 { '-' } else { '+' };
                write!(out, "{gap} {sign} {} {name}", Number::new(factor.units().abs(), factor.decimals()))
            })
        };
        let rows = (0..self.row_count()).map(Row::from_index);
        let ends = rows
            .clone()
            .map(|row| self.limits(row))
            .chain((0..names.len()).map(|v| self.bounds(Variable::from_index(v))));
        let factors = gains()
            .chain(constant)
            .map(|term| term.1)
            .chain(rows.flat_map(|row| self.terms(row)).map(|term| term.1));
        out.write_str(&float_note(factors.chain(ends.flat_map(|(lower, upper)| [lower, upper]).flatten())))?;
        out.write_str(if goal.sense == Sense::Maximize { "Maximize\n value:" } else { "Minimize\n value:" })?;
        write_sum(out, &mut gains().chain(constant))?;
        out.write_str("\nSubject To\n")?;
        let rows = (0..self.row_count()).map(Row::from_index).filter(|&row| self.limits(row) != (None, None));
        if constant.is_some() || names.is_empty() {
            out.write_str(" one: one = 1\n")?;
        } else if rows.clone().next().is_none() {
            writeln!(out, " one: 0 {zero} = 0")?;
        }
        for row in rows {
            let (min, max) = self.limits(row);
            let relations = if min == max { [("=", min), ("", None)] } else { [(">=", min), ("<=", max)] };
            for (place, (relation, limit)) in
                relations.into_iter().filter_map(|own| Some((own.0, own.1?))).enumerate()
            {
                write!(out, " {}{}:", row_name(row), ["", ".max"][place])?;
                write_sum(
                    out,
                    &mut self.terms(row).map(|(variable, factor)| (names[variable.index()].as_str(), factor)),
                )?;
                writeln!(out, " {relation} {limit}")?;
            }
        }

        let (mut bounds, mut binaries, mut integers) = (String::new(), String::new(), String::new());
        for (variable, name) in (0..).map(Variable::from_index).zip(names) {
            let (mut lower, mut upper) = self.bounds(variable);
            if self.domain(variable) == Domain::Integer {
                (lower, upper) = (lower.map(|end| end.ceil().into()), upper.map(|end| end.floor().into()));
                if (lower, upper) == (Some(Number::ZERO), Some(Number::ONE)) {
                    writeln!(binaries, " {name}")?;
                    continue;
                }
                writeln!(integers, " {name}")?;
            }
            match (lower, upper) {
                (None, None) => writeln!(bounds, " {name} free"),
                (Some(lower), None) => writeln!(bounds, " {name} >= {lower}"),
                (None, Some(upper)) => writeln!(bounds, " -inf <= {name} <= {upper}"),
                (Some(lower), Some(upper)) => writeln!(bounds, " {lower} <= {name} <= {upper}"),
            }?;
        }
        let sections = [("Bounds", bounds), ("Binary", binaries), ("General", integers)];
        sections
            .iter()
            .filter(|own| !own.1.is_empty())
            .try_for_each(|(heading, lines)| write!(out, "{heading}\n{lines}"))?;
        out.write_str("End\n")
    }

    pub(crate) fn one_network(&self, reading: Reading, run: &Run) -> Result<(Solver<'_>, Parts), Error> {
        let mut solver =
            Solver::new(self, Region::new(self, self.least_denominator()?, &run.watch)?, reading);
        let parts = match solver.presolve(&mut Tightener::default(), run) {
            Ok(Ok(whole)) => solver.split(whole, run)?,
            Err(Stop::Failed(error)) => return Err(error),
            _ => return Err(Error::NoNetwork { obstacle: Vec::new() }),
        };
        if parts.rest.is_some() || parts.flows.len() > 1 {
            let obstacle = parts.rest.map_or(Ok(Vec::new()), |rest| obstacle(&rest, &run.watch))?;
            return Err(Error::NoNetwork { obstacle });
        }
        Ok((solver, parts))
    }

    /// The network of the last goal, among the optima of the others. For a bottleneck it is that of the best value.
    ///
    /// # Errors
    ///
    /// [`Error::NoNetwork`] if that goal takes a search, or if presolve finds that nothing is legal.
    pub fn network(&self, options: &Options) -> Result<Network, Error> {
        if let Some(folded) = crate::absolute::Folded::of(self)? {
            return folded.model.network(options);
        }
        let plain = self.plain_network(options);
        let bottlenecks = Bottleneck::all(self)?;
        if !matches!(plain, Err(Error::NoNetwork { .. })) || bottlenecks.is_empty() {
            return plain;
        }
        let best = self.solve_with(options)?;
        let Some(values) = best.values.filter(|_| best.status == Status::Optimal && best.reduction.is_flow())
        else {
            return plain;
        };
        let mut settled = self.clone();
        for variable in bottlenecks.iter().map(|own| Variable::from_index(own.variable)) {
            settled.set_bounds(variable, Some(values.get(variable)), Some(values.get(variable)))?;
        }
        settled.plain_network(options)
    }

    fn plain_network(&self, options: &Options) -> Result<Network, Error> {
        let mut run = Run::new(options);
        let model = self.with_one_goal(&mut run)?;
        let (solver, parts) = model.one_network(Reading::Flows, &run).map_err(|mut error| {
            if let Error::NoNetwork { obstacle } = &mut error {
                obstacle.retain(|row| row.index() < self.row_count());
            }
            error
        })?;
        let mut network = Network { is_flow: true, nodes: vec![None], arcs: Vec::new() };
        let Some((part, graph)) = parts.flows.first() else { return Ok(network) };
        let goal = model.goals.last().unwrap_or(&NO_GOAL);
        let (bounds, unit) = graph.bounds(part, &solver.region, None)?;
        let number = |units: i128| Number::new(units, solver.region.denominator.ilog10());
        for (arc, ends) in graph.ends.iter().enumerate() {
            let (own, gain) = match part.variables.get(arc) {
                Some(&own) => (Part::Variable(Variable::from_index(own as usize)), goal.gain(own as usize)),
                None => (Part::Row(Row::from_index(part.origin(arc - part.variables.len()))), 0),
            };
            let Interval { lower, upper } = bounds.get(arc).times(unit)?;
            let worth = Number::new(goal.sense.sign() * gain, goal.decimals);
            let ends = ends.map(|node| node as usize);
            network.arcs.push(Arc {
                ends,
                part: own,
                lower: lower.map(number),
                upper: upper.map(number),
                worth,
            });
        }

        network.is_flow = graph.law == Law::Conservation;
        let tree =
            if network.is_flow { part.variables.len()..graph.ends.len() } else { 0..part.variables.len() };
        let at_ends = || tree.clone().flat_map(|arc| graph.ends[arc].map(|node| (node as usize, arc as u32)));
        let incident = Lists::gather(graph.node_count, at_ends)?;
        network.nodes = filled(graph.node_count, None)?;
        let mut stack = vec![(0, NONE)];
        while let Some((node, came_by)) = stack.pop() {
            for &arc in incident[node].iter().filter(|&&arc| arc != came_by) {
                let Arc { ends, part, .. } = network.arcs[arc as usize];
                network.nodes[ends[0] + ends[1] - node] = Some(part);
                stack.push((ends[0] + ends[1] - node, arc));
            }
        }
        Ok(network)
    }
}
