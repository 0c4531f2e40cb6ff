//! Segments against rays cast over the raw cells, and the segment graph against the segments.

use fastrand::Rng;
use grid_model::petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoNeighbors};
use grid_model::{Board, Cell, Family, Role, SegmentGraph, Segments, Step, Tile, Wrap};

fn random_board(rng: &mut Rng, widest: usize) -> Board {
    let mut one_way = Tile::new("|", Role::Wall);
    one_way.blocks = Some(vec![Step { down: 0, right: -1 }]);
    let open = Tile::new(".", Role::Open);
    let tiles = vec![open.clone(), open, Tile::new("X", Role::Wall), Tile::new("~", Role::Gap), one_way];
    let (rows, columns) = (rng.usize(..7), rng.usize(..=widest));
    let mut board =
        Board::new(rows, columns, (0..rows * columns).map(|_| rng.u8(..5)).collect(), tiles).unwrap();
    board.set_wrap(Wrap { horizontal: rng.u8(..4) == 0, vertical: rng.u8(..4) == 0 });
    board
}

fn sees(board: &Board, from: Cell, to: Cell, step: Step) -> bool {
    let ray = |step| {
        std::iter::successors(Some(from), move |&cell| {
            board.step(cell, step).filter(|&next| !board.tile(next).stops(step))
        })
    };
    [step, step.reversed()].into_iter().any(|step| ray(step).take(board.len()).any(|cell| cell == to))
}

#[test]
fn cells_share_a_segment_exactly_if_they_see_each_other() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let (board, step) =
            (random_board(&mut rng, 6), Step { down: rng.i32(-2..3), right: [-2, -1, 1, 3][rng.usize(..4)] });
        let family = Family::along(step);
        let segments = Segments::new(&board, &family).unwrap();
        let passable = || board.cells().filter(|&cell| !board.tile(cell).stops(step));
        for (a, b) in passable().flat_map(|a| passable().map(move |b| (a, b))) {
            assert_eq!(segments.of(board.index(a)) == segments.of(board.index(b)), sees(&board, a, b, step));
        }
        let traced =
            segments.starts().iter().map(|&start| family.cells(&board, board.cell(start as usize)).count());
        assert_eq!(traced.sum::<usize>(), passable().count());
    }
}

#[test]
fn each_open_cell_is_the_edge_between_its_segments() {
    let mut rng = Rng::with_seed(2);
    for round in 0..1000 {
        let board = random_board(&mut rng, if round % 5 == 0 { 140 } else { 6 });
        let families = [Family::along([Step::ROW, Step::DIAGONAL][round % 2]), Family::along(Step::COLUMN)];
        let graph = SegmentGraph::new(&board, &families[0], &families[1]).unwrap();
        let segments = families.map(|family| Segments::new(&board, &family).unwrap());
        assert_eq!(graph.legend().counts(), (segments[0].starts().len(), segments[1].starts().len()));
        for edge in graph.edge_references() {
            let cell = graph.legend().cells(&board, [edge.id()].into_iter()).unwrap()[0];
            for (family, start) in [edge.source(), edge.target()].map(|node| graph.legend().segment(node)) {
                assert_eq!(segments[family].of(start), segments[family].of(board.index(cell)));
            }
            assert!(graph.neighbors(edge.target()).any(|node| node == edge.source()));
        }
        let all = graph.legend().cells(&board, graph.edge_references().map(|edge| edge.id())).unwrap();
        assert!(all.into_iter().eq(board.cells().filter(|&cell| board.role(cell) == Role::Open)));
    }
}

#[test]
fn parts_that_do_not_fit_are_refused() {
    assert!(Board::from_rows(&["..", "."]).is_err());
    assert!(Board::new(1, 1, vec![9], Tile::defaults()).is_err());
    assert_eq!(Board::new(usize::MAX, 2, vec![], vec![]).unwrap_err(), grid_model::Error::TooLarge);
    let board = Board::from_rows(&[".."]).unwrap();
    for family in
        [Family::along(Step { down: 0, right: 0 }), Family::regions(vec![0]), Family::regions(vec![0, 2])]
    {
        assert!(Segments::new(&board, &family).is_err());
    }
}

fn rooks_graph(board: &Board) -> SegmentGraph {
    SegmentGraph::new(board, &Family::along(Step::ROW), &Family::along(Step::COLUMN)).unwrap()
}

#[test]
fn each_edge_has_its_cell_and_an_unknown_edge_has_none() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let board = random_board(&mut rng, 150);
        let graph = rooks_graph(&board);
        let count = board.count(Role::Open);
        for edge in (0..count).step_by(7) {
            let listed = graph.legend().cells(&board, [edge].into_iter()).unwrap();
            assert_eq!(Vec::from_iter(graph.legend().cell(&board, edge)), listed);
        }
        for unknown in [count, count + 1000, usize::MAX] {
            assert_eq!(graph.legend().cell(&board, unknown), None);
            assert!(graph.legend().cells(&board, [unknown].into_iter()).is_err());
        }
    }
}

#[test]
#[should_panic(expected = "not on the board")]
fn a_cell_beside_the_board_is_not_read_from_the_next_row() {
    Board::from_rows(&["..", "X."]).unwrap().role(Cell { row: 0, column: 2 });
}

#[test]
fn petgraph_draws_the_graph_and_finds_its_parts() {
    use grid_model::petgraph::algo::articulation_points::articulation_points;
    use grid_model::petgraph::algo::kosaraju_scc;
    use grid_model::petgraph::dot::Dot;

    // The top row joins two columns, and the corner cell is apart.
    let graph = rooks_graph(&Board::from_rows(&["..X", "XX."]).unwrap());
    assert_eq!(format!("{:?}", Dot::new(&graph)).matches(" -- ").count(), 3);
    assert_eq!(kosaraju_scc(&graph).len(), 2);
    assert_eq!(Vec::from_iter(articulation_points(&graph)), [0]);
}

#[test]
fn groups_make_blocks_whatever_the_walls() {
    let board = Board::from_rows(&[".X.", "...", "..."]).unwrap();
    let family = Family::groups(vec![Some(0), None, Some(0)], vec![Some(1), Some(1), Some(0)]);
    let segments = Segments::new(&board, &family).unwrap();
    let expected = [Some(0), Some(0), Some(1), None, None, None, Some(0), Some(0), Some(1)];
    assert_eq!(std::array::from_fn(|index| segments.of(index)), expected);
    assert_eq!(family.cells(&board, board.cell(2)).collect::<Vec<_>>(), [board.cell(2), board.cell(8)]);
    assert!(Family::groups(vec![Some(3); 3], vec![None; 3]).fits(&board).is_err());
}
