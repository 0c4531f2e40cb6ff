//! The CPLEX LP format: a goal, rows, bounds, and lists of integer variables.

use model::{Domain, Number, Sense, Variable};

use super::draft::{Draft, Limit, number, unsupported};
use super::names::Names;
use super::tokens::{Kind, Section, Token, heading, is_one_of, sense, token_from};
use crate::error::{Error, Result, excerpt};
use crate::formats::text::Text;
use crate::program::Program;
use crate::watch::Watch;

struct Reader<'a> {
    text: &'a Text,
    watch: &'a Watch,
    /// The next one to read.
    token: Token,
    draft: Draft,
    rows: Names,
    /// Those of the sum that was read last.
    terms: Vec<(Variable, Number)>,
    /// They become binary at the end, so that the order of the sections does not matter.
    binaries: Vec<Variable>,
}

pub(super) fn read(text: &Text, watch: &Watch) -> Result<Program> {
    let mut reader = Reader {
        text,
        watch,
        token: token_from(text.content.as_bytes(), 0),
        draft: Draft::default(),
        rows: Names::default(),
        terms: Vec::new(),
        binaries: Vec::new(),
    };
    let sense = reader.goal()?;
    reader.sections()?;
    for variable in reader.binaries {
        reader.draft.make_binary(variable)?;
    }
    reader.draft.finish(sense, reader.rows)
}

/// The lower and the upper limit that `comparison` and `limit` set on what stands to their left.
fn limits(comparison: Kind, limit: Limit) -> (Option<Limit>, Option<Limit>) {
    ((comparison != Kind::AtMost).then_some(limit), (comparison != Kind::AtLeast).then_some(limit))
}

impl<'a> Reader<'a> {
    #[inline(never)]
    fn after(&self, token: Token) -> Token {
        token_from(self.text.content.as_bytes(), token.end)
    }

    /// One copy of the tokenizer, which writes the token in place.
    #[inline(never)]
    fn advance(&mut self) {
        self.token = token_from(self.text.content.as_bytes(), self.token.end);
    }

    #[inline]
    fn word(&self) -> &'a str {
        &self.text.content[self.token.span()]
    }

    fn located(&self, token: Token, error: Error) -> Error {
        if error.exit() == crate::Exit::TimeLimit {
            return error;
        }
        error.at(&self.text.name, &self.text.content, token.span())
    }

    #[cold]
    fn unexpected(&self, wanted: &str, cure: &str) -> Error {
        let error = match self.token.kind {
            Kind::Quadratic | Kind::Times => unsupported("quadratic terms"),
            Kind::Arrow => unsupported("indicator constraints"),
            Kind::End => Error::new(format!("the file ends where {wanted} should be"))
                .cure("if it was not cut short, finish it with a line `End`"),
            _ => Error::new(format!("expected {wanted}, but found `{}`", excerpt(self.word()))).cure(cure),
        };
        self.located(self.token, error)
    }

    /// The heading that starts here, and where it ends. A word such as `bin` may also name a row or a variable.
    #[inline]
    fn heading(&mut self) -> Option<(Section, usize)> {
        if !self.token.starts_line || self.token.kind != Kind::Name {
            return None;
        }
        let (bytes, start) = (self.text.content.as_bytes(), self.token.start);
        let (section, length) = heading(&bytes[start..])?;
        let next = token_from(bytes, start + length);
        if next.kind == Kind::End {
            return Some((section, start + length));
        }
        let is_indented = bytes[..start].last().is_some_and(|&byte| byte != b'\n');
        let is_variable = (is_indented || !next.starts_line)
            && start + length == self.token.end
            && self.draft.variables.find(self.word()).is_some();
        let opens_statement = next.kind == Kind::Colon
            || next.kind.is_comparison()
            || (next.kind.is_sign() && !matches!(section, Section::Rows | Section::Bounds));
        (!is_variable && (next.starts_line || !opens_statement)).then_some((section, start + length))
    }

    fn goal(&mut self) -> Result<Sense> {
        let cure = "begin with a line `Minimize` or `Maximize`, as the CPLEX LP format does";
        let sense = sense(self.word()).ok_or_else(|| self.unexpected("`Minimize` or `Maximize`", cure))?;
        self.advance();
        if self.token.kind == Kind::Colon {
            let error = Error::new("this is the format of lp_solve, and not the CPLEX LP format");
            return Err(self.located(self.token, error.cure("save the model as MPS")));
        }
        if self.text.content[self.token.start..].starts_with("multi-objectives") {
            return Err(self.located(self.token, unsupported("several objectives in an LP file")));
        }
        self.label();
        let constant = self.sum()?;
        self.draft.objective = self.terms.iter().copied().collect();
        self.draft.objective += constant;
        Ok(sense)
    }

    fn sections(&mut self) -> Result<()> {
        let mut section = None;
        loop {
            self.watch.tick(16)?;
            if let Some((next, end)) = self.heading() {
                let title = self.token;
                self.token = token_from(self.text.content.as_bytes(), end);
                if next == Section::End && self.token.kind == Kind::End {
                    return Ok(());
                }
                let is_in_list = matches!(section, Some((Section::Generals | Section::Binaries, _)));
                let word = &self.text.content[title.start..end];
                if is_in_list && self.draft.variables.find(word).is_some() {
                    let error = Error::new(format!(
                        "`{word}` is both a variable and the heading of a section"
                    ))
                    .cure("put a blank before it if it is the variable, or write the heading in capitals");
                    return Err(self.located(title, error));
                }
                section = Some((next, title));
                continue;
            }
            if self.token.kind == Kind::End {
                return Err(self.unexpected("`End`", ""));
            }
            let first = self.token;
            let statement = match section {
                Some((Section::Rows, _)) => self.row(),
                Some((Section::Bounds, _)) => self.bound(),
                Some((Section::Generals, _)) => self
                    .variable()
                    .and_then(|variable| Ok(self.draft.model.set_domain(variable, Domain::Integer)?)),
                Some((Section::Binaries, _)) => self.variable().map(|variable| self.binaries.push(variable)),
                Some((Section::Unsupported(what), title)) => Err(self.located(title, unsupported(what))),
                Some((Section::End, _)) => {
                    Err(self.unexpected("nothing after `End`", "remove it, or move `End`"))
                }
                None => {
                    Err(self.unexpected("`+`, `-` or `Subject To`", "put a line `Subject To` above the rows"))
                }
            };
            statement.map_err(|error| self.located(first, error))?;
        }
    }

    /// Reads `name:`, if that comes next. Some programs number their rows.
    fn label(&mut self) -> &'a str {
        if !matches!(self.token.kind, Kind::Name | Kind::Number) {
            return "";
        }
        let (start, mut last) = (self.token.start, self.token);
        let mut next = self.after(last);
        if last.kind == Kind::Number && next.kind == Kind::Name && next.start == last.end {
            (last, next) = (next, self.after(next));
        }
        if next.kind != Kind::Colon {
            return "";
        }
        self.token = self.after(next);
        &self.text.content[start..last.end]
    }

    /// Reads any signs, and says whether they make a minus.
    #[inline]
    fn signs(&mut self) -> bool {
        let mut is_negative = false;
        while self.token.kind.is_sign() {
            is_negative ^= self.token.kind == Kind::Minus;
            self.advance();
        }
        is_negative
    }

    #[inline]
    fn variable(&mut self) -> Result<Variable> {
        if self.token.kind != Kind::Name {
            return Err(self.unexpected("a variable", "start a name with a letter, and put a blank after it"));
        }
        let variable = self.draft.variable(self.word())?;
        self.advance();
        Ok(variable)
    }

    /// Reads a sum, which may be empty, into `terms`. Returns its constant.
    fn sum(&mut self) -> Result<Number> {
        self.terms.clear();
        let mut constant = Number::ZERO;
        if self.token.kind.is_comparison() || self.token.kind == Kind::End || self.heading().is_some() {
            return Ok(constant);
        }
        loop {
            self.watch.tick(8)?;
            let is_negative = self.signs();
            let (mut factor, mut is_constant) = (Number::ONE, false);
            if self.token.kind == Kind::Number {
                factor = number(self.word()).map_err(|error| self.located(self.token, error))?;
                self.advance();
                if self.token.kind == Kind::Times {
                    self.advance();
                } else {
                    is_constant = self.token.kind != Kind::Name || self.heading().is_some();
                }
            }
            if is_negative {
                factor = factor.checked_neg().ok_or(model::Error::Overflow)?;
            }
            if is_constant {
                constant = constant.checked_add(factor).ok_or(model::Error::Overflow)?;
            } else {
                let variable = self.variable()?;
                base::memory::push(&mut self.terms, (variable, factor))?;
            }
            if !self.token.kind.is_sign() {
                return Ok(constant);
            }
        }
    }

    fn is_infinity(&self, token: Token) -> bool {
        token.kind == Kind::Name && is_one_of(&self.text.content[token.span()], &["inf", "infinity"])
    }

    #[inline]
    fn limit(&mut self) -> Result<Limit> {
        let is_negative = self.signs();
        if self.token.kind != Kind::Number && !self.is_infinity(self.token) {
            return Err(
                self.unexpected("a number", "put all variables on the left, and one number on the right")
            );
        }
        let limit = Limit::parse(self.word()).map_err(|error| self.located(self.token, error))?;
        self.advance();
        Ok(match limit {
            Limit::Finite(number) if is_negative => {
                Limit::Finite(number.checked_neg().ok_or(model::Error::Overflow)?)
            }
            Limit::Finite(_) => limit,
            Limit::Infinite { .. } => Limit::Infinite { is_negative },
        })
    }

    /// Reads `5 <=` or the like, if that comes next. Returns the lower and the upper limit that it sets.
    #[inline]
    fn left_limits(&mut self) -> Result<(Option<Limit>, Option<Limit>)> {
        let number = if self.token.kind.is_sign() { self.after(self.token) } else { self.token };
        if number.kind != Kind::Number && !self.is_infinity(number) {
            return Ok((None, None));
        }
        let comparison = self.after(number);
        if !comparison.kind.is_comparison() {
            return Ok((None, None));
        }
        let (upper, lower) = limits(comparison.kind, self.limit()?);
        self.advance();
        Ok((lower, upper))
    }

    /// Reads `<= 5` or the like, which may be left out if there are limits already, and adds it to them.
    #[inline]
    fn right_limits(
        &mut self,
        left: (Option<Limit>, Option<Limit>),
    ) -> Result<(Option<Limit>, Option<Limit>)> {
        let comparison = self.token;
        if !comparison.kind.is_comparison() {
            if left == (None, None) {
                return Err(self.unexpected("`+`, `-` or a comparison", "write a row as `2 x + y <= 5`"));
            }
            return Ok(left);
        }
        self.advance();
        let right = limits(comparison.kind, self.limit()?);
        if left.0.and(right.0).or(left.1.and(right.1)).is_some() {
            let error = Error::new("the two comparisons do not make a range").cure("write `1 <= x <= 5`");
            return Err(self.located(comparison, error));
        }
        Ok((left.0.or(right.0), left.1.or(right.1)))
    }

    fn row(&mut self) -> Result<()> {
        let name = self.label();
        let left = self.left_limits()?;
        let constant = self.sum()?;
        let (lower, upper) = self.right_limits(left)?;
        // Otherwise the rest of `x <= 5 + y` would pass for the start of another row.
        if !self.token.starts_line && self.after(self.token).kind != Kind::Colon {
            let cure = "put all variables on the left, and one number on the right";
            return Err(self.unexpected("the end of the row", cure));
        }
        let moved = |limit: Option<Number>| {
            limit.map(|limit| limit.checked_sub(constant).ok_or(model::Error::Overflow)).transpose()
        };
        let lower = moved(lower.map_or(Ok(None), Limit::as_lower)?)?;
        let upper = moved(upper.map_or(Ok(None), Limit::as_upper)?)?;
        self.draft.model.add_row(&self.terms, lower, upper)?;
        self.rows.push(name)
    }

    fn bound(&mut self) -> Result<()> {
        let left = self.left_limits()?;
        let variable = self.variable()?;
        if left == (None, None) && self.word().eq_ignore_ascii_case("free") {
            self.advance();
            return Ok(self.draft.model.set_bounds(variable, None, None)?);
        }
        if left == (None, None) && !self.token.kind.is_comparison() {
            return Err(
                self.unexpected("a comparison or `free`", "write a bound as `0 <= x <= 5` or `x free`")
            );
        }
        let (lower, upper) = self.right_limits(left)?;
        self.draft.bound(variable, lower, upper)
    }
}
