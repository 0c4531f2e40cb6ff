//! Rectangles and bars on every 4 × 4 mask.

use gridflow_reduce::grid_model::{Board, Tile};
use gridflow_reduce::{Kind, Options, Problem, Rules, Shape, solve};

use crate::brute;

#[test]
fn every_mask_is_tiled_with_the_fewest_pieces() {
    let board = |open: u32| {
        Board::new(
            4,
            4,
            (0..16).map(|bit| u8::from(open >> bit & 1 == 0)).collect(),
            Tile::defaults()[..2].into(),
        )
        .unwrap()
    };
    for shape in [Shape::Rectangle, Shape::Bar] {
        let (pieces, mut fewest) = (brute::rectangles(&board(0), shape), vec![0]);
        for open in 1..1u32 << 16 {
            let rests = pieces
                .iter()
                .filter(|(piece, _)| piece & !open == 0)
                .map(|(piece, _)| fewest[(open & !piece) as usize]);
            fewest.push(1 + rests.min().unwrap());
            let mut rules = Rules::new(Kind::Partition);
            rules.shape = shape;
            let solution = solve(&Problem::new(board(open), rules).unwrap(), &Options::default()).unwrap();
            assert_eq!(solution.value, Some(fewest[open as usize].into()), "{open:016b}");
        }
    }
}
