//! Numbers as spreadsheets write them: either decimal mark, and thousands in groups.

use gridflow_reduce::{Number, NumberError};

/// Reads a cell with this decimal mark. Thousands may be parted by the other mark, spaces or apostrophes.
pub(super) fn read(cell: &str, mark: char) -> Result<Number, NumberError> {
    if cell.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
        return cell.parse();
    }
    let cell = cell.replace('\u{2212}', "-");
    let (whole, fraction) = cell.split_at(cell.find([mark, 'e', 'E']).unwrap_or(cell.len()));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let lead = groups[0].trim_start_matches(['+', '-']);
    let is_grouped = (1..=3).contains(&lead.len())
        && !lead.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if (groups.len() > 1 && !is_grouped) || (mark == ',' && fraction.contains('.')) {
        return Err(NumberError::Malformed);
    }
    (groups.concat() + &fraction.replace(',', ".")).parse()
}

/// Whether a cell is a number under either decimal mark.
pub(super) fn is_numeral(cell: &str) -> bool {
    cell.contains(|character: char| character.is_ascii_digit())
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
