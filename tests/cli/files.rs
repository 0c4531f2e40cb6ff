//! Boards in every form that people bring, but for tables.

use crate::sandbox::{FIRE_NET, Sandbox, gzip, solve};

/// The same text as other programs and systems save it.
pub(crate) fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf_16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let plain = [
        text.replace('\n', "\r"),
        text.trim_end().to_owned(),
        format!("\n{}\n", text.replace('\n', "  \n\n  ")),
        marked.clone(),
    ];
    let encoded = [utf_16(&marked, u16::to_le_bytes), utf_16(&marked, u16::to_be_bytes), gzip(text)];
    plain.into_iter().map(String::into_bytes).chain(encoded).collect()
}

#[test]
fn how_a_file_is_saved_changes_nothing() {
    let spaced = FIRE_NET.replace('.', ". ").replace('X', "X\t");
    for board in [FIRE_NET.to_owned(), spaced, format!("4\n{FIRE_NET}0\n"), format!("4 4\n{FIRE_NET}")] {
        for (name, text) in [("a.txt", board.clone()), ("a.toml", format!("board = '''\n{board}'''\n"))] {
            for bytes in savings(&text) {
                solve(name, &bytes, "").gives("5");
                Sandbox::new().feed("solve - --format value", bytes).gives("5");
            }
        }
    }
}

#[test]
fn symbols_may_be_emoji_or_digits() {
    solve("a.toml", "tiles = { '👩‍🌾' = 'wall', '⬜' = 'open' }\nboard = ['⬜👩‍🌾⬜\u{fe0f}']", "").gives("2");
    solve("a.toml", "tiles = { 0 = 'open', 1 = 'wall' }\nboard = ['0', '1', '0']", "").gives("2");
    solve("a.txt", "010\n000\n", "").fails(2, &["name the digits"]);
    solve("a.txt", format!("5\n{FIRE_NET}"), "").fails(2, &["size line disagrees"]);
    solve("a.txt", "1\n.\n1\n.\n", "").fails(2, &["gridflow judge"]);
}

#[test]
fn what_is_not_text_is_refused() {
    solve("a.bz2", b"BZh91AY&SY....", "").fails(2, &["compressed with bzip2"]);
    solve("a.xz", b"\xfd7zXZ\0....", "").fails(2, &["compressed with xz"]);
    solve("a.txt", b"..\n.\0\n..\n", "").fails(2, &["NUL"]);
    solve("a.txt", b"\xc3\xa9.\n\xff.\n", "--encoding utf-8").fails(2, &["not valid UTF-8"]);
    solve("a.txt", "", "").fails(2, &["no rows"]);
    solve("a.txt.gz", &gzip(FIRE_NET)[..20], "").fails(2, &["cut short"]);
    solve("a.txt", FIRE_NET, "--invert").fails(2, &["images only"]);
}

#[test]
fn gzip_may_come_in_members_and_with_padding() {
    let (top, bottom) = FIRE_NET.split_at(10);
    solve("a.gz", [gzip(top), gzip(bottom), vec![0; 512]].concat(), "").gives("5");
    solve("a.gz", [gzip(top), vec![0; 3], gzip(bottom)].concat(), "").gives("5");
    solve("a.gz", [gzip(FIRE_NET), vec![0, 7]].concat(), "").fails(2, &["damaged"]);
}

#[test]
fn maps_have_their_own_symbols() {
    let map = "type octile\nheight 2\nwidth 5\nmap\n.@GTS\nOWOWO\n";
    savings(map).into_iter().for_each(|bytes| solve("a.map", bytes, "").gives("3"));
    solve("a.map", map.replace("height 2", "height 3"), "").fails(2, &["has 2 rows, but its height is 3"]);
    let sandbox = Sandbox::new();
    sandbox
        .write("a.map", map)
        .write("a.toml", "board-file = 'a.map'\ntiles = { T = 'gap' }")
        .run("solve a.toml --format value")
        .gives("2");
}

fn png(colour: png::ColorType, depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn a_dark_pixel_is_a_wall() {
    use png::{BitDepth, ColorType};
    let masks = [
        png(ColorType::Grayscale, BitDepth::Eight, &[128, 127, 255]),
        png(ColorType::Grayscale, BitDepth::One, &[0b1010_0000]),
        png(ColorType::Grayscale, BitDepth::Sixteen, &[255, 255, 0, 255, 200, 0]),
        png(ColorType::Rgba, BitDepth::Eight, &[0, 0, 0, 0, 0, 0, 255, 255, 0, 255, 0, 255]),
        b"P1\n# a mask\n3 1\n010\n".into(),
        b"P4 3 1\n\x40".into(),
        b"P2 3 1 15\n8 7 15\n".into(),
        b"P5 3 1 65535\n\xff\xff\x00\xff\x80\x00".into(),
    ];
    for mask in masks {
        solve("mask", &mask, "").gives("2");
        solve("mask.gz", gzip(&mask), "--invert").gives("1");
        solve("mask", &mask[..mask.len() * 2 / 3], "--input-format image").exits(2);
    }
}

#[test]
fn a_mask_of_labels_needs_a_threshold() {
    use png::{BitDepth, ColorType};
    for mask in [
        png(ColorType::Grayscale, BitDepth::Eight, &[1, 0, 1]),
        png(ColorType::Grayscale, BitDepth::Sixteen, &[0, 1, 0, 0, 0, 2]),
        b"P2 3 1 65535\n1 0 1\n".into(),
    ] {
        solve("mask", &mask, "").fails(2, &["every pixel counts as dark", "--threshold 1"]);
        solve("mask", &mask, "--strict --threshold 1").gives("2");
    }
    let pale = png(ColorType::Grayscale, BitDepth::Eight, &[255, 200, 255]);
    solve("mask", &pale, "").fails(2, &["every pixel counts as light", "--threshold 255"]);
    solve("mask", &pale, "--strict --threshold 201").gives("2");
    solve("mask", &pale, "--strict --threshold 200").gives("1");
    solve("a.txt", FIRE_NET, "--threshold 1").fails(2, &["images only"]);
}
