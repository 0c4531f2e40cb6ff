//! The grammar, with Python's precedence. One token decides each choice, so nothing is parsed twice.

use base::Number;
use model::Sense;
use winnow::ascii::{digit1, multispace1, till_line_ending};
use winnow::combinator::{alt, not, opt, preceded, repeat, terminated};
use winnow::error::{ErrMode, ParserError};
use winnow::stream::{LocatingSlice, Location, Stateful};
use winnow::token::{any, none_of, one_of, take_while};
use winnow::{ModalResult, Parser};

use crate::error::{Error, Place, Result};
use crate::limits;
use crate::syntax::{Body, Clause, Connective, Expression, Form, Operator, Pattern, Relation};

const KEYWORDS: [&str; 7] = ["and", "or", "not", "in", "if", "else", "for"];

type Input<'a> = Stateful<LocatingSlice<&'a str>, State>;
type Parsed<T> = ModalResult<T, Failure>;

#[derive(Clone, Copy, Debug)]
struct State {
    entry: u32,
    depth: usize,
    /// Where the last token ended, before the blanks after it.
    token_end: usize,
}

/// An error in the text, or else a token that was merely tried.
#[derive(Debug)]
struct Failure(Option<Error>);

impl<'a> ParserError<Input<'a>> for Failure {
    type Inner = Self;

    fn from_input(_: &Input<'a>) -> Self {
        Failure(None)
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

/// Parses a variable, a `let` or a rule.
pub(crate) fn entry(entry: u32, text: &str) -> Result<Body> {
    whole(entry, text, body)
}

/// Parses `maximize …` or `minimize …`.
pub(crate) fn goal(entry: u32, text: &str) -> Result<(Sense, Body)> {
    whole(entry, text, |input| {
        let start = input.current_token_start();
        let sense = match opt(token(word)).parse_next(input)?.map(str::to_lowercase).as_deref() {
            Some("maximize" | "maximise") => Sense::Maximize,
            Some("minimize" | "minimise") => Sense::Minimize,
            _ => {
                let cause = "a goal starts with `maximize` or `minimize`";
                return refuse(since(input, start), cause, "write it as in `\"maximize sum(x)\"`");
            }
        };
        let body = body(input)?;
        if !body.clauses.is_empty() {
            let cure = "put `sum(…)` around the expression and its loops";
            return refuse(since(input, start), "a goal is one number, but `for` makes a family", cure);
        }
        Ok((sense, body))
    })
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(continues_word) && !KEYWORDS.contains(&text)
}

fn whole<T>(entry: u32, text: &str, mut parser: impl FnMut(&mut Input) -> Parsed<T>) -> Result<T> {
    if text.len() > limits::ITEMS {
        return Err(Error::past_limit("this has", limits::ITEMS, "characters").at(Place {
            entry,
            start: 0,
            end: 0,
        }));
    }
    let state = State { entry, depth: 0, token_end: 0 };
    let input = &mut Input { input: LocatingSlice::new(text), state };
    let parsed = preceded(blanks, &mut parser).parse_next(input);
    match parsed.and_then(|parsed| if input.is_empty() { Ok(parsed) } else { unexpected(input, "the end") }) {
        Ok(parsed) => Ok(parsed),
        Err(ErrMode::Cut(Failure(Some(error)))) => Err(error),
        Err(_) => Err(Error::new("this cannot be read", "").at(since(input, 0))),
    }
}

fn starts_word(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_'
}

fn continues_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn blanks(input: &mut Input) -> Parsed<()> {
    repeat(0.., alt((multispace1, "\u{a0}", preceded('#', till_line_ending)))).parse_next(input)
}

fn word<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    (one_of(starts_word), take_while(0..200, continues_word)).take().parse_next(input)
}

fn token<'a, T>(
    mut parser: impl Parser<Input<'a>, T, ErrMode<Failure>>,
) -> impl Parser<Input<'a>, T, ErrMode<Failure>> {
    move |input: &mut Input<'a>| {
        let parsed = parser.parse_next(input)?;
        input.state.token_end = input.current_token_start();
        blanks(input)?;
        Ok(parsed)
    }
}

/// Takes a symbol or a keyword if it comes next.
fn takes(input: &mut Input, text: &'static str) -> Parsed<bool> {
    let is_word = text.starts_with(starts_word);
    let whole_token = terminated(text, not(one_of(move |next| is_word && continues_word(next))));
    Ok(opt(token(whole_token)).parse_next(input)?.is_some())
}

fn takes_one<T: Copy>(input: &mut Input, choices: &[T], text: fn(T) -> &'static str) -> Parsed<Option<T>> {
    for &choice in choices {
        if takes(input, text(choice))? {
            return Ok(Some(choice));
        }
    }
    Ok(None)
}

fn since(input: &Input, start: usize) -> Place {
    Place { entry: input.state.entry, start: start as u32, end: input.state.token_end.max(start) as u32 }
}

fn node(input: &Input, start: usize, form: Form) -> Expression {
    Expression { form, place: since(input, start) }
}

fn refuse<T>(place: Place, cause: impl Into<String>, cure: impl Into<String>) -> Parsed<T> {
    Err(ErrMode::Cut(Failure(Some(Error::new(cause, cure).at(place)))))
}

fn unexpected<T>(input: &mut Input, expected: &str) -> Parsed<T> {
    let start = input.current_token_start();
    let next = alt((take_while(1..30, continues_word), any.take()));
    let Some(found) = opt(token(next)).parse_next(input)? else {
        return refuse(
            since(input, start),
            format!("the text ends where {expected} should come"),
            "complete it",
        );
    };
    let cure = match found {
        "=" => "compare with `==`, `<=` or `>=`",
        "/" => "numbers are exact: multiply by a decimal such as `0.5`, or divide whole numbers with `//`",
        "^" => "write a square as `x ** 2`",
        "&" => "write `and`",
        "|" => "write `or`",
        "!" | "~" => "write `not`",
        "≤" | "≥" | "≠" => "write `<=`, `>=` or `!=`",
        "{" => "write a list in `[…]`, and put a table in `[data]`",
        "“" | "”" | "‘" | "’" => "use straight quotes",
        ":" => "`:` stands alone for a part of a key, as in `x[p, :]`; for a stretch, loop over a `range`",
        "," => "put brackets around a tuple, and give each rule an entry of its own",
        ")" | "]" => "check that the brackets pair up, and that nothing is missing before this one",
        "for" => "a loop follows one expression, as in `sum(x[i] for i in items)`",
        "is" => "compare with `==`",
        _ if found.starts_with(continues_word) => "put an operator such as `*`, `and` or a comma before it",
        _ => "see the reference of models for what an expression may hold",
    };
    refuse(since(input, start), format!("expected {expected}, but found `{}`", found.escape_debug()), cure)
}

fn expect(input: &mut Input, text: &'static str) -> Parsed<()> {
    if takes(input, text)? { Ok(()) } else { unexpected(input, &format!("`{text}`")) }
}

fn descend(input: &mut Input) -> Parsed<()> {
    input.state.depth += 1;
    if input.state.depth <= limits::DEPTH {
        return Ok(());
    }
    Err(ErrMode::Cut(Failure(Some(Error::too_deep().at(since(input, input.current_token_start()))))))
}

fn nested<T>(input: &mut Input, parser: impl FnOnce(&mut Input) -> Parsed<T>) -> Parsed<T> {
    let depth = input.state.depth;
    descend(input)?;
    let parsed = parser(input)?;
    input.state.depth = depth;
    Ok(parsed)
}

fn body(input: &mut Input) -> Parsed<Body> {
    Ok(Body { expression: expression(input)?, clauses: clauses(input)? })
}

fn clauses(input: &mut Input) -> Parsed<Vec<Clause>> {
    let mut clauses = Vec::new();
    while takes(input, "for")? {
        let pattern = patterns(input)?;
        expect(input, "in")?;
        let (source, mut filters) = (nested(input, disjunction)?, Vec::new());
        while takes(input, "if")? {
            filters.push(nested(input, disjunction)?);
        }
        clauses.push(Clause { pattern, source, filters });
    }
    Ok(clauses)
}

fn patterns(input: &mut Input) -> Parsed<Pattern> {
    let start = input.current_token_start();
    let mut parts = vec![pattern(input)?];
    while takes(input, ",")? {
        parts.push(pattern(input)?);
    }
    Ok(if parts.len() == 1 { parts.remove(0) } else { Pattern::Tuple(parts, since(input, start)) })
}

fn pattern(input: &mut Input) -> Parsed<Pattern> {
    let start = input.current_token_start();
    if let Some(close) = opt(token(alt(('('.value(")"), '['.value("]"))))).parse_next(input)? {
        let inner = nested(input, patterns)?;
        return expect(input, close).map(|()| inner);
    }
    match opt(token(word.verify(|word: &str| is_name(word)))).parse_next(input)? {
        Some(name) => Ok(Pattern::Name(name.to_owned(), since(input, start))),
        None => unexpected(input, "a name for the loop"),
    }
}

fn expression(input: &mut Input) -> Parsed<Expression> {
    let start = input.current_token_start();
    let value = disjunction(input)?;
    if !takes(input, "if")? {
        return Ok(value);
    }
    let condition = disjunction(input)?;
    if !takes(input, "else")? {
        let cure = "add `else …`; or, to leave members out, put the `if` after the `for`";
        return refuse(since(input, start), "this `if` has no `else`", cure);
    }
    let otherwise = nested(input, expression)?;
    Ok(node(input, start, Form::Choice(Box::new([value, condition, otherwise]))))
}

fn disjunction(input: &mut Input) -> Parsed<Expression> {
    logic(input, "or", Connective::Or, |input| logic(input, "and", Connective::And, negation))
}

fn logic(
    input: &mut Input,
    keyword: &'static str,
    connective: Connective,
    operand: fn(&mut Input) -> Parsed<Expression>,
) -> Parsed<Expression> {
    let start = input.current_token_start();
    let mut parts = vec![operand(input)?];
    while takes(input, keyword)? {
        parts.push(operand(input)?);
    }
    Ok(if parts.len() == 1 { parts.remove(0) } else { node(input, start, Form::Logic(connective, parts)) })
}

fn negation(input: &mut Input) -> Parsed<Expression> {
    let start = input.current_token_start();
    if !takes(input, "not")? {
        return comparison(input);
    }
    let operand = nested(input, negation)?;
    Ok(node(input, start, Form::Not(Box::new(operand))))
}

fn comparison(input: &mut Input) -> Parsed<Expression> {
    use Relation::{AtLeast, AtMost, Equal, Greater, In, Less, Unequal};
    let start = input.current_token_start();
    let (first, mut rest) = (sum(input)?, Vec::new());
    loop {
        let relation = match takes_one(
            input,
            &[Equal, Unequal, AtMost, AtLeast, Less, Greater, In],
            Relation::symbol,
        )? {
            Some(relation) => relation,
            None if takes(input, "not")? => expect(input, "in").map(|()| Relation::NotIn)?,
            None if rest.is_empty() => return Ok(first),
            None => return Ok(node(input, start, Form::Comparison(Box::new(first), rest))),
        };
        rest.push((relation, sum(input)?));
    }
}

fn sum(input: &mut Input) -> Parsed<Expression> {
    use Operator::{Add, FloorDivide, Multiply, Remainder, Subtract};
    arithmetic(input, &[Add, Subtract], |input| {
        arithmetic(input, &[Multiply, FloorDivide, Remainder], signed)
    })
}

fn arithmetic(
    input: &mut Input,
    operators: &[Operator],
    operand: fn(&mut Input) -> Parsed<Expression>,
) -> Parsed<Expression> {
    let start = input.current_token_start();
    let (first, mut rest) = (operand(input)?, Vec::new());
    while let Some(operator) = takes_one(input, operators, Operator::symbol)? {
        rest.push((operator, operand(input)?));
    }
    Ok(if rest.is_empty() { first } else { node(input, start, Form::Arithmetic(Box::new(first), rest)) })
}

fn signed(input: &mut Input) -> Parsed<Expression> {
    let start = input.current_token_start();
    if takes(input, "+")? {
        return nested(input, signed);
    }
    if takes(input, "-")? {
        let operand = nested(input, signed)?;
        return Ok(node(input, start, Form::Negative(Box::new(operand))));
    }
    let base = nested(input, postfix)?;
    if !takes(input, "**")? {
        return Ok(base);
    }
    match nested(input, signed)? {
        Expression { form: Form::Number(power), .. } if power == 2.into() => {
            Ok(node(input, start, Form::Square(Box::new(base))))
        }
        power => {
            refuse(power.place, "the only power is `** 2`", "write the number out, as in `1000000` or `1e6`")
        }
    }
}

fn postfix(input: &mut Input) -> Parsed<Expression> {
    let start = input.current_token_start();
    let mut value = atom(input)?;
    loop {
        let form = if takes(input, "(")? {
            let arguments = match bracketed(input, ")")? {
                Bracketed::Items { items, .. } => items,
                Bracketed::Comprehension(comprehension) => vec![comprehension],
            };
            Form::Call(Box::new(value), arguments)
        } else if takes(input, "[")? {
            Form::Index(Box::new(value), key_parts(input)?)
        } else if takes(input, ".")? {
            match opt(token(word)).parse_next(input)? {
                Some(field) => Form::Field(Box::new(value), field.to_owned()),
                None => return unexpected(input, "the name of a column"),
            }
        } else {
            return Ok(value);
        };
        value = node(input, start, form);
        descend(input)?;
    }
}

fn key_parts(input: &mut Input) -> Parsed<Vec<Expression>> {
    let mut parts = Vec::new();
    loop {
        let start = input.current_token_start();
        let is_any =
            opt(token(terminated(':', not((blanks, none_of([',', ']'])))))).parse_next(input)?.is_some();
        parts.push(if is_any { node(input, start, Form::Any) } else { expression(input)? });
        if !takes(input, ",")? {
            return expect(input, "]").map(|()| parts);
        }
    }
}

enum Bracketed {
    Items { items: Vec<Expression>, has_comma: bool },
    Comprehension(Expression),
}

/// What follows an opening bracket, up to and with the closing one.
fn bracketed(input: &mut Input, close: &'static str) -> Parsed<Bracketed> {
    let start = input.current_token_start();
    let (mut items, mut has_comma) = (Vec::new(), false);
    while !takes(input, close)? {
        let item = expression(input)?;
        if items.is_empty()
            && let clauses = clauses(input)?
            && !clauses.is_empty()
        {
            let comprehension = node(input, start, Form::Comprehension(Box::new(item), clauses));
            return expect(input, close).map(|()| Bracketed::Comprehension(comprehension));
        }
        items.push(item);
        if !takes(input, ",")? {
            expect(input, close)?;
            break;
        }
        has_comma = true;
    }
    Ok(Bracketed::Items { items, has_comma })
}

fn atom(input: &mut Input) -> Parsed<Expression> {
    let start = input.current_token_start();
    let form = if let Some(close) = opt(token(alt(('('.value(")"), '['.value("]"))))).parse_next(input)? {
        match bracketed(input, close)? {
            Bracketed::Items { mut items, has_comma: false } if close == ")" && items.len() == 1 => {
                items.remove(0).form
            }
            Bracketed::Items { items, .. } => Form::List(items),
            Bracketed::Comprehension(comprehension) => comprehension.form,
        }
    } else if let Some(digits) = opt(token(numeral)).parse_next(input)? {
        match digits.replace('_', "").parse::<Number>() {
            Ok(number) => Form::Number(number),
            Err(why) => {
                return refuse(since(input, start), why.to_string(), "use a smaller number, or `inf`");
            }
        }
    } else if let Some(text) = opt(token(quoted)).parse_next(input)? {
        Form::Text(text)
    } else if let Some(name) = opt(token(word.verify(|word: &str| is_name(word)))).parse_next(input)? {
        Form::Name(name.to_owned())
    } else {
        return unexpected(input, "a number, a name or a bracket");
    };
    Ok(node(input, start, form))
}

fn numeral<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    let digits = || (digit1, repeat::<_, _, (), _, _>(0.., ('_', digit1)));
    let mantissa = alt(((digits(), opt(('.', opt(digits())))).void(), ('.', digits()).void()));
    (mantissa, opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1))).take().parse_next(input)
}

fn quoted(input: &mut Input) -> Parsed<String> {
    let start = input.current_token_start();
    let quote = one_of(['\'', '"']).parse_next(input)?;
    let letter = alt((preceded('\\', one_of(['\\', '\'', '"'])), none_of([quote, '\n'])));
    let text = repeat(0.., letter).parse_next(input)?;
    if opt(quote).parse_next(input)?.is_none() {
        input.state.token_end = input.current_token_start();
        return refuse(
            since(input, start),
            "this text has no closing quote",
            format!("end it with `{quote}`"),
        );
    }
    Ok(text)
}
