//! A batch's results as one self-contained page, with no script.

use std::fs::File;
use std::io::{self, Write};

use super::fields::{Fields, Totals, verdict_word};
use crate::error::{Exit, excerpt};
use crate::render::markup;
use crate::report::record::Record;

/// Only so many failures, and so many other results, get a picture, which keeps a long page light.
const MOST_PICTURES: u64 = 300;

/// Rows are grouped by this many, so that a browser lays out only the groups in view.
const GROUP: u64 = 100;

/// So many of an answer's cells are named by their labels.
const MOST_NAMED: usize = 12;

/// On a narrow screen each row becomes a card. Print needs every group laid out, and no row split.
const STYLE: &str = "\
body{font:15px/1.4 system-ui,sans-serif;color:#282c34;max-width:70rem;margin:2rem auto;padding:0 1rem}\
h2{margin-top:2rem;break-after:avoid}section{content-visibility:auto;contain-intrinsic-size:auto 5000px}\
table{border-collapse:collapse;width:100%;table-layout:fixed}tr{break-inside:avoid;border-bottom:1px solid #d6dce2}\
td,th{padding:.4rem .6rem;text-align:left;vertical-align:top;overflow-wrap:anywhere}\
tr>:nth-child(1),tr>:nth-child(3),tr>:nth-child(4){width:6.5rem}tr>:nth-child(5){width:9rem}\
td p{margin:.2rem 0}small{display:block;color:#59616e}.good{color:#0072b2}.bad{color:#b34700;font-weight:bold}\
svg{max-width:9rem;max-height:7rem;width:auto;height:auto}\
@media screen and (max-width:48rem){body{margin:1rem auto}table,tbody{display:block}thead{display:none}\
tr{display:grid;grid-template-columns:minmax(0,1fr) auto;column-gap:.8rem;padding:.6rem 0;grid-template-rows:auto auto auto 1fr}\
tr>td:nth-child(n){width:auto;padding:0;grid-column:1}tr>td:nth-child(2){grid-area:1/1/2/3;margin-bottom:.3rem}\
tr>td:nth-child(5){grid-area:2/2/5/3}td:nth-child(3):not(:empty):before{content:'Kind: ';color:#59616e}\
td:nth-child(4):before{content:'Value: ';color:#59616e}}\
@media print{body{font-size:10pt;margin:0;max-width:none}section{content-visibility:visible}\
tr>:nth-child(1),tr>:nth-child(3),tr>:nth-child(4){width:4.6rem}tr>:nth-child(5){width:7rem}svg{max-width:7rem;max-height:5rem}}";

pub(super) fn cells(fields: &Fields, record: &Record) -> String {
    let class = if fields.exit == Exit::Success { "good" } else { "bad" };
    let [name, file, kind] = [fields.name, fields.file, fields.kind].map(markup);
    let mut about = format!("<strong>{name}</strong><small>{file}</small>");
    for text in [record.description.as_deref().unwrap_or_default(), &fields.message] {
        if !text.is_empty() {
            about += &format!("<p>{}</p>", markup(text));
        }
    }
    let warnings = fields.warnings.iter().map(|text| format!("Warning: {text}"));
    let variables =
        record.variables.as_ref().and_then(|json| crate::report::variables::sample(json, MOST_NAMED));
    for note in by_labels(record).into_iter().chain(variables).chain(warnings) {
        about += &format!("<small>{}</small>", markup(&note));
    }
    let value = if fields.value.is_empty() { fields.status } else { &fields.value };
    format!(
        "<td class=\"{class}\">{}</td><td>{about}</td><td>{kind}</td><td>{value}</td>",
        verdict_word(fields.exit)
    )
}

/// "Zoë → Monday, Friday; Ann → Tuesday", for the first of the chosen cells.
fn by_labels(record: &Record) -> Option<String> {
    let labels = record.labels.as_ref()?;
    let cells = record.cells.as_ref().filter(|cells| !cells.is_empty())?;
    let name = |labels: &Option<Vec<String>>, word: &str, line: u32| {
        let label = labels.as_ref().and_then(|labels| labels.get(line as usize));
        label.map_or_else(|| format!("{word} {}", u64::from(line) + 1), |label| excerpt(label))
    };
    let mut text = String::new();
    for (position, &[row, column]) in cells.iter().enumerate().take(MOST_NAMED) {
        if position > 0 && cells[position - 1][0] == row {
            text += ", ";
        } else {
            text += &format!("{}{} → ", if position > 0 { "; " } else { "" }, name(&labels.rows, "row", row));
        }
        text += &name(&labels.columns, "column", column);
        if let Some(amount) = record.amounts.as_ref().and_then(|amounts| amounts.get(position)) {
            text += &format!(" × {amount}");
        }
    }
    if cells.len() > MOST_NAMED {
        text += &format!("; and {} more", cells.len() - MOST_NAMED);
    }
    Some(text)
}

/// `place` counts the rows under one heading, from 1.
pub(super) fn row(out: &mut impl Write, place: u64, cells: &str, picture: Option<&str>) -> io::Result<()> {
    writeln!(
        out,
        "<tr>{cells}<td>{}</td></tr>",
        picture.filter(|_| place <= MOST_PICTURES).unwrap_or_default()
    )?;
    if place.is_multiple_of(GROUP) { writeln!(out, "</table></section><section><table>") } else { Ok(()) }
}

/// `spools` holds the rows of the failures, and then those of the rest.
pub(super) fn page(out: &mut impl Write, totals: &Totals, spools: &mut [File]) -> io::Result<()> {
    writeln!(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">"
    )?;
    writeln!(
        out,
        "<title>gridflow results</title>\n<style>{STYLE}</style>\n<h1>gridflow results</h1>\n<p>{}.</p>",
        totals.summary()
    )?;
    let passes = totals.of(Exit::Success);
    for (spool, (heading, count)) in spools
        .iter_mut()
        .zip([("Failures", totals.all() - passes), ("Passed", passes)])
        .filter(|(_, part)| part.1 > 0)
    {
        writeln!(out, "<h2>{heading} ({count})</h2>")?;
        if count > MOST_PICTURES {
            writeln!(out, "<p>Small boards among the first {MOST_PICTURES} have a picture.</p>")?;
        }
        writeln!(
            out,
            "<section><table>\n<thead><tr><th>Result</th><th>Problem</th><th>Kind</th><th>Value</th><th>Answer</th></tr></thead>"
        )?;
        io::copy(spool, out)?;
        writeln!(out, "</table></section>")?;
    }
    writeln!(out, "</html>")
}
