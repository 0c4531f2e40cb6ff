//! Certificates on boards, to JSON and back.

use gridflow_reduce::{self as reduce, Certificate as Proof, Gate, Link, Number, Problem};

use super::places::{cell, cells, described, place, places, segment};
use super::record::{Certificate, Exact, Segment, Toll, required};
use crate::error::{Error, Result, excerpt, refused};

pub(super) fn write(problem: &Problem, proof: &Proof) -> Result<Certificate> {
    let exact = |units: i128| Exact(Number::new(units, problem.value_decimals()));
    let segments =
        |list: &[reduce::Segment]| Some(list.iter().map(|&segment| described(problem, segment)).collect());
    let links = |list: &[Link]| {
        Some(list.iter().map(|link| (place(link.from), link.to.map(place), exact(link.amount))).collect())
    };
    let toll = |&(gate, toll): &(Gate, i128)| {
        let (on, at) = match gate {
            Gate::Start(at) => ("start", at),
            Gate::End(at) => ("end", at),
            Gate::Cell(at) => ("cell", at),
            _ => return Err(Error::unsupported("this form of toll")),
        };
        Ok(Toll { on: on.into(), cell: place(at), toll: Some(exact(toll)) })
    };
    let of_type = Certificate::of_type;
    Ok(match proof {
        Proof::Cover(cover) => Certificate { segments: segments(cover), ..of_type("cover") },
        Proof::Prices { bonus, prices } => {
            let priced = prices.iter().map(|&(segment, price)| Segment {
                price: Some(exact(price)),
                ..described(problem, segment)
            });
            Certificate { bonus: Some(exact(*bonus)), segments: Some(priced.collect()), ..of_type("prices") }
        }
        Proof::Shortage { need, allow } => {
            Certificate { need: segments(need), allow: segments(allow), ..of_type("shortage") }
        }
        Proof::Rivals { bonus, links: list } => {
            Certificate { bonus: Some(exact(*bonus)), links: links(list), ..of_type("rivals") }
        }
        Proof::Packing(packing) => {
            let (cells, amounts) = packing.iter().map(|&(at, amount)| (place(at), exact(amount))).unzip();
            Certificate { cells: Some(cells), amounts: Some(amounts), ..of_type("packing") }
        }
        Proof::Blockers(list) => Certificate { cells: Some(places(list)), ..of_type("blockers") },
        Proof::Flow(list) => Certificate { links: links(list), ..of_type("flow") },
        Proof::Tolls { bonus, tolls } => Certificate {
            bonus: Some(exact(*bonus)),
            tolls: Some(tolls.iter().map(toll).collect::<Result<_>>()?),
            ..of_type("tolls")
        },
        Proof::Crossings(list) => Certificate { cells: Some(places(list)), ..of_type("crossings") },
        Proof::Bends(bends) => Certificate {
            bends: Some(bends.iter().map(|bend| bend.map(place)).collect()),
            ..of_type("bends")
        },
        Proof::Chain(list) => Certificate { cells: Some(places(list)), ..of_type("chain") },
        Proof::Search => of_type("search"),
        _ => return Err(Error::unsupported("this form of certificate")),
    })
}

pub(super) fn read(problem: &Problem, json: &Certificate) -> Result<Proof> {
    let units = |amount: &Exact| {
        amount.0.in_units(problem.value_decimals()).ok_or_else(|| {
            refused(format!("the certificate's amount {} is finer than the weights, or too large", amount.0))
        })
    };
    let bonus = || json.bonus.as_ref().map_or(Ok(0), units);
    let segments = |list, name| {
        Result::<Vec<_>>::Ok(required::<Vec<Segment>>(list, name)?.iter().map(segment).collect())
    };
    let listed = || required(&json.cells, "cells").map(|list| cells(list));
    let links = || -> Result<Vec<Link>> {
        required(&json.links, "links")?
            .iter()
            .map(|(from, to, amount)| {
                Ok(Link { from: cell(*from), to: to.map(cell), amount: units(amount)? })
            })
            .collect()
    };
    let toll = |toll: &Toll| {
        let gate = match toll.on.as_str() {
            "start" => Gate::Start,
            "cell" => Gate::Cell,
            "end" => Gate::End,
            other => return Err(refused(format!("a toll cannot be on `{}`", excerpt(other)))),
        };
        Ok((gate(cell(toll.cell)), units(required(&toll.toll, "toll")?)?))
    };
    let price = |priced: &Segment| Ok((segment(priced), units(required(&priced.price, "price")?)?));
    Ok(match json.r#type.as_str() {
        "cover" => Proof::Cover(segments(&json.segments, "segments")?),
        "prices" => Proof::Prices {
            bonus: bonus()?,
            prices: required(&json.segments, "segments")?.iter().map(price).collect::<Result<_>>()?,
        },
        "shortage" => {
            Proof::Shortage { need: segments(&json.need, "need")?, allow: segments(&json.allow, "allow")? }
        }
        "rivals" => Proof::Rivals { bonus: bonus()?, links: links()? },
        "packing" => {
            let amounts =
                required(&json.amounts, "amounts")?.iter().map(units).collect::<Result<Vec<_>>>()?;
            Proof::Packing(listed()?.into_iter().zip(amounts).collect())
        }
        "blockers" => Proof::Blockers(listed()?),
        "flow" => Proof::Flow(links()?),
        "tolls" => Proof::Tolls {
            bonus: bonus()?,
            tolls: required(&json.tolls, "tolls")?.iter().map(toll).collect::<Result<_>>()?,
        },
        "crossings" => Proof::Crossings(listed()?),
        "bends" => Proof::Bends(required(&json.bends, "bends")?.iter().map(|bend| bend.map(cell)).collect()),
        "chain" => Proof::Chain(listed()?),
        other => return Err(refused(format!("no certificate on a board has the type `{}`", excerpt(other)))),
    })
}
