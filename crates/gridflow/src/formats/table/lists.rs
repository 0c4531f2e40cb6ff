//! The layouts that list what may be paired: `long`, with a pair on each row, and `choices`.

use hashbrown::{HashMap, HashSet};

use super::cells::{Class, across, down};
use super::frame::Frame;
use super::pairs::{List, Weight};
use super::{symbols, vocabulary};
use crate::cure::Cure;
use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::Drawing;
use crate::formats::labels::{Axis, folded};
use crate::formats::reading::RowLabels;

pub(super) fn read_long(frame: &mut Frame) -> Result<Drawing> {
    let cells = frame.cells;
    let label_column = take_labels(frame, true)?;
    let &second = frame.columns.first().ok_or_else(|| too_narrow(frame))?;
    let notes =
        Vec::from_iter(frame.columns[1..].iter().copied().filter(|&column| frame.holds_notes(column)));
    frame.pass_over(&notes);
    let mut rest = Vec::from_iter(
        frame.columns[1..]
            .iter()
            .copied()
            .filter(|&column| cells.column_has(&frame.rows, column, Class::is_filled)),
    );
    rest.sort_by_key(|&column| !cells.column_has(&frame.rows, column, Class::is_data));
    if let [first, extra, ..] = rest[..] {
        let doubt = frame.fault(
            Axis::Columns,
            extra,
            "in the layout `long`, only one column may follow the two labels",
        );
        if down(&frame.rows, extra).any(|at| vocabulary::says_yes_or_no(cells.text(at)).is_some()) {
            return Err(doubt.cure("delete the rows that it rules out, and then this column"));
        }
        let names = Vec::from_iter(rest.iter().take(9).filter_map(|&column| frame.column_name(column)));
        let only = |kept: usize| {
            let others =
                names.iter().enumerate().filter(|other| other.0 != kept).map(|other| ("ignore", &**other.1));
            Cure::read(format!("the weights are {}", frame.place_of(rest[kept])), &Vec::from_iter(others))
        };
        let with_data = (0..names.len())
            .filter(|&kept| rest[kept] == first || cells.column_has(&frame.rows, rest[kept], Class::is_data));
        return Err(with_data
            .map(only)
            .fold(doubt.cure("name the others in a rule, or delete them"), Error::offer));
    }
    let values = rest.first().copied();
    if let Some(column) = values.filter(|&column| {
        !frame.request.has_goal && vocabulary::words(frame.heading(column)).any(|word| word == "rank")
    }) {
        return Err(frame
            .fault(
                Axis::Columns,
                column,
                "ranks are costs, but without a `goal` the greatest total is sought",
            )
            .offer(Cure::rule("1 is the best", "goal", r#"["most", "lightest"]"#))
            .offer(Cure::rule("more is better", "goal", r#""heaviest""#)));
    }

    let mut list = List::default();
    let mut used = Vec::new();
    for row in std::mem::take(&mut frame.rows) {
        if !list.leaves_out(frame, (row, second))?
            && let Some(own) = list.line(frame, Axis::Rows, (row, label_column))?
        {
            list.push(
                frame,
                own,
                (row, second),
                values.map_or(Weight::One, |column| Weight::Written((row, column))),
            )?;
            used.push(row);
        }
    }
    frame.rows = used;
    symbols::refuse_unknown(frame, values.as_slice())?;
    let weights =
        values.map_or("no weights".to_owned(), |column| format!("weights {}", frame.place_of(column)));
    let (rows, columns) = (frame.place_of(label_column), frame.place_of(second));
    let drawing =
        list.draw(frame, values, &format!("as pairs, with rows {rows}, columns {columns} and {weights}"))?;
    symbols::refuse_numbers_that_may_be_tiles(frame, &drawing)?;
    Ok(drawing)
}

pub(super) fn read_choices(frame: &mut Frame) -> Result<Drawing> {
    let cells = frame.cells;
    let label_column = take_labels(frame, false)?;
    let choices = choice_columns(frame)?;
    let (mut list, mut taken) = (List::default(), 0);
    for row in frame.rows.clone() {
        let Some(own) = list.line(frame, Axis::Rows, (row, label_column))? else { continue };
        if own < taken {
            let cause =
                format!("`{}` has a row of choices already", excerpt(cells.text((row, label_column))));
            return Err(cells
                .fault(row, label_column, cause)
                .cure("keep one of them, or tell the two apart"));
        }
        taken += 1;
        for (rank, at) in (1..).zip(across(row, &choices)) {
            if !matches!(cells.text(at), "" | "~") && !list.leaves_out(frame, at)? {
                list.push(frame, own, at, Weight::Rank(rank))?;
            }
        }
    }
    let header = if frame.header.is_empty() { "no header" } else { "a header" };
    list.draw(frame, None, &format!("as choices, with {header} and labels {}", frame.place_of(label_column)))
}

fn too_narrow(frame: &Frame) -> Error {
    Error::new("in this layout each row needs a label, and then another or its choices")
        .in_file(frame.cells.file())
        .cure("check the table, and say what parts its cells with `--delimiter`")
}

/// Takes out the header, the columns that are named or stamped, and the column of row labels, which it returns.
fn take_labels(frame: &mut Frame, is_long: bool) -> Result<usize> {
    let (cells, reading) = (frame.cells, frame.request.reading);
    frame.rows = frame.filled_rows();
    frame.columns = frame.used_columns();
    if frame.columns.len() < 2 {
        return Err(too_narrow(frame));
    }
    frame.take_header(reading.header.map_or_else(|| has_header(frame, is_long).map(u8::from), Ok)?);
    frame.set_aside(Axis::Columns, &[Axis::Rows, Axis::Columns])?;
    frame.refuse_hidden_lines()?;
    if frame.rows.is_empty() {
        return Err(Error::new("the table has no rows below its header")
            .in_file(cells.file())
            .offer(Cure::read("its only row is data", &[("header", "false")])));
    }
    if reading.row_labels == Some(RowLabels::Absent) {
        return Err(Error::new("this layout needs row labels")
            .in_file(cells.file())
            .cure("leave out `row-labels`"));
    }
    // A form puts time stamps and addresses first, and pandas its index. The last of them is the label, unless another can be.
    let (stated, rows) = (frame.stated_label_column()?, &frame.rows);
    let is_stamp = |&&column: &&usize| {
        let counts_rows =
            || (0..).zip(down(rows, column)).all(|(number, at)| cells.text(at).parse() == Ok(number));
        let is_index = !frame.header.is_empty() && frame.heading(column).is_empty() && counts_rows();
        Some(column) != stated
            && (is_index || (cells.are_stamps(down(rows, column)) && cells.all_differ(down(rows, column))))
    };
    let mut stamps = frame.columns.iter().take_while(is_stamp).count();
    let has_other_labels = match frame.columns[stamps..] {
        _ if stamps == 0 || stated.is_some() => true,
        [] | [_] => false,
        [_, last] if is_long => !cells.column_has(rows, last, Class::is_data),
        [next, ..] => {
            is_long || (!vocabulary::says_choice(frame.heading(next)) && !shares(frame)?.contains(&next))
        }
    };
    stamps -= usize::from(!has_other_labels);
    frame.pass_over(&Vec::from(&frame.columns[..stamps]));
    let is_free = |&column: &usize| is_long || !vocabulary::says_choice(frame.heading(column));
    let column = stated
        .or(frame.columns.iter().copied().find(is_free))
        .or(frame.columns.first().copied())
        .ok_or_else(|| too_narrow(frame))?;
    frame.take_label_column(Some(column));
    Ok(column)
}

/// The first row is data if its labels recur below it, and a header if it has words over numbers or known headings.
fn has_header(frame: &Frame, is_long: bool) -> Result<bool> {
    let (cells, columns) = (frame.cells, &frame.columns);
    let (top, below) = (frame.rows[0], &frame.rows[1..]);
    let headings = || across(top, columns);
    let has_numbers = |column| cells.column_has(below, column, |class| class == Class::Numeral);
    let is_ranked = (1..).zip(headings().skip(1)).all(|(rank, at)| cells.text(at).parse() == Ok(rank));
    if matches!(frame.request.reading.row_labels, Some(RowLabels::Headed(_)))
        || headings()
            .any(|at| frame.request.sides.iter().any(|side| folded(&side.1) == folded(cells.text(at))))
        || (is_long
            && headings().any(|at| {
                cells.class(at) == Class::Words
                    && has_numbers(at.1)
                    && !vocabulary::says_nothing(cells.text(at))
            }))
        || (!is_long && is_ranked && vocabulary::heads_list(cells.text((top, columns[0]))))
    {
        return Ok(true);
    }
    let labelled = if is_long { &columns[..2] } else { &columns[1..] };
    let own: HashSet<_> = across(top, labelled)
        .filter(|&at| cells.class(at).is_filled())
        .map(|at| folded(cells.text(at)))
        .collect();
    let recurs =
        below.iter().flat_map(|&row| across(row, labelled)).any(|at| own.contains(&folded(cells.text(at))));
    let is_known = |at| vocabulary::heads_list(cells.text(at));
    if is_ranked && !is_long && cells.class((top, columns[0])) == Class::Words {
        // The choices 1, 2, 3 of one person look just like a header of ranks.
    } else if recurs || own.is_empty() || (is_long && headings().any(|at| cells.class(at) == Class::Numeral))
    {
        return Ok(false);
    } else if headings().any(is_known) || frame.has_named_line(Axis::Columns, headings()) {
        return Ok(true);
    }
    Err(cells
        .fault(top, columns[0], "this row could be a header or data")
        .offer(Cure::read("it is a header", &[("header", "true")]))
        .offer(Cure::read("it is data", &[("header", "false")])))
}

/// The columns that have a cell's text in common with another.
fn shares(frame: &Frame) -> Result<HashSet<usize>> {
    let (mut homes, mut sharing) = (HashMap::new(), HashSet::new());
    for &column in &frame.columns {
        for text in down(&frame.rows, column)
            .map(|at| frame.cells.text(at))
            .filter(|text| !vocabulary::says_nothing(text))
        {
            let home = *homes.entry(folded(text)).or_insert(column);
            if home != column {
                sharing.extend([home, column]);
            }
        }
        frame.cells.watch.tick(16 * frame.rows.len())?;
    }
    Ok(sharing)
}

/// The columns of choices, the best first: those with numbered headings, or else all but notes.
fn choice_columns(frame: &mut Frame) -> Result<Vec<usize>> {
    let numbered = |&column: &usize| Some((vocabulary::numbered(frame.heading(column))?, column));
    let mut ranked = Vec::from_iter(frame.columns.iter().filter_map(numbered));
    ranked.sort();
    let is_plain =
        ranked.len() == frame.columns.len() && ranked.iter().all(|other| other.0.1 == ranked[0].0.1);
    let sharing = if is_plain { HashSet::new() } else { shares(frame)? };
    // `Year 2` beside `Pick 1` and `Pick 2` is no choice.
    let stem = ranked
        .iter()
        .find(|(_, column)| vocabulary::says_choice(frame.heading(*column)))
        .map(|first| first.0.1.clone());
    ranked.retain(|((_, own), column)| {
        stem.as_ref().is_none_or(|stem| stem == own)
            || sharing.contains(column)
            || vocabulary::says_choice(frame.heading(*column))
    });
    if let Some([_, again]) = ranked.array_windows().find(|[a, b]| a.0.0 == b.0.0) {
        return Err(frame
            .fault(Axis::Columns, again.1, "two headings of choices have this number")
            .cure("number each once"));
    }
    let is_numbered = ranked.len() > 1 || stem.is_some();
    let mut choices = if is_numbered {
        Vec::from_iter(ranked.iter().map(|choice| choice.1))
    } else {
        frame.columns.clone()
    };
    let (in_order, chosen) = (choices.is_sorted(), HashSet::<usize>::from_iter(choices.iter().copied()));
    let is_rank = |at| {
        frame
            .cells
            .text(at)
            .parse()
            .map_or(frame.cells.text(at).is_empty(), |rank: usize| rank <= choices.len())
    };
    let is_known = frame.header.is_empty()
        || is_numbered
        || frame.keeps(frame.heading(choices.first().copied().unwrap_or(0)));
    if !is_known && choices.len() > 1 && frame.rows.iter().all(|&row| across(row, &choices).all(is_rank)) {
        return Err(frame
            .fault(Axis::Columns, choices[0], "the cells seem to be ranks, and the headings what is chosen")
            .cure("read it with the layout `grid` and the variant `assignment`")
            .offer(Cure::read("the cells are the choices", &[("keep", frame.heading(choices[0]))])));
    }
    let mut others = Vec::new();
    for &column in &frame.columns {
        let (is_choice, shares) = (chosen.contains(&column), sharing.contains(&column));
        let is_stray = is_choice && !is_numbered && !shares && !sharing.is_empty();
        let cause = if (!is_choice && !shares)
            || (is_choice
                && !is_numbered
                && !shares
                && frame.holds_notes(column)
                && (is_stray || vocabulary::says_notes(frame.heading(column))))
        {
            others.push(column);
            continue;
        } else if !is_choice {
            "holds choices, but its heading has no number"
        } else if is_stray
            && !frame.header.is_empty()
            && frame.cells.column_has(&frame.rows, column, Class::is_filled)
        {
            "has no choice in common with the others"
        } else {
            continue;
        };
        let name = frame.column_name(column).unwrap_or_default();
        if !(is_choice && frame.keeps(&name)) {
            let doubt =
                frame.fault(Axis::Columns, column, format!("the column `{}` {cause}", excerpt(&name)));
            let ignoring = Cure::read("it is no choice", &[("ignore", &name)]);
            return Err(match is_choice {
                true => doubt.offer(ignoring).offer(Cure::read("it is one", &[("keep", &name)])),
                false => doubt.cure("if it is a choice, number it as the others are").offer(ignoring),
            });
        }
    }
    if is_numbered && !(in_order && others.is_empty()) {
        frame.context.revise();
    }
    frame.pass_over(&others);
    choices.retain(|column| others.binary_search(column).is_err());
    if choices.is_empty() { Err(too_narrow(frame)) } else { Ok(choices) }
}
