//! A batch's results as one self-contained page, with no script.

use std::fs::File;
use std::io::{self, Write};

use super::fields::{Fields, Totals, verdict_word};
use crate::error::Exit;
use crate::render::markup;

/// Only so many failures, and so many other results, get a picture, which keeps a long page light.
const MOST_PICTURES: u64 = 300;

/// Rows are grouped by this many, so that a browser lays out only the groups in view.
const GROUP: u64 = 100;

const STYLE: &str = "\
body{font:15px/1.4 system-ui,sans-serif;color:#282c34;max-width:70rem;margin:2rem auto;padding:0 1rem}\
h2{margin-top:2rem}section{content-visibility:auto;contain-intrinsic-size:auto 5000px}\
table{border-collapse:collapse;width:100%;table-layout:fixed}\
td,th{border-bottom:1px solid #d6dce2;padding:.4rem .6rem;text-align:left;vertical-align:top;overflow-wrap:anywhere}\
tr>:nth-child(1),tr>:nth-child(3),tr>:nth-child(4){width:7.5rem}tr>:nth-child(5){width:9rem}\
small{display:block;color:#59616e}.good{color:#0072b2}.bad{color:#b34700;font-weight:bold}\
svg{max-width:9rem;max-height:7rem;width:auto;height:auto}";

pub(super) fn cells(fields: &Fields) -> String {
    let class = if fields.exit == Exit::Success { "good" } else { "bad" };
    let [name, file, kind, message] = [fields.name, fields.file, fields.kind, &fields.message].map(markup);
    let warnings: String =
        fields.warnings.iter().map(|text| format!("<small>Warning: {}</small>", markup(text))).collect();
    let value = if fields.value.is_empty() { fields.status } else { &fields.value };
    format!(
        "<td class=\"{class}\">{}</td><td>{name}<small>{file}</small>{message}{warnings}</td><td>{kind}</td><td>{value}</td>",
        verdict_word(fields.exit)
    )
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
            "<section><table>\n<tr><th>Result</th><th>Problem</th><th>Kind</th><th>Value</th><th>Answer</th></tr>"
        )?;
        io::copy(spool, out)?;
        writeln!(out, "</table></section>")?;
    }
    writeln!(out, "</html>")
}
