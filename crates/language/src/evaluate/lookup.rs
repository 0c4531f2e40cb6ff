//! Finds members: `x[key]`, `x.get(key)`, `x[p, :]`, `record.field` and `in`.

use super::Evaluator;
use crate::code::{Code, Step};
use crate::error::{Error, Result, nearest};
use crate::keys::Keys;
use crate::value::{Axis, Table, Value};

impl Evaluator<'_> {
    pub(super) fn index(&mut self, code: &Code, key: &[Code], or_zero: bool) -> Result<Value> {
        // Most look-ups are in a named table, by one loop name or constant. They copy neither.
        let simple = |code| simple(code, &self.globals, &self.locals);
        if let (Some(Value::Table(_, table)), [part]) = (simple(code), key)
            && let Some(part) =
                simple(part).filter(|part| !matches!(part, Value::List(_) | Value::Range { .. }))
            && let Some(position) = table.keys.find(std::slice::from_ref(part))
        {
            return Ok(table.values[position].clone());
        }
        let (table, parts) = (self.value(code)?, self.values(key)?);
        self.refuse_variables(&parts, key)?;
        self.member(&table, &parts, code, or_zero)
    }

    fn refuse_variables(&self, parts: &[Value], codes: &[Code]) -> Result<()> {
        for (part, code) in parts.iter().zip(codes) {
            self.budget.spend(part.size() / 4)?;
            if part.has_variables() && !matches!(part, Value::Table(..)) {
                let cure =
                    "declare a binary for each choice, and write `sum(cost[k] * picks[k] for k in choices)`";
                return Err(Error::new("an index cannot depend on a variable", cure).at(code.place));
            }
        }
        Ok(())
    }

    fn member(&self, container: &Value, key: &[Value], code: &Code, or_zero: bool) -> Result<Value> {
        if let Value::Table(_, table) = container
            && let Some(position) = self.position(&table.keys, key)?
        {
            return Ok(table.values[position].clone());
        }
        // Otherwise the parts of the key lead down through nested lists and tables.
        let unpacked: super::Arguments;
        let path = match key {
            [tuple] if tuple.list_len().is_some_and(|len| len > 1) => {
                unpacked = tuple.items().collect();
                &unpacked
            }
            _ => key,
        };
        let mut reached = container.clone();
        for (depth, part) in path.iter().enumerate() {
            let next = match &reached {
                Value::Table(_, table) => {
                    self.position(&table.keys, std::slice::from_ref(part))?.map(|at| table.values[at].clone())
                }
                Value::Text(..) | Value::Pair(..) | Value::Range { .. } | Value::List(_) => {
                    self.by_position(&reached, part, or_zero)?
                }
                _ if depth == 0 => {
                    let cause = format!(
                        "`{}` is {}, which has no members",
                        self.source(code.place),
                        self.words().describe(container)
                    );
                    return Err(Error::new(cause, "to make a family, end its entry in `for … in …`"));
                }
                _ => return Err(self.too_many_parts(container, code, path.len())),
            };
            reached = match (next, &reached) {
                (Some(next), _) => next,
                (None, Value::Table(_, table)) => {
                    let key = if depth == 0 { key } else { std::slice::from_ref(part) };
                    return self.absent(table, key, code, or_zero);
                }
                (None, _) if or_zero => return Ok(Value::ZERO),
                (None, _) => {
                    let len = self.iterable(reached.clone())?.1;
                    let name =
                        format!("{}`{}`", if depth == 0 { "" } else { "a row of " }, self.source(code.place));
                    let cause =
                        format!("{name} has {len} items, so it has none at {}", self.words().write(part));
                    return Err(Error::new(cause, "positions count from 0; `.get(…)` is 0 past the end"));
                }
            };
        }
        Ok(reached)
    }

    fn by_position(&self, list: &Value, index: &Value, or_zero: bool) -> Result<Option<Value>> {
        let lines = index
            .as_text()
            .zip(self.labelled)
            .map(|(label, ground)| [Axis::Row, Axis::Column].map(|axis| ground.line(label, axis)));
        let position = match (index, lines) {
            (&Value::Whole(position, _), _) => position,
            (_, Some([Some(Value::Whole(line, _)), None] | [None, Some(Value::Whole(line, _))])) => line,
            (_, Some([Some(Value::Whole(row, _)), Some(Value::Whole(column, _))])) if row == column => row,
            _ => {
                let cause = format!(
                    "{} is indexed by whole numbers, not by {}",
                    self.words().describe(list),
                    self.words().describe(index)
                );
                return Err(Error::new(
                    cause,
                    "take a column from one record at a time, as in `[road.To for road in roads]`, or index by position",
                ));
            }
        };
        let Ok(position) = usize::try_from(position) else {
            let cure = "count from 0; leave this turn out with an `if`, or write `.get(…)` for 0";
            return if or_zero {
                Ok(None)
            } else {
                Err(Error::new(format!("the index {position} is negative"), cure))
            };
        };
        let Some(text) = list.as_text() else {
            return Ok((Some(position) < list.list_len()).then(|| list.item(position)));
        };
        self.budget.spend(position.min(text.len()) / 32)?;
        Ok(text.chars().nth(position).map(|letter| Value::text(letter.encode_utf8(&mut [0; 4]))))
    }

    /// A label stands for its row or column, and the reverse. A whole number stands for a key that spells it.
    #[inline]
    pub(super) fn position(&self, keys: &Keys, key: &[Value]) -> Result<Option<usize>> {
        match keys.find(key) {
            None if keys.len() > 0 => self.translated_position(keys, key),
            found => Ok(found),
        }
    }

    fn translated_position(&self, keys: &Keys, key: &[Value]) -> Result<Option<usize>> {
        if self.labelled.is_none() && keys.parts(0).iter().all(|part| part.as_text().is_none()) {
            return Ok(None);
        }
        let key = if let [only] = key { only.clone() } else { Value::tuple(key)? };
        let translated = self.translate(&key, &keys.key(0))?;
        if translated == key && !keys.ignores_case {
            return Ok(None);
        }
        match keys.find(std::slice::from_ref(&translated)) {
            None if self.labelled.is_some() || keys.ignores_case => keys.find_in_any_case(&translated),
            found => Ok(found),
        }
    }

    fn translate(&self, value: &Value, like: &Value) -> Result<Value> {
        Ok(match (value, like) {
            (Value::Text(_, label), &Value::Whole(_, axis)) => {
                self.labelled.and_then(|ground| ground.line(label, axis)).unwrap_or_else(|| value.clone())
            }
            (&Value::Whole(number, axis), Value::Text(..)) => {
                self.words().label(number, axis).map_or_else(|| Value::text(&number.to_string()), Value::text)
            }
            _ if value.list_len().is_some() && value.list_len() == like.list_len() => Value::list(
                value
                    .items()
                    .zip(like.items())
                    .map(|(part, like)| self.translate(&part, &like))
                    .collect::<Result<_>>()?,
            )?,
            _ => value.clone(),
        })
    }

    /// A key of the wrong shape is a mistake even for `get`, which would be 0 for every key.
    fn absent(&self, table: &Table, key: &[Value], code: &Code, or_zero: bool) -> Result<Value> {
        let width = |key: &[Value]| if let [only] = key { only.list_len().unwrap_or(1) } else { key.len() };
        let keys = &table.keys;
        let fits =
            keys.len() == 0 || width(key) == width(keys.parts(0)) || keys.arity() == 1 && keys.depth() > 0;
        if or_zero && fits {
            return Ok(Value::ZERO);
        }
        let (name, words) = (self.source(code.place), self.words());
        let key = if let [only] = key { only.clone() } else { Value::tuple(key)? };
        let texts = || keys.all_parts().iter().filter_map(Value::as_text);
        let near = key.as_text().and_then(|text| nearest(text, texts()));
        let is_record =
            !matches!(code.step, Step::Global(_)) && key.as_text().is_some() && texts().count() == keys.len();
        if is_record {
            let written = |field: &str| {
                if crate::parse::is_name(field) {
                    format!("`{name}.{field}`")
                } else {
                    format!("`{name}['{field}']`")
                }
            };
            let cure = match near {
                Some(near) => format!("did you mean {}?", written(near)),
                None => {
                    format!("use one of {}", texts().take(12).map(written).collect::<Vec<_>>().join(", "))
                }
            };
            return Err(Error::new(format!("`{name}` has no column {}", words.write(&key)), cure));
        }
        let cure = match near {
            Some(near) => format!(
                "did you mean '{near}'? Otherwise write `{name}.get(…)`, which is 0 for a missing key"
            ),
            None if !fits => format!("its keys look like {}", words.write(&keys.key(0))),
            None => format!(
                "write `{name}.get(…)`, which is 0 for a missing key, or filter with `if … in {name}`"
            ),
        };
        Err(Error::new(format!("`{name}` has no key {}", words.write(&key)), cure))
    }

    fn too_many_parts(&self, container: &Value, code: &Code, parts: usize) -> Error {
        let cure = match container {
            Value::Table(_, table) if !table.values.is_empty() => {
                format!("its keys look like {}", self.words().write(&table.keys.key(0)))
            }
            _ => "give one index for each level of lists".to_owned(),
        };
        Error::new(format!("`{}` has no keys of {parts} parts", self.source(code.place)), cure)
    }

    pub(super) fn slice(&mut self, code: &Code, given: u64, codes: &[Code], width: usize) -> Result<Value> {
        let (container, parts) = (self.value(code)?, self.values(codes)?);
        self.refuse_variables(&parts, codes)?;
        if let Value::Table(_, table) = &container {
            if given == 0 && (width == 1 || table.keys.slices(1, width)?.is_some()) {
                self.budget.spend(table.values.len())?;
                return Value::list(table.values.to_vec());
            }
            if given != 0
                && let Some(groups) = table.keys.slices(given, width)?
            {
                let members =
                    self.position(&groups.keys, &parts)?.map_or(&[][..], |group| &groups.members[group]);
                self.budget.spend(members.len())?;
                return Value::list(
                    members.iter().map(|&member| table.values[member as usize].clone()).collect(),
                );
            }
        }
        // Nested lists and tables, a level at a time.
        let (mut reached, mut parts) = (vec![container.clone()], parts.iter());
        for level in 0..width {
            let part = if given >> level & 1 == 1 { parts.next() } else { None };
            for outer in std::mem::take(&mut reached) {
                let is_nested = matches!(&outer, Value::Table(_, table) if table.keys.arity() == 1 && table.keys.depth() == 0);
                if !(is_nested || outer.list_len().is_some() || outer.as_text().is_some()) {
                    return Err(self.too_many_parts(&container, code, width));
                }
                let count = reached.len();
                match (part, &outer) {
                    (Some(part), Value::Table(_, table)) => {
                        reached.extend(
                            self.position(&table.keys, std::slice::from_ref(part))?
                                .map(|at| table.values[at].clone()),
                        );
                    }
                    (Some(part), _) => {
                        reached.push(self.member(&outer, std::slice::from_ref(part), code, false)?)
                    }
                    (None, Value::Table(_, table)) => reached.extend_from_slice(&table.values),
                    (None, _) => reached.extend(self.iterable(outer)?.0.items()),
                }
                self.budget.spend(1 + reached.len() - count)?;
                if reached.len() > crate::limits::ITEMS {
                    return Err(crate::value::too_long());
                }
            }
        }
        Value::list(reached)
    }

    /// `item in collection`, for an item that holds no variable.
    pub(super) fn contains(&self, collection: &Value, item: &Value) -> Result<bool> {
        self.budget.spend(item.size() / 4)?;
        let key = std::slice::from_ref(item);
        match (collection, item) {
            (Value::Table(_, table), _) => Ok(self.position(&table.keys, key)?.is_some()),
            (Value::Text(_, text), Value::Text(_, part)) => {
                self.budget.spend(text.len() / 32).map(|()| text.contains(&**part))
            }
            (&Value::Range { start, step, len }, &Value::Whole(number, _)) => {
                let (offset, step) = (i128::from(number) - i128::from(start), i128::from(step));
                Ok(offset % step == 0 && (0..len.into()).contains(&(offset / step)))
            }
            (Value::Range { .. }, _) => Ok(false),
            (Value::List(list), _) if list.items().len() > 8 && collection.own_size() == 1 => {
                match list.set()? {
                    set if self.labelled.is_some() => Ok(self.position(set, key)?.is_some()),
                    set => Ok(set.find(key).is_some()),
                }
            }
            (Value::Pair(..) | Value::List(_), _) => {
                self.budget.spend(collection.size() / 4)?;
                collection.items().try_fold(false, |found, other| Ok(found || self.equal(item, &other)?))
            }
            _ => {
                let cause = format!(
                    "{} cannot be sought in {}",
                    self.words().describe(item),
                    self.words().describe(collection)
                );
                Err(Error::new(cause, "put a list or a family after `in`, or compare with `==`"))
            }
        }
    }
}

#[inline]
fn simple<'v>(code: &'v Code, globals: &'v [Value], locals: &'v [Value]) -> Option<&'v Value> {
    match &code.step {
        Step::Global(global) => Some(&globals[*global]),
        Step::Local(slot) => Some(&locals[*slot]),
        Step::Constant(value) => Some(value),
        _ => None,
    }
}
