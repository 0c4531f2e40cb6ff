//! `gridflow solve`.

use std::time::Instant;

use gridflow_reduce::Kind;

use crate::arguments::{Algorithm, Solve, SolveFormat};
use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::formats::doubts::doubts;
use crate::load::Subject;
use crate::render::{self, picture, text};
use crate::report::Status;

pub(crate) fn run(arguments: &Solve) -> Result<Exit> {
    let picture = arguments
        .picture
        .as_deref()
        .map(|path| picture::Format::of(path).map(|format| (path, format)))
        .transpose()?;
    let (started, mut context) = (Instant::now(), Context::default());
    let mut loaded = super::load(&arguments.source, &arguments.reading, &mut context)?;
    let reading = started.elapsed();
    if picture.is_some() && matches!(loaded.subject, Subject::Graph(_)) {
        return Err(Error::new("a graph file has no board to draw")
            .cure("use `gridflow export --format dot` and Graphviz"));
    }

    if let Subject::Board(problem) = &loaded.subject {
        doubts(problem).iter().for_each(|doubt| render::note(doubt));
    }
    for warning in context.warnings.borrow().iter() {
        render::to_stderr(&warning.render());
    }

    let mut options = arguments.solving.options(started);
    options.explain = arguments.explain;
    let in_full = picture.is_some()
        || arguments.format == SolveFormat::Json
        || (arguments.format == SolveFormat::Text && text::shows_answer(&loaded.subject));
    let mut report = super::solved(&mut loaded, &options, in_full || arguments.explain)
        .map_err(|error| error.in_file(arguments.source.file.display()))?;
    report.stats = report.stats.take().filter(|_| arguments.stats);
    report.stats.iter_mut().for_each(|stats| stats.seconds.read = reading.as_secs_f64());

    // A picture that cannot be written must not cost the result, so its error waits.
    let drawn = match (picture, &loaded.subject) {
        (Some((path, format)), Subject::Board(problem)) => render::to_file(path, &context.paths, |out| {
            picture::write(out, format, problem, &report, arguments.proof)
        }),
        _ => Ok(()),
    };
    let printed = render::to_stdout(|out| {
        match arguments.format {
            SolveFormat::Text => text::write(out, &loaded.subject, &report)?,
            SolveFormat::Json => render::json_line(out, &report)?,
            SolveFormat::Value => writeln!(out, "{}", report.outcome())?,
        }
        Ok(())
    });
    if arguments.format == SolveFormat::Value {
        report
            .stats
            .iter()
            .filter_map(|stats| serde_json::to_string(stats).ok())
            .for_each(|stats| render::to_stderr(&stats));
        if report.status != Status::Optimal {
            render::note(&text::conclusion(&report));
        }
    }
    if arguments.explain && report.unique.is_none() {
        let is_flow = report.status == Status::Optimal
            && report.search.is_none()
            && arguments.solving.algorithm != Algorithm::Backtrack
            && matches!(&loaded.subject, Subject::Board(problem) if problem.rules().kind == Kind::Place);
        render::note(if is_flow {
            "`--explain` does not apply: the cells that gain nothing make an odd cycle of moves; give them a weight"
        } else {
            "`--explain` does not apply: it needs an optimum of a `place`, `cut` or `select` problem that was solved as a flow"
        });
    }
    drawn?;
    printed.or_else(|error| if error.exit() == Exit::Success { Ok(()) } else { Err(error) })?;
    match report.verdict(loaded.expect) {
        (exit, Some(complaint)) => {
            Err(Error::new(complaint).with_exit(exit).in_file(arguments.source.file.display()))
        }
        (exit, None) => Ok(exit),
    }
}
