//! A kind's model, written out as variables and rows.

use base::memory::{NONE, collected, filled, push};
use base::{Column, Number, Numbers, Watch};
use model::plain::Solved;
use model::{Domain, Model, Row, Sense, Status, Sum, Variable};

use super::{Block, Job, Objective, Outcome, Primal, Proof};
use crate::Error;

/// What a group of items must hold, and whether the goal `even` counts its load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quota {
    pub(crate) min: u64,
    pub(crate) max: Option<u64>,
    pub(crate) even: bool,
}

impl Quota {
    pub(crate) const ONE: Quota = Quota { min: 0, max: Some(1), even: false };
}

/// The least and the most that a row's sum may be.
pub(super) type Limits = (Option<i128>, Option<i128>);

/// Where each of some numbers belongs in a list of `len`, or [`NONE`]. Numbers that share a place are added up.
#[derive(Clone, Default)]
pub(super) struct Places {
    pub(super) places: Vec<u32>,
    pub(super) len: usize,
}

impl Places {
    fn spread(&self, numbers: &Numbers) -> Result<Numbers, Error> {
        let mut spread = Numbers::zeros(self.len)?;
        for (index, number) in numbers.nonzero() {
            if let Some(place) =
                self.places.get(index).filter(|&&place| place != NONE).map(|&place| place as usize)
            {
                spread.set(place, spread.get(place) + number)?;
            }
        }
        Ok(spread)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Rows {
    /// It has no goals yet.
    pub(crate) model: Model,
    pub(crate) objectives: Vec<Objective>,
    /// How many things one unit of each variable is, and what it weighs.
    counts: Column,
    pub(super) weights: Column,
    /// Added to the total weight.
    pub(crate) offset: i128,
    /// Whether the kind knows that it is no flow, or has no words for the prices of some rows.
    pub(crate) needs_search: bool,
    even_rows: Vec<usize>,
    /// Variables that are never above 1 in an optimum, which the search does well to know.
    pub(super) payments: std::ops::Range<usize>,
    /// Of the first variables in a primal, and of the rows in a dual, unless these are the same.
    pub(super) primal: Option<Places>,
    pub(super) dual: Option<Places>,
}

impl Rows {
    pub(crate) fn new(objectives: Vec<Objective>) -> Rows {
        Rows { objectives, ..Rows::default() }
    }

    /// An item for each weight, all with one capacity.
    pub(crate) fn with_items(
        objectives: Vec<Objective>,
        weights: Column,
        capacity: Option<u64>,
    ) -> Result<Rows, Error> {
        let (model, counts) = (Model::with_wholes(weights.len(), capacity)?, Column::same(weights.len(), 1));
        Ok(Rows { model, counts, weights, ..Rows::new(objectives) })
    }

    /// Adds a variable, each unit of which is so many things.
    #[inline]
    pub(super) fn add_variable(
        &mut self,
        lower: i128,
        upper: Option<i128>,
        count: i128,
        weight: i128,
    ) -> Result<usize, Error> {
        self.counts.push(count)?;
        self.weights.push(weight)?;
        Ok(self.model.add_whole(lower, upper)?)
    }

    #[inline]
    pub(crate) fn add_item(&mut self, weight: i128, lower: u64, upper: Option<u64>) -> Result<usize, Error> {
        self.add_variable(lower.into(), upper.map(i128::from), 1, weight)
    }

    /// Makes the variables so far those of a primal. Any further ones are helpers.
    pub(crate) fn end_items(&mut self) -> Result<(), Error> {
        let len = self.weights.len();
        self.primal = Some(Places { places: collected(0..len as u32)?, len });
        Ok(())
    }

    /// Adds a variable without bounds that counts for nothing in any goal.
    pub(super) fn add_free(&mut self) -> Result<usize, Error> {
        self.counts.push(0)?;
        self.weights.push(0)?;
        Ok(self.model.add_variable(Domain::Integer, None, None)?.index())
    }

    /// The items must differ.
    pub(crate) fn add_group(&mut self, items: &[u32], quota: Quota) -> Result<(), Error> {
        self.add_sum(items.iter().map(|&item| (item as usize, 1)), quota)
    }

    pub(super) fn add_sum(
        &mut self,
        terms: impl Iterator<Item = (usize, i128)> + Clone,
        Quota { min, max, even }: Quota,
    ) -> Result<(), Error> {
        if even {
            push(&mut self.even_rows, self.model.row_count())?;
        }
        Ok(self.model.add_whole_row(terms, Some(min.into()).filter(|&min| min > 0), max.map(i128::from))?)
    }

    /// A group for each node of a graph, whose edges are the items.
    pub(crate) fn add_nodes<I: Iterator<Item = [u32; 2]>>(
        &mut self,
        quotas: impl ExactSizeIterator<Item = Quota>,
        edges: impl Fn() -> I,
    ) -> Result<(), Error> {
        let at_ends = || (0..).zip(edges()).flat_map(|(item, ends)| ends.map(|node| (node as usize, item)));
        let groups = base::Lists::gather(quotas.len(), at_ends)?;
        groups.iter().zip(quotas).try_for_each(|(items, quota)| self.add_group(items, quota))
    }

    /// Only these items and these groups, both in order, each group with its limits. All coefficients must be 1.
    pub(super) fn part(
        &self,
        items: &[u32],
        groups: impl Iterator<Item = (usize, Limits)>,
    ) -> Result<Rows, Error> {
        let mut part = Rows::new(self.objectives.clone());
        let mut places = filled(self.weights.len(), NONE)?;
        for item in items.iter().map(|&item| item as usize) {
            let (lower, upper) = self.model.bounds(Variable::from_index(item));
            let (lower, upper) = (lower.map_or(0, Number::units), upper.map(Number::units));
            places[item] =
                part.add_variable(lower, upper, self.counts.get(item), self.weights.get(item))? as u32;
        }
        let mut members = Vec::new();
        for (row, (min, max)) in groups {
            if self.even_rows.binary_search(&row).is_ok() {
                push(&mut part.even_rows, part.model.row_count())?;
            }
            members.clear();
            let listed = self.model.members(row).iter().map(|&item| places[item as usize]);
            members.extend(listed.filter(|&place| place != NONE));
            part.model.add_whole_row(members.iter().map(|&place| (place as usize, 1)), min, max)?;
        }
        Ok(part)
    }

    /// Whether it is just items in groups, which may be solved in parts.
    pub(super) fn is_plain(&self, job: &Job) -> bool {
        let is_free = !self.needs_search && job.run.algorithm() == flow::Algorithm::Auto;
        is_free && self.dual.is_none() && self.model.has_only_ones()
    }

    pub(super) fn limits(&self, row: usize) -> Limits {
        let (min, max) = self.model.limits(Row::from_index(row));
        (min.map(Number::units), max.map(Number::units))
    }

    /// How many items fill a group, or are the least that it needs.
    pub(super) fn holds(&self, row: usize) -> i128 {
        let (min, max) = self.limits(row);
        let first = self.model.members(row).first();
        let capacity = first.and_then(|&item| self.model.bounds(Variable::from_index(item as usize)).1);
        max.or(min).zip(capacity).map_or(0, |(all, each)| all / each.units().max(1))
    }

    pub(super) fn gains(&self, objective: Objective) -> Result<Column, Error> {
        let (numbers, sign) = match objective {
            Objective::Count(sign) => (&self.counts, sign),
            Objective::Weight(sign) | Objective::Bottleneck(sign) => (&self.weights, sign),
            Objective::Even => return Ok(Column::default()),
        };
        Ok(if sign > 0 { numbers.clone() } else { Column::collect(numbers.iter().map(|number| -number))? })
    }

    /// Weights have so many decimal places. Unless `is_plain`, a bottleneck is stated with a variable and rows.
    pub(crate) fn add_goal(
        &self,
        model: &mut Model,
        objective: Objective,
        decimals: u32,
        is_plain: bool,
    ) -> Result<(), Error> {
        let sense = if objective.sign() > 0 { Sense::Maximize } else { Sense::Minimize };
        let gains = self.gains(objective)?;
        match objective {
            Objective::Count(_) => model.add_whole_goal(sense, (gains, 0), 0, &[])?,
            Objective::Weight(sign) => {
                model.add_whole_goal(sense, (gains, sign * self.offset), decimals, &[])?
            }
            Objective::Even => model.add_whole_goal(sense, (gains, 0), 0, &self.even_rows)?,
            Objective::Bottleneck(_) if is_plain => {
                model.add_worst_goal(Column::collect(gains.iter().take(self.item_count()))?)
            }
            Objective::Bottleneck(sign) => {
                let worst = self.add_worst(model, &gains)?;
                model.add_goal(sense, Number::new(sign, decimals) * worst)?;
            }
        }
        Ok(())
    }

    /// A sum that is no less than the badness of any item that is chosen, or than the least badness.
    fn add_worst(&self, model: &mut Model, badness: &Column) -> Result<Sum, Error> {
        let least = badness.iter().min().unwrap_or(0);
        let excess = model.integer(0..=badness.iter().max().unwrap_or(0) - least);
        let reach = self.reach()?;
        for (item, own) in badness.iter().enumerate().filter(|&(_, own)| own > least) {
            let mut is_chosen = Variable::from_index(item);
            if reach[item] > 1 {
                is_chosen = model.binary();
                model.constrain(Variable::from_index(item) - reach[item] * is_chosen, ..=0)?;
            }
            model.constrain((own - least) * is_chosen - excess, ..=0)?;
        }
        Ok(excess + least)
    }

    /// The most that each item can be, or where nothing limits it, that any row can need.
    fn reach(&self) -> Result<Vec<i128>, Error> {
        let rows = || (0..self.model.row_count()).map(Row::from_index);
        let need = rows().filter_map(|row| self.model.limits(row).0).max().map_or(0, Number::ceil);
        let mut reach =
            collected((0..self.weights.len()).map(|item| self.model.bounds(Variable::from_index(item)).1))?;
        for (row, max) in rows().filter_map(|row| Some((row, self.model.limits(row).1?))) {
            self.model.terms(row).for_each(|(item, _)| {
                reach[item.index()] = Some(reach[item.index()].map_or(max, |own| own.min(max)))
            });
        }
        let lower = |item| self.model.bounds(Variable::from_index(item)).0.map_or(0, Number::ceil);
        Ok(collected(
            reach.iter().enumerate().map(|(item, own)| own.map_or(need.max(lower(item)), Number::floor)),
        )?)
    }

    /// The variables that are no helpers.
    fn item_count(&self) -> usize {
        self.primal.as_ref().map_or(self.weights.len(), |primal| primal.places.len())
    }

    /// Takes the model out, with its goals. With `is_for_others`, the last is one that any program can read.
    pub(crate) fn take_model(&mut self, decimals: u32, is_for_others: bool) -> Result<Model, Error> {
        let ends_in_bottleneck =
            is_for_others && matches!(self.objectives.last(), Some(Objective::Bottleneck(_)));
        let mut model = if ends_in_bottleneck { self.model.clone() } else { std::mem::take(&mut self.model) };
        model.show(self.item_count());
        for (position, &objective) in self.objectives.iter().enumerate() {
            let is_plain = !ends_in_bottleneck || position + 1 < self.objectives.len();
            self.add_goal(&mut model, objective, decimals, is_plain)?;
        }
        Ok(model)
    }

    /// The place of a variable in a primal.
    pub(crate) fn place_of(&self, variable: usize) -> Option<usize> {
        match &self.primal {
            Some(primal) => {
                primal.places.get(variable).filter(|&&place| place != NONE).map(|&place| place as usize)
            }
            None => Some(variable).filter(|&variable| variable < self.weights.len()),
        }
    }

    pub(crate) fn primal(&self, values: &Numbers) -> Result<Numbers, Error> {
        match &self.primal {
            Some(primal) => primal.spread(values),
            None => Ok(Numbers::try_from_iter(values.iter().take(self.weights.len()))?),
        }
    }

    pub(crate) fn places_in_dual(&self, rows: &[Row]) -> Vec<usize> {
        let place =
            |row: &Row| self.dual.as_ref().map_or(row.index(), |dual| dual.places[row.index()] as usize);
        rows.iter()
            .filter(|row| self.dual.as_ref().is_none_or(|dual| row.index() < dual.places.len()))
            .map(place)
            .collect()
    }

    /// The square of a load has a row of its own, unless all its items are settled. These are the loads' rows.
    fn squared_rows(&self, model: &Model) -> Result<Vec<usize>, Error> {
        let moves = |&row: &usize| {
            let mut bounds = model.terms(Row::from_index(row)).map(|(item, _)| model.bounds(item));
            self.objectives.contains(&Objective::Even)
                && bounds.any(|(lower, upper)| lower.is_none() || lower != upper)
        };
        Ok(collected(self.even_rows.iter().copied().filter(moves))?)
    }

    /// Moves the price of each load to the row of its square.
    pub(super) fn on_squares(&self, model: &Model, mut dual: Numbers) -> Result<Numbers, Error> {
        for row in self.squared_rows(model)? {
            dual.push(dual.get(row))?;
            dual.set(row, 0)?;
        }
        Ok(dual)
    }

    /// The price of a square goes to the load's row.
    fn dual(&self, model: &Model, prices: &Numbers) -> Result<Numbers, Error> {
        let count = model.row_count();
        let mut own = Numbers::zeros(count)?;
        let squared = if prices.len() > count { self.squared_rows(model)? } else { Vec::new() };
        for (row, price) in prices.nonzero() {
            let row = if row < count { row } else { squared[(row - count) % squared.len()] };
            own.set(row, own.get(row) + price)?;
        }
        self.dual.as_ref().map_or(Ok(own.clone()), |dual| dual.spread(&own))
    }

    pub(super) fn duals(&self, model: &Model, proofs: &[model::Proof]) -> Result<Vec<Numbers>, Error> {
        let dual = |proof: &model::Proof| match proof {
            model::Proof::Prices(dual) | model::Proof::Farkas(dual) => self.dual(model, &dual.prices),
            _ => Err(Error::CheckFailed("a flow has no prices".into())),
        };
        proofs.iter().map(dual).collect()
    }

    pub(crate) fn into_outcome(mut self, job: &mut Job) -> Result<Outcome, Error> {
        let mut guess = super::sampling::guess(&self, job)?;
        if let Some(outcome) = super::sifting::solve(&self, &mut guess, false, job)? {
            return Ok(outcome);
        }
        let mut model = self.take_model(job.decimals, false)?;
        let by_flows = if self.needs_search {
            Err(model::Error::NoNetwork { obstacle: Vec::new() })
        } else {
            model.solve_plainly(false, self.start(&model, guess)?, job.run)
        };
        let Solved { status, values, mut proofs, bound } = match by_flows {
            Err(model::Error::NoNetwork { obstacle }) => {
                if let Some(prices) = overfull(&model)? {
                    return Ok(Outcome::Impossible(Proof::Farkas(self.dual(&model, &prices)?)));
                }
                let why = (job.why_no_flow)(&self.places_in_dual(&obstacle));
                job.run.allow_no_flow(&why)?;
                job.why_searched = Some(why);
                for payment in self.payments.clone().map(Variable::from_index) {
                    model.set_bounds(payment, Some(Number::ZERO), Some(Number::ONE))?;
                }
                model.solve_plainly(true, Default::default(), job.run)?
            }
            solved => solved?,
        };
        let primal = values.map(|values| self.primal(&values).map(Primal::of)).transpose()?;
        let reached = self.objectives.get(proofs.len().saturating_sub(1)).copied().unwrap_or(Objective::MOST);
        Ok(match (status, proofs.last_mut()) {
            (Status::Limit, _) => {
                let sign = self.objectives.last().map_or(1, |last| last.sign());
                let constant = if matches!(self.objectives.last(), Some(Objective::Weight(_))) {
                    self.offset
                } else {
                    0
                };
                Outcome::Unfinished(primal, bound.map(|bound| constant + sign * bound))
            }
            (_, Some(model::Proof::Ray(ray))) => {
                let gains = self.gains(reached)?;
                let mut items =
                    collected(ray.nonzero().map(|(item, _)| item).filter(|&item| item < gains.len()))?;
                items.sort_by_key(|&item| gains.get(item) <= 0);
                Outcome::Impossible(Proof::Ray(items))
            }
            (Status::Optimal, _) if job.why_searched.is_some() => {
                Outcome::Optimal(primal.unwrap_or_default(), Proof::Search)
            }
            _ if job.why_searched.is_some() => Outcome::Impossible(Proof::Search),
            (Status::Infeasible, Some(model::Proof::Farkas(dual))) => {
                let prices = std::mem::take(&mut dual.prices);
                let prices = if self.dual.is_none() {
                    trimmed(&model, self.dual(&model, &prices)?)?
                } else {
                    self.dual(&model, &prices)?
                };
                Outcome::Impossible(Proof::Farkas(prices))
            }
            _ => Outcome::Optimal(primal.unwrap_or_default(), Proof::Duals(self.duals(&model, &proofs)?)),
        })
    }
}

impl Block for Rows {
    fn rows(&self, _: &Watch) -> Result<Rows, Error> {
        Ok(self.clone())
    }

    fn solve(self: Box<Self>, job: &mut Job) -> Result<Outcome, Error> {
        self.into_outcome(job)
    }
}

/// What the items of a group come to, each at the bound that `is_high` picks. `None` is no limit.
fn load(model: &Model, row: usize, is_high: impl Fn(usize) -> bool) -> Option<i128> {
    let amount = |(item, factor): (Variable, Number)| {
        let (lower, upper) = model.bounds(item);
        Some(if is_high(item.index()) { upper } else { lower }?.units()).filter(|_| factor == Number::ONE)
    };
    model.terms(Row::from_index(row)).map(amount).sum()
}

/// The proof, if the least amounts alone overfill a group. It needs no search.
fn overfull(model: &Model) -> Result<Option<Numbers>, Error> {
    let is_overfull = |&row: &usize| {
        let max = model.limits(Row::from_index(row)).1;
        max.is_some_and(|max| load(model, row, |_| false).is_some_and(|least| least > max.units()))
    };
    let Some(row) = (0..model.row_count()).find(is_overfull) else { return Ok(None) };
    let mut prices = Numbers::zeros(model.row_count())?;
    prices.set(row, 1)?;
    Ok(Some(prices))
}

/// Drops each price of 1 or −1 that Farkas' bound can do without, so that a message names only what matters.
fn trimmed(model: &Model, mut prices: Numbers) -> Result<Numbers, Error> {
    let items = |row: usize| model.terms(Row::from_index(row)).map(|(item, _)| item.index());
    let mut reduced_gains = filled(model.variable_count(), 0)?;
    for (row, price) in prices.nonzero() {
        items(row).for_each(|item| reduced_gains[item] -= price as i64);
    }
    // Once a group that needs something is dropped, those that supplied it can go too.
    for price in [-1, 1] {
        for row in 0..model.row_count() {
            if prices.get(row) != price.into() {
                continue;
            }
            // What its items add to the bound, or take from it, for the step from this price to 0.
            let load = load(model, row, |item| reduced_gains[item].max(reduced_gains[item] + price) > 0);
            let (min, max) = model.limits(Row::from_index(row));
            let is_needless = match price {
                1 => load.zip(max).is_some_and(|(load, max)| load <= max.units()),
                _ => load.is_none_or(|load| Some(load.into()) >= min),
            };
            if is_needless {
                prices.set(row, 0)?;
                items(row).for_each(|item| reduced_gains[item] += price);
            }
        }
    }
    Ok(prices)
}
