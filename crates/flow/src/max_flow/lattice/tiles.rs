//! Search trees in each tile of a lattice alone, side by side, as a start for the whole (Liu and Sun, 2010).
//!
//! A tile is a range of places, small enough for the cache. The tiles do not depend on the number of threads, and
//! so neither does the flow.

use base::memory::{collected, push};
use base::{parallel_map, threads_for};

use super::blocks::Blocks;
use super::mesh::{Mesh, Wiring};
use crate::error::Fault;
use crate::max_flow::engines::{self, Forests, Link, Residual, Trees, Way};
use crate::number::Word;
use crate::options::{Algorithm, Meter, Options};

/// The fewest places in a tile.
const SMALLEST_TILE: usize = 1 << 16;

/// A tile is at least this many times as long as a link, so that few links leave it.
const LINKS_TO_A_TILE: usize = 8;

/// What became of a tile.
struct Grown {
    active: Vec<u32>,
    clock: u32,
    work: u64,
}

/// Runs search trees while they pay. If the flow is then maximum, returns the nodes that excess can reach.
pub(super) fn search<W: Word, T: Wiring>(
    mesh: &mut Mesh<W, T>,
    blocks: &Blocks,
    options: Options,
    meter: &mut Meter,
) -> Result<Option<Vec<bool>>, Fault> {
    meter.note(Algorithm::SearchTrees);
    let mut forests = Forests::new(mesh.node_count())?;
    let reach = blocks.longest_distance();
    let len = reach.saturating_mul(LINKS_TO_A_TILE).clamp(SMALLEST_TILE, 1 << 31).next_power_of_two();
    let mut trees;
    if mesh.node_count() / 2 < len || mesh.link_count() == 0 {
        trees = forests.trees(0)?;
        trees.plant(mesh, meter)?;
    } else {
        let crossing = crossing_links(mesh, len, reach, meter)?;
        for &(link, way) in &crossing {
            mesh.toggle(link, way);
        }
        let threads = threads_for(options.threads, mesh.node_count());
        let tiles = mesh.tiles(len).into_iter().zip(forests.parts(len)?).collect();
        let tiles =
            parallel_map(tiles, threads, |number, (tile, trees)| grow(tile, trees, number * len, options));
        for &(link, way) in &crossing {
            mesh.toggle(link, way);
        }

        let tiles = tiles.into_iter().collect::<Result<Vec<_>, _>>()?;
        meter.spend(tiles.iter().map(|tile| tile.work as usize).sum())?;
        if tiles.iter().filter(|tile| !tile.active.is_empty()).count() > tiles.len() / 2 {
            return Ok(None);
        }
        trees = forests.trees(tiles.iter().map(|tile| tile.clock).max().unwrap_or(0))?;
        let mut changed = collected(crossing.iter().map(|(link, _)| link.tail))?;
        for node in tiles.into_iter().flat_map(|tile| tile.active) {
            push(&mut changed, node)?;
        }
        trees.mend(mesh, &changed, meter)?;
    }
    Ok(engines::paying_trees(&mut trees, mesh, true, meter)?.then(|| forests.into_reach()))
}

/// `first` is the tile's first place in the whole.
fn grow(mut tile: impl Residual, mut trees: Trees, first: usize, options: Options) -> Result<Grown, Fault> {
    if options.watch.expired() {
        return Err(Fault::TimedOut);
    }
    let mut meter = Meter::new(options);
    trees.plant(&mut tile, &mut meter)?;
    engines::paying_trees(&mut trees, &mut tile, true, &mut meter)?;
    Ok(Grown { clock: trees.clock, active: trees.renumber(first as u32)?, work: meter.spent() })
}

/// The open links from one tile to another.
fn crossing_links<G: Residual>(
    mesh: &G,
    len: usize,
    reach: usize,
    meter: &mut Meter,
) -> Result<Vec<(Link, Way)>, Fault> {
    let mut crossing = Vec::new();
    for start in (0..mesh.node_count()).step_by(len) {
        let tile = start..mesh.node_count().min(start + len);
        for node in
            (start..start + reach).chain(start + len - reach..start + len).filter(|&node| node < tile.end)
        {
            meter.spend(1)?;
            for way in [Way::Out, Way::In] {
                for link in mesh.links(node as u32, way).filter(|link| !tile.contains(&(link.head as usize)))
                {
                    push(&mut crossing, (link, way))?;
                }
            }
        }
    }
    Ok(crossing)
}
