//! No change to an answer or its certificate gets a wrong value past the check.

use fastrand::Rng;
use gridflow_reduce::grid_model::{Board, Cell, Family, Numbers, Step};
use gridflow_reduce::{
    Answer, Certificate, Gate, Kind, Lines, Link, Links, Options, Problem, Rectangle, Rules, Segment,
    check_answer, check_impossible, score, solve,
};

use crate::{random, rich};

/// Drops, doubles or changes one item.
fn spoil<T: Clone>(rng: &mut Rng, items: &mut Vec<T>, change: impl FnOnce(&mut Rng, &mut T)) {
    let Some(place) = rng.choice(0..items.len()) else { return };
    match rng.u8(..4) {
        0 => _ = items.remove(place),
        1 => items.push(items[place].clone()),
        2 => change(rng, &mut items[place]),
        _ => {
            items.push(items[place].clone());
            change(rng, &mut items[place]);
        }
    }
}

fn nudge(rng: &mut Rng, cell: &mut Cell) {
    let coordinate = if rng.bool() { &mut cell.row } else { &mut cell.column };
    *coordinate = coordinate.wrapping_add_signed([-1, 1][rng.usize(..2)]);
}

fn nudge_segment(rng: &mut Rng, segment: &mut Segment) {
    if rng.u8(..3) == 0 { segment.family = rng.u32(..4) } else { nudge(rng, &mut segment.start) }
}

fn nudge_amount(rng: &mut Rng, amount: &mut i128) {
    *amount =
        [amount.saturating_add(1), amount.saturating_sub(1), amount.saturating_neg(), i128::MAX, i128::MIN]
            [rng.usize(..5)];
}

fn nudge_link(rng: &mut Rng, link: &mut Link) {
    match (rng.u8(..3), &mut link.to) {
        (0, Some(to)) => nudge(rng, to),
        (1, _) => nudge(rng, &mut link.from),
        _ => nudge_amount(rng, &mut link.amount),
    }
}

fn spoil_links(rng: &mut Rng, links: &mut Links) {
    let mut listed = Vec::from_iter(links.iter());
    spoil(rng, &mut listed, nudge_link);
    *links = Links::try_from_iter(listed).unwrap();
}

fn spoil_answer(rng: &mut Rng, answer: &mut Answer) {
    let reshape = |rng: &mut Rng, piece: &mut Rectangle| match rng.u8(..3) {
        0 => nudge(rng, &mut piece.corner),
        1 => piece.width = [0, 1, 2, u32::MAX][rng.usize(..4)],
        _ => piece.height = piece.height.saturating_add(1),
    };
    match answer {
        Answer::Cells(cells) => spoil(rng, cells, nudge),
        Answer::Segments(segments) => spoil(rng, segments, nudge_segment),
        Answer::Pairs(pairs) => spoil(rng, pairs, |rng, pair| nudge(rng, &mut pair[1])),
        Answer::Paths(walks) => spoil(rng, walks, |rng, walk| spoil(rng, walk, nudge)),
        Answer::Rectangles(pieces) => spoil(rng, pieces, reshape),
        Answer::Amounts(amounts) => {
            spoil(rng, amounts, |rng, own| own.1 = [0, own.1.saturating_add(1), u64::MAX][rng.usize(..3)])
        }
        Answer::Sides(sides) => spoil(rng, sides, |rng, side| nudge(rng, &mut side.0)),
        other => panic!("{other:?}"),
    }
}

fn spoil_certificate(rng: &mut Rng, certificate: &mut Certificate) {
    match certificate {
        Certificate::Prices { bonus, .. }
        | Certificate::Rivals { bonus, .. }
        | Certificate::Tolls { bonus, .. }
            if rng.u8(..5) == 0 =>
        {
            nudge_amount(rng, bonus);
        }
        Certificate::Cover(segments) | Certificate::Shortage { need: segments, .. } => {
            spoil(rng, segments, nudge_segment)
        }
        Certificate::Prices { prices, .. } => {
            spoil(rng, prices, |rng, price| nudge_amount(rng, &mut price.1))
        }
        Certificate::Rivals { links, .. } | Certificate::Flow(links) => spoil_links(rng, links),
        Certificate::Packing(packing) => spoil(rng, packing, |rng, entry| nudge_amount(rng, &mut entry.1)),
        Certificate::Blockers(cells) | Certificate::Crossings(cells) | Certificate::Chain(cells) => {
            spoil(rng, cells, nudge)
        }
        Certificate::Bends(bends) => spoil(rng, bends, |rng, bend| nudge(rng, &mut bend[1])),
        Certificate::Tolls { tolls, .. } => spoil(rng, tolls, |rng, toll| match &mut toll.0 {
            Gate::Cell(cell) if rng.bool() => nudge(rng, cell),
            _ => nudge_amount(rng, &mut toll.1),
        }),
        Certificate::Goals(parts) => spoil(rng, parts, spoil_certificate),
        Certificate::CellPrices(prices) => spoil(rng, prices, |rng, price| nudge_amount(rng, &mut price.1)),
        Certificate::Barrier(cells) => spoil(rng, cells, nudge),
        Certificate::Potentials(potentials) => {
            let mut listed = Vec::from_iter(potentials.iter());
            spoil(rng, &mut listed, nudge_amount);
            *potentials = Numbers::try_from_iter(listed).unwrap();
        }
        Certificate::Shares { passed, shared } => {
            let links = if rng.bool() { passed } else { shared };
            spoil_links(rng, links);
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_spoiled_proof_never_vouches_for_another_value() {
    let mut rng = Rng::with_seed(8);
    for kind in random::KINDS {
        let (mut refused, mut elsewhere) = (0, Certificate::Chain(Vec::new()));
        for round in 0..800 {
            let problem = match round % 2 == 0 && kind != Kind::Partition {
                true => rich::problem(&mut rng, kind),
                false => random::problem(&mut rng, kind, 20),
            };
            let solution = solve(&problem, &Options::default()).unwrap();
            if solution.certificate == Some(Certificate::Search) {
                continue;
            }
            let Some(good) = solution.answer.zip(solution.certificate.clone()) else {
                elsewhere = solution.certificate.unwrap();
                continue;
            };
            for _ in 0..40 {
                let (mut answer, mut certificate) = good.clone();
                (0..rng.u8(..3)).for_each(|_| spoil_answer(&mut rng, &mut answer));
                (0..rng.u8(..3)).for_each(|_| spoil_certificate(&mut rng, &mut certificate));
                match score(&problem, &answer, Some(&certificate)) {
                    Ok(reached) => {
                        assert_eq!(Some(reached), solution.score, "{problem:?} {answer:?} {certificate:?}")
                    }
                    Err(_) => refused += 1,
                }
                let mut proof = elsewhere.clone();
                spoil_certificate(&mut rng, &mut proof);
                assert!(check_impossible(&problem, &proof).is_err());
            }
        }
        assert!(refused > 2000, "{kind}: {refused}");
    }
}

#[test]
fn a_rook_moved_dropped_or_added_and_a_segment_removed_are_refused() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..200 {
        let rows =
            [(); 6].map(|()| (0..6).map(|_| ['.', '.', '.', 'X', '~'][rng.usize(..5)]).collect::<String>());
        let mut rules = Rules::new(Kind::Place);
        rules.lines = [Step::ROW, Step::COLUMN].map(|step| Lines::new(Family::along(step))).into();
        let problem = Problem::new(Board::from_rows(&rows).unwrap(), rules).unwrap();
        let solution = solve(&problem, &Options::default()).unwrap();
        let (Some(Answer::Cells(rooks)), Some(Certificate::Cover(cover))) =
            (solution.answer, solution.certificate)
        else {
            panic!()
        };
        let refuses = |rooks: Vec<Cell>, cover: Vec<Segment>| {
            check_answer(&problem, &Answer::Cells(rooks), Some(&Certificate::Cover(cover))).is_err()
        };
        assert!(!refuses(rooks.clone(), cover.clone()));

        for extra in problem.board().cells() {
            assert!(refuses([&rooks[..], &[extra]].concat(), cover.clone()));
        }
        for place in 0..rooks.len() {
            let (mut fewer, mut thinner) = (rooks.clone(), cover.clone());
            fewer.remove(place);
            thinner.remove(place);
            assert!(
                refuses(fewer.clone(), cover.clone())
                    && refuses(rooks.clone(), thinner.clone())
                    && refuses(fewer.clone(), thinner)
            );
            for next_to_another in fewer.iter().map(|rook| Cell { column: rook.column + 1, ..*rook }) {
                assert!(refuses([&fewer[..], &[next_to_another]].concat(), cover.clone()));
            }
        }
    }
}
