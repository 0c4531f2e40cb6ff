//! Turns expressions with variables into rows, so that a flow stays one.
//!
//! An expression becomes a [`Linear`] sum of atoms. An atom that is not a variable costs nothing until a row or a goal
//! uses it. It is then replaced from one side only: by something that is never less, where more is worse, or never
//! more, where less is worse. The true value is always within reach, so no optimum changes, and the side that is
//! left out is the one that would spoil the flow.

mod functions;
mod goal;
mod helpers;
mod linear;
mod rows;

use base::Number;
use model::{Domain, Model, Variable};
use rustc_hash::FxHashMap;

pub(crate) use self::linear::Linear;
use self::linear::{Atom, common_step, plus, times};
use crate::budget::Budget;
use crate::error::{Error, Place, Result};
use crate::limits;

/// The least and the greatest value. `None` is infinity.
type Span = (Option<Number>, Option<Number>);

const TRUTH: Span = (Some(Number::ZERO), Some(Number::ONE));

pub(crate) struct Lowering<'a> {
    pub(crate) model: &'a mut Model,
    budget: &'a Budget,
    /// The expression that is being worked on.
    pub(crate) place: Place,
    /// Whether each variable is a whole number from 0 to 1.
    binaries: Vec<bool>,
    products: Vec<Product>,
    product_numbers: FxHashMap<[u32; 2], u32>,
    nodes: Vec<Node>,
    /// The terms that the nodes hold, with something for each node.
    node_terms: usize,
    /// For each row of the model, whether it is a rule's own comparison.
    pub(crate) own_rows: Vec<bool>,
    /// The rules so far that are false whatever the variables are.
    pub(crate) refutations: usize,
    /// Whether a row has more than two terms, and so is no implication.
    has_wide_rows: bool,
    row: Vec<(Variable, Number)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    /// Never less than the atom.
    Over,
    /// Never more.
    Under,
}

struct Product {
    factors: [u32; 2],
    /// The variable that stands for it on each side, once there is one.
    helpers: [Option<u32>; 2],
}

struct Node {
    form: std::rc::Rc<Form>,
    span: Span,
    /// Its values are whole multiples of this. `None` if it depends on a real variable.
    step: Option<Number>,
    depth: usize,
    place: Place,
    /// What stands for it on each side, in variables alone.
    stand_ins: [Option<Box<Linear>>; 2],
    has_been_spread: bool,
}

enum Form {
    /// The greatest of two or more. At most one is a constant, and it comes first.
    Max(Vec<Linear>),
    /// Whether a sum is at least 0. The sum's values are whole multiples of the step.
    AtLeastZero(Linear, Number),
    Square(Linear),
}

impl<'a> Lowering<'a> {
    pub(crate) fn new(model: &'a mut Model, budget: &'a Budget) -> Lowering<'a> {
        let variables = (0..model.variable_count()).map(Variable::from_index);
        let binaries =
            variables.map(|variable| is_binary(model.domain(variable), model.bounds(variable))).collect();
        let has_wide_rows =
            (0..model.row_count()).any(|row| model.terms(model::Row::from_index(row)).len() > 2);
        Lowering {
            own_rows: vec![false; model.row_count()],
            model,
            budget,
            place: Place::default(),
            binaries,
            products: Vec::new(),
            product_numbers: FxHashMap::default(),
            nodes: Vec::new(),
            node_terms: 0,
            refutations: 0,
            has_wide_rows,
            row: Vec::new(),
        }
    }

    pub(crate) fn variable(&mut self, domain: Domain, span: Span) -> Result<u32> {
        if self.binaries.len() >= limits::ITEMS {
            return Err(Error::past_limit("the model has", limits::ITEMS, "variables"));
        }
        let variable = self.model.add_variable(domain, span.0, span.1)?;
        self.binaries.push(is_binary(domain, span));
        Ok(variable.index() as u32)
    }

    pub(crate) fn binary(&mut self) -> Result<u32> {
        self.variable(Domain::Integer, TRUTH)
    }

    fn node(&mut self, form: Form, span: Span, step: Option<Number>) -> Result<Linear> {
        let operands = match &form {
            Form::Max(parts) => &parts[..],
            Form::AtLeastZero(sum, _) | Form::Square(sum) => std::slice::from_ref(sum),
        };
        let terms = operands.iter().flat_map(|operand| &operand.terms);
        let depths =
            terms.map(|term| if let Atom::Node(node) = term.atom() { self.nodes[node].depth } else { 0 });
        let depth = 1 + depths.max().unwrap_or(0);
        // One bracket of the text can make several nodes, as `==` does.
        if depth > 3 * limits::DEPTH {
            return Err(Error::too_deep());
        }
        self.node_terms += 20 + operands.iter().map(|operand| 10 + 2 * operand.terms.len()).sum::<usize>();
        if self.node_terms > limits::TERMS {
            return Err(Error::past_limit("the model has", limits::TERMS, "terms"));
        }
        let (place, stand_ins) = (self.place, [None, None]);
        self.nodes.push(Node {
            form: form.into(),
            span,
            step,
            depth,
            place,
            stand_ins,
            has_been_spread: false,
        });
        Ok(Linear::of(Atom::Node(self.nodes.len() - 1)))
    }

    fn atom_span(&self, atom: Atom) -> Span {
        match atom {
            Atom::Variable(variable) => self.model.bounds(Variable::from_index(variable as usize)),
            Atom::Product(_) => TRUTH,
            Atom::Node(node) => self.nodes[node].span,
        }
    }

    fn span(&self, linear: &Linear) -> Result<Span> {
        if linear.is_truth && !linear.terms.is_empty() {
            return Ok(TRUTH);
        }
        let (mut low, mut high) = (Some(linear.constant), Some(linear.constant));
        for term in &linear.terms {
            let (least, most) = self.atom_span(term.atom());
            let (least, most) = if term.is_positive() { (least, most) } else { (most, least) };
            let add = |total: Option<Number>, end: Option<Number>| {
                total.zip(end).map(|(total, end)| plus(total, times(term.coefficient(), end)?)).transpose()
            };
            (low, high) = (add(low, least)?, add(high, most)?);
        }
        Ok((low, high))
    }

    /// What the values of a sum's terms are whole multiples of. `None` if a real variable is in it.
    fn step(&self, linear: &Linear) -> Result<Option<Number>> {
        let mut step = Number::ZERO;
        for term in &linear.terms {
            let own = match term.atom() {
                Atom::Variable(variable)
                    if self.model.domain(Variable::from_index(variable as usize)) == Domain::Real =>
                {
                    None
                }
                Atom::Variable(_) | Atom::Product(_) => Some(Number::ONE),
                Atom::Node(node) => self.nodes[node].step,
            };
            let Some(own) = own else { return Ok(None) };
            step = common_step(step, times(own, term.coefficient())?)?;
        }
        Ok(Some(step))
    }

    /// What the values of a whole sum, with its constant, are multiples of.
    fn value_step(&self, linear: &Linear) -> Result<Option<Number>> {
        self.step(linear)?.map(|step| common_step(step, linear.constant)).transpose()
    }

    fn is_binary(&self, atom: Atom) -> bool {
        matches!(atom, Atom::Variable(variable) if self.binaries[variable as usize])
    }

    /// Whether it is always 0 or 1.
    pub(crate) fn is_truth(&self, linear: &Linear) -> Result<bool> {
        if let Some(Atom::Variable(variable)) = linear.lone_atom() {
            return Ok(self.binaries[variable as usize]);
        }
        Ok(linear.is_truth || is_within_truth(self.span(linear)?) && is_whole(self.value_step(linear)?))
    }
}

fn is_whole(step: Option<Number>) -> bool {
    step.is_some_and(|step| step.decimals() == 0)
}

fn is_within_truth((low, high): Span) -> bool {
    low.is_some_and(|low| low >= Number::ZERO) && high.is_some_and(|high| high <= Number::ONE)
}

fn is_binary(domain: Domain, span: Span) -> bool {
    domain == Domain::Integer && (span == TRUTH || is_within_truth(span))
}
