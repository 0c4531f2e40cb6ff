//! Numbers as spreadsheets write them: either decimal mark, and thousands in groups.

use std::borrow::Cow;

use gridflow_reduce::{Number, NumberError};

/// A whole number of one to eight digits, without a loop. They are the last `length` of these eight bytes.
#[inline]
pub(super) fn eight_digits(bytes: [u8; 8], length: usize) -> Option<i32> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    if !(1..=8).contains(&length) {
        return None;
    }
    let digits =
        (u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'))) & (u64::MAX << (64 - 8 * length));
    if (digits | digits.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80) != 0 {
        return None;
    }
    // Neighbours merge into pairs of digits, then fours, then the number; nothing carries between them.
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(fours as i32 * 10_000 + (fours >> 32) as i32)
}

/// A number as programs print it, as its units and decimal places: perhaps a minus, digits that fit in 64 bits with
/// this decimal mark, and perhaps a small exponent.
#[inline]
pub(super) fn short(cell: &[u8], mark: u8) -> Option<(i128, u32)> {
    let unsigned = cell.strip_prefix(b"-").unwrap_or(cell);
    let mut units = 0u64;
    let mut point = None;
    let mut length = 0;
    for &byte in unsigned {
        if byte.is_ascii_digit() {
            units = units.checked_mul(10)?.checked_add(u64::from(byte - b'0'))?;
        } else if byte == mark && point.is_none() {
            point = Some(length);
        } else {
            break;
        }
        length += 1;
    }
    let exponent: i8 = match &unsigned[length..] {
        _ if length == usize::from(point.is_some()) => return None,
        [] => 0,
        [b'e' | b'E', exponent @ ..] => str::from_utf8(exponent).ok()?.parse().ok()?,
        _ => return None,
    };
    let mut decimals = point.map_or(0, |point| length - point - 1) as i64 - i64::from(exponent);
    if decimals < 0 {
        units = units.checked_mul(10u64.checked_pow(-decimals as u32)?)?;
        decimals = 0;
    }
    let units = if unsigned.len() < cell.len() { -i128::from(units) } else { units.into() };
    (decimals <= 38).then_some((units, decimals as u32))
}

/// Reads a cell with this decimal mark. Thousands may be parted by the other mark, spaces or apostrophes.
pub(super) fn read(cell: &str, mark: char) -> Result<Number, NumberError> {
    plain(cell, mark).ok_or(NumberError::Malformed)?.parse()
}

/// For a numeral with more decimal places than 128 bits hold, a number close to it.
pub(super) fn nearest(cell: &str, mark: char) -> Option<Number> {
    let value = plain(cell, mark)?.parse::<f64>().ok().filter(|value| value.abs() < 1e15)?;
    let decimals = (20.0 - value.abs().log10()).min(38.0) as usize;
    format!("{value:.decimals$}").parse().ok()
}

/// The numeral with a point for its decimal mark, and without groups.
fn plain(cell: &str, mark: char) -> Option<Cow<'_, str>> {
    let is_plain = |byte: u8| {
        byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+') || (byte == b'.' && mark == '.')
    };
    if cell.bytes().all(is_plain) {
        return Some(cell.into());
    }
    let cell = cell.replace('\u{2212}', "-");
    let (whole, fraction) = cell.split_at(cell.find([mark, 'e', 'E']).unwrap_or(cell.len()));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let lead = groups[0].trim_start_matches(['+', '-']);
    let is_grouped = (1..=3).contains(&lead.len())
        && !lead.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if (groups.len() > 1 && !is_grouped) || (mark == ',' && fraction.contains('.')) {
        return None;
    }
    Some((groups.concat() + &fraction.replace(',', ".")).into())
}

/// If the cell is an infinity, whether it is the negative one.
pub(crate) fn infinity(cell: &str) -> Option<bool> {
    let negated = cell.strip_prefix(['-', '\u{2212}']);
    let word = negated.or(cell.strip_prefix('+')).unwrap_or(cell);
    ["inf", "infinity", "∞"].iter().any(|known| word.eq_ignore_ascii_case(known)).then_some(negated.is_some())
}

/// Whether a cell is a number under either decimal mark.
pub(super) fn is_numeral(cell: &str) -> bool {
    !cell.starts_with(|character: char| character.is_ascii_alphabetic())
        && cell.contains(|character: char| character.is_ascii_digit())
        && ['.', ','].into_iter().any(|mark| read(cell, mark) != Err(NumberError::Malformed))
}

/// The mark that the numerals call for, or the first numeral whose value depends on it if none decides.
pub(super) fn decimal_mark<T>(
    numerals: impl Iterator<Item = (T, impl AsRef<str>)>,
    commas_part_cells: bool,
) -> Result<char, T> {
    let mut doubtful = None;
    for (place, cell) in numerals.filter(|(_, cell)| cell.as_ref().contains(['.', ','])) {
        match (read(cell.as_ref(), '.'), read(cell.as_ref(), ',')) {
            (_, Err(NumberError::Malformed)) => return Ok('.'),
            (Err(NumberError::Malformed), _) => return Ok(','),
            // Where commas part the cells, a point is the decimal mark.
            _ if commas_part_cells && cell.as_ref().contains('.') => return Ok('.'),
            _ => doubtful = doubtful.or(Some(place)),
        }
    }
    doubtful.map_or(Ok('.'), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_reading_agrees_with_the_full_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut quick = 0;
        for _ in 0..20_000 {
            let length = rng.usize(..22);
            let character = |_| {
                if rng.u8(..8) == 0 {
                    ['.', ',', '-', ' ', 'e', '+', ':'][rng.usize(..7)]
                } else {
                    rng.digit(10)
                }
            };
            let cell: String = (0..length).map(character).collect();
            let last_eight = *format!("12345678{cell}").as_bytes().last_chunk().unwrap();
            let is_small = length <= 8 && cell.bytes().all(|byte| byte.is_ascii_digit());
            assert_eq!(eight_digits(last_eight, length), cell.parse().ok().filter(|_| is_small), "{cell}");
            for mark in [b'.', b','] {
                if let Some((units, decimals)) = short(cell.as_bytes(), mark) {
                    assert_eq!(read(&cell, mark.into()), Ok(Number::new(units, decimals)), "{cell}");
                    quick += 1;
                }
            }
        }
        assert!(quick > 5000);
    }

    #[test]
    fn groups_and_marks() {
        for (cell, mark, value) in [
            ("1,234.5", '.', "1234.5"),
            ("1.234,5", ',', "1234.5"),
            ("−1 234", '.', "-1234"),
            ("0,125", ',', "0.125"),
            ("1,5E2", ',', "150"),
        ] {
            assert_eq!(read(cell, mark).unwrap().to_string(), value);
        }
        for (cell, mark) in [
            ("1,5", '.'),
            ("0,125", '.'),
            ("12.34", ','),
            ("1 2", '.'),
            ("5-", '.'),
            ("(5)", '.'),
            ("1,5.2", ','),
        ] {
            assert_eq!(read(cell, mark), Err(NumberError::Malformed), "{cell}");
        }
        assert_eq!(decimal_mark(["7", "1,234"].iter().enumerate(), false), Err(1));
        assert_eq!(decimal_mark(["1,234", "2,5"].iter().enumerate(), false), Ok(','));
    }
}
