//! The library's values as the JSON that the page reads.

use std::collections::HashMap;

use gridflow::grid_model::{Board, Tile};
use gridflow::{BrokenRule, Error, Instance, Number, Report, Warning};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

/// An error, which JavaScript catches as JSON text.
#[derive(Debug)]
pub struct Fault(Error);

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault(error)
    }
}

impl From<Fault> for JsValue {
    fn from(Fault(cause): Fault) -> JsValue {
        error(&cause).to_string().into()
    }
}

pub(crate) fn error(error: &Error) -> Value {
    let cures = error.cures().iter();
    json!({
        "exit": error.exit() as u8,
        "message": error.message(),
        "help": error.help(),
        "advice": error.advice(),
        "brokenRules": Value::from_iter(error.broken_rules().iter().map(broken_rule)),
        "file": error.file(),
        "place": error.position().map(|at| json!({ "line": at.line, "column": at.column, "length": at.length })),
        "cures": Value::from_iter(cures.map(|cure| json!({ "label": cure.label(), "key": cure.key(), "value": cure.value() }))),
    })
}

fn broken_rule(BrokenRule { rule, breaches, count, .. }: &BrokenRule) -> Value {
    json!({ "rule": rule, "breaches": breaches, "count": count })
}

fn exact(number: Option<Number>) -> Option<String> {
    number.map(|number| number.to_string())
}

pub(crate) fn progress(progress: base::Progress) -> Value {
    json!({ "stage": format!("{:?}", progress.stage), "value": exact(progress.value), "bound": exact(progress.bound) })
}

pub(crate) fn outline(instance: &Instance) -> Value {
    let brush = |(tile, weight): &(Tile, Number)| json!({ "symbol": tile.symbol, "role": role(tile), "weight": weight.to_string() });
    json!({
        "brushes": Value::from_iter(instance.tiles().iter().map(brush)),
        "name": instance.name(),
        "description": instance.description(),
        "warnings": Value::from_iter(instance.warnings().iter().map(Warning::as_error).map(error)),
        "board": instance.board().map(|drawn| board(drawn, instance.labels())),
    })
}

fn board(board: &Board, labels: [&[String]; 2]) -> Value {
    json!({
        "rows": board.rows(),
        "columns": board.columns(),
        "tiles": Value::from_iter(board.census().map(|(used, count)| json!({ "symbol": used.symbol, "role": role(used), "count": count }))),
        "hasWeights": board.has_weights(),
        "hasLabels": labels.iter().any(|labels| !labels.is_empty()),
    })
}

fn role(tile: &Tile) -> String {
    format!("{:?}", tile.role).to_lowercase()
}

pub(crate) fn summary(report: &Report) -> Value {
    json!({
        "kind": report.kind(),
        "status": report.status(),
        "value": exact(report.value()),
        "bound": exact(report.bound()),
        "hasAnswer": report.count().is_some(),
        "conclusion": report.conclusion(),
        "reason": report.reason(),
        "missed": report.exit().err().as_ref().map(Error::message),
    })
}

pub(crate) fn optima(report: &Report) -> Value {
    json!({
        "count": report.optima().count(),
        "isAll": report.lists_all_optima(),
        "isExplained": report.explanation().is_some(),
    })
}

/// These come from the result's JSON, which has them under the same names for every kind of problem.
pub(crate) fn proof(report: &Report) -> serde_json::Result<Value> {
    const LONGEST_CERTIFICATE: usize = 4000;
    let result = serde_json::to_string(&report.clone().with_stats())?;
    let fields: HashMap<&str, &RawValue> = serde_json::from_str(&result)?;
    let field = |name| fields.get(name).map(|value| value.get());
    let parsed = |name| field(name).map(serde_json::from_str::<Value>).transpose();
    let certificate = field("certificate").map(|text| &text[..text.floor_char_boundary(LONGEST_CERTIFICATE)]);
    Ok(json!({
        "reduction": report.model_solution().map(|solution| solution.reduction.to_string()),
        "whySearched": parsed("search")?,
        "stats": parsed("stats")?,
        "certificate": certificate,
    }))
}
