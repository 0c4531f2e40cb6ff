//! What the fuzz targets do with their bytes. Any panic is a fault.

use std::collections::HashMap;

use gridflow::{Format, Instance, Opener, Options, Reading, Variant};

fn shown<T>(outcome: gridflow::Result<T>) {
    assert!(outcome.err().is_none_or(|error| !error.render().is_empty()));
}

/// Reads the bytes in a format that `--input-format` knows, or in the one that is detected.
pub fn file(format: Option<&str>, bytes: &[u8]) {
    // `size` may rightly ask for 500 million cells, which only slows the search.
    if bytes.windows(4).any(|word| word == b"size")
        && bytes.windows(4).any(|run| run.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'_'))
    {
        return;
    }
    let mut reading = Reading::default();
    reading.format = format.map(|name| Format::from_name(name).unwrap());
    reading.drop_zeros = reading.format == Some(Format::MatrixMarket) && bytes.len().is_multiple_of(2);
    // With an empty loader, no path in the bytes reaches the disk.
    shown(Opener::new().loader(HashMap::new()).reading(reading).read("fuzz", bytes));
}

/// Reads the bytes as a judge stream, and as an answer.
pub fn stream(bytes: &[u8]) {
    let variant = ["rooks", "dominoes", "rectangles"][bytes.len() % 3];
    let instance = Instance::from_toml(&format!("variant = '{variant}'\nboard = ['..#', '...']")).unwrap();
    shown(instance.verify_stream("fuzz", bytes, &Options::default()));
    shown(Variant::default().on_each("fuzz", bytes, bytes.len().is_multiple_of(2), |_| Ok(())));
}

/// Parses and expands the text as a rule, a `let`, a declaration and a goal of a small model.
pub fn expression(text: &str) {
    if text.contains("'''") {
        return;
    }
    let start = "board = ['..#', '.a~']\ndata.roads = [{ To = 'a', Cost = 2.5 }, { To = 'b', Cost = 4 }]\n\
                 variables.x = 'binary for cell in open'\nvariables.n = 'integer(-3, inf)'\n";
    for entry in ["rules.rule = '''", "show = 'y'\nlet.y = '''", "variables.y = '''", "goal = '''minimize "] {
        // A few digits may rightly ask for millions of steps, which only slows the search.
        let mut options = Options::default();
        options.deadline = Some(std::time::Instant::now() + std::time::Duration::from_millis(20));
        shown(
            Opener::new()
                .loader(HashMap::new())
                .limits(&options)
                .parse(&format!("{start}{entry}{text}\n'''")),
        );
    }
}
