//! Times one segmentation stated in several ways, and brush strokes on it against a fresh solve.

use std::time::Instant;

use flow::{Capacity, Limit, Network};

use crate::Outcome;

const STROKES: usize = 100;
const STROKE_PIXELS: usize = 20;

/// A noisy picture of bright and dark squares. Edge 2p joins the source to pixel p, and edge 2p + 1 joins p to
/// the sink. The source, the sink and a second source follow the pixels, and the sources take turns by pixel.
fn picture<C: Capacity>(
    side: usize,
    sources: usize,
    number: impl Fn(u32) -> C,
) -> Outcome<Network<C::Amount>> {
    let pixels = side * side;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut network = Network::with_nodes(pixels + 3);
    for pixel in 0..pixels {
        let square = (pixel / side / 40 + pixel % side / 40) % 2;
        let brightness = rng.u32(..200) + 55 * square as u32;
        network.add_edge(pixels + 2 * (pixel % sources), pixel, number(brightness))?;
        network.add_edge(pixel, pixels + 1, number(255 - brightness))?;
    }
    for pixel in 0..pixels {
        let right = (pixel % side + 1 < side).then_some(pixel + 1);
        for next in right.into_iter().chain((pixel + side < pixels).then_some(pixel + side)) {
            let likeness = rng.u32(20..80);
            network.add_edge(pixel, next, number(likeness))?;
            network.add_edge(next, pixel, number(likeness))?;
        }
    }
    Ok(network)
}

fn timed<T>(call: impl FnOnce() -> Result<T, flow::Error>) -> Outcome<(T, f64)> {
    let start = Instant::now();
    Ok((call()?, start.elapsed().as_secs_f64()))
}

/// Prints the seconds of each way, and their ratio to the plain solve's.
pub(crate) fn run(side: usize) -> Outcome {
    if side <= STROKE_PIXELS {
        return Err(format!("the side must be more than {STROKE_PIXELS}").into());
    }
    let (source, sink) = (side * side, side * side + 1);
    let plain = picture(side, 1, |number| number)?;
    let (_, base) = timed(|| plain.max_flow(source, sink))?;
    let report = |name: &str, seconds: f64| println!("{name} {seconds:.6} {:.4}", seconds / base);
    report("plain", base);

    let floats = picture(side, 1, f64::from)?;
    report("whole-floats", timed(|| floats.max_flow(source, sink))?.1);
    let floats = picture(side, 1, |number| f64::from(number) / 255.0)?;
    report("fractions", timed(|| floats.max_flow(source, sink))?.1);
    let two = picture(side, 2, |number| number)?;
    report("two-sources", timed(|| two.max_flow_between(&[source, sink + 1], &[sink]))?.1);
    let mut limited = plain.clone();
    for pixel in 0..source {
        limited.set_node_capacity(pixel, 200)?;
    }
    report("node-capacities", timed(|| limited.max_flow(source, sink))?.1);

    let mut solver = plain.incremental(source, sink)?;
    report("first-incremental", timed(|| solver.solve())?.1);
    let mut rng = fastrand::Rng::with_seed(2);
    let (value, seconds) = timed(|| {
        for stroke in 0..STROKES {
            let first = rng.usize(..side) * side + rng.usize(..side - STROKE_PIXELS);
            for pixel in first..first + STROKE_PIXELS {
                solver.set_capacity(2 * pixel + stroke % 2, Limit::<u32>::Infinite)?;
                solver.set_capacity(2 * pixel + 1 - stroke % 2, 0)?;
            }
            solver.solve()?;
        }
        solver.solve()
    })?;
    report("stroke", seconds / STROKES as f64);
    if value != solver.network().max_flow(source, sink)?.value() {
        return Err("the strokes and a fresh solve disagree".into());
    }
    Ok(())
}
