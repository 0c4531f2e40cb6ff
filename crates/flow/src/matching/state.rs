//! A matching in the making.

/// The mark of a right node from which no alternating path leads to a free right node.
///
/// That never changes once it is true, so every engine skips closed nodes. All neighbours of a closed
/// node's mate are closed too. An engine ends when that also holds for every free left node; then the
/// closed nodes and the mates of the other right nodes are König's cover.
pub(super) const CLOSED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Right {
    pub(super) mate: u32,
    /// [`CLOSED`], or whatever the running engine keeps here. It shares a cache line with `mate`.
    pub(super) mark: u32,
}

#[derive(Clone, Debug)]
pub(super) struct State {
    pub(super) left_mate: Vec<u32>,
    pub(super) right: Vec<Right>,
    /// The free left nodes that may still be matched.
    pub(super) free: Vec<u32>,
}

impl State {
    #[inline]
    pub(super) fn join(&mut self, left: u32, right: u32) {
        self.left_mate[left as usize] = right;
        self.right[right as usize].mate = left;
    }
}
