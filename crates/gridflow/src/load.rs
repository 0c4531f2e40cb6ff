//! A file in any format, as a problem.

use std::path::Path;

use gridflow_reduce::Problem;

use crate::config::{Config, Expect};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::formats::file::File;
use crate::formats::graph::Graph;
use crate::formats::reading::{Format, Reading};
use crate::formats::{Content, read_graph};

/// A problem, whatever file it came from.
pub(crate) struct Loaded {
    pub(crate) name: String,
    pub(crate) expect: Option<Expect>,
    pub(crate) subject: Subject,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each problem")]
pub(crate) enum Subject {
    Board(Problem),
    Graph(Graph),
}

/// Reads a problem in any format. Returns `None` for a TOML file without a board, which is a variant.
pub(crate) fn load(
    file: File,
    variant: Option<&str>,
    reading: &Reading,
    context: &mut Context,
) -> Result<Option<Loaded>> {
    let (name, label) = (file.stem(), file.name.clone());
    let folder = file.path.parent().unwrap_or(Path::new("")).to_owned();
    let loaded = || match Content::new(file, reading)? {
        Content::Text(Format::Toml, text) => {
            Config::read(text, &folder, variant, context)?.load(name, reading, context)
        }
        Content::Text(format @ (Format::Dimacs | Format::MatrixMarket), text) => {
            if variant.is_some() {
                return Err(Error::new("a graph file has no variants").cure("leave out `--variant`"));
            }
            Ok(Some(Loaded {
                name,
                expect: None,
                subject: Subject::Graph(read_graph(format, &text, reading, context)?),
            }))
        }
        content => {
            let config = Config::of_variant(variant, context)?;
            let drawing = content.drawing(config.tiles(), reading, context)?;
            Ok(Some(Loaded { name, expect: None, subject: Subject::Board(config.problem(drawing)?) }))
        }
    };
    loaded().map_err(|error: Error| error.in_file(label))
}
