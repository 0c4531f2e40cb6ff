//! A model's result as JSON, and back.

use base::Numbers;
use model::{Dual, Form, Model, Number, Proof, Variable};
use serde_json::value::RawValue;

use super::board;
use super::record::{Certificate, Exact, Labels, Parts, Record, Reduction, Stats, Status, required};
use super::variables::variables;
use crate::error::{Error, Result, excerpt, refused};
use crate::program::{Program, Solved};

pub(crate) fn status(status: model::Status) -> Status {
    use model::Status::{Infeasible, Optimal, Unbounded};
    let known =
        [(Optimal, Status::Optimal), (Infeasible, Status::Infeasible), (Unbounded, Status::Unbounded)];
    known.into_iter().find(|pair| pair.0 == status).map_or(Status::Limit, |pair| pair.1)
}

pub(super) fn stats(solved: &Solved) -> Stats {
    let (stats, cells) = (&solved.solution.stats, solved.program.board().map_or(0, |board| board.len()));
    Stats::new(&stats.engines, [cells, stats.nodes, stats.edges], [stats.reduce, stats.solve, stats.check])
}

pub(crate) fn labels(program: &Program) -> Option<Labels> {
    let [rows, columns] = program.labels().map(|labels| (!labels.is_empty()).then(|| labels.to_vec()));
    (rows.is_some() || columns.is_some()).then_some(Labels { rows, columns })
}

pub(crate) fn reduction(solved: &Solved) -> Option<Reduction> {
    let found = solved.reduction()?;
    let names = [
        (Form::Presolved, "presolve"),
        (Form::Matching, "matching"),
        (Form::MaxFlow, "max-flow"),
        (Form::MinCut, "min-cut"),
        (Form::Assignment, "assignment"),
        (Form::MinCostFlow, "min-cost-flow"),
        (Form::Tension, "tension"),
    ];
    let form = names.into_iter().find(|pair| pair.0 == found.form).map_or("search", |pair| pair.1);
    Some(Reduction { form: form.into(), nodes: found.nodes, arcs: found.arcs, bisection: found.is_bisection })
}

/// Without `in_full`, the answer and the proof are left out.
pub(super) fn record(name: &str, solved: &Solved, in_full: bool) -> Result<Record> {
    let program = &*solved.program;
    let figures = |solved: &Solved| -> Result<Record> {
        let tables = || solved.tables_with(program.is_literal());
        let mut record = Record {
            kind: Some(program.kind().into()),
            status: status(solved.solution.status),
            value: solved.value().map(Exact),
            bound: solved.bound().map(Exact),
            count: solved.count(),
            values: (solved.goals.len() > 1)
                .then(|| solved.reached().into_iter().map(|goal| goal.map(Exact)).collect()),
            variables: solved
                .values()
                .filter(|_| in_full)
                .map(|_| variables(program, &tables()))
                .transpose()?,
            ..Record::named(name)
        };
        if let (Some(placement), Some(placed), true) = (&program.placement, &solved.placed, in_full) {
            placed
                .answer
                .iter()
                .try_for_each(|answer| board::write_answer(&mut record, &placement.problem, answer))?;
            record.variables.take_if(|variables| variables.get() == "{}");
        }
        Ok(record)
    };
    let mut record = Record {
        reason: solved.reason.clone(),
        search: solved.why_searched.clone(),
        reduction: reduction(solved),
        ..figures(solved)?
    };
    if !in_full {
        return Ok(record);
    }
    record.labels = labels(program);
    record.certificate =
        certificate(&program.model, &solved.solution.certificate).filter(|_| record.status != Status::Limit);
    if let Some([always, never]) = shared_parts(solved)? {
        let explanation = solved.placed.as_ref().and_then(|placed| placed.explanation.as_ref());
        [record.always, record.never] = match program.placement.as_ref().zip(explanation) {
            Some((placement, explanation)) => board::shared_parts(&placement.problem, explanation)?,
            None => [always, never].map(Parts::Variables),
        }
        .map(Some);
        record.unique = solved.is_unique();
        record.another =
            solved.others().first().map(|_| figures(&solved.optimum(1)).map(Box::new)).transpose()?;
    }
    record.what_if = solved.what_if.clone();
    Ok(record)
}

/// `always` and `never`, which have the form of `variables`.
fn shared_parts(solved: &Solved) -> Result<Option<[Box<RawValue>; 2]>> {
    let (Some(shared), Some(values)) = (solved.shared(), solved.values()) else { return Ok(None) };
    let json = |part: &[Variable]| {
        let entry = |variable| part.binary_search(&variable).ok().map(|_| values.get(variable));
        variables(&solved.program, &solved.program.tables(entry))
    };
    Ok(Some([json(&shared.always)?, json(&shared.never)?]))
}

/// Rows and variables go by their positions, as `export` writes them.
fn certificate(model: &Model, whole: &model::Certificate) -> Option<Certificate> {
    if !whole.is_proof() {
        return (!whole.proofs.is_empty()).then(|| Certificate::of_type("search"));
    }
    let sparse = |numbers: &Numbers, decimals| {
        Some(
            numbers
                .nonzero()
                .map(|(position, units)| (position as u32, Exact(Number::new(units, decimals))))
                .collect(),
        )
    };
    let priced = |name, dual: &Dual, decimals| Certificate {
        rows: sparse(&dual.prices, decimals),
        tightenings: Some(dual.tightenings.clone()).filter(|rows| !rows.is_empty()),
        ..Certificate::of_type(name)
    };
    let each = whole.proofs.iter().enumerate().map(|(goal, proof)| match proof {
        Proof::Prices(dual) => priced("row-prices", dual, model.goal_decimals(goal)),
        Proof::Farkas(dual) => priced("farkas", dual, 0),
        Proof::AtBound => Certificate::of_type("at-bound"),
        Proof::Ray(ray) => Certificate { variables: sparse(ray, 0), ..Certificate::of_type("ray") },
        Proof::Search => Certificate::of_type("search"),
    });
    let mut each: Vec<Certificate> = each.collect();
    let outer = if each.len() == 1 {
        each.remove(0)
    } else {
        Certificate { goals: Some(each), ..Certificate::of_type("goals") }
    };
    let exact = |steps: &Vec<i128>| steps.iter().map(|&step| step.into()).collect();
    Some(Certificate {
        denominator: (whole.denominator != 1).then(|| whole.denominator.into()),
        chords: (!whole.chords.is_empty()).then(|| whole.chords.iter().map(exact).collect()),
        bottlenecks: (!whole.bottlenecks.is_empty()).then(|| whole.bottlenecks.clone()),
        ..outer
    })
}

/// The certificate of a result, unless it has none or rests on a search.
pub(crate) fn proof(claim: &Record, model: &Model) -> Result<Option<model::Certificate>> {
    let Some(outer) = claim.certificate.as_ref().filter(|proof| !proof.is_search()) else { return Ok(None) };
    let units = |number: Exact, decimals| {
        number
            .0
            .in_units(decimals)
            .ok_or_else(|| refused(format!("the certificate's {} has too many decimal places", number.0)))
    };
    let dense = |entries: &[(u32, Exact)], decimals| {
        let length = entries.iter().map(|entry| entry.0 as usize + 1).max().unwrap_or(0);
        // Squares add rows and variables of their own, but no more than they have chords.
        let pieces = outer.chords.iter().flatten().map(|steps| steps.len() + 2).sum::<usize>();
        if length > 2 * (model.row_count() + model.variable_count() + pieces) {
            return Err(refused("the certificate names a row or a variable that the model lacks"));
        }
        let mut numbers = Numbers::zeros(length)?;
        for &(position, number) in entries {
            numbers.set(position as usize, units(number, decimals)?)?;
        }
        Ok(numbers)
    };
    let dual = |own: &Certificate, decimals| {
        let prices = dense(required(&own.rows, "rows")?, decimals)?;
        Ok::<_, Error>(Dual { tightenings: own.tightenings.clone().unwrap_or_default(), prices })
    };
    let each = if outer.r#type == "goals" {
        &required(&outer.goals, "goals")?[..]
    } else {
        std::slice::from_ref(outer)
    };
    let proofs = each.iter().enumerate().map(|(goal, own)| match own.r#type.as_str() {
        "row-prices" => dual(own, model.goal_decimals(goal)).map(Proof::Prices),
        "farkas" => dual(own, 0).map(Proof::Farkas),
        "at-bound" => Ok(Proof::AtBound),
        "ray" => dense(required(&own.variables, "variables")?, 0).map(Proof::Ray),
        other => Err(refused(format!("a model has no certificate of the type `{}`", excerpt(other)))),
    });
    let whole = |steps: &Vec<Exact>| steps.iter().map(|&step| units(step, 0)).collect::<Result<Vec<_>>>();
    Ok(Some(model::Certificate {
        denominator: outer.denominator.map_or(Ok(1), |denominator| units(denominator, 0))?,
        chords: outer.chords.iter().flatten().map(whole).collect::<Result<_>>()?,
        bottlenecks: outer.bottlenecks.clone().unwrap_or_default(),
        proofs: proofs.collect::<Result<_>>()?,
    }))
}
