//! What a file calls the variables and the rows of its model.

use std::borrow::Cow;

use model::{Breach, Model, Row, Values, Variable};

use super::names::Names;
use crate::error::Result;
use crate::program::statement::{Family, Judgement, Key, Member, Statement};
use crate::watch::Watch;

pub(super) struct Glossary {
    family: [Family; 1],
    variables: Names,
    /// A row that has no name has an empty one.
    rows: Names,
}

impl Glossary {
    pub(super) fn new(variables: Names, rows: Names) -> Glossary {
        let family = Family {
            name: String::new(),
            loop_names: Vec::new(),
            variables: 0..variables.len(),
            is_shown: true,
        };
        Glossary { family: [family], variables, rows }
    }

    fn row_name(&self, row: Row) -> Cow<'_, str> {
        match self.rows.get(row.index()) {
            "" => format!("row {}", row.index() + 1).into(),
            name => name.into(),
        }
    }
}

/// The rule that a row belongs to: `supply` for `supply(Seattle)` and for `supply_3`.
fn stem(name: &str) -> &str {
    let stem = name.split(['(', '[']).next().unwrap_or_default();
    Some(stem.trim_end_matches(|last: char| last.is_ascii_digit() || " _,".contains(last)))
        .filter(|stem| !stem.is_empty())
        .unwrap_or("rows")
}

impl Statement for Glossary {
    fn families(&self) -> &[Family] {
        &self.family
    }

    fn key(&self, variable: Variable) -> Key<'_> {
        Key::Text(self.variables.get(variable.index()).into())
    }

    fn member(&self, row: Row) -> Option<Member<'_>> {
        Some(Member { rule: self.row_name(row), key: Key::NONE })
    }

    fn judge(&self, model: &Model, values: &Values, _: &Watch) -> Result<Judgement<'_>> {
        let described = |breach| {
            let Breach::Row(row, sum) = breach else { return None };
            let limit = match model.limits(row) {
                (Some(min), Some(max)) if min == max => format!("it must be {min}"),
                (Some(min), _) if sum < min => format!("the least is {min}"),
                (_, max) => format!("the most is {}", max?),
            };
            let name = self.row_name(row);
            Some((
                Member { rule: stem(&name).to_owned().into(), key: Key::NONE },
                format!("{name} is {sum}, but {limit}"),
            ))
        };
        Ok(Judgement {
            breaches: model.breaches(values)?.into_iter().filter_map(described).collect(),
            goals: model.evaluate(values)?,
        })
    }
}
