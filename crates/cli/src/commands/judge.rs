//! `gridflow judge`.

use std::sync::Arc;
use std::time::Instant;

use crate::arguments::Judge;
use crate::config::Config;
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::formats;
use crate::formats::text::Text;
use crate::load::{Loaded, Subject};
use crate::render;
use crate::report::Status;

pub(crate) fn run(arguments: &Judge) -> Result<Exit> {
    let mut context = Context::default();
    let config = Config::of_variant(arguments.variant.as_deref(), &mut context)?;
    let file = super::argument(&arguments.file, &mut context)?;
    let text = Arc::new(Text::decode(file.name, file.bytes, None)?);
    let (mut exit, mut number) = (Exit::Success, 0u64);
    render::to_stdout(|out| {
        formats::judge::read(&text, arguments.counted, |drawing| {
            number += 1;
            let mut loaded = Loaded {
                name: String::new(),
                expect: None,
                subject: Subject::Board(config.problem(drawing)?),
            };
            let report = super::solved(&mut loaded, &arguments.solving.options(Instant::now()), false)?;
            if report.status == Status::Limit {
                render::note(&format!("board {number}: {}", render::text::conclusion(&report)));
            }
            exit = exit.and(report.verdict(None).0);
            Ok(writeln!(out, "{}", report.outcome())?)
        })
    })?;
    Ok(exit)
}
