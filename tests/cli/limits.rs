//! Each limit is refused by name, within 1 GiB of memory.

#![cfg(target_os = "linux")]

use crate::sandbox::{Run, Sandbox, gzip};

fn capped(name: &str, content: impl AsRef<[u8]>) -> Run {
    Sandbox::new()
        .write(name, content)
        .shell(&format!("ulimit -v 1048576; gridflow solve {name} --format value"))
}

#[test]
fn sizes_beyond_the_limit() {
    let mut png = Vec::new();
    drop(png::Encoder::new(&mut png, 30_000, 30_000).write_header());
    let files: [(&str, &[u8]); 8] = [
        ("a.toml", b"size = [30000, 30000]"),
        ("a.toml", b"size = [9223372036854775807, 9223372036854775807]"),
        ("a.png", &png),
        ("a.pbm", b"P4 30000 30000\n"),
        ("a.map", b"type octile\nheight 30000\nwidth 30000\nmap\n"),
        ("a.max", b"p max 500000001 1\n"),
        ("a.min", b"p min 2 500000001\n"),
        ("a.mtx", b"%%MatrixMarket matrix array real general\n30000 30000\n"),
    ];
    files.into_iter().for_each(|(name, content)| capped(name, content).fails(2, &["500 million"]));
    Sandbox::new().feed("judge", "30000\n").fails(2, &["500 million"]);
    Sandbox::new().run("generate --size 30000").fails(2, &["500 million"]);
}

#[test]
fn a_compressed_file_is_judged_before_it_is_unpacked() {
    let mebibyte = |line: &str| gzip(line.repeat((1 << 20) / line.len()));
    capped("a.gz", mebibyte(&(".".repeat(1023) + "\n")).repeat(2000)).fails(2, &["500 million cells"]);
    capped("a.gz", mebibyte("\0").repeat(2000)).fails(2, &["not a text file"]);
    capped("a.gz", [gzip("p max 2 1\n"), mebibyte("c padding\n").repeat(2000)].concat())
        .fails(2, &["the limit for what it declares"]);
}

#[test]
fn a_header_alone_allocates_nothing() {
    capped("a.max", "p max 500000000 1\nn 1 s\nn 500000000 t\na 1 500000000 7\n").gives("7");
    capped("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n500000000 500000000 1\n500000000 9\n")
        .gives("1");
    capped("a.max", "p max 2 500000000\nn 1 s\nn 2 t\n").fails(2, &["0 of the 500000000"]);
    capped("a.pbm", "P4 22000 22000\n").fails(2, &["pixels do not make"]);
}

#[test]
fn too_little_memory_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.toml", "size = [12000, 12000]").write("set/b.toml", "size = [2, 2]");
    sandbox.shell("ulimit -v 524288; gridflow solve set/a.toml").fails(2, &["not enough memory"]);
    let lines =
        sandbox.shell("ulimit -v 524288; gridflow batch set --jobs 1 --format jsonl").exits(2).json_lines();
    assert!(lines[0]["error"].as_str().unwrap().contains("not enough memory") && lines[1]["value"] == 2);
}

#[test]
fn moves_totals_and_depth() {
    let moves = |count| (1..=count).map(|right| format!("[1, {right}]")).collect::<Vec<_>>().join(", ");
    capped("a.toml", format!("size = [1, 2]\nmoves = [{}]", moves(1000))).gives("2");
    capped("a.toml", format!("size = [1, 2]\nmoves = [{}]", moves(1001))).fails(2, &["1000 moves"]);
    capped("a.toml", "weights = [[1e38, 1e38]]").fails(2, &["128 bits"]);
    capped("a.toml", "weights = [[1e20, 1e-20]]").fails(2, &["128 bits"]);
    capped("a.max", "p max 2 2\nn 1 s\nn 2 t\na 1 2 1e38\na 1 2 1e38\n").fails(2, &["128 bits"]);
    capped("a.toml", format!("weights = {}", "[".repeat(100_000))).fails(2, &["not valid TOML"]);

    let sandbox = Sandbox::new();
    (1..=16).for_each(|depth| {
        _ = sandbox.write(&format!("{depth}.toml"), format!("size = [1, 1]\nvariant = '{}.toml'", depth + 1))
    });
    sandbox.write("17.toml", "").run("solve 1.toml --format value").gives("1");
    sandbox.write("0.toml", "size = [1, 1]\nvariant = '1.toml'").run("solve 0.toml").fails(2, &["16 deep"]);
}

#[test]
fn toml_with_too_many_values_is_one_problems_error() {
    let sandbox = Sandbox::new();
    sandbox
        .write("set/a.toml", format!("weights = [[{}]]", "1,".repeat(5_000_000)))
        .write("set/b.toml", "board = '.'");
    let results = sandbox.run("batch set --format jsonl").exits(2).json_lines();
    assert!(results[0]["error"].as_str().unwrap().contains("`weights-file`") && results[1]["value"] == 1);
}
