//! The commands, but for those of batches, and the steps that they share.

pub(crate) mod describe;
pub(crate) mod export;
pub(crate) mod generate;
pub(crate) mod judge;
pub(crate) mod solve;
pub(crate) mod verify;

use std::sync::atomic::Ordering;

use gridflow_reduce::{Method, Options, flow};

use crate::allocator;
use crate::arguments::Source;
use crate::failure::{Failure, Result};
use crate::input::file::Files;
use crate::input::reading::Reading;
use crate::input::{self, Loaded, Subject};
use crate::result::{self, Report};

/// Reads the one problem of a command. From then on, running out of memory ends the program with a message.
fn load(source: &Source, reading: &Reading, files: &mut Files) -> Result<Loaded> {
    let file = files.argument(&source.file)?;
    allocator::EXIT_ON_FAILURE.store(true, Ordering::Relaxed);
    let name = file.name.clone();
    input::load(file, source.variant.as_deref(), reading, files)?.ok_or_else(|| {
        let cure =
            "add `board`, `board-file`, `size` or `weights`; or use the file as a variant, with `--variant`";
        Failure::new("this file has no board").in_file(name).cure(cure)
    })
}

/// Solves and checks. Without `in_full`, the result may lack the answer and its proof.
pub(crate) fn solved(loaded: &mut Loaded, options: &Options, in_full: bool) -> Result<Report> {
    match (&mut loaded.subject, options.method) {
        (Subject::Board(problem), _) => {
            let solution = gridflow_reduce::solve(problem, options).map_err(|error| match error {
                gridflow_reduce::Error::Inapplicable(why) => {
                    Failure::new(why).cure("leave out `--algorithm`")
                }
                other => other.into(),
            })?;
            Ok(result::board::report(&loaded.name, problem, &solution, in_full))
        }
        (Subject::Graph(graph), Method::Flow(algorithm)) => {
            let chosen = flow::Options::default().algorithm(algorithm);
            graph.solve(&loaded.name, options.deadline.map_or(chosen, |deadline| chosen.deadline(deadline)))
        }
        (Subject::Graph(_), _) => {
            Err(Failure::new("`backtrack` does not apply to a graph file").cure("leave out `--algorithm`"))
        }
    }
}
