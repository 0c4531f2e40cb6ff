//! All the optima of a model.

use grid_model::Numbers;

use super::run::Run;
use crate::Error;

/// One optimum, and for each variable whether another optimum differs there.
pub(crate) struct Agreement {
    pub(crate) best: Numbers,
    pub(crate) varies: Vec<bool>,
}

pub(crate) type Visit<'a> = &'a mut dyn FnMut(&Numbers) -> Result<bool, Error>;

/// Both methods give [`Error::TimedOut`] if the time runs out.
pub(crate) trait Optima {
    fn agreement(&self, run: &Run) -> Result<Agreement, Error>;

    /// Visits each optimum until `visit` returns false. Returns whether those were all.
    fn list(&self, run: &Run, visit: Visit) -> Result<bool, Error>;
}

/// Keeps a variable at least, or at most, at a number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Restriction {
    pub(super) variable: usize,
    pub(super) is_floor: bool,
    pub(super) number: i128,
}

/// The optima of a flow. One leads to the next through the residual graph, with no new solve.
pub(super) trait Face {
    /// An optimum, which may hold more numbers than are observed.
    fn best(&self) -> &Numbers;

    /// The number of variables that tell optima apart.
    fn observed(&self) -> usize;

    fn varies(&self) -> Result<Vec<bool>, Error>;

    /// Another optimum within the restrictions, and a variable in which it differs from `known`.
    fn other(&self, known: &Numbers, within: &[Restriction]) -> Result<Option<(usize, Numbers)>, Error>;
}

impl<F: Face> Optima for F {
    fn agreement(&self, _: &Run) -> Result<Agreement, Error> {
        let best = Numbers::try_from_iter(self.best().iter().take(self.observed()))?;
        Ok(Agreement { best, varies: self.varies()? })
    }

    /// Binary partition: two optima differ in a variable, which splits the rest between them. So each optimum
    /// takes two searches of the residual graph.
    fn list(&self, run: &Run, visit: Visit) -> Result<bool, Error> {
        let mut show =
            |optimum: &Numbers| visit(&Numbers::try_from_iter(optimum.iter().take(self.observed()))?);
        if !show(self.best())? {
            return Ok(false);
        }
        let mut parts = vec![(self.best().clone(), Vec::new())];
        while let Some((known, within)) = parts.pop() {
            if run.watch.expired() {
                return Err(Error::TimedOut);
            }
            let Some((variable, other)) = self.other(&known, &within)? else { continue };
            if !show(&other)? {
                return Ok(false);
            }
            let number = known.get(variable);
            let rises = other.get(variable) > number;
            let own = Restriction { variable, is_floor: !rises, number };
            let beyond = Restriction {
                variable,
                is_floor: rises,
                number: if rises { number + 1 } else { number - 1 },
            };
            parts.push((other, [&within[..], &[beyond]].concat()));
            parts.push((known, [&within[..], &[own]].concat()));
        }
        Ok(true)
    }
}
