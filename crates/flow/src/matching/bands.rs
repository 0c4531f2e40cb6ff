//! Kuhn's searches in bands of a graph, side by side, as a start for the whole.
//!
//! On a board, left and right nodes are both numbered in reading order, so a range of the one meets little more than
//! a range of the other. The bands do not depend on the number of threads, and so neither does the matching.

use base::memory::extend;
use base::parallel_map;

use super::adjacency::Adjacency;
use super::kuhn::Part;
use super::state::State;
use crate::error::Fault;
use crate::options::Meter;

/// A band has at least this many edges. The number of bands is a power of two, which threads share evenly.
const EDGES: usize = 1 << 18;

/// Searches within each band, which gets its own `allowance`. That is told the band's edges, and how many are closed.
/// It does nothing to a graph that has no bands. Afterwards no mark but `CLOSED` is above the number that it returns.
pub(super) fn run(
    graph: &Adjacency,
    state: &mut State,
    allowance: impl Fn(u64, u64) -> u64 + Sync,
    meter: &mut Meter,
) -> Result<u32, Fault> {
    let (count, threads) =
        ((graph.targets.len() / EDGES / 2 + 1).next_power_of_two(), meter.threads_for(graph.targets.len()));
    if count < 2 || state.free.is_empty() {
        return Ok(0);
    }
    let end_of = |band: usize| {
        graph.offsets[1..].partition_point(|&end| end as usize <= graph.targets.len() / count * band)
    };
    let ends = Vec::from_iter((1..count).map(end_of).chain([graph.left_count()]));
    let (mut left_mate, mut right, mut free) =
        (&mut state.left_mate[..], &mut state.right[..], &state.free[..]);
    let (mut first_left, mut first_right, mut bands) = (0, 0, Vec::new());
    for end in ends {
        let slots = graph.offsets[first_left] as usize..graph.offsets[end] as usize;
        // The highest right nodes are those of the band's last left nodes, if the graph has bands at all.
        let last = graph.targets[slots.end - slots.len() / 64..slots.end]
            .iter()
            .max()
            .map_or(0, |&last| last as usize + 1);
        let rights = if end == graph.left_count() { right.len() } else { last.saturating_sub(first_right) };
        if rights > 4 * graph.right_count.div_ceil(count)
            || (bands.is_empty() && rights > graph.right_count / 4 * 3)
        {
            return Ok(0);
        }
        let part = Part {
            first_left: first_left as u32,
            left_mate: left_mate.split_off_mut(..end - first_left).unwrap_or_default(),
            first_right: first_right as u32,
            right: right.split_off_mut(..rights).unwrap_or_default(),
        };
        let own = free.split_off(..free.partition_point(|&left| (left as usize) < end)).unwrap_or_default();
        bands.push((part, own, slots.len() as u64));
        (first_left, first_right) = (end, first_right + rights);
    }

    let watch = meter.watch();
    let searched = parallel_map(bands, threads, |_, (mut part, free, edges)| {
        let meter = base::Meter::new(&watch);
        let unsettled = part.settle(graph, free, 0, |closed| allowance(edges, closed), &meter)?;
        Ok::<_, Fault>((unsettled, meter.spent()))
    });
    let stamped = state.free.len() as u32;
    state.free.clear();
    for band in searched {
        let (unsettled, work) = band?;
        extend(&mut state.free, unsettled.into_iter())?;
        meter.spend(work as usize)?;
    }
    Ok(stamped)
}
