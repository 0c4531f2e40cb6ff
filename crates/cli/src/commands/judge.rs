//! `gridflow judge`.

use std::sync::Arc;
use std::time::Instant;

use crate::arguments::Judge;
use crate::failure::{Exit, Result};
use crate::input::config::Config;
use crate::input::file::Files;
use crate::input::text::Text;
use crate::input::{self, Loaded, Subject};
use crate::output;
use crate::result::Status;

pub(crate) fn run(arguments: &Judge) -> Result<Exit> {
    let mut files = Files::default();
    let config = Config::of_variant(arguments.variant.as_deref(), &mut files)?;
    let file = files.argument(&arguments.file)?;
    let text = Arc::new(Text::decode(file.name, file.bytes, None)?);
    let (mut exit, mut number) = (Exit::Success, 0u64);
    output::to_stdout(|out| {
        input::judge::read(&text, arguments.counted, |drawing| {
            number += 1;
            let mut loaded = Loaded {
                name: String::new(),
                expect: None,
                subject: Subject::Board(config.problem(drawing)?),
            };
            let report = super::solved(&mut loaded, &arguments.solving.options(Instant::now()), false)?;
            if report.status == Status::Limit {
                output::note(&format!("board {number}: {}", output::text::conclusion(&report)));
            }
            exit = exit.and(report.verdict(None).0);
            Ok(writeln!(out, "{}", report.outcome())?)
        })
    })?;
    Ok(exit)
}
