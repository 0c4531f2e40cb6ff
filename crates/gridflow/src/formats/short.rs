//! A cell's number, read ahead of its turn.

use super::numerals;
use super::sheet::RowCells;

/// A number as programs print it, or nothing if the cell needs a closer look.
#[derive(Clone, Copy)]
pub(super) struct Short {
    size: u64,
    is_negative: bool,
    decimals: Option<u8>,
}

impl Short {
    pub(super) const NONE: Short = Short { size: 0, is_negative: false, decimals: None };

    #[inline(always)]
    pub(super) fn read(row: RowCells, column: usize, mark: u8) -> Short {
        if let Some(whole) = row.small_whole(column) {
            return Short { size: whole.unsigned_abs().into(), is_negative: whole < 0, decimals: Some(0) };
        }
        match numerals::short(row.bytes(column), mark) {
            Some((units, decimals)) => Short {
                size: units.unsigned_abs() as u64,
                is_negative: units < 0,
                decimals: Some(decimals as u8),
            },
            None => Short::NONE,
        }
    }

    /// Its units and decimal places.
    #[inline(always)]
    pub(super) fn parts(self) -> Option<(i128, u32)> {
        let size = i128::from(self.size);
        Some((if self.is_negative { -size } else { size }, self.decimals?.into()))
    }

    #[inline(always)]
    pub(super) fn whole(self) -> Option<i32> {
        let size = i32::try_from(self.size).ok().filter(|_| self.decimals == Some(0))?;
        Some(if self.is_negative { -size } else { size })
    }
}
