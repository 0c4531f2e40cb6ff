//! Certificates on boards, to JSON and back.

use gridflow_reduce::grid_model::{Board, Cell, Numbers, Role};
use gridflow_reduce::{self as reduce, Certificate as Proof, Gate, Link, Links, Number, Problem};

use super::places::{cell, cells, described, place, places, segment};
use super::record::{Certificate, Exact, Place, Segment, Toll, required};
use crate::error::{Error, Result, excerpt, refused};

pub(super) fn write(problem: &Problem, proof: &Proof) -> Result<Certificate> {
    let Proof::Goals(proofs) = proof else { return write_one(problem, proof, problem.value_decimals()) };
    let goals = proofs.iter().zip(problem.goals());
    let goals = goals.map(|(proof, &goal)| write_one(problem, proof, problem.decimals_of(goal)));
    Ok(Certificate { goals: Some(goals.collect::<Result<_>>()?), ..Certificate::of_type("goals") })
}

pub(super) fn read(problem: &Problem, json: &Certificate) -> Result<Proof> {
    if json.r#type != "goals" {
        return read_one(problem, json, problem.value_decimals());
    }
    let (proofs, goals) = (required(&json.goals, "goals")?, problem.goals());
    if proofs.len() != goals.len() {
        return Err(refused(format!("there are {} certificates for {} goals", proofs.len(), goals.len())));
    }
    let proofs =
        proofs.iter().zip(goals).map(|(json, &goal)| read_one(problem, json, problem.decimals_of(goal)));
    proofs.collect::<Result<_>>().map(Proof::Goals)
}

fn write_one(problem: &Problem, proof: &Proof, decimals: u32) -> Result<Certificate> {
    let exact = |units: i128| Exact(Number::new(units, decimals));
    let segments =
        |list: &[reduce::Segment]| Some(list.iter().map(|&segment| described(problem, segment)).collect());
    let links = |list: &Links| {
        Some(list.iter().map(|link| (place(link.from), link.to.map(place), exact(link.amount))).collect())
    };
    let toll = |&(gate, toll): &(Gate, i128)| {
        let (on, at, to) = match gate {
            Gate::Start(at) => ("start", at, None),
            Gate::End(at) => ("end", at, None),
            Gate::Cell(at) => ("cell", at, None),
            Gate::Side(at, to) => ("side", at, Some(place(to))),
            _ => return Err(Error::unsupported("this form of toll")),
        };
        Ok(Toll { on: on.into(), cell: place(at), toll: Some(exact(toll)), to })
    };
    let of_type = Certificate::of_type;
    let with_cells = |name, list: &[Cell]| Certificate { cells: Some(places(list)), ..of_type(name) };
    let with_amounts = |name, list: &[(Cell, i128)]| {
        let (cells, amounts) = list.iter().map(|&(at, amount)| (place(at), exact(amount))).unzip();
        Certificate { cells: Some(cells), amounts: Some(amounts), ..of_type(name) }
    };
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
        Proof::Packing(amounts) => with_amounts("packing", amounts),
        Proof::CellPrices(prices) => with_amounts("cell-prices", prices),
        Proof::Blockers(list) => with_cells("blockers", list),
        Proof::Barrier(list) => with_cells("barrier", list),
        Proof::Crossings(list) => with_cells("crossings", list),
        Proof::Chain(list) => with_cells("chain", list),
        Proof::Flow(list) => Certificate { links: links(list), ..of_type("flow") },
        Proof::Shares { passed, shared } => {
            Certificate { links: links(passed), shared: links(shared), ..of_type("shares") }
        }
        Proof::Tolls { bonus, tolls } => Certificate {
            bonus: Some(exact(*bonus)),
            tolls: Some(tolls.iter().map(toll).collect::<Result<_>>()?),
            ..of_type("tolls")
        },
        Proof::Potentials(potentials) => {
            let listed = listed_potentials(problem.board(), potentials);
            let (cells, levels) = listed.map(|(at, levels)| (place(at), levels.map(exact))).unzip();
            Certificate { cells: Some(cells), levels: Some(levels), ..of_type("potentials") }
        }
        Proof::Bends(bends) => Certificate {
            bends: Some(bends.iter().map(|bend| bend.map(place)).collect()),
            ..of_type("bends")
        },
        Proof::Search => of_type("search"),
        Proof::Goals(_) => return Err(Error::unsupported("a list of goals within a goal")),
        _ => return Err(Error::unsupported("this form of certificate")),
    })
}

fn read_one(problem: &Problem, json: &Certificate, decimals: u32) -> Result<Proof> {
    let units = |amount: &Exact| {
        amount.0.in_units(decimals).ok_or_else(|| {
            refused(format!("the certificate's amount {} is finer than the weights, or too large", amount.0))
        })
    };
    let bonus = || json.bonus.as_ref().map_or(Ok(0), units);
    let segments = |list, name| {
        Result::<Vec<_>>::Ok(required::<Vec<Segment>>(list, name)?.iter().map(segment).collect())
    };
    let listed = || required(&json.cells, "cells").map(|list| cells(list));
    let links = |list: &Option<Vec<(Place, Option<Place>, Exact)>>, name| -> Result<Links> {
        let mut links = Links::default();
        for (from, to, amount) in required(list, name)? {
            let link = Link { from: cell(*from), to: to.map(cell), amount: units(amount)? };
            links.push(link).map_err(reduce::Error::from)?;
        }
        Ok(links)
    };
    let toll = |toll: &Toll| {
        let gate = match (toll.on.as_str(), cell(toll.cell)) {
            ("start", at) => Gate::Start(at),
            ("cell", at) => Gate::Cell(at),
            ("end", at) => Gate::End(at),
            ("side", at) => Gate::Side(at, cell(*required(&toll.to, "to")?)),
            (other, _) => return Err(refused(format!("a toll cannot be on `{}`", excerpt(other)))),
        };
        Ok((gate, units(required(&toll.toll, "toll")?)?))
    };
    let price = |priced: &Segment| Ok((segment(priced), units(required(&priced.price, "price")?)?));
    let levels = |[arrive, inside, leave]: &[Exact; 3]| Ok([units(arrive)?, units(inside)?, units(leave)?]);
    Ok(match json.r#type.as_str() {
        "cover" => Proof::Cover(segments(&json.segments, "segments")?),
        "prices" => Proof::Prices {
            bonus: bonus()?,
            prices: required(&json.segments, "segments")?.iter().map(price).collect::<Result<_>>()?,
        },
        "shortage" => {
            Proof::Shortage { need: segments(&json.need, "need")?, allow: segments(&json.allow, "allow")? }
        }
        "rivals" => Proof::Rivals { bonus: bonus()?, links: links(&json.links, "links")? },
        "packing" => Proof::Packing(beside(listed()?, &json.amounts, "amounts", units)?),
        "cell-prices" => Proof::CellPrices(beside(listed()?, &json.amounts, "amounts", units)?),
        "potentials" => {
            Proof::Potentials(by_index(problem, beside(listed()?, &json.levels, "levels", levels)?)?)
        }
        "blockers" => Proof::Blockers(listed()?),
        "barrier" => Proof::Barrier(listed()?),
        "flow" => Proof::Flow(links(&json.links, "links")?),
        "shares" => {
            Proof::Shares { passed: links(&json.links, "links")?, shared: links(&json.shared, "shared")? }
        }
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

/// The cells that a walk can use and whose potentials are not all 0, with those.
pub(crate) fn listed_potentials<'a>(
    board: &'a Board,
    potentials: &'a Numbers,
) -> impl Iterator<Item = (Cell, [i128; 3])> + 'a {
    let all = board.cells().zip(0..potentials.len() / 3);
    all.map(|(at, index)| (at, [0, 1, 2].map(|part| potentials.get(3 * index + part))))
        .filter(|&(at, levels)| levels != [0; 3] && board.role(at) != Role::Wall)
}

/// The reverse of [`listed_potentials`].
fn by_index(problem: &Problem, listed: Vec<(Cell, [i128; 3])>) -> Result<Numbers> {
    let board = problem.board();
    let mut potentials = Numbers::zeros(3 * board.len()).map_err(reduce::Error::from)?;
    for (at, levels) in listed {
        let index =
            board.find(at).ok_or_else(|| refused(format!("{} is not on the board", problem.place_of(at))))?;
        for (part, level) in levels.into_iter().enumerate() {
            potentials.set(3 * index + part, level).map_err(reduce::Error::from)?;
        }
    }
    Ok(potentials)
}

/// Each cell with its entry in a list that runs beside `cells`.
pub(super) fn beside<T, U>(
    cells: Vec<Cell>,
    list: &Option<Vec<T>>,
    name: &str,
    read: impl Fn(&T) -> Result<U>,
) -> Result<Vec<(Cell, U)>> {
    let list = required(list, name)?;
    if list.len() != cells.len() {
        return Err(refused(format!("there are {} `{name}` for {} `cells`", list.len(), cells.len())));
    }
    cells.into_iter().zip(list).map(|(cell, entry)| Ok((cell, read(entry)?))).collect()
}
