//! Parts a noisy picture into figure and ground with a minimum cut.

const PICTURE: [&str; 5] = ["102110201", "178961120", "091879210", "168798071", "010212100"];

/// What it costs to put two neighbouring pixels on different sides.
const SMOOTHNESS: u8 = 2;

fn main() -> Result<(), flow::Error> {
    let (width, pixels) = (PICTURE[0].len(), PICTURE.concat());
    let mut network = flow::Network::with_nodes(pixels.len());
    let (figure, ground) = (network.add_node(), network.add_node());
    for (pixel, digit) in pixels.bytes().enumerate() {
        network.add_edge(figure, pixel, digit - b'0')?;
        network.add_edge(pixel, ground, b'9' - digit)?;
        let left = (pixel % width > 0).then(|| pixel - 1);
        for neighbour in left.into_iter().chain(pixel.checked_sub(width)) {
            network.add_edge(pixel, neighbour, SMOOTHNESS)?;
            network.add_edge(neighbour, pixel, SMOOTHNESS)?;
        }
    }

    let mut drawing = vec!['.'; pixels.len() + 2];
    for node in network.max_flow(figure, ground)?.min_cut().side {
        drawing[node] = '#';
    }
    for row in drawing[..pixels.len()].chunks(width) {
        println!("{}", String::from_iter(row));
    }
    Ok(())
}
