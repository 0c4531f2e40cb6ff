//! The MPS format, free or fixed. The two differ only in whether names may hold blanks.

use std::ops::Range;

use base::{Lists, Numbers, memory};
use model::{Domain, Number, Sense, Variable};

use super::draft::{Draft, Limit, number, unsupported};
use super::names::{Index, Names};
use super::tokens::{is_one_of, sense};
use crate::error::{Error, Exit, Result, excerpt, suggestion};
use crate::formats::limits::too_many;
use crate::formats::text::Text;
use crate::program::Program;
use crate::watch::Watch;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Name,
    Sense,
    GoalName,
    Rows,
    Columns,
    Sides,
    Ranges,
    Bounds,
    /// It may stand in a file if it is empty.
    Unsupported(&'static str),
    End,
}

const HEADINGS: &[(&str, Section)] = &[
    ("NAME", Section::Name),
    ("OBJSENSE", Section::Sense),
    ("OBJNAME", Section::GoalName),
    ("ROWS", Section::Rows),
    ("LAZYCONS", Section::Rows),
    ("COLUMNS", Section::Columns),
    ("RHS", Section::Sides),
    ("RANGES", Section::Ranges),
    ("BOUNDS", Section::Bounds),
    ("ENDATA", Section::End),
    ("SOS", Section::Unsupported("special ordered sets (SOS)")),
    ("SETS", Section::Unsupported("special ordered sets (SOS)")),
    ("QUADOBJ", Section::Unsupported("quadratic terms")),
    ("QMATRIX", Section::Unsupported("quadratic terms")),
    ("QSECTION", Section::Unsupported("quadratic terms")),
    ("QCMATRIX", Section::Unsupported("quadratic terms")),
    ("INDICATORS", Section::Unsupported("indicator constraints")),
    ("GENCONS", Section::Unsupported("general constraints")),
];

/// Where the fixed format has its six fields.
const FIXED_FIELDS: [Range<usize>; 6] = [1..3, 4..12, 14..22, 24..36, 39..47, 49..61];

struct RowDraft {
    /// `N`, `L`, `G` or `E`.
    kind: u8,
    side: Option<Limit>,
    range: Option<Number>,
}

#[derive(Clone, Copy, Default)]
struct Stated<'a> {
    lower: bool,
    /// The field that gave the upper bound.
    upper: Option<&'a str>,
}

struct Reader<'a> {
    text: &'a Text,
    draft: Draft,
    sense: Sense,
    /// The name of the goal's row, if the file gives it, and its number.
    goal_name: Option<&'a str>,
    goal: Option<usize>,
    row_names: Index,
    rows: Vec<RowDraft>,
    /// The row, the variable and the decimal places of each coefficient, and its digits.
    entries: Vec<[u32; 3]>,
    units: Numbers,
    is_among_integers: bool,
    stated: Vec<Stated<'a>>,
    /// The name of the one set of sides, ranges or bounds in this section.
    set: Option<&'a str>,
}

pub(super) fn read(text: &Text, watch: &Watch) -> Result<Program> {
    let free = match Reader::new(text).read(false, watch) {
        Err(error) if error.position().is_some() => error,
        outcome => return outcome,
    };
    // Of two faults, the later one shows which format was meant.
    let line = |error: &Error| error.position().map_or(usize::MAX, |position| position.line);
    Reader::new(text).read(true, watch).map_err(|fixed| if line(&fixed) > line(&free) { fixed } else { free })
}

/// The fields of a line in the fixed format that are not blank, unless something stands between them.
fn fixed_fields<'a>(line: &'a str, fields: &mut Vec<&'a str>) -> Option<()> {
    let mut end = 0;
    for place in FIXED_FIELDS {
        let [start, stop] = [place.start, place.end].map(|offset| offset.min(line.len()));
        line.get(end..start).filter(|gap| gap.trim().is_empty())?;
        fields.extend(Some(line.get(start..stop)?.trim()).filter(|field| !field.is_empty()));
        end = stop;
    }
    line[end..].trim().is_empty().then_some(())
}

impl<'a> Reader<'a> {
    fn new(text: &'a Text) -> Self {
        // PuLP states the sense in a comment alone.
        let is_maximized = text.content.starts_with("*SENSE:Max");
        Reader {
            text,
            draft: Draft::default(),
            sense: if is_maximized { Sense::Maximize } else { Sense::Minimize },
            goal_name: None,
            goal: None,
            row_names: Index::default(),
            rows: Vec::new(),
            entries: Vec::new(),
            units: Numbers::default(),
            is_among_integers: false,
            stated: Vec::new(),
            set: None,
        }
    }

    /// Points at a part of the text.
    fn at(&self, part: &str, error: Error) -> Error {
        if error.exit() == Exit::TimeLimit {
            return error;
        }
        let start = part.as_ptr().addr() - self.text.content.as_ptr().addr();
        error.at(&self.text.name, &self.text.content, start..start + part.len())
    }

    fn read(mut self, is_fixed: bool, watch: &Watch) -> Result<Program> {
        let (mut section, mut fields) = (Section::Name, Vec::new());
        for line in self.text.content.split('\n').filter(|line| !line.starts_with('*')) {
            watch.tick(line.len() + 1)?;
            fields.clear();
            fields.extend(line.split_ascii_whitespace().take(8));
            let Some(&first) = fields.first() else { continue };
            let is_indented = line.starts_with([' ', '\t']);
            // The free format lets data start in the first column, and a variable may be called `RHS`.
            let heading = if is_indented || (fields.len() > 2 && section != Section::Name) {
                None
            } else {
                HEADINGS.iter().find(|(name, _)| first.eq_ignore_ascii_case(name))
            };
            if let Some(&(_, next)) = heading {
                (section, self.set) = (next, None);
                if section == Section::End {
                    return self.finish(watch);
                }
                fields.remove(0);
                if fields.is_empty() || !matches!(section, Section::Sense | Section::GoalName) {
                    continue;
                }
            } else if !is_indented
                && fields.len() == 1
                && !matches!(section, Section::Sense | Section::GoalName)
            {
                let error = Error::new(format!("unknown section `{}`", excerpt(first)));
                return Err(
                    self.at(first, error.cure(suggestion(first, HEADINGS.iter().map(|entry| entry.0))))
                );
            } else if is_fixed && !matches!(section, Section::Sense | Section::GoalName) {
                fields.clear();
                fixed_fields(line, &mut fields)
                    .ok_or_else(|| self.at(line, Error::new("the fields are not in their fixed columns")))?;
            }
            self.data(section, &fields).map_err(|error| self.at(line.trim(), error))?;
        }
        let error = self.text.fault_at_end("the file ends where `ENDATA` should be");
        Err(error.cure("if it was not cut short, finish it with a line `ENDATA`"))
    }

    fn data(&mut self, section: Section, fields: &[&'a str]) -> Result<()> {
        let malformed =
            |form: &str| Err(Error::new("this line does not fit its section").cure(format!("write {form}")));
        // A field that starts with `$`, where a row could be named, opens a comment.
        let is_comment = |&position: &usize| {
            fields
                .get(position)
                .is_some_and(|field| field.starts_with('$') && self.row_names.find(field).is_none())
        };
        let comment = [1, 3, 5].into_iter().find(is_comment).filter(|_| section == Section::Columns);
        match (section, &fields[..comment.unwrap_or(fields.len())]) {
            (Section::Sense, &[word]) if let Some(sense) = sense(word) => self.sense = sense,
            (Section::Sense, _) => return malformed("`MAX` or `MIN`"),
            (Section::GoalName, &[name]) => self.goal_name = Some(name),
            (Section::GoalName, _) => return malformed("the name of a row"),
            (Section::Rows, &[kind, name]) if is_one_of(kind, &["N", "L", "G", "E"]) => {
                self.row(kind, name)?
            }
            (Section::Rows, _) => return malformed("`N`, `L`, `G` or `E`, and then the name of a row"),
            (Section::Columns, &[.., "'MARKER'", marker]) => match marker {
                "'INTORG'" | "'INTEND'" => self.is_among_integers = marker == "'INTORG'",
                "'SOSORG'" => return Err(unsupported("special ordered sets (SOS)")),
                _ => return malformed("`'INTORG'` or `'INTEND'` after `'MARKER'`"),
            },
            (Section::Columns, [name, pairs @ ..]) if matches!(pairs.len(), 0 | 2 | 4) => {
                self.column(name, pairs)?
            }
            (Section::Columns, _) => {
                return malformed("a variable, and then one or two pairs of a row and a number");
            }
            (Section::Sides | Section::Ranges, fields) if (2..=5).contains(&fields.len()) => {
                let (set, pairs) = fields.split_at(fields.len() % 2);
                self.only_set(set.first().copied())?;
                for pair in pairs.chunks(2) {
                    self.side(pair[0], pair[1], section == Section::Ranges)?;
                }
            }
            (Section::Sides | Section::Ranges, _) => {
                return malformed("the name of the set, and then one or two pairs of a row and a number");
            }
            (Section::Bounds, [kind, rest @ ..]) if (1..=3).contains(&rest.len()) => {
                self.bound(kind, rest)?
            }
            (Section::Bounds, _) => {
                return malformed("a type such as `UP`, the name of the set, a variable and a number");
            }
            (Section::Unsupported(what), _) => return Err(unsupported(what)),
            (Section::Name | Section::End, _) => return malformed("a line `ROWS` above it"),
        }
        Ok(())
    }

    fn row(&mut self, kind: &str, name: &str) -> Result<()> {
        if self.row_names.find(name).is_some() {
            return Err(Error::new(format!("there are two rows `{}`", excerpt(name))).cure("rename one"));
        }
        let (row, kind) = (self.row_names.add(name)?, kind.as_bytes()[0].to_ascii_uppercase());
        if kind == b'N' && self.goal.is_none() && self.goal_name.is_none_or(|goal| goal == name) {
            self.goal = Some(row);
        }
        Ok(memory::push(&mut self.rows, RowDraft { kind, side: None, range: None })?)
    }

    fn known_row(&mut self, name: &str) -> Result<usize> {
        self.row_names.find(name).ok_or_else(|| {
            self.at(name, Error::new(format!("unknown row `{}`", excerpt(name))).cure("list it under `ROWS`"))
        })
    }

    fn column(&mut self, name: &str, pairs: &[&str]) -> Result<()> {
        let variable = self.draft.variable(name)?;
        if self.is_among_integers {
            self.draft.model.set_domain(variable, Domain::Integer)?;
        }
        for pair in pairs.chunks(2) {
            let row = self.known_row(pair[0])?;
            let coefficient = number(pair[1]).map_err(|error| self.at(pair[1], error))?;
            if self.goal == Some(row) {
                self.draft.objective.add_term(variable, coefficient);
            } else if self.entries.len() == memory::MAX_ITEMS {
                return Err(too_many("coefficients"));
            } else {
                memory::push(
                    &mut self.entries,
                    [row as u32, variable.index() as u32, coefficient.decimals()],
                )?;
                self.units.push(coefficient.units())?;
            }
        }
        Ok(())
    }

    fn only_set(&mut self, name: Option<&'a str>) -> Result<()> {
        match name {
            Some(name) if *self.set.get_or_insert(name) != name => {
                let error = Error::new(format!("this section has a second set, `{}`", excerpt(name)));
                Err(self.at(name, error.cure("keep the one that is meant")))
            }
            _ => Ok(()),
        }
    }

    fn side(&mut self, name: &str, word: &str, is_range: bool) -> Result<()> {
        let row = self.known_row(name)?;
        let was_given = if is_range {
            let range = number(word).map_err(|error| self.at(word, error))?;
            self.rows[row].range.replace(range).is_some()
        } else {
            let side = Limit::parse(word).map_err(|error| self.at(word, error))?;
            self.rows[row].side.replace(side).is_some()
        };
        if was_given {
            let error = Error::new(format!("the row `{}` is in this section twice", excerpt(name)));
            return Err(self.at(name, error.cure("keep one of its numbers")));
        }
        // A fault is found here, where it has a line.
        self.rows[row].limits().map(drop)
    }

    fn bound(&mut self, kind: &'a str, fields: &[&'a str]) -> Result<()> {
        let is = |kinds: &[&str]| is_one_of(kind, kinds);
        if is(&["SC", "SI"]) {
            return Err(unsupported("semi-continuous variables"));
        }
        let needs_number = is(&["UP", "LO", "FX", "UI", "LI"]);
        if !needs_number && !is(&["FR", "MI", "PL", "BV"]) {
            let error = Error::new(format!("unknown type of bound `{}`", excerpt(kind)));
            return Err(self.at(kind, error.cure("use UP, LO, FX, FR, MI, PL, BV, LI or UI")));
        }
        let (set, name, word) = match (fields, needs_number) {
            (&[set, name, word], _) => (Some(set), name, word),
            (&[name, word], true) => (None, name, word),
            (&[set, name], false) => (Some(set), name, kind),
            (&[name], false) => (None, name, kind),
            _ => return Err(Error::new("this bound has no number").cure("add it after the variable")),
        };
        self.only_set(set)?;
        let Some(index) = self.draft.variables.find(name) else {
            let error = Error::new(format!("unknown variable `{}`", excerpt(name)));
            return Err(self.at(name, error.cure("list it under `COLUMNS`")));
        };
        let (lower, upper) = if needs_number {
            let limit = Limit::parse(word).map_err(|error| self.at(word, error))?;
            (is(&["LO", "FX", "LI"]).then_some(limit), is(&["UP", "FX", "UI"]).then_some(limit))
        } else if is(&["BV"]) {
            (Some(Limit::Finite(Number::ZERO)), Some(Limit::Finite(Number::ONE)))
        } else {
            let infinite = |is_negative| Limit::Infinite { is_negative };
            (is(&["FR", "MI"]).then_some(infinite(true)), is(&["FR", "PL"]).then_some(infinite(false)))
        };
        let variable = Variable::from_index(index);
        if is(&["BV", "LI", "UI"]) {
            self.draft.model.set_domain(variable, Domain::Integer)?;
        }
        self.stated.resize(self.draft.model.variable_count(), Stated::default());
        let stated = &mut self.stated[index];
        stated.lower |= lower.is_some();
        stated.upper = upper.map(|_| word).or(stated.upper);
        self.draft.bound(variable, lower, upper)
    }

    fn settle_bounds(&mut self) -> Result<()> {
        for index in 0..self.draft.model.variable_count() {
            let (variable, stated) =
                (Variable::from_index(index), self.stated.get(index).copied().unwrap_or_default());
            let (model, is_negative) = (&self.draft.model, |bound: Number| bound < Number::ZERO);
            match (stated.lower, stated.upper) {
                (false, None) if model.domain(variable) == Domain::Integer => {
                    self.draft.make_binary(variable)?
                }
                (false, Some(word)) if model.bounds(variable).1.is_some_and(is_negative) => {
                    let error = Error::new(
                        "solvers differ on the lower bound of a variable with only a negative upper one",
                    )
                    .cure("add a bound `MI` for none, or a bound `LO`");
                    return Err(self.at(word, error));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn finish(mut self, watch: &Watch) -> Result<Program> {
        if let (Some(name), None) = (self.goal_name, self.goal) {
            let error = Error::new(format!("there is no row `{}` of the type `N`", excerpt(name)));
            return Err(self.at(name, error.cure("list it under `ROWS`, below `OBJNAME`")));
        }
        self.settle_bounds()?;
        let positions = || (0..).zip(&self.entries).map(|(position, entry)| (entry[0] as usize, position));
        let by_row: Lists<u32> = Lists::gather(self.rows.len(), positions).map_err(model::Error::from)?;
        let (mut names, mut terms) = (Names::default(), Vec::new());
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| row.kind != b'N') {
            watch.tick(by_row[index].len() + 1)?;
            terms.clear();
            terms.extend(by_row[index].iter().map(|&position| {
                let [_, variable, decimals] = self.entries[position as usize];
                (
                    Variable::from_index(variable as usize),
                    Number::new(self.units.get(position as usize), decimals),
                )
            }));
            let (lower, upper) = row.limits()?;
            self.draft.model.add_row(&terms, lower, upper)?;
            names.push(self.row_names.names.get(index))?;
        }
        if let Some(Limit::Finite(side)) = self.goal.and_then(|goal| self.rows[goal].side) {
            // The side of the goal is minus its constant, for all but GLPK, whose files say who wrote them.
            let mut comments = self.text.content.lines().take_while(|line| line.starts_with('*'));
            if comments.any(|line| line.starts_with("* Non-zeros:")) {
                self.draft.objective += side;
            } else {
                self.draft.objective -= side;
            }
        }
        self.draft.finish(self.sense, names)
    }
}

impl RowDraft {
    fn limits(&self) -> Result<(Option<Number>, Option<Number>)> {
        let side = self.side.unwrap_or(Limit::Finite(Number::ZERO));
        let (Some(range), Limit::Finite(side)) = (self.range, side) else {
            let lower = if matches!(self.kind, b'G' | b'E') { side.as_lower()? } else { None };
            let upper = if matches!(self.kind, b'L' | b'E') { side.as_upper()? } else { None };
            return Ok((lower, upper));
        };
        let goes_down = self.kind == b'L' || (self.kind == b'E' && range < Number::ZERO);
        let other = if goes_down == (range < Number::ZERO) {
            side.checked_add(range)
        } else {
            side.checked_sub(range)
        };
        let other = other.ok_or(model::Error::Overflow)?;
        Ok((Some(side.min(other)), Some(side.max(other))))
    }
}
