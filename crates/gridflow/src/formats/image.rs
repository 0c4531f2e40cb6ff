//! Masks: PNG, PBM and PGM. A pixel darker than the threshold, over white, is `#`; any other is `.`.

use std::io::Cursor;

use super::drawing::{Drawing, Meaning};
use super::limits::cell_count;
use super::place::Place;
use super::reading::Reading;
use crate::context::Context;
use crate::cure::Cure;
use crate::error::{Error, Result};
use crate::watch::Watch;

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// The default threshold.
const HALF: u8 = 128;

pub(super) fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(PNG_SIGNATURE) || (bytes.starts_with(b"P") && Netpbm::new(bytes).is_ok())
}

pub(super) fn is_image(bytes: &[u8], extension: &str) -> bool {
    has_signature(bytes)
        || matches!(extension, "png" | "pbm" | "pgm" | "ppm" | "jpg" | "jpeg" | "gif" | "bmp")
}

/// Refuses an image that is too large, from its header alone.
pub(super) fn judge(head: &[u8]) -> Result<()> {
    let (rows, columns) = match head.strip_prefix(PNG_SIGNATURE).and_then(|rest| rest.get(8..16)) {
        Some(size) => {
            let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
            (number(&size[4..]), number(&size[..4]))
        }
        None => Netpbm::new(head).map(|image| (image.rows, image.columns))?,
    };
    cell_count(rows, columns).map(drop)
}

pub(super) fn read(bytes: &[u8], reading: &Reading, context: &Context) -> Result<Drawing> {
    judge(bytes)?;
    // The codes are greys at first, and then 1 for a dark pixel.
    let mut drawing = if bytes.starts_with(PNG_SIGNATURE) {
        png(bytes, &context.watch)?
    } else {
        Netpbm::new(bytes)?.pixels(&context.watch)?
    };
    let threshold = reading.threshold.unwrap_or(HALF);
    let (mut darkest, mut lightest) = (u8::MAX, 0);
    for code in &mut drawing.codes {
        darkest = darkest.min(*code);
        lightest = lightest.max(*code);
        *code = u8::from(*code < threshold);
    }
    if reading.threshold.is_none() && darkest < lightest && (lightest < HALF || darkest >= HALF) {
        // In a mask of labels, 0 is the background.
        let (shade, better) = if lightest < HALF { ("dark", darkest + 1) } else { ("light", lightest) };
        let cause =
            format!("every pixel counts as {shade}, since the greys only run from {darkest} to {lightest}");
        let stating = |label, grey: u8| Cure::read(label, &[("threshold", &grey.to_string())]);
        return Err(Error::new(cause)
            .offer(stating(format!("the greys below {better} are dark, as in a mask of labels"), better))
            .offer(stating(format!("all are {shade}"), HALF)));
    }
    for symbol in if reading.invert { ["#", "."] } else { [".", "#"] } {
        drawing.code_of(symbol, Meaning::Tile, Place::default)?;
    }
    Ok(drawing)
}

fn png(bytes: &[u8], watch: &Watch) -> Result<Drawing> {
    let damaged = |error: png::DecodingError| {
        Error::new(format!("the PNG image is damaged: {error}")).cure("save it again")
    };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: 1 << 28 });
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (columns, rows) = (reader.info().width as usize, reader.info().height as usize);
    let (channels, interlaced) = (reader.output_color_type().0.samples(), reader.info().interlaced);
    let depth = if reader.output_color_type().1 == png::BitDepth::Sixteen { 2 } else { 1 };

    // Rows are kept as they come, so that the header alone allocates nothing.
    let (mut codes, mut passes) = (Vec::new(), Vec::new());
    while let Some(row) = reader.next_interlaced_row().map_err(damaged)? {
        let start = codes.len();
        codes.try_reserve(row.data().len() / (channels * depth))?;
        watch.tick(row.data().len())?;
        codes.extend(row.data().chunks_exact(channels * depth).map(|pixel| grey(pixel, depth)));
        if let png::InterlaceInfo::Adam7(pass) = row.interlace() {
            passes.push((*pass, start..codes.len()));
        }
    }
    if interlaced {
        let scattered = std::mem::take(&mut codes);
        codes.try_reserve_exact(scattered.len())?;
        codes.resize(rows * columns, 0);
        for (pass, row) in passes {
            watch.tick(row.len())?;
            png::expand_interlaced_row(&mut codes, columns, &scattered[row], &pass, 8);
        }
    }
    Ok(Drawing { rows, columns, codes, ..Drawing::default() })
}

/// How light a pixel is over white. `depth` is the number of bytes in each of its channels.
fn grey(pixel: &[u8], depth: usize) -> u8 {
    // Only black is 0, so that a 16-bit mask of small labels keeps its shape.
    let channel = |number: usize| {
        let (high, low) = (pixel[depth * number], pixel[depth * number + depth - 1]);
        u32::from(high.max(low.min(1)))
    };
    let channels = pixel.len() / depth;
    let light =
        if channels < 3 { 1000 * channel(0) } else { 299 * channel(0) + 587 * channel(1) + 114 * channel(2) };
    let alpha = if channels.is_multiple_of(2) { u32::from(pixel[depth * (channels - 1)]) } else { 255 };
    ((255 * 255_000 - (255_000 - light) * alpha + 127_500) / 255_000) as u8
}

/// A PGM value on the scale from 0 to 255, where again only black is 0.
fn scaled(value: u64, white: u64) -> u8 {
    ((510 * value + white) / (2 * white)).clamp(value.min(1), 255) as u8
}

/// A PBM or PGM image, read as far as its pixels.
struct Netpbm<'a> {
    /// The digit after `P`.
    form: u8,
    rows: u64,
    columns: u64,
    white: u64,
    rest: &'a [u8],
}

impl<'a> Netpbm<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self> {
        let unknown = || {
            Error::new("this is no PNG, PBM or PGM image, or its header is damaged").cure("save it as PNG")
        };
        let [b'P', form @ (b'1' | b'2' | b'4' | b'5'), rest @ ..] = bytes else { return Err(unknown()) };
        let mut image = Netpbm { form: *form, rows: 0, columns: 0, white: 1, rest };
        let mut positive = || image.number(usize::MAX).filter(|&number| number > 0).ok_or_else(unknown);
        let header = (positive()?, positive()?, if matches!(form, b'2' | b'5') { positive()? } else { 1 });
        (image.columns, image.rows, image.white) = header;
        if image.white > 65_535 { Err(unknown()) } else { Ok(image) }
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with(b"#") {
            self.rest = self.rest
                [self.rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(self.rest.len())..]
                .trim_ascii_start();
        }
    }

    fn number(&mut self, most_digits: usize) -> Option<u64> {
        self.skip_blanks();
        let (digits, rest) = self
            .rest
            .split_at(self.rest.iter().take(most_digits).take_while(|byte| byte.is_ascii_digit()).count());
        self.rest = rest;
        digits
            .iter()
            .map(|digit| u64::from(digit - b'0'))
            .reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
    }

    fn pixels(mut self, watch: &Watch) -> Result<Drawing> {
        let (rows, columns, white) = (self.rows as usize, self.columns as usize, self.white);
        let mut codes = Vec::new();
        codes.try_reserve_exact((rows * columns).min(8 * self.rest.len()))?;
        let wrong = || {
            Error::new(format!(
                "the pixels do not make the {rows} rows of {columns} that the header declares"
            ))
            .cure("save the image again")
        };
        if let b'1' | b'2' = self.form {
            for _ in 0..rows * columns {
                let value = self
                    .number(if self.form == b'1' { 1 } else { usize::MAX })
                    .filter(|&value| value <= white)
                    .ok_or_else(wrong)?;
                codes.push(scaled(if self.form == b'1' { 1 - value } else { value }, white));
                watch.tick(1)?;
            }
            self.skip_blanks();
        } else {
            let depth = 1 + usize::from(white > 255);
            let stride = if self.form == b'4' { columns.div_ceil(8) } else { columns * depth };
            let data = self.rest.get(1..).filter(|_| self.rest[0].is_ascii_whitespace());
            let (data, rest) =
                data.and_then(|data| data.split_at_checked(rows * stride)).ok_or_else(wrong)?;
            for row in data.chunks(stride) {
                watch.tick(columns)?;
                if self.form == b'4' {
                    codes.extend(
                        (0..columns).map(
                            |column| {
                                if row[column / 8] >> (7 - column % 8) & 1 == 1 { 0 } else { 255 }
                            },
                        ),
                    );
                } else {
                    let values = row
                        .chunks(depth)
                        .map(|bytes| bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte)));
                    codes.extend(values.map(|value| scaled(value, white)));
                }
            }
            self.rest = rest.strip_prefix(b"\n").unwrap_or(rest);
        }
        if self.rest.is_empty() {
            Ok(Drawing { rows, columns, codes, ..Drawing::default() })
        } else {
            Err(wrong())
        }
    }
}
