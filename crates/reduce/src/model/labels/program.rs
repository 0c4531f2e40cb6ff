//! Labels as an integer program.

use super::stated::{Labels, State};
use crate::Error;
use crate::model::formulation::{Formulation, Term};
use base::Watch;
use base::memory::{NONE, filled, push};

impl Labels {
    /// A variable for each node, and one for each tie that has a cost.
    pub(in crate::model) fn formulation(&self, watch: &Watch) -> Result<Formulation, Error> {
        let mut formulation = Formulation::default();
        formulation.observed = self.len();
        formulation.offset = self.offset;
        for node in 0..self.node_count() {
            let state = self.state(node as u32);
            let term = match node < self.len() {
                true => Term { count: 1, weight: self.weights.get(node), ..Term::default() },
                false => Term::default(),
            };
            let may_be_yes = matches!(state, State::Free | State::Yes);
            formulation.add_variable((state == State::Yes).into(), may_be_yes.into(), term)?;
            watch.tick(node)?;
        }
        let mut numbers = filled(if self.plans_ties { self.node_count() } else { 0 }, None)?;
        for (step, pair) in self.pairs().enumerate() {
            watch.tick(step)?;
            let payment = match pair.cost {
                Some(0) if !self.plans_ties => continue,
                Some(cost) => {
                    Some(formulation.add_variable(0, 1, Term { penalty: cost.abs(), ..Term::default() })?)
                }
                None => None,
            };
            if self.plans_ties && payment.is_some() {
                push(&mut numbers, Some(pair.number))?;
            }
            formulation.offset += pair.reward();
            // The first literal less the second, where a negated one is 1 less its node, is at most the payment.
            for way in if pair.is_two_way() { &[1, -1][..] } else { &[1] } {
                let mut terms: Vec<_> = payment.map(|variable| (variable, -1)).into_iter().collect();
                let mut constant = 0;
                for ((node, is_negated), sign) in
                    pair.nodes.into_iter().zip(pair.negations()).zip([*way, -way])
                {
                    constant += if is_negated { sign } else { 0 };
                    if node != NONE {
                        terms.push((node as usize, if is_negated { -sign } else { sign }));
                    }
                }
                formulation.program.add_row(terms, None, Some(-constant))?;
            }
        }
        for clause in &self.clauses {
            formulation.program.add_row(clause.iter().map(|&item| (item as usize, 1)), Some(1), None)?;
        }
        formulation.numbers = self.plans_ties.then_some(numbers);
        Ok(formulation)
    }
}
