//! `gridflow verify`.

use gridflow::{Error, Exit, Result};

use super::arguments::Verify;
use super::{input, output};

pub(super) fn run(arguments: &Verify) -> Result<Exit> {
    if arguments.source.file.as_os_str() == "-" && arguments.answer.as_os_str() == "-" {
        return Err(Error::new("only one of the problem and the answer can be standard input")
            .cure("save the other to a file"));
    }
    let options = arguments.solving.options();
    let instance = input::with_warnings(input::open(&arguments.source, &arguments.reading, &options)?);
    let verdict = instance.verify_stream(
        input::name(&arguments.answer),
        input::stream(&arguments.answer)?,
        &options,
    )?;
    output::to_stdout(|out| Ok(writeln!(out, "verified: {verdict}")?))?;
    if !verdict.unchecked().is_empty() {
        output::note(&format!("not checked: `{}`", verdict.unchecked().join("`, `")));
    }
    Ok(Exit::Success)
}
