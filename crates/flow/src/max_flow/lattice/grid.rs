//! The nodes of a lattice in row-major order, and the steps between them.

use std::ops::Range;

use base::memory::MAX_ITEMS;

use crate::error::Fault;

/// A run is short enough for its numbers to stay in the first-level cache.
pub(super) const LONGEST_RUN: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub(super) size: usize,
    pub(super) wraps: bool,
}

impl Axis {
    /// The shortest shift that has the same effect, so that equal effects compare equal.
    fn reduced(self, shift: isize) -> isize {
        let size = self.size.max(1) as isize;
        if !self.wraps {
            return shift.clamp(-size, size);
        }
        let forward = shift.rem_euclid(size);
        if 2 * forward > size { forward - size } else { forward }
    }

    /// The shift must be reduced.
    #[inline]
    pub(super) fn shifted(self, coordinate: usize, shift: isize) -> Option<usize> {
        let moved = coordinate.wrapping_add_signed(shift);
        if moved < self.size {
            Some(moved)
        } else if !self.wraps {
            None
        } else if shift < 0 {
            Some(moved.wrapping_add(self.size))
        } else {
            Some(moved - self.size)
        }
    }
}

/// One reduced shift for each axis.
pub(super) type Offset = Vec<isize>;

/// It has at least one axis.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub(super) axes: Vec<Axis>,
    pub(super) node_count: usize,
}

impl Grid {
    pub(super) fn new(axes: Vec<Axis>) -> Result<Self, Fault> {
        let node_count = axes.iter().map(|axis| axis.size).fold(1, usize::saturating_mul);
        if node_count > MAX_ITEMS || axes.iter().any(|axis| axis.size > MAX_ITEMS) {
            return Err(Fault::TooLarge);
        }
        Ok(Grid { axes, node_count })
    }

    pub(super) fn last_axis(&self) -> Axis {
        self.axes[self.axes.len() - 1]
    }

    pub(super) fn offset(&self, shifts: &[isize]) -> Offset {
        self.axes.iter().zip(shifts).map(|(axis, &shift)| axis.reduced(shift)).collect()
    }

    pub(super) fn opposite(&self, offset: &[isize]) -> Offset {
        self.axes.iter().zip(offset).map(|(axis, &shift)| axis.reduced(-shift)).collect()
    }

    /// The node at `offset` from `node`. An offset with fewer shifts moves in the grid of the first axes alone.
    #[inline]
    pub(super) fn step(&self, node: usize, offset: &[isize]) -> Option<usize> {
        let mut rest = node as u32;
        let mut stride = 1;
        let mut target = 0;
        for (axis, &shift) in self.axes[..offset.len()].iter().zip(offset).rev() {
            target += stride * axis.shifted((rest % axis.size as u32) as usize, shift)?;
            rest /= axis.size as u32;
            stride *= axis.size;
        }
        Some(target)
    }

    /// All the nodes in order, in runs that differ only along the last axis.
    pub(super) fn runs(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let width = self.last_axis().size.max(1);
        (0..self.node_count).step_by(width).flat_map(move |line| {
            let end = line + width;
            (line..end).step_by(LONGEST_RUN).map(move |start| start..end.min(start + LONGEST_RUN))
        })
    }

    /// The parts of a run whose nodes have another node at `offset`, each with that of its first node. The rest
    /// follow in order.
    pub(super) fn steps(
        &self,
        run: Range<usize>,
        offset: &[isize],
    ) -> impl Iterator<Item = (Range<usize>, usize)> + use<> {
        let axis = self.last_axis();
        let (outer, shift) = (&offset[..offset.len() - 1], offset[offset.len() - 1]);
        let own_line = run.start - run.start % axis.size;
        let other_line = self.step(run.start / axis.size, outer).map(|line| line * axis.size);
        // On one side of this node the steps pass the end of the line.
        let edge = own_line + if shift < 0 { shift.unsigned_abs() } else { axis.size - shift.unsigned_abs() };
        let edge = edge.clamp(run.start, run.end);
        [run.start..edge, edge..run.end].into_iter().filter(|part| !part.is_empty()).filter_map(move |part| {
            let head = other_line? + axis.shifted(part.start - own_line, shift)?;
            (head != part.start).then_some((part, head))
        })
    }
}
