//! The binary's parsers, compiled into a library for the fuzz targets. Any panic is a fault.

#![allow(dead_code, unused_imports, reason = "the binary uses more of these modules")]

#[path = "../../crates/cli/src/failure.rs"]
mod failure;
#[path = "../../crates/cli/src/input/mod.rs"]
mod input;

use clap::ValueEnum;
use input::config::Config;
use input::file::{File, Files};
use input::reading::{Format, Reading};
use input::text::Text;
use input::{Loaded, Subject};

fn shown<T>(outcome: failure::Result<T>) -> Option<T> {
    outcome.inspect_err(|failure| assert!(!failure.render().is_empty())).ok()
}

fn load(format: Option<&str>, bytes: &[u8]) -> Option<Loaded> {
    let format = format.and_then(|name| Format::from_str(name, false).ok());
    let drop_zeros = format == Some(Format::MatrixMarket) && bytes.len().is_multiple_of(2);
    let (file, reading) = (
        File { name: "fuzz".into(), path: None, bytes: bytes.into() },
        Reading { format, drop_zeros, ..Reading::default() },
    );
    shown(input::load(file, None, &reading, &mut Files::default()))?
}

/// Reads the bytes in a format that `--input-format` knows, or in the one that is detected.
pub fn file(format: Option<&str>, bytes: &[u8]) {
    // `size` may rightly ask for 500 million cells, which only slows the search.
    if !bytes.windows(4).any(|word| word == b"size")
        || !bytes.windows(4).any(|run| run.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'_'))
    {
        load(format, bytes);
    }
}

/// Reads the bytes as a judge stream, and as a drawn answer.
pub fn stream(bytes: &[u8]) {
    let Some(text) = shown(Text::decode("fuzz".into(), bytes.into(), None)) else { return };
    let variant = ["rooks", "dominoes", "rectangles"][bytes.len() % 3];
    if let Some(Loaded { subject: Subject::Board(problem), .. }) =
        load(Some("toml"), format!("variant = '{variant}'\nboard = ['..#', '...']").as_bytes())
        && let Some(answer) = shown(input::drawn::read(&text, &problem))
    {
        _ = gridflow_reduce::check_answer(&problem, &answer, None);
    }
    let rooks = Config::of_variant(None, &mut Files::default()).unwrap();
    shown(input::judge::read(&text.into(), bytes.len().is_multiple_of(2), |drawing| {
        rooks.problem(drawing).map(drop)
    }));
}
