//! Resolves names once, and finds what need not be worked out again in each turn of a loop.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use model::Domain;

use crate::board::BoardName;
use crate::code::{Aggregate, Code, Comprehension, Declaration, Family, Function, Loop, Step, Target};
use crate::error::{Error, Place, Result, nearest};
use crate::syntax::{Body, Clause, Expression, Form, Pattern};
use crate::value::Value;
use crate::{limits, probes};

const AGGREGATES: [(&str, Aggregate); 6] = [
    ("sum", Aggregate::Sum),
    ("min", Aggregate::Min),
    ("max", Aggregate::Max),
    ("all", Aggregate::All),
    ("any", Aggregate::Any),
    ("distinct", Aggregate::Distinct),
];

/// Each with the number of its arguments, and a call that shows them.
const FUNCTIONS: [(&str, Function, RangeInclusive<usize>, &str); 14] = [
    ("abs", Function::Abs, 1..=1, "abs(a - b)"),
    ("len", Function::Len, 1..=1, "len(items)"),
    ("range", Function::Range, 1..=3, "range(start, end)"),
    ("floor", Function::Floor, 1..=1, "floor(2.5)"),
    ("ceil", Function::Ceil, 1..=1, "ceil(2.5)"),
    ("number", Function::Number, 1..=1, "number('12')"),
    ("split", Function::Split, 1..=2, "split('Mon, Wed')"),
    ("side", Function::Side, 1..=1, "side('Hours')"),
    ("neighbours", Function::Neighbours, 1..=2, "neighbours((r, c), 'king')"),
    ("pairs", Function::Pairs, 0..=1, "pairs('king')"),
    ("ray", Function::Ray, 2..=2, "ray((r, c), (0, 1))"),
    ("segments", Function::Segments, 1..=1, "segments('row')"),
    ("distance", Function::Distance, 2..=3, "distance(a, b, 'knight')"),
    ("placements", Function::Placements, 1..=1, "placements(['###', '.#.'])"),
];

const CONSTANTS: [(&str, Value); 5] = [
    ("inf", Value::Infinity(1)),
    ("True", Value::whole(1)),
    ("False", Value::ZERO),
    ("true", Value::whole(1)),
    ("false", Value::ZERO),
];

const DECLARATIONS: &str = "`binary`, `integer(low, high)` or `real(low, high)`";

pub(crate) struct Compiler<'a> {
    globals: &'a HashMap<&'a str, usize>,
    has_board: bool,
    /// The loop names in use. Slot 0 has none, and is never set.
    scope: Vec<&'a str>,
    /// The first slot of the innermost loop, or 0 outside all loops.
    innermost: usize,
    /// The globals that have been named since this was last emptied, and where.
    pub(crate) uses: Vec<(usize, Place)>,
    pub(crate) memo_count: usize,
    pub(crate) index_count: usize,
}

impl<'a> Compiler<'a> {
    pub(crate) fn new(globals: &'a HashMap<&'a str, usize>, has_board: bool) -> Compiler<'a> {
        let (scope, uses) = (vec![""], Vec::new());
        Compiler { globals, has_board, scope, innermost: 0, uses, memo_count: 0, index_count: 0 }
    }

    pub(crate) fn value(&mut self, body: &'a Body) -> Result<Family<Code>> {
        self.family(body, Self::code)
    }

    pub(crate) fn rule(&mut self, body: &'a Body) -> Result<Family<Code>> {
        self.family(body, Self::condition)
    }

    pub(crate) fn variables(&mut self, body: &'a Body) -> Result<Family<Declaration>> {
        self.family(body, Self::declaration)
    }

    fn family<T>(
        &mut self,
        body: &'a Body,
        member: fn(&mut Self, &'a Expression) -> Result<T>,
    ) -> Result<Family<T>> {
        let (loops, member) = self.loops(&body.clauses, |compiler| member(compiler, &body.expression))?;
        Ok(Family { member, loops, place: body.expression.place })
    }

    fn declaration(&mut self, expression: &'a Expression) -> Result<Declaration> {
        let refuse = |cure: String| {
            Err(Error::new(format!("a variable is {DECLARATIONS}"), cure).at(expression.place))
        };
        let (name, bounds) = match &expression.form {
            Form::Choice(parts) => {
                let cases = [self.declaration(&parts[0])?, self.declaration(&parts[2])?];
                return Ok(Declaration::Choice(self.condition(&parts[1])?, Box::new(cases)));
            }
            Form::Name(name) => (name.as_str(), &[][..]),
            Form::Call(function, bounds) if let Form::Name(name) = &function.form => {
                (name.as_str(), &bounds[..])
            }
            _ => return refuse("put an expression in `[let]`; a fixed variable is `integer(1, 1)`".into()),
        };
        match (name, bounds) {
            ("binary", []) => Ok(Declaration::Binary),
            ("integer" | "real", [low, high]) => {
                let domain = if name == "real" { Domain::Real } else { Domain::Integer };
                Ok(Declaration::Between(domain, Box::new([self.code(low)?, self.code(high)?])))
            }
            ("integer" | "real", _) => refuse(format!("give both bounds, as in `{name}(0, inf)`")),
            _ => refuse(match nearest(name, ["binary", "integer", "real"]) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "write it as in `\"binary for cell in open\"`".into(),
            }),
        }
    }

    fn loops<T>(
        &mut self,
        clauses: &'a [Clause],
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Loop>, T)> {
        let (outer_slots, outer_loop) = (self.scope.len(), self.innermost);
        let mut loops = Vec::new();
        for clause in clauses {
            let (source, first_slot) = (self.code(&clause.source)?, self.scope.len());
            let target = self.target(&clause.pattern, outer_slots)?;
            self.innermost = first_slot;
            let names = self.scope[first_slot..].iter().map(|&name| name.to_owned()).collect();
            let filters =
                clause.filters.iter().map(|filter| self.condition(filter)).collect::<Result<_>>()?;
            loops.push(Loop {
                target,
                first_slot,
                names,
                source,
                filters,
                probes: Vec::new(),
                has_exact_probe: false,
            });
        }
        probes::plan(&mut loops, &mut self.index_count);
        let inside = inside(self)?;
        self.scope.truncate(outer_slots);
        self.innermost = outer_loop;
        Ok((loops, inside))
    }

    fn target(&mut self, pattern: &'a Pattern, outer_slots: usize) -> Result<Target> {
        match pattern {
            Pattern::Name(name, place)
                if name != "_" && self.scope[outer_slots..].contains(&name.as_str()) =>
            {
                Err(Error::new(format!("these loops use the name `{name}` twice"), "rename one of them")
                    .at(*place))
            }
            Pattern::Name(_, place) if self.scope.len() > limits::LOOP_NAMES => {
                Err(Error::past_limit("here are", limits::LOOP_NAMES, "loop names").at(*place))
            }
            Pattern::Name(name, _) => {
                self.scope.push(name);
                Ok(Target::Slot(self.scope.len() - 1))
            }
            Pattern::Tuple(parts, place) => {
                let parts = parts.iter().map(|part| self.target(part, outer_slots));
                Ok(Target::Tuple(parts.collect::<Result<_>>()?, *place))
            }
        }
    }

    fn code(&mut self, expression: &'a Expression) -> Result<Code> {
        self.hoisted(expression, false)
    }

    /// Compiles what is only asked whether it holds.
    fn condition(&mut self, expression: &'a Expression) -> Result<Code> {
        self.hoisted(expression, true)
    }

    fn hoisted(&mut self, expression: &'a Expression, is_condition: bool) -> Result<Code> {
        let code = self.plain(expression, is_condition)?;
        let slot = (code.slots | 1).ilog2() as usize;
        let is_costly = matches!(
            code.step,
            Step::List(_)
                | Step::Comprehension(_)
                | Step::Aggregate(..)
                | Step::Call(..)
                | Step::Slice { .. }
        );
        if !is_costly || slot >= self.innermost {
            return Ok(code);
        }
        self.memo_count += 1;
        let (place, slots) = (code.place, code.slots);
        Ok(Code {
            step: Step::Invariant { memo: self.memo_count - 1, slot, code: Box::new(code) },
            place,
            slots,
        })
    }

    fn plain(&mut self, expression: &'a Expression, is_condition: bool) -> Result<Code> {
        let place = expression.place;
        let step = self.step(expression, is_condition).map_err(|error| error.at(place))?;
        let outer_slots = (1 << self.scope.len()) - 1;
        Ok(Code { slots: slots_of(&step) & outer_slots, step, place })
    }

    fn each(&mut self, expressions: &'a [Expression], is_condition: bool) -> Result<Vec<Code>> {
        expressions.iter().map(|expression| self.hoisted(expression, is_condition)).collect()
    }

    fn chain<T: Copy>(&mut self, rest: &'a [(T, Expression)]) -> Result<Vec<(T, Code)>> {
        rest.iter().map(|(link, expression)| Ok((*link, self.code(expression)?))).collect()
    }

    fn step(&mut self, expression: &'a Expression, is_condition: bool) -> Result<Step> {
        Ok(match &expression.form {
            Form::Number(number) => Step::Constant(Value::number(*number)),
            Form::Text(text) => Step::Constant(Value::text(text)),
            Form::Name(name) => self.name(name, expression.place)?,
            Form::Any => return Err(Error::new("`:` stands only for a part of a key", "write `x[p, :]`")),
            Form::List(items) => Step::List(self.each(items, false)?),
            Form::Comprehension(item, clauses) => self.comprehension(item, clauses, false)?,
            Form::Negative(operand) => Step::Negative(Box::new(self.code(operand)?)),
            Form::Not(operand) => Step::Not(Box::new(self.condition(operand)?)),
            Form::Square(operand) => Step::Square(Box::new(self.code(operand)?)),
            Form::Arithmetic(first, rest) => Step::Arithmetic(Box::new(self.code(first)?), self.chain(rest)?),
            Form::Comparison(first, rest) => Step::Comparison(Box::new(self.code(first)?), self.chain(rest)?),
            Form::Logic(connective, parts) => {
                Step::Logic { connective: *connective, parts: self.each(parts, is_condition)?, is_condition }
            }
            Form::Choice(parts) => Step::Choice(Box::new([
                self.hoisted(&parts[0], is_condition)?,
                self.condition(&parts[1])?,
                self.hoisted(&parts[2], is_condition)?,
            ])),
            Form::Call(function, arguments) => self.call(function, arguments, expression.place)?,
            Form::Field(record, name) => {
                let place = Place { start: expression.place.end - name.len() as u32, ..expression.place };
                let field = Code { step: Step::Constant(Value::text(name)), place, slots: 0 };
                Step::Index(Box::new(self.code(record)?), vec![field])
            }
            Form::Index(table, key) => self.index(table, key)?,
        })
    }

    fn comprehension(
        &mut self,
        item: &'a Expression,
        clauses: &'a [Clause],
        is_condition: bool,
    ) -> Result<Step> {
        let (loops, item) = self.loops(clauses, |compiler| compiler.hoisted(item, is_condition))?;
        Ok(Step::Comprehension(Box::new(Comprehension { item, loops })))
    }

    fn index(&mut self, table: &'a Expression, key: &'a [Expression]) -> Result<Step> {
        if let Form::Name(name) = &table.form
            && !self.is_own(name)
            && is_function(name)
        {
            return Err(Error::new(format!("`{name}` is a function"), format!("call it as `{name}(…)`")));
        }
        let table = Box::new(self.code(table)?);
        if !key.iter().any(|part| matches!(part.form, Form::Any)) {
            return Ok(Step::Index(table, self.each(key, false)?));
        }
        if key.len() > limits::LOOP_NAMES {
            return Err(Error::past_limit("this key has", limits::LOOP_NAMES, "parts"));
        }
        let (mut given, mut parts) = (0, Vec::new());
        for (position, part) in key.iter().enumerate().filter(|part| !matches!(part.1.form, Form::Any)) {
            given |= 1 << position;
            parts.push(self.code(part)?);
        }
        Ok(Step::Slice { table, given, parts, width: key.len() })
    }

    fn is_own(&self, name: &str) -> bool {
        self.scope.contains(&name) || self.globals.contains_key(name)
    }

    fn name(&mut self, name: &str, place: Place) -> Result<Step> {
        if let Some(slot) = self.scope.iter().rposition(|&known| known == name) {
            return Ok(Step::Local(slot));
        }
        if let Some(&global) = self.globals.get(name) {
            self.uses.push((global, place));
            return Ok(Step::Global(global));
        }
        match CONSTANTS.iter().find(|constant| constant.0 == name) {
            Some((_, value)) => Ok(Step::Constant(value.clone())),
            None if is_function(name) => Err(Error::new(
                format!("`{name}` is a function, and nothing else here has that name"),
                format!("call it as `{name}(…)`, or add `{name}` to `[data]`"),
            )),
            None => Err(self.unknown(name)),
        }
    }

    fn unknown(&self, name: &str) -> Error {
        if BoardName::ALL.iter().any(|known| known.0 == name) {
            return no_board(name);
        }
        if ["binary", "integer", "real"].contains(&name) {
            return Error::new(format!("`{name}` declares a variable"), "give it an entry in `[variables]`");
        }
        let mut own: Vec<&str> = self.globals.keys().copied().collect();
        own.sort_unstable();
        let built_in = AGGREGATES.iter().map(|known| known.0).chain(FUNCTIONS.iter().map(|known| known.0));
        let (known, cause) =
            (self.scope[1..].iter().copied().chain(own).chain(built_in), format!("unknown name `{name}`"));
        match nearest(name, known.chain(["inf"])) {
            Some(near)
                if name.chars().count() > 2
                    && strsim::damerau_levenshtein(near, name) <= 1 + name.len() / 6 =>
            {
                Error::new(
                    cause,
                    format!("did you mean `{near}`? If not, add `{name}` to `[data]` or `[let]`"),
                )
            }
            _ => {
                let cure = format!(
                    "add it to `[data]` or `[let]`, loop over it with `for {name} in …`, or put text in quotes"
                );
                Error::new(cause, cure).for_lack_of_input()
            }
        }
    }

    fn call(&mut self, function: &'a Expression, arguments: &'a [Expression], place: Place) -> Result<Step> {
        let name = match &function.form {
            Form::Field(table, method) if method == "get" => {
                if arguments.len() != 1 {
                    let cure = "write `x.get((a, b))` for a key of two parts, and `x[k] if k in x else 9` for a default";
                    return Err(Error::new("`get` takes one key", cure));
                }
                return Ok(Step::Get(Box::new(self.code(table)?), self.each(arguments, false)?));
            }
            Form::Field(_, method) => {
                let cure = "`for` goes by a table's keys, and `sum` and the like by its values";
                return Err(Error::new(format!("there is no `.{method}()`, only `.get(key)`"), cure));
            }
            Form::Name(name) if self.is_own(name) => {
                let cure = match is_function(name) {
                    true => format!("your own `{name}` hides the function: rename it, or write `{name}[…]`"),
                    false => format!("write `{name}[…]` for a member, or put `*` before the bracket"),
                };
                return Err(Error::new(format!("`{name}` is not a function here"), cure).at(function.place));
            }
            Form::Name(name) => name,
            _ => return Err(Error::new("only a function can be called", "put `*` before the bracket")),
        };
        if let Some(&(_, aggregate)) = AGGREGATES.iter().find(|known| known.0 == name) {
            return self.aggregate(name, aggregate, arguments, place);
        }
        let Some((_, found, counts, example)) = FUNCTIONS.iter().find(|known| known.0 == name) else {
            return Err(self.unknown(name).at(function.place));
        };
        if !counts.contains(&arguments.len()) {
            let cause = format!("`{name}` cannot take {} arguments", arguments.len());
            return Err(Error::new(cause, format!("write it as in `{example}`")));
        }
        if found.needs_board() && !self.has_board {
            return Err(no_board(name));
        }
        Ok(Step::Call(*found, self.each(arguments, false)?))
    }

    /// The items are not kept in a list, unless they come as one.
    fn aggregate(
        &mut self,
        name: &str,
        aggregate: Aggregate,
        arguments: &'a [Expression],
        place: Place,
    ) -> Result<Step> {
        let is_condition = matches!(aggregate, Aggregate::All | Aggregate::Any);
        let step = match arguments {
            [] => {
                return Err(Error::new(
                    format!("`{name}` needs something to go through"),
                    format!("write `{name}(items)`"),
                ));
            }
            [Expression { form: Form::Comprehension(item, clauses), .. }] => {
                self.comprehension(item, clauses, is_condition)?
            }
            [Expression { form: Form::List(items), .. }] => Step::List(self.each(items, is_condition)?),
            [only] => return Ok(Step::Aggregate(aggregate, Box::new(self.plain(only, false)?))),
            several => Step::List(self.each(several, is_condition)?),
        };
        Ok(Step::Aggregate(aggregate, Box::new(Code { slots: slots_of(&step), step, place })))
    }
}

fn is_function(name: &str) -> bool {
    AGGREGATES.iter().any(|known| known.0 == name) || FUNCTIONS.iter().any(|known| known.0 == name)
}

fn no_board(name: &str) -> Error {
    Error::new(
        format!("`{name}` needs a board, and there is none"),
        format!("add `board`, `board-file`, `size` or `weights`, or give your own `{name}` in `[data]`"),
    )
    .for_lack_of_input()
}

/// The slots that a step reads, its own loops' among them.
fn slots_of(step: &Step) -> u64 {
    let all = |codes: &[Code]| codes.iter().fold(0, |slots, code| slots | code.slots);
    match step {
        Step::Constant(_) | Step::Global(_) => 0,
        Step::Local(slot) => 1 << slot,
        Step::Invariant { code, .. }
        | Step::Negative(code)
        | Step::Not(code)
        | Step::Square(code)
        | Step::Aggregate(_, code) => code.slots,
        Step::List(parts) | Step::Logic { parts, .. } | Step::Call(_, parts) => all(parts),
        Step::Choice(parts) => all(&parts[..]),
        Step::Arithmetic(first, rest) => rest.iter().fold(first.slots, |slots, part| slots | part.1.slots),
        Step::Comparison(first, rest) => rest.iter().fold(first.slots, |slots, part| slots | part.1.slots),
        Step::Index(table, parts) | Step::Get(table, parts) | Step::Slice { table, parts, .. } => {
            table.slots | all(parts)
        }
        Step::Comprehension(inner) => inner
            .loops
            .iter()
            .fold(inner.item.slots, |slots, each| slots | each.source.slots | all(&each.filters)),
    }
}
