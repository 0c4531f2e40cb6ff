//! The lines of a labelled grid that may be no part of the board.

use std::collections::HashMap;

use super::cells::{Class, down};
use super::frame::Frame;
use super::{symbols, vocabulary};
use crate::cure::{Cure, quoted};
use crate::error::{Result, excerpt, suggestion};
use crate::formats::drawing::Drawing;
use crate::formats::labels::{Axis, folded, same_name};
use crate::formats::reading::RowLabels;

/// Which labels belong to a series, such as days or `Shift 1` and `Shift 2`, if at least `least` of them do.
fn series(labels: &[&str], axis: Axis, least: usize) -> Option<Vec<bool>> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for word in labels.iter().flat_map(|label| label.split_whitespace()) {
        *uses.entry(word).or_default() += 1;
    }
    // People share a first name or a surname by chance, but seldom with most of the others.
    let shares_word = |label: &str| label.split_whitespace().any(|word| uses[word] > 2.max(labels.len() / 4));
    let is_abbreviation = |label: &str| axis == Axis::Columns && label.chars().count() == 2;
    type Trait<'a> = &'a dyn Fn(&str) -> bool;
    let traits: [(Trait, _); 4] = [
        (&vocabulary::says_day, if axis == Axis::Rows { 3 } else { 2 }),
        (&vocabulary::has_digit, least),
        (&shares_word, least),
        (&is_abbreviation, 3),
    ];
    traits.into_iter().find_map(|(has_trait, least)| {
        let members = Vec::from_iter(labels.iter().map(|label| has_trait(label)));
        let count = members.iter().filter(|&&is_member| is_member).count();
        (count >= least && 2 * count >= labels.len()).then_some(members)
    })
}

/// The columns that hold only notes. Other text may be symbols that have no tiles yet, and stays.
pub(super) fn notes(frame: &Frame) -> Result<Vec<usize>> {
    let (cells, rows) = (frame.cells, &frame.filled_rows());
    let has_data = |column: usize| cells.column_has(rows, column, Class::is_data);
    let first_data = frame.columns.iter().copied().find(|&column| has_data(column));
    let (mut notes, columns) = (Vec::new(), frame.used_columns());
    if frame.header.is_empty() || first_data.is_none() {
        return Ok(Vec::from_iter(
            columns
                .into_iter()
                .filter(|&column| frame.holds_notes(column) && vocabulary::says_notes(frame.heading(column))),
        ));
    }
    let labels = frame.labels(Axis::Columns);
    let name =
        |column: &usize| frame.columns.binary_search(column).map_or("", |position| &labels.names()[position]);
    let series = series(&Vec::from_iter(columns.iter().map(name)), Axis::Columns, 2);
    for (position, &column) in columns.iter().enumerate() {
        cells.watch.tick(rows.len())?;
        if has_data(column) || frame.keeps(name(&column)) && !frame.holds_notes(column) {
            continue;
        }
        let texts = || down(rows, column).map(|at| cells.text(at)).filter(|text| !text.is_empty());
        let describes_rows = || Some(column) < first_data && texts().any(|text| Some(text) != texts().next());
        let is_apart = series.as_ref().map_or_else(describes_rows, |series| !series[position]);
        let is_in_series = series.as_ref().is_some_and(|series| series[position]);
        let is_plain_text = texts().next().is_some() && !texts().any(symbols::is_meant_as_data);
        if (frame.holds_notes(column) && !is_in_series) || (is_apart && is_plain_text) {
            notes.push(column);
        }
    }
    Ok(notes)
}

/// Refuses the lines that could hold totals, quotas or ids, until a rule, `ignore` or `keep` names them.
pub(super) fn refuse(frame: &Frame, drawing: &Drawing) -> Result<()> {
    let mut found = Vec::new();
    for axis in [Axis::Columns, Axis::Rows].into_iter().filter(|&axis| frame.has_labels(axis)) {
        let names = drawing.margins.of(axis).labels.names();
        for (position, why) in reasons(frame, drawing, axis)? {
            if !frame.keeps(&names[position]) {
                found.push((axis, frame.lines(axis)[position], &*names[position], why));
            }
        }
    }
    let Some(&(axis, line, name, why)) = found.first() else { return Ok(()) };
    found.retain(|other| other.3 == why);
    found.truncate(50);
    let mut names = Vec::from_iter(found.iter().map(|suspect| suspect.2));
    names.dedup();
    let mut doubt = frame.fault(axis, line, format!("the {} `{}` {why}", axis.line(), excerpt(name)));
    let is_lost =
        |name: &&String| !same_name(name, "header") && !frame.sides.iter().any(|side| side.name == *name);
    if let Some(lost) = frame.request.sides.iter().map(|side| &side.1).find(is_lost) {
        doubt = doubt.cure(format!(
            "a rule names `{}`, but finds no such line: {}",
            excerpt(lost),
            suggestion(lost, names.clone())
        ));
    } else if why == QUOTAS {
        let quota = |axis: Axis| {
            let is_least =
                |name: &&str| vocabulary::words(name).any(|word| word.starts_with("min") || word == "least");
            let own = || found.iter().filter(|suspect| suspect.0 != axis).map(|suspect| suspect.2);
            let min = own().find(is_least).map(|name| format!("min = {}, ", quoted(name)));
            match (min, own().find(|name| !is_least(name))) {
                (None, None) => quoted(axis.line()),
                (min, max) => format!(
                    "{{ along = \"{}\", {}max = {} }}",
                    axis.line(),
                    min.unwrap_or_default(),
                    quoted(max.unwrap_or("any"))
                ),
            }
        };
        let label = "it holds these quotas";
        doubt = doubt.offer(Cure::rule(
            label,
            "lines",
            format!("[{}, {}]", quota(Axis::Rows), quota(Axis::Columns)),
        ));
    }
    let it = if names.len() > 1 { "they are" } else { "it is" };
    let stating = |meaning, key| {
        Cure::read(format!("{it} {meaning}"), &Vec::from_iter(names.iter().map(|&name| (key, name))))
    };
    Err(match why {
        TWICE => {
            doubt.cure("if the two are one, merge them").offer(stating("meant to be there twice", "keep"))
        }
        _ => {
            doubt.offer(stating("no part of the board", "ignore")).offer(stating("part of the board", "keep"))
        }
    })
}

const QUOTAS: &str = "could hold quotas or ids, and not cells of the board";
const TOTALS: &str = "could be a line of totals";
const TWICE: &str = "comes twice, so it would get two quotas";

/// The positions of the doubtful lines along an axis, each with what is doubted.
fn reasons(frame: &Frame, drawing: &Drawing, axis: Axis) -> Result<Vec<(usize, &'static str)>> {
    let (cells, lines) = (frame.cells, frame.lines(axis));
    let names = Vec::from_iter(drawing.margins.of(axis).labels.names().iter().map(String::as_str));
    let (series, last) = (series(&names, axis, 3), lines.len() - 1);
    let mut uses: HashMap<_, usize> = HashMap::new();
    for name in &names {
        *uses.entry(folded(name)).or_default() += 1;
    }
    // A word that all or many labels share, as in `Mon hours`, is what the board is about.
    let says_quota = Vec::from_iter(names.iter().map(|name| vocabulary::says_quota(name)));
    let has_quotas = (1..lines.len().min(4)).contains(&says_quota.iter().filter(|&&says| says).count());
    let has_single_labels = uses.values().any(|&count| count == 1);
    let numerals_at_most =
        |most| cells.of_class(&frame.rows, &frame.columns, Class::Numeral).nth(most).is_none();
    let is_ticked = lines.len() > 1 && symbols::has_ticks(frame, &frame.columns);
    let is_mostly_ticks = is_ticked && numerals_at_most(frame.rows.len() + frame.columns.len());

    let mut found = Vec::new();
    for (position, &line) in lines.iter().enumerate() {
        cells.watch.tick(64)?;
        let label = frame.label_cell(axis, line);
        symbols::refuse_failed_formula(cells, label)?;
        let filled = || frame.line(axis, line).filter(|&at| cells.class(at).is_filled());
        let holds_numbers =
            || filled().next().is_some() && filled().all(|at| cells.class(at) == Class::Numeral);
        let is_in_series = series.as_ref().map(|series| series[position]);
        let is_at_edge = position == 0 || position + 1 >= last;
        // Quotas do not stand amid people, and a row called Max is a person unless it comes last.
        let is_person = axis == Axis::Rows && (!is_at_edge || (names[position] == "Max" && position < last));
        let stands_before_labels = axis == Axis::Columns
            && frame.label_column.is_some_and(|labels| line < labels && labels < lines[last]);
        let may_be_quotas = (has_quotas && says_quota[position] && !is_person)
            || (is_in_series == Some(false) && (is_at_edge || axis == Axis::Columns))
            || (stands_before_labels && is_in_series.is_none())
            || (axis == Axis::Columns && vocabulary::heads_labels(names[position]))
            || (axis == Axis::Columns
                && position == 0
                && frame.label_column.is_some()
                && frame.stands_apart(Axis::Rows))
            || (is_mostly_ticks && filled().nth(1).is_some());
        let is_stated = axis == Axis::Columns
            && position == 0
            && frame.request.reading.row_labels == Some(RowLabels::Absent);
        let why = if cells.text(label).is_empty() && filled().next().is_some() {
            "has no label, as a line of totals may not"
        } else if (vocabulary::says_total(names[position]) && is_in_series != Some(true) && lines.len() > 1)
            || (position == last && is_in_series != Some(true) && ends_with_sums(drawing, axis))
        {
            TOTALS
        } else if may_be_quotas && !is_stated && holds_numbers() {
            QUOTAS
        } else if axis == Axis::Rows && has_single_labels && uses[&folded(names[position])] > 1 {
            TWICE
        } else if axis == Axis::Rows
            && position == last
            && position > 0
            && cells.follows_gap(line)
            && filled().next().is_none()
        {
            "could be a note below the table"
        } else {
            continue;
        };
        found.push((position, why));
    }
    Ok(found)
}

/// Whether the last of three or more lines adds up the others, in weights that are not mere ticks.
fn ends_with_sums(drawing: &Drawing, axis: Axis) -> bool {
    let Drawing { rows, columns, weights, .. } = drawing;
    let (lines, length) = if axis == Axis::Rows { (*rows, *columns) } else { (*columns, *rows) };
    let weight = |line, place| {
        weights
            .units(if axis == Axis::Rows { line * columns + place } else { place * columns + line })
            .unwrap_or(0)
    };
    let adds_up = |place| {
        (0..lines - 1).map(|line| weight(line, place)).fold(0, i128::saturating_add)
            == weight(lines - 1, place)
    };
    let sums_several = |place| (0..lines - 1).filter(|&line| weight(line, place) != 0).nth(1).is_some();
    // Two equal sums are too easily chance.
    let varies = || (1..length).any(|place| weight(lines - 1, place) != weight(lines - 1, 0));
    lines > 2 && (0..length).all(adds_up) && (0..length).any(sums_several) && (length > 2 || varies())
}
