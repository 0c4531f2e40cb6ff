//! A model's entries: parsed, then resolved against the data and put in the order in which they can be worked out.

use std::collections::{HashMap, HashSet};

use model::Sense;

use crate::board::BoardName;
use crate::code::{Code, Declaration, Family};
use crate::compile::Compiler;
use crate::error::{Error, Place, Result, nearest};
use crate::parse;
use crate::syntax::{Body, Form};
use crate::value::Value;

/// What an entry is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It declares a variable, or a family of them.
    Variable,
    /// It names an expression.
    Let,
    /// It must hold.
    Rule,
    /// Its text starts with `maximize` or `minimize`. It needs no name.
    Goal,
    /// Its text is the name of a variable or a `let` to print. With no such entry, all variables are.
    Show,
}

/// One line of a model.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What it is for.
    pub role: Role,
    /// What expressions and messages call it.
    pub name: String,
    /// The expression.
    pub text: String,
}

impl Entry {
    /// An entry.
    pub fn new(role: Role, name: impl Into<String>, text: impl Into<String>) -> Entry {
        Entry { role, name: name.into(), text: text.into() }
    }
}

/// The entries of a model, apart from its data.
#[derive(Debug)]
pub struct Specification {
    pub(crate) entries: Vec<Entry>,
    parsed: Vec<Parsed>,
    /// The names, fields and texts in them, in lower case.
    words: HashSet<String>,
}

#[derive(Debug)]
enum Parsed {
    Body(Body),
    Goal(Sense, Body),
    Show,
}

impl Parsed {
    fn body(&self) -> Option<&Body> {
        if let Parsed::Body(body) | Parsed::Goal(_, body) = self { Some(body) } else { None }
    }
}

/// What a name stands for.
#[derive(Debug)]
pub(crate) enum Global {
    Given(Value),
    Board(BoardName),
    Let(Family<Code>),
    Variables(Family<Declaration>),
}

/// A model with its names resolved.
#[derive(Debug)]
pub(crate) struct Resolved {
    pub(crate) names: Vec<String>,
    pub(crate) globals: Vec<Global>,
    /// The globals that are needed, each after those that it names.
    pub(crate) order: Vec<usize>,
    /// For each global, those that it names.
    pub(crate) uses: Vec<Vec<(usize, Place)>>,
    pub(crate) rules: Vec<Family<Code>>,
    pub(crate) goals: Vec<(Sense, Code)>,
    /// `None` for all variables.
    pub(crate) shown: Option<Vec<(usize, Place)>>,
    pub(crate) memo_count: usize,
    pub(crate) index_count: usize,
}

impl Specification {
    /// Parses each entry. An error's [`Place`] counts the entries as they are given here.
    ///
    /// # Errors
    ///
    /// The first text that is no expression, or name that no expression could use.
    pub fn parse(entries: Vec<Entry>) -> Result<Specification> {
        let parse = |(number, entry): (u32, &Entry)| match entry.role {
            Role::Variable | Role::Let if !parse::is_name(&entry.name) => {
                let cause = format!("`{}` cannot be a name in an expression", entry.name.escape_debug());
                Err(Error::new(
                    cause,
                    "use letters, digits and `_`, start with a letter, and avoid words such as `in`",
                )
                .at(whole(number, entry)))
            }
            Role::Goal => parse::goal(number, &entry.text).map(|(sense, body)| Parsed::Goal(sense, body)),
            Role::Show => Ok(Parsed::Show),
            _ => parse::entry(number, &entry.text).map(Parsed::Body),
        };
        let parsed: Vec<_> = (0..).zip(&entries).map(parse).collect::<Result<_>>()?;
        let mut words = HashSet::new();
        for body in parsed.iter().filter_map(Parsed::body) {
            body.walk(&mut |expression| {
                if let Form::Name(word) | Form::Field(_, word) | Form::Text(word) = &expression.form {
                    words.insert(word.to_lowercase());
                }
            });
        }
        Ok(Specification { entries, parsed, words })
    }

    /// Whether an expression has this as a name, a field or a text, in any letter case.
    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains(&word.to_lowercase())
    }

    /// The side lines that `side('…')` names, each once. They are to be taken off the board before it is read.
    pub fn sides(&self) -> Vec<(&str, Place)> {
        let mut sides: Vec<(&str, Place)> = Vec::new();
        for body in self.parsed.iter().filter_map(Parsed::body) {
            body.walk(&mut |expression| {
                if let Form::Call(function, arguments) = &expression.form
                    && matches!(&function.form, Form::Name(name) if name == "side")
                    && let [argument] = &arguments[..]
                    && let Form::Text(name) = &argument.form
                {
                    sides.push((name, argument.place));
                }
            });
        }
        let mut seen = HashSet::new();
        sides.retain(|side| seen.insert(side.0));
        sides
    }

    pub(crate) fn resolve(&self, given: Vec<(String, Value)>, has_board: bool) -> Result<Resolved> {
        let (mut names, mut globals): (Vec<_>, Vec<_>) =
            given.into_iter().map(|(name, value)| (name, Global::Given(value))).unzip();
        let board_names = if has_board { &BoardName::ALL[..] } else { &[] };
        let first_own = names.len() + board_names.len();
        let numbered = || (0..).zip(&self.entries);
        let own = || numbered().filter(|entry| matches!(entry.1.role, Role::Variable | Role::Let));

        // A file's own names hide the board's.
        let mut numbers: HashMap<&str, usize> =
            board_names.iter().map(|name| name.0).zip(names.len()..).collect();
        numbers.extend(names.iter().map(String::as_str).zip(0..));
        for (global, (number, entry)) in (first_own..).zip(own()) {
            if numbers
                .insert(&entry.name, global)
                .is_some_and(|hidden| !(names.len()..first_own).contains(&hidden))
            {
                let cause = format!("`{}` is already the name of data, a variable or a `let`", entry.name);
                return Err(Error::new(cause, "rename one of them").at(whole(number, entry)));
            }
        }
        globals.extend(board_names.iter().map(|name| Global::Board(name.1)));

        let mut compiler = Compiler::new(&numbers, has_board);
        let (mut uses, mut needed) = (vec![Vec::new(); first_own], Vec::new());
        let (mut rules, mut goals, mut shown) = (Vec::new(), Vec::new(), None::<Vec<_>>);
        for ((number, entry), parsed) in numbered().zip(&self.parsed) {
            match (entry.role, parsed) {
                (Role::Variable, Parsed::Body(body)) => {
                    globals.push(Global::Variables(compiler.variables(body)?))
                }
                (Role::Let, Parsed::Body(body)) => globals.push(Global::Let(compiler.value(body)?)),
                (_, Parsed::Body(body)) => rules.push(compiler.rule(body)?),
                (_, Parsed::Goal(sense, body)) => goals.push((*sense, compiler.value(body)?.member)),
                (_, Parsed::Show) => {
                    let global = numbers.get(entry.text.as_str()).filter(|&&global| global >= first_own);
                    let unknown = || no_such_family(&entry.text, own().map(|entry| entry.1.name.as_str()));
                    compiler.uses.push((
                        *global.ok_or_else(|| unknown().at(whole(number, entry)))?,
                        whole(number, entry),
                    ));
                    shown.get_or_insert_default().extend(&compiler.uses);
                }
            }
            match entry.role {
                Role::Variable | Role::Let => uses.push(std::mem::take(&mut compiler.uses)),
                _ => needed.extend(compiler.uses.drain(..).map(|used| used.0)),
            }
        }
        let (memo_count, index_count) = (compiler.memo_count, compiler.index_count);
        names.extend(
            board_names.iter().map(|name| name.0.to_owned()).chain(own().map(|entry| entry.1.name.clone())),
        );

        sorted(0..globals.len(), &uses, &names)?;
        let variables = (0..globals.len()).filter(|&global| matches!(globals[global], Global::Variables(_)));
        let order = sorted(variables.chain(needed), &uses, &names)?;
        Ok(Resolved { names, globals, order, uses, rules, goals, shown, memo_count, index_count })
    }
}

fn whole(number: u32, entry: &Entry) -> Place {
    Place { entry: number, start: 0, end: entry.text.len() as u32 }
}

fn no_such_family<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let cure = nearest(name, known).map_or("name an entry of `[variables]` or `[let]`".to_owned(), |near| {
        format!("did you mean `{near}`?")
    });
    Error::new(
        format!("there is no variable or `let` named `{}` to show", crate::words::shortened(name)),
        cure,
    )
}

/// The roots and all that they need, in a topological order. The depth-first search keeps its own stack.
fn sorted(
    roots: impl Iterator<Item = usize>,
    uses: &[Vec<(usize, Place)>],
    names: &[String],
) -> Result<Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        Unseen,
        OnPath,
        Done,
    }
    let (mut marks, mut order) = (vec![Mark::Unseen; uses.len()], Vec::new());
    for root in roots {
        if marks[root] == Mark::Done {
            continue;
        }
        let mut path = vec![(root, uses[root].iter())];
        while let Some((global, rest)) = path.last_mut() {
            marks[*global] = Mark::OnPath;
            match rest.next() {
                Some(&(next, _)) if marks[next] == Mark::Unseen => path.push((next, uses[next].iter())),
                Some(&(next, place)) if marks[next] == Mark::OnPath => {
                    let cycle = path.iter().map(|step| step.0).skip_while(|&global| global != next).take(8);
                    let cycle: Vec<_> =
                        cycle.chain([next]).map(|global| format!("`{}`", names[global])).collect();
                    let cause = format!("the names form a cycle: {}", cycle.join(" needs "));
                    let cure = "define each by others only; for a running total, declare a variable and tie it with a rule";
                    return Err(Error::new(cause, cure).at(place));
                }
                Some(_) => {}
                None => {
                    marks[*global] = Mark::Done;
                    order.push(*global);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}
