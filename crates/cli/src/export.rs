//! `gridflow export`.

use gridflow::{Exit, ExportFormat, Options, Result};

use super::arguments::{self, Export};
use super::{input, output};

pub(super) fn run(arguments: &Export) -> Result<Exit> {
    let instance =
        input::with_warnings(input::open(&arguments.source, &arguments.reading, &Options::default())?);
    let extension = arguments.out.as_deref().and_then(|path| path.extension()).unwrap_or_default();
    let format = match (arguments.format, extension.to_ascii_lowercase().to_str()) {
        (Some(arguments::ExportFormat::Lp), _) | (None, Some("lp")) => ExportFormat::Lp,
        (Some(arguments::ExportFormat::Dot), _) | (None, Some("dot" | "gv")) => ExportFormat::Dot,
        (None, _) if instance.model().is_some() => ExportFormat::Lp,
        (Some(arguments::ExportFormat::Dimacs) | None, _) => ExportFormat::Dimacs,
    };
    output::to_file_or_stdout(arguments.out.as_deref(), instance.files(), |out| {
        instance.export(format, out)
    })?;
    Ok(Exit::Success)
}
