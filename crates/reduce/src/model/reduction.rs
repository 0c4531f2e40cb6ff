//! Reductions from outside this crate.

use super::any::Model;
use super::outcome::{Outcome, Plan, Proof};
use super::run::Run;
use crate::{Error, Method, Options, Refusal, Status};

/// A problem of your own, stated as a model.
///
/// ```
/// use gridflow_reduce::model::{self, Labels, Model, Plan, Reduction, Tie};
/// use gridflow_reduce::{Error, Options, Refusal};
///
/// /// The richest houses of a street, of which no two are neighbours.
/// struct Street(Vec<i128>);
///
/// impl Reduction for Street {
///     type Answer = Vec<usize>;
///
///     fn model(&self) -> Result<Model, Error> {
///         let mut labels = Labels::new();
///         for &worth in &self.0 {
///             let house = labels.add_item(worth)?;
///             if house > 0 {
///                 labels.forbid(Tie::Both, house - 1, house)?;
///             }
///         }
///         Ok(labels.into())
///     }
///
///     fn decode(&self, plan: &Plan) -> Vec<usize> {
///         plan.chosen().map(|(house, _)| house).collect()
///     }
///
///     fn check(&self, houses: &Vec<usize>) -> Result<i128, Refusal> {
///         if houses.windows(2).any(|pair| pair[1] <= pair[0] + 1) {
///             return Err(Refusal::Illegal("two houses are neighbours".into()));
///         }
///         Ok(houses.iter().map(|&house| self.0[house]).sum())
///     }
/// }
///
/// let best = model::solve(&Street(vec![2, 7, 9, 3, 1]), &Options::default())?;
/// assert_eq!((best.answer, best.value), (Some(vec![0, 2, 4]), Some(12)));
/// # Ok::<(), Error>(())
/// ```
pub trait Reduction {
    /// An answer in the problem's own terms.
    type Answer;

    /// States the problem.
    ///
    /// # Errors
    ///
    /// Those of building the model.
    fn model(&self) -> Result<Model, Error>;

    /// Turns what the model decided into an answer.
    fn decode(&self, plan: &Plan) -> Self::Answer;

    /// Returns the value of a legal answer. It should read the problem itself, and never the model.
    ///
    /// # Errors
    ///
    /// The first rule that the answer breaks.
    fn check(&self, answer: &Self::Answer) -> Result<i128, Refusal>;
}

/// The result of a [`Reduction`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked<Answer> {
    /// How the solve ended.
    pub status: Status,
    /// The best answer that was found. It has passed [`Reduction::check`].
    pub answer: Option<Answer>,
    /// The value that the check gave.
    pub value: Option<i128>,
}

/// Solves a reduction's model, decodes the answer and checks it. Each flow on the way is also held to its dual.
///
/// # Errors
///
/// [`Error::CheckFailed`] if the check refuses the answer, [`Error::Inapplicable`] if the method does not suit the
/// model, or one of the limits.
pub fn solve<R: Reduction>(reduction: &R, options: &Options) -> Result<Checked<R::Answer>, Error> {
    if options.method == Method::Backtrack {
        return Err(Error::Inapplicable("`backtrack` needs a board".into()));
    }
    let mut run = Run::new(options, 0);
    run.audits = true;
    let model = reduction.model()?;
    let outcome = model.prepare(&run.watch).and_then(|prepared| {
        if prepared.obstacle().is_some() {
            run.allow_no_flow("the model's rules cross")?;
        }
        prepared.solve(&mut run)
    });
    let (status, plan) = match outcome {
        Ok(Outcome::Optimal(plan, _)) => (Status::Optimal, Some(plan)),
        Ok(Outcome::Impossible(Proof::Ray(_))) => (Status::Unbounded, None),
        Ok(Outcome::Impossible(_)) => (Status::Infeasible, None),
        Ok(Outcome::Unfinished(plan, _)) => (Status::Limit, plan),
        Err(Error::TimedOut) => (Status::Limit, None),
        Err(error) => return Err(error),
    };
    let answer = plan.map(|plan| reduction.decode(&plan));
    let value =
        answer.as_ref().map(|answer| reduction.check(answer)).transpose().map_err(Refusal::into_error)?;
    Ok(Checked { status, answer, value })
}
