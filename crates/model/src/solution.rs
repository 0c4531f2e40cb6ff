//! What comes of solving a model.

use std::fmt;

use base::{MAX_DECIMALS, Number, Numbers};

use crate::interval::{fitting, gcd, power_of_ten, times};
use crate::{Error, Remedy, Row, Stats, Status, Variable};

/// The best values, the reduction that found them, and their proof.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// How the solve ended.
    pub status: Status,
    /// An optimum, or else some legal values if any were found.
    pub values: Option<Values>,
    /// What each goal comes to with those values.
    pub goals: Vec<Number>,
    /// No legal values do better in the last goal, among the optima of the others.
    pub bound: Option<Number>,
    /// What the model turned out to be.
    pub reduction: Reduction,
    /// After a search, a few rows that together prevent a flow.
    pub obstacle: Vec<Row>,
    /// If nothing is legal, rows that together with the bounds leave no values.
    pub conflict: Vec<Row>,
    /// Whether the conflict ends without any one of its rows. If not, the time or the effort to narrow it ran out.
    pub is_conflict_minimal: bool,
    /// For some rows of the conflict, how far a limit must move. Those known to be enough come first, then the least.
    pub remedies: Vec<Remedy>,
    /// The proof of the status, which has been checked.
    pub certificate: Certificate,
    /// Further optima, if [`Options::optima`](crate::Options::optima) asks for them.
    pub others: Vec<Values>,
    /// Whether there are optima beyond those, if that was sought and found in time.
    pub has_more: Option<bool>,
    /// For each shown variable, whether all optima agree on it. [`Options::explain`](crate::Options::explain) asks for it.
    pub fixed: Option<Vec<bool>>,
    /// What ran, and for how long.
    pub stats: Stats,
}

/// An exact number for each variable.
#[derive(Clone, Debug, Default)]
pub struct Values {
    pub(crate) units: Numbers,
    pub(crate) decimals: u32,
}

impl Values {
    /// Takes a number for each variable, in order.
    pub fn new(numbers: &[Number]) -> Result<Values, Error> {
        let decimals = numbers.iter().map(|number| number.decimals()).max().unwrap_or(0);
        let mut units = Numbers::default();
        for number in numbers {
            units.push(fitting(number.in_units(decimals))?)?;
        }
        Ok(Values { units, decimals })
    }

    /// From numbers over a denominator.
    pub(crate) fn of_fractions(numerators: Numbers, denominator: i128) -> Result<Values, Error> {
        if denominator == 1 {
            return Ok(Values { units: numerators, decimals: 0 });
        }
        let places =
            |denominator| (0..MAX_DECIMALS - 1).find(|&places| 10i128.pow(places) % denominator == 0);
        let common = numerators.nonzero().fold(denominator, |common, (_, numerator)| gcd(common, numerator));
        let Some(decimals) = places(denominator / common) else {
            let recurs = |&(_, top): &(usize, i128)| places(denominator / gcd(denominator, top)).is_none();
            let (variable, top) = numerators.nonzero().find(recurs).ok_or(Error::Overflow)?;
            let common = gcd(top, denominator);
            return Err(Error::at(
                variable,
                format!(
                    "this variable comes to {}/{}, which no decimal is",
                    top / common,
                    denominator / common
                ),
                "count it in a smaller unit, so that its coefficients become 1",
            ));
        };
        let factor = power_of_ten(decimals)? / (denominator / common);
        let mut units = Numbers::zeros(numerators.len())?;
        for (variable, numerator) in numerators.nonzero() {
            units.set(variable, times(numerator / common, factor)?)?;
        }
        Ok(Values { units, decimals })
    }

    /// The value of a variable. Panics on one that the model lacks.
    #[inline]
    pub fn get(&self, variable: Variable) -> Number {
        Number::new(self.units.get(variable.index()), self.decimals)
    }

    /// The number of variables.
    pub fn len(&self) -> usize {
        self.units.len()
    }

    /// Whether there are no variables.
    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    /// The variables that are not 0, in order, with their values.
    pub fn nonzero(&self) -> impl ExactSizeIterator<Item = (Variable, Number)> + '_ {
        self.units
            .nonzero()
            .map(|(variable, units)| (Variable::from_index(variable), Number::new(units, self.decimals)))
    }
}

/// What a model reduces to, from the easiest to the hardest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Form {
    /// Presolve left nothing for an engine.
    #[default]
    Presolved,
    /// A largest matching.
    Matching,
    /// A maximum flow, or any flow that meets its bounds.
    MaxFlow,
    /// A minimum cut.
    MinCut,
    /// A weighted matching.
    Assignment,
    /// A min-cost flow.
    MinCostFlow,
    /// The dual of a min-cost flow.
    Tension,
    /// No flow.
    Search,
}

/// What a model turned out to be. It prints as "a minimum cut on 1,204 nodes".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reduction {
    /// The hardest form that any goal took.
    pub form: Form,
    /// The nodes of the largest network.
    pub nodes: usize,
    /// Its arcs.
    pub arcs: usize,
    /// Whether a bottleneck was found by a series of them.
    pub is_bisection: bool,
}

impl Reduction {
    /// Whether it took no search.
    pub fn is_flow(&self) -> bool {
        self.form != Form::Search
    }
}

impl fmt::Display for Reduction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.form {
            Form::Presolved => return out.write_str("presolve alone"),
            Form::Search => return out.write_str("an exact search"),
            Form::Matching => "a maximum matching",
            Form::MaxFlow => "a maximum flow",
            Form::MinCut => "a minimum cut",
            Form::Assignment => "a weighted matching",
            Form::MinCostFlow => "a min-cost flow",
            Form::Tension => "the dual of a min-cost flow",
        };
        let mut nodes = self.nodes.to_string();
        (1..nodes.len()).rev().skip(2).step_by(3).for_each(|place| nodes.insert(place, ','));
        write!(out, "{name} on {nodes} nodes{}", if self.is_bisection { ", in a bisection" } else { "" })
    }
}

/// Why a status holds. [`Model::check`](crate::Model::check) judges it.
#[derive(Clone, Debug, Default)]
pub struct Certificate {
    /// Every bound and limit is taken times this, which makes them whole.
    pub denominator: i128,
    /// For each square of the goals, in order, the steps of its sum over which its cost is taken exactly.
    pub chords: Vec<Vec<i128>>,
    /// The goals that were bisected.
    pub bottlenecks: Vec<usize>,
    /// One for each goal that was reached, or just one if there is no goal.
    pub proofs: Vec<Proof>,
}

impl Certificate {
    /// The number of goals that have an optimum, if there are legal values.
    pub(crate) fn optimum_count(&self) -> usize {
        self.proofs.iter().take_while(|proof| !matches!(proof, Proof::Ray(_))).count()
    }

    /// Whether it rests on no search.
    pub fn is_proof(&self) -> bool {
        !self.proofs.is_empty() && !self.proofs.iter().any(|proof| matches!(proof, Proof::Search))
    }
}

/// The proof for one goal, among the optima of those before it.
#[derive(Clone, Debug)]
pub enum Proof {
    /// At these prices no change gains, so the values are best.
    Prices(Dual),
    /// With no gains these prices promise less than nothing, so nothing is legal (Farkas' lemma). For a bottleneck,
    /// that is with its variable one step better.
    Farkas(Dual),
    /// The variable of a bottleneck is at its bound.
    AtBound,
    /// This change of the variables breaks nothing and gains, however often it is made.
    Ray(Numbers),
    /// A full search found nothing better, which leaves nothing to check.
    Search,
}

/// A price for each row.
#[derive(Clone, Debug, Default)]
pub struct Dual {
    /// First each of these rows, in order, tightens the bounds of its variables.
    pub tightenings: Vec<u32>,
    /// A price is for the row without its fixed variables, divided by the common factor of the others. It is in units
    /// of the goal's last decimal place, positive for the upper limit, and negative for the lower. Prices that are
    /// missing at the end are 0.
    pub prices: Numbers,
}

impl Dual {
    /// The rows that it uses, in order.
    pub fn rows(&self) -> Vec<Row> {
        let tightenings = self.tightenings.iter().map(|&row| row as usize);
        let mut rows: Vec<_> =
            tightenings.chain(self.prices.nonzero().map(|(row, _)| row)).map(Row::from_index).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}
