//! Expressions as they are written. A chain of operators is one node, so only brackets make the tree deep.

use base::Number;

use crate::error::Place;

#[derive(Debug)]
pub(crate) struct Expression {
    pub(crate) form: Form,
    pub(crate) place: Place,
}

#[derive(Debug)]
pub(crate) enum Form {
    Number(Number),
    Text(String),
    Name(String),
    /// A tuple or a list, which are the same thing.
    List(Vec<Expression>),
    Comprehension(Box<Expression>, Vec<Clause>),
    /// The `:` of `x[p, :]`.
    Any,
    Negative(Box<Expression>),
    Not(Box<Expression>),
    Square(Box<Expression>),
    Arithmetic(Box<Expression>, Vec<(Operator, Expression)>),
    Comparison(Box<Expression>, Vec<(Relation, Expression)>),
    Logic(Connective, Vec<Expression>),
    /// The value if the condition holds, the condition, and the value otherwise.
    Choice(Box<[Expression; 3]>),
    Call(Box<Expression>, Vec<Expression>),
    Field(Box<Expression>, String),
    Index(Box<Expression>, Vec<Expression>),
}

/// `for pattern in source if filter …`
#[derive(Debug)]
pub(crate) struct Clause {
    pub(crate) pattern: Pattern,
    pub(crate) source: Expression,
    pub(crate) filters: Vec<Expression>,
}

#[derive(Debug)]
pub(crate) enum Pattern {
    Name(String, Place),
    Tuple(Vec<Pattern>, Place),
}

/// An entry's text: an expression, and the loops that make a family of it.
#[derive(Debug)]
pub(crate) struct Body {
    pub(crate) expression: Expression,
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Connective {
    And,
    Or,
}

impl Operator {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::FloorDivide => "//",
            Operator::Remainder => "%",
        }
    }
}

impl Relation {
    /// With its two sides swapped. `in` has no such form, and stays.
    pub(crate) fn turned(self) -> Relation {
        match self {
            Relation::Less => Relation::Greater,
            Relation::AtMost => Relation::AtLeast,
            Relation::Greater => Relation::Less,
            Relation::AtLeast => Relation::AtMost,
            other => other,
        }
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Relation::Equal => "==",
            Relation::Unequal => "!=",
            Relation::Less => "<",
            Relation::AtMost => "<=",
            Relation::Greater => ">",
            Relation::AtLeast => ">=",
            Relation::In => "in",
            Relation::NotIn => "not in",
        }
    }
}

impl Body {
    /// Calls `visit` on every expression, each before its parts.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        self.expression.walk(visit);
        self.clauses.iter().for_each(|clause| clause.walk(visit));
    }
}

impl Clause {
    fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        self.source.walk(visit);
        self.filters.iter().for_each(|filter| filter.walk(visit));
    }
}

impl Expression {
    fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        visit(self);
        match &self.form {
            Form::Number(_) | Form::Text(_) | Form::Name(_) | Form::Any => {}
            Form::List(parts) | Form::Logic(_, parts) => parts.iter().for_each(|part| part.walk(visit)),
            Form::Choice(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Form::Negative(part) | Form::Not(part) | Form::Square(part) | Form::Field(part, _) => {
                part.walk(visit)
            }
            Form::Comprehension(item, clauses) => {
                item.walk(visit);
                clauses.iter().for_each(|clause| clause.walk(visit));
            }
            Form::Arithmetic(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|part| part.1.walk(visit));
            }
            Form::Comparison(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|part| part.1.walk(visit));
            }
            Form::Call(first, rest) | Form::Index(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|part| part.walk(visit));
            }
        }
    }
}
