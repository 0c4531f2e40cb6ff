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
use crate::arguments::{Arguments, Command, Source};
use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::formats::file::File;
use crate::load::{self, Loaded, Subject};
use crate::reading_flags::ReadingFlags;
use crate::report::{self, Report};

/// Reads the one problem of a command. From then on, running out of memory ends the program with a message.
fn load(source: &Source, reading: &ReadingFlags, context: &mut Context) -> Result<Loaded> {
    let file = argument(&source.file, context)?;
    allocator::EXIT_ON_FAILURE.store(true, Ordering::Relaxed);
    let name = file.name.clone();
    load::load(file, source.variant.as_deref(), &reading.reading(), context)?.ok_or_else(|| {
        let cure =
            "add `board`, `board-file`, `size` or `weights`; or use the file as a variant, with `--variant`";
        Error::new("this file has no board").in_file(name).cure(cure)
    })
}

/// Solves and checks. Without `in_full`, the result may lack the answer and its proof.
pub(crate) fn solved(loaded: &mut Loaded, options: &Options, in_full: bool) -> Result<Report> {
    match (&mut loaded.subject, options.method) {
        (Subject::Board(problem), _) => {
            let solution = gridflow_reduce::solve(problem, options).map_err(|error| match error {
                gridflow_reduce::Error::Inapplicable(why) => Error::new(why).cure("leave out `--algorithm`"),
                other => other.into(),
            })?;
            Ok(report::board::report(&loaded.name, problem, &solution, in_full))
        }
        (Subject::Graph(graph), Method::Flow(algorithm)) => {
            let chosen = flow::Options::default().algorithm(algorithm);
            graph.solve(&loaded.name, options.deadline.map_or(chosen, |deadline| chosen.deadline(deadline)))
        }
        (Subject::Graph(_), _) => {
            Err(Error::new("`backtrack` does not apply to a graph file").cure("leave out `--algorithm`"))
        }
    }
}

/// Runs the command line.
pub fn run() -> std::process::ExitCode {
    let outcome = match <Arguments as clap::Parser>::parse().command {
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Judge(arguments) => judge::run(&arguments),
        Command::Batch(arguments) => crate::batch::run(&arguments),
        Command::Report(arguments) => crate::batch::merge::run(&arguments),
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Variants { name } => describe::variants(name.as_deref()),
        Command::Export(arguments) => export::run(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Schema => describe::schema(),
        Command::Completions { shell } => describe::completions(shell),
    };
    let exit = outcome.unwrap_or_else(|error| {
        if error.exit() != Exit::Success {
            crate::render::to_stderr(&error.render());
        }
        error.exit()
    });
    std::process::ExitCode::from(exit as u8)
}

/// Reads a file from the command line, where `-` is standard input and a pipe will do.
fn argument(path: &std::path::Path, context: &mut Context) -> Result<File> {
    if path.as_os_str() == "-" {
        return File::read("stdin".as_ref(), std::io::stdin().lock(), 0, context);
    }
    match path
        .metadata()
        .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
        .then(|| std::fs::File::open(path))
    {
        Some(Ok(pipe)) => File::read(path, pipe, 0, context),
        _ => File::open(path, context),
    }
}
