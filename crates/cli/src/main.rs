//! The `gridflow` command: arguments, file formats, batches, text and pictures. It knows no algorithm.

mod allocator;
mod arguments;
mod batch;
mod commands;
mod failure;
mod input;
mod output;
mod result;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::failure::Exit;

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Solve(arguments) => commands::solve::run(&arguments),
        Command::Judge(arguments) => commands::judge::run(&arguments),
        Command::Batch(arguments) => batch::run(&arguments),
        Command::Report(arguments) => batch::merge::run(&arguments),
        Command::Verify(arguments) => commands::verify::run(&arguments),
        Command::Variants { name } => commands::describe::variants(name.as_deref()),
        Command::Export(arguments) => commands::export::run(&arguments),
        Command::Generate(arguments) => commands::generate::run(&arguments),
        Command::Schema => commands::describe::schema(),
        Command::Completions { shell } => commands::describe::completions(shell),
    };
    let exit = outcome.unwrap_or_else(|failure| {
        if failure.exit() != Exit::Success {
            output::to_stderr(&failure.render());
        }
        failure.exit()
    });
    ExitCode::from(exit as u8)
}
