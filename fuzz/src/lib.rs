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
