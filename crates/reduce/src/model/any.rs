//! What every model can do: solve, list its optima, and export itself.

use super::aim::{Aim, Meaning};
use super::choice::{Choice, Nesting};
use super::labels::Labels;
use super::listing::Optima;
use super::lp_text::{self, Names};
use super::narrowing::no_earlier_optimum;
use super::outcome::{Obstacle, Optimum, Outcome, Proof};
use super::routes::Routes;
use super::run::Run;
use crate::Error;
use base::Watch;

/// One of the three models. Each converts into this with `into`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Model {
    /// Items with amounts, in groups with quotas.
    Choice(Choice),
    /// A yes or no for each item.
    Labels(Labels),
    /// Walks.
    Routes(Routes),
}

impl From<Choice> for Model {
    fn from(choice: Choice) -> Model {
        Model::Choice(choice)
    }
}

impl From<Labels> for Model {
    fn from(labels: Labels) -> Model {
        Model::Labels(labels)
    }
}

impl From<Routes> for Model {
    fn from(routes: Routes) -> Model {
        Model::Routes(routes)
    }
}

/// A model, with the structure that makes it a flow or the obstacle to that.
pub(crate) enum Prepared {
    /// A nesting is spelled out only for groups that were listed.
    Choice(Choice, Result<Option<Nesting>, Obstacle>),
    /// Which items to flip; none if that is plain from the form of the ties.
    Labels(Labels, Result<Option<Vec<bool>>, Obstacle>),
    Routes(Routes),
}

impl Model {
    pub(crate) fn prepare(self, watch: &Watch) -> Result<Prepared, Error> {
        Ok(match self {
            Model::Choice(choice) => {
                let nesting = choice.nest(watch)?;
                Prepared::Choice(choice, nesting)
            }
            Model::Labels(labels) => {
                let flips = labels.flips(watch)?;
                Prepared::Labels(labels, flips)
            }
            Model::Routes(routes) => Prepared::Routes(routes),
        })
    }

    fn aims(&mut self) -> &mut Vec<Aim> {
        match self {
            Model::Choice(choice) => &mut choice.aims,
            Model::Labels(labels) => &mut labels.aims,
            Model::Routes(routes) => &mut routes.aims,
        }
    }

    /// The program of the last aim, with rows that keep it to the optima of those before.
    pub(crate) fn linear_program(mut self, run: &mut Run, names: Names) -> Result<String, Error> {
        let mut earlier = Aim::one_by_one(self.aims());
        self.aims().clone_from(&earlier);
        let last = earlier.pop().unwrap_or(Aim::ANY);
        let mut formulation = match &self {
            Model::Choice(choice) => choice.formulation(true, &run.watch)?,
            Model::Labels(labels) => labels.formulation(&run.watch)?,
            Model::Routes(routes) => routes.formulation(&run.watch)?,
        };
        if !earlier.is_empty() {
            self.aims().clone_from(&earlier);
            let outcome = match self.prepare(&run.watch)? {
                Prepared::Routes(routes) => routes.flows(run)?,
                other => other.solve(run)?,
            };
            match outcome {
                Outcome::Optimal(plan, _) => {
                    for aim in earlier {
                        formulation.require(aim, &plan.amounts)?;
                    }
                }
                Outcome::Impossible(Proof::Ray(_)) | Outcome::Unfinished(..) => {
                    return Err(no_earlier_optimum());
                }
                // The program is infeasible as it stands.
                Outcome::Impossible(_) => {}
            }
        }
        lp_text::write(formulation, last, if last.is_weight() { run.decimals } else { 0 }, names)
    }
}

impl Prepared {
    pub(crate) fn obstacle(&self) -> Option<Obstacle> {
        match self {
            Prepared::Choice(_, nesting) => nesting.as_ref().err().copied(),
            Prepared::Labels(_, flips) => flips.as_ref().err().copied(),
            Prepared::Routes(_) => None,
        }
    }

    pub(crate) fn solve(self, run: &mut Run) -> Result<Outcome, Error> {
        match self {
            Prepared::Choice(choice, Ok(nesting)) => choice.solve_as_flow(nesting, run),
            Prepared::Choice(choice, Err(_)) => choice.solve_otherwise(run),
            Prepared::Labels(labels, Ok(flips)) => labels.solve_as_cut(flips, run),
            Prepared::Labels(labels, Err(_)) => labels.search(run),
            Prepared::Routes(routes) => routes.solve(run),
        }
    }

    /// The model must have an optimum.
    pub(crate) fn optima(self, run: &mut Run) -> Result<Box<dyn Optima>, Error> {
        match self {
            Prepared::Choice(choice, nesting) => choice.optima(nesting.ok(), run),
            Prepared::Labels(labels, flips) => labels.optima(flips.ok(), run),
            // One flow splits into walks in many ways, and may differ from another only by cycles that no walk takes.
            Prepared::Routes(_) => Err(Error::Inapplicable("walks cannot be listed".into())),
        }
    }

    /// The network of the last aim, narrowed to the optima of those before. The model must be a flow.
    pub(crate) fn network(self, run: &mut Run) -> Result<(Optimum, Meaning), Error> {
        match self {
            Prepared::Choice(choice, nesting) => choice.network(nesting.unwrap_or(None), run),
            Prepared::Labels(labels, flips) => labels.network(flips.unwrap_or(None), run),
            Prepared::Routes(routes) => routes.network(run),
        }
    }
}
