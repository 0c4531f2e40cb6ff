//! Times a brush stroke on a segmentation, solved again by `Network::incremental` and solved afresh.
//!
//! `cargo run --release -p gridflow-bench --bin stroke`

use std::time::{Duration, Instant};

use flow::{Error, Limit, Network};

const SIDE: usize = 512;
const PIXELS: usize = SIDE * SIDE;
const SOURCE: usize = PIXELS;
const SINK: usize = PIXELS + 1;
const STROKES: usize = 20;
const STROKE_LENGTH: usize = 20;

/// A bright disc on a dark ground, under noise that makes a fifth of the pixels look like the other part.
fn picture(rng: &mut fastrand::Rng) -> Vec<u32> {
    let grey = |pixel: usize| {
        let [down, across] = [pixel / SIDE, pixel % SIDE].map(|place| place.abs_diff(SIDE / 2));
        let is_in_disc = down.pow(2) + across.pow(2) < (SIDE / 3).pow(2);
        rng.u32(..160) + if is_in_disc { 96 } else { 0 }
    };
    (0..PIXELS).map(grey).collect()
}

/// Edge 2p ties pixel p to the source, and edge 2p + 1 to the sink. Neighbours of like grey are dear to part.
fn segmentation(greys: &[u32]) -> Result<Network, Error> {
    let mut network = Network::with_nodes(PIXELS + 2);
    for (pixel, &grey) in greys.iter().enumerate() {
        network.add_edge(SOURCE, pixel, grey)?;
        network.add_edge(pixel, SINK, 255 - grey)?;
    }
    for pixel in 0..PIXELS {
        let right = Some(pixel + 1).filter(|next| next % SIDE != 0);
        let below = Some(pixel + SIDE).filter(|&next| next < PIXELS);
        for next in right.into_iter().chain(below) {
            let likeness = 80 - greys[pixel].abs_diff(greys[next]) / 4;
            network.add_edge(pixel, next, likeness)?;
            network.add_edge(next, pixel, likeness)?;
        }
    }
    Ok(network)
}

fn main() -> Result<(), Error> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut solver = segmentation(&picture(&mut rng))?.incremental(SOURCE, SINK)?;
    let start = Instant::now();
    solver.solve()?;
    println!("first solve: {:.2?}", start.elapsed());

    let (mut again, mut afresh) = (Duration::ZERO, Duration::ZERO);
    for stroke in 0..STROKES {
        // Each stroke has a row of its own, and gives its pixels to the part that the first of them is not in.
        let first = (stroke * SIDE / STROKES) * SIDE + rng.usize(..SIDE - STROKE_LENGTH);
        let to_sink = solver.is_on_source_side(first) == Some(true);
        let start = Instant::now();
        for pixel in first..first + STROKE_LENGTH {
            solver.set_capacity(2 * pixel + usize::from(to_sink), Limit::<u32>::Infinite)?;
        }
        let value = solver.solve()?;
        again += start.elapsed();

        let start = Instant::now();
        let fresh = solver.network().max_flow(SOURCE, SINK)?;
        afresh += start.elapsed();
        assert_eq!(value, fresh.value());
        assert_eq!(solver.is_on_source_side(first), Some(!to_sink));
    }
    println!("mean of {STROKES} strokes of {STROKE_LENGTH} pixels on {SIDE} x {SIDE}");
    println!("edit and solve again: {:.2?}", again / STROKES as u32);
    println!("fresh solve: {:.2?}", afresh / STROKES as u32);
    println!("ratio: {:.0}", afresh.div_duration_f64(again));
    Ok(())
}
