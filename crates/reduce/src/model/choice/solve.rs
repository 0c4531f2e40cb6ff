//! Takes a choice to the engine that fits.

use super::matching;
use super::nesting::Nesting;
use super::stated::{Choice, Members, Quota};
use crate::Error;
use crate::model::aim::{Aim, Meaning};
use crate::model::circulation::Residual;
use crate::model::listing::Optima;
use crate::model::narrowing::{Narrowing, pursue, settle};
use crate::model::outcome::{Optimum, Outcome, Proof};
use crate::model::run::Run;
use base::memory::filled;

impl Choice {
    pub(in crate::model) fn solve_as_flow(
        mut self,
        nesting: Option<Nesting>,
        run: &mut Run,
    ) -> Result<Outcome, Error> {
        let gain = self.aims[0].gain(self.weights.uniform().unwrap_or(0));
        if let Members::Edges(graph) = self.members {
            return matching::of_edges(graph, gain, run);
        }
        if let Members::Table(sizes) = self.members {
            if let Some(outcome) = self.as_assignment(sizes, run)? {
                return Ok(outcome);
            }
            self.quotas = filled(self.group_count(), Quota::ONE)?;
            self.members = Members::Two { ends: self.ends()?.into_owned(), left_count: Some(sizes[0]) };
        }
        if let Some(proof) = self.overfull()? {
            return Ok(Outcome::Impossible(proof));
        }
        if let Some(outcome) = self.as_matching(run)? {
            return Ok(outcome);
        }
        let mut arcs = self.circulation(nesting, &run.watch)?;
        Ok(match pursue(&mut arcs, &self.aims, &self.weights, run)? {
            Outcome::Impossible(Proof::Farkas(prices)) => {
                Outcome::Impossible(Proof::Farkas(self.trimmed(prices)?))
            }
            Outcome::Impossible(Proof::Ray(mut arcs)) => {
                arcs.retain(|&arc| arc < self.len());
                Outcome::Impossible(Proof::Ray(arcs))
            }
            other => other,
        })
    }

    pub(in crate::model) fn solve_otherwise(self, run: &mut Run) -> Result<Outcome, Error> {
        if let Some(proof) = self.overfull()? {
            return Ok(Outcome::Impossible(proof));
        }
        if let Some(outcome) = self.as_general_matching(run)? {
            return Ok(outcome);
        }
        let mut formulation = self.formulation(false, &run.search_watch())?;
        let Some(&ray) = self.rays()?.first() else {
            return pursue(&mut formulation, &Aim::one_by_one(&self.aims), &self.weights, run);
        };
        Ok(match formulation.any_without(&|_| false, run)? {
            Outcome::Optimal(..) => Outcome::Impossible(Proof::Ray(vec![ray])),
            other => other,
        })
    }

    /// `nesting` is `None` if this is no flow.
    pub(in crate::model) fn optima(
        self,
        nesting: Option<Option<Nesting>>,
        run: &mut Run,
    ) -> Result<Box<dyn Optima>, Error> {
        let Some(nesting) = nesting else {
            let mut formulation = self.formulation(false, &run.search_watch())?;
            settle(&mut formulation, &Aim::one_by_one(&self.aims), &self.weights, run)?;
            return Ok(Box::new(formulation));
        };
        let mut arcs = self.circulation(nesting, &run.watch)?;
        settle(&mut arcs, &self.aims, &self.weights, run)?;
        Ok(Box::new(Residual(arcs)))
    }

    pub(in crate::model) fn network(
        self,
        nesting: Option<Nesting>,
        run: &mut Run,
    ) -> Result<(Optimum, Meaning), Error> {
        if self.overfull()?.is_some() {
            return Err(Error::Inapplicable(
                "there is no network, because the fixed cells break the rules".into(),
            ));
        }
        self.circulation(nesting, &run.watch)?.export(&self.aims, &self.weights, run)
    }
}
