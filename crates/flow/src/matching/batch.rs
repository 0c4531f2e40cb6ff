//! Reads the neighbours of many nodes at once.
//!
//! A plain loop over scattered nodes waits for memory at each one, because the branch that ends a neighbour
//! list is unpredictable. Copying a batch of lists into one buffer lets the cache misses overlap, and leaves
//! a single flat loop for the caller.

use super::adjacency::Adjacency;

/// The number of nodes whose cache misses overlap.
pub(super) const BATCH: usize = 32;

/// Lists are copied this many entries at a time, whatever their length, and the excess is overwritten.
const STRIDE: usize = 8;

/// A longer list gains nothing from a copy. A multiple of [`STRIDE`].
const LONG: usize = 64;

/// The buffer for one batch.
pub(super) struct Batch([u32; BATCH * LONG]);

impl Batch {
    pub(super) fn new() -> Self {
        Batch([0; BATCH * LONG])
    }

    /// Hands all neighbours of `nodes` to `visit`, in pieces and in no promised order.
    #[inline]
    pub(super) fn neighbours(&mut self, graph: &Adjacency, nodes: &[u32], mut visit: impl FnMut(&[u32])) {
        let mut spans = [(0, 0); BATCH];
        for nodes in nodes.chunks(BATCH) {
            for (span, &node) in spans.iter_mut().zip(nodes) {
                *span = (graph.offsets[node as usize], graph.offsets[node as usize + 1]);
            }
            let mut len = 0;
            for &(start, end) in &spans[..nodes.len()] {
                let (start, end) = (start as usize, end as usize);
                if end - start > LONG || end + STRIDE > graph.targets.len() {
                    visit(&graph.targets[start..end]);
                    continue;
                }
                let mut copied = 0;
                loop {
                    self.0[len + copied..][..STRIDE]
                        .copy_from_slice(&graph.targets[start + copied..][..STRIDE]);
                    copied += STRIDE;
                    if copied >= end - start {
                        break;
                    }
                }
                len += end - start;
            }
            visit(&self.0[..len]);
        }
    }
}
