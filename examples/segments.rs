//! The core of gridflow: a board's segments are a petgraph graph, and Dinic's algorithm matches them.

use gridflow::flow::{Algorithm, Bipartite, Options};
use gridflow::grid_model::{Board, Family, SegmentGraph, Step};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = Board::from_rows(&[".X..", "....", "XX..", "...."])?;
    let graph = SegmentGraph::new(&board, &Family::along(Step::ROW), &Family::along(Step::COLUMN))?;

    // Each open cell is an edge from its row's segment to its column's, so a matching is a placement of rooks.
    let (row_segments, _) = graph.legend().counts();
    let mut segments = Bipartite::from_graph(&graph, |node| node < row_segments)?;
    segments.set_options(Options::default().algorithm(Algorithm::Dinic));
    let best = segments.max_matching()?;

    for rook in graph.legend().cells(&board, best.pairs().map(|pair| pair.edge))? {
        println!("a rook at [{}, {}]", rook.row, rook.column);
    }
    println!("{} rooks, and {} segments that cover the board", best.len(), best.cover().count());
    Ok(())
}
