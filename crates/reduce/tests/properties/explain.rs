//! `always`, `never` and `unique` against forcing each cell in, and out, in turn.

use fastrand::Rng;
use gridflow_reduce::grid_model::Role;
use gridflow_reduce::{Kind, Options, solve};

use crate::{brute, random};

#[test]
fn a_cell_is_settled_exactly_if_forcing_the_opposite_loses() {
    let mut rng = Rng::with_seed(5);
    let mut options = Options::default();
    options.explain = true;
    for kind in [Kind::Place, Kind::Place, Kind::Cut, Kind::Select] {
        let mut explained = 0;
        for _ in 0..2000 {
            let problem = random::problem(&mut rng, kind, 14);
            let Some((_, optima)) = brute::best_sets(&problem) else { continue };
            let explanation = solve(&problem, &options).unwrap().explanation.unwrap();
            let board = problem.board();
            let loses_when_forced = |chosen: bool| -> Vec<_> {
                let open = board.cells().filter(|&cell| board.role(cell) == Role::Open);
                open.filter(|&cell| {
                    !optima.iter().any(|set| (set & brute::mask(board, [cell]) != 0) == chosen)
                })
                .collect()
            };
            assert_eq!(explanation.always, loses_when_forced(false), "{problem:?}");
            assert_eq!(explanation.never, loses_when_forced(true), "{problem:?}");
            assert_eq!(explanation.unique, optima.len() == 1);
            explained += 1;
        }
        assert!(explained > 800, "{kind}");
    }
}
