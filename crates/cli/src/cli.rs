//! The command line: arguments, commands, colour, progress and signals, on the library's public interface alone.
//!
//! Another program gets the whole command by including this file with `#[path]`, and calling [`run`].

mod allocator;
mod arguments;
mod batch;
mod describe;
mod export;
mod generate;
mod input;
mod judge;
mod output;
mod progress;
mod reading_flags;
mod solve;
mod verify;

use std::ffi::OsString;

use clap::Parser;
use gridflow::Exit;

use self::arguments::{Arguments, Command};

/// Runs the command, whose own name is the first argument, and returns its exit code.
///
/// It takes the process for its own: it handles Ctrl-C, and exits when memory runs out.
pub(crate) fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments.command,
        Err(usage) => {
            _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let outcome = match command {
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Judge(arguments) => judge::run(&arguments),
        Command::Batch(arguments) => batch::run(arguments),
        Command::Report(arguments) => batch::report(&arguments),
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Variants { name } => describe::variants(name.as_deref()),
        Command::Export(arguments) => export::run(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Schema => describe::schema(),
        Command::Completions { shell } => describe::completions(shell),
    };
    let exit = match outcome {
        Ok(exit) => exit,
        Err(error) if error.is_broken_pipe() => Exit::Success,
        Err(error) => {
            output::to_stderr(&error.render());
            error.exit()
        }
    };
    progress::end_if_interrupted();
    exit as u8
}
