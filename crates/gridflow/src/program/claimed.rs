//! Somebody's answer to a model, gathered name by name.

use std::collections::HashMap;

use gridflow_reduce::Answer;
use model::{Number, Variable};

use super::Program;
use super::statement::{Family, Key};
use crate::error::{Error, Result, excerpt, suggestion};
use crate::formats::labels::normalised;
use crate::render::places::amounts;

/// A value for each variable that has a name. Those of a family that is neither shown nor mentioned have none.
pub(crate) struct Claimed<'a> {
    program: &'a Program,
    pub(crate) values: Vec<Option<Number>>,
    is_given: Vec<bool>,
    /// For a `place` problem, its answer. It may hold cells that have no variable.
    pub(crate) answer: Option<Answer>,
}

impl<'a> Claimed<'a> {
    pub(crate) fn new(program: &'a Program) -> Self {
        let count = program.named_count();
        let mut claimed =
            Claimed { program, values: vec![None; count], is_given: vec![false; count], answer: None };
        // A placement is an answer on its own, and the other variables follow from it.
        for family in program
            .statement
            .families()
            .iter()
            .filter(|family| family.is_shown && program.placement.is_none())
        {
            claimed.mention(family);
        }
        claimed
    }

    /// Gives a `place` problem its amounts.
    pub(crate) fn place(&mut self, answer: Answer) -> Result<()> {
        let (placement, held) = self
            .program
            .placement
            .as_ref()
            .zip(amounts(&answer))
            .ok_or_else(|| crate::error::refused("the answer is illegal: it is no choice of cells"))?;
        self.values[..placement.cells.len()].fill(Some(Number::ZERO));
        for (cell, amount) in held {
            if let Some(variable) = placement.variable(cell) {
                self.values[variable.index()] = Some(Number::new(amount.into(), 0));
            }
        }
        self.answer = Some(answer);
        Ok(())
    }

    /// What an answer leaves out of a family is 0.
    pub(crate) fn mention(&mut self, family: &Family) {
        for value in &mut self.values[family.variables.clone()] {
            value.get_or_insert(Number::ZERO);
        }
    }

    pub(crate) fn set(&mut self, variable: Variable, value: Number) -> Result<()> {
        if std::mem::replace(&mut self.is_given[variable.index()], true) {
            let name = excerpt(&self.program.variable_name(variable));
            return Err(Error::new(format!("the answer gives `{name}` twice")).cure("keep one of its values"));
        }
        self.values[variable.index()] = Some(value);
        Ok(())
    }
}

/// Finds things by their names, even after a spreadsheet has changed `007` to 7 or `true` to `TRUE`.
pub(crate) struct Lookup {
    names: Vec<String>,
    exact: HashMap<String, usize>,
    /// Built at the first miss. `None` where several names are alike.
    loose: std::cell::OnceCell<HashMap<String, Option<usize>>>,
}

/// Parts a name that is made of several.
pub(crate) const BETWEEN: &str = ", ";

fn loosened(name: &str) -> String {
    let part = |part: &str| {
        let part = normalised(part.trim_matches(['\'', '"', ' ']));
        part.parse::<Number>().map_or_else(|_| part.to_lowercase(), |number| number.to_string())
    };
    name.split(BETWEEN).map(part).collect::<Vec<_>>().join(BETWEEN)
}

impl Lookup {
    pub(crate) fn new(names: Vec<String>) -> Lookup {
        Lookup { exact: names.iter().cloned().zip(0..).collect(), names, loose: Default::default() }
    }

    /// A family's keys, as `spell` writes them.
    pub(crate) fn of_keys(program: &Program, family: &Family, spell: impl Fn(&Key) -> String) -> Lookup {
        let keys =
            family.variables.clone().map(|index| spell(&program.statement.key(Variable::from_index(index))));
        Lookup::new(keys.collect())
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let loose = || {
            let mut loose = HashMap::new();
            for (position, name) in self.names.iter().enumerate() {
                loose.entry(loosened(name)).and_modify(|known| *known = None).or_insert(Some(position));
            }
            loose
        };
        self.exact.get(name).copied().or_else(|| *self.loose.get_or_init(loose).get(&loosened(name))?)
    }

    /// The variable with this key, in the family whose keys these are.
    pub(crate) fn variable(&self, family: &Family, key: &str) -> Result<Variable> {
        let found = self.find(key).map(|position| Variable::from_index(family.variables.start + position));
        found.ok_or_else(|| {
            let name =
                if family.name.is_empty() { key.to_owned() } else { format!("{}[{key}]", family.name) };
            Error::new(format!("the model has no variable `{}`", excerpt(&name))).cure(self.nearest(key))
        })
    }

    pub(crate) fn nearest(&self, name: &str) -> String {
        const MOST_COMPARED: usize = 10_000;
        if self.names.is_empty() {
            return "remove it".into();
        }
        suggestion(name, self.names.iter().take(MOST_COMPARED).map(String::as_str))
    }
}
