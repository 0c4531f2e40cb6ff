//! `gridflow judge`.

use gridflow::{Exit, Result, Status, Variant};

use super::arguments::Judge;
use super::{input, output};

pub(super) fn run(arguments: &Judge) -> Result<Exit> {
    let variant = arguments.variant.as_deref().map(Variant::named).transpose()?.unwrap_or_default();
    let stream = input::stream(&arguments.file)?;
    let mut exit = Exit::Success;
    let mut number = 0u64;
    output::to_stdout(|out| {
        variant.on_each(input::name(&arguments.file), stream, arguments.counted, |instance| {
            number += 1;
            let report = instance.solve_with(&arguments.solving.options())?;
            exit = exit.and(match report.status() {
                Status::Optimal => Exit::Success,
                Status::Limit => {
                    output::note(&format!("board {number}: {}", report.conclusion()));
                    Exit::TimeLimit
                }
                _ => Exit::NoOptimum,
            });
            Ok(output::value_line(out, &report)?)
        })
    })?;
    Ok(exit)
}
