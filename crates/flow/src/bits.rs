//! Sixty-four tests at a time, as the bits of a word. Where results fall at random, a branch for each would be slow.

/// A bit for each of the first 64 items that passes a test.
#[inline]
pub(crate) fn mask_where<T>(items: &[T], test: impl Fn(&T) -> bool) -> u64 {
    let mut flags = [0u8; 64];
    for (flag, item) in flags.iter_mut().zip(items) {
        *flag = test(item).into();
    }
    // The product moves the lowest bit of each byte into the top byte.
    let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, bytes| mask << 8 | gather(bytes))
}

/// The positions of the set bits, from the lowest, each added to `first`.
#[inline]
pub(crate) fn ones(first: usize, mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| first + mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(position)
    })
}

/// The places of the items that pass a test.
#[inline]
pub(crate) fn places_where<T>(items: &[T], test: impl Fn(&T) -> bool + Copy) -> impl Iterator<Item = usize> {
    (0..items.len()).step_by(64).flat_map(move |first| ones(first, mask_where(&items[first..], test)))
}

/// The first place of a number among eight.
#[inline(always)]
pub(crate) fn place_among(numbers: &[u32; 8], wanted: u32) -> Option<usize> {
    let mut places = 0u32;
    for (place, &number) in numbers.iter().enumerate() {
        places |= u32::from(number == wanted) << place;
    }
    (places != 0).then(|| places.trailing_zeros() as usize)
}
