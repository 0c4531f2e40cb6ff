//! `gridflow verify`: is an answer legal, and optimal?
//!
//! An answer with a certificate stands or falls with it. One without is compared with a checked optimum.

use std::time::Instant;

use gridflow_reduce::{Answer, Goal, Kind, Options, Problem, Refusal, check_answer, check_impossible};

use crate::arguments::Verify;
use crate::context::Context;
use crate::error::{Error, Exit, Result, refused};
use crate::formats::drawn;
use crate::formats::text::Text;
use crate::load::{Loaded, Subject};
use crate::render;
use crate::report::{self, Exact, Report, Status};

pub(crate) fn run(arguments: &Verify) -> Result<Exit> {
    if arguments.source.file.as_os_str() == "-" && arguments.answer.as_os_str() == "-" {
        return Err(Error::new("only one of the problem and the answer can be standard input")
            .cure("save the other to a file"));
    }
    let (options, mut context) = (arguments.solving.options(Instant::now()), Context::default());
    let mut loaded = super::load(&arguments.source, &arguments.reading, &mut context)?;
    let file = super::argument(&arguments.answer, &mut context)?;
    let is_json = file.extension().starts_with("json");
    let text = Text::decode(file.name, file.bytes, None)?;

    let verdict = match &loaded.subject {
        Subject::Board(problem) if !is_json && !text.content.trim_start().starts_with('{') => {
            drawn::read(&text, problem).and_then(|answer| compared(&mut loaded, &answer, None, &options))
        }
        _ => claim(&text).and_then(|claim| judged(&mut loaded, claim, &options)),
    };
    let verdict = verdict.map_err(|error| error.in_file(&text.name))?;
    render::to_stdout(|out| Ok(writeln!(out, "verified: {}", crate::error::printable(&verdict))?))?;
    Ok(Exit::Success)
}

fn claim(text: &Text) -> Result<Report> {
    Report::parse(&text.content).map_err(|error| {
        let line: usize =
            text.content.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let place = line + error.column().saturating_sub(1);
        text.fault(place..place + 1, format!("this is not a result: {error}"))
            .cure("give JSON like that of `gridflow solve --format json`")
    })
}

fn refusal(refusal: Refusal) -> Error {
    match refusal {
        Refusal::Illegal(why) => refused(format!("the answer is illegal: {why}")),
        Refusal::Unproved(why) => refused(format!("the answer is not proved: {why}"))
            .cure("leave out `certificate` to have it compared with an optimum"),
        _ => gridflow_reduce::Error::OutOfMemory.into(),
    }
}

fn judged(loaded: &mut Loaded, mut claim: Report, options: &Options) -> Result<String> {
    let has_proof = claim.certificate.as_ref().is_some_and(|proof| !proof.is_search());
    let claims_none = matches!(claim.status, Status::Infeasible | Status::Unbounded);
    match &loaded.subject {
        Subject::Board(problem)
            if claims_none && let Some(proof) = report::board::proof(&claim, problem)? =>
        {
            let (status, reason) = check_impossible(problem, &proof).map_err(refusal)?;
            same_status(&claim, report::board::status(status))
                .map(|()| format!("{}: {reason}", claim.status.word()))
        }
        Subject::Board(problem) if !claims_none => {
            let (answer, proof) = (
                report::board::answer(&claim, problem.rules().kind)?,
                report::board::proof(&claim, problem)?,
            );
            report::board::same_directions(&claim, problem)?;
            let Some(proof) = proof else { return compared(loaded, &answer, Some(&claim), options) };
            let value = Exact(check_answer(problem, &answer, Some(&proof)).map_err(refusal)?);
            same_figures(&claim, value, Some(answer.count())).map(|()| optimal(value))
        }
        Subject::Graph(graph) if has_proof && claim.status != Status::Unbounded => {
            match graph.check(&claim)? {
                Some(value) => same_figures(&claim, value.into(), claim.pairs.as_ref().map(Vec::len))
                    .map(|()| optimal(value.into())),
                None => Ok(claim.status.word().to_owned()),
            }
        }
        // An unbounded cost also needs some flow to exist, which its cycle does not show.
        _ => {
            let best = proved(loaded, options)?;
            same_status(&claim, best.status)?;
            let Subject::Graph(graph) = &loaded.subject else { return Ok(claim.status.word().to_owned()) };
            // The dual of one optimum proves every other.
            claim.certificate = claim.certificate.or(best.certificate);
            let value = graph.check(&claim)?;
            value.map_or(Ok(claim.status.word().to_owned()), |value| {
                same_figures(&claim, value.into(), None).map(|()| optimal(value.into()))
            })
        }
    }
}

fn optimal(value: Exact) -> String {
    format!("legal and optimal, with the value {}", value.0)
}

fn proved(loaded: &mut Loaded, options: &Options) -> Result<Report> {
    let best = super::solved(loaded, options, false)?;
    if best.status == Status::Limit {
        return Err(Error::new("the time ran out before an optimum was proved")
            .cure("raise `--time-limit`")
            .with_exit(Exit::TimeLimit));
    }
    Ok(best)
}

fn same_status(claim: &Report, truth: Status) -> Result<()> {
    let claimed = if claim.status == Status::Limit { Status::Optimal } else { claim.status };
    if claimed == truth {
        Ok(())
    } else {
        Err(refused(format!("the answer says `{}`, but the result is `{}`", claimed.word(), truth.word())))
    }
}

fn same_figures(claim: &Report, value: Exact, count: Option<usize>) -> Result<()> {
    let bound = claim.bound.filter(|_| claim.status == Status::Optimal);
    for (field, claimed) in [("value", claim.value), ("bound", bound)] {
        if let Some(claimed) = claimed.filter(|&claimed| claimed != value) {
            return Err(refused(format!(
                "the answer claims {} as its `{field}`, but it is worth {}",
                claimed.0, value.0
            )));
        }
    }
    match claim.count.zip(count) {
        Some((claimed, count)) if claimed != count as u64 => {
            Err(refused(format!("the answer claims a count of {claimed}, but has {count}")))
        }
        _ => Ok(()),
    }
}

/// Checks that an answer without a proof is legal and as good as ours.
fn compared(
    loaded: &mut Loaded,
    answer: &Answer,
    claim: Option<&Report>,
    options: &Options,
) -> Result<String> {
    let Subject::Board(problem) = &loaded.subject else { return Err(refused("a graph file has no board")) };
    let (value, counts) =
        (Exact(check_answer(problem, answer, None).map_err(refusal)?), count_comes_first(problem));
    claim.map_or(Ok(()), |claim| same_figures(claim, value, Some(answer.count())))?;
    let best = proved(loaded, options)?;
    match best.count {
        Some(most) if counts && most != answer.count() as u64 => Err(refused(format!(
            "the answer is legal, but not optimal: it has {}, and {most} are possible",
            answer.count()
        ))),
        _ if best.value != Some(value) => Err(refused(format!(
            "the answer is legal, but not optimal: its value is {}, and the best is {}",
            value.0,
            best.outcome()
        ))),
        _ => Ok(optimal(value)),
    }
}

fn count_comes_first(problem: &Problem) -> bool {
    problem.rules().goal == Goal::Fill && matches!(problem.rules().kind, Kind::Place | Kind::Paths)
}
