//! Claims of a result that can be judged without solving anything.

use std::collections::BTreeSet;

use gridflow_reduce::{Answer, Problem};

use super::places::{described, segment};
use super::record::{Parts, Record, Side, Status};
use crate::error::{Result, excerpt, refused};

pub(crate) fn same_status(claim: &Record, truth: Status) -> Result<()> {
    let claimed = if claim.status == Status::Limit { Status::Optimal } else { claim.status };
    if claimed == truth {
        return Ok(());
    }
    Err(refused(format!("the answer says `{claimed}`, but the result is `{truth}`")))
}

pub(crate) fn nothing_found(claim: &Record, has_answer: bool) -> Result<()> {
    let has_figures =
        claim.value.or(claim.bound).is_some() || claim.count.is_some() || claim.values.is_some();
    if has_answer || has_figures || claim.unique.is_some() || claim.always.is_some() || claim.never.is_some()
    {
        return Err(refused(format!("the result says `{}`, and yet describes an answer", claim.status)));
    }
    Ok(())
}

/// A segment is known by its family and start, so a description that says otherwise would mislead a reader.
pub(crate) fn same_segments(claim: &Record, problem: &Problem) -> Result<()> {
    let proofs = claim.certificate.iter().flat_map(|proof| proof.goals.iter().flatten().chain([proof]));
    let proof = proofs.flat_map(|proof| [&proof.segments, &proof.need, &proof.allow]);
    for claimed in proof.chain([&claim.segments]).flatten().flatten() {
        let (own, family) = (segment(claimed), claimed.family);
        if family as usize >= problem.rules().lines.len() || !problem.board().contains(own.start) {
            return Err(refused(format!("family {family} has no segment at {:?}", claimed.start)));
        }
        let truth = described(problem, own);
        let is_reversed =
            claimed.step.is_some() && claimed.step == truth.step.map(|step| step.map(|part| -part));
        let fault = match (claimed.step, claimed.length, &claimed.region) {
            (Some(step), ..) if Some(step) != truth.step && !is_reversed => format!("the step {step:?}"),
            (_, Some(length), _) if Some(length) != truth.length && !is_reversed => {
                format!("the length {length}")
            }
            (.., Some(region)) if Some(region) != truth.region.as_ref() => {
                format!("the region `{}`", excerpt(region))
            }
            _ => continue,
        };
        return Err(refused(format!("family {family} does not have {fault} at {:?}", claimed.start)));
    }
    Ok(())
}

/// The parts as a message names them, which is the same whichever way round a pair is written.
pub(crate) fn part_names(parts: &Parts) -> BTreeSet<String> {
    match parts {
        Parts::Cells(cells) => cells.iter().map(|cell| format!("the cell {cell:?}")).collect(),
        Parts::Sides(sides) => {
            let name = |&(cell, other): &Side| match other {
                Some(other) => format!("{:?} with {:?}", cell.min(other), cell.max(other)),
                None => format!("the border at {cell:?}"),
            };
            sides.iter().map(name).collect()
        }
        Parts::Variables(_) => BTreeSet::from(["variables".to_owned()]),
        Parts::Segments(segments) => segments
            .iter()
            .map(|segment| format!("family {} at {:?}", segment.family, segment.start))
            .collect(),
    }
}

/// Whether two answers differ in nothing but the order of their parts.
#[allow(clippy::wildcard_enum_match_arm, reason = "the other forms are never listed")]
pub(crate) fn is_same_answer(first: &Answer, second: &Answer) -> bool {
    let sorted = |answer: &Answer| {
        let mut answer = answer.clone();
        match &mut answer {
            Answer::Cells(cells) => cells.sort(),
            Answer::Amounts(amounts) => amounts.sort(),
            Answer::Segments(segments) => segments.sort(),
            Answer::Pairs(pairs) => {
                for pair in pairs.iter_mut() {
                    pair.sort();
                }
                pairs.sort();
            }
            Answer::Sides(sides) => {
                for (cell, other) in sides.iter_mut() {
                    if let Some(other) = other.as_mut().filter(|other| **other < *cell) {
                        std::mem::swap(cell, other);
                    }
                }
                sides.sort();
            }
            _ => {}
        }
        answer
    };
    sorted(first) == sorted(second)
}
