//! `gridflow solve`.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use gridflow::reduce::Kind;
use gridflow::{
    Error, Exit, Instance, PictureFormat, PictureOptions, Report, Result, SheetFormat, SheetOptions, Status,
};

use super::arguments::{Solve, SolveFormat};
use super::{input, output, progress};

/// A picture or a sheet may take this long after the deadline, so that a search that used up its time is still drawn.
const GRACE: Duration = Duration::from_millis(500);

pub(super) fn run(arguments: &Solve) -> Result<Exit> {
    let started = Instant::now();
    let file = input::name(&arguments.source.file);
    let picture = arguments.picture.as_deref().map(PictureFormat::of).transpose()?;
    let sheet = arguments.sheet.as_deref().map(sheet_format).transpose()?;
    let mut options = arguments.solving.options();
    options.explain = arguments.explain;
    options.optima = arguments.solutions.map_or(0, NonZeroUsize::get);
    options.threads = arguments.threads.map_or(0, NonZeroUsize::get);
    options.monitor = Some(&progress::MONITOR);

    let read = || input::open(&arguments.source, &arguments.reading, &options);
    let is_typed = arguments.source.file.as_os_str() == "-" && io::IsTerminal::is_terminal(&io::stdin());
    let instance = match if is_typed { read() } else { progress::showing("reading", started, read) } {
        Err(error) if error.exit() == Exit::TimeLimit => {
            print(
                &Report::unread(&file.file_stem().unwrap_or_default().to_string_lossy()),
                arguments.format,
            )?;
            return Ok(Exit::TimeLimit);
        }
        opened => input::with_warnings(opened?),
    };
    if picture.is_some() && !instance.has_board() {
        let subject = if instance.model().is_some() { "this model" } else { "a graph file" };
        return Err(Error::new(format!("{subject} has no board to draw"))
            .cure("use `gridflow export --format dot` and Graphviz"));
    }
    if sheet.is_some() && instance.problem().is_none() && instance.model().is_none() {
        return Err(Error::new("a graph file has no board for a sheet").cure("use `--format csv`"));
    }
    if arguments.solutions.is_some()
        && instance.model().is_none()
        && !instance.problem().is_some_and(|problem| problem.rules().kind.lists_optima())
    {
        let kinds: Vec<&str> =
            Kind::ALL.iter().filter(|kind| kind.lists_optima()).map(|kind| kind.name()).collect();
        return Err(Error::new("`--solutions` does not apply to this kind of problem")
            .cure(format!("it lists the optima of models, and of `{}`", kinds.join("`, `"))));
    }

    let mut report = progress::solving(started, || instance.solve_with(&options))
        .map_err(|error| error.in_file(file.display()))?;
    if arguments.stats {
        report = report.with_stats();
    }
    // The result comes first, so that no fault of the picture can cost it.
    if arguments.solutions.is_some() && report.status() == Status::Optimal {
        print_optima(&report, arguments.format, options.deadline)?;
    } else {
        print(&report, arguments.format)?;
    }
    if let Some(why) = report.solution().and_then(|solution| solution.why_unexplained.as_ref()) {
        let flag = if arguments.solutions.is_some() { "--solutions" } else { "--explain" };
        output::note(&format!("`{flag}` fell short: {}", why));
    } else if let Some(solution) = report.model_solution() {
        if arguments.explain && solution.fixed.is_none() {
            let is_optimal = report.status() == Status::Optimal;
            output::note(if is_optimal {
                "`--explain` fell short: the optima could not be compared in time"
            } else {
                "`--explain` does not apply: it needs an optimum"
            });
        }
    } else if arguments.explain && report.explanation().is_none() {
        output::note("`--explain` does not apply: it needs an optimum on a board");
    }
    if let Some((path, format)) = arguments.sheet.as_deref().zip(sheet) {
        let mut how = SheetOptions::default();
        how.format = format;
        how.limits.deadline = options.deadline.map(|deadline| deadline.max(Instant::now() + GRACE));
        if report.count().is_some() {
            output::to_file(path, instance.files(), |out| report.write_sheet(&how, out))?;
        } else {
            output::note("there is no answer, so no sheet was written");
        }
    }
    if let Some((path, format)) = arguments.picture.as_deref().zip(picture) {
        let mut how = PictureOptions::default();
        how.format = format;
        how.proof = arguments.proof;
        how.limits.deadline = options.deadline.map(|deadline| deadline.max(Instant::now() + GRACE));
        progress::showing("drawing", started, || draw(&instance, &report, &how, path))?;
    }
    report.exit().map_err(|error| error.in_file(file.display()))
}

/// A name without any extension is more likely that of a sheet to read.
fn sheet_format(path: &Path) -> Result<SheetFormat> {
    SheetFormat::of(path).map_err(|error| match path.extension() {
        None => {
            error.cure("end its name in `.csv` or `.xlsx`; the sheet to read is chosen by `--input-sheet`")
        }
        Some(_) => error,
    })
}

fn print(report: &Report, format: SolveFormat) -> Result<()> {
    let colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let printed = output::to_stdout(|out| {
        Ok(match format {
            SolveFormat::Text => out.write_all(report.text(colour).as_bytes()),
            SolveFormat::Json => output::json_line(out, report),
            SolveFormat::Value => output::value_line(out, report),
            SolveFormat::Csv => return report.write_csv(out),
        }?)
    });
    if matches!(format, SolveFormat::Value | SolveFormat::Csv) {
        if let Some(stats) = report.stats_json() {
            output::to_stderr(&stats);
        }
        if report.status() != Status::Optimal {
            output::note(&report.conclusion());
        }
    }
    // A closed pipe must not hide the exit code.
    printed.or_else(|error| if error.is_broken_pipe() { Ok(()) } else { Err(error) })
}

fn print_optima(report: &Report, format: SolveFormat, deadline: Option<Instant>) -> Result<()> {
    let end = deadline.map(|deadline| deadline.max(Instant::now() + GRACE));
    let (mut count, mut is_whole) = (0, report.lists_all_optima());
    for optimum in report.optima() {
        if count > 0 && end.is_some_and(|end| Instant::now() > end) {
            output::note("`--solutions` fell short: the time ran out while they were printed");
            is_whole = false;
            break;
        }
        if count > 0 && format == SolveFormat::Text {
            print_line("")?;
        }
        print(&optimum, format)?;
        count += 1;
    }
    let summary = match (count, is_whole) {
        (1, true) => "This is the only optimum.".to_owned(),
        (_, true) => format!("These are all {count} optima."),
        (1, false) => "This is 1 optimum, and there may be more.".to_owned(),
        (_, false) => format!("These are {count} optima, and there may be more."),
    };
    if format == SolveFormat::Text {
        return print_line(&format!("\n{summary}"));
    }
    output::note(&summary);
    Ok(())
}

fn print_line(line: &str) -> Result<()> {
    output::to_stdout(|out| Ok(writeln!(out, "{line}")?))
}

fn draw(instance: &Instance, report: &Report, how: &PictureOptions, path: &Path) -> Result<()> {
    output::to_file(path, instance.files(), |out| report.draw(how, out))
}
