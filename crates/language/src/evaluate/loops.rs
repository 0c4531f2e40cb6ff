//! Runs loops, through an index where a filter allows one.

use std::sync::Arc;

use base::memory::push;

use super::{Evaluator, Truth};
use crate::code::{Code, Family, Lookup, Loop, Probe, Step, Target, Test};
use crate::error::{Error, Result};
use crate::keys::{Groups, Keys};
use crate::limits;
use crate::value::{Axis, Value, too_long};

/// A source this short is simply scanned.
const SHORT: usize = 8;

/// A source is indexed when a loop comes to it for the second time.
#[derive(Clone, Debug)]
pub(crate) enum Index {
    Unused,
    Seen(Value),
    Built(Value, Arc<Groups>),
    /// The filter fails on some item, so the scan is left to say whether that matters.
    Failed(Value),
}

/// It says whether to go on.
type Turn<'t, 'a> = &'t mut dyn FnMut(&mut Evaluator<'a>) -> Result<bool>;

impl<'a> Evaluator<'a> {
    /// Calls `turn` for each turn of the loops that passes their filters. It says whether it got to the end.
    pub(crate) fn each_turn(&mut self, loops: &[Loop], turn: Turn<'_, 'a>) -> Result<bool> {
        let Some((outer, inner)) = loops.split_first() else { return turn(self) };
        let source = self.value(&outer.source)?;
        let (source, len) = self.iterable(source).map_err(|error| error.at(outer.source.place))?;
        let chosen = if len > SHORT && !outer.probes.is_empty() {
            self.candidates(outer, &source, len)?
        } else {
            None
        };
        let (turns, spent_before) = (chosen.as_ref().map_or(len, Vec::len), self.budget.spent());
        // A label is indexed as its number, which a plain number then finds too.
        let is_exact = outer.has_exact_probe && chosen.is_some() && self.labelled.is_none();
        let filters = if is_exact { &[][..] } else { &outer.filters[..] };
        for done in 0..turns {
            let pace = self.budget.spend(1).and_then(|()| self.budget.foresee(spent_before, done, turns));
            pace.map_err(|error| error.at(outer.source.place))?;
            self.bind_item(
                &outer.target,
                &source,
                chosen.as_ref().map_or(done, |chosen| chosen[done] as usize),
            )?;
            let goes_on = match self.passes(filters) {
                Ok(true) if inner.is_empty() => turn(self),
                Ok(true) => self.each_turn(inner, turn),
                Ok(false) => continue,
                Err(error) => Err(error),
            };
            if !goes_on.map_err(|error| self.with_loop_values(error, outer))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[cold]
    fn with_loop_values(&self, error: Error, each: &Loop) -> Error {
        let values = self.locals[each.first_slot..].iter().map(|value| self.words().write(value));
        error.within(each.names.iter().cloned().zip(values))
    }

    /// Something that has items by position, and their number. A text gives its characters, and a table its keys.
    pub(super) fn iterable(&self, value: Value) -> Result<(Value, usize)> {
        match &value {
            Value::Table(_, table) => Ok((value.clone(), table.values.len())),
            Value::Text(_, text) => {
                self.budget.spend(text.len())?;
                let letters = text.chars().map(|letter| Value::text(letter.encode_utf8(&mut [0; 4])));
                self.iterable(Value::list(letters.collect())?)
            }
            _ if let Some(len) = value.list_len() => Ok((value, len)),
            _ => {
                let cure = if value.as_number().is_some() {
                    "count up to it with `range(…)`"
                } else {
                    "give a list or a family"
                };
                Err(Error::new(format!("{} has no items to go through", self.words().describe(&value)), cure))
            }
        }
    }

    #[inline]
    fn bind_item(&mut self, target: &Target, source: &Value, position: usize) -> Result<()> {
        if let (Target::Tuple(targets, _), Value::Table(_, table)) = (target, source)
            && targets.len() == table.keys.arity()
        {
            return targets
                .iter()
                .zip(table.keys.parts(position))
                .try_for_each(|(target, part)| self.bind(target, part.clone()));
        }
        self.bind(target, source.item(position))
    }

    #[inline]
    fn bind(&mut self, target: &Target, item: Value) -> Result<()> {
        match target {
            &Target::Slot(slot) => {
                self.clock += 1;
                (self.locals[slot], self.stamps[slot]) = (item, self.clock);
                Ok(())
            }
            Target::Tuple(targets, place) => self.unpack(targets, item).map_err(|error| error.at(*place)),
        }
    }

    fn unpack(&mut self, targets: &[Target], item: Value) -> Result<()> {
        let parts = if item.as_text().is_some() { self.iterable(item.clone())?.0 } else { item };
        if parts.list_len() != Some(targets.len()) {
            let cause = format!("{} names cannot share {}", targets.len(), self.words().describe(&parts));
            return Err(Error::new(
                cause,
                match parts {
                    Value::Table(..) => "give the record one name, and read its columns as in `road.To`",
                    _ => "give one name to each part of an item, or one to the whole item",
                },
            ));
        }
        targets.iter().enumerate().try_for_each(|(position, target)| self.bind(target, parts.item(position)))
    }

    #[inline]
    fn passes(&mut self, filters: &[Code]) -> Result<bool> {
        for filter in filters {
            match self.condition(filter)? {
                Truth::Known(true) => {}
                Truth::Known(false) => return Ok(false),
                Truth::Unknown(_) => {
                    let cure = "in a sum, multiply by the condition, as in `sum(cost[i] * x[i] for i in items)`; \
                                in a rule, write `not condition or rule`";
                    return Err(Error::new("a filter cannot depend on a variable", cure).at(filter.place));
                }
            }
        }
        Ok(true)
    }

    /// The positions, in order, of all the items that can pass. `None` if that may be any.
    fn candidates(&mut self, each: &Loop, source: &Value, len: usize) -> Result<Option<Vec<u32>>> {
        let mut fewest: Option<Vec<u32>> = None;
        for probe in each.probes.iter().rev() {
            let (mut found, most) = (Vec::new(), fewest.as_ref().map_or(len, Vec::len));
            if most > SHORT && self.probe(probe, each, (source, len), &mut found, most)? {
                self.budget.spend(found.len())?;
                found.sort_unstable();
                found.dedup();
                fewest = Some(found);
            }
        }
        Ok(fewest)
    }

    /// Adds what a probe finds. It gives up where that would be more than `most`.
    fn probe(
        &mut self,
        probe: &Probe,
        each: &Loop,
        source: (&Value, usize),
        found: &mut Vec<u32>,
        most: usize,
    ) -> Result<bool> {
        let lookup = match probe {
            Probe::Either(cases) => {
                return cases.iter().try_fold(true, |so_far, case| {
                    Ok(so_far && self.probe(case, each, source, found, most)?)
                });
            }
            Probe::Lookup(lookup) => lookup,
        };
        let state = match std::mem::replace(&mut self.indexes[lookup.index], Index::Unused) {
            Index::Seen(seen) if seen.is(source.0) => match tried(self.build_index(lookup, each, source))? {
                Some(groups) => Index::Built(seen, Arc::new(groups)),
                None => Index::Failed(seen),
            },
            Index::Built(seen, groups) if seen.is(source.0) => Index::Built(seen, groups),
            Index::Failed(seen) if seen.is(source.0) => Index::Failed(seen),
            _ => Index::Seen(source.0.clone()),
        };
        let mut is_complete = false;
        if let Index::Built(_, groups) = &state {
            let mut keys = Vec::new();
            is_complete =
                tried(self.key_parts(&lookup.outer, lookup.test == Test::Among, most, &mut keys))?.is_some();
            for group in keys.chunks_exact(lookup.outer.len()).filter_map(|key| groups.keys.find(key)) {
                is_complete &= found.len() + groups.members[group].len() <= most;
                found.extend(groups.members[group].iter().take_while(|_| is_complete));
            }
        }
        self.indexes[lookup.index] = state;
        Ok(is_complete)
    }

    fn build_index(
        &mut self,
        lookup: &Lookup,
        each: &Loop,
        (source, len): (&Value, usize),
    ) -> Result<Option<Groups>> {
        let (mut parts, mut owners, arity) = (Vec::new(), Vec::new(), lookup.own.len());
        for position in 0..len {
            self.bind_item(&each.target, source, position)?;
            if self.key_parts(&lookup.own, lookup.test == Test::Holds, limits::ITEMS, &mut parts)?.is_none()
                || parts.len() > limits::TERMS
            {
                return Ok(None);
            }
            owners.resize(parts.len() / arity, position as u32);
        }
        Groups::new(parts, arity, |arrival| owners[arrival]).map(Some)
    }

    /// Appends the values of some expressions, or with `is_collection` their items. A label goes in as its number,
    /// since it equals its row or column. `None` if they cannot serve as keys.
    fn key_parts(
        &mut self,
        codes: &[Code],
        is_collection: bool,
        most: usize,
        parts: &mut Vec<Value>,
    ) -> Result<Option<()>> {
        let start = parts.len();
        for code in codes {
            let value = self.value(code)?;
            if !is_collection {
                push(parts, value)?;
            } else if let Some(len) = value.list_len().filter(|&len| len <= most) {
                parts.try_reserve(len)?;
                parts.extend(value.items());
            } else {
                return Ok(None);
            }
        }
        let mut is_doubtful = false;
        for part in &mut parts[start..] {
            self.budget.spend(part.size())?;
            is_doubtful |= part.has_variables();
            if let Some(ground) = self.labelled {
                *part = part.map_texts(&mut |text| match [Axis::Row, Axis::Column]
                    .map(|axis| ground.line(text, axis))
                {
                    [Some(row), Some(column)] => {
                        is_doubtful |= row != column;
                        row
                    }
                    [row, column] => row.or(column).unwrap_or_else(|| Value::text(text)),
                })?;
            }
        }
        Ok((!is_doubtful).then_some(()))
    }

    /// Goes through the items of a list, or the values of a table. A comprehension's are never all kept at once.
    pub(super) fn each_item(
        &mut self,
        code: &Code,
        take: &mut dyn FnMut(&mut Self, Value) -> Result<bool>,
    ) -> Result<bool> {
        let mut take_from = |this: &mut Self, code: &Code| {
            let item = this.value(code)?;
            take(this, item).map_err(|error| error.at(code.place))
        };
        match &code.step {
            Step::Comprehension(inner) => {
                self.each_turn(&inner.loops, &mut |this| take_from(this, &inner.item))
            }
            Step::List(items) => {
                items.iter().try_fold(true, |goes_on, item| Ok(goes_on && take_from(self, item)?))
            }
            _ => {
                let source = self.value(code)?;
                let (source, len) = self.iterable(source).map_err(|error| error.at(code.place))?;
                for position in 0..len {
                    self.budget.spend(1)?;
                    let item = if let Value::Table(_, table) = &source {
                        table.values[position].clone()
                    } else {
                        source.item(position)
                    };
                    if !take(self, item).map_err(|error| error.at(code.place))? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }

    /// The values of an entry's own loop names.
    pub(crate) fn current_key(&self, arity: usize) -> &[Value] {
        &self.locals[1..=arity]
    }

    /// Counts what is kept until the end.
    #[inline]
    pub(crate) fn hold(&mut self, size: usize) -> Result<()> {
        self.held += size;
        if self.held > limits::TERMS {
            Err(Error::past_limit("the families hold", limits::TERMS, "items"))
        } else {
            Ok(())
        }
    }

    /// Calls `member` for each turn of a family's loops. Gives the distinct keys, and the position of each turn's.
    pub(crate) fn each_member<T>(
        &mut self,
        family: &Family<T>,
        member: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<(Keys, Vec<u32>)> {
        let (arity, mut parts) = (family.loop_names().count(), Vec::new());
        self.each_turn(&family.loops, &mut |this| {
            let key = this.current_key(arity);
            if key.iter().any(Value::has_variables) {
                return Err(Error::new(
                    "the key of a member cannot hold a variable",
                    "loop over keys, as in `for k in x`, and use `x[k]`",
                ));
            }
            let size = key.iter().map(Value::size).sum();
            if size > limits::ITEMS || parts.len() >= limits::ITEMS * arity {
                return Err(too_long());
            }
            parts.try_reserve(arity)?;
            parts.extend_from_slice(key);
            this.hold(size)?;
            member(this).map(|()| true)
        })?;
        Keys::distinct(parts, arity)
    }

    /// Sets the names of a family's loops to each key in turn.
    pub(crate) fn each_key(
        &mut self,
        keys: &Keys,
        loops: &[Loop],
        member: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        for position in 0..keys.len() {
            self.budget.spend(1)?;
            // A name is set only from the first that changes, so that what depends on those before it is kept.
            let parts = keys.parts(position);
            let same = if position == 0 {
                0
            } else {
                parts.iter().zip(keys.parts(position - 1)).take_while(|(a, b)| a == b).count()
            };
            for (slot, part) in (1..).zip(parts).skip(same) {
                self.bind(&Target::Slot(slot), part.clone())?;
            }
            member(self).map_err(|error| {
                loops.iter().rev().fold(error, |error, each| self.with_loop_values(error, each))
            })?;
        }
        Ok(())
    }
}

/// An error in the text is left for the filter itself to meet, or to pass by.
fn tried<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    result.or_else(|error| if error.is_final() { Err(error) } else { Ok(None) })
}
