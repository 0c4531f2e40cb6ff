//! Matrix Market files, as the bipartite graph of rows and columns.

use gridflow_reduce::Number;
use gridflow_reduce::flow::Bipartite;

use super::graph::{Decimals, Graph, Ids, Task};
use super::limits::cell_count;
use super::text::Text;
use super::words::Words;
use crate::error::Result;
use crate::watch::Watch;

const COMMENT: u8 = b'%';

#[derive(Clone, Copy, PartialEq, Eq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
    Hermitian,
}

struct Header {
    is_array: bool,
    /// The numbers in each entry: none for a pattern, two for a complex number.
    parts: usize,
    symmetry: Symmetry,
    rows: u32,
    columns: u32,
    entries: u64,
}

/// A real number, exact where it fits, so that 0.1 + 0.2 − 0.3 is zero.
#[derive(Clone, Copy)]
struct Real {
    exact: Option<Number>,
    rounded: f64,
}

impl Real {
    fn whole(value: i8) -> Real {
        Real { exact: Some(i128::from(value).into()), rounded: value.into() }
    }

    fn plus(self, other: Real, sign: i8) -> Real {
        let exact = self.exact.zip(other.exact).and_then(|(a, b)| {
            let decimals = a.decimals().max(b.decimals());
            Some(Number::new(
                a.in_units(decimals)?.checked_add(b.in_units(decimals)?.checked_mul(sign.into())?)?,
                decimals,
            ))
        });
        Real { exact, rounded: self.rounded + f64::from(sign) * other.rounded }
    }

    fn is_zero(self) -> bool {
        self.exact.map_or(self.rounded == 0.0, |exact| exact == 0.into())
    }
}

pub(super) fn declared_lines(start: &str) -> Result<u64> {
    header(&mut Words::new("", start)).map(|header| header.entries)
}

fn header(words: &mut Words) -> Result<Header> {
    words.next_line(0);
    let mut choose = |what: &str, options: &[&str]| {
        let word = Some(words.word().trim_start_matches('%'))
            .filter(|word| !word.is_empty())
            .unwrap_or_else(|| words.word());
        let found = options.iter().position(|option| option.eq_ignore_ascii_case(word));
        found.ok_or_else(|| {
            words
                .unexpected(what)
                .cure("start with a banner such as `%%MatrixMarket matrix coordinate real general`")
        })
    };
    choose("`%%MatrixMarket`", &["matrixmarket"])?;
    choose("`matrix`", &["matrix"])?;
    let is_array = choose("`coordinate` or `array`", &["coordinate", "array"])? == 1;
    let fields = ["real", "double", "integer", "unsigned-integer", "complex", "pattern"];
    let parts = [1, 1, 1, 1, 2, 0]
        [choose("the type of the entries", &fields[..fields.len() - usize::from(is_array)])?];
    let symmetries = [Symmetry::General, Symmetry::Symmetric, Symmetry::Skew, Symmetry::Hermitian];
    let symmetry =
        symmetries[choose("the symmetry", &["general", "symmetric", "skew-symmetric", "hermitian"])?];
    words.end_line()?;

    words.next_line(COMMENT);
    let (rows, columns) = (words.count("rows")?, words.count("columns")?);
    if symmetry != Symmetry::General && rows != columns {
        return Err(words.fault("a symmetric matrix must be square").cure("write `general` in the banner"));
    }
    let entries = match symmetry {
        _ if !is_array => words.count("entries")?.into(),
        _ if let Err(error) = cell_count(rows.into(), columns.into()) => return Err(words.locate(error)),
        Symmetry::General => u64::from(rows) * u64::from(columns),
        Symmetry::Skew => u64::from(rows) * u64::from(rows.saturating_sub(1)) / 2,
        _ => u64::from(rows) * (u64::from(rows) + 1) / 2,
    };
    words.end_line()?;
    Ok(Header { is_array, parts, symmetry, rows, columns, entries })
}

fn real(words: &mut Words, exactly: bool) -> Result<Real> {
    let word = words.word();
    // Fortran writes its exponents with a D.
    let rounded = word
        .parse()
        .or_else(|_| word.replace(['d', 'D'], "e").parse())
        .map_err(|_| words.unexpected("a number"))?;
    let underflows = rounded == 0.0
        && word
            .split(['e', 'E', 'd', 'D'])
            .next()
            .is_some_and(|digits| digits.contains(|digit| ('1'..='9').contains(&digit)));
    Ok(Real {
        exact: exactly.then(|| word.parse().ok()).flatten(),
        rounded: if underflows { f64::MIN_POSITIVE.copysign(rounded) } else { rounded },
    })
}

pub(super) fn read(text: &Text, drop_zeros: bool, watch: &Watch) -> Result<Graph> {
    let mut words = Words::new(&text.name, &text.content);
    let Header { is_array, parts, symmetry, rows, columns, entries } = header(&mut words)?;
    let (mut edges, mut values) = (Vec::new(), Vec::new());
    edges.try_reserve((entries as usize).min(text.content.len() / 4))?;
    let top_of = |column: u32| {
        if symmetry == Symmetry::General { 0 } else { column + u32::from(symmetry == Symmetry::Skew) }
    };
    let mut next = (top_of(0), 0);
    for found in 0..entries {
        watch.tick(4)?;
        if words.next_line(COMMENT).is_none() {
            return Err(words.miscounted("entries", entries, found));
        }
        let (row, column) = if is_array {
            next
        } else {
            (words.id("the row index", rows)?, words.id("the column index", columns)?)
        };
        next = if row + 1 < rows { (row + 1, column) } else { (top_of(column + 1), column + 1) };
        let is_mirrored = symmetry != Symmetry::General && row != column;
        if is_array || drop_zeros {
            let mut value = [Real::whole(1), Real::whole(0)];
            for part in &mut value[..parts] {
                *part = real(&mut words, drop_zeros)?;
            }
            if is_array && value.iter().all(|part| part.is_zero()) {
                words.end_line()?;
                continue;
            }
            let real_sign = if symmetry == Symmetry::Skew && parts > 0 { -1 } else { 1 };
            let signs = [real_sign, if symmetry == Symmetry::Symmetric { 1 } else { -1 }];
            let mirrored = || [0, 1].map(|part| Real::whole(0).plus(value[part], signs[part]));
            values.extend(
                drop_zeros.then_some(value).into_iter().chain((drop_zeros && is_mirrored).then(mirrored)),
            );
        } else {
            (0..parts).try_for_each(|_| real(&mut words, false).map(drop))?;
        }
        // Some published pattern matrices still carry the values that their banner disowns.
        while parts == 0 && !words.is_line_done() {
            real(&mut words, false)?;
        }
        words.end_line()?;
        edges.try_reserve(1 + usize::from(is_mirrored))?;
        edges.push((row, column));
        if is_mirrored {
            edges.push((column, row));
        }
    }
    if words.next_line(COMMENT).is_some() {
        return Err(words.miscounted("entries", entries, u64::MAX));
    }
    if drop_zeros {
        edges = nonzero(edges, values);
    }

    let ids = Ids::new(rows, text.content.len(), || Ok(edges.iter().map(|edge| edge.0).collect()))?;
    let right_ids = Ids::new(columns, text.content.len(), || Ok(edges.iter().map(|edge| edge.1).collect()))?;
    let nodes = edges.iter().filter_map(|&(row, column)| ids.node(row).zip(right_ids.node(column)));
    Ok(Graph {
        task: Task::Matching(Bipartite::from_edges(ids.count(), right_ids.count(), nodes)?),
        ids,
        right_ids,
        decimals: Decimals::default(),
    })
}

/// The positions whose entries do not sum to zero.
fn nonzero(edges: Vec<(u32, u32)>, values: Vec<[Real; 2]>) -> Vec<(u32, u32)> {
    let mut order: Vec<usize> = (0..edges.len()).collect();
    order.sort_by_key(|&entry| edges[entry]);
    let sum = |entries: &[usize], part: usize| {
        entries.iter().fold(Real::whole(0), |sum, &entry| sum.plus(values[entry][part], 1))
    };
    let positions = order.chunk_by(|&a, &b| edges[a] == edges[b]);
    positions
        .filter(|entries| !(sum(entries, 0).is_zero() && sum(entries, 1).is_zero()))
        .map(|entries| edges[entries[0]])
        .collect()
}
